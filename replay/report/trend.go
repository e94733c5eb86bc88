package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"session-replay/replay/summary"
)

// hasTrend reports whether a summary has periods, and some cost in them.
func hasTrend(s summary.Summary) bool {
	return s.Trend != nil && slices.ContainsFunc(s.Trend.Periods, func(p summary.Period) bool { return p.Cost > 0 })
}

// trendChange compares the last period of a trend with the one before it. It is empty if either
// lacks some costs, since that one would seem cheap, and for single days, which vary too much.
func trendChange(t *summary.Trend) string {
	before, last := t.Periods[len(t.Periods)-2], t.Periods[len(t.Periods)-1]
	if t.Days == 1 || before.Unpriced > 0 || last.Unpriced > 0 || before.Cost == 0 {
		return ""
	}
	percent := 100 * float64(last.Cost-before.Cost) / float64(before.Cost)
	switch {
	case math.Abs(percent) < 0.5:
		return "unchanged"
	case percent <= -99.5 && last.Cost > 0:
		return "down over 99%"
	case percent < 0:
		return "down " + Short(-percent) + "%"
	}
	return "up " + Short(percent) + "%"
}

// trendSentence has the last period of a summary that has a trend.
func trendSentence(s summary.Summary) string {
	last, change := s.Trend.Periods[len(s.Trend.Periods)-1], trendChange(s.Trend)
	return "The " + periodLength(s.Trend) + " up to the last request cost " + moneyOf(s).inWords(last.Cost) +
		only(last.Unpriced > 0, ", and some unpriced requests") + only(change != "", ", "+change) + "."
}

func periodLength(t *summary.Trend) string {
	if t.Days == 1 {
		return "24 hours"
	}
	return Plural(t.Days, "day")
}

// smallestUndrawn is the share of the bill from which a chart says what it leaves out.
const smallestUndrawn = 0.005

// trendChart has a column for each period, some lines high, with its cost under it.
func trendChart(s summary.Summary, lines int) Section {
	t, change := s.Trend, trendChange(s.Trend)
	c := Section{chart: &chart{lines: lines}}
	c.Title = "Cost per " + periodLength(t) + ", ending at the last request" + only(change != "", ": the latest is "+change)
	// A summary from elsewhere may have more periods than fit.
	periods := t.Periods[max(0, len(t.Periods)-summary.MaxPeriods):]
	highest := slices.MaxFunc(t.Periods, func(a, b summary.Period) int { return cmp.Compare(a.Cost, b.Cost) }).Cost
	for _, p := range periods {
		c.chart.points = append(c.chart.points, point{height: float64(p.Cost / highest), label: periodAmount(moneyOf(s), p)})
	}
	if t.Rest >= smallestUndrawn*s.Bill.Total && t.Rest > 0 {
		c.addAside("Not drawn: " + moneyOf(s).inWords(t.Rest) + " from before these periods, or with no time.")
	}
	if slices.ContainsFunc(periods, func(p summary.Period) bool { return p.Unpriced > 0 }) {
		c.addAside("+ marks a period that also has requests with no price, so it cost more.")
	}
	return c
}

// periodAmount writes a period's cost briefly, and marks one that lacks some.
func periodAmount(m money, p summary.Period) string {
	return m.brief(p.Cost) + only(p.Unpriced > 0, "+")
}

// brief writes an amount in at most five characters: $0.42, $12, $1.3K, 8%.
func (m money) brief(amount summary.Dollars) string {
	switch {
	case !m.inDollars() && amount > 0 && amount < 0.5:
		return "<1%"
	case !m.inDollars():
		return fmt.Sprintf("%.0f%%", amount)
	case amount == 0:
		return "$0"
	case amount < 0.005:
		return "<$.01"
	case amount < 9.995:
		return fmt.Sprintf("$%.2f", amount)
	}
	return "$" + BriefCount(float64(amount))
}
