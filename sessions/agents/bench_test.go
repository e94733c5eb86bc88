package agents

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"session-replay/sessions/internal/jsonl"
)

// BenchmarkScan checks the structure of every line of the real transcripts, which
// is the least that a reader has to do to count the broken ones.
func BenchmarkScan(b *testing.B) {
	root := os.Getenv("SESSION_REPLAY_SHARED")
	if root == "" {
		b.Skip("set SESSION_REPLAY_SHARED to the folder that holds corpus/")
	}
	files, _ := Discover([]string{filepath.Join(root, "corpus")}, nil)
	var lines [][]byte
	var reader jsonl.LineReader
	size := 0
	for _, f := range files {
		if err := reader.Open(f.(*jsonl.File).Open); err != nil {
			b.Fatal(err)
		}
		for line, err := reader.Next(); err == nil; line, err = reader.Next() {
			lines = append(lines, bytes.Clone(line))
			size += len(line)
		}
		reader.Close()
	}
	checks := map[string]func([]byte) bool{"own": jsonl.WellFormed, "gjson": gjson.ValidBytes, "encoding-json": json.Valid}
	for name, valid := range checks {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, line := range lines {
					valid(line)
				}
			}
		})
	}
}
