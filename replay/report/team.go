package report

import (
	"io"
	"slices"
	"strings"

	"session-replay/replay/summary"
)

// Input is one summary of a merge, with the Name that the user gave it.
type Input = FiguresInput

// Team is a merge by input or by agent. What shows the inputs holds their names.
type Team struct {
	// Report has the sum of the Inputs.
	Report Report
	// Inputs are as they were read. HideCost shows their amounts as shares of the sum's bill.
	Inputs   []Input
	HideCost bool
}

func (t Team) input(report reportSet) input {
	in := t.Report.input(report)
	in.team = ByInput(t.Inputs, t.HideCost)
	return in
}

// InputsText writes who spends what.
func (t Team) InputsText(w io.Writer) error {
	return writeText(w, t.Report.Style, build(sections, t.input(inputsText)))
}

// InputsCSV writes a row for each input. It has no total, so that a column can be summed.
func (t Team) InputsCSV(w io.Writer) error { return writeCSV(w, build(sections, t.input(inputsCSV))) }

// InputsJSON writes a row for each input, their total, and the sum's summary.
func (t Team) InputsJSON(w io.Writer) error {
	return writeJSON(w, build(sections, t.input(inputsJSON)))
}

// AgentsText writes the bill and the tool results of each agent.
func (t Team) AgentsText(w io.Writer) error {
	return writeText(w, t.Report.Style, build(sections, t.input(agentsText)))
}

// AgentsCSV writes a row for each agent.
func (t Team) AgentsCSV(w io.Writer) error { return writeCSV(w, build(sections, t.input(agentsCSV))) }

// AgentsJSON writes a row for each agent, their total, and the sum's summary.
func (t Team) AgentsJSON(w io.Writer) error {
	return writeJSON(w, build(sections, t.input(agentsJSON)))
}

// Explorer writes the table of InputsText as one self-contained, interactive page.
func (t Team) Explorer(w io.Writer) error {
	in := t.input(inputsText)
	page := t.Report.explorerPage(inputsForExplorer(in.team), strings.Join(inputsNotes(in), " "))
	page.Title = "Who spends what"
	if hasUnknownNames(in) {
		page.Notes = append(page.Notes, DescribeUnknown(in.summary.Unknown))
	}
	return Write(w, page)
}

func inputsForExplorer(team InputTable) Figures {
	table := Table{Title: "Inputs", Noun: "input", Texts: []Column{{Heading: inputHeading}}}
	table.Numbers = []Column{
		{Heading: sessionsHeading, Format: Count, Minor: true},
		{Heading: hitRateHeading, Format: Rate, Minor: true},
		{Heading: planHeading, Format: Money},
		{Heading: billHeading, Format: Money, Sorts: true},
	}
	for _, r := range team.Rows {
		row := Row{Texts: []string{Printable(r.Name)}, Weight: r.PromptShare}
		row.AddNumber(new(float64(r.Sessions)))
		row.AddNumber(r.HitRate)
		row.AddNumber((*float64)(r.PlanSaving))
		row.AddNumber((*float64)(r.Bill))
		if r.UnpricedRequests > 0 {
			row.Note = Plural(r.UnpricedRequests, "unpriced request")
		}
		if r.IsUnpriced {
			row.Unknown = slices.DeleteFunc(row.Unknown, func(column int) bool { return table.Numbers[column].Sorts })
		}
		table.Rows = append(table.Rows, row)
	}
	return Figures{InShares: team.Costs == summary.InShares, Total: orZero(team.Total.Bill), Table: table}
}
