package record

import (
	"encoding/binary"
	"time"

	"session-replay/categories"
	"session-replay/sessions"
)

// Names is a table of names: those of files, programs, tools, branches and the like.
// Each transcript has its own, and package history makes one of them all. Every name is
// masked, so none holds a host, a credential or an account's number.
//
// Numbers start at 1, in no order that a report may show.
type Names struct {
	Labels   []string
	Subjects []Subject
	Turns    []Turn
}

// The numbers of the three things that a table holds. Zero means none.
type (
	// NameID stands for a label: a branch, a skill or a subagent's type.
	NameID uint32
	// SubjectID stands for a Subject.
	SubjectID uint32
	// TurnID stands for a Turn.
	TurnID uint32
)

// Name returns a label, which is empty for zero.
func (n *Names) Name(id NameID) string { return numbered(n.Labels, id) }

// Subject returns a subject, which has no items for zero.
func (n *Names) Subject(id SubjectID) Subject { return numbered(n.Subjects, id) }

// Turn returns a turn, which is the zero value for zero.
func (n *Names) Turn(id TurnID) Turn { return numbered(n.Turns, id) }

func numbered[T any, ID ~uint32](list []T, id ID) (found T) {
	if id > 0 {
		found = list[id-1]
	}
	return found
}

// Labels are the numbers of a request's names.
type Labels struct {
	Branch, Skill NameID
	// ClientVersion is only compared, and never shown. Its name is a digest.
	ClientVersion NameID
	// Turn is the latest in the request's own thread.
	Turn TurnID
	// Effort is from a closed list, and so needs no table.
	Effort sessions.Effort
}

// Subject is what a tool call with its results, or some other part of a prompt, belongs to.
type Subject struct {
	// Tool is the agent's name for the tool, if it is a call's.
	Tool string
	// Items share its tokens equally. There is at least one.
	Items []Item
}

// Item names an item of the profile. A path is absolute if the transcript allows.
type Item struct {
	Kind       categories.ItemKind
	Name       string
	ReadsWhole bool
}

// Turn is where a turn starts.
type Turn struct {
	// File is empty in a record, which does not know where its source lies.
	File Path
	Line int
	At   time.Time
}

// Path is a transcript's. Few reports show one, so it is only masked when it is read.
type Path struct{ unmasked string }

// PathOf returns a path as a Path.
func PathOf(path string) Path { return Path{path} }

// String returns the path, masked.
func (p Path) String() string { return Item{Kind: categories.FileItem, Name: p.unmasked}.Masked() }

// NameWriter adds to a table what it does not have yet. The zero value has an empty table.
type NameWriter struct {
	Names    Names
	labels   map[string]NameID
	subjects map[string]SubjectID
	key      []byte
}

// AddLabel returns the number of a label, which is zero if it is empty.
func (w *NameWriter) AddLabel(label string) NameID {
	id, known := w.labels[label]
	if !known && label != "" {
		if w.labels == nil {
			w.labels = map[string]NameID{}
		}
		w.Names.Labels = append(w.Names.Labels, label)
		id = NameID(len(w.Names.Labels))
		w.labels[label] = id
	}
	return id
}

// AddSubject returns the number of a subject. The table has its own copy of the list.
func (w *NameWriter) AddSubject(tool string, items ...Item) SubjectID {
	w.key = appendText(w.key[:0], tool)
	for _, item := range items {
		w.key = append(appendText(w.key, item.Name), byte(item.Kind), 0)
		if item.ReadsWhole {
			w.key[len(w.key)-1] = 1
		}
	}
	id, known := w.subjects[string(w.key)]
	if !known {
		if w.subjects == nil {
			w.subjects = map[string]SubjectID{}
		}
		w.Names.Subjects = append(w.Names.Subjects, Subject{Tool: tool, Items: append([]Item(nil), items...)})
		id = SubjectID(len(w.Names.Subjects))
		w.subjects[string(w.key)] = id
	}
	return id
}

// AddTurn returns a new number for a turn.
func (w *NameWriter) AddTurn(turn Turn) TurnID {
	w.Names.Turns = append(w.Names.Turns, turn)
	return TurnID(len(w.Names.Turns))
}

// appendText appends a text after its length, so that no two lists of texts give the same bytes.
func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}
