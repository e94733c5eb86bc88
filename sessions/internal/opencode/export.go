package opencode

import (
	"bytes"
	"regexp"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// exportFormat is what the client's export command prints: one object, with a session's info and
// its messages. A folder is searched for those that are named after their session.
var exportFormat = jsonl.Format{
	AgentName:   name,
	Detect:      isExport,
	NewReader:   func(config *jsonl.Config) jsonl.Reader { return &exportReader{config: config} },
	SessionFile: regexp.MustCompile(`^ses_\w+\.json$`),
}

// isExport goes by the first member alone, since it is also asked about other agents' lines.
func isExport(line jsonl.Value) bool {
	rest := bytes.TrimSpace(line[1:])
	for _, token := range []string{`"info"`, ":"} {
		after, isThere := bytes.CutPrefix(rest, []byte(token))
		if !isThere {
			return false
		}
		rest = bytes.TrimSpace(after)
	}
	info := jsonl.NewScanner(rest).Value()
	return info.Has("id") && info.Has("projectID", "directory")
}

// exportReader reads one export, which is one line.
type exportReader struct {
	config *jsonl.Config
	// header is nil until the export has been read.
	header *header
}

// ReadLine implements jsonl.Reader.
func (r *exportReader) ReadLine(line []byte) jsonl.Outcome {
	if isOther := !isExport(line); isOther || r.header != nil {
		switch {
		case !jsonl.WellFormed(line):
			return jsonl.Malformed
		case isOther:
			return jsonl.Unknown
		}
		return jsonl.Boundary
	}
	var s session
	scanner := jsonl.NewScanner(line)
	for key := range scanner.Members {
		switch string(key) {
		case "info":
			s.header = headerOf(scanner.Value())
		case "messages":
			s.scanMessages(scanner)
		}
	}
	if !scanner.Done() {
		return jsonl.Malformed
	}
	if s.id == "" {
		s.id = sessions.StandInName(line)
	}
	r.header = new(s.header)
	s.report(r.config)
	if s.facts.SkipCauses.Lines[sessions.ImpossibleCount] > 0 {
		return jsonl.Unusable
	}
	return jsonl.Used
}

// scanMessages takes those of either version. 1.x wraps each in an object, beside its parts.
func (s *session) scanMessages(scanner *jsonl.Scanner) {
	for range scanner.Elements {
		m := new(message)
		for key := range scanner.Members {
			if string(key) == "info" {
				m.scan(scanner)
			} else {
				m.scanMember(key, scanner)
			}
		}
		s.messages = append(s.messages, m)
		s.rows += 1 + len(m.parts)
		if s.rows > maxItems {
			scanner.Fail()
		}
	}
}

// LineType implements jsonl.Reader. No other line is expected, whatever its type.
func (r *exportReader) LineType() []byte { return nil }

// Finish implements jsonl.Reader.
func (r *exportReader) Finish(t *sessions.Transcript) {
	if r.header != nil {
		r.header.describe(t)
	}
}
