package report

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// pageCategories is the most rows that a table of categories has on the page.
const pageCategories = 12

// Page returns the report that can be shared, for WritePage. It shows nothing but a summary.
func Page(s summary.Summary) Document {
	m := moneyOf(s)
	return Document{Sections: []Section{
		{headline: headlineOf(s), panel: panel{facts: keyFacts(s)}},
		when(hasAttribution(s), attribution(s, len(sourceTitles)).
			asPanel("What it paid for", "Part", panel{Certainty: estimated, Lead: resentNote, Wide: true})),
		when(hasBill(s), billTable(m, "", billPartTitles, billParts(s.Bill)).
			asPanel("How it was billed", "Billed as", panel{Certainty: recorded})),
		when(hasBill(s), missesPanel(s)),
		when(hasBill(s), resultsByCost(s)),
		resultsBySize(s),
		hookSaving(s),
		// A summary of the first release has no plan, so the levers are all its advice.
		when(hasAdvice(s) && s.Plan == nil, leverRanking(s).
			asPanel("Levers, each alone", "Lever", panel{Certainty: modelled, Lead: describeRework(s), Wide: true})),
		modelCheck(s).asPanel("Model check", "Agent", panel{Certainty: modelled, Lead: modelCheckNote}),
		modelsPanel(s),
		whatIfPanel(s),
		stepsPanel(s),
		Paragraphs(allCaveats(s)...),
		unknownNames(s),
	}}
}

// panel is what a page adds to a section. Its template reads the exported fields.
type panel struct {
	Certainty certainty
	// Lead stands above the table, in place of the section's notes.
	Lead string
	// Wide takes the whole width of the page.
	Wide bool
	// facts stand under the headline.
	facts []fact
}

// certainty says how the figures of a section are known.
type certainty string

const (
	recorded  certainty = "recorded"
	estimated certainty = "estimated"
	modelled  certainty = "modelled"
)

// fact is a figure that stands out, and the words that follow it.
type fact struct{ Figure, Label string }

// asPanel gives a section's table a title, a first heading and a frame. Words alone stay as they are.
func (s Section) asPanel(title, firstHeading string, p panel) Section {
	if len(s.headings) > 0 {
		s.Title = title
		s.headings = append([]string{firstHeading}, s.headings[1:]...)
		s.panel = p
	}
	return s
}

// keyFacts gives the shares of the bill that matter most.
func keyFacts(s summary.Summary) (facts []fact) {
	if !hasBill(s) || s.Total == nil && s.CacheMisses == nil && len(s.Levers) == 0 {
		return nil
	}
	if s.Total != nil {
		facts = append(facts, fact{Share(s.Total.Cost, s.Bill.Total), "of the bill paid for tool results"})
	}
	if s.CacheMisses != nil {
		facts = append(facts, fact{Share(costOfMisses(s), s.Bill.Total), "went on cache misses"})
	}
	if p := s.Plan; p != nil && orZero(p.Net) > 0 {
		facts = append(facts, fact{Share(*p.Net, p.Baseline), "is what the plan would save, at today's prices"})
	}
	return facts
}

func missesPanel(s summary.Summary) Section {
	c := NewTable("Cause", "Misses", "Extra cost")
	c.Title = "Cache misses"
	c.panel = panel{Certainty: estimated, Lead: "Extra cost is what they cost beyond a cache read. It is part of the bill above."}
	causes, _ := missesByCause(s)
	for _, cause := range causes {
		c.addBarRow(cause.all.Cost, textCell(cause.title), countCell(cause.all.Count), moneyOf(s).cell(cause.all.Cost))
	}
	return c
}

func resultsByCost(s summary.Summary) Section {
	m := moneyOf(s)
	c := NewTable("Category", "Cost", "Before rework")
	c.Title = "Tool results by cost"
	c.panel = panel{Certainty: estimated, Lead: "Before rework is what compression would save if nothing is fetched again."}
	for _, r := range topRows(categoryRows(s), pageCategories) {
		c.addBarRow(r.Cost, textCell(r.Key), m.costCell(r.Cost, r.IsUnpriced()), m.costCell(r.Saved, r.IsUnpriced()))
	}
	return c
}

func resultsBySize(s summary.Summary) Section {
	c := NewTable("Category", "Size", repeatedHeading, "Compressible")
	c.Title = "Tool results by size"
	c.panel = panel{
		Certainty: recorded,
		Lead: "Size is in " + s.Tokenizer.String() + " tokens. Repeated is the share that its session had seen before, " +
			"and Compressible the share that compression would remove. File views are never compressed.",
	}
	rows := categoryRows(s)
	slices.SortStableFunc(rows, func(a, b profile.Row) int { return cmp.Compare(b.Tokens, a.Tokens) })
	for _, r := range topRows(rows, pageCategories) {
		added := c.addRow(textCell(r.Key), tokensCell(r.Tokens), shareCell(r.RepeatTokens, r.Tokens), compressibleCell(*r.Tally))
		added.bar = float64(r.Tokens)
	}
	return c
}

func modelsPanel(s summary.Summary) Section {
	m := moneyOf(s)
	c := NewTable("Model", "Requests", "Cost", m.shareHeading())
	c.Title = "Models used"
	c.panel = panel{Certainty: recorded}
	view, _ := profile.ViewOfSummary(s, profile.ByModel) // every summary has this view
	for _, r := range view.Rows {
		bill, share := m.rowCells(r)
		c.addBarRow(r.Bill.Total, textCell(r.Key), countCell(r.Requests), bill, share)
	}
	return c
}

// whatIfPanel starts with the bill as it was, so that the other bars have something to be compared with.
func whatIfPanel(s summary.Summary) Section {
	c := whatIfs(s)
	c.table = c.without(sameTokensHeading)
	asItWas := row{bar: float64(s.Bill.Total), cells: []cell{textCell("As it was"), {}, moneyOf(s).cell(s.Bill.Total)}}
	c.rows = slices.Insert(c.rows, 0, asItWas)
	lead := "The same requests at another model's current prices. " + whatIfNote
	return when(len(s.WhatIf) > 0, c.asPanel("What if", "Model", panel{Certainty: modelled, Lead: lead, Wide: true}))
}

// stepsPanel has every step, and above them the basis that text has below.
func stepsPanel(s summary.Summary) Section {
	c := firstSteps(s, math.MaxInt)
	if len(c.rows) == 0 {
		return c
	}
	lead := c.notes[0].text + " The command session-replay plan has the lines to paste."
	return c.asPanel("What to change", "Step", panel{Certainty: modelled, Lead: lead, Wide: true})
}

// pageData is what the template shows.
type pageData struct {
	Headline headline
	Facts    []fact
	Panels   []pagePanel
	Notes    []string
	Style    template.CSS
}

type pagePanel struct {
	panel
	Title    string
	Headings []string
	Rows     []pageRow
}

type pageRow struct {
	Name, Note string
	Cells      []string
	// BarWidth is in percent of the longest bar, and Loss is set if the bar is negative.
	BarWidth string
	Loss     bool
}

// WritePage writes one self-contained page, which has no script and makes no request. Each table
// that has rows is a panel, and the words of the sections without a table go to the foot.
func (d Document) WritePage(w io.Writer) error {
	var data pageData
	for _, s := range d.Sections {
		switch {
		case s.headline != nil:
			data.Headline = *s.headline
			data.Facts = s.panel.facts
		case len(s.rows) > 0:
			data.Panels = append(data.Panels, s.forPage())
		case len(s.headings) == 0:
			for _, n := range s.notes {
				data.Notes = append(data.Notes, n.text)
			}
		}
	}
	style, err := readAssets("common.css", "shareable.css")
	if err != nil {
		return err
	}
	data.Style = template.CSS(style)
	t, err := template.ParseFS(assets, "assets/shareable.html")
	if err != nil {
		return err
	}
	return t.Execute(w, data)
}

func (s Section) forPage() pagePanel {
	t := s.visible()
	p := pagePanel{panel: s.panel, Title: s.Title, Headings: t.headings}
	longest := math.SmallestNonzeroFloat64
	for _, r := range t.rows {
		longest = max(longest, math.Abs(r.bar))
	}
	for _, r := range t.rows {
		added := pageRow{Name: r.cells[0].text, Note: r.note, BarWidth: fmt.Sprintf("%.1f", 100*(math.Abs(r.bar)/longest)), Loss: r.bar < 0}
		for _, c := range r.cells[1:] {
			added.Cells = append(added.Cells, c.text)
		}
		p.Rows = append(p.Rows, added)
	}
	return p
}
