// Package report words and formats figures, for people and for programs. It is the last stage
// before the command: it takes summaries, profiles and plans, prices nothing, and changes
// nothing that it is given.
//
// A report is a function, in the file of its name, that lists its parts and returns a
// [Document]. All reports share one model of a table (table.go), one way to write numbers
// (numbers.go) and amounts (money.go), and one writer for each format.
//
// Privacy rests on the functions' types. [WritePage] takes a summary alone, so it is as safe to
// publish as the summary. A report that takes a view, a profile or a plan can hold names, and says so.
package report

import (
	"errors"
	"io"

	"session-replay/replay/compressor"
	"session-replay/replay/findings"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Document is a report that is ready to be written.
type Document struct {
	// Sections are for people.
	Sections []Section
	// csv and json are for programs, and nil if the report lacks that format. They have every
	// row, which can be very many, so they are made only when they are written.
	csv  func() table
	json func() summary.Object
	// streamCSV and streamJSON take their place if the rows are too many to hold.
	streamCSV, streamJSON func(io.Writer) error
}

var errNoSuchFormat = errors.New("this report does not have that format")

// WriteCSV writes a line of keys, and then the rows. There is no total, so that a column can be summed.
func (d Document) WriteCSV(w io.Writer) error {
	if d.streamCSV != nil {
		return d.streamCSV(w)
	}
	if d.csv == nil {
		return errNoSuchFormat
	}
	return d.csv().writeCSV(w)
}

// WriteJSON writes the report as one object.
func (d Document) WriteJSON(w io.Writer) error {
	if d.streamJSON != nil {
		return d.streamJSON(w)
	}
	if d.json == nil {
		return errNoSuchFormat
	}
	return WriteJSON(w, d.json())
}

// Options is what the command line adds to a report's figures.
type Options struct {
	// NoCost shows shares of the bill in place of dollars, and no usage. A report is given its
	// figures in dollars all the same.
	NoCost bool
	// AllCaveats makes text list every caveat and the model check, in place of one line.
	AllCaveats bool
	// MissingPaths are the paths that were asked for and do not exist. They are shown as they
	// are, so they have to be fit for a terminal.
	MissingPaths []string
	// PathsGiven is set if the transcripts did not come from the agents' own folders.
	PathsGiven bool
	// Readings is for limits, where an account has none.
	Readings ReadingsSetup
	// SinceApply is the result so far of the last apply, for the default report. It may be nil.
	SinceApply *plan.Progress
	// Latency is that of the built-in compression, and then of each outside compressor. It may be nil.
	Latency []compressor.Latency
}

// Shown returns a summary as the options allow it to be shown.
func (o Options) Shown(s summary.Summary) summary.Summary {
	if o.NoCost {
		return s.WithoutCost()
	}
	return s
}

// details is the kinds of figures, beside a summary, that hold dollars.
type details interface {
	findings.List | profile.View | profile.Profile | profile.Limits | plan.Plan | plan.Verification
}

// shown applies NoCost to some details of a summary, which has to be in dollars still. The
// dollars leave the figures themselves, so that no section can let one through.
func shown[T details](o Options, s summary.Summary, figures T) T {
	if !o.NoCost {
		return figures
	}
	switch f := any(&figures).(type) {
	case *findings.List:
		*f = f.WithoutCost(s.Bill.Total)
	case *profile.View:
		*f = f.WithoutCost(s.Bill.Total)
	case *profile.Profile:
		*f = f.WithoutCost()
	case *profile.Limits:
		*f = f.WithoutCost(s.Bill.Total)
	case *plan.Plan:
		*f = f.WithoutCost()
	case *plan.Verification:
		*f = f.WithoutCost(s.Bill.Total)
	}
	return figures
}

// orZero returns an optional figure, or zero if there is none.
func orZero[T any](optional *T) T {
	if optional == nil {
		var zero T
		return zero
	}
	return *optional
}
