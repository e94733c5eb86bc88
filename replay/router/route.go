package router

import (
	"bytes"

	"session-replay/categories"
	"session-replay/sessions/agents"
)

// Route is the kinds of content that a call may return. Routes are comparable.
// The zero value is for output of which nothing is known. Its kind is then
// guessed from its first lines, and none of it is cut.
type Route struct {
	kinds kind
	// above and below are lines between which all of the output's file views lie.
	above, below string
}

type kind uint16

const (
	// fileView is what may be a file's own text, which the next edit has to match.
	fileView kind = 1 << iota
	// sourceLines are lines of files, in no recognisable form. None may change.
	sourceLines
	searchHits
	editEcho
	pathList
	// patches may be fragments of a diff, cut off from its headers.
	patches
	logs
	// checks are tests or the steps of a job.
	checks
	// data is what a server or another tool answered.
	data
	// prose is what a model or a person wrote.
	prose
	// filtered is what the caller searched for or picked out. None of it is cut.
	filtered

	anyOutput = logs | patches | pathList | data
)

func (r Route) has(k kind) bool { return r.kinds&k != 0 }

// isOnlyLogs reports whether the output is a log, with no lines of files among it.
func (r Route) isOnlyLogs() bool { return r.has(logs) && !r.has(sourceLines) }

var kindsOf = [...]kind{
	categories.Other:           data,
	categories.Grep:            sourceLines | searchHits | pathList | filtered,
	categories.Glob:            pathList,
	categories.Edit:            sourceLines | editEcho,
	categories.Write:           sourceLines | editEcho,
	categories.WebSearch:       data,
	categories.Agent:           prose,
	categories.Todo:            prose,
	categories.MCP:             data | pathList,
	categories.ShellGit:        patches | pathList | logs,
	categories.ShellGH:         patches | pathList | logs | checks | data,
	categories.ShellSearch:     sourceLines | searchHits | pathList,
	categories.ShellListing:    pathList,
	categories.ShellTest:       logs | checks,
	categories.ShellLint:       logs | pathList,
	categories.ShellBuild:      logs,
	categories.ShellInstall:    logs,
	categories.ShellContainers: logs,
	categories.ShellRun:        anyOutput,
	categories.ShellOther:      anyOutput,
}

// For returns the route for a call, given the agent's name for the tool and the
// shell command. Either may be empty.
func For(tool, command string) Route {
	if tool == "" && command == "" {
		return Route{}
	}
	return ForLabel(categories.Classify(agents.WithTool(tool), tool, command))
}

// ForLabel is For, for a call that has been classified already.
func ForLabel(label categories.Label) Route {
	var r Route
	c := label.Category()
	r.kinds = kindsOf[c]
	if c == categories.ShellMixed || label.Holds(categories.ShellSearch) {
		for family, kinds := range kindsOf {
			if label.Holds(categories.Category(family)) {
				r.kinds |= kinds &^ prose
			}
		}
	}
	if label.IsFiltered() {
		r.kinds |= filtered
	}
	if label.MayHoldFile() {
		r.kinds |= fileView
		r.above, r.below = label.Headings()
		if c != categories.ShellMixed || r.above+r.below == "" {
			return Route{kinds: fileView}
		}
	}
	return r
}

// refined returns the route for a text that may be of any kind. Numbered lines
// are a file view whatever printed them.
func (r Route) refined(text []byte) Route {
	if r.kinds != 0 && r.kinds&(data|fileView|sourceLines) != data {
		return r
	}
	lines, numbered, hits := 0, 0, 0
	for line := range bytes.Lines(text[:min(len(text), 4096)]) {
		lines++
		if isNumbered(line) {
			numbered++
		} else if end := pathEnd(line); end > 0 && numberEnd(line[end+1:], ':') > 0 && !reportsFailure(line) {
			hits++
		}
	}
	switch {
	case 2*numbered > lines:
		return Route{kinds: fileView}
	case r.kinds == 0 && 2*hits > lines:
		return Route{kinds: kindsOf[categories.Grep]}
	case r.kinds == 0:
		return Route{kinds: anyOutput | filtered}
	}
	return r
}

// isNumbered reports whether a line starts with its number, as cat -n prints it.
func isNumbered(line []byte) bool {
	line = bytes.TrimLeft(line, " ")
	return numberEnd(line, '\t') > 0 || numberEnd(line, "→"[0]) > 0
}

// viewSpan returns the part of text that may hold a file view. A heading is
// trusted only if it stands in the text once, on a line of its own.
func (r Route) viewSpan(text []byte) (start, end int) {
	find := func(heading string) int {
		if heading == "" || bytes.Count(text, []byte(heading)) != 1 {
			return -1
		}
		return bytes.Index(text, []byte("\n"+heading+"\n"))
	}
	start = max(find(r.above), 0)
	end = find(r.below)
	if end < start {
		return start, len(text)
	}
	return start, end + 1 + len(r.below) + 1
}
