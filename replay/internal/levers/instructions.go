package levers

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/layout"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// Instruction is one piece of a plan's advice in words and settings.
type Instruction struct {
	// Title says what to do, in a few words. Detail, which may be empty, says more.
	Title, Detail string
	// Settings switch it on. Undo says how to switch it off again. A habit has neither.
	Settings []clients.Setting
	Undo     string
}

// StepInstruction words a step. Program is the absolute path of this program, for the hook.
func StepInstruction(a plan.Advice, program string) Instruction {
	client := clients.Of(a.Agent)
	in := Instruction{Title: Title(a.Lever)}
	switch a.Lever {
	case summary.NewerModel:
		in = newerModelInstruction(a.Step, client)
	case summary.CompactEarlier:
		if a.Window > 0 {
			in.Title = "Compact at " + layout.Count(a.Window) + " tokens"
			in.Settings = []clients.Setting{client.Window(a.Window)}
			if margin := client.WindowMargin(); margin > 0 {
				in.Detail = "The agent compacts " + layout.Count(margin) + " tokens early, so the setting is that much higher."
			}
		}
	case summary.TTL5m, summary.TTL1h:
		in = lifetimeInstruction(a, client)
	case summary.OutputCap:
		if a.OutputCap > 0 {
			in.Title = "Cap shell output at " + layout.Count(a.OutputCap) + " tokens"
			in.Settings = []clients.Setting{client.OutputCap(a.OutputCap)}
		}
	case summary.Compress:
		in.Title = "Compress shell output without loss"
		in.Settings = []clients.Setting{client.Hook(program, "hook")}
	}
	in.Undo = cmp.Or(in.Undo, undoOf(in.Settings))
	return in
}

// OptionInstruction words an option.
func OptionInstruction(a plan.Advice, program string) Instruction {
	client := clients.Of(a.Agent)
	in := Instruction{Title: Title(a.Lever)}
	switch a.Lever {
	case summary.SubagentModel:
		in.Title = "Run subagents on " + a.Model.String()
		in.Settings = withTier(client.SubagentModel(a.Model), a.Step, client)
		if client.ForcesSubagentModel() {
			in.Detail = "That includes any that now have a smaller model."
		}
	case summary.StandardTier:
		if client.SetsTier() {
			in.Settings = []clients.Setting{client.StandardTier()}
		} else {
			in.Detail = "Switch it off with /fast."
			in.Undo = "switch it on again with /fast"
		}
	case summary.Compress:
		in.Title = "Let the hook cut shell output"
		in.Detail = "What it cuts is gone from the transcript too. Take out any other hook of this program."
		in.Settings = []clients.Setting{client.Hook(program, "hook", "--cut")}
	case summary.TrimPrefix:
		in.Title = "Remove " + layout.Plural(len(a.Unused), "unused tool")
		in.Settings = []clients.Setting{client.DenyTools(a.Unused)}
	}
	in.Undo = cmp.Or(in.Undo, undoOf(in.Settings))
	return in
}

// HabitInstruction words a habit.
func HabitInstruction(a plan.Advice) Instruction {
	if a.Lever == summary.NewerModel {
		return pickModelsInstruction(a)
	}
	l := leverOf(a.Lever)
	return Instruction{Title: l.title, Detail: strings.TrimSuffix(l.describe(wording{}), ceiling)}
}

func undoOf(settings []clients.Setting) string {
	var keys []string
	for _, s := range settings {
		if s.HasEntries() {
			return "take what you added out of " + s.Key
		}
		keys = append(keys, s.Key)
	}
	if len(keys) == 0 {
		return ""
	}
	return "remove " + strings.Join(keys, " and ") + ", or restore your value"
}

// modelNamed returns the price of a model that a plan proposes, which is always a built-in one.
func modelNamed(name cost.Name) *cost.Model {
	m, _ := cost.Builtin().Lookup(name.String())
	return m
}

// withTier returns a setting that names a model, and the one that keeps the tier if the step needs it.
func withTier(model clients.Setting, step summary.Step, client *clients.Client) []clients.Setting {
	if step.StandardTier {
		return []clients.Setting{model, client.StandardTier()}
	}
	return []clients.Setting{model}
}

func newerModelInstruction(step summary.Step, client *clients.Client) Instruction {
	if step.Model == (cost.Name{}) {
		return Instruction{Title: "Use the newest models"} // It is a sum of plans that name different ones.
	}
	in := Instruction{Title: "Use " + step.Model.String(), Settings: withTier(client.Model(step.Model), step, client)}
	for old := range step.Replaces {
		in.Undo = "go back to " + old.String()
	}
	var details []string
	if step.StandardTier {
		details = append(details, describeTier(client))
	}
	if step.Window > 0 {
		keep := client.Window(step.Window)
		in.Settings = append(in.Settings, keep)
		details = append(details, keep.Key+" keeps it compacting at "+layout.Count(step.Window)+" tokens, as now.")
	}
	if len(in.Settings) > 1 {
		in.Undo += ", and " + undoOf(in.Settings[1:])
	}
	in.Detail = strings.Join(details, " ")
	return in
}

func describeTier(client *clients.Client) string {
	return "Without " + client.Lines([]clients.Setting{client.StandardTier()})[0] + " it would run in fast mode, at twice the price."
}

// pickModelsInstruction says in words what no setting can do safely.
func pickModelsInstruction(a plan.Advice) Instruction {
	var changes []string
	for old, newer := range a.Replaces {
		changes = append(changes, newer.String()+" in place of "+old.String())
	}
	slices.Sort(changes)
	in := Instruction{
		Title:  "Pick newer models yourself",
		Detail: "Update the agent. Wherever you name a model, take " + strings.Join(changes, ", and ") + ".",
	}
	if a.StandardTier {
		in.Detail += " " + describeTier(clients.Of(a.Agent))
	}
	return in
}

func lifetimeInstruction(a plan.Advice, client *clients.Client) Instruction {
	in := Instruction{Title: Title(a.Lever)}
	value := lifetimeValues[a.Lever]
	if a.Threads.Main {
		in.Settings = append(in.Settings, client.Lifetime(value))
	}
	if a.Threads.Subagents {
		in.Settings = append(in.Settings, client.SubagentLifetime(value))
	}
	switch {
	case !a.Threads.Subagents:
		in.Title += " in main threads"
	case !a.Threads.Main:
		in.Title += " in subagents"
	}
	return in
}
