package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// file is one of an agent's files. Its name is relative to the folder that it was read from.
type file struct {
	name string
	text []byte
}

// readSessions returns the JSON files in a folder, unpacked.
func readSessions(folder string) (files []file, err error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		name, isPacked := strings.CutSuffix(path, ".zst")
		if err != nil || entry.IsDir() || !strings.HasPrefix(filepath.Ext(name), ".json") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, path))
		if err == nil && isPacked {
			text, err = decoder.DecodeAll(text, nil)
		}
		files = append(files, file{name, text})
		return err
	})
	return files, err
}

// writeUnder returns a function that writes files as they are, into a folder of a home.
func writeUnder(folder string) func(home string, files []file) error {
	return func(home string, files []file) (err error) {
		for _, f := range files {
			err = errors.Join(err, writeNew(filepath.Join(home, folder, f.name), f.text))
		}
		return err
	}
}

func writeNew(path string, text []byte) error {
	return create(path, func(out *os.File) error {
		_, err := out.Write(text)
		return err
	})
}

// identifying matches what tells a session from its copy: a date, a time in milliseconds, a UUID,
// or the id of a session, a message or a call.
var identifying = regexp.MustCompile(`20\d\d-\d\d-\d\dT|\b1[78]\d{11}\b|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b(?:ses|msg|req)_\w+`)

// original is a file that is copied many times over, each time as other work.
type original struct {
	file
	// places has what identifying matches in the text, once that has been searched.
	places [][]int
}

// copy returns the file as it would be some days earlier, with other ids.
func (o *original) copy(days int) file {
	if days == 0 {
		return o.file
	}
	if o.places == nil {
		o.places = identifying.FindAllIndex(o.text, -1)
	}
	var text bytes.Buffer
	done := 0
	for _, place := range o.places {
		text.Write(o.text[done:place[0]])
		text.WriteString(moved(string(o.text[place[0]:place[1]]), days))
		done = place[1]
	}
	text.Write(o.text[done:])
	return file{identifying.ReplaceAllStringFunc(o.name, func(match string) string { return moved(match, days) }), text.Bytes()}
}

// moved changes one match of identifying.
func moved(match string, days int) string {
	const dateLayout = time.DateOnly + "T"
	if date, err := time.Parse(dateLayout, match); err == nil {
		return date.AddDate(0, 0, -days).Format(dateLayout)
	}
	if milliseconds, err := strconv.ParseInt(match, 10, 64); err == nil {
		return fmt.Sprint(time.UnixMilli(milliseconds).UTC().AddDate(0, 0, -days).UnixMilli())
	}
	const changedDigits = 4
	if start, err := strconv.ParseUint(match[:changedDigits], 16, 16); err == nil {
		return fmt.Sprintf("%04x", start^uint64(days)) + match[changedDigits:]
	}
	return fmt.Sprintf("%sx%d", match, days)
}
