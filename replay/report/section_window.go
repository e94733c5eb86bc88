package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/profile"
)

// maxWindowSessions is how many rows of sessions a window has.
const maxWindowSessions = 6

func toTheMinute(at string) string { return reformat(at, "2006-01-02 15:04") }

func hasWindow(in input) bool { return in.window != nil }

// windowSection says how far one window was used, and by which sessions.
func windowSection(in input) content {
	w := *in.window
	c := content{title: windowTitle(in, w)}
	isBlock := w.Percentages == nil
	c.nameColumns = 2
	c.columns = []column{
		{heading: "Session"},
		{heading: "Project"},
		{heading: "Of the limit", hidden: isBlock},
		{heading: "Cost"},
		{heading: "Share of cost", hidden: !isBlock},
	}
	add := func(name, project string, use profile.Use) {
		cost, share := in.moneyCell(use.Bill), shareCell(use.Bill, w.Bill)
		if use.Unpriced > 0 && use.Bill == 0 {
			cost, share = unpricedCell, cell{}
		}
		c.addRow(textCell(name), textCell(project), shareCell(orZero(use.Percent), 100), cost, share)
	}
	listed := w.Sessions
	if len(listed) > maxWindowSessions {
		listed = listed[:maxWindowSessions-1]
	}
	for _, s := range listed {
		add(in.short.session(s.Session), in.short.project(s.Project), s.Use)
	}
	if rest := w.Sessions[len(listed):]; len(rest) > 0 {
		add(LayoutCount(len(rest))+" more", "", SumOfUses(rest))
	}
	if w.Others != nil {
		add("other sessions", "", *w.Others)
	}
	if !isBlock && (w.Elsewhere > 0 || len(c.rows) == 0) {
		c.addRow(textCell("elsewhere"), cell{}, shareCell(w.Elsewhere, 100), cell{}, cell{})
	}
	if w.Unpriced > 0 {
		c.addNote("Unpriced, and not in the cost: " + Plural(w.Unpriced, "request") + ".")
	}
	if w.RefusedAt != "" {
		c.addNote(describeRefused(in, w))
	}
	i := slices.IndexFunc(in.limits.RefusedBlocks, func(b profile.RefusedBlocks) bool { return isOfAccount(w, b) })
	if w.MinutesLeft > 0 && i >= 0 {
		c.addNote("This block is at " + windowCost(in, w).text + ". " + describeRefusedBlocks(in, in.limits.RefusedBlocks[i]))
	}
	return c
}

func describeRefused(in input, w profile.Window) string {
	text := "Refused at " + toTheMinute(w.RefusedAt)
	if w.BillAtRefusal > 0 || w.Unpriced == 0 {
		text += ", after " + in.money(w.BillAtRefusal)
	}
	if w.Bill > w.BillAtRefusal {
		return text + ". Work went on later."
	}
	return text + "."
}

func windowTitle(in input, w profile.Window) string {
	title := in.short.account(w.Agent, w.Account) + ", "
	if w.MinutesLeft > 0 {
		title += "current "
	}
	title += windowName(w) + " until " + windowEnd(w)
	if w.MinutesLeft > 0 {
		title += " (" + Minutes(w.MinutesLeft) + " left)"
	}
	if w.Percentages == nil {
		return title + ": " + windowCost(in, w).text
	}
	return title + ": " + percentRange(*w.Percentages)
}

func isOfAccount(w profile.Window, b profile.RefusedBlocks) bool {
	return w.Agent == b.Agent && w.Account == b.Account
}

func windowEnd(w profile.Window) string {
	if w.Guessed {
		return guessMark + toTheMinute(w.ResetsAt)
	}
	return toTheMinute(w.ResetsAt)
}

// windowName names a window by its length. Early clients recorded that a minute short.
func windowName(w profile.Window) string {
	const hour, day = 60, 24 * 60
	name := fmt.Sprintf("%d-minute", w.Minutes)
	switch rounded := w.Minutes + w.Minutes%hour/(hour-1); {
	case rounded == 7*day:
		name = "weekly"
	case rounded%day == 0:
		name = fmt.Sprintf("%d-day", rounded/day)
	case rounded%hour == 0:
		name = fmt.Sprintf("%d-hour", rounded/hour)
	}
	switch {
	case w.Percentages == nil:
		return name + " block"
	case w.Separate:
		return "separate " + name + " window"
	}
	return name + " window"
}

func windowCost(in input, w profile.Window) cell {
	return in.costCell(w.Bill, w.Unpriced > 0 && w.Bill == 0)
}

func percentRange(p profile.Percentages) string {
	percent := func(n float64) string { return strings.TrimSuffix(strconv.FormatFloat(n, 'f', 1, 64), ".0") + "%" }
	return percent(p.From) + " to " + percent(p.To)
}

func describeRefusedBlocks(in input, b profile.RefusedBlocks) string {
	if b.Count == 1 {
		return "The one block that was refused had cost " + in.money(b.Low) + " by then."
	}
	return fmt.Sprintf("The %s that were refused had cost %s to %s by then, with a median of %s.",
		Plural(b.Count, "block"), in.money(b.Low), in.money(b.High), in.money(b.Median))
}

func hasWindowItems(in input) bool { return hasWindow(in) && len(in.window.Items) > 0 }

// windowItemsSection lists what one window's requests paid most for.
func windowItemsSection(in input) content {
	w := *in.window
	var c content
	c.nameColumns = 2
	c.columns = []column{{heading: "Kind"}, {heading: "Item"}, {heading: "Cost"}, {heading: "Share of cost"}}
	var labels []Label
	add := func(kind cell, label Label, item profile.WindowItem) {
		c.addRow(kind, cell{}, in.moneyCell(item.Cost), shareCell(item.Cost, w.Bill))
		labels = append(labels, label)
	}
	hasSeveralProjects := slices.ContainsFunc(w.Sessions, func(s profile.SessionUse) bool { return s.Project != w.Sessions[0].Project })
	for _, item := range w.Items {
		label := Label{Name: Printable(item.Name), IsPath: item.Kind.IsPerProject()}
		if hasSeveralProjects && item.Project != "" {
			label.Suffix = " (" + Printable(in.short.project(item.Project)) + ")"
		}
		add(textCell(item.Kind.String()), label, item)
	}
	if rest, ok := UnlistedCost(w); ok {
		add(cell{}, Label{Name: "the rest"}, rest)
	}
	c.fitLabels(1, labels, in.width)
	return c
}
