package report

import (
	"session-replay/replay/summary"
)

// This file explains the reports' terms to a reader of the page, who has no manual.

var sourceNotes = map[summary.Source]string{
	summary.StartupPrompt:       "The instructions and the list of tools that every conversation starts with.",
	summary.UserText:            "What people typed, and the notes that the agent adds to it.",
	summary.AssistantText:       "What the model wrote before, sent back to it.",
	summary.ToolArguments:       "The commands and edits that the model wrote before, sent back to it.",
	summary.ToolResults:         "The files that the agents read, and the output of the commands that they ran.",
	summary.Media:               "Screenshots, pictures and PDF files.",
	summary.CompactionSummaries: "The summaries that take the place of a conversation that has grown too long.",
	summary.SideCalls:           "Requests that an agent makes beside the conversation.",
	summary.Output:              "The model's answers, thinking and edits, as it writes them.",
	summary.Unexplained:         "Billed, but the agents' logs do not show for what.",
	summary.LoadedSchemas:       "Descriptions of tools, added when they are first needed.",
	summary.ReattachedFiles:     "Files that the agent adds again after it has summarised a conversation.",
	summary.WebSearchResults:    "What the vendor's own web search found.",
	summary.ModelSwitches:       "Another model counts the same conversation as more tokens.",
	summary.Framing:             "The few tokens that mark where each message starts and ends.",
}

// billPartNotes are in the order of billParts.
var billPartNotes = []string{
	"Text that was sent again and found in the cache, at a much lower price.",
	"Text that was put into the cache.",
	"Text that was sent at the ordinary price.",
	"Text that the model wrote.",
}

var stepNotes = map[summary.Lever]string{
	summary.NewerModel:     "A newer model of the same family costs less for the same work.",
	summary.TrimPrefix:     "Stop describing tools and skills that are never used.",
	summary.CompactEarlier: "Summarise a long conversation sooner, so that each request sends less.",
	summary.TTL5m:          "The shorter cache costs less to fill, and few pauses outlast it.",
	summary.TTL1h:          "The longer cache costs more to fill, but outlasts more pauses.",
	summary.OutputCap:      "Keep very long output of commands out of the conversation.",
	summary.Compress:       "Shorten the output of commands before the model reads it.",
}
