package replay

import (
	"cmp"

	"session-replay/categories"
	"session-replay/sessions"
)

// answeredCalls is how many calls are sure to be remembered once they have had a
// result, since they may have more.
const answeredCalls = 4096

// callLog holds the calls of a file for as long as their commands may be needed.
type callLog struct {
	open, answered, older map[sessions.ID]*categories.Pending
}

func newCallLog() *callLog {
	type calls = map[sessions.ID]*categories.Pending
	return &callLog{calls{}, calls{}, calls{}}
}

func (l *callLog) clear() {
	if len(l.open)+len(l.answered)+len(l.older) > answeredCalls/8 { // a large map is slow to clear ever after
		*l = *newCallLog()
	}
	clear(l.open)
	clear(l.answered)
}

// answer returns the zero value for a call that the file lacks.
func (l *callLog) answer(id sessions.ID) categories.Pending {
	call := cmp.Or(l.open[id], l.answered[id], l.older[id])
	if delete(l.open, id); call == nil {
		return categories.Pending{}
	}
	if len(l.answered) == answeredCalls {
		l.answered, l.older = l.older, l.answered
		clear(l.answered)
	}
	l.answered[id] = call
	return *call
}
