package profile

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// Profile is the bill by what it paid for. The bill is recorded, and how it is shared
// among the items is estimated.
type Profile struct {
	Costs summary.Costs   `json:"costs,omitzero"`
	Total summary.Dollars `json:"total_usd"`
	// Items add up to Total, the most expensive first. Files and instructions are items per
	// project. The other kinds are counted across projects, and have no Project.
	Items []Item `json:"items"`
	// ByProject is the same bill with every kind per project.
	ByProject []Item `json:"by_project"`
	// Sessions has the most expensive ones, up to maxSessions, in that order.
	Sessions []Session `json:"sessions"`
}

// maxSessions is how many sessions a Profile describes.
const maxSessions = 20

// Item is one thing that the bill paid for: when its tokens were generated, when they
// entered a context, and each time that they were carried.
type Item struct {
	Kind    categories.ItemKind `json:"kind"`
	Name    string              `json:"name"`
	Project string              `json:"project"`
	// Count is how often it occurred: its calls, or the times that it joined a prompt.
	Count int64 `json:"count" figure:"count"`
	// Tokens is the size of all those occurrences, each counted once.
	Tokens int64           `json:"tokens" figure:"count"`
	Cost   summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if Cost is zero only because its requests have no price or no usage.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// ResultCost is the part of Cost that its tool results make.
	ResultCost summary.Dollars `json:"result_usd"`
	// WholeReads counts, for a file, the calls that read all of it.
	WholeReads int64 `json:"whole_reads,omitzero" figure:"count"`
	// Unused is set on a schema whose tool or server was never called.
	Unused bool `json:"unused,omitzero"`
}

// WithoutCost returns the profile with every amount in percent of the bill.
func (p Profile) WithoutCost() Profile {
	if p.Costs == summary.InDollars {
		p = summary.AsShares(p, p.Total)
		p.Costs = summary.InShares
	}
	return p
}

// MarshalJSON names and leaves out keys as Costs says.
func (p Profile) MarshalJSON() ([]byte, error) { return summary.JSONObject(p, p.Costs).MarshalJSON() }

// Itemize returns the bill as named items. The ledger has to be scaled, with results and names.
// Times are in zone, or in UTC if that is nil.
func Itemize(l *ledger.Ledger, zone *time.Location) *Profile {
	n := newNamer(l)
	byProject := groupBy[figures](n.shares(l.Threads), keyOfShare)
	p := &Profile{
		Total:     Spend(l).Bill.Total,
		Items:     rankItems(joinProjects(byProject)),
		ByProject: rankItems(byProject),
		Sessions:  costliestSessions(l, n, zone),
	}
	// A schema is used if a kept session called its tool, on any date.
	called := calledSchemas(l, history.Scope.InKeptSession)
	for i, item := range p.Items {
		p.Items[i].Unused = item.isNamedSchema() && len(called[item.Name]) == 0
	}
	for i, item := range p.ByProject {
		p.ByProject[i].Unused = item.isNamedSchema() && !called[item.Name][item.Project]
	}
	return p
}

// maxFolders bounds the height of a flame graph. Deeper folders stay part of the file's name.
const maxFolders = 12

// SplitPath returns an item's folders, each with its closing slash, and the rest of its name.
func (i Item) SplitPath() (folders []string, rest string) {
	if !i.Kind.IsPerProject() {
		return nil, i.Name
	}
	parts := strings.SplitAfterN(i.Name, "/", maxFolders+1)
	last := len(parts) - 1
	return parts[:last], cmp.Or(parts[last], ".")
}

func (i Item) isNamedSchema() bool {
	return i.Kind == categories.SchemaItem && i.Name != categories.UnknownName
}

// figures is what an item, or a share of one, comes to.
type figures struct {
	count, wholeReads int64
	tokens            float64
	cost, resultCost  summary.Dollars
	// hasUnpriced is set if some of it is in requests whose cost is unknown.
	hasUnpriced bool
}

func (f *figures) add(s share) {
	f.count += s.count
	f.wholeReads += s.wholeReads
	f.tokens += s.tokens
	f.cost += s.cost
	f.resultCost += s.resultCost
	f.hasUnpriced = f.hasUnpriced || s.hasUnpriced
}

func (f *figures) item(key itemKey) Item {
	return Item{
		Kind:        key.kind,
		Name:        key.name,
		Project:     key.project,
		Count:       f.count,
		Tokens:      int64(math.Round(f.tokens)),
		Cost:        f.cost,
		CostUnknown: f.hasUnpriced && f.cost == 0,
		ResultCost:  f.resultCost,
		WholeReads:  f.wholeReads,
	}
}

func keyOfShare(s share) itemKey { return s.key }

// joinProjects adds up, across projects, the kinds of item that are the same in all of them.
func joinProjects(byProject []group[itemKey, figures]) []group[itemKey, figures] {
	var shares iter.Seq[share] = func(yield func(share) bool) {
		for _, g := range byProject {
			if !g.key.kind.IsPerProject() {
				g.key.project = ""
			}
			if !yield(share{key: g.key, figures: g.sum}) {
				return
			}
		}
	}
	return groupBy[figures](shares, keyOfShare)
}

// rankItems returns an item for each group, the most expensive first.
func rankItems(groups []group[itemKey, figures]) []Item {
	items := make([]Item, len(groups))
	for i, g := range groups {
		items[i] = g.sum.item(g.key)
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
