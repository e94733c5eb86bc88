package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// spawn returns a subagent of UUID(1) that states where its own history starts, unless
// that is zero. It opens with a copy of the lines, written at once.
func spawn(thread string, declared bool, statedEnd int, copied []string) *Codex {
	meta := `,"parent_thread_id":` + Quote(UUID(1))
	if declared {
		meta += `,"forked_from_id":` + Quote(UUID(1))
	}
	if statedEnd > 0 {
		meta += fmt.Sprintf(`,"subagent_history_start_ordinal":%d`, statedEnd)
	}
	c := NewCodex(thread, meta)
	c.Lines = c.Lines[:1]
	for _, line := range copied {
		_, rest, _ := strings.Cut(line, `,"type":`)
		stamp := Epoch.Add(time.Second).Format(time.RFC3339)
		c.Lines = append(c.Lines, fmt.Sprintf(`{"timestamp":%q,"ordinal":%d,"type":%s`, stamp, len(c.Lines), rest))
	}
	return c
}

// promptAndResults returns the prompt tokens and the number of results that are counted.
func promptAndResults(t *testing.T, transcripts ...Transcript) [2]int64 {
	t.Helper()
	s := Replay(t, Defaults, transcripts...)
	return [2]int64{s.Usage.Prompt(), s.Total.Results}
}

func TestTheCopyIsFoundWhateverOrdinalIsStated(t *testing.T) {
	t.Parallel()
	for kind, test := range map[string]struct {
		parentsTurn, ownTurn string
		declared             bool
	}{
		"turn ids":                     {parentsTurn: UUID(2), ownTurn: UUID(9), declared: true},
		"turn ids, no forked_from_id":  {parentsTurn: UUID(2), ownTurn: UUID(9)},
		"turn ids from a migration":    {parentsTurn: "rollout-2", ownTurn: "rollout-8", declared: true},
		"no turn id in the copy alone": {ownTurn: UUID(9), declared: true},
	} {
		parent := NewCodex(UUID(1), "").Turn(test.parentsTurn).Call("a", "ls").Count(40, 0, 0).Output("a", "red").Count(60, 40, 0)
		child := func(statedEnd int) *Codex {
			c := spawn(UUID(5), test.declared, statedEnd, parent.Lines[1:])
			c.Total = parent.Total
			return c.Turn(test.ownTurn).Call("b", "ls").Count(20, 0, 0).Output("b", "blue").Count(30, 0, 0)
		}
		for statedEnd := range len(child(0).Lines) + 2 {
			name := fmt.Sprintf("%s, ordinal %d: ", kind, statedEnd)
			Equal(t, name+"with the parent", promptAndResults(t, parent, child(statedEnd)), [2]int64{150, 2})
			Equal(t, name+"alone", promptAndResults(t, child(statedEnd)), [2]int64{50, 1})
			Equal(t, name+"beside its old file", promptAndResults(t, parent, child(0), child(statedEnd)), [2]int64{150, 2})
		}
		onlyCopy := spawn(UUID(5), test.declared, len(parent.Lines), parent.Lines[1:])
		Equal(t, kind+": only the copy", promptAndResults(t, onlyCopy), [2]int64{0, 0})
		Equal(t, kind+": only the copy, with the parent", promptAndResults(t, parent, onlyCopy), [2]int64{100, 1})
	}
}

func TestAMigratedSubagentThatCopiedNothingOwnsItAll(t *testing.T) {
	t.Parallel()
	parent := NewCodex(UUID(1), "").Turn(UUID(2)).Count(40, 0, 0)
	for _, turn := range []string{UUID(9), "rollout-1"} {
		child := spawn(UUID(5), false, 4, nil).Turn(turn).Count(40, 0, 0).Count(10, 0, 0)
		Equal(t, turn+": with the parent", promptAndResults(t, parent, child), [2]int64{90, 0})
		Equal(t, turn+": resumed since", promptAndResults(t, child.Turn(UUID(10)).Count(5, 0, 0)), [2]int64{55, 0})
	}
}

func TestTheCopyOutlastsATurnThatTheParentHasLost(t *testing.T) {
	t.Parallel()
	parent := NewCodex(UUID(1), "").Count(10, 0, 0).Count(20, 0, 0).Count(40, 0, 0)
	child := spawn(UUID(5), true, 0, parent.Lines[1:]).Count(5, 0, 0)
	parent.Lines = slices.Delete(parent.Lines, 3, 4)
	Equal(t, "prompt and results", promptAndResults(t, parent, child), [2]int64{55, 0})
}

func TestRecordsTellWhoseTheyAre(t *testing.T) {
	t.Parallel()
	parent := NewCodex(UUID(1), "").Call("a", "ls").Record("r1", 40, 0, 0).Output("a", "red").Record("r2", 60, 0, 0)
	for _, statedEnd := range []int{0, 1, 99} {
		child := spawn(UUID(5), true, statedEnd, parent.Lines[1:]).Record("r3", 50, 0, 0)
		Equal(t, "with the parent", promptAndResults(t, parent, child), [2]int64{150, 1})
		Equal(t, "alone", promptAndResults(t, child), [2]int64{50, 0})
	}
}

func TestACopyThatNamesTheModelPricesARequest(t *testing.T) {
	t.Parallel()
	for thread := range 8 { // Either file may come first.
		old := NewCodex(UUID(thread), "").Count(1000, 0, 0)
		migrated := NewCodex(UUID(thread), "").Count(1000, 0, 0)
		migrated.Lines = slices.Delete(migrated.Lines, 1, 2)
		s := Replay(t, Defaults, old, migrated)
		Equal(t, "requests, and those unpriced", [2]int64{s.Requests, s.UnpricedRequests}, [2]int64{1, 0})
	}
}

func TestSubagentsThatFormALoopAreOneSession(t *testing.T) {
	t.Parallel()
	spawned := func(id, parent string) *Codex {
		return NewCodex(id, `,"parent_thread_id":`+Quote(parent)).Count(10, 0, 1)
	}
	s := Replay(t, Defaults, spawned("a", "b"), spawned("b", "c"), spawned("c", "a"), spawned("d", "c"))
	Equal(t, "counts", [2]int64{s.Sessions, s.Requests}, [2]int64{1, 4})
}

// BenchmarkSubagents shows that the time grows in step with the number of subagents.
func BenchmarkSubagents(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		parent := NewCodex(UUID(1), "").Count(10, 0, 1)
		opening := slices.Clone(parent.Lines[1:])
		var fan, chain []sessions.Source
		for i := range n {
			parent.Count(10, 0, 1)
			fan = append(fan, spawn(fmt.Sprint("f", i), true, 0, opening).Count(7, 0, 1).File())
			chain = append(chain, NewCodex(fmt.Sprint("c", i+1), fmt.Sprintf(`,"parent_thread_id":"c%d"`, i)).Count(7, 0, 1).File())
		}
		for shape, files := range map[string][]sessions.Source{"fan": append(fan, parent.File()), "chain": chain} {
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					if _, err := replay.Run(b.Context(), files, replay.Options{BillOnly: true}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
