package report

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/replay/plan"
	"session-replay/sessions"
)

var unusedHeadings = []struct {
	kind    plan.UnusedKind
	heading string
}{{plan.UnusedTool, "Tools"}, {plan.UnusedSkill, "Skills"}, {plan.UnusedPlugin, "Plugins"}, {plan.UnusedServer, "MCP servers"}}

// trimInstruction words the step that turns off what is never used.
func trimInstruction(a plan.Advice) instruction {
	in := instruction{Title: leverTitle(a.Lever), Detail: "What it turns off was never used in at least " + inWords(plan.EnoughHistory) + "."}
	isSkill := func(u plan.UnusedCost) bool { return u.Kind == plan.UnusedSkill }
	if slices.ContainsFunc(a.UnusedCosts, isSkill) {
		in.Detail += " You can still call a skill by typing its name."
	}
	if slices.ContainsFunc(a.Unused, func(name string) bool { return isSkillList(a, name) }) {
		in.Detail += " One that you install later is not listed either."
	}
	if len(a.Edits) == 0 {
		in.Detail += " The export does not name them all. For the lines to paste, run plan where the sessions were made."
	} else {
		in.Undo = "take out what you added"
	}
	return in
}

// isSkillList reports whether one of the things that a step turns off is the whole list of skills.
func isSkillList(a plan.Advice, name string) bool {
	return slices.ContainsFunc(a.Agent.Settings().Trimming.Switches, func(s sessions.Switch) bool { return s.ListsSkills && s.Name == name })
}

// unusedWithCosts names each thing that a step turns off, in a sentence for each kind.
func unusedWithCosts(a plan.Advice, m money) (sentences string) {
	for _, group := range unusedHeadings {
		var named []string
		for _, u := range a.UnusedCosts {
			if u.Kind == group.kind {
				named = append(named, cmp.Or(only(isSkillList(a, u.Name), "the whole list"), Printable(u.Name))+" "+m.text(u.Net))
			}
		}
		if len(named) > 0 {
			sentences += " " + group.heading + ": " + strings.Join(named, ", ") + "."
		}
	}
	return sentences
}

func inWords(h plan.History) string {
	return Plural(h.Sessions, "session") + " over " + Plural(h.Days, "day")
}

// historyNeeded says for which agents it is too early to tell what is never used, if for any.
func historyNeeded(p *plan.Plan) []string {
	var soFar []string
	for _, basis := range p.Agents {
		switch h := basis.UnusedSoFar; {
		case h == nil:
		case h.Sessions == 0:
			soFar = append(soFar, basis.Agent.Info().Title+" has none")
		default:
			soFar = append(soFar, basis.Agent.Info().Title+" has "+inWords(*h))
		}
	}
	if len(soFar) == 0 {
		return nil
	}
	return []string{"Trimming the start-up prompt takes " + inWords(plan.EnoughHistory) + " that record it: " + strings.Join(soFar, ", ") + "."}
}
