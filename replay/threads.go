package replay

import (
	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/internal/requests"
)

// threadBuilder follows a trace's moves, and keeps its requests for the analyses
// that take them whole.
type threadBuilder struct {
	*requests.Thread
	analysis *requests.Builder
	// held counts the results that a request has carried and that are still there.
	held     int
	entering []requests.Result
	// continues is set once the context has had a request.
	continues, rewound bool
}

func newThreadBuilder(t *trace, analysis *requests.Builder) *threadBuilder {
	var made, results int
	for _, s := range t.steps {
		made, results = made+toInt(s.request() != nil), results+toInt(s.result() != nil)
	}
	thread := &requests.Thread{
		Agent: t.file.Agent, Project: t.file.Project, Requests: make([]requests.Request, 0, made), Results: make([]requests.Result, 0, results),
	}
	if t.thread != "" {
		thread.Kind = requests.Subagent
	}
	analysis.Start(thread)
	return &threadBuilder{Thread: thread, analysis: analysis}
}

func (b *threadBuilder) enter(r *result) {
	entry := requests.Result{Tokens: r.tokens, After: r.after, Overlap: r.overlap, Numbers: r.numbers, IsShell: r.category >= categories.ShellGit}
	if r.trial != nil && len(r.trial.outcomes) > 1 {
		entry.Outside = int32(len(b.Outside))
		for _, o := range r.trial.outcomes[1:] {
			b.Outside = append(b.Outside, o.after)
		}
	}
	b.entering = append(b.entering, entry)
}

func (b *threadBuilder) leave() {
	if n := len(b.entering); n > 0 {
		b.entering = b.entering[:n-1]
	} else {
		b.held, b.rewound = b.held-1, true
	}
}

func (b *threadBuilder) restart() { b.continues = false }

// send adds one pass of a request. Nth counts its passes from 0.
func (b *threadBuilder) send(m move, p pass, nth int, carriage cost.Carriage) {
	if p.usage.Prompt() == 0 {
		return
	}
	r := m.step.request()
	content := r.content
	if nth > 0 {
		content = requests.Content{}
	}
	b.analysis.Add(&requests.Sent{
		ID: m.step.id.Short() + uint64(nth), Usage: p.usage, Model: p.model.price, Terms: p.terms, Scale: p.model.scale,
		Flags: requests.Flags{
			Owned: m.owns, Chosen: m.counts, Counts: m.counts && p.model.price != nil,
			Starts: !b.continues, Summarises: r.compacts, Rewound: b.rewound && b.continues, Finished: r.stopped,
		},
		Kept: b.held, Entering: b.entering, Carriage: carriage, Content: content,
	})
	b.held, b.entering, b.continues, b.rewound = b.held+len(b.entering), b.entering[:0], true, false
}
