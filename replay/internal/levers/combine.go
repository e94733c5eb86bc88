package levers

import (
	"cmp"
	"slices"

	"session-replay/replay/internal/requests"
)

// combine adds the levers that pay on their own to a plan, the best first, and
// keeps each that still adds to the saving. Two can cure the same miss, and the
// second is then only a cost. A lifetime is chosen for each kind of thread.
func (o *Outcome) combine(all plan, saving func(plan) Saving) {
	type candidate struct {
		lever Lever
		kinds []requests.Kind
		alone float64
	}
	var candidates []candidate
	for l := range Combined {
		if lifetimes[l] == 0 {
			candidates = append(candidates, candidate{l, []requests.Kind{requests.Main, requests.Subagent}, o.Levers[l].Total()})
			continue
		}
		for kind, saved := range o.Levers[l].ByKind {
			candidates = append(candidates, candidate{l, []requests.Kind{requests.Kind(kind)}, saved})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.alone, a.alone) })

	o.Included = map[Lever][]requests.Kind{}
	for _, c := range candidates {
		next, lifetime := all.with(c.lever), lifetimes[c.lever]
		if c.alone <= 0 || lifetime > 0 && all.lifetimes[c.kinds[0]] > 0 {
			continue
		}
		if lifetime > 0 {
			next.lifetimes[c.kinds[0]] = lifetime
		}
		if s := saving(next); s.Total() > o.Levers[Combined].Total() {
			all, o.Levers[Combined], o.Included[c.lever] = next, s, append(o.Included[c.lever], c.kinds...)
		}
	}
}
