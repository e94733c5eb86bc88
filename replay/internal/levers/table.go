package levers

import "session-replay/replay/summary"

// table has every lever but the combination of them. Where several are replayed
// together, their hooks run in this order.
var table = []lever{
	compress,
	dedupe,
	lineNumbers,
	outputCap,
	clearStale,
	compactEarlier,
	ttl5m,
	ttl1h,
	keepAlive,
	trimPrefix,
	newerModel,
	subagentModel,
	standardTier,
	compactBeforeBreak,
	polling,
	batchEdits,
	modelSwitches,
}

// lever is all that is known of one change of habit or setting.
type lever struct {
	key summary.Lever
	// title names it for people.
	title      string
	parameters []parameter
	// describe says in a sentence or two what to do.
	describe func(wording) string
	// isPrice is set if the figure is what something costs, and no saving that can be had.
	isPrice bool
	// causesRework is set if the replay differs with trial.withRework.
	causesRework bool

	// replay is what the lever does to a replay. A lever that is set for each kind of
	// thread on its own has replayIn instead.
	replay   change
	replayIn func(summary.ThreadKind) change
	// measure takes the place of one plain replay, for a lever that has more figures.
	measure func(*runner) measurement
}

// change applies a lever to a new replayer. It can read the replayer's settings, and
// it returns the hooks that the replayer is to call.
type change func(*replayer) hooks

// choice is a lever with all its values chosen.
type choice struct {
	key    summary.Lever
	change change
}

// measurement is what a lever saves alone, and what it offers to the combination.
type measurement struct {
	result     summary.LeverResult
	candidates []candidate
}

func (l lever) measureAlone(r *runner) measurement {
	switch {
	case l.measure != nil:
		return l.measure(r)
	case l.replayIn != nil:
		return l.measureByKindOfThread(r)
	}
	chosen := choice{l.key, l.replay}
	return r.measurementOf(chosen, r.startSaving(chosen))
}

// measurementOf is for a lever that applies to both kinds of thread alike.
func (r *runner) measurementOf(chosen choice, s saving) measurement {
	return measurement{
		result:     summary.LeverResult{Saving: r.figures(s)},
		candidates: []candidate{{choice: chosen, in: summary.Threads{Main: true, Subagents: true}, savedAlone: s.before().total()}},
	}
}

func (l lever) measureByKindOfThread(r *runner) measurement {
	inMain := choice{l.key, l.replayIn(summary.MainThread)}
	inSubagents := choice{l.key, l.replayIn(summary.Subagent)}
	s := r.startSaving(inMain, inSubagents)
	o := s.before()
	return measurement{
		result: summary.LeverResult{Saving: r.figures(s)},
		candidates: []candidate{
			{choice: inMain, in: summary.Threads{Main: true}, savedAlone: o.dollars[summary.MainThread]},
			{choice: inSubagents, in: summary.Threads{Subagents: true}, savedAlone: o.dollars[summary.Subagent]},
		},
	}
}
