package sessions

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func TestAnArchiveOfEndlessLinesIsCutShort(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]error{"{}\n": errBomb, "\n": nil} {
		text := []byte(claudeSample + strings.Repeat(line, 2*manyLines))
		if events, _, err := readAll(fileOf(encoder.EncodeAll(text, nil))); len(events) != 7 || !errors.Is(err, want) {
			t.Errorf("%q: %d events, %v", line, len(events), err)
		}
		if _, _, err := readAll(fileOf(text)); err != nil {
			t.Errorf("%q, not packed: %v", line, err)
		}
	}
}

func TestLinesWithTooManyPartsAreCounted(t *testing.T) {
	text := "\n\r\n" + claudeSample + "\n\n" +
		`{"type":"user","message":{"content":[` + strings.Repeat(`"a",`, maxBlocks) + `"a"]}}` + "\n" +
		`{"type":"assistant","message":{"usage":{"iterations":[` + strings.Repeat(`{},`, maxPasses) + `{}]}}}`
	if events, transcript, err := readAll(fileOf([]byte(text))); len(events) != 7 || transcript.SkippedLines != 2 || transcript.FirstSkipped != 10 || err != nil {
		t.Errorf("%d events, %+v, %v", len(events), transcript, err)
	}
}

func TestAFileThatGrowsOrVanishes(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.jsonl", "b.jsonl"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(claudeSample[:100]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := Discover([]string{folder}, nil)
	grown := []byte(claudeSample + `{"type":"assi`)
	if err := errors.Join(err, os.WriteFile(files[0].Path, grown, 0o600), os.Remove(files[1].Path)); err != nil {
		t.Fatal(err)
	}
	if events, transcript, err := readAll(files[0]); len(events) != 7 || transcript.SkippedLines != 1 || err != nil {
		t.Errorf("grown: %d events, %+v, %v", len(events), transcript, err)
	}
	if _, _, err := readAll(files[1]); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("vanished: %v", err)
	}
}
