package report

import (
	"fmt"
	"strings"

	"session-replay/replay/summary"
)

var causeTitles = map[summary.MissCause]string{
	summary.Idle:             "Cache expired",
	summary.Switch:           "Model or speed switch",
	summary.Compaction:       "Compaction",
	summary.ColdSubagent:     "New subagent",
	summary.ChangedOrUnknown: "Cause unknown",
	summary.ToolLoaded:       "A tool was loaded",
	summary.ToolsChanged:     "Tools changed",
	summary.SystemChanged:    "System prompt changed",
	summary.MessagesChanged:  "Earlier messages changed",
	summary.Restart:          "Client restarted",
	summary.SettingsChanged:  "Settings changed",
	summary.PromptShrank:     "Prompt shrank",
	summary.NewTurn:          "Last turn rewritten",
	summary.TimesUnreliable:  "Old client hides pauses",
	summary.NoChangeVisible:  "No change visible",
}

// missesSection lists the cache misses by cause. Text tells main threads from subagents.
func missesSection(in input) content {
	misses := Misses(in.summary)
	if len(misses.ByCause) == 0 {
		return content{title: "No cache misses."}
	}
	c := content{
		title:     in.textOrPage("Cache misses (estimated; their cost beyond a cache read, included above)", "Cache misses"),
		certainty: estimated,
		lead:      "Extra cost is what they cost beyond a cache read. It is part of the bill above.",
	}
	c.barsOnPageOnly = true
	c.columns = []column{
		{heading: "Cause"},
		{heading: "Main", textOnly: true},
		{heading: "Extra cost", textOnly: true},
		{heading: "Subagents", textOnly: true},
		{heading: "Extra cost", textOnly: true},
		{heading: "Share", textOnly: true},
		{heading: "Misses", pageOnly: true},
		{heading: "Extra cost", pageOnly: true},
	}
	for _, m := range misses.ByCause {
		c.addBarRow(float64(m.Cost),
			textCell(causeTitles[m.Cause]),
			countCell(m.Main.Count),
			in.moneyCell(m.Main.Cost),
			countCell(m.Subagents.Count),
			in.moneyCell(m.Subagents.Cost),
			in.billShareCell(m.Cost),
			countCell(m.Count),
			in.moneyCell(m.Cost),
		)
	}
	c.addAside("Main and Subagents count the misses in each. Share is of the bill.")
	return c
}

func hasCostlyMisses(in input) bool {
	return hasAttribution(in) && Misses(in.summary).Costliest.Cost > 0
}

// missesSentenceSection is missesSection in one sentence. It follows the attribution.
func missesSentenceSection(in input) content {
	misses := Misses(in.summary)
	c := content{continues: true}
	c.addNote(fmt.Sprintf("Cache misses make up %s of these costs (%s: %s).",
		in.money(misses.Cost), strings.ToLower(causeTitles[misses.Costliest.Cause]), in.money(misses.Costliest.Cost)))
	return c
}
