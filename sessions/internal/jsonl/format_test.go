package jsonl

import (
	"maps"
	"strings"
	"testing"

	"session-replay/sessions"
)

// recorder returns a sequencer that writes a result as its text and any other event as a dot.
func recorder() (*Sequencer, *strings.Builder) {
	var order strings.Builder
	emit := func(e sessions.Event) {
		if result, ok := e.Body.(sessions.Result); ok {
			order.Write(result.Text)
		} else {
			order.WriteByte('.')
		}
	}
	return &Sequencer{Emit: emit}, &order
}

func TestOnlyAReleasedResultMoves(t *testing.T) {
	t.Parallel()
	q, order := recorder()
	buffer := []byte("a")
	q.Hold(sessions.Event{Thread: "stays", Body: sessions.Result{Text: buffer}})
	buffer[0] = 'b' // A reader reuses its buffer.
	q.Hold(sessions.Event{Thread: "moves", Body: sessions.Result{Text: buffer}})
	q.Send(sessions.Event{Body: sessions.Turn{}})
	q.Release(func(e *sessions.Event) bool { return e.Thread == "moves" })
	if order.Len() > 0 || !q.Holding() {
		t.Errorf("%q passed a held result", order)
	}
	q.Flush()
	if order.String() != "a.b" || q.Holding() {
		t.Errorf("got %q", order)
	}
}

func TestAResultIsNotHeldForever(t *testing.T) {
	t.Parallel()
	q, order := recorder()
	q.Hold(sessions.Event{Body: sessions.Result{Text: []byte("a")}})
	for range maxHeldEvents {
		q.Send(sessions.Event{Body: sessions.Turn{}})
	}
	if order.String() != "a"+strings.Repeat(".", maxHeldEvents) {
		t.Errorf("got %q", order)
	}
}

func TestAResultsPartsAreJoined(t *testing.T) {
	t.Parallel()
	var buffer ResultBuffer
	text, media := buffer.Decode(Value(`[{"type":"text","text":"a\n"},{"type":"image"},"b"]`))
	if string(text) != "a\nb" || media != 1 {
		t.Errorf("got %q and %d media", text, media)
	}
	text, media = buffer.Decode(Value(`"c"`))
	if string(text) != "c" || media != 0 {
		t.Errorf("got %q and %d media", text, media)
	}
}

func TestSchemasOfEachShape(t *testing.T) {
	t.Parallel()
	got := Schemas(Value(`[{"name":"a"},{"name":"space","tools":[{"name":"bb"}]},{"name":"c","schema":{}}]`)).Sizes
	want := map[string]int{"a": len(`{"name":"a"}`), "bb": len(`{"name":"bb"}`), "c": len(`{}`)}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImpossibleTokenCounts(t *testing.T) {
	t.Parallel()
	for text, invalid := range map[string]bool{
		``: false, `null`: false, `1e3`: false, `100000000`: false,
		`100000001`: true, `-1`: true, `1.5`: true, `"1"`: true,
	} {
		var counts TokenCounts
		counts.Decode(Value(text))
		counts.Decode(Value(`1`))
		if counts.Invalid != invalid {
			t.Errorf("%s: invalid is %t", text, counts.Invalid)
		}
	}
}

func TestWithoutArrays(t *testing.T) {
	for object, want := range map[string]string{
		`{"a": [1, [2]], "b": {"c": [3]}, "d": [], "e": "[4]"}`: `{"a": [], "b": {"c": [3]}, "d": [], "e": "[4]"}`,
		`{"a": 1}`:     `{"a": 1}`,
		`{"a": [1,]}`:  "",
		`{"a": [1]} 2`: "",
	} {
		if got, isWellFormed := withoutArrays([]byte(object)); isWellFormed != (want != "") || isWellFormed && string(got) != want {
			t.Errorf("%s gives %s, %t", object, got, isWellFormed)
		}
	}
}
