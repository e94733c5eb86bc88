// Package itemize gives the ledger's items their names, and adds them up into a profile.
// It prices nothing: where one item of the ledger has several names, they share its cost
// by their size.

package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// ItemsInput is a scaled ledger with results, its names and its bill.
type ItemsInput struct {
	Ledger *ledger.Ledger
	Bill   summary.Dollars
	// Zone is that of days and times. Nil means UTC.
	Zone *time.Location
}

// Itemize returns the bill as named items.
func Itemize(in ItemsInput) *Profile {
	in.Zone = cmp.Or(in.Zone, time.UTC)
	namer := NewNamer(in.Ledger, in.Ledger.Names)
	byProject := newItemSums()
	for _, t := range in.Ledger.Threads {
		for share := range newSplitter(namer, t).shares {
			byProject.add(share.key, share.figures)
		}
	}
	acrossProjects := newItemSums()
	for _, key := range byProject.order {
		figures := *byProject.byKey[key]
		if !key.Kind.IsPerProject() {
			key.Project = ""
		}
		acrossProjects.add(key, figures)
	}
	return &Profile{
		Total:     in.Bill,
		Items:     acrossProjects.items(calledSchemas(in, namer, false)),
		ByProject: byProject.items(calledSchemas(in, namer, true)),
		Days:      costByDay(in),
		Sessions:  costliestSessions(in, namer),
	}
}

// figures is what an item, or a share of one, comes to.
type figures struct {
	count, wholeReads int64
	tokens            float64
	cost, resultCost  summary.Dollars
	// hasUnpriced is set if some of it is in requests whose cost is unknown.
	hasUnpriced bool
}

// itemSums adds up figures by item. Order has the keys as they were first met, so that
// sums of sums do not depend on the order of a map.
type itemSums struct {
	byKey map[ItemKey]*figures
	order []ItemKey
}

func newItemSums() *itemSums { return &itemSums{byKey: map[ItemKey]*figures{}} }

func (s *itemSums) add(key ItemKey, f figures) {
	sum := s.byKey[key]
	if sum == nil {
		sum = new(figures)
		s.byKey[key] = sum
		s.order = append(s.order, key)
	}
	sum.count += f.count
	sum.wholeReads += f.wholeReads
	sum.tokens += f.tokens
	sum.cost += f.cost
	sum.resultCost += f.resultCost
	sum.hasUnpriced = sum.hasUnpriced || f.hasUnpriced
}

// items returns the sums, the most expensive first. Called has the schemas that were used.
func (s *itemSums) items(called map[ItemKey]bool) []Item {
	items := make([]Item, 0, len(s.order))
	for _, key := range s.order {
		item := itemOf(key, *s.byKey[key])
		item.Unused = key.Kind == categories.SchemaItem && key.Name != categories.UnknownName && !called[key]
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b Item) int {
		return cmp.Or(
			cmp.Compare(b.Cost, a.Cost),
			cmp.Compare(b.Tokens, a.Tokens),
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Project, b.Project),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return items
}

func itemOf(key ItemKey, f figures) Item {
	return Item{
		Kind:        key.Kind,
		Name:        key.Name,
		Project:     key.Project,
		Count:       f.count,
		Tokens:      int64(math.Round(f.tokens)),
		Cost:        f.cost,
		CostUnknown: f.hasUnpriced && f.cost == 0,
		ResultCost:  f.resultCost,
		WholeReads:  f.wholeReads,
	}
}

// calledSchemas returns the schemas of the tools that the kept sessions called, on any date.
func calledSchemas(in ItemsInput, namer *Namer, perProject bool) map[ItemKey]bool {
	called := map[ItemKey]bool{}
	for _, t := range in.Ledger.Threads {
		for i := range t.Requests {
			r := &t.Requests[i]
			if r.Parts == nil || !r.Scope.InKeptSession() {
				continue
			}
			schema := ItemKey{Kind: categories.SchemaItem}
			if perProject {
				schema.Project = in.Ledger.Projects[r.Session]
			}
			for _, call := range r.Parts.Calls {
				for _, name := range namer.schemasOf(call.Subject) {
					schema.Name = name
					called[schema] = true
				}
			}
		}
	}
	return called
}

// schemasOf returns the names of the schemas that a call makes use of.
func (n *Namer) schemasOf(id record.SubjectID) []string {
	subject := n.names.Subject(id)
	names := []string{subject.Tool}
	for _, item := range subject.Items {
		switch item.Kind {
		case categories.MCPItem:
			names = append(names, categories.ServerPrefix+ServerOf(item.Name))
		case categories.ToolItem:
			names = append(names, item.Name)
		}
	}
	return names
}

// ServerOf returns the server of an MCP tool's item.
func ServerOf(name string) string {
	server, _, _ := strings.Cut(name, "/")
	return server
}
