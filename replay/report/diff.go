package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

const (
	// maxMoves is the most rows of one ranking in a comparison.
	maxMoves = 6
	// Smaller moves than these would show as none.
	leastDollars, leastPercent = 0.00005, 0.05
)

// Diff returns two summaries side by side, as text, CSV or JSON: the change in the bill, how much
// of it the amount of work explains, and what moved. It shows what both of them have.
func Diff(before, after summary.Summary, o Options) Document {
	c := compare(o.Shown(before), o.Shown(after))
	return Document{
		Sections: []Section{c.opening(), c.causesOfChange(), c.moves(), Paragraphs(c.notes()...)},
		csv:      c.records,
		json:     c.fields,
	}
}

// DiffNotes says which figures a Diff leaves out, and why. Its text and its JSON include them.
func DiffNotes(before, after summary.Summary, o Options) []string {
	return compare(o.Shown(before), o.Shown(after)).notes()
}

// opening says how the bill changed, and what the two summaries hold.
func (c comparison) opening() Section {
	s := when(c.before.Synthetic || c.after.Synthetic, Paragraphs(syntheticWarning))
	s.AddNote(c.describeBill())
	s.notes = append(s.notes, note{prefix: "Before: ", text: describeSummary(c.before)}, note{prefix: "After:  ", text: describeSummary(c.after)})
	return s
}

func (c comparison) describeBill() string {
	bill := c.bill()
	text := "The bill rose by "
	switch {
	case !c.inDollars():
		return "The change in the bill is not shown: --no-cost leaves only shares of it."
	case !c.hasBills():
		return "The change in the bill is unknown: one of the two has no request with a price."
	case math.Abs(bill.difference()) < leastDollars:
		return "The bill stayed at " + Dollars(bill.after) + "."
	case bill.difference() < 0:
		text = "The bill fell by "
	}
	text += Dollars(math.Abs(bill.difference()))
	if bill.before > 0 {
		text += " (" + Change(bill.after, bill.before) + ")"
	}
	return text + ", from " + Dollars(bill.before) + " to " + Dollars(bill.after) + "."
}

func describeSummary(s summary.Summary) string {
	var gaps phrases
	gaps.add(s.UnpricedRequests, "unpriced request")
	gaps.add(s.Caveats.ResponsesWithoutUsage, "unpriced response")
	gaps.add(s.Skipped.Lines, "skipped line")
	gaps.add(s.Skipped.Files, "skipped file")
	text := strings.TrimSpace(describeCounts(s) + ". " + describeCoverage(s))
	if len(gaps) > 0 {
		text += " Not in the bill: " + strings.Join(gaps, ", ") + "."
	}
	return text
}

// causesOfChange tells more work from more expensive work, the larger cause first.
func (c comparison) causesOfChange() Section {
	work, price, _ := c.causes()
	effects := c.signedParts([]summary.Dollars{work, price})
	s := NewTable("Why (recorded)", "Before", "After", "Effect on the bill")
	add := func(effect summary.Dollars, ifMore, ifLess string, figures ...string) {
		if effect >= leastDollars {
			s.AddTexts(append([]string{ifMore}, figures...)...)
		} else if effect <= -leastDollars {
			s.AddTexts(append([]string{ifLess}, figures...)...)
		}
	}
	requests, cost := c.pricedRequests(), c.costPerRequest()
	add(work, "More work (requests)", "Less work (requests)", Count(int64(requests.before)), Count(int64(requests.after)), effects[0])
	add(price, "More expensive work (cost per request)", "Cheaper work (cost per request)",
		fmt.Sprintf("$%.4f", cost.before), fmt.Sprintf("$%.4f", cost.after), effects[1])
	if math.Abs(float64(price)) > math.Abs(float64(work)) {
		slices.Reverse(s.rows)
	}
	return when(len(s.rows) > 0, s)
}

// signedParts writes the parts of the change in the bill with their signs, so that they add up to it.
func (c comparison) signedParts(parts []summary.Dollars) (texts []string) {
	for i, part := range (money{costs: summary.InDollars}).partCells(parts, summary.Dollars(c.bill().difference())) {
		if parts[i] > 0 && strings.HasPrefix(part.text, "$") {
			part.text = "+" + part.text
		}
		texts = append(texts, part.text)
	}
	return texts
}

// measure is how the figures of one ranking are compared and written.
type measure struct {
	// of chooses a figure's pair, and move says how far that went. Less than least is no move.
	of    func(figure) pair
	move  func(pair) float64
	least float64
	value func(float64) string
	// changes writes the change of each row.
	changes func([]pair) []string
}

// eachAlone is for changes that add up to no total.
func eachAlone(change func(pair) string) func([]pair) []string {
	return func(pairs []pair) (texts []string) {
		for _, p := range pairs {
			texts = append(texts, change(p))
		}
		return texts
	}
}

var (
	inPoints = measure{
		of:      func(f figure) pair { return *cmp.Or(f.afterRework, &f.pair) },
		move:    pair.difference,
		least:   leastPercent,
		value:   func(share float64) string { return Share(share, 100) },
		changes: eachAlone(func(p pair) string { return formatPoints(p.difference()) }),
	}
	inTokens = measure{
		of:      func(f figure) pair { return f.pair },
		move:    pair.growth,
		least:   leastPercent,
		value:   Short[float64],
		changes: eachAlone(func(p pair) string { return Change(p.after, p.before) }),
	}
)

// partsOfBill are in dollars if both summaries have them.
func (c comparison) partsOfBill() measure {
	if !c.hasBills() {
		return inPoints
	}
	changes := func(pairs []pair) []string {
		var differences []summary.Dollars
		for _, p := range pairs {
			differences = append(differences, summary.Dollars(p.difference()))
		}
		return c.signedParts(differences)
	}
	return measure{of: func(f figure) pair { return f.dollars }, move: pair.difference, least: leastDollars, value: Dollars[float64], changes: changes}
}

// moves ranks what moved, and leaves out what did not.
func (c comparison) moves() Section {
	var afterRework, beforeRework []figure
	for _, lever := range c.levers() {
		if lever.afterRework != nil {
			afterRework = append(afterRework, lever)
		} else {
			beforeRework = append(beforeRework, lever)
		}
	}
	s := NewTable("Figure", "Before", "After", "Change")
	s.rows = slices.Concat(
		c.partsOfBill().rank("The bill by model (recorded)", c.models(), true),
		c.partsOfBill().rank("What it paid for (estimated)", c.sources(), true),
		inTokens.rank("Billed tokens per request", c.tokens(), false),
		inPoints.rank("Share of the bill", append(c.billParts(), c.misses()), false),
		inPoints.rank("Share of tool results' tokens", c.categories(), true),
		inPoints.rank("Would save (modelled)", afterRework, false),
		inPoints.rank("Would save if no rereads (modelled)", beforeRework, false),
	)
	if len(s.rows) == 0 {
		return Paragraphs("Nothing that both summaries have has moved.")
	}
	s.notes = []note{{
		text: "What did not move is left out; --csv has every row. pt is percentage points. " +
			"The work differs too, so a change is no proof of its cause.",
		aside:        true,
		newParagraph: true,
	}}
	return s
}

// rank returns a group of rows for the figures that moved, the largest move first. The last row may
// stand for several, and has their sum if they are parts of one whole.
func (m measure) rank(group string, figures []figure, areParts bool) []row {
	size := func(f figure) float64 { return math.Abs(m.move(m.of(f))) }
	moved := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool { return size(f) < m.least })
	slices.SortStableFunc(moved, func(a, b figure) int { return cmp.Compare(size(b), size(a)) })
	listed, rest := splitTop(moved, maxMoves)
	var rows []row
	var pairs []pair
	for _, f := range listed {
		rows = append(rows, row{group: group, cells: []cell{textCell(cmp.Or(f.title, f.key))}})
		pairs = append(pairs, m.of(f))
	}
	if len(rest) > 0 {
		rows = append(rows, row{group: group, cells: []cell{textCell(Count(len(rest)) + " that moved less")}})
	}
	if len(rest) > 0 && areParts {
		var sum pair
		for _, f := range rest {
			sum.before += m.of(f).before
			sum.after += m.of(f).after
		}
		pairs = append(pairs, sum)
	}
	for i, change := range m.changes(pairs) {
		rows[i].cells = append(rows[i].cells, textCell(m.value(pairs[i].before)), textCell(m.value(pairs[i].after)), textCell(change))
	}
	return rows
}

// notes says which figures are left out, and why.
func (c comparison) notes() []string {
	var notes phrases
	for _, m := range c.mismatches {
		var names phrases
		names.addIf(m.resultTokens, "the size of tool results")
		names.addIf(m.estimates, "what the bill paid for, the levers")
		for _, lever := range m.levers {
			names = append(names, leverTitle(lever))
		}
		notes = append(notes, "Left out, as the two differ in "+m.flag+": "+strings.Join(names, ", ")+".")
	}
	notes.addIf((c.before.Total == nil) != (c.after.Total == nil),
		"Left out, as one was made with --bill-only: tool results, what the bill paid for, the levers.")
	notes.addIf(c.differsInSources(), "Left out, as one is from an older release: the newer levers, and what that release sized "+
		"differently, such as earlier answers, tool-call arguments and the unexplained part. What compression saves can differ by release too.")
	notes.addIf(hasUnknownNames(c.before), DescribeUnknown(c.before.Unknown))
	notes.addIf(hasUnknownNames(c.after), DescribeUnknown(c.after.Unknown))
	for _, warning := range billWarnings(c.before) {
		notes = append(notes, "Before: "+warning)
	}
	for _, warning := range billWarnings(c.after) {
		notes = append(notes, "After: "+warning)
	}
	return slices.Compact(notes)
}

// records has each figure that both summaries have, moved or not, for programs.
func (c comparison) records() table {
	t := table{headings: []string{"section", "name", "unit", "before", "after", "before_net", "after_net"}}
	add := func(section, unit string, figures ...figure) {
		for _, f := range figures {
			net := orZero(f.afterRework)
			var beforeNet, afterNet cell
			if !net.isZero() {
				beforeNet, afterNet = floatCell(net.before), floatCell(net.after)
			}
			if !f.isZero() || !net.isZero() {
				t.addRow(textCell(section), textCell(f.key), textCell(unit), floatCell(f.before), floatCell(f.after), beforeNet, afterNet)
			}
		}
	}
	add("Per request", "usd_per_request", figure{key: "Cost", pair: c.costPerRequest()})
	add("Per request", "tokens_per_request", c.tokens()...)
	add("Share of the bill (recorded)", "pct", c.billParts()...)
	add("Models' share", "pct", c.models()...)
	add("What it paid for (estimated)", "pct", append(c.sources(), c.misses())...)
	add("Share of result tokens", "pct", c.categories()...)
	add("Left to save (modelled)", "pct", c.levers()...)
	if c.hasBills() {
		add("In all", "usd", figure{key: "Bill", pair: c.bill()})
		add("In all", "requests", figure{key: "Priced requests", pair: c.pricedRequests()})
	}
	return t
}

// fields has the change in the bill with its two parts, the records and the notes.
func (c comparison) fields() summary.Object {
	var fields summary.Object
	if c.hasBills() {
		bill := member("before_usd", c.before.Bill.Total)
		bill.Add("after_usd", c.after.Bill.Total)
		bill.Add("change_usd", c.after.Bill.Total-c.before.Bill.Total)
		if work, price, isSplit := c.causes(); isSplit {
			bill.Add("from_requests_usd", work)
			bill.Add("from_cost_per_request_usd", price)
		}
		fields.Add("bill", bill)
	}
	fields.Add("rows", c.records().objects())
	if notes := c.notes(); len(notes) > 0 {
		fields.Add("notes", notes)
	}
	return fields
}
