package report

import (
	"strconv"

	"session-replay/replay/profile"
)

// maxTurnRows is how many turns a terminal lists. JSON and CSV have all.
const maxTurnRows = 15

func isTurnsView(in input) bool { return isViewBy(in, profile.ByTurn) }

// turnsSection lists the most expensive turns, each with the place where it starts.
func turnsSection(in input) content {
	view := in.view
	var c content
	c.nameColumns = 3
	c.columns = []column{
		{heading: "Turn"},
		{heading: "Session"},
		{heading: "Project"},
		{heading: "Requests"},
		{heading: "Cost"},
		in.billShareColumn(),
	}
	add := func(name string, r profile.Row) {
		bill, share := billCells(in, r)
		c.addRow(textCell(name), textCell(in.short.session(r.Session)), textCell(in.short.project(r.Project)),
			countCell(r.Requests), bill, share)
		c.rows[len(c.rows)-1].place = Printable(placeOfTurn(r))
	}
	for _, r := range topRows(view.Rows, maxTurnRows) {
		add(turnName(r), r)
	}
	add("Total", view.Total)
	c.addAside("Under each turn: the file and the line of the message that starts it. --csv and --json list all turns.")
	return c
}

func turnName(r profile.Row) string {
	switch {
	case r.At != "":
		return toTheSecond(r.At)
	case r.Session != "":
		return "unknown"
	}
	return r.Key
}

func placeOfTurn(r profile.Row) string {
	if r.Line == 0 {
		return r.File
	}
	return r.File + ":" + strconv.Itoa(r.Line)
}
