package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"time"

	"session-replay/cost"
)

// Prices returns a price table with its dates, as text.
func Prices(t *cost.Table) Document {
	return Document{Sections: []Section{
		Paragraphs("List prices in US dollars per million tokens, compiled on " + t.Date.Format(time.DateOnly) + "."),
		rates(t.Models()),
		linesAndWindows(t.Models()),
	}}
}

// PricesJSON writes a price table as a price file.
func PricesJSON(w io.Writer, t *cost.Table) error {
	file, err := t.File()
	if err == nil {
		_, err = w.Write(append(file, '\n'))
	}
	return err
}

// rates lists each model's rates, the current ones first.
func rates(models []*cost.Model) Section {
	c := NewTable("Model", "Input", "Write", "1 hour", "Read", "Output", "Fast", "As of")
	c.wholeNames = true
	rate := func(dollars float64) string { return strconv.FormatFloat(dollars, 'g', 6, 64) }
	add := func(name string, r cost.Rates, fast, asOf string) {
		oneHour := rate(r.CacheWrite1h)
		if r.CacheWrite1h == r.CacheWrite5m {
			oneHour = "-"
		}
		c.AddTexts(name, rate(r.Input), rate(r.CacheWrite5m), oneHour, rate(r.CacheRead), rate(r.Output), fast, asOf)
	}
	c.notes = []note{{
		text: `A "before" row prices earlier days (UTC). An "over" row prices the whole of a request whose prompt ` +
			`is larger than that. Write is a cache write with the shortest lifetime. Fast multiplies every rate.`,
		newParagraph: true,
	}}
	for _, model := range models {
		fast := "-"
		if factor, ok := model.Multiplier(cost.Fast); ok {
			fast = strconv.FormatFloat(factor, 'g', 3, 64) + "x"
		}
		for _, period := range slices.Backward(model.Periods) {
			indent := "  "
			if period.Before.IsZero() {
				add(model.ID, period.Rates, fast, Cut(Printable(model.AsOf), len(time.DateOnly)))
			} else {
				add("  before "+period.Before.Format(time.DateOnly), period.Rates, "", "")
				indent += "  "
			}
			for _, step := range period.LongContexts {
				add(indent+"over "+Count(step.Above), step.Rates, "", "")
			}
		}
		if model.Caveat != "" {
			c.AddNote(Printable("The price of " + model.ID + " " + model.Caveat + "."))
		}
	}
	return c
}

// linesAndWindows lists each model's line and context window, where either is known.
func linesAndWindows(models []*cost.Model) Section {
	c := NewTable("Model", "Family", "Window")
	c.Title = "Families and context windows"
	c.wholeNames = true
	for _, model := range models {
		window := "-"
		if model.Window > 0 {
			window = Count(model.Window)
		}
		if model.Line != 0 || model.Window != 0 {
			c.AddTexts(model.ID, cmp.Or(model.Line.String(), "-"), window)
		}
	}
	return c
}
