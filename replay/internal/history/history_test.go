package history_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func TestSettleLeavesItsInputUnchanged(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := LeavesUnchanged(t, history.Settle, history.Input{Files: Logs(t, Tangled()).Files, Filter: filter})
			Equal(t, "some results count", h.DistinctResults > 0, true)
		})
	}
}

func TestSettleGivesEachRequestOneOwner(t *testing.T) {
	t.Parallel()
	h := history.Settle(history.Input{Files: Logs(t, Tangled()).Files})
	Equal(t, "threads, without the copy of a file", len(h.Threads), len(Tangled())-1)
	owners := map[uint64]int{}
	inherited := 0
	for _, thread := range h.Threads {
		thread.Changes(func(c history.Change) {
			switch {
			case c.Kind != history.Send:
			case c.Scope.Owned():
				owners[c.ID().Short()]++
			default:
				inherited++
			}
		})
	}
	for _, count := range owners {
		Equal(t, "owners of a request", count, 1)
	}
	// Claude Code has 3 + 2 in the parent and its fork, 6 behind the gateway, and 3 + 1 with the
	// compaction. Codex has 2 in the root, and 1 in each of the four files that follow from it.
	Equal(t, "requests", len(owners), 15+6)
	Equal(t, "some are inherited", inherited > 0, true)
}

// In its own record, each session's file has the same number.
func TestEachRecordKeepsItsNamesInTheRunsTable(t *testing.T) {
	t.Parallel()
	var files []sessions.Source
	for _, id := range []string{"a", "b"} {
		files = append(files, NewClaude(id).Respond(id, Usage(1, 0, 0, 1), ReadCall(id)).Result(id, "text").File())
	}
	h := history.Settle(history.Input{Files: Logs(t, files).Files})
	checked := 0
	for _, thread := range h.Threads {
		thread.Changes(func(c history.Change) {
			var subject record.SubjectID
			switch c.Kind {
			case history.Send:
				subject = c.Request().Content.Parts.Calls[0].Subject
				Equal(t, "the turn's file", h.Names.Turn(c.Request().Turn).File.String(), c.Session().Value()+".jsonl")
			case history.Enter:
				subject = c.Result().Subject
			default:
				return
			}
			name := h.Names.Subject(subject).Items[0].Name
			Equal(t, name+" is the session's", strings.HasPrefix(name, fmt.Sprint("/home/", c.Session().Value(), "/")), true)
			checked++
		})
	}
	Equal(t, "calls and results", checked, 4)
}

func TestRequestsShareOnlyEqualParts(t *testing.T) {
	t.Parallel()
	call := func(subject record.SubjectID, bytes int32) []record.Part {
		return []record.Part{{Subject: subject, Bytes: bytes}}
	}
	distinct := []record.Parts{
		{Calls: call(1, 5)}, {Calls: call(1, 6)}, {Calls: call(0, 5)}, {Schemas: call(1, 5)},
		{Added: []record.Part{{Subject: 1, Bytes: 5, Source: summary.UserText}}},
		{Added: []record.Part{{Subject: 1, Bytes: 5, Source: summary.StartupPrompt}}},
	}
	c := NewClaude("s")
	for i := range 2 * len(distinct) {
		c.Respond(fmt.Sprint(i), Usage(1, 0, 0, 1), ReadCall(fmt.Sprint(i)))
	}
	r := record.InBytes(t.Context(), c.File())
	next := 0
	for e := range r.Transcripts[0].Entries {
		if request := e.Request(); request != nil {
			request.Content.Parts = &distinct[next%len(distinct)]
			next++
		}
	}
	data, err := record.Encode(r)
	Equal(t, "the error", err, nil)

	var got []*record.Parts
	history.Settle(history.Input{Files: []record.Encoded{{Bytes: data, Source: &sessions.SourceInfo{}}}}).Threads[0].Changes(func(c history.Change) {
		if c.Kind == history.Send {
			got = append(got, c.Request().Content.Parts)
		}
	})
	for i, want := range distinct {
		Equal(t, "the parts", fmt.Sprint(*got[i]), fmt.Sprint(want))
		again := got[i+len(distinct)]
		if len(want.Schemas) > 0 {
			Equal(t, "the list is shared", &got[i].Schemas[0] == &again.Schemas[0], true)
		} else {
			Equal(t, "they are shared", got[i] == again, true)
		}
	}
}

func TestADamagedRecordIsAFault(t *testing.T) {
	t.Parallel()
	h := history.Settle(history.Input{Files: []record.Encoded{{Source: &sessions.SourceInfo{Path: "p"}, Bytes: []byte("damaged")}}})
	Equal(t, "skipped files", h.Files.Skipped.Files, 1)
	Equal(t, "the cause", errors.Is(h.Files.Faults[0].Err, record.ErrDamaged), true)
}
