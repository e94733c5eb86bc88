package levers

import (
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Cause is a habit of the agent's that one line of instructions can speak to. It holds no name.
type Cause struct {
	Lever summary.Lever
	// AsksCI divides Polling, Mistake divides FailedCalls, and Noise divides NoisyCommands.
	AsksCI  bool
	Mistake sessions.Mistake
	Noise   categories.Noise
}

// LongResults is the cause of what results have beyond ShortResult. No line speaks to all of
// them, so it is only of use for one file or command.
var LongResults = Cause{Lever: summary.OutputCap}

// Waste is one time that a habit showed.
type Waste struct {
	Cause
	// Subject is what the call was about, or the tool that was loaded.
	Subject record.SubjectID
	// Request has paid for it, or was the first to.
	Request *ledger.Billing
	// Cost is what it cost, and Saving the most that its instruction would spare of that.
	Cost, Saving float64
	// addsToOther is set if it is no time of its own, but more of another's cost.
	addsToOther bool
}

const (
	// longestWait is how long one call is taken to wait. A longer one could lose the cache.
	longestWait = 5 * time.Minute
	// firstWait is how long any client lets the call that starts a command wait for it.
	firstWait = 30 * time.Second
	// ShortResult is about 100 lines, and partOfFile about 200, in counted tokens.
	ShortResult, partOfFile = 1000, 2000
)

// wasteFinder goes through one thread. It may be on the terms of a replay.
type wasteFinder struct {
	thread  *ledger.Thread
	repeats *ledger.Repeats
	visit   func(Waste)
}

// wasteFinders has the function that finds the waste of each lever.
var wasteFinders = map[summary.Lever]func(wasteFinder){
	summary.Polling:       wasteFinder.waits,
	summary.BatchEdits:    wasteFinder.loneEdits,
	summary.FailedCalls:   wasteFinder.failures,
	summary.ToolLoading:   wasteFinder.lateTools,
	summary.NoisyCommands: wasteFinder.results,
	summary.WholeReads:    wasteFinder.results,
}

// all visits the waste of every cause.
func (f wasteFinder) all() {
	f.waits()
	f.loneEdits()
	f.failures()
	f.lateTools()
	f.results()
}

// avoid returns the change that refunds the waste of a lever.
func avoid(lever summary.Lever) change {
	return func(p *replayer) hooks {
		refund := func(w Waste) {
			if w.Lever == lever {
				p.refund(w.Request, w.Saving)
			}
		}
		return hooks{afterRequest: func(*ledger.Request) {
			if p.index == 0 && p.Ledger.GetsInstructions(p.recorded) {
				wasteFinders[lever](wasteFinder{p.thread, p.repeats(), refund})
			}
		}}
	}
}

// needlessCost returns what a request need not have cost. What it added to the prompt would
// have been paid for by the next one.
func needlessCost(r *ledger.Request) float64 {
	charge := r.Charge()
	return charge.CacheRead + charge.Output
}

// waits spares the requests that only wait, apart from one for each longestWait. The first
// of a run stays too, unless it polls a command that ended within firstWait.
func (f wasteFinder) waits() {
	requests := f.thread.Requests
	var since record.Instant // of the last request that stays
	hasWaited, last := false, -1
	answered := map[int]Waste{}
	for i, results := range f.thread.Calls {
		r := &requests[i]
		hasWaited = hasWaited && last == i-1 && !r.NewTurn
		last = i
		if !ledger.OnlyWait(results) {
			since = r.At
			hasWaited = false
			continue
		}
		wait := results[0].Wait()
		w := Waste{Cause: Cause{Lever: summary.Polling, AsksCI: wait == categories.AsksCI}, Subject: results[0].Subject, Request: &r.Billing}
		w.Cost = needlessCost(r)
		waited := int64(requests[i+1].At - since)
		endsSoon := wait == categories.Polls && !r.NewTurn && since != 0 && waited <= firstWait.Microseconds()
		if endsSoon || hasWaited && waited <= longestWait.Microseconds() {
			w.Saving = w.Cost
		} else {
			since = r.At
		}
		hasWaited = true
		f.visit(w)
		answered[i+1] = w
	}
	if len(answered) > 0 {
		f.outputOfWaits(answered)
	}
}

// outputOfWaits adds what it cost to carry the results of some waits, given by the request that
// they entered with. A command's output would have come anyway, but a status of CI goes with its request.
func (f wasteFinder) outputOfWaits(answered map[int]Waste) {
	f.thread.ResultItems(func(item ledger.Item) {
		wait, isWait := answered[item.Position]
		if !isWait {
			return
		}
		w := Waste{Cause: wait.Cause, Subject: item.Result.Subject, Request: f.payer(item.Position), Cost: float64(item.Cost()), addsToOther: true}
		if wait.Saving > 0 && (wait.AsksCI || item.Result.Category == categories.ShellGH) {
			w.AsksCI = true
			w.Saving = w.Cost
		}
		f.visit(w)
	})
}

// loneEdits spares a lone edit its cache read, if it follows another that succeeded. Its
// output would have been written anyway.
func (f wasteFinder) loneEdits() {
	next := -1 // the request after a lone edit that succeeded
	for i, results := range f.thread.Calls {
		if len(results) != 1 || results[0].Category != categories.Edit {
			continue
		}
		if r := &f.thread.Requests[i]; i == next && !r.NewTurn {
			read := r.Charge().CacheRead
			f.visit(Waste{Cause: Cause{Lever: summary.BatchEdits}, Subject: results[0].Subject, Request: &r.Billing, Cost: read, Saving: read})
		}
		if !results[0].Failed() {
			next = i + 1
		}
	}
}

// failures spares each request its share for the calls that failed. They had to be made again.
func (f wasteFinder) failures() {
	for i, results := range f.thread.Calls {
		for j := range results {
			if result := &results[j]; f.repeats.IsFailure(f.thread, result) {
				r := &f.thread.Requests[i]
				share := needlessCost(r) / float64(len(results))
				cause := Cause{Lever: summary.FailedCalls, Mistake: result.Mistake}
				f.visit(Waste{Cause: cause, Subject: result.Subject, Request: &r.Billing, Cost: share, Saving: share})
			}
		}
	}
}

// lateTools moves each miss that followed the loading of a tool to the start of its context,
// where only the first prompt is lost.
func (f wasteFinder) lateTools() {
	var first *ledger.Request
	for i := range f.thread.Requests {
		r := &f.thread.Requests[i]
		if r.StartsContext || first == nil {
			first = r
		}
		if r.Miss != summary.ToolLoaded {
			continue
		}
		missed := f.thread.MissedTokens(i)
		cost := r.MissPremium(float64(missed))
		saving := r.MissPremium(float64(max(0, missed-max(0, first.Prompt()-r.Usage.CacheRead))))
		tools := loadedTools(r)
		for _, tool := range tools {
			n := float64(len(tools))
			f.visit(Waste{Cause: Cause{Lever: summary.ToolLoading}, Subject: tool, Request: &r.Billing, Cost: cost / n, Saving: saving / n})
		}
	}
}

// loadedTools returns those that joined a request's prompt, or zero if they are not recorded.
func loadedTools(r *ledger.Request) (tools []record.SubjectID) {
	if r.Parts != nil {
		for _, part := range r.Parts.Added {
			if part.Source == summary.LoadedSchemas && !slices.Contains(tools, part.Subject) {
				tools = append(tools, part.Subject)
			}
		}
	}
	if len(tools) == 0 {
		return []record.SubjectID{0}
	}
	return tools
}

// results finds those that could have been shorter.
func (f wasteFinder) results() {
	f.thread.ResultItems(func(item ledger.Item) {
		r := item.Result
		// search is the request that finds out which part is needed.
		search := item.Request.Charge().CacheRead + extraTurnOutput*item.Request.Rates.Output/1e6
		visit := func(cause Cause, tokens int64, rework float64) {
			saving := max(0, float64(item.CostOf(tokens))-rework)
			f.visit(Waste{Cause: cause, Subject: r.Subject, Request: f.payer(item.Position), Cost: float64(item.Cost()), Saving: saving})
		}
		if r.IsNoisy() {
			visit(Cause{Lever: summary.NoisyCommands, Noise: r.Noise}, item.Tokens*int64(r.NoisePercent)/100, 0)
		}
		if f.repeats.IsWholeRead(f.thread, r) {
			visit(Cause{Lever: summary.WholeReads}, item.Tokens-partOfFile, search)
		}
		if item.Tokens > ShortResult {
			visit(LongResults, item.Tokens-ShortResult, afterCut.results*search)
		}
	})
}

// payer returns the first billed request from an index on. There is one for any item that cost something.
func (f wasteFinder) payer(i int) *ledger.Billing {
	requests := f.thread.Requests
	for i < len(requests)-1 && !requests[i].Billed {
		i++
	}
	return &requests[i].Billing
}
