package profile

import (
	"cmp"
	"time"

	"session-replay/replay/internal/record"
)

// longPause is the longest time without a request after which a rise is still the sessions'.
const longPause = 30 * time.Minute

// rises is how a window's percentage came about.
type rises struct {
	from, to, elsewhere float64
	bySession           map[record.SessionID]float64
}

// shareRises gives each rise of a window to the requests since the last one. A reading
// below an earlier one is stale, since sessions that run side by side record out of order.
func shareRises(w *window) rises {
	first := w.readings[0]
	r := rises{from: first.UsedPercent, to: first.UsedPercent, elsewhere: first.UsedPercent, bySession: map[record.SessionID]float64{}}
	// The requests from shared on have had no share yet, and those from made on are still to come.
	shared, made := 0, 0
	for i, reading := range w.readings {
		start := made
		for made < len(w.requests) && w.requests[made].At <= reading.At {
			made++
		}
		since := w.readings[max(0, i-1)].At
		if made == start && made > 0 {
			since = w.requests[made-1].At
		}
		paused := hasLongPause(since, w.requests[start:made], reading.At)

		rise := max(0, reading.UsedPercent-r.to)
		r.to += rise
		switch {
		case i == 0 || paused || made == 0:
			r.elsewhere += rise
			shared = made
		case rise > 0:
			// A percentage can be recorded some time after the request that moved it.
			r.share(rise, w.requests[min(shared, made-1):made])
			shared = made
		}
	}
	return r
}

// hasLongPause reports whether the requests between two times leave a long pause.
func hasLongPause(from record.Instant, requests []*request, to record.Instant) bool {
	for _, r := range requests {
		if r.At-from > span(longPause) {
			return true
		}
		from = r.At
	}
	return to-from > span(longPause)
}

// share divides a rise among some requests by their list price. The tokens of one without a
// price count as much as the others' do on average.
func (r *rises) share(rise float64, requests []*request) {
	tokensOf := func(q *request) float64 { return float64(max(1, q.Prompt()+q.Usage.Output)) }
	var pricedTokens float64
	for _, q := range requests {
		if q.cost > 0 {
			pricedTokens += tokensOf(q)
		}
	}
	perToken := 1.0
	if pricedTokens > 0 {
		perToken = float64(costOf(requests)) / pricedTokens
	}
	weigh := func(q *request) float64 { return cmp.Or(float64(q.cost), perToken*tokensOf(q)) }
	total := 0.0
	for _, q := range requests {
		total += weigh(q)
	}
	for _, q := range requests {
		r.bySession[q.Session] += rise * weigh(q) / total
	}
}
