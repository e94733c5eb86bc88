package report

import (
	"fmt"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// hasTimeline reports whether the view is of one session, request by request.
func hasTimeline(in input) bool { return isSessionsView(in) && in.view.Course != nil }

// hasSeveralRequests reports whether there is one session, with enough requests for a chart.
func hasSeveralRequests(in input) bool {
	return in.view.Course != nil && len(in.view.Course.Threads[0].Requests) > 1
}

// chartSection draws the prompt sizes of a session's first thread, and sums up the other threads.
func chartSection(in input) content {
	c := contextChart(in, 8)
	if others := in.view.Course.Threads[1:]; len(others) > 0 {
		sum := SumRequests(others)
		cost := "for " + in.money(sum.Cost)
		if sum.IsUnpriced() {
			cost = "whose cost is unknown"
		}
		c.addNote(fmt.Sprintf("Not drawn: %s with %s, %s.",
			Plural(len(others), "subagent"), Plural(sum.Count, "request"), cost))
	}
	return c
}

// smallChartSection is the chart of chartSection in two lines.
func smallChartSection(in input) content {
	c := contextChart(in, 2)
	c.title += "; more: --by session"
	return c
}

func contextChart(in input, lines int) content {
	thread := in.view.Course.Threads[0]
	chart := &Chart{Lines: lines, Marks: "xC"}
	if in.inDollars() {
		chart.TopLabel = Short(LargestPrompt(thread))
	}
	for _, request := range thread.Requests {
		point := Point{Height: request.OfLargest}
		if request.Compacted {
			point.Mark = 'C'
		} else if request.Miss != summary.Hit {
			point.Mark = 'x'
		}
		chart.Points = append(chart.Points, point)
	}
	return content{
		title: "Context size over " + Plural(len(thread.Requests), "request") + " (x cache miss, C compaction)",
		chart: chart,
	}
}

// sessionMissesSection ranks a session's cache misses, and lists its compactions.
func sessionMissesSection(in input) content {
	const maxMisses = 10
	var c content
	misses := RankMisses(in.view.Course, maxMisses, in.summary.Bill.Total)
	compactions := Compactions(in.view.Course)
	switch {
	case misses.All.Count > 0:
		c.table = missTable(in, misses)
		c.addAside("Extra cost is what a miss cost beyond a cache read. It is estimated, and part of the costs above.")
	case len(compactions) > 0:
		c.addNote("No cache miss.")
	default:
		c.addNote("No cache miss and no compaction.")
	}
	if len(compactions) > 0 {
		c.addNote(describeCompactions(in.view.Course, compactions))
	}
	return c
}

func missTable(in input, misses RankedMisses) table {
	hasTimes := hasSessionProfile(in)
	t := table{nameColumns: 2}
	t.columns = []column{
		{heading: "Cache misses"},
		{heading: "At"},
		{heading: "Time", hidden: !hasTimes},
		{heading: "Pause", hidden: !hasTimes},
		{heading: "Extra cost"},
	}
	var labels []Label
	add := func(name string, isUnknown bool, at, when, pause cell) {
		cost := in.roundedCell(misses.Amounts[len(labels)])
		if isUnknown {
			cost = unpricedCell
		}
		t.addRow(cell{}, at, when, pause, cost)
		labels = append(labels, Label{Name: name})
	}
	for _, miss := range misses.Costliest {
		var when, pause cell
		if hasTimes {
			request := in.session().Threads[miss.Thread].Requests[miss.Request-1]
			when = textCell(formatTime(request.At, "Jan _2 15:04"))
			if miss.Request > 1 && request.At != "" {
				pause = textCell(Pause(request.Pause))
			}
		}
		add(causeTitles[miss.Miss], miss.CostUnknown, requestCell(in.view.Course, miss.Thread, miss.Request), when, pause)
	}
	if misses.Rest.Count > 0 {
		add(LayoutCount(misses.Rest.Count)+" more", misses.Rest.IsUnpriced(), cell{}, cell{}, cell{})
	}
	if misses.All.Count > 1 {
		add("Total", misses.All.IsUnpriced(), cell{}, cell{}, cell{})
	}
	t.fitLabels(0, labels, in.width)
	return t
}

func describeCompactions(timeline *profile.Timeline, places []Place) string {
	const maxListed = 8
	var names []string
	for _, place := range places[:min(len(places), maxListed)] {
		names = append(names, requestCell(timeline, place.Thread, place.Request).text)
	}
	if len(places) > maxListed {
		names = append(names, "and later ones")
	}
	return Plural(len(places), "compaction") + ", before " + strings.Join(names, "; ") + "."
}

// hasCostliestResults is false where there is a profile, whose items say more.
func hasCostliestResults(in input) bool {
	return hasTimeline(in) && !hasSessionProfile(in) && len(in.view.Course.Dearest) > 0
}

// costliestResultsSection lists the tool results of a session that cost most.
func costliestResultsSection(in input) content {
	timeline := in.view.Course
	var c content
	c.nameColumns = 2
	c.columns = []column{{heading: "Most expensive results"}, {heading: "Entered with"}, {heading: "Size"}, {heading: "Cost"}}
	for _, result := range timeline.Dearest {
		c.addBarRow(float64(result.Cost),
			textCell(result.Category.String()),
			requestCell(timeline, result.Thread, result.Request),
			tokensCell(result.Tokens),
			in.moneyCell(result.Cost),
		)
	}
	if rest := OtherResults(*in.summary.Total, timeline.Dearest); rest.Count > 0 {
		c.addRow(textCell("All others"), cell{}, cell{}, in.moneyCell(rest.Cost))
	}
	c.addAside("To see the files and commands by name, give --session ID without --unscaled.")
	return c
}

// requestCell names a request of one of a session's threads.
func requestCell(timeline *profile.Timeline, thread, request int) cell {
	name := "request " + LayoutCount(request)
	if subagent := SubagentNumber(timeline, thread); subagent > 0 {
		name = fmt.Sprintf("subagent %d, %s", subagent, name)
	}
	return textCell(name)
}
