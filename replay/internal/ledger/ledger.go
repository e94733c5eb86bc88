// Package ledger prices a history: each request, and each item that a request carried or wrote.
// It comes after history. Package profile adds its records up, and levers replays them.
//
// Price follows each thread once, and records its requests, its results, and what each prompt
// grew by. What an item cost is not stored: Thread.Items works it out from those records and
// the requests' rates. So any choice of requests can be priced without the history.
//
// Every report is a sum over these records, so reports cannot disagree, and the ledger knows
// none of them. It takes time that is nearly linear in the changes of the history. A run holds
// all its requests at once, so each byte of a Request counts.
package ledger

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// Input is a history and the prices to apply to it.
type Input struct {
	History history.History
	Prices  *cost.Table
	// WhatIf lists the models to price the same requests at.
	WhatIf []*cost.Model
	// Unscaled takes a counted token for a billed one.
	Unscaled bool
	// BillOnly prices the requests alone, without what they carried.
	BillOnly bool
}

// Ledger is the priced history. It is read-only.
type Ledger struct {
	// Threads are in the history's order.
	Threads []*Thread
	WhatIfs []*WhatIf
	// BillOnly is set if the threads have only standalone requests, and no items but those.
	BillOnly bool
	history.Facts
	Origin

	// models is for pricing on other terms.
	models *modelSet
}

// Origin is what a ledger was made with, and what was learnt on the way. With it, a function
// of the ledger needs nothing else of the run.
type Origin struct {
	// Names is as in history.History.
	Names  *record.Names
	Prices *cost.Table
	// Filters are those that were set, and Omitted is what they could not place.
	Filters      summary.Filters
	Omitted      summary.Omitted
	Fingerprints *summary.Fingerprints

	Tokenizer summary.Tokenizer
	// Lossless is set if the router dropped no information.
	Lossless bool
	// Identifiers is set if each result has a Comparison, with that many outside Compressors.
	Identifiers bool
	Compressors int
	// Latency has an entry for the router and then for each compressor, unless no result was touched.
	Latency []compressor.Latency
	// Workers is how many replays of the ledger may run at once.
	Workers int
}

// Price makes the ledger of a history. If the caller does not keep the history, each
// of its threads can be collected as soon as it has been priced.
func Price(in Input) *Ledger {
	models := newModelSet(in.Prices, in.Unscaled)
	if !in.Unscaled && !in.BillOnly {
		models.fitScales(in.History.Threads)
	}
	l := &Ledger{WhatIfs: newWhatIfs(models, in.WhatIf), BillOnly: in.BillOnly, Facts: in.History.Facts, models: models}
	l.addThreads(slices.Clone(in.History.Threads))
	return l
}

// addThreads prices threads, and empties their list as it goes. It must not be given the
// Input: while any field of that is in use, the whole history stays in memory.
func (l *Ledger) addThreads(pending []*history.Thread) {
	pricer := threadPricer{ledger: l}
	for i, t := range pending {
		pending[i] = nil
		thread := pricer.price(t)
		if thread.isEmpty() {
			continue
		}
		l.Threads = append(l.Threads, thread)
		for _, whatIf := range l.WhatIfs {
			whatIf.addSaving(thread)
		}
	}
}

// WithoutBackground returns the ledger without the threads of the sessions that the dates
// leave out. No lever has to replay those.
func (l *Ledger) WithoutBackground() *Ledger {
	measured := *l
	measured.Threads = slices.DeleteFunc(slices.Clone(l.Threads), func(t *Thread) bool { return t.isBackground })
	return &measured
}
