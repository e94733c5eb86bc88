package replay

import (
	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay/internal/requests"
)

// threadBuilder follows a trace's moves, and keeps its requests for the analyses
// that take them whole.
type threadBuilder struct {
	requests.Thread
	// held counts the results that a request has carried and that are still there.
	held     int
	entering []requests.Result
	// continues is set once the context has had a request.
	continues, rewound bool
}

func newThreadBuilder(t *trace) *threadBuilder {
	b := &threadBuilder{Thread: requests.Thread{Agent: t.file.Agent, Project: t.file.Project}}
	if t.thread != "" {
		b.Kind = requests.Subagent
	}
	return b
}

func (b *threadBuilder) enter(r *result) {
	after := []int{r.after}
	if r.trial != nil {
		for _, o := range r.trial.outcomes[1:] {
			after = append(after, o.after)
		}
	}
	b.entering = append(b.entering, requests.Result{
		Tokens: r.tokens, After: after, Overlap: r.overlap, Numbers: r.numbers, IsShell: r.category >= categories.ShellGit,
	})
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
	r := m.step.request
	content := &r.content
	if nth > 0 {
		content = new(requests.Content)
	}
	b.Requests = append(b.Requests, requests.Request{
		ID: m.step.id.Short() + uint64(nth), Usage: p.usage, Model: p.model.price, Terms: p.terms, Scale: p.model.scale,
		Owned: m.owns, Chosen: m.counts, Counts: m.counts && p.model.price != nil,
		Starts: !b.continues, Summarises: r.Compacts, Rewound: b.rewound && b.continues, Finished: r.Stopped,
		Kept: b.held, Entering: b.entering, Carriage: carriage, Content: content,
	})
	b.held, b.entering, b.continues, b.rewound = b.held+len(b.entering), nil, true, false
}
