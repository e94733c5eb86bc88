// Package layout sets tables, sentences and numbers for a terminal of 80 columns.
package layout

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Width is that of the narrowest terminal that a report has to fit.
const Width = 80

func init() { text.OverrideRuneWidthEastAsianWidth(false) } // bars are narrow in every locale

// Document is a report in the making. The zero value writes plain ASCII.
type Document struct {
	// Blocks draws bars with block characters.
	Blocks, Colour bool

	text strings.Builder
}

// Ink is a terminal's code for a colour or a weight.
type Ink string

// The inks. They are of the basic set, which every theme keeps readable.
const (
	Bold  Ink = "1"
	Faint Ink = "2"
	Red   Ink = "31"
	Green Ink = "32"
	Cyan  Ink = "36"
)

// Paint returns a text in an ink, if the document has colour.
func (d *Document) Paint(ink Ink, s string) string {
	if !d.Colour || s == "" {
		return s
	}
	return "\x1b[" + string(ink) + "m" + s + "\x1b[0m"
}

// Line adds a line as it is.
func (d *Document) Line(s string) { d.text.WriteString(strings.TrimRight(s, " ") + "\n") }

// Say adds a sentence or two, wrapped to the width.
func (d *Document) Say(sentences string) { d.Hang("", sentences) }

// Aside is Say, for what matters less.
func (d *Document) Aside(sentences string) {
	for _, line := range wrap(sentences, Width) {
		d.Line(d.Paint(Faint, line))
	}
}

// Hang adds sentences that are indented to the end of a prefix.
func (d *Document) Hang(prefix, sentences string) {
	for _, line := range wrap(sentences, Width-len(prefix)) {
		d.Line(prefix + line)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

func wrap(sentences string, width int) (lines []string) {
	for line := range strings.Lines(text.WrapSoft(sentences, width)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// Gap adds an empty line, unless the document is empty.
func (d *Document) Gap() {
	if d.text.Len() > 0 {
		d.Line("")
	}
}

// Section starts a part with a title.
func (d *Document) Section(title string) {
	d.Gap()
	for _, line := range wrap(title, Width) {
		d.Line(d.Paint(Bold, line))
	}
}

// Lines returns how many there are so far.
func (d *Document) Lines() int { return strings.Count(d.text.String(), "\n") }

// Flush writes the document.
func (d *Document) Flush(w io.Writer) error {
	_, err := io.WriteString(w, d.text.String())
	return err
}

// Grid is a table with columns of names and then columns of figures.
type Grid struct {
	// Names is how many columns hold names, if more than one.
	Names int

	rows [][]string
	bars []float64
}

// NewGrid returns a table with these headings.
func NewGrid(headings ...string) *Grid { return &Grid{rows: [][]string{headings}, bars: []float64{0}} }

// Add appends a row.
func (g *Grid) Add(cells ...string) { g.AddBar(0, cells...) }

// AddBar appends a row with a bar after its names. The largest fills the room
// that the columns leave.
func (g *Grid) AddBar(size float64, cells ...string) {
	g.rows, g.bars = append(g.rows, cells), append(g.bars, size)
}

// Table adds a grid. Where it would be too wide, its last column of names is cut.
func (d *Document) Table(g *Grid) {
	const gap, shortestBar, longestBar, shortestName = 2, 4, 24, 8
	names, widths, room := cmp.Or(g.Names, 1), make([]int, len(g.rows[0])), Width+gap
	for _, row := range g.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], text.LongestLineLen(cell))
		}
	}
	for _, width := range widths {
		room -= width + gap
	}
	barWidth, largest := min(room-gap, longestBar), slices.Max(g.bars)
	hasBars := barWidth >= shortestBar && largest > 0

	w := newTableWriter(len(widths)+1, names, hasBars)
	for n, cells := range g.rows {
		var row table.Row
		for i, cell := range cells {
			if i == names-1 && room < 0 {
				cell = Cut(cell, max(shortestName, widths[i]+room))
			}
			if n == 0 && !strings.Contains(cell, "\n") {
				cell = d.Paint(Bold, cell)
			}
			if row = append(row, cell); i == names-1 && hasBars {
				row = append(row, d.bar(g.bars[n]/largest*float64(barWidth)))
			}
		}
		w.AppendRow(row)
	}
	d.Line(w.Render())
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

// Printable keeps a name from outside as text: nothing in it can steer a terminal.
func Printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, name)
}

// Cut fits a name to some columns. A path keeps its end, and anything else its start.
func Cut(name string, width int) string {
	if text.LongestLineLen(name) <= width {
		return name
	}
	runes, isPath := []rune(name), strings.ContainsAny(name, `/\`)
	if isPath {
		slices.Reverse(runes)
	}
	n := 0
	for used := 1; n < len(runes) && used+text.RuneWidth(runes[n]) <= width; n++ {
		used += text.RuneWidth(runes[n])
	}
	if runes = append(runes[:n], '~'); isPath {
		slices.Reverse(runes)
	}
	return string(runes)
}
