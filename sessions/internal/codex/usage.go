package codex

import (
	"cmp"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// usageState joins Codex's two streams of usage. Newer clients write a record for
// each request and then a token_count that repeats it; older ones write only the
// token_count, and repeat that too. One file can hold both.
type usageState struct {
	// runningTotals is a hash of the last token_count's running totals.
	runningTotals sessions.ID
	// totalsAlone is the same for the last one that had no last usage.
	totalsAlone sessions.ID
	// requestCounts counts the requests by their totals, which can fall and recur.
	requestCounts map[sessions.ID]int64
	// turn numbers the current turn, and turnOfCount has the latest turn in which a
	// token_count had certain figures.
	turn        int64
	turnOfCount map[sessions.ID]int64
	// last is the latest request, and lastStream the stream that gave it.
	last       sessions.Event
	lastStream usageStream
	// unpaired is set until the other stream has repeated the latest request.
	unpaired bool
	// awaited is set from a tool call until the usage of the request that made
	// it, and overdue if a token_count has come meanwhile without that usage.
	awaited, overdue bool
	// searches counts the web searches since the last request.
	searches int64
}

// usageStream is one of the two kinds of line that give a request's usage.
type usageStream uint8

const (
	tokenCounts usageStream = iota
	usageRecords
)

// usageFields is a usage object as logged. Its input includes the cached and the written tokens.
type usageFields struct{ input, cached, written, output, reasoning, total jsonl.Value }

func scanUsage(v jsonl.Value) (u usageFields) {
	s := jsonl.NewScanner(v)
	for key := range s.Members {
		switch string(key) {
		case "input_tokens":
			u.input = s.Value()
		case "cached_input_tokens":
			u.cached = s.Value()
		case "cache_write_input_tokens":
			u.written = s.Value()
		case "output_tokens":
			u.output = s.Value()
		case "reasoning_output_tokens":
			u.reasoning = s.Value()
		case "total_tokens":
			u.total = s.Value()
		}
	}
	return u
}

// tokens decodes the counts, and reports whether they are possible.
func (u usageFields) tokens() (usage cost.Usage, valid bool) {
	var counts jsonl.TokenCounts
	usage.CacheRead = counts.Decode(u.cached)
	usage.CacheWrite5m = counts.Decode(u.written)
	usage.Input = counts.Decode(u.input) - usage.CacheRead - usage.CacheWrite5m
	usage.Output = counts.Decode(u.output)
	return usage, !counts.Invalid && usage.Input >= 0
}

// countThinking gives a request the recorded size of its reasoning, if there is a possible one.
func (u usageFields) countThinking(r *sessions.Request) {
	tokens, valid := u.reasoning.Count(sessions.MaxTokens)
	switch {
	case !valid || !u.reasoning.IsSet():
	case tokens == 0:
		r.Thinking = sessions.NoThinking
	default:
		r.Thinking = sessions.ThinkingCounted
		r.ThinkingTokens = tokens
	}
}

func (u usageFields) hash() sessions.ID {
	var numbers [5]int64
	for i, v := range [...]jsonl.Value{u.input, u.cached, u.written, u.output, u.total} {
		numbers[i], _ = v.Count(maxNumber)
	}
	return sessions.HashNumbers(numbers[:]...)
}

// repeatsLast reports whether a usage is the latest request's, given again by the other stream.
func (u *usageState) repeatsLast(usage cost.Usage, stream usageStream) bool {
	request, _ := u.last.Body.(sessions.Request)
	return u.unpaired && u.lastStream != stream && request.Passes[0].Usage == usage
}

func (r *reader) readUsageRecord(p *payload) jsonl.Outcome {
	fields := scanUsage(p.usage)
	usage, valid := fields.tokens()
	if !valid || !p.usage.IsObject() {
		return jsonl.Unusable
	}
	if r.usage.repeatsLast(usage, usageRecords) {
		r.usage.unpaired = false
		return jsonl.Used
	}
	id := jsonl.ID(p.responseID)
	if id == (sessions.ID{}) {
		id = r.nextRequestID(sessions.Hash(p.usage))
	}
	request := sessions.Request{ID: id}
	fields.countThinking(&request)
	e := r.requestEvent(request, cmp.Or(jsonl.Name(p.model), r.model), usage)
	if p.threadID.IsSet() && !jsonl.IsName(p.threadID, r.identity.thread) && r.identity.hasRealID {
		e.Origin = sessions.Inherited
	}
	r.sendRequest(e, usageRecords)
	return jsonl.Used
}

// scanInfo returns the running totals and the last usage of a token_count.
func scanInfo(info jsonl.Value) (total, last jsonl.Value) {
	s := jsonl.NewScanner(info)
	for key := range s.Members {
		switch string(key) {
		case "total_token_usage":
			total = s.Value()
		case "last_token_usage":
			last = s.Value()
		}
	}
	return total, last
}

// seenInTurn notes the figures of a token_count, and reports whether the turn has had them before.
func (u *usageState) seenInTurn(figures sessions.ID) bool {
	turn, seen := u.turnOfCount[figures]
	u.turnOfCount[figures] = u.turn
	return seen && turn == u.turn
}

// endTurnsUsage is called between two turns.
func (r *reader) endTurnsUsage() {
	r.usage.turn++
	r.reportTurnWithoutUsage()
}

func (r *reader) readTokenCount(p *payload) jsonl.Outcome {
	u := &r.usage
	total, last := scanInfo(p.info)
	totalFields := scanUsage(total)
	lastFields := scanUsage(last)
	usage, valid := lastFields.tokens()
	runningTotals := totalFields.hash()
	totals := lastFields.hash().Within(runningTotals)
	unmoved := total.IsObject() && runningTotals == u.runningTotals
	if valid && total.IsObject() && u.seenInTurn(totals) && !unmoved {
		return jsonl.Used // It is an old one, sent again.
	}
	u.overdue = u.awaited
	r.missing.inResponse = false
	if !valid {
		return jsonl.Unusable
	}
	if !last.IsObject() && !total.IsObject() || unmoved {
		return jsonl.Used
	}
	if !last.IsObject() {
		r.readTotalsAlone(totalFields)
		return jsonl.Used
	}
	u.runningTotals = runningTotals
	if usage == (cost.Usage{}) {
		return jsonl.Used
	}
	if u.repeatsLast(usage, tokenCounts) {
		u.unpaired = false
		request, _ := u.last.Body.(sessions.Request)
		request.Totals = totals
		lastFields.countThinking(&request)
		r.resendRequest(request)
		return jsonl.Used
	}
	request := sessions.Request{ID: r.nextRequestID(totals), Totals: totals}
	lastFields.countThinking(&request)
	r.sendRequest(r.requestEvent(request, r.model, usage), tokenCounts)
	return jsonl.Used
}

// readTotalsAlone reads a token_count whose running totals have moved, but that has
// no last usage. The difference is no request's usage: totals can restart, or cover several.
func (r *reader) readTotalsAlone(total usageFields) {
	u := &r.usage
	input, _ := total.input.Count(maxNumber)
	hasRecord := u.unpaired && u.lastStream == usageRecords
	hasOutput := len(r.missing.waiting) > 0
	// A file can open by repeating the totals of the one that it goes on from.
	repeatsBase := r.identity.base != "" && r.missing.responses == 0
	if input == 0 || !hasOutput && (hasRecord || repeatsBase) {
		return
	}
	totals := total.hash()
	if totals == u.totalsAlone {
		return
	}
	u.totalsAlone = totals
	r.missing.noteUsage()
	r.turnOpen = false
	r.abandonRequest()
	r.send(sessions.ResponseWithoutUsage{ID: r.nextRequestID(totals)})
}

// nextRequestID gives an ID to a request that is known only by a hash of its figures.
func (r *reader) nextRequestID(figures sessions.ID) sessions.ID {
	r.usage.requestCounts[figures]++
	return sessions.HashNumbers(r.usage.requestCounts[figures]).Within(figures).Within(r.identity.scope)
}

// requestEvent completes a request from the state of the thread.
func (r *reader) requestEvent(request sessions.Request, model string, usage cost.Usage) sessions.Event {
	request.Passes = []sessions.Pass{{Model: cmp.Or(model, r.settingsModel), Usage: usage}}
	request.Provider = cost.OpenAI
	request.Tier = r.tier
	request.Effort = r.effort
	request.ThirdParty = r.limits.isThirdParty
	request.Stopped = true
	request.WebSearches = r.usage.searches
	r.nameRequest(&request)
	return r.newEvent(request)
}

// sendRequest reports a request, and after it the results that were logged before it.
func (r *reader) sendRequest(e sessions.Event, stream usageStream) {
	u := &r.usage
	u.last = e
	u.lastStream = stream
	u.unpaired = true
	u.awaited = false
	u.overdue = false
	u.searches = 0
	r.missing.noteUsage()
	r.turnOpen = false
	r.Out.Send(e)
	r.Out.Release(func(*sessions.Event) bool { return true })
}

// resendRequest reports the latest request again, with what has been learnt since.
func (r *reader) resendRequest(request sessions.Request) {
	r.usage.last.Body = request
	r.Out.Send(r.usage.last)
}

// markCompactionCall marks the latest request as a compaction's, if it has this ID.
// A compaction that a model switch forces goes to the old model, though its record
// names the new one.
func (r *reader) markCompactionCall(id sessions.ID) {
	request, ok := r.usage.last.Body.(sessions.Request)
	if !ok || request.ID != id {
		return
	}
	logged := request.Passes[0]
	request.Compacts = true
	request.Passes = []sessions.Pass{{Model: cmp.Or(r.model, logged.Model), Usage: logged.Usage}}
	r.resendRequest(request)
}

// noteModelOutput is called for each item that the model wrote.
func (r *reader) noteModelOutput() {
	u := &r.usage
	r.turnOpen = false
	if u.lastStream == tokenCounts {
		u.unpaired = false // A record that comes after this is of the next request.
	}
	if u.overdue && r.Out.Holding() {
		r.abandonRequest()
	}
}

// abandonRequest stops waiting for the usage of a request that was cut short.
// The next usage is that of a request which carried its results.
func (r *reader) abandonRequest() {
	r.usage.awaited = false
	r.usage.overdue = false
	r.Out.Flush()
}
