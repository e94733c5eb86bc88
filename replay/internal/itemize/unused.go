package itemize

import (
	"maps"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/nametable"
	"session-replay/replay/profile"
	"session-replay/sessions"
)

// UnusedSchemas returns, by agent, the tools and MCP servers whose schemas were sent and
// that no session called. An agent's basic tools, such as those that read and edit, are
// never among them.
func UnusedSchemas(l *ledger.Ledger, names *nametable.Reader) map[sessions.Agent]ledger.Schemas {
	in := Input{Ledger: l, Names: names}
	called := calledSchemas(in, NewNamer(l, names), false)
	subjects := map[sessions.Agent]map[nametable.SubjectID]bool{}
	for _, t := range l.Threads {
		for i := range t.Requests {
			if r := &t.Requests[i]; r.Parts != nil && r.Counted() {
				for _, part := range r.Parts.Schemas {
					if subjects[t.Agent] == nil {
						subjects[t.Agent] = map[nametable.SubjectID]bool{}
					}
					subjects[t.Agent][part.Subject] = true
				}
			}
		}
	}
	unused := map[sessions.Agent]ledger.Schemas{}
	for agent, sent := range subjects {
		var tools []string
		maps.DeleteFunc(sent, func(subject nametable.SubjectID, _ bool) bool {
			item := names.Subject(subject).Items[0]
			tool := toolName(item.Name)
			if item.Kind != profile.Schema || called[Key{Kind: profile.Schema, Name: item.Name}] || !isOptional(tool) {
				return true
			}
			tools = append(tools, tool)
			return false
		})
		slices.Sort(tools)
		unused[agent] = ledger.Schemas{Names: slices.Compact(tools), Subjects: sent}
	}
	return unused
}

const serverToolPrefix = "mcp__"

// toolName returns the name of a schema's item as a client knows it.
func toolName(item string) string {
	if server, isServer := strings.CutPrefix(item, profile.ServerPrefix); isServer {
		return serverToolPrefix + server
	}
	return item
}

// essentialTools have no category of their own, and yet the client does not work as usual without them.
var essentialTools = []string{profile.Unknown, "ToolSearch", "EnterPlanMode", "ExitPlanMode", "AskUserQuestion", "StructuredOutput"}

func isOptional(tool string) bool {
	if mask.IsMasked(tool) { // No setting could name it.
		return false
	}
	category := categories.Classify(tool, "").Category()
	return (category == categories.Other || category == categories.MCP || tool == "Workflow") && !slices.Contains(essentialTools, tool)
}
