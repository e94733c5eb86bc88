package geminicli

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// reader turns the lines of one chat into events.
type reader struct {
	*jsonl.Config
	// event has the session, the thread, and the time and origin of the latest message.
	event   sessions.Event
	started time.Time
	project string
	// lineType is that of the latest line.
	lineType jsonl.Value
	// hasImpossibleCount is set once a message of the current line had one.
	hasImpossibleCount bool
	// awaitsResults is set from a response until the first result or prompt after it.
	awaitsResults bool

	history
}

func newReader(config *jsonl.Config) jsonl.Reader {
	return &reader{Config: config, history: history{messages: map[sessions.ID]*knownMessage{}, calls: map[sessions.ID]*knownCall{}}}
}

func (r *reader) ReadLine(text []byte) jsonl.Outcome {
	l, ok := scanLine(text)
	isHeader := l.session.IsString() && l.projectHash.IsString()
	switch {
	case !ok:
		return jsonl.Malformed
	case isHeader && r.event.Session != "":
		return jsonl.Boundary
	case !isHeader && !l.isEdit && !l.isMessage():
		r.lineType = l.kind
		return jsonl.Unknown
	}
	if r.event.Session == "" {
		r.start(&l, text)
	}
	r.hasImpossibleCount = false
	for i := range l.messages {
		r.readMessage(&l.messages[i])
	}
	if l.isEdit {
		r.readEdit(&l)
	} else if !isHeader {
		r.readMessage(&l.message)
	}
	if r.hasImpossibleCount {
		return jsonl.Unusable
	}
	return jsonl.Used
}

func (m *message) isMessage() bool {
	return m.id.IsString() && slices.ContainsFunc([]string{"gemini", "user", "info", "warning", "error"}, m.kind.Is)
}

func (r *reader) LineType() []byte { return r.lineType.Bytes() }

func (r *reader) Finish(t *sessions.Transcript) {
	r.keepHistory()
	t.Project = r.project
}

func (r *reader) send(body sessions.Body) {
	e := r.event
	e.Body = body
	r.Out.Send(e)
}

// parentFolder matches the folder that holds the subagents of a session, which is its id.
var parentFolder = regexp.MustCompile(`^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// start takes in the first line. Only the file's place tells of its project and its parent.
func (r *reader) start(l *line, text []byte) {
	r.event.Session = cmp.Or(jsonl.Name(l.session), sessions.StandInName(text))
	r.started = r.LineTime(l.startTime, time.Time{})
	r.event.Time = r.started
	var folder string
	if r.Path != "" {
		folder, _ = filepath.Abs(filepath.Dir(r.Path)) // Without it, the content has to do.
	}
	if l.chatKind.Is("subagent") {
		r.event.Thread = r.event.Session
		if parent := filepath.Base(folder); parentFolder.MatchString(parent) {
			r.event.Session = parent
			folder = filepath.Dir(folder)
		}
	}
	if filepath.Base(folder) == "chats" && r.ReadSmallFile != nil {
		r.setProject(r.ReadSmallFile(filepath.Join(filepath.Dir(folder), ".project_root")))
	}
	for directory := range l.directories.Items {
		r.setProject(directory.Bytes())
	}
}

// setProject keeps the first folder that it is given.
func (r *reader) setProject(path []byte) {
	path = bytes.TrimSpace(path)
	if r.project == "" && len(path) <= jsonl.MaxPath && !bytes.ContainsRune(path, '\n') {
		r.project = string(bytes.ToValidUTF8(path, nil))
	}
}

func (r *reader) readMessage(m *message) {
	known, isNew := r.remember(jsonl.ID(m.id))
	r.event.Time = r.LineTime(m.time, r.event.Time)
	// A session that imports another gets its messages, with their ids and times.
	r.event.Origin = sessions.Native
	if r.event.Time.Before(r.started) {
		r.event.Origin = sessions.Copied
	}
	switch {
	case m.kind.Is("gemini") && (m.model.IsSet() || m.tokens.IsSet() || len(m.calls) > 0):
		r.readResponse(m, known, isNew)
	case m.kind.Is("gemini"), m.kind.Is("user"):
		if isNew {
			r.readTexts(m, known)
		}
		r.readParts(m.content, known)
	}
}

// readResponse reads a message that the model wrote. It may gain its usage and its calls in later lines.
func (r *reader) readResponse(m *message, known *knownMessage, isNew bool) {
	if isNew {
		r.keepHistory()
	}
	billed, ok := usageOf(m.tokens)
	hasText := slices.ContainsFunc(m.content, func(p part) bool { return p.text.IsSet() })
	switch {
	case !ok:
		r.hasImpossibleCount = true
	case billed != usage{} && billed != known.billed:
		known.billed = billed
		r.hasRequest = true
		r.awaitsResults = true
		r.send(sessions.Request{
			ID:             known.id,
			Passes:         []sessions.Pass{{Model: jsonl.Name(m.model), Usage: billed.Usage}},
			Provider:       cost.Google,
			Stopped:        true,
			Thinking:       sessions.ThinkingCounted,
			ThinkingTokens: billed.thinking,
		})
	// Calls that come after a notice get a message of their own, but belong to the last response.
	case isNew && (hasText || !r.awaitsResults):
		r.awaitsResults = true
		r.send(sessions.ResponseWithoutUsage{ID: known.id})
	}
	for _, call := range m.calls {
		r.awaitsResults = r.awaitsResults && len(call.result) == 0
		if call.agentID.IsSet() {
			kind := jsonl.Identifier(call.args.Get("agent_name").Text())
			r.send(sessions.Subagent{Thread: jsonl.Name(call.agentID), Type: kind})
		}
	}
	if r.Detail == sessions.UsageOnly {
		return
	}
	for _, p := range m.content {
		if isNew && p.text.IsSet() && !p.isThought {
			r.sendContent(sessions.AssistantText, p.text, sessions.Label{})
		}
	}
	r.readCalls(m, known)
}
