package profile

import (
	"cmp"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// WeeklyShare is a saving as a part of one account's weekly limit. It is an estimate.
type WeeklyShare struct {
	Agent   agents.ID `json:"agent"`
	Account string    `json:"account,omitzero"`
	// Percent is Saving over Worth. Its range joins those of the two, and is nil if the saving has none.
	Percent float64  `json:"percent" figure:"ratio"`
	Low     *float64 `json:"low_percent,omitzero" figure:"ratio"`
	High    *float64 `json:"high_percent,omitzero" figure:"ratio"`
	// Saving is that of an average week. With Weeks under one it is the whole, since a few days say
	// little of the rest of their week.
	Saving summary.Dollars `json:"weekly_net_usd" figure:"signed"`
	Weeks  float64         `json:"weeks" figure:"ratio"`
	Worth  Worth           `json:"percent_buys"`
}

// WeeklyShares returns each agent's saving on the work between two times, as shares of the
// weekly limits of its accounts. A zero time is no bound. An account whose percent cannot be
// measured has none.
//
// A saving is taken to be spread as the cost is. Only the part in recorded weekly windows
// counts, which leaves out API keys, and the time before the first reading.
func WeeklyShares(l *ledger.Ledger, savings map[agents.ID]summary.Estimate, from, until time.Time) (shares []WeeklyShare) {
	if len(l.Readings) == 0 || len(savings) == 0 {
		return nil
	}
	start, end := record.InstantOf(from), record.InstantOf(until)
	spentOn := func(requests []*windowRequest) (sum summary.Dollars) {
		for _, r := range requests {
			if r.Counted() && r.At >= start {
				sum += r.cost
			}
		}
		return sum
	}
	all := subscriptionsOf(l, time.Time{})
	spent := map[agents.ID]summary.Dollars{}
	for _, s := range all {
		spent[s.agent] += spentOn(s.requests)
	}
	for _, s := range all {
		var weeks []*window
		var inWeeks summary.Dollars
		for _, w := range s.windows {
			if cost := spentOn(w.requests); cost > 0 && w.limitKind() == sessions.WeeklyLimit {
				weeks = append(weeks, w)
				inWeeks += cost
			}
		}
		worth, isKnown := measure(s.measureWeeks())
		if saving := savings[s.agent]; isKnown && inWeeks > 0 && saving.Net != nil {
			shares = append(shares, s.weeklyShare(saving, inWeeks/spent[s.agent], weeksCovered(weeks, start, end), worth))
		}
	}
	return shares
}

// weeklyShare takes the account's part of its agent's saving.
func (s *subscription) weeklyShare(saving summary.Estimate, part summary.Dollars, weeks float64, worth Worth) WeeklyShare {
	perWeek := part / summary.Dollars(max(1, weeks))
	percent := func(amount, ofPercent summary.Dollars) float64 {
		return summary.Ratio(float64(amount * perWeek / ofPercent))
	}
	share := WeeklyShare{
		Agent: s.agent, Account: s.folder,
		Percent: percent(*saving.Net, worth.Dollars), Saving: *saving.Net * perWeek, Weeks: summary.Ratio(weeks), Worth: worth,
	}
	if saving.HasRange() { // Either end may be a loss.
		share.Low = new(min(percent(*saving.Low, worth.Low), percent(*saving.Low, worth.High)))
		share.High = new(max(percent(*saving.High, worth.Low), percent(*saving.High, worth.High)))
	}
	return share
}

// weeksCovered returns for how long any of some windows was open between two times. They overlap
// after an early reset.
func weeksCovered(windows []*window, from, until record.Instant) float64 {
	const week = 7 * 24 * time.Hour
	slices.SortFunc(windows, func(a, b *window) int { return cmp.Compare(a.start, b.start) })
	var covered record.Instant
	for _, w := range windows {
		end := min(w.reset, cmp.Or(until, w.reset))
		covered += max(0, end-max(from, w.start))
		from = max(from, end)
	}
	return float64(covered) / float64(span(week))
}
