package report

import (
	"slices"
	"strings"
	"time"

	"session-replay/replay/profile"
)

// maxGroupRows is how many rows a terminal lists of a view that can have thousands.
const maxGroupRows = 40

// isViewBy reports whether the view is by this key alone.
func isViewBy(in input, key profile.Key) bool { return in.view.By == key && in.view.ThenBy == nil }

func hasKey(view profile.View, key profile.Key) bool { return slices.Contains(view.Keys(), key) }

// isNamedView reports whether the view shows dates, ids or names.
func isNamedView(in input) bool {
	return slices.ContainsFunc(in.view.Keys(), func(key profile.Key) bool { return !key.InSummary() })
}

// rowLimit returns how many rows of a view a terminal lists. Spans of time are all listed,
// because they are not in order of cost.
func rowLimit(view profile.View) int {
	isLong := hasKey(view, profile.ByFile) || hasKey(view, profile.ByCommand) || hasKey(view, profile.ByTurn)
	if isLong && !slices.ContainsFunc(view.Keys(), profile.Key.IsDate) {
		return maxGroupRows
	}
	return len(view.Rows)
}

// groupsOf returns a row's group under each key of its view. A row that stands for several
// has its name under the first.
func groupsOf(view profile.View, r profile.Row) []string {
	if r.Keys != nil {
		return r.Keys.Groups[:]
	}
	groups := make([]string, len(view.Keys()))
	groups[0] = r.Key
	return groups
}

// showsFileProjects reports whether a view needs a column that tells its files' projects apart.
func showsFileProjects(view profile.View) bool {
	return hasKey(view, profile.ByFile) && !hasKey(view, profile.ByProject)
}

// groupTable starts a table with the columns that name a view's rows for people, and then
// some columns of figures.
func groupTable(view profile.View, figures ...column) table {
	var t table
	if showsFileProjects(view) {
		t.columns = append(t.columns, column{heading: "Project"})
	}
	for _, key := range view.Keys() {
		t.columns = append(t.columns, column{heading: keyHeading(key)})
	}
	t.nameColumns = len(t.columns)
	t.wholeNames = hasKey(view, profile.ByFile)
	t.columns = append(t.columns, figures...)
	return t
}

func keyHeading(key profile.Key) string {
	if key == profile.ByMCP {
		return "MCP server"
	}
	name := key.String()
	return strings.ToUpper(name[:1]) + name[1:]
}

// groupCells returns the cells of a row of a groupTable.
func (in input) groupCells(view profile.View, r profile.Row, figures ...cell) []cell {
	var cells []cell
	if showsFileProjects(view) {
		cells = append(cells, textCell(in.short.project(r.Project)))
	}
	for i, group := range groupsOf(view, r) {
		cells = append(cells, textCell(in.groupForPeople(view.Keys()[i], group, r)))
	}
	return append(cells, figures...)
}

// groupForPeople shortens a time, and beside a second key also a session's id and a project's path.
func (in input) groupForPeople(key profile.Key, group string, r profile.Row) string {
	switch {
	case key == profile.ByBlock && orZero(r.ViewsBlock).Guessed:
		return guessMark + toTheMinute(group)
	case key == profile.ByHour || key == profile.ByBlock:
		return reformat(group, "2006-01-02 15:04")
	case r.Keys == nil:
		return group
	case key == profile.ByProject:
		return in.short.project(group)
	case key == profile.BySession:
		return in.short.session(group)
	case key == profile.ByTurn:
		return turnName(r)
	}
	return group
}

func toTheSecond(at string) string { return reformat(at, time.DateTime) }

// reformat writes a time of RFC 3339 in another layout, and leaves any other text as it is.
func reformat(text, layout string) string {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return at.Format(layout)
}

// totalRow returns a view's total under the name that people see.
func totalRow(view profile.View) profile.Row {
	total := view.Total
	total.Key = "Total"
	return total
}
