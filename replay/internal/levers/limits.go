package levers

import (
	"slices"
	"strings"

	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/layout"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Limits returns, as sentences, what a plan rests on and what it cannot promise.
func Limits(advice *plan.Plan) []string {
	sentences := []string{}
	for _, basis := range advice.Agents {
		sentences = append(sentences, limitsOf(basis, advice)...)
	}
	if len(advice.Steps)+len(advice.Options) > 0 {
		sentences = append(sentences, qualityUnseen)
	}
	return sentences
}

// MainLimits returns the few of those limits that a reader needs in order to follow the plan, in short.
func MainLimits(advice *plan.Plan) []string {
	var sentences, few []string
	for _, basis := range advice.Agents {
		if basis.Sessions < summary.MinSessionsForRange {
			few = append(few, basis.Agent.Traits().Title)
		}
	}
	if len(few) > 0 {
		sentences = append(sentences, "Under five sessions of "+strings.Join(few, " and of ")+": no range, and no step that causes rework.")
	}
	if slices.ContainsFunc(advice.Steps, func(a plan.Advice) bool { return a.Lever == summary.NewerModel }) {
		sentences = append(sentences, "A project's own settings override yours.")
	}
	if len(advice.Steps)+len(advice.Options) > 0 {
		sentences = append(sentences, qualityUnseen)
	}
	return sentences
}

func limitsOf(basis plan.Basis, advice *plan.Plan) []string {
	var sentences []string
	agent := basis.Agent.Traits().Title
	find := func(all []plan.Advice, lever summary.Lever) (plan.Advice, bool) {
		i := slices.IndexFunc(all, func(a plan.Advice) bool { return a.Agent == basis.Agent && a.Lever == lever })
		if i < 0 {
			return plan.Advice{}, false
		}
		return all[i], true
	}
	if basis.Sessions < summary.MinSessionsForRange {
		sentences = append(sentences, agent+" has only "+layout.Plural(basis.Sessions, "session")+
			" here. With fewer than five there is no range, and no step that causes rework is recommended.")
	}
	_, compacts := find(advice.Steps, summary.CompactEarlier)
	if newer, ok := find(advice.Steps, summary.NewerModel); ok {
		sentences = append(sentences, limitsOfNewerModel(newer)...)
	}
	if _, atBreaks := find(advice.Habits, summary.CompactBeforeBreak); compacts || atBreaks {
		sentences = append(sentences, ReworkSource(basis.Agent, basis.Compactions))
	}
	if !basis.TakesHook {
		sentences = append(sentences, agent+" has no safe hook to compress output with.")
	}
	return sentences
}

func limitsOfNewerModel(step plan.Advice) []string {
	sentences := []string{
		clients.Of(step.Agent).ModelCaveat,
		"A new model starts at its own default effort, and is taken to write as much as the old one.",
	}
	isOurReading := false
	for old := range step.Replaces {
		m := modelNamed(old)
		isOurReading = isOurReading || m != nil && !strings.Contains(m.ID, m.Line.String())
	}
	if isOurReading {
		sentences = append(sentences, "Which line an older GPT model belongs to is our reading.")
	}
	return sentences
}

// ReworkSource says where the cost of an agent's compactions comes from.
func ReworkSource(agent agents.ID, measuredOn int64) string {
	if measuredOn == 0 {
		return "A compaction's rework in " + agent.Traits().Title + " is the mean of public sessions, as these have fewer than ten."
	}
	return "A compaction's rework in " + agent.Traits().Title + " is measured on " + layout.Count(measuredOn) +
		" of your own; a summary call that is not logged has the usual size."
}
