package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// money writes the amounts of one summary, in whatever form it has them: as dollars, as shares
// of the bill, or not at all.
type money struct {
	costs summary.Costs
	bill  summary.Dollars
	// unpriced is set if nothing at all had a price, which is not the same as free.
	unpriced bool
	// whole is what was spent in all.
	whole summary.Spend
}

func moneyOf(s summary.Summary) money {
	hasUnknownCost := s.Caveats.ResultsWithoutUsage > 0 || s.Caveats.ResponsesWithoutUsage > 0
	unpriced := s.UnpricedRequests == s.Requests && (s.Requests > 0 || hasUnknownCost)
	return money{costs: s.Costs, bill: s.Bill.Total, unpriced: unpriced, whole: s.TotalSpend()}
}

func (m money) inDollars() bool { return m.costs == summary.InDollars }

// isLeftOut reports whether there are no amounts, as in a sum of summaries that hide theirs.
func (m money) isLeftOut() bool { return m.costs == summary.LeftOut }

// key returns the key of a column of amounts, which ends in their unit. If the amounts are
// left out there is no key, and so no such column.
func (m money) key(stem string) string {
	switch m.costs {
	case summary.InDollars:
		return stem + "_usd"
	case summary.InShares:
		return stem + "_pct"
	}
	return ""
}

func (m money) text(amount summary.Dollars) string { return m.cell(amount).text }

// inWords writes an amount for a sentence, in which a bare percentage would be unclear.
func (m money) inWords(amount summary.Dollars) string {
	if m.inDollars() {
		return m.text(amount)
	}
	return m.text(amount) + " of the bill"
}

func (m money) cell(amount summary.Dollars) cell { return m.costCell(amount, false) }

// costCell holds an amount that may stand for one that is unknown.
func (m money) costCell(amount summary.Dollars, isUnknown bool) cell {
	switch {
	case m.isLeftOut():
		return dashCell
	case m.unpriced || isUnknown:
		return unpricedCell
	case m.inDollars():
		return cell{text: Dollars(amount), kind: fixedValue, number: float64(amount)}
	}
	return cell{text: Share(amount, 100), kind: fixedValue, number: float64(amount)}
}

// optionalCell is empty if there is no amount.
func (m money) optionalCell(amount *summary.Dollars) cell {
	if amount == nil {
		return cell{}
	}
	return m.cell(*amount)
}

// billCells returns a part of the bill, and its share of the whole for the column of shareHeading.
func (m money) billCells(amount summary.Dollars, isUnknown bool) (bill, share cell) {
	if isUnknown {
		return unpricedCell, dashCell
	}
	return m.cell(amount), shareCell(amount, m.bill)
}

// rowCells is billCells for a row of requests.
func (m money) rowCells(r profile.Row) (bill, share cell) {
	bill, share = m.billCells(r.Bill.Total, r.IsUnpriced())
	return withUnknown(bill, r), share
}

// plusUnknown follows an amount that leaves out responses of unknown cost. It is short so that a table
// keeps its room, and the headline spells it out.
const plusUnknown, plusUnknownInWords = "+?", " + unknown"

// withUnknown marks the cost of a row that has responses of unknown cost, so that it does not seem small.
func withUnknown(bill cell, r profile.Row) cell {
	switch {
	case !r.IsPartial() || bill == dashCell:
	case r.IsUnpriced():
		return unknownCell
	default:
		bill.text += plusUnknown
	}
	return bill
}

// asTotal is withUnknown for a sum over all the sessions.
func (m money) asTotal(amount cell) cell { return withUnknown(amount, profile.Row{Spend: &m.whole}) }

// shareHeading leaves its column out unless amounts are dollars, because otherwise they are shares already.
func (m money) shareHeading() string { return only(m.inDollars(), "Share") }

func (m money) savingCell(amount summary.Dollars) cell { return m.cell(amount).asSaving(amount) }

// asSaving makes a cell green for a gain and red for a loss.
func (c cell) asSaving(saving summary.Dollars) cell {
	if saving > 0 {
		c.ink = green
	} else if saving < 0 {
		c.ink = red
	}
	return c
}

// differenceCell has a sign, and is green for less and red for more.
func (m money) differenceCell(amount summary.Dollars) cell {
	c := m.cell(amount)
	if c.text == m.text(0) || strings.HasPrefix(c.text, "<") {
		return c
	}
	if amount > 0 {
		c.text = "+" + c.text
	}
	return c.asSaving(-amount)
}

// rangeCell rounds a range more than its figure, since its ends are less exact.
func (m money) rangeCell(e summary.Estimate) cell {
	switch {
	case !e.HasRange() || *e.Low == 0 && *e.High == 0:
		return dashCell
	case m.inDollars() && *e.High-*e.Low >= 10:
		return cell{text: fixedDollars(*e.Low, 0) + " to " + fixedDollars(*e.High, 0)}
	}
	return cell{text: m.text(*e.Low) + " to " + m.text(*e.High)}
}

// costSum adds up some costs, of which some may be unknown.
type costSum struct {
	count, unknown int64
	cost           summary.Dollars
}

func (s *costSum) add(cost summary.Dollars, isUnknown bool) {
	s.count++
	s.cost += cost
	if isUnknown {
		s.unknown++
	}
}

// isUnknown reports whether every one of the costs is.
func (s costSum) isUnknown() bool { return s.count > 0 && s.unknown == s.count }

// partCells shows the parts of a total, so that they add up to what cell shows of that. A part
// that is too small for the last digit is not written as nothing.
func (m money) partCells(parts []summary.Dollars, total summary.Dollars) []cell {
	switch {
	case m.unpriced || m.isLeftOut():
		return slices.Repeat([]cell{m.cell(0)}, len(parts))
	case !m.inDollars():
		return shareCells(parts, total, 100)
	}
	decimals := 2
	if total != 0 && math.Abs(float64(total)) < 0.00995 {
		decimals = 4
	}
	scale := math.Pow10(decimals)
	var cells []cell
	for i, units := range roundParts(parts, asPrinted(totalOf(parts, total, scale), decimals), scale, false) {
		text := fixedDollars(units/scale, decimals)
		if units == 0 && parts[i] != 0 {
			text = "<" + fixedDollars(1/scale, decimals)
		}
		cells = append(cells, cell{text: text})
	}
	return cells
}

// shareCells shows the parts of a total as shares of a whole, so that they add up to the total's.
func shareCells(parts []summary.Dollars, total, whole summary.Dollars) []cell {
	if whole == 0 {
		return slices.Repeat([]cell{dashCell}, len(parts))
	}
	percents := slices.Clone(parts)
	for i := range percents {
		percents[i] *= 100 / whole
	}
	percent := summary.Dollars(math.Round(1000*float64(total)/float64(whole)) / 10) // as Share rounds it
	var cells []cell
	for _, tenths := range roundParts(percents, asPrinted(totalOf(percents, percent, 10), 1), 10, false) {
		cells = append(cells, shareCell(tenths/10, 100))
	}
	return cells
}

// totalOf returns what some parts have to add up to: the total or, if they are only some of its
// parts, their own sum. The scale turns an amount into units of its last digit.
func totalOf(parts []summary.Dollars, total summary.Dollars, scale float64) summary.Dollars {
	var sum summary.Dollars
	for _, part := range parts {
		sum += part
	}
	if math.Abs(float64(sum-total))*scale > 1 {
		return sum
	}
	return total
}

// rankedAmount is an entry of a ranking, rounded so that its column adds up as it is shown.
type rankedAmount struct {
	rounded     summary.Dollars
	cost, share cell
}

// ranking returns an entry for each cost, then one for the rest if hasRest is set, and last one for
// the total. They have four decimals where cents would hide most of the column. Shares are of the whole.
func (m money) ranking(costs []summary.Dollars, total, whole summary.Dollars, hasRest bool) []rankedAmount {
	decimals := 2
	if total > 0 && (total < 0.1 || whole < 1) {
		decimals = 4
	}
	scale := math.Pow10(decimals)
	printed := asPrinted(total, decimals)
	units := append(roundParts(costs, printed, scale, hasRest), math.Round(printed*scale))
	if hasRest {
		// Shares are too coarse for the rest to take up all their rounding, so it is rounded as a row.
		rest := total
		for _, cost := range costs {
			rest -= cost
		}
		costs = append(slices.Clip(costs), rest)
	}
	tenthsPerDollar := 0.0
	if whole > 0 {
		tenthsPerDollar = 1000 / float64(whole)
	}
	tenths := append(roundParts(costs, float64(total), tenthsPerDollar, false), math.Round(float64(total)*tenthsPerDollar))

	amounts := make([]rankedAmount, len(units))
	for i := range amounts {
		a := &amounts[i]
		a.rounded = summary.Dollars(units[i] / scale)
		a.share = shareCell(tenths[i]/10, 100)
		switch {
		case m.unpriced:
			a.cost = m.cell(0)
		case m.inDollars():
			a.cost = cell{text: fixedDollars(a.rounded, decimals)}
		default:
			a.cost = a.share
		}
	}
	return amounts
}

// roundParts scales the parts of a total and rounds them to whole numbers, which add up to the
// total, scaled and rounded. If hasRest is set, one more number has what they leave. Where no
// rest can take up the difference, the parts nearest to a half are rounded the other way.
func roundParts(parts []summary.Dollars, total, scale float64, hasRest bool) []float64 {
	rest := math.Round(total * scale)
	rounded := make([]float64, len(parts))
	order := make([]int, len(parts))
	for i, part := range parts {
		rounded[i] = math.Round(float64(part) * scale)
		rest -= rounded[i]
		order[i] = i
	}
	if !hasRest || rest < 0 {
		lost := func(i int) float64 { return float64(parts[i])*scale - rounded[i] }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lost(b), lost(a)) })
		if rest < 0 {
			slices.Reverse(order)
		}
		step := math.Copysign(1, rest)
		for _, i := range first(order, int(math.Abs(rest))) {
			rounded[i] += step
			rest -= step
		}
	}
	if hasRest {
		rounded = append(rounded, rest)
	}
	return rounded
}

// asPrinted rounds as printing does, which differs from math.Round at a half.
func asPrinted(amount summary.Dollars, decimals int) float64 {
	printed, _ := strconv.ParseFloat(strconv.FormatFloat(float64(amount), 'f', decimals, 64), 64) // It is a number.
	return printed
}
