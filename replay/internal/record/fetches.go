package record

import (
	"strings"

	"session-replay/replay/router"
	"session-replay/sessions"
)

// fetchTraits says whether a call asks for output that was shortened earlier. A client
// saves the output behind a preview in a folder named tool-results.
func fetchTraits(c *sessions.Call) callTraits {
	namesSavedOutput := func(text string) bool {
		return strings.Contains(text, "/tool-results/") || strings.Contains(text, `\tool-results\`)
	}
	switch {
	case namesSavedOutput(c.File), namesSavedOutput(c.Command):
		return readsSavedOutput
	case router.AsksForRawOutput(c.Command):
		return bypassesHook
	}
	return 0
}

// Refetches returns the kind of shortening whose output the result's call asked for in
// full: Previewed, HookedCut or NotShortened. It is only known in a run with names.
func (m *Measures) Refetches() Shortening {
	switch {
	case m.call&readsSavedOutput != 0:
		return Previewed
	case m.call&bypassesHook != 0:
		return HookedCut
	}
	return NotShortened
}
