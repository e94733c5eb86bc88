package replaytest

import (
	"fmt"
	"strings"
	"time"
)

// Claude writes a Claude Code transcript. Extra is added to every row.
type Claude struct {
	Script
	session      string
	Model, Extra string
}

// NewClaude starts a session on Sonnet 4.6.
func NewClaude(session string) *Claude {
	return &Claude{Script: Script{path: session + ".jsonl"}, session: session, Model: "claude-sonnet-4-6"}
}

// Fork starts another session with a copy of this one's lines.
func (c *Claude) Fork(session string) *Claude {
	fork := NewClaude(session)
	fork.Now = c.Now
	for _, line := range c.Lines {
		origin := ""
		if strings.Contains(line, `"type":"assistant"`) {
			origin = `,"requestSessionId":` + Quote(c.session)
		}
		fork.Lines = append(fork.Lines, strings.Replace(line, `"sessionId":`+Quote(c.session), `"sessionId":`+Quote(session)+origin, 1))
	}
	return fork
}

// Row appends a line of some kind, given its fields as JSON.
func (c *Claude) Row(kind, fields string) *Claude {
	c.Lines = append(c.Lines, fmt.Sprintf(`{%s%s,"type":%q,"uuid":"%s-%d","sessionId":%q,"cwd":"/home/%[4]s","timestamp":%[7]q}`,
		c.Extra, fields, kind, c.session, len(c.Lines), c.session, c.stamp()))
	return c
}

// Usage returns the fields of a response's usage.
func Usage(input, write, read, output int) string {
	return fmt.Sprintf(`"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d`,
		input, write, read, output)
}

// Message returns the field that holds a response.
func (c *Claude) Message(id, usage string, blocks ...string) string {
	return fmt.Sprintf(`"message":{"id":%q,"model":%q,"stop_reason":"end_turn","content":[%s],"usage":{%s}}`,
		id, c.Model, strings.Join(blocks, ","), usage)
}

// Respond logs a response.
func (c *Claude) Respond(id, usage string, blocks ...string) *Claude {
	return c.Row("assistant", `"requestId":"req-`+id+`",`+c.Message(id, usage, blocks...))
}

// ReadCall returns a block that calls Read.
func ReadCall(id string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"Read","input":{"file_path":"a.go"}}`
}

// BashCall returns a block that calls Bash.
func BashCall(id, command string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"Bash","input":{"command":` + Quote(command) + `}}`
}

// ResultMessage returns the field that holds a result, given its content as JSON.
func ResultMessage(id, content string) string {
	return `"message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `","content":` + content + `}]}`
}

// Result logs the result of a call.
func (c *Claude) Result(id, text string) *Claude {
	return c.Row("user", ResultMessage(id, Quote(text)))
}

// CarriedResult is a session on Sonnet 4.6 ($3.75 a write, $0.30 a read) in which a
// result of 1,000 tokens follows a prompt of 10,000 and is sent three times. The
// third of its four requests is given.
func CarriedResult(third string) *Claude {
	return NewClaude("s").
		Respond("m1", Usage(0, 10_000, 0, 50), ReadCall("a")).Result("a", Words(1000, "red")).
		Respond("m2", Usage(0, 1500, 10_000, 50)).
		Respond("m3", third).
		Respond("m4", Usage(0, 100, 11_600, 50), ReadCall("b")).Result("b", Words(500, "blue"))
}

// Say logs a message from the user.
func (c *Claude) Say(text string) *Claude {
	return c.Row("user", `"message":{"content":`+Quote(text)+`}`)
}

// Wait moves the clock on.
func (c *Claude) Wait(d time.Duration) *Claude {
	c.Now = c.Now.Add(d)
	return c
}

// Compacted is a session with one compaction, whose metadata is given.
func Compacted(kept string) *Claude {
	return NewClaude("s").
		Respond("m1", Usage(0, 1000, 0, 1), ReadCall("a")).Result("a", Words(100, "red")).
		Respond("m2", Usage(0, 200, 1000, 1), BashCall("b", "ls")).Result("b", Words(10, "blue")).
		Row("system", `"subtype":"away_summary"`).
		Row("system", `"subtype":"compact_boundary","compactMetadata":{`+kept+`}`).
		Row("user", `"isCompactSummary":true,"message":{"content":"so far"}`).
		Respond("m3", Usage(0, 300, 500, 1), ReadCall("c")).Result("c", Words(100, "red"))
}

// Sonnet 4.6 costs these dollars a token.
const (
	Write5mRate, Write1hRate = 3.75e-6, 6e-6
	ReadRate                 = 0.3e-6
	OutputRate               = 15e-6
)

// Growing is a session with a start-up prompt of 10,000 tokens. Each result
// enters with a request of its own, which grows by step, and one more follows.
func Growing(tool func(id string) string, step int, results ...string) *Claude {
	c := NewClaude("s").Say(".").Respond("m", Usage(0, 10_000, 0, 0), tool("0"))
	for i, text := range results {
		c.Result(fmt.Sprint(i), text).Respond(fmt.Sprint("m", i), Usage(0, step, 10_000+i*step, 0), tool(fmt.Sprint(i+1)))
	}
	return c.Respond("last", Usage(0, 100, 10_000+len(results)*step, 0))
}

// Shell returns a block that runs make.
func Shell(id string) string { return BashCall(id, "make") }

// Running returns the call of a command.
func Running(command string) func(string) string {
	return func(id string) string { return BashCall(id, command) }
}
