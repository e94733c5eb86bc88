package bench

import (
	"session-replay/cost"
	"session-replay/replay/summary"
)

// shapeOf makes a corpus one session: a first request with the system prompt
// alone, and one more for each result.
func shapeOf(c Corpus) Shape {
	return Shape{Model: "claude-sonnet-5-5", SystemPrompt: 20_000, Answer: 50, Requests: 1 + len(c.Samples)}
}

func bill(shape Shape, scores []Score) (b Bills) {
	var before, after []int
	for _, s := range scores {
		before = append(before, s.Tokens)
		after = append(after, s.TokensAfter)
	}
	b.CachedOriginal, b.UncachedOriginal = shape.price(before)
	b.CachedCompressed, b.UncachedCompressed = shape.price(after)
	return b
}

// price bills a session with results of these sizes. With the cache, each request
// reads the prompt before it and writes the rest for five minutes.
func (shape Shape) price(results []int) (cached, uncached summary.Dollars) {
	model, _ := cost.Builtin().Lookup(shape.Model) // no model ever leaves the table
	var with, without cost.Bill
	var prompt int64
	send := func(added int) {
		rates := model.Rates(cost.Terms{Prompt: prompt + int64(added)})
		output := int64(shape.Answer)
		with.Add(rates, cost.Usage{CacheRead: prompt, CacheWrite5m: int64(added), Output: output})
		prompt += int64(added)
		without.Add(rates, cost.Usage{Input: prompt, Output: output})
	}
	send(shape.SystemPrompt)
	for _, size := range results {
		send(shape.Answer + size)
	}
	return summary.Dollars(with.Charge().Total()), summary.Dollars(without.Charge().Total())
}
