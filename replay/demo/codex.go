package demo

import (
	"fmt"
	"strings"
	"time"
)

func codexSession(c *conversation) {
	c.codexStart()
	for turn := range c.turns {
		c.codexCall(turn, c.nextAction())
	}
}

func (c *conversation) codexLine(kind, payload string) {
	_, _ = fmt.Fprintf(c.out, `{"timestamp":%q,"type":%q,"payload":%s}`+"\n", c.timestamp(), kind, payload)
}

func (c *conversation) codexStart() {
	c.codexLine("session_meta", fmt.Sprintf(`{"id":%q,"cwd":%q}`, c.id, c.folder()))
	c.codexLine("turn_context", fmt.Sprintf(`{"model":%q}`, c.model))
}

func (c *conversation) codexPrompt(text string) {
	c.codexLine("event_msg", `{"type":"task_started"}`)
	c.codexLine("response_item", `{"type":"message","role":"user","content":[{"type":"input_text","text":`+Quote(text)+`}]}`)
}

// codexCall writes the nth request, which runs one command, and the command's result.
func (c *conversation) codexCall(nth int, a action) {
	id := fmt.Sprintf("%s-%d", c.id, nth)
	script := "const r = await tools.exec_command({cmd: " + Quote(a.command) + "});\ntext(r.output);"
	if c.isFull() {
		c.compact()
		c.codexLine("compacted", `{"message":""}`)
	}
	fresh, read, output := c.request()
	c.codexLine("response_item", fmt.Sprintf(`{"type":"custom_tool_call","name":"exec","call_id":%q,"input":%s}`, id, Quote(script)))
	c.codexLine("token_usage_record", fmt.Sprintf(`{"thread_id":%q,"response_id":%q,"usage":{"input_tokens":%d,`+
		`"cached_input_tokens":%d,"cache_write_input_tokens":%d,"output_tokens":%d}}`, c.id, id, fresh+read, read, fresh, output))
	c.codexLimits((fresh+read)/10 + 5*output)
	result := fmt.Sprintf("Script completed\nWall time %.1f seconds\nOutput:\n%s", 3*c.random.Float64(), a.output)
	c.codexLine("response_item", fmt.Sprintf(`{"type":"custom_tool_call_output","call_id":%q,"output":%s}%s`,
		id, c.addResult(result), c.padding("echo", a)))
}

// window is one of a subscription's limits. It opens with the first request after its reset.
type window struct {
	name            string
	length          time.Duration
	allowance, used int
	resets          time.Time
}

// codexLimits charges a request to the subscription's windows, if there are any, and records them.
func (c *conversation) codexLimits(weight int) {
	var members []string
	for _, w := range c.windows {
		if !c.now.Before(w.resets) {
			w.resets = c.now.Add(w.length)
			w.used = 0
		}
		w.used += weight
		members = append(members, fmt.Sprintf(`%q:{"used_percent":%d,"window_minutes":%.0f,"resets_at":%d}`,
			w.name, min(100, 100*w.used/w.allowance), w.length.Minutes(), w.resets.Unix()))
	}
	if len(members) > 0 {
		c.codexLine("event_msg", `{"type":"token_count","rate_limits":{`+strings.Join(members, ",")+`}}`)
	}
}
