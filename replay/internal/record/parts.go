package record

import "session-replay/replay/summary"

// Parts says which names the sizes of a Content belong to. A run without names has none.
type Parts struct {
	// Added has what makes up Content.Added, and Calls what makes up Content.Arguments.
	Added, Calls []Part
	// Schemas has, on a context's first request, the definition of each tool and the
	// system prompt, where those are recorded together.
	Schemas []Part
}

// Part is some bytes of a prompt or a response. Subject is zero if they have no name of their own.
type Part struct {
	Subject SubjectID
	Bytes   int32
	// Source is only set in Parts.Added.
	Source summary.Source
}

// partsOf returns the parts of a content, which it starts if need be.
func partsOf(c *Content) *Parts {
	if c.Parts == nil {
		c.Parts = new(Parts)
	}
	return c.Parts
}
