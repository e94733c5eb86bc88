package report

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Rule is a pattern in a profile that its owner can do something about.
type Rule uint8

// The rules. An item comes under one at most.
const (
	noRule Rule = iota
	// FileReadWhole is a file that was read from start to end many times.
	FileReadWhole
	// FileReadOften is a file whose cost is mostly that of many reads, whole or not.
	FileReadOften
	// FileWritten is a file whose cost is mostly that of the many calls that wrote it.
	FileWritten
	// LargeOutput is a program or a tool whose calls are large, and mostly results.
	LargeOutput
	// FrequentCalls is one whose results are small, and add up.
	FrequentCalls
	// LongCalls is one whose cost is mostly that of the calls themselves.
	LongCalls
	// UnusedServer and UnusedTool are schemas that were carried and never called.
	UnusedServer
	UnusedTool
	// StandingText is an instructions file, a skill or the list of skills.
	StandingText
	// HookOutput is what a hook injects.
	HookOutput
	// UnsplitStartup is a start-up prompt whose parts are not recorded.
	UnsplitStartup
	// LongContexts is earlier answers, where some context ran for many requests.
	LongContexts
	// MuchOutput is new answers and thinking, where they are a large part of the bill.
	MuchOutput
	// LongMessages is the user's messages, where they are long on average.
	LongMessages
	// ManyImages is images and documents.
	ManyImages
)

// Finding is an item that a rule has picked out.
type Finding struct {
	Rule Rule
	profile.Item
	// Alike is the other items that the same rule has picked out, and Next the most expensive of them.
	Alike Remainder
	Next  profile.Item
	// Requests is, for LongContexts, the length of the longest context that the profile describes.
	Requests int
}

// AverageTokens returns the size of one occurrence of the item.
func (f Finding) AverageTokens() int64 { return (f.Tokens + f.Count/2) / f.Count }

// CostPerThousand returns what each 1,000 tokens of a text's length cost, over all its occurrences.
func (f Finding) CostPerThousand() summary.Dollars {
	return f.Cost * 1000 * summary.Dollars(f.Count) / summary.Dollars(f.Tokens)
}

// CallCost returns what the item cost apart from its results.
func (f Finding) CallCost() summary.Dollars { return f.Cost - f.ResultCost }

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

// Findings returns at most limit findings among some of a profile's ranked items: for each
// rule its most expensive item, in the order of the ranking.
func Findings(p *profile.Profile, items []profile.Item, limit int) []Finding {
	longest := longestContext(p.Sessions)
	var found []Finding
	for _, item := range items {
		if item.Count == 0 || item.Tokens == 0 || item.Cost <= 0 || item.Name == categories.UnknownName {
			continue
		}
		share := float64(item.Cost / p.Total)
		rule := ruleFor(item, share, longest)
		known := slices.IndexFunc(found, func(f Finding) bool { return f.Rule == rule })
		switch {
		case rule == noRule:
		case known >= 0 && (rule.isWorthIt(share) || item.Unused):
			found[known].addAlike(item)
		case rule.isWorthIt(share):
			found = append(found, Finding{Rule: rule, Item: item, Requests: longest})
		}
	}
	return keepEasiest(found, limit)
}

func (f *Finding) addAlike(item profile.Item) {
	if f.Alike.Count == 0 {
		f.Next = item
	}
	f.Alike.Count++
	f.Alike.Cost += item.Cost
}

func (r Rule) isWorthIt(share float64) bool {
	return share >= smallestShare || r.isEasy() && share >= smallestEasyShare
}

func (r Rule) isEasy() bool {
	return r == FileReadWhole || r == UnusedServer || r == UnusedTool || r == StandingText || r == HookOutput
}

// keepEasiest drops findings down to the limit, from the cheapest up, and the easy ones last.
// The first few stay in any case.
func keepEasiest(found []Finding, limit int) []Finding {
	const alwaysKept = 5
	for i := len(found) - 1; i >= alwaysKept && len(found) > limit; i-- {
		if !found[i].Rule.isEasy() {
			found = slices.Delete(found, i, i+1)
		}
	}
	return found[:min(len(found), limit)]
}

func ruleFor(item profile.Item, share float64, longest int) Rule {
	switch {
	case item.Kind == categories.FileItem:
		return fileRule(item)
	case item.Kind == categories.CommandItem, item.Kind == categories.MCPItem, item.Kind == categories.ToolItem:
		return callRule(item)
	case item.Unused && strings.HasPrefix(item.Name, categories.ServerPrefix):
		return UnusedServer
	case item.Unused:
		return UnusedTool
	case item.Kind == categories.InstructionsItem, item.Kind == categories.SkillItem:
		return StandingText
	case item.Kind == categories.HookItem:
		return HookOutput
	case item.Kind == categories.UserItem && item.Name == categories.UserMessages && item.Tokens/item.Count >= longMessageTokens:
		return LongMessages
	case item.Kind == categories.MediaItem:
		return ManyImages
	case item.Kind == categories.SystemItem && item.Name == categories.UnsplitStartup:
		return UnsplitStartup
	case item.Kind == categories.AnswersItem && item.Name == categories.EarlierAnswers && longest >= longContext:
		return LongContexts
	case item.Kind == categories.AnswersItem && item.Name == categories.NewAnswers && share >= muchOutputShare:
		return MuchOutput
	}
	return noRule
}

func isMostlyResults(item profile.Item) bool { return item.ResultCost >= item.Cost/2 }

func fileRule(item profile.Item) Rule {
	switch {
	case isMostlyResults(item) && item.WholeReads >= manyWholeReads:
		return FileReadWhole
	case item.Count < manyFileCalls:
		return noRule
	case isMostlyResults(item):
		return FileReadOften
	}
	return FileWritten
}

func callRule(item profile.Item) Rule {
	average := item.Tokens / item.Count
	switch {
	case isMostlyResults(item) && average >= largeCallTokens:
		return LargeOutput
	case !isMostlyResults(item) && average >= longCallTokens && item.Count >= manyFileCalls:
		return LongCalls
	case item.Count >= manyCalls:
		return FrequentCalls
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
