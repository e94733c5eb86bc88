package replay_test

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// toJoin returns transcripts of both agents: sessions, a fork of each, and subagents.
func toJoin() []Transcript {
	main := NewClaude("a").Say("go").Respond("a1", Usage(0, 1000, 0, 5), ReadCall("r")).Result("r", Words(100, "red")).
		Wait(time.Minute).Respond("a2", Usage(0, 200, 1000, 5))
	subagent := func(name string) *Claude {
		c := NewClaude("a")
		c.Extra = `"isSidechain":true,"agentId":"` + name + `",`
		return c.Say(name).Respond(name, Usage(0, 500, 0, 5), ReadCall(name)).Result(name, Words(50, "blue")).
			Respond(name+"2", Usage(0, 60, 500, 5))
	}
	rollout := NewCodex(UUID(1), "").Turn(UUID(2)).Call("c", "ls").Count(100, 0, 5).Output("c", Words(30, "red")).Count(150, 100, 5)
	return []Transcript{
		main, subagent("x"), subagent("y"),
		main.Fork("f").Respond("f1", Usage(0, 50, 1200, 5)),
		NewClaude("b").Say("go").Respond("b1", Usage(0, 700, 0, 5)),
		rollout,
		NewCodex(UUID(3), `,"forked_from_id":`+Quote(UUID(1))).Inherit(rollout).Turn(UUID(4)).Count(200, 150, 5),
		NewCodex(UUID(5), `,"parent_thread_id":`+Quote(UUID(1))).Turn(UUID(6)).Count(40, 0, 5),
		NewCodex(UUID(7), "").Model("gpt-5.4").Count(100, 0, 5),
	}
}

func TestJoinedTranscriptsGiveWhatTheFilesGive(t *testing.T) {
	t.Parallel()
	transcripts := toJoin()
	check := func(order ...int) {
		t.Helper()
		var files []sessions.Source
		var texts []string
		for _, i := range order {
			file := transcripts[i].File()
			reader, _ := file.(interface{ Stored() (io.ReadCloser, error) }).Stored()
			text, _ := io.ReadAll(reader)
			files = append(files, file)
			texts = append(texts, strings.TrimSpace(string(text)))
		}
		want := Marshal(t, Run(t, files, Unscaled))
		for _, lastNewline := range []string{"\n", ""} {
			joined := TextFile("all.jsonl", strings.Join(texts, lastNewline))
			if got := Marshal(t, Run(t, []sessions.Source{joined}, Unscaled)); !slices.Equal(got, want) {
				t.Errorf("transcripts %v, each ending in %q:\ngot  %s\nwant %s", order, lastNewline, got, want)
			}
		}
	}
	var all []int
	for i := range transcripts {
		all = append(all, i)
		for j := range transcripts {
			check(i, j)
		}
	}
	check(slices.Concat(all, all)...)
	slices.Reverse(all)
	check(all...)
}
