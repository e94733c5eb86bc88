package report

import (
	"slices"
	"strings"

	"session-replay/categories/mask"
	"session-replay/replay/plan"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// linesFor is the settings that go into one file. The usual file of an agent has no Path here.
type linesFor struct {
	settings.Place
	settings []sessions.Setting
}

// byFile sorts edits into their files, the usual one first. It leaves out the switches that block.
func byFile(edits []settings.Edit) []linesFor {
	files := []linesFor{{}}
	for _, edit := range edits {
		place := edit.Place
		if edit.IsUsual {
			place = settings.Place{}
		}
		i := slices.IndexFunc(files, func(f linesFor) bool { return f.Place == place })
		if i < 0 {
			i = len(files)
			files = append(files, linesFor{Place: place})
		}
		if !edit.Blocks() {
			files[i].settings = append(files[i].settings, edit.Setting)
		}
	}
	return files
}

// editsOf returns the edits of an agent's steps.
func (a advisor) editsOf(agent agents.ID) (edits []settings.Edit) {
	for _, step := range a.plan.Steps {
		if step.Agent == agent {
			edits = append(edits, step.Edits...)
		}
	}
	return edits
}

// shownPath hides what is hidden in the name of a project.
func shownPath(path string) string { return Printable(mask.Name(path)) }

// canApply reports whether apply writes all that some advice takes.
func (a advisor) canApply(advice plan.Advice) bool {
	// The effort is that of the model after the update, and apply would set the present model's.
	isUpdate := func(step plan.Advice) bool { return step.Agent == advice.Agent && step.UpdatesClient }
	if advice.Lever == summary.LowerEffort && slices.ContainsFunc(a.plan.Steps, isUpdate) {
		return false
	}
	basis := a.plan.BasisOf(advice.Agent)
	hasAny := len(advice.Edits) > 0 || len(advice.Instructions) > 0 && !basis.ProjectOnly && len(advice.Agent.Settings().InstructionFiles) > 0
	return basis.SettingsRead && hasAny && !advice.IsByHand()
}

// howToApply returns a sentence for an option or a habit that apply can write. It starts with a space.
func (a advisor) howToApply(advice plan.Advice) string {
	return only(a.canApply(advice), " Take it with `apply --with "+advice.Lever.String()+"`.")
}

// nameOf says where one of an agent's settings stands.
func (a advisor) nameOf(agent agents.ID, place settings.Place) string {
	basis := a.plan.BasisOf(agent)
	switch {
	case place.Owner == settings.Shell:
		return "your shell"
	case place.Owner == settings.Project:
		return toPaste(shownPath(place.Path)) + ", which the project shares"
	case place.Owner == settings.Administrator:
		return toPaste(shownPath(place.Path)) + ", which an administrator manages"
	case place.Path != "":
		return toPaste(shownPath(place.Path))
	case basis.ProjectOnly:
		return "the project's " + toPaste(Printable(basis.SettingsFile))
	}
	return toPaste(Printable(basis.SettingsFile))
}

// howToAdd returns a sentence that names the file, and the lines to put there.
func (a advisor) howToAdd(agent agents.ID, f linesFor) (how string, lines []string) {
	if f.Owner != settings.Shell {
		syntax := agent.Settings().Syntax
		return syntax.HowToAdd(f.settings, a.nameOf(agent, f.Place)), syntax.Lines(f.settings)
	}
	for _, s := range f.settings {
		lines = append(lines, s.Key[1]+"="+string(s.Value))
	}
	return "Where your shell sets it, change:", lines
}

func (a advisor) addLines(c *Section, agent agents.ID, edits []settings.Edit) {
	for _, f := range byFile(edits) {
		if len(f.settings) == 0 {
			continue
		}
		how, lines := a.howToAdd(agent, f)
		c.AddNote(how)
		for _, line := range lines {
			c.notes = append(c.notes, note{prefix: "  ", text: Printable(line), unwrapped: true})
		}
	}
}

// linesToPaste switch the steps on.
func (a advisor) linesToPaste() Section {
	var c Section
	for _, agent := range agents.All() {
		a.addLines(&c, agent, a.editsOf(agent))
	}
	return c
}

// heldBack says what keeps further steps from working.
func (a advisor) heldBack() Section {
	var c Section
	for _, basis := range a.plan.Agents {
		held := basis.HeldBack
		if held == nil {
			continue
		}
		c.AddNote("Not counted: " + basis.Agent.Info().Title + " would save " + a.m.text(held.Net) +
			" more, but for settings that apply leaves alone. Change them, and run this again.")
		for _, edit := range held.Edits {
			if edit.Blocks() {
				c.AddNote("In " + a.nameOf(basis.Agent, edit.Place) + ", take out " + strings.TrimPrefix(edit.Key.String(), sessions.Variables+".") + ".")
			}
		}
		a.addLines(&c, basis.Agent, held.Edits)
	}
	return c
}

// faults says where the settings do not count, and names the files that a client does not take as they are.
func (a advisor) faults() Section {
	var c Section
	for _, basis := range a.plan.Agents {
		for _, sentence := range faultsOf(basis, toPaste) {
			c.AddNote(sentence)
		}
	}
	return c
}

// faultsOf passes each path through a function, which may mark it for a terminal.
func faultsOf(basis plan.Basis, mark func(string) string) (sentences []string) {
	if basis.HasApps {
		sentences = append(sentences, "Some sessions of "+basis.Agent.Info().Title+" ran in an app or an IDE that has settings of its own. No step counts for those.")
	}
	if basis.HasOtherProviders {
		sentences = append(sentences, "Some of "+basis.Agent.Info().Title+"'s models are used through a provider other than their vendor, "+
			"such as GitHub Copilot. No setting was tried on those.")
	}
	for _, f := range basis.Faults {
		sentence := mark(shownPath(f.Path)) + " has comments or a comma before a closing bracket. " + basis.Agent.Info().Title +
			" ignores the whole of such a file, so take them out first: until then nothing in it counts."
		if f.Err != nil {
			sentence = "Mend " + mark(shownPath(f.Path)) + " first: " + Printable(f.Err.Error()) + ". The plan takes it to be empty."
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// otherFiles lists, for programs, the edits that are not for an agent's usual file. A switch
// that blocks a step has no settings, and its key under "remove".
func otherFiles(agent agents.ID, edits []settings.Edit) []summary.Object {
	objects := []summary.Object{}
	add := func(place settings.Place, what summary.Object) {
		objects = append(objects, slices.Concat(member("agent", agent), member("file", mask.Name(place.Path)), member("owner", place.Owner.String()), what))
	}
	for _, f := range byFile(edits)[1:] {
		if len(f.settings) > 0 {
			add(f.Place, member("settings", agent.Settings().Syntax.JSON(f.settings)))
		}
	}
	for _, edit := range edits {
		if edit.Blocks() {
			add(edit.Place, member("remove", edit.Key.String()))
		}
	}
	return objects
}
