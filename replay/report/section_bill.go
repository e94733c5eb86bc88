package report

import (
	"fmt"

	"session-replay/replay/summary"
)

const (
	cacheReadTitle  = "Cache reads"
	cacheWriteTitle = "Cache writes"
	inputTitle      = "Uncached input"
	outputTitle     = "Output"
)

func hasBill(in input) bool { return in.summary.Bill.Total > 0 }

// hasOnlyBill reports whether there are amounts to show, but no attribution of them.
func hasOnlyBill(in input) bool {
	return !hasAttribution(in) && in.summary.Requests > 0 && in.summary.Costs != summary.LeftOut
}

// billSection divides the bill by the kind of token.
func billSection(in input) content {
	c := content{title: in.textOrPage("", "How it was billed"), certainty: recorded}
	c.columns = []column{
		{heading: in.textOrPage("The bill (recorded)", "Billed as")},
		{heading: "Cost"},
		in.billShareColumn(),
		{heading: "Billed tokens", textOnly: true, hidden: !in.inDollars()},
	}
	bill := in.summary.Bill
	usage := in.summary.Usage
	amounts := billParts(bill)
	costs := in.partCells(amounts, bill.Total)
	shares := shareCells(amounts, bill.Total, bill.Total)
	tokens := []int64{usage.CacheRead, CacheWriteTokens(usage), usage.Input, usage.Output}
	for i, name := range []string{cacheReadTitle, cacheWriteTitle, inputTitle, outputTitle} {
		c.addBarRow(float64(amounts[i]), textCell(name), costs[i], shares[i], tokensCell(tokens[i]))
	}
	if in.report != page {
		c.addRow(textCell("Total"), in.moneyCell(bill.Total), in.billShareCell(bill.Total), tokensCell(TotalTokens(usage)))
	}
	return c
}

// billSentenceSection is billSection in one sentence.
func billSentenceSection(in input) content {
	bill := in.summary.Bill
	costs := in.partCells(billParts(bill), bill.Total)
	c := content{continues: true}
	c.addNote(fmt.Sprintf("Cache reads %s and writes %s, uncached input %s, output %s.",
		costs[0].text, costs[1].text, costs[2].text, costs[3].text))
	return c
}

// billParts returns the cache reads, the cache writes, the uncached input and the output.
func billParts(bill summary.Bill) []summary.Dollars {
	return []summary.Dollars{bill.CacheRead, bill.CacheWrite, bill.Input, bill.Output}
}
