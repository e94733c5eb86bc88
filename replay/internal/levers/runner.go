package levers

import (
	"slices"
	"sync"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// A Runner replays one ledger, in several ways at once.
type Runner struct {
	// Ledger lacks the threads whose results were not measured.
	Ledger *ledger.Ledger
	Parameters
	Lines Lines

	compressors int
	// lossless is set if the router drops no information.
	lossless bool
	sessions *sessionSlots
	// compactions is what one costs with each agent.
	compactions map[agents.ID]compactionCost
	// levers are in the order in which their hooks run.
	levers []lever
	// workers has one element for each replay that is running.
	workers chan struct{}
	// baseline returns what was spent with nothing changed.
	baseline func() Outcome
	repeats  func() *ledger.Repeats
}

// NewRunner prepares the replays of a ledger.
func NewRunner(in Input) *Runner {
	measured := in.Ledger.WithoutBackground()
	r := &Runner{
		Ledger:      measured,
		Parameters:  parametersOf(in),
		compressors: in.Compressors,
		lossless:    in.Lossless,
		Lines:       in.Prices.Newest(),
		sessions:    newSessionSlots(measured.Threads),
		compactions: compactionCosts(measured.Threads),
		levers:      table,
		workers:     make(chan struct{}, in.Workers),
		repeats:     sync.OnceValue(measured.Repeats),
	}
	r.baseline = sync.OnceValue(func() Outcome { return r.spending(trial{threads: r.Ledger.Threads}) })
	return r
}

// Samples returns the sessions of each agent that has a bill.
func (r *Runner) Samples() map[agents.ID]*Sample { return r.sessions.byAgent }

// GivesRanges reports whether all the agents together have enough sessions for a range.
func (r *Runner) GivesRanges() bool { return r.sessions.all.GivesRange() }

// CompactionsMeasured returns how many of an agent's own the rework was measured on, or zero.
func (r *Runner) CompactionsMeasured(agent agents.ID) int64 { return r.compactions[agent].measuredOn }

// placeOf returns where a lever is in the table, or -1.
func (r *Runner) placeOf(key summary.Lever) int {
	return slices.IndexFunc(r.levers, func(l lever) bool { return l.key == key })
}

// trial is one replay.
type trial struct {
	threads []*ledger.Thread
	// terms and lifetimes are as in Setup. They come before those of the choices.
	terms     []Terms
	lifetimes Lifetimes
	choices   []choice
	// withRework makes the agent fetch again what it needs of what a lever has taken, and
	// makes each client behave as it really does.
	withRework bool
}

// spending returns what would have been spent in a trial.
func (r *Runner) spending(t trial) Outcome {
	p := newReplayer(r, t)
	r.workers <- struct{}{}
	defer func() { <-r.workers }()
	repricer := p.newRepricer()
	defer repricer.Release()
	for _, thread := range t.threads {
		p.replayThread(thread, repricer.Reprice(thread))
	}
	return p.spent
}

// InBackground begins some work. The function that it returns waits for the answer.
func InBackground[T any](work func() T) func() T {
	answer := sync.OnceValue(work)
	go answer()
	return answer
}

// start begins to work out what some levers save together, before rework.
func (r *Runner) start(choices ...choice) func() Outcome {
	return r.startTrial(trial{threads: r.Ledger.Threads, choices: slices.Clone(choices)})
}

func (r *Runner) startTrial(t trial) func() Outcome {
	return InBackground(func() Outcome { return r.spending(t).SavingOn(r.baseline()) })
}

// saving is what some levers save together, before rework and after it.
type saving struct {
	before, after func() Outcome
}

// startSaving begins both replays, or just one if the levers cause no rework.
func (r *Runner) startSaving(choices ...choice) saving {
	s := saving{before: r.start(choices...)}
	s.after = s.before
	if slices.ContainsFunc(choices, func(c choice) bool { return r.levers[r.placeOf(c.key)].causesRework }) {
		s.after = r.startTrial(trial{threads: r.Ledger.Threads, choices: slices.Clone(choices), withRework: true})
	}
	return s
}

func (r *Runner) figures(s saving) summary.Saving {
	o := s.before()
	figures := summary.Saving{
		Saved:     summary.Dollars(o.Total()),
		Main:      summary.Dollars(o.dollars[summary.MainThread]),
		Subagents: summary.Dollars(o.dollars[summary.Subagent]),
		Estimate:  r.sessions.all.Estimate(s.after(), r.baseline()),
	}
	if o.redo != 0 {
		figures.Affected = o.affected
		figures.Redo = summary.Dollars(o.redo)
	}
	return figures
}

// An Outcome is the figures of one replay.
type Outcome struct {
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

// Total returns the dollars of all threads.
func (o Outcome) Total() float64 { return o.dollars[summary.MainThread] + o.dollars[summary.Subagent] }

// SavingOn turns what was spent into how much less that is than another replay spent.
func (o Outcome) SavingOn(before Outcome) Outcome {
	o.bySession = slices.Clone(o.bySession)
	for kind, spent := range o.dollars {
		o.dollars[kind] = before.dollars[kind] - spent
	}
	for slot, spent := range o.bySession {
		o.bySession[slot] = before.bySession[slot] - spent
	}
	return o
}

// Plus returns the dollars and the occurrences of two outcomes together.
func (o Outcome) Plus(other Outcome) Outcome {
	sum := Outcome{dollars: o.dollars, bySession: slices.Clone(other.bySession)}
	for kind, dollars := range other.dollars {
		sum.dollars[kind] += dollars
	}
	for slot, dollars := range o.bySession {
		sum.bySession[slot] += dollars
	}
	sum.occurrences = o.occurrences.plus(other.occurrences)
	return sum
}

func (o Outcome) input() summary.Input {
	round := func(tokens float64) int64 { return int64(tokens + 0.5) }
	return summary.Input{Prompt: round(o.promptTokens), Read: round(o.readTokens), Effective: round(o.effectiveTokens)}
}
