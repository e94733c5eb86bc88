package copilot

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// maxTotal bounds a total of tokens, to keep arithmetic on it safe.
const maxTotal = 1 << 50

// total is the sum of some requests to one model.
type total struct {
	counts
	requests int64
}

// combine applies an operation to each count of two totals.
func combine(a, b total, op func(a, b int64) int64) total {
	return total{requests: op(a.requests, b.requests), counts: counts{
		input:       op(a.input, b.input),
		read:        op(a.read, b.read),
		written:     op(a.written, b.written),
		output:      op(a.output, b.output),
		reasoning:   op(a.reasoning, b.reasoning),
		nanoCredits: op(a.nanoCredits, b.nanoCredits),
	}}
}

func (t total) plus(other total) total {
	return combine(t, other, func(a, b int64) int64 { return a + b })
}

// minus stops each count at zero.
func (t total) minus(other total) total {
	return combine(t, other, func(a, b int64) int64 { return max(0, a-b) })
}

// takeShare takes one request's equal share off the total.
func (t *total) takeShare() counts {
	uncached := max(0, t.input-t.read-t.written)
	share := combine(*t, *t, func(count, _ int64) int64 { return count / t.requests })
	share.input = uncached/t.requests + share.read + share.written
	*t = t.minus(share)
	return share.counts
}

// totalsState finds what the totals of a run hold beyond the requests that are known.
// A run is one process of the client. One that is killed writes no totals, and no later ones
// include it, so its responses stay Unrecorded.
type totalsState struct {
	// last has the latest totals, by model.
	last map[string]total
	// known has the sum of the run's rows in the database, and waiting its other responses.
	known   map[string]total
	waiting []waitingResponse
	// hasRows is set once a row has been used since the latest totals.
	hasRows bool
	// unseen counts the requests that only totals have told of.
	unseen int64
}

// waitingResponse is an Unrecorded request, with the output that its message gives, or zero.
type waitingResponse struct {
	event  sessions.Event
	model  string
	output int64
}

func (s *totalsState) forgetRun() {
	s.known = nil
	s.waiting = nil
}

func (s *totalsState) addRow(row usageRow) {
	if s.known == nil {
		s.known = map[string]total{}
	}
	s.known[row.model] = s.known[row.model].plus(total{counts: row.counts, requests: 1})
	s.hasRows = true
}

// continuesLast reports whether some totals include the last ones. On a resume some clients go on
// counting and others start at zero, and no event says which client resumed. So the answer is
// the one that better fits the number of the run's responses.
func (s *totalsState) continuesLast(totals map[string]total) bool {
	var earlier int64
	for model, last := range s.last {
		if lost := last.minus(totals[model]); lost.requests+lost.input+lost.output > 0 {
			return false
		}
		earlier += last.requests
	}
	unseen := -int64(len(s.waiting))
	for model, sum := range totals {
		unseen += sum.requests - s.known[model].requests
	}
	return 2*unseen >= earlier
}

// endRun returns what the run has used beyond its rows, by model.
func (s *totalsState) endRun(totals map[string]total) map[string]total {
	continues := s.continuesLast(totals)
	rest := map[string]total{}
	for model, sum := range totals {
		if continues {
			sum = sum.minus(s.last[model])
		}
		sum = sum.minus(s.known[model])
		if sum.input+sum.output > 0 {
			rest[model] = sum
		}
	}
	s.last = totals
	s.hasRows = false
	s.forgetRun()
	return rest
}

func totalsOf(metrics jsonl.Value) (totals map[string]total, ok bool) {
	totals = map[string]total{}
	tokens := jsonl.TokenCounts{Limit: maxTotal}
	s := jsonl.NewScanner(metrics)
	for key := range s.Members {
		model := string(key[:min(len(key), jsonl.MaxName)])
		v := s.Value()
		sum := total{counts: countsOf(objectOf(v.Get("usage")), &tokens), requests: tokens.Decode(v.Get("requests", "count"))}
		sum.nanoCredits = nanoCreditsOf(v)
		totals[model] = sum
	}
	const mostModels = 100
	return totals, !tokens.Invalid && len(totals) <= mostModels
}

// readTotals shares a run's totals among those of its responses that have no usage of their own.
func (r *reader) readTotals(data object) jsonl.Outcome {
	if r.hasRecords {
		return jsonl.Used
	}
	totals, ok := totalsOf(data.get("modelMetrics"))
	if !ok {
		r.totals.forgetRun()
		return jsonl.Unusable
	}
	r.sendRowsOfRun()
	waiting := r.totals.waiting
	isComplete := r.totals.hasRows && len(waiting) == 0
	rest := r.totals.endRun(totals)
	if isComplete {
		return jsonl.Used
	}
	outcome := jsonl.Used
	byModel := assignModels(waiting, rest)
	for _, model := range slices.Sorted(maps.Keys(rest)) {
		if !r.share(model, rest[model], byModel[model]) {
			outcome = jsonl.Unusable
		}
	}
	return outcome
}

// assignModels gives each model's total as many responses as it counts: first those that name the
// model, and then any others. Where there are too many, the totals are those of the latest.
func assignModels(waiting []waitingResponse, totals map[string]total) map[string][]waitingResponse {
	byModel := map[string][]waitingResponse{}
	hasRoom := func(model string) bool {
		sum, isTotalled := totals[model]
		return isTotalled && (sum.requests == 0 || int64(len(byModel[model])) < sum.requests)
	}
	var others []waitingResponse
	for _, w := range slices.Backward(waiting) {
		if hasRoom(w.model) {
			byModel[w.model] = append(byModel[w.model], w)
		} else {
			others = append(others, w)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(totals)) {
		for len(others) > 0 && hasRoom(model) {
			byModel[model] = append(byModel[model], others[0])
			others = others[1:]
		}
	}
	return byModel
}

// share reports each request of a total with an equal share of it, and with its own output where
// that is known. It reports false, and no request, if the total is impossible.
func (r *reader) share(model string, sum total, responses []waitingResponse) bool {
	// A short file must not be able to ask for any amount of work.
	const mostUnseen = 10_000
	sum.requests = cmp.Or(sum.requests, int64(len(responses)), 1)
	unseen := sum.requests - int64(len(responses))
	if r.totals.unseen+unseen > mostUnseen || max(sum.input, sum.read, sum.written, sum.output)/sum.requests >= sessions.MaxTokens/2 {
		return false
	}
	r.totals.unseen += unseen
	var knownOutput int64
	for _, w := range responses {
		knownOutput += w.output
	}
	hasOutputs := knownOutput <= min(sum.output, sessions.MaxTokens/2)
	if hasOutputs {
		sum.output -= knownOutput
	}
	for _, w := range responses {
		c := sum.takeShare()
		if hasOutputs {
			c.output += w.output
		}
		request, _ := w.event.Body.(sessions.Request)
		setPass(&request, model, sessions.Shared, c)
		w.event.Body = request
		r.Out.Send(w.event)
	}
	if r.isCopy() {
		return true // The parent may know the other requests, under ids of their own.
	}
	main := r.threadNamed("")
	for i := range unseen {
		id := sessions.HashNumbers(i).Within(sessions.IDOf(model)).Within(r.eventID())
		r.send(main, r.newRequest(main, id, model, sessions.Shared, sum.takeShare()))
	}
	return true
}
