package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// minCompactions is how many of the user's own it takes to go by them.
const minCompactions = 10

// compactionCost is what one compaction costs with an agent.
type compactionCost struct {
	sessions.Rework
	// measuredOn is how many of the user's own compactions it is the mean of. If it is
	// zero, the figures are the client's usual ones.
	measuredOn int64
}

func compactionCosts(threads []*ledger.Thread) map[agents.ID]compactionCost {
	seen := map[agents.ID][]seenCompaction{}
	for _, t := range threads {
		seen[t.Agent] = append(seen[t.Agent], seenCompactions(t)...)
	}
	costs := map[agents.ID]compactionCost{}
	for _, agent := range agents.All() {
		costs[agent] = compactionCost{Rework: agent.UsualCompaction()}
		if own := seen[agent]; len(own) >= minCompactions {
			costs[agent] = compactionCost{Rework: meanRework(own), measuredOn: int64(len(own))}
		}
	}
	return costs
}

// meanRework is never below zero. A single compaction's figures can be, by chance, and
// to raise each of them would overstate the mean.
func meanRework(all []seenCompaction) sessions.Rework {
	mean := func(figure func(seenCompaction) float64) float64 {
		sum := 0.0
		for _, c := range all {
			sum += figure(c)
		}
		return max(0, sum/float64(len(all)))
	}
	return sessions.Rework{
		SummaryOutput: mean(func(c seenCompaction) float64 { return c.SummaryOutput }),
		Afterwards:    mean(func(c seenCompaction) float64 { return c.Afterwards }),
		StartupRead:   mean(func(c seenCompaction) float64 { return c.StartupRead }),
		ReadAgain:     mean(func(c seenCompaction) float64 { return c.ReadAgain }),
		ExtraRequests: mean(func(c seenCompaction) float64 { return c.ExtraRequests }),
	}
}

const (
	// reworkRequests is how many requests after a compaction are watched.
	reworkRequests = record.MaxAge
	// mostlyAgain is the share of its results from which a request mostly fetches again.
	mostlyAgain = 0.3
	// controlPrompt is the smallest prompt at which a thread is compared with itself after a
	// compaction. A thread that never grows to twice this is compared from half its size.
	controlPrompt = 80_000
)

// seenCompaction is what a recorded compaction cost. Its ReadAgain and ExtraRequests are
// beyond what its thread does anyway, so they can be negative.
type seenCompaction struct {
	// request is the index of the first one after it.
	request int
	sessions.Rework
}

// seenCompactions returns the counted compactions of a thread that have a request on both sides.
func seenCompactions(t *ledger.Thread) []seenCompaction {
	var seen []seenCompaction
	for i := range t.Requests {
		if r := &t.Requests[i]; i > 0 && r.Compacted != record.NotCompacted && r.Counted() {
			seen = append(seen, seenCompaction{request: i, Rework: costOfCut(t, i)})
		}
	}
	if len(seen) == 0 {
		return nil
	}
	fetched := newResults(t)
	usual := usualRereading(t, fetched)
	for i := range seen {
		c := &seen[i]
		for lag := 1; lag <= reworkRequests && continuesContext(t, c.request+lag); lag++ {
			again := rereadingOf(t, fetched, c.request+lag, func(r record.Reread) record.OverlapPart { return r.BeforeCut })
			c.ReadAgain += again.tokens - usual[lag].tokens
			c.ExtraRequests += again.requests - usual[lag].requests
		}
	}
	return seen
}

// costOfCut returns the figures that the requests on each side of a compaction give.
func costOfCut(t *ledger.Thread, next int) sessions.Rework {
	before := &t.Requests[next-1]
	after := &t.Requests[next]
	rework := sessions.Rework{
		SummaryOutput: t.Agent.UsualCompaction().SummaryOutput,
		Afterwards:    float64(after.Prompt()) - before.Startup,
		StartupRead:   min(1, float64(after.Usage.CacheRead)/max(1, before.Startup)),
	}
	if before.Summarises && !before.Unfinished && before.Usage.Output > 0 {
		rework.SummaryOutput = float64(before.Usage.Output)
	}
	return rework
}

func continuesContext(t *ledger.Thread, i int) bool {
	return i < len(t.Requests) && !t.Requests[i].StartsContext
}

// newResults returns, for each request, the results that it is the first to carry.
func newResults(t *ledger.Thread) [][]ledger.Result {
	fetched := make([][]ledger.Result, len(t.Requests))
	carried := map[uint32]bool{}
	rest := t.Results
	for i := range t.Requests {
		entering := rest[:t.Requests[i].Entering]
		rest = rest[len(entering):]
		for len(entering) > 0 && carried[entering[0].Serial] { // It has outlived a cut.
			entering = entering[1:]
		}
		for j := range entering {
			carried[entering[j].Serial] = true
		}
		fetched[i] = entering
	}
	return fetched
}

// rereading is billed tokens that are read again, and requests that do mostly that.
type rereading struct{ tokens, requests float64 }

// rereadingOf returns that of the results which request i is the first to carry.
func rereadingOf(t *ledger.Thread, fetched [][]ledger.Result, i int, part func(record.Reread) record.OverlapPart) rereading {
	var all, again float64
	for j := range fetched[i] {
		result := &fetched[i][j]
		all += float64(result.Tokens)
		again += float64(result.Tokens) * part(result.Reread).Share()
	}
	found := rereading{tokens: again * t.Requests[i].Scale}
	if again > 0 && again >= mostlyAgain*all {
		found.requests = 1
	}
	return found
}

// usualRereading is the control: the same count as after a compaction, at the points of a
// thread where nothing was cut. It returns the mean for each number of requests after a point.
func usualRereading(t *ledger.Thread, fetched [][]ledger.Result) (usual [reworkRequests + 1]rereading) {
	var largest int64
	for i := range t.Requests {
		largest = max(largest, t.Requests[i].Prompt())
	}
	smallest := min(controlPrompt, largest/2)
	isUncut := func(i int) bool { return continuesContext(t, i) && !t.Requests[i].Rewound }

	var points [reworkRequests + 1]float64
	for point := range t.Requests {
		if !isUncut(point) || t.Requests[point].Prompt() < smallest {
			continue
		}
		for lag := 1; lag <= reworkRequests && isUncut(point+lag); lag++ {
			again := rereadingOf(t, fetched, point+lag, func(r record.Reread) record.OverlapPart {
				if int(r.Age) < lag { // It has been in view since the point.
					return 0
				}
				return r.InContext
			})
			usual[lag].tokens += again.tokens
			usual[lag].requests += again.requests
			points[lag]++
		}
	}
	for lag := range usual {
		usual[lag].tokens /= max(1, points[lag])
		usual[lag].requests /= max(1, points[lag])
	}
	return usual
}
