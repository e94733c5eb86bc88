package report

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// The size of the smallest terminal that a report has to fit. Only the overview and the plan
// are kept to its lines, and they leave one for the prompt.
const screenWidth, screenLines = 80, 40

// narrowestTerminal is the fewest columns that text is fitted to.
const narrowestTerminal = 50

// columnGap is the space between two columns.
const columnGap = 2

func init() { text.OverrideRuneWidthEastAsianWidth(false) } // bars are narrow in every locale

// Terminal is what a terminal can show. The zero value is plain ASCII, for a pipe.
type Terminal struct {
	// Blocks draws bars and charts with block characters.
	Blocks, Colour bool
	// Width is in columns, or zero if it is unknown.
	Width int
}

// tableWidth is all of the terminal's, and textWidth is no more than is easy to read.
func (t Terminal) tableWidth() int {
	if t.Width <= 0 {
		return screenWidth
	}
	return max(t.Width, narrowestTerminal)
}

func (t Terminal) textWidth() int { return min(t.tableWidth(), screenWidth) }

// WriteText writes the sections for a terminal.
func (d Document) WriteText(w io.Writer, t Terminal) error {
	_, err := io.WriteString(w, t.render(d.Sections))
	return err
}

func fitsScreen(sections []Section) bool {
	return strings.Count(Terminal{}.render(sections), "\n") < screenLines
}

func (t Terminal) render(sections []Section) string {
	out := screen{Terminal: t}
	for _, s := range sections {
		if !s.isEmpty() {
			out.section(s)
		}
	}
	return out.text.String()
}

// ink is a colour or a weight.
type ink text.Color

// The inks are of the basic set, which every theme keeps readable. None sets a background, and
// none is the only sign of anything.
const (
	plain = ink(text.Reset)
	bold  = ink(text.Bold)
	faint = ink(text.Faint)
	red   = ink(text.FgRed)
	green = ink(text.FgGreen)
	cyan  = ink(text.FgCyan)
)

// paint does not use the library's Sprint, which looks at the environment.
func (t Terminal) paint(ink ink, s string) string {
	if !t.Colour || ink == plain || s == "" {
		return s
	}
	return text.Escape(s, text.Color(ink).EscapeSeq())
}

// screen collects the lines of a report.
type screen struct {
	Terminal
	text strings.Builder
}

func (out *screen) line(s string) { out.text.WriteString(strings.TrimRight(s, " ") + "\n") }

// gap adds an empty line, unless it would be the first.
func (out *screen) gap() {
	if out.text.Len() > 0 {
		out.line("")
	}
}

// wrap adds some sentences after a prefix, and indents their other lines to its end. In plain
// ones a quoted command stands out.
func (out *screen) wrap(ink ink, prefix, sentences string) {
	for _, line := range wrapLines(sentences, out.textWidth()-len(prefix)) {
		if ink == plain {
			line = quotedCommand.ReplaceAllStringFunc(line, func(command string) string { return out.paint(bold, command) })
		}
		out.line(prefix + out.paint(ink, line))
		prefix = strings.Repeat(" ", len(prefix))
	}
}

func (out *screen) section(s Section) {
	if !s.Continues {
		out.gap()
	}
	out.wrap(bold, "", s.Title)
	if h := s.headline; h != nil {
		counts := h.Counts
		if h.Amount != "" {
			counts = out.paint(bold, h.Amount) + " for " + counts
		}
		out.wrap(bold, "", h.Warning)
		out.wrap(plain, "", counts)
		out.wrap(faint, "", h.Basis)
	}
	if s.chart != nil {
		out.chart(*s.chart)
	}
	if len(s.headings) > 0 {
		out.table(s.table)
	}
	for _, n := range s.notes {
		if n.newParagraph {
			out.gap()
		}
		switch {
		case n.unwrapped:
			out.line(n.prefix + out.paint(n.ink, strings.Replace(n.text, n.command, out.paint(bold, n.command), 1)))
		case n.aside:
			out.wrap(faint, n.prefix, n.text)
		default:
			out.wrap(plain, n.prefix, n.text)
		}
	}
}

// table adds a table. Where it would be too wide its names are cut, but never two to the same
// text. The longest bar, which follows the names, fills the room that the columns leave.
func (out *screen) table(t table) {
	const shortestBar, longestBar = 4, 24
	width := out.tableWidth()
	if roomBeside(columnWidths(t.visible().withHeadings()), width) < 0 {
		t = t.without(t.needsRoom)
	}
	t = t.visible()
	rows := t.withHeadings()
	widths := columnWidths(rows)
	room := roomBeside(widths, width)
	names := min(cmp.Or(t.nameColumns, 1), len(widths))
	narrowNames(widths[:names], fileWidths(rows), -room)
	wholeNames := cutNames(rows, widths[:names], t.wholeNames)

	barWidth := min(room-columnGap, longestBar)
	largestBar := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.bar, b.bar) }).bar
	hasBars := !t.barsOnPageOnly && barWidth >= shortestBar && largestBar > 0
	var lines []pretty.Row
	for n, r := range rows {
		var line pretty.Row
		for i, c := range r.cells {
			if t.hasTotal && n == len(rows)-1 {
				c.ink = cmp.Or(c.ink, bold)
			}
			line = append(line, out.paint(c.ink, c.text))
			if i == names-1 && hasBars {
				line = append(line, out.bar(r.bar/largestBar*float64(barWidth)))
			}
		}
		lines = append(lines, line)
	}
	// Only a table without notes has a row of several lines, so rows and lines go in step.
	for i, line := range align(lines, len(widths)-names) {
		for _, name := range wholeNames[i] {
			out.line(name)
		}
		out.line(line)
		if i < len(rows) {
			out.wrap(plain, "  ", rows[i].note)
			for place := range strings.Lines(rows[i].place) {
				out.line("  " + strings.TrimSuffix(place, "\n"))
			}
		}
	}
}

// withHeadings returns the rows, with a row of headings before each group and an empty one between groups.
func (t table) withHeadings() []row {
	headings := func(group string) row {
		var r row
		for _, heading := range t.headings {
			c := cell{text: heading, ink: bold}
			if strings.Contains(heading, "\n") {
				c.ink = plain // An ink would run on into the other columns.
			}
			r.cells = append(r.cells, c)
		}
		r.cells[0].text = cmp.Or(group, t.headings[0])
		return r
	}
	if len(t.rows) == 0 {
		return []row{headings("")}
	}
	rows := []row{headings(t.rows[0].group)}
	for i, r := range t.rows {
		if i > 0 && r.group != t.rows[i-1].group {
			rows = append(rows, row{cells: make([]cell, len(t.headings))}, headings(r.group))
		}
		rows = append(rows, r)
	}
	return rows
}

func columnWidths(rows []row) []int {
	widths := make([]int, len(rows[0].cells))
	for _, r := range rows {
		for i, c := range r.cells {
			widths[i] = max(widths[i], text.LongestLineLen(c.label().String()))
		}
	}
	return widths
}

// roomBeside returns what some columns leave of a line, which is negative if they do not fit.
func roomBeside(widths []int, line int) int {
	room := line + columnGap
	for _, width := range widths {
		room -= width + columnGap
	}
	return room
}

// fileWidths returns for each column the room that the last name of any of its paths needs.
func fileWidths(rows []row) []int {
	widths := make([]int, len(rows[0].cells))
	for _, r := range rows {
		for i, c := range r.cells {
			if file := fileOf(c.text); file != c.text {
				widths[i] = max(widths[i], text.StringWidth(cutMark+"/"+file))
			}
		}
	}
	return widths
}

// narrowNames takes some excess from the widths of the columns of names, always from the widest,
// and from a file's name last. All but the last stay wide enough for a time or a short id.
func narrowNames(widths, fileWidths []int, excess int) {
	const shortest, shortestLast = 19, 8
	for _, spared := range [][]int{fileWidths, make([]int, len(widths))} {
		for ; excess > 0; excess-- {
			widest := -1
			for i, width := range widths {
				canShrink := width > shortest || i == len(widths)-1 && width > shortestLast
				if canShrink && width > spared[i] && (widest < 0 || width > widths[widest]) {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
}

// cutNames cuts the names in the first columns of some rows to their widths. A name that has to
// stay whole leaves its cell instead, and is returned under its row's index.
func cutNames(rows []row, widths []int, keepWhole bool) map[int][]string {
	whole := map[int][]string{}
	for i, width := range widths {
		var labels []label
		for _, r := range rows {
			labels = append(labels, r.cells[i].label())
		}
		short := cutApart(labels, width)
		for n, r := range rows {
			r.cells[i].text = short[labels[n]]
			if name := labels[n].String(); keepWhole && name != r.cells[i].text {
				whole[n] = append(whole[n], name)
				r.cells[i].text = ""
			}
		}
	}
	return whole
}

// align sets some rows in columns, the last few of which hold figures and are set to the right.
func align(rows []pretty.Row, figures int) []string {
	style := pretty.StyleDefault
	style.Options = pretty.OptionsNoBordersAndSeparators
	style.Options.SeparateColumns = true
	style.Box.PaddingLeft = ""
	style.Box.PaddingRight = ""
	style.Box.MiddleVertical = strings.Repeat(" ", columnGap)
	var configs []pretty.ColumnConfig
	for i := range figures {
		configs = append(configs, pretty.ColumnConfig{Number: len(rows[0]) - i, Align: text.AlignRight})
	}
	w := pretty.NewWriter()
	w.SetStyle(style)
	w.SuppressTrailingSpaces()
	w.SetColumnConfigs(configs)
	w.AppendRows(rows)
	return strings.Split(w.Render(), "\n")
}

// bar leaves a little room above itself, so that the bars of a table do not run together.
func (t Terminal) bar(width float64) string {
	columns := int(math.Round(max(width, 0)))
	if !t.Blocks {
		return strings.Repeat("#", columns)
	}
	return t.paint(cyan, strings.Repeat("▇", columns))
}
