package categories

import (
	"path"
	"slices"
	"strings"
)

// This file lists the calls whose output is known to be a report: a status, a listing, a
// log or search hits. Any other call may print a file. A program that is missing here
// only loses a saving.

// reporters print a report, or nothing, whatever their subcommand is.
var reporters = wordSet(`ls ll la dir eza exa lsd tree du df stat file wc locate mdfind cloc tokei
	get-childitem gci get-item gi select-string sls
	pytest py.test unittest tox nox jest vitest mocha ava playwright cypress rspec phpunit pest ctest bats
	gotestsum ginkgo nextest karma prove invoke-pester
	eslint oxlint stylelint flake8 pylint mypy pyright basedpyright ty golangci-lint staticcheck govulncheck gosec
	shellcheck rubocop clang-tidy hadolint actionlint yamllint markdownlint markdownlint-cli2 pre-commit prek
	swiftlint ktlint phpstan knip codespell typos bandit svelte-check invoke-scriptanalyzer
	tsc vue-tsc tsgo rustc javac kotlinc ninja msbuild xcodebuild webpack tsup configure sphinx-build install-module
	ps pgrep lsof journalctl stern get-process
	pwd realpath readlink basename dirname get-location resolve-path test-path
	mkdir rmdir rm cp mv ln touch chmod chown mktemp sleep wait kill pkill killall date which whereis whoami hostname uname id
	new-item remove-item copy-item move-item set-content add-content out-file start-sleep get-command get-date
	apply_patch applypatch`)

// reportingVerbs gives the subcommands that print a report, for programs that have others too.
var reportingVerbs = func() map[string]map[string]bool {
	verbs := map[string]map[string]bool{}
	for names, list := range map[string]string{
		"git jj hg svn": `status st log shortlog reflog diff diff-tree branch tag remote stash worktree ls-files ls-tree ls-remote
			rev-parse rev-list merge-base describe for-each-ref show-ref check-ignore add rm mv commit checkout switch restore reset
			clean merge rebase cherry-pick revert apply init clone fetch pull push`,
		"gh glab": "pr mr issue run ci search auth label status",
		"docker docker-compose podman podman-compose nerdctl": `ps ls images inspect logs stats top build pull push
			up down start stop restart rm rmi prune`,
		"kubectl oc": "logs events top apply delete rollout scale wait",
		"pip pip3 pipx apt apt-get dnf yum apk brew gem conda mamba micromamba rustup winget choco scoop": `install
			uninstall add remove update upgrade download list outdated`,
		"ruff biome": "check lint",
		"meson":      "setup compile test",
	} {
		for name := range strings.FieldsSeq(names) {
			verbs[name] = wordSet(list)
		}
	}
	return verbs
}()

// usualTasks are the subcommands, scripts and targets of a toolchain that have the same
// job in every project. A task with a name of the project's own could do anything.
var usualTasks = wordSet(`test tests e2e nextest bench lint check typecheck vet clippy fmt format build compile assemble package verify
	all clean install ci add remove uninstall update upgrade sync lock restore mod pip outdated audit ls list tree why`)

// printsReport reports whether a command's output is known not to be a file.
func printsReport(name string, words []string) bool {
	args := words[1:]
	if isOwnScript(words[0]) || slices.ContainsFunc(args, namesStandardOutput) || slices.ContainsFunc(args, asksForFile) {
		return false
	}
	switch name {
	case "source", ".":
		return anyContains(args, "activate", "env", "nvm")
	case "sed", "gsed", "perl":
		return slices.ContainsFunc(args, editsInPlace)
	case "find", "gfind", "fd", "fdfind":
		return findPrintsReport(args)
	case "grep", "egrep", "fgrep", "ggrep", "rg", "ripgrep", "ag", "ack", "ugrep":
		return labelsHits(name, args)
	case "gofmt", "goimports", "gofumpt", "shfmt", "prettier": // otherwise they print the formatted file
		return hasAny(args, "-l", "-w", "--check", "--write")
	case "select-string", "sls":
		return !slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, "-Raw") })
	case "gcc", "g++", "cc", "c++", "clang", "clang++", "cmake":
		return !hasAny(args, "-E", "-P")
	}
	if _, isToolchain := toolchains[name]; isToolchain && !reporters[name] {
		return runsUsualTask(name, args)
	}
	if reportingVerbs[name] != nil {
		return verbPrintsReport(name, args)
	}
	return reporters[name] || ignoredPrograms[name] && strings.EqualFold(words[0], name)
}

// isOwnScript reports whether a command names a file of the project, and not an installed program.
func isOwnScript(word string) bool {
	folder, file := path.Split(strings.ToLower(strings.ReplaceAll(word, `\`, "/")))
	isInstalled := folder == "" || folder[0] == '/' || strings.Contains(folder, ":") || containsAny(folder, ".bin/", "env/", "vendor/")
	return !isInstalled && !slices.Contains([]string{"gradlew", "mvnw", "configure"}, programName(file))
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
	return len(command) > 0 && !slices.ContainsFunc(command, runs) && printsReport(programName(command[0]), command)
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
	rest := operands(args, " -g -t -A -B -C -m --glob --type ")
	if len(rest) < 2 {
		return true
	}
	last := rest[len(rest)-1]
	return last == "." || strings.HasSuffix(last, "/")
}

func runsUsualTask(name string, args []string) bool {
	args = operands(args, toolchainOptions)
	if name == "yarn" && len(args) > 2 && args[0] == "workspace" {
		args = args[2:]
	}
	if len(args) > 0 && (args[0] == "run" || args[0] == "run-script") && name != "go" && name != "cargo" && name != "dotnet" {
		args = operands(args[1:], toolchainOptions)
	}
	switch {
	case toolchains[name] == ShellBuild: // it takes several targets
		return !slices.ContainsFunc(args, func(arg string) bool {
			isTarget := !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && strings.Trim(arg, "0123456789") != ""
			return isTarget && !isUsualTask(arg)
		})
	case len(args) == 0:
		return name == "yarn" || name == "bundle"
	case name == "pnpm" || name == "yarn" || name == "bun": // these run installed programs too
		return isUsualTask(args[0]) || reporters[args[0]]
	}
	return isUsualTask(args[0]) && !hasAny(args, "-print")
}

// isUsualTask also knows the likes of test:unit and build-web.
func isUsualTask(task string) bool {
	if end := strings.IndexAny(task, ":-"); end > 0 {
		return slices.Contains([]string{"test", "lint", "typecheck", "build"}, task[:end])
	}
	return usualTasks[task]
}

func verbPrintsReport(name string, args []string) bool {
	const valueOptions = " -C -c --git-dir --work-tree -R --repo -f --file -p --profile --env-file -n --namespace --context "
	args = operands(args, valueOptions)
	if programs[name] == primary(ShellContainers) && len(args) > 0 && hasAny(args[:1], "compose", "container", "image", "buildx") {
		args = operands(args[1:], valueOptions)
	}
	if len(args) == 0 {
		return false
	}
	verb, args := args[0], args[1:]
	switch name + " " + verb {
	case "git grep":
		return labelsHits(name, args)
	case "git show": // a hash or a variable may stand for a file's blob
		return hasAny(args, "--stat", "--name-only", "--name-status", "--oneline", "HEAD", "--") || anyHasPrefix(args, "--format")
	case "gh api":
		if hasAny(args, "graphql") { // a query can ask for a file's text
			return !anyHasPrefix(args, "--jq") && !anyHasPrefix(args, "--template") && !hasAny(args, "-q", "-t") && !anyContains(args, "lob", "@")
		}
		return !anyContains(args, "raw", "Accept", "accept", "contents", "readme", "lob", "gists", "ball", "assets") &&
			!anyHasPrefix(args, "$") && !anyHasPrefix(args, "http")
	case "kubectl get", "oc get": // a template or YAML can spell out a file that a resource holds
		return !anyContains(args, "yaml", "jsonpath", "template", "--raw", "configmap", "secret") && !hasAny(args, "cm") && !anyHasPrefix(args, "cm/")
	}
	return reportingVerbs[name][verb]
}

// decoders are the filters that can turn a report into a file's text.
var decoders = wordSet("base64 xxd gzip gunzip zcat perl diff comm")

// reportingTool guesses from the name of an MCP tool whether it answers with records.
func reportingTool(action string) bool {
	return namesSearch(action) || containsAny(action, "list", "issue", "pull_request")
}
