package sessions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// claudeReader reads a Claude Code transcript, in file order: the chain of
// parents misses parallel calls and rewound turns, which were billed all the same.
type claudeReader struct {
	out    *sequencer
	detail Detail
	row    claudeRow

	project, session, model string
	time                    time.Time

	threads map[string]*claudeThread
	// inline maps the rows of subagents that have no id to their threads.
	inline     map[ID]*claudeThread
	lastInline *claudeThread
	// calls has nil for the zero value, as nearly all are.
	calls map[ID]*claudeCall
	// sideCall is of the last call that the sidecar logged as sent.
	sideCall struct{ model, subject string }
}

type claudeThread struct {
	name string
	// rows is the current context's, for a compaction to name what it keeps.
	rows []contextRow
	// compacted is set from a boundary until the next response.
	compacted bool
}

type contextRow struct{ uuid, result ID }

// claudeCall is what a result takes over from the response that asked for it.
type claudeCall struct {
	issuer  ID
	variant Variant
	origin  Origin
}

func newClaudeReader(out *sequencer, detail Detail) *claudeReader {
	return &claudeReader{
		out: out, detail: detail,
		row:     claudeRow{inner: new(claudeRow)},
		threads: map[string]*claudeThread{},
		inline:  map[ID]*claudeThread{},
		calls:   map[ID]*claudeCall{},
	}
}

func (c *claudeReader) finish(t *Transcript) { t.Project = c.project }

func (c *claudeReader) line(b []byte) bool {
	row := &c.row
	row.reset()
	s := scanner{b: b}
	if row.scan(&s); !s.done() {
		return false
	}
	switch string(row.kind.bytes()) {
	case "assistant", "user", "system", "attachment":
	case "progress":
		if !row.progress.is("agent_progress") {
			return true
		}
	default:
		return !isCodexEnvelope(row.kind.bytes())
	}

	if c.project == "" {
		c.project = row.cwd.text()
	}
	if row.session.isSet() && !row.session.is(c.session) {
		c.session = row.session.text()
	} else if c.session == "" {
		c.session = fmt.Sprintf("unnamed-%x", hashID(b).lo)
	}
	c.time = row.timestamp.time(c.time)
	e := Event{Session: c.session, Time: c.time}
	if row.forkedFrom.isSet() || row.originSession.isSet() && !row.originSession.is(c.session) {
		e.Origin = Copied
	}

	var thread *claudeThread
	if row.kind.is("progress") {
		thread = c.named(cmp.Or(row.progressAgent.text(), "relayed"))
		row = row.inner
		e.Time, e.Origin = row.timestamp.time(e.Time), max(e.Origin, Relayed)
	} else {
		thread = c.threadOf(row)
	}
	e.Thread = thread.name
	if c.detail != UsageOnly {
		thread.rows = append(thread.rows, contextRow{uuid: row.uuid.id()})
	}

	switch string(row.kind.bytes()) {
	case "assistant":
		return c.assistant(row, thread, e, b)
	case "user":
		c.user(row, thread, e, b)
	case "system":
		c.system(row, thread, e, b)
	case "attachment":
		return c.attachment(row, e)
	}
	return true
}

func (c *claudeReader) named(name string) *claudeThread {
	thread := c.threads[name]
	if thread == nil {
		thread = &claudeThread{name: name}
		c.threads[name] = thread
	}
	return thread
}

// threadOf finds a row's thread. The oldest clients interleave their subagents
// in the main file, where only the chain of parents tells them apart.
func (c *claudeReader) threadOf(row *claudeRow) *claudeThread {
	if row.agentID.isSet() && string(row.sidechain) != "false" {
		return c.named(row.agentID.text())
	}
	if !row.sidechain.isTrue() {
		return c.named("")
	}
	thread := c.inline[row.parent.id()]
	if thread == nil {
		isPrompt := row.kind.is("user") && !row.isSummary.isTrue() &&
			!slices.ContainsFunc(row.blocks, func(b block) bool { return b.kind.is("tool_result") })
		if thread = c.lastInline; thread == nil || isPrompt {
			thread = c.named("inline-" + row.uuid.text())
		}
	}
	if row.uuid.isSet() {
		c.inline[row.uuid.id()] = thread
	}
	c.lastInline = thread
	return thread
}

func (c *claudeReader) send(e Event, body Body) {
	e.Body = body
	c.out.send(e)
}

func (c *claudeReader) content(e Event, source Source, values ...value) {
	if content, ok := c.detail.content(source, values...); ok {
		c.send(e, content)
	}
}

// firstID returns the ID of the first value that is set, or else of the line.
func firstID(line []byte, values ...value) ID {
	for _, v := range values {
		if id := v.id(); id != (ID{}) {
			return id
		}
	}
	return hashID(line)
}

func (c *claudeReader) assistant(row *claudeRow, thread *claudeThread, e Event, line []byte) bool {
	if row.model.is("<synthetic>") {
		return true
	}
	if !row.model.is(c.model) {
		c.model = row.model.text()
	}
	thread.compacted = false
	call := claudeCall{origin: e.Origin}
	request, ok := row.usage.request(c.model)
	usage, _, _ := row.usage.tokens()
	blanked := len(request.Passes) == 0 || e.Origin == Copied && usage == Usage{}
	if ok && row.usage.present && !blanked {
		request.ID = firstID(line, row.messageID, row.requestID, row.uuid)
		if !row.requestID.isSet() && usage.Prompt() > 0 {
			request.Variant = Variant{
				Prompt:  hashNumbers(usage.Input, usage.CacheWrite5m+usage.CacheWrite1h, usage.CacheRead),
				Session: cmp.Or(row.originSession.id(), row.forkedFrom.get("sessionId").id(), IDOf(e.Session)),
			}
			call.issuer, call.variant = request.ID, request.Variant
		}
		if request.Stopped = row.stopReason.isSet(); !request.Stopped {
			for _, b := range row.blocks {
				request.Written += b.text.size() + b.input.size()
			}
		}
		request.Compacts = strings.HasPrefix(thread.name, "acompact")
		request.Detached = request.Compacts
		c.send(e, request)
	}
	if c.detail == UsageOnly {
		return ok
	}
	for _, b := range row.blocks {
		switch string(b.kind.bytes()) {
		case "tool_use":
			c.toolUse(b, call, e)
		case "thinking":
			c.content(e, Thinking, b.text)
		default:
			c.content(e, AssistantText, b.text)
		}
	}
	return ok
}

func (c *claudeReader) toolUse(b block, from claudeCall, e Event) {
	call := Call{ID: b.id.id(), Tool: b.name.text(), Size: b.input.size()}
	switch call.Tool {
	case "Bash", "PowerShell", "Monitor":
		call.Command = b.input.get("command").text()
	case "BashOutput", "TaskOutput", "KillBash", "KillShell", "TaskStop":
		call.Handle = cmp.Or(b.input.get("task_id").name(), b.input.get("bash_id").name(), b.input.get("shell_id").name())
	}
	if c.detail == AllText {
		call.Text = b.input.appendStrings(nil)
	}
	if c.calls[call.ID] = nil; from != (claudeCall{}) {
		c.calls[call.ID] = new(from)
	}
	c.send(e, call)
	c.out.release(func(held *Event) bool {
		result, _ := held.Body.(Result)
		if result.Call != call.ID {
			return false
		}
		*held = from.answeredBy(*held, result)
		return true
	})
}

func (from *claudeCall) answeredBy(e Event, result Result) Event {
	if from != nil {
		result.Issuer, result.IssuerVariant, e.Origin = from.issuer, from.variant, max(e.Origin, from.origin)
	}
	e.Body = result
	return e
}

func (c *claudeReader) user(row *claudeRow, thread *claudeThread, e Event, line []byte) {
	source := UserText
	if row.isSummary.isTrue() {
		source = Summary
		if !thread.compacted { // the oldest clients write no boundary
			c.compact(row, thread, e, line)
		}
	} else if row.meta.isTrue() {
		source = Reminder
	}
	if c.detail == UsageOnly {
		return
	}
	uuid := row.uuid.id()
	rowID := uuid
	for i, b := range row.blocks {
		switch {
		case b.kind.is("tool_result"):
			result := Result{Call: b.callID.id()}
			if result.ID = result.Call; result.ID == (ID{}) {
				if rowID == (ID{}) {
					rowID = hashID(line)
				}
				result.ID = rowID.Within(hashNumbers(int64(i)))
			}
			c.out.text, result.Media = appendParts(c.out.text[:0], b.content)
			result.Text, result.Digest = c.out.text, hashID(c.out.text)
			result.Gist = result.Digest
			thread.rows = append(thread.rows, contextRow{uuid, result.ID})
			if from, ok := c.calls[result.Call]; ok {
				c.out.send(from.answeredBy(e, result))
			} else {
				held := e
				held.Body = result
				c.out.hold(held)
			}
		case b.isMedia():
			c.content(e, Media)
		default:
			c.content(e, source, b.text)
		}
	}
}

func (c *claudeReader) system(row *claudeRow, thread *claudeThread, e Event, line []byte) {
	switch string(row.subtype.bytes()) {
	case "compact_boundary":
		c.compact(row, thread, e, line)
	case "microcompact_boundary":
		var eviction Eviction
		for id := range row.eviction.get("compactedToolIds").items {
			eviction.Results = append(eviction.Results, id.id())
		}
		c.send(e, eviction)
	case "away_summary":
		c.send(e, UnloggedCall{firstID(line, row.uuid)})
	}
}

// compact ends the thread's context. The rows that go on are given as a list or
// as the two ends of a run.
func (c *claudeReader) compact(row *claudeRow, thread *claudeThread, e Event, line []byte) {
	listed := map[ID]bool{}
	for uuid := range row.compaction.get("preservedMessages", "uuids").items {
		listed[uuid.id()] = true
	}
	if segment := row.compaction.get("preservedSegment"); len(listed) == 0 && segment.isObject() {
		head, tail := segment.get("headUuid").id(), segment.get("tailUuid").id()
		from := slices.IndexFunc(thread.rows, func(r contextRow) bool { return r.uuid == head })
		to := slices.IndexFunc(thread.rows, func(r contextRow) bool { return r.uuid == tail })
		for i := from; from >= 0 && i <= to; i++ {
			listed[thread.rows[i].uuid] = true
		}
	}
	thread.rows = slices.DeleteFunc(thread.rows, func(r contextRow) bool { return !listed[r.uuid] })
	thread.compacted = true
	compaction := Compaction{ID: firstID(line, row.uuid)}
	for _, r := range thread.rows {
		if r.result != (ID{}) {
			compaction.Kept = append(compaction.Kept, r.result)
		}
	}
	c.send(e, compaction)
}
