package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

// Input is one summary of a merge, as it was read, with the name that the user gave it.
type Input struct {
	Name    string
	Summary summary.Summary
}

// Inputs returns who spends what in a merge, as text, CSV or JSON. It holds the inputs' names.
func Inputs(sum summary.Summary, inputs []Input, o Options) Document {
	sum = o.Shown(sum)
	t := teamOf(inputs, o)
	return Document{
		Sections: framed(sum, o, []Section{t.section(sum)}),
		csv:      func() table { return t.records("input", t.members...) },
		json: func() summary.Object {
			// It has the shape of a view, whose rows each have a "key".
			fields := member("by", "input")
			fields.Add("rows", t.records("key", t.members...).objects())
			fields.Add("total", t.records("key", t.total).objects()[0])
			fields.Add("notice", notForPublishing)
			fields.Add("summary", sum)
			return slices.Concat(fields, caveatFields(sum, o))
		},
	}
}

// team is the inputs of a merge, the largest bill first, and their total.
type team struct {
	// m has dollars, or shares of the sum of the bills.
	m       money
	members []spender
	total   spender
}

// spender is what one input spent, or all of them. A figure is nil where it is unknown.
type spender struct {
	name                                 string
	sessions, requests, unpricedRequests int64
	bill, planSaving                     *summary.Dollars
	// isUnpriced is set if the bill is nil because nothing had a price.
	isUnpriced bool
	// withoutUsage is Spend.ResponsesWithoutUsage.
	withoutUsage int64
	// hitRate is the share of the prompts' tokens that was read from the cache, from 0 to 1.
	hitRate      *float64
	promptTokens int64
}

func teamOf(inputs []Input, o Options) team {
	t := team{total: spenderOf("total", inputs...)}
	for _, input := range inputs {
		t.members = append(t.members, spenderOf(input.Name, input))
	}
	amount := func(s spender) summary.Dollars { return *cmp.Or(s.bill, new(summary.Dollars(-1))) }
	slices.SortStableFunc(t.members, func(a, b spender) int {
		return cmp.Or(cmp.Compare(amount(b), amount(a)), cmp.Compare(a.name, b.name))
	})
	if o.NoCost {
		// The sum's own summary cannot give these, as it has no part for each input.
		t.m.costs = summary.InShares
		whole := orZero(t.total.bill)
		t.total = t.total.asSharesOf(whole)
		for i, member := range t.members {
			t.members[i] = member.asSharesOf(whole)
		}
	}
	return t
}

func spenderOf(name string, inputs ...Input) spender {
	sum := spender{name: name}
	var bill, saving summary.Dollars
	var cacheReads int64
	inDollars, allHavePlans, nothingPriced := true, true, true
	for _, input := range inputs {
		s := input.Summary
		sum.sessions += s.Sessions
		sum.requests += s.Requests
		sum.unpricedRequests += s.UnpricedRequests
		sum.withoutUsage += s.TotalSpend().ResponsesWithoutUsage
		sum.promptTokens += s.Usage.Prompt()
		cacheReads += s.Usage.CacheRead
		bill += s.Bill.Total
		net := orZero(s.Plan).Net
		saving += orZero(net)
		allHavePlans = allHavePlans && net != nil
		inDollars = inDollars && s.Costs == summary.InDollars
		nothingPriced = nothingPriced && moneyOf(s).unpriced
	}
	if !inDollars {
		return sum
	}
	if sum.promptTokens > 0 {
		sum.hitRate = new(float64(cacheReads) / float64(sum.promptTokens))
	}
	sum.isUnpriced = nothingPriced
	if !nothingPriced {
		sum.bill = &bill
	}
	if allHavePlans {
		sum.planSaving = &saving
	}
	return sum
}

// asSharesOf returns the spender with its amounts in percent of a whole.
func (s spender) asSharesOf(whole summary.Dollars) spender {
	share := func(amount *summary.Dollars) *summary.Dollars {
		if amount == nil || whole == 0 {
			return nil
		}
		return new(100 * *amount / whole)
	}
	s.bill = share(s.bill)
	s.planSaving = share(s.planSaving)
	return s
}

func (s spender) lacksBill() bool { return s.bill == nil && !s.isUnpriced }

// cells returns the figures that may be unknown.
func (s spender) cells(m money) (bill, hitRate, planSaving cell) {
	bill = cmp.Or(m.optionalCell(s.bill), unknownCell)
	if s.isUnpriced {
		bill = unpricedCell
	}
	hitRate = unknownCell
	if s.hitRate != nil {
		hitRate = cell{text: Share(*s.hitRate, 1), kind: floatValue, number: summary.Ratio(*s.hitRate)}
	} else if s.requests == 0 {
		hitRate = dashCell
	}
	return bill, hitRate, cmp.Or(m.optionalCell(s.planSaving), unknownCell)
}

// The headings that the terminal and the explorer share.
const hitRateHeading, planHeading = "Cache hit rate", "Plan would save"

func (t team) section(sum summary.Summary) Section {
	c := NewTable("Input", "Cost", "Sessions", hitRateHeading, planHeading)
	c.hasTotal = true
	add := func(bar summary.Dollars, name string, s spender) {
		bill, hitRate, planSaving := s.cells(t.m)
		if s.bill != nil && s.withoutUsage > 0 {
			bill.text += plusUnknown
		}
		c.addBarRow(bar, textCell(name), bill, countCell(s.sessions), hitRate, planSaving)
	}
	for _, s := range t.members {
		add(orZero(s.bill), s.name, s)
	}
	add(0, "Total", t.total)
	for _, text := range t.notes(sum) {
		c.addAside(text)
	}
	return c
}

func (t team) notes(sum summary.Summary) phrases {
	notes := phrases{"Cache hit rate is the share of the prompts' tokens that was read from the cache. " +
		"Each input's plan is modelled, at today's prices."}
	notes.addIf(!t.m.inDollars(), "Costs and savings are shares of the total bill.")
	notes.addIf(sum.Costs == summary.LeftOut || slices.ContainsFunc(t.members, spender.lacksBill),
		"A summary that was made with --no-cost has no bill, hit rate or saving to add to the others.")
	notes.addIf(slices.ContainsFunc(t.members, func(s spender) bool { return s.planSaving == nil && !s.lacksBill() }),
		"A summary has no plan if it is from an older release, or was made with --bill-only.")
	return notes
}

func (t team) records(nameKey string, spenders ...spender) table {
	return records(spenders, func(r *record, s spender) {
		bill, hitRate, planSaving := s.cells(t.m)
		r.add(nameKey, textCell(s.name))
		r.add(t.m.key("bill"), bill)
		r.add("sessions", countCell(s.sessions))
		r.add("requests", countCell(s.requests))
		r.add("unpriced_requests", countCell(s.unpricedRequests))
		r.add("cache_hit_rate", hitRate)
		r.add(t.m.key("plan_net"), planSaving)
		r.addUnknown(t.total.withoutUsage, s.withoutUsage)
	})
}

// WriteInputsExplorer writes the table of Inputs as one self-contained, interactive page.
func WriteInputsExplorer(w io.Writer, sum summary.Summary, inputs []Input, o Options) error {
	sum = o.Shown(sum)
	t := teamOf(inputs, o)
	page := newExplorerPage("Who spends what", sum, o, t.forExplorer(), strings.Join(t.notes(sum), " "))
	return page.write(w)
}

func (t team) forExplorer() explorerFigures {
	list := explorerTable{Title: "Inputs", Noun: "input", Texts: []explorerColumn{{Heading: "Input"}}}
	list.Numbers = []explorerColumn{
		{Heading: "Sessions", Format: asCount},
		{Heading: hitRateHeading, Format: asRate},
		{Heading: planHeading, Format: asMoney},
		{Heading: "Cost", Format: asMoney, Sorts: true},
	}
	for _, s := range t.members {
		r := explorerRow{Texts: []string{Printable(s.name)}, Unpriced: s.isUnpriced, IsPartial: s.bill != nil && s.withoutUsage > 0}
		if t.total.hitRate != nil {
			r.Weight = float64(s.promptTokens) / float64(t.total.promptTokens)
		}
		if s.unpricedRequests > 0 {
			r.Note = Plural(s.unpricedRequests, "unpriced request")
		}
		bill := s.bill
		if s.isUnpriced {
			bill = new(summary.Dollars) // The page shows that as unpriced, and can still add up the others.
		}
		r.addNumber(new(float64(s.sessions)))
		r.addNumber(s.hitRate)
		r.addNumber((*float64)(s.planSaving))
		r.addNumber((*float64)(bill))
		list.Rows = append(list.Rows, r)
	}
	return explorerFigures{InShares: !t.m.inDollars(), Total: orZero(t.total.bill), Table: list}
}
