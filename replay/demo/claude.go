package demo

import (
	"fmt"
	"time"
)

func claudeSession(c *conversation) {
	c.claudePrompt("Find out why checkout totals are wrong, and fix it.")
	for turn := range c.turns {
		c.claudeCall(turn, c.nextAction())
	}
}

func (c *conversation) claudeLine(kind, members string) {
	_, _ = fmt.Fprintf(c.out, `{"type":%q,"sessionId":%q,"cwd":%q,"timestamp":%q,%s%s}`+"\n",
		kind, c.id, c.folder(), c.timestamp(), c.members, members)
}

func (c *conversation) claudePrompt(text string) {
	c.claudeLine("user", `"message":{"role":"user","content":`+Quote(text)+`}`)
}

// claudeCall writes the nth request, which makes one tool call, and the call's result.
func (c *conversation) claudeCall(nth int, a action) {
	id := fmt.Sprintf("%s%s-%d", c.id, c.subagent, nth)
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
		c.claudeLine("system", `"message":null,"subtype":"compact_boundary","uuid":"`+id+`"`)
	}
	fresh, read, output := c.request()
	c.claudeLine("assistant", fmt.Sprintf(`"message":{"id":"msg-%s","model":%q,"stop_reason":"tool_use",`+
		`"content":[{"type":"tool_use","id":"tool-%s","name":%q,"input":%s}],"usage":{"input_tokens":3,`+
		`"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d,`+
		`"cache_creation":{"ephemeral_1h_input_tokens":%[6]d}}}`, id, c.model, id, tool, input, fresh-3, read, output))
	c.claudeLine("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":"tool-%s","content":%s}]}%s`,
		id, c.addResult(a.output), c.padding("toolUseResult", a)))
}

// claudeStartup records the parts of the start-up prompt, and adds them to it.
func (c *conversation) claudeStartup(instructions, schemas string) {
	c.addResult(instructions + schemas)
	c.claudeLine("attachment", `"attachment":{"type":"prompt_snapshot","tools":`+schemas+`}`)
	c.claudeLine("attachment", fmt.Sprintf(`"attachment":{"type":"instructions","files":[{"path":%q,"content":%s}]},"rendered":[{"content":%[2]s}]`,
		c.folder()+"/CLAUDE.md", Quote(instructions)))
}

// claudeRefusal writes that the subscription's limit was reached.
func (c *conversation) claudeRefusal() {
	c.now = c.now.Add(time.Minute)
	c.claudeLine("assistant", `"isApiErrorMessage":true,"error":"rate_limit",`+
		`"message":{"model":"<synthetic>","content":[{"type":"text","text":"You've hit your session limit"}]}`)
}
