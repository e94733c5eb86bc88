package report

import (
	"fmt"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/levers"
)

func (f figures) skipped() string {
	s := f.s
	text := fmt.Sprintf("Skipped: %s, %s. Unpriced: %s", layout.Plural(s.Skipped.Lines, "line"), layout.Plural(s.Skipped.Files, "file"), layout.Plural(s.UnpricedRequests, "request"))
	if s.UnpricedRequests > 0 && f.inDollars() {
		text += " (" + layout.Share(s.Caveats.UnpricedTokens, s.Usage.Prompt()+s.Usage.Output) + " of tokens)"
	}
	if s.UnpricedRequests > 0 {
		text += ", not in the bill"
	}
	return text + "."
}

func (f figures) caveatList() (list []string) {
	c := f.s.Caveats
	for _, note := range []struct {
		n          int64
		noun, text string
	}{
		{c.UnfinishedRequests, "request", "without a final output count: output is a lower bound."},
		{c.UnloggedCalls, "compaction or recap call", "left no usage to bill."},
		{c.DeclinedRequests, "declined attempt", "in the bill for " + f.money(c.Declined) + ", which may have been credited."},
		{c.RegionalRequests, "request", "went to a regional endpoint, which charges 10% more."},
		{c.UnknownTierRequests, "request", "in a tier with no known price, priced as standard."},
		{c.WebSearches, "web search fee", "left out of the bill."},
		{c.Media, "image or document part", "in results, not counted as tokens."},
		{c.ResultsWithoutUsage, "result", "from transcripts with no usage: cost unknown."},
	} {
		if note.n > 0 {
			list = append(list, layout.Plural(note.n, note.noun)+" "+note.text)
		}
	}
	switch s := f.s; {
	case s.Merged < 2:
	case s.Total == nil:
		list = append(list, "Tool results and levers are left out: not every summary has them.")
	case s.Costs != replay.LeftOut && len(s.Levers) <= int(levers.Combined):
		list = append(list, "Levers that the summaries do not share, with the same settings, are left out.")
	}
	return list
}

func (d *document) caveats(terse bool) {
	d.Gap()
	d.Say(d.skipped())
	list := d.caveatList()
	if terse && len(list) > 1 {
		list = []string{layout.Plural(len(list), "more caveat") + "; --by category lists them."}
	}
	if len(list) > 0 {
		d.Aside(strings.Join(list, " "))
	}
}
