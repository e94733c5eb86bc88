package replay_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/sessions"
)

// words returns a text of exactly n cl100k tokens that no rewrite shortens.
func words(n int, word string) string { return strings.Repeat(" "+word, n) }

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

// script is a transcript being written. Its clock moves a second a line.
type script struct {
	path  string
	lines []string
	now   time.Time
}

var epoch = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

func (s *script) stamp() string {
	s.now = cmp.Or(s.now, epoch).Add(time.Second)
	return s.now.Format(time.RFC3339)
}

func (s *script) file() sessions.File {
	return textFile(s.path, strings.Join(s.lines, "\n")+"\n")
}

func textFile(path, text string) sessions.File {
	return sessions.File{Path: path, Size: int64(len(text)), Open: func() (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(text)), nil
	}}
}

// claude writes a Claude Code transcript. Extra is added to every row.
type claude struct {
	script
	session, model, extra string
}

func newClaude(session string) *claude {
	return &claude{script: script{path: session + ".jsonl"}, session: session, model: "claude-sonnet-4-6"}
}

// fork starts another session with a copy of this one's lines.
func (c *claude) fork(session string) *claude {
	fork := newClaude(session)
	fork.now = c.now
	for _, line := range c.lines {
		origin := ""
		if strings.Contains(line, `"type":"assistant"`) {
			origin = `,"requestSessionId":` + quote(c.session)
		}
		fork.lines = append(fork.lines, strings.Replace(line, `"sessionId":`+quote(c.session), `"sessionId":`+quote(session)+origin, 1))
	}
	return fork
}

func (c *claude) row(kind, fields string) *claude {
	c.lines = append(c.lines, fmt.Sprintf(`{%s%s,"type":%q,"uuid":"%s-%d","sessionId":%q,"cwd":"/home/%[4]s","timestamp":%[7]q}`,
		c.extra, fields, kind, c.session, len(c.lines), c.session, c.stamp()))
	return c
}

func usage(input, write, read, output int) string {
	return fmt.Sprintf(`"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d`,
		input, write, read, output)
}

func (c *claude) message(id, usage string, blocks ...string) string {
	return fmt.Sprintf(`"message":{"id":%q,"model":%q,"stop_reason":"end_turn","content":[%s],"usage":{%s}}`,
		id, c.model, strings.Join(blocks, ","), usage)
}

func (c *claude) respond(id, usage string, blocks ...string) *claude {
	return c.row("assistant", `"requestId":"req-`+id+`",`+c.message(id, usage, blocks...))
}

func read(id string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"Read","input":{"file_path":"a.go"}}`
}

func bash(id, command string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"Bash","input":{"command":` + quote(command) + `}}`
}

func resultMessage(id, content string) string {
	return `"message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `","content":` + content + `}]}`
}

func (c *claude) result(id, text string) *claude {
	return c.row("user", resultMessage(id, quote(text)))
}

// codex writes a Codex rollout.
type codex struct {
	script
	thread string
	// total is the running totals: input, cached, output.
	total [3]int
}

func newCodex(thread, meta string) *codex {
	c := &codex{script: script{path: "rollout-" + thread + ".jsonl"}, thread: thread}
	return c.row("session_meta", `"id":`+quote(thread)+`,"cwd":"/home/codex"`+meta).model("gpt-5.5")
}

func (c *codex) row(kind, payload string) *codex {
	c.lines = append(c.lines, fmt.Sprintf(`{"timestamp":%q,"ordinal":%d,"type":%q,"payload":{%s}}`, c.stamp(), len(c.lines), kind, payload))
	return c
}

func (c *codex) model(id string) *codex { return c.row("turn_context", `"model":`+quote(id)) }

func (c *codex) turn(id string) *codex {
	return c.row("event_msg", `"type":"task_started","turn_id":`+quote(id))
}

func counts(n [3]int) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d}`, n[0], n[1], n[2], n[2]/6)
}

// count logs a request as a token_count.
func (c *codex) count(input, cached, output int) *codex {
	c.total = [3]int{c.total[0] + input, c.total[1] + cached, c.total[2] + output}
	return c.recount(input, cached, output)
}

// recount logs a token_count whose totals have not moved.
func (c *codex) recount(input, cached, output int) *codex {
	return c.row("event_msg", `"type":"token_count","info":{"total_token_usage":`+counts(c.total)+
		`,"last_token_usage":`+counts([3]int{input, cached, output})+`}`)
}

func (c *codex) record(id string, input, cached, output int) *codex {
	return c.row("token_usage_record", `"thread_id":`+quote(c.thread)+`,"response_id":`+quote(id)+`,"usage":`+counts([3]int{input, cached, output}))
}

func (c *codex) call(id, command string) *codex {
	return c.row("response_item", `"type":"function_call","name":"exec_command","call_id":"`+id+`","arguments":`+quote(`{"cmd":`+quote(command)+`}`))
}

func (c *codex) output(id, text string) *codex {
	return c.row("response_item", `"type":"function_call_output","call_id":"`+id+`","output":`+quote(text))
}

// inherit appends a parent's lines with new timestamps, as a fork does.
func (c *codex) inherit(parent *codex) *codex {
	for _, line := range parent.lines {
		_, rest, _ := strings.Cut(line, `Z",`)
		c.lines = append(c.lines, `{"timestamp":"`+epoch.Add(time.Second).Format(time.RFC3339)+`",`+rest)
	}
	c.total = parent.total
	return c
}

type filer interface{ file() sessions.File }

// replayed runs transcripts, and checks that their order does not matter.
func replayed(t *testing.T, opts replay.Options, transcripts ...filer) replay.Summary {
	t.Helper()
	var files, reversed []sessions.File
	for i := range transcripts {
		files, reversed = append(files, transcripts[i].file()), append(reversed, transcripts[len(transcripts)-1-i].file())
		reversed[i].Path, reversed[i].Size = fmt.Sprint(i, "/", reversed[i].Path), int64(-i)
	}
	s := run(t, files, opts)
	if opts.Jobs = 1; encode(t, run(t, reversed, opts)) != encode(t, s) {
		t.Error("the summary depends on the order of the files")
	}
	return s
}

var (
	plain    = replay.Options{}
	unscaled = replay.Options{Unscaled: true}
)

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func costs(t *testing.T, what string, got replay.Dollars, want float64) {
	t.Helper()
	if math.IsNaN(float64(got)) || math.Abs(float64(got)-want) > 1e-9 {
		t.Errorf("%s: got $%.9f, want $%.9f", what, got, want)
	}
}

func name(t *testing.T, id string) cost.Name {
	t.Helper()
	return cost.PublicName(lookup(t, id)[0])
}
