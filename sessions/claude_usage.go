package sessions

// claudeUsage is a usage object, or one entry of its iterations.
type claudeUsage struct {
	present                        bool
	input, write, read, output     value
	write5m, write1h               value
	kind, model                    value
	speed, tier, geography, server value
	iterations                     value
}

func (u *claudeUsage) scan(s *scanner) {
	*u = claudeUsage{present: s.peek() == '{'}
	for key := range s.members {
		switch string(key) {
		case "input_tokens":
			u.input = s.value()
		case "cache_creation_input_tokens":
			u.write = s.value()
		case "cache_read_input_tokens":
			u.read = s.value()
		case "output_tokens":
			u.output = s.value()
		case "cache_creation":
			for key := range s.members {
				switch string(key) {
				case "ephemeral_5m_input_tokens":
					u.write5m = s.value()
				case "ephemeral_1h_input_tokens":
					u.write1h = s.value()
				}
			}
		case "type":
			u.kind = s.value()
		case "model":
			u.model = s.value()
		case "speed":
			u.speed = s.value()
		case "service_tier":
			u.tier = s.value()
		case "inference_geo":
			u.geography = s.value()
		case "server_tool_use":
			u.server = s.value()
		case "iterations":
			u.iterations = s.value()
		}
	}
}

// tokenCounts decodes counts of tokens, and reports whether all are plausible.
func tokenCounts(values [6]value) (counts [6]int64, ok bool) {
	for i, v := range values {
		if counts[i], ok = v.count(maxTokens); !ok {
			return counts, false
		}
	}
	return counts, true
}

// tokens trusts the total of the writes over their split by lifetime, which a
// fork leaves standing when it zeroes the totals. Blanked reports that case.
func (u *claudeUsage) tokens() (usage Usage, blanked, ok bool) {
	n, ok := tokenCounts([6]value{u.input, u.write, u.read, u.output, u.write5m, u.write1h})
	write, split := n[1], n[4]+n[5]
	if !u.write.isSet() {
		write = split
	}
	long := min(n[5], write)
	usage = Usage{Input: n[0], CacheWrite5m: write - long, CacheWrite1h: long, CacheRead: n[2], Output: n[3]}
	return usage, usage == Usage{} && split > 0, ok
}

// request returns the figures of a request, without its identity. Passes is
// empty for a copy whose usage was blanked.
func (u *claudeUsage) request(model string) (Request, bool) {
	top, blanked, ok := u.tokens()
	if !ok || blanked {
		return Request{}, ok
	}
	r := Request{USOnly: u.geography.is("us")}
	switch {
	case u.speed.is("fast"):
		r.Tier = Fast
	case u.tier.is("batch"):
		r.Tier = Batch
	case u.tier.is("priority"):
		r.Tier = OtherTier
	}
	r.WebSearches, _ = u.server.get("web_search_requests").count(maxTokens)
	r.Passes, ok = u.passes(Pass{Model: model, Usage: top})
	return r, ok
}

// maxPasses is the most iterations that one response may have.
const maxPasses = 1000

// passes splits a response by its iterations. The top level repeats or sums the
// passes that answered; the others appear nowhere else.
func (u *claudeUsage) passes(top Pass) ([]Pass, bool) {
	var passes []Pass
	valid := true
	for raw := range u.iterations.items {
		if valid = valid && len(passes) < maxPasses; !valid {
			continue
		}
		var entry claudeUsage
		entry.scan(&scanner{b: raw})
		usage, _, ok := entry.tokens()
		valid = valid && ok
		if !entry.present {
			continue
		}
		if entry.write5m == nil && entry.write1h == nil && top.Usage.CacheWrite1h > top.Usage.CacheWrite5m {
			usage.CacheWrite5m, usage.CacheWrite1h = 0, usage.CacheWrite5m
		}
		pass := Pass{Model: top.Model, Usage: usage}
		if entry.model.isSet() {
			pass.Model = entry.model.text()
		}
		switch string(entry.kind.bytes()) {
		case "", "message":
		case "fallback_message":
			decline(passes)
			top.Model = pass.Model
		default:
			pass.Role = Aside
		}
		passes = append(passes, pass)
	}

	billed, answers := passes[:0], 0
	for _, pass := range passes {
		if pass.Role == Answer {
			answers++
		}
		if pass.Role != Declined || pass.Usage.Output > 0 {
			billed = append(billed, pass)
		}
	}
	if answers == 0 {
		return append(billed, top), valid
	}
	for i := range billed {
		if answers == 1 && billed[i].Role == Answer {
			billed[i] = top
		}
	}
	return billed, valid
}

// decline marks the attempts since the last fallback as declined.
func decline(passes []Pass) {
	for i := len(passes) - 1; i >= 0 && passes[i].Role != Declined; i-- {
		if passes[i].Role == Answer {
			passes[i].Role = Declined
		}
	}
}
