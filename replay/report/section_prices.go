package report

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// pricesDateSection gives the unit and the date of a price table.
func pricesDateSection(in input) content {
	var c content
	c.addNote("List prices in US dollars per million tokens, compiled on " + in.prices.Date.Format(time.DateOnly) + ".")
	return c
}

// pricesSection lists each model's rates, the current ones first.
func pricesSection(in input) content {
	var c content
	c.wholeNames = true
	c.columns = []column{
		{heading: "Model"},
		{heading: "Input"},
		{heading: "Write"},
		{heading: "1 hour"},
		{heading: "Read"},
		{heading: "Output"},
		{heading: "Fast"},
		{heading: "As of"},
	}
	add := func(name string, r cost.Rates, fast, asOf cell) {
		oneHour := rateCell(r.CacheWrite1h)
		if r.CacheWrite1h == r.CacheWrite5m {
			oneHour = textCell("-")
		}
		c.addRow(
			textCell(name),
			rateCell(r.Input),
			rateCell(r.CacheWrite5m),
			oneHour,
			rateCell(r.CacheRead),
			rateCell(r.Output),
			fast,
			asOf,
		)
	}
	for _, model := range in.prices.Models() {
		for _, period := range slices.Backward(model.Periods) {
			indent := "  "
			if period.Before.IsZero() {
				asOf := Cut(Printable(model.AsOf), len(time.DateOnly))
				add(model.ID, period.Rates, fastCell(model), textCell(asOf))
			} else {
				add("  before "+period.Before.Format(time.DateOnly), period.Rates, cell{}, cell{})
				indent += "  "
			}
			for _, step := range period.LongContexts {
				add(indent+"over "+LayoutCount(step.Above), step.Rates, cell{}, cell{})
			}
		}
	}
	c.notes = []note{{
		text: `A "before" row prices earlier days (UTC). An "over" row prices the whole of a request whose prompt ` +
			`is larger than that. Write is a cache write with the shortest lifetime. Fast multiplies every rate.`,
		newParagraph: true,
	}}
	for _, model := range in.prices.Models() {
		if model.Caveat != "" {
			c.addNote(Printable("The price of " + model.ID + " " + model.Caveat + "."))
		}
	}
	return c
}

// linesSection lists each model's line and context window, where either is known.
func linesSection(in input) content {
	c := content{title: "Lines and context windows"}
	c.wholeNames = true
	c.columns = []column{{heading: "Model"}, {heading: "Line"}, {heading: "Window"}}
	for _, model := range in.prices.Models() {
		if model.Line == 0 && model.Window == 0 {
			continue
		}
		window := textCell("-")
		if model.Window > 0 {
			window = countCell(model.Window)
		}
		c.addRow(textCell(model.ID), textCell(cmp.Or(model.Line.String(), "-")), window)
	}
	return c
}

// priceCaveats says what is uncertain in the built-in prices of a summary's models.
func priceCaveats(s summary.Summary) (caveats []string) {
	for _, model := range cost.Builtin().Models() {
		if model.Caveat == "" {
			continue
		}
		_, isUsed := s.ByModel[cost.PublicName(model)]
		_, isWhatIf := s.WhatIf[cost.PublicName(model)]
		if isUsed || isWhatIf {
			caveats = append(caveats, "The built-in price of "+model.ID+" "+model.Caveat+".")
		}
	}
	return caveats
}

func rateCell(rate float64) cell { return cell{text: strconv.FormatFloat(rate, 'g', 6, 64)} }

// fastCell shows by how much a model's fast tier multiplies its rates.
func fastCell(model *cost.Model) cell {
	factor, ok := model.Multiplier(cost.Fast)
	if !ok {
		return textCell("-")
	}
	return textCell(strconv.FormatFloat(factor, 'g', 3, 64) + "x")
}
