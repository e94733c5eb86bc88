package ledger_test

import (
	"context"
	"math"
	"testing"

	"session-replay/cost"
	"session-replay/replay/demo"
	"session-replay/replay/internal/replaytest"
	"session-replay/replay/profile"
	"session-replay/sessions"
)

// requestList is a session of nothing but requests.
type requestList struct {
	sessions.SourceInfo
	requests []sessions.Request
}

func (l *requestList) Read(_ context.Context, _ sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	for i, r := range l.requests {
		r.ID = sessions.HashNumbers(int64(i))
		emit(sessions.Event{Session: "s", Time: demo.Epoch, Body: r})
	}
	end(sessions.Transcript{AgentName: "codex", Digest: 1})
	return nil
}

func TestRecordedCostsAndLocalModels(t *testing.T) {
	t.Parallel()
	request := func(model string, recorded float64, isLocal bool) sessions.Request {
		pass := sessions.Pass{Model: model, Usage: cost.Usage{Input: 100_000, CacheRead: 10_000, Output: 1000}}
		return sessions.Request{Passes: []sessions.Pass{pass}, RecordedUSD: recorded, IsLocal: isLocal, Stopped: true}
	}
	for name, c := range map[string]struct {
		requests          []sessions.Request
		bill, agentPriced float64
		unpriced          int64
	}{
		"a list price wins":   {[]sessions.Request{request("claude-sonnet-4.6", 9, false)}, 0.318, 0, 0},
		"each has its own":    {[]sessions.Request{request("acme", 2, false), request("acme", 0.5, false)}, 2.5, 2.5, 0},
		"zero is not free":    {[]sessions.Request{request("acme", 2, false), request("acme", 0, false)}, 2, 2, 1},
		"an impossible cost":  {[]sessions.Request{request("acme", math.Inf(1), false), request("acme", -1, false)}, 0, 0, 2},
		"local is free":       {[]sessions.Request{request("acme", 0, true), request("glm-5", 0, true)}, 0, 0, 0},
		"local, with a price": {[]sessions.Request{request("glm-5", 3, true)}, 3, 3, 0},
	} {
		source := &requestList{sessions.SourceInfo{Path: "s"}, c.requests}
		l := replaytest.Ledger(t, []sessions.Source{source}, replaytest.Defaults)
		s := replaytest.Summarize(l, replaytest.SmallLevers())
		replaytest.Encode(t, s) // which fails if a figure is no number
		if math.Abs(float64(s.Bill.Total)-c.bill) > 1e-9 || math.Abs(float64(s.Caveats.AgentPriced)-c.agentPriced) > 1e-9 {
			t.Errorf("%s: the bill is %v, and %v of it the agent's", name, s.Bill.Total, s.Caveats.AgentPriced)
		}
		if s.UnpricedRequests != c.unpriced || profile.Unpriced(l)["acme"] != c.unpriced {
			t.Errorf("%s: %d requests are unpriced", name, s.UnpricedRequests)
		}
	}
}
