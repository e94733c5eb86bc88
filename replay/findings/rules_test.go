package findings

import (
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
		want     Rule
	}{
		"read whole":       {item: profile.Item{Count: 6, WholeReads: 5, Tokens: 9000, Cost: 2, ResultCost: 2}, want: FileReadWhole},
		"read in parts":    {item: profile.Item{Count: 12, Tokens: 9000, Cost: 2, ResultCost: 2}, want: FileReadOften},
		"written":          {item: profile.Item{Count: 12, WholeReads: 5, Tokens: 9000, Cost: 2, ResultCost: 0.5}, want: FileWritten},
		"read once":        {item: profile.Item{Count: 1, WholeReads: 1, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"too cheap":        {item: profile.Item{Count: 6, WholeReads: 5, Tokens: 9000, Cost: 0.1, ResultCost: 0.1}},
		"large output":     {item: profile.Item{Kind: categories.CommandItem, Count: 3, Tokens: 9000, Cost: 2, ResultCost: 2}, want: LargeOutput},
		"small output":     {item: profile.Item{Kind: categories.CommandItem, Count: 30, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"many calls":       {item: profile.Item{Kind: categories.MCPItem, Count: 90, Tokens: 9000, Cost: 2, ResultCost: 2}, want: FrequentCalls},
		"long calls":       {item: profile.Item{Kind: categories.ToolItem, Count: 10, Tokens: 9000, Cost: 2}, want: LongCalls},
		"no name":          {item: profile.Item{Kind: categories.CommandItem, Name: categories.UnknownName, Count: 3, Tokens: 9000, Cost: 2, ResultCost: 2}},
		"unused server":    {item: profile.Item{Kind: categories.SchemaItem, Name: "mcp:a", Count: 1, Tokens: 900, Cost: 2, Unused: true}, want: UnusedServer},
		"used server":      {item: profile.Item{Kind: categories.SchemaItem, Name: "mcp:a", Count: 1, Tokens: 900, Cost: 2}},
		"instructions":     {item: profile.Item{Kind: categories.InstructionsItem, Count: 1, Tokens: 900, Cost: 2}, want: StandingText},
		"before the dates": {item: profile.Item{Kind: categories.InstructionsItem, Cost: 2}},
		"much output":      {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewThinking, Count: 9, Tokens: 9000, Cost: 6}, want: MuchOutput},
		"little output":    {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewThinking, Count: 9, Tokens: 9000, Cost: 4}},
		"long context":     {item: earlier, sessions: long, want: LongContexts},
		"short contexts":   {item: earlier, sessions: compacted},
	} {
		got := noRule
		for _, f := range applyRules(profile.Profile{Total: 100, Sessions: c.sessions}, []profile.Item{c.item}) {
			got = f.Rule
		}
		if got != c.want {
			t.Errorf("%s: rule %d, want %d", name, got, c.want)
		}
	}
}
