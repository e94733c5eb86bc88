package requests

import (
	"cmp"
	"math"
	"slices"

	"session-replay/cost"
	"session-replay/sessions"
)

// Score is how the emulator did on some requests.
type Score struct {
	Requests, Matched  int64
	Recorded, Emulated float64
}

// sending is a request as the emulator gets it.
type sending struct {
	thread *Thread
	*Request
	startup, prompt *cost.Prefix
	// continues is set if an earlier prompt has more of it than the start-up prompt.
	continues bool
	order     int32
	when      int64
}

// startKey says which requests open with the same system prompt and tools.
type startKey struct {
	model   *cost.Model
	kind    Kind
	project string
}

// Backtest emulates the threads unchanged, and compares each request's cache read
// with the recorded one, which the emulator has not seen.
//
// A request that finds nothing in the emulated cache may still read the start of
// the system prompt, which other sessions keep warm and no transcript sizes. It is
// taken to read what the last such request did, of the same model and kind of
// thread, and of the same project if there has been one. That also holds for one
// that finds only its start-up prompt, of which clients mark just that start.
func Backtest(threads []*Thread) map[sessions.Agent]Score {
	requests := 0
	for _, t := range threads {
		requests += len(t.Requests)
	}
	all := make([]sending, 0, requests)
	for _, t := range threads {
		all = t.appendSendings(all)
	}
	slices.SortFunc(all, func(a, b sending) int { return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.order, b.order)) })

	var cache cost.Cache
	shared := map[startKey]int64{}
	scores := map[sessions.Agent]Score{}
	for _, s := range all {
		u := s.Usage
		read := cache.Send(s.Model, s.Tier, s.At(), s.Lifetime, s.startup, s.prompt)
		if read == 0 || !s.continues {
			own, anywhere := startKey{s.Model, s.thread.Kind, s.thread.Project}, startKey{model: s.Model, kind: s.thread.Kind}
			learnt, ok := shared[own]
			if !ok {
				learnt = shared[anywhere]
			}
			if u.Prompt() >= s.Model.CacheRules().MinPrefix {
				read = cmp.Or(min(u.Prompt(), learnt), read)
			}
			if float64(u.CacheRead) <= s.Startup+s.Tolerance() {
				shared[own], shared[anywhere] = u.CacheRead, u.CacheRead
			}
		}
		if !s.Counts {
			continue
		}
		score, recorded := scores[s.thread.Agent], s.Rates.Charge(u).Total()
		score.Requests++
		if math.Abs(float64(read-u.CacheRead)) <= s.Tolerance() {
			score.Matched++
		}
		score.Recorded += recorded
		score.Emulated += recorded + float64(u.CacheRead-read)*(s.Rates.FreshRate(u)-s.Rates.CacheRead)/1e6
		scores[s.thread.Agent] = score
	}
	return scores
}

// appendSendings gives each request its prompt as a prefix. Requests stand for
// their own content, so a fork's prompts share their start with its parent's.
func (t *Thread) appendSendings(all []sending) []sending {
	var startup, prompt, turnStart *cost.Prefix
	var startupSize, turnSize int64
	for i := range t.Requests {
		r := &t.Requests[i]
		size := r.Prompt()
		// Claude bills as input what follows the last breakpoint, and stores none of it.
		stored := size
		if r.Model != nil && !r.Model.CacheRules().Automatic {
			stored -= r.Usage.Input
		}
		if i == 0 || size < startupSize { // a prompt that has no room for it opens with another
			startupSize = min(stored, int64(r.Startup))
			startup = (*cost.Prefix)(nil).Extend(r.ID, 1, startupSize)
		}
		if !t.Extends(i) {
			if prompt = turnStart; r.Starts || turnSize > size {
				prompt = startup
			}
		}
		continues := prompt != startup
		prompt = prompt.Extend(r.ID, int(cmp.Or(r.Positions, 1)), stored)
		if r.Starts || r.NewTurn {
			turnStart, turnSize = prompt, size
		}
		if r.Owned && r.Model != nil {
			all = append(all, sending{t, r, startup, prompt, continues, int32(len(all)), r.at})
		}
	}
	return all
}
