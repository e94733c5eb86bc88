package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"

	"session-replay/categories"
	"session-replay/sessions/agents"
)

// Printable replaces each character of a name that a terminal might act on with "?".
func Printable(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, name)
}

// Cut fits a name to some columns. A path keeps its end, and anything else its start.
func Cut(name string, width int) string {
	if text.LongestLineLen(name) <= width {
		return name
	}
	runes := []rune(name)
	isPath := strings.ContainsAny(name, `/\`)
	if isPath {
		slices.Reverse(runes)
	}
	const mark = "..."
	n := 0
	for used := len(mark); n < len(runes) && used+text.RuneWidth(runes[n]) <= width; n++ {
		used += text.RuneWidth(runes[n])
	}
	runes = append(runes[:n], []rune(mark)...)
	if isPath {
		slices.Reverse(runes)
	}
	return string(runes)
}

// lowerFirst lets a title, which starts with an ASCII letter, follow a colon.
func lowerFirst(title string) string { return strings.ToLower(title[:1]) + title[1:] }

// label is a name in a table that is never cut so that it could be mistaken.
type label struct {
	// suffix is empty, or starts with a space.
	name, suffix string
	// isPath lets the name lose the start of its folders.
	isPath bool
}

// itemLabel names an item. The project, if one is given, follows it.
func itemLabel(kind categories.ItemKind, name, project string) *label {
	l := &label{name: Printable(name), isPath: kind.IsPerProject()}
	if project != "" {
		l.suffix = " (" + Printable(project) + ")"
	}
	return l
}

// breakLabels returns the lines of each label, in a column of some width. A path that is too
// long loses its first folders, if what is left tells it from the other labels. Any other
// name stays whole, on as many lines as it needs.
func breakLabels(labels []label, width int) [][]string {
	names := make([]string, len(labels))
	uses := map[string]int{}
	for i, l := range labels {
		names[i] = l.shortName(width)
		uses[names[i]+l.suffix]++
	}
	lines := make([][]string, len(labels))
	for i, l := range labels {
		name := names[i]
		if uses[name+l.suffix] > 1 {
			name = l.name
		}
		lines[i] = breakLine(name, width)
		last := &lines[i][len(lines[i])-1]
		if l.suffix == "" || text.StringWidth(*last+l.suffix) <= width {
			*last += l.suffix
		} else {
			lines[i] = append(lines[i], breakLine(" "+l.suffix, width)...)
		}
	}
	return lines
}

// shortName leaves room for the suffix, if dropping folders can make that room.
func (l label) shortName(width int) string {
	if !l.isPath {
		return l.name
	}
	name := dropFolders(l.name, width-text.StringWidth(l.suffix))
	if text.StringWidth(name+l.suffix) <= width {
		return name
	}
	return dropFolders(l.name, width)
}

// dropFolders shortens a path from its start, until it fits or has no folder left.
func dropFolders(path string, width int) string {
	const mark = ".../"
	shown := path
	for rest := path; text.StringWidth(shown) > width; {
		var hasFolder bool
		_, rest, hasFolder = strings.Cut(rest, "/")
		if !hasFolder {
			break
		}
		if len(mark+rest) < len(path) {
			shown = mark + rest
		}
	}
	return shown
}

// breakLine divides a text into lines, after a space or a slash where it can. All but the first are indented.
func breakLine(s string, width int) []string {
	var lines []string
	indent := ""
	for {
		end := endOfLine(s, width-len(indent))
		lines = append(lines, indent+strings.TrimRight(s[:end], " "))
		if end == len(s) {
			return lines
		}
		s = s[end:]
		indent = "  "
	}
}

// endOfLine returns how many bytes of a text go on its first line. That is at least one character.
func endOfLine(s string, width int) int {
	used, lastBreak := 0, 0
	for i, r := range s {
		used += text.RuneWidth(r)
		switch {
		case used <= width || i == 0:
		case r == ' ':
			return i + 1
		case lastBreak > 0:
			return lastBreak
		default:
			return i
		}
		if i > 0 && (r == ' ' || r == '/') {
			lastBreak = i + 1
		}
	}
	return len(s)
}

// shortNames has a short form of each project's path, session's id and account's folder in a
// report. No two are the same.
type shortNames struct{ projects, sessions, accounts map[string]string }

func (n shortNames) project(path string) string {
	return cmp.Or(strings.TrimRight(n.projects[path], `/\`), path)
}

func (n shortNames) session(id string) string { return cmp.Or(n.sessions[id], id) }

// account names an agent, with the folder of any account but its default one.
func (n shortNames) account(agent agents.ID, folder string) string {
	if folder == "" {
		return agent.Info().Title
	}
	return agent.Info().Title + " (" + Printable(n.accounts[folder]) + ")"
}

// shortPaths returns for each path its last folders, as few as tell it from the others. They
// include a letter, since a folder such as "2" would look like a count.
func shortPaths(paths []string) map[string]string {
	return shortestForms(paths, endsOf, func(_, end string) bool { return strings.ContainsFunc(end, unicode.IsLetter) })
}

// shortIDs returns for each id a start that none of the others has. It leaves a short id whole.
func shortIDs(ids []string) map[string]string {
	const longestKeptWhole = 20
	return shortestForms(ids, startsOf, func(id, _ string) bool { return text.StringWidth(id) > longestKeptWhole })
}

// shortestForms returns for each name the first of its forms that will do and that no other name
// has, or else the name itself. A name may be given several times.
func shortestForms(names []string, formsOf func(string) []string, willDo func(name, form string) bool) map[string]string {
	short := map[string]string{}
	for _, name := range names {
		short[name] = name
	}
	uses := map[string]int{}
	for name := range short {
		for _, form := range formsOf(name) {
			uses[form]++
		}
	}
	for name := range short {
		forms := formsOf(name)
		if i := slices.IndexFunc(forms, func(form string) bool { return uses[form] == 1 && willDo(name, form) }); i >= 0 {
			short[name] = forms[i]
		}
	}
	return short
}

// endsOf returns a path's last name, then its last two, and so on up to all of it.
func endsOf(path string) []string {
	var ends []string
	for i := len(path) - 2; i >= 0; i-- {
		if path[i] == '/' || path[i] == '\\' {
			ends = append(ends, path[i+1:])
		}
	}
	return append(ends, path)
}

// startsOf returns the starts of an id at which the groups of a UUID end.
func startsOf(id string) []string {
	runes := []rune(id)
	var starts []string
	for _, length := range []int{8, 13, 18, 23} {
		if length <= len(runes) {
			starts = append(starts, string(runes[:length]))
		}
	}
	return starts
}
