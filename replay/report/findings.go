package report

import (
	"fmt"
	"strings"

	"session-replay/categories"
	"session-replay/replay/findings"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// findings says what stands out, and what to paste. It has at most some of them.
func (l itemList) findings(all findings.List, limit int) Section {
	const longestName = 48
	var names []label
	for _, f := range first(all, limit) {
		for _, item := range f.Items {
			names = append(names, label{name: l.labelOf(item).name})
		}
	}
	l.inSentences = cutApart(names, longestName)
	c := Section{Title: "What stands out"}
	for _, f := range first(all, limit) {
		text := l.describeFinding(f) + " " + l.describeFix(f)
		pastes := l.pastesOf(f.Fix)
		if len(pastes) > 0 {
			text += " " + pastes[0].how
		}
		c.AddBullet(text)
		for i, p := range pastes {
			if i > 0 {
				c.notes = append(c.notes, note{prefix: "  ", text: p.how})
			}
			for _, line := range p.lines {
				if len(f.Lines) > 0 {
					c.notes = append(c.notes, listEntry(line))
				} else {
					c.notes = append(c.notes, note{prefix: "    ", text: Printable(line), unwrapped: true})
				}
			}
		}
	}
	var closing phrases
	closing.addIf(len(all) > limit && all[0].Fix != nil, Plural(len(all)-limit, "more finding")+" in --json.")
	closing.addIf(len(all) > 0 && all[0].Fix != nil, "Savings are modelled, and overlap. Those of instructions assume that the agent always follows them, and allow for their own tokens.")
	if len(closing) > 0 {
		c.addAside(strings.Join(closing, " "))
	}
	return when(len(c.notes) > 0, c)
}

// listEntry is an entry of a list in Markdown. It is to be pasted, so a path stays whole however long it is.
func listEntry(text string) note {
	return note{prefix: "  - ", text: neverCut + strings.ReplaceAll(text, " ", " "+neverCut)}
}

// foundItem is the JSON of an item's part in a finding.
type foundItem struct {
	profile.ItemName
	Count int64           `json:"count" figure:"count"`
	Cost  summary.Dollars `json:"cost_usd"`
}

// findingObjects has all the findings, for programs.
func (l itemList) findingObjects(all findings.List) []summary.Object {
	objects := []summary.Object{}
	for _, f := range all {
		object := summary.JSONObject(f, l.profile.Costs)
		var items []summary.Object
		for _, item := range f.Items {
			name := profile.ItemName{Kind: item.Kind, Name: item.Name, Project: item.Project}
			items = append(items, summary.JSONObject(foundItem{name, item.Count, item.Cost}, l.profile.Costs))
		}
		object.Add("items", items)
		object.Add("text", l.describeFinding(f))
		if f.Fix != nil {
			object.Add("file", l.fileOfFix(f.Fix))
		}
		if f.Fix != nil && f.Advice != nil {
			object.Add("lever", f.Advice.Lever)
			object.Add("other_files", otherFiles(f.Agent, f.Advice.Edits))
		}
		if f.Fix != nil && len(f.Settings) > 0 {
			object.Add("settings", f.Agent.Settings().Syntax.JSON(f.Settings))
		}
		objects = append(objects, object)
	}
	return objects
}

// paste is some lines, and a sentence that says where they go.
type paste struct {
	how   string
	lines []string
}

func (l itemList) pastesOf(fix *findings.Fix) (all []paste) {
	switch {
	case fix == nil:
	case len(fix.Lines) > 0:
		project := l.projects[fix.InProject]
		all = append(all, paste{"Add to " + l.fileOfFix(fix) + only(project != "", " ("+Printable(project)+")") + ":", fix.Lines})
	case fix.Advice == nil:
		syntax := fix.Agent.Settings().Syntax
		all = append(all, paste{syntax.HowToAdd(fix.Settings, l.fileOfFix(fix)), syntax.Lines(fix.Settings)})
	case !fix.IsShownAbove:
		for _, f := range byFile(fix.Advice.Edits) {
			if len(f.settings) > 0 {
				how, lines := l.advisor.howToAdd(fix.Agent, f)
				all = append(all, paste{how, lines})
			}
		}
	}
	return all
}

// fileOfFix returns the file in which a fix usually goes.
func (l itemList) fileOfFix(fix *findings.Fix) string {
	client := fix.Agent.Settings()
	switch {
	case len(fix.Lines) == 0 && fix.Advice != nil:
		return l.advisor.plan.BasisOf(fix.Agent).SettingsFile
	case len(fix.Lines) == 0:
		return "the project's " + client.ProjectFiles[0].Path
	case len(client.InstructionFiles) == 0:
		return "the agent's instructions"
	}
	return only(fix.InProject != "", "the project's ") + client.InstructionFiles[len(client.InstructionFiles)-1]
}

// describeFix says what a fix saves. Without one it says what to do in words.
func (l itemList) describeFix(f findings.Finding) string {
	switch {
	case f.Fix == nil && f.Rule.IsHabit():
		return "Your instructions already cover this. See verify."
	case f.Fix == nil:
		return adviceInWords[f.Rule]
	case f.IsShownAbove:
		return "The step above for " + f.Agent.Info().Title + " also turns off what was never used of this."
	}
	saving := l.m.inWords(f.Net)
	text := "Instructions save up to " + saving + "."
	if len(f.Lines) == 0 && f.Advice == nil {
		text = "Denying these saves up to " + saving + ". Keep any that you need."
	} else if len(f.Lines) == 0 {
		text = adviceInWords[f.Rule] + " The plan's setting saves " + saving
		if f.Advice.Lever == summary.TrimPrefix { // The step is about more than this finding.
			text = "The plan's whole step of trimming the start-up prompt saves " + saving
		}
		text += only(f.FollowsSteps, ", after the steps before it") + "."
	}
	if f.Advice == nil || !l.advisor.canApply(*f.Advice) {
		return text
	}
	command := "`apply" + only(!f.IsStep, " --with "+f.Advice.Lever.String()) + "`"
	if f.HasNames {
		return text + " " + command + " writes an instruction without these names."
	}
	return text + " " + command + " does this for you."
}

var adviceInWords = map[findings.Rule]string{
	findings.FileReadWhole:  "Shorten or split it, or say which part to read.",
	findings.FileReadOften:  "Note in your instructions what is where in it, or split it.",
	findings.FileWritten:    "Ask for fewer or smaller changes to it.",
	findings.LargeOutput:    "Ask it for less at a time.",
	findings.FrequentCalls:  "Ask for fewer calls, or less output from each.",
	findings.LongCalls:      "Keep what they repeat in a file or a script.",
	findings.UnusedServer:   "Switch it off where you do not need it.",
	findings.UnusedTool:     "`plan` turns it off once the history is long enough, if that pays and nothing that you use needs it.",
	findings.StandingText:   "Shorten it.",
	findings.SkillList:      "Remove the skills that you do not use.",
	findings.HookOutput:     "Have it print less, or less often.",
	findings.UnsplitStartup: "It includes the tools' schemas, so switch off any server or plugin that you do not use.",
	findings.LongContexts:   "Start a new session for each task, or compact sooner.",
	findings.MuchOutput:     "A lower effort thinks less, and may do for routine work.",
	findings.LongMessages:   "Paste only the lines that matter.",
	findings.ManyImages:     "Each stays in the conversation, so send fewer or smaller ones.",
}

func (l itemList) describeFinding(f findings.Finding) string {
	if f.Rule.IsHabit() {
		return l.describeHabit(f)
	}
	text := l.describeItem(f, f.Items[0])
	if others := f.Items[1:]; len(others) > 0 {
		name, cost := l.nameInWords(others[0]), l.m.inWords(sumItems(others).cost)
		if len(others) > 1 {
			return text + fmt.Sprintf(" The same goes for %s and %s more (%s together).", name, Count(len(others)-1), cost)
		}
		text += fmt.Sprintf(" The same goes for %s (%s).", name, cost)
	}
	return text
}

var mistakeWords = map[sessions.Mistake]string{
	sessions.TooLarge:   "too large to read",
	sessions.NotRead:    "not read before the edit",
	sessions.NoMatch:    "the edit did not match",
	sessions.Missing:    "not found",
	sessions.BadCommand: "not installed, or wrong arguments",
	sessions.Blocked:    "refused by a rule or a hook",
	sessions.SameError:  "the same error again",
}

func (l itemList) describeHabit(f findings.Finding) string {
	var most []string
	for i, item := range first(f.Items, 3) {
		if item.Name == categories.UnknownName {
			continue
		}
		detail := Plural(item.Count, "time")
		if i == 0 && f.Mistake != sessions.NoMistake {
			detail += ", " + mistakeWords[f.Mistake]
		}
		name := l.nameInWords(item)
		if i > 0 && item.Kind.IsPerProject() && item.Project == f.Project {
			name = l.labelInWords(item).name
		}
		// One request can wait for several programs, so their counts would not add up to the finding's.
		most = append(most, name+only(f.Rule != findings.Waiting, " ("+detail+")"))
	}
	cost := l.m.inWords(f.Cost)
	var text string
	switch f.Rule {
	case findings.Waiting:
		text = Plural(f.Count, "request") + " only waited, and cost " + cost + " with their results."
	case findings.LoneEdits:
		text = Plural(f.Count, "edit") + " could have gone with the edit before, and took a request each, for " + cost + "."
	case findings.FailedCalls:
		text = Plural(f.Count, "call") + " failed in ways that keep coming back, for " + cost + "."
	case findings.ToolLoading:
		text = "Loading tools in mid-session lost the cache, for " + cost + "."
	case findings.NoisyCommands:
		text = Plural(f.Count, "result") + " had lines that a flag would leave out, and cost " + cost + "."
	case findings.WholeReads:
		text = "Large files were read whole " + Plural(f.Count, "time") + ", for " + cost + "."
	}
	switch {
	case len(most) > 0 && f.Rule == findings.Waiting:
		text += " They waited mostly for " + strings.Join(most, ", ") + "."
	case len(most) > 0:
		text += " The costliest: " + strings.Join(most, ", ") + "."
	}
	if f.Skill != "" {
		text += " Most of it was under the skill " + Printable(f.Skill) + "."
	}
	return text
}

func (l itemList) nameInWords(item profile.Item) string {
	if item.Kind == categories.SchemaItem {
		return strings.TrimPrefix(l.labelInWords(item).name, categories.ServerPrefix)
	}
	return l.labelInWords(item).String()
}

// labelInWords keeps a path in a terminal's sentence short, and on one line.
func (l itemList) labelInWords(item profile.Item) label {
	whole := l.labelOf(item)
	if short, isText := l.inSentences[label{name: whole.name}]; isText && item.Kind.IsPerProject() {
		return label{name: unbroken(short), project: unbroken(whole.project)}
	}
	return whole
}

// describeItem says what a finding's rule has seen in one item.
func (l itemList) describeItem(f findings.Finding, item profile.Item) string {
	name := l.nameInWords(item)
	amount := l.m.inWords
	cost := amount(item.Cost)
	times := Plural(item.Count, "time")
	size := Short((item.Tokens+item.Count/2)/item.Count) + " tokens"
	switch f.Rule {
	case findings.FileReadWhole:
		return fmt.Sprintf("%s was read whole %s, and its results cost %s.", name, Plural(item.WholeReads, "time"), amount(item.ResultCost))
	case findings.FileReadOften:
		return fmt.Sprintf("%s was read or edited %s, and its results cost %s.", name, times, amount(item.ResultCost))
	case findings.FileWritten:
		return fmt.Sprintf("%s was written or read %s, and the calls themselves cost %s.", name, times, amount(item.Cost-item.ResultCost))
	case findings.LargeOutput:
		return fmt.Sprintf("%s averages %s over %s, and its output cost %s.", name, size, Plural(item.Count, "call"), amount(item.ResultCost))
	case findings.FrequentCalls:
		return fmt.Sprintf("%s was called %s at about %s each, for %s.", name, times, size, cost)
	case findings.LongCalls:
		return fmt.Sprintf("Writing and carrying %s to %s cost %s, more than their results.",
			Plural(item.Count, "call"), name, amount(item.Cost-item.ResultCost))
	case findings.UnusedServer:
		return fmt.Sprintf("The MCP server %s was never called here, and carrying its schemas cost %s.", name, cost)
	case findings.UnusedTool:
		return fmt.Sprintf("The tool %s was never called here, and carrying its schema cost %s.", name, cost)
	case findings.StandingText, findings.SkillList:
		if f.Rule == findings.SkillList {
			name = "The " + categories.SkillList
		} else if item.Kind == categories.SkillItem {
			name = "The skill " + name
		}
		return fmt.Sprintf("%s was loaded %s at about %s, for %s: %s per 1,000 tokens of its length.",
			name, times, size, cost, amount(item.Cost*1000*summary.Dollars(item.Count)/summary.Dollars(item.Tokens)))
	case findings.HookOutput:
		return fmt.Sprintf("The hook %s added about %s %s, for %s.", name, size, times, cost)
	case findings.UnsplitStartup:
		return fmt.Sprintf("The start-up prompt of %s averaged %s, and cost %s. Its parts are not recorded.", Plural(item.Count, "conversation"), size, cost)
	case findings.LongContexts:
		return fmt.Sprintf("Sending %s again cost %s, and one conversation ran for %s.", name, cost, Plural(f.LongestContext, "request"))
	case findings.MuchOutput:
		return fmt.Sprintf("Writing %s cost %s.", name, cost)
	case findings.LongMessages:
		return fmt.Sprintf("Your messages average %s, and carrying them cost %s.", size, cost)
	case findings.ManyImages:
		return fmt.Sprintf("Images and documents cost %s.", cost)
	}
	return ""
}
