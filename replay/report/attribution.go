package report

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/replay"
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

func (d *document) attribution(s replay.Summary) {
	d.section("What the bill paid for (estimated)")
	g := newGrid("", "Cost", "Share")
	for _, source := range slices.SortedFunc(maps.Keys(s.Attribution), func(a, b replay.Source) int {
		return cmp.Or(cmp.Compare(s.Attribution[b], s.Attribution[a]), cmp.Compare(a, b))
	}) {
		if amount := s.Attribution[source]; amount > 0 || source == requests.Unexplained {
			g.add(sourceTitles[source], dollars(amount), share(amount, s.Bill.Total))
		}
	}
	d.table(g)
}

var causeTitles = map[replay.MissCause]string{
	requests.Idle:         "Idle past the lifetime",
	requests.Switch:       "Model or speed switch",
	requests.Compaction:   "Compaction",
	requests.ColdSubagent: "Cold subagent",
	requests.Changed:      "Prefix changed, or unknown",
}

func (d *document) misses(s replay.Summary) {
	main, subagents := s.CacheMisses[requests.Main], s.CacheMisses[requests.Subagent]
	if len(main)+len(subagents) == 0 {
		d.section("No cache misses.")
		return
	}
	d.section("Cache misses (estimated; what they cost beyond a read, included above)")
	g := newGrid("Cause", "Main", "Cost", "Subagents", "Cost", "Share")
	for _, cause := range slices.Sorted(maps.Keys(causeTitles)) {
		if m, sub := main[cause], subagents[cause]; m.Count+sub.Count > 0 {
			g.add(causeTitles[cause], count(m.Count), dollars(m.Cost), count(sub.Count), dollars(sub.Cost), share(m.Cost+sub.Cost, s.Bill.Total))
		}
	}
	d.table(g)
}
