package agents

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"session-replay/sessions"
	"session-replay/sessions/internal/claudecode"
	"session-replay/sessions/internal/jsonl"
)

func TestAnArchiveOfEndlessLinesIsCutShort(t *testing.T) {
	t.Parallel()
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]error{"{}\n": jsonl.ErrBomb, "\n": nil} {
		text := []byte(claudeSample + strings.Repeat(line, 2*jsonl.ManyLines))
		if events, _, err := readAll(fileOf(encoder.EncodeAll(text, nil))); len(events) != 7 || !errors.Is(err, want) {
			t.Errorf("%q: %d events, %v", line, len(events), err)
		}
		if _, _, err := readAll(fileOf(text)); err != nil {
			t.Errorf("%q, not packed: %v", line, err)
		}
	}
}

func TestAnArchiveOfEndlessPartsIsCutShort(t *testing.T) {
	t.Parallel()
	const parts, lines = 50_000, 20
	for _, part := range []string{`"a",`, `{"type":"tool_result"},`} {
		line := `{"type":"user","message":{"content":[` + strings.Repeat(part, parts-1) + `"a"]}}` + "\n"
		events := 0
		_, err := readWhole(fileOf(packed(t, "zstd", []byte(strings.Repeat(line, lines)))), sessions.ReadOptions{}, func(sessions.Event) { events++ })
		if events > jsonl.ManyLines+2*parts || !errors.Is(err, jsonl.ErrBomb) {
			t.Errorf("%s: %d events, %v", part, events, err)
		}
	}
}

func TestAWindowOverTheLimitIsNamed(t *testing.T) {
	t.Parallel()
	for windowLog, want := range map[byte]error{20: nil, 30: jsonl.ErrWindow, 31: jsonl.ErrWindow} {
		const lastRawBlockOfTwo = "\x11\x00\x00"
		frame := append([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3}, lastRawBlockOfTwo+"{}"...)
		if _, _, err := readAll(fileOf(frame)); !errors.Is(err, want) {
			t.Errorf("a window of 2^%d: %v", windowLog, err)
		}
	}
}

func TestLinesWithTooManyPartsAreCounted(t *testing.T) {
	t.Parallel()
	text := "\n\r\n" + claudeSample + "\n\n" +
		`{"type":"user","message":{"content":[` + strings.Repeat(`"a",`, claudecode.MaxBlocks) + `"a"]}}` + "\n" +
		`{"type":"assistant","message":{"usage":{"iterations":[` + strings.Repeat(`{},`, claudecode.MaxPasses) + `{}]}}}`
	events, transcript, err := readAll(fileOf([]byte(text)))
	if len(events) != 7 || transcript.SkippedLines != 2 || transcript.FirstSkipped != 10 || err != nil {
		t.Errorf("%d events, %+v, %v", len(events), transcript, err)
	}
}

func TestAFileThatGrowsOrVanishes(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	for _, name := range []string{"a.jsonl", "b.jsonl"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(claudeSample[:100]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := Discover([]string{folder}, nil)
	grown := []byte(claudeSample + `{"type":"assi`)
	if err := errors.Join(err, os.WriteFile(files[0].Info().Path, grown, 0o600), os.Remove(files[1].Info().Path)); err != nil {
		t.Fatal(err)
	}
	if events, transcript, err := readAll(files[0]); len(events) != 7 || transcript.SkippedLines != 1 || err != nil {
		t.Errorf("grown: %d events, %+v, %v", len(events), transcript, err)
	}
	if _, _, err := readAll(files[1]); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("vanished: %v", err)
	}
}

// BenchmarkManyParts should give about the same rate for each number.
func BenchmarkManyParts(b *testing.B) {
	for _, parts := range []int{1000, claudecode.MaxBlocks} {
		line := []byte(`{"type":"user","message":{"content":[` + strings.Repeat(`{"type":"tool_result"},`, parts-1) + `"a"]}}`)
		b.Run(strconv.Itoa(parts), func(b *testing.B) {
			var options sessions.ReadOptions
			b.SetBytes(int64(len(line)))
			for b.Loop() {
				if _, err := readWhole(fileOf(line), options, func(sessions.Event) {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
