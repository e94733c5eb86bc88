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

// lowerFirst lets a title, which starts with an ASCII letter, follow a colon.
func lowerFirst(title string) string { return strings.ToLower(title[:1]) + title[1:] }

// upperFirst lets words that start with an ASCII letter open a sentence.
func upperFirst(words string) string {
	return strings.ToUpper(startOf(words, 1)) + words[min(1, len(words)):]
}

// itemLabel names an item. The project, if one is given, follows it.
func itemLabel(kind categories.ItemKind, name, project string) label {
	return label{name: itemTitle(kind, name), project: Printable(project)}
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
