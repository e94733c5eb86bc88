package categories

import (
	"path"
	"slices"
	"strings"
)

// This file picks out the calls whose output is known to be a report: a status, a listing, a
// log or search hits. Any other call may print a file. A program that is missing here
// only loses a saving.

// printsReport reports whether a command's output is known not to be a file.
func (c command) printsReport() bool {
	args := c.args
	if c.isOwnScript() || slices.ContainsFunc(args, namesStandardOutput) || slices.ContainsFunc(args, asksForFile) {
		return false
	}
	switch c.name {
	case "source", ".":
		return anyContains(args, "activate", "env", "nvm")
	case "find", "gfind", "fd", "fdfind":
		return findPrintsReport(args)
	case "grep", "egrep", "fgrep", "ggrep", "rg", "ripgrep", "ag", "ack", "ugrep":
		return labelsHits(c.name, args)
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier": // otherwise they print the formatted file
		return hasAny(args, "-l", "-w", "--check", "--write")
	case "select-string", "sls":
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, "-Raw") })
	case "gcc", "g++", "cc", "c++", "clang", "clang++", "cmake":
		return !hasAny(args, "-E", "-P")
	}
	switch {
	case c.is(reports):
		return true
	case c.toolchain != Other:
		return c.runsUsualTask()
	case c.reportVerbs != "":
		return c.verbPrintsReport()
	}
	return c.editsInPlace() || c.is(ignored) && strings.EqualFold(c.path, c.name)
}

// isOwnScript reports whether a command names a file of the project, and not an installed program.
func (c command) isOwnScript() bool {
	folder, _ := path.Split(strings.ToLower(strings.ReplaceAll(c.path, `\`, "/")))
	isInstalled := folder == "" || folder[0] == '/' || containsAny(folder, ":", ".bin/", "env/", "vendor/")
	return !isInstalled && c.name != "gradlew" && c.name != "mvnw" && c.name != "configure"
}

func namesStandardOutput(arg string) bool {
	return arg == "-" || arg == "-o-" || strings.HasSuffix(arg, "stdout") || strings.HasPrefix(arg, "/dev/fd/")
}

// asksForFile reports whether an option makes a linter or a formatter print a file: the one
// that it is given on standard input, or its own configuration.
func asksForFile(arg string) bool {
	return strings.HasPrefix(arg, "-") && containsAny(strings.ToLower(arg), "stdin", "-generate-", "print-config", "dump-config", "showconfig")
}

// findPrintsReport judges find or fd by the commands that it runs.
func findPrintsReport(args []string) bool {
	runs := func(arg string) bool {
		return arg == "-x" || arg == "-X" || strings.HasPrefix(arg, "-ok") || strings.HasPrefix(strings.TrimLeft(arg, "-"), "exec")
	}
	i := slices.IndexFunc(args, runs)
	if i < 0 {
		return true
	}
	command := args[i+1:]
	return len(command) > 0 && !slices.ContainsFunc(command, runs) && commandOf(command).printsReport()
}

// labelsHits reports whether a search puts a path or a number before each line. Without
// either, its output is a part of a file as it stands.
func labelsHits(name string, args []string) bool {
	var letters string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") {
			letters += arg
		}
	}
	switch {
	case hasAny(args, "--passthru", "--passthrough"):
		return false
	case strings.ContainsAny(letters, "nlcqH"), hasAny(args, "--line-number", "--files", "--files-with-matches", "--count"):
		return true
	case strings.ContainsAny(letters, "hI"), hasAny(args, "--no-filename", "--heading"):
		return false
	case name == "git":
		return true
	case strings.HasSuffix(name, "grep") && !strings.ContainsAny(letters, "rR"):
		return false
	}
	// A search of a folder names each file. Only the spelling tells that an operand is one.
	rest := operands(args, "-g -t -A -B -C -m --glob --type")
	if len(rest) < 2 {
		return true
	}
	last := rest[len(rest)-1]
	return last == "." || strings.HasSuffix(last, "/")
}

// runsUsualTask reports whether a toolchain is given only tasks whose job is known.
func (c command) runsUsualTask() bool {
	args := operands(c.args, toolchainOptions)
	if c.name == "yarn" && len(args) > 2 && args[0] == "workspace" {
		args = args[2:]
	}
	if verb := first(args); (verb == "run" || verb == "run-script") && !c.is(runsProject) {
		args = operands(args[1:], toolchainOptions)
	}
	switch {
	case c.toolchain == ShellBuild: // it takes several targets
		return !slices.ContainsFunc(args, func(arg string) bool {
			isTarget := !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !isNumber(arg)
			return isTarget && !isUsualTask(arg)
		})
	case len(args) == 0:
		return c.installsByDefault()
	case c.is(runsInstalled):
		return isUsualTask(args[0]) || programNamed(args[0]).is(reports)
	}
	return isUsualTask(args[0]) && !hasAny(args, "-print")
}

// usualTasks are the subcommands, scripts and targets of a toolchain that have the same
// job in every project. A task with a name of the project's own could do anything.
const usualTasks wordList = `test tests e2e nextest bench lint check typecheck vet clippy fmt format build compile assemble package verify
	all clean install ci add remove uninstall update upgrade sync lock restore mod pip outdated audit ls list tree why`

// isUsualTask also knows the likes of test:unit and build-web.
func isUsualTask(task string) bool {
	if end := strings.IndexAny(task, ":-"); end > 0 {
		return wordList("test lint typecheck build").has(task[:end])
	}
	return usualTasks.has(task)
}

// verbPrintsReport judges a program by its subcommand.
func (c command) verbPrintsReport() bool {
	const valueOptions = gitOptions + " " + repoOptions + " " + clusterOptions + " -f --file -p --profile --env-file"
	args := operands(c.args, valueOptions)
	if c.family == ShellContainers && wordList("compose container image buildx").has(first(args)) {
		args = operands(args[1:], valueOptions)
	}
	if len(args) == 0 {
		return false
	}
	verb, args := args[0], args[1:]
	switch c.name + " " + verb {
	case "git grep":
		return labelsHits(c.name, args)
	case "git show": // a hash or a variable may stand for a file's blob
		return hasAny(args, "--stat", "--name-only", "--name-status", "--oneline", "HEAD", "--") || anyHasPrefix(args, "--format")
	case "gh api":
		if hasAny(args, "graphql") { // a query can ask for a file's text
			return !anyHasPrefix(args, "--jq", "--template") && !hasAny(args, "-q", "-t") && !anyContains(args, "lob", "@")
		}
		return !anyContains(args, "raw", "Accept", "accept", "contents", "readme", "lob", "gists", "ball", "assets") &&
			!anyHasPrefix(args, "$", "http")
	case "kubectl get", "oc get": // a template or YAML can spell out a file that a resource holds
		return !anyContains(args, "yaml", "jsonpath", "template", "--raw", "configmap", "secret") && !hasAny(args, "cm") && !anyHasPrefix(args, "cm/")
	}
	return c.reportVerbs.has(verb)
}
