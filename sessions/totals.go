package sessions

import "session-replay/cost"

// RunTotals is the closing row of a run that had no terminal, such as "claude -p". It has
// sums over requests, which this file or others may also report one by one.
type RunTotals struct {
	// ID is the same in every copy.
	ID ID
	// Run is the Run of the requests that the file has printed since the last such row.
	Run ID
	// Models has the usage of each model. It may go on from an earlier row: that of the
	// same process, of the session that was resumed, or of the session that was forked.
	Models []ModelTotals
	// Added is the least that the run has added to such a row.
	Added cost.Usage
	// Continues is set if the row is known to go on from an earlier one.
	Continues bool
	// MainOnly is set if Models leaves out subagents and side calls.
	MainOnly bool
	// HasLifetimes is set if Models tells the cache writes apart by their lifetime.
	HasLifetimes bool
	// Provider, Tier and USOnly are those of the main thread's requests.
	Provider cost.Vendor
	Tier     cost.Tier
	USOnly   bool
}

// ModelTotals is the sum of some requests to one model.
type ModelTotals struct {
	Model       string
	Usage       cost.Usage
	WebSearches int64
}

func (RunTotals) body() {}
