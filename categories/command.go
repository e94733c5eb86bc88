package categories

import (
	"slices"
	"strings"
	"unicode"
)

// simpleCommand labels a program with its arguments. It looks through assignments,
// and through wrappers such as sudo.
func simpleCommand(words []string, depth int) stage {
	fromXargs := false
	for range maxNesting {
		for len(words) > 0 && isAssignment(words[0]) {
			words = words[1:]
		}
		if len(words) == 0 {
			break
		}
		name := programName(words[0])
		inner, isWrapper := unwrap(name, words[1:])
		if !isWrapper {
			return programStage(name, words, fromXargs, depth)
		}
		words = inner
		fromXargs = fromXargs || name == "xargs" || name == "parallel"
	}
	return stage{isFilter: true}
}

// programStage describes a program that is not a wrapper. If it is run from xargs,
// a pipe gives it further arguments instead of input.
func programStage(name string, words []string, fromXargs bool, depth int) stage {
	if fromXargs {
		words = append(slices.Clip(words), "$x")
	}
	args := words[1:]
	label := programLabel(name, words, depth)
	if !label.showsFile && label.hasPrimary() && mayShowFile(label, name, args) {
		label = label.withFileView()
	}
	label.filtered = label.filtered || selectsOutput(label, name, args)
	if !shells[name] && !printsReport(name, words) {
		label.unknownOutput = true
	}
	isFilter := filters[name] && !fromXargs ||
		!label.hasPrimary() && (fromXargs || ignoredPrograms[name]) ||
		isInlineCode(name, args)
	if isInlineCode(name, args) { // such code is usually written to pick something out
		label.filtered = true
	}
	return stage{
		label:         label,
		isFilter:      isFilter,
		keepsAll:      passers[name],
		reshapes:      filters[name] && !decoders[name] && !fromXargs,
		addsFile:      isFilter && label.showsFile && hasFileOperand(name, args),
		searchesFiles: name == "select-string" || name == "sls",
	}
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/- ")
}

// programName drops a program's folder, its Windows ending and its version.
func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	for _, ending := range [...]string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, ending)
	}
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	if base := strings.TrimRight(name, "0123456789."); base == "python" || base == "pypy" || name == "py" {
		return "python"
	}
	return name
}

func isInlineCode(name string, args []string) bool {
	return programs[name] == primary(ShellRun) && len(args) > 0 && slices.Contains([]string{"-c", "-e", "-p", "-m"}, args[0])
}

// programLabel labels a command whose first word is the program called name.
func programLabel(name string, words []string, depth int) Label {
	args := words[1:]
	if name == "echo" {
		return echoLabel(args)
	}
	if ignoredPrograms[name] {
		return Label{}
	}
	if shells[name] {
		return shellInvocationLabel(name, args, depth)
	}
	switch name {
	case "git":
		return gitLabel(operands(args, " -C -c --git-dir --work-tree "))
	case "find", "fd":
		i := slices.IndexFunc(args, func(a string) bool { return a == "-exec" || a == "-execdir" || a == "-x" })
		if i >= 0 && depth < maxNesting {
			if label := simpleCommand(args[i+1:], depth+1).label; label.hasPrimary() {
				return label
			}
		}
	case "rg", "grep":
		if hasAny(args, "--files") {
			return primary(ShellListing)
		}
		if hasAny(args, "", "^", ".*") { // every line, numbered
			return primary(ShellSearch).withFileView()
		}
	case "cat":
		if len(operands(args, "")) == 0 { // a here-document
			return Label{}
		}
	case "sed", "gsed", "perl":
		if slices.ContainsFunc(args, editsInPlace) {
			return secondary(ShellOther)
		}
		if name == "perl" {
			return programs[name].withFileView()
		}
	case "unzip", "tar", "gunzip", "gzip", "zstd", "xz":
		if extractsToStdout(name, args) {
			return primary(ShellFileView)
		}
	case "type": // this prints a file on Windows, and finds a program elsewhere
		if anyContains(args, ".", `\`) {
			return primary(ShellFileView)
		}
	case "tsc", "vue-tsc", "tsgo":
		if hasAny(args, "--noEmit") {
			return primary(ShellLint)
		}
		return primary(ShellBuild)
	case "node", "python", "php", "ruby":
		return interpreterLabel(args)
	}
	if label, ok := programs[name]; ok {
		return label
	}
	if fallback, ok := toolchains[name]; ok {
		return toolchainLabel(name, args, fallback, depth)
	}
	if strings.ContainsAny(words[0], `/\$.`) && !strings.HasPrefix(words[0], "/usr/") && !strings.HasPrefix(words[0], "/bin/") {
		return scriptLabel(name)
	}
	return primary(ShellOther)
}

// extractsToStdout reports whether an archiver is asked to print what it unpacks.
func extractsToStdout(name string, args []string) bool {
	letters := "c"
	switch name {
	case "unzip":
		letters = "pc"
	case "tar":
		letters = "O"
	}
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

func editsInPlace(arg string) bool {
	flags, isOption := strings.CutPrefix(arg, "-")
	return isOption && strings.HasPrefix(strings.TrimLeft(flags, "0123456789Enprl"), "i") || strings.HasPrefix(arg, "--in-place")
}

// shells run a command line, which then says what their output is.
var shells = wordSet("bash sh zsh dash ksh fish pwsh powershell cmd eval nix-shell ssh")

// shellInvocationLabel labels a shell that is given a command, or a script, to run.
func shellInvocationLabel(shell string, args []string, depth int) Label {
	if shell == "ssh" {
		if remote := operands(args, " -i -p -o -l -F -J -L -R "); len(remote) > 1 {
			return shellLabel(strings.Join(remote[1:], " "), depth+1)
		}
		return primary(ShellOther).withUnknownOutput()
	}
	if shell == "eval" {
		if len(args) == 1 && args[0] == "$x" { // it sets up the environment
			return Label{}
		}
		return shellLabel(strings.Join(args, " "), depth+1)
	}
	for i, arg := range args[:max(0, len(args)-1)] {
		arg = strings.ToLower(arg)
		switch shell {
		case "pwsh", "powershell", "cmd":
			if (arg == "-command" || arg == "-c" || arg == "/c") && depth < maxNesting {
				return fallbackLabel(strings.Join(args[i+1:], " "), depth+1)
			}
		default:
			if arg == "--run" || len(arg) <= 5 && strings.HasPrefix(arg, "-") && strings.Contains(arg, "c") {
				return shellLabel(args[i+1], depth+1)
			}
		}
	}
	if hasAny(args, "-n") {
		return primary(ShellLint).withUnknownOutput()
	}
	if script := operands(args, " -o "); len(script) > 0 {
		return scriptLabel(programName(script[0])).withUnknownOutput()
	}
	return primary(ShellRun).withUnknownOutput()
}

// scriptLabel labels a project's own program by its name.
func scriptLabel(name string) Label {
	if family, ok := taskFamily(name); ok && family != ShellInstall {
		return primary(family)
	}
	return primary(ShellRun)
}

func gitLabel(args []string) Label {
	if len(args) == 0 {
		return primary(ShellGit)
	}
	switch args[0] {
	case "grep":
		return primary(ShellSearch)
	case "show":
		if slices.ContainsFunc(args, func(a string) bool { return !strings.HasPrefix(a, "-") && strings.Contains(a, ":") }) {
			return primary(ShellFileView)
		}
	}
	return primary(ShellGit)
}

// interpreterLabel labels a run of Python or the like. Code that is given inline
// often prints a file.
func interpreterLabel(args []string) Label {
	rest := operands(args, " -W -X -r --import ")
	options := args[:len(args)-len(rest)]
	switch {
	case hasAny(options, "--test"), len(rest) > 1 && rest[1] == "test":
		return primary(ShellTest)
	case anyContains(args, "open(", "read"):
		return primary(ShellRun).withFileView()
	case len(rest) == 0 || rest[0] == "-":
		return primary(ShellRun).withFileView()
	}
	return primary(ShellRun)
}

// toolchainOptions are those that take a value before a toolchain's subcommand.
const toolchainOptions = " -C -f -j -w -F --filter --prefix --dir --cwd --workspace --directory --project --manifest-path "

// toolchainLabel labels a program such as npm, cargo or make by its subcommand or target.
func toolchainLabel(name string, args []string, fallback Category, depth int) Label {
	args = operands(args, toolchainOptions)
	if len(args) == 0 {
		if name == "yarn" || name == "bundle" {
			return primary(ShellInstall)
		}
		return primary(fallback)
	}
	switch verb := args[0]; {
	case name == "cargo" && (verb == "check" || verb == "c"):
		return primary(ShellBuild)
	case name == "yarn" && verb == "workspace" && len(args) > 2 && depth < maxNesting:
		return toolchainLabel(name, args[2:], fallback, depth+1)
	case name == "make" && verb == "check", name == "zig" && hasAny(args, "test"):
		return primary(ShellTest)
	case name == "go" && (verb == "doc" || verb == "env" || verb == "version"):
		return primary(ShellOther)
	case name == "go" && verb == "list":
		return primary(ShellListing)
	case verb == "run" && (name == "go" || name == "cargo" || name == "dotnet"):
		return primary(ShellRun)
	case verb == "run" || verb == "run-script" || verb == "task":
		args = operands(args[1:], " -w --filter --cwd ")
	case fallback == ShellBuild: // several targets: "make clean test" is a test run
		family := fallback
		for _, target := range args {
			if f, ok := taskFamily(target); ok && !strings.Contains(target, "=") && target[0] != '-' {
				family = min(family, f)
			}
		}
		return primary(family)
	}
	if len(args) == 0 {
		return primary(fallback)
	}
	if family, ok := taskFamily(args[0]); ok && (!strings.Contains(args[0], ".") || name == "mix") {
		return primary(family)
	}
	if name == "pnpm" || name == "yarn" || name == "bun" { // these run installed programs too
		if label := programLabel(programName(args[0]), args, depth); label != primary(ShellOther) && label.hasPrimary() {
			return label
		}
	}
	return primary(fallback)
}
