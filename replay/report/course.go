package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/requests"
)

// chart draws a thread's prompt sizes, with its misses and compactions under them.
// A column shows the largest of the requests that share it.
func (d *document) chart(thread replay.CourseThread, lines int) {
	const axis, columns = 7, layout.Width - 8
	all := thread.Requests
	width := min(columns, len(all)*max(1, min(3, columns/len(all))))
	heights, marks := make([]float64, width), []byte(strings.Repeat(" ", width))
	for i, r := range all {
		from := i * width / len(all)
		for x := from; x < max(from+1, (i+1)*width/len(all)); x++ {
			heights[x] = max(heights[x], r.OfLargest)
		}
		if r.Compacted {
			marks[from] = 'C'
		} else if r.Miss != requests.Hit && marks[from] == ' ' {
			marks[from] = 'x'
		}
	}
	top := ""
	if d.inDollars() {
		top = layout.Short(slices.MaxFunc(all, func(a, b replay.CourseRequest) int { return cmp.Compare(a.Prompt, b.Prompt) }).Prompt)
	}
	for _, line := range d.Columns(heights, lines) {
		d.Line(fmt.Sprintf("%*s %s", axis-1, top, line))
		top = ""
	}
	if strings.TrimSpace(string(marks)) != "" {
		d.Line(strings.Repeat(" ", axis) + d.Paint(layout.Red, strings.TrimRight(string(marks), " ")))
	}
}

func chartTitle(thread replay.CourseThread) string {
	return "Context size over " + layout.Plural(len(thread.Requests), "request") + " (x cache miss, C compaction)"
}

func (d *document) courseInShort(c *replay.Course) {
	if len(c.Threads[0].Requests) > 1 {
		d.Section(chartTitle(c.Threads[0]) + "; more: --by session")
		d.chart(c.Threads[0], 2)
	}
}

// place names a request of a thread.
func place(c *replay.Course, thread, request int) string {
	if c.Threads[thread].Kind == requests.Main {
		return "request " + layout.Count(request)
	}
	if c.Threads[0].Kind != requests.Main {
		thread++
	}
	return fmt.Sprintf("subagent %d, request %s", thread, layout.Count(request))
}

func (d *document) course(c *replay.Course) {
	d.Section(chartTitle(c.Threads[0]))
	d.chart(c.Threads[0], 8)
	if others := c.Threads[1:]; len(others) > 0 {
		made, cost := 0, replay.Dollars(0)
		for _, thread := range others {
			for _, r := range thread.Requests {
				made, cost = made+1, cost+r.Cost
			}
		}
		d.Say("Not drawn: " + layout.Plural(len(others), "subagent") + " with " + layout.Plural(made, "request") + ", for " + d.money(cost) + ".")
	}
	if d.events(c); len(c.Dearest) == 0 {
		return
	}
	d.Gap()
	g := layout.NewGrid("Dearest results", "Entered with", "Tokens", "Est. cost")
	g.Names = 2
	rest := replay.Tally{Results: d.s.Total.Results, Cost: d.s.Total.Cost}
	for _, r := range c.Dearest {
		g.AddBar(float64(r.Cost), r.Category.String(), place(c, r.Thread, r.Request), layout.Short(r.Tokens), d.money(r.Cost))
		rest.Results, rest.Cost = rest.Results-1, rest.Cost-r.Cost
	}
	if rest.Results > 0 {
		g.Add("All others", "", "", d.money(rest.Cost))
	}
	d.Table(g)
}

// events lists the compactions and misses, or if they are many, the compactions and
// the dearest misses.
func (d *document) events(c *replay.Course) {
	const most = 12
	type event struct {
		thread, request int
		replay.CourseRequest
	}
	var events []event
	for t, thread := range c.Threads {
		for i, r := range thread.Requests {
			if r.Compacted || r.Miss != requests.Hit {
				events = append(events, event{t, i + 1, r})
			}
		}
	}
	if len(events) == 0 {
		d.Say("No cache miss and no compaction.")
		return
	}
	slices.SortStableFunc(events, func(a, b event) int {
		if a.Compacted != b.Compacted {
			return map[bool]int{true: -1, false: 1}[a.Compacted]
		}
		return cmp.Compare(b.Cost, a.Cost)
	})
	shown, rest := events[:min(len(events), most)], replay.Dollars(0)
	slices.SortFunc(shown, func(a, b event) int {
		return cmp.Or(cmp.Compare(a.thread, b.thread), cmp.Compare(a.request, b.request))
	})
	d.Gap()
	g := layout.NewGrid(cells("Misses and compactions", some("At"), d.ifDollars("Its cost", "Prompt"))...)
	g.Names = 2
	for _, e := range shown {
		g.Add(cells(map[bool]string{true: "Compaction", false: causeTitles[e.Miss]}[e.Compacted], some(place(c, e.thread, e.request)), d.ifDollars(d.money(e.Cost), layout.Short(e.Prompt)))...)
	}
	for _, e := range events[len(shown):] {
		rest += e.Cost
	}
	if len(events) > most {
		g.Add(layout.Count(len(events)-most)+" more", "", d.money(rest))
	}
	d.Table(g)
}
