package report

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"session-replay/replay/summary"
)

var errNoProfile = errors.New("the report has no profile")

// Explorer writes the profile as one self-contained, interactive page. It holds names.
func (r Report) Explorer(w io.Writer) error {
	if r.Profile == nil {
		return errNoProfile
	}
	return Write(w, r.explorerPage(OfProfile(r.Profile, titleOfCause),
		"The bill is recorded. How it is shared among the items is estimated: an item pays for its tokens "+
			"when they are generated, when they enter a prompt, and each time that they are sent again. Size counts them once."))
}

// explorerPage puts the summary's headline and caveats around some figures, and a note on those.
func (r Report) explorerPage(figures Figures, note string) ExplorerPage {
	in := input{report: page, summary: r.Summary}
	h := headlineSection(in).headline
	figures.SomeUnpriced = r.Summary.UnpricedRequests > 0
	return ExplorerPage{
		Title:    "Where the money went",
		Amount:   h.Amount,
		Counts:   h.Counts,
		Basis:    h.Basis,
		Warnings: r.namedWarnings(),
		Notes:    append([]string{note, describeSkipped(r.Summary)}, listCaveats(in)...),
		Figures:  figures,
	}
}

// Pprof writes the profile in pprof's format, with cost and tokens as sample types. It holds names.
func (r Report) Pprof(w io.Writer) error {
	if r.Profile == nil {
		return errNoProfile
	}
	unit := "Cost is in millionths of a dollar, at list prices."
	if r.Profile.Costs != summary.InDollars {
		unit = "Cost is in millionths of the bill."
	}
	comments := append(r.namedWarnings(), unit+" Its split into items is estimated.", describeSkipped(r.Summary))
	return WritePprof(w, r.Profile, append(comments, billWarnings(r.Summary)...))
}

// namedWarnings is what a reader has to know before the figures.
func (r Report) namedWarnings() []string {
	warnings := []string{notForPublishing}
	if r.Summary.Synthetic {
		warnings = append(warnings, syntheticWarning)
	}
	if unpriced := r.Summary.UnpricedRequests; unpriced > 0 {
		warnings = append(warnings, "Not in the bill: "+Plural(unpriced, "request")+" with no price. --prices adds one.")
	}
	if len(r.MissingPaths) > 0 {
		warnings = append(warnings, "Not found: "+strings.Join(r.MissingPaths, ", "))
	}
	return warnings
}

func titleOfCause(cause summary.MissCause) string { return cmp.Or(causeTitles[cause], cause.String()) }
