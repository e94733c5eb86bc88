package opencode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// fileTree is the folder in which clients before 1.2 keep a file for each session, message and part.
type fileTree string

// findInFiles returns a source for each session in such a folder.
func findInFiles(root string) (sources []sessions.Source, err error) {
	projects, err := os.ReadDir(filepath.Join(root, "session"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, project := range projects {
		if project.Type().IsRegular() {
			continue
		}
		folder := filepath.Join(root, "session", project.Name())
		files, listErr := jsonFiles(folder)
		err = cmp.Or(err, listErr)
		for _, file := range files {
			sources = append(sources, fileTree(root).source(filepath.Join(folder, file.Name()), file))
		}
	}
	return sources, err
}

// jsonFiles lists those of a folder, in the order of their names. A missing folder has none.
func jsonFiles(folder string) (files []fs.FileInfo, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	return files, err
}

func idOfFile(file fs.FileInfo) string { return strings.TrimSuffix(file.Name(), ".json") }

// walk visits each message's file of a session, and after each those of its parts.
func (t fileTree) walk(id string, visit func(path string, file fs.FileInfo, isPart bool) error) error {
	folder := filepath.Join(string(t), "message", id)
	messages, err := jsonFiles(folder)
	for _, message := range messages {
		err = cmp.Or(err, visit(filepath.Join(folder, message.Name()), message, false))
		partsFolder := filepath.Join(string(t), "part", idOfFile(message))
		parts, listErr := jsonFiles(partsFolder)
		err = cmp.Or(err, listErr)
		for _, part := range parts {
			err = cmp.Or(err, visit(filepath.Join(partsFolder, part.Name()), part, true))
		}
	}
	return err
}

// source describes the session that has a file of its own at a path.
func (t fileTree) source(path string, own fs.FileInfo) *source {
	// A file system's clock may move in steps this long, and a second change within one does not show.
	const clockStep = 2 * time.Second
	src := &source{SourceInfo: sessions.SourceInfo{Path: path}, header: header{id: idOfFile(own)}}
	src.load = func(ctx context.Context, s *session) error { return t.load(ctx, s, path, own) }
	var stamp xxh3.Hasher
	isSettled := true
	add := func(_ string, file fs.FileInfo, _ bool) error {
		src.Size += file.Size()
		isSettled = isSettled && time.Since(file.ModTime()).Abs() > clockStep
		_, err := fmt.Fprintln(&stamp, file.Name(), file.Size(), file.ModTime().UnixNano())
		return err
	}
	if cmp.Or(add(path, own, false), t.walk(src.header.id, add)) == nil && isSettled {
		src.Stamp = fmt.Sprint(stamp.Sum64())
	}
	return src
}

func (t fileTree) load(ctx context.Context, s *session, path string, own fs.FileInfo) error {
	id := s.id
	data, ownErr := readFile(path, own)
	if ownErr == nil && s.decode(data, func(scanner *jsonl.Scanner) { scanner.Value() }) {
		s.header = headerOf(data)
		s.id = id
	}
	var m *message
	err := t.walk(id, func(path string, file fs.FileInfo, isPart bool) error {
		if !isPart {
			m = nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		data, err := readFile(path, file)
		switch {
		case err != nil:
		case !isPart:
			m = s.addMessage(idOfFile(file), "", data)
		case m != nil:
			if p := s.newPart(data); p != nil {
				m.parts = append(m.parts, p)
			}
		}
		return err
	})
	// Ids begin with a time that wraps round about every two years.
	created := map[*message]int64{}
	for _, m := range s.messages {
		created[m] = millis(m.time.Get("created"))
	}
	slices.SortStableFunc(s.messages, func(a, b *message) int { return cmp.Compare(created[a], created[b]) })
	return cmp.Or(ownErr, err)
}

// readFile returns nil for a file that is too long. It leaves out a byte-order mark.
func readFile(path string, file fs.FileInfo) ([]byte, error) {
	if file.Size() > jsonl.MaxLine {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, sessions.WithoutPath(err)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}
