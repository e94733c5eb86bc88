package replay_test

import (
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
)

func TestLargest(t *testing.T) {
	t.Parallel()
	prompt := func(tokens int) string { return Usage(0, tokens, 0, 0) }
	// The first result grows the prompt by 6,000 tokens, and the second by 4,000.
	start := func() *Claude {
		return NewClaude("s").Say(Sized(50_000)).
			Respond("m1", prompt(60_000), ReadCall("a")).Result("a", Sized(5000)).
			Respond("m2", prompt(66_000), BashCall("b", "go test ./secret")).Result("b", Sized(5000)).
			Respond("m3", prompt(70_000))
	}
	file := func(tokens int64) replay.Item {
		return replay.Item{Kind: categories.FileItem, Name: "a.go", Tokens: tokens}
	}
	tests := func(tokens int64) replay.Item {
		return replay.Item{Kind: categories.CommandItem, Name: "go test", Tokens: tokens}
	}
	otherModel := start().Say(strings.Repeat("x", 10_000)).Say(strings.Repeat("x", 10_000))
	otherModel.Model = "claude-opus-4-7"
	subagent := start()
	subagent.Extra = `"isSidechain":true,"agentId":"x",`
	for name, c := range map[string]struct {
		transcript *Claude
		want       replay.Item
	}{
		"by growth, and not by length": {start(), file(6000)},
		"an item adds up": {
			start().Respond("m3", prompt(70_000), BashCall("c", "go test")).Result("c", Sized(5000)).Respond("m4", prompt(73_000)), tests(7000),
		},
		"results share the growth by length, after the response": {
			start().Respond("m4", Usage(0, 70_000, 0, 1000)).Result("a2", Sized(1000)).Say(Sized(9000)).Respond("m5", prompt(81_000)),
			replay.Item{Kind: categories.UserItem, Name: categories.UserMessages, Tokens: 9000},
		},
		"a short text does not explain a large growth": {start().Say("hi").Respond("m4", prompt(99_000)), file(6000)},
		"a word that was not found": {
			start().Respond("m3", prompt(70_000), BashCall("c", "secret")).Result("c", "zsh: command not found: secret\n"+Sized(9000)).Respond("m4", prompt(79_000)),
			replay.Item{Kind: categories.CommandItem, Name: categories.UnknownName, Tokens: 9000},
		},
		"not yet sent": {start().Say(Sized(90_000)), file(6000)},
		"a rewind":     {start().Respond("m4", prompt(61_000)), file(1000)},
		"an eviction": {
			start().Row("system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`).Respond("m4", prompt(64_000)), tests(4000),
		},
		"a compaction":  {start().Row("system", `"subtype":"compact_boundary"`).Respond("m4", prompt(20_000)), replay.Item{}},
		"another model": {otherModel.Respond("m4", prompt(99_000)), replay.Item{Kind: categories.UserItem, Name: categories.UserMessages, Tokens: 8000}},
		"a subagent": {
			subagent.Respond("x1", prompt(1000), BashCall("c", "ls")).Result("c", Sized(50_000)).Respond("x2", prompt(90_000)), file(6000),
		},
	} {
		if got := replay.Read(c.transcript.File()).Largest; got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
