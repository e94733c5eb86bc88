package codex

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// defaultOutputLimit is the bytes to which Codex cuts an output once more after logging it.
const defaultOutputLimit = 48_000

type toolState struct {
	// outputLimit is the turn's limit on an output, in bytes.
	outputLimit int64
	// resultCounts counts the results of each call.
	resultCounts map[sessions.ID]int64
	// commandsRun lists the commands that were logged as run since the last result.
	commandsRun []string
	hasher      xxh3.Hasher
}

// outputLimit returns the limit that goes with a truncation policy: a fifth more
// than the tools themselves keep to.
func outputLimit(policy jsonl.Value) int64 {
	limit, _ := policy.Get("limit").Count(sessions.MaxTokens)
	switch {
	case limit == 0:
		return defaultOutputLimit
	case policy.Get("mode").Is("bytes"):
		return limit * 6 / 5
	}
	return limit * sessions.BytesPerToken * 6 / 5
}

func callOf(p *payload, detail sessions.Detail) sessions.Call {
	call := sessions.Call{
		ID:        jsonl.ID(p.callID),
		AgentName: name,
		Tool:      jsonl.Name(p.name),
		Size:      p.arguments.Size() + p.input.Size() + p.action.Size(),
		Early:     true,
	}
	if namespace := jsonl.Name(p.namespace); strings.HasPrefix(namespace, "mcp") {
		call.Tool = mcpToolName(namespace, call.Tool)
	}
	if detail == sessions.AllText {
		call.Text = p.action.AppendStrings(call.Text)
		call.Text = p.input.AppendStrings(call.Text)
		call.Text = arguments(p).AppendStrings(call.Text)
	}
	switch call.Tool {
	case "":
		call.ID = cmp.Or(call.ID, jsonl.ID(p.id))
		call.Tool = "local_shell"
		call.Command = commandLine(p.action.Get("command"))
	case "shell", "shell_command", "container.exec", "local_shell":
		call.Command = commandLine(arguments(p).Get("command"))
	case "exec_command":
		call.Command = commandLine(arguments(p).Get("cmd"))
	case "write_stdin":
		args := arguments(p)
		call.Handle = args.Get("session_id").Identifier()
		call.SendsInput = len(args.Get("chars").Bytes()) > 0
	case "wait":
		call.Handle = arguments(p).Get("cell_id").Identifier()
	case "exec":
		call.Script = p.input.Text()
	}
	return call
}

func mcpToolName(namespace, tool string) string {
	return strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(tool, "_")
}

// arguments returns a call's arguments, which are usually JSON inside a string.
func arguments(p *payload) jsonl.Value {
	if !p.arguments.IsString() {
		return p.arguments
	}
	if p.decodedArguments == nil {
		p.decodedArguments = p.arguments.Bytes()
	}
	return p.decodedArguments
}

// commandLine returns a command that is a string, or a list of arguments, as a
// shell would need it written.
func commandLine(command jsonl.Value) string {
	if !command.IsArray() {
		return command.Text()
	}
	var words []string
	for item := range command.Items {
		word := item.Text()
		if word == "" || strings.ContainsAny(word, " \t\r\n|&;<>()$`\\\"'*?[]#~{}!") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func outputOf(p *payload) jsonl.Value {
	if p.output.IsObject() {
		return p.output.Get("content")
	}
	return p.output
}

// readResult reports a tool's output, or holds it until the usage of the request that made the call.
func (r *reader) readResult(p *payload) {
	t := &r.tools
	result := sessions.Result{Call: jsonl.ID(p.callID), Ran: t.commandsRun}
	t.commandsRun = nil
	t.resultCounts[result.Call]++
	result.ID = sessions.HashNumbers(t.resultCounts[result.Call]).Within(result.Call).Within(r.identity.scope)

	limit := t.outputLimit
	if tokens, _ := r.fields.metadata.Get("fallback_token_limit_override").Count(sessions.MaxTokens); tokens > 0 {
		limit = tokens * sessions.BytesPerToken
	}
	result.Text, result.Media = r.Results.Decode(outputOf(p))
	applyCap(&result, limit)
	result.Failed = bytes.HasPrefix(result.Text, []byte("apply_patch verification failed")) ||
		bytes.HasPrefix(result.Text, []byte("Script failed"))
	result.Digest = sessions.Hash(result.Text)
	result.Gist = t.normalizedDigest(result.Text)
	if r.usage.awaited {
		r.Out.Hold(r.newEvent(result))
	} else {
		r.send(result)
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

// normalizedDigest hashes text without what differs between two runs with the same output.
func (t *toolState) normalizedDigest(text []byte) sessions.ID {
	h := &t.hasher
	h.Reset()
	header, body := splitWrapper(text)
	for line := range bytes.Lines(header) {
		if !bytes.HasPrefix(line, []byte("Chunk ID:")) && !bytes.HasPrefix(line, []byte("Wall time")) {
			_, _ = h.Write(line) // A hasher cannot fail.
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
				body = skipShortValue(body)
			}
		}
	}
	_, _ = h.Write(body)
	return sessions.FromSum(h.Sum128())
}

// skipShortValue drops the id or number that text starts with, if it ends within 40 bytes.
func skipShortValue(text []byte) []byte {
	end := bytes.IndexAny(text[:min(len(text), 40)], ",}")
	if end < 0 {
		return text
	}
	return text[end:]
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

// cutMarker is what a tool leaves in place of the middle of a long output.
var cutMarker = regexp.MustCompile(`^…(\d{1,8}) (tokens|chars) truncated…`)

// applyCap cuts a result to the limit, as Codex does after logging it. It sets the result's
// length, and what that was before this cut and those that the tools made.
func applyCap(result *sessions.Result, limit int64) {
	full := len(result.Text) + bytesCutByTools(result.Text)
	result.Text = cutMiddle(result.Text, limit)
	result.Length = len(result.Text)
	if full > result.Length {
		result.Cap = sessions.Truncated
		result.FullLength = full
	}
}

// scriptLimit is how a script asks a tool for a short output.
var scriptLimit = regexp.MustCompile(`max_output_tokens"?: ?(\d{1,7})`)

// askedLimit returns the smallest limit, in bytes, that a call's arguments or script put on
// its output, or zero.
func askedLimit(arguments jsonl.Value, script string) int {
	const largest = 10_000_000
	inArguments, _ := arguments.Get("max_output_tokens").Count(largest)
	smallest := int(inArguments)
	for _, match := range scriptLimit.FindAllStringSubmatch(script, -1) {
		tokens, _ := strconv.Atoi(match[1]) // The pattern admits only numbers.
		if smallest == 0 || tokens < smallest {
			smallest = tokens
		}
	}
	return smallest * sessions.BytesPerToken
}

// bytesCutByTools adds up the markers in a text. A script's output can have several.
func bytesCutByTools(text []byte) (total int) {
	const ellipsis = "…"
	for {
		start := bytes.Index(text, []byte(ellipsis))
		if start < 0 {
			return total
		}
		if match := cutMarker.FindSubmatch(text[start:min(len(text), start+40)]); match != nil {
			cut, _ := strconv.Atoi(string(match[1])) // The pattern admits only numbers.
			if string(match[2]) == "tokens" {
				cut *= sessions.BytesPerToken
			}
			total += cut
		}
		text = text[start+len(ellipsis):]
	}
}
