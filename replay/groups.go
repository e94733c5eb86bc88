package replay

import (
	"cmp"
	"fmt"
	"time"

	"session-replay/cost"
)

// unknown is the group of what has no time, model or folder.
const unknown = "unknown"

// groups adds up a view. A result is counted where it appeared, and its cost goes
// to each request that paid for it, so a day's row is what a replay of that day
// alone would give at the same scales. Nil groups do nothing.
type groups struct {
	by       Key
	zone     *time.Location
	sessions map[string]*sessionFacts
	byKey    map[string]*group
}

type group struct {
	Spend
	Tally
	bill        cost.Bill
	first, last instant
}

func newGroups(opts Options, chosen selection) *groups {
	if opts.By == ByCategory {
		return nil
	}
	return &groups{opts.By, cmp.Or(opts.Zone, time.UTC), chosen.found, map[string]*group{}}
}

// of returns the group of a step. Its model is nil if the thread has had no request.
func (g *groups) of(t *trace, s *step, m *model) *group {
	key := cmp.Or(g.key(t, s, m), unknown)
	out := g.byKey[key]
	if out == nil {
		out = new(group)
		g.byKey[key] = out
	}
	if out.last = max(out.last, s.at); s.at != 0 && (out.first == 0 || s.at < out.first) {
		out.first = s.at
	}
	return out
}

func (g *groups) key(t *trace, s *step, m *model) string {
	switch g.by {
	case ByAgent:
		return t.file.Agent.String()
	case ByModel:
		if m == nil {
			return ""
		}
		return m.name.String()
	case ByProject:
		return g.sessions[s.session.Value()].project
	case BySession:
		return s.session.Value()
	}
	return g.date(s.at, g.by)
}

func (g *groups) date(when instant, span Key) string {
	switch at := when.time().In(g.zone); {
	case when == 0:
		return ""
	case span == ByWeek:
		year, week := at.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	case span == ByMonth:
		return at.Format("2006-01")
	default:
		return at.Format(time.DateOnly)
	}
}

func (g *groups) addPass(t *trace, s *step, p pass, requests int64) {
	if g == nil {
		return
	}
	group := g.of(t, s, p.model)
	if group.Requests, group.Usage = group.Requests+requests, group.Usage.Plus(p.usage); p.model.price == nil {
		group.UnpricedRequests += requests
	} else {
		group.bill.Add(p.model.price.Rates(p.terms), p.usage)
	}
}

func (g *groups) tally(t *trace, s *step, m *model, add Tally) {
	if g != nil {
		group := g.of(t, s, m)
		group.Tally = group.plus(add)
	}
}

func (g *groups) view(s Summary) View {
	if g == nil {
		v, ok := s.View(ByCategory)
		if !ok {
			v, _ = s.View(ByModel)
		}
		return v
	}
	v := View{By: g.by, Rows: []Row{}, Total: Row{Key: "total", Spend: s.spend(), Tally: s.Total}}
	for key, group := range g.byKey {
		row := Row{Key: key, Spend: &group.Spend}
		if row.Bill = billOf(&group.bill); s.Total != nil {
			row.Tally = &group.Tally
		}
		if g.by == BySession {
			row.Project = cmp.Or(g.sessions[key], new(sessionFacts)).project
			row.FirstDay, row.LastDay = g.date(group.first, ByDay), g.date(group.last, ByDay)
		}
		v.Rows = append(v.Rows, row)
	}
	v.sort()
	return v
}

// load is the results that a context carries, as running sums. It tells what one
// request paid for them, where cost.Context tells what one of them cost.
type load struct {
	// sums[i] covers the first i+1 results that a request has carried.
	sums     []weight
	entering []*result
}

// weight is counted tokens: all, and those that the router removes.
type weight struct{ tokens, removed float64 }

func (l *load) enter(r *result) { l.entering = append(l.entering, r) }

func (l *load) leave() {
	if n := len(l.entering); n > 0 {
		l.entering = l.entering[:n-1]
	} else {
		l.sums = l.sums[:len(l.sums)-1]
	}
}

// upTo returns the weight of the first results, the last of them in part.
func (l *load) upTo(results float64) (w weight) {
	whole := min(int(results), len(l.sums))
	if whole > 0 {
		w = l.sums[whole-1]
	}
	if part := results - float64(whole); whole < len(l.sums) {
		w = weight{w.tokens + part*(l.sums[whole].tokens-w.tokens), w.removed + part*(l.sums[whole].removed-w.removed)}
	}
	return w
}

func (l *load) send(p pass, c cost.Carriage, rates cost.Rates) Tally {
	if p.usage.Prompt() == 0 {
		return Tally{}
	}
	all := l.upTo(float64(len(l.sums)))
	for _, r := range l.entering {
		all = weight{all.tokens + float64(r.tokens)*c.Share, all.removed + float64(r.tokens-r.after)*c.Share}
		l.sums = append(l.sums, all)
	}
	l.entering = l.entering[:0]
	gone, read := l.upTo(c.Gone), l.upTo(c.Read)
	readRate, freshRate := rates.CacheRead, rates.FreshRate(p.usage)
	if p.usage.Fresh() == 0 {
		freshRate = readRate
	}
	price := func(gone, read, all float64) Dollars {
		return Dollars(((read-gone)*readRate + (all-read)*freshRate) * p.model.scale / 1e6)
	}
	return Tally{Cost: price(gone.tokens, read.tokens, all.tokens), Saved: price(gone.removed, read.removed, all.removed)}
}
