package report

import (
	"slices"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay/profile"
)

func TestEachRuleNeedsItsEvidence(t *testing.T) {
	t.Parallel()
	long := []profile.Session{{Threads: []profile.Thread{{Requests: make([]profile.Request, 60)}}}}
	compacted := []profile.Session{{Threads: []profile.Thread{{Requests: make([]profile.Request, 60)}}}}
	compacted[0].Threads[0].Requests[30].Compacted = true
	earlier := profile.Item{Kind: categories.AnswersItem, Name: categories.EarlierAnswers, Count: 60, Tokens: 9000, Cost: 40}
	for name, c := range map[string]struct {
		item     profile.Item
		sessions []profile.Session
		want     rule
	}{
		"read whole":       {item: profile.Item{Count: 6, WholeReads: 5, Tokens: 9000, Cost: 2, ResultCost: 2}, want: fileReadWhole},
		"read in parts":    {item: profile.Item{Count: 12, Tokens: 9000, Cost: 2, ResultCost: 2}, want: fileReadOften},
		"written":          {item: profile.Item{Count: 12, WholeReads: 5, Tokens: 9000, Cost: 2, ResultCost: 0.5}, want: fileWritten},
		"read once":        {item: profile.Item{Count: 1, WholeReads: 1, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"too cheap":        {item: profile.Item{Count: 6, WholeReads: 5, Tokens: 9000, Cost: 0.1, ResultCost: 0.1}},
		"large output":     {item: profile.Item{Kind: categories.CommandItem, Count: 3, Tokens: 9000, Cost: 2, ResultCost: 2}, want: largeOutput},
		"small output":     {item: profile.Item{Kind: categories.CommandItem, Count: 30, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"many calls":       {item: profile.Item{Kind: categories.MCPItem, Count: 90, Tokens: 9000, Cost: 2, ResultCost: 2}, want: frequentCalls},
		"long calls":       {item: profile.Item{Kind: categories.ToolItem, Count: 10, Tokens: 9000, Cost: 2}, want: longCalls},
		"no name":          {item: profile.Item{Kind: categories.CommandItem, Name: categories.UnknownName, Count: 3, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"unused server":    {item: profile.Item{Kind: categories.SchemaItem, Name: "mcp:a", Count: 1, Tokens: 900, Cost: 2, Unused: true}, want: unusedServer},
		"used server":      {item: profile.Item{Kind: categories.SchemaItem, Name: "mcp:a", Count: 1, Tokens: 900, Cost: 2}},
		"instructions":     {item: profile.Item{Kind: categories.InstructionsItem, Count: 1, Tokens: 900, Cost: 2}, want: standingText},
		"before the dates": {item: profile.Item{Kind: categories.InstructionsItem, Cost: 2}},
		"much output":      {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewThinking, Count: 9, Tokens: 9000, Cost: 6}, want: muchOutput},
		"little output":    {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewThinking, Count: 9, Tokens: 9000, Cost: 4}},
		"long context":     {item: earlier, sessions: long, want: longContexts},
		"short contexts":   {item: earlier, sessions: compacted},
	} {
		got := noRule
		for _, f := range applyRules(profile.Profile{Total: 100, Sessions: c.sessions}, []profile.Item{c.item}, 5) {
			got = f.rule
		}
		if got != c.want {
			t.Errorf("%s: rule %d, want %d", name, got, c.want)
		}
	}
}

func TestARuleSpeaksOnceAndCountsTheRest(t *testing.T) {
	t.Parallel()
	largest := profile.Item{Kind: categories.InstructionsItem, Name: "a", Count: 4, Tokens: 8000, Cost: 6}
	alike := profile.Item{Kind: categories.SkillItem, Name: "b", Count: 1, Tokens: 10, Cost: 2}
	p := profile.Profile{Total: 100, Items: slices.Concat([]profile.Item{largest}, slices.Repeat([]profile.Item{alike}, 2))}
	expect(t, strings.Join(strings.Fields(rendered(Terminal{}, itemsIn(money{}, p, nil).findings(5))), " "),
		"What stands out - Shorten a. It was loaded 4 times at about 2,000 tokens, for $6.00: $3.00 per 1,000 tokens of its length. "+
			"The same goes for b and 1 more ($4.00 together).")
}
