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
// timeline is that of the only session, or nil. It has the fullest layout that fits one screen,
// apart from what a flag has asked for.
func Overview(s summary.Summary, timeline *profile.Timeline, o Options) Document {
	v := overview{s: o.Shown(s), timeline: timeline}
	v.applied = sinceApply(moneyOf(v.s), s.Bill.Total, o.SinceApply)
	if text.StringWidth(notFound+strings.Join(o.MissingPaths, ", ")) > screenWidth {
		o.MissingPaths = []string{Count(len(o.MissingPaths)) + " of the paths that were given."}
	}
	brief := o
	brief.AllCaveats = false
	for _, v.layout = range layouts {
		if fitsScreen(v.sections(brief, nil)) {
			break
		}
	}
	return Document{Sections: v.sections(o, comparisons(v.s, o))}
}

// detail is how much the overview says beside its rankings. Each level has all that those before it have.
type detail uint8

const (
	// withFigures has one line for all the warnings.
	withFigures detail = iota
	withWarnings
	withNotes
	withCharts
	// withSentences adds the agents, the cache misses and the hook, and withAllSentences the thinking
	// and the kinds of token.
	withSentences
	withAllSentences
	withModels
)

// layout is a level of detail, and the most rows of the bill's parts and of each other ranking.
type layout struct {
	detail      detail
	parts, rows int
}

// layouts has the fullest first. The last fits whatever a summary holds.
var layouts = []layout{
	{withModels, 8, 8}, {withModels, 6, 6}, {withAllSentences, 7, 7}, {withAllSentences, 6, 6},
	{withSentences, 6, 6}, {withSentences, 6, 5}, {withSentences, 5, 5},
	{withCharts, 6, 5}, {withCharts, 5, 5}, {withCharts, 4, 4},
	{withNotes, 4, 4}, {withWarnings, 4, 4}, {withWarnings, 3, 3}, {withFigures, 3, 3},
}

type overview struct {
	s        summary.Summary
	timeline *profile.Timeline
	applied  Section
	layout
}

// sections has those that a flag has asked for before the advice.
func (v overview) sections(o Options, asked []Section) []Section {
	s, isSplit := v.s, hasAttribution(v.s)
	body := slices.Concat([]Section{
		when(v.detail >= withSentences, agentsSentence(s)),
		when(v.detail >= withAllSentences && isSplit, billSentence(s)),
		v.overTime(),
		when(isSplit, v.noted(attribution(s, min(v.parts, partsThatShow(s)+1)+1))),
		when(v.detail >= withSentences && isSplit, missesSentence(s)),
		when(v.detail >= withAllSentences && isSplit, thinkingSentence(s)),
		when(!isSplit && hasBill(s), billWithTotal(s)),
		v.noted(toolFamilies(s, v.rows)),
		when(v.detail >= withSentences, hookSaving(s)),
		when(v.detail >= withModels || !hasBill(s) || len(s.ByCategory) == 0, topModels(s, v.rows)),
	}, asked, []Section{v.applied, v.noted(v.steps())})
	if v.detail >= withWarnings || o.AllCaveats {
		return framed(s, o, body, next(s, o.PathsGiven))
	}
	closing := Paragraphs(slices.Concat([]string{caveatLine(s, 0)}, DescribeStoreOnly(s))...)
	if len(billWarnings(s)) > 0 || hasUnknownNames(s) {
		closing.AddNote("Some things are left out, or may be counted twice. --caveats says which.")
	}
	return slices.Concat([]Section{opening(s)}, body, []Section{closing, missingPaths(o.MissingPaths), next(s, o.PathsGiven)})
}

// partsThatShow counts the parts of an attribution that are more than a trace.
func partsThatShow(s summary.Summary) (count int) {
	const smallestShare = 0.001
	for source, amount := range s.Attribution {
		if source != summary.Unexplained && amount >= smallestShare*s.Bill.Total {
			count++
		}
	}
	return count
}

// noted takes a table's notes away if there is no room for them.
func (v overview) noted(c Section) Section {
	if v.detail < withNotes && len(c.rows) > 0 {
		c.notes = nil
	}
	return c
}

// steps leaves it to the plan to say why its baseline is far from the bill, unless there is room for that.
func (v overview) steps() Section {
	m, c := moneyOf(v.s), firstSteps(v.s, 3)
	if v.detail < withAllSentences && len(c.rows) > 0 && v.s.Merged <= 1 && whyBaselineDiffers(v.s, m.text) != "" {
		c.notes = nil
		c.addAside("The same work would cost " + m.inWords(v.s.Plan.Baseline) + " today; `plan` says why that differs.")
	}
	return c
}

// overTime is the chart of the only session's context, or else the trend.
func (v overview) overTime() Section {
	const fewestRequests = 5
	hasRoom := v.detail >= withCharts
	switch {
	case hasRoom && v.timeline != nil && len(v.timeline.Threads[0].Requests) >= fewestRequests:
		c := contextChart(moneyOf(v.s), v.timeline, 2)
		c.Title += "; more: --by session"
		return c
	case hasRoom && v.s.Merged > 1:
		c := Section{Continues: true}
		c.addAside("No trend: summaries have no dates to line their periods up by.")
		return c
	case !hasTrend(v.s):
		return Section{}
	case v.detail >= withAllSentences:
		return trendChart(v.s, 2)
	case hasRoom:
		return trendChart(v.s, 1)
	}
	c := Paragraphs(trendSentence(v.s))
	c.Continues = true
	return c
}

// agentsSentence divides the bill among several agents, and follows the headline.
func agentsSentence(s summary.Summary) Section {
	rows, _ := agentRows(s)
	rows = slices.DeleteFunc(rows, func(r agentRow) bool { return orZero(r.Bill) <= 0 })
	var bills []summary.Dollars
	for _, r := range rows {
		bills = append(bills, *r.Bill)
	}
	var parts []string
	for i, bill := range moneyOf(s).partCells(bills, s.Bill.Total) {
		parts = append(parts, unbroken(agentTitle(rows[i].Key)+" "+bill.text))
	}
	c := Paragraphs("By agent: " + strings.Join(parts, ", ") + ".")
	c.Continues = true
	return when(len(parts) > 1, c)
}

// toolFamilies lists the costliest categories of tool results. Where none has a cost it has no column for that.
func toolFamilies(s summary.Summary, lines int) Section {
	view, _ := profile.ViewOfSummary(s, profile.ByCategory)
	if len(view.Rows) == 0 {
		return Section{}
	}
	c := Section{table: resultsTable(s, view, lines).without(atBestHeading)}
	note := repeatedNote
	if s.Lossless {
		note += " Compressible is the share that compression would remove."
	} else {
		c.table = c.without(compressibleHeading)
	}
	if view.Total.Cost > 0 {
		note = "Costs are estimated. " + note
	} else {
		c.table = c.without("Cost")
	}
	c.addAside(note)
	return c.withoutLoneTotal()
}

// categoryRows has titles for keys. It is empty if the summary has no tool results.
func categoryRows(s summary.Summary) []profile.Row {
	view, _ := profile.ViewOfSummary(s, profile.ByCategory)
	for i, r := range view.Rows {
		view.Rows[i].Key = categoryTitle(r.Key)
	}
	return view.Rows
}

// topModels lists the costliest models, with the requests and tokens of each.
func topModels(s summary.Summary, lines int) Section {
	view, _ := profile.ViewOfSummary(s, profile.ByModel) // every summary has this view
	c := groupsIn(s, view).spending(s, lines)
	c.table = c.without(resultsCostHeading).without(scaleHeading)
	c.notes = nil
	if !hasBill(s) {
		c.table = c.without("Share")
	}
	return when(len(s.ByModel) > 0, c.withoutLoneTotal())
}

// withoutLoneTotal drops a total that would repeat the only row, whose bar then compares nothing.
func (s Section) withoutLoneTotal() Section {
	if len(s.rows) == 2 {
		s.rows = s.rows[:1]
		s.hasTotal = false
		s.barsOnPageOnly = true
	}
	return s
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
	same := sameInput(s, pathsGiven)
	add := func(name, purpose string) {
		command := "session-replay " + name + same
		padded := text.Pad(command, len("session-replay explore  "+same), ' ')
		prefix := text.Pad(only(len(c.notes) == 0, "Next:"), len("Next: "), ' ')
		c.notes = append(c.notes, note{prefix: prefix, text: padded + purpose, command: command, unwrapped: true})
	}
	switch {
	case s.Requests == 0 && len(s.ByCategory) == 0 || s.Merged > 1 && !hasBill(s) || hasBill(s) && s.Plan == nil && s.Total != nil:
	case s.Total == nil:
		c.AddNote("Next: leave out --bill-only to see what the bill paid for, and what to change.")
	case s.Merged > 1:
		c.AddNote("Next: `session-replay plan` gives each summary's owner the lines to paste.")
	default:
		if hasBill(s) {
			add("plan", "what to change, and how")
		}
		add("top", "each file and command")
		add("explore", "all of it, in a browser")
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
