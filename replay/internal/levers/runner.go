package levers

import (
	"sync"

	"session-replay/replay/internal/requests"
)

// runner replays plans, up to jobs of them at once.
type runner struct {
	threads  []*requests.Thread
	jobs     int
	baseline func() Saving
	busy     chan struct{}
	running  sync.WaitGroup
}

func newRunner(threads []*requests.Thread, jobs int) *runner {
	r := &runner{threads: threads, jobs: max(jobs, 1), busy: make(chan struct{}, max(jobs, 1))}
	r.baseline = sync.OnceValue(func() Saving { return r.spent(plan{}) })
	return r
}

// spent returns what a plan would have spent, in place of a saving.
func (r *runner) spent(p plan) Saving {
	r.busy <- struct{}{}
	defer func() { <-r.busy }()
	replayer := replayer{plan: p}
	for _, t := range r.threads {
		replayer.thread(t)
	}
	return replayer.spent
}

// try works out a plan's saving by the time that wait returns.
func (r *runner) try(into *Saving, p plan) {
	r.running.Go(func() {
		*into = r.spent(p)
		for kind, spent := range into.ByKind {
			into.ByKind[kind] = r.baseline().ByKind[kind] - spent
		}
	})
}

func (r *runner) wait() { r.running.Wait() }
