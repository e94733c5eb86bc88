package replay_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/sessions"
)

// freeText returns where a type could hold text: anything but numbers, and
// structs, pointers and maps of them.
func freeText(t reflect.Type, path string) (found []string) {
	switch t.Kind() {
	case reflect.Bool, reflect.Int, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Float64:
	case reflect.Pointer:
		return freeText(t.Elem(), path)
	case reflect.Map:
		return append(freeText(t.Key(), path+" key"), freeText(t.Elem(), path)...)
	case reflect.Struct:
		for field := range t.Fields() {
			found = append(found, freeText(field.Type, path+"."+field.Name)...)
		}
	default:
		return []string{path}
	}
	return found
}

func TestSummaryHasNoFreeText(t *testing.T) {
	if found := freeText(reflect.TypeFor[replay.Summary](), "Summary"); len(found) > 0 {
		t.Errorf("these could hold text: %q", found)
	}
	type leaky struct {
		Note  *struct{ Text string }
		Bytes []byte
		Names map[string]int64
	}
	equal(t, "leaks that the check finds", len(freeText(reflect.TypeFor[leaky](), "")), 3)
}

func TestSummaryReadsBack(t *testing.T) {
	text := encode(t, run(t, demo.Files(1), replay.Options{WhatIf: lookup(t, "gpt-5.5")}))
	var s replay.Summary
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	equal(t, "summary", encode(t, s), text)
}

// FuzzRun gives the engine any two files. Whatever they hold, the figures are sane.
func FuzzRun(f *testing.F) {
	join := func(s *script) string { return strings.Join(s.lines, "\n") }
	parent := newCodex(uuid(1), "").turn(uuid(2)).call("a", "ls").count(40, 0, 0).output("a", "one").record("r", 60, 40, 0)
	f.Add(join(&compacted(`"preservedMessages":{"uuids":["s-3"]}`).script), join(&carried(usage(5, 1100, 10_500, 50)).script))
	f.Add(join(&parent.script), join(&newCodex(uuid(5), `,"forked_from_id":`+quote(uuid(1))).inherit(parent).count(50, 0, 0).
		row("event_msg", `"type":"thread_rolled_back","num_turns":1`).row("compacted", `"message":""`).script))
	f.Fuzz(func(t *testing.T, a, b string) {
		s := run(t, []sessions.File{textFile("a", a), textFile("b", b)}, replay.Options{Jobs: 1})
		addsUp(t, s)
		const slack = 1e-6
		if total := s.Total; total.TokensAfter > total.Tokens || total.LiveRepeatTokens > total.RepeatTokens || total.RepeatTokens > total.Tokens ||
			total.Saved < 0 || total.Saved > total.Cost+slack || total.Cost > (s.Bill.Total-s.Bill.Output)*(1+slack)+slack {
			t.Errorf("implausible: %s", encode(t, s))
		}
	})
}

func ExampleRun() {
	summary, _, err := replay.Run(context.Background(), demo.Files(1), replay.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(summary.Sessions, "sessions; unpriced requests:", summary.UnpricedRequests)
	// Output: 5 sessions; unpriced requests: 0
}
