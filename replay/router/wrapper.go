package router

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// splitHeader cuts text after the header that Codex puts before an output.
func splitHeader(text []byte) (header, body []byte) {
	const last = "\nOutput:\n"
	if hasPrefix(text, "Chunk ID: ", "Command: ", "Exit code: ", "Script ", "Wall time") {
		if i := bytes.Index(text, []byte(last)); i >= 0 && bytes.Contains(text[:i], []byte("Wall time")) {
			return text[:i+len(last)], text[i+len(last):]
		}
	}
	return nil, text
}

// header appends Codex's header. The command, a random id, a count of tokens and
// a time under ten seconds tell the model nothing new.
func (r *Router) header(header []byte) {
	start := len(r.out)
	cut := 0
	if id := bytes.LastIndex(header, []byte("Chunk ID: ")); id >= 0 && !r.Lossless {
		cut = bytes.Count(header[:id], []byte("\n"))
		for line := range bytes.Lines(header[id:]) {
			seconds, isTime := bytes.CutPrefix(line, []byte("Wall time: "))
			if hasPrefix(line, "Chunk ID: ", "Original token count: ") || isTime && numberEnd(seconds, '.') == 1 {
				cut++
				continue
			}
			if hasPrefix(line, "Output:") {
				r.out = fmt.Appendf(r.out, "[%d header lines cut%s]\n", cut, r.cuts.note)
				r.cuts.acted = true
			}
			r.out = append(r.out, line...)
		}
	}
	if cut < 2 {
		r.out = append(r.out[:start], header...)
	}
}

// Codex's scripts often print a command's whole result object, its oldest shell
// tool answers with one, and MCP servers put JSON into a string. Such a string is
// given back as text between these lines, where every other rewrite can reach it.
const (
	openQuote  = "\"\"\"\n"
	closeQuote = "\n\"\"\""
)

// wrapped appends a part of the output that may hold such strings. Among the lines of
// a search or a diff there are none: those would be a file's own.
func (r *Router) wrapped(text []byte, fromScript bool) {
	if hasPrefix(text, `{"output":"`) && bytes.Contains(text[max(0, len(text)-128):], []byte(`"metadata":{"exit_code":`)) {
		fromScript = true // the oldest shell tool's answer has the same form
	}
	if !fromScript && !r.route.has(data) || r.route.has(prose) || bytes.Contains(text, []byte(`"""`+"\n")) ||
		bytes.Contains(text, []byte("\n@@ ")) || r.route.has(sourceLines) && !opensWithResult(text) {
		r.plain(text, true)
		return
	}
	done := 0
	for from := 0; ; {
		i := bytes.Index(text[from:], []byte(`":`))
		if i < 0 {
			break
		}
		key := text[:from+i+1]
		from += i + 2
		if hasPrefix(text[from:], " ") {
			from++
		}
		isOutput := fromScript && hasSuffix(key, `"output"`, `"stdout"`, `"stderr"`) && hasPrefix(text[from:], `"`)
		isJSON := hasPrefix(text[from:], `"{\n`, `"[\n`, `"{\"`, `"[{\"`) && hasSuffix(key, `"type":"text","text"`)
		if !isOutput && (!isJSON || r.route.has(sourceLines|logs)) {
			continue
		}
		start := from
		output, n := unquote(r.unescaped[:0], text[start:])
		r.unescaped = output
		from = start + n
		if n == 0 || bytes.Count(output, []byte("\n")) < 3 && len(output) < 400 ||
			bytes.Contains(output, []byte(`"""`)) || bytes.Contains(output, []byte(reminderTag)) || hasMarker(output) {
			continue
		}
		r.page.hasSign = r.page.hasSign || bytes.Contains(output, []byte(folderSign))
		r.out = append(r.out, text[done:start]...)
		r.out = append(r.out, openQuote...)
		r.plain(output, true)
		r.out = append(r.out, closeQuote...)
		done = from
	}
	if done == 0 {
		r.plain(text, true)
		return
	}
	r.out = append(r.out, text[done:]...)
}

// opensWithResult reports whether a script's output is result objects, after any
// warning that it was cut.
func opensWithResult(text []byte) bool {
	if hasPrefix(text, "Warning: truncated output") {
		_, text, _ = bytes.Cut(text, []byte("\n\n"))
	}
	return hasPrefix(bytes.TrimLeft(text, "["), `{"chunk_id":`, `{"exit_code":`, `{"output":`)
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unquote appends the text of the JSON string that b starts with, and returns the
// string's length, or 0 if it is not one.
func unquote(dst, b []byte) ([]byte, int) {
	end := stringEnd(b)
	if end == 0 {
		return dst, 0
	}
	for rest := b[1 : end-1]; ; {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			return append(dst, rest...), end
		}
		c, n := unescape(rest[i:])
		if n == 0 {
			return dst, 0
		}
		dst = utf8.AppendRune(append(dst, rest[:i]...), c)
		rest = rest[i+n:]
	}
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

// unescape decodes the escape that b starts with. Its length is 0 if it is not
// one, or only half a character.
func unescape(b []byte) (rune, int) {
	if len(b) > 1 && escapes[b[1]] != 0 {
		return rune(escapes[b[1]]), 2
	}
	unit := func(b []byte) rune {
		var raw [2]byte
		if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
			return -1
		}
		if _, err := hex.Decode(raw[:], b[2:6]); err != nil {
			return -1
		}
		return rune(raw[0])<<8 | rune(raw[1])
	}
	c := unit(b)
	switch {
	case c < 0:
		return 0, 0
	case !utf16.IsSurrogate(c):
		return c, 6
	}
	c = utf16.DecodeRune(c, unit(b[6:]))
	if c == utf8.RuneError {
		return 0, 0
	}
	return c, 12
}
