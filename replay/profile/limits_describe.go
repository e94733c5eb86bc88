package profile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// topItems is how many items a recent window lists.
const topItems = 5

var limitNames = map[sessions.LimitKind]string{
	sessions.FiveHourLimit: "five-hour",
	sessions.WeeklyLimit:   "weekly",
	sessions.OtherLimit:    "other",
}

func (in LimitsInput) format(at record.Instant) string {
	if at == 0 {
		return ""
	}
	return at.Time().In(in.Zone).Format(time.RFC3339)
}

func (in LimitsInput) describeRefusal(r *refusal) Refusal {
	return Refusal{
		Agent:    r.Agent,
		Account:  r.Account,
		At:       in.format(r.At),
		Session:  r.Session.Value(),
		Limit:    limitNames[r.limit],
		ResetsAt: in.format(r.reset),
	}
}

func (in LimitsInput) describe(w *window) Window {
	described := Window{
		Agent:    w.agent,
		Account:  w.folder,
		Guessed:  w.guessed,
		Minutes:  w.minutes,
		StartsAt: in.format(w.start),
		ResetsAt: in.format(w.reset),
		Separate: w.which != 0,
		Bill:     costOf(w.requests),
		Recent:   w.recent,
	}
	if w.current {
		described.MinutesLeft = int64(math.Ceil(w.reset.Time().Sub(in.Now).Minutes()))
	}
	for _, r := range w.requests {
		described.Unpriced += r.unpriced()
	}
	if len(w.refusals) > 0 {
		described.RefusedAt = in.format(w.refusals[0].At)
		described.BillAtRefusal = w.costUntil(w.refusals[0].At)
	}
	var percents map[record.SessionID]float64
	if len(w.readings) > 0 {
		r := shareRises(w)
		described.Percentages = &Percentages{From: r.from, To: summary.Ratio(r.to), Elsewhere: summary.Ratio(r.elsewhere)}
		percents = r.bySession
	}
	described.Sessions, described.Others = in.sessionsOf(w, percents)
	if w.recent && !in.Ledger.BillOnly {
		described.Items = in.itemsOf(w)
	}
	return described
}

// unpriced returns how many requests without a price the record stands for.
func (r *request) unpriced() int64 {
	if r.Price != nil {
		return 0
	}
	return r.Count()
}

// sessionsOf returns the use of each session that the filter keeps, and of the others if
// there are any. Percents is nil for a block.
func (in LimitsInput) sessionsOf(w *window, percents map[record.SessionID]float64) (kept []SessionUse, others *Use) {
	var order []*request
	bills := map[record.SessionID]summary.Dollars{}
	unpriced := map[record.SessionID]int64{}
	for _, r := range w.requests {
		if _, seen := bills[r.Session]; !seen {
			order = append(order, r)
		}
		bills[r.Session] += r.cost
		unpriced[r.Session] += r.unpriced()
	}
	useOf := func(percent float64, bill summary.Dollars, unpriced int64) Use {
		use := Use{Bill: bill, Unpriced: unpriced}
		if percents != nil {
			use.Percent = new(summary.Ratio(percent))
		}
		return use
	}

	kept = []SessionUse{}
	var otherPercent float64
	var otherBill summary.Dollars
	var otherUnpriced int64
	for _, first := range order {
		id := first.Session
		if first.Scope.InKeptSession() {
			kept = append(kept, SessionUse{Session: id.Value(), Project: in.Ledger.Projects[id], Use: useOf(percents[id], bills[id], unpriced[id])})
			continue
		}
		otherPercent += percents[id]
		otherBill += bills[id]
		otherUnpriced += unpriced[id]
		others = new(useOf(otherPercent, otherBill, otherUnpriced))
	}
	slices.SortFunc(kept, func(a, b SessionUse) int {
		byCost := cmp.Or(cmp.Compare(b.Bill, a.Bill), cmp.Compare(a.Session, b.Session))
		if percents == nil {
			return byCost
		}
		return cmp.Or(cmp.Compare(*b.Percent, *a.Percent), byCost)
	})
	return kept, others
}

// itemsOf returns the most expensive items of a window. They are what its own requests paid,
// also to carry what entered a context before it.
func (in LimitsInput) itemsOf(w *window) (items []WindowItem) {
	type moment struct {
		session record.SessionID
		at      record.Instant
	}
	inWindow := map[moment]bool{}
	var threads []*ledger.Thread
	listed := map[*ledger.Thread]bool{}
	for _, r := range w.requests {
		inWindow[moment{r.Session, r.At}] = true
		if !listed[r.thread] {
			listed[r.thread] = true
			threads = append(threads, r.thread)
		}
	}
	part := in.Ledger.Reprice(threads, func(session record.SessionID, at record.Instant) bool { return inWindow[moment{session, at}] })
	for _, item := range Itemize(ItemsInput{Ledger: part, Bill: costOf(w.requests), Zone: in.Zone}).Items {
		if item.Cost > 0 && len(items) < topItems {
			items = append(items, WindowItem{Kind: item.Kind, Name: item.Name, Project: item.Project, Cost: item.Cost})
		}
	}
	return items
}
