package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Grid is a table with columns of names and then columns of figures.
type Grid struct {
	// Names is how many columns hold names, if more than one.
	Names int
	// Whole gives a name that is too long a line of its own, in place of cutting it.
	// Each row then has to be one line.
	Whole bool
	// Width is the room for the table, if that is more than the document's.
	Width int

	rows []layoutRow
}

type layoutRow struct {
	cells   []string
	bar     float64
	heading bool
	note    string
	place   string
}

// NewGrid returns a table with these headings.
func NewGrid(headings ...string) *Grid {
	g := new(Grid)
	g.Head(headings...)
	return g
}

// Head starts a part of the table under headings of its own.
func (g *Grid) Head(headings ...string) {
	if len(g.rows) > 0 {
		g.Add("")
	}
	g.rows = append(g.rows, layoutRow{cells: headings, heading: true})
}

// Add appends a row.
func (g *Grid) Add(cells ...string) { g.AddBar(0, cells...) }

// AddBar appends a row with a bar after its names. The largest fills the room
// that the columns leave.
func (g *Grid) AddBar(size float64, cells ...string) {
	g.rows = append(g.rows, layoutRow{cells: cells, bar: size})
}

// Note puts some sentences under the last row, in a table whose rows are one line each.
func (g *Grid) Note(sentences string) { g.rows[len(g.rows)-1].note = sentences }

// Place puts a path under the last row, unwrapped, so that it can be copied.
func (g *Grid) Place(path string) { g.rows[len(g.rows)-1].place = path }

// measure returns the width of each column, and the size of the largest bar.
func (g *Grid) measure() (widths []int, largestBar float64) {
	widths = make([]int, len(g.rows[0].cells))
	for _, r := range g.rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], text.LongestLineLen(cell))
		}
		largestBar = max(largestBar, r.bar)
	}
	return widths, largestBar
}

// columnGap is the space between two columns.
const columnGap = 2

// narrowNames takes some excess from the widths of the columns of names, always from the
// widest. All but the last stay wide enough for a time or a short id.
func narrowNames(widths []int, excess int) {
	const shortest, shortestLast = 19, 8
	for ; excess > 0; excess-- {
		widest := -1
		for i, width := range widths {
			canShrink := width > shortest || i == len(widths)-1 && width > shortestLast
			if canShrink && (widest < 0 || width > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		widths[widest]--
	}
}

// cutNames returns the rows with their names cut to some widths. A name that has to stay
// whole, or that would look like another, leaves its cell and is returned under its row's index.
func (g *Grid) cutNames(widths []int) (rows []layoutRow, whole map[int][]string) {
	rows = slices.Clone(g.rows)
	for n := range rows {
		rows[n].cells = slices.Clone(rows[n].cells)
	}
	whole = map[int][]string{}
	for i, width := range widths {
		firstName := map[string]string{} // by the text that it is cut to
		isAmbiguous := map[string]bool{}
		for _, r := range rows {
			if i >= len(r.cells) {
				continue
			}
			cut := Cut(r.cells[i], width)
			firstName[cut] = cmp.Or(firstName[cut], r.cells[i])
			isAmbiguous[cut] = isAmbiguous[cut] || firstName[cut] != r.cells[i]
		}
		for n, r := range rows {
			if i >= len(r.cells) {
				continue
			}
			cut := Cut(r.cells[i], width)
			if cut != r.cells[i] && (g.Whole || isAmbiguous[cut]) {
				whole[n] = append(whole[n], r.cells[i])
				cut = ""
			}
			r.cells[i] = cut
		}
	}
	return rows, whole
}

// Table adds a grid. Where it would be too wide its names are cut, but never two to the same text.
func (d *Sheet) Table(g *Grid) {
	const shortestBar, longestBar = 4, 24
	names := cmp.Or(g.Names, 1)
	widths, largestBar := g.measure()
	room := max(Width, g.Width) + columnGap
	for _, width := range widths {
		room -= width + columnGap
	}
	barWidth := min(room-columnGap, longestBar)
	hasBars := barWidth >= shortestBar && largestBar > 0
	nameWidths := widths[:min(names, len(widths))]
	narrowNames(nameWidths, -room)
	rows, wholeNames := g.cutNames(nameWidths)

	w := newTableWriter(len(widths)+1, names, hasBars)
	for _, r := range rows {
		var cells pretty.Row
		for i, cell := range r.cells {
			if r.heading && !strings.Contains(cell, "\n") {
				cell = d.Paint(Bold, cell)
			}
			cells = append(cells, cell)
			if i == names-1 && hasBars {
				cells = append(cells, d.bar(r.bar/largestBar*float64(barWidth)))
			}
		}
		w.AppendRow(cells)
	}
	for i, line := range strings.Split(w.Render(), "\n") {
		for _, name := range wholeNames[i] {
			d.Line(name)
		}
		d.Line(line)
		if i < len(rows) && rows[i].note != "" {
			d.Hang("  ", rows[i].note)
		}
		if i < len(rows) && rows[i].place != "" {
			d.Line("  " + rows[i].place)
		}
	}
}

func newTableWriter(columns, names int, hasBars bool) pretty.Writer {
	w := pretty.NewWriter()
	style := pretty.StyleDefault
	style.Options = pretty.OptionsNoBordersAndSeparators
	style.Options.SeparateColumns = true
	style.Box.PaddingLeft = ""
	style.Box.PaddingRight = ""
	style.Box.MiddleVertical = "  "
	w.SetStyle(style)
	w.SuppressTrailingSpaces()
	if hasBars {
		names++
	}
	var configs []pretty.ColumnConfig
	for i := names; i < columns; i++ {
		configs = append(configs, pretty.ColumnConfig{Number: i + 1, Align: text.AlignRight})
	}
	w.SetColumnConfigs(configs)
	return w
}

func (d *Sheet) bar(width float64) string {
	if !d.Blocks {
		return strings.Repeat("#", int(math.Round(max(width, 0))))
	}
	eighths := int(math.Round(8 * max(width, 0)))
	return d.Paint(Cyan, strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}
