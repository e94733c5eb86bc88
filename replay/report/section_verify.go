package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// smallestLoss is the smallest that does not round to nothing.
const smallestLoss = 0.005

// VerifyText writes what changed, and what each change has saved. The Report needs a Verification.
func (r Report) VerifyText(w io.Writer) error {
	return writeText(w, r.Style, build(sections, r.input(verifyText)))
}

// VerifyJSON writes the same for programs.
func (r Report) VerifyJSON(w io.Writer) error {
	return writeJSON(w, build(sections, r.input(verifyJSON)))
}

func hasVerification(in input) bool { return in.verification != nil }

func hasChanges(in input) bool { return hasVerification(in) && len(in.verification.Changes) > 0 }

// verifyLeadSection says what is compared with what, or why nothing was found.
func verifyLeadSection(in input) content {
	v := in.verification
	var c content
	if len(v.Changes)+len(v.Unpriced) == 0 {
		c.addNote(whyNoChange(v))
	} else {
		c.addNote("The requests since " + timeOfChange(v) + ", against a replay of them with the old settings (modelled, after rework).")
	}
	return c
}

// changesSection lists the changes under their projects.
func changesSection(in input) content {
	v := in.verification
	projects := shortProjects(v)
	var c content
	c.columns = []column{{heading: "Change"}, {heading: "Has saved"}, {heading: "Alone", hidden: !hasOverlap(v)}}
	var savings []summary.Dollars
	for _, change := range v.Changes {
		savings = append(savings, *change.Net)
	}
	shown := in.partCells(savings, v.Net)
	for i, change := range v.Changes {
		saving := in.savingCell(*change.Net)
		saving.text = shown[i].text
		c.rows = append(c.rows, row{
			group: placeOfChange(change, projects),
			cells: []cell{textCell(describeChange(change)), saving, in.moneyCell(*change.Alone)},
			note:  describeEvidence(change),
		})
	}
	return c
}

func timeOfChange(v *plan.Verification) string {
	at, err := time.Parse(time.RFC3339, v.Changed)
	if err != nil {
		return Printable(v.Changed)
	}
	return at.Format("2006-01-02 15:04 -07:00")
}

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

// hasOverlap reports whether a project has several changes.
func hasOverlap(v *plan.Verification) bool {
	places := slices.CompactFunc(slices.Clone(v.Changes), func(a, b plan.Change) bool { return a.Agent == b.Agent && a.Project == b.Project })
	return len(places) < len(v.Changes)
}

// shortProjects returns for each project the shortest end of its path that no other has.
func shortProjects(v *plan.Verification) map[string]string {
	var projects []string
	for _, c := range slices.Concat(v.Changes, v.Unpriced) {
		projects = append(projects, c.Project)
	}
	slices.Sort(projects)
	return ShortPaths(slices.Compact(projects))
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
	text := "Seen in " + LayoutCount(c.After.Sessions) + " of " + Plural(c.After.Showing, "session") + ", and the old setting in " +
		LayoutCount(c.Before.Sessions) + " of " + LayoutCount(c.Before.Showing) + "."
	if *c.Net <= -smallestLoss {
		text = "A loss. " + text
	}
	if c.Rework == nil {
		return text
	}
	var rework []string
	if c.Rework.Compactions > 0 {
		rework = append(rework, Plural(c.Rework.Compactions, "compaction"))
	}
	if c.Rework.Requests > 0 {
		rework = append(rework, Plural(c.Rework.Requests, "extra request"))
	}
	if c.Rework.Tokens > 0 {
		rework = append(rework, Short(c.Rework.Tokens)+" tokens fetched again")
	}
	if len(rework) == 0 {
		return text + " No rework was seen."
	}
	return text + " Rework seen: " + strings.Join(rework, ", ") + "."
}

// verifyNotesSection gives the sum, and says what the figures leave out.
func verifyNotesSection(in input) content {
	v := in.verification
	var c content
	if len(v.Changes) > 0 {
		outcome := "Saved in all: " + in.money(v.Net) + ", " + LayoutShare(v.Net, v.Baseline)
		if v.Net <= -smallestLoss {
			outcome = "Lost in all: " + in.money(-v.Net) + ", " + LayoutShare(-v.Net, v.Baseline)
		}
		c.addNote(outcome + " of the " + in.money(v.Baseline) + " that this work would have cost.")
	}
	projects := shortProjects(v)
	for _, change := range v.Unpriced {
		c.addNote(placeOfChange(change, projects) + ": " + lowerFirst(describeChange(change)) +
			". That has no figure, since one of the two has no price or another vendor.")
	}
	if notes := verifyNotes(v); len(notes) > 0 {
		c.addAside(strings.Join(notes, " "))
	}
	c.continues = len(c.notes) == 0
	return c
}

func verifyNotes(v *plan.Verification) []string {
	notes := []string{}
	if hasOverlap(v) {
		notes = append(notes, "Each saving is what a change adds to those above it in its project, so they add up. "+
			"Alone is what undoing only that change would cost; those figures overlap.")
	}
	if len(v.Changes) > 0 {
		notes = append(notes, "No two periods' bills are compared. No replay can see the quality of the answers.")
	}
	if v.Compared > 0 {
		notes = append(notes, "Projects compared: "+LayoutCount(v.Compared)+".")
	}
	if v.Compared > 0 && v.OneSided > 0 {
		notes = append(notes, "Left out, with requests on one side only: "+LayoutCount(v.OneSided)+".")
	}
	if v.RequestsUndated > 0 {
		notes = append(notes, "Left out, without a time: "+Plural(v.RequestsUndated, "request")+".")
	}
	return notes
}

// verifyFieldsSection has the whole verification, for programs.
func verifyFieldsSection(in input) content {
	v := in.verification
	var c content
	c.fields = summary.JSONObject(*v, v.Costs)
	notes := verifyNotes(v)
	if len(v.Changes)+len(v.Unpriced) == 0 {
		notes = append([]string{whyNoChange(v)}, notes...)
	}
	c.fields.Add("notes", notes)
	c.fields.Add("unpriced_requests", in.summary.UnpricedRequests)
	c.fields.Add("skipped", in.summary.Skipped)
	if in.summary.Synthetic {
		c.fields.Add("synthetic", true)
	}
	return c
}
