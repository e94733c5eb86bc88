package profile

import (
	"cmp"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Session is how one session went. Its times are in RFC 3339, in the zone of the
// replay, or empty if they are unknown.
type Session struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Agent   agents.ID `json:"agent"`
	// Models has the most expensive first.
	Models   []string        `json:"models"`
	First    string          `json:"first"`
	Last     string          `json:"last"`
	Requests int64           `json:"requests" figure:"count"`
	Cost     summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if no request has a price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// ResponsesWithoutUsage are as in summary.Spend. Cost leaves them out.
	ResponsesWithoutUsage int64 `json:"responses_without_usage,omitzero" figure:"count"`
	// Threads has the main thread, if it made a request, and then each subagent in the
	// order in which they began.
	Threads []Thread `json:"threads"`
}

// Thread is the requests of a main thread or a subagent.
type Thread struct {
	Kind summary.ThreadKind `json:"kind"`
	// ID and Type describe a subagent. Type is empty if it is not recorded.
	ID       string    `json:"id,omitzero"`
	Type     string    `json:"type,omitzero"`
	Requests []Request `json:"requests"`
}

// Request is one prompt of a thread.
type Request struct {
	At     string          `json:"at"`
	Prompt int64           `json:"prompt_tokens" figure:"billed"`
	Cost   summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if the request has no price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// Pause is the seconds since the request before it.
	Pause int64 `json:"pause_seconds" figure:"count"`
	// Compacted is set on the first request after a compaction.
	Compacted bool `json:"compacted,omitzero"`
	// MissCost is what a cache miss cost beyond reading those tokens.
	Miss     summary.MissCause `json:"miss,omitzero"`
	MissCost summary.Dollars   `json:"miss_usd,omitzero" figure:"signed"`
	// Growth is how much larger the prompt is than the one before it in its context.
	Growth int64 `json:"growth_tokens,omitzero" figure:"billed"`
	// Largest is the largest item that entered with the request, with its Tokens and its
	// Cost for as long as it was carried from here. It is nil if nothing did.
	Largest *Item `json:"largest,omitzero"`
}

// Timeline is how one session went, in numbers alone. It has the threads and requests of a
// Session, without their names and times, so that a view which shows no names can have it.
type Timeline struct {
	// Threads has the main thread, if it made a request, and then each subagent in
	// the order in which they began.
	Threads []TimelineThread `json:"threads"`
	// Costliest is the results that cost most.
	Costliest []CostlyResult `json:"dearest_results"`
}

// TimelineThread is the requests of a main thread or a subagent.
type TimelineThread struct {
	Kind     summary.ThreadKind `json:"kind"`
	Requests []TimelineRequest  `json:"requests"`
}

// TimelineRequest is one prompt.
type TimelineRequest struct {
	Prompt int64 `json:"prompt_tokens" figure:"billed"`
	// OfLargest is Prompt as a share of its thread's largest.
	OfLargest float64         `json:"of_largest" figure:"ratio"`
	Cost      summary.Dollars `json:"cost_usd"`
	// CostUnknown is set if the request has no price.
	CostUnknown bool `json:"cost_unknown,omitzero"`
	// Compacted is set on the first request after a compaction.
	Compacted bool              `json:"compacted,omitzero"`
	Miss      summary.MissCause `json:"miss,omitzero"`
	// MissCost is what the miss cost beyond reading those tokens.
	MissCost summary.Dollars `json:"miss_usd,omitzero" figure:"signed"`
}

// CostlyResult is a result by its place: an index into Timeline.Threads, and the
// number, from 1, of that thread's first request to carry it.
type CostlyResult struct {
	Category categories.Category `json:"category"`
	Thread   int                 `json:"thread" figure:"setting"`
	Request  int                 `json:"request" figure:"setting"`
	Tokens   int64               `json:"tokens" figure:"count"`
	Cost     summary.Dollars     `json:"cost_usd"`
}

// costliestResults is how many results a timeline lists.
const costliestResults = 10

// modelName returns a model's id as a named report may show it.
func modelName(m *ledger.Model) string {
	if m.Price != nil {
		return cmp.Or(mask.Model(m.Price.ID), categories.UnknownName)
	}
	return cmp.Or(mask.Model(m.UnpricedID), categories.UnknownName)
}

// sessionSum adds up the counted requests of one session.
type sessionSum struct {
	extent
	cost                 summary.Dollars
	hasPrice             bool
	requests, unrecorded int64
	models               map[*ledger.Model]summary.Dollars
	threads              []*ledger.Thread
}

func (s *sessionSum) add(f *fact) {
	s.extent.add(f)
	s.cost += f.cost
	s.hasPrice = s.hasPrice || f.request.Billed
	s.requests += f.request.Count()
	if f.request.Role == sessions.Unrecorded {
		s.unrecorded++
	}
	if s.models == nil {
		s.models = map[*ledger.Model]summary.Dollars{}
	}
	if hasModel(f) {
		s.models[f.model] += f.cost
	}
	if len(s.threads) == 0 || s.threads[len(s.threads)-1] != f.thread {
		s.threads = append(s.threads, f.thread)
	}
}

// rankSessions adds up each session's requests, and returns the most expensive first.
func rankSessions(l *ledger.Ledger) []group[record.SessionID, sessionSum] {
	groups := groupBy[sessionSum](factsOf(l.Threads, countedRequests, unrecordedRequests), sessionOf)
	slices.SortFunc(groups, func(a, b group[record.SessionID, sessionSum]) int {
		return cmp.Or(cmp.Compare(b.sum.cost, a.sum.cost), cmp.Compare(a.key.Value(), b.key.Value()))
	})
	return groups
}

// describe returns the session without its Threads.
func (s *sessionSum) describe(l *ledger.Ledger, zone *time.Location) Session {
	return Session{
		ID:          s.first.session.Value(),
		Project:     l.Projects[s.first.session],
		Agent:       s.threads[0].Agent,
		Models:      rankByCost(s.models, modelName),
		First:       formatTime(s.first.at, zone, time.RFC3339),
		Last:        formatTime(s.last.at, zone, time.RFC3339),
		Requests:    s.requests,
		Cost:        s.cost,
		CostUnknown: !s.hasPrice,

		ResponsesWithoutUsage: s.unrecorded,
	}
}

func costliestSessions(l *ledger.Ledger, n *namer, zone *time.Location) []Session {
	groups := rankSessions(l)
	described := []Session{}
	for _, g := range groups[:min(len(groups), maxSessions)] {
		isOwn := func(r ledger.Request) bool { return r.Counted() && r.Session == g.key }
		session := g.sum.describe(l, zone)
		session.Threads = describeThreads(g.sum.threads, isOwn, n, zone)
		described = append(described, session)
	}
	return described
}

// arrangeThreads returns the threads that have one of a session's requests, as they are shown:
// the main thread first, and then each subagent in the order in which they began. A main
// thread that was resumed in another file is shown as one, so each has a list of parts.
func arrangeThreads(threads []*ledger.Thread, isOwn func(ledger.Request) bool) [][]*ledger.Thread {
	began := map[*ledger.Thread]record.Instant{}
	var own []*ledger.Thread
	for _, t := range threads {
		if i := slices.IndexFunc(t.Requests, isOwn); i >= 0 {
			began[t] = t.Requests[i].At
			own = append(own, t)
		}
	}
	slices.SortStableFunc(own, func(a, b *ledger.Thread) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(began[a], began[b]))
	})
	var shown [][]*ledger.Thread
	for _, t := range own {
		if t.Kind == summary.Subagent || len(shown) == 0 {
			shown = append(shown, nil)
		}
		shown[len(shown)-1] = append(shown[len(shown)-1], t)
	}
	return shown
}

func describeThreads(threads []*ledger.Thread, isOwn func(ledger.Request) bool, n *namer, zone *time.Location) []Thread {
	described := []Thread{}
	for _, parts := range arrangeThreads(threads, isOwn) {
		thread := Thread{Kind: parts[0].Kind, ID: parts[0].Name, Type: n.names.Name(parts[0].Type)}
		for _, t := range parts {
			largest := largestEntering(n, t)
			for i := range t.Requests {
				if isOwn(t.Requests[i]) {
					r := describeRequest(t, i)
					r.At = formatTime(t.Requests[i].At, zone, time.RFC3339)
					r.Largest = largest[i]
					thread.Requests = append(thread.Requests, r)
				}
			}
		}
		described = append(described, thread)
	}
	return described
}

// describeRequest returns the numbers of request i.
func describeRequest(t *ledger.Thread, i int) Request {
	r := &t.Requests[i]
	described := Request{
		Prompt:      r.Prompt(),
		Cost:        r.Cost(),
		CostUnknown: !r.Billed,
		Pause:       int64(t.Gap(i) / time.Second),
		Compacted:   r.StartsContext && i > 0,
		Miss:        r.Miss,
		MissCost:    t.MissCost(i),
	}
	if !r.StartsContext {
		described.Growth = max(0, r.Prompt()-t.Requests[i-1].Prompt())
	}
	return described
}

// enteringSum adds up what one item brought into one prompt.
type enteringSum struct{ figures }

func (e *enteringSum) add(s share) {
	e.tokens += s.entered
	e.cost += s.cost
	e.resultCost += s.resultCost
}

// largestEntering returns, for each request of a thread, the largest item that joined its prompt.
func largestEntering(n *namer, t *ledger.Thread) []*Item {
	type key struct {
		position int
		item     itemKey
	}
	entering := where(n.shares([]*ledger.Thread{t}), func(s share) bool { return s.entered > 0 })
	largest := make([]*Item, len(t.Requests))
	for _, g := range groupBy[enteringSum](entering, func(s share) key { return key{s.position, s.key} }) {
		item := g.sum.item(g.key.item)
		known := largest[g.key.position]
		if known == nil || cmp.Or(cmp.Compare(known.Tokens, item.Tokens), cmp.Compare(item.Kind, known.Kind), cmp.Compare(item.Name, known.Name)) < 0 {
			largest[g.key.position] = &item
		}
	}
	return largest
}

// threadPlace is where a ledger's thread is in a timeline.
type threadPlace struct {
	thread int
	// requests has, for each of its requests, the number of the next one that is shown.
	requests []int32
}

// timelineOf returns the timeline of a ledger with one counted session, or nil if that
// has no request with a prompt.
func timelineOf(l *ledger.Ledger) *Timeline {
	var threads []TimelineThread
	places := map[*ledger.Thread]threadPlace{}
	for i, parts := range arrangeThreads(l.Threads, func(r ledger.Request) bool { return r.Counted() }) {
		thread := TimelineThread{Kind: parts[0].Kind}
		for _, t := range parts {
			places[t] = threadPlace{thread: i, requests: thread.addRequests(t)}
		}
		thread.setHeights()
		threads = append(threads, thread)
	}
	if len(threads) == 0 {
		return nil
	}
	return &Timeline{Threads: threads, Costliest: costliest(l, places)}
}

// addRequests appends a thread's counted requests, and returns threadPlace.requests.
func (shown *TimelineThread) addRequests(t *ledger.Thread) []int32 {
	numbers := make([]int32, len(t.Requests))
	shown.Requests = slices.Grow(shown.Requests, len(t.Requests))
	for i := range t.Requests {
		numbers[i] = int32(len(shown.Requests) + 1)
		if t.Requests[i].Counted() {
			r := describeRequest(t, i)
			shown.Requests = append(shown.Requests, TimelineRequest{
				Prompt:      r.Prompt,
				Cost:        r.Cost,
				CostUnknown: r.CostUnknown,
				Compacted:   r.Compacted,
				Miss:        r.Miss,
				MissCost:    r.MissCost,
			})
		}
	}
	return numbers
}

func (shown *TimelineThread) setHeights() {
	var largest int64
	for _, r := range shown.Requests {
		largest = max(largest, r.Prompt)
	}
	for i, r := range shown.Requests {
		shown.Requests[i].OfLargest = summary.Ratio(float64(r.Prompt) / float64(largest))
	}
}

// resultSum adds up the items of one result, which has several if it entered a context again.
type resultSum struct {
	cost summary.Dollars
	// These are of its first item.
	result   *ledger.Result
	thread   *ledger.Thread
	position int
}

func (s *resultSum) add(f *fact) {
	if s.result == nil {
		*s = resultSum{result: f.result, thread: f.thread, position: f.position}
	}
	s.cost += f.cost
}

// costliest returns the results that cost most.
func costliest(l *ledger.Ledger, places map[*ledger.Thread]threadPlace) []CostlyResult {
	groups := groupBy[resultSum](factsOf(l.Threads, resultItems), func(f *fact) uint32 { return f.result.Serial })
	results := make([]CostlyResult, len(groups))
	for i, g := range groups {
		place := places[g.sum.thread]
		results[i] = CostlyResult{
			Category: g.sum.result.Category,
			Thread:   place.thread,
			Request:  int(place.requests[g.sum.position]),
			Tokens:   int64(g.sum.result.Tokens),
			Cost:     g.sum.cost,
		}
	}
	slices.SortStableFunc(results, func(a, b CostlyResult) int {
		return cmp.Or(
			cmp.Compare(b.Cost, a.Cost),
			cmp.Compare(a.Thread, b.Thread),
			cmp.Compare(a.Request, b.Request),
			cmp.Compare(a.Category, b.Category),
		)
	})
	return slices.Clone(results[:min(len(results), costliestResults)])
}
