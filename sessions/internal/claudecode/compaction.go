package claudecode

import (
	"slices"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// compact ends the thread's context. A compaction gives the lines that outlast it as a
// list, or as the two ends of a run.
func (r *reader) compact(fields *lineFields, t *thread, e sessions.Event, line []byte) {
	listed := map[sessions.ID]bool{}
	for uuid := range fields.compaction.Get("preservedMessages", "uuids").Items {
		listed[jsonl.ID(uuid)] = true
	}
	trigger := fields.compaction.Get("trigger").Text()
	compaction := sessions.Compaction{ID: firstID(line, fields.uuid), Automatic: trigger == "auto", Manual: trigger == "manual"}
	if segment := fields.compaction.Get("preservedSegment"); len(listed) == 0 && segment.IsObject() {
		t.context.keepRun(jsonl.ID(segment.Get("headUuid")), jsonl.ID(segment.Get("tailUuid")))
		compaction.KeepsRun = len(t.context.results) > 0
	} else {
		t.context.keepListed(listed)
	}
	compaction.Kept = t.context.shareResults()
	t.compacted = true
	r.send(e, compaction)
}

// context lists the lines of a thread's current context, so that a compaction can say
// which results it keeps. Keeping a run takes time only for the lines that are dropped.
type context struct {
	lines   []contextLine
	results []sessions.ID
	// droppedLines and droppedResults count those that were before the first of each list.
	// A place counts from the start of those.
	droppedLines, droppedResults int
	// places has the place of each of the first indexed lines. It is filled when needed.
	places  map[sessions.ID]int
	indexed int
	// shared is how many of the results an event refers to. They must not be overwritten.
	shared int
}

type contextLine struct {
	uuid sessions.ID
	// firstResult is the place of its first result, or else of the next line's.
	firstResult int
}

func (c *context) addLine(uuid sessions.ID) {
	c.lines = append(c.lines, contextLine{uuid: uuid, firstResult: c.droppedResults + len(c.results)})
}

// addResult adds a result to the last line.
func (c *context) addResult(id sessions.ID) { c.results = append(c.results, id) }

// resultIndex returns the index of the first result of the line with an index.
func (c *context) resultIndex(line int) int {
	if line == len(c.lines) {
		return len(c.results)
	}
	return c.lines[line].firstResult - c.droppedResults
}

// shareResults returns the results without copying them.
func (c *context) shareResults() []sessions.ID {
	if len(c.results) == 0 {
		return nil
	}
	c.shared = len(c.results)
	return slices.Clip(c.results)
}

func (c *context) keepListed(uuids map[sessions.ID]bool) {
	var kept context
	for i, line := range c.lines {
		if uuids[line.uuid] {
			kept.addLine(line.uuid)
			kept.results = append(kept.results, c.results[c.resultIndex(i):c.resultIndex(i+1)]...)
		}
	}
	*c = kept
}

func (c *context) keepRun(head, tail sessions.ID) {
	first, hasHead := c.indexOf(head)
	last, hasTail := c.indexOf(tail)
	if !hasHead || !hasTail || last < first {
		*c = context{}
		return
	}
	for _, dropped := range [...][]contextLine{c.lines[:first], c.lines[last+1:]} {
		for _, line := range dropped {
			if i := c.places[line.uuid] - c.droppedLines; i < first || i > last {
				delete(c.places, line.uuid)
			}
		}
	}
	from, to := c.resultIndex(first), c.resultIndex(last+1)
	c.results = c.results[from:to]
	if to < c.shared {
		c.results = slices.Clip(c.results)
	}
	c.lines = c.lines[first : last+1]
	c.droppedLines += first
	c.droppedResults += from
	c.indexed = len(c.lines)
}

// indexOf returns the index of the first line with a uuid.
func (c *context) indexOf(uuid sessions.ID) (int, bool) {
	if c.places == nil {
		c.places = map[sessions.ID]int{}
	}
	for ; c.indexed < len(c.lines); c.indexed++ {
		line := c.lines[c.indexed]
		if _, known := c.places[line.uuid]; !known && line.uuid != (sessions.ID{}) {
			c.places[line.uuid] = c.droppedLines + c.indexed
		}
	}
	place, ok := c.places[uuid]
	return place - c.droppedLines, ok
}
