package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// selection is the sessions that the filters keep. Everything is read first: a
// fork's copy is no new request merely because its parent was filtered out.
type selection struct {
	// kept is nil if every session is.
	kept             map[string]bool
	found            map[string]*sessionFacts
	matched, undated int
}

func (sel selection) has(session name) bool { return sel.kept == nil || sel.kept[session.Value()] }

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
	since, until := instantOf(opts.Since), instantOf(opts.Until)
	inWindow := func(at instant) bool { return !dated || at != 0 && at >= since && (until == 0 || at < until) }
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
		slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(found[b].active, found[a].active), cmp.Compare(a, b)) })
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
				sel.undated += toInt(dated && s.at == 0 && s.marker() == nil)
			}
		}
	}
	return sel
}

type sessionFacts struct {
	// project is the folder of the main thread's earliest file, since a subagent
	// may work elsewhere.
	project  string
	started  instant
	fromMain bool
	// active is the time of the last request or result within the dates.
	active instant
}

func describeSessions(traces []*trace, inWindow func(instant) bool) map[string]*sessionFacts {
	found := map[string]*sessionFacts{}
	for _, t := range traces {
		for _, s := range t.steps {
			if !s.owned || s.marker() != nil {
				continue
			}
			facts, isMain := found[s.session.Value()], t.thread == ""
			if facts == nil {
				facts = new(sessionFacts)
				found[s.session.Value()] = facts
			}
			if facts.project == "" || t.file.Project != "" &&
				(isMain && !facts.fromMain || isMain == facts.fromMain && s.at < facts.started) {
				facts.project, facts.started, facts.fromMain = t.file.Project, s.at, isMain
			}
			if inWindow(s.at) && s.at > facts.active {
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
