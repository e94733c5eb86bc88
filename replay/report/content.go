package report

import "session-replay/replay/summary"

// content is what a section holds. Every part is optional.
//
//   - Text shows the headline, the title, the chart, the table and the notes.
//   - The page shows the headline and the facts at its top, and a table as a panel with
//     the title, the certainty and the lead. Notes go to its foot, unless they are under a table.
//   - CSV shows the columns that have a key.
//   - JSON shows the fields, and then those same columns under "rows".
type content struct {
	headline *headline
	facts    []fact

	title     string
	certainty certainty
	lead      string
	chart     *Chart
	table
	notes []note
	// continues joins the section to the one before it, with no empty line between.
	continues bool

	fields summary.Object
}

// headline opens a report. The warning and the amount may be empty.
type headline struct{ Warning, Amount, Counts, Basis string }

// fact is a figure that stands out, and the words that follow it.
type fact struct{ Figure, Label string }

// certainty says how the figures of a section are known.
type certainty string

const (
	recorded  certainty = "recorded"
	estimated certainty = "estimated"
	modelled  certainty = "modelled"
)

// note is a few sentences.
type note struct {
	text string
	// prefix starts the first line, and the other lines are indented to its end.
	prefix string
	// aside marks what matters less, and newParagraph puts an empty line before the note.
	aside, newParagraph bool
	// unwrapped keeps the note on one line, so that a path in it can be copied.
	unwrapped bool
}

func (c *content) addNote(text string)  { c.notes = append(c.notes, note{text: text}) }
func (c *content) addAside(text string) { c.notes = append(c.notes, note{text: text, aside: true}) }

// table is columns, and rows that have one cell for each column, shown or not.
type table struct {
	columns []column
	rows    []row
	// nameColumns is how many columns hold names, if more than the first.
	nameColumns int
	// wholeNames gives a name that is too long a line of its own, in place of cutting it.
	wholeNames bool
	// width is the room for the table in text, if that is more than 80 columns.
	width int
	// wide takes the whole width of the page.
	wide bool
	// barsOnPageOnly leaves the bars out of text.
	barsOnPageOnly bool
}

// column is for people if it has a heading, and for CSV and JSON if it has a key.
// A first column that has neither is for people.
type column struct {
	heading, key string
	// hidden leaves the column out of every format.
	hidden bool
	// textOnly and pageOnly limit where people see it. They do not affect the key.
	textOnly, pageOnly bool
}

type row struct {
	cells []cell
	// bar is the size of the row's bar, in any unit. The page marks a negative one as a loss.
	bar float64
	// note stands under the row.
	note string
	// place is a file's path, which stands under the row on one line.
	place string
	// group heads a run of rows in text, in place of the first column's heading.
	group string
}

// addRow appends a row with no bar and no note.
func (t *table) addRow(cells ...cell) { t.addBarRow(0, cells...) }

// addBarRow appends a row with a bar.
func (t *table) addBarRow(bar float64, cells ...cell) {
	t.rows = append(t.rows, row{cells: cells, bar: bar})
}

func (t table) forText() table {
	return t.keepColumns(func(i int, c column) bool { return c.isForPeople(i) && !c.pageOnly })
}

func (t table) forPage() table {
	return t.keepColumns(func(i int, c column) bool { return c.isForPeople(i) && !c.textOnly })
}

func (t table) forPrograms() table {
	return t.keepColumns(func(_ int, c column) bool { return c.key != "" })
}

func (c column) isForPeople(index int) bool { return c.heading != "" || index == 0 && c.key == "" }

// keepColumns returns a copy of the table with only the chosen columns that are not hidden.
func (t table) keepColumns(keep func(int, column) bool) table {
	kept := t
	kept.columns = nil
	kept.rows = nil
	var indexes []int
	for i, c := range t.columns {
		if !c.hidden && keep(i, c) {
			kept.columns = append(kept.columns, c)
			indexes = append(indexes, i)
		}
	}
	for _, r := range t.rows {
		cells := make([]cell, len(indexes))
		for to, from := range indexes {
			cells[to] = r.cells[from]
		}
		r.cells = cells
		kept.rows = append(kept.rows, r)
	}
	return kept
}

func (t table) headings() []string {
	var headings []string
	for _, c := range t.columns {
		headings = append(headings, c.heading)
	}
	return headings
}
