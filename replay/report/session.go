package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/findings"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most rows of the tables that explain one session.
const maxSessionItems, maxSessionFindings, maxJumps, maxSessionMisses, maxSubagents = 10, 3, 8, 10, 5

// oneSession explains a view of a single session. Without a timeline it has nothing to say.
type oneSession struct {
	m        money
	timeline *profile.Timeline
	// profile and session are nil unless the items are known. The session's threads and requests
	// are then those of the timeline, in the same order.
	profile *profile.Profile
	session *profile.Session
}

func oneSessionIn(g groups, p *profile.Profile) oneSession {
	if !g.hasRequests() || !g.isBy(profile.BySession) || g.view.Timeline == nil {
		return oneSession{}
	}
	one := oneSession{m: g.m, timeline: g.view.Timeline}
	if p != nil && len(p.Sessions) == 1 {
		one.profile = p
		one.session = &p.Sessions[0]
	}
	return one
}

func (one oneSession) sections(s summary.Summary) []Section {
	switch {
	case one.timeline == nil:
		return nil
	case one.session == nil:
		return []Section{one.chart(), one.misses(), one.costliestResults(s)}
	}
	items := itemsIn(one.m, *one.profile, nil)
	ranking := items.ranking(maxSessionItems)
	ranking.addAside(splitIsEstimated + " More: top --session ID")
	return []Section{
		one.facts(),
		ranking,
		items.findings(findings.Find(findings.Input{Profile: *one.profile}), maxSessionFindings),
		one.chart(),
		one.jumps(items),
		one.misses(),
		one.subagents(),
	}
}

// fields has the session's items and requests, for programs.
func (one oneSession) fields() summary.Object {
	if one.session == nil {
		return nil
	}
	return summary.JSONObject(struct {
		Items   []profile.Item  `json:"items"`
		Session profile.Session `json:"session"`
	}{one.profile.Items, *one.session}, one.profile.Costs)
}

// facts says which agent and models ran the session, and when.
func (one oneSession) facts() Section {
	s := one.session
	dates := "unknown"
	if s.First != "" {
		dates = reformat(s.First, minuteLayout) + " to " + reformat(s.Last, zonedLayout)
	}
	return Section{notes: []note{
		{prefix: "Agent:  ", text: s.Agent.Info().Title},
		{prefix: "Models: ", text: Printable(strings.Join(s.Models, ", "))},
		{prefix: "Dates:  ", text: dates},
	}}
}

// contextChart draws the prompt sizes of a session's first thread, some lines high.
func contextChart(m money, timeline *profile.Timeline, lines int) Section {
	requests := timeline.Threads[0].Requests
	drawn := &chart{lines: lines, marks: "xC"}
	var largest int64
	for _, request := range requests {
		largest = max(largest, request.Prompt)
		p := point{height: request.OfLargest}
		if request.Compacted {
			p.mark = 'C'
		} else if request.Miss != summary.Hit {
			p.mark = 'x'
		}
		drawn.points = append(drawn.points, p)
	}
	if m.inDollars() {
		drawn.topLabel = Short(largest)
	}
	return Section{Title: "Context size over " + Plural(len(requests), "request") + " (x cache miss, C compaction)", chart: drawn}
}

// chart draws the first thread, and sums up the others.
func (one oneSession) chart() Section {
	c := contextChart(one.m, one.timeline, 8)
	if others := one.timeline.Threads[1:]; len(others) > 0 {
		sum := sumRequests(others...)
		cost := "for " + one.m.text(sum.cost)
		if sum.isUnknown() {
			cost = "whose cost is unknown"
		}
		c.AddNote(fmt.Sprintf("Not drawn: %s with %s, %s.", Plural(len(others), "subagent"), Plural(sum.count, "request"), cost))
	}
	return c
}

func sumRequests(threads ...profile.TimelineThread) (sum costSum) {
	for _, thread := range threads {
		for _, request := range thread.Requests {
			sum.add(request.Cost, request.CostUnknown)
		}
	}
	return sum
}

// place is one of a session's requests, by the index of its thread and its own index there.
type place struct{ thread, request int }

// places returns the requests that meet a condition, in order.
func (one oneSession) places(meets func(place) bool) (found []place) {
	for t, thread := range one.timeline.Threads {
		for r := range thread.Requests {
			if meets(place{t, r}) {
				found = append(found, place{t, r})
			}
		}
	}
	return found
}

func (one oneSession) at(p place) profile.TimelineRequest {
	return one.timeline.Threads[p.thread].Requests[p.request]
}

// namedAt is like at, with the time and the names. It needs the session.
func (one oneSession) namedAt(p place) profile.Request {
	return one.session.Threads[p.thread].Requests[p.request]
}

// subagentNumber counts the subagents from 1, whether or not there is a main thread, which is 0.
func (one oneSession) subagentNumber(thread int) int {
	if one.timeline.Threads[0].Kind == summary.MainThread {
		return thread
	}
	return thread + 1
}

func (one oneSession) nameOf(p place) string {
	name := "request " + Count(p.request+1)
	if subagent := one.subagentNumber(p.thread); subagent > 0 {
		return fmt.Sprintf("subagent %d, %s", subagent, name)
	}
	return name
}

// jumps names the item behind each of the largest jumps in the prompt. Where the prompts' sizes
// are hidden, the jumps go by the size of that item.
func (one oneSession) jumps(items itemList) Section {
	jumps := one.places(func(p place) bool {
		r := one.namedAt(p)
		isHidden := r.Prompt == 0 && p.request > 0 && !r.Compacted
		return r.Largest != nil && (r.Growth > 0 || isHidden)
	})
	slices.SortStableFunc(jumps, func(p, q place) int {
		a, b := one.namedAt(p), one.namedAt(q)
		return cmp.Or(cmp.Compare(b.Growth, a.Growth), cmp.Compare(b.Largest.Tokens, a.Largest.Tokens))
	})
	c := NewTable("Largest jumps", "At", only(one.m.inDollars(), "Growth"), "Tokens", "Cost")
	c.nameColumns = 2
	for _, p := range first(jumps, maxJumps) {
		r := one.namedAt(p)
		c.addRow(labelCell(items.labelOf(*r.Largest)), textCell(one.nameOf(p)), textCell("+"+Short(r.Growth)),
			tokensCell(r.Largest.Tokens), one.m.cell(r.Largest.Cost))
	}
	c.addAside("Each row names the largest item that entered there, with its tokens and its estimated cost from then on.")
	return when(len(jumps) > 0, c)
}

// misses ranks the cache misses by what they cost beyond a read, and lists the compactions.
func (one oneSession) misses() Section {
	const maxCompactions = 8
	misses := one.places(func(p place) bool { return one.at(p).Miss != summary.Hit })
	compactions := one.places(func(p place) bool { return one.at(p).Compacted })
	var c Section
	switch {
	case len(misses) > 0:
		c = one.missTable(misses)
	case len(compactions) > 0:
		c.AddNote("No cache miss.")
	default:
		c.AddNote("No cache miss and no compaction.")
	}
	if len(compactions) > 0 {
		var names phrases
		for _, p := range first(compactions, maxCompactions) {
			names = append(names, one.nameOf(p))
		}
		names.addIf(len(compactions) > maxCompactions, "and later ones")
		c.AddNote(Plural(len(compactions), "compaction") + ", before " + strings.Join(names, "; ") + ".")
	}
	return c
}

func (one oneSession) missTable(misses []place) Section {
	slices.SortStableFunc(misses, func(a, b place) int { return cmp.Compare(one.at(b).MissCost, one.at(a).MissCost) })
	var costs []summary.Dollars
	var rest, all costSum
	for i, p := range misses {
		r := one.at(p)
		all.add(r.MissCost, r.CostUnknown)
		if i < maxSessionMisses {
			costs = append(costs, r.MissCost)
		} else {
			rest.add(r.MissCost, r.CostUnknown)
		}
	}
	amounts := one.m.ranking(costs, all.cost, one.m.bill, rest.count > 0)

	hasTimes := one.session != nil
	c := NewTable("Cache misses", "At", only(hasTimes, "Time"), only(hasTimes, "Pause"), "Extra cost")
	c.nameColumns = 2
	c.needsRoom = "Pause"
	add := func(name, request, at, pause string, isUnknown bool) {
		cost := amounts[len(c.rows)].cost
		if isUnknown {
			cost = unpricedCell
		}
		c.addRow(textCell(name), textCell(request), textCell(at), textCell(pause), cost)
	}
	for _, p := range first(misses, maxSessionMisses) {
		at, pause := "unknown", ""
		if hasTimes && one.namedAt(p).At != "" {
			at = reformat(one.namedAt(p).At, "Jan _2 15:04")
			if p.request > 0 {
				pause = formatSeconds(one.namedAt(p).Pause)
			}
		}
		add(causeTitles[one.at(p).Miss], one.nameOf(p), at, pause, one.at(p).CostUnknown)
	}
	if rest.count > 0 {
		add(Count(rest.count)+" more", "", "", "", rest.isUnknown())
	}
	if all.count > 1 {
		add("Total", "", "", "", all.isUnknown())
	}
	c.addAside("Extra cost is what a miss cost beyond a cache read. It is estimated, and part of the costs above.")
	return c
}

// subagents lists the most expensive ones, by the numbers that the other tables use.
func (one oneSession) subagents() Section {
	const longestID = 36
	var subagents []int
	sums := make([]costSum, len(one.timeline.Threads))
	for t, thread := range one.timeline.Threads {
		sums[t] = sumRequests(thread)
		if thread.Kind == summary.Subagent {
			subagents = append(subagents, t)
		}
	}
	slices.SortStableFunc(subagents, func(a, b int) int { return cmp.Compare(sums[b].cost, sums[a].cost) })
	c := NewTable("Subagents", "Id", "Requests", "Cost")
	c.nameColumns = 2
	for _, t := range first(subagents, maxSubagents) {
		thread := one.session.Threads[t]
		name := fmt.Sprintf("%d: %s", one.subagentNumber(t), cmp.Or(thread.Type, "type not recorded"))
		c.addRow(textCell(name), textCell(Cut(Printable(thread.ID), longestID)), countCell(sums[t].count), one.m.costCell(sums[t].cost, sums[t].isUnknown()))
	}
	return when(len(subagents) > 0, c)
}

// costliestResults stands in for the items, where those are not known.
func (one oneSession) costliestResults(s summary.Summary) Section {
	c := NewTable("Most expensive results", "Entered with", "Tokens", "Cost")
	c.nameColumns = 2
	rest := orZero(s.Total)
	for _, result := range one.timeline.Costliest {
		entered := one.nameOf(place{result.Thread, result.Request - 1})
		c.addBarRow(result.Cost, textCell(categoryTitles[result.Category]), textCell(entered), tokensCell(result.Tokens), one.m.cell(result.Cost))
		rest.Results--
		rest.Cost -= result.Cost
	}
	if rest.Results > 0 {
		c.addRow(textCell("All others"), cell{}, cell{}, one.m.cell(rest.Cost))
	}
	c.addAside("To see the files and commands by name, give --session ID without --unscaled.")
	return when(len(one.timeline.Costliest) > 0, c)
}
