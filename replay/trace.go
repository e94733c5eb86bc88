package replay

import (
	"math"
	"slices"
	"unique"

	"session-replay/categories"
	"session-replay/sessions"
)

// file is what is kept of a transcript: no text.
type file struct {
	sessions.Transcript
	path   string
	err    error
	traces []*trace
}

// trace is one file's account of one thread. Several traces can tell of the same
// request or result, and exactly one of them owns it.
type trace struct {
	file   *file
	thread string
	steps  []*step
	// base holds the history before this one's, up to file.Lineage.BaseEnd.
	base *trace
	// isBase is set if another trace has this one as its base.
	isBase bool
}

// tracer turns the events of one file after another into traces.
type tracer struct {
	reader   sessions.Reader
	meter    meter
	requests slab[request]
	results  slab[result]
	calls    *callLog
	usual    usual
	// session is the latest, which seldom changes.
	session name

	file    *file
	threads map[string]*openThread
	tracker categories.Tracker
}

type openThread struct {
	*trace
	requests map[sessions.ID]*request
	log      contentLog
	// names is nil unless they are measured.
	names *nameWatch
}

func (t *tracer) read(source sessions.File) *file {
	defer t.calls.clear()
	f := &file{path: source.Path}
	t.file, t.threads, t.tracker = f, map[string]*openThread{}, categories.Tracker{}
	f.Transcript, f.err = t.reader.Read(source, t.add)
	for _, thread := range t.threads {
		thread.log.endContext()
		thread.steps = slices.Clone(thread.steps) // with no room to spare
	}
	return f
}

func (t *tracer) add(e sessions.Event) {
	thread := t.threads[e.Thread]
	if thread == nil {
		thread = &openThread{trace: &trace{file: t.file, thread: e.Thread}, requests: map[sessions.ID]*request{}}
		if t.threads[e.Thread] = thread; t.meter.opts.Names {
			thread.names = new(nameWatch)
		}
		t.file.traces = append(t.file.traces, thread.trace)
	}
	var s *step
	switch body := e.Body.(type) {
	case sessions.Call:
		t.calls.open[body.ID] = new(t.tracker.Start(categories.Call{Tool: body.Tool, Command: body.Command, Script: body.Script, Handle: body.Handle}))
		thread.names.call(body)
		thread.log.call(body)
	case sessions.Content:
		thread.names.learn(body.Text, nil)
		thread.log.content(body)
	case sessions.Schemas:
		thread.log.schemas = body.Sizes
	case sessions.Request:
		s = t.request(thread, e.Session, &body)
	case sessions.Result:
		s = t.result(thread, &body)
	default:
		s = thread.mark(body)
	}
	if s != nil {
		if t.session == (name{}) || t.session.Value() != e.Session {
			t.session = unique.Make(e.Session)
		}
		s.session, s.at, s.ordinal, s.origin = t.session, instantOf(e.Time), uint32(min(e.Ordinal, math.MaxUint32)), e.Origin
		thread.steps = append(thread.steps, s)
	}
}

// request returns nil for another line of a request that the thread has had.
func (t *tracer) request(thread *openThread, session string, logged *sessions.Request) *step {
	r, key := t.usual.newRequest(logged, session), logged.ID
	if logged.Variant.Prompt != (sessions.ID{}) {
		key = key.Within(logged.Variant.Prompt)
	}
	if known := thread.requests[key]; known != nil {
		grow(&r.written, int(known.written))
		known.absorb(&r)
		return nil
	}
	both := t.requests.add(logged.ID, r)
	both.step.body, thread.requests[key] = &both.body, &both.body
	thread.log.request(&both.body.content)
	thread.names.request()
	return &both.step
}

func (t *tracer) result(thread *openThread, logged *sessions.Result) *step {
	origin := t.tracker.Finish(t.calls.answer(logged.Call), logged.Text, logged.Ran)
	both := t.results.add(logged.ID, newResult(logged, origin.Category, t.meter.opts.Names))
	both.step.body, both.body.overlap = &both.body, thread.log.result(logged)
	t.meter.measure(&both.body, origin, logged)
	thread.names.result(&both.body, logged.Text)
	return &both.step
}

func (thread *openThread) mark(body sessions.Body) *step {
	s := &step{body: &marker{body}}
	switch body := body.(type) {
	case sessions.Compaction:
		s.id = body.ID
		thread.names.restart()
		thread.log.endContext()
	case sessions.Eviction, sessions.Rollback:
		thread.log.forget()
	case sessions.UnloggedCall:
		s.id = body.ID
	}
	return s
}
