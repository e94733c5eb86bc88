package geminicli

import (
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// history follows which messages and results the client still sends.
type history struct {
	messages map[sessions.ID]*knownMessage
	// order has the messages as they were added. Some may have been removed since.
	order []*knownMessage
	// calls has the latest call with each id.
	calls map[sessions.ID]*knownCall
	// context counts the compactions.
	context    int
	hasRequest bool
	// rewrite is set from a summary until it is known whether that has replaced the history.
	rewrite *rewrite
	// leaving has the results that an edit takes out of the context.
	leaving []sessions.ID
}

// knownMessage is what is remembered of a message.
type knownMessage struct {
	id        sessions.ID
	billed    usage
	isPresent bool
	// holds has the calls that it has held, or whose results it has.
	holds []*knownCall
	// hasIssued has the ids of its own calls, which a later response may use again.
	hasIssued map[sessions.ID]bool
}

// rewrite is what the client writes before it removes the history that it has summarised:
// the summary, and then the latest messages under new ids.
type rewrite struct {
	id       sessions.ID
	contents []sessions.Content
	kept     []*knownCall
}

// remember returns what is known of a message, which is now in the history.
func (h *history) remember(id sessions.ID) (known *knownMessage, isNew bool) {
	known = h.messages[id]
	if known == nil {
		known, isNew = &knownMessage{id: id}, true
		h.messages[id] = known
	}
	if !known.isPresent {
		known.isPresent = true
		h.order = append(h.order, known)
	}
	return known, isNew
}

// hold notes the latest message to have a call or its result. The result leaves with that message.
func (h *history) hold(call *knownCall, holder *knownMessage) {
	if call.holder != holder {
		call.holder = holder
		holder.holds = append(holder.holds, call)
	}
	if h.rewrite != nil && call.keptBy != h.rewrite {
		call.keptBy = h.rewrite
		h.rewrite.kept = append(h.rewrite.kept, call)
	}
}

// isLive reports whether the context has the result of a call.
func (h *history) isLive(call *knownCall) bool {
	return call.result != sessions.ID{} && call.context == h.context
}

// evict takes the result of a call out of the context.
func (h *history) evict(call *knownCall) {
	if h.isLive(call) {
		h.leaving = append(h.leaving, call.result)
		call.result = sessions.ID{}
	}
}

func (h *history) remove(m *knownMessage) {
	m.isPresent = false
	for _, call := range m.holds {
		if call.holder == m {
			h.evict(call)
			call.holder = nil
		}
	}
	m.holds = nil
}

// rewind removes a message and all after it. The client takes an unknown one to mean all.
func (h *history) rewind(to sessions.ID) {
	for len(h.order) > 0 {
		last := h.order[len(h.order)-1]
		h.order = h.order[:len(h.order)-1]
		h.remove(last)
		if last.id == to {
			return
		}
	}
}

// replace removes every message that is not in a list, all of which are known.
func (h *history) replace(list []message) {
	before := h.order
	h.order = nil
	stays := map[*knownMessage]bool{}
	for _, m := range list {
		known := h.messages[jsonl.ID(m.id)]
		stays[known] = true
		h.order = append(h.order, known)
	}
	for _, known := range before {
		if !stays[known] {
			h.remove(known)
		}
	}
}

// readEdit reads a line that changes the history. Its messages have been read.
func (r *reader) readEdit(l *line) {
	if l.resumes {
		r.send(sessions.Restarted)
	}
	for _, update := range l.updates {
		if known := r.messages[jsonl.ID(update.id)]; known != nil && known.isPresent {
			r.readParts(update.content, known)
			for _, call := range update.calls {
				r.readResultOf(&call, nil)
			}
		}
	}
	for id := range l.removed.Items {
		if known := r.messages[jsonl.ID(id)]; known != nil {
			r.remove(known)
		}
	}
	if l.hasHistory {
		r.replace(l.messages)
	}
	if l.rewindTo.IsString() {
		r.rewind(jsonl.ID(l.rewindTo))
	}
	if r.rewrite != nil && (l.hasHistory || l.removed.IsArray()) {
		r.compact()
	}
	r.sendEviction()
}

func (r *reader) sendEviction() {
	if len(r.leaving) > 0 {
		r.send(sessions.Eviction{Results: r.leaving})
		r.leaving = nil
	}
}

// compact ends the context, once the history has been replaced by the rewrite.
func (r *reader) compact() {
	compaction := sessions.Compaction{ID: r.rewrite.id}
	for _, call := range r.rewrite.kept {
		if r.isLive(call) {
			compaction.Kept = append(compaction.Kept, call.result)
			call.context++
		}
	}
	r.context++
	r.leaving = nil
	// One call writes the summary, which the compaction stands for, and another checks it.
	r.send(sessions.UnloggedCall{ID: sessions.IDOf("check").Within(compaction.ID)})
	r.send(compaction)
	for _, content := range r.rewrite.contents {
		if content.Source != sessions.Media {
			content.Source = sessions.Summary
			content.Label = sessions.Label{}
		}
		r.send(content)
	}
	r.rewrite = nil
}

// keepHistory ends a rewrite that has removed nothing. Its messages were ordinary ones.
func (r *reader) keepHistory() {
	if r.rewrite == nil {
		return
	}
	for _, content := range r.rewrite.contents {
		r.send(content)
	}
	r.rewrite = nil
}
