package bench

import (
	"fmt"
	"io"
	"strings"

	"session-replay/replay/report"
)

// WriteText writes the results for a terminal of 80 columns.
func (r Results) WriteText(w io.Writer) error {
	opening := report.Paragraphs(fmt.Sprintf("Synthetic corpus: %s, seed %d, digest %s. "+
		"Sizes are in cl100k_base tokens; times are of the compress call, %d runs after a warm-up.",
		report.Plural(r.Runs[0].All().Samples, "sample"), r.Seed, r.Digest, timedRuns))
	if len(r.Runs) > 1 {
		opening.AddNote("A sample's own row is " + r.Runs[0].name() + "; the rows under it are the other compressors.")
	}
	samples := r.scores("Sample", func(run Run) []Score { return run.Samples })
	kinds := r.scores("Kind", func(run Run) []Score { return run.Totals })
	kinds.AddNote("Facts: those still literally there. Changed: file reads that did not come back byte for byte.")
	r.addLosses(&kinds)
	return writeSections(w, opening, samples, kinds, r.describeSession(), r.bills(), r.answers())
}

func writeSections(w io.Writer, sections ...report.Section) error {
	return report.Document{Sections: sections}.WriteText(w, report.Terminal{})
}

// name is what people see. Ours keeps its first name in JSON.
func (r Run) name() string {
	if r.Compressor == "router" {
		return "built-in"
	}
	return report.Cut(report.Printable(r.Compressor), 20)
}

func (r Results) scores(heading string, of func(Run) []Score) report.Section {
	c := report.NewTable(heading, "Before", "After", "Removed", "Facts", "Changed", "p50", "p95")
	for i := range of(r.Runs[0]) {
		for n, run := range r.Runs {
			s := of(run)[i]
			name := s.Title()
			before := report.Count(s.Tokens)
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
			c.AddTexts(name, before, report.Count(s.TokensAfter), report.Share(s.Tokens-s.TokensAfter, s.Tokens),
				fmt.Sprintf("%d/%d", s.FactsKept, s.Facts), changed, p50, p95)
		}
	}
	return c
}

func (r Results) addLosses(c *report.Section) {
	for _, run := range r.Runs {
		if all := run.All(); all.FactsKept < all.Facts {
			c.AddBullet(run.name() + " lost " + report.Plural(all.Facts-all.FactsKept, "fact") + "; --json lists them.")
		}
		if failures := run.All().Failures; failures > 0 {
			c.AddBullet(run.name() + " failed on " + report.Plural(failures, "sample") + ", counted as unchanged.")
		}
	}
}

func (r Results) describeSession() report.Section {
	s := r.Session
	c := report.Section{Title: "As one session (modelled)"}
	c.AddNote(fmt.Sprintf("%s at the prices of %s: a system prompt of %s tokens, then one result a request, "+
		"and answers of %d tokens. With the cache, no request misses it.",
		report.Plural(s.Requests, "request"), s.Model, report.Count(s.SystemPrompt), s.Answer))
	return c
}

func (r Results) bills() report.Section {
	c := report.NewTable("", "Cached", "Change", "Uncached", "Change")
	c.Continues = true
	c.AddTexts("original", report.Dollars(r.Runs[0].Bills.CachedOriginal), "", report.Dollars(r.Runs[0].Bills.UncachedOriginal), "")
	for _, run := range r.Runs {
		b := run.Bills
		c.AddTexts(run.name(), report.Dollars(b.CachedCompressed), report.Change(b.CachedCompressed, b.CachedOriginal),
			report.Dollars(b.UncachedCompressed), report.Change(b.UncachedCompressed, b.UncachedOriginal))
	}
	return c
}

func (r Results) answers() report.Section {
	if r.Runs[0].Answers == nil {
		return report.Section{}
	}
	c := report.NewTable("", "Asked", "Right on original", "Still right", "Share", "Failed")
	c.Title = "A model in the loop"
	for _, run := range r.Runs {
		a := run.Answers
		c.AddTexts(run.name(), report.Count(a.Asked), report.Count(a.Right), report.Count(a.StillRight),
			report.Share(a.StillRight, a.Right), report.Count(a.Failed))
	}
	for _, run := range r.Runs {
		if lost := run.Answers.Lost; len(lost) > 0 {
			c.AddBullet("Wrong only after " + run.name() + ": " + strings.Join(lost, ", ") + ".")
		}
	}
	return c
}

// WriteText writes the comparison for a terminal of 80 columns.
func (l Live) WriteText(w io.Writer) error {
	opening := report.Paragraphs("Live commands, before and after compression. Size is in cl100k_base tokens. The time after is the command's and the compress call's.")
	var notes report.Section
	add := func(c *report.Section, within, name string, o Outcome) {
		name = report.Printable(name)
		label := within + report.Cut(strings.TrimSpace(name), 40)
		switch {
		case o.Skipped != "":
			notes.AddBullet(label + ": skipped, " + report.Printable(o.Skipped) + ".")
			c.AddTexts(name, "-", "-", "-", "-", "-", "-")
			return
		case o.Capped:
			notes.AddBullet(label + ": stopped at 16 MiB of output.")
		case o.Exit < 0:
			notes.AddBullet(label + ": ended by a signal.")
		case o.Exit != 0:
			notes.AddBullet(fmt.Sprintf("%s: exit status %d.", label, o.Exit))
		}
		c.AddTexts(name, report.Count(o.Tokens), report.Count(o.RoutedTokens), report.Change(o.RoutedTokens, o.Tokens),
			report.Duration(o.Time.duration()), report.Duration(o.RoutedTime.duration()), report.Change(o.RoutedTime, o.Time))
	}
	table := func(heading string) report.Section {
		return report.NewTable(heading, "Size", "After", "Change", "Time", "After", "Change")
	}
	cases := table("Case")
	for _, o := range l.Cases {
		add(&cases, "", o.Name, o)
		if o.Alternative != nil {
			add(&cases, report.Cut(report.Printable(o.Name), 30)+", ", "  or "+o.Alternative.Name, *o.Alternative)
		}
	}
	verbs := table("Verb")
	for _, o := range l.Verbs {
		add(&verbs, "", o.Name, o)
	}
	if len(l.Verbs) > 0 {
		add(&verbs, "", "Total", l.Total)
	}
	compared, notCompared := l.alternatives()
	return writeSections(w, opening, cases, verbs, compared, notCompared, notes)
}

// alternatives compares raw output with raw output, where both commands ran and
// ended alike. A usage error is no saving.
func (l Live) alternatives() (compared, notCompared report.Section) {
	c := report.NewTable("Against the alternative", "Size", "Other", "Change", "Time", "Other", "Change")
	add := func(name string, o, a Outcome) {
		c.AddTexts(report.Printable(name), report.Count(o.Tokens), report.Count(a.Tokens), report.Change(a.Tokens, o.Tokens),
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
		compared = c
	}
	if len(unlike) > 0 {
		notCompared.Title = "Not compared, as the alternative has another exit status: " + strings.Join(unlike, ", ") + "."
	}
	return compared, notCompared
}

// WriteJSON writes the results for programs.
func (r Results) WriteJSON(w io.Writer) error { return report.WriteJSON(w, r) }

// WriteJSON writes the comparison for programs.
func (l Live) WriteJSON(w io.Writer) error { return report.WriteJSON(w, l) }
