package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// firstSteps ends a shareable report with the start of the plan, as far as a summary holds it, in
// at most some lines.
func firstSteps(s summary.Summary, lines int) Section {
	p := s.Plan
	switch {
	case !hasAdvice(s):
		return Section{}
	case p == nil:
		return Paragraphs("There is no plan, because one of the summaries has none: make it again. `merge --levers` ranks its levers.")
	}
	m := moneyOf(s)
	net := orZero(p.Net)
	steps := plan.StepsOf(p)
	switch {
	case len(steps) == 0 && net > 0:
		return Paragraphs("The plan would save " + m.text(net) + ", by steps that only a later release knows.")
	case len(steps) == 0:
		// A summary does not say whether a step is held back.
		const ending = ", of those that are yours to change"
		return Paragraphs(whyNoSteps(s, ending) + " `session-replay plan` also looks at options and habits.")
	}

	// A sum can also hold steps that only a later release knows.
	const rounding = 1e-4
	listed, further := splitTop(steps, lines)
	rest := net
	for _, step := range listed {
		rest -= orZero(step.Net)
	}
	hasRest := len(further) > 0 || rest > rounding
	savings := savingsThatAddUp(m, listed, net, hasRest)

	c := adviceTable("What to change (modelled)", "Would save", steps)
	c.barsOnPageOnly = true
	for i, step := range listed {
		title := strconv.Itoa(i+1) + ". " + withAgent(step.Agent, stepInstruction(step).Title)
		c.addBarRow(orZero(step.Net), textCell(title), savings[i], m.rangeCell(step.Estimate))
	}
	if hasRest {
		c.addBarRow(rest, textCell("Further steps"), savings[len(listed)])
	}
	if c.hasTotal = len(c.rows) > 1; c.hasTotal {
		c.addRow(together(m, net, p.Baseline), savings[len(c.rows)], m.rangeCell(p.Estimate))
	}

	c.addAside(only(s.Merged > 1, "These add up each summary's own plan. ") + describeBaseline(m, p.Baseline) + whyBaselineDiffers(s, m.text))
	return c
}

// whyNoSteps is for a plan without steps. Ending closes the sentence that no setting would pay.
func whyNoSteps(s summary.Summary, ending string) string {
	if s.Caveats.RunTotals >= s.Requests {
		return "A total of `claude -p` has no single requests, so settings cannot be tried on it."
	}
	var known, few, untried, sentences []string
	for _, agent := range sortedKeys(orZero(s.Plan).Steps) {
		switch client := agent.Info().Settings; {
		case client == nil:
			untried = append(untried, agent.Info().Title)
		case client.Keys.Window == "":
			few = append(few, agent.Info().Title)
		default:
			known = append(known, agent.Info().Title)
		}
	}
	if len(few) > 0 {
		sentences = append(sentences, "None of the few settings of "+strings.Join(few, " and ")+" that can be tried would pay.")
	}
	if len(untried) > 0 {
		sentences = append(sentences, noSettingsKnown(untried...))
	}
	if len(sentences) == 0 {
		return "No setting would pay" + ending + "."
	}
	if len(known) > 0 {
		sentences = append(sentences, "No setting of "+strings.Join(known, " or ")+" would pay"+ending+".")
	}
	return strings.Join(sentences, " ")
}

func noSettingsKnown(titles ...string) string {
	return "No setting of " + strings.Join(titles, " or ") + " is known to save money, so none was tried."
}

func withAgent(agent agents.ID, title string) string {
	return agent.Info().Title + ": " + lowerFirst(title)
}

const rangeHeading = "90% range"

// adviceTable has columns for a title, a saving and, if any of the advice has one, a range.
func adviceTable(heading, saving string, advice []plan.Advice) Section {
	c := NewTable(heading, saving, only(slices.ContainsFunc(advice, plan.Advice.HasRange), rangeHeading))
	c.wholeNames = true
	return c
}

// together names the sum of some steps, with its share of the baseline unless the figures are shares themselves.
func together(m money, net, baseline summary.Dollars) cell {
	if !m.inDollars() {
		return textCell("Together")
	}
	return textCell("Together, " + Share(net, baseline) + " of " + m.text(baseline))
}

// savingsThatAddUp returns a cell for each step, one for the rest if hasRest is set, and one for their total.
func savingsThatAddUp(m money, steps []plan.Advice, total summary.Dollars, hasRest bool) []cell {
	var parts []summary.Dollars
	for _, step := range steps {
		parts = append(parts, orZero(step.Net))
	}
	var cells []cell
	for _, amount := range m.ranking(parts, total, 100, hasRest) {
		cells = append(cells, amount.cost.asSaving(amount.rounded))
	}
	return cells
}

// describeBaseline says what savings come off.
func describeBaseline(m money, baseline summary.Dollars) string {
	return "The same work would cost " + m.inWords(baseline) + onPresentSetup
}

const onPresentSetup = " with the present models, settings and prices."

// farFromBill is the share of a bill by which a baseline has to differ from it to need a reason.
const farFromBill = 0.1

// whyBaselineDiffers returns a sentence for each agent whose baseline is far from its bill,
// or whose steps would save more than the bill. Each starts with a space.
func whyBaselineDiffers(s summary.Summary, write func(summary.Dollars) string) string {
	p := s.Plan
	needsReason := func(bill, baseline, net summary.Dollars) bool {
		return net > bill || math.Abs(float64(baseline-bill)) > farFromBill*float64(bill)
	}
	if p.Baselines == nil && needsReason(s.Bill.Total, p.Baseline, orZero(p.Net)) {
		return " That differs from the bill, because models or prices have changed since the work was done."
	}
	var sentences string
	for _, agent := range sortedKeys(p.Baselines) {
		stages := p.Baselines[agent]
		var net summary.Dollars
		for _, step := range p.Steps[agent] {
			net += orZero(step.Net)
		}
		if needsReason(stages.Recorded, stages.PresentSetup, net) {
			sentences += " The bill for " + agent.Info().Title + " was " + write(stages.Recorded) + ", but " + describeStages(stages, write) + "."
		}
	}
	return sentences
}

// describeStages names each change that has moved a baseline by a noticeable part.
func describeStages(b summary.Baseline, write func(summary.Dollars) string) string {
	changes := []struct {
		cause string
		by    summary.Dollars
	}{
		{"new prices", b.TodaysRates - b.Recorded},
		{"the models that you have moved to since", b.PresentModels - b.TodaysRates},
		{"your present settings", b.PresentSetup - b.PresentModels},
	}
	var parts []string
	for _, change := range changes {
		noticeable := summary.Dollars(math.Abs(float64(b.PresentSetup-b.Recorded)) / 100)
		if change.by > noticeable {
			parts = append(parts, change.cause+" add "+write(change.by))
		} else if -change.by > noticeable {
			parts = append(parts, change.cause+" take off "+write(-change.by))
		}
	}
	return strings.Join(parts, ", and ")
}
