package replay

import (
	"time"

	"session-replay/categories"
	"session-replay/replay/internal/overlap"
	"session-replay/replay/internal/requests"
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
}

// step is a request, a result, or a marker such as a compaction.
type step struct {
	// id is the same in every copy. It is zero for a marker that nobody owns.
	id      sessions.ID
	session string
	at      time.Time
	ordinal int64
	origin  sessions.Origin
	// counted is set on the owner's copy, if the filters keep it.
	owned, counted bool

	request *request
	result  *result
	marker  sessions.Body
}

type request struct {
	sessions.Request
	content requests.Content
}

type result struct {
	// numbers is the tokens of nine in ten line numbers, if it is a file view.
	tokens, after, numbers int
	overlap                overlap.Overlap
	// trial is nil unless names are measured.
	trial *trial
	// loggedID is the id by which the file's own markers name it.
	loggedID, call, issuer sessions.ID
	issuerVariant          sessions.Variant
	digest, gist           sessions.ID
	media                  int
	category               categories.Category
}

// size is the sum of a request's usage.
func (r *request) size() (tokens int64) {
	for _, pass := range r.Passes {
		tokens += pass.Usage.Prompt() + pass.Usage.Output
	}
	return tokens
}

// absorb takes in another account of the same request. The figures are those of
// the larger account, whole, since the others were written before it ended.
func (r *request) absorb(other *request) {
	if r.size() < other.size() || r.size() == other.size() && other.Compacts && !other.Detached {
		r.Passes, r.Tier, r.USOnly, r.WebSearches = other.Passes, other.Tier, other.USOnly, other.WebSearches
		r.Compacts = r.Compacts || other.Compacts && !other.Detached
	}
	r.Stopped = r.Stopped || other.Stopped
	r.Written = max(r.Written, other.Written)
	if other.Totals != (sessions.ID{}) {
		r.Totals = other.Totals
	}
}

// unfinished reports whether the recorded output is too small for the response:
// some clients log only the count at which the stream began.
func (r *request) unfinished() bool {
	var output int64
	for _, pass := range r.Passes {
		output += pass.Usage.Output
	}
	return !r.Stopped && r.Written > 200 && int64(r.Written) > 10*output
}

// tracer turns the events of one file into traces.
type tracer struct {
	file    *file
	meter   *meter
	threads map[string]*openThread
	tracker categories.Tracker
	calls   map[sessions.ID]categories.Pending
}

type openThread struct {
	*trace
	requests map[[2]sessions.ID]*request
	log      contentLog
	// names is nil unless they are measured.
	names *nameWatch
}

func readFile(reader *sessions.Reader, m *meter, source sessions.File) *file {
	f := &file{path: source.Path}
	t := tracer{file: f, meter: m, threads: map[string]*openThread{}, calls: map[sessions.ID]categories.Pending{}}
	f.Transcript, f.err = reader.Read(source, t.add)
	for _, thread := range t.threads {
		thread.log.endContext()
	}
	return f
}

func (t *tracer) add(e sessions.Event) {
	thread := t.threads[e.Thread]
	if thread == nil {
		thread = &openThread{trace: &trace{file: t.file, thread: e.Thread}, requests: map[[2]sessions.ID]*request{}}
		if t.threads[e.Thread] = thread; t.meter.memo.opts.Names {
			thread.names = new(nameWatch)
		}
		t.file.traces = append(t.file.traces, thread.trace)
	}
	s := step{session: e.Session, at: e.Time, ordinal: e.Ordinal, origin: e.Origin}
	switch body := e.Body.(type) {
	case sessions.Call:
		t.calls[body.ID] = t.tracker.Start(categories.Call{Tool: body.Tool, Command: body.Command, Script: body.Script, Handle: body.Handle})
		thread.names.call(body)
		thread.log.call(body)
		return
	case sessions.Content:
		thread.names.learn(body.Text, nil)
		thread.log.content(body)
		return
	case sessions.Schemas:
		thread.log.schemas = body.Sizes
		return
	case sessions.Request:
		key := [2]sessions.ID{body.ID, body.Variant.Prompt}
		if known := thread.requests[key]; known != nil {
			body.Written += known.Written
			known.absorb(&request{Request: body})
			return
		}
		s.id, s.request = body.ID, &request{Request: body}
		thread.requests[key] = s.request
		thread.log.request(&s.request.content)
		thread.names.request()
	case sessions.Result:
		origin := t.tracker.Finish(t.calls[body.Call], body.Text, body.Ran)
		s.id, s.result = body.ID, &result{
			loggedID: body.ID, call: body.Call, issuer: body.Issuer, issuerVariant: body.IssuerVariant,
			digest: body.Digest, gist: body.Gist, media: body.Media, category: origin.Category,
			overlap: thread.log.result(body),
		}
		t.meter.measure(s.result, origin, body)
		thread.names.result(s.result, body.Text)
	case sessions.Compaction:
		s.id, s.marker = body.ID, body
		thread.names.restart()
		thread.log.endContext()
	case sessions.Eviction, sessions.Rollback:
		s.marker = body
		thread.log.forget()
	case sessions.UnloggedCall:
		s.id, s.marker = body.ID, body
	default:
		s.marker = body
	}
	thread.steps = append(thread.steps, new(s))
}
