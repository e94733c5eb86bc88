package report

import "io"

func writeText(w io.Writer, style Style, contents []content) error {
	return renderText(style, contents).Flush(w)
}

func renderText(style Style, contents []content) *Sheet {
	doc := &Sheet{Blocks: style.Blocks, Colour: style.Colour}
	for _, c := range contents {
		if c.title != "" {
			doc.Section(c.title)
		} else if !c.continues {
			doc.Gap()
		}
		if c.headline != nil {
			renderHeadline(doc, *c.headline)
		}
		if c.chart != nil {
			doc.Chart(*c.chart)
		}
		if len(c.columns) > 0 {
			renderTable(doc, c.forText())
		}
		for _, n := range c.notes {
			renderNote(doc, n)
		}
	}
	return doc
}

func renderHeadline(doc *Sheet, h headline) {
	if h.Warning != "" {
		doc.Say(h.Warning)
	}
	if h.Amount != "" {
		doc.Say(doc.Paint(Bold, h.Amount) + " for " + h.Counts)
	} else {
		doc.Say(h.Counts)
	}
	doc.Aside(h.Basis)
}

func renderTable(doc *Sheet, t table) {
	grid := &Grid{Names: t.nameColumns, Whole: t.wholeNames, Width: t.width}
	if len(t.rows) == 0 || t.rows[0].group == "" {
		grid.Head(t.headings()...)
	}
	group := ""
	for _, r := range t.rows {
		if r.group != group {
			group = r.group
			headings := t.headings()
			headings[0] = group
			grid.Head(headings...)
		}
		if t.barsOnPageOnly {
			grid.Add(paintCells(doc, r.cells)...)
		} else {
			grid.AddBar(r.bar, paintCells(doc, r.cells)...)
		}
		grid.Note(r.note)
		grid.Place(r.place)
	}
	doc.Table(grid)
}

func paintCells(doc *Sheet, cells []cell) []string {
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = c.text
		if c.ink != "" {
			texts[i] = doc.Paint(c.ink, c.text)
		}
	}
	return texts
}

func renderNote(doc *Sheet, n note) {
	if n.newParagraph {
		doc.Gap()
	}
	switch {
	case n.unwrapped:
		doc.Line(n.prefix + n.text)
	case n.aside:
		doc.Aside(n.text)
	default:
		doc.Hang(n.prefix, n.text)
	}
}
