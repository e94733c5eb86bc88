package bench

import (
	"context"
	"slices"
	"strings"
	"time"

	"session-replay/replay"
	"session-replay/replay/bench/internal/samples"
	"session-replay/replay/internal/tokens"
	"session-replay/replay/router"
)

// timedRuns follow one that warms up.
const timedRuns = 5

// Contender is a compressor with its name in the results.
type Contender struct {
	Name string
	replay.Compressor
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
// also asks that each sample's question. The only errors are the context's and the model's.
func Measure(ctx context.Context, c Corpus, contenders []Contender, model *Model) (Results, error) {
	results := Results{Seed: c.Seed, Digest: c.Digest(), Session: shapeOf(c)}
	counter := tokens.NewCL100K()
	var outputs [][]string
	for _, contender := range contenders {
		run := Run{Compressor: contender.Name, Digest: results.Digest}
		trials := try(ctx, c, contender)
		var texts []string
		for i, s := range c.Samples {
			run.Samples, texts = append(run.Samples, score(s, trials[i], counter)), append(texts, trials[i].text)
		}
		run.Totals, run.Bills = totals(run.Samples), bill(results.Session, run.Samples)
		results.Runs, outputs = append(results.Runs, run), append(outputs, texts)
	}
	if model == nil || ctx.Err() != nil {
		return results, ctx.Err()
	}
	answers, err := model.examine(ctx, c, outputs)
	for i := range answers {
		results.Runs[i].Answers = &answers[i]
	}
	return results, err
}

// trial is a compressor's first answer for a sample, and the times of the rest.
// Without times it has failed, and the text is the sample's own.
type trial struct {
	text  string
	times []time.Duration
}

func try(ctx context.Context, c Corpus, contender Contender) []trial {
	trials := make([]trial, len(c.Samples))
	for i, s := range c.Samples {
		trials[i] = tryOne(ctx, s, contender)
	}
	if contender.Close() != nil {
		for i, s := range c.Samples {
			trials[i] = trial{text: s.Text}
		}
	}
	return trials
}

func tryOne(ctx context.Context, s Sample, contender Contender) (t trial) {
	for run := range 1 + timedRuns {
		text := []byte(s.Text)
		start := time.Now()
		out, err := contender.Compress(ctx, s.Tool, s.Command, text)
		switch took := time.Since(start); {
		case err != nil:
			return trial{text: s.Text}
		case run == 0:
			t.text = string(out)
		default:
			t.times = append(t.times, took)
		}
	}
	return t
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func score(s Sample, t trial, counter tokens.Counter) Score {
	out := Score{
		Name: s.Name, Group: s.Group, Kind: s.Kind, Why: s.Why, Samples: 1, Facts: len(s.Facts),
		Tokens: counter.Count([]byte(s.Text)), TokensAfter: counter.Count([]byte(t.text)), Latency: latencyOf(t.times), times: t.times,
	}
	kept := withoutSpace(t.text)
	for _, fact := range s.Facts {
		if !strings.Contains(kept, withoutSpace(fact)) {
			out.Lost = append(out.Lost, fact)
		}
	}
	if out.FactsKept = out.Facts - len(out.Lost); t.times == nil {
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

func totals(scores []Score) (all []Score) {
	total := func(group Group, kind Kind) {
		sum := Score{Group: group, Kind: kind}
		for _, s := range scores {
			if (group == "" || s.Group == group) && (kind == "" || s.Kind == kind) {
				sum.add(s)
			}
		}
		if sum.Latency = latencyOf(sum.times); sum.Samples > 0 || group == "" {
			all = append(all, sum)
		}
	}
	for _, group := range []Group{samples.Agent, samples.Scenario, samples.Awkward} {
		for _, kind := range slices.Concat(samples.Kinds, []Kind{""}) {
			total(group, kind)
		}
	}
	total("", "")
	return all
}
