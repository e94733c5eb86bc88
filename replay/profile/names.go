package profile

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// itemKey is an item of the profile, in the project that paid for it.
type itemKey struct {
	kind          categories.ItemKind
	name, project string
}

// ItemName tells one of a Profile's Items from the others.
type ItemName struct {
	Kind    categories.ItemKind `json:"kind"`
	Name    string              `json:"name"`
	Project string              `json:"project"`
}

// A Namer returns the items that a subject stands for in a session. It serves one goroutine.
type Namer func(record.SubjectID, *ledger.Thread, record.SessionID) []ItemName

// ItemNamer returns the Namer of a ledger.
func ItemNamer(l *ledger.Ledger) Namer {
	n := newNamer(l)
	return func(subject record.SubjectID, t *ledger.Thread, session record.SessionID) (names []ItemName) {
		for _, key := range n.keysOf(subject, t, session) {
			if !key.kind.IsPerProject() {
				key.project = ""
			}
			names = append(names, ItemName{key.kind, key.name, key.project})
		}
		return names
	}
}

// namer finds the items that a subject stands for in a project.
type namer struct {
	ledger *ledger.Ledger
	names  *record.Names
	keys   map[placedSubject][]itemKey
	// spellings has the first spelling of each path, by its lower case, where case is ignored.
	spellings map[itemKey]string
}

type placedSubject struct {
	subject         record.SubjectID
	project, folder string
}

func newNamer(l *ledger.Ledger) *namer {
	n := &namer{ledger: l, names: l.Names, keys: map[placedSubject][]itemKey{}, spellings: map[itemKey]string{}}
	for _, t := range l.Threads {
		n.noteSpellings(t)
	}
	return n
}

// noteSpellings meets the paths of a thread whether the filter keeps it or not, so that no
// filter changes which spelling is the first.
func (n *namer) noteSpellings(t *ledger.Thread) {
	if !history.IgnoresCase(t.Project) {
		return
	}
	for i := range t.Requests {
		r := &t.Requests[i]
		if r.Parts == nil {
			continue
		}
		for _, part := range slices.Concat(r.Parts.Calls, r.Parts.Added) {
			n.keysOf(part.Subject, t, r.Session)
		}
	}
}

// keysOf returns the items that share a subject's tokens, in the order of the subject's own
// list. A result whose call the transcript lacks has the subject zero, and an unknown tool.
func (n *namer) keysOf(subject record.SubjectID, t *ledger.Thread, session record.SessionID) []itemKey {
	placed := placedSubject{subject: subject, project: n.ledger.Projects[session], folder: t.Project}
	keys, known := n.keys[placed]
	if known {
		return keys
	}
	for _, item := range n.names.Subject(subject).Items {
		key := itemKey{kind: item.Kind, name: item.Name, project: placed.project}
		if key.kind == categories.FileItem {
			key.name = history.WithHome(key.name, placed.folder)
		}
		if key.kind.IsPerProject() {
			key.name = history.NameInProject(key.name, placed.project, placed.folder)
			key.name = n.oneSpelling(key)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		keys = []itemKey{{kind: categories.ToolItem, name: categories.UnknownName, project: placed.project}}
	}
	n.keys[placed] = keys
	return keys
}

func (n *namer) oneSpelling(key itemKey) string {
	if !history.IgnoresCase(key.project) {
		return key.name
	}
	folded := key
	folded.name = strings.ToLower(key.name)
	if n.spellings[folded] == "" {
		n.spellings[folded] = key.name
	}
	return n.spellings[folded]
}

// calledSchemas returns, by the name of a schema, the projects in which a call made use of it.
// It looks at the requests whose scope passes a test.
func calledSchemas(l *ledger.Ledger, keep func(history.Scope) bool) map[string]map[string]bool {
	called := map[string]map[string]bool{}
	for _, t := range l.Threads {
		for i := range t.Requests {
			r := &t.Requests[i]
			if r.Parts == nil || !keep(r.Scope) {
				continue
			}
			for _, call := range r.Parts.Calls {
				for _, name := range schemasOfCall(l.Names, call.Subject) {
					if called[name] == nil {
						called[name] = map[string]bool{}
					}
					called[name][l.Projects[r.Session]] = true
				}
			}
		}
	}
	return called
}

// schemasOfCall returns the names of the schemas that a call makes use of.
func schemasOfCall(table *record.Names, id record.SubjectID) []string {
	subject := table.Subject(id)
	names := []string{subject.Tool}
	for _, item := range subject.Items {
		switch item.Kind {
		case categories.MCPItem:
			names = append(names, categories.ServerPrefix+serverOf(item.Name))
		case categories.ToolItem:
			names = append(names, item.Name)
		}
	}
	return names
}

// serverOf returns the server of an MCP tool's item.
func serverOf(name string) string {
	server, _, _ := strings.Cut(name, "/")
	return server
}
