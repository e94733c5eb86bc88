package copilot

import (
	"cmp"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// nanoCreditsPerDollar follows from a credit being a cent.
const nanoCreditsPerDollar = 100 * 1e9

// counts is usage as the client gives it. Input includes the cache's reads and writes, and
// output includes reasoning.
type counts struct{ input, read, written, output, reasoning, nanoCredits int64 }

func (c counts) usage() cost.Usage {
	return cost.Usage{Input: max(0, c.input-c.read-c.written), CacheWrite5m: c.written, CacheRead: c.read, Output: c.output}
}

func countsOf(v object, tokens *jsonl.TokenCounts) counts {
	return counts{
		input:       tokens.Decode(v.get("inputTokens")),
		read:        tokens.Decode(v.get("cacheReadTokens")),
		written:     tokens.Decode(v.get("cacheWriteTokens")),
		output:      tokens.Decode(v.get("outputTokens")),
		reasoning:   tokens.Decode(v.get("reasoningTokens")),
		nanoCredits: nanoCreditsOf(v.get("copilotUsage")),
	}
}

func nanoCreditsOf(v jsonl.Value) int64 {
	credits, _ := v.Get("totalNanoAiu").Count(cost.MaxRecordedUSD * nanoCreditsPerDollar) // The tokens count without it.
	return credits
}

func (r *reader) newRequest(t *thread, id sessions.ID, model string, role sessions.Role, c counts) sessions.Request {
	request := sessions.Request{
		ID:            id,
		Provider:      cost.OtherVendor,
		Stopped:       true,
		Effort:        t.effort,
		Branch:        r.branch,
		Skill:         t.skill,
		ClientVersion: r.version,
	}
	setPass(&request, cmp.Or(model, t.model, r.threadNamed("").model), role, c)
	return request
}

// splitModel takes off the endings with which the client asks Claude for a long context or for fast mode.
func splitModel(id string) (string, cost.Tier) {
	if !strings.HasPrefix(id, "claude-") {
		return id, cost.Standard
	}
	if model, isFast := strings.CutSuffix(id, "-fast"); isFast {
		return model, cost.Fast
	}
	return strings.TrimSuffix(id, "-1m"), cost.Standard
}

func setPass(request *sessions.Request, model string, role sessions.Role, c counts) {
	model, request.Tier = splitModel(model)
	request.Passes = []sessions.Pass{{Model: model, Usage: c.usage(), Role: role}}
	request.RecordedUSD = float64(c.nanoCredits) / nanoCreditsPerDollar
	if c.reasoning > 0 {
		request.Thinking = sessions.ThinkingCounted
		request.ThinkingTokens = min(c.reasoning, c.output)
	}
}

// response is one answer of the model. It can take several messages.
type response struct {
	// id is that of its request, or zero if there is no such response.
	id sessions.ID
	// call is the provider's id for it. A gateway may give all responses the same.
	call                  sessions.ID
	hasRecord, hasMessage bool
}

// readUsageRecord reads the usage of one request, which comes before its messages.
func (r *reader) readUsageRecord(usage object) jsonl.Outcome {
	var tokens jsonl.TokenCounts
	c := countsOf(usage, &tokens)
	if tokens.Invalid || len(usage) == 0 {
		return jsonl.Unusable
	}
	model := usage.get("model")
	call := usage.get("apiCallId")
	purpose := usage.get("interactionType")
	r.hasRecords = true
	if purpose.Is("conversation-compaction") {
		return jsonl.Used // The compaction's own event has it too.
	}
	t := r.thread()
	request := r.newRequest(t, r.eventID(), jsonl.Name(model), sessions.Answer, c)
	request.ThirdParty = usage.get("isByok").IsTrue()
	request.IsLocal = cost.IsLocal(usage.get("modelProvider").Text(), request.Passes[0].Model)
	if purpose.Is("conversation-background") || purpose.Is("conversation-sampling") {
		request.Passes[0].Role = sessions.Aside
		r.send(t, request)
		return jsonl.Used
	}
	t.choose(model, usage.get("reasoningEffort"))
	request.Effort = t.effort
	if open := t.response; open.hasMessage && !open.hasRecord && open.call == jsonl.ID(call) {
		request.ID = open.id // It has come after its message.
		t.response.hasRecord = true
	} else {
		t.response = response{id: request.ID, call: jsonl.ID(call), hasRecord: true}
	}
	r.send(t, request)
	return jsonl.Used
}

// readResponse reads a message of the model. Its calls are read when they start.
func (r *reader) readResponse(data object) jsonl.Outcome {
	call := data.get("apiCallId")
	t := r.thread()
	t.choose(data.get("model"), nil)
	t.history.messages++
	var tokens jsonl.TokenCounts
	outputTokens := tokens.Decode(data.get("outputTokens"))
	index, _ := data.get("chunkIndex").Count(sessions.MaxTokens)
	awaitsMessage := t.response.hasRecord && !t.response.hasMessage
	goesOn := index > 0 || t.response.hasMessage && t.response.call == jsonl.ID(call)
	if !awaitsMessage && !goesOn {
		t.response = response{id: r.eventID(), call: jsonl.ID(call)}
		r.sendResponseWithoutRecord(t, outputTokens)
	}
	t.response.hasMessage = true
	r.sendContent(t, sessions.Thinking, data.get("reasoningText"), sessions.Label{})
	r.sendContent(t, sessions.AssistantText, data.get("content"), sessions.Label{})
	if tokens.Invalid {
		return jsonl.Unusable
	}
	return jsonl.Used
}

// sendResponseWithoutRecord takes the usage from the database, or leaves it to the totals.
func (r *reader) sendResponseWithoutRecord(t *thread, output int64) {
	if row, found := r.rowOfResponse(t); found {
		r.send(t, r.requestOf(row, t, t.response.id, sessions.Answer))
		r.totals.addRow(row)
	} else {
		r.sendUnrecorded(t, t.response.id, output)
	}
}

// sendUnrecorded reports a response of unknown cost. The run's totals may yet give it a share.
func (r *reader) sendUnrecorded(t *thread, id sessions.ID, output int64) {
	model := cmp.Or(t.model, r.threadNamed("").model)
	e := r.newEvent(t, r.newRequest(t, id, model, sessions.Unrecorded, counts{}))
	r.Out.Send(e)
	r.totals.waiting = append(r.totals.waiting, waitingResponse{event: e, model: model, output: output})
}
