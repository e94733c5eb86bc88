package categories

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// maxCommands is how many of a script's commands are kept.
	maxCommands = 64
	// maxHandleBytes is how much of a process's or a cell's id is read.
	maxHandleBytes = 64
)

// Tracker labels the calls of one transcript in order, so that a call which only
// polls a running command gets that command's label. The zero value is ready.
type Tracker struct {
	// Names makes Subjects work.
	Names bool

	running map[handle]Pending
}

// handle is a number or id by which a later call can continue an earlier one.
type handle struct {
	// isCell is set for a running script, which Codex calls a cell, and not for a process.
	isCell bool
	id     string
}

// Origin is where one output of a call came from.
type Origin struct {
	Category Category
	// Tool is the call's own. Command is the shell command behind the output, or
	// empty. A script's commands are joined as background jobs, since their
	// outputs may come in any order.
	Tool, Command string
	// Label is what Tool and Command alone say: all that a gateway would know.
	Label Label
	// OnlyWaits is set if the call does nothing but wait or poll, and InScript if the output
	// comes through a script.
	OnlyWaits, InScript bool
}

// Pending is a call whose output is still to come.
type Pending struct {
	tool      string
	kind      callKind
	work      work
	onlyWaits bool
	// polled lists the processes that the call polls.
	polled []string
	// guess is the likely label of the commands that a script computes as it runs. It
	// is nil if there are none.
	guess *Label
	// mentions and computed are only set if names are asked for.
	mentions mentions
	computed *computedCommands
}

// callKind decides how a call's output announces that something is still running.
type callKind uint8

const (
	otherCall callKind = iota
	shellCall
	scriptCall
)

// work is what a call is known to run.
type work struct {
	label    Label
	commands []string
	// hiddenFileView is set if something other than those commands may show a file.
	hiddenFileView bool
	// firstLabel is the label of the first command alone.
	firstLabel Label
}

func commandWork(tool, command string, withNames bool) (work, mentions) {
	var label Label
	var found mentions
	if command == "" {
		label = toolLabel(tool)
	} else {
		label, found = describeCommand(command, tool == "PowerShell", withNames)
	}
	return work{label: label, commands: []string{command}, firstLabel: label}, found
}

func (w work) followedBy(next work) work {
	w.label = w.label.followedBy(next.label)
	w.hiddenFileView = w.hiddenFileView || next.hiddenFileView
	switch {
	case len(w.commands)+len(next.commands) > maxCommands:
		w.hiddenFileView = true
	case len(w.commands) == 0:
		w.commands = next.commands
		w.firstLabel = next.firstLabel
	default:
		w.commands = slices.Concat(w.commands, next.commands)
	}
	return w
}

// Start labels a call. Its result is to be given to Finish with each of the call's outputs.
func (t *Tracker) Start(call Call) Pending {
	p, isContinuation := t.running[handle{isCell: call.Tool == "wait", id: call.Handle}]
	switch {
	case call.Script != "":
		p = t.startScript(call.Script)
	case call.Command != "":
		p = Pending{kind: shellCall}
		p.work, p.mentions = commandWork(call.Tool, call.Command, t.Names)
	case !isContinuation:
		p.work.label = toolLabel(call.Tool)
	}
	if t.Names && call.Patch != "" {
		p.mentions = p.mentions.with(patchMentions(call.Patch, ""))
	}
	p.tool = call.Tool
	if call.Script == "" {
		p.onlyWaits = call.onlyWaits()
	}
	return p
}

func (t *Tracker) startScript(source string) Pending {
	s := readScript(source)
	p := Pending{kind: scriptCall, polled: s.polled, onlyWaits: s.onlyWaits()}
	for _, tool := range s.tools {
		label := toolLabel(tool)
		if c := label.Category(); c == Edit || c == Todo || c == ShellOther {
			label = label.asSecondary()
		}
		p.work = p.work.followedBy(work{label: label, hiddenFileView: label.MayHoldFile()})
	}
	var written, candidates []mentions
	for _, command := range s.commands {
		w, found := commandWork("", command, t.Names)
		p.work = p.work.followedBy(w)
		if t.Names {
			written = append(written, found)
		}
	}
	for _, id := range s.polled {
		earlier, ok := t.running[handle{id: id}]
		if !ok {
			earlier.work = work{label: primary(ShellOther), hiddenFileView: true}
		}
		p.work = p.work.followedBy(earlier.work)
	}
	if s.computesCommands || len(source) > maxSourceBytes {
		var guess Label
		for _, candidate := range s.candidates {
			w, found := commandWork("", candidate, t.Names)
			if w.label.isRecognised() {
				guess = guess.followedBy(w.label)
			} else {
				found = nil
			}
			if t.Names {
				candidates = append(candidates, found)
			}
		}
		p.guess = new(guess)
	}
	if t.Names {
		t.nameScript(&p, s, written, candidates)
	}
	return p
}

// Finish describes one of a call's outputs, and notes any process or cell that
// the output says is still running. Ran lists the commands that the agent logged
// for this output, if it logs them.
func (t *Tracker) Finish(p Pending, output []byte, ran []string) Origin {
	w := p.work
	if p.guess != nil {
		if len(ran) == 0 {
			w = w.followedBy(work{label: *p.guess, hiddenFileView: true})
		}
		for _, command := range ran {
			logged, _ := commandWork("", command, false)
			w = w.followedBy(logged)
		}
	}
	t.recordRunning(p, w, output, ran)

	origin := Origin{Category: w.label.Category(), Tool: p.tool, OnlyWaits: p.onlyWaits, InScript: p.kind == scriptCall}
	if !w.hiddenFileView {
		origin.Command = joinAsBackgroundJobs(w.commands)
	}
	switch {
	case p.kind == shellCall:
		origin.Label = w.label
	case p.kind == scriptCall && len(w.commands) == 1 && origin.Command != "":
		origin.Label = w.firstLabel
	default:
		origin.Label = Classify(origin.Tool, origin.Command)
	}
	if w.label.showsFile && !origin.Label.showsFile || w.label.MayHoldFile() && !origin.Label.MayHoldFile() { // joining the commands has hidden a file view
		origin.Command = ""
		origin.Label = Classify(origin.Tool, "")
	}
	return origin
}

func joinAsBackgroundJobs(commands []string) string {
	if len(commands) < 2 {
		return strings.Join(commands, "")
	}
	return "{ " + strings.Join(commands, "\n} &\n{ ") + "\n}"
}

// recordRunning remembers the processes and cells that a call's output announces.
func (t *Tracker) recordRunning(p Pending, w work, output []byte, ran []string) {
	// A process goes on as a shell command, even if a script started it.
	process := Pending{work: w, polled: p.polled}
	if t.Names && p.kind != otherCall {
		process.mentions = p.mentionsWith(ran).stillRunning()
		p.mentions = p.mentions.inPart() // waiting for a script reads no file again
	}
	switch p.kind {
	case shellCall:
		// The header can repeat the command before it names the process.
		header := output[:min(len(output), 2*len(w.commands[0])+256)]
		t.recordHandles(header, "Process running with session ID ", false, process)
		t.recordHandles(header, "Command running in background with ID: ", false, process)
	case scriptCall:
		t.recordHandles(output[:min(len(output), 64)], "Script running with cell ID ", true, p)
		for _, prefix := range [...]string{`"session_id":`, "SESSION_ID=", "session_id=", "session ID "} {
			t.recordHandles(output, prefix, false, process)
		}
	}
}

// recordHandles stores p under each id that follows prefix in text, except for the
// processes that p itself only polls.
func (t *Tracker) recordHandles(text []byte, prefix string, isCell bool, p Pending) {
	for {
		_, rest, found := bytes.Cut(text, []byte(prefix))
		if !found {
			return
		}
		text = bytes.TrimLeft(rest, ` "`)
		n := 0
		for n < len(text) && n < maxHandleBytes && (isWordByte(text[n]) || text[n] == '-') {
			n++
		}
		if id := string(text[:n]); id != "" && (isCell || !slices.Contains(p.polled, id)) {
			if t.running == nil {
				t.running = map[handle]Pending{}
			}
			t.running[handle{isCell: isCell, id: id}] = p
		}
	}
}
