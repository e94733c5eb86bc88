package ledger

import (
	"math"
	"slices"
	"sort"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// addition is one source's part of what a prompt grew by, in counted tokens.
type addition struct {
	tokens float64
	// request is the index of the request whose prompt grew.
	request int32
	source  summary.Source
	// isStartup is set on the start-up prompt that a context opens with.
	isStartup bool
}

// layerStack follows what a thread's prompts hold besides results, in order and in counted tokens.
// Each request that makes the prompt grow adds a layer, and a prompt that shrinks loses its newest
// part. A charge takes time logarithmic in the number of layers.
type layerStack struct {
	thread *Thread
	// visit is given the items of each layer that leaves and has cost something.
	visit  func(Item)
	layers []layer
	// pending is the thread's growth that is in no layer yet.
	pending []addition
}

type layer struct {
	// start and end are its place in the stack.
	start, end float64
	// parts is what it was made of when it was added.
	parts []addition
	// dollars is what it has cost, apart from owed.
	dollars float64
	// owed is a price per token that this layer and all below it have been charged.
	owed float64
}

// sizeBesideResults returns, in counted tokens, how much of a request's prompt is not results.
func (r *Request) sizeBesideResults(results cost.Carriage) float64 {
	return max(0, float64(r.Prompt())-results.Held) / r.Scale
}

// startupEnd returns where the start-up prompt ends in a context's first prompt of that size.
func (r *Request) startupEnd(size float64) float64 { return min(size, r.Startup/r.Scale) }

// send moves on to the prompt of request i, and charges all in it but the results.
func (s *layerStack) send(i int, results cost.Carriage) {
	r := &s.thread.Requests[i]
	size := r.sizeBesideResults(results)
	if r.StartsContext {
		s.keep(0)
		s.push(i, 0, r.startupEnd(size))
	}
	if end := s.layers[len(s.layers)-1].end; size > end {
		s.push(i, end, size)
	} else {
		s.shrinkTo(size)
	}
	freshPrice := r.Rates.FreshRate(&r.Usage) * r.Scale / 1e6
	readPrice := r.Rates.CacheRead * r.Scale / 1e6
	readEnd := max(0, float64(r.Usage.CacheRead)-results.HeldRead) / r.Scale
	s.chargeUpTo(size, freshPrice)
	s.chargeUpTo(readEnd, readPrice-freshPrice)
}

// push adds a layer of what a request's prompt grew by. A context's lowest is its start-up prompt.
func (s *layerStack) push(request int, start, end float64) {
	isStartup := len(s.layers) == 0
	count := slices.IndexFunc(s.pending, func(a addition) bool { return int(a.request) != request || a.isStartup != isStartup })
	if count < 0 {
		count = len(s.pending)
	}
	s.layers = append(s.layers, layer{start: start, end: end, parts: s.pending[:count]})
	s.pending = s.pending[count:]
}

// indexOf returns the layer that a place is in. Beyond the end it is the last one.
func (s *layerStack) indexOf(place float64) int {
	return sort.Search(len(s.layers)-1, func(i int) bool { return s.layers[i].end >= place })
}

// chargeUpTo charges a price for each token before a place.
func (s *layerStack) chargeUpTo(place, price float64) {
	i := s.indexOf(place)
	l := &s.layers[i]
	l.dollars += price * (min(place, l.end) - l.start)
	if i > 0 {
		s.layers[i-1].owed += price
	}
}

// shrinkTo cuts the stack at a place.
func (s *layerStack) shrinkTo(end float64) {
	i := s.indexOf(end)
	s.keep(i + 1)
	top := &s.layers[i]
	top.dollars += top.owed * (top.end - end)
	top.end = end
}

// keep takes out all but the lowest layers, the newest first.
func (s *layerStack) keep(count int) {
	for i := len(s.layers) - 1; i >= count; i-- {
		top := &s.layers[i]
		top.dollars += top.owed * (top.end - top.start)
		if i > 0 {
			s.layers[i-1].owed += top.owed
		}
		if top.dollars != 0 {
			s.visitParts(top)
		}
	}
	s.layers = s.layers[:count]
}

// visitParts shares what a layer cost among its sources, by their size.
func (s *layerStack) visitParts(l *layer) {
	total := 0.0
	for _, part := range l.parts {
		total += part.tokens
	}
	for _, part := range l.parts {
		whole := min(math.Ceil(part.tokens), math.MaxInt32)
		s.visit(Item{
			Source:        part.source,
			Tokens:        int64(whole),
			PricePerToken: l.dollars * (part.tokens / total) / whole,
			Request:       &s.thread.Requests[part.request].Billing,
			Position:      int(part.request),
			IsStartup:     part.isStartup,
		})
	}
}
