package report

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// instruction is one piece of a plan's advice in words.
type instruction struct {
	// Title says what to do, in a few words. Detail, which may be empty, says more.
	Title, Detail string
	// Undo says how to switch it off again. A habit has none.
	Undo string
}

// stepInstruction words a step.
func stepInstruction(a plan.Advice) instruction {
	client := a.Agent.Settings()
	in := instruction{Title: leverTitle(a.Lever)}
	switch a.Lever {
	case summary.NewerModel:
		in = newerModelInstruction(a)
	case summary.TrimPrefix:
		in = trimInstruction(a)
	case summary.CompactEarlier:
		if a.Window > 0 {
			in.Title = "Compact at " + Count(a.Window) + " tokens"
			if margin := client.WindowMargin(); margin > 0 {
				in.Detail = "The agent compacts " + Count(margin) + " tokens early, so the setting is that much higher."
			}
		}
	case summary.TTL5m, summary.TTL1h:
		if !a.Threads.Subagents {
			in.Title += " (not subagents)"
		} else if !a.Threads.Main {
			in.Title += " in subagents"
		}
	case summary.OutputCap:
		if a.OutputCap > 0 {
			in.Title = "Cap shell output at " + Count(a.OutputCap) + " tokens"
		}
	case summary.Compress:
		in.Title = "Compress shell output without loss"
	}
	in.Undo = cmp.Or(in.Undo, undoOf(a.Settings()))
	return in
}

// optionInstruction words an option.
func optionInstruction(a plan.Advice) instruction {
	client := a.Agent.Settings()
	in := instruction{Title: leverTitle(a.Lever)}
	switch a.Lever {
	case summary.SubagentModel:
		in.Title = "Run subagents on " + a.Model.String()
		if client.ForcesSubagentModel() {
			in.Detail = "That includes any that now have a smaller model."
		}
	case summary.CheaperLine:
		in = cheaperLineInstruction(a)
	case summary.LowerEffort:
		in = lowerEffortInstruction(a)
	case summary.StandardTier:
		if !client.SetsTier() {
			in.Detail = "Switch it off with /fast."
			in.Undo = "switch it on again with /fast"
		}
	case summary.Compress:
		in.Title = "Let the hook cut shell output"
		in.Detail = "What it cuts is gone from the transcript too. It takes the place of any other hook of this program."
	case summary.NoMemory, summary.NoGitInstructions:
		in.Detail = leverWords[a.Lever].describe(wording{})
	}
	in.Undo = cmp.Or(in.Undo, undoOf(a.Settings()))
	return in
}

// habitInstruction words a habit.
func habitInstruction(a plan.Advice) instruction {
	if a.Lever == summary.NewerModel {
		return pickModelsInstruction(a)
	}
	l := leverWords[a.Lever]
	return instruction{Title: l.title, Detail: strings.TrimSuffix(l.describe(wording{}), ceiling)}
}

func undoOf(settings []sessions.Setting) string {
	switch {
	case len(settings) == 0:
		return ""
	case slices.ContainsFunc(settings, sessions.Setting.HasEntries):
		return "take what you added out of " + keysOf(settings)
	}
	return "remove " + keysOf(settings) + ", or restore your value"
}

func keysOf(settings []sessions.Setting) string {
	var keys []string
	for _, s := range settings {
		keys = append(keys, s.Key.String())
	}
	return strings.Join(slices.Compact(keys), " and ")
}

// modelNamed returns the price of a model that a plan proposes, which is always a built-in one.
func modelNamed(name cost.Name) *cost.Model {
	m, _ := cost.Builtin().Lookup(name.String())
	return m
}

func newerModelInstruction(step plan.Advice) instruction {
	client := step.Agent.Settings()
	if step.Model == (cost.Name{}) {
		return instruction{Title: "Use the newest models"} // It is a sum of plans that name different ones.
	}
	var newer, older, details []string
	for old, model := range step.Replaces {
		older = append(older, old.String())
		newer = append(newer, model.String())
	}
	slices.Sort(older)
	slices.Sort(newer)
	models := cmp.Or(strings.Join(slices.Compact(slices.Clone(newer)), " and "), step.Model.String())
	in := instruction{Title: "Use " + models, Undo: "go back to " + strings.Join(older, " and ")}
	if step.UpdatesClient {
		in.Title = "Update to get " + models
		in.Undo = "set " + client.Keys.Model + " to " + strings.Join(older, " or ")
		details = append(details, "With no model set, the agent takes the newest that it knows. Drop any --model that names an old one.")
	}
	if step.StandardTier {
		details = append(details, describeTier(client))
	}
	if step.Window > 0 {
		details = append(details, client.Keys.Window+" keeps it compacting at "+Count(step.Window)+" tokens, as now.")
	}
	isModel := func(s sessions.Setting) bool {
		return slices.ContainsFunc(newer, func(id string) bool { return strings.Contains(string(s.Value), id) })
	}
	if others := slices.DeleteFunc(step.Settings(), isModel); len(others) > 0 {
		in.Undo += ", and " + undoOf(others)
	}
	in.Detail = strings.Join(details, " ")
	return in
}

func describeTier(client *sessions.Settings) string {
	return "Without " + client.Syntax.Lines([]sessions.Setting{client.StandardTier()})[0] + " it would run in fast mode, at twice the price."
}

// pickModelsInstruction says in words what no setting can do safely.
func pickModelsInstruction(a plan.Advice) instruction {
	var changes []string
	for old, newer := range a.Replaces {
		changes = append(changes, newer.String()+" in place of "+old.String())
	}
	slices.Sort(changes)
	models := strings.Join(changes, ", and ")
	in := instruction{Title: "Pick newer models yourself", Detail: "Update the agent. Wherever you name a model, take " + models + "."}
	if client := a.Agent.Info().Settings; client == nil || client.RejectsUnknownModels {
		in.Detail = "Update the agent, and choose from its own list of models: " + models + ". " +
			"Your provider may not offer those, or may spell them otherwise, so do not type these ids."
	}
	if a.StandardTier {
		in.Detail += " " + describeTier(a.Agent.Settings())
	}
	return in
}

// planLimits returns, as sentences, what a plan rests on and what it cannot promise.
func planLimits(advice *plan.Plan) []string {
	sentences := []string{}
	for _, basis := range advice.Agents {
		sentences = append(sentences, limitsOf(basis, advice)...)
	}
	sentences = append(sentences, historyNeeded(advice)...)
	if len(advice.Steps)+len(advice.Options) > 0 {
		sentences = append(sentences, qualityUnseen)
	}
	return sentences
}

// mainPlanLimits returns the few of those limits that a reader needs in order to follow the plan, in short.
func mainPlanLimits(advice *plan.Plan) []string {
	var sentences, few []string
	for _, basis := range advice.Agents {
		if basis.Sessions < summary.MinSessionsForRange {
			few = append(few, basis.Agent.Info().Title)
		}
		if basis.Agent.Info().Settings == nil && len(advice.Steps) > 0 { // Without steps, whyNoSteps says it.
			sentences = append(sentences, noSettingsKnown(basis.Agent.Info().Title))
		}
	}
	if len(few) > 0 {
		sentences = append(sentences, "Under five sessions of "+strings.Join(few, " and of ")+": no range, and no step that removes text.")
	}
	sentences = append(sentences, historyNeeded(advice)...)
	isBlind := slices.ContainsFunc(advice.Agents, func(b plan.Basis) bool { return !b.SettingsRead })
	if isBlind && slices.ContainsFunc(advice.Steps, func(a plan.Advice) bool { return a.Lever == summary.NewerModel }) {
		sentences = append(sentences, "A project's own settings override yours.")
	}
	if len(advice.Steps)+len(advice.Options) > 0 {
		sentences = append(sentences, qualityUnseen)
	}
	return sentences
}

func limitsOf(basis plan.Basis, advice *plan.Plan) []string {
	sentences := faultsOf(basis, Printable)
	agent := basis.Agent.Info().Title
	find := func(all []plan.Advice, lever summary.Lever) (plan.Advice, bool) {
		i := slices.IndexFunc(all, func(a plan.Advice) bool { return a.Agent == basis.Agent && a.Lever == lever })
		if i < 0 {
			return plan.Advice{}, false
		}
		return all[i], true
	}
	if basis.Sessions < summary.MinSessionsForRange {
		sentences = append(sentences, agent+" has only "+Plural(basis.Sessions, "session")+
			" here. With fewer than five there is no range, and no step that removes text is recommended.")
	}
	_, compacts := find(advice.Steps, summary.CompactEarlier)
	if newer, ok := find(advice.Steps, summary.NewerModel); ok {
		sentences = append(sentences, limitsOfNewerModel(newer, basis)...)
	}
	if _, atBreaks := find(advice.Habits, summary.CompactBeforeBreak); compacts || atBreaks {
		sentences = append(sentences, reworkSource(basis.Agent, basis.Compactions))
	}
	switch {
	case basis.Agent.Info().Settings == nil:
		sentences = append(sentences, noSettingsKnown(basis.Agent.Info().Title))
	case !basis.TakesHook:
		sentences = append(sentences, agent+" has no safe hook to compress output with.")
	}
	return sentences
}

func limitsOfNewerModel(step plan.Advice, basis plan.Basis) []string {
	overrides := step.Agent.Settings().ModelCaveat
	if basis.SettingsRead {
		overrides = "Flags such as --model override " + step.Agent.Info().Title + "'s settings, and cannot be seen. An old version may not know the new model."
	}
	sentences := []string{
		overrides,
		"A new model starts at its own default effort, and is taken to write as much as the old one.",
	}
	isOurReading := false
	for old := range step.Replaces {
		m := modelNamed(old)
		isOurReading = isOurReading || m != nil && !strings.Contains(m.ID, m.Line.String())
	}
	if isOurReading {
		sentences = append(sentences, "Which family an older GPT model belongs to is our own judgement.")
	}
	return sentences
}

// reworkSource says where the cost of an agent's compactions comes from.
func reworkSource(agent agents.ID, measuredOn int64) string {
	if measuredOn == 0 {
		return "What " + agent.Info().Title + " fetches again after a compaction is taken from public sessions, as yours have fewer than ten compactions."
	}
	return "What " + agent.Info().Title + " fetches again after a compaction is measured on " + Count(measuredOn) +
		" of your own; a summary call that is not logged has the usual size."
}
