package profile

import (
	"cmp"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Breakdown says when, and in which sessions, the items of a Profile were paid for. Its slices
// add up to each item, and to the bill of each session, day, model and input.
type Breakdown struct {
	// Sessions has every session, without its Threads. The most expensive come first.
	Sessions []Session
	Slices   []Slice
}

// Slice is what one session did on one day with one model.
type Slice struct {
	// Session is an index into Breakdown.Sessions.
	Session           int
	Day, Model, Input string
	// CostUnknown is set if its requests have no price or no usage.
	CostUnknown bool
	// LacksUsage is set if it has responses with no usage, whose cost is in no part.
	LacksUsage bool
	Parts      []Part
}

// Part is what one item comes to in a slice. An item is counted where it appeared, and paid for
// wherever a request carried it.
type Part struct {
	// Item is an index into Profile.ByProject.
	Item   int
	Count  int64
	Tokens float64
	Cost   summary.Dollars
}

// BreakDown returns the breakdown of a ledger's profile. Days are in zone, or in UTC if that is nil.
func BreakDown(l *ledger.Ledger, p *Profile, zone *time.Location) Breakdown {
	b := slicer{
		namer:    newNamer(l),
		dates:    viewer{ViewInput: ViewInput{Zone: cmp.Or(zone, time.UTC)}},
		items:    map[itemKey]int{},
		sessions: map[record.SessionID]int{},
		slices:   map[sliceKey]int{},
		parts:    map[[2]int]int{},
	}
	for i, item := range p.ByProject {
		b.items[itemKey{item.Kind, item.Name, item.Project}] = i
	}
	for i, g := range rankSessions(l) {
		b.sessions[g.key] = i
		b.Sessions = append(b.Sessions, g.sum.describe(l, zone))
	}
	for _, t := range l.Threads {
		b.addCounts(t)
		b.addCosts(t)
	}
	return b.Breakdown
}

// slicer fills a Breakdown. Its maps hold indexes into that, and into the profile's items.
type slicer struct {
	Breakdown
	namer    *namer
	dates    viewer
	items    map[itemKey]int
	sessions map[record.SessionID]int
	slices   map[sliceKey]int
	// parts is by slice and item.
	parts map[[2]int]int
}

type sliceKey struct {
	session     record.SessionID
	model       *ledger.Model
	day, input  string
	costUnknown bool
}

// sliceOf returns the index of an origin's slice, which it adds if need be.
func (b *slicer) sliceOf(o origin, costUnknown bool) int {
	day := groupings[ByDay].groupOf(&b.dates, &fact{origin: o})
	key := sliceKey{o.session, o.model, day, o.thread.Input, costUnknown}
	if i, isKnown := b.slices[key]; isKnown {
		return i
	}
	if _, isKnown := b.sessions[o.session]; !isKnown { // It has results, and no request.
		b.sessions[o.session] = len(b.Sessions)
		b.Sessions = append(b.Sessions, Session{
			ID: o.session.Value(), Project: b.namer.ledger.Projects[o.session], Agent: o.thread.Agent, CostUnknown: true,
		})
	}
	slice := Slice{Session: b.sessions[o.session], Day: cmp.Or(day, unknownGroup), Model: unknownGroup, Input: key.input, CostUnknown: costUnknown}
	if o.model != nil {
		slice.Model = modelName(o.model)
	}
	b.slices[key] = len(b.Slices)
	b.Slices = append(b.Slices, slice)
	return b.slices[key]
}

// partOf returns an item's part of a slice, which it adds if need be.
func (b *slicer) partOf(slice int, key itemKey) *Part {
	item := b.items[key]
	parts := &b.Slices[slice].Parts
	i, isKnown := b.parts[[2]int{slice, item}]
	if !isKnown {
		i = len(*parts)
		b.parts[[2]int{slice, item}] = i
		*parts = append(*parts, Part{Item: item})
	}
	return &(*parts)[i]
}

// addCounts adds how often each item appeared in a thread, and how large it was.
func (b *slicer) addCounts(t *ledger.Thread) {
	s := splitter{namer: b.namer, thread: t}
	s.emit = func(one share) {
		if s.from.request == nil || s.from.request.Counted() {
			part := b.partOf(b.sliceOf(s.from, one.hasUnpriced), one.key)
			part.Count += one.count
			part.Tokens += one.tokens
		}
	}
	s.splitThread()
}

// addCosts follows a thread once for each of its slices, with only that slice's requests counted.
// That is what --since and --until do.
func (b *slicer) addCosts(t *ledger.Thread) {
	sliceOfRequest := map[*ledger.Billing]int{}
	var billed []int
	for f := range factsOf([]*ledger.Thread{t}, countedRequests, unrecordedRequests) {
		slice := b.sliceOf(f.origin, !f.request.Billed)
		if f.request.Role == sessions.Unrecorded {
			b.Slices[slice].LacksUsage = true
		}
		if f.request.Billed {
			sliceOfRequest[f.request] = slice
			billed = append(billed, slice)
		}
	}
	slices.Sort(billed)
	billed = slices.Compact(billed)
	s := splitter{namer: b.namer, thread: t}
	for _, slice := range billed {
		counted := t
		if len(billed) > 1 {
			counted = t.CountOnly(func(r *ledger.Billing) bool { return r.Billed && sliceOfRequest[r] == slice })
		}
		s.emit = func(one share) { b.partOf(slice, one.key).Cost += one.cost }
		s.splitItems(counted)
	}
}
