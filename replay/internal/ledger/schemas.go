package ledger

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// Schemas is some tools and MCP servers: their names as the client knows them, and the
// subjects of all that leaves the prompt with them.
type Schemas struct {
	Names    []string
	Subjects map[record.SubjectID]bool
}

// TokensIn returns by how much a context's first prompt shrinks without them, if the setting
// that removes them adds some bytes. Where the recorded parts of the start-up prompt would
// not fit into it, they are all taken to be smaller alike.
func (s Schemas) TokensIn(first *Request, addedBytes float64) float64 {
	if first.Parts == nil {
		return 0
	}
	var own, all float64
	for i, part := range slices.Concat(first.Parts.Schemas, first.Parts.Added) {
		if i >= len(first.Parts.Schemas) && part.Source != summary.StartupPrompt {
			continue
		}
		all += float64(part.Bytes)
		if s.Subjects[part.Subject] {
			own += float64(part.Bytes)
		}
	}
	if own <= addedBytes {
		return 0
	}
	return (own - addedBytes) * min(first.TokensOf(1), first.Startup/all)
}
