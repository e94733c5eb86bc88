package copilot

import (
	"slices"
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const sample = `{"type":"session.start","data":{"sessionId":"s","context":{"cwd":"/work"}},"id":"1","timestamp":"2026-12-01T10:00:00Z"}
{"type":"system.message","data":{"content":"You are.\n<custom_instruction>\nTabs.\n</custom_instruction>\n<available_skills>\ntidy\n</available_skills>"}}
{"type":"assistant.message","data":{"content":"a","apiCallId":"m","outputTokens":3},"id":"2"}
{"type":"assistant.message","data":{"content":"b","apiCallId":"m","chunkIndex":1},"id":"3"}
{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"db-query","mcpServerName":"db","mcpToolName":"query"}}
{"type":"tool.execution_complete","data":{"toolCallId":"c","result":{"content":"x\n<shellId: 1 completed with exit code 0>"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"d","result":{"content":"x\n<shellId: 2 completed with exit code 0>"}}}
{"type":"tool.execution_complete","data":{"result":{"content":"Output too large to read at once"},"toolTelemetry":{"properties":{"largeOutputOriginalSizeBytes":"90000"}}}}
{"type":"session.shutdown","data":{"modelMetrics":{"m":{"requests":{"count":2},"usage":{"inputTokens":11,"cacheReadTokens":5,"outputTokens":7}}}}}
{"type":"subagent.started","data":{"toolCallId":"e","agentName":"explore"},"agentId":"e"}
{"type":"session.usage_record","data":{"usage":{"inputTokens":9,"cacheWriteTokens":20}},"agentId":"e"}
{"type":"session.truncation","data":{"postTruncationMessagesLength":1}}
{"type":"session.compaction_complete","data":{"success":true,"compactionTokensUsed":{"outputTokens":1}}}`

// read returns the bodies of one type among the events of some lines.
func read[T sessions.Body](detail sessions.Detail, text string) (bodies []T) {
	config := &jsonl.Config{LineNumber: func() int { return 1 }, Results: new(jsonl.ResultBuffer)}
	config.Detail = detail
	config.Out = &jsonl.Sequencer{Emit: func(e sessions.Event) {
		if body, ok := e.Body.(T); ok {
			bodies = append(bodies, body)
		}
	}}
	r := newReader(config)
	for line := range strings.Lines(text) {
		r.ReadLine([]byte(line))
	}
	return bodies
}

func TestMessagesOfOneCallAreOneResponse(t *testing.T) {
	t.Parallel()
	var roles []sessions.Role
	var outputs []int64
	for _, r := range read[sessions.Request](sessions.UsageOnly, sample)[:3] {
		roles = append(roles, r.Passes[0].Role)
		outputs = append(outputs, r.Passes[0].Usage.Output)
	}
	if !slices.Equal(roles, []sessions.Role{sessions.Unrecorded, sessions.Shared, sessions.Shared}) || !slices.Equal(outputs, []int64{0, 5, 2}) {
		t.Errorf("roles %v, outputs %v", roles, outputs)
	}
}

func TestNamesAndSizes(t *testing.T) {
	t.Parallel()
	if tool := read[sessions.Call](sessions.ResultText, sample)[0].Tool; tool != "mcp__db__query" {
		t.Errorf("the tool is %s", tool)
	}
	if parts := read[sessions.Content](sessions.ResultText, sample)[0].Sections; parts[0].Size != len("Tabs.") || parts[1].Size != len("tidy") {
		t.Errorf("the system prompt has %+v", parts)
	}
	results := read[sessions.Result](sessions.ResultText, sample)
	if results[0].Gist != results[1].Gist || results[0].Digest == results[1].Digest {
		t.Error("only the shell's number differs, which is no difference in gist")
	}
	if saved := results[2]; saved.Cap != sessions.Previewed || saved.FullLength != 90_000 {
		t.Errorf("the saved output has cap %d and length %d", saved.Cap, saved.FullLength)
	}
}

func TestAModelsEndingIsItsTier(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]sessions.Request{
		"claude-opus-4.8-fast": {Tier: cost.Fast, Passes: []sessions.Pass{{Model: "claude-opus-4.8"}}},
		"claude-opus-4.6-1m":   {Passes: []sessions.Pass{{Model: "claude-opus-4.6"}}},
		"acme-fast":            {Passes: []sessions.Pass{{Model: "acme-fast"}}},
	} {
		got := read[sessions.Request](sessions.UsageOnly, `{"type":"session.usage_record","data":{"usage":{"model":"`+id+`"}}}`)[0]
		if got.Tier != want.Tier || got.Passes[0] != want.Passes[0] {
			t.Errorf("%s is %s in tier %v", id, got.Passes[0].Model, got.Tier)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		requests := read[sessions.Request](sessions.AllText, text)
		isSame := func(a, b sessions.Request) bool { return a.ID == b.ID && a.Passes[0] == b.Passes[0] }
		if !slices.EqualFunc(requests, read[sessions.Request](sessions.UsageOnly, text), isSame) {
			t.Error("the bill depends on the detail")
		}
		for _, r := range requests {
			u := r.Passes[0].Usage
			if counts := []int64{u.Input, u.CacheWrite5m, u.CacheRead, u.Output}; slices.Min(counts) < 0 || slices.Max(counts) > sessions.MaxTokens {
				t.Errorf("usage %+v", u)
			}
		}
	})
}
