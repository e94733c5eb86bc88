package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// panelRows is the most rows that a ranking has on the page.
const panelRows = 8

func trendPanel(s summary.Summary) panel {
	if !hasTrend(s) {
		return panel{}
	}
	c := trendChart(s, 1)
	p := panel{Title: "Over time", Certainty: recorded, Lead: trendSentence(s)}
	for _, period := range c.chart.points {
		p.Periods = append(p.Periods, panelRow{Name: period.label, Bar: barLength(period.height, 1)})
	}
	p.Notes = append([]string{"Each column is " + periodLength(s.Trend) + ", and the latest is on the right."}, c.texts()...)
	return p
}

// texts returns the notes of a section.
func (s Section) texts() (texts []string) {
	for _, n := range s.notes {
		texts = append(texts, n.text)
	}
	return texts
}

func agentsPanel(s summary.Summary) panel {
	rows, _ := agentRows(s)
	p := panel{Title: "By which agents", Certainty: recorded}
	if slices.ContainsFunc(rows, func(r agentRow) bool { return r.Spend == nil && (r.Bill == nil || moneyOf(s).isLeftOut()) }) {
		var titles []string
		for _, r := range rows {
			titles = append(titles, agentTitle(r.Key))
		}
		return panel{Title: p.Title, Lead: strings.Join(titles, " and ") + ". A summary from an older release does not say how much each one did."}
	}
	for i := range rows {
		rows[i].Key = agentTitle(rows[i].Key)
	}
	return p.with("Agent", spenders(moneyOf(s), rows))
}

// otherModels is the key of those that the built-in price table lacks.
var otherModels = cost.Name{}.String()

// modelRows ranks the models by their cost or, without a bill, by their requests.
func modelRows(s summary.Summary) []profile.Row {
	view, _ := profile.ViewOfSummary(s, profile.ByModel) // every summary has this view
	if !hasBill(s) {
		slices.SortStableFunc(view.Rows, func(a, b profile.Row) int { return cmp.Compare(b.Requests, a.Requests) })
	}
	return view.Rows
}

// modelsPanel names every model, and has a row for each of the most expensive.
func modelsPanel(s summary.Summary) panel {
	var rows []agentRow
	for _, r := range topRows(modelRows(s), panelRows) {
		rows = append(rows, agentRow{Row: r, Bill: &r.Bill.Total})
	}
	t := spenders(moneyOf(s), rows)
	if _, rest := splitTop(modelRows(s), panelRows); len(rest) > 0 {
		var names []string
		for _, r := range rest {
			names = append(names, r.Key)
		}
		t.rows[len(t.rows)-1].note = strings.Join(names, ", ")
	}
	p := panel{Title: "With which models", Certainty: recorded}
	if _, hasOthers := s.ByModel[cost.Name{}]; hasOthers {
		p.Notes = []string{"Only the models of the built-in price table are named. The rest are “" + otherModels + "”."}
	}
	return p.with("Model", t)
}

// spenders divides the requests and the bill among some rows. Without a bill, the bars are the requests'.
func spenders(m money, rows []agentRow) table {
	hasRequests := !slices.ContainsFunc(rows, func(r agentRow) bool { return r.Spend == nil })
	t := table{headings: []string{"", only(hasRequests, "Requests"), only(!m.isLeftOut(), "Cost"), only(m.bill > 0, m.shareHeading())}}
	var bills []summary.Dollars
	for _, r := range rows {
		bills = append(bills, orZero(r.Bill))
	}
	costs, shares := m.partCells(bills, m.bill), shareCells(bills, m.bill, m.bill)
	for i, r := range rows {
		if r.Spend != nil && r.IsUnpriced() {
			costs[i], shares[i] = m.billCells(0, true)
		}
		requests := orZero(r.Spend).Requests
		added := t.addBarRow(bills[i], textCell(r.Key), countCell(requests), withUnknown(costs[i], r.Row), shares[i])
		if m.bill == 0 {
			added.bar = float64(requests)
		}
	}
	return t
}

// sourcesPanel says what the bill paid for. Where tool results were not read, that is the kinds of token.
func sourcesPanel(s summary.Summary) panel {
	const title = "On what"
	if !hasAttribution(s) {
		return tokenKinds(s, title)
	}
	notes := map[string]string{}
	for source, note := range sourceNotes {
		notes[sourceTitle(s, source)] = note
	}
	t := attribution(s, panelRows).table
	for i, r := range t.rows {
		t.rows[i].note = notes[r.cells[0].text]
	}
	const lead = "An agent sends its whole conversation to the model again with every request. " +
		"So whatever enters a conversation is paid for many times."
	return panel{Title: title, Certainty: estimated, Lead: lead}.with("Part of the conversation", t)
}

func billingPanel(s summary.Summary) panel {
	return when(hasAttribution(s), tokenKinds(s, "How it was billed"))
}

func tokenKinds(s summary.Summary, title string) panel {
	t := billTable(moneyOf(s), "", billPartTitles, billParts(s.Bill)).table
	for i := range t.rows {
		t.rows[i].note = billPartNotes[i]
	}
	const lead = "Vendors charge by the token, which is a piece of a word. They keep recent conversations in a cache."
	return when(hasBill(s), panel{Title: title, Certainty: recorded, Lead: lead}.with("Kind of token", t))
}

// advicePanel has every step of the plan, or says why there is none.
func advicePanel(s summary.Summary) panel {
	p := panel{Title: "What to change"}
	switch {
	case s.Requests == 0:
		return panel{}
	case moneyOf(s).isLeftOut():
		p.Lead = "These figures have no costs, so no saving can be worked out."
	case !hasBill(s):
		p.Lead = "No request has a price above zero, so no saving can be worked out."
	case !hasAdvice(s):
		p.Lead = "Advice needs the tool results, and these figures have only the bill. It takes a run without `--bill-only`."
	case s.Plan == nil:
		return leversPanel(s, p)
	default:
		return stepsPanel(s, p)
	}
	return p
}

func stepsPanel(s summary.Summary, p panel) panel {
	c := firstSteps(s, math.MaxInt)
	p.Notes = c.texts()
	if len(c.rows) == 0 {
		return panel{Title: p.Title, Lead: strings.Join(p.Notes, " ")}
	}
	steps := plan.StepsOf(s.Plan)
	for i, step := range steps {
		c.rows[i].note = stepNotes[step.Lever]
	}
	p.Certainty = modelled
	p.Lead = only(len(steps) > 1, "Each change's saving is what it adds to those above it, so the savings add up.")
	if slices.ContainsFunc(steps, plan.Advice.HasRange) {
		p.Notes = append(p.Notes, "The range allows for how much sessions vary.")
	}
	p.Notes = append(p.Notes, "Whether the answers would be as good is not measured. "+
		"Whoever runs the agents gets the exact settings from `session-replay plan`.")
	return p.with("Change", c.table)
}

// leversPanel is for a summary of the first release, whose levers are all its advice.
func leversPanel(s summary.Summary, p panel) panel {
	m := moneyOf(s)
	t := table{headings: []string{"", "Would save"}}
	for _, lever := range rankLevers(s, m.text) {
		if lever.Best() > 0 && !lever.IsPrice && len(t.rows) < panelRows {
			t.addBarRow(lever.Best(), textCell(lever.Title), m.cell(lever.Best())).note = lever.How
		}
	}
	if len(t.rows) == 0 {
		p.Lead = "No change that was tried would save money."
		return p
	}
	p.Certainty = modelled
	p.Lead = "Each change was tried alone, so do not add the savings up."
	p.Notes = []string{describeRework(s)}
	return p.with("Change", t)
}

// whatIfPanel starts with the bill as it was, so that the other bars have something to be compared with.
func whatIfPanel(s summary.Summary) panel {
	m := moneyOf(s)
	t := table{headings: []string{"", "Would cost", "Change"}}
	t.addBarRow(m.bill, textCell("As it was"), m.cell(m.bill))
	for _, model := range cheapestModels(s) {
		whatIf := s.WhatIf[model]
		added := t.addBarRow(whatIf.Rescaled, textCell(model.String()), m.cell(whatIf.Rescaled), changeCell(whatIf.Rescaled, m.bill))
		if count := orZero(whatIf.OverWindow); count > 0 {
			added.note = Plural(count, "request") + " would be too long for it."
		}
	}
	const lead = "The same requests at another model's current prices, counted in that model's own tokens. " +
		"Whether it would do the work as well is not known."
	return when(len(s.WhatIf) > 0, panel{Title: "On another model", Certainty: modelled, Lead: lead}.with("Model", t))
}

// resultsPanel ranks the kinds of tool result by their cost or, without a bill, by their size.
func resultsPanel(s summary.Summary) panel {
	m := moneyOf(s)
	t := table{headings: []string{"", "Tokens", "Repeated", only(hasBill(s), "Cost")}}
	rows := categoryRows(s)
	if !hasBill(s) {
		slices.SortStableFunc(rows, func(a, b profile.Row) int { return cmp.Compare(b.Tokens, a.Tokens) })
	}
	for _, r := range topRows(rows, panelRows) {
		added := t.addBarRow(r.Cost, textCell(r.Key), tokensCell(r.Tokens), shareCell(r.RepeatTokens, r.Tokens), m.costCell(r.Cost, r.IsUnpriced()))
		if !hasBill(s) {
			added.bar = float64(r.Tokens)
		}
	}
	p := panel{Title: "Which tool results", Certainty: estimated, Lead: "What the agents' tools gave back, by the kind of tool."}
	p.Notes = []string{"Tokens are pieces of words, counted once here. Repeated is the share that the same session had already been given."}
	p.Notes = append(p.Notes, hookSaving(s).texts()...)
	return p.with("Tool", t)
}

func missesPanel(s summary.Summary) panel {
	m := moneyOf(s)
	t := table{headings: []string{"", "Times", "Extra cost"}}
	causes, total := missesByCause(s)
	listed, rest := splitTop(causes, panelRows/2)
	if len(rest) > 0 {
		sum := causeMisses{title: Count(len(rest)) + " more"}
		for _, cause := range rest {
			sum.all.Count += cause.all.Count
			sum.all.Cost += cause.all.Cost
		}
		listed = append(listed, sum)
	}
	for _, cause := range listed {
		t.addBarRow(cause.all.Cost, textCell(cause.title), countCell(cause.all.Count), m.cell(cause.all.Cost))
	}
	lead := "A conversation that is not found in the cache is paid for afresh. That added " + m.inWords(total) +
		", which the figures above include."
	return when(hasBill(s) && total > 0, panel{Title: "When the cache was missed", Certainty: estimated, Lead: lead}.with("Cause", t))
}

func modelCheckPanel(s summary.Summary) panel {
	return panel{Lead: modelCheckNote}.with("Agent", modelCheck(s).table)
}
