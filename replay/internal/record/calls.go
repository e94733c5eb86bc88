package record

import (
	"cmp"

	"session-replay/categories"
	"session-replay/sessions"
)

// answeredCalls is how many calls are sure to be remembered after their first
// result, since they may have more.
const answeredCalls = 4096

// pendingCall is what a result takes over from its call.
type pendingCall struct {
	categories.Pending
	names callNames
}

type callsByID = map[sessions.ID]*pendingCall

// pendingCalls holds the calls of a file for as long as their commands may be needed.
// A call that has had no result is never forgotten. The others are kept in two
// generations, and the older one is dropped when the newer one is full.
type pendingCalls struct{ unanswered, answered, older callsByID }

func newPendingCalls() *pendingCalls {
	return &pendingCalls{unanswered: callsByID{}, answered: callsByID{}, older: callsByID{}}
}

func (p *pendingCalls) add(id sessions.ID, call pendingCall) {
	p.unanswered[id] = &call
}

// answer returns the call that a result answers, or the zero value if the file lacks it.
func (p *pendingCalls) answer(id sessions.ID) pendingCall {
	call := cmp.Or(p.unanswered[id], p.answered[id], p.older[id])
	if call == nil {
		return pendingCall{}
	}
	delete(p.unanswered, id)
	if len(p.answered) == answeredCalls {
		p.answered, p.older = p.older, p.answered
		clear(p.answered)
	}
	p.answered[id] = call
	return *call
}

func (p *pendingCalls) clear() {
	// A map that has once been large is slow to clear ever after.
	if len(p.unanswered)+len(p.answered)+len(p.older) > answeredCalls/8 {
		*p = *newPendingCalls()
	}
	clear(p.unanswered)
	clear(p.answered)
}
