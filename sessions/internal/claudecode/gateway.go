package claudecode

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"unicode"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// A gateway may log no request id, give all its responses one message id, and open each
// response with an estimate of its usage. So a line with the same id and another prompt
// is either the next request or the end of the same one.

// minUniqueID is the length from which a message id is taken to be random.
const minUniqueID = 16

// openResponse is a thread's latest response without a request id, until it stops.
type openResponse struct {
	id, prompt sessions.ID
	hasOutput  bool
	// followsUnstopped is set if the response before it had the same id and never stopped.
	followsUnstopped bool
	// answered is set once a tool result has followed it.
	answered bool
	// calls are the tool calls of its lines so far.
	calls []sessions.ID
}

// variantOf tells apart the requests of a gateway that logs no request id.
func variantOf(fields *lineFields, usage cost.Usage, session string) sessions.Variant {
	return sessions.Variant{
		Prompt: promptHash(usage),
		Session: cmp.Or(
			jsonl.NameID(fields.originSession),
			jsonl.NameID(fields.forkedFrom.Get("sessionId")),
			sessions.IDOf(session),
		),
		HasRandomID: looksRandom(fields.messageID.Bytes()),
	}
}

// looksRandom reports whether an id has, after its leading words, a long run of varied digits
// and letters. Requests' digests rest on the answer, so it must never change.
func looksRandom(id []byte) bool {
	const fewestDistinct = 8
	rest := bytes.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz_-")
	var seen [256]bool
	distinct, hasLetter := 0, false
	for _, b := range rest {
		if !seen[b] {
			seen[b] = true
			distinct++
		}
		hasLetter = hasLetter || unicode.IsLetter(rune(b))
	}
	return len(rest) >= minUniqueID && distinct >= fewestDistinct && hasLetter
}

func promptHash(usage cost.Usage) sessions.ID {
	return sessions.HashNumbers(usage.Input, usage.CacheWrite5m+usage.CacheWrite1h, usage.CacheRead)
}

// followResponse takes in a line that has a Variant, and sets the request's Estimate if
// the line replaces the figures of the one before.
func (r *reader) followResponse(fields *lineFields, t *thread, request *sessions.Request, usage cost.Usage) {
	open := &t.open
	switch {
	case open.id != request.ID:
		*open = openResponse{id: request.ID}
	case open.prompt == request.Variant.Prompt:
	case open.wasEstimate(request.Stopped, len(fields.messageID.Bytes()) >= minUniqueID):
		request.Estimate = open.prompt
		if request.Stopped {
			r.reissueCalls(open.calls, request.Variant)
		}
	default:
		*open = openResponse{id: request.ID, followsUnstopped: true}
	}
	if request.Stopped {
		*open = openResponse{}
		return
	}
	open.prompt = request.Variant.Prompt
	open.hasOutput = usage.Output > 0
	for _, b := range fields.blocks {
		if b.Type.Is("tool_use") {
			open.calls = append(open.calls, jsonl.ID(b.ID))
		}
	}
}

// wasEstimate reports whether a line with the response's id and another prompt belongs to it.
// A tool can finish before its response does, so a result between the two leaves it in doubt.
func (o *openResponse) wasEstimate(stops, hasUniqueID bool) bool {
	if !o.answered {
		return stops || hasUniqueID
	}
	return stops && !o.followsUnstopped && (hasUniqueID || !o.hasOutput)
}

// reissueCalls gives calls that were logged with an estimate the variant of the final line.
func (r *reader) reissueCalls(calls []sessions.ID, variant sessions.Variant) {
	for _, id := range calls {
		if source := r.calls[id]; source != nil {
			source.variant = variant
		}
	}
}

// noteUserLine records what stands between two lines of a response. A new prompt ends it.
func (o *openResponse) noteUserLine(fields *lineFields) {
	if o.id == (sessions.ID{}) {
		return
	}
	if isPrompt(fields) && !fields.isMeta.IsTrue() {
		*o = openResponse{}
		return
	}
	o.answered = true
}

var (
	// thirdPartyWord matches a version of a gateway's own, or how hard the model thinks.
	thirdPartyWord = regexp.MustCompile(`^(?:v\d+|thinking|low|medium|high|xhigh|max)\b`)
	// gatewayID matches a UUID or a hash, which Anthropic's own ids never are.
	gatewayID = regexp.MustCompile(`^[0-9a-f-]{30,}$`)
)

// isThirdPartyID recognises the ids of Bedrock, Vertex, OpenRouter and OpenAI's protocols.
func isThirdPartyID(id []byte) bool {
	prefixes := []string{"msg_bdrk_", "req_bdrk_", "msg_vrtx_", "req_vrtx_", "gen-", "chatcmpl", "resp_"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(id, []byte(prefix)) })
}

// isRespelled reports whether what follows "claude-" shows that a cloud or a gateway has spelled
// the model's id. It is asked for each line, and one search of the whole id would be slow.
func isRespelled(model []byte) bool {
	for _, rest, found := bytes.Cut(model, []byte("-")); found; _, rest, found = bytes.Cut(rest, []byte("-")) {
		if len(rest) > 0 && rest[0] > '9' && thirdPartyWord.Match(rest) {
			return true
		}
	}
	return bytes.ContainsAny(model, ".@:/( ")
}

// isThirdParty reports whether a response shows that Anthropic's own API did not serve it.
// A missing request id alone does not show that: a proxy may have dropped it.
func isThirdParty(fields *lineFields) bool {
	id := fields.messageID.Bytes()
	model, isClaude := bytes.CutPrefix(fields.model.Bytes(), []byte("claude-"))
	switch {
	case fields.model.IsSet() && !isClaude, isRespelled(model):
		return true
	case isThirdPartyID(id), isThirdPartyID(fields.requestID.Bytes()):
		return true
	}
	return !fields.requestID.IsSet() && gatewayID.Match(id)
}
