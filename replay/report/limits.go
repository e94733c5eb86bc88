package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most rows that a terminal lists of a window's sessions, of earlier windows and of refusals.
const maxWindowSessions, maxEarlierWindows, maxRefusals = 6, 20, 5

// Limits returns a subscription's windows, as text or JSON. JSON has them all. Text has the open ones
// on one screen, unless dates have chosen the windows.
func Limits(s summary.Summary, limits profile.Limits, hasDates bool, o Options) Document {
	limits = shown(o, s, limits)
	s = o.Shown(s)
	u := subscriptionOf(moneyOf(s), limits)
	u.o = o
	d := Document{json: func() summary.Object {
		return slices.Concat(summary.JSONObject(limits, limits.Costs), caveatFields(s, o), member("notice", notForPublishing))
	}}
	if hasDates {
		d.Sections = u.chosenWindows(s)
	} else {
		d.Sections = u.openWindows(s)
	}
	return d
}

// chosenWindows has the recent windows with what used them, and then lists the earlier ones.
func (u subscription) chosenWindows(s summary.Summary) []Section {
	sections := []Section{coverage(s)}
	var earlier []profile.Window
	for _, w := range u.limits.Windows {
		if w.Recent {
			sections = append(sections, u.window(w), u.windowItems(w))
		} else {
			earlier = append(earlier, w)
		}
	}
	return append(sections, u.earlierWindows(earlier), u.weeks(u.limits.Windows, len(u.limits.Windows)), u.refusals(), u.notes(),
		caveats(s, u.o, u.skipped()), missingPaths(u.o.MissingPaths))
}

// coverage opens a report that has no headline with what it covers.
func coverage(s summary.Summary) Section {
	c := when(s.Synthetic, Paragraphs(syntheticWarning))
	c.addAside(strings.TrimSpace("From " + describeSessions(s) + ". " + describeCoverage(s)))
	return c
}

// subscription is some limits, and what it takes to write their amounts and names.
type subscription struct {
	limits profile.Limits
	m      money
	short  shortNames
	o      Options
}

func subscriptionOf(m money, limits profile.Limits) subscription {
	var projects, sessions, accounts []string
	for _, r := range limits.Refusals {
		accounts = append(accounts, r.Account)
	}
	for _, blocks := range limits.RefusedBlocks {
		accounts = append(accounts, blocks.Account)
	}
	for _, account := range limits.WithoutReadings {
		accounts = append(accounts, account.Folder)
	}
	for _, w := range limits.Windows {
		accounts = append(accounts, w.Account)
		for _, s := range w.Sessions {
			projects = append(projects, s.Project)
			sessions = append(sessions, s.Session)
		}
	}
	short := shortNames{projects: shortPaths(projects), sessions: shortIDs(sessions), accounts: shortPaths(accounts)}
	return subscription{limits: limits, m: m, short: short}
}

// isBlock reports whether a window's agent records no percentages.
func isBlock(w profile.Window) bool { return w.Percentages == nil }

func hasPercentages(w profile.Window) bool { return w.Percentages != nil }

// costCell is unpriced only if nothing in it had a price.
func (u subscription) costCell(bill summary.Dollars, unpriced int64) cell {
	return u.m.costCell(bill, unpriced > 0 && bill == 0)
}

// window says how far one window was used, and by which sessions.
func (u subscription) window(w profile.Window) Section {
	c := NewTable("Session", "Project", only(!isBlock(w), "Of the limit"), "Cost", only(isBlock(w), "Share of cost"))
	c.Title = u.windowTitle(w)
	c.nameColumns = 2
	add := func(name, project string, use profile.Use) {
		share := shareCell(use.Bill, w.Bill)
		if use.Unpriced > 0 && use.Bill == 0 {
			share = cell{}
		}
		c.addRow(textCell(name), textCell(project), shareCell(orZero(use.Percent), 100), u.costCell(use.Bill, use.Unpriced), share)
	}
	listed, rest := splitTop(w.Sessions, maxWindowSessions)
	for _, s := range listed {
		add(u.short.session(s.Session), u.short.project(s.Project), s.Use)
	}
	if len(rest) > 0 {
		sum := profile.SumOfUses(rest)
		sum.Percent = new(orZero(sum.Percent))
		add(Count(len(rest))+" more", "", sum)
	}
	if w.Others != nil {
		add("other sessions", "", *w.Others)
	}
	if !isBlock(w) && (w.Elsewhere > 0 || len(c.rows) == 0) {
		c.addRow(textCell(outsideLabel), cell{}, shareCell(w.Elsewhere, 100))
	}
	u.explainWindow(&c, w, listed)
	return c
}

// outsideLabel names the part of a window that no session accounts for, and outsideExplained says what it is.
const (
	outsideLabel     = "outside these sessions"
	outsideExplained = "Outside these sessions: another machine, the chat app, or transcripts not read."
)

func hasOutsideUse(w profile.Window) bool { return hasPercentages(w) && w.Elsewhere > 0 }

// explainWindow adds what the table of a window, with some of its sessions, leaves open.
func (u subscription) explainWindow(c *Section, w profile.Window, listed []profile.SessionUse) {
	if w.Unpriced > 0 {
		c.AddNote("Unpriced, and not in the cost: " + Plural(w.Unpriced, "request") + ".")
	}
	if w.RefusedAt != "" {
		c.AddNote(describeRefused(u.m, w))
	}
	for _, blocks := range u.limits.RefusedBlocks {
		if isComparedWith(w, blocks) {
			c.AddNote("This block is at " + u.costCell(w.Bill, w.Unpriced).text + ". " + describeRefusedBlocks(u.m, blocks))
		}
	}
	if isBlock(w) {
		return
	}
	for _, text := range u.explainZeros(w, listed) {
		c.AddNote(text)
	}
	if w.Overlap != nil {
		c.AddNote(describeOverlap(*w.Overlap))
	}
}

// explainZeros says why some costly work has no part of the limit, if any has none.
func (u subscription) explainZeros(w profile.Window, listed []profile.SessionUse) (sentences phrases) {
	const shownAsZero, full = 0.05, 100
	isCostly := func(amount summary.Dollars) bool { return amount > w.Bill/20 }
	hasCostlyZero := slices.ContainsFunc(listed, func(s profile.SessionUse) bool { return orZero(s.Percent) < shownAsZero && isCostly(s.Bill) })
	if isCostly(w.PastLimit) {
		cause := "One of your other limits was full for a time."
		if w.To >= full {
			cause = "It was full on " + reformat(w.UsedUpAt, dayLayout) + "."
		}
		sentences = append(sentences, cause+" The "+u.m.inWords(w.PastLimit)+" spent past a full limit, as on paid credits, counts as 0%.")
	}
	if w.Unjudged > 0 && hasCostlyZero {
		sentences = append(sentences, "The first "+recordedPercent(w.Unjudged)+" may be these sessions' too. It is shared out once a rise shows what a percent costs.")
	}
	const late = " Percentages are rounded, and can come a turn late."
	switch {
	// An open window nearly always has a little that is still to be recorded.
	case isCostly(w.Unshared) && w.LastRiseAt != "" && (hasCostlyZero || !w.IsOpen()):
		sentences = append(sentences, "The "+u.m.inWords(w.Unshared)+" spent after the last rise on "+reformat(w.LastRiseAt, dayLayout)+" counts as 0%."+late)
	case hasCostlyZero && len(sentences) == 0:
		sentences = append(sentences, "A session has 0% if no recorded rise can be put down to it."+late)
	}
	return sentences
}

func describeOverlap(o profile.Overlap) string {
	text := "It overlaps the next window, which began at " + reformat(o.StartsAt, minuteLayout) + ". "
	if o.UsedByTurns {
		return text + "Both were in use by turns, as with two logins."
	}
	return text + "This one was not seen again: the limit was reset early, or the login changed."
}

// isComparedWith reports whether a window is a current one of the account whose blocks were refused.
func isComparedWith(w profile.Window, b profile.RefusedBlocks) bool {
	return isBlock(w) && w.IsOpen() && w.Agent == b.Agent && w.Account == b.Account
}

func (u subscription) windowTitle(w profile.Window) string {
	name := windowName(w) + " until " + blockTime(w.ResetsAt, w.Guessed)
	if w.IsOpen() {
		name = "current " + name + " (" + formatMinutes(w.MinutesLeft) + " left)"
	}
	return u.short.account(w.Agent, w.Account) + ", " + name + ": " + cmp.Or(percentRange(w), u.costCell(w.Bill, w.Unpriced).text)
}

func windowName(w profile.Window) string {
	if isBlock(w) {
		return limitName(w) + " block"
	}
	return limitName(w) + " window"
}

// limitName names a window by its length. Early clients recorded that a minute short.
func limitName(w profile.Window) string {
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
	return only(w.Separate, "separate ") + name
}

// percentRange is empty for a block.
func percentRange(w profile.Window) string {
	if isBlock(w) {
		return ""
	}
	return recordedPercent(w.From) + " to " + recordedPercent(w.To)
}

func describeRefused(m money, w profile.Window) string {
	text := "Refused at " + reformat(w.RefusedAt, minuteLayout)
	if w.BillAtRefusal > 0 || w.Unpriced == 0 {
		text += ", after " + m.text(w.BillAtRefusal)
	}
	if w.Bill > w.BillAtRefusal {
		return text + ". Work went on later."
	}
	return text + "."
}

func describeRefusedBlocks(m money, b profile.RefusedBlocks) string {
	if b.Count == 1 {
		return "The one block that was refused had cost " + m.text(b.Low) + " by then."
	}
	return fmt.Sprintf("The %s that were refused had cost %s to %s by then, with a median of %s.",
		Plural(b.Count, "block"), m.text(b.Low), m.text(b.High), m.text(b.Median))
}

// windowItems lists what one window's requests paid most for.
func (u subscription) windowItems(w profile.Window) Section {
	const rounding = 1e-6
	c := NewTable("Kind", "Item", "Cost", "Share of cost")
	c.nameColumns = 2
	hasSeveralProjects := slices.ContainsFunc(w.Sessions, func(s profile.SessionUse) bool { return s.Project != w.Sessions[0].Project })
	rest := w.Bill
	for _, item := range w.Items {
		project := ""
		if hasSeveralProjects {
			project = u.short.project(item.Project)
		}
		c.addRow(textCell(item.Kind.String()), labelCell(itemLabel(item.Kind, item.Name, project)), u.m.cell(item.Cost), shareCell(item.Cost, w.Bill))
		rest -= item.Cost
	}
	if rest > rounding {
		c.addRow(cell{}, textCell("the rest"), u.m.cell(rest), shareCell(rest, w.Bill))
	}
	return when(len(w.Items) > 0, c)
}

// earlierWindows has a line for each window that is not described in full.
func (u subscription) earlierWindows(windows []profile.Window) Section {
	listed := first(windows, maxEarlierWindows)
	anyRefused := slices.ContainsFunc(listed, func(w profile.Window) bool { return w.RefusedAt != "" })
	c := NewTable("Until", "Agent", "Length", only(slices.ContainsFunc(listed, hasPercentages), "Used"), "Cost", only(anyRefused, "Refused"))
	c.Title = "Earlier windows"
	c.nameColumns = 3
	for _, w := range listed {
		c.AddTexts(blockTime(w.ResetsAt, w.Guessed), u.short.account(w.Agent, w.Account), windowName(w), percentRange(w),
			u.costCell(w.Bill, w.Unpriced).text, reformat(w.RefusedAt, clockLayout))
	}
	text := "--at WHEN shows what used one of them."
	if more := len(windows) - len(listed); more > 0 {
		text += " --json also lists the " + Count(more) + " before them."
	}
	c.addAside(text)
	return when(len(windows) > 0, c)
}

// refusals lists the latest ones.
func (u subscription) refusals() Section {
	refusals := u.limits.Refusals
	c := NewTable("At", "Agent", "Limit", "Reset")
	c.Title = "Refusals"
	c.nameColumns = 4
	for _, r := range first(refusals, maxRefusals) {
		c.AddTexts(reformat(r.At, minuteLayout), u.short.account(r.Agent, r.Account), cmp.Or(r.Limit, "not named"), cmp.Or(reformat(r.ResetsAt, minuteLayout), "-"))
	}
	if more := len(refusals) - maxRefusals; more > 0 {
		c.addAside("--json also lists the " + Count(more) + " before them.")
	}
	for _, blocks := range u.limits.RefusedBlocks {
		if !slices.ContainsFunc(u.limits.Windows, func(w profile.Window) bool { return isComparedWith(w, blocks) }) {
			c.AddNote(u.short.account(blocks.Agent, blocks.Account) + ": " + describeRefusedBlocks(u.m, blocks))
		}
	}
	return when(len(refusals) > 0, c)
}

// gaps says what was not recorded or was left out, and how to get percentages.
func (u subscription) gaps() Section {
	limits := u.limits
	var c Section
	for _, agent := range limits.Unrecorded {
		c.AddNote(agent.Info().Title + ": no windows recorded. Its transcripts hold no percentages.")
	}
	if limits.ThirdParty > 0 {
		c.AddNote("In no window: " + Plural(limits.ThirdParty, "request") + " through a cloud, a gateway or another vendor.")
	}
	if !u.o.AllCaveats {
		for _, text := range u.skipped() {
			c.AddNote(text)
		}
	}
	for _, account := range limits.WithoutReadings {
		c.AddNote(u.explainNoReadings(account))
	}
	return c
}

// skipped has the caveats that only this report has.
func (u subscription) skipped() (sentences phrases) {
	sentences.addIf(u.limits.Unplaced > 0, "Requests, percentages and refusals left out because they have no time: "+Count(u.limits.Unplaced)+".")
	sentences.addIf(u.limits.Impossible > 0, "Skipped as impossible: "+Plural(u.limits.Impossible, "reading")+".")
	return sentences
}

func (u subscription) describeLockout(r profile.Refusal) string {
	return u.short.account(r.Agent, r.Account) + ": Refused until " + reformat(r.ResetsAt, minuteLayout) + "."
}

// notes has the gaps, and says how the figures of the chosen windows are known.
func (u subscription) notes() Section {
	limits := u.limits
	c := u.gaps()
	switch {
	case len(limits.Windows) > 0:
	case len(limits.Refusals) > 0 && limits.Refusals[0].ResetsAt != "":
		c.AddNote(u.describeLockout(limits.Refusals[0]))
	case len(limits.Unrecorded) == 0:
		c.AddNote("No window was in use at that time.")
	}
	if slices.ContainsFunc(limits.Windows, isBlock) {
		c.addAside("Blocks matter only on a subscription, which transcripts do not tell from an API key.")
	}
	if slices.ContainsFunc(limits.Windows, func(w profile.Window) bool { return w.Guessed }) {
		c.addAside(guessExplained)
	}
	if slices.ContainsFunc(limits.Windows, hasPercentages) {
		c.addAside("A window's percentages are recorded; their split among sessions is estimated.")
	}
	if slices.ContainsFunc(limits.Windows, hasOutsideUse) {
		c.addAside(outsideExplained)
	}
	if len(limits.Windows) > 0 {
		c.addAside("Costs are list prices. An item's share is an estimated share of the list-price cost, not of the limit.")
	}
	if !u.m.inDollars() {
		c.addAside(describeBasis(u.m.costs))
	}
	return c
}
