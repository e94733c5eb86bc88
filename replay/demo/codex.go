package demo

import (
	"fmt"
	"strings"
	"time"
)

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
	return c.start("/home/codex", meta).Model("gpt-5.5")
}

// start logs the first line of a thread in a folder.
func (c *Codex) start(folder, meta string) *Codex {
	return c.Row("session_meta", `"id":`+Quote(c.thread)+`,"cwd":`+Quote(folder)+meta)
}

// Row appends a line of some kind, given its fields as JSON.
func (c *Codex) Row(kind, payload string) *Codex {
	ordinal := ""
	if !c.generated {
		ordinal = fmt.Sprintf(`"ordinal":%d,`, len(c.Lines))
	}
	c.Lines = append(c.Lines, fmt.Sprintf(`{"timestamp":%q,%s"type":%q,"payload":{%s}}`, c.stamp(), ordinal, kind, payload))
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

// codexPrompt writes a message from the user, which starts a turn.
func (c *conversation) codexPrompt(text string) {
	c.codex.Row("event_msg", `"type":"task_started"`)
	c.codex.Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":`+Quote(text)+`}]`)
}

// codexCall writes the nth request, which runs one command, and the command's result.
func (c *conversation) codexCall(nth int, a action) {
	id := fmt.Sprintf("%s-%d", c.id, nth)
	script := "const r = await tools.exec_command({cmd: " + Quote(a.command) + "});\ntext(r.output);"
	if c.isFull() {
		c.compact()
		c.codex.Row("compacted", `"message":""`)
	}
	fresh, read, output := c.request()
	c.codex.Row("response_item", fmt.Sprintf(`"type":"custom_tool_call","name":"exec","call_id":%q,"input":%s`, id, Quote(script)))
	c.codex.Row("token_usage_record", fmt.Sprintf(`"thread_id":%q,"response_id":%q,"usage":{"input_tokens":%d,`+
		`"cached_input_tokens":%d,"cache_write_input_tokens":%d,"output_tokens":%d}`, c.id, id, fresh+read, read, fresh, output))
	c.codexLimits((fresh+read)/10 + 5*output)
	result := fmt.Sprintf("Script completed\nWall time %.1f seconds\nOutput:\n%s", 3*c.random.Float64(), a.output)
	c.codex.Row("response_item", fmt.Sprintf(`"type":"custom_tool_call_output","call_id":%q,"output":%s`, id, c.addResult(result)))
	c.pad("echo", a)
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
		if !c.Now.Before(w.resets) {
			w.resets = c.Now.Add(w.length)
			w.used = 0
		}
		w.used += weight
		members = append(members, fmt.Sprintf(`%q:{"used_percent":%d,"window_minutes":%.0f,"resets_at":%d}`,
			w.name, min(100, 100*w.used/w.allowance), w.length.Minutes(), w.resets.Unix()))
	}
	if len(members) > 0 {
		c.codex.Row("event_msg", `"type":"token_count","rate_limits":{`+strings.Join(members, ",")+`}`)
	}
}
