package codex

import "session-replay/sessions"

// missingUsage finds the responses that have no usage of their own.
//
// A request that is interrupted, fails or is still running leaves its output and no
// usage. That is ordinary, so it is reported only in a thread that has no usage at all.
type missingUsage struct {
	// waiting has the responses of this turn that no usage has followed yet.
	waiting []sessions.Event
	// cutShort has those of the turns that did not finish, until the thread shows any usage.
	cutShort []sessions.Event
	hasUsage bool

	// responses counts the responses so far, and inResponse is set until something
	// other than the model's output follows the latest.
	responses  int64
	inResponse bool
	// finished is set if the turn would be complete, were it to end here.
	finished bool
	// isReview is set in a turn that only passes on the answer of a reviewer, whose
	// usage is in a file of its own.
	isReview bool
}

// noteResponseItem is called for each item that the model wrote. An answer is a message to the user.
func (r *reader) noteResponseItem(isAnswer bool) {
	m := &r.missing
	m.finished = isAnswer
	if m.inResponse {
		return
	}
	m.inResponse = true
	m.responses++
	id := sessions.HashNumbers(m.responses).Within(responseWithoutUsage).Within(r.identity.scope)
	m.waiting = append(m.waiting, r.newEvent(sessions.ResponseWithoutUsage{ID: id}))
}

// responseWithoutUsage keeps the IDs of such responses apart from others that are counted.
var responseWithoutUsage = sessions.IDOf("response without usage")

// noteUsage accounts for all the output so far.
func (m *missingUsage) noteUsage() {
	m.hasUsage = true
	m.inResponse = false
	m.waiting = m.waiting[:0]
	m.cutShort = nil
}

// forgetCopy drops what is known of a fork's copy, which may leave its usage out.
func (m *missingUsage) forgetCopy() {
	*m = missingUsage{responses: m.responses}
}

// reportTurnWithoutUsage is called when no more usage can come for a turn.
func (r *reader) reportTurnWithoutUsage() {
	m := &r.missing
	switch {
	case m.isReview:
	case m.finished:
		for _, e := range m.waiting {
			r.Out.Send(e)
		}
	case !m.hasUsage:
		m.cutShort = append(m.cutShort, m.waiting...)
	}
	m.waiting = m.waiting[:0]
	m.inResponse = false
	m.finished = false
	m.isReview = false
}

// reportFileWithoutUsage is called after the last line.
func (r *reader) reportFileWithoutUsage() {
	r.reportTurnWithoutUsage()
	for _, e := range r.missing.cutShort {
		r.Out.Send(e)
	}
	r.missing.cutShort = nil
}
