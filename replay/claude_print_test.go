package replay_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// The runs are on Sonnet 4.5, which has higher rates for a prompt of over 200,000 tokens.
const printedModel = "claude-sonnet-4-5"

func printed(rows ...string) *Claude {
	c := NewClaude("out")
	c.Lines = rows
	return c
}

func initRow(session string) string {
	return fmt.Sprintf(`{"type":"system","subtype":"init","cwd":"/srv/%s","session_id":%[1]q,"model":%q}`, session, printedModel)
}

// responseRow is a response as its stream began. Parent is JSON.
func responseRow(session, id, parent, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","session_id":%q,"parent_tool_use_id":%s,"uuid":"u-%s","message":`+
		`{"id":%[3]q,"model":"%s-20250929","stop_reason":null,"content":[],"usage":{%s}}}`, session, parent, id, printedModel, usage)
}

// closingRow has the usage that the run added, and totals that may go on from an earlier row.
func closingRow(session, id, added string, total cost.Usage) string {
	return fmt.Sprintf(`{"type":"result","subtype":"success","session_id":%q,"uuid":%q,"result":"a \"}\" [b]","usage":{%s},`+
		`"modelUsage":{"%s[1m]":{"inputTokens":%d,"cacheCreationInputTokens":%d,"cacheReadInputTokens":%d,"outputTokens":%d}}}`,
		session, id, added, printedModel, total.Input, total.CacheWrite5m, total.CacheRead, total.Output)
}

func indented(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(text), "", "  "); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestOutputOfClaudePrint(t *testing.T) {
	t.Parallel()
	total := cost.Usage{Input: 6, CacheWrite5m: 151_000, CacheRead: 150_000, Output: 8000}
	opening := []string{
		initRow("s"),
		responseRow("s", "m1", "null", Usage(3, 150_000, 0, 1)),
		responseRow("s", "m2", "null", Usage(3, 1000, 150_000, 1)),
	}
	closing := closingRow("s", "r1", Usage(6, 151_000, 150_000, 8000), total)
	stream := append(slices.Clone(opening), closing)
	array := "[" + strings.Join(stream, ",") + "]"
	transcript := NewClaude("s")
	transcript.Model = printedModel
	transcript.Respond("m1", Usage(3, 150_000, 0, 5000)).Respond("m2", Usage(3, 1000, 150_000, 3000))

	nextAdded := Usage(3, 500, 151_000, 100)
	next := cost.Usage{Input: 3, CacheWrite5m: 500, CacheRead: 151_000, Output: 100}
	both := total.Plus(next)
	nextResponse := responseRow("s", "m3", "null", Usage(3, 500, 151_000, 1))
	resumed := closingRow("s", "r2", nextAdded, both)
	forked := closingRow("f", "r2", nextAdded, both)
	finalCount := `{"type":"stream_event","session_id":"s","event":` +
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":100}}}`

	for name, c := range map[string]struct {
		files                        []Transcript
		usage                        cost.Usage
		requests, totals, unfinished int64
	}{
		"stream":             {files: []Transcript{printed(stream...)}, usage: total, requests: 2, totals: 1},
		"row alone":          {files: []Transcript{printed(closing)}, usage: total, requests: 1, totals: 1},
		"indented row":       {files: []Transcript{printed(indented(t, closing))}, usage: total, requests: 1, totals: 1},
		"array":              {files: []Transcript{printed(array)}, usage: total, requests: 2, totals: 1},
		"indented array":     {files: []Transcript{printed(indented(t, array))}, usage: total, requests: 2, totals: 1},
		"stream and row":     {files: []Transcript{printed(stream...), printed(closing)}, usage: total, requests: 2, totals: 1},
		"stream twice":       {files: []Transcript{printed(slices.Concat(stream, stream)...)}, usage: total, requests: 2, totals: 1},
		"all three":          {files: []Transcript{printed(stream...), printed(closing), transcript}, usage: total, requests: 2},
		"row and transcript": {files: []Transcript{printed(closing), transcript}, usage: total, requests: 2},
		"stream parted from its row": {
			files: []Transcript{printed(opening...), printed(closing)},
			usage: total, requests: 2, totals: 1, unfinished: 2,
		},
		"two turns of one process": {
			files: []Transcript{printed(append(slices.Clone(stream), initRow("s"), nextResponse, resumed)...)},
			usage: both, requests: 3, totals: 2,
		},
		"resumed with the earlier totals": {files: []Transcript{printed(closing), printed(resumed)}, usage: both, requests: 2, totals: 2},
		"resumed from zero": {
			files: []Transcript{printed(closing, closingRow("s", "r2", nextAdded, next))},
			usage: both, requests: 2, totals: 2,
		},
		"fork beside its parent's row":        {files: []Transcript{printed(closing), printed(forked)}, usage: both, requests: 2, totals: 2},
		"fork beside its parent's transcript": {files: []Transcript{transcript, printed(forked)}, usage: both, requests: 3, totals: 1},
		"two sessions": {
			files: []Transcript{printed(append(slices.Clone(stream),
				initRow("t"), responseRow("t", "m9", "null", Usage(3, 9000, 0, 1)),
				closingRow("t", "r1", Usage(3, 9000, 0, 70), cost.Usage{Input: 3, CacheWrite5m: 9000, Output: 70}))...)},
			usage: total.Plus(cost.Usage{Input: 3, CacheWrite5m: 9000, Output: 70}), requests: 3, totals: 2,
		},
		"cut off": {
			files: []Transcript{printed(opening...)},
			usage: cost.Usage{Input: 6, CacheWrite5m: 151_000, CacheRead: 150_000, Output: 2}, requests: 2, unfinished: 2,
		},
		"cut off after a final count": {
			files: []Transcript{printed(append(slices.Clone(stream), initRow("s"), nextResponse, finalCount)...)},
			usage: both, requests: 3, totals: 1,
		},
		"a gateway's estimates": {
			files: []Transcript{printed(responseRow("s", "m1", "null", Usage(190_000, 0, 0, 0)), closing)},
			usage: total, requests: 1, totals: 1,
		},
		"a gateway's zeros": {
			files: []Transcript{printed(responseRow("s", "m1", "null", Usage(0, 0, 0, 0)), closing)},
			usage: total, requests: 1, totals: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := Replay(t, replay.Options{WhatIf: Models(t, printedModel)}, c.files...)
			Equal(t, "usage", s.Usage, c.usage)
			Equal(t, "requests", s.Requests, c.requests)
			Equal(t, "skipped lines", s.Skipped.Lines, 0)
			Equal(t, "caveats", s.Caveats, summary.Caveats{RunTotals: c.totals, UnfinishedRequests: c.unfinished})

			u := c.usage
			atBaseRates := (3*float64(u.Input) + 3.75*float64(u.CacheWrite5m) + 0.3*float64(u.CacheRead) + 15*float64(u.Output)) / 1e6
			var attributed summary.Dollars
			for _, amount := range s.Attribution {
				attributed += amount
			}
			whatIf := s.WhatIf[ModelName(t, printedModel)].Bill.Total
			for _, amount := range []summary.Dollars{s.Bill.Total, attributed, whatIf} {
				if math.Abs(float64(amount)-atBaseRates) > 1e-5 {
					t.Errorf("bill %v, attribution %v, what-if %v; want %v", s.Bill.Total, attributed, whatIf, atBaseRates)
				}
			}
			for _, byCause := range s.CacheMisses {
				Equal(t, "causes of cache misses", len(byCause), 0)
			}
		})
	}
}

func TestPrintedSubagentHasItsOwnContext(t *testing.T) {
	t.Parallel()
	s := Replay(t, Defaults, printed(
		responseRow("s", "m1", "null", Usage(0, 50_000, 0, 1)),
		responseRow("s", "m2", `"call"`, Usage(0, 0, 4000, 1)),
		responseRow("s", "m3", "null", Usage(0, 100, 50_000, 1)),
	))
	Equal(t, "requests", s.Requests, 3)
	for _, byCause := range s.CacheMisses {
		Equal(t, "causes of cache misses", len(byCause), 0)
	}
}

func TestTotalsTakeTheLifetimeOfTheMainThread(t *testing.T) {
	t.Parallel()
	added := Usage(0, 1000, 0, 5) + `,"cache_creation":{"ephemeral_1h_input_tokens":1000}`
	s := Replay(t, Defaults, printed(closingRow("s", "r", added, cost.Usage{CacheWrite5m: 1200, Output: 9})))
	Equal(t, "usage", s.Usage, cost.Usage{CacheWrite5m: 200, CacheWrite1h: 1000, Output: 9})
}

func TestATotalIsNotMergedWithItsTranscript(t *testing.T) {
	t.Parallel()
	transcript := NewClaude("s")
	transcript.Model = printedModel
	transcript.Respond("m1", Usage(1000, 0, 0, 5)).Wait(48*time.Hour).Respond("m2", Usage(1000, 0, 0, 5))
	output := printed(closingRow("s", "r", "", cost.Usage{Input: 3000, Output: 20}))
	both := []sessions.Source{transcript.File(), output.File()}
	early, late := replay.Options{Until: Epoch.Add(24 * time.Hour)}, replay.Options{Since: Epoch.Add(24 * time.Hour)}
	total := Run(t, both[1:], replay.Options{})
	other := Run(t, []sessions.Source{NewClaude("other").Respond("m3", Usage(10, 0, 0, 5)).File()}, replay.Options{})
	sum, _, err := summary.Merge(total, other)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		a, b     summary.Summary
		overlaps bool
	}{
		"the transcript":           {total, Run(t, both[:1], replay.Options{}), true},
		"its last day":             {Run(t, both[:1], late), total, true},
		"a sum that has the total": {sum, Run(t, both[:1], replay.Options{}), true},
		"the transcript, by dates": {Run(t, both[:1], early), Run(t, both[:1], late), false},
		"both together, by dates":  {Run(t, both, early), Run(t, both, late), false},
	} {
		_, _, err := summary.Merge(c.a, c.b)
		Equal(t, name, errors.As(err, new(summary.Overlap)), c.overlaps)
	}
	Equal(t, "a stored fingerprint never changes", fmt.Sprint(total.Fingerprints.Totals), "[7554996088995543]")
}
