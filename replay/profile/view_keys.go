package profile

import (
	"errors"
	"fmt"
	"strings"

	"session-replay/replay/summary"
)

// Key is what a view groups by.
type Key uint8

// The keys. A new one goes last, so that the others keep their values.
const (
	ByCategory Key = iota
	ByAgent
	ByModel
	ByDay
	ByWeek
	ByMonth
	ByProject
	BySession
	ByHour
	ByBlock
	ByBranch
	ByTurn
	BySubagent
	BySkill
	ByTool
	ByMCP
	ByCommand
	ByFile
	keyCount
)

// grouping is all that is known of one key.
type grouping struct {
	name string
	// groupOf returns the group of a request or a result, or nothing if that is unknown.
	groupOf func(*entry) string
	// fromSummary, if set, returns the view that a summary alone gives, or false if it
	// lacks the figures.
	fromSummary func(summary.Summary) (View, bool)
	// isDate is set if the groups are spans of time.
	isDate bool
	// resultsOnly is set if only results have a group, and requests do not.
	resultsOnly bool
	// ofItem is set if the groups are items of the profile, of one kind. A result that
	// belongs to several items is shared among them.
	ofItem bool
	// perProject is set if one name in two projects makes two groups.
	perProject bool
	needsNames bool
	// describe, if set, adds to a row what only this key has.
	describe func(*Row, *group)
}

var groupings = [keyCount]grouping{
	ByCategory: {name: "category", groupOf: categoryOf, resultsOnly: true, fromSummary: resultsByCategory},
	ByAgent:    {name: "agent", groupOf: agentOf, fromSummary: resultsByAgent},
	ByModel:    {name: "model", groupOf: modelOf, fromSummary: requestsByModel},
	ByDay:      {name: "day", groupOf: dateOf(day), isDate: true},
	ByWeek:     {name: "week", groupOf: dateOf(week), isDate: true},
	ByMonth:    {name: "month", groupOf: dateOf(month), isDate: true},
	ByProject:  {name: "project", groupOf: (*entry).project},
	BySession:  {name: "session", groupOf: sessionOf, describe: describeSession},
	ByHour:     {name: "hour", groupOf: dateOf(hour), isDate: true},
	ByBlock:    {name: "block", groupOf: blockOf, isDate: true, describe: describeBlock},
	ByBranch:   {name: "branch", groupOf: branchOf, needsNames: true},
	ByTurn:     {name: "turn", groupOf: turnOf, needsNames: true, describe: describeTurn},
	BySubagent: {name: "subagent", groupOf: subagentOf, needsNames: true},
	BySkill:    {name: "skill", groupOf: skillOf, needsNames: true},
	ByTool:     {name: "tool", groupOf: toolOf, resultsOnly: true, needsNames: true},
	ByMCP:      {name: "mcp", groupOf: serverOf, resultsOnly: true, needsNames: true, ofItem: true},
	ByCommand:  {name: "command", groupOf: commandOf, resultsOnly: true, needsNames: true, ofItem: true},
	ByFile:     {name: "file", groupOf: fileOf, resultsOnly: true, needsNames: true, ofItem: true, perProject: true},
}

var keyList = func() summary.ClosedList[Key] {
	var names []string
	for _, g := range groupings {
		names = append(names, g.name)
	}
	return summary.ClosedList[Key]{Names: names, Unknown: "use " + strings.Join(names, ", ")}
}()

// Keys returns every key, in order.
func Keys() []Key { return keyList.Values() }

// String returns the key's name.
func (k Key) String() string { return keyList.Name(k) }

// MarshalText returns the key's name.
func (k Key) MarshalText() ([]byte, error) { return keyList.Marshal(k) }

// UnmarshalText accepts a key's name.
func (k *Key) UnmarshalText(text []byte) error { return keyList.Unmarshal(k, text) }

// IsDate reports whether the key is a span of time.
func (k Key) IsDate() bool { return k.grouping().isDate }

// InSummary reports whether a summary can be grouped by the key, without the transcripts.
// A view by any other key shows dates, ids or names.
func (k Key) InSummary() bool { return k.grouping().fromSummary != nil }

// ResultsOnly reports whether the key groups tool results alone, and no requests.
func (k Key) ResultsOnly() bool { return k.grouping().resultsOnly }

// NeedsNames reports whether a view by the key needs the table of names.
func NeedsNames(k Key) bool { return k.grouping().needsNames }

func (k Key) grouping() *grouping { return &groupings[k%keyCount] }

// CheckPair returns why a view by two keys has no meaning, or nil if it has one.
func CheckPair(a, b Key) error {
	var reason string
	switch {
	case a == b:
		return errors.New("the two keys are the same: give " + a.String() + " once")
	case a.IsDate() && b.IsDate():
		reason = "both are spans of time, so give the shorter one alone"
	case a.grouping().ofItem && b.grouping().ofItem:
		reason = "a result belongs to a file, a command or an MCP server, and never to two of them"
	default:
		return nil
	}
	return fmt.Errorf("%s and %s do not go together: %s", a, b, reason)
}
