package report

import (
	"fmt"
	"strings"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// maxFindings is how many findings follow the items, and maxSessionFindings those of a session.
const maxFindings, maxSessionFindings = 8, 3

func (in input) findings() []Finding {
	if in.report == topText {
		return Findings(in.profile, in.items(), maxFindings)
	}
	return Findings(in.profile, in.items(), maxSessionFindings)
}

func hasSessionFindings(in input) bool { return hasSessionProfile(in) && hasFindings(in) }

func hasFindings(in input) bool { return hasProfile(in) && len(in.findings()) > 0 }

// findingsSection says what stands out among the items, and what to do about it.
func findingsSection(in input) content {
	c := content{title: "What stands out"}
	labelOf := itemLabeller(in)
	nameOf := func(item profile.Item) string {
		label := labelOf(item)
		if item.Kind == categories.SchemaItem {
			return strings.TrimPrefix(label.Name, categories.ServerPrefix)
		}
		if item.Kind == categories.SkillItem && item.Name == categories.SkillList {
			return "the " + label.Name
		}
		return label.Name + label.Suffix
	}
	for _, f := range in.findings() {
		text := describeFinding(in, f, nameOf(f.Item)) + describeAlike(in, f.Alike, nameOf(f.Next))
		c.notes = append(c.notes, note{prefix: "- ", text: text})
	}
	return c
}

func describeAlike(in input, alike Remainder, first string) string {
	switch alike.Count {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(" The same goes for %s (%s).", first, in.amountInWords(alike.Cost))
	}
	return fmt.Sprintf(" The same goes for %s and %s more (%s together).", first, LayoutCount(alike.Count-1), in.amountInWords(alike.Cost))
}

// amountInWords writes an amount for a sentence, in which a bare percentage would be unclear.
func (in input) amountInWords(amount summary.Dollars) string {
	if in.inDollars() {
		return in.money(amount)
	}
	return in.money(amount) + " of the bill"
}

func describeFinding(in input, f Finding, name string) string {
	money := in.amountInWords
	cost := money(f.Cost)
	times := Plural(f.Count, "time")
	size := Short(f.AverageTokens()) + " tokens"
	switch f.Rule {
	case FileReadWhole:
		return fmt.Sprintf("%s was read whole %s, and its results cost %s. Shorten or split it, or say which part to read.",
			name, Plural(f.WholeReads, "time"), money(f.ResultCost))
	case FileReadOften:
		return fmt.Sprintf("%s was read or edited %s, and its results cost %s. Note in your instructions what is where in it, or split it.",
			name, times, money(f.ResultCost))
	case FileWritten:
		return fmt.Sprintf("%s was written or read %s, and the calls themselves cost %s. Ask for fewer or smaller changes to it.",
			name, times, money(f.CallCost()))
	case LargeOutput:
		return fmt.Sprintf("%s averages %s over %s, and its output cost %s. Ask it for less at a time.",
			name, size, Plural(f.Count, "call"), money(f.ResultCost))
	case FrequentCalls:
		return fmt.Sprintf("%s was called %s at about %s each, for %s. Ask for fewer calls, or less output from each.", name, times, size, cost)
	case LongCalls:
		return fmt.Sprintf("Writing and carrying %s to %s cost %s, more than their results. Keep what they repeat in a file or a script.",
			Plural(f.Count, "call"), name, money(f.CallCost()))
	case UnusedServer:
		return fmt.Sprintf("The MCP server %s was never called here, and carrying its schemas cost %s. Switch it off where you do not need it.",
			name, cost)
	case UnusedTool:
		return fmt.Sprintf("The tool %s was never called here, and carrying its schema cost %s. Switch it off, if your agent can.",
			name, cost)
	case StandingText:
		return describeStandingText(f, name) + fmt.Sprintf(" It was loaded %s at about %s, for %s: %s per 1,000 tokens of its length.",
			times, size, cost, money(f.CostPerThousand()))
	case HookOutput:
		return fmt.Sprintf("The hook %s added about %s %s, for %s. Have it print less, or less often.", name, size, times, cost)
	case UnsplitStartup:
		return fmt.Sprintf("%s began with about %s whose parts are not recorded, for %s. "+
			"They include the tools' schemas, so switch off any server or plugin that you do not use.", Plural(f.Count, "context"), size, cost)
	case LongContexts:
		return fmt.Sprintf("Sending earlier answers and thinking again cost %s, and one context ran for %s. "+
			"Start a new session for each task, or compact sooner.", cost, Plural(f.Requests, "request"))
	case MuchOutput:
		return fmt.Sprintf("Writing answers and thinking cost %s. A lower effort writes less, and may do for routine work.", cost)
	case LongMessages:
		return fmt.Sprintf("Your messages average %s, and carrying them cost %s. Paste only the lines that matter.", size, cost)
	case ManyImages:
		return fmt.Sprintf("Images and documents cost %s. Each stays in its context, so send fewer or smaller ones.", cost)
	}
	return ""
}

func describeStandingText(f Finding, name string) string {
	switch {
	case f.Kind == categories.InstructionsItem:
		return "Shorten " + name + "."
	case f.Name == categories.SkillList:
		return "Shorten " + name + " by removing those that you do not use."
	}
	return "Shorten the skill " + name + "."
}
