package bench

import (
	"fmt"
	"io"
	"strings"

	"session-replay/replay/report"
)

// WriteText writes the results for a terminal of 80 columns.
func (r Results) WriteText(w io.Writer) error {
	var d report.Sheet
	d.Say(fmt.Sprintf("Synthetic corpus: %s, seed %d, digest %s. "+
		"Sizes are in cl100k_base tokens; times are of the compress call, %d runs after a warm-up.",
		report.Plural(r.Runs[0].All().Samples, "sample"), r.Seed, r.Digest, timedRuns))
	if len(r.Runs) > 1 {
		d.Say("A sample's own row is " + r.Runs[0].name() + "; the rows under it are the other compressors.")
	}
	r.scores(&d, "Sample", func(run Run) []Score { return run.Samples })
	r.scores(&d, "Kind", func(run Run) []Score { return run.Totals })
	d.Say("Facts: those still literally there. Changed: file reads that did not come back byte for byte.")
	r.losses(&d)
	r.bills(&d)
	if r.Runs[0].Answers != nil {
		r.answers(&d)
	}
	return d.Flush(w)
}

// name is what people see. Ours keeps its first name in JSON.
func (r Run) name() string {
	if r.Compressor == "router" {
		return "built-in"
	}
	return report.Cut(report.Printable(r.Compressor), 20)
}

func (r Results) scores(d *report.Sheet, heading string, of func(Run) []Score) {
	d.Gap()
	g := report.NewGrid(heading, "Before", "After", "Removed", "Facts", "Changed", "p50", "p95")
	for i := range of(r.Runs[0]) {
		for n, run := range r.Runs {
			s := of(run)[i]
			name := s.Title()
			before := report.LayoutCount(s.Tokens)
			changed := "-"
			p50 := "failed"
			p95 := "-"
			if n > 0 {
				name = "  " + run.name()
				before = ""
			}
			if s.Exact > 0 {
				changed = fmt.Sprintf("%d/%d", s.Violations, s.Exact)
			}
			if s.Latency != nil {
				p50 = report.Duration(s.Latency.P50.duration())
				p95 = report.Duration(s.Latency.P95.duration())
			}
			g.Add(name, before, report.LayoutCount(s.TokensAfter), report.LayoutShare(s.Tokens-s.TokensAfter, s.Tokens),
				fmt.Sprintf("%d/%d", s.FactsKept, s.Facts), changed, p50, p95)
		}
	}
	d.Table(g)
}

func (r Results) losses(d *report.Sheet) {
	for _, run := range r.Runs {
		if all := run.All(); all.FactsKept < all.Facts {
			d.Hang("- ", run.name()+" lost "+report.Plural(all.Facts-all.FactsKept, "fact")+"; --json lists them.")
		}
		if failures := run.All().Failures; failures > 0 {
			d.Hang("- ", run.name()+" failed on "+report.Plural(failures, "sample")+", counted as unchanged.")
		}
	}
}

func (r Results) bills(d *report.Sheet) {
	s := r.Session
	d.Section("As one session (modelled)")
	d.Say(fmt.Sprintf("%s at the prices of %s: a system prompt of %s tokens, then one result a request, "+
		"and answers of %d tokens. With the cache, no request misses it.",
		report.Plural(s.Requests, "request"), s.Model, report.LayoutCount(s.SystemPrompt), s.Answer))
	g := report.NewGrid("", "Cached", "Change", "Uncached", "Change")
	g.Add("original", report.Dollars(r.Runs[0].Bills.CachedOriginal), "", report.Dollars(r.Runs[0].Bills.UncachedOriginal), "")
	for _, run := range r.Runs {
		b := run.Bills
		g.Add(run.name(), report.Dollars(b.CachedCompressed), report.Change(b.CachedCompressed, b.CachedOriginal),
			report.Dollars(b.UncachedCompressed), report.Change(b.UncachedCompressed, b.UncachedOriginal))
	}
	d.Table(g)
}

func (r Results) answers(d *report.Sheet) {
	d.Section("A model in the loop")
	g := report.NewGrid("", "Asked", "Right on original", "Still right", "Share", "Failed")
	for _, run := range r.Runs {
		a := run.Answers
		g.Add(run.name(), report.LayoutCount(a.Asked), report.LayoutCount(a.Right), report.LayoutCount(a.StillRight),
			report.LayoutShare(a.StillRight, a.Right), report.LayoutCount(a.Failed))
	}
	d.Table(g)
	for _, run := range r.Runs {
		if lost := run.Answers.Lost; len(lost) > 0 {
			d.Hang("- ", "Wrong only after "+run.name()+": "+strings.Join(lost, ", ")+".")
		}
	}
}

// WriteText writes the comparison for a terminal of 80 columns.
func (l Live) WriteText(w io.Writer) error {
	var d report.Sheet
	d.Say("Live commands, before and after compression. Size is in cl100k_base tokens. The time after is the command's and the compress call's.")
	var notes []string
	add := func(g *report.Grid, within, name string, o Outcome) {
		name = report.Printable(name)
		label := within + report.Cut(strings.TrimSpace(name), 40)
		switch {
		case o.Skipped != "":
			notes = append(notes, label+": skipped, "+report.Printable(o.Skipped)+".")
			g.Add(name, "-", "-", "-", "-", "-", "-")
			return
		case o.Capped:
			notes = append(notes, label+": stopped at 16 MiB of output.")
		case o.Exit < 0:
			notes = append(notes, label+": ended by a signal.")
		case o.Exit != 0:
			notes = append(notes, fmt.Sprintf("%s: exit status %d.", label, o.Exit))
		}
		g.Add(name, report.LayoutCount(o.Tokens), report.LayoutCount(o.RoutedTokens), report.Change(o.RoutedTokens, o.Tokens),
			report.Duration(o.Time.duration()), report.Duration(o.RoutedTime.duration()), report.Change(o.RoutedTime, o.Time))
	}
	grid := func(heading string) *report.Grid {
		d.Gap()
		return report.NewGrid(heading, "Size", "After", "Change", "Time", "After", "Change")
	}
	cases := grid("Case")
	for _, o := range l.Cases {
		add(cases, "", o.Name, o)
		if o.Alternative != nil {
			add(cases, report.Cut(report.Printable(o.Name), 30)+", ", "  or "+o.Alternative.Name, *o.Alternative)
		}
	}
	d.Table(cases)
	verbs := grid("Verb")
	for _, o := range l.Verbs {
		add(verbs, "", o.Name, o)
	}
	if len(l.Verbs) > 0 {
		add(verbs, "", "Total", l.Total)
	}
	d.Table(verbs)
	l.alternatives(&d)
	if len(notes) > 0 {
		d.Gap()
	}
	for _, note := range notes {
		d.Hang("- ", note)
	}
	return d.Flush(w)
}

// alternatives compares raw output with raw output, where both commands ran and
// ended alike. A usage error is no saving.
func (l Live) alternatives(d *report.Sheet) {
	g := report.NewGrid("Against the alternative", "Size", "Other", "Change", "Time", "Other", "Change")
	add := func(name string, o, a Outcome) {
		g.Add(report.Printable(name), report.LayoutCount(o.Tokens), report.LayoutCount(a.Tokens), report.Change(a.Tokens, o.Tokens),
			report.Duration(o.Time.duration()), report.Duration(a.Time.duration()), report.Change(a.Time, o.Time))
	}
	var commands, alternatives Outcome
	var unlike []string
	for _, o := range l.Cases {
		if a := o.Alternative; a != nil && o.Skipped == "" && a.Skipped == "" {
			if a.Exit != o.Exit {
				unlike = append(unlike, report.Cut(report.Printable(o.Name), 40))
				continue
			}
			add(o.Name, o, *a)
			commands.add(o)
			alternatives.add(*a)
		}
	}
	if commands.Time > 0 {
		add("Total", commands, alternatives)
		d.Gap()
		d.Table(g)
	}
	if len(unlike) > 0 {
		d.Section("Not compared, as the alternative has another exit status: " + strings.Join(unlike, ", ") + ".")
	}
}

// WriteJSON writes the results for programs.
func (r Results) WriteJSON(w io.Writer) error { return report.WriteJSON(w, r) }

// WriteJSON writes the comparison for programs.
func (l Live) WriteJSON(w io.Writer) error { return report.WriteJSON(w, l) }
