package opencode

import (
	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// maxItems is the most messages, and the most parts, that one JSON value may hold.
const maxItems = 1 << 18

// header is what a session says of itself.
type header struct {
	id, parent, folder string
	// version is that of the client that began the session.
	version string
	// created is in milliseconds, as all times are.
	created int64
	// hasOriginal is set if an upgrade to 2.x has copied it, and the older tables still have it.
	// They know more: the copy lacks the usage of summaries and the text of pruned results.
	hasOriginal bool
}

func headerOf(info jsonl.Value) header {
	folder := info.Get("directory")
	if !folder.IsSet() {
		folder = info.Get("location", "directory")
	}
	return header{
		id:      jsonl.Name(info.Get("id")),
		parent:  jsonl.Name(info.Get("parentID")),
		folder:  jsonl.Path(folder),
		version: jsonl.Name(info.Get("version")),
		created: millis(info.Get("time", "created")),
	}
}

// session is one session in any of the layouts. Its values share the memory that they were read into.
type session struct {
	header
	messages []*message
	// facts has what was skipped so far. rows counts the rows or files, and digest hashes them.
	facts  sessions.Transcript
	rows   int
	digest xxh3.Hasher
}

// message has the fields of both versions. Only 1.x has parts in a user's message.
type message struct {
	id, kind string
	// row is its number among the session's rows or files.
	row int
	// isVersion1 is set if it has a role, where 2.x has a type.
	isVersion1 bool

	time, tokens, cost, finish, failure jsonl.Value
	model, provider, variant, agent     jsonl.Value
	// summary is true on a 1.x response that summarises, and the text in a 2.x compaction.
	summary                  jsonl.Value
	status, reason, metadata jsonl.Value
	text, name               jsonl.Value
	files, skills            jsonl.Value
	command, output          jsonl.Value
	// place has the folder that the client worked in.
	place jsonl.Value
	parts []*part
}

// isNativeTo2 reports whether a response or a compaction has what only 2.x itself records.
func (m *message) isNativeTo2() bool {
	return m.time.Has("streamed") || m.kind == "compaction" && m.tokens.IsSet()
}

// part is a piece of a message. A tool's part holds the call and its result.
type part struct {
	// order is its place in a database's message.
	order string

	kind                     string
	text, synthetic, ignored jsonl.Value
	mime                     jsonl.Value
	// tokens and cost belong to the end of a step, and auto and tailStart to a 1.x compaction.
	tokens, cost, auto, tailStart jsonl.Value

	tool, time                               jsonl.Value
	status, input, output, content, failure  jsonl.Value
	attachments, stateTime, resultProperties jsonl.Value
}

// addMessage decodes a row or a file. It returns nil if that had to be skipped.
func (s *session) addMessage(id, kind string, data []byte) *message {
	m := &message{id: id, kind: kind}
	if !s.decode(data, m.scan) {
		return nil
	}
	m.row = s.rows
	s.messages = append(s.messages, m)
	return m
}

// newPart does the same for a part.
func (s *session) newPart(data []byte) *part {
	p := new(part)
	if !s.decode(data, p.scan) {
		return nil
	}
	return p
}

// decode takes in the next row or file, and reports whether it is one JSON object. Nil stands
// for one that is too long to be read.
func (s *session) decode(data []byte, scan func(*jsonl.Scanner)) bool {
	s.rows++
	_, _ = s.digest.Write(data) // A hash takes anything.
	scanner := jsonl.NewScanner(data)
	if scanner.Peek() == '{' {
		scan(scanner)
		if scanner.Done() {
			return true
		}
	}
	switch {
	case data == nil:
		s.skip(s.rows, sessions.TooLong)
	case len(data) == 0:
		s.skip(s.rows, sessions.CutShort)
	case jsonl.Value(data).IsObject() && jsonl.WellFormed(data):
		s.skip(s.rows, sessions.TooManyParts)
	default:
		s.skip(s.rows, jsonl.CauseOf(data))
	}
	return false
}

func (s *session) skip(row int, cause sessions.SkipCause) {
	if s.facts.SkippedLines == 0 || row < s.facts.FirstSkipped {
		s.facts.FirstSkipped = row
	}
	s.facts.SkippedLines++
	s.facts.SkipCauses.Lines[cause]++
}

// transcript returns what is known of the session once it has been reported.
func (s *session) transcript() sessions.Transcript {
	t := s.facts
	t.AgentName = name
	t.Digest = s.digest.Sum64() ^ xxh3.HashString(s.id)
	s.describe(&t)
	return t
}

// describe fills in where the session ran, and whose subagent it is.
func (h *header) describe(t *sessions.Transcript) {
	t.Project = h.folder
	t.Lineage = sessions.Lineage{Thread: h.id, Rollout: h.id, Session: h.id}
	if h.parent != "" {
		t.Lineage.Session = h.parent
	}
}

func (m *message) scan(s *jsonl.Scanner) {
	for key := range s.Members {
		m.scanMember(key, s)
	}
}

func (m *message) scanMember(key []byte, s *jsonl.Scanner) {
	switch string(key) {
	case "id":
		m.id = jsonl.Name(s.Value())
	case "role":
		m.kind = jsonl.Name(s.Value())
		m.isVersion1 = true
	case "type":
		m.kind = jsonl.Name(s.Value())
	case "time":
		m.time = s.Value()
	case "tokens":
		m.tokens = s.Value()
	case "cost":
		m.cost = s.Value()
	case "finish":
		m.finish = s.Value()
	case "error":
		m.failure = s.Value()
	case "modelID":
		m.model = s.Value()
	case "providerID":
		m.provider = s.Value()
	case "variant":
		m.variant = s.Value()
	case "model":
		s.Value().Pick([]string{"id", "providerID", "variant"}, &m.model, &m.provider, &m.variant)
	case "agent", "mode":
		m.agent = s.Value()
	case "summary":
		m.summary = s.Value()
	case "status":
		m.status = s.Value()
	case "reason":
		m.reason = s.Value()
	case "metadata":
		m.metadata = s.Value()
	case "text":
		m.text = s.Value()
	case "name":
		m.name = s.Value()
	case "files":
		m.files = s.Value()
	case "skills":
		m.skills = s.Value()
	case "command":
		m.command = s.Value()
	case "output":
		m.output = s.Value()
	case "path", "location":
		m.place = s.Value()
	case "content", "parts":
		m.scanParts(s)
	}
}

func (m *message) scanParts(s *jsonl.Scanner) {
	for range s.Elements {
		if len(m.parts) == maxItems {
			s.Fail()
			continue
		}
		p := new(part)
		p.scan(s)
		m.parts = append(m.parts, p)
	}
}

func (p *part) scan(s *jsonl.Scanner) {
	for key := range s.Members {
		switch string(key) {
		case "type":
			p.kind = jsonl.Name(s.Value())
		case "text":
			p.text = s.Value()
		case "synthetic":
			p.synthetic = s.Value()
		case "ignored":
			p.ignored = s.Value()
		case "mime":
			p.mime = s.Value()
		case "tokens":
			p.tokens = s.Value()
		case "cost":
			p.cost = s.Value()
		case "auto":
			p.auto = s.Value()
		case "tail_start_id":
			p.tailStart = s.Value()
		case "tool", "name":
			p.tool = s.Value()
		case "time":
			p.time = s.Value()
		case "state":
			p.scanState(s)
		}
	}
}

func (p *part) scanState(s *jsonl.Scanner) {
	for key := range s.Members {
		switch string(key) {
		case "status":
			p.status = s.Value()
		case "input":
			p.input = s.Value()
		case "output":
			p.output = s.Value()
		case "content":
			p.content = s.Value()
		case "error":
			p.failure = s.Value()
		case "attachments":
			p.attachments = s.Value()
		case "time":
			p.stateTime = s.Value()
		case "metadata":
			p.resultProperties = s.Value()
		}
	}
}

// millis returns a time, or zero if the value is none.
func millis(v jsonl.Value) int64 {
	if t, ok := v.ParseTime(); ok {
		return t.UnixMilli()
	}
	return 0
}
