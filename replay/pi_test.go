package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/demo"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// piFile writes a session of pi. Each entry follows the last, unless from says otherwise.
type piFile struct {
	id, leaf string
	lines    []string
	now      time.Time
}

func newPi(id string) *piFile {
	p := &piFile{id: id, leaf: "null", now: demo.Epoch}
	p.lines = []string{p.header("")}
	return p.message("start", `"role":"user","content":"."`)
}

func (p *piFile) header(more string) string {
	return fmt.Sprintf(`{"type":"session","version":3,"id":%q,"timestamp":%q,"cwd":"/work"%s}`, p.id, p.now.Format(time.RFC3339), more)
}

func (p *piFile) fork(id string) *piFile {
	fork := &piFile{id: id, leaf: p.leaf, now: p.now.Add(time.Second)}
	fork.lines = append([]string{fork.header(`,"parentSession":"/moved/away.jsonl"`)}, p.lines[1:]...)
	return fork
}

func (p *piFile) from(id string) *piFile {
	p.leaf = demo.Quote(id)
	return p
}

func (p *piFile) entry(kind, id, fields string) *piFile {
	p.now = p.now.Add(time.Second)
	p.lines = append(p.lines, fmt.Sprintf(`{"type":%q,"id":%q,"parentId":%s,"timestamp":%q,%s}`, kind, id, p.leaf, p.now.Format(time.RFC3339), fields))
	return p.from(id)
}

func (p *piFile) message(id, fields string) *piFile {
	return p.entry("message", id, fmt.Sprintf(`"message":{%s,"timestamp":%d}`, fields, p.now.UnixMilli()))
}

const piSonnet = `"role":"assistant","api":"anthropic-messages","provider":"anthropic","model":"claude-sonnet-4-6",`

// ask adds a request that reads its whole prompt from the cache, so that a result pays a read for each.
func (p *piFile) ask(id string) *piFile {
	return p.message(id, piSonnet+`"usage":{"cacheRead":50000}`)
}

// read adds a request, and the result of its call, which has the id.
func (p *piFile) read(id string, tokens int) *piFile {
	return p.message("before "+id, piSonnet+`"usage":{"cacheRead":50000},`+
		`"content":[{"type":"toolCall","id":"`+id+`","name":"read","arguments":{"path":"`+id+`.go"}}]`).
		message(id, `"role":"toolResult","toolCallId":"`+id+`","content":[{"type":"text","text":"`+Words(tokens, "red")+`"}]`)
}

func (p *piFile) File() sessions.Source { return TextFile(p.id+".jsonl", strings.Join(p.lines, "\n")) }

// carriedBy returns the tokens of results that each request of some sessions was sent.
func carriedBy(t *testing.T, files ...sessions.Source) (carried []int) {
	t.Helper()
	for _, thread := range Ledger(t, files, Unscaled).Threads {
		var context []int
		results := thread.Results
		for _, r := range thread.Requests {
			context = context[:r.Kept]
			for _, result := range results[:r.Entering] {
				context = append(context, int(result.Tokens))
			}
			results = results[r.Entering:]
			sum := 0
			for _, tokens := range context {
				sum += tokens
			}
			carried = append(carried, sum)
		}
	}
	return carried
}

func TestPiSendsTheChainOfParents(t *testing.T) {
	t.Parallel()
	// Its requests carry 0, 1 and 11 tokens.
	start := func() *piFile { return newPi("s").read("a", 1).read("b", 10).read("c", 100) }
	compacted := func(kept string) *piFile {
		return start().entry("compaction", "cut", `"summary":"so far","firstKeptEntryId":"`+kept+`"`).ask("x")
	}
	edit := func() *piFile {
		return start().entry("context_edit", "e", `"targetId":"b","replacement":null`).ask("x")
	}
	newRoot := start()
	newRoot.leaf = "null"
	twice := start()
	twice.lines = append(twice.lines, twice.lines[2:4]...)
	for name, c := range map[string]struct {
		file *piFile
		want []int
	}{
		"a branch":                  {start().from("a").read("d", 1000).ask("x"), []int{1, 1001}},
		"back to the first branch":  {start().from("a").read("d", 1000).from("c").ask("x"), []int{1, 111}},
		"a second root":             {newRoot.ask("x"), []int{0}},
		"a lost parent":             {start().from("torn").ask("x"), []int{111}},
		"lines that come twice":     {twice.ask("x"), []int{111}},
		"a compaction":              {compacted("before b"), []int{110}},
		"one that keeps nothing":    {compacted("cut"), []int{0}},
		"back to before it":         {compacted("before c").from("b").ask("y"), []int{100, 11}},
		"and forward again":         {compacted("before c").from("b").ask("y").from("x").ask("z"), []int{100, 11, 100}},
		"an edit is for its branch": {edit().from("c").ask("y").from("x").ask("z"), []int{101, 111, 101}},
	} {
		if got := carriedBy(t, c.file.File()); !slices.Equal(got, append([]int{0, 1, 11}, c.want...)) {
			t.Errorf("%s: the requests carry %v", name, got)
		}
		s := Replay(t, Unscaled, c.file)
		AttributionAddsUp(t, s)
		Equal(t, name+": each result counts once", s.Total.Tokens%1000, 111)
		exported := Exported(t, []sessions.Source{c.file.File()}, Unscaled, replay.ExportOptions{})
		Equal(t, name+": from an export", Run(t, exported, Unscaled).Total.Cost, s.Total.Cost)
	}
}

func TestPisFirstFormatCountsOnceWithItsUpgrade(t *testing.T) {
	t.Parallel()
	upgraded := newPi("s").read("a", 1).read("b", 10).
		entry("compaction", "cut", `"summary":"so far","firstKeptEntryId":"before b"`).ask("x")
	lines := slices.Clone(upgraded.lines)
	for i, line := range lines[1:] {
		kind, _, _ := strings.Cut(line, `"id":`)
		_, rest, _ := strings.Cut(line, `"timestamp":`)
		lines[1+i] = kind + `"timestamp":` + strings.Replace(rest, `"firstKeptEntryId":"before b"`, `"firstKeptEntryIndex":4`, 1)
	}
	old := TextFile("old.jsonl", strings.Join(lines, "\n"))
	Equal(t, "carried", fmt.Sprint(carriedBy(t, old)), "[0 1 10]")
	s := Run(t, []sessions.Source{old, upgraded.File()}, Defaults)
	Equal(t, "requests, results and unlogged calls", [3]int64{s.Requests, s.Total.Results, s.Caveats.UnloggedCalls}, [3]int64{3, 2, 1})
}

func TestPisForkPaysOnlyToCarryItsCopy(t *testing.T) {
	t.Parallel()
	parent := newPi("z").read("a", 1000).ask("x")
	fork := parent.fork("a").ask("y")
	s := Replay(t, Unscaled, parent, fork)
	Equal(t, "sessions, requests and results", [3]int64{s.Sessions, s.Requests, s.Total.Results}, [3]int64{2, 3, 1})
	Costs(t, "the result", s.Total.Cost, 2*1000*ReadRate)
	Equal(t, "the fork's own", Replay(t, replay.Options{Sessions: []string{"a"}}, parent, fork).Requests, 1)
	Equal(t, "without its parent", Replay(t, Defaults, fork).Requests, 3)
}

func TestPisUsageWhereverItSits(t *testing.T) {
	t.Parallel()
	subagent := `{"agent":"scout","usage":{"input":7},"messages":[{` + piSonnet + `"usage":{"input":7},"timestamp":1798600000000}]}`
	p := newPi("s").
		message("long", piSonnet+`"usage":{"input":1,"output":50,"reasoning":20,"cacheWrite":1000,"cacheWrite1h":400}`).
		message("failed", piSonnet+`"usage":{"input":0},"stopReason":"error","content":[]`).
		message("stopped", piSonnet+`"usage":{},"stopReason":"aborted","content":[{"type":"text","text":"I will"}]`).
		entry("usage", "warm", `"kind":"cache_warm","provider":"anthropic","model":"claude-sonnet-4-6","usage":{"cacheRead":1000}`).
		message("tool", `"role":"toolResult","toolCallId":"a","usage":{"input":10,"cost":{"total":2}}`).
		message("inline", `"role":"toolResult","toolCallId":"b","usage":{"input":7},"details":{"results":[`+subagent+`]}`).
		message("filed", `"role":"toolResult","toolCallId":"c","details":{"results":[{"agent":"a","usage":{"input":9},"sessionFile":"f"}]}`).
		entry("compaction", "cut", `"summary":"so far","usage":{"input":100}`).
		from("long").entry("branch_summary", "back", `"summary":"tried","usage":{"input":10000}`).
		message("local", `"role":"assistant","provider":"ollama","model":"glm-5","usage":{"output":3}`)
	s := Replay(t, Defaults, p, p.fork("copy"))
	Equal(t, "usage", s.Usage, cost.Usage{Input: 10_118, CacheWrite5m: 600, CacheWrite1h: 400, CacheRead: 1000, Output: 53})
	Equal(t, "requests, and those unpriced", [2]int64{s.Requests, s.UnpricedRequests}, [2]int64{7, 0})
	Equal(t, "of unknown cost", [2]int64{s.Caveats.ResponsesWithoutUsage, s.Caveats.UnloggedCalls}, [2]int64{1, 0})
	Costs(t, "bill", s.Bill.Total, 2+10_108*3e-6+600*Write5mRate+400*Write1hRate+1000*ReadRate+50*OutputRate)
	AttributionAddsUp(t, s)
}

func TestOnlyAnotherEffortExplainsPisMiss(t *testing.T) {
	t.Parallel()
	for last, want := range map[string]summary.MissCause{"off": summary.ChangedOrUnknown, "high": summary.SettingsChanged} {
		p := newPi("s").entry("thinking_level_change", "first", `"thinkingLevel":"off"`).ask("warm").
			entry("thinking_level_change", "step", `"thinkingLevel":"low"`).
			entry("thinking_level_change", "last", `"thinkingLevel":"`+last+`"`).
			message("cold", piSonnet+`"usage":{"cacheWrite":50000}`)
		Equal(t, "misses with the effort "+last, Replay(t, Defaults, p).CacheMisses[summary.MainThread][want].Count, 1)
	}
}

func TestAFreeModelCostsNothing(t *testing.T) {
	t.Parallel()
	const routed = `"role":"assistant","provider":"openrouter","usage":{"input":1000},"model":`
	files := []sessions.Source{newPi("s").
		message("listed", routed+`"z-ai/glm-5:free"`).message("unlisted", routed+`"zebra/stripes:free"`).
		message("paid", routed+`"zebra/stripes"`).File()}
	exported := Exported(t, files, Defaults, replay.ExportOptions{})
	for _, files := range [][]sessions.Source{files, exported, Exported(t, exported, Defaults, replay.ExportOptions{})} {
		s := Run(t, files, Defaults)
		Equal(t, "requests, and those unpriced", [2]int64{s.Requests, s.UnpricedRequests}, [2]int64{3, 1})
		Costs(t, "bill", s.Bill.Total, 0)
	}
}

func TestPiJoinedToOtherAgents(t *testing.T) {
	t.Parallel()
	pi := func(id string) string {
		p := newPi(id)
		p.now = p.now.Add(time.Duration(len(id)) * time.Hour)
		return strings.Join(p.read("a", 1).lines, "\n") + "\n"
	}
	claude := demo.NewClaude("c").Respond("m", demo.Usage(1, 0, 0, 1)).Text()
	codex := demo.NewCodex(UUID(1), "").Turn("").Count(4000, 0, 10).Text()
	s := Run(t, []sessions.Source{TextFile("all", pi("a")+claude+pi("bb")+codex+pi("ccc")+pi("dddd"))}, Defaults)
	Equal(t, "sessions, requests and skipped lines", [3]int64{s.Sessions, s.Requests, s.Skipped.Lines}, [3]int64{6, 6, 0})
}

func TestPisExpectedTotals(t *testing.T) {
	t.Parallel()
	for _, f := range agentsFolders(t, "pi", 9) {
		Equal(t, f.name+"'s unpriced", f.checkedSummary(t, Defaults).UnpricedRequests, 0)
	}
}

func TestPisRealSessions(t *testing.T) {
	t.Parallel()
	s := Run(t, Discover(t, SharedFolder(t, "agents/real/pi")), Defaults)
	AttributionAddsUp(t, s)
	Equal(t, "the bill, which is also the sum of pi's own figures", fmt.Sprintf("%.6f", s.Bill.Total), "72.926105")
	if other := s.ByCategory[categories.Other].Results; other*20 >= s.Total.Results {
		t.Errorf("%d results are other", other)
	}
	if unexplained := s.Attribution[summary.Unexplained]; unexplained >= 0.06*s.Bill.Total {
		t.Errorf("$%.2f is unexplained", unexplained)
	}
}
