package replay_test

import (
	"encoding/csv"

	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"session-replay/categories"
	"session-replay/replay"
	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
)

// sharedFolder returns the folder that holds corpus/ and captures/: real
// transcripts, each set with its right totals in expected.tsv.
func sharedFolder(tb testing.TB, set string) string {
	tb.Helper()
	root := os.Getenv("SESSION_REPLAY_SHARED")
	if root == "" {
		tb.Skip("set SESSION_REPLAY_SHARED to the folder that holds corpus/ and captures/")
	}
	return filepath.Join(root, set)
}

func discover(tb testing.TB, path string) []sessions.File {
	tb.Helper()
	files, err := sessions.Discover([]string{path}, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return files
}

func TestExpectedTotals(t *testing.T) {
	for _, set := range []string{"captures", "corpus"} {
		folder := sharedFolder(t, set)
		text, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
		if err != nil {
			t.Fatal(err)
		}
		reader := csv.NewReader(strings.NewReader(string(text)))
		reader.Comma = '\t'
		rows, err := reader.ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("%d rows: %v", len(rows), err)
		}
		for _, row := range rows[1:] {
			t.Run(set+"/"+row[0], func(t *testing.T) {
				s := run(t, discover(t, filepath.Join(folder, row[0])), replay.Options{})
				got := map[string]int64{
					"requests": s.Requests, "input": s.Usage.Input, "cache_write_5m": s.Usage.CacheWrite5m,
					"cache_write_1h": s.Usage.CacheWrite1h, "cache_read": s.Usage.CacheRead, "output": s.Usage.Output,
					"results": s.Total.Results, "tokens": s.Total.Tokens,
				}
				for i, column := range rows[0][1:] {
					want, err := strconv.ParseInt(row[1+i], 10, 64)
					slack := 0.0
					if column == "tokens" { // where Codex cuts a long result is not known to the byte
						slack = 0.005 * float64(s.ByAgent[sessions.Codex].Tokens)
					}
					if err != nil || math.Abs(float64(got[column]-want)) > slack {
						t.Errorf("%s is %d, want %s", column, got[column], row[1+i])
					}
				}
			})
		}
	}
}

func TestCorpusSummary(t *testing.T) {
	files := discover(t, sharedFolder(t, "corpus"))
	opts := replay.Options{Jobs: 1, WhatIf: lookup(t, "claude-sonnet-5-5")}
	s := run(t, files, opts)

	var shell int64
	for category, tally := range s.ByCategory {
		if strings.HasPrefix(category.String(), "shell:") {
			shell += tally.Tokens
		}
	}
	if other := s.ByCategory[categories.ShellOther].Tokens; other*20 > shell {
		t.Errorf("shell:other has %d of %d shell tokens, over 5%%", other, shell)
	}

	slices.Reverse(files)
	opts.Jobs = 7
	if encode(t, run(t, append(files, files[:20]...), opts)) != encode(t, s) {
		t.Error("the summary depends on the jobs, the order of the files or copies of them")
	}
}

func corpusResults(tb testing.TB) (texts []string, size int64) {
	tb.Helper()
	var reader sessions.Reader
	seen := map[sessions.ID]bool{}
	for _, f := range discover(tb, sharedFolder(tb, "corpus")) {
		if _, err := reader.Read(f, func(e sessions.Event) {
			if r, ok := e.Body.(sessions.Result); ok && !seen[r.Digest] {
				seen[r.Digest], texts, size = true, append(texts, string(r.Text)), size+int64(len(r.Text))
			}
		}); err != nil {
			tb.Fatal(err)
		}
	}
	return texts, size
}

func referenceCodec(tb testing.TB) *tiktoken.Tiktoken {
	tb.Helper()
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	codec, err := tiktoken.GetEncoding("cl100k_base")
	if err != nil {
		tb.Fatal(err)
	}
	return codec
}

func TestCorpusTokensEqualReference(t *testing.T) {
	texts, _ := corpusResults(t)
	codec, counter := referenceCodec(t), tokens.NewCL100K()
	for i, text := range texts {
		if got, want := counter.Count([]byte(text)), len(codec.EncodeOrdinary(text)); got != want {
			t.Errorf("result %d: %d tokens, want %d", i, got, want)
		}
	}
	if len(texts) == 0 {
		t.Error("no results")
	}
}

// BenchmarkCount counts each distinct result of the corpus once, from cold caches.
func BenchmarkCount(b *testing.B) {
	texts, size := corpusResults(b)
	codec := referenceCodec(b)
	b.Run("own", func(b *testing.B) {
		b.SetBytes(size)
		var buffer []byte
		for b.Loop() {
			counter := tokens.NewCL100K()
			for _, text := range texts {
				buffer = append(buffer[:0], text...)
				counter.Count(buffer)
			}
		}
	})
	b.Run("tiktoken-go", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			for _, text := range texts {
				codec.EncodeOrdinary(text)
			}
		}
	})
}

// unpackedCorpus returns plain copies of the corpus's files.
func unpackedCorpus(b *testing.B) (folder string, size int64) {
	b.Helper()
	folder = b.TempDir()
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		b.Fatal(err)
	}
	defer decoder.Close()
	for i, f := range discover(b, sharedFolder(b, "corpus")) {
		data, err := os.ReadFile(f.Path)
		if err == nil {
			data, err = decoder.DecodeAll(data, nil)
		}
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, strconv.Itoa(i)+".jsonl"), data, 0o600)
		}
		if err != nil {
			b.Fatal(err)
		}
		size += int64(len(data))
	}
	return folder, size
}

func BenchmarkReplay(b *testing.B) {
	folder, size := unpackedCorpus(b)
	for name, opts := range map[string]replay.Options{
		"full":      {WhatIf: lookup(b, "claude-sonnet-5-5")},
		"bill-only": {BillOnly: true},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				run(b, discover(b, folder), opts)
			}
		})
	}
}
