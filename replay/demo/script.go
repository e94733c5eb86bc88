package demo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Script is a transcript that a test writes line by line, with Claude or Codex.
type Script struct {
	path  string
	Lines []string
	// Now is the time of the last line. Each line moves it on by Step, or by a second.
	Now  time.Time
	Step time.Duration
}

// Epoch is when a script starts, unless its clock is set.
var Epoch = time.Date(2026, 12, 1, 10, 0, 0, 0, time.UTC)

func (s *Script) stamp() string {
	s.Now = cmp.Or(s.Now, Epoch).Add(cmp.Or(s.Step, time.Second))
	return s.Now.Format(time.RFC3339)
}

// Text returns the transcript as it stands.
func (s *Script) Text() string { return strings.Join(s.Lines, "\n") + "\n" }

// File returns the transcript as it stands, as a file in memory.
func (s *Script) File() sessions.Source { return agents.InMemory(s.path, []byte(s.Text())) }

// Quote returns a text as a JSON string.
func Quote(s string) string {
	text, _ := json.Marshal(s) // A string always has an encoding.
	return string(text)
}

// Claude writes a Claude Code transcript.
type Claude struct {
	Script
	session, subagent string
	// Folder is where the session was started. Extra is added to every row, and ends in a comma.
	Folder, Model, Extra string
}

// NewClaude starts a session on Sonnet 4.6.
func NewClaude(session string) *Claude {
	return &Claude{Script: Script{path: session + ".jsonl"}, session: session, Folder: "/home/" + session, Model: "claude-sonnet-4-6"}
}

// AsSubagent makes the lines that follow those of a subagent of the session.
func (c *Claude) AsSubagent(id string) *Claude {
	c.subagent = id
	c.Extra += `"isSidechain":true,"agentId":` + Quote(id) + ","
	return c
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

// NextID returns the id of the next line.
func (c *Claude) NextID() string { return fmt.Sprint(c.session, c.subagent, "-", len(c.Lines)) }

// Row appends a line of some kind, given its fields as JSON.
func (c *Claude) Row(kind, fields string) *Claude {
	c.Lines = append(c.Lines, fmt.Sprintf(`{%s%s,"type":%q,"uuid":%s,"sessionId":%s,"cwd":%s,"timestamp":%q}`,
		c.Extra, fields, kind, Quote(c.NextID()), Quote(c.session), Quote(c.Folder), c.stamp()))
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

// ToolCall returns a block that calls a tool, given its input as JSON.
func ToolCall(id, tool, input string) string {
	return `{"type":"tool_use","id":"` + id + `","name":` + Quote(tool) + `,"input":` + input + `}`
}

// ReadCall returns a block that calls Read.
func ReadCall(id string) string { return ToolCall(id, "Read", `{"file_path":"a.go"}`) }

// BashCall returns a block that calls Bash.
func BashCall(id, command string) string {
	return ToolCall(id, "Bash", `{"command":`+Quote(command)+`}`)
}

// ResultMessage returns the field that holds a result, given its content as JSON.
func ResultMessage(id, content string) string {
	return `"message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `","content":` + content + `}]}`
}

// Result logs the result of a call.
func (c *Claude) Result(id, text string) *Claude {
	return c.Row("user", ResultMessage(id, Quote(text)))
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

// Codex writes a Codex rollout.
type Codex struct {
	Script
	thread string
	// Total is the running totals: input, cached, output.
	Total [3]int
}

// NewCodex starts a thread on GPT-5.5. Meta is added to its first line.
func NewCodex(thread, meta string) *Codex {
	c := &Codex{Script: Script{path: "rollout-" + thread + ".jsonl"}, thread: thread}
	return c.Row("session_meta", `"id":`+Quote(thread)+`,"cwd":"/home/codex"`+meta).Model("gpt-5.5")
}

// Row appends a line of some kind, given its fields as JSON.
func (c *Codex) Row(kind, payload string) *Codex {
	c.Lines = append(c.Lines, fmt.Sprintf(`{"timestamp":%q,"ordinal":%d,"type":%q,"payload":{%s}}`, c.stamp(), len(c.Lines), kind, payload))
	return c
}

// Model logs a change of model.
func (c *Codex) Model(id string) *Codex { return c.Row("turn_context", `"model":`+Quote(id)) }

// Turn logs the start of a turn.
func (c *Codex) Turn(id string) *Codex {
	return c.Row("event_msg", `"type":"task_started","turn_id":`+Quote(id))
}

// CodexUsage returns a usage of input, cached and output tokens.
func CodexUsage(n [3]int) string {
	return fmt.Sprintf(`{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d}`,
		n[0], n[1], n[2], n[2]/6)
}

// Count logs a request as a token_count.
func (c *Codex) Count(input, cached, output int) *Codex {
	c.Total = [3]int{c.Total[0] + input, c.Total[1] + cached, c.Total[2] + output}
	return c.Recount(input, cached, output)
}

// Recount logs a token_count whose totals have not moved.
func (c *Codex) Recount(input, cached, output int) *Codex {
	return c.Row("event_msg", `"type":"token_count","info":{"total_token_usage":`+CodexUsage(c.Total)+
		`,"last_token_usage":`+CodexUsage([3]int{input, cached, output})+`}`)
}

// Record logs a request as a token_usage_record.
func (c *Codex) Record(id string, input, cached, output int) *Codex {
	return c.Row("token_usage_record", `"thread_id":`+Quote(c.thread)+`,"response_id":`+Quote(id)+
		`,"usage":`+CodexUsage([3]int{input, cached, output}))
}

// Call logs a shell command.
func (c *Codex) Call(id, command string) *Codex {
	return c.Row("response_item", `"type":"function_call","name":"exec_command","call_id":"`+id+
		`","arguments":`+Quote(`{"cmd":`+Quote(command)+`}`))
}

// Output logs the result of a call.
func (c *Codex) Output(id, text string) *Codex {
	return c.Row("response_item", `"type":"function_call_output","call_id":"`+id+`","output":`+Quote(text))
}

// Inherit appends a parent's lines with new timestamps, as a fork does.
func (c *Codex) Inherit(parent *Codex) *Codex {
	for _, line := range parent.Lines {
		_, rest, _ := strings.Cut(line, `Z",`)
		c.Lines = append(c.Lines, `{"timestamp":"`+Epoch.Add(time.Second).Format(time.RFC3339)+`",`+rest)
	}
	c.Total = parent.Total
	return c
}
