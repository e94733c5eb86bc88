package sessions

import (
	"cmp"
	"time"
)

// maxNumber bounds ordinals and running totals, to keep arithmetic on them safe.
const maxNumber = 1 << 53

// codexReader reads a Codex rollout of any generation.
type codexReader struct {
	out    *sequencer
	detail Detail
	row    codexRow

	identity codexIdentity
	usage    codexUsageState
	tools    codexToolState

	project string
	time    time.Time
	ordinal int64
	// model is the latest turn_context's, and chosenModel the latest setting's.
	model, chosenModel string
	tier               Tier
	// turnOpen is set from the start of a turn until the model answers.
	turnOpen    bool
	compactions int64
}

func newCodexReader(out *sequencer, detail Detail, path string) *codexReader {
	return &codexReader{
		out: out, detail: detail,
		identity: codexIdentity{path: path},
		usage:    codexUsageState{seen: map[ID]int64{}},
		tools:    codexToolState{limit: defaultOutputLimit, outputs: map[ID]int64{}},
	}
}

func (c *codexReader) finish(t *Transcript) {
	t.Project, t.Lineage = c.project, c.identity.lineage()
}

func (c *codexReader) line(b []byte) bool {
	s := scanner{b: b}
	if c.row.scan(&s); !s.done() {
		return false
	}
	p := &c.row.payload
	c.time = c.row.timestamp.time(c.time)
	if ordinal, ok := c.row.ordinal.count(maxNumber); ok && c.row.ordinal != nil {
		c.ordinal = ordinal
	}
	first, wasInherited := !c.identity.known, c.identity.inherited
	if c.identity.observe(&c.row, c.time, c.ordinal, b); wasInherited && !c.identity.inherited {
		c.abandonRequest() // a copied history may leave its usage out
	}

	switch string(c.row.kind.bytes()) {
	case "session_meta":
		if first {
			c.project = p.cwd.text()
			if c.content(Instructions, p.instructions.get("text")); p.instructions.isString() {
				c.content(Instructions, p.instructions)
			}
		}
	case "turn_context":
		c.project = cmp.Or(c.project, p.cwd.text())
		c.model = cmp.Or(p.model.text(), c.model)
		c.tools.limit = outputLimit(p.truncation)
	case "token_usage_record":
		return c.record(p)
	case "compacted":
		c.compacted(p)
	case "event_msg":
		return c.notice(p)
	case "response_item":
		c.item(p)
		return !p.kind.is("assistant") && !p.kind.is("user") // Claude Code's
	}
	return true
}

func (c *codexReader) event(body Body) Event {
	e := Event{Session: c.identity.session, Time: c.time, Ordinal: c.ordinal, Body: body}
	if c.identity.subagent {
		e.Thread = c.identity.thread
	}
	if c.identity.inherited {
		e.Origin = Inherited
	}
	return e
}

func (c *codexReader) send(body Body) { c.out.send(c.event(body)) }

func (c *codexReader) content(source Source, values ...value) {
	if content, ok := c.detail.content(source, values...); ok {
		content.Early = source == AssistantText || source == Thinking
		c.send(content)
	}
}

// notice handles an event_msg. Those that repeat a tool's output are not results.
func (c *codexReader) notice(p *codexPayload) bool {
	switch string(p.kind.bytes()) {
	case "token_count":
		return c.tokenCount(p)
	case "task_started", "turn_started", "user_message":
		c.startTurn()
	case "task_complete", "turn_complete", "turn_aborted":
		c.turnOpen = false
	case "thread_settings_applied":
		c.chosenModel = p.settings.get("model").text()
		c.tier = codexTier(p.settings.get("service_tier"))
	case "thread_rolled_back":
		turns, ok := p.turns.count(maxTokens)
		c.abandonRequest()
		c.turnOpen = false
		c.send(Rollback{int(turns)})
		return ok
	case "item_completed":
		if c.detail != UsageOnly && p.item.get("type").is("CommandExecution") {
			c.tools.ran = append(c.tools.ran, commandLine(p.item.get("command")))
		}
	}
	return true
}

func codexTier(name value) Tier {
	switch string(name.bytes()) {
	case "priority", "fast":
		return Fast
	case "ultrafast":
		return Ultrafast
	case "flex":
		return Flex
	case "", "default", "auto", "standard":
		return Standard
	}
	return OtherTier
}

// startTurn is called for each of the lines that can open a turn. Which of them
// a client writes, and in what order, differs between generations.
func (c *codexReader) startTurn() {
	if !c.turnOpen {
		c.turnOpen = true
		c.abandonRequest()
		c.send(Turn{})
	}
}

func (c *codexReader) item(p *codexPayload) {
	switch string(p.kind.bytes()) {
	case "message":
		c.message(p)
	case "reasoning":
		c.modelSpoke()
		c.parts(Thinking, p.summary)
		c.parts(Thinking, p.content)
	case "function_call", "custom_tool_call", "local_shell_call":
		c.modelSpoke()
		c.usage.awaited = true
		if c.detail != UsageOnly {
			c.send(codexCall(p, c.detail))
		}
	case "function_call_output", "custom_tool_call_output":
		if c.detail != UsageOnly {
			c.result(p)
		}
	case "web_search_call":
		if action := p.action.get("type"); !action.isSet() || action.is("search") { // opening a page has no fee
			c.usage.searches++
		}
	case "agent_message":
		c.parts(UserText, p.content)
	case "additional_tools", "tool_search_output":
		if c.content(Instructions, p.tools); c.detail != UsageOnly && p.kind.is("additional_tools") {
			c.send(schemasOf(p.tools))
		}
	}
}

func (c *codexReader) message(p *codexPayload) {
	switch string(p.role.bytes()) {
	case "assistant":
		c.modelSpoke()
		c.parts(AssistantText, p.content)
	case "user":
		if isInjected(p.content) {
			c.parts(Reminder, p.content)
		} else {
			c.startTurn()
			c.parts(UserText, p.content)
		}
	default:
		c.parts(Instructions, p.content)
	}
}

// isInjected reports whether the client wrote a user message: it puts its own
// in a tag, or under the heading of the project's instructions.
func isInjected(content value) bool {
	text, first := "", true
	for part := range (&scanner{b: content}).blocks {
		if first {
			text, first = string(part.text[:min(len(part.text), 16)]), false
		}
	}
	return len(text) > 1 && text[1] == '<' || text == `"# AGENTS.md ins`
}

func (c *codexReader) parts(source Source, content value) {
	if c.detail == UsageOnly || content == nil {
		return
	}
	for part := range (&scanner{b: content}).blocks {
		if c.content(source, part.text); part.isMedia() {
			c.content(Media)
		}
	}
}

func (c *codexReader) compacted(p *codexPayload) {
	c.abandonRequest()
	c.markCompactionCall(p.compactedBy.id())
	c.compactions++
	c.send(Compaction{ID: hashNumbers(c.compactions).Within(c.identity.scope)})
	c.content(Summary, p.newHistory)
}
