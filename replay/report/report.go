// Package report shows a summary or a price table to people and programs. It words
// and formats figures, and computes none. The page is made from the summary alone,
// and so is everything else except a view, a profile and the missing paths, so it is as
// safe to publish as the summary.
//
// Every report is a selection from one list of sections, which is in sections.go.
// A section (section_*.go) describes what it holds in the model of content.go, and
// four renderers (render_*.go) write that model as text, CSV, JSON or a page.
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

// Report is a replay or a merge, ready to be written.
type Report struct {
	Summary summary.Summary
	// View is what Table, JSON and CSV show. Its Costs are the summary's.
	View profile.View
	// Profile is what Top shows, and Table and JSON of one session. It may be nil for those
	// two. Its Costs are the summary's.
	Profile *profile.Profile
	// Limits is what LimitsText and LimitsJSON show. Its Costs are the summary's.
	Limits *profile.Limits
	// Plan is what the type Plan shows. Its Costs are the summary's.
	Plan *plan.Plan
	// Verification is what VerifyText and VerifyJSON show. Its Costs are the summary's.
	Verification *plan.Verification
	// Latency is shown where compressors are compared, and may be nil.
	Latency []compressor.Latency
	// MissingPaths are the paths that were asked for and do not exist. Text and JSON show
	// them as they are, so they have to be fit for a terminal.
	MissingPaths []string
	// PathsGiven is set if the transcripts did not come from the agents' own folders.
	PathsGiven bool
	// Width is the terminal's. Tables use what it has beyond 80 columns.
	Width int
	// AllCaveats makes text list every caveat and the model check, in place of one line.
	AllCaveats bool
	Style
}

// Style is what a terminal can show. The zero value is plain ASCII, for a pipe.
type Style struct{ Blocks, Colour bool }

func (r Report) input(report reportSet) input {
	return input{
		report:       report,
		summary:      r.Summary,
		view:         r.View,
		profile:      r.Profile,
		limits:       r.Limits,
		verification: r.Verification,
		latency:      r.Latency,
		missingPaths: r.MissingPaths,
		pathsGiven:   r.PathsGiven,
		width:        r.Width,
		allCaveats:   r.AllCaveats,
		short:        shortenNames(r.View, r.Limits),
	}
}

// Overview writes the default report: what was spent, on what, and what to change.
func (r Report) Overview(w io.Writer) error {
	return writeText(w, r.Style, build(sections, fitToScreen(r.input(overview), r.Style)))
}

// Table writes the view.
func (r Report) Table(w io.Writer) error {
	return writeText(w, r.Style, build(sections, r.input(viewText)))
}

// CSV writes the view's rows. It has no total, so that a column can be summed.
func (r Report) CSV(w io.Writer) error { return writeCSV(w, build(sections, r.input(viewCSV))) }

// JSON writes the view, with the summary and the latencies in milliseconds. Unlike
// the summary alone, it differs from run to run.
func (r Report) JSON(w io.Writer) error { return writeJSON(w, build(sections, r.input(viewJSON))) }

// Levers writes every lever, ranked by what it saves, with what they rest on.
func (r Report) Levers(w io.Writer) error {
	in := r.input(leversText)
	if !hasAdvice(in) {
		in.report = noLeversText
	}
	return writeText(w, r.Style, build(sections, in))
}

// LeversCSV writes the ranking that Levers shows.
func (r Report) LeversCSV(w io.Writer) error { return writeCSV(w, build(sections, r.input(leversCSV))) }

// LeversJSON is JSON with the ranking of LeversCSV in place of the view.
func (r Report) LeversJSON(w io.Writer) error {
	return writeJSON(w, build(sections, r.input(leversJSON)))
}

// WhatIfCSV writes the what-ifs, the cheapest first.
func (r Report) WhatIfCSV(w io.Writer) error { return writeCSV(w, build(sections, r.input(whatIfCSV))) }

// OldTop is the whole bill as named items. Its Report needs a Profile.
type OldTop struct {
	Report Report
	// Kind, if set, keeps the items of one kind.
	Kind *categories.ItemKind
}

func (top OldTop) build(report reportSet) []content {
	in := top.Report.input(report)
	in.kind = top.Kind
	return build(sections, in)
}

// Text writes the most expensive items, or all of one kind, and what stands out among them.
func (top OldTop) Text(w io.Writer) error { return writeText(w, top.Report.Style, top.build(topText)) }

// CSV writes all the items. It has no total, so that a column can be summed.
func (top OldTop) CSV(w io.Writer) error { return writeCSV(w, top.build(topCSV)) }

// JSON writes the bill and all the items.
func (top OldTop) JSON(w io.Writer) error { return writeJSON(w, top.build(topJSON)) }

// OldPlan is the changes that are worth making. Its Report needs a Plan.
type OldPlan struct {
	Report Report
	// Program is the absolute path of the command, for the hook's setting.
	Program string
	// Homes has the folders that a variable names for an agent's settings, if it does.
	Homes map[agents.ID][]string
}

func (p OldPlan) input(report reportSet) input {
	in := p.Report.input(report)
	in.plan = withSettingsFiles(p.Report.Plan, p.Homes)
	in.program = p.Program
	return in
}

// Text writes the steps, the largest options and habits, and the lines to paste.
func (p OldPlan) Text(w io.Writer) error {
	style := p.Report.Style
	return writeText(w, style, build(sections, fitPlan(p.input(planText), style)))
}

// JSON writes the whole plan.
func (p OldPlan) JSON(w io.Writer) error { return writeJSON(w, build(sections, p.input(planJSON))) }

// OldDiff is two summaries side by side: the change in the bill, how much of it the amount of
// work explains, and what moved. It shows what both of them have.
type OldDiff struct {
	Before, After summary.Summary
	Style
}

func (diff OldDiff) input(report reportSet) input {
	return input{report: report, before: diff.Before, summary: diff.After}
}

// Notes says which figures are left out because the two were made with different
// settings. Text and JSON include them.
func (diff OldDiff) Notes() []string { return mismatchNotes(diff.input(diffText)) }

// Text writes the comparison for a terminal.
func (diff OldDiff) Text(w io.Writer) error {
	return writeText(w, diff.Style, build(sections, diff.input(diffText)))
}

// JSON writes the comparison for programs.
func (diff OldDiff) JSON(w io.Writer) error {
	return writeJSON(w, build(sections, diff.input(diffJSON)))
}

// CSV writes the comparison for spreadsheets.
func (diff OldDiff) CSV(w io.Writer) error { return writeCSV(w, build(sections, diff.input(diffCSV))) }

// HTML writes one self-contained page, which has no script and makes no request.
func HTML(w io.Writer, s summary.Summary) error {
	return writePage(w, build(sections, input{report: page, summary: s}))
}

// OldPrices writes a price table with its dates.
func OldPrices(w io.Writer, t *cost.Table) error {
	return writeText(w, Style{}, build(sections, input{report: pricesText, prices: t}))
}

// PricesJSON writes a price table as a price file.
func PricesJSON(w io.Writer, t *cost.Table) error {
	file, err := t.File()
	if err == nil {
		_, err = w.Write(append(file, '\n'))
	}
	return err
}

// Summary writes the summary in its published format.
func Summary(w io.Writer, s summary.Summary) error { return WriteJSON(w, s) }
