package report

import (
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

// diffHeadlineSection says how the bill changed, and what the two summaries hold.
func diffHeadlineSection(in input) content {
	var c content
	if in.before.Synthetic || in.summary.Synthetic {
		c.addNote(syntheticWarning)
	}
	c.addNote(describeBillChange(in))
	c.notes = append(c.notes,
		note{prefix: "Before: ", text: describeSummary(in.before)},
		note{prefix: "After:  ", text: describeSummary(in.summary)},
	)
	return c
}

func describeBillChange(in input) string {
	change, ok := CompareBills(in.before, in.summary)
	bill := change.Bill
	switch {
	case !in.inDollars() || in.before.Costs != summary.InDollars:
		return "The change in the bill is not shown: --no-cost leaves only shares of it."
	case !ok:
		return "The change in the bill is unknown: one of the two has no request with a price."
	case math.Abs(bill.Difference()) < leastDollars:
		return "The bill stayed at " + Dollars(bill.After) + "."
	}
	text := "The bill rose by "
	if bill.Difference() < 0 {
		text = "The bill fell by "
	}
	text += Dollars(math.Abs(bill.Difference()))
	if bill.Before > 0 {
		text += " (" + Change(bill.After, bill.Before) + ")"
	}
	return text + ", from " + Dollars(bill.Before) + " to " + Dollars(bill.After) + "."
}

func describeSummary(s summary.Summary) string {
	var gaps []string
	add := func(count int64, noun string) {
		if count > 0 {
			gaps = append(gaps, Plural(count, noun))
		}
	}
	add(s.UnpricedRequests, "unpriced request")
	add(s.Caveats.ResponsesWithoutUsage, "unpriced response")
	add(s.Skipped.Lines, "skipped line")
	add(s.Skipped.Files, "skipped file")
	text := strings.TrimSpace(describeCounts(s) + ". " + describeCoverage(s))
	if len(gaps) > 0 {
		text += " Not in the bill: " + strings.Join(gaps, ", ") + "."
	}
	return text
}

func hasBillCauses(in input) bool {
	change, _ := CompareBills(in.before, in.summary)
	return math.Abs(float64(change.Work)) >= leastDollars || math.Abs(float64(change.Price)) >= leastDollars
}

// billCausesSection tells more work from more expensive work.
func billCausesSection(in input) content {
	change, _ := CompareBills(in.before, in.summary)
	cost := Compare(in.before, in.summary).Cost
	var c content
	c.columns = []column{{heading: "Why (recorded)"}, {heading: "Before"}, {heading: "After"}, {heading: "Effect on the bill"}}
	shown := signedParts([]float64{float64(change.Work), float64(change.Price)}, change.Bill.Difference())
	add := func(effect summary.Dollars, text, ifMore, ifLess, before, after string) {
		if effect >= leastDollars {
			c.addRow(textCell(ifMore), textCell(before), textCell(after), textCell(text))
		} else if effect <= -leastDollars {
			c.addRow(textCell(ifLess), textCell(before), textCell(after), textCell(text))
		}
	}
	add(change.Work, shown[0], "More work (requests)", "Less work (requests)",
		LayoutCount(int64(change.Requests.Before)), LayoutCount(int64(change.Requests.After)))
	add(change.Price, shown[1], "More expensive work (cost per request)", "Cheaper work (cost per request)",
		fmt.Sprintf("$%.4f", cost.Before), fmt.Sprintf("$%.4f", cost.After))
	if len(c.rows) == 2 && math.Abs(float64(change.Price)) > math.Abs(float64(change.Work)) {
		slices.Reverse(c.rows)
	}
	return c
}

// signedParts writes the parts of a change in the bill with their signs, so that they add up to it.
func signedParts(parts []float64, total float64) []string {
	texts := dollarParts(parts, total)
	for i, text := range texts {
		if parts[i] > 0 && strings.HasPrefix(text, "$") {
			texts[i] = "+" + text
		}
	}
	return texts
}

// measure is how the figures of one ranking are compared and written.
type measure struct {
	move  func(Pair) float64
	least float64
	value func(float64) string
	// changes writes the change of each row.
	changes func([]Pair) []string
}

// inWholeDollars is for the parts of a bill that changed by total.
func inWholeDollars(total float64) measure {
	changes := func(pairs []Pair) []string {
		var differences []float64
		for _, p := range pairs {
			differences = append(differences, p.Difference())
		}
		return signedParts(differences, total)
	}
	return measure{move: Pair.Difference, least: leastDollars, value: Dollars[float64], changes: changes}
}

// eachAlone is for changes that add up to no total.
func eachAlone(change func(Pair) string) func([]Pair) []string {
	return func(pairs []Pair) (texts []string) {
		for _, p := range pairs {
			texts = append(texts, change(p))
		}
		return texts
	}
}

var (
	inPoints = measure{
		move:    Pair.Difference,
		least:   leastPercent,
		value:   func(share float64) string { return LayoutShare(share, 100) },
		changes: eachAlone(func(p Pair) string { return Points(p.Difference()) }),
	}
	inTokens = measure{
		move:    Pair.Growth,
		least:   leastPercent,
		value:   Short[float64],
		changes: eachAlone(func(p Pair) string { return Change(p.After, p.Before) }),
	}
)

type namedPair = KeyedPair[string]

// addMoves appends the figures that moved, the largest move first. The last row may stand
// for several, and has their sum if they are parts of one whole.
func (t *table) addMoves(group string, m measure, areParts bool, pairs []namedPair) {
	moves := RankMoves(pairs, m.move, m.least, maxMoves)
	var names []string
	var shown []Pair
	for _, p := range moves.Largest {
		names = append(names, p.Key)
		shown = append(shown, p.Pair)
	}
	rest := LayoutCount(moves.RestCount) + " that moved less"
	if moves.RestCount > 0 && areParts {
		names = append(names, rest)
		shown = append(shown, moves.Rest)
	}
	for i, change := range m.changes(shown) {
		cells := []cell{textCell(names[i]), textCell(m.value(shown[i].Before)), textCell(m.value(shown[i].After)), textCell(change)}
		t.rows = append(t.rows, row{group: group, cells: cells})
	}
	if moves.RestCount > 0 && !areParts {
		t.rows = append(t.rows, row{group: group, cells: []cell{textCell(rest), {}, {}, {}}})
	}
}

// movesSection ranks what moved, and leaves out what did not.
func movesSection(in input) content {
	diff := Compare(in.before, in.summary)
	var c content
	c.addBillMoves(in, diff)
	c.addMoves("Billed tokens per request", inTokens, false, []namedPair{
		{Key: "Prompt", Pair: diff.PromptTokens},
		{Key: "Prompt not read from the cache", Pair: diff.FreshTokens},
		{Key: "Output", Pair: diff.OutputTokens},
		{Key: "New tool results", Pair: diff.ResultTokens},
	})
	c.addMoves("Share of the bill", inPoints, false, []namedPair{
		{Key: cacheReadTitle, Pair: diff.CacheRead},
		{Key: cacheWriteTitle, Pair: diff.CacheWrite},
		{Key: inputTitle, Pair: diff.Input},
		{Key: outputTitle, Pair: diff.Output},
		{Key: "Cache misses (estimated)", Pair: diff.Misses},
	})
	var categories []namedPair
	for _, category := range diff.Categories {
		categories = append(categories, namedPair{Key: category.Key.String(), Pair: category.Pair})
	}
	c.addMoves("Share of tool results' size", inPoints, true, categories)
	c.addLeverMoves(in, diff)
	if len(c.rows) == 0 {
		c.addNote("Nothing that both summaries have has moved.")
		return c
	}
	c.columns = []column{{heading: "Figure"}, {heading: "Before"}, {heading: "After"}, {heading: "Change"}}
	c.notes = []note{{
		text: "What did not move is left out; --csv has every row. pt is percentage points. " +
			"The work differs too, so a change is no proof of its cause.",
		aside:        true,
		newParagraph: true,
	}}
	return c
}

// addBillMoves ranks the models and the sources, in dollars if both summaries have them.
func (t *table) addBillMoves(in input, diff FiguresDiff) {
	m := inPoints
	change, hasDollars := CompareBills(in.before, in.summary)
	if hasDollars {
		m = inWholeDollars(change.Bill.Difference())
	}
	pair := func(name string, shares Pair, amount func(summary.Summary) summary.Dollars) namedPair {
		if hasDollars {
			return namedPair{Key: name, Pair: CompareAmounts(in.before, in.summary, amount)}
		}
		return namedPair{Key: name, Pair: shares}
	}
	var models, sources []namedPair
	for _, model := range diff.Models {
		bill := func(s summary.Summary) summary.Dollars { return s.ByModel[model.Key].Bill.Total }
		models = append(models, pair(model.Key.String(), model.Pair, bill))
	}
	for _, source := range diff.Sources {
		paid := func(s summary.Summary) summary.Dollars { return s.Attribution[source.Key] }
		sources = append(sources, pair(sourceTitles[source.Key], source.Pair, paid))
	}
	t.addMoves("The bill by model (recorded)", m, true, models)
	t.addMoves("What it paid for (estimated)", m, true, sources)
}

// addLeverMoves ranks the levers, after rework where both summaries have that.
func (t *table) addLeverMoves(in input, diff FiguresDiff) {
	var afterRework, beforeRework []namedPair
	for _, lever := range diff.Levers {
		title := leverTitle(lever.Key)
		if net, ok := CompareAfterRework(in.before, in.summary, lever.Key); ok {
			afterRework = append(afterRework, namedPair{Key: title, Pair: net})
		} else {
			beforeRework = append(beforeRework, namedPair{Key: title, Pair: lever.Pair})
		}
	}
	t.addMoves("Would save, after rework (modelled)", inPoints, false, afterRework)
	t.addMoves("Would save, before rework (modelled)", inPoints, false, beforeRework)
}

func hasMismatches(in input) bool { return len(mismatchNotes(in)) > 0 }

// mismatchSection says which rows are left out, and why.
func mismatchSection(in input) content {
	notes := mismatchNotes(in)
	c := content{fields: summary.Object{{Key: "notes", Value: notes}}}
	for _, text := range notes {
		c.addNote(text)
	}
	return c
}

func mismatchNotes(in input) (notes []string) {
	for _, mismatch := range Mismatches(in.before, in.summary) {
		var names []string
		if mismatch.ResultTokens {
			names = append(names, "the size of tool results")
		}
		if mismatch.Estimates {
			names = append(names, "what the bill paid for", "the levers")
		}
		for _, lever := range mismatch.Levers {
			names = append(names, leverTitle(lever))
		}
		notes = append(notes, "Left out, as the two differ in "+mismatch.Flag+": "+strings.Join(names, ", ")+".")
	}
	if (in.before.Total == nil) != (in.summary.Total == nil) {
		notes = append(notes, "Left out, as one was made with --bill-only: tool results, what the bill paid for, the levers.")
	}
	if DiffersInSources(in.before, in.summary) {
		notes = append(notes, "Left out, as one is from an older release: the newer levers, and what that release sized "+
			"differently, such as earlier answers, tool-call arguments and the unexplained part. What compression saves can differ by release too.")
	}
	for _, s := range []summary.Summary{in.before, in.summary} {
		if s.Unknown != (summary.UnknownNames{}) {
			notes = append(notes, DescribeUnknown(s.Unknown))
		}
	}
	for _, warning := range billWarnings(in.before) {
		notes = append(notes, "Before: "+warning)
	}
	for _, warning := range billWarnings(in.summary) {
		notes = append(notes, "After: "+warning)
	}
	return slices.Compact(notes)
}
