package levers

import (
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// A Survey is all the waste of some threads, and what a line of instructions would cost them.
type Survey struct {
	// Sums are in the order in which they first occurred.
	Sums []WasteSum
	// PerByte has what each byte of instructions would cost each session.
	PerByte  []ByteCost
	sessions *sessionSlots
}

// WasteKey is what the times in a WasteSum have in common.
type WasteKey struct {
	Cause
	Subject record.SubjectID
	Thread  *ledger.Thread
	Session record.SessionID
	Skill   record.NameID
}

// WasteSum adds up some times that a habit showed.
type WasteSum struct {
	WasteKey
	Count        int64
	Cost, Saving float64
	// worst is the time that could have been spared most.
	worst occurrence
}

// ByteCost is what a byte of instructions costs a session in one thread.
type ByteCost struct {
	thread  *ledger.Thread
	Session record.SessionID
	Dollars float64
}

// Survey finds the waste of some threads, on some terms. It leaves out those that no line would reach.
func (r *Runner) Survey(threads []*ledger.Thread, terms []Terms) *Survey {
	s := &Survey{sessions: r.sessions}
	repricer := newReplayer(r, trial{terms: terms}).newRepricer()
	defer repricer.Release()
	places := map[WasteKey]int{}
	for _, recorded := range threads {
		if !r.Ledger.GetsInstructions(recorded) {
			continue
		}
		clear(places)
		t := repricer.Reprice(recorded)
		wasteFinder{t, r.repeats(), func(w Waste) {
			if !w.Request.Billed {
				return
			}
			key := WasteKey{w.Cause, w.Subject, recorded, w.Request.Session, w.Request.Skill}
			place, isKnown := places[key]
			if !isKnown {
				place = len(s.Sums)
				places[key] = place
				s.Sums = append(s.Sums, WasteSum{WasteKey: key})
			}
			s.Sums[place].add(w)
		}}.all()
		s.addCarrying(t, recorded)
	}
	return s
}

func (sum *WasteSum) add(w Waste) {
	if !w.addsToOther {
		sum.Count++
	}
	sum.Cost += w.Cost
	sum.Saving += w.Saving
	if w.Saving > sum.worst.dollars {
		sum.worst = occurrence{at: w.Request.At, dollars: w.Saving}
	}
}

// addCarrying prices a byte at the end of each request's start-up prompt.
func (s *Survey) addCarrying(t, recorded *ledger.Thread) {
	for i := range t.Requests {
		r := &t.Requests[i]
		if !r.Billed {
			continue
		}
		rate := r.Rates.CacheRead
		if r.StartsContext || r.Usage.CacheRead == 0 || float64(r.Usage.CacheRead) < r.Startup-r.Tolerance() {
			rate = r.Rates.FreshRate(&r.Usage)
		}
		if n := len(s.PerByte); n == 0 || s.PerByte[n-1].thread != recorded || s.PerByte[n-1].Session != r.Session {
			s.PerByte = append(s.PerByte, ByteCost{thread: recorded, Session: r.Session})
		}
		s.PerByte[len(s.PerByte)-1].Dollars += r.TokensOf(1) * rate / 1e6
	}
}

// Saving returns the most that avoiding some causes saves, less the cost of carrying some bytes
// of instructions in every session.
func (s *Survey) Saving(causes []Cause, bytes int) Outcome {
	o := Outcome{bySession: make([]float64, s.sessions.count), occurrences: occurrences{}}
	for _, sum := range s.Sums {
		if slices.Contains(causes, sum.Cause) && sum.Saving > 0 {
			o.add(sum.Thread.Kind, charge{s.sessions.slots[sum.Session], sum.Saving})
			o.occurrences.note(sum.Session, sum.Saving, sum.worst)
		}
	}
	for _, c := range s.PerByte {
		o.add(c.thread.Kind, charge{s.sessions.slots[c.Session], -float64(bytes) * c.Dollars})
	}
	return o
}
