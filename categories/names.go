package categories

import (
	"regexp"
	"slices"
	"strings"
)

// naming is the subjects of a command, with what the command does to the input from a pipe.
type naming struct {
	found mentions
	// isFilter is set if it only reshapes its input, and passesAll if it drops none of it.
	isFilter, passesAll bool
	// redirected is set if its output goes to a file.
	redirected bool
	// pipesErrors is set if errors go where the output does, and passesErrors if a filter lets one through.
	pipesErrors, passesErrors bool
}

// pipedTo adds a command to a pipeline, which belongs to the command that makes its output.
func (n naming) pipedTo(next naming) naming {
	// An error is all that a missing command prints, but head or tail may cut it from among the output of others.
	mayCutErrors := !next.passesAll && slices.ContainsFunc(n.found, func(m mention) bool { return m.needs > noCdError })
	n.found.note(doubts{hidesStatus: true, hidesErrors: n.pipesErrors && (next.redirected || !next.passesErrors || mayCutErrors)})
	switch {
	case !next.isFilter, n.found.highestRank() == ignoredRank && next.found.highestRank() > ignoredRank:
		return next
	case next.redirected:
		n.found.silence()
	case !next.passesAll:
		n.found.filter()
	}
	return n
}

// name returns the subjects of a simple command, and follows cd. It looks through assignments,
// and through those wrappers of which it can be sure.
func (w *walker) name(simple simpleCommand) naming {
	words, folder, fromXargs := simple.values, w.folder, false
	for range maxNesting {
		if words = withoutAssignments(words); len(words) == 0 || w.functions[words[0]] {
			break
		}
		c := certainCommandOf(words)
		c.fromXargs = fromXargs
		if c.is(changesFolder) {
			w.changeFolder(operands(c.args, ""))
			return naming{found: mentions{c.mention()}}
		}
		wrapped, isWrapper := c.unwrapForSure()
		if !isWrapper {
			return w.nameProgram(c, simple.redirections, folder)
		}
		if own := words[:len(words)-len(wrapped)]; hasAny(own, "-C", "-D", "--directory") || anyHasPrefix(own, "--chdir") {
			folder = expansion
		}
		words = wrapped
		fromXargs = fromXargs || c.feedsArguments() || c.name == "find"
	}
	return naming{isFilter: true}
}

// certainCommandOf is commandOf, but knows no program by a first word that may be anything else.
func certainCommandOf(words []string) command {
	if containsAny(words[0], expansion, "://") {
		return command{program: unknownProgram, path: words[0], args: words[1:]}
	}
	return commandOf(words)
}

// unwrapForSure is unwrap for names. After an option, the word that seems to be the
// command may be that option's value, so it has to be a well-known program.
func (c command) unwrapForSure() ([]string, bool) {
	wrapped, isWrapper := c.unwrap()
	if c.name == "find" {
		i := slices.Index(c.args, "-exec")
		wrapped = c.args[i+1:]
		isWrapper = i >= 0
	}
	if !isWrapper || len(wrapped) == 0 || c.name != "rtk" && !slices.Contains(c.args, wrapped[0]) {
		return nil, false
	}
	own := c.args[:len(c.args)-len(wrapped)]
	isSure := len(own) > 0 && own[len(own)-1] == "--" || !slices.ContainsFunc(own, mayTakeValue)
	wrapped = wrapped[len(wrapped)-max(1, len(withoutAssignments(wrapped))):]
	return wrapped, isSure || certainCommandOf(wrapped).isWellKnown()
}

func mayTakeValue(word string) bool {
	return strings.HasPrefix(word, "-") && word != "-y" && word != "--yes" && !strings.Contains(word, "=")
}

func (w *walker) changeFolder(operands []string) {
	if len(operands) == 1 && isPath(operands[0]) {
		w.folder = joinPath(w.folder, operands[0])
	} else {
		w.folder = expansion
	}
}

// cutsOnlyLine matches an argument with which head or tail may drop an output of one line.
var cutsOnlyLine = regexp.MustCompile(`^(?:(?:-n|-|--lines=)?(?:0$|\+)|-c|--bytes)`)

// nameProgram returns the subjects of a program that is not a wrapper, and runs in a folder.
func (w *walker) nameProgram(c command, r redirections, folder string) naming {
	n := naming{
		isFilter:   c.is(filters) && !c.fromXargs || c.is(ignored) || c.isInlineCode(),
		passesAll:  c.name == "cat" || c.name == "nl" || c.name == "tee",
		redirected: r.output != "",
	}
	n.passesErrors = n.passesAll || c.views == headViewer && !slices.ContainsFunc(c.args, cutsOnlyLine.MatchString)
	if line, isShell := c.certainLine(); isShell {
		inner := walker{depth: w.depth + 1, folder: folder}
		s := inner.line(line)
		w.nested = labelledLine{line, s.label}
		n.found = s.found.orUnnamed()
	} else {
		n.found = c.filesOrProgram(r, folder)
	}
	if n.redirected && c.name != "tee" && !c.writesText(r) {
		n.found.silence()
	}
	return n
}

// writesText reports whether cat writes a file from the call's own text.
func (c command) writesText(r redirections) bool {
	return c.name == "cat" && len(c.args) == 0 && r.input == "" && r.output != ""
}

// filesOrProgram returns the files that a command shows or edits, or else its program.
func (c command) filesOrProgram(r redirections, folder string) mentions {
	program := c.mention()
	if c.fromXargs {
		return mentions{program}
	}
	if c.family == Edit {
		patch := strings.Join(c.args, "\n")
		if r.heredoc != nil {
			patch = value(r.heredoc.Parts, unescapeQuoted)
		}
		if files := patchMentions(patch, folder); len(files) > 0 {
			return files
		}
	}
	words, showsAll := c.viewedFiles()
	switch {
	case c.writesText(r):
		words = []string{r.output}
		showsAll = false
	case c.views != nil && len(words) == 0 && r.input != "" && c.name != "perl" && c.name != "tee":
		words = []string{r.input}
	case c.name == "cat" && len(c.args) == 0: // It only passes on a here-document.
		program.rank = ignoredRank
	}
	if len(words) == 0 {
		return mentions{program}
	}
	var found mentions
	for _, word := range words[:min(len(words), maxSubjects)] {
		file, ok := fileMention(word, folder, showsAll)
		if !ok {
			file = program
		}
		file.program = program.program
		found.add(file)
	}
	return found
}

// certainLine returns the command line that a local shell is given as an argument, unless
// that could be the argument of a script.
func (c command) certainLine() (commandLine, bool) {
	if c.isWindowsShell() {
		line, options, ok := c.windowsLine()
		return line, ok && !slices.ContainsFunc(options, func(option string) bool { return strings.EqualFold(option, "-file") })
	}
	if !c.is(shell) || !wordList("bash sh zsh dash ksh").has(c.name) {
		return commandLine{}, false
	}
	for i, arg := range c.args[:max(0, len(c.args)-1)] {
		if !strings.HasPrefix(arg, "-") && arg != "pipefail" { // a script, whose own options follow
			break
		}
		if !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c") {
			return commandLine{text: strings.ReplaceAll(c.args[i+1], expansion, substitution)}, true
		}
	}
	return commandLine{}, false
}
