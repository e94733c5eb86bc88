// Package report shows a summary or a price table to people and programs. It
// computes nothing but shares, and has only the summary to work from, so what it
// writes is as safe to publish as the summary is.
package report

import (
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"session-replay/replay"
)

// width is that of the narrowest terminal that a report has to fit.
const width = 80

var english = message.NewPrinter(language.English)

// count writes a number in full as long as it fits a column.
func count(n int64) string {
	if n >= 1e11 {
		return english.Sprintf("%.0fB", float64(n)/1e9)
	}
	return english.Sprintf("%d", n)
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

// dollars keeps four decimals of an amount that would otherwise show as nothing.
func dollars(d replay.Dollars) string {
	switch {
	case d < -0.00005:
		return "-" + dollars(-d)
	case d < 0:
		return "$0.00"
	case d > 0 && d < 0.00005:
		return "<$0.0001"
	case d > 0 && d < 0.1:
		return fmt.Sprintf("$%.4f", d)
	case d >= 1e7:
		return english.Sprintf("$%.0fM", float64(d)/1e6)
	}
	return english.Sprintf("$%.2f", float64(d))
}

func share[N int64 | replay.Dollars](part, whole N) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// change writes how far a figure is from another, with its sign.
func change[N int64 | replay.Dollars](figure, from N) string {
	if figure >= from && from != 0 {
		return "+" + share(figure-from, from)
	}
	return share(figure-from, from)
}

// grid is a table with a column of names and then columns of figures.
type grid struct{ writer table.Writer }

func newGrid(headings ...string) grid {
	w := table.NewWriter()
	style := table.StyleDefault
	style.Options = table.OptionsNoBordersAndSeparators
	style.Options.SeparateColumns = true
	style.Box.PaddingLeft, style.Box.PaddingRight, style.Box.MiddleVertical = "", "", "  "
	style.Format.Header = text.FormatDefault
	w.SetStyle(style)
	w.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for i := range headings[1:] {
		columns = append(columns, table.ColumnConfig{Number: i + 2, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	w.SetColumnConfigs(columns)
	w.AppendHeader(row(headings))
	return grid{w}
}

func row(cells []string) (r table.Row) {
	for _, cell := range cells {
		r = append(r, cell)
	}
	return r
}

func (g grid) add(cells ...string) { g.writer.AppendRow(row(cells)) }

// document is a report in the making.
type document struct{ strings.Builder }

// say adds a sentence or two, wrapped to the width.
func (d *document) say(sentences string) { d.wrap("", "", sentences) }

func (d *document) bullet(sentences string) { d.wrap("- ", "  ", sentences) }

func (d *document) wrap(first, rest, sentences string) {
	for line := range strings.Lines(text.WrapSoft(sentences, width-len(first))) {
		d.WriteString(first + strings.TrimSpace(line) + "\n")
		first = rest
	}
}

func (d *document) section(title string) { d.WriteString("\n" + title + "\n") }

func (d *document) table(g grid) { d.WriteString(g.writer.Render() + "\n") }
