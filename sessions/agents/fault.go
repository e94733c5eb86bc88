package agents

import "session-replay/sessions"

// Fault is what went wrong in one file.
type Fault struct {
	Path string
	// Err is why reading stopped, if it did. It holds nothing of the content.
	Err error
	// Lines counts the skipped lines, and FirstLine is the number of the first.
	Lines, FirstLine int
	// Causes says why those lines were skipped.
	Causes sessions.SkipCauses
}
