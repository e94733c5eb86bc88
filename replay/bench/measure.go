package bench

import (
	"context"
	"slices"
	"strings"
	"time"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
	"session-replay/replay/summary"
)

// timedRuns is how many runs are timed, after one that warms up.
const timedRuns = 5

// Contender is a compressor with its name in the results.
type Contender struct {
	Name string
	compressor.Compressor
}

// Router returns our router as a contender, named "router" or "lossless".
func Router(lossless bool) Contender {
	name := "router"
	if lossless {
		name = "lossless"
	}
	return Contender{name, &ownRouter{router.Router{Lossless: lossless}}}
}

type ownRouter struct{ router.Router }

func (r *ownRouter) Compress(_ context.Context, tool, command string, text []byte) ([]byte, error) {
	return r.Router.Compress(router.For(tool, command), text).Text, nil
}

func (*ownRouter) Close() error { return nil }

// Measure gives every sample to each contender, and closes them. With a Model it
// also asks the model each sample's question.
// The only errors are the context's and the model's.
func Measure(ctx context.Context, c Corpus, contenders []Contender, model *Model) (Results, error) {
	results := Results{Seed: c.Seed, Digest: c.Digest(), Session: shapeOf(c)}
	counter := tokens.NewCL100K()
	var outputs [][]string
	for _, contender := range contenders {
		run := Run{Compressor: contender.Name, Digest: results.Digest}
		attempts := compressAll(ctx, c, contender)
		var texts []string
		for i, s := range c.Samples {
			run.Samples = append(run.Samples, score(s, attempts[i], counter))
			texts = append(texts, attempts[i].text)
		}
		run.Totals = totals(run.Samples)
		run.Bills = bill(results.Session, run.Samples)
		results.Runs = append(results.Runs, run)
		outputs = append(outputs, texts)
	}
	if model == nil || ctx.Err() != nil {
		return results, ctx.Err()
	}
	answers, err := model.askAll(ctx, c, outputs)
	for i := range answers {
		results.Runs[i].Answers = &answers[i]
	}
	return results, err
}

// attempt is a compressor's first answer for a sample, and the times of the rest.
// Without times it has failed, and the text is the sample's own.
type attempt struct {
	text  string
	times []time.Duration
}

// compressAll also closes the contender. If that fails, none of its answers can be trusted.
func compressAll(ctx context.Context, c Corpus, contender Contender) []attempt {
	attempts := make([]attempt, len(c.Samples))
	for i, s := range c.Samples {
		attempts[i] = compressSample(ctx, s, contender)
	}
	if contender.Close() != nil {
		for i, s := range c.Samples {
			attempts[i] = attempt{text: s.Text}
		}
	}
	return attempts
}

func compressSample(ctx context.Context, s Sample, contender Contender) (t attempt) {
	for run := range 1 + timedRuns {
		text := []byte(s.Text)
		start := time.Now()
		out, err := contender.Compress(ctx, s.Tool, s.Command, text)
		took := time.Since(start)
		switch {
		case err != nil:
			return attempt{text: s.Text}
		case run == 0:
			t.text = string(out)
		default:
			t.times = append(t.times, took)
		}
	}
	return t
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// score counts a fact as kept if it is literally there, apart from white space.
func score(s Sample, t attempt, counter tokens.Counter) Score {
	out := Score{
		Name:        s.Name,
		Group:       s.Group,
		Kind:        s.Kind,
		Why:         s.Why,
		Samples:     1,
		Facts:       len(s.Facts),
		Tokens:      counter.Count([]byte(s.Text)),
		TokensAfter: counter.Count([]byte(t.text)),
		Latency:     latencyOf(t.times),
		times:       t.times,
	}
	kept := withoutSpace(t.text)
	for _, fact := range s.Facts {
		if !strings.Contains(kept, withoutSpace(fact)) {
			out.Lost = append(out.Lost, fact)
		}
	}
	out.FactsKept = out.Facts - len(out.Lost)
	if t.times == nil {
		out.Failures = 1
	}
	if s.Exact {
		out.Exact = 1
	}
	if s.Exact && t.text != s.Text {
		out.Violations = 1
	}
	return out
}

// totals returns the sums of Run.Totals, in their order.
func totals(scores []Score) (all []Score) {
	total := func(group Group, kind Kind) {
		sum := Score{Group: group, Kind: kind}
		for _, s := range scores {
			if (group == "" || s.Group == group) && (kind == "" || s.Kind == kind) {
				sum.add(s)
			}
		}
		sum.Latency = latencyOf(sum.times)
		if sum.Samples > 0 || group == "" {
			all = append(all, sum)
		}
	}
	for _, group := range []Group{agentGroup, scenarioGroup, awkwardGroup} {
		for _, kind := range slices.Concat(allKinds, []Kind{""}) {
			total(group, kind)
		}
	}
	total("", "")
	return all
}

// shapeOf makes a corpus one session: a first request with the system prompt
// alone, and one more for each result.
func shapeOf(c Corpus) Shape {
	return Shape{Model: "claude-sonnet-5-5", SystemPrompt: 20_000, Answer: 50, Requests: 1 + len(c.Samples)}
}

// bill prices the session with the samples as they were, and as they were compressed.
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
