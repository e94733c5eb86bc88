package categories

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// labeller finds the family of a simple command.
type labeller struct {
	// depth is how many other commands it is nested in.
	depth int
	// known saves a second walk of the line in bash -c.
	known labelledLine
}

type labelledLine struct {
	commandLine
	label Label
}

func (l labeller) deeper() labeller {
	l.depth++
	return l
}

// line labels a command line that stands in an argument.
func (l labeller) line(line commandLine) Label {
	if line == l.known.commandLine && l.depth < maxNesting {
		return l.known.label
	}
	w := walker{labelOnly: true, depth: l.depth + 1}
	return w.line(line).label
}

// simple looks through assignments, and through wrappers such as sudo.
func (l labeller) simple(words []string) output {
	fromXargs := false
	for range maxNesting {
		if words = withoutAssignments(words); len(words) == 0 {
			break
		}
		c := commandOf(words)
		c.fromXargs = fromXargs
		wrapped, isWrapper := c.unwrap()
		if !isWrapper {
			return l.output(c)
		}
		words = wrapped
		fromXargs = fromXargs || c.feedsArguments()
	}
	return output{isFilter: true}
}

// output describes what a program that is not a wrapper prints.
func (l labeller) output(c command) output {
	if c.fromXargs {
		c.args = append(slices.Clip(c.args), variable)
	}
	label := l.family(c)
	if !label.showsFile && label.hasPrimary() && c.mayShowFile(label.Category()) {
		label = label.withFileView()
	}
	// Inline code is usually written to pick something out.
	label.filtered = label.filtered || c.isInlineCode() || c.selectsOutput(label)
	label.unknownOutput = label.unknownOutput || !c.is(shell) && !c.printsReport()
	filtersInput := c.is(filters) && !c.fromXargs
	isFilter := filtersInput || !label.hasPrimary() && (c.fromXargs || c.is(ignored)) || c.isInlineCode()
	return output{
		label:         label,
		isFilter:      isFilter,
		keepsAll:      c.is(keepsAll),
		reshapes:      filtersInput && !c.is(decodes),
		addsFile:      isFilter && label.showsFile && c.hasFileOperand(),
		searchesFiles: c.name == "select-string" || c.name == "sls",
	}
}

// family labels a command by its program's row, unless its arguments say more.
func (l labeller) family(c command) Label {
	if label, ok := l.familyByArguments(c); ok {
		return label
	}
	switch {
	case c.is(ignored):
		return Label{}
	case c.is(shell):
		return l.shell(c)
	case c.editsInPlace():
		return secondary(ShellOther)
	case c.name == "perl":
		return primary(c.family).withFileView()
	case c.is(quiet):
		return secondary(c.family)
	case c.family != Other:
		return primary(c.family)
	case c.toolchain != Other:
		return l.toolchain(c)
	case strings.ContainsAny(c.path, `/\$.`) && !strings.HasPrefix(c.path, "/usr/") && !strings.HasPrefix(c.path, "/bin/"):
		return scriptLabel(c.name)
	}
	return primary(ShellOther)
}

// familyByArguments has the rules of single programs. It reports whether one applies.
func (l labeller) familyByArguments(c command) (Label, bool) {
	switch args := c.args; c.name {
	case "echo":
		return echoLabel(args), true
	case "git":
		args = operands(args, gitOptions)
		if first(args) == "grep" {
			return primary(ShellSearch), true
		}
		namesBlob := func(arg string) bool { return !strings.HasPrefix(arg, "-") && strings.Contains(arg, ":") }
		return primary(ShellFileView), first(args) == "show" && slices.ContainsFunc(args, namesBlob)
	case "find", "fd":
		if i := slices.IndexFunc(args, wordList("-exec -execdir -x").has); i >= 0 && l.depth < maxNesting {
			label := l.deeper().simple(args[i+1:]).label
			return label, label.hasPrimary()
		}
	case "rg", "grep":
		if hasAny(args, "--files") {
			return primary(ShellListing), true
		}
		return primary(ShellSearch).withFileView(), hasAny(args, "", "^", ".*") // every line, numbered
	case "cat":
		return Label{}, len(operands(args, "")) == 0 // a here-document
	case "unzip":
		return primary(ShellFileView), extractsToStdout(args, "pc")
	case "tar":
		return primary(ShellFileView), extractsToStdout(args, "O")
	case "gunzip", "gzip", "zstd", "xz":
		return primary(ShellFileView), extractsToStdout(args, "c")
	case "type": // This prints a file on Windows, and finds a program elsewhere.
		return primary(ShellFileView), anyContains(args, ".", `\`)
	case "tsc", "vue-tsc", "tsgo":
		if hasAny(args, "--noEmit") {
			return primary(ShellLint), true
		}
		return primary(ShellBuild), true
	case "node", "python", "php", "ruby":
		return interpreterLabel(args), true
	}
	return Label{}, false
}

// extractsToStdout reports whether an archiver is asked to print what it unpacks, by a long
// option or by one of the letters.
func extractsToStdout(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		isShortOptions := len(arg) < 7 && strings.HasPrefix(arg, "-")
		return strings.HasSuffix(arg, "-stdout") || isShortOptions && strings.ContainsAny(arg, letters)
	})
}

// echoLabel notes a heading: a fixed line with words in it. A bare rule such as
// --- is too likely to be in a file as well.
func echoLabel(args []string) Label {
	heading := strings.Join(args, " ")
	isFixedLine := !strings.ContainsAny(heading, "$\\\n")
	if len(heading) < 7 || len(heading) > 200 || !isFixedLine || !strings.ContainsFunc(heading, unicode.IsLetter) {
		return Label{}
	}
	return Label{above: heading, below: heading}
}

// interpreterLabel labels a run of Python or the like. Code that is given inline
// often prints a file.
func interpreterLabel(args []string) Label {
	rest := operands(args, "-W -X -r --import")
	options := args[:len(args)-len(rest)]
	switch {
	case hasAny(options, "--test"), len(rest) > 1 && rest[1] == "test":
		return primary(ShellTest)
	case anyContains(args, "open(", "read"), len(rest) == 0, rest[0] == "-":
		return primary(ShellRun).withFileView()
	}
	return primary(ShellRun)
}

// shell labels a shell that is given a command, or a script, to run.
func (l labeller) shell(c command) Label {
	switch {
	case c.name == "ssh":
		if remote := operands(c.args, "-i -p -o -l -F -J -L -R"); len(remote) > 1 {
			return l.line(commandLine{text: strings.Join(remote[1:], " ")})
		}
		return primary(ShellOther).withUnknownOutput()
	case c.name == "eval":
		if len(c.args) == 1 && c.args[0] == variable { // It sets up the environment.
			return Label{}
		}
		return l.line(commandLine{text: strings.Join(c.args, " ")})
	case c.isWindowsShell():
		if line, _, ok := c.windowsLine(); ok && l.depth < maxNesting {
			return l.line(line)
		}
	default:
		for i, arg := range c.args[:max(0, len(c.args)-1)] {
			if arg = strings.ToLower(arg); arg == "--run" || len(arg) <= 5 && strings.HasPrefix(arg, "-") && strings.Contains(arg, "c") {
				return l.line(commandLine{text: c.args[i+1]})
			}
		}
	}
	if hasAny(c.args, "-n") {
		return primary(ShellLint).withUnknownOutput()
	}
	return scriptLabel(programName(first(operands(c.args, "-o")))).withUnknownOutput()
}

// scriptLabel labels a project's own program by its name.
func scriptLabel(name string) Label {
	if family := taskFamily(name); family != Other && family != ShellInstall {
		return primary(family)
	}
	return primary(ShellRun)
}

// toolchainOptions are those that take a value before a toolchain's subcommand.
const toolchainOptions = projectOptions + " -f -j -w"

// toolchain labels a program such as npm, cargo or make by its subcommand or target.
func (l labeller) toolchain(c command) Label {
	args := operands(c.args, toolchainOptions)
	switch name, verb := c.name, first(args); {
	case len(args) == 0 && c.installsByDefault():
		return primary(ShellInstall)
	case name == "cargo" && (verb == "check" || verb == "c"):
		return primary(ShellBuild)
	case name == "yarn" && verb == "workspace" && len(args) > 2 && l.depth < maxNesting:
		c.args = args[2:]
		return l.deeper().toolchain(c)
	case name == "make" && verb == "check", name == "zig" && hasAny(args, "test"):
		return primary(ShellTest)
	case name == "go" && (verb == "doc" || verb == "env" || verb == "version"):
		return primary(ShellOther)
	case name == "go" && verb == "list":
		return primary(ShellListing)
	case verb == "run" && c.is(runsProject):
		return primary(ShellRun)
	case verb == "run" || verb == "run-script" || verb == "task":
		args = operands(args[1:], "-w --filter --cwd")
	case c.toolchain == ShellBuild: // It takes several targets: "make clean test" is a test run.
		family := ShellBuild
		for _, target := range args {
			if !strings.Contains(target, "=") && !strings.HasPrefix(target, "-") {
				family = min(family, cmp.Or(taskFamily(target), ShellBuild))
			}
		}
		return primary(family)
	}
	if family := taskFamily(first(args)); family != Other && (!strings.Contains(args[0], ".") || c.name == "mix") {
		return primary(family)
	}
	if len(args) > 0 && c.is(runsInstalled) {
		if label := l.family(commandOf(args)); label != primary(ShellOther) && label.hasPrimary() {
			return label
		}
	}
	return primary(c.toolchain)
}

// installsByDefault reports whether a toolchain installs packages when it has no subcommand.
func (c command) installsByDefault() bool { return c.name == "yarn" || c.name == "bundle" }

// verbs gives the family of a toolchain's subcommand, or of a task with that word in its name.
var verbs = byWord(map[wordList]Category{
	"test tests t spec specs e2e nextest bench coverage cover cov jest vitest pytest insta verify": ShellTest,
	`lint linter vet clippy fmt format check typecheck tsc types eslint prettier credo dialyzer
	audit deny fix analyze precommit`: ShellLint,
	"build compile generate gen assemble package bundle doc docs dist release clean all b": ShellBuild,
	`install i add remove rm uninstall update upgrade get mod deps sync lock restore ci tidy download fetch
	outdated venv pip tool tree why ls list view info use`: ShellInstall,
	"run r start dev serve server preview eval": ShellRun,
})

// taskFamily returns the family of a task with a name such as test:unit, lint-fix or testDebug,
// or Other if no word of it shows one.
func taskFamily(name string) Category {
	family, isVerb := verbs[name]
	if isVerb {
		return family
	}
	start := 0
	for i := range len(name) + 1 {
		isSeparator := i == len(name) || name[i] < '0' || name[i] == ':' || name[i] == '_'
		if !isSeparator && (i == 0 || !isLower(name[i-1]) || !isUpper(name[i])) {
			continue
		}
		// Tests go before lint, and lint before builds: "build-tests" is about tests.
		if f := verbs[strings.ToLower(name[start:i])]; i-start > 2 && f != Other && (family == Other || f < family) {
			family = f
		}
		start = i
		if isSeparator {
			start++
		}
	}
	return family
}
