// Package pi reads the transcripts of pi.
//
// A file is a header and then entries. In format 1 each follows the one above it. In formats 2
// and 3 each names its parent, so a file is a tree: the user can go back to any entry and on
// from there. What was abandoned stays in the file, and was billed. A fork is a new file that
// starts with a copy of one chain.
package pi

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

type reader struct {
	*jsonl.Config
	// entry and message are the current line's.
	entry, message fields
	// outcome is what has become of the current line so far.
	outcome jsonl.Outcome

	session, project string
	// forkedAt is set in a fork. What is older is a copy.
	forkedAt time.Time
	main     thread
	tree     tree
	// between stands for the current entry until that is in the tree.
	between node
	// hasRequest is set once the main thread's context has had one, and lastEffort is that of its last.
	hasRequest bool
	lastEffort sessions.Effort
}

// thread is where events go: the main thread, or a subagent's.
type thread struct {
	name string
	// depth counts the subagents above it.
	depth int
	// node is that of the current message.
	node *node
}

func newReader(config *jsonl.Config) jsonl.Reader {
	return &reader{Config: config, tree: tree{places: map[sessions.ID]int{}}}
}

func (r *reader) LineType() []byte { return r.entry.kind.Bytes() }

func (r *reader) Finish(t *sessions.Transcript) { t.Project = r.project }

func (r *reader) ReadLine(line []byte) jsonl.Outcome {
	r.entry, r.message = fields{}, fields{blocks: r.message.blocks[:0]}
	s := jsonl.NewScanner(line)
	r.entry.scan(s, &r.message)
	if !s.Done() {
		return jsonl.Malformed
	}
	e := &r.entry
	isHeader := e.kind.Is("session") && detect(line)
	switch {
	case isHeader && r.main.node != nil:
		return jsonl.Boundary
	case isHeader:
		r.start(e, line)
		return jsonl.Used
	case !r.isEntry():
		return jsonl.Unknown
	case r.main.node == nil:
		r.start(&fields{}, line)
	}

	r.outcome = jsonl.Used
	if r.addNode() {
		r.readEntry()
	}
	return r.outcome
}

// isEntry also knows one of a later type, since others may name it as their parent.
func (r *reader) isEntry() bool {
	switch string(r.entry.kind.Bytes()) {
	case "message":
		return r.message.role != nil
	case "compaction", "model_change", "thinking_level_change":
		return true
	}
	return r.entry.id != nil && r.entry.parent != nil && isOwnType(r.entry.kind)
}

// isOwnType tells pi's types from those of an agent whose lines have parents too, which have dots.
func isOwnType(kind jsonl.Value) bool { return kind.IsSet() && !strings.Contains(kind.Text(), ".") }

// start reads the header, which is empty if the file has lost it.
func (r *reader) start(header *fields, line []byte) {
	_, inFileName, _ := strings.Cut(filepath.Base(jsonl.Stem(r.Path)), "Z_")
	r.session = cmp.Or(jsonl.Name(header.id), inFileName, sessions.StandInName(line))
	r.project = jsonl.Path(header.folder)
	at := r.LineTime(header.timestamp, time.Time{})
	if header.forkedFrom.IsSet() {
		r.forkedAt = at
	}
	r.main.node = r.tree.add(sessions.ID{}, node{at: at, setup: new(setup).after(header)})
	r.tree.context = nil
}

// addNode puts the current entry into the tree. It reports false if that has it already.
// An entry whose parent is not known follows the one above it.
func (r *reader) addNode() bool {
	t, id := &r.tree, jsonl.ID(r.entry.id)
	at := r.LineTime(r.entry.timestamp, time.Time{})
	if at.IsZero() {
		at = r.message.timestamp.Time(r.main.node.at)
	}
	if earlier, isKnown := t.places[id]; isKnown && t.nodes[earlier].at.Equal(at) {
		return false
	}
	parent, isKnown := t.places[jsonl.ID(r.entry.parent)]
	if !isKnown && string(r.entry.parent) != "null" {
		parent = t.last()
	}
	next := node{parent: parent, at: at, setup: t.nodes[parent].setup}
	r.between = node{at: at, setup: r.main.node.setup}
	r.main.node = &r.between
	if r.entry.kind.Is("branch_summary") { // It is written on the branch that is left.
		r.sendSummaryCall()
	}
	if parent != t.last() {
		r.changeBranch(parent)
	}
	r.main.node = t.add(id, next)
	return true
}

func (r *reader) readEntry() {
	e, n := &r.entry, r.main.node
	switch string(e.kind.Bytes()) {
	case "message":
		r.readMessage(&r.main, &r.message)
	case "model_change", "thinking_level_change":
		n.setup = n.setup.after(e)
	case "compaction":
		r.readCompaction()
	case "branch_summary":
		r.sendText(&r.main, sessions.Summary, sessions.Label{}, e.summary)
	case "context_edit":
		r.readEdit()
	case "custom_message":
		r.readCustomMessage(&r.main, e)
	case "usage":
		r.sendSideCall(&r.main, e, n.setup.after(e))
	}
}

func (r *reader) send(to *thread, body sessions.Body) {
	e := sessions.Event{Session: r.session, Thread: to.name, Time: to.node.at, Body: body}
	if r.main.node.at.Before(r.forkedAt) {
		e.Origin = sessions.Copied
	}
	r.Out.Send(e)
}

// changeBranch reports what it does to the context that the user goes on from an earlier entry.
func (r *reader) changeBranch(place int) {
	left, returned := r.tree.moveTo(place)
	if results := r.tree.resultsOf(left); len(results) > 0 {
		r.send(&r.main, sessions.Eviction{Results: results})
	}
	if results := r.tree.resultsOf(returned); len(results) > 0 {
		r.send(&r.main, sessions.Restoration{Results: results})
	}
	r.sendAgain(returned)
}

// sendAgain reports all but the results of some nodes as history that joins the prompt.
func (r *reader) sendAgain(places []int) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	var userText, answerText, calls int
	for _, place := range places {
		n := &r.tree.nodes[place]
		userText += n.userText
		answerText += n.answerText
		calls += len(n.calls)
		for _, call := range n.calls {
			call.Early = true
			r.send(&r.main, call)
		}
	}
	if userText+answerText+calls > 0 {
		// A user's text that follows them shows that no request is about to claim the answers.
		r.send(&r.main, sessions.Content{Source: sessions.AssistantText, Size: answerText, Early: true})
		r.send(&r.main, sessions.Content{Source: sessions.UserText, Size: userText})
	}
}

func (r *reader) readCompaction() {
	e, t := &r.entry, &r.tree
	index, _ := e.firstKeptIndex.Count(int64(t.last())) // Format 1 counts the lines, from 0.
	r.main.node.firstKept = cmp.Or(t.places[jsonl.ID(e.firstKept)], int(index), t.last())
	r.sendSummaryCall()
	kept := t.compact()
	// The entry does not say who asked, but a user cannot between a result and the next response.
	followsResult := t.nodes[r.main.node.parent].result != sessions.ID{}
	r.send(&r.main, sessions.Compaction{ID: r.summaryID(), Kept: t.resultsOf(kept), Automatic: followsResult})
	r.hasRequest = false
	if e.system != nil {
		r.readSystemMessage(&r.main, fieldsOf(e.system))
	}
	r.sendAgain(kept)
	r.sendText(&r.main, sessions.Summary, sessions.Label{}, e.summary)
}

// summaryID is the same in each copy of a compaction or of a branch's summary. The entry's own id
// is not, since pi draws new ones for a file of format 1.
func (r *reader) summaryID() sessions.ID {
	return sessions.HashNumbers(r.main.node.at.UnixMilli(), int64(r.entry.summary.Size()))
}

// sendSummaryCall reports the call that wrote the current entry's summary. The entry names no
// model. It is the session's, unless an extension made the call.
func (r *reader) sendSummaryCall() {
	used := r.main.node.setup
	if r.entry.isFromExtension.IsTrue() {
		used = new(setup)
	}
	if !r.sendSideCall(&r.main, &r.entry, used) && !r.entry.kind.Is("compaction") {
		r.send(&r.main, sessions.UnloggedCall{ID: r.summaryID()})
	}
}

// editedMessage names the text that an extension has put in the place of a message.
const editedMessage = "edited_message"

// readEdit takes an entry out of the context. What replaces it is new text, and no result.
func (r *reader) readEdit() {
	t := &r.tree
	target := t.places[jsonl.ID(r.entry.target)]
	r.main.node.edits = target
	t.remove(target)
	if results := t.resultsOf([]int{target}); len(results) > 0 {
		r.send(&r.main, sessions.Eviction{Results: results})
	}
	replacement := r.entry.replacement
	if replacement.IsObject() {
		replacement = replacement.Get("content")
	}
	r.sendBlocks(&r.main, sessions.Reminder, sessions.Label{Kind: sessions.ClientText, Name: editedMessage}, replacement)
}
