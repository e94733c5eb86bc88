package opencode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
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
		paths, listErr := jsonFiles(filepath.Join(root, "session", project.Name()))
		err = cmp.Or(err, listErr)
		for _, path := range paths {
			sources = append(sources, fileTree(root).source(path))
		}
	}
	return sources, err
}

// jsonFiles lists the paths of those in a folder, in order. A missing folder has none.
func jsonFiles(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if path := folder + string(filepath.Separator) + entry.Name(); entry.Type().IsRegular() || leadsToFile(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func leadsToFile(link string) bool {
	info, err := os.Stat(link)
	return err == nil && info.Mode().IsRegular()
}

func idOfFile(path string) string { return strings.TrimSuffix(filepath.Base(path), ".json") }

// walk visits each message's file of a session, and after each those of its parts.
func (t fileTree) walk(id string, visit func(path string, isPart bool) error) error {
	messages, err := jsonFiles(filepath.Join(string(t), "message", id))
	for _, message := range messages {
		err = cmp.Or(err, visit(message, false))
		parts, listErr := jsonFiles(filepath.Join(string(t), "part", idOfFile(message)))
		err = cmp.Or(err, listErr)
		for _, part := range parts {
			err = cmp.Or(err, visit(part, true))
		}
	}
	return err
}

// source describes the session that has a file of its own at a path.
func (t fileTree) source(path string) *source {
	// A file system's clock may move in steps this long, and a second change within one does not show.
	const clockStep = 2 * time.Second
	src := &source{SourceInfo: sessions.SourceInfo{Path: path}, header: header{id: idOfFile(path)}}
	src.load = func(ctx context.Context, s *session) error { return t.load(ctx, s, path) }
	var stamp xxh3.Hasher
	isSettled := true
	add := func(path string, _ bool) error {
		file, err := os.Stat(path)
		if err != nil {
			return err
		}
		src.Size += file.Size()
		isSettled = isSettled && time.Since(file.ModTime()).Abs() > clockStep
		_, err = fmt.Fprintln(&stamp, file.Name(), file.Size(), file.ModTime().UnixNano())
		return err
	}
	if cmp.Or(add(path, false), t.walk(src.header.id, add)) == nil && isSettled {
		src.Stamp = fmt.Sprint(stamp.Sum64())
	}
	return src
}

func (t fileTree) load(ctx context.Context, s *session, path string) error {
	id := s.id
	data, ownErr := readFile(path)
	if ownErr == nil && s.decode(data, func(scanner *jsonl.Scanner) { scanner.Value() }) {
		s.header = headerOf(data)
		s.id = id
	}
	var m *message
	err := t.walk(id, func(path string, isPart bool) error {
		if !isPart {
			m = nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		data, err := readFile(path)
		switch {
		case err != nil:
		case !isPart:
			m = s.addMessage(idOfFile(path), "", data)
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
//
// Most files are tiny, so the time goes into system calls. This makes half as many as os.ReadFile,
// which sets O_NONBLOCK and takes it back, and reads once more to find the end.
func readFile(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, sessions.WithoutPath(err)
	}
	defer func() { _ = file.Close() }() // It was only read.
	info, err := file.Stat()
	if err != nil || info.Size() > jsonl.MaxLine {
		return nil, sessions.WithoutPath(err)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, sessions.WithoutPath(err)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}
