package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// selection is the sessions that the filters keep. Everything is read first: a
// fork's copy is no new request merely because its parent was filtered out.
type selection struct {
	// kept is nil if every session is.
	kept             map[string]bool
	found            map[string]*sessionFacts
	matched, undated int
}

func (sel selection) has(session string) bool { return sel.kept == nil || sel.kept[session] }

// touches reports whether a file may hold something of a kept session.
func (sel selection) touches(f *file) bool {
	known := false
	for _, t := range f.traces {
		for _, s := range t.steps {
			if known = true; sel.has(s.session) {
				return true
			}
		}
	}
	return !known
}

// choose applies the filters, and marks the steps that count.
func choose(traces []*trace, opts Options) selection {
	dated := !opts.Since.IsZero() || !opts.Until.IsZero()
	inWindow := func(at time.Time) bool {
		return !dated || !at.IsZero() && !at.Before(opts.Since) && (opts.Until.IsZero() || at.Before(opts.Until))
	}
	found := describeSessions(traces, inWindow)
	names := slices.Collect(maps.Keys(found))
	if len(opts.Projects) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool { return !inProject(found[name].project, opts.Projects) })
	}
	if len(opts.Sessions) > 0 {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !slices.ContainsFunc(opts.Sessions, func(start string) bool { return name == start || found[start] == nil && strings.HasPrefix(name, start) })
		})
	}
	sel := selection{found: found, matched: len(names)}
	if opts.Limit > 0 {
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(found[b].active.Compare(found[a].active), cmp.Compare(a, b)) })
		names = names[:min(opts.Limit, len(names))]
	}
	if len(names) < len(found) {
		sel.kept = map[string]bool{}
		for _, name := range names {
			sel.kept[name] = true
		}
	}
	for _, t := range traces {
		for _, s := range t.steps {
			if s.owned && sel.has(s.session) {
				s.counted = inWindow(s.at)
				sel.undated += toInt(dated && s.at.IsZero() && s.marker == nil)
			}
		}
	}
	return sel
}

type sessionFacts struct {
	// project is the folder of the file that source is in: the main thread's
	// earliest, since a subagent may work elsewhere.
	project  string
	source   *step
	fromMain bool
	// active is the time of the last request or result within the dates.
	active time.Time
}

func describeSessions(traces []*trace, inWindow func(time.Time) bool) map[string]*sessionFacts {
	found := map[string]*sessionFacts{}
	for _, t := range traces {
		for _, s := range t.steps {
			if !s.owned || s.marker != nil {
				continue
			}
			facts, isMain := found[s.session], t.thread == ""
			if facts == nil {
				facts = new(sessionFacts)
				found[s.session] = facts
			}
			if facts.project == "" || t.file.Project != "" &&
				(isMain && !facts.fromMain || isMain == facts.fromMain && s.at.Before(facts.source.at)) {
				facts.project, facts.source, facts.fromMain = t.file.Project, s, isMain
			}
			if inWindow(s.at) && s.at.After(facts.active) {
				facts.active = s.at
			}
		}
	}
	return found
}

func inProject(folder string, parts []string) bool {
	fold := func(path string) string { return strings.ToLower(strings.ReplaceAll(path, `\`, "/")) }
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(fold(folder)+"/", fold(part)) })
}
