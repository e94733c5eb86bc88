package profile

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// ItemKey is an item of the profile, in the project that paid for it.
type ItemKey struct {
	Kind          categories.ItemKind
	Name, Project string
}

// Namer finds the items that a subject stands for in a project.
type Namer struct {
	ledger *ledger.Ledger
	names  *record.NameReader
	keys   map[placedSubject][]ItemKey
	// spellings has the first spelling of each path, by its lower case, where case is ignored.
	spellings map[ItemKey]string
}

type placedSubject struct {
	subject         record.SubjectID
	project, folder string
}

// NewNamer returns a namer for the records of a ledger.
func NewNamer(l *ledger.Ledger, names *record.NameReader) *Namer {
	n := &Namer{ledger: l, names: names, keys: map[placedSubject][]ItemKey{}, spellings: map[ItemKey]string{}}
	for _, t := range l.Threads {
		n.noteSpellings(t)
	}
	return n
}

// noteSpellings meets the paths of a thread whether the filter keeps it or not, so that no
// filter changes which spelling is the first.
func (n *Namer) noteSpellings(t *ledger.Thread) {
	if !history.IgnoresCase(t.Project) {
		return
	}
	for i := range t.Requests {
		r := &t.Requests[i]
		if r.Parts == nil {
			continue
		}
		for _, part := range slices.Concat(r.Parts.Calls, r.Parts.Added) {
			n.Keys(part.Subject, t, r.Session)
		}
	}
}

// Keys returns the items that share a subject's tokens, in the order of the subject's own
// list. A result whose call the transcript lacks has the subject zero, and an unknown tool.
func (n *Namer) Keys(subject record.SubjectID, t *ledger.Thread, session record.SessionID) []ItemKey {
	placed := placedSubject{subject: subject, project: n.ledger.Projects[session], folder: t.Project}
	keys, known := n.keys[placed]
	if known {
		return keys
	}
	for _, item := range n.names.Subject(subject).Items {
		key := ItemKey{Kind: item.Kind, Name: item.Name, Project: placed.project}
		if key.Kind == categories.FileItem {
			key.Name = history.WithHome(key.Name, placed.folder)
		}
		if key.Kind.IsPerProject() {
			key.Name = history.NameInProject(key.Name, placed.project, placed.folder)
			key.Name = n.oneSpelling(key)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		keys = []ItemKey{{Kind: categories.ToolItem, Name: categories.UnknownName, Project: placed.project}}
	}
	n.keys[placed] = keys
	return keys
}

func (n *Namer) oneSpelling(key ItemKey) string {
	if !history.IgnoresCase(key.Project) {
		return key.Name
	}
	folded := key
	folded.Name = strings.ToLower(key.Name)
	if n.spellings[folded] == "" {
		n.spellings[folded] = key.Name
	}
	return n.spellings[folded]
}
