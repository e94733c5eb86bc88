package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay"
)

// Text writes the report for a terminal of 80 columns. Latency is shown where
// compressors are compared, and may be nil.
func Text(w io.Writer, s replay.Summary, latency []replay.Latency) error {
	var d document
	d.headline(s)
	if s.Total != nil && len(s.ByCategory) > 0 {
		d.categories(s)
	}
	if s.Names != nil {
		d.names(s)
	}
	if len(s.Compressors) > 0 {
		d.compressors(s, latency)
	}
	d.bill(s)
	advised := s.Levers != nil && s.Bill.Total > 0
	if advised {
		d.attribution(s)
		d.misses(s)
	}
	if len(s.ByModel) > 0 {
		d.models(s)
	}
	if len(s.WhatIf) > 0 {
		d.whatIfs(s)
	}
	if d.caveats(s); advised {
		d.bestLevers(s)
	}
	_, err := io.WriteString(w, d.String())
	return err
}

func (d *document) headline(s replay.Summary) {
	if s.Synthetic {
		d.say("Synthetic demo: these sessions were generated, and nobody paid this bill.")
	}
	headline := plural(s.Sessions, "session") + ", " + plural(s.Requests, "request")
	if s.Total != nil {
		headline += ", " + plural(s.Total.Results, "tool result") + " (" + count(*s.DistinctResults) + " distinct)"
	}
	d.say(headline)
}

// money writes an amount, unless nothing at all had a price: that is not free.
func money(s replay.Summary, d replay.Dollars) string {
	if s.UnpricedRequests == s.Requests && (s.Requests > 0 || s.Caveats.ResultsWithoutUsage > 0) {
		return "unpriced"
	}
	return dollars(d)
}

// dearestFirst returns a map's keys by falling amount, then by name.
func dearestFirst[K interface {
	comparable
	fmt.Stringer
}, V interface {
	replay.Tally | replay.ModelUse | replay.WhatIf
}](m map[K]V, amount func(V) replay.Dollars) []K {
	return slices.SortedFunc(maps.Keys(m), func(a, b K) int {
		return cmp.Or(cmp.Compare(amount(m[b]), amount(m[a])), cmp.Compare(a.String(), b.String()))
	})
}

func (d *document) categories(s replay.Summary) {
	mode := ""
	if s.Lossless {
		mode = "; lossless"
	}
	d.section("Tool results (" + s.Tokenizer.String() + " tokens" + mode + "; cost and saving are estimated)")
	g := newGrid("Category", "Results", "Tokens", "Repeats", "Saved", "Cost", "Saving")
	add := func(name string, t replay.Tally) {
		g.add(name, count(t.Results), count(t.Tokens), share(t.RepeatTokens, t.Tokens),
			share(t.Tokens-t.TokensAfter, t.Tokens), money(s, t.Cost), money(s, t.Saved))
	}
	for _, category := range dearestFirst(s.ByCategory, func(t replay.Tally) replay.Dollars { return t.Cost }) {
		add(category.String(), s.ByCategory[category])
	}
	add("Total", *s.Total)
	d.table(g)
}

func (d *document) bill(s replay.Summary) {
	d.section("Bill (recorded usage; a list-price equivalent and a floor, not an invoice)")
	g := newGrid("", "Tokens", "Cost", "Share")
	u := s.Usage
	add := func(name string, tokens int64, amount replay.Dollars) {
		g.add(name, count(tokens), money(s, amount), share(amount, s.Bill.Total))
	}
	add("Uncached input", u.Input, s.Bill.Input)
	add("Cache writes", u.CacheWrite5m+u.CacheWrite1h, s.Bill.CacheWrite)
	add("Cache reads", u.CacheRead, s.Bill.CacheRead)
	add("Output", u.Output, s.Bill.Output)
	add("Total", u.Prompt()+u.Output, s.Bill.Total)
	d.table(g)
	if s.UnpricedRequests > 0 {
		d.say(fmt.Sprintf("Unpriced, and in no dollar figure: %s with %s of the tokens. --prices adds a price.",
			plural(s.UnpricedRequests, "request"), share(s.Caveats.UnpricedTokens, u.Prompt()+u.Output)))
	}
}

func (d *document) models(s replay.Summary) {
	d.section("Models (scale: billed tokens per counted token; * not fitted to these sessions)")
	g := newGrid("Model", "Requests", "Cost", "Scale ")
	for _, name := range dearestFirst(s.ByModel, func(m replay.ModelUse) replay.Dollars { return m.Bill.Total }) {
		m := s.ByModel[name]
		amount, mark := dollars(m.Bill.Total), "*"
		if m.UnpricedRequests == m.Requests {
			amount = "unpriced"
		}
		if m.ScaleSamples > 0 {
			mark = " "
		}
		g.add(name.String(), count(m.Requests), amount, fmt.Sprintf("%.2f%s", m.TokenScale, mark))
	}
	d.table(g)
}

func (d *document) whatIfs(s replay.Summary) {
	d.section("What if (modelled: the priced requests at another model's current rates)")
	g := newGrid("Model", "Same tokens", "Its own tokens", "Change", "Saving")
	names := dearestFirst(s.WhatIf, func(w replay.WhatIf) replay.Dollars { return -w.Rescaled })
	for _, name := range names {
		w := s.WhatIf[name]
		saved := "-"
		if w.Saved != nil {
			saved = money(s, *w.Saved)
		}
		g.add(name.String(), money(s, w.Bill.Total), money(s, w.Rescaled), change(w.Rescaled, s.Bill.Total), saved)
	}
	d.table(g)
	d.say("Change and the saving from compression are in the model's own tokens.")
	if slices.Contains(names, cost.Name{}) {
		d.say("Models outside the built-in table are other, other_2 and so on, in the order given.")
	}
}

func (d *document) caveats(s replay.Summary) {
	c := s.Caveats
	d.WriteString("\n")
	d.say(fmt.Sprintf("Skipped: %s, %s. Unpriced: %s.",
		plural(s.Skipped.Lines, "line"), plural(s.Skipped.Files, "file"), plural(s.UnpricedRequests, "request")))
	for _, note := range []struct {
		n          int64
		noun, text string
	}{
		{c.UnfinishedRequests, "request", "without a final output count: output is a lower bound."},
		{c.UnloggedCalls, "compaction or recap call", "left no usage to bill."},
		{c.DeclinedRequests, "declined attempt", "in the bill for " + dollars(c.Declined) + ", which may have been credited."},
		{c.RegionalRequests, "request", "went to a regional endpoint, which charges 10% more."},
		{c.UnknownTierRequests, "request", "in a tier with no known price, priced as standard."},
		{c.WebSearches, "web search fee", "left out of the bill."},
		{c.Media, "image or document part", "in results, not counted as tokens."},
		{c.ResultsWithoutUsage, "result", "from transcripts with no usage: cost unknown."},
	} {
		if note.n > 0 {
			d.bullet(plural(note.n, note.noun) + " " + note.text)
		}
	}
}
