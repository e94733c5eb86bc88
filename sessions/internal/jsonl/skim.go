package jsonl

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"
	"time"

	"session-replay/sessions"
)

// Skim implements sessions.Skimmer. It gives up if the file has a wanted time anywhere, if a
// line of a conversation or a damaged line has no time, or if the file is not a transcript
// that can be read to its end.
//
// It searches the lines and does not parse them, so it is several times faster than Read.
func (f *File) Skim(ctx context.Context, isWanted func(time.Time) bool) (sessions.Outline, bool) {
	s := skimmer{formats: f.Formats, isWanted: isWanted}
	for _, format := range f.Formats {
		if format.IDsInPath != nil {
			for _, id := range format.IDsInPath(f.Path) {
				s.mention(sessions.IDOf(id))
			}
		}
	}
	err := f.withBuffers(ctx, nil, func(b *buffers) error {
		for {
			line, err := b.lines.Next()
			if err != nil || b.lines.isBomb(int64(b.lines.Number()+len(s.outline.Mentions))) || !s.skimLine(line) {
				return err
			}
		}
	})
	if !errors.Is(err, io.EOF) {
		return sessions.Outline{}, false
	}
	s.outline.Mentions = slices.Clone(s.outline.Mentions) // A clone has no spare capacity.
	return s.outline, len(s.outline.AgentNames) > 0
}

// skimmer is the state of skimming one file.
type skimmer struct {
	formats  Formats
	isWanted func(time.Time) bool
	outline  sessions.Outline
	found    foundKeys
	// hadPayload is that of the last line whose agent was detected.
	hadPayload bool
	// recent spares most mentions of an id after the first.
	recent [256]uint64
}

// skimLine adds a line to the outline, or reports false if its file has to be read.
func (s *skimmer) skimLine(line []byte) bool {
	line = trimLine(line)
	s.found.find(line)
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
		s.mention(ID(v))
		if len(v) > MaxName {
			s.mention(NameID(v))
		}
	}
	if !isDated {
		return len(line) == 0 || WellFormed(line) && s.formats.detect(line, nil) == nil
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

// noteAgent parses a line only where the agent may have changed. Some agents wrap each
// line in an envelope with a payload, and others none.
func (s *skimmer) noteAgent(line []byte) {
	agents := &s.outline.AgentNames
	if len(*agents) > 0 && s.found.HasPayload == s.hadPayload {
		return
	}
	format := s.formats.detect(line, nil)
	if format == nil {
		return
	}
	s.hadPayload = s.found.HasPayload
	if !slices.Contains(*agents, format.AgentName) {
		*agents = append(*agents, format.AgentName)
	}
}

// foundKeys is what find has found in a line, at any depth. Its values share the line's memory.
type foundKeys struct {
	// Times has the value of each key that ends with "timestamp", and IDs the string
	// of each key that ends with "id" or "Id".
	Times, IDs []Value
	// HasPayload is set if a key ends with "payload".
	HasPayload bool
	// Disguised is set if a letter is written as an escape, so that a key may have been missed.
	Disguised bool
}

// find replaces what was found by what a line has. It searches for the ends of the
// keys and does not follow the line's structure, which is several times faster than a
// Scanner. In a damaged line it finds too much, and never too little.
func (f *foundKeys) find(line []byte) {
	*f = foundKeys{Times: f.Times[:0], IDs: f.IDs[:0]}
	for i := nextPair(line, 0); i < len(line); i = nextPair(line, i+1) {
		key := line[:i+1]
		switch {
		case line[i] == '\\':
			f.Disguised = f.Disguised || isEscapedLetter(line[i:])
		case bytes.HasSuffix(key, []byte("id")), bytes.HasSuffix(key, []byte("Id")):
			if v := scalarAfterKey(line[i+2:]); v.IsString() {
				f.IDs = append(f.IDs, v)
			}
		case bytes.HasSuffix(key, []byte("timestamp")):
			if v := scalarAfterKey(line[i+2:]); v != nil {
				f.Times = append(f.Times, v)
			}
		case bytes.HasSuffix(key, []byte("payload")):
			f.HasPayload = true
		}
	}
}

// nextPair returns the first index from i on at which b has d", p" or \u, or else its length.
func nextPair(b []byte, i int) int {
	for ; i+9 <= len(b); i += 8 {
		window := b[i : i+9 : i+9]
		first := binary.LittleEndian.Uint64(window)
		second := binary.LittleEndian.Uint64(window[1:])
		quotes := second ^ lowBits*'"'
		// Each of these has a byte of zero where its pair starts.
		d := first ^ lowBits*'d' | quotes
		p := first ^ lowBits*'p' | quotes
		u := (first ^ lowBits*'\\') | (second ^ lowBits*'u')
		if found := ((d-lowBits)&^d | (p-lowBits)&^p | (u-lowBits)&^u) & highBits; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for ; i+1 < len(b); i++ {
		if pair := string(b[i : i+2]); pair == `d"` || pair == `p"` || pair == `\u` {
			return i
		}
	}
	return len(b)
}

func isEscapedLetter(b []byte) bool {
	r, ok := codeUnit(b)
	return ok && (r == 'I' || 'a' <= r && r <= 'z')
}

// scalarAfterKey returns the value that follows a key's closing quote, unless that is an object or an array.
func scalarAfterKey(rest []byte) Value {
	s := Scanner{data: rest}
	if s.Peek() != ':' {
		return nil
	}
	s.pos++
	if c := s.Peek(); c == '{' || c == '[' {
		return nil
	}
	return s.Value()
}
