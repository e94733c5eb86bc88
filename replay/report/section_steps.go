package report

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// firstSteps is how many rows of steps the overview has.
const firstSteps = 3

// whyNoSteps is for a plan without steps.
func (in input) whyNoSteps() string {
	if in.summary.Caveats.RunTotals >= in.summary.Requests {
		return "A total of `claude -p` has no single requests, so settings cannot be tried on it."
	}
	return "No setting would pay: leave them as they are."
}

// firstStepsSection ends a shareable report with the start of the plan.
func firstStepsSection(in input) content {
	var c content
	p := in.summary.Plan
	if p == nil {
		c.addNote("There is no plan, because a summary of the first release has none: export it again. `merge --levers` ranks its levers.")
		return c
	}
	steps := plan.StepsOf(p)
	if len(steps) == 0 && orZero(p.Net) > 0 {
		c.addNote("The plan would save " + in.money(*p.Net) + ", by steps that only a later release knows.")
		return c
	}
	if len(steps) == 0 {
		c.addNote(in.whyNoSteps() + " `session-replay plan` also looks at options and habits.")
		return c
	}
	basis := "The savings come off "
	if in.summary.Merged > 1 {
		basis = "These sums of each summary's own plan come off "
	}
	basis += in.money(p.Baseline) + ": " + baselineMeans + in.whyBaselineDiffers(in.money)
	if slices.ContainsFunc(steps, func(step plan.Advice) bool { return step.HasRange() }) {
		basis += " The range allows for how much sessions vary."
	}
	c.title = in.textOrPage("", "What to change")
	c.certainty = modelled
	c.lead = basis + " The command session-replay plan has the lines to paste."
	c.wide = true
	c.barsOnPageOnly = true
	c.columns = adviceColumns(in.textOrPage("What to change (modelled)", "Step"), "Would save", steps)
	shown := steps
	if in.report != page && len(steps) > firstSteps {
		shown = steps[:firstSteps-1]
	}
	// A sum can also hold steps that only a later release knows.
	const rounding = 1e-4
	rest := orZero(p.Net)
	for _, step := range shown {
		rest -= orZero(step.Net)
	}
	hasRest := len(shown) < len(steps) || rest > rounding
	savings := in.savingsThatAddUp(shown, orZero(p.Net), hasRest)
	for i, step := range shown {
		title := strconv.Itoa(i+1) + ". " + step.Agent.Info().Title + ": " + lowerFirst(stepInstruction(step, "").Title)
		c.addBarRow(float64(orZero(step.Net)), textCell(title), savings[i], in.rangeCell(step.Estimate))
	}
	if hasRest {
		c.addBarRow(float64(rest), textCell("Further steps"), savings[len(shown)], cell{})
	}
	if len(savings) > 2 {
		c.addRow(textCell(together(orZero(p.Net), p.Baseline)), savings[len(savings)-1], in.rangeCell(p.Estimate))
	}
	c.addAside(basis)
	return c
}

func together(net, baseline summary.Dollars) string {
	return "Together, " + LayoutShare(net, baseline) + " of the baseline"
}

// savingsThatAddUp returns a cell for each step, one for the rest if hasRest is set, and one for their total.
func (in input) savingsThatAddUp(steps []plan.Advice, total summary.Dollars, hasRest bool) []cell {
	var parts []float64
	for _, step := range steps {
		parts = append(parts, float64(orZero(step.Net)))
	}
	var cells []cell
	for _, amount := range RoundedParts(parts, total, hasRest) {
		c := in.savingCell(amount.Cost)
		c.text = FixedDollars(amount.Cost, amount.Decimals)
		if !in.inDollars() {
			c.text = LayoutShare(amount.Percent, 100)
		}
		cells = append(cells, c)
	}
	return cells
}

const baselineMeans = "the same work on your present set-up, at today's prices."

// farFromBill is the share of a bill by which a baseline has to differ from it to need a reason.
const farFromBill = 0.1

// whyBaselineDiffers returns a sentence for each agent whose baseline is far from its bill,
// or whose steps would save more than the bill. Each starts with a space.
func (in input) whyBaselineDiffers(money func(summary.Dollars) string) string {
	p := in.summary.Plan
	needsReason := func(bill, baseline, net summary.Dollars) bool {
		return net > bill || math.Abs(float64(baseline-bill)) > farFromBill*float64(bill)
	}
	if p.Baselines == nil && needsReason(in.summary.Bill.Total, p.Baseline, orZero(p.Net)) {
		return " That differs from the bill, because models or prices have changed since the work was done."
	}
	var sentences string
	for _, agent := range slices.Sorted(maps.Keys(p.Baselines)) {
		stages := p.Baselines[agent]
		var net summary.Dollars
		for _, step := range p.Steps[agent] {
			net += orZero(step.Net)
		}
		if needsReason(stages.Recorded, stages.PresentSetup, net) {
			sentences += " The bill for " + agent.Info().Title + " was " + money(stages.Recorded) + ", but " + describeStages(stages, money) + "."
		}
	}
	return sentences
}

// describeStages names each change that has moved a baseline by a noticeable part.
func describeStages(b summary.Baseline, money func(summary.Dollars) string) string {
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
			parts = append(parts, change.cause+" add "+money(change.by))
		} else if -change.by > noticeable {
			parts = append(parts, change.cause+" take off "+money(-change.by))
		}
	}
	return strings.Join(parts, ", and ")
}

// adviceColumns are those of estimateCells. The range is hidden if no row has one.
func adviceColumns(first, saving string, advice []plan.Advice) []column {
	hasRange := false
	for _, a := range advice {
		hasRange = hasRange || a.HasRange()
	}
	return []column{{heading: first}, {heading: saving}, {heading: "90% range", hidden: !hasRange}}
}

func (in input) estimateCells(title string, e summary.Estimate) []cell {
	return []cell{textCell(title), in.savingCell(orZero(e.Net)), in.rangeCell(e)}
}

// rangeCell rounds a range more than its figure, since its ends are less exact.
func (in input) rangeCell(e summary.Estimate) cell {
	switch {
	case !e.HasRange() || *e.Low == 0 && *e.High == 0:
		return cell{text: "-"}
	case in.inDollars() && *e.High-*e.Low >= 10:
		return cell{text: FixedDollars(*e.Low, 0) + " to " + FixedDollars(*e.High, 0)}
	}
	return cell{text: in.money(*e.Low) + " to " + in.money(*e.High)}
}

// lowerFirst lets a title, which starts with an ASCII letter, follow a colon.
func lowerFirst(title string) string { return strings.ToLower(title[:1]) + title[1:] }
