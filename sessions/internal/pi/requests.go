package pi

import (
	"bytes"
	"cmp"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// setup is the model and the effort that are in force. Nodes share one, so it is never changed.
type setup struct {
	provider, model string
	effort          sessions.Effort
	isLocal         bool
}

// after returns the setup with what an entry or a message says of it.
func (s *setup) after(f *fields) *setup {
	next := *s
	model := f.model
	// A router answers with the model that it chose. Only Bedrock's own id shows the region.
	if f.responseModel.IsSet() && !bytes.HasPrefix(f.api.Bytes(), []byte("bedrock")) {
		model = f.responseModel
	}
	if model.IsSet() && (!jsonl.IsName(model, s.model) || !jsonl.IsName(f.provider, s.provider)) {
		next.provider = jsonl.Name(f.provider)
		next.model = jsonl.Name(model)
		next.isLocal = cost.IsLocal(next.provider, next.model) && cost.IsLocal(next.provider, jsonl.Name(f.model))
	}
	if f.effort.Is("off") {
		next.effort = sessions.NoEffort
	} else if f.effort.IsSet() {
		next.effort = sessions.EffortNamed(string(f.effort.Bytes()))
	}
	if next == *s {
		return s
	}
	return new(next)
}

// request returns one that was made with the setup.
func (s *setup) request(id sessions.ID, u usage, role sessions.Role) sessions.Request {
	return sessions.Request{
		ID:          id,
		Passes:      []sessions.Pass{{Model: s.model, Usage: u.Usage, Role: role}},
		ThirdParty:  s.provider != "anthropic" && s.provider != "openai",
		IsLocal:     s.isLocal,
		RecordedUSD: u.dollars,
		Effort:      s.effort,
		Stopped:     true,
	}
}

// requestID is the same in each copy of a request. Two requests can share a millisecond.
func requestID(milliseconds int64, u usage, names ...jsonl.Value) sessions.ID {
	id := sessions.HashNumbers(milliseconds, u.Input, u.CacheWrite5m, u.CacheWrite1h, u.CacheRead, u.Output)
	for _, name := range names {
		id = id.Within(jsonl.ID(name))
	}
	return id
}

// millisecondsOf returns a message's own time, which is when its request began.
func millisecondsOf(m *fields, n *node) int64 {
	const latest = 1 << 53
	own, _ := m.timestamp.Count(latest)
	return cmp.Or(own, n.at.UnixMilli())
}

func vendorOf(api jsonl.Value) cost.Vendor {
	switch api := string(api.Bytes()); {
	case strings.HasPrefix(api, "anthropic"):
		return cost.Anthropic
	case strings.Contains(api, "openai"):
		return cost.OpenAI
	}
	return cost.OtherVendor
}

// usageIn returns the usage of an entry or a message. It is empty if a count is impossible.
func (r *reader) usageIn(f *fields) (u usage, isPossible bool) {
	if f.hasImpossibleCount {
		r.outcome = jsonl.Unusable
	}
	return f.usage, !f.hasImpossibleCount
}

// sendSideCall reports a call that had a prompt of its own, and whether there was any.
func (r *reader) sendSideCall(to *thread, f *fields, used *setup) bool {
	u, _ := r.usageIn(f)
	if u.isEmpty() {
		return false
	}
	request := used.request(requestID(millisecondsOf(f, to.node), u, f.callID), u, sessions.Aside)
	request.Compacts = f.kind.Is("compaction")
	r.send(to, request)
	return true
}

// mostBlocks is far more than a response has.
const mostBlocks = 1 << 16

// readResponse reads an assistant's message, which is one request unless that failed at once.
func (r *reader) readResponse(to *thread, m *fields) {
	if m.content != nil {
		m.blocks = appendBlocks(m.blocks[:0], jsonl.NewScanner(m.content))
	}
	if len(m.blocks) > mostBlocks {
		r.outcome = jsonl.Malformed
		return
	}
	n := to.node
	n.setup = n.setup.after(m)
	u, isPossible := r.usageIn(m)
	var firstCall jsonl.Value
	thinking := sessions.NoThinking
	for _, b := range m.blocks {
		if firstCall == nil {
			firstCall = b.id
		}
		if b.kind.Is("thinking") {
			thinking = sessions.ThinkingSeen
		}
	}
	id := requestID(millisecondsOf(m, n), u, m.responseID, firstCall)
	// pi never sends such a response back to the model.
	isCutOff := m.stopReason.Is("aborted") || m.stopReason.Is("error")

	if !u.isEmpty() {
		request := n.setup.request(id, u, sessions.Answer)
		request.Provider = vendorOf(m.api)
		request.Thinking = thinking
		if u.reasoning > 0 {
			request.Thinking = sessions.ThinkingCounted
			request.ThinkingTokens = min(u.reasoning, u.Output)
		}
		if isCutOff {
			request.Stopped = false
			request.Written = m.writtenBytes()
		}
		if to == &r.main {
			r.noteEffort(request.Effort)
		}
		r.send(to, request)
	} else if isPossible && !n.setup.isLocal && m.writtenBytes() > 0 {
		r.send(to, sessions.ResponseWithoutUsage{ID: id})
	}
	if r.Detail != sessions.UsageOnly && !isCutOff {
		r.sendResponse(to, m.blocks, u.isEmpty())
	}
}

// noteEffort comes before each request of the main thread. One key steps through the efforts, and
// each step is an entry, so only the next request shows whether anything has changed.
func (r *reader) noteEffort(effort sessions.Effort) {
	if r.hasRequest && effort != r.lastEffort {
		r.send(&r.main, sessions.SettingsChanged)
	}
	r.hasRequest = true
	r.lastEffort = effort
}

func (f *fields) writtenBytes() (size int) {
	for _, b := range f.blocks {
		size += b.text.Size() + b.arguments.Size()
	}
	return size
}

// sendResponse reports its blocks. If they lack a request, they are not the last one's.
func (r *reader) sendResponse(to *thread, blocks []block, lacksRequest bool) {
	for _, b := range blocks {
		if b.kind.Is("toolCall") {
			call := r.callOf(b)
			call.Early = lacksRequest
			r.send(to, call)
			call.Text = nil
			to.node.calls = append(to.node.calls, call)
			continue
		}
		source := sessions.AssistantText
		if b.kind.Is("thinking") {
			source = sessions.Thinking
		}
		if content, ok := r.Content(source, b.text); ok {
			content.Early = lacksRequest
			to.node.answerText += content.Size
			r.send(to, content)
		}
	}
}
