package format

import (
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// Schemas measures a list of tool definitions. An entry is a definition, a
// namespace with a list of them, or a record with the definition under "schema".
func Schemas(tools jsonl.Value) sessions.Schemas {
	sizes := map[string]int{}
	for tool := range tools.Items {
		members := tool.Get("tools")
		for member := range members.Items {
			sizes[member.Get("name").Text()] += member.Size()
		}
		if schema := tool.Get("schema"); schema != nil { // The rest of such a record repeats the description.
			sizes[tool.Get("name").Text()] += schema.Size()
		} else if members == nil {
			sizes[tool.Get("name").Text()] += tool.Size()
		}
	}
	return sessions.Schemas{Sizes: sizes}
}
