package claudecode

import (
	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// usageFields is a usage object, or one entry of its iterations.
type usageFields struct {
	present                        bool
	input, write, read, output     jsonl.Value
	write5m, write1h               jsonl.Value
	kind, model                    jsonl.Value
	speed, tier, geography, server jsonl.Value
	iterations, outputDetails      jsonl.Value
}

func (u *usageFields) scan(s *jsonl.Scanner) {
	*u = usageFields{present: s.Peek() == '{'}
	for key := range s.Members {
		switch string(key) {
		case "input_tokens":
			u.input = s.Value()
		case "cache_creation_input_tokens":
			u.write = s.Value()
		case "cache_read_input_tokens":
			u.read = s.Value()
		case "output_tokens":
			u.output = s.Value()
		case "output_tokens_details":
			u.outputDetails = s.Value()
		case "cache_creation":
			for key := range s.Members {
				switch string(key) {
				case "ephemeral_5m_input_tokens":
					u.write5m = s.Value()
				case "ephemeral_1h_input_tokens":
					u.write1h = s.Value()
				}
			}
		case "type":
			u.kind = s.Value()
		case "model":
			u.model = s.Value()
		case "speed":
			u.speed = s.Value()
		case "service_tier":
			u.tier = s.Value()
		case "inference_geo":
			u.geography = s.Value()
		case "server_tool_use":
			u.server = s.Value()
		case "iterations":
			u.iterations = s.Value()
		}
	}
}

// decodeUsage trusts the total of the cache writes over their split by lifetime, because a
// fork sets the totals in its copy to zero and leaves the split as it was.
func decodeUsage(counts *jsonl.TokenCounts, input, write, write1h, read, output jsonl.Value) cost.Usage {
	usage := cost.Usage{Input: counts.Decode(input), CacheRead: counts.Decode(read), Output: counts.Decode(output)}
	written := counts.Decode(write)
	usage.CacheWrite1h = min(counts.Decode(write1h), written)
	usage.CacheWrite5m = written - usage.CacheWrite1h
	return usage
}

// tokens decodes the counts. Blanked reports a fork's copy, whose totals are zero.
func (u *usageFields) tokens() (usage cost.Usage, blanked, valid bool) {
	var counts jsonl.TokenCounts
	usage = decodeUsage(&counts, u.input, u.write, u.write1h, u.read, u.output)
	written5m := counts.Decode(u.write5m)
	written1h := counts.Decode(u.write1h)
	if !u.write.IsSet() {
		usage.CacheWrite5m = written5m
		usage.CacheWrite1h = written1h
	}
	blanked = usage == cost.Usage{} && written5m+written1h > 0
	return usage, blanked, !counts.Invalid
}

// request returns the figures of a request, without its identity. Passes is
// empty for a copy whose usage was blanked. It reports false if a figure is impossible.
func (u *usageFields) request(model string) (sessions.Request, bool) {
	top, blanked, ok := u.tokens()
	if !ok || blanked {
		return sessions.Request{}, ok
	}
	r := sessions.Request{Provider: cost.Anthropic, Tier: u.serviceTier(), USOnly: u.geography.Is("us")}
	r.WebSearches, _ = u.server.Get("web_search_requests").Count(sessions.MaxTokens)
	r.Passes, ok = u.passes(sessions.Pass{Model: model, Usage: top})
	return r, ok
}

// countThinking gives a request the recorded size of its thinking. A zero proves nothing,
// because the client writes one where the server has sent no count.
func (u *usageFields) countThinking(r *sessions.Request) {
	if tokens, _ := u.outputDetails.Get("thinking_tokens").Count(sessions.MaxTokens); tokens > 0 {
		r.Thinking = sessions.ThinkingCounted
		r.ThinkingTokens = tokens
	}
}

func (u *usageFields) serviceTier() cost.Tier {
	switch {
	case u.speed.Is("fast"):
		return cost.Fast
	case u.tier.Is("batch"):
		return cost.Batch
	case u.tier.Is("priority"):
		return cost.OtherTier
	}
	return cost.Standard
}

// MaxPasses is the most iterations that one response may have.
const MaxPasses = 1000

// passes splits a response by its iterations. The top level repeats or sums the
// passes that answered; the others appear nowhere else.
func (u *usageFields) passes(top sessions.Pass) ([]sessions.Pass, bool) {
	var passes []sessions.Pass
	valid := true
	for item := range u.iterations.Items {
		valid = valid && len(passes) < MaxPasses
		if !valid {
			continue // Items cannot be stopped early.
		}
		var iteration usageFields
		iteration.scan(jsonl.NewScanner(item))
		if !iteration.present {
			continue
		}
		pass := sessions.Pass{Model: top.Model}
		pass.Usage, _, valid = iteration.tokens()
		hasLifetimes := iteration.write5m != nil || iteration.write1h != nil
		if !hasLifetimes && top.Usage.CacheWrite1h > top.Usage.CacheWrite5m {
			pass.Usage.CacheWrite1h = pass.Usage.CacheWrite5m
			pass.Usage.CacheWrite5m = 0
		}
		if iteration.model.IsSet() {
			pass.Model = jsonl.Name(iteration.model)
		}
		switch string(iteration.kind.Bytes()) {
		case "", "message":
		case "fallback_message":
			decline(passes)
			top.Model = pass.Model
		default:
			pass.Role = sessions.Aside
		}
		passes = append(passes, pass)
	}
	return billedPasses(passes, top), valid
}

// billedPasses drops the passes that were declined before any output. Unless
// several passes answered, the top level gives the figures of the answer.
func billedPasses(passes []sessions.Pass, top sessions.Pass) []sessions.Pass {
	billed := passes[:0]
	var answers, lastAnswer int
	for _, pass := range passes {
		if pass.Role == sessions.Answer {
			answers++
			lastAnswer = len(billed)
		}
		if pass.Role != sessions.Declined || pass.Usage.Output > 0 {
			billed = append(billed, pass)
		}
	}
	switch answers {
	case 0:
		billed = append(billed, top)
	case 1:
		billed[lastAnswer] = top
	}
	return billed
}

// decline marks the attempts since the last fallback as declined.
func decline(passes []sessions.Pass) {
	for i := len(passes) - 1; i >= 0 && passes[i].Role != sessions.Declined; i-- {
		if passes[i].Role == sessions.Answer {
			passes[i].Role = sessions.Declined
		}
	}
}
