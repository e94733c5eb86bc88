package categories

import (
	"slices"
	"strings"
)

// simpleCommand is a program with its arguments, from the parser or from the scanner.
type simpleCommand struct {
	// words are as they are written, which is enough for a label. Values are what the program
	// gets, with a mark in each one that is not certain, since only those that are can be names.
	words, values []string
	redirections
}

// simple returns the label and the subjects of a simple command.
func (w *walker) simple(c simpleCommand) (s stage) {
	if !w.labelOnly {
		s.naming = w.name(c)
	}
	s.output = labeller{depth: w.depth, known: w.nested}.simple(c.words)
	return s
}

// command is some words with the row of the program that the first of them names.
type command struct {
	*program
	name string
	// path is the first word, and args are the others.
	path string
	args []string
	// fromXargs is set if a pipe gives it further arguments instead of input.
	fromXargs bool
}

// commandOf takes at least one word.
func commandOf(words []string) command {
	name := programName(words[0])
	return command{program: programNamed(name), name: name, path: words[0], args: words[1:]}
}

// withoutAssignments drops the variables that are set before a command.
func withoutAssignments(words []string) []string {
	for len(words) > 0 {
		name, _, found := strings.Cut(words[0], "=")
		if !found || name == "" || strings.ContainsAny(name, "/- ") {
			break
		}
		words = words[1:]
	}
	return words
}

// isInlineCode reports whether an interpreter is given its code as an argument.
func (c command) isInlineCode() bool {
	return c.family == ShellRun && wordList("-c -e -p -m").has(first(c.args))
}

// editsInPlace reports whether sed or perl changes its files, and so prints nothing.
func (c command) editsInPlace() bool {
	return c.is(edits) && slices.ContainsFunc(c.args, isInPlaceOption)
}

func isInPlaceOption(arg string) bool {
	flags, isOption := strings.CutPrefix(arg, "-")
	return isOption && strings.HasPrefix(strings.TrimLeft(flags, "0123456789Enprl"), "i") || strings.HasPrefix(arg, "--in-place")
}

// isWindowsShell reports whether the program takes all the words after one option as a command line.
func (c command) isWindowsShell() bool {
	return c.name == "pwsh" || c.name == "powershell" || c.name == "cmd"
}

// windowsLine returns that command line, and the options that come before it.
func (c command) windowsLine() (line commandLine, options []string, ok bool) {
	i := slices.IndexFunc(c.args, func(arg string) bool { return wordList("-command -c /c").has(strings.ToLower(arg)) })
	if i < 0 || i == len(c.args)-1 {
		return commandLine{}, nil, false
	}
	return commandLine{text: strings.Join(c.args[i+1:], " "), isPowerShell: true}, c.args[:i], true
}

// wrapper is the grammar of a program that runs the command in its arguments.
type wrapper struct {
	// verbs are the subcommands that run a command. If there are none, it always does.
	verbs wordList
	// options are those that take a value.
	options wordList
	// operands is how many operands of its own precede the command.
	operands int
}

// feedsArguments reports whether a wrapper makes arguments of its input.
func (c command) feedsArguments() bool { return c.name == "xargs" || c.name == "parallel" }

// unwrap returns the command that a wrapper runs, or false if the program is not one.
func (c command) unwrap() ([]string, bool) {
	name, args, verb := c.name, c.args, first(c.args)
	after := func(separator string) ([]string, bool) {
		i := slices.Index(args, separator)
		return args[i+1:], i >= 0 && i+1 < len(args)
	}
	switch {
	case name == "mise" && (verb == "x" || verb == "exec"), name == "dotenv", name == "op", name == "doppler":
		return after("--")
	case name == "nix" && hasAny(args, "-c"):
		return after("-c")
	case name == "nix":
		return after("--command")
	case name == "python":
		return pythonModule(args)
	case name == "command" && (verb == "-v" || verb == "-V"):
		return []string{"which"}, true
	case name == "rtk" && verb == "read":
		return append([]string{"cat"}, args[1:]...), true
	case name == "rtk" && (verb == "proxy" || verb == "err" || verb == "test" || verb == "summary"):
		return args[1:], true
	case name == "rtk" && verb == "lint":
		return []string{"eslint"}, true
	case c.wraps == nil:
		return nil, false
	}
	args = operands(args, c.wraps.options)
	if c.wraps.verbs != "" {
		if !c.wraps.verbs.has(first(args)) {
			return nil, false
		}
		args = operands(args[1:], c.wraps.options)
	}
	args = args[min(c.wraps.operands, len(args)):]
	return args, len(args) > 0 || name == "xargs"
}

// pythonModule returns the command that python -m stands for, if the module is a known program.
func pythonModule(args []string) ([]string, bool) {
	i := slices.Index(args, "-m")
	if i < 0 || i+1 == len(args) || len(operands(args[:i], "-W -X")) > 0 {
		return nil, false
	}
	module := args[i+1]
	if module == "build" || module == "compileall" || module == "py_compile" {
		return []string{"make"}, true
	}
	return args[i+1:], programNamed(module).hasOutput() && module != "http" || module == "uv"
}
