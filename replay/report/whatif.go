package report

import (
	"fmt"
	"strconv"
	"time"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/summary"
)

// WhatIf returns the same requests at other models' prices, the cheapest first, as text or CSV.
func WhatIf(s summary.Summary, o Options) Document {
	s = o.Shown(s)
	m := moneyOf(s)
	describe := func(r *record, model cost.Name) {
		whatIf := s.WhatIf[model]
		var overWindow cell
		if whatIf.OverWindow != nil {
			overWindow = countCell(*whatIf.OverWindow)
		}
		r.add("model", textCell(model.String()))
		r.add(m.key("bill"), m.cell(whatIf.Bill.Total))
		r.add(m.key("rescaled"), m.cell(whatIf.Rescaled))
		r.add(only(s.Total != nil, m.key("saved")), m.cell(orZero(whatIf.Saved)))
		r.add("requests_over_window", overWindow)
	}
	return Document{
		Sections: framed(s, o, []Section{whatIfs(s)}),
		csv:      func() table { return records(cheapestModels(s), describe) },
	}
}

// comparisons has the sections that only a flag asks for: other compressors, and other models.
func comparisons(s summary.Summary, o Options) []Section {
	return []Section{identifiers(s), compressors(s, o.Latency), whatIfs(s)}
}

func cheapestModels(s summary.Summary) []cost.Name {
	return largestFirst(s.WhatIf, func(w summary.WhatIf) summary.Dollars { return -w.Rescaled })
}

const sameTokensHeading = "Same tokens"

const whatIfNote = "Models count the same text differently. Difference is the cost with its tokenizer, less the bill."

func whatIfs(s summary.Summary) Section {
	m := moneyOf(s)
	c := NewTable("Model", sameTokensHeading, "With its tokenizer", "Difference", only(m.inDollars(), "Change"))
	c.Title = "What if (modelled: the priced requests at another model's current prices)"
	for _, model := range cheapestModels(s) {
		whatIf := s.WhatIf[model]
		added := c.addBarRow(whatIf.Rescaled, textCell(model.String()), m.cell(whatIf.Bill.Total), m.cell(whatIf.Rescaled),
			m.differenceCell(whatIf.Rescaled-m.bill), changeCell(whatIf.Rescaled, m.bill))
		if count := orZero(whatIf.OverWindow); count > 0 {
			added.note = Plural(count, "request") + " would not fit its context window."
		}
	}
	c.addAside(whatIfNote)
	if _, hasUnlistedModel := s.WhatIf[cost.Name{}]; hasUnlistedModel {
		c.addAside("Models outside the built-in table are other, other_2 and so on, in the order given.")
	}
	return when(len(s.WhatIf) > 0, c)
}

// identifiers says how many of those that the agent went on to use each compressor kept.
func identifiers(s summary.Summary) Section {
	const maxCompressors = 4 // more columns would not fit
	if s.Names == nil {
		return Section{}
	}
	numbers := first(sortedKeys(s.Compressors), maxCompressors)
	c := NewTable("Category", "Used", "Kept", compressorTitle(0))
	c.Title = "Identifiers from a result that the next two requests used (file views aside)"
	for _, number := range numbers {
		c.headings = append(c.headings, compressorTitle(number))
	}
	add := func(name string, names summary.NameCount, effectOf func(summary.Comparison) summary.Effect) {
		texts := []string{name, Count(names.Used), Count(names.Kept), keptShare(names.Kept, names.Used)}
		for _, number := range numbers {
			texts = append(texts, keptShare(effectOf(s.Compressors[number]).NamesKept, names.Used))
		}
		c.AddTexts(texts...)
	}
	for _, category := range largestFirst(s.ByCategory, func(t summary.Tally) summary.Dollars { return t.Cost }) {
		if names, ok := s.Names.ByCategory[category]; ok {
			add(categoryTitles[category], names, func(all summary.Comparison) summary.Effect { return all.ByCategory[category] })
		}
	}
	add("Total", s.Names.NameCount, func(all summary.Comparison) summary.Effect { return all.Effect })
	return c
}

// compressors compares the built-in compression with the outside compressors.
func compressors(s summary.Summary, latency []compressor.Latency) Section {
	if len(s.Compressors) == 0 {
		return Section{}
	}
	c := NewTable("\n", "Tokens\nremoved", "Outside\nviews", "Saves\nat best", "Identifiers\nkept", "Views\nchanged", "\nFailed", "\np50", "\np95")
	c.Title = "Compressors (the same results, tokenizer and prices)"
	add := func(number summary.CompressorNumber, e summary.Effect) {
		p50, p95 := "-", "-"
		if int(number) < len(latency) && latency[number].P95 > 0 {
			p50, p95 = Duration(latency[number].P50), Duration(latency[number].P95)
		}
		size := s.Total.Tokens
		removed := size - e.TokensAfter
		c.AddTexts(compressorTitle(number), Share(removed, size), Share(removed-e.ViewTokensRemoved, size), moneyOf(s).text(e.Saved),
			keptShare(e.NamesKept, s.Names.Used), Count(e.ViewsChanged), Count(e.Failures), p50, p95)
	}
	add(0, summary.Effect{TokensAfter: s.Total.TokensAfter, Saved: s.Total.Saved, NamesKept: s.Names.Kept})
	for _, number := range sortedKeys(s.Compressors) {
		add(number, s.Compressors[number].Effect)
	}
	c.addAside("Tokens removed is a share of all results, and Outside views is that share without what was cut from file views. " +
		"At best, the agent fetches nothing again. p50 and p95 are times for one result.")
	return c
}

func compressorTitle(number summary.CompressorNumber) string {
	if number == 0 {
		return "Built-in"
	}
	return fmt.Sprintf("No. %d", number)
}

// latencyFields has the latency of each compressor that was timed, for programs.
func latencyFields(latencies []compressor.Latency) summary.Object {
	type milliseconds struct {
		P50 float64 `json:"p50"`
		P95 float64 `json:"p95"`
	}
	const unit = float64(time.Millisecond)
	byName := map[string]milliseconds{}
	for number, latency := range latencies {
		name := strconv.Itoa(number)
		if number == 0 {
			name = "router"
		}
		if latency.P95 > 0 {
			byName[name] = milliseconds{P50: float64(latency.P50) / unit, P95: float64(latency.P95) / unit}
		}
	}
	if len(byName) == 0 {
		return nil
	}
	return member("latency_ms", byName)
}
