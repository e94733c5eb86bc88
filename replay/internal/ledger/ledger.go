// Package ledger is the third stage of a replay. It prices the history: each request,
// and each item that a request carried or wrote.
//
// The attribution, the categories and every view are sums over these records, so
// they cannot disagree. The ledger knows none of them. It takes time that is nearly
// linear in the changes of the history.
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
	// KeepHistory allows Reprice, and takes the memory of the history.
	KeepHistory bool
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

	// models and sources are for pricing again. Sources is empty unless the history is kept.
	models  *modelSet
	sources map[*Thread]*history.Thread
}

// Origin is what a ledger was made with, and what was learnt on the way. With it, a function
// of the ledger needs nothing else of the run.
type Origin struct {
	// Names is nil if usage alone was read.
	Names  *record.NameReader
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
	l := &Ledger{WhatIfs: newWhatIfs(models, in.WhatIf), BillOnly: in.BillOnly, Facts: in.History.Facts}
	l.models = models
	l.sources = map[*Thread]*history.Thread{}
	l.addThreads(slices.Clone(in.History.Threads), newThreadPricer(models, l.WhatIfs, in.BillOnly), in.KeepHistory)
	return l
}

// addThreads prices threads, and empties their list as it goes. It must not be given the
// Input: while any field of that is in use, the whole history stays in memory.
func (l *Ledger) addThreads(pending []*history.Thread, pricer *threadPricer, keepHistory bool) {
	for i, t := range pending {
		pending[i] = nil
		if thread := pricer.price(t); !thread.isEmpty() {
			l.Threads = append(l.Threads, thread)
			if keepHistory {
				l.sources[thread] = t
			}
		}
	}
}

// WithoutBackground returns the ledger without the threads whose results were not measured.
// Nothing of those is counted.
func (l *Ledger) WithoutBackground() *Ledger {
	measured := *l
	measured.Threads = slices.DeleteFunc(slices.Clone(l.Threads), func(t *Thread) bool { return t.isBackground })
	return &measured
}
