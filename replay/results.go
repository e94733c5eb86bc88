package replay

import (
	"maps"
	"slices"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions"
)

// addResults prices the carriage of the tool results. It uses up the
// traces, whose memory the threads take over.
func (l *ledger) addResults(traces []*trace, counted *counts) {
	l.contexts = slices.Repeat([]cost.Context{{Unbounded: l.models.unscaled}}, 1+len(l.targets))
	if maps.Copy(l.sessions, counted.sessions); len(l.sessions) == 1 {
		l.course = newCourseLog(len(counted.digests))
	}
	for _, t := range traces {
		if l.priceResults(t, &counted.tallies); !t.isBase {
			t.steps = nil
		}
	}
	s := &l.out
	s.Total, s.ByCategory, s.ByAgent = new(Tally), map[categories.Category]Tally{}, map[sessions.Agent]Tally{}
	for agent, byCategory := range counted.tallies {
		for category, t := range byCategory {
			if agent, category := sessions.Agent(agent), categories.Category(category); t != (Tally{}) {
				s.ByCategory[category], s.ByAgent[agent] = s.ByCategory[category].plus(t), s.ByAgent[agent].plus(t)
			}
		}
	}
	s.DistinctResults, s.Caveats.Media, s.Caveats.ResultsWithoutUsage = new(int64(len(counted.digests))), counted.media, counted.withoutUsage
}

// priceResults charges the results that a trace carries, whoever owns them, for
// the requests that it owns. So a fork pays for what it inherits, and no request
// pays twice. Each what-if has a context of its own, at its own rates.
func (l *ledger) priceResults(t *trace, into *tallies) {
	contexts := l.contexts
	thread := newThreadBuilder(t, &l.analysis)
	var carried load
	var entered []int
	var caller *model
	t.play(func(m move) {
		switch m.kind {
		case enter:
			if m.counts {
				l.groups.tally(t, m.step, caller, m.step.result().tally())
				l.trials.count(m.step.result())
			}
			thread.enter(m.step.result())
			carried.enter(m.step.result())
			entered = append(entered, len(thread.Requests))
			for i := range contexts {
				contexts[i].Add(int(m.step.result().tokens), m.step.origin == sessions.Inherited)
			}
		case send:
			nth := 0
			caller = l.models.get(m.step.request().model)
			for logged := range m.step.request().passes {
				if logged.Role == sessions.Answer {
					p := l.pass(t, m.step, logged)
					carriage, rates := l.carry(contexts, p, m.counts)
					thread.send(m, p, nth, carriage)
					if l.groups != nil {
						if paid := carried.send(p, carriage, rates); m.counts {
							l.groups.tally(t, m.step, p.model, paid)
						}
					}
					nth++
				}
			}
		case leave:
			thread.leave()
			carried.leave()
			r := m.step.result()
			removed := float64(r.tokens - r.after)
			if perToken := contexts[0].Remove(); perToken > 0 {
				into.add(t, r, Tally{Cost: Dollars(float64(r.tokens) * perToken), Saved: Dollars(removed * perToken)})
				l.trials.price(r, perToken)
				l.course.price(r, thread.Thread, entered[len(entered)-1], Dollars(float64(r.tokens)*perToken))
			}
			entered = entered[:len(entered)-1]
			for i, target := range l.targets {
				target.saved += removed * contexts[1+i].Remove()
			}
		case restart:
			for i := range contexts {
				contexts[i].Clear()
			}
			thread.restart()
		}
	})
	if len(thread.Requests) > 0 {
		l.threads = append(l.threads, thread.Thread)
	}
}

// carry sends a pass through every context, and returns how the first took it, at what rates.
func (l *ledger) carry(contexts []cost.Context, p pass, counts bool) (cost.Carriage, cost.Rates) {
	counts = counts && p.model.price != nil
	for i, target := range l.targets {
		rates, usage := cost.Rates{}, p.usage
		if counts {
			rates, usage = target.reprice(p, target.ratio(p.model))
		}
		contexts[1+i].Send(usage, rates, p.model.scale)
	}
	var rates cost.Rates
	if counts {
		rates = p.model.price.Rates(p.terms)
	}
	return contexts[0].Send(p.usage, rates, p.model.scale), rates
}
