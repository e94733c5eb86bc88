package categories

import (
	"bytes"
	"slices"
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

// Pending is a call whose output is still to come.
type Pending struct {
	label Label
	// Command is the shell command whose output the call returns, if it has
	// exactly one.
	Command string
	// continues lists the processes that the call polls.
	continues []string
	// opens is the kind of announcement that the output may make.
	opens opening
	// guessed is set if a script builds its commands as it runs; known is then
	// the label of the rest of it.
	guessed bool
	known   Label
}

type opening uint8

const (
	opensNothing opening = iota
	opensFromShell
	opensFromScript
)

// Start labels a call.
func (t *Tracker) Start(call Call) Pending {
	switch {
	case call.Command != "":
		return Pending{label: commandLabel(call.Command, call.Tool == "PowerShell"), Command: call.Command, opens: opensFromShell}
	case call.Script != "":
		return t.script(call.Script)
	}
	p, ok := t.running[handle{call.Tool == "wait", call.Handle}]
	if !ok {
		p.label = toolLabel(call.Tool)
		// What an unknown process prints could be anything.
		p.label.view = p.label.view || call.Handle != ""
	}
	return p
}

func (t *Tracker) script(source string) Pending {
	s := readScript(source)
	p := Pending{opens: opensFromScript, continues: s.sessions, guessed: s.dynamic}
	commands := s.commands
	for _, tool := range s.tools {
		if label := toolLabel(tool); label == loud(Edit) || label == loud(Todo) {
			p.known = p.known.and(label.hushed())
		} else if label != loud(ShellOther) {
			p.known = p.known.and(label)
		} else {
			p.known = p.known.and(label.hushed())
		}
	}
	for _, command := range s.commands {
		p.known = p.known.and(commandLabel(command, false))
	}
	for _, id := range s.sessions {
		earlier, ok := t.running[handle{id: id}]
		if !ok {
			earlier.label = loud(ShellOther).viewing()
		}
		p.known, commands = p.known.and(earlier.label), append(commands, earlier.Command)
	}
	p.label = p.known
	if s.dynamic {
		for _, candidate := range s.listed {
			if label := commandLabel(candidate, false); label.loud&^(1<<ShellOther) != 0 {
				p.label = p.label.and(label)
			}
		}
		p.label.view = true
	} else if len(commands) == 1 {
		p.Command = commands[0]
	}
	return p
}

// Finish returns the label of one of a call's outputs, and notes any process or
// cell that the output says is still running. Ran lists the commands that the
// agent logged for this output, if it logs them.
func (t *Tracker) Finish(p Pending, output []byte, ran []string) Label {
	if p.guessed && len(ran) > 0 {
		p.label = p.known
		for _, command := range ran {
			p.label = p.label.and(commandLabel(command, false))
		}
	}
	// A process goes on as a shell command, even if a script started it.
	process := Pending{label: p.label, Command: p.Command}
	switch p.opens {
	case opensFromShell:
		// The header can repeat the command before it names the process.
		head := output[:min(len(output), 2*len(p.Command)+256)]
		t.note(head, "Process running with session ID ", false, process)
		t.note(head, "Command running in background with ID: ", false, process)
	case opensFromScript:
		t.note(output[:min(len(output), 64)], "Script running with cell ID ", true, p)
		process.continues = p.continues
		for _, mention := range [...]string{`"session_id":`, "SESSION_ID=", "session_id=", "session ID "} {
			t.note(output, mention, false, process)
		}
	}
	return p.label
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
