package opencode

import (
	"regexp"
	"strconv"
	"strings"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// counts is the tokens of one request, as the client saves them.
type counts struct{ input, output, reasoning, read, write, total int64 }

// countsOf reports false if a count is impossible.
func countsOf(tokens jsonl.Value) (counts, bool) {
	var input, output, reasoning, cache, total, read, write jsonl.Value
	tokens.Pick([]string{"input", "output", "reasoning", "cache", "total"}, &input, &output, &reasoning, &cache, &total)
	cache.Pick([]string{"read", "write"}, &read, &write)
	var n jsonl.TokenCounts
	c := counts{input: n.Decode(input), output: n.Decode(output), reasoning: n.Decode(reasoning), read: n.Decode(read), write: n.Decode(write)}
	c.total, _ = total.Count(5 * sessions.MaxTokens) // It only says where the reasoning is counted.
	return c, !n.Invalid
}

func (c counts) prompt() int64 { return c.input + c.read + c.write }

func (c counts) isEmpty() bool { return c.input+c.output+c.reasoning+c.read+c.write == 0 }

// idAt returns the ID of a request that began at some time. A fork gives its copies new ids, and
// an upgrade drops the total, but both keep the time and these counts.
func (c counts) idAt(created int64) sessions.ID {
	return sessions.HashNumbers(created, c.input, c.output, c.reasoning, c.read, c.write).Within(sessions.IDOf(name))
}

// beforeSeparateReasoning matches the versions before 1.4, which took the output from the provider as it came.
var beforeSeparateReasoning = regexp.MustCompile(`^(?:0\.[1-9]|1\.[0-3]\.)`)

// outputHoldsReasoning reports whether a response's reasoning is counted in its output too. The
// total tells. Where there is none, the version does, except that Gemini never counts it there.
func (r *reporter) outputHoldsReasoning(m *message, c counts) bool {
	switch {
	case c.reasoning == 0 || c.reasoning > c.output:
		return false
	case c.total > 0:
		return c.total == c.input+c.output+c.read+c.write
	}
	return !m.isNativeTo2() && beforeSeparateReasoning.MatchString(r.version) && !strings.Contains(m.model.Text(), "gemini")
}

// vendorOf returns the vendor whose own service a provider is, or zero.
func vendorOf(provider string) cost.Vendor {
	for vendor, own := range settings.Providers {
		if own == provider {
			return vendor
		}
	}
	return 0
}

// request returns the request of a message, or of one of its steps.
func (r *reporter) request(m *message, id sessions.ID, c counts, recorded jsonl.Value) sessions.Request {
	// The client asks for no longer lifetime than the default one.
	usage := cost.Usage{Input: c.input, CacheWrite5m: c.write, CacheRead: c.read, Output: c.output}
	if !r.outputHoldsReasoning(m, c) {
		usage.Output += c.reasoning
	}
	model, provider := jsonl.Name(m.model), jsonl.Name(m.provider)
	request := sessions.Request{
		ID:            id,
		Passes:        []sessions.Pass{{Model: model, Usage: usage}},
		Provider:      vendorOf(provider),
		ThirdParty:    vendorOf(provider) == 0,
		IsLocal:       cost.IsLocal(provider, model),
		Stopped:       true,
		Compacts:      m.kind == "compaction" || m.summary.IsTrue(),
		Effort:        effortOf(m.variant),
		Thinking:      sessions.NoThinking,
		Skill:         r.skill,
		ClientVersion: r.version,
	}
	request.RecordedUSD, _ = strconv.ParseFloat(string(recorded), 64) // What is no number is no cost.
	if c.reasoning > 0 {
		request.Thinking = sessions.ThinkingCounted
		request.ThinkingTokens = c.reasoning
	} else if m.has("reasoning") {
		request.Thinking = sessions.ThinkingSeen
	}
	return request
}

// effortOf reads a model's variant, which is the client's word for an effort.
func effortOf(variant jsonl.Value) sessions.Effort {
	if !variant.IsSet() || variant.Is("default") {
		return sessions.DefaultEffort
	}
	return sessions.EffortNamed(variant.Text())
}

// step is one request of a message, with the parts that it wrote.
type step struct {
	tokens, cost jsonl.Value
	parts        []*part
}

// steps is nearly always one. Old clients made all the requests of a turn in one message, which
// then has the tokens of the last alone.
func (m *message) steps() []step {
	var steps []step
	start := 0
	for i, p := range m.parts {
		if p.kind == "step-finish" && p.tokens.IsObject() {
			steps = append(steps, step{p.tokens, p.cost, m.parts[start : i+1]})
			start = i + 1
		}
	}
	if c, _ := countsOf(m.tokens); len(steps) == 0 || len(steps) == 1 && !c.isEmpty() {
		return []step{{m.tokens, m.cost, m.parts}}
	}
	return append(steps, step{parts: m.parts[start:]})
}
