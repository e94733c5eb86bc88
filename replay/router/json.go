package router

import (
	"bytes"
	"fmt"
)

const (
	// truncated ends the note that Codex leaves where it cut an output.
	truncated = " truncated…"
	// maxNesting is how deep JSON is followed.
	maxNesting = 32
)

// jsonWriter rewrites a text that is all JSON: no space between tokens, and a table for each
// run of objects with the same keys. Keys, strings and numbers are copied as they are written.
// JSON among other text stays, since there its layout may be the point, as in a failed test.
type jsonWriter struct {
	// lossy allows the cuts of links and of base64.
	lossy   bool
	cuts    *cutState
	in, out []byte
	// i is the end of the last whole token.
	i int
	// members holds the spans of the open objects' keys and values in out.
	members []member
	table   []byte
}

func (w *jsonWriter) rewrite(text []byte) []byte {
	w.in = text
	w.i = 0
	if c, _ := w.peek(); c != '{' && c != '[' || !bytes.Contains(text, []byte(`":`)) || readsLikeTable(text) {
		return text
	}
	w.out = w.out[:0]
	for {
		c, at := w.peek()
		w.out = append(w.out, text[w.i:at]...)
		if at == len(text) {
			return w.out
		}
		w.members = w.members[:0]
		if c != '{' && c != '[' || !w.sequence(0) {
			return text
		}
	}
}

// peek returns the first byte of the next token and where it is.
func (w *jsonWriter) peek() (byte, int) {
	for i := w.i; i < len(w.in); i++ {
		if c := w.in[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c, i
		}
	}
	return 0, len(w.in)
}

// take copies the next token if it is the given punctuation.
func (w *jsonWriter) take(want byte) bool {
	c, at := w.peek()
	if c == want {
		w.out = append(w.out, c)
		w.i = at + 1
	}
	return c == want
}

// sequence copies the elements of an array or, at depth 0, the objects that follow
// each other line by line.
func (w *jsonWriter) sequence(depth int) bool {
	run := objectRun{base: len(w.members)}
	for separator := byte(0); ; {
		start := len(w.out)
		first := len(w.members)
		isObject := w.take('{')
		var ok bool
		if isObject {
			ok = w.object(depth + 1)
		} else {
			ok = w.value(depth)
		}
		w.extend(&run, start, first, separator, ok && isObject)
		if !ok {
			return false
		}
		c, at := w.peek()
		switch {
		case c == ',' && depth > 0:
			w.take(',')
			separator = ','
		case c == '{' && depth == 0 && at == w.i+1 && w.in[w.i] == '\n' &&
			hasPrefix(bytes.TrimLeft(w.in[at+1:], " \r\n"), `"`):
			w.out = append(w.out, '\n')
			w.i = at
			separator = '\n'
		default:
			w.tabulate(&run)
			w.members = w.members[:run.base]
			return true
		}
	}
}

// object copies an object after its brace, and leaves its members on the stack.
func (w *jsonWriter) object(depth int) bool {
	if w.take('}') {
		return true
	}
	var links linkCutter
	for {
		m := member{key: len(w.out)}
		c, _ := w.peek()
		ok := c == '"' && w.text() && w.take(':')
		m.value = len(w.out)
		ok = ok && w.value(depth)
		if !ok {
			return false
		}
		m.end = len(w.out)
		isCut := w.lossy && links.cuts(w, m)
		if isCut {
			w.out = w.out[:m.key-1]
		} else {
			w.members = append(w.members, m)
		}
		hasMore := w.take(',')
		if !hasMore {
			links.mark(w)
			return w.take('}')
		}
	}
}

func (w *jsonWriter) value(depth int) bool {
	c, at := w.peek()
	switch {
	case depth > maxNesting:
		return false
	case c == '"':
		return w.text()
	case c == '{':
		w.take('{')
		base := len(w.members)
		ok := w.object(depth + 1)
		w.members = w.members[:base]
		return ok
	case c == '[':
		w.take('[')
		return w.take(']') || w.sequence(depth+1) && w.take(']')
	}
	end := at
	for end < len(w.in) && isScalarByte(w.in[end]) {
		end++
	}
	word := w.in[at:end]
	if len(word) == 0 || !isDigit(word[len(word)-1]) && string(word) != "true" && string(word) != "false" && string(word) != "null" {
		return false
	}
	after := bytes.TrimLeft(w.in[end:], " \t\r\n")
	if isLetter(word[0]) && isDigit(word[len(word)-1]) || !hasPrefix(after, ",", "]", "}") {
		return false
	}
	w.out = append(w.out, word...)
	w.i = end
	return true
}

// isScalarByte reports whether c can be part of a number, true, false or null.
func isScalarByte(c byte) bool { return isDigit(c) || isLetter(c) || c == '.' || c == '-' || c == '+' }

// text copies a string.
func (w *jsonWriter) text() bool {
	_, at := w.peek()
	n := stringEnd(w.in[at:])
	if n == 0 {
		return false
	}
	w.i = at + n
	isCut := w.lossy && w.cutBlob(w.in[at+1:w.i-1])
	if !isCut {
		w.out = append(w.out, w.in[at:w.i]...)
	}
	return true
}

// stringEnd returns the length of the JSON string that b starts with, or 0 if it
// does not end on its line.
func stringEnd(b []byte) int {
	for i := 1; i < len(b); i++ {
		switch b[i] {
		case '"':
			return i + 1
		case '\\':
			i++
			if i < len(b) && b[i] == '\n' {
				return 0
			}
		case '\n':
			return 0
		}
	}
	return 0
}

// linkCutter drops the members by which GitHub's API links each object to the same
// endpoints below its own url. Any other link stays, and so do those of any other API,
// where a link may say what state an object is in.
type linkCutter struct {
	// own is the object's url, with its opening quote.
	own member
	cut int
}

func (c *linkCutter) cuts(w *jsonWriter, m member) bool {
	key := w.out[m.key:m.value]
	value := w.out[m.value:m.end]
	if string(key) == `"url":` && hasPrefix(value, `"https://api.github.com/`) {
		c.own = member{value: m.value, end: m.end - 1}
	}
	if c.own.end == 0 || !hasSuffix(key, `_url":`) {
		return false
	}
	rest, isBelow := bytes.CutPrefix(value, w.out[c.own.value:c.own.end])
	if !isBelow || !hasPrefix(rest, "/") || len(bytes.Trim(rest, `abcdefghijklmnopqrstuvwxyz_/"{}?,+.`)) > 0 {
		return false
	}
	c.cut++
	w.cuts.acted = true
	return true
}

// mark adds a member that counts the cut ones.
func (c *linkCutter) mark(w *jsonWriter) {
	if c.cut > 0 {
		m := member{key: len(w.out) + 1}
		w.out = fmt.Appendf(w.out, `,"links below url cut%s":`, w.cuts.note)
		m.value = len(w.out)
		w.out = fmt.Append(w.out, c.cut)
		m.end = len(w.out)
		w.members = append(w.members, m)
	}
}

// cutBlob writes a marker in place of a string that is all base64.
func (w *jsonWriter) cutBlob(text []byte) bool {
	if len(text) < minBlob {
		return false
	}
	encoded := text
	if _, rest, ok := bytes.Cut(text[:100], []byte(";base64,")); ok && hasPrefix(text, "data:") {
		encoded = text[100-len(rest):]
	}
	first, _, _ := bytes.Cut(encoded, []byte(`\n`))
	if !isBase64(first) || !isBase64(bytes.ReplaceAll(encoded, []byte(`\n`), nil)) {
		return false
	}
	w.out = fmt.Appendf(w.out, `"[%d characters of base64 cut%s]"`, len(text), w.cuts.note)
	w.cuts.acted = true
	return true
}
