package categories

import (
	"slices"
	"strings"
)

// maxSubjects is how many subjects of one call are kept.
const maxSubjects = 256

// Subject is a file, a program or a tool that a call is about.
type Subject struct {
	Kind SubjectKind
	// Name is a file's path as the command gives it, after any cd. For a program it is the
	// base name with any known subcommand, or empty if it cannot be told.
	Name string
	// ReadsWhole is set if the call shows all of the file.
	ReadsWhole bool
}

// SubjectKind says what a Subject is.
type SubjectKind uint8

// The kinds of subject.
const (
	FileSubject SubjectKind = iota
	ProgramSubject
	// ToolSubject is a tool that a script calls.
	ToolSubject
)

// Subjects returns what a shell command, a script or a patch is about, each once. It
// returns nothing for any other call, or unless Names is set. Ran is as for Finish.
func (t *Tracker) Subjects(p Pending, ran []string) []Subject {
	var subjects []Subject
	for _, m := range p.mentionsWith(ran).weightiest() {
		subjects = append(subjects, m.Subject)
	}
	return subjects
}

func (p Pending) mentionsWith(ran []string) mentions {
	if p.computed != nil && len(ran) > 0 {
		return p.computed.mentionsWith(ran)
	}
	return p.mentions
}

// weight says how much of a call's cost a subject is likely to make.
type weight uint8

const (
	// idle is for cd, echo and the like.
	idle weight = iota
	// quiet is for what prints little, such as mkdir or a command whose output goes elsewhere.
	quiet
	loud
)

// mention is a subject with what is needed to choose among several.
type mention struct {
	Subject
	weight weight
	// isEvident is set if the name is on a list in this package, or is plainly a file's.
	isEvident bool
	// program is the well-known program that the subject comes from, if there is one.
	program string
	// hidesErrors is set if the result would not say that the subject was not found.
	hidesErrors bool
	// mayNotRun is set if the call can succeed without having used the subject.
	mayNotRun bool
	// needs is what a result has to show before the subject's command is known to have started.
	needs proof
	// hidesStatus is set if the command can fail without the call failing.
	hidesStatus bool
}

// proof is what shows that the shell has reached a command. Later values are harder to come by.
type proof uint8

const (
	// anyResult is for a command that comes first.
	anyResult proof = iota
	// noCdError is for one that only waits for cd.
	noCdError
	// normalEnd is for one that follows others, which may hang or end the shell.
	normalEnd
	// ownSuccess is for one after &&.
	ownSuccess
	// unprovable is for one after ||, or in a branch, a loop or a function.
	unprovable
)

// isPlainerThan reports whether a result says more about this use of a subject than about another.
func (m mention) isPlainerThan(other mention) bool {
	if m.hidesErrors != other.hidesErrors {
		return other.hidesErrors
	}
	return m.needs < other.needs
}

// mentions holds each subject once. A list is never changed once it has been returned.
type mentions []mention

func unknownProgram() mentions {
	return mentions{{Subject: Subject{Kind: ProgramSubject}, weight: loud}}
}

// with returns the subjects of both lists.
func (list mentions) with(more mentions) mentions {
	if len(more) == 0 {
		return list
	}
	list = slices.Clone(list)
	for _, m := range more {
		i := slices.IndexFunc(list, func(known mention) bool { return known.Kind == m.Kind && known.Name == m.Name })
		if i >= 0 {
			list[i].ReadsWhole = list[i].ReadsWhole || m.ReadsWhole
			list[i].weight = max(list[i].weight, m.weight)
			if m.isPlainerThan(list[i]) {
				list[i].hidesErrors = m.hidesErrors
				list[i].needs = m.needs
				list[i].hidesStatus = m.hidesStatus
			}
		} else if len(list) < maxSubjects {
			list = append(list, m)
		}
	}
	return list
}

func (list mentions) keeping(isWanted func(mention) bool) mentions {
	return slices.DeleteFunc(slices.Clone(list), func(m mention) bool { return !isWanted(m) })
}

func (list mentions) changing(change func(*mention)) mentions {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

func (list mentions) weight() weight {
	most := idle
	for _, m := range list {
		most = max(most, m.weight)
	}
	return most
}

func (list mentions) weightiest() mentions {
	most := list.weight()
	return list.keeping(func(m mention) bool { return m.weight == most })
}

// evident keeps what may be named although the text may not have been a command.
func (list mentions) evident() mentions {
	return list.keeping(func(m mention) bool { return m.isEvident })
}

// cautious is like evident, but puts its well-known program in place of any other name.
func (list mentions) cautious() mentions {
	return mentions{}.with(list.changing(func(m *mention) {
		if !m.isEvident {
			m.Subject = Subject{Kind: ProgramSubject, Name: m.program}
			m.isEvident = m.program != ""
		}
	})).evident()
}

// inPart notes that no file is shown whole.
func (list mentions) inPart() mentions {
	return list.changing(func(m *mention) { m.ReadsWhole = false })
}

// silenced notes that the output goes somewhere else than to the model.
func (list mentions) silenced() mentions {
	return list.inPart().changing(func(m *mention) { m.weight = min(m.weight, quiet) })
}

// withErrorsHidden notes that errors go somewhere else than to the model.
func (list mentions) withErrorsHidden() mentions {
	return list.changing(func(m *mention) { m.hidesErrors = true })
}

// conditional notes that the commands may be passed over.
func (list mentions) conditional() mentions {
	return list.changing(func(m *mention) { m.mayNotRun = true })
}

// needing notes what it takes to show that the commands have started.
func (list mentions) needing(p proof) mentions {
	return list.changing(func(m *mention) { m.needs = max(m.needs, p) })
}

// withStatusHidden notes that the call's exit status is not that of these commands.
func (list mentions) withStatusHidden() mentions {
	return list.changing(func(m *mention) { m.hidesStatus = true })
}

// stillRunning returns what a later poll belongs to: the programs, if there are any.
func (list mentions) stillRunning() mentions {
	running := list.keeping(func(m mention) bool { return m.Kind == ProgramSubject && m.weight > idle })
	if len(running) > 0 {
		return running
	}
	return list.inPart()
}

// within puts the files into a folder. One that cannot be placed there has no name.
func (list mentions) within(folder string) mentions {
	if folder == "" {
		return list
	}
	return mentions{}.with(list.changing(func(m *mention) {
		if m.Kind != FileSubject {
			return
		}
		m.Name = joinPath(folder, m.Name)
		if strings.Contains(m.Name, expansion) {
			m.Subject = Subject{Kind: ProgramSubject, Name: m.program}
		}
	}))
}
