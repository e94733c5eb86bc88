package record_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func usageBytes(t *testing.T, source sessions.Source) []byte {
	t.Helper()
	return read(t, record.Input{Files: []sessions.Source{source}, UsageOnly: true, Workers: 1})[0].Bytes
}

func TestWhatCoversAnOlderRecord(t *testing.T) {
	t.Parallel()
	one := func(usage string) *Claude { return NewClaude("s").Say("go").Respond("m", usage) }
	older := usageBytes(t, one(Usage(100, 0, 0, 10)).Respond("n", Usage(200, 0, 0, 10)).File())
	for name, c := range map[string]struct {
		newer *Claude
		want  bool
	}{
		"longer":                {one(Usage(100, 0, 0, 10)).Respond("n", Usage(200, 0, 0, 10)).Respond("o", Usage(1, 0, 0, 1)), true},
		"other final figures":   {one(Usage(50, 0, 0, 5)).Respond("n", Usage(200, 0, 0, 10)), true},
		"shorter":               {one(Usage(100, 0, 0, 10)), false},
		"as long, with another": {one(Usage(100, 0, 0, 10)).Respond("o", Usage(200, 0, 0, 10)), false},
		"its usage wiped":       {one(Usage(0, 0, 0, 0)).Respond("n", Usage(200, 0, 0, 10)), false},
	} {
		Equal(t, name, record.Covers(usageBytes(t, c.newer.File()), older), c.want)
	}
	Equal(t, "a damaged record", record.Covers(older[1:], older), false)
}

// A transcript is stored while its agent writes it. If the whole did not cover such a start,
// both records would be kept, and a request could be counted twice.
func TestAWholeTranscriptCoversEachOfItsStarts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	const bytesForEach, mostStored = 400_000, 30_000
	large := func(source sessions.Source) bool { return source.Info().Size > mostStored }
	small := slices.DeleteFunc(slices.Concat(Discover(t, SharedFolder(t, "unseen")), Discover(t, SharedFolder(t, "corpus"))), large)
	for _, source := range slices.Concat(Discover(t, SharedFolder(t, "captures")), Discover(t, SharedFolder(t, "cases")), small) {
		path := source.Info().Path
		text := unpacked(t, path)
		whole := usageBytes(t, agents.InMemory(path, text))
		lines := bytes.SplitAfter(text, []byte("\n"))
		for _, count := range random.Perm(len(lines))[:min(len(lines), 1+bytesForEach/(len(text)+1))] {
			start := usageBytes(t, agents.InMemory(path, bytes.Join(lines[:count], nil)))
			if !record.Covers(whole, start) {
				t.Errorf("%s does not cover its first %d lines", path, count)
				break
			}
		}
	}
}

func unpacked(t *testing.T, path string) []byte {
	t.Helper()
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	decoder, err := zstd.NewReader(bytes.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	if text, err := io.ReadAll(decoder); err == nil {
		return text
	}
	return stored
}
