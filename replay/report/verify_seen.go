package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// settingTitles name the setting that each lever stands for.
var settingTitles = map[summary.Lever]string{
	summary.NewerModel:     "Model",
	summary.SubagentModel:  "Subagents' model",
	summary.LowerEffort:    "Effort",
	summary.TTL5m:          "Cache",
	summary.CompactEarlier: "Compacts at",
	summary.OutputCap:      "Shell output cap",
	summary.Compress:       "Hook",
	summary.TrimPrefix:     "Start-up prompt",
}

// describeValue gives a value of a lever's setting in a few words.
func describeValue(lever summary.Lever, s plan.Setting) string {
	switch lever {
	case summary.NewerModel, summary.CheaperLine, summary.SubagentModel:
		return s.Model.String()
	case summary.LowerEffort:
		return s.Effort.String()
	case summary.TTL5m, summary.TTL1h:
		return strconv.Itoa(s.Minutes) + " minutes"
	case summary.OutputCap:
		return describeCap(s) + " tokens"
	case summary.Compress:
		return map[[2]bool]string{{}: "no hook", {true}: "lossless", {true, true}: "cutting"}[[2]bool{s.Hook, s.Cuts}]
	}
	return describeSize(s.Tokens, s) + " tokens"
}

// bothSides shows what the largest few projects had before the change and since.
func bothSides(v *plan.Verification, projects map[string]string) (sections []Section) {
	const mostProjects, mostValues = 3, 4
	for _, sides := range first(v.Seen, mostProjects) {
		c := NewTable("Setting", "Before: "+Plural(sides.Earlier, "session"), "Since: "+Plural(sides.Later, "session"))
		c.Title = placeOf(sides.Agent, sides.Project, projects)
		c.nameColumns = 3
		for _, seen := range sides.Settings {
			value := func(values []plan.Setting, i int) string {
				switch {
				case i < len(values):
					return describeValue(seen.Lever, values[i]) + " in " + Count(values[i].Sessions)
				case i == 0:
					return "not shown"
				}
				return ""
			}
			for i := range min(mostValues, max(len(seen.Before), len(seen.After))) {
				c.AddTexts(only(i == 0, settingTitles[seen.Lever]), value(seen.Before, i), value(seen.After, i))
			}
		}
		sections = append(sections, when(len(c.rows) > 0, c))
	}
	more := len(v.Seen) - mostProjects
	notes := Section{Continues: true}
	notes.addAside(`Each value has the sessions that show it. With "over", a limit was never reached.` +
		only(more > 0, " --json also has "+Plural(more, "smaller project")+"."))
	return append(sections, when(len(v.Seen) > 0, notes))
}

// whyUnseen says what the sessions since an apply show in place of one of its changes.
func whyUnseen(c plan.Change) string {
	if c.After.Showing == 0 {
		return "Not seen yet: no session since shows this setting either way."
	}
	var instead []string
	for _, value := range c.Instead {
		instead = append(instead, describeValue(c.Lever, value)+only(len(c.Instead) > 1, " in "+Count(value.Sessions)))
	}
	text := "Not seen in " + Plural(c.After.Showing, "session")
	if len(instead) > 0 {
		text += ", which show" + only(c.After.Showing == 1, "s") + " " + strings.Join(instead, ", ")
	}
	return text + "."
}

// measureTitles name what a Measure counts. That of a habit is for a hundred requests.
var measureTitles = map[summary.Lever]string{
	summary.LowerEffort:   "Tokens of thinking per request",
	summary.Polling:       "Waits per 100 requests",
	summary.FailedCalls:   "Failed calls per 100 requests",
	summary.NoisyCommands: "Noisy results per 100 requests",
	summary.WholeReads:    "Large whole reads per 100 requests",
	summary.BatchEdits:    "Unbatched edits per 100 requests",
	summary.ToolLoading:   "Late tool loads per 100 requests",
}

// worthShowing returns the measures that text has. Habits that nobody asked about are only
// there if they have clearly changed, or else those of the largest project if nothing has.
func worthShowing(v *plan.Verification) []plan.Change {
	return slices.DeleteFunc(slices.Clone(v.Measured), func(c plan.Change) bool {
		isAskedAbout := v.IsApply || c.Lever == summary.LowerEffort
		isAllThereIs := !foundChange(v) && len(v.Seen) > 0 && c.Agent == v.Seen[0].Agent && c.Project == v.Seen[0].Project
		return !isAskedAbout && !c.Measure.IsClear && (!isAllThereIs || hasTooFewSessions(c.Measure))
	})
}

// measures compares what the changes that cannot be replayed have aimed at.
func measures(m money, v *plan.Verification, projects map[string]string) Section {
	c := NewTable("Measure", "Before", "Since")
	c.Title = "Compared, since they cannot be replayed"
	rate := func(value float64, sessions int64) cell {
		switch {
		case sessions == 0:
			return dashCell
		case value >= 99.95:
			return textCell(Count(int64(math.Round(value))))
		}
		return textCell(fmt.Sprintf("%.1f", value))
	}
	for _, change := range worthShowing(v) {
		measure := change.Measure
		title := measureTitles[change.Lever] + only(measure.IsEstimated, " (estimated)")
		added := c.addRow(textCell(title), rate(measure.Before, measure.SessionsBefore), rate(measure.After, measure.SessionsAfter))
		added.group = placeOf(change.Agent, change.Project, projects)
		var note phrases
		note.addIf(change.Lever == summary.LowerEffort, "Effort "+change.After.Effort.String()+" in "+Count(change.After.Sessions)+
			" of "+Plural(change.After.Showing, "session")+", was "+change.Before.Effort.String()+".")
		note = append(note, verdict(measure))
		note.addIf(measure.IsClear && measure.HasOtherModel, "The model changed too.")
		if change.Promised != nil {
			note = append(note, "Promised: "+only(change.Lever != summary.LowerEffort, "at most ")+m.text(*change.Promised)+".")
		}
		added.note = strings.Join(note, " ")
	}
	c.addAside("These compare different work, so other tasks can move them too.")
	return when(len(c.rows) > 0, c)
}

func hasTooFewSessions(m *plan.Measure) bool {
	return min(m.SessionsBefore, m.SessionsAfter) < summary.MinSessionsForRange
}

func verdict(m *plan.Measure) string {
	signed := func(share float64) string { return fmt.Sprintf("%+.0f%%", 100*share) }
	switch {
	case hasTooFewSessions(m):
		return "Cannot tell yet: that takes five sessions on each side, and there are " + Count(m.SessionsBefore) + " and " + Count(m.SessionsAfter) + "."
	case m.Low == nil:
		return "Cannot tell: there was none before."
	case !m.IsClear:
		return "Cannot tell yet: the 90% range, " + signed(*m.Low) + " to " + signed(*m.High) + ", includes zero."
	}
	change := m.After/m.Before - 1
	return map[bool]string{true: "Fell", false: "Rose"}[change < 0] + " by " + wholePercent(math.Abs(change)) +
		" (90% range: " + signed(*m.Low) + " to " + signed(*m.High) + ")."
}

// sinceApply is the line of the default report. It is shareable, as a Progress has only numbers.
func sinceApply(m money, bill summary.Dollars, p *plan.Progress) Section {
	if p == nil {
		return Section{}
	}
	inUnit := func(amount summary.Dollars) string {
		if !m.inDollars() && bill > 0 {
			amount *= 100 / bill
		}
		return m.text(amount)
	}
	var result string
	switch {
	case p.Sessions == 0:
		return Paragraphs("Since apply: no new session yet.")
	case p.IsPriced && p.Saved <= -smallestLoss:
		result = inUnit(-p.Saved) + " lost, " + inUnit(p.Promised) + " promised"
	case p.IsPriced:
		result = inUnit(p.Saved) + " saved, " + inUnit(p.Promised) + " promised"
	default:
		result = Plural(p.Sessions, "session") + only(p.Unseen == 0, ", and no figure yet")
	}
	if p.Unseen > 0 {
		result += ", " + Plural(p.Unseen, "change") + " not seen"
	}
	return Paragraphs("Since apply: " + result + ". See verify.")
}
