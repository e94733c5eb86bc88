package profile

import (
	"cmp"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// Timeline is how one session went, in numbers.
type Timeline struct {
	// Threads has the main thread, if it made a request, and then each subagent in
	// the order in which they began.
	Threads []TimelineThread `json:"threads"`
	// Dearest is the results that cost most.
	Dearest []CostlyResult `json:"dearest_results"`
}

// TimelineThread is the requests of a main thread or a subagent.
type TimelineThread struct {
	Kind     summary.ThreadKind `json:"kind"`
	Requests []TimelineRequest  `json:"requests"`
}

// TimelineRequest is one prompt.
type TimelineRequest struct {
	Prompt int64 `json:"prompt_tokens" figure:"billed"`
	// OfLargest is Prompt as a share of its thread's largest.
	OfLargest float64         `json:"of_largest" figure:"ratio"`
	Cost      summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if the request has no price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// Compacted is set on the first request after a compaction.
	Compacted bool              `json:"compacted,omitzero"`
	Miss      summary.MissCause `json:"miss,omitzero"`
	// MissCost is what the miss cost beyond reading those tokens.
	MissCost summary.Dollars `json:"miss_usd,omitzero" figure:"signed"`
}

// CostlyResult is a result by its place: an index into Timeline.Threads, and the
// number, from 1, of that thread's first request to carry it.
type CostlyResult struct {
	Category categories.Category `json:"category"`
	Thread   int                 `json:"thread" figure:"setting"`
	Request  int                 `json:"request" figure:"setting"`
	Tokens   int64               `json:"tokens" figure:"count"`
	Cost     summary.Dollars     `json:"cost_usd"`
}

// costliestResults is how many results a timeline lists.
const costliestResults = 10

// threadPlace is where a ledger's thread is in a timeline.
type threadPlace struct {
	thread int
	// requests has, for each of its requests, the number of the next one that is shown.
	requests []int32
}

// timelineOf returns the timeline of a ledger with one counted session, or nil if that
// has no request with a prompt. A main thread that was resumed is shown as one.
func timelineOf(l *ledger.Ledger) *Timeline {
	threads := threadsInOrder(l)
	if len(threads) == 0 {
		return nil
	}
	timeline := new(Timeline)
	places := map[*ledger.Thread]threadPlace{}
	for _, t := range threads {
		if t.Kind == summary.Subagent || len(timeline.Threads) == 0 {
			timeline.Threads = append(timeline.Threads, TimelineThread{Kind: t.Kind})
		}
		last := len(timeline.Threads) - 1
		places[t] = threadPlace{thread: last, requests: timeline.Threads[last].add(t)}
	}
	for _, t := range timeline.Threads {
		t.setHeights()
	}
	timeline.Dearest = costliest(l, places)
	return timeline
}

// threadsInOrder returns those with a counted request: the main ones first, and each
// kind in the order in which they began.
func threadsInOrder(l *ledger.Ledger) []*ledger.Thread {
	var threads []*ledger.Thread
	firsts := map[*ledger.Thread]*ledger.Request{}
	for _, t := range l.Threads {
		i := slices.IndexFunc(t.Requests, func(r ledger.Request) bool { return r.Counted() })
		if i >= 0 {
			threads = append(threads, t)
			firsts[t] = &t.Requests[i]
		}
	}
	slices.SortStableFunc(threads, func(a, b *ledger.Thread) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(firsts[a].At, firsts[b].At))
	})
	return threads
}

// add appends a thread's counted requests, and returns threadPlace.requests.
func (shown *TimelineThread) add(t *ledger.Thread) []int32 {
	numbers := make([]int32, len(t.Requests))
	shown.Requests = slices.Grow(shown.Requests, len(t.Requests))
	for i := range t.Requests {
		r := &t.Requests[i]
		numbers[i] = int32(len(shown.Requests) + 1)
		if r.Counted() {
			shown.Requests = append(shown.Requests, TimelineRequest{
				Prompt:      r.Prompt(),
				Cost:        summary.Dollars(r.Charge().Total()),
				CostUnknown: !r.Billed,
				Compacted:   r.StartsContext && i > 0,
				Miss:        r.Miss,
				MissCost:    t.MissCost(i),
			})
		}
	}
	return numbers
}

func (shown *TimelineThread) setHeights() {
	var largest int64
	for _, r := range shown.Requests {
		largest = max(largest, r.Prompt)
	}
	for i, r := range shown.Requests {
		shown.Requests[i].OfLargest = summary.Ratio(float64(r.Prompt) / float64(largest))
	}
}

// costliest adds up the items of each result, and returns the results that cost most.
func costliest(l *ledger.Ledger, places map[*ledger.Thread]threadPlace) []CostlyResult {
	results := []CostlyResult{}
	indexes := map[uint32]int32{}
	for _, t := range l.Threads {
		for item := range ResultItems(t) {
			if i, seen := indexes[item.Result.Serial]; seen {
				results[i].Cost += item.Cost()
				continue
			}
			indexes[item.Result.Serial] = int32(len(results))
			results = append(results, CostlyResult{
				Category: item.Result.Category,
				Thread:   places[t].thread,
				Request:  int(places[t].requests[item.Position]),
				Tokens:   item.Tokens,
				Cost:     item.Cost(),
			})
		}
	}
	slices.SortStableFunc(results, func(a, b CostlyResult) int {
		return cmp.Or(
			cmp.Compare(b.Cost, a.Cost),
			cmp.Compare(a.Thread, b.Thread),
			cmp.Compare(a.Request, b.Request),
			cmp.Compare(a.Category, b.Category),
		)
	})
	return slices.Clone(results[:min(len(results), costliestResults)])
}
