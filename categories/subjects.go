package categories

import (
	"slices"
	"strings"
)

// maxSubjects is how many subjects of one call are kept.
const maxSubjects = 256

// Subject is a file, a program or a tool that a call is about.
type Subject struct {
	// Kind is FileItem, CommandItem, or ToolItem for a tool of any sort that a script calls.
	Kind ItemKind
	// Name is a file's path as the command gives it, after any cd. For a program it is the
	// base name with any known subcommand, or empty if it cannot be told.
	Name string
	// ReadsWhole is set if the call shows all of the file.
	ReadsWhole bool
}

// mention is a subject with what is needed to choose among several, and to tell whether it exists.
type mention struct {
	Subject
	// program is the well-known program that the subject comes from, if there is one.
	program string
	// patchTool is the tool that patches the file, unless a shell command does.
	patchTool string
	rank      rank
	// isEvident is set if the name is on a list in this package, or is plainly a file's.
	isEvident bool
	// noise is set if a flag would quiet the program, and the model gets all that it prints.
	noise Noise
	doubts
}

// rank says how much of a call's cost a subject is likely to make.
type rank uint8

const (
	// ignoredRank is for cd, echo and the like.
	ignoredRank rank = iota
	// secondaryRank is for what prints little, such as mkdir or a command whose output goes elsewhere.
	secondaryRank
	primaryRank
)

// doubts are what keeps a result from showing whether a subject exists.
type doubts struct {
	// hidesErrors is set if the result would not say that the subject was not found.
	hidesErrors bool
	// hidesStatus is set if the command can fail without the call failing.
	hidesStatus bool
	// mayNotRun is set if the call can succeed without having used the subject.
	mayNotRun bool
	// needs is what a result has to show before the subject's command is known to have started.
	needs proof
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

// areFewerThan reports whether a result says more about one use of a subject than about another.
func (d doubts) areFewerThan(other doubts) bool {
	if d.hidesErrors != other.hidesErrors {
		return other.hidesErrors
	}
	return d.needs < other.needs
}

// mentions holds each subject once. The methods that return nothing change the list in place,
// and are for whoever is still building it. The others leave it as it is.
type mentions []mention

// add puts more subjects on the list. Of two uses of one subject it keeps the most telling.
func (list *mentions) add(more ...mention) {
	for _, m := range more {
		i := slices.IndexFunc(*list, func(known mention) bool { return known.Kind == m.Kind && known.Name == m.Name })
		if i < 0 {
			if len(*list) < maxSubjects {
				*list = append(*list, m)
			}
			continue
		}
		known := &(*list)[i]
		known.ReadsWhole = known.ReadsWhole || m.ReadsWhole
		known.noise = max(known.noise, m.noise)
		known.rank = max(known.rank, m.rank)
		if m.areFewerThan(known.doubts) {
			m.mayNotRun = known.mayNotRun
			known.doubts = m.doubts
		}
	}
}

// patchedBy returns the files of a patch with the tool that applies it.
func (list mentions) patchedBy(tool string) mentions {
	files := slices.Clone(list)
	for i := range files {
		files[i].patchTool = tool
	}
	return files
}

// note adds some doubts to those of each subject.
func (list mentions) note(d doubts) {
	for i := range list {
		m := &list[i]
		m.hidesErrors = m.hidesErrors || d.hidesErrors
		m.hidesStatus = m.hidesStatus || d.hidesStatus
		m.mayNotRun = m.mayNotRun || d.mayNotRun
		m.needs = max(m.needs, d.needs)
	}
}

// showInPart notes that no file is shown whole.
func (list mentions) showInPart() {
	for i := range list {
		list[i].ReadsWhole = false
	}
}

// filter notes that the model gets only some of the output.
func (list mentions) filter() {
	list.showInPart()
	for i := range list {
		list[i].noise = NoNoise
	}
}

// silence notes that the output goes somewhere else than to the model.
func (list mentions) silence() {
	list.filter()
	for i := range list {
		list[i].rank = min(list[i].rank, secondaryRank)
	}
}

func (list mentions) highestRank() rank {
	highest := ignoredRank
	for _, m := range list {
		highest = max(highest, m.rank)
	}
	return highest
}

// orUnnamed gives a command line that names nothing a program without a name.
func (list mentions) orUnnamed() mentions {
	if len(list) == 0 {
		return mentions{{Subject: Subject{Kind: CommandItem}}}
	}
	return list
}

func (list mentions) keeping(isWanted func(mention) bool) mentions {
	return slices.DeleteFunc(slices.Clone(list), func(m mention) bool { return !isWanted(m) })
}

// evident keeps what may be named although the text may not have been a command.
func (list mentions) evident() mentions {
	return list.keeping(func(m mention) bool { return m.isEvident })
}

// cautious is like evident, but puts its well-known program in place of any other name.
func (list mentions) cautious() (kept mentions) {
	for _, m := range list {
		if !m.isEvident {
			m.Subject = Subject{Kind: CommandItem, Name: m.program}
			m.isEvident = m.program != ""
		}
		if m.isEvident {
			kept.add(m)
		}
	}
	return kept
}

// inPart returns the same subjects, with no file shown whole.
func (list mentions) inPart() mentions {
	list = slices.Clone(list)
	list.showInPart()
	return list
}

// stillRunning returns what a later poll belongs to: the programs, if there are any.
func (list mentions) stillRunning() mentions {
	running := list.keeping(func(m mention) bool { return m.Kind == CommandItem && m.rank > ignoredRank })
	if len(running) > 0 {
		return running
	}
	return list.inPart()
}

// within puts the files into a folder. One that cannot be placed there has no name.
func (list mentions) within(folder string) (placed mentions) {
	if folder == "" {
		return list
	}
	for _, m := range list {
		if m.Kind == FileItem {
			m.Name = joinPath(folder, m.Name)
			if strings.Contains(m.Name, expansion) {
				m.Subject = Subject{Kind: CommandItem, Name: m.program}
			}
		}
		placed.add(m)
	}
	return placed
}
