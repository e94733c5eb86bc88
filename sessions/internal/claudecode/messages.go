package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// callSource is what a result takes over from the response that made its call.
type callSource struct {
	issuer  sessions.ID
	variant sessions.Variant
	origin  sessions.Origin
}

// resultEvent returns e with a result of the call as its body. The source may be nil.
func (source *callSource) resultEvent(e sessions.Event, result sessions.Result) sessions.Event {
	if source != nil {
		result.Issuer = source.issuer
		result.IssuerVariant = source.variant
		e.Origin = max(e.Origin, source.origin)
	}
	e.Body = result
	return e
}

// readAssistant reports a response. Its content is reported even if its usage is impossible.
func (r *reader) readAssistant(fields *lineFields, t *thread, e sessions.Event, line []byte) jsonl.Outcome {
	if fields.model.Is("<synthetic>") {
		r.readRefusal(fields, e, line)
		return jsonl.Used
	}
	if !jsonl.IsName(fields.model, r.model) {
		r.model = jsonl.Name(fields.model)
	}
	t.compacted = false

	source := callSource{origin: e.Origin}
	request, valid := fields.usage.request(r.model)
	request.ID = firstID(line, fields.messageID, fields.requestID, fields.uuid)
	if fields.isPrinted {
		request.Run = r.joinRun(t, line)
	}
	switch {
	case !valid:
	case hasTokens(request):
		r.sendRequest(fields, t, e, &request)
		if request.Variant != (sessions.Variant{}) {
			source.issuer = request.ID
			source.variant = request.Variant
		}
	case len(request.Passes) == 0, e.Origin == sessions.Copied && fields.usage.output.IsSet():
		// A fork has set the usage of its copy to zero.
	case fields.isPrinted:
		t.printed = request
		held := e
		held.Body = request
		r.run.withoutUsage = append(r.run.withoutUsage, held)
	default:
		r.send(e, sessions.ResponseWithoutUsage{ID: request.ID})
	}
	if r.Detail != sessions.UsageOnly {
		r.sendResponseBlocks(fields.blocks, source, e)
	}
	if !valid {
		return jsonl.Unusable
	}
	return jsonl.Used
}

func hasTokens(request sessions.Request) bool {
	return slices.ContainsFunc(request.Passes, func(pass sessions.Pass) bool { return pass.Usage != cost.Usage{} })
}

// sendRequest completes a request from its line, and reports it.
func (r *reader) sendRequest(fields *lineFields, t *thread, e sessions.Event, request *sessions.Request) {
	request.Stopped = fields.stopReason.IsSet()
	request.ThirdParty = isThirdParty(fields)
	request.Clues = responseClues(fields)
	readThinking(fields, request)
	if !fields.requestID.IsSet() {
		if usage, _, _ := fields.usage.tokens(); usage.Prompt() > 0 {
			request.Variant = variantOf(fields, usage, e.Session)
			r.followResponse(fields, t, request, usage)
		}
	}
	if !request.Stopped {
		for _, b := range fields.blocks {
			request.Written += b.Text.Size() + b.Input.Size()
		}
	}
	request.Compacts = strings.HasPrefix(t.name, "acompact")
	request.Detached = request.Compacts
	r.nameRequest(request, fields, t)
	if fields.isPrinted {
		t.printed = *request
	}
	r.send(e, *request)
}

// readThinking gives a request its effort, and what its line shows of its thinking.
func readThinking(fields *lineFields, request *sessions.Request) {
	if fields.effort.IsSet() {
		request.Effort = sessions.EffortNamed(string(fields.effort.Bytes()))
	}
	request.Thinking = sessions.NoThinking
	for _, b := range fields.blocks {
		if b.Type.Is("thinking") || b.Type.Is("redacted_thinking") {
			request.Thinking = sessions.ThinkingSeen
		}
	}
	fields.usage.countThinking(request)
}

func (r *reader) sendResponseBlocks(blocks []jsonl.Block, source callSource, e sessions.Event) {
	for _, b := range blocks {
		switch string(b.Type.Bytes()) {
		case "tool_use":
			r.sendCall(b, source, e)
		case "thinking":
			r.sendContent(e, sessions.Thinking, b.Text)
		default:
			r.sendContent(e, sessions.AssistantText, b.Text)
		}
	}
}

// sendCall reports a tool call, and after it any of its results that were logged before it.
func (r *reader) sendCall(b jsonl.Block, source callSource, e sessions.Event) {
	call := sessions.Call{ID: jsonl.ID(b.ID), AgentName: name, Tool: jsonl.Name(b.Name), Size: b.Input.Size()}
	switch call.Tool {
	case "Bash", "PowerShell", "Monitor":
		call.Command = b.Input.Get("command").Text()
	case "BashOutput", "TaskOutput", "KillBash", "KillShell", "TaskStop":
		call.Handle = cmp.Or(
			b.Input.Get("task_id").Identifier(),
			b.Input.Get("bash_id").Identifier(),
			b.Input.Get("shell_id").Identifier(),
		)
	}
	if r.Detail == sessions.AllText {
		call.Text = b.Input.AppendStrings(nil)
	}
	nameCall(&call, b.Input, r.fields.cwd)
	r.calls[call.ID] = nil
	if source != (callSource{}) {
		r.calls[call.ID] = new(source)
	}
	r.send(e, call)
	r.Out.Release(func(held *sessions.Event) bool {
		result, _ := held.Body.(sessions.Result)
		if result.Call != call.ID {
			return false
		}
		*held = source.resultEvent(*held, result)
		return true
	})
}

// readUser reports what the user or the client sent: text, media and tool results.
func (r *reader) readUser(fields *lineFields, t *thread, e sessions.Event, line []byte) {
	t.open.noteUserLine(fields)
	source := sessions.UserText
	if fields.isSummary.IsTrue() {
		source = sessions.Summary
		if !t.compacted { // The oldest clients write no boundary.
			r.compact(fields, t, e, line)
		}
	} else if fields.isMeta.IsTrue() {
		source = sessions.Reminder
	}
	if r.Detail == sessions.UsageOnly {
		return
	}
	uuid := jsonl.ID(fields.uuid)
	lineID := uuid
	for i, b := range fields.blocks {
		switch {
		case b.Type.Is("tool_result"):
			result := sessions.Result{Call: jsonl.ID(b.CallID)}
			result.ID = result.Call
			if result.ID == (sessions.ID{}) {
				if lineID == (sessions.ID{}) {
					lineID = sessions.Hash(line)
				}
				result.ID = lineID.Within(sessions.HashNumbers(int64(i)))
			}
			result.Text, result.Media = r.Results.Decode(b.Content)
			result.Digest = sessions.Hash(result.Text)
			result.Gist = result.Digest
			result.Failed = b.IsError.IsTrue()
			measureCap(&result)
			t.context.addResult(result.ID)
			r.sendResult(e, result)
		case b.IsMedia():
			r.sendContent(e, sessions.Media, nil)
		default:
			r.sendUserText(e, t, source, b.Text)
		}
	}
}

// sendResult reports a result, or holds it if its call has not been seen yet.
func (r *reader) sendResult(e sessions.Event, result sessions.Result) {
	source, seen := r.calls[result.Call]
	e = source.resultEvent(e, result)
	if seen {
		r.Out.Send(e)
	} else {
		r.Out.Hold(e)
	}
}
