package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Overview returns the default report, as text: what was spent, on what, and what to change. The
// timeline is that of the only session, or nil. It fits one screen, apart from what a flag has asked
// for: the rankings are shortened first, and only then are the optional parts left out.
func Overview(s summary.Summary, timeline *profile.Timeline, o Options) Document {
	const mostRows, fewestRows = 9, 4
	applied := sinceApply(moneyOf(o.Shown(s)), s.Bill.Total, o.SinceApply)
	s = o.Shown(s)
	if text.StringWidth(notFound+strings.Join(o.MissingPaths, ", ")) > screenWidth {
		o.MissingPaths = []string{Count(len(o.MissingPaths)) + " of the paths that were given."}
	}
	brief := o
	brief.AllCaveats = false
	var size overviewSize
	for _, size = range []overviewSize{{chart: true, sentences: true}, {sentences: true}, {}} {
		for size.rows = mostRows; size.rows >= fewestRows; size.rows-- {
			if fitsScreen(overview(s, timeline, brief, size, []Section{applied})) {
				return Document{Sections: overview(s, timeline, o, size, append(comparisons(s, o), applied))}
			}
		}
	}
	size.rows = fewestRows
	return Document{Sections: overview(s, timeline, o, size, append(comparisons(s, o), applied))}
}

// overviewSize is the most rows of a ranking, and which of the optional parts there is room for.
type overviewSize struct {
	rows             int
	chart, sentences bool
}

func overview(s summary.Summary, timeline *profile.Timeline, o Options, size overviewSize, asked []Section) []Section {
	return framed(s, o, slices.Concat([]Section{
		when(size.sentences && hasAttribution(s), billSentence(s)),
		when(hasAttribution(s), attribution(s, size.rows-1)),
		when(size.sentences && hasAttribution(s), missesSentence(s)),
		when(size.sentences && hasAttribution(s), thinkingSentence(s)),
		when(!hasAttribution(s) && s.Requests > 0 && s.Costs != summary.LeftOut, billWithTotal(s)),
		topCategories(s, size.rows),
		when(size.sentences, hookSaving(s)),
		when(len(categoryRows(s)) == 0, topModels(s, 2*size.rows)),
		when(size.chart, smallChart(moneyOf(s), timeline)),
	}, asked, []Section{
		firstSteps(s, 3),
	}), next(s, o.PathsGiven))
}

// topCategories lists the costliest categories of tool results.
func topCategories(s summary.Summary, lines int) Section {
	view, _ := profile.ViewOfSummary(s, profile.ByCategory)
	if len(view.Rows) == 0 {
		return Section{}
	}
	c := Section{table: resultsTable(s, view, lines).without(repeatedHeading)}
	c.addAside("Costs are estimated. Size is in tokens. " + compressibleNote)
	return c
}

// categoryRows is empty if the summary has no tool results.
func categoryRows(s summary.Summary) []profile.Row {
	view, _ := profile.ViewOfSummary(s, profile.ByCategory)
	return view.Rows
}

func topModels(s summary.Summary, lines int) Section {
	view, _ := profile.ViewOfSummary(s, profile.ByModel) // every summary has this view
	return when(len(s.ByModel) > 0, groupsIn(s, view).spending(s, lines))
}

// smallChart is the chart of a session's context in two lines, if it has enough requests for one.
func smallChart(m money, timeline *profile.Timeline) Section {
	if timeline == nil || len(timeline.Threads[0].Requests) < 2 {
		return Section{}
	}
	c := contextChart(m, timeline, 2)
	c.Title += "; more: --by session"
	return c
}

// hookSaving says what the hook has really saved.
func hookSaving(s summary.Summary) Section {
	hook := s.Hook
	said := fmt.Sprintf("The hook shortened %s from %s to %s bytes", Plural(hook.Results, "result"), Short(hook.BytesBefore), Short(hook.BytesAfter))
	if hasBill(s) {
		said += ", saving about " + moneyOf(s).text(hook.Saved)
	}
	return when(hook.Results > 0, Paragraphs(said+"."))
}

// next names the commands that would have more to say of the bill.
func next(s summary.Summary, pathsGiven bool) Section {
	c := Section{Continues: true}
	switch {
	case !hasBill(s) || s.Plan == nil && s.Total != nil:
	case s.Total == nil:
		c.AddNote("Next: leave out --bill-only to see what the bill paid for, and what to change.")
	case s.Merged > 1:
		c.AddNote("Next: session-replay plan gives each summary's owner the lines to paste.")
	default:
		same := sameInput(s, pathsGiven)
		c.notes = []note{
			{prefix: "Next: ", text: "session-replay top" + same + "    the items that cost most", unwrapped: true},
			{prefix: "      ", text: "session-replay plan" + same + "   the lines to paste", unwrapped: true},
		}
	}
	return c
}

// sameInput returns what another command needs to read the same sessions. The report
// holds no path or date, so it cannot spell them out.
func sameInput(s summary.Summary, pathsGiven bool) string {
	isFiltered := s.Coverage.Filters != summary.Filters{}
	switch {
	case s.Synthetic:
		return " --demo"
	case pathsGiven && isFiltered:
		return " [same PATH and filters]"
	case pathsGiven:
		return " [same PATH]"
	case isFiltered:
		return " [same filters]"
	}
	return ""
}
