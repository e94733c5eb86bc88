package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most rows that a terminal lists of the views that can have thousands. CSV and JSON have all.
const maxGroupRows, maxSessionRows, maxTurnRows = 40, 25, 15

// lines returns how many rows a terminal lists. Spans of time are all listed, because they are
// not in order of cost.
func (g groups) lines() int {
	isLong := g.has(profile.ByFile) || g.has(profile.ByCommand) || g.has(profile.ByTurn)
	if isLong && !slices.ContainsFunc(g.view.Keys(), profile.Key.IsDate) {
		return maxGroupRows
	}
	return len(g.view.Rows)
}

// topRows fits ranked rows into some lines, the last of which may be the sum of the rest.
func topRows(rows []profile.Row, lines int) []profile.Row {
	listed, rest := splitTop(rows, lines)
	if len(rest) > 0 {
		listed = append(listed, profile.SumOf(Count(len(rest))+" more", rest))
	}
	return listed
}

// rowsWithTotal returns the rows that people see of a view: topRows, and then the total.
func rowsWithTotal(view profile.View, lines int) []profile.Row {
	total := view.Total
	total.Key = "Total"
	return append(topRows(view.Rows, lines), total)
}

// sections chooses the table that suits the view's keys.
func (g groups) sections(s summary.Summary) []Section {
	switch {
	case !g.hasRequests() && (g.view.ThenBy != nil || g.isNamed()):
		return []Section{g.namedResults(), when(!g.m.isLeftOut(), billWithTotal(s))}
	case !g.hasRequests():
		return []Section{g.results(s), when(!g.m.isLeftOut(), billWithTotal(s))}
	case g.isBy(profile.BySession):
		return []Section{g.sessions()}
	case g.isBy(profile.ByTurn):
		return []Section{g.turns()}
	case g.isBy(profile.ByRequest):
		return []Section{g.requests()}
	case g.has(profile.ByEffort):
		return []Section{g.efforts()}
	}
	return []Section{g.spending(s, g.lines())}
}

// showsFileProjects reports whether a column has to tell the files' projects apart.
func (g groups) showsFileProjects() bool { return g.has(profile.ByFile) && !g.has(profile.ByProject) }

// newTable starts a table with the columns that name the rows, and then some columns of figures.
func (g groups) newTable(figures ...string) Section {
	var names []string
	if g.showsFileProjects() {
		names = append(names, "Project")
	}
	for _, key := range g.view.Keys() {
		names = append(names, keyHeading(key))
	}
	c := NewTable(slices.Concat(names, figures)...)
	c.nameColumns = len(names)
	c.hasTotal = true
	return c
}

func keyHeading(key profile.Key) string {
	if key == profile.ByMCP {
		return "MCP server"
	}
	return upperFirst(key.String())
}

// cells returns a row of a table from newTable.
func (g groups) cells(r profile.Row, figures ...cell) []cell {
	var cells []cell
	if g.showsFileProjects() {
		cells = append(cells, textCell(g.short.project(r.Project)))
	}
	for _, key := range g.view.Keys() {
		cells = append(cells, textCell(g.nameUnder(key, r)))
	}
	return append(cells, figures...)
}

// nameUnder is groupUnder for people. It shortens a time, and beside a second key also a session's
// id and a project's path.
func (g groups) nameUnder(key profile.Key, r profile.Row) string {
	group := g.groupUnder(key, r)
	switch {
	case key == profile.ByBlock:
		return blockTime(group, orZero(r.Block).Guessed)
	case key == profile.ByCategory:
		return categoryTitle(group)
	case key == profile.ByHour:
		return reformat(group, minuteLayout)
	case r.Keys == nil:
		return group
	case key == profile.ByProject:
		return g.short.project(group)
	case key == profile.BySession:
		return g.short.session(group)
	case key == profile.ByTurn:
		return turnName(r)
	}
	return group
}

const (
	scaleHeading       = "Scale " // It is set over the figure, and not over its mark.
	resultsCostHeading = "Tool results"
	resultsCostNote    = "Tool results is the part of the cost that paid for them (estimated)."
)

// spending lists the rows of a view of requests.
func (g groups) spending(s summary.Summary, lines int) Section {
	withResults := g.view.Total.Tally != nil
	withScales := g.isBy(profile.ByModel) && s.Total != nil
	c := g.newTable("Requests", only(g.m.inDollars(), tokensHeading), "Cost", g.m.shareHeading(),
		only(withResults, resultsCostHeading), only(withScales, scaleHeading))
	c.needsRoom = "Share"
	if g.view.ThenBy != nil {
		c.needsRoom = tokensHeading
	}
	scales := tokenScales(s)
	describeBlock := g.blockDescriber()
	for _, r := range rowsWithTotal(g.view, lines) {
		bill, share := g.m.rowCells(r)
		cells := g.cells(r, countCell(r.Requests), tokensCell(billedTokens(r.Usage)), bill, share, resultsCostCell(g.m, r), textCell(scales[r.Key]))
		c.addBarRow(r.Bill.Total, cells...).note = describeBlock(r)
	}
	c.rows[len(c.rows)-1].bar = 0
	g.explainBlocks(&c)
	if withResults {
		c.addAside(resultsCostNote)
	}
	if withScales {
		c.addAside("Scale is the tokens that a model bills for one that we count; * marks a default.")
	}
	return c
}

// tokenScales writes each model's scale, by the model's name. A star marks a default.
func tokenScales(s summary.Summary) map[string]string {
	scales := map[string]string{}
	for name, use := range s.ByModel {
		mark := " "
		if use.TokenScale == 0 {
			continue // None of its responses has usage.
		}
		if use.ScaleSamples == 0 {
			mark = "*"
		}
		scales[name.String()] = fmt.Sprintf("%.2f%s", use.TokenScale, mark)
	}
	return scales
}

// resultsCostCell returns what the results of a row of requests cost. A row may have none
// only because none were recorded, as in the totals of claude -p, so that is no amount.
func resultsCostCell(m money, r profile.Row) cell {
	tally := orZero(r.Tally)
	if tally == (summary.Tally{}) && !r.IsUnpriced() {
		return dashCell
	}
	return m.costCell(tally.Cost, r.IsUnpriced() || tally.IsUnpriced())
}

// sessions lists the costliest sessions.
func (g groups) sessions() Section {
	c := NewTable("Session", "Project", "Last day", "Requests", "Cost", g.m.shareHeading())
	c.nameColumns = 2
	rows := rowsWithTotal(g.view, maxSessionRows)
	c.hasTotal = len(g.view.Rows) != 1
	if !c.hasTotal {
		rows = g.view.Rows
	}
	for _, r := range rows {
		bill, share := g.m.rowCells(r)
		c.addRow(textCell(g.short.session(r.Key)), textCell(g.short.project(r.Project)), textCell(r.LastDay), countCell(r.Requests), bill, share)
	}
	if g.view.Timeline == nil && len(g.view.Rows) > 1 {
		c.addAside("--session ID says why one was expensive. --csv and --json list them all.")
	}
	return c
}

// turns lists the most expensive turns, each with the place where it starts.
func (g groups) turns() Section {
	c := NewTable("Turn", "Session", "Project", "Requests", "Cost", g.m.shareHeading())
	c.nameColumns = 3
	for _, r := range rowsWithTotal(g.view, maxTurnRows) {
		bill, share := g.m.rowCells(r)
		added := c.addRow(textCell(turnName(r)), textCell(g.short.session(r.Session)), textCell(g.short.project(r.Project)), countCell(r.Requests), bill, share)
		added.place = Printable(r.File)
		if r.Line != 0 {
			added.place += ":" + strconv.Itoa(r.Line)
		}
	}
	c.addAside("Under each turn: the file and the line of the message that starts it. --csv and --json list all turns.")
	return c
}

func turnName(r profile.Row) string {
	switch {
	case r.At != "":
		return reformat(r.At, time.DateTime)
	case r.Session != "":
		return "unknown"
	}
	return r.Key
}

const (
	repeatedHeading     = "Repeated"
	compressibleHeading = "Compressible"
	repeatedNote        = "Repeated is the share that the session had seen before."
	// atBestHeading is for a saving that does not allow for what the agent would fetch again.
	atBestHeading = "At best"
)

// compressibleNote explains the last two columns of a table of results.
const compressibleNote = "Compressible is the share that compression would remove, and At best what that would save if the agent fetched nothing again."

// results lists the rows of a view of tool results.
func (g groups) results(s summary.Summary) Section {
	c := Section{table: resultsTable(s, g.view, len(g.view.Rows))}
	if s.DistinctResults != nil {
		distinct := Count(*s.DistinctResults)
		if s.Merged > 1 {
			distinct = "at most " + distinct
		}
		c.addAside(fmt.Sprintf("%s %s Tokens are counted with %s. Distinct texts: %s.", repeatedNote, compressibleNote, s.Tokenizer, distinct))
	}
	return c
}

// resultsTable has bars by cost or, where nothing has one, by size.
func resultsTable(s summary.Summary, view profile.View, lines int) table {
	m := moneyOf(s)
	t := table{headings: []string{"Tool results", "Count", "Tokens", repeatedHeading, "Cost", compressibleHeading, atBestHeading}, hasTotal: true}
	t.needsRoom = "Count"
	if s.Lossless {
		t.headings[0] = "Results, lossless"
	}
	for _, r := range rowsWithTotal(view, lines) {
		isUnknown := r.Tally.IsUnpriced()
		added := t.addBarRow(r.Cost, textCell(categoryTitle(r.Key)), countCell(r.Results), tokensCell(r.Tokens),
			shareCell(r.RepeatTokens, r.Tokens), carriedCell(m, *r.Tally), compressibleCell(*r.Tally), m.costCell(r.Saved, isUnknown))
		if view.Total.Cost == 0 {
			added.bar = float64(r.Tokens)
		}
	}
	t.rows[len(t.rows)-1].bar = 0
	return t
}

// carriedCell is the cost of some results, or a dash if no request has carried them yet.
func carriedCell(m money, t summary.Tally) cell {
	if t.Cost == 0 && !t.IsUnpriced() && !m.unpriced {
		return dashCell
	}
	return m.costCell(t.Cost, t.IsUnpriced())
}

func compressibleCell(t summary.Tally) cell { return shareCell(t.Tokens-t.TokensAfter, t.Tokens) }

// namedResults leaves out what compression would do, to make room for names.
func (g groups) namedResults() Section {
	c := g.newTable("Count", "Tokens", "Cost", g.m.shareHeading())
	c.needsRoom = "Share"
	c.Title = "Results only: what it cost to carry tool results (estimated)"
	describeBlock := g.blockDescriber()
	for _, r := range rowsWithTotal(g.view, g.lines()) {
		cost, share := g.m.billCells(r.Cost, r.IsUnpriced())
		c.addRow(g.cells(r, countCell(r.Results), tokensCell(r.Tokens), cost, share)...).note = describeBlock(r)
	}
	g.explainBlocks(&c)
	g.explainEfforts(&c)
	c.addAside("A share is of the whole bill. `session-replay top` also counts what the calls cost. --csv and --json list every row.")
	return c
}
