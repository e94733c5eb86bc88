package geminicli

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// knownCall is what is remembered of a tool call and its result.
type knownCall struct {
	// id is made from the client's id and from that of issuer, the first message to have the call.
	id     sessions.ID
	issuer *knownMessage
	// isCarried is set if the call is only known from the history that a compaction kept.
	isCarried bool
	isShell   bool
	holder    *knownMessage
	keptBy    *rewrite

	// versions counts the forms in which the result has entered the context.
	versions int64
	// result is the id of the form that is in the context numbered context, and size is its length as written.
	result        sessions.ID
	context, size int
}

// readCalls reads the calls of a response, and the results that they have so far.
func (r *reader) readCalls(m *message, known *knownMessage) {
	issue := func(f *function) {
		if !known.hasIssued[jsonl.ID(f.id)] {
			r.hold(r.addCall(f, known, false), known)
		}
	}
	for _, call := range m.calls {
		issue(&call.function)
	}
	for _, p := range m.content {
		if p.call.isSet && len(m.calls) == 0 {
			issue(&p.call)
		}
	}
	for _, call := range m.calls {
		r.readResultOf(&call, known)
	}
}

// addCall reports a call that is seen for the first time.
func (r *reader) addCall(f *function, issuer *knownMessage, isCarried bool) *knownCall {
	id := jsonl.ID(f.id)
	call := &knownCall{id: id.Within(issuer.id), issuer: issuer, isCarried: isCarried}
	r.calls[id] = call
	if issuer.hasIssued == nil {
		issuer.hasIssued = map[sessions.ID]bool{}
	}
	issuer.hasIssued[id] = true
	call.isShell = f.name.Is("run_shell_command")
	r.send(r.describe(f, call))
	return call
}

func (r *reader) describe(f *function, known *knownCall) sessions.Call {
	call := sessions.Call{
		ID:        known.id,
		AgentName: name,
		Tool:      toolName(jsonl.Name(f.name)),
		Size:      f.args.Size(),
		Early:     known.isCarried,
		Folder:    r.project,
	}
	if r.Detail == sessions.AllText {
		call.Text = f.args.AppendStrings(nil)
	}
	args := f.args
	switch call.Tool {
	case "run_shell_command":
		call.Command = args.Get("command").Text()
		call.Folder = jsonl.Within(r.project, cmp.Or(jsonl.Path(args.Get("dir_path")), jsonl.Path(args.Get("directory"))))
	case "read_background_output":
		call.Handle = args.Get("pid").Identifier()
	case "read_file":
		call.File = cmp.Or(jsonl.Path(args.Get("file_path")), jsonl.Path(args.Get("absolute_path")))
		call.ReadsWhole = !args.Has("start_line", "end_line", "offset", "limit")
	case "write_file", "replace":
		call.File = jsonl.Path(args.Get("file_path"))
	case "activate_skill":
		call.Skill = jsonl.Identifier(args.Get("name").Text())
	}
	return call
}

// toolName spells the name of an MCP tool as other agents do. The client too takes the server's
// name to end at the first underscore.
func toolName(tool string) string {
	rest, isMCP := strings.CutPrefix(tool, "mcp_")
	if server, action, ok := strings.Cut(rest, "_"); isMCP && ok && server != "" {
		return "mcp__" + server + "__" + action
	}
	return tool
}

// readResultOf reads the result in the client's note of a call. After a patch, the note has
// the results of the message's other calls too. Issuer is nil in a patch.
func (r *reader) readResultOf(note *toolCall, issuer *knownMessage) {
	id := jsonl.ID(note.id)
	call := r.calls[id]
	if call == nil || issuer != nil && call.issuer != issuer {
		return
	}
	if note.name.Is("complete_task") && note.status.Is("success") { // The subagent ends here, and is not sent this.
		return
	}
	for i, p := range note.result {
		if p.result.isSet && (!p.result.id.IsSet() || jsonl.ID(p.result.id) == id) {
			r.readResult(call, &p.result, note.result[i+1:])
			return
		}
	}
}

// readParts reads the calls and results in a message that repeats them, or in a patch.
func (r *reader) readParts(parts []part, holder *knownMessage) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	for i, p := range parts {
		f := &p.call
		if p.result.isSet {
			f = &p.result
		}
		if !f.isSet {
			continue
		}
		call := r.calls[jsonl.ID(f.id)]
		if call == nil {
			call = r.addCall(f, holder, p.call.isSet && holder.billed == usage{})
		}
		if p.result.isSet || r.rewrite != nil {
			r.hold(call, holder)
		}
		if p.result.isSet {
			r.readResult(call, f, parts[i+1:])
		}
	}
}

// readResult reports a result when it is first seen. A shorter form of it takes its place in the
// context, but is no new result. Media that belong to it may be among the parts after it.
func (r *reader) readResult(call *knownCall, f *function, after []part) {
	if r.isLive(call) && len(f.output) >= call.size {
		return
	}
	r.evict(call)
	r.sendEviction()
	result := sessions.Result{ID: sessions.HashNumbers(call.versions).Within(call.id), Call: call.id, Failed: f.failed}
	result.Text, _ = r.Results.Decode(f.output)
	result.Media = f.media
	for _, p := range after {
		if !p.isMedia {
			break
		}
		result.Media++
	}
	result.Failed = result.Failed || call.isShell && exitsBadly(result.Text)
	measure(&result)

	e := r.event
	e.Body = result
	if call.versions > 0 || call.isCarried {
		e.Origin = sessions.Inherited
	}
	r.Out.Send(e)
	call.versions++
	call.result, call.context, call.size = result.ID, r.context, len(f.output)
}

var (
	// cutStart is the line before an output that has lost its middle. It names a file at random.
	cutStart  = regexp.MustCompile(`^Output too large\. Showing first [^\n]*\n`)
	cutMiddle = regexp.MustCompile(`\n\n\.\.\. \[([^\]a-z]{1,20}) characters omitted\] \.\.\.\n\n`)
	// processGroup ends the output of a command.
	processGroup = []byte("\nProcess Group PGID: ")
)

// badExit matches the lines that end the output of a command that has failed.
var badExit = regexp.MustCompile(`^\nExit Code: -?[1-9]\d*(?:\n(?:Signal: |Background PIDs: |Process Group PGID: |</untrusted_context>).*)*$`)

func exitsBadly(text []byte) bool {
	const longestEnd = 400
	end := text[max(0, len(text)-longestEnd):]
	i := bytes.LastIndex(end, []byte("\nExit Code: "))
	return i >= 0 && badExit.Match(end[i:])
}

// measure sets a result's digests and length, and what its text shows of a cap.
func measure(result *sessions.Result) {
	const longestEnd = 64
	gist := result.Text
	result.Digest = sessions.Hash(gist)
	result.Length = jsonl.UTF16Length(gist)
	if start := cutStart.Find(gist); start != nil {
		gist = gist[len(start):]
		result.Cap = sessions.Truncated
		if middle := cutMiddle.FindSubmatch(gist); middle != nil {
			result.FullLength = jsonl.UTF16Length(gist) - jsonl.UTF16Length(middle[0]) + localNumber(middle[1])
		}
	}
	end := max(0, len(gist)-longestEnd)
	if i := bytes.LastIndex(gist[end:], processGroup); i >= 0 {
		gist = gist[:end+i]
	}
	result.Gist = result.Digest
	if len(gist) < len(result.Text) {
		result.Gist = sessions.Hash(gist)
	}
}

// localNumber reads a whole number whose thousands are set apart in any way. One too large is zero.
func localNumber(text []byte) int {
	digits := bytes.Join(bytes.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), nil)
	n, err := strconv.ParseUint(string(digits), 10, 30)
	if err != nil {
		return 0
	}
	return int(n)
}
