package ledger

import (
	"math"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// thinkingOf returns how much of a response's output was thinking, and what that rests on.
// Where the transcript shows thinking and no count, it is the output that the response's
// words and calls do not account for.
func thinkingOf(logged *record.Request, output int64, scale float64, billOnly bool) (int32, sessions.ThinkingSign) {
	content := &logged.Content
	switch {
	case logged.Thinking == sessions.ThinkingCounted:
		return int32(min(int64(logged.ThinkingTokens), output)), sessions.ThinkingCounted
	case logged.Thinking == sessions.NoThinking && !content.Thinks:
		return 0, sessions.NoThinking
	case logged.Thinking == sessions.ThinkingUnknown, billOnly, !logged.Stopped, !logged.IsSingleAnswer():
		return 0, sessions.ThinkingUnknown
	}
	shown := (float64(content.Text) - float64(content.ThinkingText) + float64(content.Arguments)) / bytesPerToken * scale
	if content.Parts != nil {
		shown += callFraming * float64(len(content.Parts.Calls))
	}
	return int32(max(0, float64(output)-max(0, shown))), sessions.ThinkingSeen
}

// spared follows the thinking that a repriced thread would not have written, and so not have carried.
type spared struct {
	// held is the thinking that the last prompt had, and cut the part of it that is spared.
	held, cut float64
	// These are of the last request, as it was before it lost anything.
	lastPrompt, lastOutput int64
	lastThinking, lastCut  float64
}

// takeFrom takes a share of its thinking from a request, and from its prompt what the earlier
// ones have lost. DropsReasoning is set if a new turn starts without the last one's.
func (s *spared) takeFrom(r *Request, share float64, dropsReasoning bool) {
	if r.StartsContext || r.NewTurn && dropsReasoning {
		*s = spared{}
	}
	cached := s.cut
	s.held += s.lastThinking
	s.cut += s.lastCut
	// What a prompt lacks of the last one and its response is taken to have been thinking.
	if lost := float64(s.lastPrompt + s.lastOutput - r.Prompt()); lost > 0 && s.held > 0 {
		s.cut *= max(0, 1-lost/s.held)
		s.held = max(0, s.held-lost)
		cached = min(cached, s.cut)
	}
	// The thinking lies evenly in the conversation, of which the cache may have only the start.
	if conversation := float64(s.lastPrompt) - r.Startup; conversation > 0 {
		cached *= min(1, max(0, float64(r.Usage.CacheRead)-r.Startup)/conversation)
	}
	s.lastPrompt = r.Prompt()
	s.lastOutput = r.Usage.Output
	s.lastThinking = float64(r.Thinking)
	s.lastCut = float64(r.thinkLess(share))
	r.Shared = max(0, r.Shared-int32(cached))
	r.shorten(int64(math.Round(cached)), int64(math.Round(s.cut-cached)))
}

// thinkLess takes a share of its thinking off a request's output, and returns those tokens.
func (r *Billing) thinkLess(share float64) int32 {
	cut := int32(math.Round(share * float64(r.Thinking)))
	r.Thinking -= cut
	r.Usage.Output -= int64(cut)
	return cut
}

// shorten takes some tokens off a prompt's cache read, and some off the rest of it.
func (r *Billing) shorten(read, fresh int64) {
	u := &r.Usage
	u.CacheRead -= min(read, u.CacheRead)
	for _, tokens := range [...]*int64{&u.CacheWrite1h, &u.CacheWrite5m, &u.Input} {
		taken := min(fresh, *tokens)
		*tokens -= taken
		fresh -= taken
	}
}
