package ledger

import (
	"cmp"
	"math"
	"slices"

	"session-replay/cost"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Backtest checks how well the cache is understood. It emulates some threads unchanged, and
// compares each request's cache read with the recorded one, which the emulator has not seen.
// It returns how the emulator did on each agent's billed requests.
func Backtest(threads []*Thread) map[agents.ID]summary.Backtest {
	e := emulator{warmStarts: map[startKey]int64{}}
	scores := map[agents.ID]summary.Backtest{}
	for _, r := range inOrderOfTime(threads) {
		read := e.cacheRead(r)
		if !r.Billed {
			continue
		}
		difference := float64(r.Usage.CacheRead - read)
		recorded := r.Charge().Total()
		score := scores[r.thread.Agent]
		score.Requests++
		if math.Abs(difference) <= r.Tolerance() {
			score.ReadsMatched++
		}
		score.Recorded += summary.Dollars(recorded)
		score.Emulated += summary.Dollars(recorded + r.MissPremium(difference))
		scores[r.thread.Agent] = score
	}
	return scores
}

// request is a request as the emulator gets it.
type request struct {
	*Request
	thread *Thread
	// startup and prompt are its two breakpoints.
	startup, prompt *cost.Prefix
	// order is its place among all requests, thread by thread.
	order int32
	// continues is set if an earlier prompt has more of it than the start-up prompt.
	continues bool
}

type emulator struct {
	cache cost.Cache
	// warmStarts has what the last request that found no earlier prompt read all the same.
	warmStarts map[startKey]int64
}

// startKey says which requests open with the same system prompt and tools. An empty
// project stands for any.
type startKey struct {
	model   *cost.Model
	kind    summary.ThreadKind
	project string
}

// cacheRead returns what a request should have read.
//
// A request that finds nothing in the emulated cache may still read the start of the
// system prompt, which other sessions keep warm and no transcript sizes. The emulator
// takes that size from the last such request of the same model and kind of thread,
// and of the same project if there has been one. The same holds for a request that
// finds only its start-up prompt, because clients mark just the start of that.
func (e *emulator) cacheRead(r request) int64 {
	read := e.cache.Send(r.Price, r.Tier, r.At.Time(), r.Lifetime, r.startup, r.prompt)
	if read > 0 && r.continues {
		return read
	}
	anyProject := startKey{model: r.Price, kind: r.thread.Kind}
	ownProject := startKey{model: r.Price, kind: r.thread.Kind, project: r.thread.Project}
	warm, known := e.warmStarts[ownProject]
	if !known {
		warm = e.warmStarts[anyProject]
	}
	if r.Prompt() >= r.Price.CacheRules().MinPrefix {
		read = cmp.Or(min(r.Prompt(), warm), read)
	}
	if float64(r.Usage.CacheRead) <= r.Startup+r.Tolerance() {
		e.warmStarts[ownProject] = r.Usage.CacheRead
		e.warmStarts[anyProject] = r.Usage.CacheRead
	}
	return read
}

// inOrderOfTime returns each priced request that was really sent, whether it is counted or not.
func inOrderOfTime(threads []*Thread) []request {
	count := 0
	for _, t := range threads {
		count += len(t.Requests)
	}
	all := make([]request, 0, count)
	for _, t := range threads {
		all = appendRequests(all, t)
	}
	slices.SortFunc(all, func(a, b request) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.order, b.order)) })
	return all
}

// appendRequests gives each request of a thread its prompt as a prefix. A request's id
// stands for its content, so a fork's prompts share their start with its parent's.
func appendRequests(all []request, t *Thread) []request {
	var empty, startup, prompt, turnStart *cost.Prefix
	var startupSize, turnSize int64
	for i := range t.Requests {
		r := &t.Requests[i]
		size := r.Prompt()
		stored := size
		if r.Price != nil && !r.Price.CacheRules().Automatic {
			// What follows the last breakpoint is billed as input, and is not stored.
			stored -= r.Usage.Input
		}
		// A prompt that has no room for the start-up prompt opens with another.
		if i == 0 || size < startupSize {
			startupSize = min(stored, int64(r.Startup))
			startup = empty.Extend(r.Digest.Short(), 1, startupSize)
		}
		switch {
		case t.Extends(i):
		case r.StartsContext || turnSize > size:
			prompt = startup
		default:
			prompt = turnStart
		}
		continues := prompt != startup
		prompt = prompt.Extend(r.Digest.Short(), int(cmp.Or(r.Positions, 1)), stored)
		if r.StartsContext || r.NewTurn {
			turnStart = prompt
			turnSize = size
		}
		if r.Scope.Owned() && r.Price != nil {
			all = append(all, request{Request: r, thread: t, startup: startup, prompt: prompt, order: int32(len(all)), continues: continues})
		}
	}
	return all
}
