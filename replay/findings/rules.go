package findings

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Rule is a pattern in a profile that its owner can do something about.
type Rule uint8

// The rules. An item comes under one of those before Waiting at most.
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
	// StandingText is an instructions file or a skill.
	StandingText
	SkillList
	// HookOutput is what a hook injects.
	HookOutput
	// UnsplitStartup is a start-up prompt whose parts are not recorded.
	UnsplitStartup
	// LongContexts is earlier answers, where some context ran for many requests.
	LongContexts
	// MuchOutput is new thinking, where it is a large part of the bill.
	MuchOutput
	// LongMessages is the user's messages, where they are long on average.
	LongMessages
	// ManyImages is images and documents.
	ManyImages

	// These are habits of the agent's. Their figures come from a survey.
	Waiting
	LoneEdits
	FailedCalls
	ToolLoading
	NoisyCommands
	WholeReads
)

var ruleList = summary.ClosedList[Rule]{Names: strings.Fields(`none file_read_whole file_read_often file_written large_output
	frequent_calls long_calls unused_server unused_tool standing_text skill_list hook_output unsplit_startup long_contexts
	much_output long_messages many_images polling batch_edits failed_calls tool_loading noisy_commands whole_reads`)}

// MarshalText returns the rule's name. That of a habit is its lever's.
func (r Rule) MarshalText() ([]byte, error) { return ruleList.Marshal(r) }

// IsHabit reports whether the rule is about what the agent does, and not about what an item costs.
func (r Rule) IsHabit() bool { return r >= Waiting }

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
	longTextTokens    = 300
	longContext       = 50
)

// applyRules returns a finding for each rule that picks out some of a profile's ranked items.
func applyRules(p profile.Profile, items []profile.Item) (found []Finding) {
	longest := longestContext(p.Sessions)
	for _, item := range items {
		if item.Count == 0 || item.Tokens == 0 || item.Cost <= 0 || item.Name == categories.UnknownName {
			continue
		}
		share := float64(item.Cost / p.Total)
		r := ruleFor(item, share, longest)
		isWorthIt := share >= smallestShare || r.isEasy() && share >= smallestEasyShare
		known := slices.IndexFunc(found, func(f Finding) bool { return f.Rule == r })
		switch {
		case r == noRule:
		case known >= 0 && (isWorthIt || item.Unused):
			f := &found[known]
			f.Items = append(f.Items, item)
			f.Count += item.Count
			f.Cost += item.Cost
		case isWorthIt:
			f := Finding{Rule: r, ItemName: nameOf(item), Count: item.Count, Cost: item.Cost, Items: []profile.Item{item}, LongestContext: longest}
			found = append(found, f)
		}
	}
	return found
}

func (r Rule) isEasy() bool {
	return r == FileReadWhole || r == UnusedServer || r == UnusedTool || r == StandingText || r == SkillList || r == HookOutput
}

// These are the items of answers and thinking that are carried, and of thinking that is written.
var (
	carriedWords    = []string{categories.EarlierAnswers, categories.EarlierThinking, categories.EarlierThinkingEstimated, categories.EarlierUnsplit}
	writtenThinking = []string{categories.NewThinking, categories.NewThinkingEstimated, categories.NewUnsplit}
)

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
	case item.Kind == categories.SkillItem && item.Name == categories.SkillList:
		return SkillList
	case (item.Kind == categories.InstructionsItem || item.Kind == categories.SkillItem) && item.Tokens/item.Count >= longTextTokens:
		return StandingText
	case item.Kind == categories.HookItem:
		return HookOutput
	case item.Kind == categories.UserItem && item.Name == categories.UserMessages && item.Tokens/item.Count >= longMessageTokens:
		return LongMessages
	case item.Kind == categories.MediaItem:
		return ManyImages
	case item.Kind == categories.SystemItem && item.Name == categories.UnsplitStartup:
		return UnsplitStartup
	case item.Kind == categories.AnswersItem && slices.Contains(carriedWords, item.Name) && longest >= longContext:
		return LongContexts
	case item.Kind == categories.AnswersItem && slices.Contains(writtenThinking, item.Name) && share >= muchOutputShare:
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
