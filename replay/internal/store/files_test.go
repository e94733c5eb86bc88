package store

import (
	"bytes"
	"reflect"
	"testing"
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
