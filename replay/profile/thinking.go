package profile

import (
	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Thinking is the part of some requests' output that was thinking, in billed tokens.
type Thinking struct {
	Recorded  int64 `json:"recorded" figure:"billed"`
	Estimated int64 `json:"estimated" figure:"billed"`
	// Unsplit is the output in which thinking cannot be told from answers.
	Unsplit int64 `json:"unsplit_output" figure:"billed"`
}

func (t *Thinking) add(r *ledger.Billing) {
	switch r.ThinkingSign {
	case sessions.ThinkingCounted:
		t.Recorded += int64(r.Thinking)
	case sessions.ThinkingSeen:
		t.Estimated += int64(r.Thinking)
	case sessions.ThinkingUnknown:
		t.Unsplit += r.Usage.Output
	}
}

func (t Thinking) plus(other Thinking) Thinking {
	return Thinking{Recorded: t.Recorded + other.Recorded, Estimated: t.Estimated + other.Estimated, Unsplit: t.Unsplit + other.Unsplit}
}

// answerNames are those of the items that the model's own words make, as they are written or
// as they are carried.
type answerNames struct{ answers, counted, estimated, unsplit string }

var (
	written = answerNames{categories.NewAnswers, categories.NewThinking, categories.NewThinkingEstimated, categories.NewUnsplit}
	carried = answerNames{categories.EarlierAnswers, categories.EarlierThinking, categories.EarlierThinkingEstimated, categories.EarlierUnsplit}
)

// of returns the items of a response's thinking, and of the rest of its words.
func (n answerNames) of(r *ledger.Billing) (thinking, rest itemKey) {
	thinking = itemKey{kind: categories.AnswersItem, name: n.counted}
	rest = itemKey{kind: categories.AnswersItem, name: n.answers}
	switch r.ThinkingSign {
	case sessions.ThinkingSeen:
		thinking.name = n.estimated
	case sessions.ThinkingUnknown:
		rest.name = n.unsplit
	}
	return thinking, rest
}

// splitResponse gives the output that wrote a call to that call's item, and the rest to
// thinking and answers.
func (s *splitter) splitResponse(item ledger.Item, whole share) {
	writer, inThinking := thinkingIn(s.thread, &item)
	thinking, rest := written.of(writer)
	var calls []record.Part
	if item.Position >= 0 && s.thread.Requests[item.Position].Parts != nil {
		calls = s.thread.Requests[item.Position].Parts.Calls
	}
	inCalls := min(1-inThinking, item.Request.TokensOf(1)*bytesOf(calls)/float64(item.Tokens))
	if inCalls > 0 {
		s.byBytes(calls, 0, rest, share{figures: figures{cost: whole.cost * summary.Dollars(inCalls)}})
	}
	s.toKeyInPart(thinking, whole, inThinking)
	s.toKeyInPart(rest, whole, 1-inThinking-inCalls)
}

// splitCarriedWords divides what the last response added to a prompt as that response's words were divided.
func (s *splitter) splitCarriedWords(item ledger.Item, whole share) {
	writer, inThinking := thinkingIn(s.thread, &item)
	if writer == nil {
		s.toKey(unnamed[item.Source], whole)
		return
	}
	thinking, rest := carried.of(writer)
	s.toKeyInPart(thinking, whole, inThinking)
	s.toKeyInPart(rest, whole, 1-inThinking)
}

// thinkingIn returns the request that wrote an item, and the share of the item that is thinking.
// It returns nil unless the item is a response, or the words of one in the same context.
func thinkingIn(t *ledger.Thread, item *ledger.Item) (writer *ledger.Billing, share float64) {
	switch {
	case item.Source == summary.Output:
		return item.Request, float64(item.Request.Thinking) / float64(item.Tokens)
	case item.Source != summary.AssistantText, t.Requests[item.Position].StartsContext:
		return nil, 0
	}
	last := &t.Requests[item.Position-1]
	words := float64(last.Usage.Output)
	if last.Parts != nil {
		words -= last.TokensOf(1) * bytesOf(last.Parts.Calls)
	}
	return &last.Billing, float64(last.Thinking) / max(words, float64(last.Thinking), 1)
}

// addThinking adds to a sum what a fact paid for thinking.
func addThinking(sum *summary.Thinking, f *fact) {
	writer, share := thinkingIn(f.thread, &f.item)
	if share == 0 {
		return
	}
	if f.item.Source == summary.Output {
		sum.Requests++
	}
	if writer.ThinkingSign == sessions.ThinkingCounted {
		sum.Recorded += f.cost * summary.Dollars(share)
	} else {
		sum.Estimated += f.cost * summary.Dollars(share)
	}
}

// toKeyInPart gives an item a fraction of something, if that is any.
func (s *splitter) toKeyInPart(key itemKey, whole share, fraction float64) {
	if fraction > 0 {
		s.toKey(key, whole.times(fraction))
	}
}
