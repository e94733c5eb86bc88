package report

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// smallestLoss is the smallest that does not round to nothing.
const smallestLoss = 0.005

// Verify returns what changed in the settings and what each change has saved, as text or JSON.
// After an apply it also has what each was promised to save.
func Verify(s summary.Summary, v plan.Verification, o Options) Document {
	v = shown(o, s, v)
	s = o.Shown(s)
	m := moneyOf(s)
	var paths []string
	for _, change := range slices.Concat(v.Changes, v.Unpriced, v.Measured) {
		paths = append(paths, change.Project)
	}
	for _, sides := range v.Seen {
		paths = append(paths, sides.Project)
	}
	projects := shortPaths(paths)
	notes := verifyNotes(&v)
	var body []Section
	switch {
	case v.IsApply && v.SessionsSince == 0:
		notes = slices.Insert(notes, 0, "No session has started since the apply of "+timeOfChange(&v)+", so there is nothing to verify yet.")
		body = []Section{Paragraphs(strings.Join(notes, " "))}
	case !v.IsApply && !foundChange(&v):
		notes = slices.Insert(notes, 0, whyNoChange(&v))
		body = slices.Concat([]Section{Paragraphs(notes[0])}, bothSides(&v, projects), []Section{measures(m, &v, projects), outcome(m, &v, projects)})
	default:
		body = []Section{whatIsCompared(&v), changes(m, &v, projects), outcome(m, &v, projects), measures(m, &v, projects)}
	}
	return Document{
		Sections: framed(s, o, body),
		json: func() summary.Object {
			notes := slices.Clone(notes)
			notes.addIf(len(v.WeeklyLimit) > 0, describeWeeklyShares(v.WeeklyLimit))
			return slices.Concat(summary.JSONObject(v, v.Costs), member("notes", notes), closingFields(s, o))
		},
	}
}

// foundChange reports whether any setting has changed.
func foundChange(v *plan.Verification) bool {
	isEffort := func(c plan.Change) bool { return c.Lever == summary.LowerEffort }
	return len(v.Changes)+len(v.Unpriced) > 0 || slices.ContainsFunc(v.Measured, isEffort)
}

func whatIsCompared(v *plan.Verification) Section {
	text := "The requests since " + timeOfChange(v)
	if v.IsApply {
		text = "The " + Plural(v.SessionsSince, "session") + " since the apply of " + timeOfChange(v)
	}
	if len(v.Changes) > 0 {
		text += ", against a replay of the same work with the old settings (modelled)"
	}
	return Paragraphs(text + ".")
}

func timeOfChange(v *plan.Verification) string { return Printable(reformat(v.Changed, zonedLayout)) }

// whyNoChange says what was looked for, or why nothing could be.
func whyNoChange(v *plan.Verification) string {
	at := timeOfChange(v)
	switch {
	case v.RequestsBefore == 0:
		return "No request is from before " + at + ", so nothing shows the old settings."
	case v.RequestsAfter == 0:
		return "No request is from " + at + " or later, so there is nothing to replay yet."
	case v.Compared == 0:
		return "No project has requests of one agent both before and after " + at + ", so nothing can be compared."
	}
	return "No change found at " + at + ": a setting has to have one value in 80% of a project's sessions before, " +
		"and another in 80% of those since. Give the time as well as the day, or leave out other changes with --since and --until."
}

// changes lists the changes under their projects, each project's unseen ones last.
func changes(m money, v *plan.Verification, projects map[string]string) Section {
	var savings []summary.Dollars
	for _, change := range v.Changes {
		savings = append(savings, *change.Net)
	}
	c := NewTable("Change", only(v.IsApply, "Promised"), "Has saved", only(slices.ContainsFunc(v.Changes, plan.Change.HasRange), rangeHeading),
		only(hasOverlap(v) && !v.IsApply, "Alone"))
	c.wholeNames = true
	add := func(change plan.Change, title, note string, figures ...cell) {
		added := c.addRow(append([]cell{textCell(title), m.optionalCell(change.Promised)}, figures...)...)
		added.group = placeOf(change.Agent, change.Project, projects)
		added.note = note
	}
	for i, saving := range m.partCells(savings, orZero(v.Net)) {
		change := v.Changes[i]
		add(change, describeChange(change), describeEvidence(change), saving.asSaving(*change.Net), m.rangeCell(change.Estimate), m.cell(*change.Alone))
	}
	for _, change := range v.Unseen {
		note := whyUnseen(change)
		if *change.Promised == 0 {
			change.Promised = nil
			note = "No session of this agent has started since."
		}
		add(change, describeChange(change), note, dashCell)
	}
	if v.IsApply {
		slices.SortStableFunc(c.rows, func(a, b row) int { return cmp.Compare(a.group, b.group) })
	}
	return when(len(c.rows) > 0, c)
}

// hasOverlap reports whether a project has several changes.
func hasOverlap(v *plan.Verification) bool {
	places := slices.CompactFunc(slices.Clone(v.Changes), func(a, b plan.Change) bool { return a.Agent == b.Agent && a.Project == b.Project })
	return len(places) < len(v.Changes)
}

func placeOf(agent agents.ID, project string, projects map[string]string) string {
	if project == "" {
		return agent.Info().Title
	}
	return agent.Info().Title + " in " + Printable(projects[project])
}

func describeChange(c plan.Change) string {
	switch c.Lever {
	case summary.NewerModel, summary.CheaperLine:
		return "Model " + c.Before.Model.String() + " to " + c.After.Model.String()
	case summary.SubagentModel:
		return "Subagents on " + c.After.Model.String() + only(c.Before.Showing > 0, ", were on "+c.Before.Model.String())
	case summary.LowerEffort:
		return "Effort " + c.After.Effort.String() + ", was " + c.Before.Effort.String()
	case summary.CompactEarlier:
		return "Compacts at " + describeSize(c.After.Tokens, c.After) + " tokens" + only(c.Before.Tokens > 0, ", was "+describeSize(c.Before.Tokens, c.Before))
	case summary.TTL5m:
		return "Cache for 5 minutes" + describeThreads(c.Threads)
	case summary.TTL1h:
		return "Cache for an hour" + describeThreads(c.Threads)
	case summary.OutputCap:
		return "Shell output cap of " + describeCap(c.After) + " tokens, was " + describeCap(c.Before)
	case summary.Compress:
		return describeHook(c.Before, c.After)
	}
	if c.After.Tokens > 0 { // Several levers shorten it.
		return "Start-up prompt of " + Short(c.After.Tokens) + " tokens, was " + Short(c.Before.Tokens)
	}
	return leverTitle(c.Lever)
}

func describeHook(before, after plan.Setting) string {
	switch {
	case !after.Hook:
		return "Hook removed"
	case !before.Hook:
		return "Hook added" + only(after.Cuts, ", with cuts")
	case after.Cuts:
		return "Hook cuts, was lossless"
	}
	return "Hook lossless, used to cut"
}

func describeSize(size int, s plan.Setting) string {
	switch {
	case s.AtLeast:
		return "over " + Short(size)
	case s.AtMost:
		return "under " + Short(size)
	}
	return Short(size)
}

// describeCap is in tokens, as the plan gives a cap.
func describeCap(s plan.Setting) string { return describeSize(s.Characters/sessions.BytesPerToken, s) }

func describeThreads(in summary.Threads) string {
	switch {
	case !in.Main:
		return " in subagents"
	case !in.Subagents:
		return " (not subagents)"
	}
	return ""
}

// describeEvidence says what a change rests on, and what rework it caused.
func describeEvidence(c plan.Change) string {
	text := "Seen in " + Count(c.After.Sessions) + " of " + Plural(c.After.Showing, "session")
	if c.Promised == nil {
		text += ", and the old setting in " + Count(c.Before.Sessions) + " of " + Count(c.Before.Showing)
	}
	text += "."
	for _, lever := range c.With {
		text += " That includes " + lever.String() + "."
	}
	if *c.Net <= -smallestLoss {
		text = "A loss. " + text
	}
	if c.Rework == nil {
		return text
	}
	var rework phrases
	rework.add(c.Rework.Compactions, "compaction")
	rework.add(c.Rework.Requests, "extra request")
	rework.addIf(c.Rework.Tokens > 0, Short(c.Rework.Tokens)+" tokens fetched again")
	if len(rework) == 0 {
		return text + " It caused no extra work that shows."
	}
	return text + " Extra work that it caused: " + strings.Join(rework, ", ") + "."
}

// outcome gives the sum, and says what the figures leave out.
func outcome(m money, v *plan.Verification, projects map[string]string) Section {
	var c Section
	if len(v.Changes) > 0 {
		verb, amount := "Saved", *v.Net
		if amount <= -smallestLoss {
			verb, amount = "Lost", -amount
		}
		text := verb + " in all: " + m.text(amount) + ", " + Share(amount, v.Baseline) + " of the " + m.text(v.Baseline) + " that this work would have cost."
		if v.HasRange() && len(v.Changes) > 1 {
			text += " The saving's 90% range is " + m.rangeCell(v.Estimate).text + "."
		}
		if v.Promised != nil {
			text += " Promised: " + m.text(*v.Promised) + ", " + Share(*v.Promised, v.Baseline) + "."
		}
		c.AddNote(strings.TrimSpace(text + " " + describeWeeklyShares(v.WeeklyLimit)))
	}
	if len(v.Changes) == 0 && orZero(v.Promised) > 0 {
		c.AddNote("No saving is seen, where " + m.text(*v.Promised) + " was promised.")
	}
	if slices.ContainsFunc(v.Unseen, func(change plan.Change) bool { return change.After.Showing > 0 }) {
		c.AddNote("A flag, a variable or a later edit may override what is not seen. `session-replay plan` reads the settings in force.")
	}
	for _, change := range v.Unpriced {
		why := "the earlier sessions do not show the old setting"
		if change.Lever == summary.NewerModel || !v.IsApply {
			why = "one of the two has no price or another vendor"
		}
		c.AddNote(placeOf(change.Agent, change.Project, projects) + ": " + lowerFirst(describeChange(change)) + ". That has no figure, since " + why + ".")
	}
	if notes := verifyNotes(v); len(notes) > 0 {
		c.addAside(strings.Join(notes, " "))
	}
	return c
}

func verifyNotes(v *plan.Verification) phrases {
	notes := phrases{}
	for _, update := range v.LeftToUser {
		notes = append(notes, "Still left for you: update "+update.Agent.Info().Title+" to get "+update.After.Model.String()+".")
	}
	notes.addIf(v.IsApply && v.SessionsSince > 0, "A promise is the share that the plan gave, of what the work since would have cost.")
	notes.addIf(hasOverlap(v), "Each saving is what a change adds to those above it"+only(!v.IsApply, " in its project")+", so they add up.")
	notes.addIf(hasOverlap(v) && !v.IsApply, "Alone is what undoing only that change would cost; those figures overlap.")
	notes.addIf(v.IsApply && len(v.Changes) > 0 && !v.HasRange(), "From five sessions on, a saving has a range.")
	notes.addIf(len(v.Changes) > 0, qualityUnseen)
	notes.addIf(v.SessionsRunning > 0, "Left out: "+Plural(v.SessionsRunning, "session")+" from before the apply, which may have kept the old settings.")
	notes.addIf(v.Compared > 0 && !v.IsApply, "Projects compared: "+Count(v.Compared)+".")
	notes.addIf(v.Compared > 0 && v.OneSided > 0, "Left out, with requests on one side only: "+Count(v.OneSided)+".")
	notes.addIf(v.RequestsUndated > 0, "Left out, without a time: "+Plural(v.RequestsUndated, "request")+".")
	return notes
}
