package layout

import (
	"cmp"
	"math"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Grid is a table with columns of names and then columns of figures.
type Grid struct {
	// Names is how many columns hold names, if more than one.
	Names int
	// Whole gives a name that is too long a line of its own, in place of cutting it.
	// Each row then has to be one line.
	Whole bool

	rows []row
}

type row struct {
	cells   []string
	bar     float64
	heading bool
	note    string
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
	g.rows = append(g.rows, row{cells: headings, heading: true})
}

// Add appends a row.
func (g *Grid) Add(cells ...string) { g.AddBar(0, cells...) }

// AddBar appends a row with a bar after its names. The largest fills the room
// that the columns leave.
func (g *Grid) AddBar(size float64, cells ...string) {
	g.rows = append(g.rows, row{cells: cells, bar: size})
}

// Note puts some sentences under the last row, in a table whose rows are one line each.
func (g *Grid) Note(sentences string) { g.rows[len(g.rows)-1].note = sentences }

// Table adds a grid. Where it would be too wide, its last column of names is cut.
func (d *Document) Table(g *Grid) {
	const gap, shortestBar, longestBar, shortestName = 2, 4, 24, 8
	names, widths, room, largest := cmp.Or(g.Names, 1), make([]int, len(g.rows[0].cells)), Width+gap, 0.0
	for _, r := range g.rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], text.LongestLineLen(cell))
		}
		largest = max(largest, r.bar)
	}
	for _, width := range widths {
		room -= width + gap
	}
	barWidth := min(room-gap, longestBar)
	hasBars := barWidth >= shortestBar && largest > 0

	w := newTableWriter(len(widths)+1, names, hasBars)
	above := map[int]string{}
	for n, r := range g.rows {
		var cells table.Row
		for i, cell := range r.cells {
			if i == names-1 && room < 0 {
				if cell = Cut(cell, max(shortestName, widths[i]+room)); g.Whole && cell != r.cells[i] {
					above[n], cell = r.cells[i], ""
				}
			}
			if r.heading && !strings.Contains(cell, "\n") {
				cell = d.Paint(Bold, cell)
			}
			if cells = append(cells, cell); i == names-1 && hasBars {
				cells = append(cells, d.bar(r.bar/largest*float64(barWidth)))
			}
		}
		w.AppendRow(cells)
	}
	for i, line := range strings.Split(w.Render(), "\n") {
		if above[i] != "" {
			d.Line(above[i])
		}
		if d.Line(line); i < len(g.rows) && g.rows[i].note != "" {
			d.Hang("  ", g.rows[i].note)
		}
	}
}

func newTableWriter(columns, names int, hasBars bool) table.Writer {
	w := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.OptionsNoBordersAndSeparators
	style.Options.SeparateColumns = true
	style.Box.PaddingLeft, style.Box.PaddingRight, style.Box.MiddleVertical = "", "", "  "
	w.SetStyle(style)
	w.SuppressTrailingSpaces()
	if hasBars {
		names++
	}
	var configs []table.ColumnConfig
	for i := names; i < columns; i++ {
		configs = append(configs, table.ColumnConfig{Number: i + 1, Align: text.AlignRight})
	}
	w.SetColumnConfigs(configs)
	return w
}

func (d *Document) bar(cells float64) string {
	if !d.Blocks {
		return strings.Repeat("#", int(math.Round(max(cells, 0))))
	}
	eighths := int(math.Round(8 * max(cells, 0)))
	return d.Paint(Cyan, strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}

// Columns returns the lines of a chart, the top one first. Heights go from 0 to 1.
func (d *Document) Columns(heights []float64, lines int) []string {
	levels := []rune(" .#")
	if d.Blocks {
		levels = []rune(" ▁▂▃▄▅▆▇█")
	}
	chart := make([]string, lines)
	for i := range chart {
		var line []rune
		for _, height := range heights {
			filled := min(max(height*float64(lines)-float64(lines-1-i), 0), 1)
			line = append(line, levels[int(math.Ceil(filled*float64(len(levels)-1)))])
		}
		chart[i] = d.Paint(Cyan, strings.TrimRight(string(line), " "))
	}
	return chart
}
