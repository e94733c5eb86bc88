package profile

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// ViewInput says how to group a ledger. The zero value is by category.
type ViewInput struct {
	By Key
	// ThenBy is nil, or a key that CheckPair accepts beside By.
	ThenBy *Key
	// Zone is that of the dates. Nil means UTC.
	Zone *time.Location
	// Now tells which block is active. If it is zero, none is.
	Now time.Time
}

// NewView groups a ledger, whose summary is s. If a key needs results and they were not
// touched, the view is by model.
func NewView(l *ledger.Ledger, s summary.Summary, o ViewInput) View {
	view := View{By: o.By, ThenBy: o.ThenBy, Total: Row{Key: totalKey, Tally: s.Total}}
	v := newViewer(l, o, view)
	switch {
	case v.resultsOnly && l.BillOnly:
		view, _ = ViewOfSummary(s, ByModel)
	case o.By == ByCategory && o.ThenBy == nil:
		view, _ = ViewOfSummary(s, ByCategory)
	case o.By == ByRequest:
		return View{By: ByRequest, Rows: v.costliestRequests(), Total: Row{Key: totalKey, Spend: new(s.TotalSpend())}}
	case v.resultsOnly:
		view.Rows = v.rows(v.byName(countedResults), v.byName(v.resultItemsByPayer))
	default:
		// A result counts where it appeared, and its cost goes to each request that paid for it.
		// So a day's row is what a replay of that day alone would give.
		view.Rows = v.rows(countedRequests, unrecordedRequests, countedResults)
		view.Total.Spend = new(s.TotalSpend())
		view.Total.Thinking = SumOf(totalKey, view.Rows).Thinking
	}
	if s.Sessions == 1 {
		view.Timeline = timelineOf(l)
	}
	return view
}

// ViewOfSummary returns what a summary alone can group by. It reports whether it can.
func ViewOfSummary(s summary.Summary, by Key) (view View, ok bool) {
	view = View{By: by, Costs: s.Costs, Rows: []Row{}, Total: Row{Key: totalKey, Tally: s.Total}}
	switch by {
	case ByCategory:
		ok = s.Total != nil
		for category, tally := range s.ByCategory {
			view.Rows = append(view.Rows, Row{Key: category.String(), Tally: &tally})
		}
	case ByAgent:
		ok = s.ByAgent != nil
		for agent, tally := range s.ByAgent {
			view.Rows = append(view.Rows, Row{Key: agent.String(), Tally: &tally})
		}
	case ByModel:
		ok = true
		view.Total = Row{Key: totalKey, Spend: new(s.TotalSpend())}
		for name, use := range s.ByModel {
			view.Rows = append(view.Rows, Row{Key: name.String(), Spend: &use.Spend})
		}
	}
	slices.SortFunc(view.Rows, compareAmounts)
	return view, ok
}

// viewer makes the rows of one view. It has all that a key may want to look up.
type viewer struct {
	ViewInput
	ledger *ledger.Ledger
	keys   []Key
	// resultsOnly is set if a key is one that requests do not have.
	resultsOnly bool
	listsModels bool
	// lastDate is how lastHour is written. Most facts lie in the same hour as the one before.
	lastHour writtenHour
	lastDate string
	// These are worked out on first use.
	namer  func() *namer
	blocks func() *blockIndex
	turns  func() map[record.SessionID][]record.Turn
}

func newViewer(l *ledger.Ledger, o ViewInput, view View) *viewer {
	o.Zone = cmp.Or(o.Zone, time.UTC)
	return &viewer{
		ViewInput:   o,
		ledger:      l,
		keys:        view.Keys(),
		resultsOnly: slices.ContainsFunc(view.Keys(), Key.ResultsOnly),
		listsModels: view.ListsModels(),
		namer:       sync.OnceValue(func() *namer { return newNamer(l) }),
		blocks:      sync.OnceValue(func() *blockIndex { return indexBlocks(l, o.Now) }),
		turns:       sync.OnceValue(func() map[record.SessionID][]record.Turn { return mainTurns(l) }),
	}
}

// rowKey tells rows apart. Project is only set for a key that is per project. Block is
// only set in a view by block, since two accounts' blocks can start together.
type rowKey struct {
	names   [2]string
	project string
	block   *window
}

// rowKeyOf returns the row of a fact. For a request it ignores a key that only results have.
func (v *viewer) rowKeyOf(f *fact) rowKey {
	var row rowKey
	for i, key := range v.keys {
		by := &groupings[key]
		if by.resultsOnly && f.result == nil {
			continue
		}
		row.names[i] = cmp.Or(by.groupOf(v, f), unknownGroup)
		if by.perProject && row.names[i] != OtherResults {
			row.project = f.name.project
		}
		if key == ByBlock {
			row.block, _ = v.blocks().of(f.origin)
		}
	}
	return row
}

// resultItemsByPayer emits what each result cost, cut wherever the requests that carried it
// pass from one row to another.
func (v *viewer) resultItemsByPayer(t *ledger.Thread, s *stream) {
	var payer fact
	rowOf := func(r *ledger.Billing) rowKey {
		payer.origin = originOf(t, r)
		return v.rowKeyOf(&payer)
	}
	inOneRow := func(a, b *ledger.Billing) bool { return a.Session == b.Session && rowOf(a) == rowOf(b) }
	t.ResultItemsByRun(inOneRow, func(item ledger.Item) { s.emitItem(t, &item) })
}

// byName shares each fact of a result among the result's items, if a key asks for those.
func (v *viewer) byName(source factSource) factSource {
	if !slices.ContainsFunc(v.keys, Key.isOfItem) {
		return source
	}
	return func(t *ledger.Thread, s *stream) {
		var whole stream
		whole.emit = func() {
			names := v.namer().keysOf(whole.result.Subject, t, whole.session)
			for i, name := range names {
				s.fact = whole.fact
				s.name = name
				s.tally = shareOf(whole.tally, int64(i), int64(len(names)))
				s.emit()
			}
		}
		source(t, &whole)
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

// rowSum adds up the facts of one row.
type rowSum struct {
	extent   extent
	requests spendSum
	results  tallySum
	thinking Thinking
	models   map[cost.Name]summary.Dollars
}

func (s *rowSum) add(f *fact) {
	s.extent.add(f)
	s.results.add(f)
	if f.kind != requestFact {
		return
	}
	s.requests.add(f)
	s.thinking.add(f.request)
	if s.models == nil {
		s.models = map[cost.Name]summary.Dollars{}
	}
	if hasModel(f) {
		s.models[f.model.Name] += f.cost
	}
}

// rankedRow is a row with what decides its place before its amount does.
type rankedRow struct {
	Row
	// blockOrder is the place of its block. The rows that are in none come last.
	blockOrder int
	// span is its span of time, or nothing if no key is one.
	span string
	// otherResults is 1 for the results that the view is not about, which come last.
	otherResults int
}

// rows groups the facts of some sources. Spans of time are in their order, and anything else
// has the most expensive first. The rows of one span of time stay together.
func (v *viewer) rows(sources ...factSource) []Row {
	groups := groupBy[rowSum](factsOf(v.ledger.Threads, sources...), v.rowKeyOf)
	ranked := make([]*rankedRow, len(groups))
	// spanTimes has a time within each span.
	spanTimes := map[string]record.Instant{}
	for i := range groups {
		key, sum := groups[i].key, &groups[i].sum
		r := &rankedRow{Row: v.row(key, sum), blockOrder: math.MaxInt}
		if key.block != nil {
			r.blockOrder = key.block.order
		}
		if date := slices.IndexFunc(v.keys, Key.IsDate); date >= 0 {
			r.span = key.names[date]
		}
		if slices.Contains(key.names[:], OtherResults) {
			r.otherResults = 1
		}
		spanTimes[r.span] = max(spanTimes[r.span], sum.extent.last.at)
		ranked[i] = r
	}
	slices.SortFunc(ranked, func(a, b *rankedRow) int {
		return cmp.Or(
			cmp.Compare(a.blockOrder, b.blockOrder),
			compareTimes(spanTimes[a.span], spanTimes[b.span]),
			cmp.Compare(a.otherResults, b.otherResults),
			compareAmounts(a.Row, b.Row),
		)
	})
	rows := make([]Row, len(ranked))
	for i, r := range ranked {
		rows[i] = r.Row
	}
	return rows
}

// compareTimes puts an unknown time last.
func compareTimes(a, b record.Instant) int {
	if a == 0 || b == 0 {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

func (v *viewer) row(key rowKey, sum *rowSum) Row {
	row := Row{Key: strings.Join(key.names[:len(v.keys)], ", "), Project: key.project}
	if len(v.keys) == 2 {
		row.Keys = &RowKeys{By: [2]Key(v.keys), Groups: key.names}
	}
	if !v.resultsOnly {
		row.Spend = new(sum.requests.spend())
	}
	if !v.resultsOnly && slices.Contains(v.keys, ByEffort) {
		row.Thinking = new(sum.thinking)
	}
	if v.listsModels {
		row.Models = ModelList(strings.Join(rankByCost(sum.models, cost.Name.String), " "))
	}
	if !v.ledger.BillOnly {
		row.Tally = new(sum.results.tally)
	}
	for _, key := range v.keys {
		if describe := groupings[key].describe; describe != nil {
			describe(v, &row, &sum.extent)
		}
	}
	return row
}
