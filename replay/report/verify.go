package report

import (
	"slices"
	"strings"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// smallestLoss is the smallest that does not round to nothing.
const smallestLoss = 0.005

// Verify returns what changed in the settings and what each change has saved, as text or JSON.
func Verify(s summary.Summary, v plan.Verification, o Options) Document {
	v = shown(o, s, v)
	s = o.Shown(s)
	m := moneyOf(s)
	var paths []string
	for _, change := range slices.Concat(v.Changes, v.Unpriced) {
		paths = append(paths, change.Project)
	}
	projects := shortPaths(paths)
	lead := "The requests since " + timeOfChange(&v) + ", against a replay of them with the old settings (modelled, after rework)."
	notes := verifyNotes(&v)
	if len(paths) == 0 {
		lead = whyNoChange(&v)
		notes = slices.Insert(notes, 0, lead)
	}
	return Document{
		Sections: framed(s, o, []Section{Paragraphs(lead), changes(m, &v, projects), outcome(m, &v, projects)}, holdsNames()),
		json: func() summary.Object {
			return slices.Concat(summary.JSONObject(v, v.Costs), member("notes", notes), closingFields(s, o))
		},
	}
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
	return "No change found at " + at + ": not of the model, the cache's lifetime, the size at which contexts " +
		"are compacted, the cap on output, the hook or the start-up prompt. A change has to hold in 80% of a project's " +
		"sessions on each side. Give the time as well as the day, or leave out other changes with --since and --until."
}

// changes lists the changes under their projects.
func changes(m money, v *plan.Verification, projects map[string]string) Section {
	var savings []summary.Dollars
	for _, change := range v.Changes {
		savings = append(savings, *change.Net)
	}
	c := NewTable("Change", "Has saved", only(hasOverlap(v), "Alone"))
	for i, saving := range m.partCells(savings, v.Net) {
		change := v.Changes[i]
		added := c.addRow(textCell(describeChange(change)), saving.asSaving(*change.Net), m.cell(*change.Alone))
		added.group = placeOfChange(change, projects)
		added.note = describeEvidence(change)
	}
	return when(len(v.Changes) > 0, c)
}

// hasOverlap reports whether a project has several changes.
func hasOverlap(v *plan.Verification) bool {
	places := slices.CompactFunc(slices.Clone(v.Changes), func(a, b plan.Change) bool { return a.Agent == b.Agent && a.Project == b.Project })
	return len(places) < len(v.Changes)
}

func placeOfChange(c plan.Change, projects map[string]string) string {
	if c.Project == "" {
		return c.Agent.Info().Title
	}
	return c.Agent.Info().Title + " in " + Printable(projects[c.Project])
}

func describeChange(c plan.Change) string {
	switch c.Lever {
	case summary.NewerModel:
		return "Model " + c.Before.Model.String() + " to " + c.After.Model.String()
	case summary.CompactEarlier:
		return "Compacts at " + describeSize(c.After.Tokens, c.After) + " tokens, was " + describeSize(c.Before.Tokens, c.Before)
	case summary.TTL5m:
		return "Cache for 5 minutes" + describeThreads(c.Threads)
	case summary.TTL1h:
		return "Cache for an hour" + describeThreads(c.Threads)
	case summary.OutputCap:
		return "Output cap of " + describeSize(c.After.Characters, c.After) + " characters, was " + describeSize(c.Before.Characters, c.Before)
	case summary.TrimPrefix:
		return "Start-up prompt of " + Short(c.After.Tokens) + " tokens, was " + Short(c.Before.Tokens)
	}
	if c.After.Hook {
		return "Hook added"
	}
	return "Hook removed"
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

func describeThreads(in summary.Threads) string {
	switch {
	case !in.Main:
		return " in subagents"
	case !in.Subagents:
		return " in main threads"
	}
	return ""
}

// describeEvidence says what a change rests on, and what rework it caused.
func describeEvidence(c plan.Change) string {
	text := "Seen in " + Count(c.After.Sessions) + " of " + Plural(c.After.Showing, "session") + ", and the old setting in " +
		Count(c.Before.Sessions) + " of " + Count(c.Before.Showing) + "."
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
		return text + " No rework was seen."
	}
	return text + " Rework seen: " + strings.Join(rework, ", ") + "."
}

// outcome gives the sum, and says what the figures leave out.
func outcome(m money, v *plan.Verification, projects map[string]string) Section {
	var c Section
	if len(v.Changes) > 0 {
		verb, amount := "Saved", v.Net
		if v.Net <= -smallestLoss {
			verb, amount = "Lost", -v.Net
		}
		c.AddNote(verb + " in all: " + m.text(amount) + ", " + Share(amount, v.Baseline) + " of the " + m.text(v.Baseline) + " that this work would have cost.")
	}
	for _, change := range v.Unpriced {
		c.AddNote(placeOfChange(change, projects) + ": " + lowerFirst(describeChange(change)) +
			". That has no figure, since one of the two has no price or another vendor.")
	}
	if notes := verifyNotes(v); len(notes) > 0 {
		c.addAside(strings.Join(notes, " "))
	}
	return c
}

func verifyNotes(v *plan.Verification) phrases {
	notes := phrases{}
	notes.addIf(hasOverlap(v), "Each saving is what a change adds to those above it in its project, so they add up. "+
		"Alone is what undoing only that change would cost; those figures overlap.")
	notes.addIf(len(v.Changes) > 0, "No two periods' bills are compared. "+qualityUnseen)
	notes.addIf(v.Compared > 0, "Projects compared: "+Count(v.Compared)+".")
	notes.addIf(v.Compared > 0 && v.OneSided > 0, "Left out, with requests on one side only: "+Count(v.OneSided)+".")
	notes.addIf(v.RequestsUndated > 0, "Left out, without a time: "+Plural(v.RequestsUndated, "request")+".")
	return notes
}
