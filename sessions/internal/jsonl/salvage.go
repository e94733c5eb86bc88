package jsonl

import (
	"bytes"
	"slices"

	"session-replay/sessions"
)

// space is what may stand between two records and means nothing. Files get joined, so that
// includes the byte-order mark of any but the first.
const space = " \t\r\ufeff"

// trimLine returns a line without the space around it.
func trimLine(line []byte) []byte { return bytes.TrimLeft(bytes.TrimSpace(line), space) }

// salvage splits a line that is not one JSON object into whole records and the damaged
// pieces between them, and passes each on in order. It takes linear time.
//
// A record that follows a torn one can look like one of that record's values. Such an
// object counts only if standsAlone, given it and the text before it, says so.
func salvage(line []byte, standsAlone func(object, torn []byte) bool, whole func([]byte), damaged func([]byte, sessions.SkipCause)) {
	visited := 0
	for from := 0; from < len(line); {
		start, end, resume := findObject(line, from)
		if start < end && isRecord(line[from:start], line[start:end], line[end:], standsAlone) {
			visitDamage(line[visited:start], damaged)
			whole(line[start:end])
			visited = end
		}
		from = resume
	}
	visitDamage(line[visited:], damaged)
}

// findObject scans from the next opening of an object. It returns the bounds of that
// object if it is whole, or else of a whole one that ends right at its fault, or else
// zeros. The search goes on at resume.
func findObject(line []byte, from int) (start, end, resume int) {
	start = nextOpening(line, from)
	s := Scanner{data: line, pos: start}
	if s.Value() != nil {
		return start, s.pos, s.pos
	}
	scanned := bytes.TrimRight(line[start:s.faultAt], space)
	// Where a record was torn inside a string, the first quote of the next ends that string.
	if inString, ok := bytes.CutSuffix(scanned, []byte(`"`)); ok {
		inString = bytes.TrimRight(inString, space)
		if len(inString) > 1 && inString[len(inString)-1] == '{' {
			return 0, 0, start + len(inString) - 1
		}
	}
	// Where it was torn before a value, the next was scanned as that value.
	if inner := trailingObject(scanned); inner > 0 {
		return start + inner, start + len(scanned), s.faultAt
	}
	return 0, 0, max(s.faultAt, start+1)
}

// nextOpening returns where the next brace stands that a quote follows, or len(line).
// JSON that is quoted in a string has none, since its quotes are escaped.
func nextOpening(line []byte, from int) int {
	for {
		i := bytes.IndexByte(line[from:], '{')
		if i < 0 {
			return len(line)
		}
		from += i + 1
		if byteAt(bytes.TrimLeft(line[from:], space), 0) == '"' {
			return from - 1
		}
	}
}

// trailingObject returns where the object starts that text ends with, or -1.
func trailingObject(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth := 0
	inString := false
	for i, c := range slices.Backward(text) {
		switch {
		case c == '"':
			backslashes := i - len(bytes.TrimRight(text[:i], `\`))
			if backslashes%2 == 0 {
				inString = !inString
			}
		case inString:
		case c == '}':
			depth++
		case c == '{':
			depth--
		}
		if depth == 0 {
			if !WellFormed(text[i:]) {
				return -1
			}
			return i
		}
	}
	return -1
}

// isRecord tells a record from a value inside a damaged one, by what stands around it.
func isRecord(before, object, after []byte, standsAlone func(object, torn []byte) bool) bool {
	before = bytes.TrimRight(before, space)
	followsAsValue := len(before) > 0 && bytes.ContainsAny(before[len(before)-1:], ":[,")
	after = bytes.TrimLeft(after, space)
	endsAsValue := len(after) > 0 && bytes.ContainsAny(after[:1], "}],")
	if followsAsValue && endsAsValue {
		return false
	}
	return !followsAsValue && !endsAsValue || standsAlone(object, before)
}

// visitDamage passes on a piece that holds no record, unless it is only space.
func visitDamage(piece []byte, visit func([]byte, sessions.SkipCause)) {
	piece = bytes.Trim(piece, space)
	if len(piece) > 0 {
		visit(piece, CauseOf(piece))
	}
}

// CauseOf says why some text is not one JSON object.
func CauseOf(piece []byte) sessions.SkipCause {
	piece = bytes.Trim(piece, space+"\x00")
	if len(piece) == 0 {
		return sessions.Padding
	}
	if piece[0] != '{' {
		return sessions.NotJSON
	}
	s := Scanner{data: piece}
	if s.Value() != nil {
		return sessions.NotJSON
	}
	rest := piece[s.faultAt:]
	switch {
	case s.depth == maxDepth:
		return sessions.TooDeep
	case len(rest) == 0 || isStartOfScalar(rest):
		return sessions.CutShort
	}
	return sessions.NotJSON
}

// isStartOfScalar reports whether a number or a literal can start with text.
func isStartOfScalar(text []byte) bool {
	for _, word := range []string{"null", "false", "true"} {
		if bytes.HasPrefix([]byte(word), text) {
			return true
		}
	}
	return len(bytes.Trim(text, "0123456789.eE+-")) == 0
}
