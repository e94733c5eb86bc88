package profile

import (
	"cmp"
	"sync"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// ViewInput is a ledger with its summary, and how to group it.
type ViewInput struct {
	Ledger  *ledger.Ledger
	Summary summary.Summary
	By      Key
	// ThenBy is nil, or a key that CheckPair accepts beside By.
	ThenBy *Key
	// Zone is that of the dates. Nil means UTC.
	Zone *time.Location
	// Now tells which block is active. If it is zero, none is.
	Now time.Time
}

// ViewOfLedger returns the view of a replay. If a key needs results and they were not
// touched, the view is by model.
func ViewOfLedger(in ViewInput) View {
	v := View{By: in.By, ThenBy: in.ThenBy}
	g := newGrouper(in, v.Keys())
	switch {
	case g.resultsOnly && in.Ledger.BillOnly:
		v, _ = ViewOfSummary(in.Summary, ByModel)
	case in.By == ByCategory && in.ThenBy == nil:
		v, _ = ViewOfSummary(in.Summary, ByCategory)
	case g.resultsOnly:
		g.addResults()
		v.Rows = g.rows()
		v.Total = Row{Key: totalKey, Tally: in.Summary.Total}
	default:
		g.addRequestsAndResults()
		v.Rows = g.rows()
		v.Total = Row{Key: totalKey, Spend: spendOf(in.Summary), Tally: in.Summary.Total}
	}
	if in.Summary.Sessions == 1 {
		v.Course = timelineOf(in.Ledger)
	}
	return v
}

// source is what all records come from. Blocks and turns are worked out on first use.
type source struct {
	ViewInput
	blocks func() *Blocks
	turns  func() map[record.SessionID][]record.Turn
}

// grouper adds up records by one or two keys.
type grouper struct {
	*source
	keys        []Key
	resultsOnly bool
	// namer is nil unless a key groups by items.
	namer  *Namer
	groups map[groupID]*group
}

// groupID tells groups apart. Project is only set for a key that is per project. Block is
// only set in a view by block, since two accounts' blocks can start together.
type groupID struct {
	names   [2]string
	project string
	block   *Block
}

// group is the sum of some records.
type group struct {
	id       groupID
	requests Account
	results  summary.Tally
	// models is empty unless the view lists them.
	models modelCosts
	// first and last are its earliest and latest records, of those with a time if it has any.
	first, last entry
}

func newGrouper(in ViewInput, keys []Key) *grouper {
	in.Zone = cmp.Or(in.Zone, time.UTC)
	g := &grouper{keys: keys, groups: map[groupID]*group{}}
	g.source = &source{
		ViewInput: in,
		blocks:    sync.OnceValue(func() *Blocks { return FindBlocks(in.Ledger, in.Now) }),
		turns:     sync.OnceValue(func() map[record.SessionID][]record.Turn { return mainTurns(in) }),
	}
	for _, key := range keys {
		g.resultsOnly = g.resultsOnly || key.ResultsOnly()
		if key.grouping().ofItem {
			g.namer = NewNamer(in.Ledger, in.Ledger.Names)
		}
	}
	return g
}

// idOf returns the group of a record. For a request it ignores a key that only results have.
func (g *grouper) idOf(r *entry) groupID {
	var id groupID
	for i, key := range g.keys {
		by := key.grouping()
		if by.resultsOnly && r.result == nil {
			continue
		}
		id.names[i] = cmp.Or(by.groupOf(r), unknownGroup)
		if by.perProject && id.names[i] != OtherResults {
			id.project = r.item.Project
		}
		if key == ByBlock {
			id.block, _ = r.block()
		}
	}
	return id
}

func (g *grouper) groupOf(r entry) *group {
	id := g.idOf(&r)
	found := g.groups[id]
	if found == nil {
		found = &group{id: id, models: modelCosts{}, first: r, last: r}
		g.groups[id] = found
	}
	if r.at > found.last.at {
		found.last = r
	}
	if r.at != 0 && (found.first.at == 0 || r.at < found.first.at) {
		found.first = r
	}
	return found
}

// addRequestsAndResults counts a result where it appeared, and gives its cost to each
// request that paid for it. So a day's row is what a replay of that day alone would give,
// at the same scales.
func (g *grouper) addRequestsAndResults() {
	listsModels := ListsModels(View{By: g.By, ThenBy: g.ThenBy})
	for _, t := range g.Ledger.Threads {
		for r := range t.CountedRequests {
			sum := g.groupOf(g.ofRequest(t, r))
			sum.requests.Add(r)
			if listsModels {
				sum.models.add(r)
			}
			sum.results = sum.results.Plus(summary.Tally{Cost: r.ResultsCost, Saved: r.ResultsSaved})
		}
		for r := range t.CountedResults {
			g.addResult(g.ofResult(t, r), TallyOf(t, r))
		}
	}
}

// addResults follows the same rule, and knows which result each dollar was for.
func (g *grouper) addResults() {
	for _, t := range g.Ledger.Threads {
		for r := range t.CountedResults {
			g.addResult(g.ofResult(t, r), TallyOf(t, r))
		}
		inOneGroup := func(a, b *ledger.Billing) bool {
			return a.Session == b.Session && g.idOf(new(g.ofRequest(t, a))) == g.idOf(new(g.ofRequest(t, b)))
		}
		t.ResultItemsByRun(inOneGroup, func(item ledger.Item) {
			payer := g.ofRequest(t, item.Request)
			payer.result = item.Result
			g.addResult(payer, CostOf(item))
		})
	}
}

// addResult adds a result's figures to its group, or shares them among its items' groups.
func (g *grouper) addResult(r entry, tally summary.Tally) {
	if g.namer == nil {
		sum := g.groupOf(r)
		sum.results = sum.results.Plus(tally)
		return
	}
	items := g.namer.Keys(r.result.Subject, r.thread, r.session)
	for i, item := range items {
		r.item = item
		sum := g.groupOf(r)
		sum.results = sum.results.Plus(shareOf(tally, int64(i), int64(len(items))))
	}
}

// shareOf returns one of some equal shares of a tally. The first ones take what is left
// of a whole number, so that the shares add up.
func shareOf(t summary.Tally, index, shares int64) summary.Tally {
	whole := func(n int64) int64 { return (n + shares - 1 - index) / shares }
	return summary.Tally{
		Results:          whole(t.Results),
		Tokens:           whole(t.Tokens),
		TokensAfter:      whole(t.TokensAfter),
		RepeatTokens:     whole(t.RepeatTokens),
		LiveRepeatTokens: whole(t.LiveRepeatTokens),
		UnpricedResults:  whole(t.UnpricedResults),
		Cost:             t.Cost / summary.Dollars(shares),
		Saved:            t.Saved / summary.Dollars(shares),
	}
}
