package pi

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const header = `{"type":"session","version":3,"id":"s","timestamp":"2026-12-01T10:00:00Z","cwd":"/work"}`

// readLines returns the events of some lines, and the outcome of the last.
func readLines(detail sessions.Detail, lines ...string) (events []sessions.Event, last jsonl.Outcome) {
	config := &jsonl.Config{LineNumber: func() int { return 1 }, Results: new(jsonl.ResultBuffer)}
	config.Detail = detail
	config.Out = &jsonl.Sequencer{Emit: func(e sessions.Event) {
		if result, ok := e.Body.(sessions.Result); ok {
			result.Text = slices.Clone(result.Text)
			e.Body = result
		}
		events = append(events, e)
	}}
	r := newReader(config)
	for _, line := range lines {
		last = r.ReadLine([]byte(line))
	}
	return events, last
}

func message(fields string) string { return `{"type":"message","message":{` + fields + `}}` }

func TestOutcomes(t *testing.T) {
	t.Parallel()
	nested := `"role":"user"`
	for range deepestSubagent + 1 {
		nested = `"role":"toolResult","details":{"results":[{"agent":"a","messages":[{` + nested + `}]}]}`
	}
	for line, want := range map[string]jsonl.Outcome{
		header: jsonl.Boundary,
		`{"type":"of_a_later_release","id":"a","parentId":null}`: jsonl.Used,
		`{"type":"session.start","id":"a","parentId":null}`:      jsonl.Unknown,
		`{"type":"message","role":"user"}`:                       jsonl.Unknown,
		`{"type":"message","message":`:                           jsonl.Malformed,
		message(`"role":"assistant","usage":{"input":-1}`):       jsonl.Unusable,
		`{"type":"compaction","usage":{"output":1e12}}`:          jsonl.Unusable,
		message(nested): jsonl.Malformed,
		message(`"role":"assistant","content":[` + strings.Repeat(`{"type":""},`, mostBlocks) + `{"type":""}]`): jsonl.Malformed,
	} {
		if _, got := readLines(sessions.ResultText, header, line); got != want {
			t.Errorf("%.80s: outcome %d, want %d", line, got, want)
		}
	}
}

func TestTheOrderOfKeysIsOfNoAccount(t *testing.T) {
	t.Parallel()
	const rest = `"usage":{"input":1},"content":[{"type":"toolCall","id":"a","name":"ls"}]`
	first, _ := readLines(sessions.ResultText, header, message(`"role":"assistant",`+rest))
	last, _ := readLines(sessions.ResultText, header, message(rest+`,"role":"assistant"`))
	if len(first) != 2 || !reflect.DeepEqual(first, last) {
		t.Errorf("got %+v and %+v", first, last)
	}
}

func TestASavedOutputsRandomNameIsNoDifference(t *testing.T) {
	t.Parallel()
	cut := func(file string) string {
		return message(`"role":"toolResult","content":"end [Full output: ` + file + `]",` +
			`"details":{"truncation":{"totalBytes":90000},"fullOutputPath":"` + file + `"}`)
	}
	events, _ := readLines(sessions.ResultText, header, cut("/tmp/a.log"), cut("/tmp/b.log"))
	a, _ := events[0].Body.(sessions.Result)
	b, _ := events[1].Body.(sessions.Result)
	if a.Gist != b.Gist || a.Digest == b.Digest || a.Cap != sessions.Truncated || a.FullLength != 90_000 {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestACompactionAfterAResultIsAutomatic(t *testing.T) {
	t.Parallel()
	for role, want := range map[string]bool{"toolResult": true, "assistant": false} {
		events, _ := readLines(sessions.ResultText, header, message(`"role":"`+role+`"`), `{"type":"compaction"}`)
		if got, ok := events[len(events)-1].Body.(sessions.Compaction); !ok || got.Automatic != want {
			t.Errorf("after the role %s: %+v", role, events)
		}
	}
}

func TestJumpingBetweenLongBranchesTakesLinearWork(t *testing.T) {
	t.Parallel()
	const length = 3000
	lines := []string{header}
	for i := range 4 * length { // Two branches grow in turn.
		lines = append(lines, fmt.Sprintf(`{"type":"message","id":"%d","parentId":"%d","message":{"role":"toolResult"}}`, i, max(0, i-2)))
	}
	events, _ := readLines(sessions.UsageOnly, lines...)
	moved := 0
	for _, e := range events {
		if restoration, ok := e.Body.(sessions.Restoration); ok {
			moved += len(restoration.Results)
		}
	}
	if moved == 0 || moved > 2*(initialAllowance+allowancePerNode*len(lines)) {
		t.Errorf("%d results came back", moved)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(header + `
{"type":"message","id":"a","parentId":null,"message":{"role":"system","sections":{"x":"<project_instructions path=\"p\">\nb\n</project_instructions>"},"toolsAdded":[{"name":"read"}]}}
{"type":"message","id":"b","parentId":"a","message":{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"read","arguments":{"path":"f"}}],"usage":{"input":1,"cacheWrite":2,"cacheWrite1h":3,"cost":{"total":1}}}}
{"type":"message","id":"c","parentId":"b","message":{"role":"toolResult","content":"x","details":{"results":[{"agent":"a","messages":[{"role":"user","content":"<skill name=\"s\" location=\"l\">"}]}]}}}
{"type":"compaction","id":"d","parentId":"c","firstKeptEntryId":"b","firstKeptEntryIndex":9,"usage":{"output":1},"systemMessage":{}}
{"type":"context_edit","id":"e","parentId":"d","targetId":"c","replacement":{"content":"y"}}
{"type":"branch_summary","id":"f","parentId":"c","summary":"z"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var requests [2][]sessions.ID
		for i, detail := range []sessions.Detail{sessions.UsageOnly, sessions.AllText} {
			events, _ := readLines(detail, strings.Split(text, "\n")...)
			for _, e := range events {
				switch body := e.Body.(type) {
				case sessions.Request:
					requests[i] = append(requests[i], body.ID)
					if u := body.Passes[0].Usage; min(u.Input, u.CacheWrite5m, u.CacheWrite1h, u.CacheRead, u.Output) < 0 {
						t.Errorf("usage %+v", u)
					}
				case sessions.Result:
					if !utf8.Valid(body.Text) {
						t.Error("a result is not UTF-8")
					}
				}
			}
		}
		if !slices.Equal(requests[0], requests[1]) {
			t.Error("the requests depend on the detail")
		}
	})
}
