package sessions

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// Codex cuts an output once more after logging it, at four bytes a token.
const (
	bytesPerToken      = 4
	defaultOutputLimit = 48_000
)

type codexToolState struct {
	// limit is the turn's limit on an output, in bytes.
	limit int64
	// outputs counts the results of each call.
	outputs map[ID]int64
	ran     []string
	hasher  xxh3.Hasher
}

// outputLimit returns the limit that goes with a truncation policy: a fifth more
// than the tools themselves keep to.
func outputLimit(policy value) int64 {
	limit, _ := policy.get("limit").count(maxTokens)
	switch {
	case limit == 0:
		return defaultOutputLimit
	case policy.get("mode").is("bytes"):
		return limit * 6 / 5
	}
	return limit * bytesPerToken * 6 / 5
}

func codexCall(p *codexPayload, detail Detail) Call {
	call := Call{ID: p.callID.id(), Tool: p.name.text(), Size: p.arguments.size() + p.input.size() + p.action.size(), Early: true}
	if namespace := p.namespace.text(); strings.HasPrefix(namespace, "mcp") {
		call.Tool = strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(call.Tool, "_")
	}
	arguments := func() value {
		if p.arguments.isString() {
			return p.arguments.bytes()
		}
		return p.arguments
	}
	if detail == AllText {
		call.Text = arguments().appendStrings(p.input.appendStrings(p.action.appendStrings(nil)))
	}
	switch call.Tool {
	case "":
		call.ID = cmp.Or(call.ID, p.id.id())
		call.Tool, call.Command = "local_shell", commandLine(p.action.get("command"))
	case "shell", "shell_command", "container.exec", "local_shell":
		call.Command = commandLine(arguments().get("command"))
	case "exec_command":
		call.Command = commandLine(arguments().get("cmd"))
	case "write_stdin":
		call.Handle = arguments().get("session_id").name()
	case "wait":
		call.Handle = arguments().get("cell_id").name()
	case "exec":
		call.Script = p.input.text()
	}
	return call
}

// commandLine returns a command that is a string, or a list of arguments, as a
// shell would need it written.
func commandLine(command value) string {
	if !command.isArray() {
		return command.text()
	}
	var words []string
	for item := range command.items {
		word := item.text()
		if word == "" || strings.ContainsAny(word, " \t\r\n|&;<>()$`\\\"'*?[]#~{}!") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func (c *codexReader) result(p *codexPayload) {
	t := &c.tools
	result := Result{Call: p.callID.id(), Ran: t.ran}
	t.ran = nil
	t.outputs[result.Call]++
	result.ID = hashNumbers(t.outputs[result.Call]).Within(result.Call).Within(c.identity.scope)

	output := p.output
	if output.isObject() {
		output = output.get("content")
	}
	c.out.text, result.Media = appendParts(c.out.text[:0], output)
	limit := t.limit
	if tokens, _ := c.row.metadata.get("fallback_token_limit_override").count(maxTokens); tokens > 0 {
		limit = tokens * bytesPerToken
	}
	result.Text = cutMiddle(c.out.text, limit)
	result.Digest, result.Gist = hashID(result.Text), t.gist(result.Text)
	if c.usage.awaited {
		c.out.hold(c.event(result))
	} else {
		c.send(result)
	}
}

// cutMiddle keeps, in place, whole characters from each end of text up to limit.
func cutMiddle(text []byte, limit int64) []byte {
	if int64(len(text)) <= limit {
		return text
	}
	head := int(limit / 2)
	tail := len(text) - (int(limit) - head)
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return append(text[:head], text[tail:]...)
}

// gist hashes text without what differs between two runs with the same output.
func (t *codexToolState) gist(text []byte) ID {
	h := &t.hasher
	h.Reset()
	header, body := splitWrapper(text)
	for line := range bytes.Lines(header) {
		if !bytes.HasPrefix(line, []byte("Chunk ID:")) && !bytes.HasPrefix(line, []byte("Wall time")) {
			_, _ = h.Write(line) // a hasher cannot fail
		}
	}
	// A script prints the same wrapper as JSON, and the oldest tools answer in it.
	isJSON := bytes.HasPrefix(header, []byte("Script ")) || bytes.HasPrefix(text, []byte(`{"output":`))
	for isJSON {
		i := bytes.Index(body, []byte(`":`))
		if i < 0 {
			break
		}
		before := body[:i+2]
		_, _ = h.Write(before)
		body = body[i+2:]
		for _, key := range [...]string{`"chunk_id":`, `"wall_time_seconds":`, `"duration_seconds":`} {
			if bytes.HasSuffix(before, []byte(key)) {
				body = body[max(0, bytes.IndexAny(body[:min(len(body), 40)], ",}")):]
			}
		}
	}
	_, _ = h.Write(body)
	sum := h.Sum128()
	return ID{sum.Hi, sum.Lo}
}

// splitWrapper cuts text after the header that Codex puts before an output.
func splitWrapper(text []byte) (header, body []byte) {
	for _, opening := range [...]string{"Chunk ID:", "Command:", "Exit code:", "Script ", "Wall time"} {
		if bytes.HasPrefix(text, []byte(opening)) {
			if i := bytes.Index(text, []byte("\nOutput:")); i >= 0 {
				return text[:i+1], text[i+1:]
			}
		}
	}
	return nil, text
}
