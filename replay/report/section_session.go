package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most rows of the tables that explain one session.
const maxSessionItems, maxJumps, maxSubagents = 10, 8, 5

// hasSessionProfile reports whether the view is of one session, whose items are known. The
// profile's threads and requests are then those of the view's timeline, in the same order.
func hasSessionProfile(in input) bool {
	return hasTimeline(in) && hasProfile(in) && len(in.profile.Sessions) == 1
}

func (in input) session() profile.Session { return in.profile.Sessions[0] }

// formatTime rewrites one of a profile's times, in its own zone.
func formatTime(at, format string) string {
	parsed, err := time.Parse(time.RFC3339, at)
	if err != nil {
		return "unknown"
	}
	return parsed.Format(format)
}

// sessionFactsSection says which agent and models ran a session, and when.
func sessionFactsSection(in input) content {
	const minute = "2006-01-02 15:04"
	session := in.session()
	dates := "unknown"
	if session.First != "" {
		dates = formatTime(session.First, minute) + " to " + formatTime(session.Last, minute+" -07:00")
	}
	return content{notes: []note{
		{prefix: "Agent:  ", text: session.Agent.Info().Title},
		{prefix: "Models: ", text: Printable(strings.Join(session.Models, ", "))},
		{prefix: "Dates:  ", text: dates},
	}}
}

// sessionItemsSection lists what a session's bill paid for.
func sessionItemsSection(in input) content {
	var c content
	c.table = itemTable(in, TabulateItems(in.profile.Items, maxSessionItems, in.profile.Total, in.profile.Total))
	c.addAside(splitIsEstimated + " More: top --session ID")
	return c
}

func hasJumps(in input) bool {
	return hasSessionProfile(in) && len(LargestJumps(in.session(), maxJumps)) > 0
}

// jumpsSection names the item behind each of the largest jumps in a session's prompt.
func jumpsSection(in input) content {
	var c content
	c.nameColumns = 2
	c.columns = []column{
		{heading: "Largest jumps"},
		{heading: "At"},
		{heading: "Growth", hidden: !in.inDollars()},
		{heading: "Size"},
		{heading: "Cost"},
	}
	var labels []Label
	labelOf := itemLabeller(in)
	for _, jump := range LargestJumps(in.session(), maxJumps) {
		labels = append(labels, labelOf(*jump.Largest))
		c.addRow(
			cell{},
			requestCell(in.view.Course, jump.Place.Thread, jump.Place.Request),
			textCell("+"+Short(jump.Growth)),
			tokensCell(jump.Largest.Tokens),
			in.moneyCell(jump.Largest.Cost),
		)
	}
	c.fitLabels(0, labels, in.width)
	c.addAside("Each row names the largest item that entered there, with its size in tokens and its estimated cost from then on.")
	return c
}

func hasSubagents(in input) bool {
	return hasSessionProfile(in) && len(CostliestSubagents(in.view.Course, maxSubagents)) > 0
}

// subagentsSection lists a session's most expensive subagents, by the numbers that the other tables use.
func subagentsSection(in input) content {
	const longestID = 36
	var c content
	c.nameColumns = 2
	c.columns = []column{{heading: "Subagents"}, {heading: "Id"}, {heading: "Requests"}, {heading: "Cost"}}
	var labels []Label
	for _, subagent := range CostliestSubagents(in.view.Course, maxSubagents) {
		thread := in.session().Threads[subagent.Thread]
		name := fmt.Sprintf("%d: %s", SubagentNumber(in.view.Course, subagent.Thread), cmp.Or(thread.Type, "type not recorded"))
		labels = append(labels, Label{Name: Printable(name)})
		c.addRow(cell{}, textCell(Cut(Printable(thread.ID), longestID)), countCell(subagent.Count),
			in.costCell(subagent.Cost, subagent.IsUnpriced()))
	}
	c.fitLabels(0, labels, in.width)
	return c
}

// sessionFields is what a profile adds to the JSON of one session.
type sessionFields struct {
	Items   []profile.Item  `json:"items"`
	Session profile.Session `json:"session"`
}

// sessionFieldsSection has a session's items and requests, for programs.
func sessionFieldsSection(in input) content {
	return content{fields: summary.JSONObject(sessionFields{Items: in.profile.Items, Session: in.session()}, in.profile.Costs)}
}
