package categories

import (
	"regexp"
	"slices"
	"strings"
)

// Wait is the way in which a call does nothing but wait.
type Wait uint8

// The ways to wait.
const (
	NoWait Wait = iota
	// Sleeps lets time pass, and may then look at how far something is.
	Sleeps
	// Polls asks a process, a script or a subagent that is running for more.
	Polls
	// AsksCI asks for the status of a run or of a pull request's checks.
	AsksCI
)

// activity is the set of things that some commands do. What a pipe feeds does not count.
type activity uint8

const (
	sleeps activity = 1 << iota
	polls
	asksCI
	// looks is for what only shows a state. That is part of a wait if it goes with a sleep.
	looks
	works
)

func (a activity) wait() Wait {
	switch {
	case a&works != 0, a&looks != 0 && a&sleeps == 0:
		return NoWait
	case a&asksCI != 0:
		return AsksCI
	case a&polls != 0:
		return Polls
	case a&sleeps != 0:
		return Sleeps
	}
	return NoWait
}

// Watch follows the calls of one thread, to find the waits that no single call shows: a look
// after a sleep, and one command asked again and again. The zero value is ready.
type Watch struct {
	// asked stands for the last command that did more than sleep.
	asked    uint64
	hasSlept bool
}

// Wait takes in the next call, with a hash of its command, and returns how it waits, if it does.
func (w *Watch) Wait(p Pending, command uint64) Wait {
	a := p.activity
	if a == sleeps {
		w.hasSlept = true
		return Sleeps
	}
	isAgain := command == w.asked && p.kind != otherCall
	hasSlept := w.hasSlept
	*w = Watch{asked: command}
	category := p.work.label.Category()
	readsFiles := category == ShellFileView || category == ShellSearch || category == ShellListing
	switch {
	case a.wait() != NoWait:
		return a.wait()
	case a == looks && (hasSlept || isAgain && !readsFiles), isAgain && (hasSlept || a&sleeps != 0):
		return Sleeps
	}
	return NoWait
}

const (
	// glue is what a loop around a wait is made of.
	glue     wordList = "cd echo printf date true false : [ test break continue exit seq set write-host write-output"
	sleepers wordList = "sleep start-sleep wait wait-process wait-job"
	lookers  wordList = "cat tail head grep rg jq wc ls ps pgrep jobs lsof get-content get-process"
)

func activityOf(words []string) activity {
	if words = withoutAssignments(words); len(words) == 0 {
		return 0
	}
	name, args := strings.ToLower(words[0]), words[1:]
	switch {
	case glue.has(name), name == "git" && first(args) == "status":
		return 0
	case sleepers.has(name), name == "docker" && first(args) == "wait", name == "kubectl" && first(args) == "wait":
		return sleeps
	case (name == "gh" || name == "glab") && asksForStatus(args):
		return asksCI
	case lookers.has(name), name == "kill" && first(args) == "-0":
		return looks
	case (name == "docker" || name == "kubectl") && wordList("ps logs get").has(first(args)):
		return looks
	case name == "curl" && !anyHasPrefix(args, "-X", "-d", "--data", "--json", "-F", "-T", "-O"):
		return looks
	case name == "timeout", name == "env", name == "rtk":
		if wrapped, isWrapper := commandOf(words).unwrap(); isWrapper && len(wrapped) > 0 && len(wrapped) < len(words) {
			return activityOf(wrapped)
		}
	}
	return works
}

// statusEndpoint matches the paths of GitHub's API that say how far a run or a check is.
var statusEndpoint = regexp.MustCompile(`/(actions/(runs(/[^/]+(/jobs)?)?|jobs/[^/]+)|check-runs(/[^/]+)?|commits/[^/]+/status)(\?.*)?$`)

// asksForStatus reports whether the arguments of gh or glab ask how far CI is, and for no log or review.
func asksForStatus(args []string) bool {
	args = operands(args, repoOptions)
	if len(args) < 2 {
		return false
	}
	switch rest := args[1:]; args[0] + " " + first(operands(rest, repoOptions)) {
	case "pr checks", "run watch", "run list", "ci status", "ci list":
		return true
	case "run view":
		return !anyHasPrefix(rest, "--log")
	case "pr view":
		i := slices.IndexFunc(rest, func(arg string) bool { return strings.Contains(arg, "statusCheckRollup") })
		return i >= 0 && !containsAny(rest[i], "body", "comments", "eviews", "files") && !hasAny(rest, "--comments")
	default:
		return args[0] == "api" && !anyHasPrefix(rest, "-X", "--method") && slices.ContainsFunc(rest, statusEndpoint.MatchString)
	}
}
