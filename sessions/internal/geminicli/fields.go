package geminicli

import (
	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// maxParts bounds the messages, calls and parts of one line, each of which takes memory.
const maxParts = 1 << 20

// line has the fields of any line. Those of a header, a message or an edit are set.
type line struct {
	message
	session, projectHash, startTime, chatKind, directories jsonl.Value
	// messages is a whole history, if hasHistory is set.
	messages   []message
	hasHistory bool
	// updates and removed are those of a $patch.
	updates           []message
	removed, rewindTo jsonl.Value
	isEdit, resumes   bool
}

// message is what the user, the model or the client has said.
type message struct {
	id, time, kind, model, tokens jsonl.Value
	content                       []part
	calls                         []toolCall
}

// part is one piece of a message: a text, a medium, a call or a result.
type part struct {
	text               jsonl.Value
	isThought, isMedia bool
	call, result       function
}

// function is a call with its args, or a result with its output.
type function struct {
	isSet                  bool
	id, name, args, output jsonl.Value
	failed                 bool
	// media counts the images and documents inside a result.
	media int
}

// toolCall is the client's note of a call, which gains the result once there is one.
type toolCall struct {
	function
	status, agentID jsonl.Value
	result          []part
}

// lineScanner takes a line apart in one pass.
type lineScanner struct {
	*jsonl.Scanner
	parts int
}

// scanLine reports false for a line that is malformed or has too many parts.
func scanLine(text []byte) (l line, ok bool) {
	s := lineScanner{Scanner: jsonl.NewScanner(text)}
	for key := range s.Members {
		switch string(key) {
		case "sessionId":
			l.session = s.Value()
		case "projectHash":
			l.projectHash = s.Value()
		case "startTime":
			l.startTime = s.Value()
		case "kind":
			l.chatKind = s.Value()
		case "directories":
			l.directories = s.Value()
		case "messages":
			l.messages = s.messages()
		case "$rewindTo":
			l.isEdit = true
			l.rewindTo = s.Value()
		case "$set":
			l.isEdit = true
			s.set(&l)
		case "$patch":
			l.isEdit = true
			s.patch(&l)
		default:
			s.messageField(key, &l.message)
		}
	}
	return l, s.Done()
}

func (s *lineScanner) set(l *line) {
	for key := range s.Members {
		switch string(key) {
		case "sessionId":
			l.resumes = true
		case "messages":
			l.hasHistory = s.Peek() == '['
			l.messages = s.messages()
		}
	}
}

func (s *lineScanner) patch(l *line) {
	var single message // A patch may itself be the update of one message.
	for key := range s.Members {
		switch string(key) {
		case "updates":
			l.updates = s.messages()
		case "removeIds":
			l.removed = s.Value()
		default:
			s.messageField(key, &single)
		}
	}
	if single.id.IsString() {
		l.updates = append(l.updates, single)
	}
}

// countPart fails the scan once the line has too many.
func (s *lineScanner) countPart() {
	s.parts++
	if s.parts > maxParts {
		s.Fail()
	}
}

func (s *lineScanner) messages() (list []message) {
	for range s.Elements {
		s.countPart()
		var m message
		for key := range s.Members {
			s.messageField(key, &m)
		}
		if m.id.IsString() {
			list = append(list, m)
		}
	}
	return list
}

func (s *lineScanner) messageField(key []byte, m *message) {
	switch string(key) {
	case "id":
		m.id = s.Value()
	case "timestamp":
		m.time = s.Value()
	case "type":
		m.kind = s.Value()
	case "model":
		m.model = s.Value()
	case "tokens":
		m.tokens = s.Value()
	case "content":
		m.content = s.content()
	case "toolCalls":
		for range s.Elements {
			s.countPart()
			if call := s.toolCall(); call.isSet {
				m.calls = append(m.calls, call)
			}
		}
	}
}

func (s *lineScanner) toolCall() (c toolCall) {
	for key := range s.Members {
		switch string(key) {
		case "status":
			c.status = s.Value()
		case "agentId":
			c.agentID = s.Value()
		case "result":
			c.result = s.content()
		default:
			s.functionField(key, &c.function)
		}
	}
	return c
}

// content scans a text, one part, or a list of those.
func (s *lineScanner) content() (parts []part) {
	add := func() {
		s.countPart()
		if p := s.part(); p.text.IsSet() || p.isMedia || p.call.isSet || p.result.isSet {
			parts = append(parts, p)
		}
	}
	if s.Peek() != '[' {
		add()
		return parts
	}
	for range s.Elements {
		add()
	}
	return parts
}

func (s *lineScanner) part() (p part) {
	if s.Peek() == '"' {
		return part{text: s.Value()}
	}
	for key := range s.Members {
		switch string(key) {
		case "text":
			p.text = s.Value()
		case "thought":
			p.isThought = s.Value().IsTrue()
		case "inlineData", "fileData":
			p.isMedia = true
		case "functionCall":
			p.call = s.function()
		case "functionResponse":
			p.result = s.function()
		}
	}
	return p
}

func (s *lineScanner) function() (f function) {
	for key := range s.Members {
		s.functionField(key, &f)
	}
	return f
}

func (s *lineScanner) functionField(key []byte, f *function) {
	f.isSet = true
	switch string(key) {
	case "id":
		f.id = s.Value()
	case "name":
		f.name = s.Value()
	case "args":
		f.args = s.Value()
	case "parts":
		for range s.Elements {
			f.media++
		}
	case "response":
		s.response(f)
	}
}

// response takes the output or the error. A call that was cancelled can have both.
func (s *lineScanner) response(f *function) {
	for key := range s.Members {
		switch string(key) {
		case "output", "content":
			f.output = s.Value()
		case "error":
			reason := s.Value()
			f.failed = reason.IsSet()
			if f.output == nil {
				f.output = reason
			}
		}
	}
}

// usage is what a response was billed.
type usage struct {
	cost.Usage
	thinking int64
}

// usageOf reports false if a count is impossible. The recorded input includes what was read from
// the cache, but not what the server's own tools added. The recorded output lacks the thinking.
func usageOf(tokens jsonl.Value) (u usage, ok bool) {
	var input, cached, tool, output, thoughts jsonl.Value
	tokens.Pick([]string{"input", "cached", "tool", "output", "thoughts"}, &input, &cached, &tool, &output, &thoughts)
	var counts jsonl.TokenCounts
	u.thinking = counts.Decode(thoughts)
	u.Output = counts.Decode(output) + u.thinking
	u.CacheRead = counts.Decode(cached)
	u.Input = counts.Decode(input) + counts.Decode(tool) - u.CacheRead
	return u, !counts.Invalid && u.Input >= 0 && max(u.Input, u.Output) <= sessions.MaxTokens
}
