package opencode

import (
	"slices"

	"session-replay/sessions"
)

// liveContext follows which results a session's prompts hold. Both a compaction and pruning
// take out the oldest.
type liveContext struct {
	// results has all so far, and those from first on are in the context.
	results []sessions.ID
	first   int
	// retold is the bytes that 2.x would take to retell all messages so far after a summary.
	retold int
	// starts has where each message begins.
	starts map[string]position
	// toPrune lists the results that the client prunes later on.
	toPrune []prunedResult
}

type position struct{ results, retold int }

type prunedResult struct {
	index int
	at    int64
}

// mark notes that a message begins.
func (c *liveContext) mark(id string) {
	if c.starts == nil {
		c.starts = map[string]position{}
	}
	if id != "" {
		c.starts[id] = position{len(c.results), c.retold}
	}
}

// add takes in a result, and the time at which it was pruned, or zero.
func (c *liveContext) add(id sessions.ID, prunedAt int64) {
	if prunedAt != 0 {
		c.toPrune = append(c.toPrune, prunedResult{len(c.results), prunedAt})
	}
	c.results = append(c.results, id)
}

// prune returns the results that a request at some time no longer holds.
func (c *liveContext) prune(now int64) (pruned []sessions.ID) {
	for len(c.toPrune) > 0 && c.toPrune[0].at <= now {
		index := c.toPrune[0].index
		c.toPrune = c.toPrune[1:]
		pruned = append(pruned, c.results[index])
		c.first = max(c.first, index+1)
	}
	return pruned
}

// keepFrom ends the context, and returns the results that go on: those from a message on, if
// there is such a message.
func (c *liveContext) keepFrom(message string) []sessions.ID {
	if start, isKnown := c.starts[message]; isKnown {
		c.first = max(c.first, start.results)
	} else {
		c.first = len(c.results)
	}
	return slices.Clip(c.results[c.first:])
}

// retoldFrom returns the bytes that retell the messages from one on.
func (c *liveContext) retoldFrom(message string) int {
	if start, isKnown := c.starts[message]; isKnown {
		return c.retold - start.retold
	}
	return 0
}
