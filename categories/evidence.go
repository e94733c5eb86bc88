package categories

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Evidence is what a call shows of whether a subject exists. A word that does not may be a
// password which went into a shell by mistake. Of two calls, the greater value counts.
type Evidence uint8

// The kinds of evidence.
const (
	// NoEvidence is for a word whose errors nobody has seen.
	NoEvidence Evidence = iota
	// Likely is for one that nothing speaks against.
	Likely
	// NotFound is for one that an error names.
	NotFound
	// Found is for one that a call has used with success.
	Found
)

// AllowsName reports whether a subject may be named.
func (e Evidence) AllowsName() bool { return e == Likely || e == Found }

// Finding is the evidence for a subject whose name is on no list in this package.
type Finding struct {
	Subject
	Evidence Evidence
	// Fallback takes the subject's place if that may not be named.
	Fallback Subject
}

// Outcome is one result of a call. Ran is as for Finish.
type Outcome struct {
	Text   []byte
	Failed bool
	Ran    []string
}

// Findings returns what a result shows of its call's subjects. With a nil outcome it returns
// what can be said before there is one.
func (t *Tracker) Findings(p Pending, outcome *Outcome) []Finding {
	var ran []string
	if outcome != nil {
		ran = outcome.Ran
	}
	var findings []Finding
	var result *ending
	for _, m := range p.mentions(ran) {
		word := m.ownWord()
		if word == "" {
			continue
		}
		f := Finding{Subject: m.Subject, Evidence: m.presumed(), Fallback: m.fallback()}
		if outcome != nil {
			if result == nil {
				result = endingOf(p, outcome)
			}
			f.Evidence = result.evidence(m, word)
		}
		findings = append(findings, f)
	}
	return findings
}

// ownWord returns the part of a name that an error would quote, unless it is a well-known word.
func (m mention) ownWord() string {
	switch {
	case m.Kind == FileItem:
		return path.Base(strings.ReplaceAll(m.Name, `\`, "/"))
	case m.Kind == ToolItem, m.program == "":
		return m.Name
	case m.isEvident:
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(m.Name, m.program))
}

func (m mention) isPatched() bool { return m.Kind == FileItem && m.program == "" }

// presumed returns the evidence that a subject's form and place give.
func (m mention) presumed() Evidence {
	if m.Kind == ToolItem || m.Kind == FileItem && m.isEvident || m.isPatched() {
		return Likely
	}
	return NoEvidence
}

func (m mention) fallback() Subject {
	switch {
	case m.Kind == ToolItem:
		return Subject{Kind: ToolItem}
	case m.isPatched():
		return Subject{Kind: ToolItem, Name: cmp.Or(m.patchTool, patchProgram)}
	}
	return Subject{Kind: CommandItem, Name: m.program}
}

// ending is how a call has ended, as far as one result shows.
type ending struct {
	text []byte
	// showsNothing is set if the call has only been started, was refused, or keeps its output to itself.
	showsNothing bool
	// isPoll is set if the result has only a part of the command's output.
	isPoll  bool
	failed  bool
	isEmpty bool
	// lacksCommand is set if some command was not found, and the result need not say which.
	lacksCommand bool
	// succeeded is set if the command is known to have ended with success.
	succeeded bool
}

// These match what clients say of a command at the start of its result.
var (
	exitStatus = regexp.MustCompile(`xit(?:[ _][Cc]ode|ed with code)\\?"?[:=>]? ?(-?\d+)`)
	stopped    = regexp.MustCompile(`^(?i)(?:Error: )?command (?:timed out|was (?:aborted|interrupted|killed))`)
	noOutput   = regexp.MustCompile(`^\(\w+ completed with no output\)$`)
)

// anyAgents has phrases that are tried on every agent's results, since a match errs towards withholding a name.
var anyAgents = func() (all sessions.Phrases) {
	for _, agent := range agents.All() {
		own := agent.Info().Phrases
		all.NotRun = append(all.NotRun, own.NotRun...)
		all.NotEnded = append(all.NotEnded, own.NotEnded...)
		all.Cut = append(all.Cut, own.Cut...)
	}
	return all
}()

func endingOf(p Pending, outcome *Outcome) *ending {
	const headerBytes = 300
	header := outcome.Text[:min(len(outcome.Text), headerBytes)]
	e := &ending{
		text:    outcome.Text,
		isPoll:  p.activity.wait() != NoWait && p.kind != shellCall || p.kind == otherCall || len(p.polled) > 0,
		failed:  outcome.Failed || isStopped(header),
		isEmpty: len(header) < headerBytes && saysNoOutput(header),
	}
	if phrases := &p.agent.Info().Phrases; phrases.OutputLabel != "" {
		e.text = afterLabel(e.text, phrases.OutputLabel)
		e.isEmpty = e.isEmpty || bytes.HasPrefix(e.text, []byte(phrases.NoOutput))
	}
	running := p.agent.Info().Running
	hasNotEnded := containsAny(string(header), slices.Concat(anyAgents.NotEnded, running.Process, running.Script)...)
	e.showsNothing = !e.isPoll && (startsWithAny(header, anyAgents.NotRun) || hasNotEnded)
	e.succeeded = !e.failed && p.kind == shellCall && !e.isPoll
	if status := exitStatusIn(header); status != "" {
		e.failed = e.failed || status != "0"
		e.succeeded = !e.failed
		e.lacksCommand = status == "127" || status == "9009" // The second is cmd's.
	}
	if e.failed && bytes.Contains(e.text, []byte("Invalid choice")) {
		e.lacksCommand = true
	}
	if p.kind == scriptCall { // It prints what it likes of each of its commands.
		e.showsNothing = e.showsNothing || e.isEmpty
		e.lacksCommand = e.lacksCommand || bytes.Contains(e.text, []byte(`"exit_code":127`))
	}
	return e
}

// afterLabel returns what follows the first label that starts a line, or else the whole text.
// An error is known by how its line starts, so the label must not stand before it.
func afterLabel(text []byte, label string) []byte {
	if rest, ok := bytes.CutPrefix(text, []byte(label)); ok {
		return rest
	}
	if _, rest, ok := bytes.Cut(text, []byte("\n"+label)); ok {
		return rest
	}
	return text
}

// isStopped reports whether any line says that the client has stopped the command.
func isStopped(header []byte) bool {
	for line := range bytes.Lines(header) {
		if stopped.Match(line) {
			return true
		}
	}
	return false
}

// saysNoOutput reports whether a short result holds nothing of the command's own.
func saysNoOutput(text []byte) bool {
	text = bytes.TrimRight(text, " \t\n\f\r")
	return len(text) == 0 || noOutput.Match(text) || bytes.HasSuffix(text, []byte("\nOutput:")) || bytes.Contains(text, []byte(`"output":""`))
}

// isCut reports whether the client has left out some of the output.
func (e *ending) isCut() bool {
	return slices.ContainsFunc(anyAgents.Cut, func(mark string) bool { return bytes.Contains(e.text, []byte(mark)) })
}

func (e *ending) evidence(m mention, word string) Evidence {
	isFile := m.Kind == FileItem
	switch {
	case e.complainsOf(m, word):
		return NotFound
	case e.showsNothing, m.Kind == ToolItem:
		return m.presumed()
	case e.lacksCommand && !isFile:
		return NoEvidence
	case !isFile && !m.isEvident && !e.showsRun(m):
		return NoEvidence
	case m.hidesErrors && isFile && (e.failed || e.isEmpty):
		return NotFound
	case m.hidesErrors && (!m.isEvident || e.failed):
		return m.presumed()
	case m.hidesErrors, m.mayNotRun, e.failed, e.isPoll:
		return Likely
	}
	return Found
}

// showsRun reports whether the shell has reached a command, and the result would say if it was not found.
func (e *ending) showsRun(m mention) bool {
	if m.hidesStatus && e.isCut() {
		return false
	}
	switch m.needs {
	case anyResult:
		return true
	case noCdError:
		return !bytes.Contains(e.text, []byte("cd:"))
	case normalEnd:
		return e.succeeded || !e.failed && !e.isPoll
	case ownSuccess:
		return e.succeeded && !m.hidesStatus
	}
	return false
}

// complainsOf reports whether an error in the result is about a subject.
func (e *ending) complainsOf(m mention, word string) bool {
	switch m.Kind {
	case ToolItem:
		return bytes.Contains(e.text, []byte(word+" is not a function"))
	case CommandItem:
		return anyUse(e.text, word, use.isOfMissingCommand)
	}
	if anyUse(e.text, word, func(u use) bool { return u.isOfMissingFile(m.program) }) {
		return true
	}
	// The file's name also holds the folder that cd was given.
	return anyUse(e.text, "cd", func(u use) bool {
		isNamed := func(folder string) bool { return folder != "" && strings.Contains(u.after, folder) }
		return strings.HasPrefix(u.after, ":") && slices.ContainsFunc(strings.Split(path.Dir(m.Name), "/"), isNamed)
	})
}

// use is a word in a line of output, given by the text on either side of it.
type use struct{ before, after string }

var (
	// unescaper undoes the JSON in which a script prints a command's output.
	unescaper  = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\n", "\r", "\n", `\"`, `"`, `\u001b`, "\x1b", `"output":"`, "\n")
	colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

// plainText returns a part of a result without escapes and colours.
func plainText(part []byte) string {
	text := string(part)
	if containsAny(text, `\`, "\r", `"output":"`) {
		text = unescaper.Replace(text)
	}
	if strings.Contains(text, "\x1b") {
		return colourCode.ReplaceAllString(text, "")
	}
	return text
}

// anyUse reports whether a test holds for any place where a text has a whole word.
func anyUse(text []byte, word string, test func(use) bool) bool {
	const reach = 300
	for end := 0; ; {
		i := bytes.Index(text[end:], []byte(word))
		if i < 0 {
			return false
		}
		start := end + i
		end = start + len(word)
		if end < len(text) && isWordByte(text[end]) {
			continue
		}
		left := text[max(0, start-reach):start]
		before := plainText(left[bytes.LastIndexByte(left, '\n')+1:])
		before = before[strings.LastIndexByte(before, '\n')+1:]
		right, _, _ := bytes.Cut(text[end:min(len(text), end+reach)], []byte("\n"))
		after, _, _ := strings.Cut(plainText(right), "\n")
		if (before == "" || !isWordByte(before[len(before)-1])) && test(use{before, after}) {
			return true
		}
	}
}

const quotes = "'\"`‘’“”„«»「」"

// Most of these go by the shape of an error, which is the same in any language.
var (
	// shellError matches a line up to the word that a shell, or a program that starts others, complains of.
	shellError = regexp.MustCompile(`^\s*(?:\S*[/\\-])?(?:(?:ba|z|da|k|a|fi|tc|c)?sh|\(eval\)|env|sudo|xargs|timeout|nohup|exec)(?:\.exe)? ?:` +
		`(?:.*(?:[:：]|[` + quotes + `]))?\s*\S*$`)
	// fieldEnd matches what follows a word that is a field of its own in an error.
	fieldEnd = regexp.MustCompile(`^[` + quotes + `]?(?:\s?[:：]|\s*$)|^"[,}]`)
	// notFoundAfter matches the same in English, whoever says it.
	notFoundAfter = regexp.MustCompile(`^(?:@\S+)?[` + quotes + `]?\s?:? (?i:command not found|not found|unknown command|no such file|` +
		`the term|is not (?:a|an|in|recogni[sz]ed)\b|does not exist)`)
	// notFoundBefore matches a line up to a word that it calls unknown.
	notFoundBefore = regexp.MustCompile(`(?i)(?:not found|(?:unknown|unrecogni[sz]ed|invalid|no such|missing|could(?:n't| not) find)(?: an?)? ` +
		`(?:sub)?(?:command|operation|script|task|target|argument|choice)(?: verb| named)?|failed to spawn)[\s:(-]+(?:\S+ )?\S*$`)
	// quoteBefore and quoteAfter match quotes around a word or its path, other than those of JSON or a list.
	quoteBefore = regexp.MustCompile(`(?:^|[^"]\s)[` + quotes + `][\s\x{a0}]?(?:\S*[/\\])?$`)
	quoteAfter  = regexp.MustCompile(`^[\s\x{a0}]?[` + quotes + `](?:$|[\s.)]|, \pL)`)
	// powerShellError matches what follows the word in the last lines of PowerShell's error.
	powerShellError = regexp.MustCompile(`^:String\)`)
	fileError       = regexp.MustCompile(`^\s*(?:\S*[/\\])?([\w-]+)(?:\.exe)? ?: `)
)

func (u use) isOfMissingCommand() bool {
	return u.isBlamedByShell() || notFoundAfter.MatchString(u.after) || notFoundBefore.MatchString(u.before) ||
		quoteAfter.MatchString(u.after) && quoteBefore.MatchString(u.before) && !strings.HasSuffix(u.before, `": "`) ||
		powerShellError.MatchString(u.after)
}

func (u use) isBlamedByShell() bool {
	return strings.Contains(u.before, ":") && fieldEnd.MatchString(u.after) && shellError.MatchString(u.before)
}

// speaker returns the program with whose name the line starts, as an error does, or nothing.
func (u use) speaker() string {
	if !strings.Contains(u.before, ": ") { // This is far quicker than the pattern.
		return ""
	}
	if match := fileError.FindStringSubmatch(u.before); match != nil {
		return strings.ToLower(match[1])
	}
	return ""
}

// isOfMissingFile reports whether the line is an error of a viewer's, or of the shell's, about a file.
func (u use) isOfMissingFile(viewer string) bool {
	speaker := u.speaker()
	isViewersError := speaker != "" && (speaker == viewer || speaker == "get-content") && !strings.Contains(u.before, "(at ")
	return isViewersError || u.isBlamedByShell() || strings.HasPrefix(strings.TrimLeft(u.after, quotes), ": No such file") ||
		strings.HasSuffix(u.before, "can't open file ") || powerShellError.MatchString(u.after)
}
