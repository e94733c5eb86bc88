package export_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/internal/export"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// decided has every field of a record that holds a text or a digest, by what an export without
// names does with it. A new one needs a line here, and most need code in write.go.
var decided = map[string]string{
	"a fixed word of this program": "Measuring.Tokenizer Transcript.AgentName",
	"the digest of an id": "Lineage.Thread Lineage.Session Lineage.Rollout Lineage.Base Lineage.Unmarked Thread.Name " +
		"Entry.Session SubagentType.Session SubagentType.Thread RequestAttrs.Subject",
	"built in, or a pseudonym": "Transcript.Project RequestAttrs.Model Pass.Model ModelTotals.Model Names.Labels Subject.Tool Item.Name",
	"keyed":                    "Result.Digest Result.NormalizedDigest",
	"left out":                 "Path.unmasked Transcript.Repository",
	"kept, as it stands for ids or counts": "Entry.ID Result.Call Issuer.ID Issuer.Variant Marker.Results Marker.RunStart RunTotals.ID " +
		"RunTotals.Run Request.Totals Request.PromptVariant RequestAttrs.VariantSession RequestAttrs.Estimate RequestAttrs.Run",
	"kept, as it stands for a vendor's name":                "Limit.Which",
	"kept, as a guess would need every id and time as well": "Transcript.Digest",
}

func TestEveryTextAndDigestIsDecidedOn(t *testing.T) {
	t.Parallel()
	found := map[string]bool{}
	seen := map[reflect.Type]bool{reflect.TypeFor[time.Time](): true}
	var walk func(field string, of reflect.Type)
	walk = func(field string, of reflect.Type) {
		switch kind := of.Kind(); {
		case of == reflect.TypeFor[record.Body]():
			walk(field, reflect.TypeFor[record.Request]())
			walk(field, reflect.TypeFor[record.Result]())
			walk(field, reflect.TypeFor[record.Marker]())
		case of == reflect.TypeFor[record.SessionID](), of == reflect.TypeFor[sessions.ID](), of == reflect.TypeFor[[]byte](),
			kind == reflect.String, kind == reflect.Uint64, kind == reflect.Map, kind == reflect.Interface:
			found[field] = true
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array:
			walk(field, of.Elem())
		case kind == reflect.Struct && !seen[of]:
			seen[of] = true
			for member := range of.Fields() {
				walk(of.Name()+"."+member.Name, member.Type)
			}
		}
	}
	walk("", reflect.TypeFor[record.Record]())
	want := strings.Fields(strings.Join(slices.Collect(maps.Values(decided)), " "))
	slices.Sort(want)
	Equal(t, "the fields", strings.Join(slices.Sorted(maps.Keys(found)), " "), strings.Join(want, " "))
}

func TestAGuessCannotBeConfirmed(t *testing.T) {
	t.Parallel()
	files := []sessions.Source{demo.NewClaude("s").AsSubagent("north@acme").
		Respond("m", demo.Usage(1, 0, 0, 1), Shell("c")).Result("c", "hunter2").File()}
	for _, withNames := range []bool{true, false} {
		r, err := record.Decode(export.RecordsOf(Export(t, files, Defaults, replay.ExportOptions{WithNames: withNames}))[0])
		if err != nil {
			t.Fatal(err)
		}
		matches := false
		for e := range r.Transcripts[0].Entries {
			if result, guess := e.Result(), sessions.IDOf("hunter2").Short(); result != nil {
				matches = matches || result.Digest == guess || result.NormalizedDigest == guess
			}
		}
		Equal(t, "the guess at a result matches", matches, withNames)
		Equal(t, "the guess at a subagent matches", r.Transcripts[0].Threads[0].Name == record.DigestOfID("north@acme"), withNames)
	}
}
