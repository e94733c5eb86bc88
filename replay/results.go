package replay

import (
	"slices"

	"github.com/zeebo/xxh3"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/sessions"
)

// addResults counts the tool results and prices their carriage. It uses up the
// traces, whose memory the threads take over.
func (l *ledger) addResults(traces []*trace) {
	l.out.Total = new(Tally)
	l.out.ByCategory, l.out.ByAgent = map[categories.Category]Tally{}, map[sessions.Agent]Tally{}
	markRepeats(traces)
	var digests []uint64
	l.contexts = slices.Repeat([]cost.Context{{Unbounded: l.models.unscaled}}, 1+len(l.targets))
	if len(l.sessions) == 1 {
		l.course = courseLog{}
	}
	for _, t := range traces {
		digests = l.countResults(t, digests)
		if l.priceResults(t); !t.isBase {
			t.steps = nil
		}
	}
	slices.Sort(digests)
	l.out.DistinctResults = new(int64(len(slices.Compact(digests))))
}

func (l *ledger) tally(t *trace, r *result, add Tally) {
	l.out.ByCategory[r.category] = l.out.ByCategory[r.category].plus(add)
	l.out.ByAgent[t.file.Agent] = l.out.ByAgent[t.file.Agent].plus(add)
}

// textInSession is zero for all but the results that are owned.
func textInSession(s *step) uint64 {
	if s.result() == nil || !s.owned {
		return 0
	}
	return s.result().gist ^ xxh3.HashString(s.session.Value())
}

// markRepeats marks each result but the one with which its session first had its text.
func markRepeats(traces []*trace) {
	type occurrence struct {
		*result
		at instant
	}
	again := repeated(traces, textInSession)
	firsts := make(map[uint64]occurrence, len(again))
	for _, t := range traces {
		var now instant // clocks run backwards, and a thread's order is the truth
		for _, s := range t.steps {
			now = max(now, s.at)
			key := textInSession(s)
			switch first, ok := firsts[key]; {
			case !again[key]:
			case !ok:
				firsts[key] = occurrence{s.result(), now}
			case now < first.at:
				firsts[key], first.again = occurrence{s.result(), now}, true
			default:
				s.result().again = true
			}
		}
	}
}

// countResults appends the digests of those that it counts.
func (l *ledger) countResults(t *trace, digests []uint64) []uint64 {
	hasUsage := t.base != nil || slices.ContainsFunc(t.steps, func(s *step) bool { return s.request() != nil })
	// live has an entry for each text that the thread has had, even from a fork's parent.
	live := map[uint64]int32{}
	var caller *model
	t.play(func(m move) {
		if m.kind == send && l.groups != nil {
			caller = l.models.get(m.step.request().firstPass().Model)
		}
		if m.kind != enter && m.kind != leave {
			return
		}
		r := m.step.result()
		copies, seen := live[r.gist]
		if m.kind == leave {
			live[r.gist]--
			return
		}
		if live[r.gist]++; !m.counts {
			return
		}
		add := Tally{Results: 1, Tokens: int64(r.tokens), TokensAfter: int64(r.after)}
		if seen || r.again {
			add.RepeatTokens = add.Tokens
		}
		if copies > 0 {
			add.LiveRepeatTokens = add.Tokens
		}
		l.tally(t, r, add)
		l.groups.tally(t, m.step, caller, add)
		l.trials.count(r)
		l.sessions[m.step.session], digests = true, append(digests, r.digest)
		l.out.Caveats.Media += int64(r.media)
		l.out.Caveats.ResultsWithoutUsage += int64(toInt(!hasUsage))
	})
	return digests
}

// priceResults charges the results that a trace carries, whoever owns them, for
// the requests that it owns. So a fork pays for what it inherits, and no request
// pays twice. Each what-if has a context of its own, at its own rates.
func (l *ledger) priceResults(t *trace) {
	contexts := l.contexts
	thread := newThreadBuilder(t, &l.analysis)
	var carried load
	var entered []int
	t.play(func(m move) {
		switch m.kind {
		case enter:
			thread.enter(m.step.result())
			carried.enter(m.step.result())
			entered = append(entered, len(thread.Requests))
			for i := range contexts {
				contexts[i].Add(int(m.step.result().tokens), m.step.origin == sessions.Inherited)
			}
		case send:
			nth := 0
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
				l.tally(t, r, Tally{Cost: Dollars(float64(r.tokens) * perToken), Saved: Dollars(removed * perToken)})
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
