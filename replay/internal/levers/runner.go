package levers

import (
	"slices"
	"sync"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// runner runs replays, several at once.
type runner struct {
	// ledger lacks the threads whose results were not measured, which everyThread has too.
	ledger      *ledger.Ledger
	everyThread []*ledger.Thread
	settings    settings
	compressors int
	// lossless is set if the router drops no information.
	lossless bool
	lines    modelLines
	sessions *sessionSlots
	// compactions is what one costs with each agent.
	compactions map[agents.ID]compactionCost
	// levers are in the order in which their hooks run.
	levers []lever
	// workers has one element for each replay that is running.
	workers chan struct{}
	// baseline returns what was spent with nothing changed.
	baseline func() outcome
}

func newRunner(in Input, levers []lever) *runner {
	measured := in.Ledger.WithoutBackground()
	r := &runner{
		ledger:      measured,
		everyThread: in.Ledger.Threads,
		settings:    withDefaults(levers, in.Settings, in.Windows),
		compressors: in.Compressors,
		lossless:    in.Lossless,
		lines:       newModelLines(in.Prices),
		sessions:    newSessionSlots(measured.Threads),
		compactions: compactionCosts(measured.Threads),
		levers:      levers,
		workers:     make(chan struct{}, in.Workers),
	}
	r.baseline = sync.OnceValue(func() outcome { return r.spending(trial{threads: r.ledger.Threads}) })
	return r
}

// placeOf returns where a lever is in the table, or -1.
func (r *runner) placeOf(key summary.Lever) int {
	return slices.IndexFunc(r.levers, func(l lever) bool { return l.key == key })
}

// withWorker waits for a free worker, and does some work with it.
func (r *runner) withWorker(work func()) {
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	work()
}

// trial is one replay.
type trial struct {
	threads []*ledger.Thread
	choices []choice
	// withRework makes the agent fetch again what it needs of what a lever has taken, and
	// makes each client behave as it really does.
	withRework bool
}

// spending returns what would have been spent in a trial.
func (r *runner) spending(t trial) outcome {
	p := newReplayer(r, t)
	r.withWorker(func() {
		for _, thread := range t.threads {
			p.replayThread(thread)
		}
		p.repricer.Release()
	})
	return p.spent
}

// inBackground begins some work. The function that it returns waits for the answer.
func inBackground(work func() outcome) func() outcome {
	answer := sync.OnceValue(work)
	go answer()
	return answer
}

// start begins to work out what some levers save together, before rework.
func (r *runner) start(choices ...choice) func() outcome {
	return r.startTrial(trial{threads: r.ledger.Threads, choices: slices.Clone(choices)})
}

func (r *runner) startTrial(t trial) func() outcome {
	return inBackground(func() outcome { return r.spending(t).savingOn(r.baseline()) })
}

// saving is what some levers save together, before rework and after it.
type saving struct {
	before, after func() outcome
}

// startSaving begins both replays, or just one if the levers cause no rework.
func (r *runner) startSaving(choices ...choice) saving {
	s := saving{before: r.start(choices...)}
	s.after = s.before
	if slices.ContainsFunc(choices, func(c choice) bool { return r.levers[r.placeOf(c.key)].causesRework }) {
		s.after = r.startTrial(trial{threads: r.ledger.Threads, choices: slices.Clone(choices), withRework: true})
	}
	return s
}

func (r *runner) figures(s saving) summary.Saving {
	o := s.before()
	figures := summary.Saving{
		Saved:     summary.Dollars(o.total()),
		Main:      summary.Dollars(o.dollars[summary.MainThread]),
		Subagents: summary.Dollars(o.dollars[summary.Subagent]),
		Estimate:  r.sessions.all.estimate(s.after(), r.baseline()),
	}
	if o.redo != 0 {
		figures.Affected = o.affected
		figures.Redo = summary.Dollars(o.redo)
	}
	return figures
}

// outcome is the figures of one replay.
type outcome struct {
	// dollars is what was spent or saved by kind of thread, and bySession the same by slot.
	dollars   [summary.Subagent + 1]float64
	bySession []float64
	// affected and redo are as in summary.Saving.
	affected int64
	redo     float64
	// The prompts' tokens: all, those that were read, and all weighted by their rates
	// relative to uncached input.
	promptTokens, readTokens, effectiveTokens float64
	// occurrences has the cost of a habit in each session, if the replay is a habit's.
	occurrences occurrences
}

func (o outcome) total() float64 { return o.dollars[summary.MainThread] + o.dollars[summary.Subagent] }

// savingOn turns what was spent into how much less that is than another replay spent.
func (o outcome) savingOn(before outcome) outcome {
	o.bySession = slices.Clone(o.bySession)
	for kind, spent := range o.dollars {
		o.dollars[kind] = before.dollars[kind] - spent
	}
	for slot, spent := range o.bySession {
		o.bySession[slot] = before.bySession[slot] - spent
	}
	return o
}

// plus returns the dollars of two outcomes together.
func (o outcome) plus(other outcome) outcome {
	sum := outcome{dollars: o.dollars, bySession: slices.Clone(other.bySession)}
	for kind, dollars := range other.dollars {
		sum.dollars[kind] += dollars
	}
	for slot, dollars := range o.bySession {
		sum.bySession[slot] += dollars
	}
	return sum
}

func (o outcome) input() summary.Input {
	round := func(tokens float64) int64 { return int64(tokens + 0.5) }
	return summary.Input{Prompt: round(o.promptTokens), Read: round(o.readTokens), Effective: round(o.effectiveTokens)}
}
