package levers

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// maxSlots bounds the memory of a replay. Beyond it, several sessions of an agent share a
// slot and are left out together, which leaves the spread of their sum as it is.
const maxSlots = 256

// sessionSlots gives each session with a bill a slot, in which replays add up its dollars.
type sessionSlots struct {
	slots   map[record.SessionID]int
	count   int
	all     *Sample
	byAgent map[agents.ID]*Sample
}

// A Sample is the sessions that one range rests on.
type Sample struct {
	sessions int
	slots    []int
}

func newSessionSlots(threads []*ledger.Thread) *sessionSlots {
	s := &sessionSlots{slots: map[record.SessionID]int{}, all: new(Sample), byAgent: map[agents.ID]*Sample{}}
	for _, t := range threads {
		var last record.SessionID
		for r := range t.CountedRequests {
			if r.Billed && r.Session != last {
				last = r.Session
				s.add(t.Agent, r.Session)
			}
		}
	}
	return s
}

func (s *sessionSlots) add(agent agents.ID, session record.SessionID) {
	if s.byAgent[agent] == nil {
		s.byAgent[agent] = new(Sample)
	}
	if _, known := s.slots[session]; known {
		return
	}
	own := s.byAgent[agent]
	if own.sessions < maxSlots {
		own.slots = append(own.slots, s.count)
		s.all.slots = append(s.all.slots, s.count)
		s.count++
	}
	s.slots[session] = own.slots[own.sessions%maxSlots]
	own.sessions++
	s.all.sessions++
}

// Sessions returns how many there are.
func (s *Sample) Sessions() int { return s.sessions }

// GivesRange reports whether they are enough for a range.
func (s *Sample) GivesRange() bool { return s.sessions >= summary.MinSessionsForRange }

// Estimate returns what is saved of what was spent, with a range if there are enough sessions for one.
func (s *Sample) Estimate(saved, spent Outcome) summary.Estimate {
	net := summary.Dollars(saved.Total())
	if !s.GivesRange() {
		return summary.Estimate{Net: &net}
	}
	var parts []sessionSaving
	for _, slot := range s.slots {
		if spent.bySession[slot] > 0 {
			parts = append(parts, sessionSaving{spent: spent.bySession[slot], saved: saved.bySession[slot]})
		}
	}
	low, high := savingRange(parts)
	return summary.Estimate{Net: &net, Low: new(min(net, summary.Dollars(low))), High: new(max(net, summary.Dollars(high)))}
}

// EstimateOfPart is Estimate for the sessions that spent anything in a replay of some of them.
func EstimateOfPart(saved, spent Outcome) summary.Estimate {
	var part Sample
	for slot, dollars := range spent.bySession {
		if dollars > 0 {
			part.slots = append(part.slots, slot)
			part.sessions++
		}
	}
	return part.Estimate(saved, spent)
}

// sessionSaving is the dollars that some work cost, and those that a change takes off.
type sessionSaving struct{ spent, saved float64 }

func sumOf(parts []sessionSaving) (all sessionSaving) {
	for _, part := range parts {
		all.spent += part.spent
		all.saved += part.saved
	}
	return all
}

// effect is the logarithm of the cost before the change over the cost after it.
func (s sessionSaving) effect() float64 {
	const leastLeft = 1e-9 // A change that leaves nothing would have an endless effect.
	return -math.Log(max(1-s.saved/s.spent, leastLeft))
}

const (
	// smallestPart keeps the logarithm finite where one session holds all of an effect.
	smallestPart = 0.1
	// widestMargin bounds the far end of a range, as a multiple of the plain margin. Where one
	// session holds all of an effect, the range would otherwise reach the whole bill.
	widestMargin = 3
)

// savingRange returns the 90% range of the share that a change saves on work like these
// sessions, as dollars of what they cost.
//
// It is a jackknife of the effect, with Student's t. A few long sessions hold most of a bill,
// which has two consequences. The degrees of freedom go by how many sessions really carry
// the cost. And a sample is more likely to lack a session with a large effect than to have
// one too many, so the end that is further from zero is also worked out in proportion.
func savingRange(parts []sessionSaving) (low, high float64) {
	all := sumOf(parts)
	if len(parts) < 2 || all.saved == 0 {
		return all.saved, all.saved
	}
	// From here on a loss is mirrored, so that the effect is above zero.
	sign := math.Copysign(1, all.saved)
	effect := sign * all.effect()
	var without, logsWithout []float64
	allAgree := true
	var squares float64
	for _, part := range parts {
		squares += part.spent * part.spent
		rest := sessionSaving{spent: all.spent - part.spent, saved: all.saved - part.saved}
		allAgree = allAgree && sign*part.saved >= 0
		without = append(without, sign*rest.effect())
		logsWithout = append(logsWithout, math.Log(max(sign*rest.effect(), smallestPart*effect)))
	}

	t := studentsT90(max(1, all.spent*all.spent/squares-1))
	margin := t * jackknifeError(without)
	near := effect - margin
	if allAgree {
		near = max(near, 0)
	}
	inProportion := effect * math.Exp(t*jackknifeError(logsWithout))
	far := min(max(inProportion, effect+margin), effect+widestMargin*margin)

	dollars := func(effect float64) float64 { return all.spent * (1 - math.Exp(-sign*effect)) }
	return min(dollars(near), dollars(far)), max(dollars(near), dollars(far))
}

// jackknifeError returns the standard error of a figure, given its value without each part in turn.
func jackknifeError(without []float64) float64 {
	n := float64(len(without))
	var mean, squares float64
	for _, value := range without {
		mean += value / n
	}
	for _, value := range without {
		squares += (value - mean) * (value - mean)
	}
	return math.Sqrt(squares * (n - 1) / n)
}

// studentsT90 returns the distance from zero within which 90% of Student's t distribution lies.
func studentsT90(degreesOfFreedom float64) float64 {
	return math.Sqrt(degreesOfFreedom * (1/mathext.InvRegIncBeta(degreesOfFreedom/2, 0.5, 0.1) - 1))
}
