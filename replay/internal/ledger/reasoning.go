package ledger

import "session-replay/replay/summary"

// keptReasoning follows a thread that was recorded on a model which drops its reasoning at
// each new turn, and is repriced on one which sends it again.
type keptReasoning struct {
	// tokens is the reasoning of the context's earlier turns, and inTurn all the output of the current one.
	tokens, inTurn int64
}

// addTo puts the earlier turns' reasoning back into r, which is a copy of request i.
func (k *keptReasoning) addTo(r *Request, t *Thread, i int) {
	if r.StartsContext {
		*k = keptReasoning{}
	}
	cached := k.tokens
	if r.NewTurn && !r.StartsContext {
		last := &t.Requests[i-1]
		if !r.Rewound {
			// What the prompt lacks of the last one and its answer was reasoning.
			k.tokens += min(k.inTurn, max(0, last.Prompt()+last.Usage.Output-r.Prompt()))
		}
		k.inTurn = 0
	}
	k.inTurn += r.Usage.Output
	if k.tokens == 0 {
		return
	}

	prompt := r.Prompt() + k.tokens
	readToTurn := float64(r.Usage.CacheRead) >= float64(r.Shared)-r.Tolerance()
	switch {
	case r.Miss == summary.NewTurn && readToTurn:
		// The miss came from dropping the reasoning, and no longer happens.
		r.Usage.CacheRead = min(prompt, t.Requests[i-1].Prompt()+cached)
		r.Read = float64(r.Kept)
		r.Miss = summary.Hit
	case r.Miss == summary.Hit:
		r.Usage.CacheRead += cached
	}
	r.Shared += int32(cached)
	r.Usage.Input = max(0, prompt-r.Usage.CacheRead-r.Usage.CacheWrite5m-r.Usage.CacheWrite1h)
}
