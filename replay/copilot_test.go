package replay_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

// copilotSession writes the events of Copilot CLI, ten seconds apart.
type copilotSession struct {
	name  string
	at    time.Time
	lines []string
}

func newCopilotSession(name string) *copilotSession {
	s := &copilotSession{name: name, at: time.Date(2026, 12, 1, 10, 0, 0, 500e6, time.UTC)}
	return s.start().add("user.message", `"content":"planted prompt"`)
}

func (s *copilotSession) start() *copilotSession {
	return s.add("session.start", `"sessionId":"`+s.name+`","selectedModel":"claude-sonnet-4.6","context":{"cwd":"/work"}`)
}

func (s *copilotSession) add(kind, data string) *copilotSession {
	s.at = s.at.Add(10 * time.Second)
	const form = `{"type":%q,"data":{%s},"id":"%s-%d","timestamp":%q}`
	s.lines = append(s.lines, fmt.Sprintf(form, kind, data, s.name, len(s.lines), s.at.Format(time.RFC3339Nano)))
	return s
}

// respond adds a response with no usage, and a result.
func (s *copilotSession) respond() *copilotSession {
	call := fmt.Sprintf(`"toolCallId":"%s-call-%d",`, s.name, len(s.lines))
	s.add("assistant.message", `"content":"planted answer"`)
	s.add("tool.execution_start", call+`"toolName":"view","arguments":{"path":"/work/a.go"}`)
	return s.add("tool.execution_complete", call+`"success":true,"result":{"content":"planted result"}`)
}

func (s *copilotSession) respondWithRecord(input int) *copilotSession {
	return s.add("session.usage_record", fmt.Sprintf(`"usage":{"model":"claude-sonnet-4.6","inputTokens":%d}`, input)).respond()
}

func (s *copilotSession) shutDown(requests, input int) *copilotSession {
	const form = `"modelMetrics":{"claude-sonnet-4.6":{"requests":{"count":%d},"usage":{"inputTokens":%d}}}`
	return s.add("session.shutdown", fmt.Sprintf(form, requests, input))
}

func (s *copilotSession) resume() *copilotSession { return s.add("session.resume", "") }

func (s *copilotSession) fork(name string) *copilotSession {
	fork := (&copilotSession{name: name, at: s.at}).start()
	fork.lines = append(fork.lines, s.lines[1:]...)
	return fork.resume()
}

// copilotHome is the client's folder.
type copilotHome struct {
	*testing.T
	folder string
}

func (h copilotHome) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h copilotHome) save(all ...*copilotSession) {
	for _, s := range all {
		folder := filepath.Join(h.folder, "session-state", s.name)
		h.check(os.MkdirAll(folder, 0o700))
		h.check(os.WriteFile(filepath.Join(folder, "events.jsonl"), []byte(strings.Join(s.lines, "\n")+"\n"), 0o600))
	}
}

// addRow adds a request to the database, just after the session's last event.
func (h copilotHome) addRow(s *copilotSession, initiator string, input int) *copilotSession {
	db, err := sql.Open("sqlite", filepath.Join(h.folder, "session-store.db"))
	h.check(err)
	_, err = db.ExecContext(h.Context(), `CREATE TABLE IF NOT EXISTS assistant_usage_events (id INTEGER PRIMARY KEY, session_id, agent_id,
		parent_tool_call_id, model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, reasoning_tokens, total_nano_aiu,
		initiator, reasoning_effort, created_at);
		INSERT INTO assistant_usage_events (session_id, model, initiator, input_tokens, created_at) VALUES (?, 'claude-sonnet-4.6', ?, ?, ?)`,
		s.name, initiator, input, s.at.Add(5*time.Second).Format(time.RFC3339Nano))
	h.check(err)
	h.check(db.Close())
	return s
}

func (h copilotHome) ledger() *ledger.Ledger { return Ledger(h, Discover(h, h.folder), Defaults) }

// expect checks the requests, their input, how many have a share of totals, and the responses of unknown cost.
func (h copilotHome) expect(want string) {
	h.Helper()
	for _, billOnly := range []bool{false, true} {
		s := Run(h, Discover(h, h.folder), replay.Options{BillOnly: billOnly})
		const form = "%d requests, %d tokens, %d shared, %d unknown"
		Equal(h.T, "the bill", fmt.Sprintf(form, s.Requests, s.Usage.Input, s.Caveats.SharedRequests, s.Caveats.ResponsesWithoutUsage), want)
		Equal(h.T, "unknown by model", s.TotalSpend().ResponsesWithoutUsage, s.Caveats.ResponsesWithoutUsage)
		if !billOnly {
			AttributionAddsUp(h.T, s)
		}
	}
}

func TestCopilotsExpectedTotals(t *testing.T) {
	t.Parallel()
	for _, f := range agentsFolders(t, "copilot-cli", 11) {
		for range 2 {
			s := f.checkedSummary(t, Defaults)
			Equal(t, f.name+"'s gaps", s.Caveats.ResponsesWithoutUsage+s.Caveats.UnloggedCalls, 0)
			copilotHome{T: t}.check(os.RemoveAll(filepath.Join(f.copied, "session-store.db"))) // The totals then give the same.
		}
	}
}

func TestCopilotsTotals(t *testing.T) {
	t.Parallel()
	first := func() *copilotSession { return newCopilotSession("a").respond().respond().shutDown(2, 201) }
	for name, c := range map[string]struct {
		session *copilotSession
		want    string
	}{
		"that restart":          {first().resume().respond().respond().shutDown(2, 500), "4 requests, 701 tokens, 4 shared, 0 unknown"},
		"that go on":            {first().resume().respond().respond().shutDown(4, 500), "4 requests, 500 tokens, 4 shared, 0 unknown"},
		"that are repeated":     {first().resume().shutDown(2, 201), "2 requests, 201 tokens, 2 shared, 0 unknown"},
		"that never come":       {newCopilotSession("a").respond().respond(), "0 requests, 0 tokens, 0 shared, 2 unknown"},
		"after a killed run":    {first().resume().respond().resume().respond().shutDown(3, 300), "3 requests, 300 tokens, 3 shared, 1 unknown"},
		"of fewer responses":    {newCopilotSession("a").respond().respond().shutDown(1, 70), "1 requests, 70 tokens, 1 shared, 1 unknown"},
		"of more responses":     {newCopilotSession("a").respond().shutDown(3, 70), "3 requests, 70 tokens, 3 shared, 0 unknown"},
		"of nothing":            {newCopilotSession("a").respond().shutDown(0, 0), "0 requests, 0 tokens, 0 shared, 1 unknown"},
		"that are impossible":   {newCopilotSession("a").respond().shutDown(1e9, 1e12), "0 requests, 0 tokens, 0 shared, 1 unknown"},
		"beside records":        {newCopilotSession("a").respondWithRecord(50).shutDown(1, 50), "1 requests, 50 tokens, 0 shared, 0 unknown"},
		"from before an update": {first().resume().respondWithRecord(50).shutDown(3, 251), "3 requests, 251 tokens, 2 shared, 0 unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := copilotHome{t, t.TempDir()}
			h.save(c.session)
			h.expect(c.want)
		})
	}
}

func TestCopilotsDatabase(t *testing.T) {
	t.Parallel()
	h := copilotHome{t, t.TempDir()}
	parent := newCopilotSession("z")
	h.addRow(parent, "user", 100).respond()
	h.addRow(parent, "agent", 1) // It left no message.
	h.addRow(parent, "compaction", 7000)
	h.addRow(parent, "agent", 900).respond().shutDown(3, 1001)
	h.save(parent)
	h.expect("3 requests, 1001 tokens, 0 shared, 0 unknown")

	fork := parent.fork("a")
	h.addRow(fork, "user", 20).respond() // It is killed.
	h.save(fork)
	h.expect("4 requests, 1021 tokens, 0 shared, 0 unknown")

	before := Discover(t, h.folder)
	h.addRow(fork, "agent", 5)
	after := Discover(t, h.folder)
	Equal(t, "the fork is read again", before[0].Info().Stamp != after[0].Info().Stamp, true)
	Equal(t, "its parent's stamp", after[1].Info().Stamp, before[1].Info().Stamp)

	h.check(os.WriteFile(filepath.Join(h.folder, "session-store.db"), []byte(strings.Repeat("planted ", 1000)), 0o600))
	h.expect("3 requests, 1001 tokens, 3 shared, 1 unknown")
	Equal(t, "skipped files", h.ledger().Files.Skipped.Files, 2)
}

func TestTheStoreOutlastsCopilotsDatabase(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	h := copilotHome{t, m.path("copilot")}
	h.check(os.MkdirAll(h.folder, 0o700))
	h.save(h.addRow(newCopilotSession("a"), "user", 100_000).respond())
	m.summary()
	h.check(os.Remove(filepath.Join(h.folder, "session-store.db")))
	Equal(t, "the note", strings.Join(report.DescribeStoreOnly(m.summary()), ""),
		"From the store alone: $0.30, in 1 session whose files are gone or incomplete.")
}

func TestACopyWithoutCopilotsDatabaseChangesNothing(t *testing.T) {
	t.Parallel()
	for _, withRows := range []string{"a", "z"} { // The other copy comes after it, and then before.
		for _, isKilled := range []bool{false, true} {
			both := copilotHome{t, t.TempDir()}
			h := copilotHome{t, filepath.Join(both.folder, withRows)}
			s := newCopilotSession("s")
			h.save(s)
			h.addRow(s, "user", 100).respond()
			h.addRow(s, "agent", 1) // It left no message.
			h.addRow(s, "agent", 900).respond()
			if !isKilled {
				s.shutDown(3, 1001)
			}
			h.save(s)
			copilotHome{t, filepath.Join(both.folder, "m")}.save(s)
			both.expect("3 requests, 1001 tokens, 0 shared, 0 unknown")
		}
	}
}

func TestCopilotsRewindLosesNothing(t *testing.T) {
	t.Parallel()
	h := copilotHome{t, t.TempDir()}
	s := newCopilotSession("a")
	h.addRow(s, "user", 100).respondWithRecord(100)
	kept := len(s.lines)
	h.addRow(s, "user", 20).respondWithRecord(20)
	fork := s.fork("b")
	h.addRow(s, "compaction", 3)
	s.add("session.info", `"infoType":"rewind"`)
	s.lines = slices.Delete(s.lines, kept, len(s.lines)-1)
	h.save(s)
	h.expect("3 requests, 123 tokens, 0 shared, 0 unknown")
	h.save(fork) // It has the request that its parent has lost.
	h.expect("3 requests, 123 tokens, 0 shared, 0 unknown")
	h.check(os.Remove(filepath.Join(h.folder, "session-store.db")))
	h.expect("2 requests, 120 tokens, 0 shared, 1 unknown")
}

func TestCopilotsUnknownCostIsInEachRow(t *testing.T) {
	t.Parallel()
	h := copilotHome{t, t.TempDir()}
	h.save(newCopilotSession("killed").add("assistant.message", `"content":"x","outputTokens":9`),
		newCopilotSession("partly").respond().shutDown(1, 1000).resume().respond(),
		newCopilotSession("whole").respondWithRecord(10))
	var got []string
	for _, r := range View(h.ledger(), profile.ViewInput{By: profile.BySession}).Rows {
		got = append(got, fmt.Sprintln(r.Key, r.IsUnpriced(), r.ForJSON(summary.InDollars).CostUnknown))
	}
	Equal(t, "rows", strings.Join(got, ""), "partly false true\nwhole false false\nkilled true true\n")
}

func TestCopilotsResultsLeaveTheContext(t *testing.T) {
	t.Parallel()
	h := copilotHome{t, t.TempDir()}
	s := newCopilotSession("a").respondWithRecord(1000).respondWithRecord(1100)
	s.add("session.compaction_start", "").respondWithRecord(1200)
	s.add("session.compaction_complete", `"success":true,"summaryContent":"planted summary","compactionTokensUsed":{"inputTokens":1300}`)
	s.respondWithRecord(500).respondWithRecord(600).add("session.truncation", `"postTruncationMessagesLength":2`)
	s.respondWithRecord(500).add("session.context_cleared", "").respondWithRecord(400)
	h.save(s)
	l := h.ledger()
	var carried []int32
	for _, r := range l.Threads[0].Requests {
		carried = append(carried, r.Kept+r.Entering)
	}
	if want := []int32{0, 1, 2, 2, 1, 2, 1, 0}; !slices.Equal(carried, want) {
		t.Errorf("the requests carried %v results, want %v", carried, want)
	}
	items, err := json.Marshal(Items(l).Items)
	h.check(err)
	if text := string(items); !strings.Contains(text, `"a.go"`) || strings.Contains(text, "planted") {
		t.Errorf("the items are %s", text)
	}
}

func TestCopilotsCreditsPriceAnUnlistedModel(t *testing.T) {
	t.Parallel()
	h := copilotHome{t, t.TempDir()}
	const usage = `"usage":{"model":"acme","cost":7,"inputTokens":100,"cacheReadTokens":60,"cacheWriteTokens":30,"copilotUsage":{"totalNanoAiu":25e9}}`
	h.save(newCopilotSession("a").add("session.usage_record", usage))
	s := Run(t, Discover(t, h.folder), Defaults)
	Equal(t, "usage", s.Usage, cost.Usage{Input: 10, CacheRead: 60, CacheWrite5m: 30})
	Equal(t, "the bill", fmt.Sprintf("%.6f", float64(s.Bill.Total)), "0.250000")
}
