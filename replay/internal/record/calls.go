package record

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"session-replay/categories"
	"session-replay/replay/router"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// pendingCall is what a result takes over from its call.
type pendingCall struct {
	categories.Pending
	subject      SubjectID
	tool, folder string
	// operand is the file or the skill that a tool of the client's own is given, if any.
	operand Item
	traits  callTraits
	// outputLimit is as in sessions.Call.
	outputLimit int32
	// command is a hash of the call's command or script.
	command uint64
	// failure and marks are those of the latest result.
	failure categories.Failure
	marks   Marks
}

// answeredCalls is how many calls are sure to be remembered after their first
// result, since they may have more.
const answeredCalls = 4096

// pendingCalls holds the calls of a transcript for as long as their commands may be needed.
// A call that has had no result is never forgotten. The others are kept in two
// generations, and the older one is dropped when the newer one is full.
type pendingCalls struct{ unanswered, answered, older map[sessions.ID]*pendingCall }

func newPendingCalls() pendingCalls {
	return pendingCalls{unanswered: map[sessions.ID]*pendingCall{}, answered: map[sessions.ID]*pendingCall{}}
}

// answer returns the call that a result answers, or the zero value if the transcript lacks it.
func (p *pendingCalls) answer(id sessions.ID) pendingCall {
	call := cmp.Or(p.unanswered[id], p.answered[id], p.older[id])
	if call == nil {
		return pendingCall{}
	}
	delete(p.unanswered, id)
	if len(p.answered) == answeredCalls {
		p.answered, p.older = map[sessions.ID]*pendingCall{}, p.answered
	}
	p.answered[id] = call
	return *call
}

// call takes in a tool call, and returns what it belongs to.
func (n *namer) call(c *sessions.Call) SubjectID {
	call := &pendingCall{
		Pending:     n.tracker.Start(c),
		tool:        c.Tool,
		folder:      c.Folder,
		traits:      fetchTraits(c),
		outputLimit: clamp(c.OutputLimit),
		command:     xxh3.HashString(cmp.Or(c.Command, c.Script)),
	}
	n.calls.unanswered[c.ID] = call
	if !isToolName(c.Tool) {
		call.tool = categories.UnknownName
	}
	n.noteFindings(call, n.tracker.Findings(call.Pending, nil))
	switch subjects := n.tracker.Subjects(call.Pending, nil); {
	case len(subjects) > 0:
		call.subject = n.ofSubjects(call, subjects)
		return call.subject
	case c.File != "" && !strings.Contains(c.File, "://"): // a model may try a file tool on a URL
		call.operand = Item{Kind: categories.FileItem, Name: resolve(c.Folder, c.File), ReadsWhole: c.ReadsWhole}
	case c.Skill != "":
		call.operand = Item{Kind: categories.SkillItem, Name: c.Skill}
	}
	call.subject = n.table.AddSubject(call.tool, cmp.Or(call.operand, toolItem(c.Tool)))
	return call.subject
}

// fetchTraits says whether a call asks for output that was shortened earlier.
func fetchTraits(c *sessions.Call) callTraits {
	folder := agents.Named(c.AgentName).Info().Phrases.SavedOutput
	namesSavedOutput := func(text string) bool {
		return folder != "" && (strings.Contains(text, "/"+folder+"/") || strings.Contains(text, `\`+folder+`\`))
	}
	switch {
	case namesSavedOutput(c.File), namesSavedOutput(c.Command):
		return readsSavedOutput
	case router.AsksForRawOutput(c.Command):
		return bypassesHook
	}
	return 0
}

// result takes in a result. It returns its call, with the subject and the traits that it has
// for this result, and where the text came from.
func (n *namer) result(r *sessions.Result) (pendingCall, categories.Origin) {
	call := n.calls.answer(r.Call)
	// The commands that an agent logs as run can say more than a script that computes them.
	if len(r.Ran) > 0 {
		if subjects := n.tracker.Subjects(call.Pending, r.Ran); len(subjects) > 0 {
			call.subject = n.ofSubjects(&call, subjects)
		}
	}
	n.noteOutcome(&call, r)
	origin := n.tracker.Finish(call.Pending, r.Text, r.Ran)
	call.traits |= marked
	call.marks.Mistake = call.failure.Mistake
	call.marks.Noise, call.marks.NoisePercent = n.tracker.Noise(call.Pending, r.Text, r.Ran)
	if origin.InScript {
		call.traits |= inScript
	}
	if r.Failed {
		call.traits |= failed
	}
	return call, origin
}

func (n *namer) ofSubjects(call *pendingCall, subjects []categories.Subject) SubjectID {
	items := make([]Item, 0, 4)
	for _, s := range subjects {
		items = append(items, call.itemOf(s))
	}
	return n.table.AddSubject(call.tool, items...)
}

func (call *pendingCall) itemOf(s categories.Subject) Item {
	switch s.Kind {
	case categories.FileItem:
		return Item{Kind: categories.FileItem, Name: resolve(call.folder, s.Name), ReadsWhole: s.ReadsWhole}
	case categories.CommandItem:
		return Item{Kind: categories.CommandItem, Name: cmp.Or(s.Name, categories.UnknownName)}
	}
	return toolItem(s.Name)
}

// A model can write anything where a name belongs, so a name is withheld if the transcript
// does not bear out that the thing exists. The evidence can come long after a call, so that
// is only settled when the transcript ends.

// verdict is the evidence for an item, and the item that takes its place if it may not be named.
type verdict struct {
	evidence categories.Evidence
	fallback Item
}

// note keeps the strongest evidence for an item.
func (n *namer) note(item Item, v verdict) {
	if known, ok := n.verdicts[keyOf(item)]; !ok || v.evidence > known.evidence {
		n.verdicts[keyOf(item)] = v
	}
}

func (n *namer) noteFindings(call *pendingCall, findings []categories.Finding) {
	for _, f := range findings {
		n.note(call.itemOf(f.Subject), verdict{f.Evidence, call.itemOf(f.Fallback)})
	}
}

// noSuchItem matches the usual words of an error for a file or a skill that is not there.
var noSuchItem = regexp.MustCompile(`(?i)does not exist|no such file|ENOENT|not found: |unknown skill|cannot find the (?:file|path)`)

// noteOutcome takes in what a result shows of the things that its call names.
func (n *namer) noteOutcome(call *pendingCall, r *sessions.Result) {
	const errorBytes = 200
	outcome := &categories.Outcome{Text: r.Text, Failed: r.Failed, Ran: r.Ran}
	n.noteFindings(call, n.tracker.Findings(call.Pending, outcome))
	call.failure = n.tracker.Failure(call.Pending, outcome)
	tool := toolItem(call.tool)
	if call.failure.LacksTool {
		n.note(tool, verdict{categories.NotFound, unknownTool})
		return
	}
	n.note(tool, verdict{evidence: categories.Found})
	switch {
	case call.operand.Name == "":
	case call.failure.LacksFile, r.Failed && noSuchItem.Match(r.Text[:min(len(r.Text), errorBytes)]):
		n.note(call.operand, verdict{categories.NotFound, tool})
	case !r.Failed:
		n.note(call.operand, verdict{evidence: categories.Found})
	}
}

// withhold takes the names that may not be shown out of a call's subject.
func (n *namer) withhold(s *Subject) {
	fallbackFor := func(item Item) (fallback Item, isWithheld bool) {
		v, ok := n.verdicts[keyOf(item)]
		return v.fallback, ok && !v.evidence.AllowsName()
	}
	if _, isWithheld := fallbackFor(toolItem(s.Tool)); isWithheld {
		s.Tool = categories.UnknownName
	}
	kept := s.Items[:0]
	for _, item := range s.Items {
		if fallback, isWithheld := fallbackFor(item); isWithheld {
			item = fallback
		}
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	s.Items = kept
}
