package report

import (
	"fmt"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// findings says what stands out among the items, and what to do about it.
func (l itemList) findings(limit int) Section {
	c := Section{Title: "What stands out"}
	for _, f := range applyRules(l.profile, l.ranked, limit) {
		text := f.describe(l.m, l.nameInWords(f.Item))
		next, cost := l.nameInWords(f.next), l.m.inWords(f.alike.cost)
		if f.alike.count == 1 {
			text += fmt.Sprintf(" The same goes for %s (%s).", next, cost)
		} else if f.alike.count > 1 {
			text += fmt.Sprintf(" The same goes for %s and %s more (%s together).", next, Count(f.alike.count-1), cost)
		}
		c.AddBullet(text)
	}
	return when(len(c.notes) > 0, c)
}

func (l itemList) nameInWords(item profile.Item) string {
	label := l.labelOf(item)
	switch {
	case item.Kind == categories.SchemaItem:
		return strings.TrimPrefix(label.name, categories.ServerPrefix)
	case item.Kind == categories.SkillItem && item.Name == categories.SkillList:
		return "the " + label.name
	}
	return label.name + label.suffix
}

// rule is a pattern in a profile that its owner can do something about.
type rule uint8

// The rules. An item comes under one at most.
const (
	noRule rule = iota
	// fileReadWhole is a file that was read from start to end many times.
	fileReadWhole
	// fileReadOften is a file whose cost is mostly that of many reads, whole or not.
	fileReadOften
	// fileWritten is a file whose cost is mostly that of the many calls that wrote it.
	fileWritten
	// largeOutput is a program or a tool whose calls are large, and mostly results.
	largeOutput
	// frequentCalls is one whose results are small, and add up.
	frequentCalls
	// longCalls is one whose cost is mostly that of the calls themselves.
	longCalls
	// unusedServer and unusedTool are schemas that were carried and never called.
	unusedServer
	unusedTool
	// standingText is an instructions file, a skill or the list of skills.
	standingText
	// hookOutput is what a hook injects.
	hookOutput
	// unsplitStartup is a start-up prompt whose parts are not recorded.
	unsplitStartup
	// longContexts is earlier answers, where some context ran for many requests.
	longContexts
	// muchOutput is new thinking, where it is a large part of the bill.
	muchOutput
	// longMessages is the user's messages, where they are long on average.
	longMessages
	// manyImages is images and documents.
	manyImages
)

// The thresholds of the rules.
const (
	// An item is worth a sentence from smallestShare of the bill on. What can simply be
	// switched off or shortened is worth one from smallestEasyShare on.
	smallestShare     = 0.01
	smallestEasyShare = 0.002
	muchOutputShare   = 0.05

	manyWholeReads    = 5
	manyFileCalls     = 10
	manyCalls         = 50
	largeCallTokens   = 1000
	longCallTokens    = 200
	longMessageTokens = 300
	longContext       = 50
)

// finding is an item that a rule has picked out.
type finding struct {
	profile.Item
	rule rule
	// alike is the other items that the same rule has picked out, and next the most expensive of them.
	alike costSum
	next  profile.Item
	// longestContext is in requests, among the sessions that the profile describes.
	longestContext int
}

// applyRules returns at most limit findings among some of a profile's ranked items: for each
// rule its most expensive item, in the order of the ranking.
func applyRules(p profile.Profile, items []profile.Item, limit int) []finding {
	longest := longestContext(p.Sessions)
	var found []finding
	for _, item := range items {
		if item.Count == 0 || item.Tokens == 0 || item.Cost <= 0 || item.Name == categories.UnknownName {
			continue
		}
		share := float64(item.Cost / p.Total)
		r := ruleFor(item, share, longest)
		isWorthIt := share >= smallestShare || r.isEasy() && share >= smallestEasyShare
		known := slices.IndexFunc(found, func(f finding) bool { return f.rule == r })
		switch {
		case r == noRule:
		case known >= 0 && (isWorthIt || item.Unused):
			f := &found[known]
			if f.alike.count == 0 {
				f.next = item
			}
			f.alike.add(item.Cost, false)
		case isWorthIt:
			found = append(found, finding{Item: item, rule: r, longestContext: longest})
		}
	}
	return keepEasiest(found, limit)
}

func (r rule) isEasy() bool {
	return r == fileReadWhole || r == unusedServer || r == unusedTool || r == standingText || r == hookOutput
}

// keepEasiest drops findings down to the limit, from the cheapest up, and the easy ones last.
// The first few stay in any case.
func keepEasiest(found []finding, limit int) []finding {
	const alwaysKept = 5
	for i := len(found) - 1; i >= alwaysKept && len(found) > limit; i-- {
		if !found[i].rule.isEasy() {
			found = slices.Delete(found, i, i+1)
		}
	}
	return first(found, limit)
}

func ruleFor(item profile.Item, share float64, longest int) rule {
	switch {
	case item.Kind == categories.FileItem:
		return fileRule(item)
	case item.Kind == categories.CommandItem, item.Kind == categories.MCPItem, item.Kind == categories.ToolItem:
		return callRule(item)
	case item.Unused && strings.HasPrefix(item.Name, categories.ServerPrefix):
		return unusedServer
	case item.Unused:
		return unusedTool
	case item.Kind == categories.InstructionsItem, item.Kind == categories.SkillItem:
		return standingText
	case item.Kind == categories.HookItem:
		return hookOutput
	case item.Kind == categories.UserItem && item.Name == categories.UserMessages && item.Tokens/item.Count >= longMessageTokens:
		return longMessages
	case item.Kind == categories.MediaItem:
		return manyImages
	case item.Kind == categories.SystemItem && item.Name == categories.UnsplitStartup:
		return unsplitStartup
	case item.Kind == categories.AnswersItem && slices.Contains(carriedWords, item.Name) && longest >= longContext:
		return longContexts
	case item.Kind == categories.AnswersItem && slices.Contains(writtenThinking, item.Name) && share >= muchOutputShare:
		return muchOutput
	}
	return noRule
}

func isMostlyResults(item profile.Item) bool { return item.ResultCost >= item.Cost/2 }

func fileRule(item profile.Item) rule {
	switch {
	case isMostlyResults(item) && item.WholeReads >= manyWholeReads:
		return fileReadWhole
	case item.Count < manyFileCalls:
		return noRule
	case isMostlyResults(item):
		return fileReadOften
	}
	return fileWritten
}

func callRule(item profile.Item) rule {
	average := item.Tokens / item.Count
	switch {
	case isMostlyResults(item) && average >= largeCallTokens:
		return largeOutput
	case !isMostlyResults(item) && average >= longCallTokens && item.Count >= manyFileCalls:
		return longCalls
	case item.Count >= manyCalls:
		return frequentCalls
	}
	return noRule
}

// longestContext returns the most requests that a thread made without a compaction.
func longestContext(sessions []profile.Session) int {
	longest := 0
	for _, session := range sessions {
		for _, thread := range session.Threads {
			length := 0
			for _, request := range thread.Requests {
				if request.Compacted {
					length = 0
				}
				length++
				longest = max(longest, length)
			}
		}
	}
	return longest
}

// describe words a finding, whose item has the name given.
func (f finding) describe(m money, name string) string {
	amount := m.inWords
	cost := amount(f.Cost)
	times := Plural(f.Count, "time")
	size := Short((f.Tokens+f.Count/2)/f.Count) + " tokens"
	switch f.rule {
	case fileReadWhole:
		return fmt.Sprintf("%s was read whole %s, and its results cost %s. Shorten or split it, or say which part to read.",
			name, Plural(f.WholeReads, "time"), amount(f.ResultCost))
	case fileReadOften:
		return fmt.Sprintf("%s was read or edited %s, and its results cost %s. Note in your instructions what is where in it, or split it.",
			name, times, amount(f.ResultCost))
	case fileWritten:
		return fmt.Sprintf("%s was written or read %s, and the calls themselves cost %s. Ask for fewer or smaller changes to it.",
			name, times, amount(f.Cost-f.ResultCost))
	case largeOutput:
		return fmt.Sprintf("%s averages %s over %s, and its output cost %s. Ask it for less at a time.",
			name, size, Plural(f.Count, "call"), amount(f.ResultCost))
	case frequentCalls:
		return fmt.Sprintf("%s was called %s at about %s each, for %s. Ask for fewer calls, or less output from each.", name, times, size, cost)
	case longCalls:
		return fmt.Sprintf("Writing and carrying %s to %s cost %s, more than their results. Keep what they repeat in a file or a script.",
			Plural(f.Count, "call"), name, amount(f.Cost-f.ResultCost))
	case unusedServer:
		return fmt.Sprintf("The MCP server %s was never called here, and carrying its schemas cost %s. Switch it off where you do not need it.",
			name, cost)
	case unusedTool:
		return fmt.Sprintf("The tool %s was never called here, and carrying its schema cost %s. Switch it off, if your agent can.",
			name, cost)
	case standingText:
		return describeStandingText(f, name) + fmt.Sprintf(" It was loaded %s at about %s, for %s: %s per 1,000 tokens of its length.",
			times, size, cost, amount(f.Cost*1000*summary.Dollars(f.Count)/summary.Dollars(f.Tokens)))
	case hookOutput:
		return fmt.Sprintf("The hook %s added about %s %s, for %s. Have it print less, or less often.", name, size, times, cost)
	case unsplitStartup:
		return fmt.Sprintf("%s began with about %s whose parts are not recorded, for %s. "+
			"They include the tools' schemas, so switch off any server or plugin that you do not use.", Plural(f.Count, "context"), size, cost)
	case longContexts:
		return fmt.Sprintf("Sending %s again cost %s, and one context ran for %s. "+
			"Start a new session for each task, or compact sooner.", f.Name, cost, Plural(f.longestContext, "request"))
	case muchOutput:
		return fmt.Sprintf("Writing %s cost %s. A lower effort thinks less: `session-replay plan` has its saving and the line to paste.", f.Name, cost)
	case longMessages:
		return fmt.Sprintf("Your messages average %s, and carrying them cost %s. Paste only the lines that matter.", size, cost)
	case manyImages:
		return fmt.Sprintf("Images and documents cost %s. Each stays in its context, so send fewer or smaller ones.", cost)
	}
	return ""
}

func describeStandingText(f finding, name string) string {
	switch {
	case f.Kind == categories.InstructionsItem:
		return "Shorten " + name + "."
	case f.Name == categories.SkillList:
		return "Shorten " + name + " by removing those that you do not use."
	}
	return "Shorten the skill " + name + "."
}
