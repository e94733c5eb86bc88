package replay_test

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	. "session-replay/replay/internal/replaytest" //nolint:revive // The tests read better without a prefix.
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// growthShapes write transcripts whose size is proportional to n, in one dimension each.
var growthShapes = map[string]func(n int) []sessions.Source{
	"evictions": func(n int) []sessions.Source {
		return claudeTurns(n, func(c *Claude, i int) {
			c.Row("system", fmt.Sprintf(`"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["t%d"]}`, i/2))
		})
	},
	"compactions-that-keep-all": func(n int) []sessions.Source {
		return claudeTurns(n, func(c *Claude, i int) {
			const segment = `"subtype":"compact_boundary","compactMetadata":{"preservedSegment":{"headUuid":"s-0","tailUuid":"s-%d"}}`
			c.Row("system", fmt.Sprintf(segment, 3*i+1))
		})
	},
	"compactions-and-schemas": func(n int) []sessions.Source {
		var tools []string
		for i := range n {
			tools = append(tools, fmt.Sprintf(`{"name":"tool%d","schema":"x"}`, i))
		}
		return claudeTurns(n, func(c *Claude, i int) {
			if i == 0 {
				c.Row("attachment", `"attachment":{"type":"prompt_snapshot","tools":[`+strings.Join(tools, ",")+`]}`)
			}
			c.Row("system", `"subtype":"compact_boundary"`)
		})
	},
	"one-context":                 func(n int) []sessions.Source { return claudeTurns(n, func(*Claude, int) {}) },
	"chain-of-forks":              func(n int) []sessions.Source { return chainOfForks(n, true) },
	"chain-of-forks-never-cut":    func(n int) []sessions.Source { return chainOfForks(n, false) },
	"forks-of-a-parent":           func(n int) []sessions.Source { return forksOfAParent(n, 50) },
	"forks-of-a-parent-never-cut": func(n int) []sessions.Source { return forksOfAParent(n, 10*n) },
}

// claudeTurns writes one session, with something after each request and its result.
func claudeTurns(n int, after func(c *Claude, i int)) []sessions.Source {
	c := NewClaude("s")
	for i := range n {
		id := fmt.Sprint("t", i)
		c.Respond(id, Usage(0, 100, 10_000+100*i, 20), BashCall(id, "./app")).Result(id, Words(30, "red")+id)
		after(c, i)
	}
	return []sessions.Source{c.File()}
}

// rollout is a Codex file that goes on from where its base ends, if it has one.
type rollout struct {
	name    string
	ordinal int
	text    strings.Builder
}

func newRollout(name string, base *rollout) *rollout {
	r := &rollout{name: name}
	meta := `"id":` + Quote(name)
	if base != nil {
		r.ordinal = base.ordinal
		meta += fmt.Sprintf(`,"forked_from_id":%[1]q,"history_base":{"thread_id":%[1]q,"end_ordinal_exclusive":%d}`, base.name, base.ordinal)
	}
	r.add("session_meta", meta)
	r.add("turn_context", `"model":"gpt-5.4-mini"`)
	return r
}

func (r *rollout) add(kind, payload string) {
	fmt.Fprintf(&r.text, `{"timestamp":"2026-12-01T10:00:00Z","ordinal":%d,"type":%q,"payload":{%s}}`+"\n", r.ordinal, kind, payload)
	r.ordinal++
}

// turn adds the nth request of a context, and a result of 50 tokens.
func (r *rollout) turn(nth int) {
	id := fmt.Sprint(r.name, "-", r.ordinal)
	r.add("token_usage_record", `"response_id":"`+id+`","usage":`+CodexUsage([3]int{10_100 + 100*nth, 10_000 + 100*nth, 20}))
	r.add("response_item", `"type":"function_call_output","call_id":"`+id+`","output":`+Quote(Words(50, "red")))
}

func (r *rollout) file() sessions.Source { return TextFile(r.name+".jsonl", r.text.String()) }

func chainOfForks(n int, compacts bool) (files []sessions.Source) {
	const turns = 4
	var last *rollout
	for i := range n {
		last = newRollout(fmt.Sprint("f", i), last)
		first := turns * i
		if compacts {
			last.add("compacted", "")
			first = 0
		}
		for nth := range turns {
			last.turn(first + nth)
		}
		files = append(files, last.file())
	}
	return files
}

func forksOfAParent(n, contextLength int) (files []sessions.Source) {
	parent := newRollout("p", nil)
	for i := range 5 * n {
		if i > 0 && i%contextLength == 0 {
			parent.add("compacted", "")
		}
		parent.turn(i % contextLength)
		if i%5 == 4 {
			fork := newRollout(fmt.Sprint("f", i), parent)
			fork.turn(i%contextLength + 1)
			files = append(files, fork.file())
		}
	}
	return append(files, parent.file())
}

// The later stages take nearly constant time for each change of the history, so the
// number of changes shows the growth without a clock.
func TestTheHistoryGrowsWithItsInput(t *testing.T) {
	t.Parallel()
	for name, shape := range growthShapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			changes := func(n int) int {
				count := 0
				for _, thread := range LedgerInput(t, shape(n), history.Filter{}).History.Threads {
					thread.Changes(func(history.Change) { count++ })
				}
				return count
			}
			if small, large := changes(300), changes(1200); large > 6*small {
				t.Errorf("four times the input makes %d changes of %d", large, small)
			}
		})
	}
}

func TestAForkCarriesOnlyTheContextThatItTakesOver(t *testing.T) {
	t.Parallel()
	// The last fork follows the tenth request of its parent's third context.
	s := Run(t, forksOfAParent(22, 50), replay.Options{Unscaled: true, Sessions: []string{"f109"}})
	const read, fresh = 0.075e-6, 0.75e-6
	Costs(t, "nine results read, and one sent afresh", s.Total.Cost, 50*(9*read+fresh))
}

func TestALongRunThatOutlivesACompactionIsKeptWhole(t *testing.T) {
	t.Parallel()
	keeping := func(kept string) summary.Summary {
		return Run(t, claudeTurns(120, func(c *Claude, i int) {
			if i == 99 {
				c.Row("system", `"subtype":"compact_boundary","compactMetadata":{`+kept+`}`)
			}
		}), replay.Options{})
	}
	var uuids []string
	for line := 20; line <= 181; line++ {
		uuids = append(uuids, fmt.Sprintf(`"s-%d"`, line))
	}
	listed := keeping(`"preservedMessages":{"uuids":[` + strings.Join(uuids, ",") + `]}`)
	asRun := keeping(`"preservedSegment":{"headUuid":"s-20","tailUuid":"s-181"}`)
	Equal(t, "summary", Encode(t, asRun), Encode(t, listed))
	Equal(t, "it costs more than keeping nothing", asRun.Total.Cost > keeping("").Total.Cost, true)
}

// BenchmarkGrowth runs each shape at two sizes. The larger should take about ten times
// the time and the memory of the smaller.
func BenchmarkGrowth(b *testing.B) {
	for name, shape := range growthShapes {
		for _, n := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				files := shape(n)
				b.ReportAllocs()
				for b.Loop() {
					Run(b, files, replay.Options{Jobs: 1})
				}
			})
		}
	}
}
