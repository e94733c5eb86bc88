package report

import (
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// efforts lists the rows of a view by effort, each with its thinking.
func (g groups) efforts() Section {
	all := orZero(g.view.Total.Thinking)
	// Billed tokens would give away a cost that is hidden.
	withRecorded, withEstimated := g.m.inDollars() && all.Recorded > 0, g.m.inDollars() && all.Estimated > 0
	c := g.newTable("Requests", "Cost", g.m.shareHeading(), only(g.m.inDollars(), "Output"),
		only(withRecorded, "Thinking"), only(withEstimated, "Estimated"))
	unlessNone := func(tokens int64) cell {
		if tokens == 0 {
			return dashCell
		}
		return tokensCell(tokens)
	}
	describeBlock := g.blockDescriber()
	for _, r := range rowsWithTotal(g.view, g.lines()) {
		bill, share := g.m.rowCells(r)
		thinking := orZero(r.Thinking)
		cells := g.cells(r, countCell(r.Requests), bill, share, tokensCell(r.Usage.Output), unlessNone(thinking.Recorded), unlessNone(thinking.Estimated))
		c.addRow(cells...).note = describeBlock(r)
	}
	g.explainBlocks(&c)
	var notes phrases
	notes.addIf(withRecorded, "Thinking is the part of the output that is recorded as such.")
	notes.addIf(withEstimated, "Estimated is the thinking that has no count: a response's output, less its words and calls.")
	notes.addIf(g.m.inDollars() && all.Unsplit > 0, "In "+Short(all.Unsplit)+" tokens of output, thinking cannot be told from answers.")
	if len(notes) > 0 {
		c.addAside(strings.Join(notes, " "))
	}
	g.explainEfforts(&c)
	return c
}

// thinkingSentence follows the attribution, if thinking is a large part of the bill.
func thinkingSentence(s summary.Summary) Section {
	const smallestShare = 0.05
	m, thinking := moneyOf(s), orZero(s.Thinking)
	hasBoth := thinking.Recorded > 0 && thinking.Estimated > 0
	var parts phrases
	parts.addIf(thinking.Recorded > 0, only(hasBoth, m.text(thinking.Recorded)+" ")+"recorded")
	parts.addIf(thinking.Estimated > 0, only(hasBoth, "the rest ")+"estimated")
	c := Paragraphs("Thinking makes up " + m.text(thinking.Recorded+thinking.Estimated) + " (" + strings.Join(parts, ", ") + ").")
	c.Continues = true
	return when(len(parts) > 0 && thinking.Recorded+thinking.Estimated >= smallestShare*s.Bill.Total, c)
}

// explainEfforts says what the groups of a view by effort mean that are no levels.
func (g groups) explainEfforts(c *Section) {
	has := func(effort sessions.Effort) bool {
		return slices.ContainsFunc(g.view.Rows, func(r profile.Row) bool { return g.groupUnder(profile.ByEffort, r) == effort.String() })
	}
	var notes phrases
	notes.addIf(has(sessions.DefaultEffort), "The effort is default where none was chosen, and the model's own is not recorded.")
	notes.addIf(has(sessions.UnknownEffort), "The effort is unknown where the agent did not record it, as older versions do not.")
	if len(notes) > 0 {
		c.addAside(strings.Join(notes, " "))
	}
}

// lowerEffortInstruction says what the option's figure assumes, and what is known of its cost in quality.
func lowerEffortInstruction(a plan.Advice) instruction {
	client := a.Agent.Settings()
	title := "Effort " + a.Effort.String() + ", not " + a.OldEffort.String()
	spared := client.Efforts.Spared(a.OldEffort, a.OldEffort, a.Effort)
	detail := "Assumes " + wholePercent(spared) + " less thinking. "
	study := client.Study
	from := a.OldEffort
	if study.Solved[from] == 0 {
		from-- // The study has no figure for the highest level.
	}
	if study.Solved[a.Effort] == 0 {
		return instruction{Title: title, Detail: detail + noStudy}
	}
	return instruction{Title: title, Detail: detail + fmt.Sprintf("%s solved %.1f%% of tasks at %s, %.1f%% at %s (%s).",
		study.Model, study.Solved[a.Effort], a.Effort, study.Solved[from], from, study.Source)}
}

const noStudy = "We know of no published figure for the quality."

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func cheaperLineInstruction(a plan.Advice) instruction {
	client := a.Agent.Settings()
	details := phrases{"Assumes the same work. " + describeLines(client.Study)}
	details.addIf(a.Window > 0, "It is kept compacting at "+Count(a.Window)+" tokens.")
	return instruction{Title: "Use " + a.Model.String() + ", a cheaper family", Detail: strings.Join(details, " ")}
}

func describeLines(study sessions.Study) string {
	if study.Source == "" {
		return noStudy
	}
	return fmt.Sprintf("%s solved %.1f%% of tasks, %s %.1f%% (%s).",
		study.Lines[1].Model, study.Lines[1].Solved, study.Lines[0].Model, study.Lines[0].Solved, study.Source)
}

// describeEfforts gives the range of what one level down is assumed to spare, and a study's results.
func describeEfforts(client *sessions.Settings) string {
	var spared []float64
	var solved []string
	for _, level := range slices.Backward(sortedKeys(client.Efforts.Thinking)) {
		if lower := client.Efforts.Below(level); lower != sessions.UnknownEffort {
			spared = append(spared, client.Efforts.Spared(level, level, lower))
		}
		if percent := client.Study.Solved[level]; percent > 0 {
			solved = append(solved, fmt.Sprintf("%.1f%% at %s", percent, level))
		}
	}
	text := strings.Join(slices.Compact([]string{wholePercent(slices.Min(spared)), wholePercent(slices.Max(spared))}), " to ")
	text = "assumes " + text + " less thinking. "
	if len(solved) == 0 {
		return text + noStudy
	}
	return text + client.Study.Model + " solved " + strings.Join(solved, ", ") + " (" + client.Study.Source + ")."
}

// forEachAgent returns a sentence for each agent that was used and has a setting for the effort.
func (w wording) forEachAgent(describe func(*sessions.Settings) string) (text string) {
	for _, agent := range w.agents {
		if client := agent.Settings(); len(client.Efforts.Thinking) > 0 {
			text += " " + agent.Info().Title + ": " + describe(client)
		}
	}
	return text
}

func describeLowerEffort(w wording) string {
	return "Go one level down, so that less thinking is written and carried." + w.forEachAgent(describeEfforts)
}

func describeCheaperLine(w wording) string {
	return "Move the most capable family's requests to the next cheaper one, as from Fable to Opus or from astra to sol." +
		w.forEachAgent(func(c *sessions.Settings) string { return describeLines(c.Study) })
}
