package levers

import (
	"cmp"
	"slices"

	"session-replay/replay/internal/requests"
)

// combine adds the levers that pay on their own to a plan, the best first, and
// keeps each that still adds to the saving. Two can cure the same miss, and the
// second is then only a cost. A lifetime is chosen for each kind of thread.
func (o *Outcome) combine(all plan, r *runner) {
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

	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.alone <= 0 })

	o.Included = map[Lever][]requests.Kind{}
	for len(candidates) > 0 {
		// Most are kept, so several are tried at once, each on top of the one before.
		var plans []plan
		for next := all; len(plans) < min(r.jobs, len(candidates)); plans = append(plans, next) {
			c := candidates[len(plans)]
			if next = next.with(c.lever); lifetimes[c.lever] > 0 {
				next.lifetimes[c.kinds[0]] = cmp.Or(next.lifetimes[c.kinds[0]], lifetimes[c.lever])
			}
		}
		savings := make([]Saving, len(plans))
		for i, p := range plans {
			r.try(&savings[i], p)
		}
		r.wait()
		for i, s := range savings {
			c := candidates[0]
			if candidates = candidates[1:]; s.Total() <= o.Levers[Combined].Total() {
				break
			}
			all, o.Levers[Combined], o.Included[c.lever] = plans[i], s, append(o.Included[c.lever], c.kinds...)
		}
	}
}
