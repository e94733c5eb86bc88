package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"session-replay/replay/bench"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

// table is Markdown, with a column of names and then columns of figures.
type table struct{ strings.Builder }

func newTable(headings ...string) *table {
	t := new(table)
	t.add(headings...)
	t.WriteString("|---|" + strings.Repeat("--:|", len(headings)-1) + "\n")
	return t
}

func (t *table) add(cells ...string) {
	for _, cell := range cells {
		t.WriteString("| " + strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(cell) + " ")
	}
	t.WriteString("|\n")
}

func outOf[N int | int64](part, whole N) string {
	return report.Count(part) + " of " + report.Count(whole)
}

func saved(s bench.Score) string { return report.Share(s.Tokens-s.TokensAfter, s.Tokens) }

func (f figures) headline() string {
	t := newTable("Compression on", "Result tokens", "Tokens saved", "Bill saved", "Kept")
	addReal := func(title string, s summary.Summary) {
		t.add(fmt.Sprintf(title, report.Count(s.Sessions)), report.Count(s.Total.Tokens),
			report.Share(s.Total.Tokens-s.Total.TokensAfter, s.Total.Tokens), report.Share(s.Total.Saved, s.Bill.Total),
			outOf(s.Names.Kept, s.Names.Used)+" identifiers used next")
	}
	addReal("**%s real sessions that no rule was written for**", f.unseen)
	addReal("%s real sessions that it was tuned on", f.real)
	run, _ := runOf(f.bench, "router")
	all := run.All()
	bills := run.Bills
	t.add(report.Plural(all.Samples, "synthetic sample"), report.Count(all.Tokens), saved(all),
		report.Share(bills.CachedOriginal-bills.CachedCompressed, bills.CachedOriginal), outOf(all.FactsKept, all.Facts)+" facts")
	return t.String()
}

func (f figures) corpusTable() string {
	headings := []string{"Samples", "Tokens"}
	for _, run := range f.bench.Runs {
		headings = append(headings, run.Compressor+": saved", "facts")
	}
	t := newTable(headings...)
	for i, total := range f.bench.Runs[0].Totals {
		if total.Group == "awkward" && total.Kind != "" {
			continue
		}
		cells := []string{fmt.Sprintf("%s (%d)", total.Title(), total.Samples), report.Count(total.Tokens)}
		for _, run := range f.bench.Runs {
			cells = append(cells, saved(run.Totals[i]), fmt.Sprintf("%d/%d", run.Totals[i].FactsKept, total.Facts))
		}
		t.add(cells...)
	}
	var changed []string
	failures := ""
	for _, run := range f.bench.Runs {
		if all := run.All(); all.Failures > 0 {
			failures += " " + run.Compressor + " failed on " + outOf(all.Failures, all.Samples) + " samples, which count as unchanged."
		}
		changed = append(changed, run.Compressor+" "+outOf(run.All().Violations, run.All().Exact))
	}
	return fmt.Sprintf("%s\nSeed %d, digest `%s`. File reads changed: %s.%s\n", t, f.bench.Seed, f.bench.Digest, strings.Join(changed, ", "), failures)
}

func (f figures) sessionTable() string {
	shape := f.bench.Session
	first := f.bench.Runs[0].Bills
	t := newTable("Results", "With the cache", "Saved", "Without", "Saved")
	t.add("original", report.Dollars(first.CachedOriginal), "", report.Dollars(first.UncachedOriginal), "")
	for _, run := range f.bench.Runs {
		b := run.Bills
		t.add(run.Compressor, report.Dollars(b.CachedCompressed), report.Share(b.CachedOriginal-b.CachedCompressed, b.CachedOriginal),
			report.Dollars(b.UncachedCompressed), report.Share(b.UncachedOriginal-b.UncachedCompressed, b.UncachedOriginal))
	}
	return fmt.Sprintf("%s\n%d requests at the rates of `%s`, with a system prompt of %s tokens and answers of %d.\n",
		t, shape.Requests, shape.Model, report.Count(shape.SystemPrompt), shape.Answer)
}

// effectRow is what one compressor did to a set of real sessions.
type effectRow struct {
	name   string
	effect summary.Effect
}

func (f figures) realTable() string {
	return effectsTable(f.real,
		effectRow{"router", f.real.Compressors[1].Effect},
		effectRow{"lossless", f.lossless.Compressors[1].Effect},
		effectRow{"ends", f.real.Compressors[2].Effect})
}

func (f figures) unseenTable() string {
	return effectsTable(f.unseen, effectRow{"router", f.unseen.Compressors[1].Effect}, effectRow{"ends", f.unseen.Compressors[2].Effect})
}

func effectsTable(s summary.Summary, rows ...effectRow) string {
	t := newTable("Compressor", "Tokens saved", "Outside file views", "Bill saved", "Identifiers kept", "File views changed")
	tokens := s.Total.Tokens
	for _, row := range rows {
		e := row.effect
		t.add(row.name, report.Share(tokens-e.TokensAfter, tokens), report.Share(tokens-e.TokensAfter-e.ViewTokensRemoved, tokens),
			report.Share(e.Saved, s.Bill.Total), outOf(e.NamesKept, s.Names.Used), report.Count(e.ViewsChanged))
	}
	size := fmt.Sprintf("%s, %s and %s of %s.", report.Plural(s.Sessions, "session"), report.Plural(s.Requests, "request"),
		report.Plural(s.Total.Results, "result"), report.Plural(tokens, "token"))
	bill := fmt.Sprintf("The bill is %s, of which results are %s and %s is unexplained.",
		report.Dollars(s.Bill.Total), report.Share(s.Total.Cost, s.Bill.Total), report.Share(s.Attribution[summary.Unexplained], s.Bill.Total))
	return size + " " + bill + "\n\n" + t.String()
}

func (f figures) leverTable() string {
	levers := f.real.Levers
	bestFirst := func(a, b summary.Lever) int {
		return cmp.Or(cmp.Compare(levers[b].Best(), levers[a].Best()), cmp.Compare(a, b))
	}
	t := newTable("Lever", "Would save", "Of the bill", "Before rework")
	for _, lever := range slices.SortedFunc(maps.Keys(levers), bestFirst) {
		result := levers[lever]
		t.add("`"+lever.String()+"`", report.Dollars(result.Best()), report.Share(result.Best(), f.real.Bill.Total), report.Dollars(result.Saved))
	}
	return t.String()
}

func (f figures) backtestTable() string {
	t := newTable("Model check", "Requests", "Cache reads matched", "Bill off by")
	for _, agent := range slices.Sorted(maps.Keys(f.real.Backtest)) {
		b := f.real.Backtest[agent]
		t.add(agent.String(), report.Count(b.Requests), report.Share(b.ReadsMatched, b.Requests), report.Share(b.Emulated-b.Recorded, b.Recorded))
	}
	return t.String()
}
