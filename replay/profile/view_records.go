package profile

import (
	"cmp"
	"fmt"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// The groups that no transcript names.
const (
	// unknownGroup has what lacks a time, a model, a folder, a branch or a type.
	unknownGroup = "unknown"
	mainThread   = "main"
	noSkill      = "(none)"
	// OtherResults has the results that belong to no file, command or server, whichever
	// the view is by.
	OtherResults = "(other results)"
)

// entry is what a key may know of a request or a result.
type entry struct {
	*source
	thread  *ledger.Thread
	session record.SessionID
	at      record.Instant
	// model is nil for a result that no request precedes.
	model  *ledger.Model
	labels record.Labels

	// request is nil for a result where it appeared, and else the request that is paying.
	request *ledger.Billing
	// result is nil for a request. Item is set in a view by an item.
	result *ledger.Result
	item   ItemKey
}

func (s *source) ofRequest(t *ledger.Thread, r *ledger.Billing) entry {
	return entry{source: s, thread: t, session: r.Session, at: r.At, model: r.Model, labels: r.Labels, request: r}
}

func (s *source) ofResult(t *ledger.Thread, r *ledger.Result) entry {
	return entry{source: s, thread: t, session: r.Session, at: r.At, model: r.Model, labels: r.Labels, result: r}
}

func (r *entry) project() string { return r.Ledger.Projects[r.session] }

func agentOf(r *entry) string { return r.thread.Agent.String() }

func sessionOf(r *entry) string { return r.session.Value() }

func describeSession(row *Row, g *group) {
	row.Project = g.last.project()
	row.Agent = agentOf(&g.last)
	row.FirstDay = dateOf(day)(&g.first)
	row.LastDay = dateOf(day)(&g.last)
}

func modelOf(r *entry) string {
	if r.model == nil {
		return ""
	}
	return r.model.Name.String()
}

func branchOf(r *entry) string { return r.Ledger.Names.Name(r.labels.Branch) }

func skillOf(r *entry) string { return cmp.Or(r.Ledger.Names.Name(r.labels.Skill), noSkill) }

func subagentOf(r *entry) string {
	if r.thread.Kind == summary.MainThread {
		return mainThread
	}
	return r.Ledger.Names.Name(r.thread.Type)
}

func categoryOf(r *entry) string { return r.result.Category.String() }

func toolOf(r *entry) string { return r.Ledger.Names.Subject(r.result.Subject).Tool }

func fileOf(r *entry) string { return r.itemName(categories.FileItem) }

func commandOf(r *entry) string { return r.itemName(categories.CommandItem) }

func serverOf(r *entry) string { return ServerOf(r.itemName(categories.MCPItem)) }

func (r *entry) itemName(kind categories.ItemKind) string {
	if r.item.Kind != kind {
		return OtherResults
	}
	return r.item.Name
}

// dateOf returns a grouping by one way of writing a time.
func dateOf(format func(time.Time) string) func(*entry) string {
	return func(r *entry) string {
		if r.at == 0 {
			return ""
		}
		return format(r.at.Time().In(r.Zone))
	}
}

// hour has the zone's offset, which tells apart the two hours of a night when clocks go back.
func hour(t time.Time) string { return t.Format("2006-01-02T15:00:00Z07:00") }

func day(t time.Time) string { return t.Format(time.DateOnly) }

func month(t time.Time) string { return t.Format("2006-01") }

func week(t time.Time) string {
	year, number := t.ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, number)
}
