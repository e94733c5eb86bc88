package replay_test

import (
	"context"
	"encoding/csv"
	"fmt"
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
	"session-replay/replay/compressor"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestExpectedTotals(t *testing.T) {
	t.Parallel()
	for _, set := range []string{"captures", "corpus", "unseen"} {
		folder := SharedFolder(t, set)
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
				s := Run(t, Discover(t, filepath.Join(folder, row[0])), replay.Options{})
				got := map[string]int64{
					"requests": s.Requests, "input": s.Usage.Input, "cache_write_5m": s.Usage.CacheWrite5m,
					"cache_write_1h": s.Usage.CacheWrite1h, "cache_read": s.Usage.CacheRead, "output": s.Usage.Output,
					"results": s.Total.Results, "tokens": s.Total.Tokens,
				}
				for i, column := range rows[0][1:] {
					want, err := strconv.ParseInt(row[1+i], 10, 64)
					slack := 0.0
					if column == "tokens" { // where Codex cuts a long result is not known to the byte
						slack = 0.005 * float64(s.ByAgent[agents.Codex].Tokens)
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
	t.Parallel()
	files := Discover(t, SharedFolder(t, "corpus"))
	opts := replay.Options{Jobs: 1, WhatIf: Models(t, "claude-sonnet-5-5")}
	s := Run(t, files, opts)

	var shell int64
	for category, tally := range s.ByCategory {
		if strings.HasPrefix(category.String(), "shell:") {
			shell += tally.Tokens
		}
	}
	if other := s.ByCategory[categories.ShellOther].Tokens; other*20 > shell {
		t.Errorf("shell:other has %d of %d shell tokens, over 5%%", other, shell)
	}

	AttributionAddsUp(t, s)
	if unexplained := s.Attribution[summary.Unexplained]; unexplained > s.Bill.Total/20 {
		t.Errorf("$%.2f is unexplained, over 5%%", unexplained)
	}
	for agent, target := range map[agents.ID][2]float64{agents.ClaudeCode: {0.97, 0.04}, agents.Codex: {0.92, 0.08}} {
		b := s.Backtest[agent]
		if !(float64(b.ReadsMatched)/float64(b.Requests) >= target[0] && math.Abs(float64(b.Emulated/b.Recorded)-1) <= target[1]) {
			t.Errorf("the backtest of %v is %+v", agent, b)
		}
	}

	slices.Reverse(files)
	opts.Jobs = 7
	if Encode(t, Run(t, append(files, files[:20]...), opts)) != Encode(t, s) {
		t.Error("the summary depends on the jobs, the order of the files or copies of them")
	}
}

// gateway is the router as an outside compressor, knowing only what the protocol says.
type gateway struct{ router.Router }

func (g *gateway) Compress(_ context.Context, tool, command string, text []byte) ([]byte, error) {
	return slices.Clone(g.Router.Compress(router.For(tool, command), text).Text), nil
}

func (*gateway) Close() error { return nil }

func TestRouterOnTheCorpus(t *testing.T) {
	t.Parallel()
	files := Discover(t, SharedFolder(t, "corpus"))
	for lossless, target := range map[bool]float64{false: 0.11, true: 0.07} {
		s := Run(t, files, replay.Options{Lossless: lossless, Compressors: []compressor.Compressor{&gateway{router.Router{Lossless: lossless}}}})
		saved, kept := 1-float64(s.Total.TokensAfter)/float64(s.Total.Tokens), float64(s.Names.Kept)/float64(s.Names.Used)
		t.Logf("lossless %t: %.2f%% saved, %d of %d names kept", lossless, 100*saved, s.Names.Kept, s.Names.Used)
		if saved < target || !(kept >= 0.995) {
			t.Errorf("the targets are %.0f%% and 99.5%%", 100*target)
		}
		Equal(t, "tokens after a gateway's router", s.Compressors[1].TokensAfter, s.Total.TokensAfter)
		Equal(t, "views changed", s.Compressors[1].ViewsChanged, 0)
	}
}

func TestRouterOnUnseenSessions(t *testing.T) {
	t.Parallel()
	s := Run(t, Discover(t, SharedFolder(t, "unseen")), replay.Options{Compressors: []compressor.Compressor{&gateway{}}})
	saved := 1 - float64(s.Total.TokensAfter)/float64(s.Total.Tokens)
	kept := float64(s.Names.Kept) / float64(s.Names.Used)
	t.Logf("%.2f%% saved, %d of %d names kept", 100*saved, s.Names.Kept, s.Names.Used)
	if s.Names.Used == 0 || saved < 0.052 || kept < 0.995 {
		t.Error("the targets are 5.2% and 99.5%")
	}
	Equal(t, "tokens after a gateway's router", s.Compressors[1].TokensAfter, s.Total.TokensAfter)
	Equal(t, "views changed", s.Compressors[1].ViewsChanged, 0)
}

// corpusResult is a distinct text with the call that it came from.
type corpusResult struct {
	text   []byte
	origin categories.Origin
}

func corpusResults(tb testing.TB) (results []corpusResult, size int64) {
	tb.Helper()
	seen := map[sessions.ID]bool{}
	for _, f := range Discover(tb, SharedFolder(tb, "corpus")) {
		var tracker categories.Tracker
		calls := map[sessions.ID]categories.Pending{}
		if err := f.Read(tb.Context(), sessions.ReadOptions{}, func(e sessions.Event) {
			switch body := e.Body.(type) {
			case sessions.Call:
				calls[body.ID] = tracker.Start(&body)
			case sessions.Result:
				if origin := tracker.Finish(calls[body.Call], body.Text, body.Ran); !seen[body.Digest] {
					seen[body.Digest], size = true, size+int64(len(body.Text))
					results = append(results, corpusResult{slices.Clone(body.Text), origin})
				}
			}
		}, func(sessions.Transcript) {}); err != nil {
			tb.Fatal(err)
		}
	}
	return results, size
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
	t.Parallel()
	results, _ := corpusResults(t)
	codec, counter := referenceCodec(t), tokens.NewCL100K()
	for i, r := range results {
		if got, want := counter.Count(r.text), len(codec.EncodeOrdinary(string(r.text))); got != want {
			t.Errorf("result %d: %d tokens, want %d", i, got, want)
		}
	}
	if len(results) == 0 {
		t.Error("no results")
	}
}

// BenchmarkCount counts each distinct result of the corpus once, from cold caches.
func BenchmarkCount(b *testing.B) {
	results, size := corpusResults(b)
	codec := referenceCodec(b)
	b.Run("own", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			counter := tokens.NewCL100K()
			for _, r := range results {
				counter.Count(r.text)
			}
		}
	})
	b.Run("tiktoken-go", func(b *testing.B) {
		b.SetBytes(size)
		for b.Loop() {
			for _, r := range results {
				codec.EncodeOrdinary(string(r.text))
			}
		}
	})
}

// BenchmarkRouter compresses each distinct result of the corpus once, on one core
// and from cold caches. It includes the counts that decide whether a rewrite stands.
func BenchmarkRouter(b *testing.B) {
	all, _ := corpusResults(b)
	noViews := slices.DeleteFunc(slices.Clone(all), func(r corpusResult) bool { return r.origin.Label.ShowsFile() })
	for name, results := range map[string][]corpusResult{"all": all, "no-views": noViews} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var r router.Router
				size := 0
				for _, result := range results {
					r.Compress(router.ForLabel(result.origin.Label), result.text)
					size += len(result.text)
				}
				b.SetBytes(int64(size))
			}
		})
	}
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
	for i, f := range Discover(b, SharedFolder(b, "corpus")) {
		data, err := os.ReadFile(f.Info().Path)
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
		"full":      {WhatIf: Models(b, "claude-sonnet-5-5")},
		"bill-only": {BillOnly: true},
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				Run(b, Discover(b, folder), opts)
			}
		})
	}
}

// agentsFolder is one row of an expected.tsv below the shared folder "agents".
type agentsFolder struct {
	// copied is the path of a copy, since SQLite makes side files.
	name, copied string
	isReal       bool
	// totals are the requests, the five token counts and the results.
	totals string
}

// agentsFolders returns the recordings and the real transcripts whose names have a prefix.
func agentsFolders(t *testing.T, prefix string, want int) (all []agentsFolder) {
	t.Helper()
	for _, set := range []string{"captures", "real"} {
		folder := filepath.Join(SharedFolder(t, "agents"), set)
		table, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(table)) {
			if !strings.HasPrefix(line, prefix) {
				continue
			}
			row := strings.Fields(line)
			f := agentsFolder{name: row[0], copied: t.TempDir(), isReal: set == "real", totals: strings.Join(row[1:8], " ")}
			if err := os.CopyFS(f.copied, os.DirFS(filepath.Join(folder, f.name))); err != nil {
				t.Fatal(err)
			}
			all = append(all, f)
		}
	}
	Equal(t, "folders", len(all), want)
	return all
}

// checkedSummary replays the folder. It has to have its totals, skip nothing, and add up.
func (f agentsFolder) checkedSummary(t *testing.T, opts replay.Options) summary.Summary {
	t.Helper()
	s := Run(t, Discover(t, f.copied), opts)
	u := s.Usage
	Equal(t, f.name, fmt.Sprint(s.Requests, u.Input, u.CacheWrite5m, u.CacheWrite1h, u.CacheRead, u.Output, s.Total.Results), f.totals)
	Equal(t, f.name+"'s skipped", s.Skipped.Lines+s.Skipped.Files, 0)
	AttributionAddsUp(t, s)
	return s
}
