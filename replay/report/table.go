package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"session-replay/replay/summary"
)

// Section is one part of a report. All of its fields are optional, and a section that has
// nothing to show is left out.
type Section struct {
	Title string
	// Continues joins the section to the one before it, with no empty line between.
	Continues bool

	headline *headline
	chart    *chart
	table
	notes []note
}

// note is a few sentences under a section's table.
type note struct {
	text string
	// prefix starts the first line, and the other lines are indented to its end.
	prefix string
	// aside marks what matters less, and newParagraph puts an empty line before the note.
	aside, newParagraph bool
	// unwrapped keeps the note on one line, so that a path in it can be copied.
	unwrapped bool
	// ink colours an unwrapped note, and command is a part of one that stands out.
	ink     ink
	command string
}

// Paragraphs returns a section of words alone.
func Paragraphs(texts ...string) Section {
	var s Section
	for _, text := range texts {
		s.AddNote(text)
	}
	return s
}

// NewTable returns a section whose table has these headings. A column after the first that has
// no heading is left out.
func NewTable(headings ...string) Section { return Section{table: table{headings: headings}} }

// only returns the heading of a column that is shown on some condition.
func only(isShown bool, heading string) string {
	if isShown {
		return heading
	}
	return ""
}

// AddNote appends a paragraph.
func (s *Section) AddNote(text string) { s.notes = append(s.notes, note{text: text}) }

// AddBullet appends an entry of a list.
func (s *Section) AddBullet(text string) { s.notes = append(s.notes, note{prefix: "- ", text: text}) }

// AddTexts appends a row of figures that are already written.
func (s *Section) AddTexts(texts ...string) {
	var cells []cell
	for _, text := range texts {
		cells = append(cells, textCell(text))
	}
	s.addRow(cells...)
}

func (s *Section) addAside(text string) { s.notes = append(s.notes, note{text: text, aside: true}) }

func (s Section) isEmpty() bool {
	return s.Title == "" && s.headline == nil && len(s.headings) == 0 && len(s.notes) == 0
}

// when returns a section or a panel on some condition, and otherwise an empty one.
func when[T Section | panel](isShown bool, part T) (shown T) {
	if isShown {
		return part
	}
	return shown
}

// table is columns of names and then columns of figures. Every format is written from it. For
// programs, its headings are keys.
type table struct {
	headings []string
	rows     []row
	// nameColumns is how many columns hold names, if more than the first.
	nameColumns int
	// wholeNames gives a name that is too long a line of its own, in place of cutting it. It is not for paths.
	wholeNames bool
	// hasTotal is set if the last row is the sum of the others.
	hasTotal bool
	// barsOnPageOnly leaves the bars out of text.
	barsOnPageOnly bool
	// needsRoom is the heading of a column that text leaves out before it cuts a name.
	needsRoom string
}

// row has a cell for each column, shown or not. Those that it lacks at its end are empty.
type row struct {
	cells []cell
	// bar is the size of the row's bar, in any unit.
	bar float64
	// note stands under the row, and then place, whose lines are kept whole so that they can be copied.
	note, place string
	// group heads a run of rows in text, in place of the first column's heading.
	group string
}

// addRow appends a row, and returns it so that its other fields can be set.
func (t *table) addRow(cells ...cell) *row {
	t.rows = append(t.rows, row{cells: cells})
	return &t.rows[len(t.rows)-1]
}

// addBarRow appends a row whose bar is as long as an amount.
func (t *table) addBarRow(amount summary.Dollars, cells ...cell) *row {
	r := t.addRow(cells...)
	r.bar = float64(amount)
	return r
}

// visible returns a copy of the table with just the columns that are shown, and a cell in each.
func (t table) visible() table {
	var columns []int
	kept := t
	kept.headings = nil
	for i, heading := range t.headings {
		if heading != "" || i == 0 {
			columns = append(columns, i)
			kept.headings = append(kept.headings, heading)
		}
	}
	kept.rows = slices.Clone(t.rows)
	for n, r := range t.rows {
		kept.rows[n].cells = make([]cell, len(columns))
		for to, from := range columns {
			if from < len(r.cells) {
				kept.rows[n].cells[to] = r.cells[from]
			}
		}
	}
	return kept
}

// without returns the table with one column left out.
func (t table) without(heading string) table {
	t.headings = slices.Clone(t.headings)
	if i := slices.Index(t.headings, heading); i > 0 {
		t.headings[i] = ""
	}
	return t
}

// cell is one value of a table, as people read it and as programs do. The zero value is empty.
type cell struct {
	text string
	// ink colours the text in a terminal, if it is set.
	ink ink
	// project, if set, follows the text in a terminal.
	project string
	// kind says what CSV and JSON write: the text, the integer or the number.
	kind    cellKind
	integer int64
	number  float64
}

type cellKind uint8

const (
	// noValue is an empty field in CSV, and a key that is left out in JSON.
	noValue cellKind = iota
	textValue
	integerValue
	// fixedValue is a number with six decimals.
	fixedValue
	// floatValue is like fixedValue, except that JSON has only the digits that it needs.
	floatValue
)

// These cells have no value for programs. A cost that is unknown is not the same as nothing.
var (
	dashCell     = cell{text: "-"}
	unknownCell  = cell{text: "unknown"}
	unpricedCell = cell{text: "unpriced"}
)

// textCell holds a name or some words. They may come from a user's files.
func textCell(text string) cell { return cell{text: Printable(text), kind: textValue} }

// countCell holds a number that people see in full: 16,329.
func countCell[N ~int | ~int64](n N) cell {
	return cell{text: Count(n), kind: integerValue, integer: int64(n)}
}

// tokensCell holds a number that people see rounded: 59.0K.
func tokensCell(n int64) cell { return cell{text: Short(n), kind: integerValue, integer: n} }

// shareCell shows people a part of a whole, in percent.
func shareCell[N ~int64 | ~float64](part, whole N) cell { return cell{text: Share(part, whole)} }

// changeCell shows people how far a figure is from another, in percent.
func changeCell[N ~float64](figure, from N) cell { return cell{text: Change(figure, from)} }

// labelCell holds an item's name.
func labelCell(l label) cell { return cell{text: l.name, project: l.project} }

func (c cell) label() label { return label{name: c.text, project: c.project} }

// floatCell gives programs a number that is no amount.
func floatCell(number float64) cell { return cell{kind: floatValue, number: number} }

// splitTop fits a ranking into some lines, of which there has to be at least one. If it is
// longer, the last line is left for the rest, so that the table still adds up.
func splitTop[T any](ranked []T, lines int) (listed, rest []T) {
	if len(ranked) <= lines {
		return slices.Clip(ranked), nil
	}
	return slices.Clip(ranked[:lines-1]), ranked[lines-1:]
}

// first returns at most n entries of a list.
func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }

// namedKey is a map key that has a name to be sorted by.
type namedKey interface {
	comparable
	fmt.Stringer
}

// largestFirst returns a map's keys by falling amount, and equal amounts by name.
func largestFirst[K namedKey, V any](m map[K]V, amount func(V) summary.Dollars) []K {
	return slices.SortedFunc(maps.Keys(m), func(a, b K) int {
		return cmp.Or(cmp.Compare(amount(m[b]), amount(m[a])), cmp.Compare(a.String(), b.String()))
	})
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
