package router

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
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
	if id := bytes.LastIndex(header, []byte("Chunk ID: ")); id >= 0 && !r.cuts.lossless {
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
	if !fromScript && !r.route.has(data) || r.route.has(prose) || contains(text, openQuote, "\n@@ ") ||
		r.route.has(sourceLines) && !opensWithResult(text) {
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
		from += stringEnd(text[start:])
		output, err := jsontext.AppendUnquote(r.unescaped[:0], text[start:from])
		r.unescaped = output
		if err != nil || bytes.Count(output, []byte("\n")) < 3 && len(output) < 400 ||
			contains(output, `"""`, reminderTag) || hasMarker(output) {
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
