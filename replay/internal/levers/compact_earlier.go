package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// measureWindows tries each window. The lever's figure is that of the best one after rework.
// Each of the combination's two figures has the window that is best for it.
func measureWindows(r *Runner) measurement {
	savings := map[int]saving{}
	for _, window := range r.Windows {
		savings[window] = r.startSaving(compactAt(window))
	}
	sweep := map[int]summary.Saving{}
	beforeRework := map[int]summary.Saving{}
	for window, s := range savings {
		sweep[window] = r.figures(s)
		beforeRework[window] = summary.Saving{Saved: sweep[window].Saved, Affected: sweep[window].Affected}
	}
	best := summary.BestWindow(beforeRework)
	m := r.measurementOf(compactAt(best), savings[best])
	m.candidates[0].afterRework = compactAt(summary.BestWindow(sweep)).change
	m.result.Sweep = sweep
	m.result.MeasuredOn = map[agents.ID]summary.Sample{}
	for agent := range r.sessions.byAgent {
		m.result.MeasuredOn[agent] = summary.Sample{Compactions: r.compactions[agent].measuredOn}
	}
	return m
}

func compactAt(window int) choice {
	return choice{summary.CompactEarlier, func(p *replayer) hooks {
		return hooks{changePrompt: func(r *ledger.Request, prompt, read float64) (float64, float64) {
			if prompt <= float64(window) || !p.canCompact(r, prompt) {
				return prompt, read
			}
			return p.compact(r, prompt, read)
		}}
	}}
}

// compactEachAt is compactAt where a window does not hold for every request.
func compactEachAt(window int, windowOf func(*ledger.Thread, *ledger.Request, int) int) choice {
	return choice{summary.CompactEarlier, func(p *replayer) hooks {
		return hooks{changePrompt: func(r *ledger.Request, prompt, read float64) (float64, float64) {
			if own := windowOf(p.recorded, r, window); own == 0 || prompt <= float64(own) || !p.canCompact(r, prompt) {
				return prompt, read
			}
			return p.compact(r, prompt, read)
		}}
	}}
}

// canCompact reports whether a prompt that is over the window is compacted.
func (p *replayer) canCompact(r *ledger.Request, prompt float64) bool {
	if r.StartsContext || r.Summarises {
		return false
	}
	if !p.withRework {
		return prompt >= 1.5*(p.startup(r)+float64(p.SummaryTokens))
	}
	// A real client compacts even if that gains next to nothing. But what is read again,
	// which the replay adds at once, takes some requests to arrive.
	justCompacted := p.compactedSize > 0 && p.index-p.compactedAt < requestsToReadAgain
	return !justCompacted || prompt-p.compactedSize > p.compactionCost().ReadAgain
}

// requestsToReadAgain is how soon after a compaction most of the reading again is done.
const requestsToReadAgain = 10

// compactionCost returns what a compaction costs in the current thread. Before rework it
// is a summary and nothing else.
func (p *replayer) compactionCost() sessions.Rework {
	if p.withRework {
		return p.compactions[p.thread.Agent].Rework
	}
	size := float64(p.SummaryTokens)
	return sessions.Rework{SummaryOutput: size, Afterwards: size, StartupRead: 1}
}

// payForSummary pays for the call that summarises a prompt.
func (p *replayer) payForSummary(r *ledger.Request, prompt, read, output float64) {
	if share := p.client.RetoldShare; share > 0 && p.withRework {
		prompt, read = share*max(0, prompt-p.startup(r)), 0
	}
	p.pay(r, prompt, read, output)
}

// compact pays for a summary call. It returns the prompt and the cache read that the request
// itself then has. What is read again is there from then on.
func (p *replayer) compact(r *ledger.Request, prompt, read float64) (newPrompt, newRead float64) {
	rework := p.compactionCost()
	p.payForSummary(r, prompt, read, rework.SummaryOutput)
	p.extraRequests += rework.ExtraRequests
	p.compactedSize = min(prompt, p.startup(r)+rework.Afterwards+rework.ReadAgain)
	p.compactedAt = p.index
	p.compactedTokens = float64(r.Prompt())
	p.compactedResults = p.results.len()
	p.affected++
	if cachesNothing(r) {
		return p.compactedSize, 0
	}
	return p.compactedSize, min(p.compactedSize, rework.StartupRead*p.startup(r))
}
