package categories

import (
	"bytes"
	"slices"
	"strings"
)

// Tracker labels the calls of one transcript in order, so that a call which only
// polls a running command gets that command's label. The zero value is ready.
type Tracker struct {
	running map[handle]Pending
}

// handle is a number or id by which a later call can continue an earlier one.
type handle struct {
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
}

// Pending is a call whose output is still to come.
type Pending struct {
	tool string
	work
	// continues lists the processes that the call polls.
	continues []string
	// opens is the kind of announcement that the output may make.
	opens opening
	// guess is set if a script computes its commands, to what they probably are.
	guess *Label
}

// work is what a call is known to run.
type work struct {
	label    Label
	commands []string
	// hidesView is set if something other than those commands may show a file.
	hidesView bool
	// first is the label of the first command alone.
	first Label
}

// maxCommands is how many of a script's commands are kept.
const maxCommands = 64

func (w work) and(other work) work {
	w.label, w.hidesView = w.label.and(other.label), w.hidesView || other.hidesView
	if len(w.commands)+len(other.commands) > maxCommands {
		w.hidesView = true
	} else if len(w.commands) == 0 {
		w.commands, w.first = other.commands, other.first
	} else {
		w.commands = slices.Concat(w.commands, other.commands)
	}
	return w
}

func running(tool, command string) work {
	label := Classify(tool, command)
	return work{label: label, commands: []string{command}, first: label}
}

type opening uint8

const (
	opensNothing opening = iota
	opensFromShell
	opensFromScript
)

// Start takes in a call.
func (t *Tracker) Start(call Call) Pending {
	p, continued := t.running[handle{call.Tool == "wait", call.Handle}]
	switch {
	case call.Script != "":
		p = t.script(call.Script)
	case call.Command != "":
		p = Pending{work: running(call.Tool, call.Command), opens: opensFromShell}
	case !continued:
		p.label = toolLabel(call.Tool)
	}
	p.tool = call.Tool
	return p
}

func (t *Tracker) script(source string) Pending {
	s := readScript(source)
	p := Pending{opens: opensFromScript, continues: s.sessions}
	for _, tool := range s.tools {
		label := toolLabel(tool)
		if c := label.Category(); c == Edit || c == Todo || c == ShellOther {
			label = label.hushed()
		}
		p.work = p.and(work{label: label, hidesView: label.view})
	}
	for _, command := range s.commands {
		p.work = p.and(running("", command))
	}
	for _, id := range s.sessions {
		earlier, ok := t.running[handle{id: id}]
		if !ok {
			earlier.label, earlier.hidesView = loud(ShellOther), true
		}
		p.work = p.and(earlier.work)
	}
	if s.dynamic || len(source) > maxSource {
		p.guess = new(Label)
		for _, candidate := range s.listed {
			if label := Classify("", candidate); label.loud&^(1<<ShellOther) != 0 {
				*p.guess = p.guess.and(label)
			}
		}
	}
	return p
}

// Finish describes one of a call's outputs, and notes any process or cell that
// the output says is still running. Ran lists the commands that the agent logged
// for this output, if it logs them.
func (t *Tracker) Finish(p Pending, output []byte, ran []string) Origin {
	w := p.work
	if p.guess != nil && len(ran) == 0 {
		w = w.and(work{label: *p.guess, hidesView: true})
	} else if p.guess != nil {
		for _, command := range ran {
			w = w.and(running("", command))
		}
	}
	// A process goes on as a shell command, even if a script started it.
	process := Pending{work: w, continues: p.continues}
	switch p.opens {
	case opensFromShell:
		// The header can repeat the command before it names the process.
		head := output[:min(len(output), 2*len(w.commands[0])+256)]
		t.note(head, "Process running with session ID ", false, process)
		t.note(head, "Command running in background with ID: ", false, process)
	case opensFromScript:
		t.note(output[:min(len(output), 64)], "Script running with cell ID ", true, p)
		for _, mention := range [...]string{`"session_id":`, "SESSION_ID=", "session_id=", "session ID "} {
			t.note(output, mention, false, process)
		}
	}

	origin := Origin{Category: w.label.Category(), Tool: p.tool, Label: w.label}
	if !w.hidesView {
		origin.Command = asJobs(w.commands)
	}
	if p.opens != opensFromShell {
		if origin.Label = w.first; len(w.commands) != 1 || origin.Command == "" || p.opens != opensFromScript {
			origin.Label = Classify(origin.Tool, origin.Command)
		}
		if w.label.view && !origin.Label.view { // joining the commands has hidden one
			origin.Command, origin.Label = "", Classify(origin.Tool, "")
		}
	}
	return origin
}

func asJobs(commands []string) string {
	if len(commands) < 2 {
		return strings.Join(commands, "")
	}
	return "{ " + strings.Join(commands, "\n} &\n{ ") + "\n}"
}

// note records p under each id that follows mention in text, other than those
// that p itself only polls.
func (t *Tracker) note(text []byte, mention string, isCell bool, p Pending) {
	for {
		_, rest, found := bytes.Cut(text, []byte(mention))
		if !found {
			return
		}
		text = bytes.TrimLeft(rest, ` "`)
		n := 0
		for n < len(text) && n < 64 && (isWordByte(text[n]) || text[n] == '-') {
			n++
		}
		if id := string(text[:n]); id != "" && (isCell || !slices.Contains(p.continues, id)) {
			if t.running == nil {
				t.running = map[handle]Pending{}
			}
			t.running[handle{isCell, id}] = p
		}
	}
}

func isWordByte(c byte) bool {
	return c == '_' || c-'0' <= 9 || (c|0x20)-'a' < 26
}
