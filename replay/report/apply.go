package report

import (
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/plan"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
)

// Apply says what a proposal would save, and shows the diff of each file.
func Apply(s summary.Summary, p plan.Proposal, drafts settings.Drafts, extras Extras, setup Setup) Document {
	a := advisor{plan: withSettingsFiles(p.Plan, setup.Homes), m: moneyOf(s)}
	return Document{Sections: slices.Concat(
		[]Section{a.changes(), a.lines()},
		diffs(drafts),
		[]Section{a.byHand(p.ByHand), a.heldBack(), a.faults(), a.missingLevers(p.Missing), extras.section()},
		[]Section{when(len(drafts) == 0, Paragraphs("There is nothing for apply to change."))},
	)}
}

// changes lists the steps and the options that are to be written, and their sum.
func (a advisor) changes() Section {
	p := a.plan
	all := slices.Concat(p.Steps, p.Options)
	c := adviceTable("Changes (modelled)", "Would save", all)
	savings := savingsThatAddUp(a.m, all, orZero(p.Net), false)
	for i, advice := range all {
		word := stepInstruction
		if i >= len(p.Steps) {
			word = optionInstruction
		}
		how := word(advice)
		if advice.Model != (cost.Name{}) && advice.Lever != summary.LowerEffort {
			how.Detail = strings.TrimSpace(how.Detail + " Update " + advice.Agent.Info().Title + " if it is older than that model.")
		}
		c.addRow(textCell(a.titled(advice.Agent, how.Title)), savings[i], a.m.rangeCell(advice.Estimate)).note = how.Detail
	}
	c.addRow(together(a.m, orZero(p.Net), p.Baseline), savings[len(all)], a.m.rangeCell(p.Estimate))
	c.hasTotal = true
	c.addAside(describeBaseline(a.m, p.Baseline) + " " + qualityUnseen)
	return when(len(all) > 0, c)
}

// lines lists the habits whose instructions are to be written.
func (a advisor) lines() Section {
	c := NewTable("Instructions (outside that sum)", "At most")
	for _, habit := range a.plan.Habits {
		c.addRow(textCell(a.titled(habit.Agent, habitInstruction(habit).Title)), a.m.savingCell(orZero(habit.Net)))
	}
	return when(len(a.plan.Habits) > 0, c)
}

var inkOfDiff = map[string]ink{"+": green, "-": red}

func diffs(drafts settings.Drafts) (sections []Section) {
	for _, d := range drafts {
		heading := d.Path
		if d.IsNew {
			heading += " (new)"
		} else if d.Goes {
			heading += " (deleted, since apply made it)"
		}
		c := Section{notes: []note{{text: Printable(heading), ink: bold, unwrapped: true}}}
		for _, line := range d.Diff {
			c.notes = append(c.notes, note{text: Printable(line), ink: inkOfDiff[startOf(line, 1)], unwrapped: true})
		}
		sections = append(sections, c)
	}
	return sections
}

// byHand says what apply leaves to the user.
func (a advisor) byHand(steps []plan.Advice) Section {
	c := Section{Title: "Left for you, and not counted"}
	for _, step := range steps {
		how := stepInstruction(step)
		c.AddNote(strings.TrimSpace(a.titled(step.Agent, how.Title) + ", which would save " + a.m.text(orZero(step.Net)) + ". " + how.Detail))
		a.addLines(&c, step.Agent, slices.DeleteFunc(slices.Clone(step.Edits), func(e settings.Edit) bool {
			return e.Owner == settings.User && !step.UpdatesClient
		}))
	}
	if len(a.plan.Steps)+len(a.plan.Options) > 0 {
		c.addAside("The changes at the top are priced without this, so `plan` can give them other figures.")
	}
	return when(len(steps) > 0, c)
}

func (a advisor) missingLevers(levers []summary.Lever) Section {
	var names []string
	for _, lever := range levers {
		names = append(names, lever.String())
	}
	why := "it is in force already, would not pay, or has no setting that apply may change."
	if slices.ContainsFunc(a.plan.Agents, func(b plan.Basis) bool { return b.ProjectOnly }) {
		why += " With --project no habit is written, since its lines would go to every project."
	}
	return when(len(names) > 0, Paragraphs("Nothing to write for "+strings.Join(names, ", ")+": "+why+" `session-replay plan` says more."))
}

// Applied closes an apply that has written some drafts for a proposal.
func Applied(p plan.Proposal, drafts settings.Drafts, extras Extras) Document {
	c := Paragraphs("Changed " + Plural(len(drafts), "file") + ". That counts from the next start of your agent.")
	for _, d := range drafts {
		if d.IsLoose {
			c.AddNote("But first take the comments and any stray commas out of " + toPaste(Printable(d.Path)) + ", or it is ignored.")
		}
	}
	for _, extra := range extras {
		if trust := extra.trust(); trust != "" && extra.Found == settings.Absent {
			c.AddNote(trust)
		}
	}
	if len(p.Steps)+len(p.Options)+len(p.Habits) > 0 {
		c.AddNote("After some sessions, `session-replay verify` says what it has saved.")
	}
	c.AddNote("`session-replay apply --undo` takes it back.")
	return Document{Sections: []Section{c}}
}

// Undo shows the diffs that take an apply back.
func Undo(drafts settings.Drafts, kept []settings.Kept) Document {
	var c Section
	for _, k := range kept {
		c.AddNote(Printable(k.Key.String()) + " in " + toPaste(Printable(k.Path)) + " stays, since you have changed it.")
	}
	return Document{Sections: append(diffs(drafts), c)}
}

// Undone closes an undo that has changed some files.
func Undone(files int) Document {
	if files == 0 {
		return Document{Sections: []Section{Paragraphs("Nothing of the last apply was left to take back.")}}
	}
	return Document{Sections: []Section{Paragraphs("Took the last apply back in " + Plural(files, "file") + ".")}}
}
