package record

import (
	"math"

	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Unsized counts what has joined a prompt without its text being in the transcript.
type Unsized struct {
	Schemas, Searches, Wrappers uint8
}

// addUnsized counts some content, and reports true, if it is of a kind that has no size.
func (c *contentSizer) addUnsized(source sessions.ContentKind, subject SubjectID) bool {
	var count *uint8
	switch source {
	case sessions.LoadedSchema:
		count = &c.next.Unsized.Schemas
		if c.keepsParts { // The schemas that are loaded together get equal shares.
			parts := partsOf(&c.next)
			parts.Added = append(parts.Added, Part{Subject: subject, Bytes: 1, Source: summary.LoadedSchemas})
		}
	case sessions.SearchResults:
		count = &c.next.Unsized.Searches
	case sessions.Wrapper:
		count = &c.next.Unsized.Wrappers
	default:
		return false
	}
	if *count < math.MaxUint8 {
		*count++
	}
	return true
}
