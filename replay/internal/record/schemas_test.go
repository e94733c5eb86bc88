package record

import (
	"slices"
	"testing"

	"session-replay/sessions"
)

func TestRepeatedSchemasAreStoredOnce(t *testing.T) {
	const contexts = 100
	schemas := slices.Repeat([]Part{{Subject: 1, Bytes: 9}}, 1000)
	var thread Thread
	for range contexts {
		request := &Request{RequestAttrs: &RequestAttrs{}, Content: Content{Parts: &Parts{Schemas: slices.Clone(schemas)}}}
		thread.Entries = append(thread.Entries, Entry{Session: SessionNamed("s"), Origin: sessions.Native, Body: request})
	}
	r := pinned()
	r.Transcripts[0].Threads = []Thread{thread}
	data, err := Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	if len(data) > contexts*len(schemas)/10 {
		t.Errorf("the record takes %d bytes", len(data))
	}
	decoded, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if got := decoded.Transcripts[0].Threads[0].Entries[contexts-1].Request().Content.Parts.Schemas; !slices.Equal(got, schemas) {
		t.Errorf("the last context has %d schemas, or other ones", len(got))
	}
}
