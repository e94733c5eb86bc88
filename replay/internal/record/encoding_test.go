package record_test

import (
	"bytes"
	"errors"
	"reflect"
	"runtime"
	"slices"
	"testing"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

func decoded(t testing.TB, data []byte) *record.Record {
	t.Helper()
	r, err := record.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(t testing.TB, in record.Input) []record.Encoded {
	t.Helper()
	out, err := record.Read(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return out.Files
}

// survives checks that each source's record is the same fresh and decoded, so that no report
// can tell the two apart, and that its bytes are the same alone and among the others.
func survives(t *testing.T, sources []sessions.Source) {
	t.Helper()
	for _, in := range []record.Input{{}, {UsageOnly: true}, {Lossless: true, TrackIdentifiers: true}} {
		in.Files = sources
		in.Workers = 3
		together := map[string][]byte{}
		for _, f := range read(t, in) {
			together[f.Source.Path] = f.Bytes
		}
		for _, source := range sources {
			path := source.Info().Path
			fresh, err := record.Fresh(t.Context(), in, source)
			if err != nil {
				t.Fatal(err)
			}
			data, err := record.Encode(fresh)
			if err != nil {
				t.Fatal(path, err)
			}
			Equal(t, path+": survives", reflect.DeepEqual(decoded(t, data), fresh), true)
			Equal(t, path+": the same among others", bytes.Equal(data, together[path]), true)
			Equal(t, path+": marked as usage", fresh.UsageOnly, in.UsageOnly)
			Equal(t, path+": marked as lossless", fresh.Lossless, in.Lossless)
		}
	}
}

func TestMadeUpRecordsSurviveEncoding(t *testing.T) {
	t.Parallel()
	survives(t, slices.Concat(Tangled(), Files(1)[:3]))
}

func TestRealRecordsSurviveEncoding(t *testing.T) {
	t.Parallel()
	survives(t, Discover(t, SharedFolder(t, "captures")))
}

// A stored record serves the reports on usage alone, which have to be the same without it.
func TestTheUsageOfARecordIsTheRecordOfItsUsage(t *testing.T) {
	t.Parallel()
	sources := slices.Concat(Tangled(), Tour())
	for _, set := range []string{"captures", "cases", "unseen", "corpus"} {
		sources = append(sources, Discover(t, SharedFolder(t, set))...)
	}
	alone := read(t, record.Input{Files: sources, UsageOnly: true, Workers: 2})
	for i, whole := range read(t, record.Input{Files: sources, Workers: 2}) {
		usage, err := record.UsageOf(whole.Bytes)
		if err != nil || !bytes.Equal(usage, alone[i].Bytes) {
			t.Errorf("%s: the two differ (%v)", whole.Source.Path, err)
		}
	}
}

func TestRealRecordsAreSmall(t *testing.T) {
	t.Parallel()
	size := 0
	for _, f := range read(t, record.Input{Files: Discover(t, SharedFolder(t, "corpus")), Workers: 2}) {
		size += len(f.Bytes)
	}
	t.Log(size, "bytes")
	Equal(t, "under 1.2% of 178 MB", size < 178_000_000*12/1000, true)
}

func TestACopyElsewhereHasTheSameBytes(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("go").Respond("m", Usage(1, 0, 0, 1), ReadCall("a")).Result("a", "text")
	moved := c.File()
	moved.Info().Path = "elsewhere/" + moved.Info().Path
	moved.Info().Account = "work"
	files := read(t, record.Input{Files: []sessions.Source{c.File(), moved}, Workers: 1})
	Equal(t, "equal", bytes.Equal(files[0].Bytes, files[1].Bytes), true)
}

func TestDamageIsRefused(t *testing.T) {
	t.Parallel()
	whole := read(t, record.Input{Files: Tangled()[:1], Workers: 1})[0].Bytes
	usage, _ := record.UsageOf(whole)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, whole[:i], record.Resealed(whole[:i])} {
			// Cut between its parts and sealed again, it is a sound record of its usage.
			if _, err := record.Decode(damaged); !errors.Is(err, record.ErrDamaged) && !bytes.Equal(damaged, usage) {
				t.Fatalf("damage at byte %d: %v", i, err)
			}
		}
	}
	newer := bytes.Clone(whole)
	newer[len("SRr")]++
	_, err := record.Decode(record.Resealed(newer))
	Equal(t, "a later format", errors.Is(err, record.ErrNewer), true)
}

// The checksum is put right first, so that the damage reaches the fields.
func FuzzDecode(f *testing.F) {
	for _, file := range read(f, record.Input{Files: Tangled(), Workers: 1}) {
		f.Add(file.Bytes)
	}
	f.Add(record.Fixture(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = record.Resealed(data)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := record.Decode(data)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20+1000*uint64(len(data)) {
			t.Fatalf("%d bytes took %d", len(data), taken)
		}
		if err != nil {
			return
		}
		again, err := record.Encode(r)
		if err != nil {
			t.Fatal(err)
		}
		decoded(t, again)
	})
}
