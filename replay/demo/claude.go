package demo

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Claude writes a Claude Code transcript.
type Claude struct {
	Script
	session, subagent string
	// stopReason is that of its responses, if they do not end a turn.
	stopReason string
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
	if !c.generated {
		fields += `,"uuid":` + Quote(c.NextID())
	}
	c.Lines = append(c.Lines, fmt.Sprintf(`{"type":%q,"sessionId":%s,"cwd":%s,"timestamp":%q,%s%s}`,
		kind, Quote(c.session), Quote(c.Folder), c.stamp(), c.Extra, fields))
	return c
}

// Usage returns the fields of a response's usage.
func Usage(input, write, read, output int) string {
	return fmt.Sprintf(`"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d`,
		input, write, read, output)
}

// Message returns the field that holds a response.
func (c *Claude) Message(id, usage string, blocks ...string) string {
	return fmt.Sprintf(`"message":{"id":%q,"model":%q,"stop_reason":%q,"content":[%s],"usage":{%s}}`,
		id, c.Model, cmp.Or(c.stopReason, "end_turn"), strings.Join(blocks, ","), usage)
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
	return c.Row("user", `"message":{"role":"user","content":`+Quote(text)+`}`)
}

// Wait moves the clock on.
func (c *Claude) Wait(d time.Duration) *Claude {
	c.Now = c.Now.Add(d)
	return c
}

// claudeCall writes the nth request, which makes one tool call, and the call's result.
func (c *conversation) claudeCall(nth int, a action) {
	id := fmt.Sprintf("%s%s-%d", c.id, c.claude.subagent, nth)
	tool := "Bash"
	input := `{"command":` + Quote(a.command) + `}`
	switch {
	case a.tool != "":
		tool = a.tool
		input = a.input
	case a.file != "":
		tool = "Read"
		input = `{"file_path":` + Quote(a.file) + `}`
		a.output = numbered(a.output)
	}
	if c.isFull() {
		c.compact()
		c.claude.Row("system", `"message":null,"subtype":"compact_boundary","uuid":"`+id+`"`)
	}
	fresh, read, output := c.request()
	usage := Usage(3, fresh-3, read, output) + fmt.Sprintf(`,"cache_creation":{"ephemeral_1h_input_tokens":%d}`, fresh-3)
	c.claude.Row("assistant", c.claude.Message("msg-"+id, usage, ToolCall("tool-"+id, tool, input)))
	c.claude.Row("user", ResultMessage("tool-"+id, c.addResult(a.output)))
	c.pad("toolUseResult", a)
}

// claudeStartup records the parts of the start-up prompt, and adds them to it.
func (c *conversation) claudeStartup(instructions, schemas string) {
	c.addResult(instructions + schemas)
	c.claude.Row("attachment", `"attachment":{"type":"prompt_snapshot","tools":`+schemas+`}`)
	c.claude.Row("attachment", fmt.Sprintf(`"attachment":{"type":"instructions","files":[{"path":%q,"content":%s}]},"rendered":[{"content":%[2]s}]`,
		c.claude.Folder+"/CLAUDE.md", Quote(instructions)))
}

// claudeRefusal writes that the subscription's limit was reached.
func (c *conversation) claudeRefusal() {
	c.Now = c.Now.Add(time.Minute)
	c.claude.Row("assistant", `"isApiErrorMessage":true,"error":"rate_limit",`+
		`"message":{"model":"<synthetic>","content":[{"type":"text","text":"You've hit your session limit"}]}`)
}
