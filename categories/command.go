package categories

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// simpleCommand labels a program with its arguments.
func simpleCommand(words []string, depth int) stage {
	fed := false // by xargs, which turns a pipe into arguments
	for range maxWrapping {
		for len(words) > 0 && isAssignment(words[0]) {
			words = words[1:]
		}
		if len(words) == 0 {
			break
		}
		name := programName(words[0])
		if inner, ok := unwrap(name, words[1:]); ok {
			words, fed = inner, fed || name == "xargs" || name == "parallel"
			continue
		}
		if fed {
			words = append(slices.Clip(words), "$x")
		}
		label := programLabel(name, words, depth)
		if !label.view && label.loud != 0 && mayShowFile(label, name, words[1:]) {
			label = label.viewing()
		}
		filter := filters[name] && !fed || label.loud == 0 && (fed || unseen[name]) || isInlineCode(name, words[1:])
		return stage{label: label, filters: filter, addsFile: filter && label.view && hasFileOperand(name, words[1:]), searchesFiles: name == "select-string" || name == "sls"}
	}
	return stage{filters: true}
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
	return programs[name] == loud(ShellRun) && len(args) > 0 && slices.Contains([]string{"-c", "-e", "-p", "-m"}, args[0])
}

// operands drops the options that lead args. Valued lists, between spaces, the
// options that take the next word.
func operands(args []string, valued string) []string {
	for len(args) > 0 && len(args[0]) > 1 && (args[0][0] == '-' || args[0][0] == '+') {
		option := args[0]
		if args = args[1:]; option == "--" {
			break
		}
		if len(args) > 0 && strings.Contains(valued, " "+option+" ") {
			args = args[1:]
		}
	}
	return args
}

func hasAny(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}

func programLabel(name string, words []string, depth int) Label {
	args := words[1:]
	if name == "echo" {
		return echoLabel(args)
	}
	if unseen[name] {
		return Label{}
	}
	switch name {
	case "bash", "sh", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd", "eval", "nix-shell":
		return shellArgument(name, args, depth)
	case "ssh":
		if remote := operands(args, " -i -p -o -l -F -J -L -R "); len(remote) > 1 {
			return shellLabel(strings.Join(remote[1:], " "), depth+1)
		}
	case "git":
		return gitLabel(operands(args, " -C -c --git-dir --work-tree "))
	case "find", "fd":
		if i := slices.IndexFunc(args, func(a string) bool { return a == "-exec" || a == "-execdir" || a == "-x" }); i >= 0 && depth < maxWrapping {
			if label := simpleCommand(args[i+1:], depth+1).label; label.loud != 0 {
				return label
			}
		}
	case "rg", "grep":
		if hasAny(args, "--files") {
			return loud(ShellListing)
		}
		if hasAny(args, "", "^", ".*") { // every line, numbered
			return loud(ShellSearch).viewing()
		}
	case "cat":
		if len(operands(args, "")) == 0 { // a here-document
			return Label{}
		}
	case "sed", "gsed", "perl":
		if slices.ContainsFunc(args, editsInPlace) {
			return quiet(ShellOther)
		}
		if name == "perl" {
			return programs[name].viewing()
		}
	case "unzip", "tar", "gunzip", "gzip", "zstd", "xz":
		toStdout := cmp.Or(map[string]string{"unzip": "pc", "tar": "O"}[name], "c")
		if slices.ContainsFunc(args, func(a string) bool {
			return strings.HasSuffix(a, "-stdout") || len(a) < 7 && strings.HasPrefix(a, "-") && strings.ContainsAny(a, toStdout)
		}) {
			return loud(ShellFileView)
		}
	case "type": // cat on Windows, which in POSIX
		if slices.ContainsFunc(args, func(a string) bool { return strings.ContainsAny(a, `.\`) }) {
			return loud(ShellFileView)
		}
	case "tsc", "vue-tsc", "tsgo":
		if hasAny(args, "--noEmit") {
			return loud(ShellLint)
		}
		return loud(ShellBuild)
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
	return loud(ShellOther)
}

// echoLabel notes a heading: a fixed line with words in it. A bare rule such as
// --- is too likely to be in a file as well.
func echoLabel(args []string) Label {
	heading := strings.Join(args, " ")
	if len(heading) < 7 || len(heading) > 200 || strings.ContainsAny(heading, "$\\\n") || !strings.ContainsFunc(heading, unicode.IsLetter) {
		return Label{}
	}
	return Label{above: heading, below: heading}
}

func editsInPlace(arg string) bool {
	flags, isOption := strings.CutPrefix(arg, "-")
	return isOption && strings.HasPrefix(strings.TrimLeft(flags, "0123456789Enprl"), "i") || strings.HasPrefix(arg, "--in-place")
}

// shellArgument labels a shell that is given a command, or a script, to run.
func shellArgument(shell string, args []string, depth int) Label {
	if shell == "eval" {
		if len(args) == 1 && args[0] == "$x" { // it sets up the environment
			return Label{}
		}
		return shellLabel(strings.Join(args, " "), depth+1)
	}
	for i, arg := range args[:max(0, len(args)-1)] {
		switch arg = strings.ToLower(arg); shell {
		case "pwsh", "powershell", "cmd":
			if (arg == "-command" || arg == "-c" || arg == "/c") && depth < maxWrapping {
				return looseLabel(strings.Join(args[i+1:], " "), depth+1)
			}
		default:
			if arg == "--run" || len(arg) <= 5 && strings.HasPrefix(arg, "-") && strings.Contains(arg, "c") {
				return shellLabel(args[i+1], depth+1)
			}
		}
	}
	if hasAny(args, "-n") {
		return loud(ShellLint)
	}
	if script := operands(args, " -o "); len(script) > 0 {
		return scriptLabel(programName(script[0]))
	}
	return loud(ShellRun)
}

// scriptLabel labels a project's own program by its name.
func scriptLabel(name string) Label {
	if family, ok := taskFamily(name); ok && family != ShellInstall {
		return loud(family)
	}
	return loud(ShellRun)
}

func gitLabel(args []string) Label {
	if len(args) == 0 {
		return loud(ShellGit)
	}
	switch args[0] {
	case "grep":
		return loud(ShellSearch)
	case "show":
		if slices.ContainsFunc(args, func(a string) bool { return !strings.HasPrefix(a, "-") && strings.Contains(a, ":") }) {
			return loud(ShellFileView)
		}
	}
	return loud(ShellGit)
}

// interpreterLabel labels a run of Python or the like. Code that is given inline
// often prints a file.
func interpreterLabel(args []string) Label {
	switch rest := operands(args, " -W -X -r --import "); {
	case hasAny(args[:len(args)-len(rest)], "--test"), len(rest) > 1 && rest[1] == "test":
		return loud(ShellTest)
	case slices.ContainsFunc(args, func(a string) bool { return strings.Contains(a, "open(") || strings.Contains(a, "read") }):
		return loud(ShellRun).viewing()
	case len(rest) == 0 || rest[0] == "-":
		return loud(ShellRun).viewing()
	}
	return loud(ShellRun)
}

func toolchainLabel(name string, args []string, fallback Category, depth int) Label {
	args = operands(args, " -C -f -j -w -F --filter --prefix --dir --cwd --workspace --directory --project --manifest-path ")
	if len(args) == 0 {
		if name == "yarn" || name == "bundle" {
			return loud(ShellInstall)
		}
		return loud(fallback)
	}
	switch verb := args[0]; {
	case name == "cargo" && (verb == "check" || verb == "c"):
		return loud(ShellBuild)
	case name == "yarn" && verb == "workspace" && len(args) > 2 && depth < maxWrapping:
		return toolchainLabel(name, args[2:], fallback, depth+1)
	case name == "make" && verb == "check", name == "zig" && hasAny(args, "test"):
		return loud(ShellTest)
	case name == "go" && (verb == "doc" || verb == "env" || verb == "version"):
		return loud(ShellOther)
	case name == "go" && verb == "list":
		return loud(ShellListing)
	case verb == "run" && (name == "go" || name == "cargo" || name == "dotnet"):
		return loud(ShellRun)
	case verb == "run" || verb == "run-script" || verb == "task":
		args = operands(args[1:], " -w --filter --cwd ")
	case fallback == ShellBuild: // several targets: "make clean test" is a test run
		family := fallback
		for _, target := range args {
			if f, ok := taskFamily(target); ok && !strings.Contains(target, "=") && target[0] != '-' {
				family = min(family, f)
			}
		}
		return loud(family)
	}
	if len(args) == 0 {
		return loud(fallback)
	}
	if family, ok := taskFamily(args[0]); ok && (!strings.Contains(args[0], ".") || name == "mix") {
		return loud(family)
	}
	if name == "pnpm" || name == "yarn" || name == "bun" { // these run installed programs too
		if label := programLabel(programName(args[0]), args, depth); label != loud(ShellOther) && label.loud != 0 {
			return label
		}
	}
	return loud(fallback)
}
