package profile

import (
	"cmp"
	"math"
	"slices"
	"time"

	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
)

// longPause is the time without a request from which a rise may have come from outside.
const longPause = 30 * time.Minute

// full is the percentage of a window that is used up, and rounding is the step of most readings.
const full, rounding = 100, 1

// rise is a step from a window's highest reading so far to a higher one. A lower reading is
// stale, since sessions that run side by side record out of order.
type rise struct {
	at       record.Instant
	from, to float64
	// requests are those since the last rise. If there were none it has the last one before, and
	// isRepeat is set: a percentage can be recorded some time after the request that moved it.
	// Those past a limit are left out, unless there are no others.
	requests []*windowRequest
	isRepeat bool
	// isFirst is set on the window's first reading, and afterPause if a long pause lies
	// between this rise and the last.
	isFirst, afterPause bool
	// stoodStill is set if several requests before that pause did not move the percentage.
	stoodStill bool
	// outside is the part that the requests do not account for.
	outside float64
	// isUnjudged is set if that is all of it only because no rise tells yet what a percent costs.
	isUnjudged bool
	// isTooSteep is set if the requests ran without a pause, and yet cost far too little.
	isTooSteep bool
}

func (r rise) size() float64 { return r.to - r.from }

func (r rise) weight() (sum float64) {
	for _, q := range r.requests {
		sum += q.weight
	}
	return sum
}

func (r rise) isPastLimit() bool { return len(r.requests) > 0 && r.requests[0].isPastLimit }

// isWhole reports whether both ends of the rise are known. A percentage stops when it is full.
func (r rise) isWhole() bool { return !r.isFirst && r.to < full }

// used returns the window's highest reading.
func (w *window) used() float64 { return w.usedAt(math.MaxInt64) }

// usedAt returns the highest reading up to some time.
func (w *window) usedAt(at record.Instant) (percent float64) {
	for _, r := range w.rises {
		if r.at <= at {
			percent = r.to
		}
	}
	return percent
}

// findRises gives each recorded window its rises, and settles how much of each came from outside.
func (s *subscription) findRises() {
	weigh(s.requests)
	for _, w := range s.windows {
		w.markPastLimit()
	}
	ofSeries := map[series][]rise{}
	for _, w := range s.windows {
		w.listRises()
		ofSeries[w.series] = append(ofSeries[w.series], w.rises...)
	}
	usual := map[series]float64{}
	for key, rises := range ofSeries {
		usual[key] = usualWeight(rises, 1)
	}
	for _, w := range s.windows {
		const fewestOfItsOwn = 3
		perPercent := cmp.Or(usualWeight(w.rises, fewestOfItsOwn), usual[w.series])
		for i := range w.rises {
			w.rises[i].judge(perPercent)
		}
	}
}

// weigh sets the weights. The tokens of a request without a price count as much as the others'
// do on average.
func weigh(requests []*windowRequest) {
	tokensOf := func(q *windowRequest) float64 { return float64(max(1, q.Prompt()+q.Usage.Output)) }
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
	for _, q := range requests {
		q.weight = cmp.Or(float64(q.cost), perToken*tokensOf(q))
	}
}

// markPastLimit marks the requests that came after the window's first full reading.
func (w *window) markPastLimit() {
	if i := slices.IndexFunc(w.readings, func(e history.LimitEvent) bool { return e.UsedPercent >= full }); i >= 0 {
		for _, q := range w.requestsAfter(w.readings[i].At) {
			q.isPastLimit = true
		}
	}
}

func (w *window) requestsAfter(at record.Instant) []*windowRequest {
	return w.requests[len(requestsUntil(w.requests, at)):]
}

func withinLimits(requests []*windowRequest) []*windowRequest {
	return slices.DeleteFunc(slices.Clone(requests), func(q *windowRequest) bool { return q.isPastLimit })
}

func (w *window) listRises() {
	const several = 3
	// The requests from shared on are in no rise yet.
	shared := 0
	var last rise
	for i, reading := range w.readings {
		if i > 0 && reading.UsedPercent <= last.to {
			continue
		}
		made := len(requestsUntil(w.requests, reading.At))
		r := rise{at: reading.At, from: last.to, to: reading.UsedPercent, isFirst: i == 0, isRepeat: made == shared}
		r.requests = w.requests[max(0, min(shared, made-1)):made]
		if r.isFirst {
			r.requests = w.firstRequests(made, r.to)
		}
		since := last.at
		if len(r.requests) > 0 && (r.isFirst || r.isRepeat) {
			since = r.requests[0].At
		}
		before, isPaused := firstLongPause(since, r.requests, r.at)
		r.afterPause = isPaused
		r.stoodStill = len(withinLimits(r.requests[:before])) >= several
		if within := withinLimits(r.requests); len(within) > 0 {
			r.requests = within
		}
		w.rises = append(w.rises, r)
		last = r
		// A reading of nothing has counted no request yet.
		if r.to > 0 {
			shared = made
		}
	}
}

// firstRequests returns the requests that may have made the first reading, given how many came before it.
func (w *window) firstRequests(made int, percent float64) []*windowRequest {
	beganWithFirst := len(w.requests) > 0 && w.requests[0].At-w.start <= span(longPause)
	switch {
	case beganWithFirst && made == 0 && percent <= rounding:
		return w.requests[:1] // A client can record a reading before the request that it came with.
	case !beganWithFirst && made == 1:
		return nil // Something else began the window.
	}
	return w.requests[:made]
}

// firstLongPause reports whether the requests between two times leave a long pause, and counts
// those before it.
func firstLongPause(from record.Instant, requests []*windowRequest, to record.Instant) (before int, found bool) {
	for i, r := range requests {
		if r.At-from > span(longPause) {
			return i, true
		}
		from = max(from, r.At)
	}
	return len(requests), to-from > span(longPause)
}

// usualWeight returns the weight that one percent usually stands for, or zero if too few rises
// tell. Those without a pause tell best. A client that records once a turn may leave none.
func usualWeight(rises []rise, fewest int) float64 {
	var unbroken, late []rise
	for _, r := range rises {
		switch {
		case r.isFirst || r.isRepeat || r.isPastLimit():
		case !r.afterPause:
			unbroken = append(unbroken, r)
		case r.stoodStill:
			late = append(late, r)
		}
	}
	telling := unbroken
	if len(telling) < fewest {
		telling = append(telling, late...)
	}
	if len(telling) < fewest {
		return 0
	}
	return medianWeight(telling)
}

// medianWeight is the median weight of a percent, in which each rise counts by its own weight.
// Use from outside brings no weight with it, and so hardly moves it.
func medianWeight(rises []rise) float64 {
	perPercent := func(r rise) float64 { return r.weight() / r.size() }
	slices.SortFunc(rises, func(a, b rise) int { return cmp.Compare(perPercent(a), perPercent(b)) })
	half := 0.0
	for _, r := range rises {
		half += r.weight() / 2
	}
	for _, r := range rises {
		if half -= r.weight(); half <= 0 {
			return perPercent(r)
		}
	}
	return 0
}

// judge compares a rise with what its requests would usually use. After a pause, they keep all of
// a rise that is near that, since it was only recorded late. Of a greater one they get the usual.
func (r *rise) judge(perPercent float64) {
	// A limit does not weigh tokens as list prices do.
	const near, far = 1.5, 4
	expected := 0.0
	if perPercent > 0 && !r.isPastLimit() {
		expected = r.weight() / perPercent
	}
	switch {
	case len(r.requests) == 0:
		r.outside = r.size()
	case !r.isFirst && !r.afterPause:
		r.isTooSteep = perPercent > 0 && r.size() > far*(expected+rounding)
	case r.size() > near*expected+rounding:
		r.outside = r.size() - math.Round(expected)
		r.isUnjudged = perPercent == 0 && !r.isPastLimit()
	}
}

// shareRises divides each rise among its requests by their weight, but for what came from outside.
func (w *window) shareRises() (bySession map[record.SessionID]float64, outside float64) {
	bySession = map[record.SessionID]float64{}
	for _, r := range w.rises {
		outside += r.outside
		total := r.weight()
		for _, q := range r.requests {
			bySession[q.Session] += (r.size() - r.outside) * q.weight / total
		}
	}
	return bySession, outside
}
