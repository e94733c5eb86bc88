package report

import (
	"io"
	"strings"

	"session-replay/replay/profile"
)

// Usage writes the models, the tokens and the cost of each row of a view of requests.
func (r Report) Usage(w io.Writer) error {
	return writeText(w, r.Style, build(sections, r.input(usageText)))
}

func usageColumns(in input) []column {
	noUsage := !in.inDollars()
	return []column{
		{heading: "Input", hidden: noUsage},
		{heading: "Output", hidden: noUsage},
		{heading: "Cache write", hidden: noUsage},
		{heading: "Cache read", hidden: noUsage},
		{heading: "Cost"},
	}
}

func usageCells(in input, r profile.Row) []cell {
	bill, _ := billCells(in, r)
	return []cell{
		tokensCell(r.Usage.Input),
		tokensCell(r.Usage.Output),
		tokensCell(CacheWrites(r.Usage)),
		tokensCell(r.Usage.CacheRead),
		bill,
	}
}

func isRequestsView(in input) bool { return in.view.Total.Spend != nil }

// usageSection lists a view's rows with their tokens.
func usageSection(in input) content {
	var c content
	if isViewBy(in, profile.BySession) {
		c.table = sessionUsage(in)
	} else {
		c.table = groupUsage(in)
	}
	if isViewBy(in, profile.BySession) && len(in.view.Rows) > maxSessionRows {
		c.addAside("--csv and --json list every session.")
	}
	if in.view.By == profile.ByBlock {
		for _, text := range describeActiveBlocks(in.view) {
			c.addNote(text)
		}
	}
	explainBlocks(&c, in.view)
	if in.inDollars() {
		c.addAside("These are billed tokens. Input is the part of the prompts that was not cached.")
	}
	return c
}

// groupUsage gives each model of a row a line, where the view has one key.
func groupUsage(in input) table {
	view := in.view
	t := groupTable(view, append([]column{{heading: "Models", hidden: view.ThenBy != nil}}, usageColumns(in)...)...)
	if view.ThenBy == nil {
		t.nameColumns++
	}
	describeBlock := blockDescriber(in, view)
	for _, r := range append(topRows(view.Rows, rowLimit(view)), totalRow(view)) {
		models := []string{""}
		if view.ThenBy == nil && r.Models != "" {
			models = shortModels(r.Models)
		}
		t.addRow(in.groupCells(view, r, append([]cell{textCell(models[0])}, usageCells(in, r)...)...)...)
		for _, model := range models[1:] {
			cells := make([]cell, len(t.columns))
			cells[1] = textCell(model)
			t.addRow(cells...)
		}
		t.rows[len(t.rows)-1].note = describeBlock(r)
	}
	return t
}

// sessionUsage lists the costliest sessions, each with its last day, its agent and its models under it.
func sessionUsage(in input) table {
	var t table
	t.nameColumns = 2
	t.columns = append([]column{{heading: "Session"}, {heading: "Project"}}, usageColumns(in)...)
	for _, r := range append(topRows(in.view.Rows, maxSessionRows), totalRow(in.view)) {
		id := in.short.session(r.Key)
		t.addRow(append([]cell{textCell(id), textCell(in.short.project(r.Project))}, usageCells(in, r)...)...)
		t.rows[len(t.rows)-1].note = strings.TrimSpace(r.LastDay + " " + r.Agent + " " + strings.Join(shortModels(r.Models), ", "))
	}
	return t
}

// shortModels leaves out the word that all of one vendor's ids start with.
func shortModels(models profile.ModelList) (short []string) {
	for _, id := range models.Names() {
		short = append(short, strings.TrimPrefix(id, "claude-"))
	}
	return short
}
