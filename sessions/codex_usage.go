package sessions

import "cmp"

// codexUsageState joins Codex's two streams of usage. Newer clients write a
// record for each request and then a token_count that repeats it; older ones
// write only the token_count, and repeat that too. One file can hold both.
type codexUsageState struct {
	// total stands for the last token_count's running totals.
	total ID
	// seen counts the requests by their totals, which can fall and recur.
	seen map[ID]int64
	// last is the latest request, and fromRecord whether a record gave it.
	last       Event
	fromRecord bool
	// unpaired is set until the other stream has repeated the latest request.
	unpaired bool
	// awaited is set from a tool call until the usage of the request that made
	// it, and stalled if a token_count has come meanwhile without that usage.
	awaited, stalled bool
	// searches counts the web searches since the last request.
	searches int64
}

// codexCounts is a usage object as logged, with fields that overlap.
type codexCounts struct{ input, cached, written, output, total value }

func scanCounts(v value) (c codexCounts) {
	s := scanner{b: v}
	for key := range s.members {
		switch string(key) {
		case "input_tokens":
			c.input = s.value()
		case "cached_input_tokens":
			c.cached = s.value()
		case "cache_write_input_tokens":
			c.written = s.value()
		case "output_tokens":
			c.output = s.value()
		case "total_tokens":
			c.total = s.value()
		}
	}
	return c
}

func (c codexCounts) usage() (Usage, bool) {
	n, ok := tokenCounts([6]value{c.input, c.cached, c.written, c.output})
	u := Usage{Input: n[0] - n[1] - n[2], CacheRead: n[1], CacheWrite5m: n[2], Output: n[3]}
	return u, ok && u.Input >= 0
}

func (c codexCounts) id() ID {
	var n [5]int64
	for i, v := range [...]value{c.input, c.cached, c.written, c.output, c.total} {
		n[i], _ = v.count(maxNumber)
	}
	return hashNumbers(n[:]...)
}

// repeats returns the latest request if the other stream now gives it again.
func (u *codexUsageState) repeats(usage Usage, isRecord bool) (Request, bool) {
	request, _ := u.last.Body.(Request)
	if !u.unpaired || u.fromRecord == isRecord || request.Passes[0].Usage != usage {
		return Request{}, false
	}
	u.unpaired = false
	return request, true
}

func (c *codexReader) record(p *codexPayload) bool {
	usage, ok := scanCounts(p.usage).usage()
	if !ok || !p.usage.isObject() {
		return false
	}
	if _, ok := c.usage.repeats(usage, true); ok {
		return true
	}
	id := p.responseID.id()
	if id == (ID{}) {
		id = c.numbered(hashID(p.usage))
	}
	e := c.request(Request{ID: id}, cmp.Or(p.model.text(), c.model), usage)
	if p.threadID.isSet() && !p.threadID.is(c.identity.thread) && c.identity.named {
		e.Origin = Inherited
	}
	c.bill(e, true)
	return true
}

func (c *codexReader) tokenCount(p *codexPayload) bool {
	u := &c.usage
	u.stalled = u.awaited
	var total, last value
	s := scanner{b: p.info}
	for key := range s.members {
		switch string(key) {
		case "total_token_usage":
			total = s.value()
		case "last_token_usage":
			last = s.value()
		}
	}
	if !last.isObject() {
		return true
	}
	counts := scanCounts(last)
	usage, ok := counts.usage()
	if !ok {
		return false
	}
	previous := u.total
	u.total = scanCounts(total).id()
	if usage == (Usage{}) || u.total == previous && total.isObject() {
		return true
	}
	totals := counts.id().Within(u.total)
	if request, ok := u.repeats(usage, false); ok {
		request.Totals = totals
		c.amend(request)
		return true
	}
	c.bill(c.request(Request{ID: c.numbered(totals), Totals: totals}, c.model, usage), false)
	return true
}

// numbered gives an ID to a request that has none but its figures.
func (c *codexReader) numbered(figures ID) ID {
	c.usage.seen[figures]++
	return hashNumbers(c.usage.seen[figures]).Within(figures).Within(c.identity.scope)
}

func (c *codexReader) request(r Request, model string, usage Usage) Event {
	r.Passes = []Pass{{Model: cmp.Or(model, c.chosenModel), Usage: usage}}
	r.Tier, r.Stopped = c.tier, true
	r.WebSearches, c.usage.searches = c.usage.searches, 0
	return c.event(r)
}

// bill reports a request, and after it the results that were logged before it.
func (c *codexReader) bill(e Event, fromRecord bool) {
	u := &c.usage
	u.last, u.fromRecord, u.unpaired = e, fromRecord, true
	u.awaited, u.stalled, c.turnOpen = false, false, false
	c.out.send(e)
	c.out.release(func(*Event) bool { return true })
}

// amend reports the latest request again, with what has been learnt since.
func (c *codexReader) amend(r Request) {
	c.usage.last.Body = r
	c.out.send(c.usage.last)
}

// markCompactionCall names the latest record as a compaction's. One that a model
// switch forces goes to the old model, though its record names the new.
func (c *codexReader) markCompactionCall(id ID) {
	if r, ok := c.usage.last.Body.(Request); ok && r.ID == id {
		r.Compacts = true
		r.Passes = []Pass{{Model: cmp.Or(c.model, r.Passes[0].Model), Usage: r.Passes[0].Usage}}
		c.amend(r)
	}
}

// modelSpoke is called for each item that the model wrote.
func (c *codexReader) modelSpoke() {
	u := &c.usage
	c.turnOpen = false
	u.unpaired = u.unpaired && u.fromRecord
	if u.stalled && c.out.holding() {
		c.abandonRequest()
	}
}

// abandonRequest stops waiting for the usage of a request that was cut short.
// The next usage is that of a request which carried its results.
func (c *codexReader) abandonRequest() {
	c.usage.awaited, c.usage.stalled = false, false
	c.out.giveUp()
}
