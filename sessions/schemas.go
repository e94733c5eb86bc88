package sessions

// schemasOf sizes a list of tool definitions, which Codex groups in namespaces.
func schemasOf(tools value) Schemas {
	s := Schemas{Sizes: map[string]int{}}
	for tool := range tools.items {
		inner := tool.get("tools")
		for member := range inner.items {
			s.Sizes[member.get("name").text()] += member.size()
		}
		if schema := tool.get("schema"); schema != nil { // Claude Code's record repeats the description beside it
			s.Sizes[tool.get("name").text()] += schema.size()
		} else if inner == nil {
			s.Sizes[tool.get("name").text()] += tool.size()
		}
	}
	return s
}
