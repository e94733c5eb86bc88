package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"session-replay/replay/bench"
	"session-replay/replay/summary"
)

var english = message.NewPrinter(language.English)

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

func percent[N int | int64 | summary.Dollars](part, whole N) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func outOf[N int | int64](part, whole N) string { return english.Sprintf("%d of %d", part, whole) }

func dollars(d summary.Dollars) string {
	if d < 0 {
		return "-" + dollars(-d)
	}
	return english.Sprintf("$%.2f", float64(d))
}

func saved(s bench.Score) string { return percent(s.Tokens-s.TokensAfter, s.Tokens) }

func (f figures) headline() string {
	t := newTable("Compression on", "Result tokens", "Tokens saved", "Bill saved", "Kept")
	addReal := func(title string, s summary.Summary) {
		t.add(english.Sprintf(title, s.Sessions), english.Sprint(s.Total.Tokens),
			percent(s.Total.Tokens-s.Total.TokensAfter, s.Total.Tokens), percent(s.Total.Saved, s.Bill.Total),
			outOf(s.Names.Kept, s.Names.Used)+" identifiers used next")
	}
	addReal("**%d real sessions that no rule was written for**", f.unseen)
	addReal("%d real sessions that it was tuned on", f.real)
	run, _ := runOf(f.bench, "router")
	all := run.All()
	bills := run.Bills
	t.add(english.Sprintf("%d synthetic samples", all.Samples), english.Sprint(all.Tokens), saved(all),
		percent(bills.CachedOriginal-bills.CachedCompressed, bills.CachedOriginal), outOf(all.FactsKept, all.Facts)+" facts")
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
		cells := []string{fmt.Sprintf("%s (%d)", total.Title(), total.Samples), english.Sprint(total.Tokens)}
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
	t.add("original", dollars(first.CachedOriginal), "", dollars(first.UncachedOriginal), "")
	for _, run := range f.bench.Runs {
		b := run.Bills
		t.add(run.Compressor, dollars(b.CachedCompressed), percent(b.CachedOriginal-b.CachedCompressed, b.CachedOriginal),
			dollars(b.UncachedCompressed), percent(b.UncachedOriginal-b.UncachedCompressed, b.UncachedOriginal))
	}
	return english.Sprintf("%s\n%d requests at the rates of `%s`, with a system prompt of %d tokens and answers of %d.\n",
		t.String(), shape.Requests, shape.Model, shape.SystemPrompt, shape.Answer)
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
		t.add(row.name, percent(tokens-e.TokensAfter, tokens), percent(tokens-e.TokensAfter-e.ViewTokensRemoved, tokens),
			percent(e.Saved, s.Bill.Total), outOf(e.NamesKept, s.Names.Used), english.Sprint(e.ViewsChanged))
	}
	size := english.Sprintf("%d sessions, %d requests and %d results of %d tokens.", s.Sessions, s.Requests, s.Total.Results, s.Total.Tokens)
	bill := english.Sprintf("The bill is %s, of which results are %s and %s is unexplained.",
		dollars(s.Bill.Total), percent(s.Total.Cost, s.Bill.Total), percent(s.Attribution[summary.Unexplained], s.Bill.Total))
	return size + " " + bill + "\n\n" + t.String()
}

func (f figures) rankedLevers() []summary.Lever {
	return slices.SortedFunc(maps.Keys(f.real.Levers), func(a, b summary.Lever) int {
		return cmp.Or(cmp.Compare(f.real.Levers[b].Best(), f.real.Levers[a].Best()), cmp.Compare(a, b))
	})
}

func (f figures) leverTable() string {
	t := newTable("Lever", "Would save", "Of the bill", "Before rework")
	for _, lever := range f.rankedLevers() {
		result := f.real.Levers[lever]
		t.add("`"+lever.String()+"`", dollars(result.Best()), percent(result.Best(), f.real.Bill.Total), dollars(result.Saved))
	}
	return t.String()
}

func (f figures) backtestTable() string {
	t := newTable("Model check", "Requests", "Cache reads matched", "Bill off by")
	for _, agent := range slices.Sorted(maps.Keys(f.real.Backtest)) {
		b := f.real.Backtest[agent]
		t.add(agent.String(), english.Sprint(b.Requests), percent(b.ReadsMatched, b.Requests), percent(b.Emulated-b.Recorded, b.Recorded))
	}
	return t.String()
}
