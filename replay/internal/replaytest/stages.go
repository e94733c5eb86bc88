package replaytest

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/compressor"
	"session-replay/replay/demo"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Tangled returns files in which there is much to settle: forks, copies, a nested
// subagent, a revert, reused ids, a compaction's call in a file of its own, and repeats.
func Tangled() []sessions.Source {
	parent := demo.NewClaude("parent").Say("go").
		Respond("p1", demo.Usage(0, 10_000, 0, 50), demo.ReadCall("p-a")).Result("p-a", Words(1000, "red")).
		Respond("p2", demo.Usage(0, 1500, 10_000, 50), demo.BashCall("p-b", "make")).Result("p-b", strings.Repeat("waiting for lock_file\n", 200)).
		Wait(20*time.Minute).Respond("p3", demo.Usage(0, 13_000, 0, 50), demo.BashCall("p-c", "rm lock_file"))
	fork := parent.Fork("fork").
		Respond("f1", demo.Usage(0, 100, 13_000, 50), demo.ReadCall("f-a")).Result("f-a", Words(1000, "red")).
		Respond("f2", demo.Usage(0, 1500, 13_100, 50))
	// This has a longer account of a response that the parent has too.
	resumed := demo.NewClaude("resumed")
	resumed.Now = demo.Epoch.Add(time.Hour)
	resumed.Respond("p3", demo.Usage(0, 13_000, 0, 90))
	// The fork has one of its own results twice.
	fork.Result("f-a", Words(1000, "red"))

	sidecar := demo.NewClaude("s")
	sidecar.Extra = `"isSidechain":true,"agentId":"model-calls",`
	sidecar.Now = demo.Epoch.Add(3 * time.Second)
	sidecar.Row("attachment", `"attachment":{"type":"model_call","source":"compact","sent":{"model":"claude-sonnet-4-6"}}`).
		Row("attachment", `"attachment":{"type":"model_call","source":"compact","came":{"requestId":"r","usage":{`+
			demo.Usage(900, 0, 1200, 70)+`}}}`)

	root := demo.NewCodex(UUID(1), "").Turn("").Call("a", "ls").Count(4000, 0, 10).Output("a", Words(100, "blue")).Count(6000, 4000, 10)
	spawned := func(id, parent string) *demo.Codex {
		return demo.NewCodex(id, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":`+demo.Quote(parent)+`}}}`).Count(2000, 0, 10)
	}

	// A revert opens by repeating the last count of its base.
	revert := demo.NewCodex(UUID(1), `,"history_base":{"thread_id":`+demo.Quote(UUID(1))+`,"end_ordinal_exclusive":7}`)
	revert.Total = root.Total
	revert.Recount(6000, 4000, 10).Count(5000, 4000, 10)

	var files []sessions.Source
	for _, transcript := range []Transcript{
		parent, parent, fork, resumed,
		behindGateway("gateway-a"), behindGateway("gateway-b"), behindGateway("gateway-b").Fork("gateway-c"),
		Compacted(`"preservedMessages":{"uuids":["s-3"]}`), sidecar,
		root, spawned("child", UUID(1)), spawned("grandchild", "child"),
		demo.NewCodex(UUID(5), `,"forked_from_id":`+demo.Quote(UUID(1))).Inherit(root).Turn("").Count(7000, 6000, 10),
		revert,
	} {
		file := transcript.File()
		file.Info().Path = fmt.Sprint(len(files), "/", file.Info().Path)
		files = append(files, file)
	}
	return files
}

// behindGateway is a session in which every response has the same id, and so has every call.
func behindGateway(session string) *demo.Claude {
	c := demo.NewClaude(session)
	for turn := 1; turn <= 3; turn++ {
		c.Row("assistant", c.Message("same", demo.Usage(100*turn, 0, 0, 5), demo.ReadCall("call_0"))).Result("call_0", fmt.Sprint(session, turn))
	}
	return c
}

// Filters returns no filter, and one of each kind that keeps a part of Tangled.
func Filters() map[string]history.Filter {
	return map[string]history.Filter{
		"no filter": {},
		"dates":     {Since: demo.Epoch.Add(4 * time.Second), Until: demo.Epoch.Add(time.Hour)},
		"projects":  {Projects: []string{"FORK", "Codex"}},
		"one":       {Sessions: []string{"par"}},
		"limit":     {Limit: 2},
	}
}

// firstHalf is an outside compressor.
type firstHalf struct{}

func (firstHalf) Close() error { return nil }

func (firstHalf) Compress(_ context.Context, _, _ string, text []byte) ([]byte, error) {
	return bytes.Clone(text[:len(text)/2]), nil
}

// The functions below run the stages up to some point and no further, with every
// measurement turned on. The stage under test is then the first to touch its input.

// Logs returns the output of ingest.
func Logs(t *testing.T, files []sessions.Source) record.Output {
	t.Helper()
	in := record.Input{Files: files, TrackIdentifiers: true, Compressors: []compressor.Compressor{firstHalf{}}, Workers: 2}
	logs, err := record.Read(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return logs
}

// LedgerInput returns the input of ledger.Price.
func LedgerInput(t *testing.T, files []sessions.Source, filter history.Filter) ledger.Input {
	t.Helper()
	settled := history.Settle(history.Input{Files: Logs(t, files).Files, Filter: filter})
	return ledger.Input{History: settled, Prices: cost.Builtin(), WhatIf: Models(t, "gpt-5.5", "claude-haiku-4-5")}
}

// FilteredLedger returns the ledger under one of Filters, with every measurement turned on.
func FilteredLedger(t *testing.T, files []sessions.Source, f history.Filter) *ledger.Ledger {
	t.Helper()
	return Ledger(t, files, replay.Options{
		Since: f.Since, Until: f.Until, Projects: f.Projects, Sessions: f.Sessions, Limit: f.Limit,
		WhatIf: Models(t, "gpt-5.5", "claude-haiku-4-5"), Compressors: []compressor.Compressor{firstHalf{}}, Jobs: 2,
	})
}

// SmallLevers returns parameters that small sessions reach.
func SmallLevers() plan.Parameters {
	return plan.Parameters{
		Levers:  summary.LeverSettings{OutputCap: 100, StaleAfter: 1, ClearBatch: 100, SummaryTokens: 100},
		Windows: []int{50_000, 11_000, 11_000},
	}
}
