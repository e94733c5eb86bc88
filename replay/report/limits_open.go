package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// dayLayout is for a time that is at most a few weeks away.
const dayLayout = "Jan 2 15:04"

// openWindows is the screen of the windows that are open. It has as many past weeks as there is room for.
// Where even one is too many, it does without some empty lines and the rows for the rest.
func (u subscription) openWindows(s summary.Summary) []Section {
	const mostWeeks = 8
	open := slices.DeleteFunc(slices.Clone(u.limits.Windows), func(w profile.Window) bool { return !w.IsOpen() })
	slices.SortStableFunc(open, func(a, b profile.Window) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Minutes, b.Minutes))
	})
	measured := slices.DeleteFunc(slices.Clone(u.limits.Windows), func(w profile.Window) bool { return !isMeasured(w) })
	screen := func(weeks int, isTight bool) []Section {
		sections := []Section{coverage(s), u.outlook(open)}
		for i, w := range open {
			c := u.mostUsed(w, !isTight)
			c.Continues = isTight && i > 0 && w.Agent == open[i-1].Agent
			sections = append(sections, when(len(c.rows) > 0, c))
		}
		notes, next, caveats := u.openNotes(open), u.nextForLimits(open, sameInput(s, u.o.PathsGiven)), caveats(s, u.o, u.skipped())
		next.Continues = isTight && !notes.isEmpty()
		caveats.Continues = isTight && !u.o.AllCaveats
		return append(sections, u.weeks(measured, weeks), notes, next, caveats, missingPaths(u.o.MissingPaths))
	}
	for weeks := mostWeeks; weeks > 0; weeks-- {
		if sections := screen(weeks, false); fitsScreen(sections) {
			return sections
		}
	}
	return screen(1, true)
}

func (u subscription) openName(w profile.Window) string {
	return u.short.account(w.Agent, w.Account) + ", " + limitName(w)
}

// outlook has a line for each open window, and for each other limit that keeps the user out.
func (u subscription) outlook(open []profile.Window) Section {
	c := NewTable("Open window", "Used", "Resets", "Runs out", "Last read")
	c.wholeNames = true
	for _, w := range open {
		used, runsOut, age := u.costCell(w.Bill, w.Unpriced).text, "unknown", "-"
		if hasPercentages(w) {
			used = recordedPercent(w.To)
			age = formatMinutes(w.AgeMinutes) + " ago"
		}
		if hasPercentages(w) && w.Pace != nil {
			runsOut = cmp.Or(reformat(w.RunsOutAt, dayLayout), "not at this pace")
		}
		if w.UsedUpAt != "" {
			runsOut = "used up"
		}
		resets := only(w.Guessed, "~") + reformat(w.ResetsAt, dayLayout) + " (" + formatMinutes(w.MinutesLeft) + ")"
		c.AddTexts(u.openName(w), used, resets, runsOut, age)
	}
	if len(open) == 0 {
		c = Paragraphs("No window is open.")
		if len(u.limits.Windows) > 0 {
			last := u.limits.Windows[0]
			c = Paragraphs("No window is open. The last one in use ran until " + only(last.Guessed, "about ") + reformat(last.ResetsAt, minuteLayout) + ".")
		}
	}
	var lockouts []string
	for _, r := range u.limits.Refusals {
		isShown := slices.ContainsFunc(open, func(w profile.Window) bool {
			return w.Agent == r.Agent && w.Account == r.Account && w.UsedUpAt != "" && w.ResetsAt == r.ResetsAt
		})
		if lockout := u.describeLockout(r); r.InForce && !isShown && !slices.Contains(lockouts, lockout) {
			lockouts = append(lockouts, lockout)
			c.AddNote(lockout)
		}
	}
	return c
}

// mostUsed sets the three sessions that used most of a window beside the three items that cost most.
// A row for the rest of each follows, if there is room for it.
func (u subscription) mostUsed(w profile.Window, withRest bool) Section {
	const top, shareWidth, gaps = 3, len("Of limit"), 4 * columnGap
	// A table sets only its last columns to the right, so the sessions' figures are padded. So are
	// the headings, which lines up the tables of several windows.
	const nameWidth = len(outsideLabel)
	heading, title := u.openName(w), ""
	if text.StringWidth(heading) > nameWidth {
		heading, title = "Session", heading
	}
	costWidth := max(len("$100.00"), len(u.costCell(w.Bill, w.Unpriced).text))
	listed := first(w.Sessions, top)
	left := u.sessionRows(w, listed, withRest)
	for _, row := range left {
		costWidth = max(costWidth, len(row[2]))
	}
	for _, row := range u.costliestItems(w, top, screenWidth) {
		costWidth = max(costWidth, len(row[1]))
	}
	itemWidth := max(len("Costliest items"), screenWidth-nameWidth-shareWidth-2*costWidth-gaps)
	right := u.costliestItems(w, top, itemWidth)
	if !withRest {
		right = first(right, top)
	}

	c := NewTable(text.Pad(heading, nameWidth, ' '), only(hasPercentages(w), "Of limit"), fmt.Sprintf("%*s", costWidth, "Cost"),
		only(len(right) > 0, text.Pad("Costliest items", itemWidth, ' ')), only(len(right) > 0, fmt.Sprintf("%*s", costWidth, "Cost")))
	c.Title = title
	c.nameColumns = 4
	if isBlock(w) {
		c.nameColumns = 3
	}
	rows := max(len(left), len(right))
	left = append(left, make([][3]string, rows-len(left))...)
	right = append(right, make([][2]string, rows-len(right))...)
	for i := range rows {
		name, share, cost := left[i][0], left[i][1], left[i][2]
		c.AddTexts(Cut(name, nameWidth), fmt.Sprintf("%*s", shareWidth, share), fmt.Sprintf("%*s", costWidth, cost), right[i][0], right[i][1])
	}
	u.explainWindow(&c, w, listed)
	return c
}

// sessionRows returns the name, share and cost of a window's first few sessions, and of what else used it.
func (u subscription) sessionRows(w profile.Window, listed []profile.SessionUse, withRest bool) (rows [][3]string) {
	add := func(name string, use profile.Use) {
		rows = append(rows, [3]string{Printable(name), Share(orZero(use.Percent), 100), u.costCell(use.Bill, use.Unpriced).text})
	}
	for _, s := range listed {
		id := u.short.session(s.Session) + " "
		add(id+Cut(u.short.project(s.Project), len(outsideLabel)-text.StringWidth(id)), s.Use)
	}
	rest := slices.Clone(w.Sessions[len(listed):])
	switch {
	case w.Others != nil:
		add("other sessions", profile.SumOfUses(append(rest, profile.SessionUse{Use: *w.Others})))
	case withRest && len(rest) > 0:
		add(Count(len(rest))+" more", profile.SumOfUses(rest))
	}
	if hasOutsideUse(w) {
		rows = append(rows, [3]string{outsideLabel, Share(w.Elsewhere, 100)})
	}
	return rows
}

// costliestItems returns the names and costs of a window's first few items, and of the rest.
func (u subscription) costliestItems(w profile.Window, most, width int) (rows [][2]string) {
	const rounding = 1e-6
	rest := w.Bill
	var labels []label
	for _, item := range first(w.Items, most) {
		name := itemTitle(item.Kind, item.Name)
		switch item.Kind {
		case categories.CommandItem, categories.MCPItem, categories.ToolItem, categories.SkillItem, categories.HookItem, categories.SchemaItem:
			name += " (" + item.Kind.String() + ")"
		case categories.SystemItem:
			name, _, _ = strings.Cut(name, " (") // There is no room for a remark.
		default:
		}
		labels = append(labels, label{name: name})
	}
	short := cutApart(labels, width)
	for i, item := range first(w.Items, most) {
		rows = append(rows, [2]string{short[labels[i]], u.m.text(item.Cost)})
		rest -= item.Cost
	}
	if len(rows) > 0 && rest > rounding {
		rows = append(rows, [2]string{"the rest", u.m.text(rest)})
	}
	return rows
}

// openNotes has the gaps, and says in few words how the figures of the open windows are known.
func (u subscription) openNotes(open []profile.Window) Section {
	c := u.gaps()
	if slices.ContainsFunc(open, hasOutsideUse) {
		c.addAside(outsideExplained)
	}
	if slices.ContainsFunc(open, isBlock) {
		c.addAside("Without percentages, Used is the cost, and ~ marks a guess. It matters only on a subscription.")
	}
	if slices.ContainsFunc(open, hasPercentages) {
		c.addAside("Shares are estimated. The pace is the last hour's; for a week, the last day's.")
	}
	if !u.m.inDollars() {
		c.addAside(describeBasis(u.m.costs))
	}
	return c
}

// nextForLimits names the commands that help to use less, and the one for earlier windows.
func (u subscription) nextForLimits(open []profile.Window, same string) Section {
	var c Section
	add := func(purpose, command string) {
		c.notes = append(c.notes, note{prefix: fmt.Sprintf("%-17s", purpose+":"), text: "session-replay " + command + same, unwrapped: true})
	}
	if len(open) > 0 {
		add("What to change", "plan")
	}
	if len(u.limits.Windows) > len(open) {
		earlier := u.limits.Windows[len(open)]
		add("Earlier windows", "limits --since "+reformat(earlier.StartsAt, "2006-01"))
	}
	return c
}
