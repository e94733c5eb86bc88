// Package nametable keeps the names of a replay: those of files, programs, tools,
// branches and the like. The stages get a Writer, which can only add a name and
// return its number. Only what makes a named report gets the Reader.
//
// Every name is masked as it is added, so none that the Reader gives holds a host,
// a credential or an account's number.
//
// A run that shows no names has no table. Numbers depend on the order in which
// workers add names, so nothing may be sorted by them.
package record

import (
	"strconv"
	"strings"
	"sync"
	"time"

	"session-replay/categories"
	"session-replay/categories/mask"
)

// The numbers of the three things that a table holds. Zero means none.
type (
	// NameID stands for a branch, a skill or a subagent's type.
	NameID uint32
	// SubjectID stands for a Subject.
	SubjectID uint32
	// TurnID stands for a Turn.
	TurnID uint32
)

// Subject is what a tool call with its results, or some other part of a prompt, belongs to.
type Subject struct {
	// Tool is the agent's name for the tool, if it is a call's.
	Tool string
	// Items share its tokens equally.
	Items []Item
}

// Item names an item of the profile. A path is absolute if the transcript allows.
type Item struct {
	Kind       categories.ItemKind
	Name       string
	ReadsWhole bool
}

func (item Item) maskedName() string {
	if server, isServer := strings.CutPrefix(item.Name, categories.ServerPrefix); isServer && item.Kind == categories.SchemaItem {
		return categories.ServerPrefix + mask.Server(server)
	}
	if server, tool, _ := strings.Cut(item.Name, "/"); item.Kind == categories.MCPItem {
		return mask.Server(server) + "/" + mask.Name(tool)
	}
	if item.Kind.IsPerProject() {
		return mask.File(item.Name)
	}
	return mask.Name(item.Name)
}

// Turn is where a turn starts.
type Turn struct {
	File string
	Line int
	At   time.Time
}

// maxName is longer than any real name or path. A longer one is cut.
const maxName = 1024

type nameTable struct {
	mu         sync.Mutex
	names      []string
	nameIDs    map[string]NameID
	subjects   []Subject
	subjectIDs map[string]SubjectID
	turns      []Turn
	// masked has each name as it is shown, since masking is slow.
	masked map[Item]string
}

// NameWriter adds to a table. It is safe for concurrent use.
type NameWriter struct{ table *nameTable }

// NameReader reads a table, once all writing has ended.
type NameReader struct{ table *nameTable }

// NewNameTable returns the two sides of an empty table.
func NewNameTable() (*NameWriter, *NameReader) {
	t := &nameTable{
		names:      []string{""},
		nameIDs:    map[string]NameID{"": 0},
		subjects:   []Subject{{}},
		subjectIDs: map[string]SubjectID{},
		turns:      []Turn{{}},
		masked:     map[Item]string{},
	}
	return &NameWriter{t}, &NameReader{t}
}

func cut(name string) string { return name[:min(len(name), maxName)] }

// kept returns a copy of a name, so that no longer text stays in memory with it.
func kept(name string) string { return strings.ToValidUTF8(strings.Clone(cut(name)), "?") }

// mask returns a name as it is kept. The caller holds the lock.
func (t *nameTable) mask(kind categories.ItemKind, name string) string {
	masked, known := t.masked[Item{Kind: kind, Name: name}]
	if !known {
		item := Item{Kind: kind, Name: strings.Clone(name)}
		masked = kept(item.maskedName())
		t.masked[item] = masked
	}
	return masked
}

// AddName returns the number of a name, which is zero if it is empty.
func (w *NameWriter) AddName(name string) NameID {
	t := w.table
	t.mu.Lock()
	defer t.mu.Unlock()
	id, known := t.nameIDs[cut(name)]
	if !known {
		id = NameID(len(t.names))
		t.names = append(t.names, kept(mask.Name(name)))
		t.nameIDs[strings.Clone(cut(name))] = id
	}
	return id
}

// AddSubject returns the number of a subject.
func (w *NameWriter) AddSubject(tool string, items ...Item) SubjectID {
	key := appendText(make([]byte, 0, 256), tool)
	for _, item := range items {
		key = strconv.AppendBool(append(key, byte(item.Kind)), item.ReadsWhole)
		key = appendText(key, item.Name)
	}
	t := w.table
	t.mu.Lock()
	defer t.mu.Unlock()
	id, known := t.subjectIDs[string(key)]
	if !known {
		subject := Subject{Tool: t.mask(categories.ToolItem, tool)}
		for _, item := range items {
			item.Name = t.mask(item.Kind, item.Name)
			subject.Items = append(subject.Items, item)
		}
		id = SubjectID(len(t.subjects))
		t.subjects = append(t.subjects, subject)
		t.subjectIDs[string(key)] = id
	}
	return id
}

// appendText adds a text to a key, after its length, so that no two lists of texts give one key.
func appendText(key []byte, text string) []byte {
	key = strconv.AppendInt(key, int64(len(cut(text))), 10)
	return append(append(key, ':'), cut(text)...)
}

// AddTurn returns a new number for a turn.
func (w *NameWriter) AddTurn(turn Turn) TurnID {
	t := w.table
	t.mu.Lock()
	defer t.mu.Unlock()
	turn.File = t.mask(categories.FileItem, turn.File)
	t.turns = append(t.turns, turn)
	return TurnID(len(t.turns) - 1)
}

// Name returns a name, which is empty for zero.
func (r *NameReader) Name(id NameID) string { return r.table.names[id] }

// Subject returns a subject, which has no items for zero.
func (r *NameReader) Subject(id SubjectID) Subject { return r.table.subjects[id] }

// Turn returns a turn, which is the zero value for zero.
func (r *NameReader) Turn(id TurnID) Turn { return r.table.turns[id] }
