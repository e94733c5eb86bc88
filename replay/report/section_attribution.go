package report

import "session-replay/replay/summary"

var sourceTitles = map[summary.Source]string{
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
	summary.LoadedSchemas:       "Schemas loaded by a tool search",
	summary.ReattachedFiles:     "Files resent after a compaction",
	summary.WebSearchResults:    "Web searches by the server",
	summary.ModelSwitches:       "Growth at a model switch",
	summary.Framing:             "Framing of messages",
}

const resentNote = "Every request resends the conversation, so each part is paid for many times."

func hasAttribution(in input) bool { return hasBill(in) && in.summary.Attribution != nil }

// attributionSection divides the bill by what it paid for.
func attributionSection(in input) content {
	c := content{
		title:     in.textOrPage("", "What it paid for"),
		certainty: estimated,
		lead:      resentNote,
	}
	c.wide = true
	c.columns = []column{{heading: in.textOrPage("What it paid for (estimated)", "Part")}, {heading: "Cost"}, in.billShareColumn()}
	var names []string
	var amounts []summary.Dollars
	add := func(name string, amount summary.Dollars) {
		names = append(names, name)
		amounts = append(amounts, amount)
	}
	limit := len(sourceTitles)
	if in.report == overview {
		limit = in.maxRows - 1
	}
	attribution := Attribute(in.summary, limit)
	for _, part := range attribution.Largest {
		add(sourceTitles[part.Source], part.Cost)
	}
	if attribution.Smaller > 0 {
		add("All smaller parts", attribution.Smaller)
	}
	add(sourceTitles[summary.Unexplained], attribution.Unexplained)
	bill := in.summary.Bill.Total
	costs := in.partCells(amounts, bill)
	shares := shareCells(amounts, bill, bill)
	for i, name := range names {
		c.addBarRow(float64(amounts[i]), textCell(name), costs[i], shares[i])
	}
	c.addAside(resentNote)
	return c
}
