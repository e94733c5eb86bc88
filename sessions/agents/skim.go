package agents

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/codex"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// Skim returns the outline of a file that has no event at a wanted time. It reports false
// as soon as it cannot be sure of that: the file has such a time anywhere, or a line of a
// conversation or a damaged line has no time, or the file is not a transcript that can be
// read to its end. Only Read can tell more of such a file.
//
// It searches the lines and does not parse them, so it is several times faster than Read.
func (r *Reader) Skim(f File, isWanted func(time.Time) bool) (sessions.Outline, bool) {
	if r.lines.Open(f.Open) != nil {
		return sessions.Outline{}, false
	}
	defer r.lines.Close()

	s := skimmer{isWanted: isWanted}
	for _, name := range codex.NamesInPath(f.Path) {
		s.mention(sessions.IDOf(name))
	}
	for {
		line, err := r.lines.Next()
		if errors.Is(err, io.EOF) {
			s.outline.Mentions = slices.Clone(s.outline.Mentions) // A clone has no spare capacity.
			return s.outline, len(s.outline.AgentNames) > 0
		}
		isBomb := int64(r.lines.Number()+len(s.outline.Mentions)) > max(manyLines, r.lines.StoredBytes())
		if err != nil || isBomb || !s.skimLine(line) {
			return sessions.Outline{}, false
		}
	}
}

// IsStandInName reports whether a session has no id in its file, and is named after one of
// its lines. No Outline mentions such a name.
func IsStandInName(session string) bool { return format.IsStandInName(session) }

// skimmer is the state of skimming one file.
type skimmer struct {
	isWanted func(time.Time) bool
	outline  sessions.Outline
	found    jsonl.Found
	// hadPayload is that of the last line whose agent was detected.
	hadPayload bool
	// recent spares most mentions of an id after the first.
	recent [256]uint64
}

// skimLine adds a line to the outline, or reports false if its file has to be read.
func (s *skimmer) skimLine(line []byte) bool {
	line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte(byteOrderMark))
	s.found.FindKeys(line)
	if s.found.Disguised {
		return false
	}
	isDated := false
	for _, v := range s.found.Times {
		at, isTime := v.ParseTime()
		if !isTime {
			continue
		}
		if at.IsZero() || s.isWanted(at) {
			return false
		}
		isDated = true
		s.addTime(at)
	}
	for _, v := range s.found.IDs {
		s.mention(format.ID(v))
		if len(v) > format.MaxName {
			s.mention(format.NameID(v))
		}
	}
	if !isDated {
		return len(line) == 0 || jsonl.WellFormed(line) && detectAgent(line) == nil
	}
	s.noteAgent(line)
	return true
}

func (s *skimmer) addTime(at time.Time) {
	o := &s.outline
	if o.Earliest.IsZero() || at.Before(o.Earliest) {
		o.Earliest = at
	}
	if o.Latest.IsZero() || at.After(o.Latest) {
		o.Latest = at
	}
}

func (s *skimmer) mention(id sessions.ID) {
	short := id.Short()
	if slot := &s.recent[short%uint64(len(s.recent))]; *slot != short {
		*slot = short
		s.outline.Mentions = append(s.outline.Mentions, short)
	}
}

// noteAgent parses a line only where the agent may have changed. Codex's lines have a
// payload, and Claude Code's have none.
func (s *skimmer) noteAgent(line []byte) {
	agents := &s.outline.AgentNames
	if len(*agents) > 0 && s.found.HasPayload == s.hadPayload {
		return
	}
	row := detectAgent(line)
	if row == nil {
		return
	}
	s.hadPayload = s.found.HasPayload
	if !slices.Contains(*agents, row.Name) {
		*agents = append(*agents, row.Name)
	}
}
