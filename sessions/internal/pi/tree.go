package pi

import (
	"slices"
	"time"

	"session-replay/sessions"
)

// node is what is remembered of an entry, so that it can leave the context and come back.
type node struct {
	// parent is the place of an earlier node. The header is the first, and the root of all.
	parent int
	at     time.Time
	setup  *setup

	// result is set if the entry is one. Calls and the bytes of its texts are what else it holds.
	result               sessions.ID
	calls                []sessions.Call
	userText, answerText int

	// firstKept is set on a compaction, and edits on an entry that takes another out of the context.
	firstKept, edits int
}

// So that a file cannot take quadratic time, only so many nodes are visited for each that it
// has. Real sessions stay far below this.
const (
	initialAllowance = 1 << 16
	allowancePerNode = 64
)

// tree has the entries of a session. What a request is sent is the chain from its entry up to the root.
type tree struct {
	nodes []node
	// places has each entry's node, by its id.
	places map[sessions.ID]int
	// context has the nodes that the next request will be sent, in order.
	context []int
	visited int
}

func (t *tree) last() int { return len(t.nodes) - 1 }

// add appends a node, which also joins the context.
func (t *tree) add(id sessions.ID, n node) *node {
	t.nodes = append(t.nodes, n)
	t.context = append(t.context, t.last())
	if id != (sessions.ID{}) {
		t.places[id] = t.last()
	}
	return &t.nodes[t.last()]
}

func (t *tree) hasAllowance() bool { return t.visited < initialAllowance+allowancePerNode*len(t.nodes) }

// contextAt returns the nodes that are sent after one: its chain, less what has been edited
// out and what the latest compaction on it has dropped.
func (t *tree) contextAt(place int) (chain []int) {
	edited := map[int]bool{}
	firstKept, sinceCompaction := 0, 0
	isOnChain := false
	for ; place > 0 && place >= firstKept; place = t.nodes[place].parent {
		n := &t.nodes[place]
		t.visited += 1 + len(n.calls)
		if n.edits > 0 {
			edited[n.edits] = true
		}
		if !edited[place] {
			chain = append(chain, place)
		}
		if n.firstKept > 0 && firstKept == 0 {
			firstKept = n.firstKept
			sinceCompaction = len(chain)
		}
		isOnChain = place == firstKept
	}
	if firstKept > 0 && !isOnChain {
		chain = chain[:sinceCompaction]
	}
	slices.Reverse(chain)
	return chain
}

// moveTo makes the context that of another branch, and returns the nodes that leave and those that come back.
func (t *tree) moveTo(place int) (left, returned []int) {
	if !t.hasAllowance() {
		return nil, nil
	}
	before := t.context
	t.context = t.contextAt(place)
	common := 0
	for common < min(len(before), len(t.context)) && before[common] == t.context[common] {
		common++
	}
	return before[common:], t.context[common:]
}

// remove takes a node out of the context.
func (t *tree) remove(place int) {
	if i, isThere := slices.BinarySearch(t.context, place); isThere && t.hasAllowance() {
		t.visited += len(t.context) - i
		t.context = slices.Delete(t.context, i, i+1)
	}
}

// compact ends the context at the last node, which is a compaction, and returns the nodes that go on.
func (t *tree) compact() []int {
	t.context = nil
	if t.hasAllowance() {
		t.context = t.contextAt(t.last())
	}
	return t.context
}

// resultsOf returns the results among some nodes.
func (t *tree) resultsOf(places []int) (results []sessions.ID) {
	for _, place := range places {
		if id := t.nodes[place].result; id != (sessions.ID{}) {
			results = append(results, id)
		}
	}
	return results
}
