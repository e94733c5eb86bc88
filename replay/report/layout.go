// Package layout sets tables, sentences and numbers for a terminal of 80 columns.

package report

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Width is that of the narrowest terminal that a report has to fit.
const Width = 80

func init() { text.OverrideRuneWidthEastAsianWidth(false) } // bars are narrow in every locale

// Sheet collects the lines of a report. The zero value writes plain ASCII.
type Sheet struct {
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
func (d *Sheet) Paint(ink Ink, s string) string {
	if !d.Colour || s == "" {
		return s
	}
	return "\x1b[" + string(ink) + "m" + s + "\x1b[0m"
}

// Line adds a line as it is.
func (d *Sheet) Line(s string) { d.text.WriteString(strings.TrimRight(s, " ") + "\n") }

// Say adds a sentence or two, wrapped to the width.
func (d *Sheet) Say(sentences string) { d.Hang("", sentences) }

// Aside is like Say, in faint ink.
func (d *Sheet) Aside(sentences string) {
	for _, line := range wrap(sentences, Width) {
		d.Line(d.Paint(Faint, line))
	}
}

// Hang adds sentences that are indented to the end of a prefix.
func (d *Sheet) Hang(prefix, sentences string) {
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
func (d *Sheet) Gap() {
	if d.text.Len() > 0 {
		d.Line("")
	}
}

// Section starts a part with a title.
func (d *Sheet) Section(title string) {
	d.Gap()
	for _, line := range wrap(title, Width) {
		d.Line(d.Paint(Bold, line))
	}
}

// Lines returns how many lines the document has.
func (d *Sheet) Lines() int { return strings.Count(d.text.String(), "\n") }

// Flush writes the document.
func (d *Sheet) Flush(w io.Writer) error {
	_, err := io.WriteString(w, d.text.String())
	return err
}

// Printable replaces each character of a name that a terminal might act on with "?".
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
	runes := []rune(name)
	isPath := strings.ContainsAny(name, `/\`)
	if isPath {
		slices.Reverse(runes)
	}
	const mark = "..."
	n := 0
	for used := len(mark); n < len(runes) && used+text.RuneWidth(runes[n]) <= width; n++ {
		used += text.RuneWidth(runes[n])
	}
	runes = append(runes[:n], []rune(mark)...)
	if isPath {
		slices.Reverse(runes)
	}
	return string(runes)
}
