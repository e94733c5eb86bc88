package categories

import (
	"regexp"
	"slices"
	"strings"
)

// cutsOnlyLine matches an argument with which head or tail may drop an output of one line.
var cutsOnlyLine = regexp.MustCompile(`^(?:-n|-|--lines=)?(?:0$|\+)|^-c|^--bytes`)

// commandMentions returns the subjects of a whole command line, given its parse if it has one.
func commandMentions(command parsedCommand, folder string, depth int) mentions {
	n := shellNamer{folder: folder, depth: depth}
	var found mentions
	switch {
	case depth > maxNesting:
	case command.file != nil:
		found = n.statements(command.file.Stmts)
	default:
		found = n.unparsed(command)
	}
	if len(found) == 0 {
		return mentions{{Subject: Subject{Kind: ProgramSubject}}}
	}
	return found
}

// unparsed returns the subjects of a command that Bash's grammar does not cover. Its words
// cannot be told from its data for sure, so only evident names are taken. Unless it is
// PowerShell, they are taken from the first line alone.
func (n *shellNamer) unparsed(command parsedCommand) mentions {
	text, rest, _ := strings.Cut(strings.TrimSpace(command.text), "\n")
	if command.isPowerShell {
		text, _, _ = strings.Cut(command.text, "<#") // a comment of several lines
	}
	var found mentions
	var pipeline namedStage
	scanFallback(text, n.depth, func(c invocation, isPiped bool) {
		next := namedStage{isFilter: true}
		if len(c.words) > 0 && canBeProgram(c.words[0]) {
			c.words = slices.Clone(c.words)
			for i, word := range c.words {
				c.words[i] = strings.ReplaceAll(word, "$", expansion)
			}
			c.output = strings.ReplaceAll(c.output, "$", expansion)
			next = n.command(c)
		}
		if isPiped {
			pipeline = pipeline.pipedTo(next)
			return
		}
		found = found.with(pipeline.found)
		pipeline = next
	})
	found = found.with(pipeline.found).cautious()
	if containsAny(strings.ToLower(text), "2>$null", "2> $null", "2>nul", "2>/dev/null", "silentlycontinue") {
		found = found.withErrorsHidden()
	}
	if slices.ContainsFunc(found, func(m mention) bool { return m.Name == "apply_patch" }) {
		if files := patchMentions(strings.ReplaceAll(rest, "$", expansion), n.folder); len(files) > 0 {
			return files
		}
	}
	return found
}

// command returns the subjects of a simple command. It looks through assignments and wrappers.
func (n *shellNamer) command(c invocation) namedStage {
	inner := *n
	fromXargs := false
	for range maxNesting {
		for len(c.words) > 0 && isAssignment(c.words[0]) {
			c.words = c.words[1:]
		}
		if len(c.words) == 0 || n.functions[c.words[0]] {
			break
		}
		name := nameOf(c.words[0])
		if n.changeFolder(name, c.words[1:]) {
			return namedStage{found: mentions{programMention(name, c.words)}}
		}
		wrapped, isWrapper := wrappedCommand(name, c.words[1:])
		if !isWrapper {
			return inner.program(name, c, fromXargs)
		}
		if own := c.words[:len(c.words)-len(wrapped)]; hasAny(own, "-C", "-D", "--directory") || anyHasPrefix(own, "--chdir") {
			inner.folder = expansion
		}
		c.words = wrapped
		fromXargs = fromXargs || name == "xargs" || name == "parallel" || name == "find"
	}
	return namedStage{isFilter: true}
}

// nameOf is programName for a word that can be a program, and is empty for any other.
func nameOf(word string) string {
	if strings.Contains(word, expansion) || strings.Contains(word, "://") {
		return ""
	}
	return programName(word)
}

// wrappedCommand is unwrap for names. After an option, the word that seems to be the
// command may be that option's value, so it has to be a well-known program.
func wrappedCommand(name string, args []string) ([]string, bool) {
	wrapped, isWrapper := unwrap(name, args)
	if i := slices.Index(args, "-exec"); name == "find" && i >= 0 {
		wrapped = args[i+1:]
		isWrapper = true
	}
	if !isWrapper || len(wrapped) == 0 || name != "rtk" && !slices.Contains(args, wrapped[0]) {
		return nil, false
	}
	own := args[:len(args)-len(wrapped)]
	isSure := len(own) > 0 && own[len(own)-1] == "--" || !slices.ContainsFunc(own, mayTakeValue)
	for len(wrapped) > 1 && isAssignment(wrapped[0]) {
		wrapped = wrapped[1:]
	}
	return wrapped, isSure || isListedProgram(nameOf(wrapped[0]))
}

func mayTakeValue(word string) bool {
	return strings.HasPrefix(word, "-") && word != "-y" && word != "--yes" && !strings.Contains(word, "=")
}

// changeFolder follows cd and the like, and reports whether the program is one of them.
func (n *shellNamer) changeFolder(name string, args []string) bool {
	switch name {
	case "cd", "pushd", "popd", "set-location", "sl", "push-location", "pop-location":
	default:
		return false
	}
	if args = operands(args, ""); len(args) == 1 && isPath(args[0]) {
		n.folder = joinPath(n.folder, args[0])
	} else {
		n.folder = expansion
	}
	return true
}

// program returns the subjects of a program that is not a wrapper.
func (n *shellNamer) program(name string, c invocation, fromXargs bool) namedStage {
	args := c.words[1:]
	s := namedStage{
		isFilter:   filters[name] && !fromXargs || ignoredPrograms[name] || isInlineCode(name, args),
		passesAll:  name == "cat" || name == "nl" || name == "tee",
		redirected: c.output != "",
	}
	s.passesErrors = s.passesAll || (name == "head" || name == "tail") && !slices.ContainsFunc(args, cutsOnlyLine.MatchString)
	if code, isShell := shellCode(name, args); isShell {
		s.found = commandMentions(code, n.folder, n.depth+1)
	} else {
		s.found = n.filesOrProgram(name, c, fromXargs)
	}
	if s.redirected && !writesText(name, c) {
		s.found = s.found.silenced()
	}
	return s
}

// writesText reports whether a command writes a file from its own text.
func writesText(name string, c invocation) bool {
	return name == "tee" || name == "cat" && len(c.words) == 1 && c.input == "" && c.output != ""
}

func (n *shellNamer) filesOrProgram(name string, c invocation, fromXargs bool) mentions {
	program := programMention(name, c.words)
	if fromXargs {
		return mentions{program}
	}
	if programs[name] == primary(Edit) {
		if files := patchMentions(c.patch(), n.folder); len(files) > 0 {
			return files
		}
	}
	words, showsAll := viewedFiles(name, c.words[1:])
	_, isViewer := viewers[name]
	switch {
	case name == "cat" && writesText(name, c):
		words = []string{c.output}
		showsAll = false
	case isViewer && len(words) == 0 && c.input != "" && name != "perl" && name != "tee":
		words = []string{c.input}
	case name == "cat" && len(c.words) == 1: // it only passes on a here-document
		program.weight = idle
	}
	if len(words) == 0 {
		return mentions{program}
	}
	var found mentions
	for _, word := range words[:min(len(words), maxSubjects)] {
		file, ok := fileMention(word, n.folder, showsAll)
		if !ok {
			file = program
		}
		file.program = program.program
		found = append(found, file)
	}
	return mentions{}.with(found)
}

// patch returns the text that apply_patch is given.
func (c invocation) patch() string {
	if c.heredoc != nil {
		return wordValue(c.heredoc.Parts, true)
	}
	return strings.Join(c.words[1:], "\n")
}

// shellCode returns the command line that a shell is given as an argument.
func shellCode(name string, args []string) (parsedCommand, bool) {
	for i, arg := range args[:max(0, len(args)-1)] {
		switch name {
		case "pwsh", "powershell", "cmd":
			if hasAny([]string{strings.ToLower(arg)}, "-command", "-c", "/c") {
				return parseCommand(strings.Join(args[i+1:], " "), true), true
			}
			if strings.EqualFold(arg, "-file") {
				return parsedCommand{}, false
			}
		case "bash", "sh", "zsh", "dash", "ksh":
			if !strings.HasPrefix(arg, "-") && arg != "pipefail" { // a script, whose own options follow
				return parsedCommand{}, false
			}
			if !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c") {
				return parseCommand(strings.ReplaceAll(args[i+1], expansion, substitution), false), true
			}
		}
	}
	return parsedCommand{}, false
}
