package copilot

import (
	"bytes"
	"cmp"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

type reader struct {
	*jsonl.Config
	// line, text and time are the current line's.
	line line
	text []byte
	time time.Time
	// before is the time of the line before.
	before time.Time

	session, project, version string
	// started is when the session began. A fork's copies of its parent's events are older.
	started        time.Time
	folder, branch string

	threads map[string]*thread
	rows    usageRows
	totals  totalsState
	// hasRecords is set once the file has given the usage of a request.
	hasRecords bool
}

// thread is the main thread, which has no name, or a subagent.
type thread struct {
	name   string
	model  string
	effort sessions.Effort
	skill  string
	// response is the one that the model is writing, if any.
	response response
	history  history
}

func newReader(config *jsonl.Config) jsonl.Reader {
	return &reader{Config: config, threads: map[string]*thread{}}
}

func (r *reader) LineType() []byte { return r.line.kind.Bytes() }

func (r *reader) Finish(t *sessions.Transcript) {
	t.Project = r.project
	t.Digest ^= r.rows.digest >> 32 // A copy of the file without these rows is not the same transcript.
}

func (r *reader) ReadLine(text []byte) jsonl.Outcome {
	s := jsonl.NewScanner(text)
	r.line.scan(s)
	kind := r.line.kind.Bytes()
	switch {
	case !s.Done():
		return jsonl.Malformed
	case !r.line.hasData || !bytes.ContainsRune(kind, '.'):
		return jsonl.Unknown
	case string(kind) == "session.start" && r.session != "":
		return jsonl.Boundary
	}
	r.text = text
	r.before = r.time
	r.time = r.LineTime(r.line.timestamp, r.time)
	if r.session == "" {
		_, folderName := locate(r.Path)
		r.session = cmp.Or(jsonl.Name(r.line.data.get("sessionId")), folderName, sessions.StandInName(text))
	}
	return r.readEvent(kind, r.line.data)
}

// readEvent passes over the many types that change no prompt and no bill.
func (r *reader) readEvent(kind []byte, data object) jsonl.Outcome {
	switch string(kind) {
	case "session.start":
		r.started = r.time
		r.version = jsonl.Identifier(data.get("copilotVersion").Text())
		r.startRun(data)
	case "session.resume":
		r.version = "" // The client may have been updated, and does not say.
		r.startRun(data)
		r.send(r.thread(), sessions.Restarted)
	case "session.info":
		if data.get("infoType").Is("rewind") {
			r.readRewind(r.before)
		}
	case "session.context_changed":
		r.setFolder(data)
	case "session.model_change":
		r.thread().choose(data.get("newModel"), data.get("reasoningEffort"))
	case "subagent.started":
		r.startSubagent(data)
	case "assistant.turn_start":
		r.thread().response = response{}
	case "session.usage_record":
		return r.readUsageRecord(r.line.usage)
	case "assistant.message":
		return r.readResponse(data)
	case "session.shutdown":
		return r.readTotals(data)
	case "session.compaction_start":
		r.thread().history.startCompaction()
	case "session.compaction_complete":
		return r.readCompaction(data)
	case "session.truncation":
		r.readTruncation(data.get("postTruncationMessagesLength"))
	case "session.context_cleared":
		r.readTruncation(jsonl.Value("0"))
	case "user.message":
		r.readUserMessage(data)
	case "system.message":
		r.readSystemMessage(data.get("content"))
	case "system.notification":
		r.sendContent(r.thread(), sessions.Reminder, data.get("content"), notification)
	case "skill.invoked":
		r.readSkill(data)
	case "tool.execution_start":
		r.readCall(data)
	case "tool.execution_complete":
		r.readResult(data)
	}
	return jsonl.Used
}

// startRun reads the first event of one of the client's processes.
func (r *reader) startRun(data object) {
	r.sendRowsOfRun()
	r.totals.forgetRun()
	r.setFolder(objectOf(data.get("context")))
	r.thread().choose(data.get("selectedModel"), data.get("reasoningEffort"))
}

func (r *reader) setFolder(context object) {
	r.folder = cmp.Or(jsonl.Path(context.get("cwd")), r.folder)
	r.project = cmp.Or(r.project, r.folder)
	r.branch = jsonl.Name(context.get("branch"))
}

// choose takes the model and the effort that an event names, if it does.
func (t *thread) choose(model, effort jsonl.Value) {
	t.model = cmp.Or(jsonl.Name(model), t.model)
	if effort.IsSet() {
		t.effort = sessions.EffortNamed(effort.Text())
	}
}

func (r *reader) startSubagent(data object) {
	t := r.threadNamed(cmp.Or(jsonl.Name(r.line.agent), jsonl.Name(data.get("toolCallId"))))
	t.choose(data.get("model"), nil)
	r.send(t, sessions.Subagent{Thread: t.name, Type: jsonl.Identifier(data.get("agentName").Text())})
}

// thread returns the current line's. Old clients name a subagent only by the call that started it.
func (r *reader) thread() *thread {
	return r.threadNamed(cmp.Or(jsonl.Name(r.line.agent), jsonl.Name(r.line.data.get("parentToolCallId")), jsonl.Name(r.line.usage.get("parentToolCallId"))))
}

func (r *reader) threadNamed(name string) *thread {
	if r.threads[name] == nil {
		r.threads[name] = &thread{name: name}
	}
	return r.threads[name]
}

// eventID is the same in a fork's copy of the current line.
func (r *reader) eventID() sessions.ID {
	if !r.line.id.IsSet() {
		return sessions.Hash(r.text)
	}
	return sessions.Hash(r.line.id).Within(sessions.HashNumbers(r.time.UnixMilli()))
}

func (r *reader) isCopy() bool { return r.time.Before(r.started) }

// newEvent returns an event of the current line.
func (r *reader) newEvent(t *thread, body sessions.Body) sessions.Event {
	e := sessions.Event{Session: r.session, Thread: t.name, Time: r.time, Body: body}
	if r.isCopy() {
		e.Origin = sessions.Copied
	}
	return e
}

func (r *reader) send(t *thread, body sessions.Body) { r.Out.Send(r.newEvent(t, body)) }
