package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"session-replay/replay/internal/record"
	"session-replay/sessions/agents"
)

func sample() *entry {
	return &entry{place: place{"~/a", "b/\xff\n.jsonl"}, stamp: "1 2", release: "v1", isPartial: true, thread: 3, digest: 4, bytes: []byte{0, 5, 0}}
}

func TestAnyDamageToAFileIsNoticed(t *testing.T) {
	t.Parallel()
	want := sample()
	content := want.content()
	if got, err := parseEntry(want.name, content); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v (%v), want %v", got, err, want)
	}
	for i := range content {
		flipped := bytes.Clone(content)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, content[:i]} {
			if _, err := parseEntry(want.name, damaged); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
}

// The name is put right first, so that the damage reaches the fields.
func FuzzParseEntry(f *testing.F) {
	f.Add(sample().content())
	f.Fuzz(func(t *testing.T, content []byte) {
		folder, rest, _ := bytes.Cut(content, []byte{0})
		below, _, _ := bytes.Cut(rest, []byte{0})
		e, err := parseEntry(place{string(folder), string(below)}.key()+"-"+hashOf(content), content)
		if err != nil {
			return
		}
		rewritten := e.content()
		if again, err := parseEntry(e.name, rewritten); err != nil || !reflect.DeepEqual(again, e) {
			t.Fatalf("%v has become %v (%v)", e, again, err)
		}
	})
}

func TestARecordOfALaterVersionMakesTheStoreANewerOne(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	folder, own := filepath.Join(home, "store"), []string{filepath.Join(home, "own")}
	check(os.Mkdir(own[0], 0o700))
	check(os.WriteFile(filepath.Join(own[0], "a.jsonl"), []byte("{}\n"), 0o600))
	later := &entry{place: place{"~/own", "a.jsonl"}, release: "later", bytes: []byte("SRr\xff\x00")}
	later.bytes = binary.LittleEndian.AppendUint32(later.bytes, crc32.Checksum(later.bytes, crc32.MakeTable(crc32.Castagnoli)))
	check(Open(folder, "later", home, own).put(later))

	s := Open(folder, "this", home, own)
	search, err := agents.NewSearch(own, nil)
	check(err)
	out, err := s.Read(t.Context(), record.Input{Files: s.Sources(), Workers: 1}, Scope{Search: search, IsDefault: true, Fills: true})
	check(err)
	if len(out.Files) != 2 || !errors.Is(out.Files[1].Err, ErrNewer) || !errors.Is(s.ForgetAll(), ErrNewer) {
		t.Errorf("got %+v, want the transcript and the store's fault", out.Files)
	}
	if names, _ := list(s.path("")); !reflect.DeepEqual(names, []string{later.name + recordEnding}) {
		t.Errorf("the store has %q, want only what it had", names)
	}
}
