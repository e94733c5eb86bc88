package jsonl

import (
	"bytes"
	"io"
	"regexp"
)

// documentStart matches the start of an array of objects, or of an indented object.
var documentStart = regexp.MustCompile(`^\s*(?:\[\s*\{|\{\r?\n[ \t]+")`)

// flattenDocuments gives JSON lines for a text of indented objects, or of arrays of
// objects. It gives any other text as it is.
func flattenDocuments(text io.Reader) io.Reader {
	start := make([]byte, 0, 64)
	for len(start) < cap(start) {
		n, err := text.Read(start[len(start):cap(start)])
		start = start[:len(start)+n]
		if err != nil {
			text = failedReader{err}
			break
		}
	}
	whole := io.MultiReader(bytes.NewReader(start), text)
	if documentStart.Match(start) {
		return &flattener{source: whole}
	}
	return whole
}

// failedReader keeps an error until the bytes before it have been read.
type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// flattener puts each outermost object on a line of its own, and drops the brackets and
// commas of the arrays around them. It checks nothing: that is left to whoever reads the lines.
type flattener struct {
	source io.Reader
	// out has what has been converted and not yet read, and err is the source's.
	out bytes.Buffer
	err error

	// depth counts the objects that are open.
	depth             int
	inString, escaped bool
	// afterLineFeed is set at the start of a line of the source.
	afterLineFeed bool
	// lineFeeds counts those inside the open object. They are written after it, so that the
	// next object keeps its line's number.
	lineFeeds int
	// closed is set if an object has ended on the line that is being written.
	closed bool
}

func (f *flattener) Read(p []byte) (int, error) {
	for f.out.Len() == 0 && f.err == nil && len(p) > 0 {
		var n int
		n, f.err = f.source.Read(p)
		for rest := f.copyPlain(p[:n]); len(rest) > 0; rest = f.copyPlain(rest[1:]) {
			f.convert(rest[0])
		}
	}
	if f.out.Len() == 0 {
		return 0, f.err
	}
	return f.out.Read(p)
}

// isSpecial has the bytes that convert may do more with than copy, inside an object.
var isSpecial = [256]bool{'\n': true, '"': true, '\\': true, '{': true, '}': true}

// copyPlain is the fast path of convert. It returns the text from the first byte that needs that.
func (f *flattener) copyPlain(text []byte) (rest []byte) {
	if f.depth == 0 || f.escaped {
		return text
	}
	n := 0
	for n < len(text) && !isSpecial[text[n]] {
		n++
	}
	f.afterLineFeed = f.afterLineFeed && n == 0
	f.out.Write(text[:n])
	return text[n:]
}

func (f *flattener) convert(c byte) {
	startsLine := f.afterLineFeed
	f.afterLineFeed = c == '\n'
	switch {
	case c == '\n':
		f.lineFeeds++
		if f.depth == 0 || f.inString { // No string holds a line feed, so its object is torn.
			f.endLine()
		}
	case f.inString:
		f.inString = f.escaped || c != '"'
		f.escaped = !f.escaped && c == '\\'
		f.out.WriteByte(c)
	case c == '{':
		// An inner object is indented, so one that starts a line follows a torn one.
		if f.closed || startsLine && f.depth > 0 {
			f.endLine()
		}
		f.depth++
		f.out.WriteByte(c)
	case f.depth == 0:
		if c != '[' && c != ']' && c != ',' {
			f.out.WriteByte(c)
		}
	default:
		f.inString = c == '"'
		if c == '}' {
			f.depth--
			f.closed = f.depth == 0
		}
		f.out.WriteByte(c)
	}
}

func (f *flattener) endLine() {
	const mostLineFeeds = 1 << 20 // A small compressed file can hold billions.
	for range min(max(1, f.lineFeeds), mostLineFeeds) {
		f.out.WriteByte('\n')
	}
	f.lineFeeds = 0
	f.depth = 0
	f.inString = false
	f.escaped = false
	f.closed = false
}
