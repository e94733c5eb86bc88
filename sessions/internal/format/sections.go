package format

import (
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// Opening returns as much of the start of a string's text as can show what it is.
func Opening(v jsonl.Value) []byte {
	const longest = 500
	return v[:min(len(v), longest)].Bytes() // The last byte stands in for the closing quote.
}

// StretchSections resizes the sections of a content to fill it, so that they share
// the text that frames them.
func StretchSections(content *sessions.Content) {
	total := 0
	for _, section := range content.Sections {
		total += section.Size
	}
	left := content.Size
	for i := 0; total > 0; i++ {
		section := &content.Sections[i]
		size := int(int64(left) * int64(section.Size) / int64(total))
		total -= section.Size
		left -= size
		section.Size = size
	}
}
