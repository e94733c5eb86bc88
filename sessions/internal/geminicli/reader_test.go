package geminicli

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const (
	header  = `{"sessionId":"s","projectHash":"h","startTime":"2026-12-01T10:00:00Z","kind":"main"}`
	tokens  = `"tokens":{"input":100,"cached":60,"output":7,"thoughts":3,"tool":5}`
	summary = `{"id":"sum","type":"user","content":[{"text":"<state_snapshot>so far</state_snapshot>"}]}`
)

func prompt(id string) string { return fmt.Sprintf(`{"id":%q,"type":"user","content":"go"}`, id) }

func answer(call, output string) string {
	return fmt.Sprintf(`{"functionResponse":{"id":%q,"name":"run_shell_command","response":{"output":%q}}}`, call, output)
}

// response is a message with usage, and with one call if that has an id.
func response(id, call, output string) string {
	calls := ""
	if call != "" {
		calls = fmt.Sprintf(`,"toolCalls":[{"id":%q,"name":"run_shell_command","args":{"command":"ls"},"result":[%s]}]`, call, answer(call, output))
	}
	return fmt.Sprintf(`{"id":%q,"type":"gemini","content":"","model":"m",%s%s}`, id, tokens, calls)
}

// repeated is the user's message in which a result goes back to the model.
func repeated(id, call, output string) string {
	return fmt.Sprintf(`{"id":%q,"type":"user","content":[%s]}`, id, answer(call, output))
}

func keptCall(id, call string) string {
	return fmt.Sprintf(`{"id":%q,"type":"gemini","content":[{"functionCall":{"id":%q,"name":"glob","args":{}}}]}`, id, call)
}

func read(tb testing.TB, detail sessions.Detail, text string) (events []sessions.Event, transcripts []sessions.Transcript) {
	tb.Helper()
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	file := jsonl.File{Formats: jsonl.Formats{&format}, Open: open}
	_ = file.Read(tb.Context(), sessions.ReadOptions{Detail: detail}, func(e sessions.Event) { // The transcripts tell of faults.
		if result, ok := e.Body.(sessions.Result); ok {
			result.Text = bytes.Clone(result.Text)
			e.Body = result
		}
		events = append(events, e)
	}, func(t sessions.Transcript) { transcripts = append(transcripts, t) })
	return events, transcripts
}

func bodies[T sessions.Body](events []sessions.Event) (list []T) {
	for _, e := range events {
		if body, ok := e.Body.(T); ok {
			list = append(list, body)
		}
	}
	return list
}

// story has a word for each request, prompt and change of the context. A result is its text, in
// brackets if it is only carried.
func story(events []sessions.Event) string {
	var words []string
	texts := map[sessions.ID]string{}
	list := func(ids []sessions.ID) (named []string) {
		for _, id := range ids {
			named = append(named, texts[id])
		}
		return named
	}
	for _, e := range events {
		switch body := e.Body.(type) {
		case sessions.Prompt:
			words = append(words, "prompt")
		case sessions.Request:
			words = append(words, "request")
		case sessions.ResponseWithoutUsage:
			words = append(words, "unknown")
		case sessions.Result:
			word := string(body.Text)
			texts[body.ID] = word
			if e.Origin == sessions.Inherited {
				word = "(" + word + ")"
			}
			words = append(words, word)
		case sessions.Eviction:
			words = append(words, fmt.Sprint("evict", list(body.Results)))
		case sessions.Compaction:
			words = append(words, fmt.Sprint("keep", list(body.Kept)))
		}
	}
	return strings.Join(words, " ")
}

var (
	twoCalls = []string{prompt("u"), response("a", "1", "first"), repeated("ra", "1", "first"), response("b", "2", "second")}
	quirks   = map[string]struct {
		lines []string
		want  string
	}{
		"a message is written again": {
			[]string{response("a", "", ""), response("a", "1", "one"), response("a", "1", "one"), repeated("r", "1", "one")},
			"request one",
		},
		"a call's id is used again": {
			[]string{response("a", "1", "one"), response("b", "1", "two"), response("a", "1", "one")},
			"request one request two",
		},
		"a result is only in the user's message": {[]string{response("a", "", ""), repeated("r", "1", "one")}, "request one"},
		"a result shrinks": {
			append(slices.Clone(twoCalls), `{"$patch":{"updates":[{"id":"a","toolCalls":[{"id":"1","result":[`+
				answer("2", "x")+`,`+answer("1", "fi")+`]}]},`+repeated("ra", "1", "fi")+`]}}`),
			"prompt request first request second evict[first] (fi)",
		},
		"a patch of one message": {
			append(slices.Clone(twoCalls), `{"$patch":`+repeated("ra", "1", "fi")+`}`),
			"prompt request first request second evict[first] (fi)",
		},
		"a rewind": {append(slices.Clone(twoCalls), `{"$rewindTo":"b"}`), "prompt request first request second evict[second]"},
		"a compaction keeps the end under new ids": {
			append(slices.Clone(twoCalls), summary, prompt("u2"), keptCall("b2", "2"), `{"$patch":{"removeIds":["u","a","ra","b"]}}`,
				repeated("rb", "2", "second"), response("c", "", ""), `{"$rewindTo":"rb"}`),
			"prompt request first request second keep[second] request evict[second]",
		},
		"a compaction sets all messages": {
			append(slices.Clone(twoCalls), `{"$set":{"messages":[`+summary+`,`+keptCall("b2", "2")+`,`+repeated("rb", "2", "second")+`]}}`),
			"prompt request first request second keep[second]",
		},
		"all messages are set without a summary": {
			append(slices.Clone(twoCalls), `{"$set":{"messages":[`+prompt("u")+`,`+response("b", "2", "second")+`]}}`),
			"prompt request first request second evict[first]",
		},
		"a pasted summary removes nothing": {
			append(slices.Clone(twoCalls), summary, response("c", "", ""), `{"$patch":{"removeIds":["u"]}}`),
			"prompt request first request second request",
		},
		"an import starts after a compaction": {
			[]string{summary, keptCall("b2", "2"), repeated("rb", "2", "second"), response("c", "", "")},
			"(second) request",
		},
		"a subagent's last result is never sent": {
			[]string{strings.Replace(response("a", "1", "done"), `"name":"run_shell_command"`, `"name":"complete_task","status":"success"`, 1)},
			"request",
		},
		"a response has no usage": {[]string{`{"id":"a","type":"gemini","content":"hi","model":"m","tokens":null}`}, "unknown"},
		"calls follow a notice in a message of their own": {
			[]string{response("a", "", ""), `{"id":"i","type":"info","content":"update"}`,
				strings.Replace(response("b", "1", "one"), tokens, `"tokens":{"input":0,"output":0}`, 1)},
			"request one",
		},
	}
)

func TestQuirks(t *testing.T) {
	t.Parallel()
	for name, quirk := range quirks {
		text := header + "\n" + strings.Join(quirk.lines, "\n")
		events, transcripts := read(t, sessions.ResultText, text)
		if got := story(events); got != quirk.want || transcripts[0].SkippedLines > 0 {
			t.Errorf("%s:\n got %s\nwant %s\n%+v", name, got, quirk.want, transcripts)
		}
	}
}

func TestUsage(t *testing.T) {
	t.Parallel()
	events, _ := read(t, sessions.UsageOnly, response("a", "1", "one"))
	request := bodies[sessions.Request](events)[0]
	if got := request.Passes[0].Usage; got != (cost.Usage{Input: 45, CacheRead: 60, Output: 10}) || request.ThinkingTokens != 3 {
		t.Errorf("got %+v", request)
	}
	for _, impossible := range []string{`"cached":600`, `"cached":-1`, `"cached":"60"`} {
		events, transcripts := read(t, sessions.UsageOnly, strings.Replace(response("a", "", ""), `"cached":60`, impossible, 1))
		if len(events) > 0 || transcripts[0].SkipCauses.Lines[sessions.ImpossibleCount] != 1 {
			t.Errorf("%s: %+v, %+v", impossible, events, transcripts)
		}
	}
}

func TestTheOlderFileGivesTheSameEvents(t *testing.T) {
	t.Parallel()
	newer, _ := read(t, sessions.ResultText, header+"\n"+strings.Join(twoCalls, "\n"))
	older, _ := read(t, sessions.ResultText, "{\n  "+header[1:len(header)-1]+",\n  \"messages\": [\n    "+strings.Join(twoCalls, ",\n    ")+"\n  ]\n}")
	sameID := func(a, b sessions.Result) bool { return a.ID == b.ID }
	if story(older) != story(newer) || !slices.EqualFunc(bodies[sessions.Result](older), bodies[sessions.Result](newer), sameID) {
		t.Errorf("got %s, want %s", story(older), story(newer))
	}
}

func TestShellResults(t *testing.T) {
	t.Parallel()
	result := func(output string) sessions.Result {
		events, _ := read(t, sessions.ResultText, response("a", "1", output))
		return bodies[sessions.Result](events)[0]
	}
	wrapped := func(text string, group int) sessions.Result {
		return result(fmt.Sprintf("<untrusted_context>\nOutput: %s\nProcess Group PGID: %d\n</untrusted_context>", text, group))
	}
	if a, b := wrapped("x", 1), wrapped("x", 22); a.Gist != b.Gist || a.Digest == b.Digest || a.Gist == wrapped("y", 1).Gist {
		t.Error("repeats have to go by the output alone")
	}
	for text, want := range map[string]bool{"x\nExit Code: 3": true, "x\nExit Code: 0": false, "x\nExit Code: 3\nmore": false} {
		if got := wrapped(text, 1).Failed; got != want {
			t.Errorf("%q failed: %v", text, got)
		}
	}
	cut := result("Output too large. Showing first 1 and last 2 characters. For full output see: /t\né\n\n... [12.345 characters omitted] ...\n\nyz")
	if cut.Cap != sessions.Truncated || cut.FullLength != 12_348 {
		t.Errorf("got %+v", cut)
	}
}

func TestToolName(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"mcp_db_run_query": "mcp__db__run_query", "read_file": "read_file", "mcp__a__b": "mcp__a__b"} {
		if got := toolName(name); got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
}

// FuzzRead checks that the bill does not depend on the detail, and that only a result which is
// in the context can leave it or be kept.
func FuzzRead(f *testing.F) {
	for _, quirk := range quirks {
		f.Add(header + "\n" + strings.Join(quirk.lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		events, _ := read(t, sessions.AllText, text)
		billed, _ := read(t, sessions.UsageOnly, text)
		same := func(a, b sessions.Request) bool { return a.ID == b.ID && a.Passes[0] == b.Passes[0] }
		if !slices.EqualFunc(bodies[sessions.Request](events), bodies[sessions.Request](billed), same) {
			t.Error("the requests depend on the detail")
		}
		live := map[sessions.ID]bool{}
		takeOut := func(ids []sessions.ID) map[sessions.ID]bool {
			taken := map[sessions.ID]bool{}
			for _, id := range ids {
				if !live[id] {
					t.Errorf("a result is not in the context: %s", story(events))
				}
				delete(live, id)
				taken[id] = true
			}
			return taken
		}
		for _, e := range events {
			switch body := e.Body.(type) {
			case sessions.Result:
				live[body.ID] = true
			case sessions.Eviction:
				takeOut(body.Results)
			case sessions.Compaction:
				live = takeOut(body.Kept)
			}
		}
	})
}
