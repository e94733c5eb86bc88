package replay

import (
	"slices"

	"github.com/zeebo/xxh3"

	"session-replay/categories"
	"session-replay/sessions"
)

// counts is the results of a run, without their cost.
type counts struct {
	tallies
	// digests are those of the distinct texts.
	digests             []uint64
	sessions            map[name]bool
	media, withoutUsage int64
}

// tallies is by agent and category.
type tallies [sessions.Codex + 1][categories.ShellOther + 1]Tally

func (ts *tallies) add(t *trace, r *result, add Tally) {
	sum := &ts[t.file.Agent][r.category]
	*sum = sum.plus(add)
}

// countResults needs no prices, so it can run while the requests are priced.
func countResults(traces []*trace) *counts {
	markRepeats(traces)
	c := &counts{sessions: map[name]bool{}}
	for _, t := range traces {
		c.add(t)
	}
	slices.Sort(c.digests)
	c.digests = slices.Compact(c.digests)
	return c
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
				firsts[key], first.repeat = occurrence{s.result(), now}, repeat
			default:
				s.result().repeat = repeat
			}
		}
	}
}

// add counts a trace's results, and marks those that repeat one of its own.
func (c *counts) add(t *trace) {
	hasUsage := t.base != nil || slices.ContainsFunc(t.steps, func(s *step) bool { return s.request() != nil })
	// live has an entry for each text that the thread has had, even from a fork's parent.
	live := make(map[uint64]int32, len(t.steps)/2)
	t.play(func(m move) {
		if m.kind == leave {
			live[m.step.result().gist]--
		}
		if m.kind != enter {
			return
		}
		r := m.step.result()
		copies, seen := live[r.gist]
		if live[r.gist] = copies + 1; !m.counts {
			return
		}
		if copies > 0 {
			r.repeat = liveRepeat
		} else if seen {
			r.repeat = repeat
		}
		c.tallies.add(t, r, r.tally())
		c.sessions[m.step.session], c.digests = true, append(c.digests, r.digest)
		c.media, c.withoutUsage = c.media+int64(r.media), c.withoutUsage+int64(toInt(!hasUsage))
	})
}

// repetition is whether a result's session had had its text before.
type repetition uint8

const (
	repeat repetition = iota + 1
	// liveRepeat is one of which the context still held a copy.
	liveRepeat
)

func (r *result) tally() Tally {
	n := int64(r.tokens)
	return Tally{Results: 1, Tokens: n, TokensAfter: int64(r.after), RepeatTokens: n * int64(toInt(r.repeat >= repeat)), LiveRepeatTokens: n * int64(toInt(r.repeat == liveRepeat))}
}
