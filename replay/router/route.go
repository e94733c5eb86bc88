package router

import "session-replay/categories"

// Route is the kinds of content that a call may return. Routes are comparable,
// and a text's output depends on nothing else. The zero value is for output of
// which nothing is known.
type Route struct{ kinds kind }

type kind uint16

const (
	// fileView is a file's own text, which the next edit has to match.
	fileView kind = 1 << iota
	// sourceLines are lines of files, in no recognisable form: search hits, or an
	// edit's echo. None may change.
	sourceLines
	searchHits
	pathList
	// patches may be fragments of a diff, cut off from its headers.
	patches
	logs
	// prose is what a model or a person wrote.
	prose
)

func (r Route) has(k kind) bool { return r.kinds&k != 0 }

var kindsOf = [...]kind{
	categories.Grep:            sourceLines | searchHits | pathList,
	categories.ShellSearch:     sourceLines | searchHits | pathList,
	categories.Glob:            pathList,
	categories.ShellListing:    pathList,
	categories.Edit:            sourceLines,
	categories.Write:           sourceLines,
	categories.Agent:           prose,
	categories.Todo:            prose,
	categories.ShellGit:        patches | pathList | logs,
	categories.ShellGH:         patches | pathList | logs,
	categories.ShellTest:       logs,
	categories.ShellLint:       logs | pathList,
	categories.ShellBuild:      logs,
	categories.ShellInstall:    logs,
	categories.ShellContainers: logs,
	categories.ShellRun:        logs | pathList,
	categories.ShellOther:      logs | patches | pathList,
}

// RouteFor returns the route for the output of a labelled call.
func RouteFor(label categories.Label) Route {
	if label.ShowsFile() {
		return Route{fileView}
	}
	if c := label.Category(); c != categories.ShellMixed && !label.Holds(categories.ShellSearch) {
		return Route{kindsOf[c]}
	}
	var r Route
	for c, kinds := range kindsOf {
		if label.Holds(categories.Category(c)) {
			r.kinds |= kinds &^ prose
		}
	}
	return r
}
