package report

import (
	"io"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Terminal is what a terminal can show. The zero value is plain ASCII in 80 columns.
type Terminal struct {
	Blocks, Colour bool
	Width          int
}

// Options is what the command line adds to a report.
type Options struct {
	NoCost, AllCaveats bool
	MissingPaths       []string
	PathsGiven         bool
	Latency            []compressor.Latency
}

// Shown returns a summary as it may be shown.
func (o Options) Shown(s summary.Summary) summary.Summary {
	if o.NoCost {
		return s.WithoutCost()
	}
	return s
}

func (o Options) fill(r Report) Report {
	if o.NoCost {
		r.View = r.View.WithoutCost(r.Summary.Bill.Total)
		if r.Limits != nil {
			r.Limits = new(r.Limits.WithoutCost(r.Summary.Bill.Total))
		}
		if r.Verification != nil {
			r.Verification = new(r.Verification.WithoutCost(r.Summary.Bill.Total))
		}
		if r.Plan != nil {
			r.Plan = new(r.Plan.WithoutCost())
		}
		if r.Profile != nil {
			r.Profile = new(r.Profile.WithoutCost())
		}
	}
	r.Summary = o.Shown(r.Summary)
	r.AllCaveats, r.MissingPaths, r.PathsGiven, r.Latency = o.AllCaveats, o.MissingPaths, o.PathsGiven, o.Latency
	return r
}

// Document is a report.
type Document struct {
	r                     Report
	text, csv, json, page func(Report, io.Writer) error
}

// WriteText writes the report for a terminal.
func (d Document) WriteText(w io.Writer, t Terminal) error {
	d.r.Style, d.r.Width = Style{Blocks: t.Blocks, Colour: t.Colour}, t.Width
	return d.text(d.r, w)
}

// WriteCSV writes the report's rows.
func (d Document) WriteCSV(w io.Writer) error { return d.csv(d.r, w) }

// WriteJSON writes the report for programs.
func (d Document) WriteJSON(w io.Writer) error { return d.json(d.r, w) }

// WritePage writes the report as a page.
func (d Document) WritePage(w io.Writer) error { return d.page(d.r, w) }

func via[T any](wrap func(Report) T, write func(T, io.Writer) error) func(Report, io.Writer) error {
	return func(r Report, w io.Writer) error { return write(wrap(r), w) }
}

// Overview is the default report.
func Overview(s summary.Summary, timeline *profile.Timeline, o Options) Document {
	r := o.fill(Report{Summary: s})
	r.View.Course = timeline
	return Document{r: r, text: Report.Overview}
}

// View is a replay in groups.
func View(s summary.Summary, view profile.View, p *profile.Profile, o Options) Document {
	return Document{r: o.fill(Report{Summary: s, View: view, Profile: p}), text: Report.Table, csv: Report.CSV, json: Report.JSON}
}

// Usage is a View with tokens.
func Usage(s summary.Summary, view profile.View, p *profile.Profile, o Options) Document {
	d := View(s, view, p, o)
	d.text = Report.Usage
	return d
}

// Levers ranks the levers.
func Levers(s summary.Summary, o Options) Document {
	return Document{r: o.fill(Report{Summary: s}), text: Report.Levers, csv: Report.LeversCSV, json: Report.LeversJSON}
}

// WhatIf has the what-ifs.
func WhatIf(s summary.Summary, o Options) Document {
	return Document{r: o.fill(Report{Summary: s}), csv: Report.WhatIfCSV}
}

// Top has the items.
func Top(s summary.Summary, p profile.Profile, kind *categories.ItemKind, o Options) Document {
	top := func(r Report) OldTop { return OldTop{Report: r, Kind: kind} }
	return Document{r: o.fill(Report{Summary: s, Profile: &p}), text: via(top, OldTop.Text), csv: via(top, OldTop.CSV), json: via(top, OldTop.JSON)}
}

// Limits has the windows.
func Limits(s summary.Summary, l profile.Limits, o Options) Document {
	return Document{r: o.fill(Report{Summary: s, Limits: &l}), text: Report.LimitsText, json: Report.LimitsJSON}
}

// Verify has what changes saved.
func Verify(s summary.Summary, v plan.Verification, o Options) Document {
	return Document{r: o.fill(Report{Summary: s, Verification: &v}), text: Report.VerifyText, json: Report.VerifyJSON}
}

// Setup is what the lines to paste depend on.
type Setup struct {
	Program string
	Homes   map[agents.ID][]string
}

// Plan has the steps.
func Plan(s summary.Summary, p plan.Plan, setup Setup, o Options) Document {
	old := func(r Report) OldPlan { return OldPlan{Report: r, Program: setup.Program, Homes: setup.Homes} }
	return Document{r: o.fill(Report{Summary: s, Plan: &p}), text: via(old, OldPlan.Text), json: via(old, OldPlan.JSON)}
}

// Inputs is a merge by input.
func Inputs(sum summary.Summary, inputs []Input, o Options) Document {
	team := func(r Report) Team { return Team{Report: r, Inputs: inputs, HideCost: o.NoCost} }
	return Document{r: o.fill(Report{Summary: sum}), text: via(team, Team.InputsText), csv: via(team, Team.InputsCSV), json: via(team, Team.InputsJSON)}
}

// Agents is a merge by agent.
func Agents(sum summary.Summary, o Options) Document {
	team := func(r Report) Team { return Team{Report: r} }
	return Document{r: o.fill(Report{Summary: sum}), text: via(team, Team.AgentsText), csv: via(team, Team.AgentsCSV), json: via(team, Team.AgentsJSON)}
}

// Diff compares two summaries.
func Diff(before, after summary.Summary, o Options) Document {
	old := func(r Report) OldDiff { return OldDiff{Before: o.Shown(before), After: o.Shown(after), Style: r.Style} }
	return Document{text: via(old, OldDiff.Text), csv: via(old, OldDiff.CSV), json: via(old, OldDiff.JSON)}
}

// DiffNotes says what a Diff leaves out.
func DiffNotes(before, after summary.Summary, o Options) []string {
	return OldDiff{Before: o.Shown(before), After: o.Shown(after)}.Notes()
}

// Prices has a price table.
func Prices(t *cost.Table) Document {
	return Document{text: func(_ Report, w io.Writer) error { return OldPrices(w, t) }}
}

// Page is the shareable page.
func Page(s summary.Summary) Document {
	return Document{page: func(_ Report, w io.Writer) error { return HTML(w, s) }}
}

// WriteExplorer writes the interactive page.
func WriteExplorer(w io.Writer, s summary.Summary, p profile.Profile, o Options) error {
	return o.fill(Report{Summary: s, Profile: &p}).Explorer(w)
}

// WriteInputsExplorer writes the interactive page of a merge.
func WriteInputsExplorer(w io.Writer, sum summary.Summary, inputs []Input, o Options) error {
	return Team{Report: o.fill(Report{Summary: sum}), Inputs: inputs, HideCost: o.NoCost}.Explorer(w)
}

// WriteProfile writes the profile in pprof's format.
func WriteProfile(w io.Writer, s summary.Summary, p profile.Profile, o Options) error {
	return o.fill(Report{Summary: s, Profile: &p}).Pprof(w)
}
