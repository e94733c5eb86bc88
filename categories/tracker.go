package categories

import (
	"bytes"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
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
	Agent    agents.ID
	// Tool is the call's own. Command is the shell command behind the output, or
	// empty. A script's commands are joined as background jobs, since their
	// outputs may come in any order.
	Tool, Command string
	// Label is what Tool and Command alone say: all that a gateway would know.
	Label Label
	// InScript is set if the output comes through a script.
	InScript bool
}

// Pending is a call whose output is still to come.
type Pending struct {
	agent    agents.ID
	tool     string
	kind     callKind
	work     work
	activity activity
	// polled lists the processes that the call polls.
	polled []string
	// found holds its subjects, as far as the call itself shows them.
	found mentions
	// computed is nil unless it is a script that works out commands as it runs.
	computed *computedCommands
}

// computedCommands is kept for such a script until the agent has logged what the commands were.
type computedCommands struct {
	// guess is their likely label. It is nil if they are written out but for some substitutions.
	guess *Label
	// certain are the subjects of all else that the script does.
	certain mentions
	// written are the commands that certain covers.
	written []string
	folder  string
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

// commandWork returns the work of one command line, and all that the line says.
func commandWork(line commandLine) (work, description) {
	var d description
	if line.text == "" {
		d.label = toolLabel("", 0)
	} else {
		d = describe(line, false)
	}
	return work{label: d.label, commands: []string{line.text}, firstLabel: d.label}, d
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
func (t *Tracker) Start(call *sessions.Call) Pending {
	agent := agents.Named(call.AgentName)
	kind := agent.Info().Tools[call.Tool]
	var p Pending
	switch {
	case call.Script != "":
		p = t.startScript(call.Script, agent.Info().Tools)
	case call.Command != "":
		w, d := commandWork(commandLine{call.Command, kind == sessions.PowerShellTool})
		p = Pending{kind: shellCall, work: w, found: d.found, activity: d.activity}
	default:
		var isContinuation bool
		if p, isContinuation = t.running[handle{isCell: kind == sessions.ScriptWaitTool, id: call.Handle}]; !isContinuation {
			p.work.label = toolLabel(call.Tool, kind)
		}
		p.activity = toolActivity(kind, call.SendsInput)
		if call.Polls {
			p.activity = polls
		}
	}
	if call.Patch != "" {
		p.found = slices.Clone(p.found)
		p.found.add(patchMentions(call.Patch, "").patchedBy(call.Tool)...)
	}
	p.agent = agent
	p.tool = call.Tool
	return p
}

// startScript puts together what a script's tools, commands and polls say.
func (t *Tracker) startScript(source string, kinds map[string]sessions.ToolKind) Pending {
	s := readScript(source, kinds)
	p := Pending{kind: scriptCall, polled: s.polled, activity: s.activity()}
	c := computedCommands{certain: s.toolMentions(), folder: s.onlyFolder()}
	for _, tool := range s.tools {
		label := toolLabel(tool, kinds[tool])
		if category := label.Category(); category == Edit || category == Todo || category == ShellOther {
			label = label.asSecondary()
		}
		p.work = p.work.followedBy(work{label: label, hiddenFileView: label.MayHoldFile()})
	}
	var polled []work
	for _, id := range s.polled {
		earlier, ok := t.running[handle{id: id}]
		if !ok {
			earlier.work = work{label: primary(ShellOther), hiddenFileView: true}
		}
		polled = append(polled, earlier.work)
		if len(earlier.found) == 0 {
			c.certain.add(toolMention(s.pollTool, primaryRank))
		}
		c.certain.add(earlier.found...)
	}
	var likely mentions
	for _, command := range s.commands {
		w, d := commandWork(commandLine{text: command.text})
		p.work = p.work.followedBy(w)
		p.activity |= d.activity
		folder, hasFolder := s.folderOf(command.bracket)
		if !hasFolder && s.computesCommands { // a table of commands, which are run elsewhere
			folder = c.folder
		}
		switch {
		case !s.isForShell(command.bracket):
		case strings.Contains(command.text, substitution):
			likely.add(d.found.within(folder)...)
		default:
			c.certain.add(d.found.within(folder)...)
			if len(c.written) < maxCommands {
				c.written = append(c.written, command.text)
			}
		}
	}
	for _, w := range polled {
		p.work = p.work.followedBy(w)
	}
	if s.computesCommands || len(source) > maxSourceBytes {
		label, found := s.guessCommands(c.folder)
		c.guess = &label
		likely.add(found...)
		if len(likely) == 0 && len(c.written) == 0 {
			likely.add(mention{Subject: Subject{Kind: CommandItem}, rank: primaryRank})
		}
	}
	p.found = c.certain
	if c.guess != nil || len(likely) > 0 {
		p.computed = new(c)
		p.found = slices.Clone(c.certain)
		p.found.add(likely...)
	}
	return p
}

// guessCommands takes those of a script's strings that look like commands for the ones that it computes.
func (s *script) guessCommands(folder string) (label Label, found mentions) {
	for _, text := range s.candidates {
		_, d := commandWork(commandLine{text: text})
		if !d.label.isRecognised() {
			continue
		}
		label = label.followedBy(d.label)
		if s.listed[text] && strings.Contains(text, " ") {
			found.add(d.found.evident().within(folder)...)
		}
	}
	return label, found
}

// Subjects returns what a shell command, a script or a patch is about, each once. It
// returns nothing for any other call. Ran is as for Finish.
func (t *Tracker) Subjects(p Pending, ran []string) []Subject {
	var subjects []Subject
	found := p.mentions(ran)
	highest := found.highestRank()
	for _, m := range found {
		if m.rank == highest {
			subjects = append(subjects, m.Subject)
		}
	}
	return subjects
}

// mentions returns the call's subjects, with those of the logged commands in place of any guess.
func (p Pending) mentions(ran []string) mentions {
	if p.computed == nil || len(ran) == 0 {
		return p.found
	}
	found := slices.Clone(p.computed.certain)
	for _, command := range ran {
		if !slices.Contains(p.computed.written, command) {
			found.add(describe(commandLine{text: command}, false).found.within(p.computed.folder)...)
		}
	}
	return found
}

// Finish describes one of a call's outputs, and notes any process or cell that
// the output says is still running. Ran lists the commands that the agent logged
// for this output, if it logs them.
func (t *Tracker) Finish(p Pending, output []byte, ran []string) Origin {
	w := p.work
	if p.computed != nil && p.computed.guess != nil {
		if len(ran) == 0 {
			w = w.followedBy(work{label: *p.computed.guess, hiddenFileView: true})
		}
		for _, command := range ran {
			logged, _ := commandWork(commandLine{text: command})
			w = w.followedBy(logged)
		}
	}
	t.recordRunning(p, w, output, ran)

	origin := Origin{Category: w.label.Category(), Agent: p.agent, Tool: p.tool, InScript: p.kind == scriptCall}
	if !w.hiddenFileView {
		origin.Command = joinAsBackgroundJobs(w.commands)
	}
	switch {
	case p.kind == shellCall:
		origin.Label = w.label
	case p.kind == scriptCall && len(w.commands) == 1 && origin.Command != "":
		origin.Label = w.firstLabel
	default:
		origin.Label = Classify(p.agent, origin.Tool, origin.Command)
	}
	// Joining the commands may have hidden a file view.
	if w.label.showsFile && !origin.Label.showsFile || w.label.MayHoldFile() && !origin.Label.MayHoldFile() {
		origin.Command = ""
		origin.Label = Classify(p.agent, origin.Tool, "")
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
	var processes, cells []string
	phrases := p.agent.Info().Running
	switch p.kind {
	case shellCall:
		// The header can repeat the command before it names the process.
		header := output[:min(len(output), 2*len(w.commands[0])+256)]
		processes = idsAfter(header, phrases.Process...)
	case scriptCall:
		cells = idsAfter(output[:min(len(output), 64)], phrases.Script...)
		processes = idsAfter(output, phrases.ProcessInScript...)
	}
	if len(processes)+len(cells) == 0 {
		return
	}
	if t.running == nil {
		t.running = map[handle]Pending{}
	}
	// A process goes on as a shell command, even if a script started it.
	process := Pending{work: w, polled: p.polled, found: p.mentions(ran).stillRunning()}
	for _, id := range processes {
		if !slices.Contains(p.polled, id) {
			t.running[handle{id: id}] = process
		}
	}
	p.found = p.found.inPart() // Waiting for a script reads no file again.
	for _, id := range cells {
		t.running[handle{isCell: true, id: id}] = p
	}
}

// idsAfter returns each id that follows one of the prefixes in a text.
func idsAfter(text []byte, prefixes ...string) (ids []string) {
	for _, prefix := range prefixes {
		for _, rest, found := bytes.Cut(text, []byte(prefix)); found; _, rest, found = bytes.Cut(rest, []byte(prefix)) {
			rest = bytes.TrimLeft(rest, ` "`)
			n := 0
			for n < len(rest) && n < maxHandleBytes && (isWordByte(rest[n]) || rest[n] == '-') {
				n++
			}
			if n > 0 {
				ids = append(ids, string(rest[:n]))
			}
		}
	}
	return ids
}
