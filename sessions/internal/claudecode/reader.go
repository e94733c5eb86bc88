// Package claudecode reads the transcripts of Claude Code, and the output of "claude -p".
//
// It reads a file in the order of its lines. Following the chain of parents
// instead would miss parallel calls and rewound turns, which were billed all the same.
//
// It ignores <synthetic> rows, toolUseResult, api-request rows and cost-state, which were
// never sent or are copies. The rows that a fork or a resume copies are context, and a copy
// whose usage was zeroed is no request.
package claudecode

import (
	"cmp"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

type reader struct {
	// isScripted is set for `claude -p`. Editors drive the other SDKs for a person.
	isScripted bool
	*jsonl.Config
	// fields is the current line's.
	fields   lineFields
	boundary boundaryFinder

	// project is the first that a line gave. The other three are the latest.
	project, session, model string
	time                    time.Time

	threads map[string]*thread
	// inlineThreads maps the lines of subagents that have no id to their threads.
	inlineThreads    map[sessions.ID]*thread
	lastInlineThread *thread
	// calls has an entry for each tool call so far. To save memory it is nil in
	// place of the zero callSource, which nearly all calls have.
	calls map[sessions.ID]*callSource
	// sidecarCall describes the last call that the sidecar logged as sent.
	sidecarCall struct{ model, subject string }
	// resumed is set from a hook that runs on resuming until the main thread's next line.
	resumed bool
	// run and mainModel are only set in the output of "claude -p".
	run       printedRun
	mainModel string
	names     nameState
}

// newReader returns a reader for one file.
func newReader(config *jsonl.Config) jsonl.Reader {
	return &reader{
		Config:        config,
		fields:        lineFields{relayed: new(lineFields)},
		threads:       map[string]*thread{},
		inlineThreads: map[sessions.ID]*thread{},
		calls:         map[sessions.ID]*callSource{},
		names:         newNameState(),
	}
}

func (r *reader) LineType() []byte { return r.fields.kind.Bytes() }

func (r *reader) Finish(t *sessions.Transcript) {
	r.abandonRun()
	t.Project = r.project
	t.IsScripted = r.isScripted
}

func (r *reader) ReadLine(line []byte) jsonl.Outcome {
	fields := &r.fields
	fields.reset()
	s := jsonl.NewScanner(line)
	fields.scan(s)
	if !s.Done() {
		return jsonl.Malformed
	}
	fields.adoptPrintedNames()
	switch string(fields.kind.Bytes()) {
	case "assistant", "user", "system", "attachment":
	case "result", "stream_event":
		if !fields.isPrinted {
			return jsonl.Unknown
		}
	case "progress":
		if !fields.progressKind.Is("agent_progress") {
			r.resumed = r.resumed || fields.progressHook.Is(resumeHook)
			return jsonl.Used
		}
	default:
		return jsonl.Unknown
	}

	if r.boundary.isCrossedBy(fields, line, r.time) {
		return jsonl.Boundary
	}
	r.updateSession(fields, line)
	e := sessions.Event{Session: r.session, Time: r.time}
	if fields.forkedFrom.IsSet() || fields.originSession.IsSet() && !jsonl.IsName(fields.originSession, r.session) {
		e.Origin = sessions.Copied
	}
	var t *thread
	if fields.kind.Is("progress") {
		t = r.threadNamed(cmp.Or(jsonl.Name(fields.progressAgent), "relayed"))
		fields = fields.relayed
		e.Time = r.LineTime(fields.timestamp, e.Time)
		e.Origin = max(e.Origin, sessions.Relayed)
	} else {
		t = r.threadOf(fields)
	}
	e.Thread = t.name
	r.readNames(fields, t, e)
	if r.Detail != sessions.UsageOnly {
		t.context.addLine(jsonl.ID(fields.uuid))
		r.sendClues(fields, t, e)
		r.sendUnsized(fields, e)
	}

	switch string(fields.kind.Bytes()) {
	case "assistant":
		return r.readAssistant(fields, t, e, line)
	case "user":
		r.readUser(fields, t, e, line)
	case "system":
		r.readSystem(fields, t, e, line)
	case "attachment":
		return r.readAttachment(fields, e)
	case "stream_event":
		return r.readStreamEvent(fields, t, e)
	case "result":
		return r.readClosingRow(fields, e, line)
	}
	return jsonl.Used
}

// updateSession takes the project, the session and the time from a line that gives them.
func (r *reader) updateSession(fields *lineFields, line []byte) {
	if r.project == "" {
		r.project = jsonl.Path(fields.cwd)
		r.isScripted = fields.isPrinted || fields.entrypoint.Is("sdk-cli")
	}
	if fields.session.IsSet() && !jsonl.IsName(fields.session, r.session) {
		r.session = jsonl.Name(fields.session)
	} else if r.session == "" {
		r.session = sessions.StandInName(line)
	}
	r.time = r.LineTime(fields.timestamp, r.time)
}

func (r *reader) readSystem(fields *lineFields, t *thread, e sessions.Event, line []byte) {
	switch string(fields.subtype.Bytes()) {
	case "compact_boundary":
		r.compact(fields, t, e, line)
	case "microcompact_boundary":
		var eviction sessions.Eviction
		for id := range fields.eviction.Get("compactedToolIds").Items {
			eviction.Results = append(eviction.Results, jsonl.ID(id))
		}
		r.send(e, eviction)
	case "init":
		r.startRun(fields)
	case "away_summary":
		r.send(e, sessions.UnloggedCall{ID: firstID(line, fields.uuid)})
	}
}

// send reports a body. The event e gives the session, thread, time and origin of its line.
func (r *reader) send(e sessions.Event, body sessions.Body) {
	e.Body = body
	r.Out.Send(e)
}

func (r *reader) sendContent(e sessions.Event, source sessions.ContentKind, v jsonl.Value) {
	if content, ok := r.Content(source, v); ok {
		r.send(e, content)
	}
}

// firstID returns the ID of the first value that is set, or else of the line.
func firstID(line []byte, values ...jsonl.Value) sessions.ID {
	for _, v := range values {
		if id := jsonl.ID(v); id != (sessions.ID{}) {
			return id
		}
	}
	return sessions.Hash(line)
}
