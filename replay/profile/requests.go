package profile

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// RequestRow is one row of the list of all requests. A response for which the server ran
// several passes has a row for each, since they can differ in model and in price.
type RequestRow struct {
	// Digest is the same wherever and whenever the request is read, and no other row has it.
	Digest string
	// At is in RFC 3339 and UTC. Like Project, it is empty if it is not recorded.
	At                                    string
	Agent, Model, Session, Project, Input string
	// Finished is set if the usage is known to be the final one.
	Finished bool
	// IsTotal is set on what the total of a run without a terminal holds beyond the requests that were read.
	IsTotal bool
	// Spend counts one request, or none if the row only adds to one that is counted.
	summary.Spend
	// CostUnknown is set if the model has no price.
	CostUnknown bool
}

// requestLayout is RFC 3339 with a fixed width, so that the texts sort as the times do.
const requestLayout = "2006-01-02T15:04:05.000Z07:00"

// placedRequest is all that is held of a request while a list of them is sorted.
type placedRequest struct {
	thread *ledger.Thread
	*ledger.Billing
}

// countedIn yields the requests that belong in a ledger's totals.
func countedIn(l *ledger.Ledger) iter.Seq[placedRequest] {
	return func(yield func(placedRequest) bool) {
		for _, t := range l.Threads {
			for r := range t.CountedRequests {
				if !yield(placedRequest{t, r}) {
					return
				}
			}
		}
	}
}

func earlierFirst(a, b placedRequest) int {
	if a.At != b.At {
		return compareTimes(a.At, b.At)
	}
	return cmp.Compare(a.Digest.Short(), b.Digest.Short())
}

// RequestRows yields a ledger's requests in the order of time. They add up to its bill. There
// can be millions, so each row is made when it is asked for, in the memory of the one before.
func RequestRows(l *ledger.Ledger) iter.Seq[*RequestRow] {
	return func(yield func(*RequestRow) bool) {
		count := 0
		for range countedIn(l) {
			count++
		}
		requests := slices.AppendSeq(make([]placedRequest, 0, count), countedIn(l))
		slices.SortFunc(requests, earlierFirst)
		var row RequestRow
		models := map[*ledger.Model]string{} // Masking a name takes long.
		for _, r := range requests {
			if models[r.Model] == "" {
				models[r.Model] = modelName(r.Model)
			}
			row = r.row(l, models[r.Model])
			if !yield(&row) {
				return
			}
		}
	}
}

func (r placedRequest) row(l *ledger.Ledger, model string) RequestRow {
	row := RequestRow{
		Digest:      r.Digest.Hex(),
		At:          formatTime(r.At, time.UTC, requestLayout),
		Agent:       r.thread.Agent.String(),
		Model:       model,
		Session:     r.Session.Value(),
		Project:     l.Projects[r.Session],
		Input:       r.thread.Input,
		Finished:    r.Stopped && r.Role != sessions.Shared,
		IsTotal:     r.Role == sessions.Summed,
		Spend:       summary.Spend{Requests: r.Count(), Usage: r.Usage, Bill: billOfCharge(r.Charge())},
		CostUnknown: !r.Billed,
	}
	if row.CostUnknown {
		row.UnpricedRequests = row.Requests
	}
	return row
}

// costliestRequests returns the rows of a view by request: the most expensive, and then the sum
// of the rest. RequestRows has them all.
func (v *viewer) costliestRequests() []Row {
	const lines = 25
	costlierFirst := func(a, b placedRequest) int { return cmp.Or(cmp.Compare(b.Cost(), a.Cost()), earlierFirst(a, b)) }
	var listed []placedRequest
	var rest spendSum
	var hasRest bool
	for r := range countedIn(v.ledger) {
		place, _ := slices.BinarySearchFunc(listed, r, costlierFirst)
		if listed = slices.Insert(listed, place, r); len(listed) > lines {
			rest.add(&fact{origin: origin{request: listed[lines].Billing}})
			listed = listed[:lines]
			hasRest = true
		}
	}

	rows := []Row{}
	for _, r := range listed {
		one := r.row(v.ledger, modelName(r.Model))
		at := formatTime(r.At, v.Zone, requestLayout)
		rows = append(rows, Row{Key: one.Digest, At: at, Session: one.Session, Models: ModelList(one.Model), Spend: &one.Spend})
	}
	if hasRest {
		rows = append(rows, Row{Key: OtherRequests, Spend: new(rest.spend())})
	}
	return rows
}
