package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestRoundedColumnsAddUp(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		items := make([]profile.Item, 1+random.IntN(40))
		cost := math.Pow(10, 5*random.Float64()-3)
		for i := range items {
			items[i].Cost = summary.Dollars(cost)
			cost *= math.Sqrt(random.Float64())
		}
		total := CostOfItems(items)
		amounts := TabulateItems(items, 25, total, total).Amounts
		whole := amounts[len(amounts)-1]
		unit := math.Pow10(-whole.Decimals)
		var sum RoundedAmount
		for i, amount := range amounts[:len(amounts)-1] {
			if amount.Cost < 0 || amount.Percent < 0 || i < 25 && math.Abs(float64(amount.Cost-items[i].Cost)) > unit {
				t.Fatalf("row %d of %v is %v", i, items, amount)
			}
			exact := CostOfItems(items[i : i+1])
			if i == 25 {
				exact = CostOfItems(items[i:])
			}
			if math.Abs(amount.Percent-float64(100*exact/total)) > 0.1 {
				t.Fatalf("the share of row %d of %v is %v", i, items, amount.Percent)
			}
			sum.Cost += amount.Cost
			sum.Percent += amount.Percent
		}
		if math.Abs(float64(sum.Cost-whole.Cost)) > 1e-9 || math.Abs(float64(total-whole.Cost)) > unit/2 || math.Abs(sum.Percent-100) > 1e-9 {
			t.Fatalf("%v does not add up to %v", amounts, total)
		}
	}
}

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
		"much output":      {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewAnswers, Count: 9, Tokens: 9000, Cost: 6}, want: MuchOutput},
		"little output":    {item: profile.Item{Kind: categories.AnswersItem, Name: categories.NewAnswers, Count: 9, Tokens: 9000, Cost: 4}},
		"long context":     {item: earlier, sessions: long, want: LongContexts},
		"short contexts":   {item: earlier, sessions: compacted},
	} {
		got := noRule
		for _, f := range Findings(&profile.Profile{Total: 100, Sessions: c.sessions}, []profile.Item{c.item}, 5) {
			got = f.Rule
		}
		if got != c.want {
			t.Errorf("%s: rule %d, want %d", name, got, c.want)
		}
	}
}

func TestARuleSpeaksOnceAndCountsTheRest(t *testing.T) {
	t.Parallel()
	first := profile.Item{Kind: categories.InstructionsItem, Name: "a", Count: 4, Tokens: 8000, Cost: 6}
	second := profile.Item{Kind: categories.SkillItem, Name: "b", Count: 1, Tokens: 10, Cost: 2}
	found := Findings(&profile.Profile{Total: 100}, slices.Concat([]profile.Item{first}, slices.Repeat([]profile.Item{second}, 2)), 5)
	expect(t, found, []Finding{{Rule: StandingText, Item: first, Alike: Remainder{Count: 2, Cost: 4}, Next: second}})
	expect(t, found[0].AverageTokens(), 2000)
	expect(t, found[0].CostPerThousand(), 3)
}

func TestATotalAtHalfACentIsRoundedAsTheHeadlineIs(t *testing.T) {
	t.Parallel()
	table := TabulateItems([]profile.Item{{Cost: 1}, {Cost: 0.125}}, 2, 1.125, 1.125)
	if total := table.Amounts[2].Cost; total != 1.12 {
		t.Errorf("the total is %v, under a headline of $1.12", total)
	}
}
