package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"session-replay/replay/profile"
)

// weeks lists what one percent of the weekly limit paid for, in the latest few weeks of each account.
// It tells of each change in those weeks, and of the last one if that lies at most a month back.
func (u subscription) weeks(windows []profile.Window, most int) Section {
	const recentWeeks = 4
	weeks := slices.DeleteFunc(slices.Clone(windows), func(w profile.Window) bool { return isBlock(w) || limitName(w) != "weekly" })
	slices.SortStableFunc(weeks, func(a, b profile.Window) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.Account, b.Account), cmp.Compare(b.StartsAt, a.StartsAt))
	})
	c := NewTable("1% of the weekly limit", "Week from", "Was worth", "Range", "Based on")
	c.nameColumns = 2
	listed, told := map[string]int{}, map[string]bool{}
	for _, w := range weeks {
		account := u.short.account(w.Agent, w.Account)
		listed[account]++
		switch start := reformat(w.StartsAt, time.DateOnly); {
		case listed[account] > most:
		case w.PerPercent == nil:
			c.AddTexts(account, start, "unknown", "", "too little")
		default:
			c.AddTexts(account, start, u.m.text(w.PerPercent.Dollars), u.worthRange(*w.PerPercent), recordedPercent(w.PerPercent.Percent)+" used")
		}
		if w.Change != nil && (listed[account] <= most || listed[account] <= recentWeeks && !told[account]) {
			told[account] = true
			c.AddNote(account + ": " + u.describeChange(w))
		}
	}
	return when(slices.ContainsFunc(weeks, isMeasured), c)
}

func isMeasured(w profile.Window) bool { return hasPercentages(w) && w.PerPercent != nil }

func (u subscription) worthRange(w profile.Worth) string {
	return u.m.text(w.Low) + " to " + u.m.text(w.High)
}

func (u subscription) describeChange(w profile.Window) string {
	before := w.Change.Before
	change := w.Change.Percent
	direction := "more"
	if change < 0 {
		direction = "less"
	}
	text := fmt.Sprintf("in the week from %s, a percent was worth %.0f%% %s than the %s before (%s), which is beyond the range. ",
		reformat(w.StartsAt, time.DateOnly), math.Abs(change), direction, u.m.text(before.Dollars), u.worthRange(before))
	if prices := w.Change.Prices; prices != 0 {
		text += fmt.Sprintf("List prices changed by %+.0f%%, which may be why. ", prices)
	}
	switch mix := w.Change.Mix; {
	case mix != nil:
		return text + fmt.Sprintf("The mix of models changed too, which may be why: %s went from %.0f%% to %.0f%% of the cost.", Printable(mix.Model), mix.Before, mix.After)
	case w.Change.Prices != 0:
		return text + "The mix of models did not change."
	}
	return text + "The mix of models did not change. Either your limit did, or another machine worked at the same time."
}
