package record

import (
	"session-replay/categories"
	"session-replay/sessions"
)

// Marks say what was wasteful about a result's call. They are zero unless the result IsMarked.
type Marks struct {
	Mistake sessions.Mistake
	// Noise is the command that a flag would have quieted, by NoisePercent of the result.
	Noise        categories.Noise
	NoisePercent uint8
}

// IsMarked is false for a result from a record of format 1. That has no Marks, and knows fewer ways to wait.
func (m *Measures) IsMarked() bool { return m.call&marked != 0 }

var waitTraits = [...]callTraits{
	categories.Sleeps: onlyWaits,
	categories.Polls:  onlyWaits | polls,
	categories.AsksCI: onlyWaits | asksCI,
}

// Wait returns the way in which the result's call only waited, if it did.
func (m *Measures) Wait() categories.Wait {
	switch {
	case m.call&asksCI != 0:
		return categories.AsksCI
	case m.call&polls != 0:
		return categories.Polls
	case m.OnlyWaits():
		return categories.Sleeps
	}
	return categories.NoWait
}

// failures has the calls that have failed in a thread since it last changed a file.
type failures map[failure]bool

type failure struct {
	subject         SubjectID
	command, result uint64
}

// repeats takes in a result, and reports whether its call has failed in the same way before.
func (f *failures) repeats(call *pendingCall, r *Result) bool {
	if !call.failure.Failed {
		if r.Category == categories.Edit || r.Category == categories.Write {
			*f = nil
		}
		return false
	}
	if *f == nil {
		*f = failures{}
	}
	key := failure{call.subject, call.command, r.NormalizedDigest}
	isKnown := (*f)[key]
	(*f)[key] = true
	return isKnown
}
