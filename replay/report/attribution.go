package report

import (
	"maps"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/requests"
)

var sourceTitles = map[replay.Source]string{
	requests.StartupPrompt: "Start-up prompt and tool schemas",
	requests.UserText:      "User text and reminders",
	requests.AssistantText: "Earlier answers and thinking",
	requests.ToolArguments: "Tool-call arguments",
	requests.ToolResults:   "Tool results",
	requests.Media:         "Images and documents",
	requests.Summaries:     "Compaction summaries",
	requests.SideCalls:     "Advisors and declined attempts",
	requests.Output:        "Output",
	requests.Unexplained:   "Unexplained",
}

// sources returns at most n parts that add up to the bill. What is unexplained is
// always one of them, and the last.
func (f figures) sources(n int) (parts []part) {
	for _, source := range dearestFirst(f.s.Attribution, func(d replay.Dollars) replay.Dollars { return d }) {
		switch amount := f.s.Attribution[source]; {
		case amount <= 0 || source == requests.Unexplained:
		case len(parts) < n-1:
			parts = append(parts, part{name: sourceTitles[source], amount: amount})
		default:
			parts[n-2] = part{name: "All smaller parts", amount: parts[n-2].amount + amount}
		}
	}
	return append(parts, part{name: sourceTitles[requests.Unexplained], amount: f.s.Attribution[requests.Unexplained]})
}

func (d *document) attribution(rows int) {
	d.Gap()
	g := layout.NewGrid(cells("What it paid for (estimated)", d.ifDollars("Cost", "Share"))...)
	for _, p := range d.sources(rows) {
		g.AddBar(float64(p.amount), cells(p.name, d.withShare(p.amount))...)
	}
	d.Table(g)
}

var causeTitles = map[replay.MissCause]string{
	requests.Idle:         "Idle past the lifetime",
	requests.Switch:       "Model or speed switch",
	requests.Compaction:   "Compaction",
	requests.ColdSubagent: "Cold subagent",
	requests.Changed:      "Prefix changed, or unknown",
}

// missed is the misses of one cause.
type missed struct {
	cause           string
	main, subagents replay.Misses
}

func (m missed) cost() replay.Dollars { return m.main.Cost + m.subagents.Cost }

func (f figures) missesByCause() (all []missed) {
	for _, cause := range slices.Sorted(maps.Keys(causeTitles)) {
		if m := (missed{causeTitles[cause], f.s.CacheMisses[requests.Main][cause], f.s.CacheMisses[requests.Subagent][cause]}); m.main.Count+m.subagents.Count > 0 {
			all = append(all, m)
		}
	}
	return all
}

func (f figures) costOfMisses() (sum replay.Dollars) {
	for _, m := range f.missesByCause() {
		sum += m.cost()
	}
	return sum
}

func (d *document) missesInShort() {
	var dearest missed
	for _, m := range d.missesByCause() {
		if m.cost() > dearest.cost() {
			dearest = m
		}
	}
	if dearest.cost() > 0 {
		d.Say("Cache misses are " + d.money(d.costOfMisses()) + " of all this (" + strings.ToLower(dearest.cause) + ": " + d.money(dearest.cost()) + ").")
	}
}

func (d *document) misses() {
	if len(d.missesByCause()) == 0 {
		d.Section("No cache misses.")
		return
	}
	d.Section("Cache misses (estimated; what they cost beyond a read, included above)")
	g := layout.NewGrid("Cause", "Main", "Cost", "Subagents", "Cost", "Share")
	for _, m := range d.missesByCause() {
		g.Add(m.cause, layout.Count(m.main.Count), d.money(m.main.Cost), layout.Count(m.subagents.Count), d.money(m.subagents.Cost), layout.Share(m.cost(), d.s.Bill.Total))
	}
	d.Table(g)
}
