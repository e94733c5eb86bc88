package report

import (
	"cmp"

	"session-replay/replay/summary"
)

// diffUnit is the unit of a compared figure, as CSV and JSON name it.
type diffUnit string

const (
	dollarsPerRequest diffUnit = "usd_per_request"
	tokensPerRequest  diffUnit = "tokens_per_request"
	percent           diffUnit = "pct"
	wholeDollars      diffUnit = "usd"
	wholeRequests     diffUnit = "requests"
)

// releasedSourceNames are the names of rows that programs look for. Unlike the titles for
// people, they never change.
var releasedSourceNames = map[summary.Source]string{
	summary.StartupPrompt:       "Start-up prompt and tool schemas",
	summary.UserText:            "User text and reminders",
	summary.AssistantText:       "Earlier answers and thinking",
	summary.ToolArguments:       "Tool-call arguments",
	summary.ToolResults:         "Tool results",
	summary.Media:               "Images and documents",
	summary.CompactionSummaries: "Compaction summaries",
	summary.SideCalls:           "Advisors and declined attempts",
	summary.Output:              "Output",
	summary.Unexplained:         "Unexplained",
}

// diffRowsSection has each figure that both summaries have, moved or not, for programs.
func diffRowsSection(in input) content {
	var c content
	c.columns = []column{
		{key: "section"}, {key: "name"}, {key: "unit"}, {key: "before"}, {key: "after"},
		{key: "before_net"}, {key: "after_net"},
	}
	var group string
	addRow := func(name string, unit diffUnit, pair Pair, beforeNet, afterNet cell) {
		c.addRow(textCell(group), textCell(name), textCell(string(unit)), floatCell(pair.Before), floatCell(pair.After), beforeNet, afterNet)
	}
	add := func(name string, unit diffUnit, pair Pair) {
		if !pair.IsZero() {
			addRow(name, unit, pair, cell{}, cell{})
		}
	}
	diff := Compare(in.before, in.summary)

	group = "Per request"
	add("Cost", dollarsPerRequest, diff.Cost)
	add("Prompt tokens", tokensPerRequest, diff.PromptTokens)
	add("Of them not read from the cache", tokensPerRequest, diff.FreshTokens)
	add("Output tokens", tokensPerRequest, diff.OutputTokens)
	add("New tokens of tool results", tokensPerRequest, diff.ResultTokens)

	group = "Share of the bill (recorded)"
	add("Cache reads", percent, diff.CacheRead)
	add("Cache writes", percent, diff.CacheWrite)
	add("Uncached input", percent, diff.Input)
	add("Output", percent, diff.Output)

	group = "Models' share"
	for _, model := range diff.Models {
		add(model.Key.String(), percent, model.Pair)
	}

	group = "What it paid for (estimated)"
	for _, source := range diff.Sources {
		add(cmp.Or(releasedSourceNames[source.Key], sourceTitles[source.Key]), percent, source.Pair)
	}
	add("Cache misses, within all these", percent, diff.Misses)

	group = "Share of result tokens"
	for _, category := range diff.Categories {
		add(category.Key.String(), percent, category.Pair)
	}

	group = "Left to save (modelled)"
	for _, lever := range diff.Levers {
		if net, ok := CompareAfterRework(in.before, in.summary, lever.Key); ok && !net.IsZero() {
			addRow(lever.Key.String(), percent, lever.Pair, floatCell(net.Before), floatCell(net.After))
		} else {
			add(lever.Key.String(), percent, lever.Pair)
		}
	}

	group = "In all"
	if change, ok := CompareBills(in.before, in.summary); ok {
		add("Bill", wholeDollars, change.Bill)
		add("Priced requests", wholeRequests, change.Requests)
	}
	return c
}

func floatCell(number float64) cell { return cell{kind: floatValue, number: number} }

func hasBothBills(in input) bool {
	_, ok := CompareBills(in.before, in.summary)
	return ok
}

// billChangeFieldsSection has the change in the bill and its two parts, for programs.
func billChangeFieldsSection(in input) content {
	change, _ := CompareBills(in.before, in.summary)
	var bill summary.Object
	bill.Add("before_usd", summary.Dollars(change.Bill.Before))
	bill.Add("after_usd", summary.Dollars(change.Bill.After))
	bill.Add("change_usd", summary.Dollars(change.Bill.Difference()))
	if change.IsSplit {
		bill.Add("from_requests_usd", change.Work)
		bill.Add("from_cost_per_request_usd", change.Price)
	}
	return content{fields: summary.Object{{Key: "bill", Value: bill}}}
}
