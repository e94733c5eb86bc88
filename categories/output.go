package categories

import (
	"path"
	"slices"
	"strings"
)

// This file says what a command prints, beyond its family: whether that may be a file, whether
// it is what the caller has picked, and what a pipe makes of it. In doubt the answer to the
// first two is yes, since that only loses a saving.

// output is the label of a command, with what the command does to the input from a pipe.
type output struct {
	label Label
	// isFilter is set if it only reshapes its input.
	isFilter bool
	// keepsAll is set if it is known to pass on all the lines that it is piped.
	keepsAll bool
	// reshapes is set if it is known to print nothing that it was not piped.
	reshapes bool
	// redirected is set if its output goes to a file.
	redirected bool
	// addsFile is set for a filter that is also given a file.
	addsFile bool
	// searchesFiles is set for Select-String, which opens the files that are piped to it.
	searchesFiles bool
}

// pipedTo adds a command to a pipeline. A pipeline has the label of its last command
// that is more than a filter.
func (o output) pipedTo(next output) output {
	label := o.label
	switch {
	case !next.isFilter, next.searchesFiles && o.label.primary == setOf(ShellListing):
		label = next.label
	case next.redirected:
		return o.redirectedToFile()
	case next.addsFile:
		label = label.withFileView()
	}
	// A program that is piped to may pick lines by any rule of its own.
	label.filtered = o.label.filtered || next.label.filtered || !next.keepsAll
	// A file that goes into a pipe may come out of it.
	label.unknownOutput = o.label.MayHoldFile() || next.label.MayHoldFile() && !next.reshapes
	return output{label: label}
}

// redirectedToFile sends the output to a file, so that it shows no file itself.
func (o output) redirectedToFile() output {
	categories := o.label.primary | o.label.secondary | setOf(ShellOther)
	return output{label: Label{secondary: categories.without(ShellFileView)}, isFilter: o.isFilter, redirected: true}
}

// mayShowFile reports whether a program of another family has been asked to act as a file viewer.
func (c command) mayShowFile(family Category) bool {
	switch args := c.args; family {
	case ShellGit: // These print a file, or source lines without a diff's own prefixes.
		return hasAny(args[:min(len(args), 5)], "cat", "cat-file", "blame", "annotate", "range-diff") ||
			c.name == "jj" && hasAny(args, "file") ||
			hasAny(args, "--graph") && hasAny(args, "-p", "--patch") ||
			anyHasPrefix(args, "--word-diff", "--color-words")
	case ShellGH:
		return anyContains(args, "/contents/", "/git/blobs/")
	case ShellHTTP:
		return anyContains(args, "://raw.", "/raw/") || anyHasPrefix(args, "file://")
	case ShellRun:
		return hasAny(args, "-e", "eval", "--eval")
	case ShellContainers, ShellOther:
		// The agent has to copy encoded data exactly, just as it does a file's text.
		return c.name == "openssl" || c.name == "gpg" ||
			c.name == "diff" && hasAny(args, "-y", "--side-by-side") ||
			anyWord(args, isViewer)
	case ShellListing, ShellSearch:
		i := slices.IndexFunc(args, func(a string) bool { return strings.HasPrefix(a, "-exec") })
		return i >= 0 && anyWord(args[i:], isViewer)
	}
	return false
}

func isViewer(word string) bool { return programNamed(programName(word)).family == ShellFileView }

// hasFileOperand reports whether a filter is given a file, which it then prints in
// place of its input or beside it.
func (c command) hasFileOperand() bool {
	count, last := 0, ""
	for _, arg := range c.args {
		if !isNumber(arg) && arg[0] != '-' && arg[0] != '+' {
			count++
			last = arg
		}
	}
	switch c.name {
	case "base64": // Encoded data is treated as a file.
		return !hasAny(c.args, "-d", "-D", "--decode")
	case "cat", "head", "tail", "nl", "tac", "bat":
		return count > 0
	case "sed", "awk", "jq", "yq": // The first operand is a program.
		return count > 1 && path.Ext(last) != "" && !strings.ContainsAny(last, " |{(") && last[0] != '.'
	}
	return false
}

// isSelector also knows the many programs that are named after grep.
func isSelector(name string) bool {
	return programNamed(name).is(selects) || strings.HasSuffix(name, "grep")
}

const (
	// selectingOptions make any program print only what matches.
	selectingOptions wordList = "--jq --tail --since --until --author --include -tail"
	// testSelectingOptions make a test runner run only the tests that are named.
	testSelectingOptions wordList = `-k -t -g -m -e -r -run --run -test.run -dtest --tests --testnamepattern --test-name-pattern
		--example --only --name -only-testing`
)

// isSelectingOption also knows an option by a word in its name, as in --filter-pattern.
func isSelectingOption(option string) bool {
	return selectingOptions.has(option) ||
		containsAny(option, "grep", "filter", "match", "regex", "pattern", "search", "query", "selector", "predicate")
}

// selectsOutput reports whether a command prints only what its caller has picked.
func (c command) selectsOutput(label Label) bool {
	if c.is(selects) || strings.HasSuffix(c.name, "grep") || label.primary == setOf(ShellSearch) {
		return true
	}
	args := c.args
	isTest := label.primary == setOf(ShellTest)
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			option, _, _ := strings.Cut(strings.ToLower(arg), "=")
			if isSelectingOption(option) || isTest && testSelectingOptions.has(option) {
				return true
			}
		}
	}
	switch c.name {
	case "git":
		return anyHasPrefix(args, "-S", "-G")
	case "gh":
		return hasAny(args, "-q")
	case "journalctl":
		return anyHasPrefix(args, "-g", "-p", "-n")
	case "stern":
		return anyHasPrefix(args, "-i", "-e")
	case "adb":
		return hasAny(args, "logcat") && anyHasPrefix(args, "-e", "-s", "-t")
	case "gcloud":
		return hasAny(args, "logging")
	case "cargo":
		i := slices.Index(args, "test")
		return i >= 0 && len(operands(args[i+1:], "-p --package --features --bin --test --manifest-path -j")) > 0
	}
	if hasAny(args, "logs") && (hasAny(args, "-l") || c.name == "docker" && anyHasPrefix(args, "-n")) {
		return true
	}
	if label.primary == setOf(ShellContainers) || label.primary == setOf(ShellOther) {
		return anyContains(args, "jsonpath", "go-template") || anyWord(args, isSelector)
	}
	return isTest && anyContains(args, "::")
}
