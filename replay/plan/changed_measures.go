package plan

import (
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Measure compares the thing that a change aims at, where no replay can undo that change. It
// is the tokens of thinking in a request, or else the times that a habit shows in a hundred.
type Measure struct {
	Before float64 `json:"before" figure:"ratio"`
	After  float64 `json:"after" figure:"ratio"`
	// SessionsBefore and SessionsAfter are those that it rests on.
	SessionsBefore int64 `json:"sessions_before" figure:"count"`
	SessionsAfter  int64 `json:"sessions_after" figure:"count"`
	// Low and High are the 90% range of the change, as a share of Before. They are nil with too few sessions.
	Low  *float64 `json:"low_change,omitzero" figure:"ratio"`
	High *float64 `json:"high_change,omitzero" figure:"ratio"`
	// IsClear is set if there is a range, and it does not include zero.
	IsClear bool `json:"clear"`
	// IsEstimated is set if some of the thinking has no recorded count.
	IsEstimated bool `json:"estimated,omitzero"`
	// HasOtherModel is set if the model changed too, which may be the cause.
	HasOtherModel bool `json:"other_model,omitzero"`
}

// measure compares a rate, for some number of requests. A session without requests does not count.
func (p *project) measure(requests float64, rateOf func(*sessionPart) levers.Rate) *Measure {
	side := func(parts []*sessionPart) (rates []levers.Rate, mean float64) {
		for _, s := range parts {
			if rate := rateOf(s); rate.Requests > 0 {
				rates = append(rates, rate)
			}
		}
		all := levers.SumOfRates(rates)
		return rates, summary.Ratio(requests * all.Amount / max(1, all.Requests))
	}
	m := new(Measure)
	earlier := p.recentEarlier()
	var before, after []levers.Rate
	before, m.Before = side(earlier)
	after, m.After = side(p.after)
	m.SessionsBefore = int64(len(before))
	m.SessionsAfter = int64(len(after))
	if low, high, ok := levers.RangeOfChange(before, after); ok && m.Before > 0 {
		m.Low = new(summary.Ratio(low))
		m.High = new(summary.Ratio(high))
		m.IsClear = low > 0 || high < 0
	}
	from, _ := commonest(earlier, mainModel)
	to, _ := commonest(p.after, mainModel)
	m.HasOtherModel = len(before) > 0 && len(after) > 0 && from != to
	return m
}

// recentEarlier returns the sessions of the last days before the change, or the newest few if those are more.
func (p *project) recentEarlier() []*sessionPart {
	all := p.newestEarlier()
	for i := recentSessions; i < len(all); i++ {
		if all[i].last.Time().AddDate(0, 0, recentDays).Before(all[0].last.Time()) {
			return all[:i]
		}
	}
	return all
}

// effortOf returns a request's level where its client's default is known, and otherwise what
// is recorded. An old client that records nothing may have had another default.
func (p *project) effortOf(r request) sessions.Effort {
	if r.Effort == sessions.DefaultEffort && r.Price != nil {
		return max(r.Effort, p.client().Efforts.Level(r.Effort, r.Price))
	}
	return r.Effort
}

func (p *project) effortIn(s *sessionPart) (Setting, bool) {
	effort, _ := usualIn(s, summary.MainThread, p.effortOf)
	return Setting{Effort: effort}, effort != sessions.UnknownEffort
}

// effortChange compares the efforts of the main threads.
func (p *project) effortChange() []Change {
	from, before := commonest(p.before, p.effortIn)
	to, after := commonest(p.after, p.effortIn)
	if !before.holds() || !after.holds() || from == to {
		return nil
	}
	c := p.newChange(summary.LowerEffort, before.of(from), after.of(to))
	c.Measure = p.thinking(func(*sessionPart, request) bool { return true })
	return []Change{c}
}

// thinking compares that of the main threads' requests that pass a test.
func (p *project) thinking(counts func(*sessionPart, request) bool) *Measure {
	isEstimated := false
	m := p.measure(1, func(s *sessionPart) (rate levers.Rate) {
		for _, r := range s.requests {
			if r.thread.Kind == summary.MainThread && r.ThinkingSign != sessions.ThinkingUnknown && counts(s, r) {
				rate.Amount += float64(r.Thinking)
				rate.Requests++
				isEstimated = isEstimated || r.ThinkingSign == sessions.ThinkingSeen
			}
		}
		return rate
	})
	m.IsEstimated = isEstimated
	return m
}

// measuredHabits are those that instructions speak to.
var measuredHabits = []summary.Lever{
	summary.Polling, summary.FailedCalls, summary.NoisyCommands, summary.WholeReads, summary.BatchEdits, summary.ToolLoading,
}

// habit compares how often one shows. A session that spans the change counts on neither side,
// and nor does one whose record is from before its results were marked.
func (p *project) habit(runner *levers.Runner, lever summary.Lever) *Measure {
	if p.survey == nil {
		p.survey = runner.Survey(p.threads, nil)
	}
	times := map[record.SessionID]int64{}
	for _, sum := range p.survey.Sums {
		if sum.Lever == lever {
			times[sum.Session] += sum.Count
		}
	}
	return p.measure(100, func(s *sessionPart) (rate levers.Rate) {
		if s.spansChange || s.hasResult(func(r *ledger.Result) bool { return !r.IsMarked() }) {
			return rate
		}
		for _, r := range s.requests {
			if r.Billed {
				rate.Requests++
			}
		}
		rate.Amount = float64(times[s.id])
		return rate
	})
}

// habitChanges compares each habit that showed before the change. No transcript says which of
// them an instruction was about.
func (p *project) habitChanges(runner *levers.Runner) (all []Change) {
	for _, lever := range measuredHabits {
		c := p.newChange(lever, Setting{}, Setting{})
		c.Measure = p.habit(runner, lever)
		all = append(all, c)
	}
	return slices.DeleteFunc(all, func(c Change) bool { return c.Measure.Before == 0 || c.Measure.SessionsAfter == 0 })
}
