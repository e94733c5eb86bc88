package report

import (
	"cmp"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Remainder stands for the things that a table does not list.
type Remainder struct {
	Count int64
	Cost  summary.Dollars
	// Unpriced counts those whose cost is unknown.
	Unpriced int64
}

// IsUnpriced reports whether the cost of every one is unknown.
func (r Remainder) IsUnpriced() bool { return r.Count > 0 && r.Unpriced == r.Count }

// add takes in some cost of a request.
func (r *Remainder) add(request profile.TimelineRequest, cost summary.Dollars) {
	r.Count++
	r.Cost += cost
	if request.CostUnknown {
		r.Unpriced++
	}
}

// LargestPrompt returns the size of a thread's largest prompt.
func LargestPrompt(thread profile.TimelineThread) int64 {
	var largest int64
	for _, request := range thread.Requests {
		largest = max(largest, request.Prompt)
	}
	return largest
}

// SumRequests adds up the requests of some threads.
func SumRequests(threads []profile.TimelineThread) Remainder {
	var sum Remainder
	for _, thread := range threads {
		for _, request := range thread.Requests {
			sum.add(request, request.Cost)
		}
	}
	return sum
}

// OtherResults returns what is left of all tool results without the costliest.
func OtherResults(all summary.Tally, costliest []profile.CostlyResult) Remainder {
	rest := Remainder{Count: all.Results, Cost: all.Cost}
	for _, result := range costliest {
		rest.Count--
		rest.Cost -= result.Cost
	}
	return rest
}

// SubagentNumber returns the number, from 1, of the subagent at an index of a
// session's threads. For the main thread it returns 0.
func SubagentNumber(timeline *profile.Timeline, thread int) int {
	switch {
	case timeline.Threads[thread].Kind == summary.MainThread:
		return 0
	case timeline.Threads[0].Kind == summary.MainThread:
		return thread
	}
	return thread + 1
}

// Place is a request of a session. Thread is an index into its threads, and Request counts from 1.
type Place struct{ Thread, Request int }

// Miss is a request that missed the cache.
type Miss struct {
	Place
	profile.TimelineRequest
}

// RankedMisses is a session's cache misses by what they cost beyond a read.
type RankedMisses struct {
	Costliest []Miss
	// Rest is the misses that are not listed, and All is every one.
	Rest, All Remainder
	// Amounts has an entry for each listed miss, then one for the rest if there is any, and last their total.
	Amounts []RoundedAmount
}

// RankMisses lists at most limit of a session's misses.
func RankMisses(timeline *profile.Timeline, limit int, bill summary.Dollars) RankedMisses {
	var misses []Miss
	for t, thread := range timeline.Threads {
		for i, request := range thread.Requests {
			if request.Miss != summary.Hit {
				misses = append(misses, Miss{Place: Place{Thread: t, Request: i + 1}, TimelineRequest: request})
			}
		}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return cmp.Compare(b.MissCost, a.MissCost) })
	listed := min(len(misses), limit)
	ranked := RankedMisses{Costliest: misses[:listed], Rest: sumMisses(misses[listed:]), All: sumMisses(misses)}
	var costs []float64
	for _, miss := range ranked.Costliest {
		costs = append(costs, float64(miss.MissCost))
	}
	ranked.Amounts = roundColumn(costs, ranked.All.Cost, bill, ranked.Rest.Count > 0)
	return ranked
}

func sumMisses(misses []Miss) Remainder {
	var sum Remainder
	for _, miss := range misses {
		sum.add(miss.TimelineRequest, miss.MissCost)
	}
	return sum
}

// Compactions returns the first request after each of a session's compactions.
func Compactions(timeline *profile.Timeline) []Place {
	var places []Place
	for t, thread := range timeline.Threads {
		for i, request := range thread.Requests {
			if request.Compacted {
				places = append(places, Place{Thread: t, Request: i + 1})
			}
		}
	}
	return places
}

// Jump is a request whose prompt is larger than the one before it. Its Largest is not nil.
type Jump struct {
	Place Place
	profile.Request
}

// LargestJumps returns at most limit of the requests at which a context grew, the largest
// growth first. Where that is hidden, they go by the size of their largest item.
func LargestJumps(session profile.Session, limit int) []Jump {
	var jumps []Jump
	for t, thread := range session.Threads {
		for i, request := range thread.Requests {
			isHidden := request.Prompt == 0 && i > 0 && !request.Compacted
			if request.Largest != nil && (request.Growth > 0 || isHidden) {
				jumps = append(jumps, Jump{Place: Place{Thread: t, Request: i + 1}, Request: request})
			}
		}
	}
	slices.SortStableFunc(jumps, func(a, b Jump) int {
		return cmp.Or(cmp.Compare(b.Growth, a.Growth), cmp.Compare(b.Largest.Tokens, a.Largest.Tokens))
	})
	return jumps[:min(len(jumps), limit)]
}

// Subagent is the sum of a subagent's requests. Thread is an index into its session's threads.
type Subagent struct {
	Thread int
	Remainder
}

// CostliestSubagents returns at most limit of a session's subagents, the most expensive first.
func CostliestSubagents(timeline *profile.Timeline, limit int) []Subagent {
	var subagents []Subagent
	for t, thread := range timeline.Threads {
		if thread.Kind == summary.Subagent {
			subagents = append(subagents, Subagent{Thread: t, Remainder: SumRequests(timeline.Threads[t : t+1])})
		}
	}
	slices.SortStableFunc(subagents, func(a, b Subagent) int { return cmp.Compare(b.Cost, a.Cost) })
	return subagents[:min(len(subagents), limit)]
}
