package ledger_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/summary"
)

func onlyMiss(t *testing.T, transcript Transcript, want summary.MissCause) {
	t.Helper()
	counts := map[summary.MissCause]int64{}
	for cause, misses := range Replay(t, Defaults, transcript).CacheMisses[summary.MainThread] {
		counts[cause] = misses.Count
	}
	Equal(t, "misses", fmt.Sprint(counts), fmt.Sprint(map[summary.MissCause]int64{want: 1}))
}

const toolReference = `[{"type":"tool_reference","tool_name":"mcp__db__query"}]`

func TestCausesInClaudeCode(t *testing.T) {
	t.Parallel()
	nothing := func(*Claude) {}
	load := func(c *Claude) { c.Row("user", ResultMessage("a", toolReference)) }
	exit := func(c *Claude) { c.Say("<command-name>/exit</command-name>") }
	pause := func(c *Claude) { c.Wait(time.Hour) }
	for name, test := range map[string]struct {
		version, reason string
		before          func(*Claude)
		prompt          int
		want            summary.MissCause
	}{
		"no evidence":            {before: nothing, want: summary.ChangedOrUnknown},
		"a message alone":        {before: func(c *Claude) { c.Say("I typed <command-name>/exit<") }, want: summary.ChangedOrUnknown},
		"a reason that is none":  {before: nothing, reason: "unavailable", want: summary.ChangedOrUnknown},
		"tools":                  {before: nothing, reason: "tools_changed", want: summary.ToolsChanged},
		"model":                  {before: nothing, reason: "model_changed", want: summary.Switch},
		"a reason and a restart": {before: exit, reason: "system_changed", want: summary.SystemChanged},
		"a reason and a pause":   {before: pause, reason: "messages_changed", want: summary.MessagesChanged},
		"a loaded tool":          {before: load, want: summary.ToolLoaded},
		"that with its reason":   {before: load, reason: "tools_changed", want: summary.ToolLoaded},
		"exit":                   {before: exit, want: summary.Restart},
		"exit and a pause":       {before: func(c *Claude) { exit(c.Wait(time.Hour)) }, want: summary.Idle},
		"a new version":          {before: func(c *Claude) { c.Extra = `"version":"2.1.9",` }, want: summary.Restart},
		"a hook on resuming": {want: summary.Restart, before: func(c *Claude) {
			c.Row("progress", `"data":{"type":"hook_progress","hookName":"SessionStart:resume"}`)
		}},
		"an answer on resuming": {want: summary.Restart, before: func(c *Claude) {
			c.Row("assistant", `"message":{"model":"<synthetic>","content":[{"type":"text","text":"No response requested."}]}`)
		}},
		"a restart before a hit": {want: summary.ChangedOrUnknown, before: func(c *Claude) {
			exit(c)
			c.Respond("hit", Usage(0, 100, 50_000, 0))
		}},
		"effort":           {before: func(c *Claude) { c.Say("<command-name>/effort</command-name>") }, want: summary.SettingsChanged},
		"a smaller prompt": {before: nothing, prompt: 40_000, want: summary.PromptShrank},
		"dropped thinking": {before: func(c *Claude) { c.Say("next") }, prompt: 49_000, want: summary.NewTurn},
		"an old client":    {version: "1.0.98", before: func(c *Claude) { c.Say("next") }, want: summary.TimesUnreliable},
		"its real times":   {version: "1.0.98", before: func(c *Claude) { c.Wait(time.Minute) }, want: summary.ChangedOrUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := NewClaude("s")
			c.Extra = `"version":"` + cmp.Or(test.version, "2.1.8") + `",`
			test.before(c.Say("go").Respond("m1", Usage(0, 50_000, 0, 0), ReadCall("a")))
			message := c.Message("m2", Usage(0, cmp.Or(test.prompt, 51_000), 0, 0))
			diagnostics := `"diagnostics":{"cache_miss_reason":{"type":"` + test.reason + `"}},"id":`
			onlyMiss(t, c.Row("assistant", strings.Replace(message, `"id":`, diagnostics, 1)), test.want)
		})
	}
}

func TestCausesInCodex(t *testing.T) {
	t.Parallel()
	say := func(c *Codex) *Codex {
		return c.Turn("").Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"go"}]`)
	}
	settings := func(c *Codex, fields string) *Codex { return c.Row("turn_context", `"model":"gpt-5.5",`+fields) }
	start := func() *Codex {
		c := settings(NewCodex("t", ""), `"effort":"low","cwd":"/a","turn_id":"1"`)
		return say(c).Count(20_000, 0, 10).Count(50_000, 20_000, 10)
	}
	onlyMiss(t, start().Count(51_000, 3000, 10), summary.NoChangeVisible)
	onlyMiss(t, say(start()).Count(51_000, 20_000, 10), summary.NewTurn)
	onlyMiss(t, say(start()).Count(45_000, 3000, 10), summary.NewTurn)
	onlyMiss(t, say(start()).Count(15_000, 3000, 10), summary.PromptShrank)
	onlyMiss(t, say(settings(start(), `"effort":"high","cwd":"/a"`)).Count(51_000, 3000, 10), summary.SettingsChanged)
	onlyMiss(t, say(settings(start(), `"turn_id":"2", "cwd":"/a","effort":"low"`)).Count(51_000, 3000, 10), summary.ChangedOrUnknown)
	onlyMiss(t, start().Row("response_item", `"type":"tool_search_output","tools":[{"name":"a"}]`).Count(51_000, 0, 10), summary.ToolLoaded)
}
