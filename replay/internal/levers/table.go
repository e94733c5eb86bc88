package levers

import (
	"sync"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// table has every lever but the combination of them. Where several are replayed
// together, their hooks run in this order.
var table = []lever{
	{key: summary.Compress, measure: measureCompress, causesRework: true},
	{key: summary.Dedupe, replay: referToCopies},
	{key: summary.LineNumbers, replay: numberFewerLines},
	{key: summary.OutputCap, replay: capShellOutput, causesRework: true},
	{key: summary.ClearStale, replay: clearStale, causesRework: true},
	{key: summary.CompactEarlier, measure: measureWindows, causesRework: true},
	{key: summary.TTL5m, replayIn: cacheFor(5 * time.Minute)},
	{key: summary.TTL1h, replayIn: cacheFor(time.Hour)},
	{key: summary.KeepAlive, replay: pingWhileIdle},
	{key: summary.TrimPrefix, measure: measureTrim},
	{key: summary.NewerModel, replay: useNewestModels},
	{key: summary.SubagentModel, replay: useSmallerSubagents},
	{key: summary.CheaperLine, replay: useCheaperLine},
	{key: summary.LowerEffort, replay: lowerEachEffort},
	{key: summary.StandardTier, replay: useStandardTier},
	{key: summary.CompactBeforeBreak, replay: compactWhileWarm, causesRework: true},
	{key: summary.Polling, replay: avoid(summary.Polling)},
	{key: summary.BatchEdits, replay: avoid(summary.BatchEdits)},
	{key: summary.ModelSwitching, replay: keepOneModel},
	{key: summary.FailedCalls, replay: avoid(summary.FailedCalls)},
	{key: summary.ToolLoading, replay: avoid(summary.ToolLoading)},
	{key: summary.NoisyCommands, replay: avoid(summary.NoisyCommands)},
	{key: summary.WholeReads, replay: avoid(summary.WholeReads)},
}

// lever is how one change of habit or setting is replayed. It has one of replay, replayIn and measure.
type lever struct {
	key summary.Lever
	// causesRework is set if the replay differs with trial.withRework.
	causesRework bool

	// replay is what the lever does to a replay. A lever that is set for each kind of
	// thread on its own has replayIn instead.
	replay   change
	replayIn func(summary.ThreadKind) change
	// measure takes the place of one plain replay, for a lever that has more figures.
	measure func(*Runner) measurement
}

// Levers replays each lever alone, and then those that pay together. The results lack the
// ratios that package summary derives.
func (r *Runner) Levers() map[summary.Lever]summary.LeverResult {
	measurements := make([]measurement, len(table))
	var work sync.WaitGroup
	for i, l := range table {
		work.Go(func() { measurements[i] = l.measureAlone(r) })
	}
	work.Wait()

	results := map[summary.Lever]summary.LeverResult{}
	var candidates []candidate
	for i, l := range table {
		results[l.key] = measurements[i].result
		candidates = append(candidates, measurements[i].candidates...)
	}
	results[summary.Combined] = combine(r, candidates)
	return results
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

func (l lever) measureAlone(r *Runner) measurement {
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
func (r *Runner) measurementOf(chosen choice, s saving) measurement {
	return measurement{
		result:     summary.LeverResult{Saving: r.figures(s)},
		candidates: []candidate{{choice: chosen, in: summary.Threads{Main: true, Subagents: true}, savedAlone: s.before().Total()}},
	}
}

func (l lever) measureByKindOfThread(r *Runner) measurement {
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

// hooks are the points at which a lever can change a replay, in the order in which
// a request meets them. A lever sets those that it needs. A result's size is in
// counted tokens, and a prompt's in billed tokens.
type hooks struct {
	// reprice returns the terms of a thread's request, given what they would be.
	reprice func(t *ledger.Thread, s ledger.Substitute) ledger.Substitute
	// startContext is called with the first request of each context.
	startContext func(r *ledger.Request)

	// rewriteResult returns the size of an entering result with all its lines still in
	// it. Size is what earlier levers have left of it.
	rewriteResult func(result *ledger.Result, size float64) float64
	// cutResult returns the size of a rewritten result once lines are cut from it.
	cutResult func(result *ledger.Result, size float64) float64
	// referToEarlier returns the size of a rewritten result that refers to earlier
	// results in place of repeating them. It returns false if it cannot.
	referToEarlier func(result *ledger.Result, size float64) (float64, bool)

	// keepWarm is called for the gap after a request, whose prompt had some size. It
	// returns how much longer that request's cache entry lasts. Billed says whether to pay.
	keepWarm func(last *ledger.Request, prompt float64, gap time.Duration, billed bool) time.Duration
	// editContext may change the results that are in the context before a request is sent.
	editContext func(r *ledger.Request)
	// changePrompt returns the request's prompt and cache read, given what they would be.
	changePrompt func(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64)
	// afterRequest is called once the request has been paid for.
	afterRequest func(r *ledger.Request)
}
