package report

import (
	"math"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

// cell is one value of a table, as people read it and as programs do. The zero
// value is an empty cell.
type cell struct {
	text string
	// ink colours the text in a terminal, if it is set.
	ink Ink
	// kind says what CSV and JSON write: the text, the integer or the number.
	kind    cellKind
	integer int64
	number  float64
}

type cellKind uint8

const (
	// noValue is an empty field in CSV, and a key that is left out in JSON.
	noValue cellKind = iota
	textValue
	integerValue
	// fixedValue is a number with six decimals.
	fixedValue
	// floatValue is like fixedValue, except that JSON has only the digits that it needs.
	floatValue
)

// textCell holds a name or some words. They may come from a user's files.
func textCell(text string) cell { return cell{text: Printable(text), kind: textValue} }

// countCell holds a number that people see in full: 16,329.
func countCell[N ~int | ~int64](n N) cell {
	return cell{text: LayoutCount(n), kind: integerValue, integer: int64(n)}
}

// tokensCell holds a number that people see rounded: 59.0K.
func tokensCell(n int64) cell { return cell{text: Short(n), kind: integerValue, integer: n} }

// shareCell shows people a part of a whole, in percent.
func shareCell[N ~int64 | ~float64](part, whole N) cell { return cell{text: LayoutShare(part, whole)} }

// changeCell shows people how far a figure is from another, in percent.
func changeCell[N ~float64](figure, from N) cell { return cell{text: Change(figure, from)} }

// optionalCell gives programs a number, or nothing if it is zero.
func optionalCell(number float64) cell {
	if number == 0 {
		return cell{}
	}
	return cell{kind: fixedValue, number: number}
}

// moneyCell holds an amount. A column of them takes its key from moneyKey.
func (in input) moneyCell(amount summary.Dollars) cell {
	if in.summary.Costs != summary.LeftOut && isUnpriced(in.summary) {
		return unpricedCell
	}
	return cell{text: in.money(amount), kind: fixedValue, number: float64(amount)}
}

// unpricedCell stands for a cost that is unknown, which is not the same as nothing. It is
// an empty field in CSV.
var unpricedCell = cell{text: "unpriced"}

// costCell is a moneyCell for a cost that may be unknown.
func (in input) costCell(amount summary.Dollars, isUnknown bool) cell {
	if isUnknown && in.summary.Costs != summary.LeftOut {
		return unpricedCell
	}
	return in.moneyCell(amount)
}

// partCells shows people the parts of a total, so that they add up to what moneyCell shows of that.
func (in input) partCells(parts []summary.Dollars, total summary.Dollars) []cell {
	if in.summary.Costs == summary.InShares && !isUnpriced(in.summary) {
		return shareCells(parts, total, 100)
	}
	cells := make([]cell, len(parts))
	for i, text := range dollarParts(parts, total) {
		cells[i] = in.moneyCell(parts[i])
		if in.inDollars() && !isUnpriced(in.summary) {
			cells[i].text = text
		}
	}
	return cells
}

// dollarParts writes the parts of a total, so that they add up to what layout.Dollars writes of that.
// A part that is too small for the last digit is not written as nothing.
func dollarParts[N ~float64](parts []N, total N) []string {
	decimals := 2
	if total != 0 && math.Abs(float64(total)) < 0.00995 {
		decimals = 4
	}
	texts := make([]string, len(parts))
	for i, rounded := range RoundParts(scaled(parts, 1), float64(total), decimals) {
		texts[i] = FixedDollars(rounded, decimals)
		if rounded == 0 && parts[i] != 0 {
			texts[i] = "<" + FixedDollars(math.Pow10(-decimals), decimals)
		}
	}
	return texts
}

// shareCells shows the parts of a total as shares of a whole, so that they add up to the total's.
func shareCells(parts []summary.Dollars, total, whole summary.Dollars) []cell {
	if whole == 0 {
		return slices.Repeat([]cell{{text: "-"}}, len(parts))
	}
	var cells []cell
	shown := math.Round(1000*float64(total)/float64(whole)) / 10 // as layout.Share rounds it
	for _, percent := range RoundParts(scaled(parts, 100/whole), shown, 1) {
		cells = append(cells, shareCell(percent, 100))
	}
	return cells
}

func scaled[N ~float64](amounts []N, factor N) []float64 {
	products := make([]float64, len(amounts))
	for i, amount := range amounts {
		products[i] = float64(amount * factor)
	}
	return products
}

// optionalMoneyCell is a moneyCell, or an empty one if there is no amount.
func (in input) optionalMoneyCell(amount *summary.Dollars) cell {
	if amount == nil {
		return cell{}
	}
	return in.moneyCell(*amount)
}

// savingCell is a moneyCell that is green for a gain and red for a loss.
func (in input) savingCell(amount summary.Dollars) cell {
	c := in.moneyCell(amount)
	if amount > 0 {
		c.ink = Green
	} else if amount < 0 {
		c.ink = Red
	}
	return c
}

// differenceCell is a moneyCell with its sign, which is green for less and red for more.
func (in input) differenceCell(amount summary.Dollars) cell {
	c := in.moneyCell(amount)
	switch {
	case c.text == in.money(0) || strings.HasPrefix(c.text, "<"):
	case amount > 0:
		c.text = "+" + c.text
		c.ink = Red
	default:
		c.ink = Green
	}
	return c
}

// billShareCell shows an amount as a share of the bill. It goes in a billShareColumn.
func (in input) billShareCell(amount summary.Dollars) cell {
	return shareCell(amount, in.summary.Bill.Total)
}

// billShareColumn is hidden unless amounts are dollars, because otherwise they are shares already.
func (in input) billShareColumn() column { return column{heading: "Share", hidden: !in.inDollars()} }

// moneyKey returns the key of a column of amounts, which ends in their unit. If the
// amounts are left out there is no key, and so CSV and JSON have no such column.
func moneyKey(stem string, costs summary.Costs) string {
	switch costs {
	case summary.InDollars:
		return stem + "_usd"
	case summary.InShares:
		return stem + "_pct"
	}
	return ""
}

func (in input) inDollars() bool { return in.summary.Costs == summary.InDollars }

func (in input) money(amount summary.Dollars) string { return formatMoney(in.summary, amount) }

// formatMoney writes one of a summary's amounts, in whatever form the summary has them.
func formatMoney(s summary.Summary, amount summary.Dollars) string {
	switch {
	case s.Costs == summary.LeftOut:
		return "-"
	case isUnpriced(s):
		return "unpriced"
	case s.Costs == summary.InShares:
		return LayoutShare(amount, 100)
	}
	return Dollars(amount)
}

func isUnpriced(s summary.Summary) bool { return IsUnpriced(s) }

// orZero returns an optional figure, or zero if there is none.
func orZero[T any](optional *T) T {
	if optional == nil {
		var zero T
		return zero
	}
	return *optional
}
