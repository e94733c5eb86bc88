package ledger

import (
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

const (
	// Often is how many times something has to happen to happen again and again.
	Often = 3
	// LargeFile is in counted tokens. It is about 400 lines of code.
	LargeFile = 4000
)

// Calls yields the index of each request that called tools, with the results that it got.
// It leaves out a request after which the context was compacted or rewound.
func (t *Thread) Calls(yield func(int, []Result) bool) {
	entered := 0
	for i := range t.Requests {
		r := &t.Requests[i]
		results := t.Results[entered : entered+int(r.Entering)]
		entered += len(results)
		if len(results) > 0 && i > 0 && !r.StartsContext && !r.Rewound && !yield(i-1, results) {
			return
		}
	}
}

// GetsInstructions reports whether a thread is sent the user's and the project's instructions.
func (l *Ledger) GetsInstructions(t *Thread) bool {
	return !slices.Contains(t.Agent.Info().Instructions.NotSentTo, l.Names.Name(t.Type))
}

// OnlyWait reports whether the calls of a request did nothing but wait.
func OnlyWait(results []Result) bool {
	return len(results) > 0 && !slices.ContainsFunc(results, func(r Result) bool { return !r.OnlyWaits() })
}

// IsNoisy reports whether a known flag would have made the result shorter.
func (r *Result) IsNoisy() bool { return r.Noise != categories.NoNoise }

// Repeats knows what happens again and again in a ledger. With OnlyWait and IsNoisy it tells
// the habits in the results of Thread.Calls, as far as each result IsMarked.
type Repeats struct {
	ledger     *Ledger
	mistakes   map[agentsMistake]int
	wholeReads map[projectsFile]int
}

type agentsMistake struct {
	agent   agents.ID
	mistake sessions.Mistake
}

type projectsFile struct{ project, name string }

// Repeats counts the mistakes and the whole reads of the requests that belong in the totals.
func (l *Ledger) Repeats() *Repeats {
	all := &Repeats{ledger: l, mistakes: map[agentsMistake]int{}, wholeReads: map[projectsFile]int{}}
	for _, t := range l.Threads {
		for i, results := range t.Calls {
			if !t.Requests[i].Counted() {
				continue
			}
			for j := range results {
				r := &results[j]
				if r.Mistake != sessions.NoMistake {
					all.mistakes[agentsMistake{t.Agent, r.Mistake}]++
				}
				if file, ok := all.largeWholeRead(t, r); ok {
					all.wholeReads[file]++
				}
			}
		}
	}
	return all
}

// IsFailure reports whether a result's call failed by a mistake that its agent makes often.
func (all *Repeats) IsFailure(t *Thread, r *Result) bool {
	// A SameError is at least the second of its kind.
	return r.Mistake == sessions.SameError && all.mistakes[agentsMistake{t.Agent, r.Mistake}] >= Often-1 ||
		r.Mistake != sessions.NoMistake && all.mistakes[agentsMistake{t.Agent, r.Mistake}] >= Often
}

// IsWholeRead reports whether a result is all of a large file that is often read whole.
func (all *Repeats) IsWholeRead(t *Thread, r *Result) bool {
	file, ok := all.largeWholeRead(t, r)
	return ok && all.wholeReads[file] >= Often
}

func (all *Repeats) largeWholeRead(t *Thread, r *Result) (projectsFile, bool) {
	if r.Tokens < LargeFile || !r.IsFileView() || r.OnlyWaits() {
		return projectsFile{}, false
	}
	items := all.ledger.Names.Subject(r.Subject).Items
	if len(items) != 1 || !items[0].ReadsWhole {
		return projectsFile{}, false
	}
	return all.fileOf(items[0], t, r.Session), true
}

// fileOf gives a file the same name in each worktree of its project.
func (all *Repeats) fileOf(item record.Item, t *Thread, session record.SessionID) projectsFile {
	project := all.ledger.Projects[session]
	return projectsFile{project, history.NameInProject(history.WithHome(item.Name, t.Project), project, t.Project)}
}
