package replay

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

func rounded(f float64) float64 { return math.Round(f*1e4) / 1e4 }

func inputOf(in levers.Input) Input {
	return Input{Prompt: int64(in.Prompt + 0.5), Read: int64(in.Read + 0.5), Effective: int64(in.Effective + 0.5)}
}

func savingOf(lever Lever, s levers.Saving) Saving {
	out := Saving{Saved: Dollars(s.Total()), Main: Dollars(s.ByKind[requests.Main]), Subagents: Dollars(s.ByKind[requests.Subagent])}
	if lever != levers.Combined && s.Redo != 0 {
		out.Affected, out.Redo = s.Affected, Dollars(s.Redo)
	}
	return out
}

// advise adds the sections that take whole requests.
func (l *ledger) advise(s *Summary, opts Options) {
	threads, parts, misses := l.threads, l.analysis.Parts, l.analysis.Misses
	parts[requests.SideCalls] = l.sideCalls
	s.Attribution = attribution(parts, s)

	s.CacheMisses = map[ThreadKind]map[MissCause]Misses{}
	for kind, byCause := range misses {
		s.CacheMisses[ThreadKind(kind)] = map[MissCause]Misses{}
		for cause, m := range byCause {
			if m.Count > 0 {
				s.CacheMisses[ThreadKind(kind)][MissCause(cause)] = Misses{m.Count, m.Tokens, Dollars(m.Dollars)}
			}
		}
	}
	s.Backtest = map[sessions.Agent]Backtest{}
	var backtest sync.WaitGroup
	backtest.Go(func() {
		for agent, score := range requests.Backtest(threads) {
			s.Backtest[agent] = Backtest{score.Requests, score.Matched, Dollars(score.Recorded), Dollars(score.Emulated)}
		}
	})
	if opts.Jobs == 1 {
		backtest.Wait()
	}
	addLevers(s, threads, opts)
	backtest.Wait()
}

// attribution completes the parts, and rounds them so that they add up as written.
// Results that Unscaled charges beyond their room are taken from the other parts.
func attribution(parts requests.Parts, s *Summary) map[Source]Dollars {
	micros := func(d Dollars) float64 { return math.Round(float64(d) * 1e6) }
	rest := max(0, micros(s.Bill.Total)-micros(s.Bill.Output)-micros(s.Total.Cost))
	if parts.Sum() <= 0 {
		parts[requests.Unexplained] = 1
	}
	factor := rest / parts.Sum()
	for source, part := range parts {
		parts[source] = math.Floor(max(0, part*factor) + 1e-3)
	}
	parts[slices.Index(parts[:], slices.Max(parts[:]))] += rest - parts.Sum()
	out := map[Source]Dollars{}
	for source, part := range parts {
		out[Source(source)] = Dollars(part / 1e6)
	}
	out[requests.ToolResults], out[requests.Output] = s.Total.Cost, s.Bill.Output
	return out
}

func addLevers(s *Summary, threads []*requests.Thread, opts Options) {
	set, windows := DefaultLevers()
	given := opts.Levers
	set = LeverSettings{
		cmp.Or(given.OutputCap, set.OutputCap), cmp.Or(given.StaleAfter, set.StaleAfter), cmp.Or(given.ClearBatch, set.ClearBatch),
		cmp.Or(given.SummaryTokens, set.SummaryTokens), cmp.Or(given.Pings, set.Pings),
	}
	if len(opts.Windows) > 0 {
		windows = slices.Compact(slices.Sorted(slices.Values(opts.Windows)))
	}
	o := levers.Replay(threads, levers.Settings(set), windows, len(opts.Compressors), opts.Jobs)

	s.LeverSettings, s.Levers = &set, map[Lever]LeverResult{}
	for i, saving := range o.Levers {
		lever := Lever(i)
		r := LeverResult{Saving: savingOf(lever, saving)}
		switch lever {
		case levers.Compress:
			r.Input = &InputComparison{inputOf(o.Raw), inputOf(saving.Input), inputOf(o.Deduped), nil}
			if len(o.Compressors) > 0 {
				r.Compressors, r.Input.Compressors = map[CompressorNumber]Saving{}, map[CompressorNumber]Input{}
			}
			for n, c := range o.Compressors {
				r.Compressors[CompressorNumber(1+n)], r.Input.Compressors[CompressorNumber(1+n)] = savingOf(lever, c), inputOf(c.Input)
			}
		case levers.CompactEarlier:
			r.Sweep = map[int]Saving{}
			for n, window := range windows {
				r.Sweep[window] = savingOf(lever, o.Sweep[n])
			}
		case levers.TrimPrefix:
			r.PerThousand = new(Dollars(o.PerThousand))
		case levers.Combined:
			r.Includes = map[Lever]Threads{}
			for included, kinds := range o.Included {
				r.Includes[included] = Threads{slices.Contains(kinds, requests.Main), slices.Contains(kinds, requests.Subagent)}
			}
		}
		r.settle(lever)
		s.Levers[lever] = r
	}
}
