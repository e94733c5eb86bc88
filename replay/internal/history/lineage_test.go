package history_test

import (
	"math"
	"testing"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func TestForkPaysToCarryWhatItInherits(t *testing.T) {
	t.Parallel()
	parent := NewClaude("z").Respond("m1", Usage(0, 1000, 0, 1), ReadCall("a")).Result("a", Words(100, "red")).
		Respond("m2", Usage(0, 200, 1000, 1))
	fork := parent.Fork("a").Respond("m3", Usage(0, 50, 1200, 1), ReadCall("b")).Result("b", Words(100, "red"))
	s := Replay(t, Unscaled, parent, fork)
	Equal(t, "counts", [3]int64{s.Sessions, s.Requests, s.Total.Results}, [3]int64{2, 3, 2})
	Equal(t, "a live repeat of the inherited result", s.Total.LiveRepeatTokens, 100)
	Costs(t, "cost", s.Total.Cost, 100*(3.75+0.3)*1e-6)

	s = Replay(t, replay.Options{Unscaled: true, Limit: 1}, parent, fork)
	Equal(t, "the fork's own", [2]int64{s.Requests, s.Total.Results}, [2]int64{1, 1})
	Costs(t, "the fork's cost", s.Total.Cost, 100*0.3e-6)
}

func TestForkBlanksAPreservedResponse(t *testing.T) {
	t.Parallel()
	split := `,"cache_creation":{"ephemeral_5m_input_tokens":193}`
	parent := NewClaude("p").Respond("m", Usage(5, 193, 0, 28)+split)
	fork := NewClaude("f").Respond("m", Usage(0, 0, 0, 0)+split)
	Equal(t, "with the parent", Replay(t, Defaults, fork, parent).Usage, cost.Usage{Input: 5, CacheWrite5m: 193, Output: 28})
	Equal(t, "without it", Replay(t, Defaults, fork).Requests, 0)
}

func TestForksReplayTheirParent(t *testing.T) {
	t.Parallel()
	for mark, turns := range map[string][2]string{"turn ids": {UUID(2), UUID(9)}, "no turn ids": {"", ""}} {
		parent := NewCodex(UUID(1), "").Turn(turns[0]).Call("a", "ls").Count(40, 0, 0).Output("a", Words(10, "red")).Count(60, 40, 0)
		child := func(id int) *Codex {
			return NewCodex(UUID(id), `,"forked_from_id":`+Quote(UUID(1))).Inherit(parent).Turn(turns[1]).Count(50, 0, 0)
		}
		s := Replay(t, Defaults, parent, child(5))
		Equal(t, mark+": one child", [3]int64{s.Usage.Prompt(), s.Total.Results, s.Sessions}, [3]int64{150, 1, 2})
		Equal(t, mark+": two siblings", Replay(t, Defaults, parent, child(5), child(6)).Usage.Prompt(), 200)
		s = Replay(t, Defaults, child(5))
		Equal(t, mark+": no parent", [2]int64{s.Usage.Prompt(), s.Total.Results}, [2]int64{50, 0})
	}
}

func TestSubagentsBelongToTheRootSession(t *testing.T) {
	t.Parallel()
	spawned := func(id, parent string) *Codex {
		return NewCodex(id, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`"}}}`).Count(10, 0, 1)
	}
	s := Replay(t, Defaults, NewCodex("root", "").Count(10, 0, 1), spawned("child", "root"), spawned("grandchild", "child"))
	Equal(t, "counts", [2]int64{s.Sessions, s.Requests}, [2]int64{1, 3})
}

func TestPaginatedSubagentInheritsByOrdinal(t *testing.T) {
	t.Parallel()
	c := NewCodex("child", `,"session_id":"root","forked_from_id":"root","subagent_history_start_ordinal":4`).
		Call("a", "ls").Output("a", Words(100, "red")).Record("r", 1200, 1100, 1)
	s := Replay(t, Unscaled, c)
	Equal(t, "counts", [2]int64{s.Requests, s.Total.Results}, [2]int64{1, 0})
	Costs(t, "it pays to read the result", s.Total.Cost, 100*0.5e-6)
}

func TestHistoryInAnotherFile(t *testing.T) {
	t.Parallel()
	old := NewCodex("t", "").Call("a", "ls").Count(1000, 0, 1).Output("a", Words(100, "red")).Count(1200, 1000, 1) // ordinals 0 to 5
	old.Call("b", "git log").Count(1300, 1200, 1).Output("b", Words(10, "blue")).Count(1400, 1300, 1)
	base := `,"history_base":{"thread_id":"t","end_ordinal_exclusive":6}`
	for kind, next := range map[string]*Codex{"revert": NewCodex("t", base), "fork": NewCodex("u", `,"forked_from_id":"t"`+base)} {
		// It repeats the base's last count, then happens on the figures of an abandoned turn.
		next.Total = [3]int{2200, 1000, 2}
		s := Replay(t, Unscaled, old, next.Recount(1200, 1000, 1).Count(1300, 1200, 1))
		Equal(t, kind+": abandoned turns stay billed", s.Requests, 5)
		Costs(t, kind+": before the cut", s.ByCategory[categories.ShellListing].Cost, 100*(5+3*0.5)*1e-6)
		Costs(t, kind+": after it", s.ByCategory[categories.ShellGit].Cost, 10*5e-6)
	}
}

func TestTheHistoryOfAMissingBaseIsNoStartupPrompt(t *testing.T) {
	t.Parallel()
	startupShare := func(meta string) float64 {
		c := NewCodex("t", meta).Turn("a").
			Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"go on"}]`).
			Count(200_000, 0, 0)
		s := Replay(t, Defaults, c)
		return math.Round(100 * float64(s.Attribution[summary.StartupPrompt]/s.Bill.Total))
	}
	Equal(t, "percent with no base", startupShare(""), 100)
	Equal(t, "percent with a missing base", startupShare(`,"history_base":{"thread_id":"gone","end_ordinal_exclusive":90}`), 15)
}
