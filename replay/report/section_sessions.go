package report

import "session-replay/replay/profile"

// maxSessionRows is how many sessions a terminal lists. JSON and CSV have all.
const maxSessionRows = 25

func isSessionsView(in input) bool { return !isResultsView(in) && isViewBy(in, profile.BySession) }

// sessionsSection lists the costliest sessions.
func sessionsSection(in input) content {
	view := in.view
	var c content
	c.nameColumns = 2
	c.columns = []column{
		{heading: "Session"},
		{heading: "Project"},
		{heading: "Last day"},
		{heading: "Requests"},
		{heading: "Cost"},
		in.billShareColumn(),
	}
	add := func(name string, r profile.Row) {
		bill, share := billCells(in, r)
		c.addRow(
			textCell(name),
			textCell(in.short.project(r.Project)),
			textCell(r.LastDay),
			countCell(r.Requests),
			bill,
			share,
		)
	}
	for _, r := range topRows(view.Rows, maxSessionRows) {
		add(in.short.session(r.Key), r)
	}
	if len(view.Rows) != 1 {
		add("Total", view.Total)
	}
	if view.Course == nil && len(view.Rows) > 1 {
		c.addAside("--session ID says why one was expensive. --csv and --json list them all.")
	}
	return c
}
