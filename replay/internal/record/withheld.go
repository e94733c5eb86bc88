package record

import (
	"regexp"
	"slices"

	"session-replay/categories"
	"session-replay/sessions"
)

// witness collects what one transcript shows of whether the things that its calls name exist.
// That can come long after a call, so the names are only settled when the transcript ends.
type witness struct {
	// subjects has those of the calls, as they were before the table masked them.
	subjects map[SubjectID]Subject
	verdicts map[itemKey]verdict
}

type itemKey struct {
	kind categories.ItemKind
	name string
}

func keyOf(item Item) itemKey { return itemKey{item.Kind, item.Name} }

// verdict is the evidence for an item, and the item that takes its place if it may not be named.
type verdict struct {
	evidence categories.Evidence
	fallback Item
}

func newWitness() *witness {
	return &witness{subjects: map[SubjectID]Subject{}, verdicts: map[itemKey]verdict{}}
}

func (w *witness) note(item Item, v verdict) {
	if known, ok := w.verdicts[keyOf(item)]; !ok || v.evidence > known.evidence {
		w.verdicts[keyOf(item)] = v
	}
}

// fallbackFor returns what takes an item's place, if anything has to.
func (w *witness) fallbackFor(item Item) (fallback Item, isWithheld bool) {
	v, ok := w.verdicts[keyOf(item)]
	return v.fallback, ok && !v.evidence.AllowsName()
}

func (n namer) noteFindings(call callNames, findings []categories.Finding) {
	for _, f := range findings {
		n.witness.note(itemOf(call, f.Subject), verdict{f.Evidence, itemOf(call, f.Fallback)})
	}
}

// These match the errors of the clients' own tools.
var (
	noSuchTool = regexp.MustCompile(`^(?:<tool_use_error>)?(?:Error: )?(?:No such tool available|unsupported (?:custom tool )?call)`)
	noSuchItem = regexp.MustCompile(`(?i)does not exist|no such file|ENOENT|not found: |unknown skill|cannot find the (?:file|path)`)
	// codexError matches those that Codex does not mark as errors.
	codexError = regexp.MustCompile(`^(?:unable to locate image|failed to read file)`)
)

// noteResult takes in what a result shows of the things that its call names.
func (n namer) noteResult(tracker *categories.Tracker, call *pendingCall, r *sessions.Result) {
	if !n.isOn() {
		return
	}
	n.noteFindings(call.names, tracker.Findings(call.Pending, &categories.Outcome{Text: r.Text, Failed: r.Failed, Ran: r.Ran}))
	const errorBytes = 200
	start := r.Text[:min(len(r.Text), errorBytes)]
	tool := toolItem(call.names.tool)
	if noSuchTool.Match(start) {
		n.witness.note(tool, verdict{categories.NotFound, unknownTool})
		return
	}
	n.witness.note(tool, verdict{evidence: categories.Found})
	switch operand := call.names.operand; {
	case operand.Name == "":
	case r.Failed && noSuchItem.Match(start), codexError.Match(start):
		n.witness.note(operand, verdict{categories.NotFound, tool})
	case !r.Failed:
		n.witness.note(operand, verdict{evidence: categories.Found})
	}
}

// replacements returns a new subject for each one that holds a name which is withheld.
func (n namer) replacements() map[SubjectID]SubjectID {
	if !n.isOn() {
		return nil
	}
	replaced := map[SubjectID]SubjectID{}
	for id, subject := range n.witness.subjects {
		tool := subject.Tool
		if _, isWithheld := n.witness.fallbackFor(toolItem(tool)); isWithheld {
			tool = categories.UnknownName
		}
		var items []Item
		for _, item := range subject.Items {
			if fallback, isWithheld := n.witness.fallbackFor(item); isWithheld {
				item = fallback
			}
			if !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
		if tool != subject.Tool || !slices.Equal(items, subject.Items) {
			replaced[id] = n.table.AddSubject(tool, items...)
		}
	}
	return replaced
}

// withholdNames takes the names that may not be shown out of the file that has just been read.
func (g *fileIngester) withholdNames() {
	replaced := g.namer.replacements()
	if len(replaced) == 0 {
		return
	}
	replaceIn := func(parts []Part) {
		for i := range parts {
			if subject, ok := replaced[parts[i].Subject]; ok {
				parts[i].Subject = subject
			}
		}
	}
	for entry := range g.file.Entries {
		if r := entry.Request(); r != nil && r.Content.Parts != nil {
			replaceIn(r.Content.Parts.Calls)
			replaceIn(r.Content.Parts.Added)
		}
		if r := entry.Result(); r != nil && replaced[r.Subject] != 0 {
			extras := *r.ResultExtras // Other results share these.
			extras.Subject = replaced[r.Subject]
			r.ResultExtras = &extras
		}
	}
}
