package replay_test

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
)

func filesOf(transcripts ...Transcript) (files []sessions.Source) {
	for _, transcript := range transcripts {
		files = append(files, transcript.File())
	}
	return files
}

// itemTokens returns the tokens of each item, by its kind and name.
func itemTokens(t *testing.T, transcript Transcript) map[string]int64 {
	t.Helper()
	items := Items(Ledger(t, filesOf(transcript), Defaults)).Items
	tokens := map[string]int64{}
	for _, item := range items {
		tokens[item.Kind.String()+" "+item.Name] += item.Tokens
	}
	return tokens
}

// hasItems checks the size of some items to within 5%. Zero means that there is no such item.
func hasItems(t *testing.T, got, want map[string]int64) {
	t.Helper()
	for name, tokens := range want {
		if math.Abs(float64(got[name]-tokens)) > 0.05*float64(tokens) {
			t.Errorf("%s has %d tokens, want %d; all items: %v", name, got[name], tokens, got)
		}
	}
	for name := range got {
		if strings.Contains(name, "secret") {
			t.Errorf("%q is the user's text", name)
		}
	}
}

// hasGroups checks the requests of each group, with results and without. A turn goes by its line.
func hasGroups(t *testing.T, files []sessions.Source, key profile.Key, want map[string]int64) {
	t.Helper()
	for _, billOnly := range []bool{false, true} {
		view := View(Ledger(t, files, replay.Options{BillOnly: billOnly}), profile.ViewInput{By: key})
		got := map[string]int64{}
		for _, row := range view.Rows {
			if key == profile.ByTurn {
				row.Key = fmt.Sprint("line ", row.Line)
			}
			got[row.Key] += row.Requests
		}
		if !maps.Equal(got, want) {
			t.Errorf("by %s, bill only %t: got %v, want %v", key, billOnly, got, want)
		}
	}
}

func attach(c *Claude, fields string) *Claude {
	return c.Row("attachment", `"attachment":{`+fields+`}`)
}

func sayMeta(c *Claude, text string) *Claude {
	return c.Row("user", `"isMeta":true,"message":{"content":`+Quote(text)+`}`)
}

func toolCall(id, tool, input string) string {
	return `{"type":"tool_use","id":"` + id + `","name":"` + tool + `","input":{` + input + `}}`
}

func codexSays(c *Codex, role string, texts ...string) *Codex {
	var blocks []string
	for _, text := range texts {
		blocks = append(blocks, `{"type":"input_text","text":`+Quote(text)+`}`)
	}
	return c.Row("response_item", `"type":"message","role":"`+role+`","content":[`+strings.Join(blocks, ",")+`]`)
}

func sized(tokens int) string { return Quote(Sized(tokens)) }

// claudeStartup is a session whose recorded parts come to 9,000 tokens. Its model bills
// about 1.2 tokens for each that is counted.
func claudeStartup(prompt int) *Claude {
	c := NewClaude("s").Say("<secret>hello")
	attach(c, `"type":"instructions","files":[{"path":"/home/s/CLAUDE.md","content":`+sized(2000)+
		`},{"path":"/home/s/api/CLAUDE.md","content":`+sized(1000)+`}]`)
	attach(c, `"type":"skill_listing","content":`+sized(3000))
	attach(c, `"type":"mcp_instructions_delta","addedNames":["claude.ai Mail"],"addedBlocks":[`+sized(1000)+`]`)
	attach(c, `"type":"hook_additional_context","hookName":"SessionStart","content":[`+sized(1000)+`]`)
	attach(c, `"type":"file","filename":"/home/s/plan.md","content":`+sized(1000))
	return c.Respond("m1", Usage(0, prompt, 0, 1))
}

func withSnapshot(c *Claude) *Claude {
	return attach(c, `"type":"prompt_snapshot","systemPrompt":[`+sized(2000)+`],"tools":[{"name":"Bash","schema":`+sized(4000)+
		`},{"name":"mcp__claude_ai_Mail__send","schema":`+sized(1000)+`}]`)
}

func TestClaudeStartupPromptIsSplit(t *testing.T) {
	t.Parallel()
	hasItems(t, itemTokens(t, claudeStartup(24_000)), map[string]int64{
		"instructions CLAUDE.md": 2000, "instructions api/CLAUDE.md": 1000, "skill list of skills": 3000,
		"schema mcp:claude_ai_Mail": 1000, "hook SessionStart": 1000, "file plan.md": 1000,
		"system start-up prompt (parts not recorded)": 11_000, "system system prompt": 0,
	})
	hasItems(t, itemTokens(t, withSnapshot(claudeStartup(24_000))), map[string]int64{
		"schema Bash": 4000, "schema mcp:claude_ai_Mail": 2000, "system system prompt": 6000,
		"system start-up prompt (parts not recorded)": 0,
	})
}

func TestStartupPartsThatDoNotFitShrinkAlike(t *testing.T) {
	t.Parallel()
	hasItems(t, itemTokens(t, withSnapshot(claudeStartup(10_900))), map[string]int64{
		"schema Bash": 2000, "skill list of skills": 1500, "system system prompt": 1000,
	})
}

func codexStartup() *Codex {
	agents := "# AGENTS.md instructions for secret\n" + Sized(1000) + "\n--- project-doc ---\n" + Sized(2000) +
		"\n## Skills\nA skill is a set of" + Sized(500)
	c := NewCodex("t", `,"base_instructions":{"text":`+sized(3000)+`}`).Turn("1")
	codexSays(c, "developer", "<permissions instructions>"+Sized(700), "<skills_instructions>"+Sized(1000))
	codexSays(c, "user", agents, "<environment_context>"+Sized(400))
	codexSays(c, "user", "<secret>hello")
	codexSays(c, "user", "hello").Count(12_600, 0, 1)
	history := `[{"type":"message","role":"user","content":[{"type":"input_text","text":` + Quote(agents) + `}]}]`
	return c.Row("compacted", `"replacement_history":`+history)
}

func TestCodexStartupPromptIsSplit(t *testing.T) {
	t.Parallel()
	hasItems(t, itemTokens(t, codexStartup()), map[string]int64{
		"instructions AGENTS.md": 2000, "instructions ~/.codex/AGENTS.md": 1000, "skill list of skills": 1500,
		"system system prompt": 3000, "system permissions_instructions": 700, "user environment_context": 400,
		"system start-up prompt (parts not recorded)": 4000,
	})
	hasItems(t, itemTokens(t, codexStartup().Count(12_250, 0, 1)), map[string]int64{"instructions AGENTS.md": 4000})
}

func turnsWithSkills() *Claude {
	c := NewClaude("s")
	c.Extra = `"gitBranch":"main",`
	c.Say("hello").Respond("m1", Usage(0, 1000, 0, 1), toolCall("a", "Skill", `"skill":"ship"`)).Result("a", "ok")
	sayMeta(c, Sized(1000)).Respond("m2", Usage(0, 1220, 1000, 1))
	c.Extra = `"gitBranch":"fix",`
	c.Say("<task-notification>done").Respond("m3", Usage(0, 10, 2220, 1)) // line 6
	c.Say("<command-name>/model</command-name>").Say("<local-command-stdout>set")
	c.Say("<command-message>tidy</command-message>\n<command-name>/tidy</command-name>") // line 10
	sayMeta(c, Sized(500)).Respond("m4", Usage(0, 660, 2230, 1))
	sayMeta(c, "Stop hook feedback: "+Sized(500)).Respond("m5", Usage(0, 610, 2890, 1))
	c.Extra += `"attributionSkill":"review",`
	return c.Respond("m6", Usage(0, 1, 3500, 1))
}

func TestClaudeTurnsBranchesAndSkills(t *testing.T) {
	t.Parallel()
	files := filesOf(turnsWithSkills())
	hasGroups(t, files, profile.ByTurn, map[string]int64{"line 1": 2, "line 6": 1, "line 10": 3})
	hasGroups(t, files, profile.ByBranch, map[string]int64{"main": 2, "fix": 4})
	hasGroups(t, files, profile.BySkill, map[string]int64{"(none)": 2, "ship": 1, "tidy": 2, "review": 1})
	hasItems(t, itemTokens(t, turnsWithSkills()), map[string]int64{"skill ship": 1000, "skill tidy": 500, "hook Stop": 500})
}

func TestCodexTurnsBranchesSkillsAndSubagents(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", `,"git":{"branch":"fix"}`).Turn("1")
	codexSays(c, "user", "<environment_context>")
	codexSays(c, "user", "hello") // line 5
	codexSays(c, "user", "<skill>\n<name>ship</name>\n").Count(100, 0, 1)
	c.Turn("2").Count(200, 0, 1) // line 8
	explorer := NewCodex("u", `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"t","agent_role":"explorer"}}}`)
	review := NewCodex("v", `,"parent_thread_id":"t","source":{"subagent":"review"}`)
	hasGroups(t, filesOf(c), profile.ByTurn, map[string]int64{"line 5": 1, "line 8": 1})
	hasGroups(t, filesOf(c), profile.ByBranch, map[string]int64{"fix": 2})
	hasGroups(t, filesOf(c), profile.BySkill, map[string]int64{"ship": 1, "(none)": 1})
	hasGroups(t, filesOf(c, explorer.Turn("3").Count(50, 0, 1), review.Turn("4").Count(60, 0, 1)), profile.BySubagent,
		map[string]int64{"main": 2, "explorer": 1, "review": 1})
}

func TestCodexLoadsASkillByReadingIt(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", "").Turn("1")
	c.Call("a", "cat skills/secret/SKILL.md").Count(100, 0, 1).Output("a", "cat: skills/secret/SKILL.md: No such file or directory")
	c.Call("b", "cat > skills/new/SKILL.md; wc skills/other/SKILL.md").Count(200, 0, 1).Output("b", "3")
	c.Call("c", "sed -n 1,200p ~/.codex/skills/ship/SKILL.md").Output("c", "Tag it.").Count(300, 0, 1)
	c.Call("d", "cat skills/review/SKILL.md").Count(400, 0, 1).Output("d", "Read it.").Count(500, 0, 1).Count(600, 0, 1)
	c.Turn("2").Count(700, 0, 1)
	hasGroups(t, filesOf(c), profile.BySkill, map[string]int64{"(none)": 4, "ship": 1, "review": 2})
}

// A call and its result are one item, whenever it turns out that their word was not found.
func TestWordsThatWereNotFoundAreNoNames(t *testing.T) {
	t.Parallel()
	c := NewClaude("s").Say("hello")
	calls := 0
	run := func(tool, input, result string, failed bool) {
		calls++
		id := fmt.Sprint("c", calls)
		c.Respond("m"+id, Usage(0, 200, 200*calls, 50), toolCall(id, tool, input))
		c.Row("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]}`, id, Quote(result), failed))
	}
	run("Bash", `"command":"secret-late"`, "Command running in background with ID: b1", false)
	run("TaskOutput", `"task_id":"b1"`, "<status>running</status>", false)
	run("TaskOutput", `"task_id":"b1"`, "<output>\nbash: secret-late: command not found", false)
	run("Bash", `"command":"git secret"`, "Exit code 1\ngit: 'secret' is not a git command.", true)
	run("Read", `"file_path":"/home/s/secret.txt"`, "File does not exist.", true)
	run("Skill", `"skill":"secret"`, "<tool_use_error>Unknown skill: secret</tool_use_error>", true)
	run("secret", ``, "<tool_use_error>Error: No such tool available: secret</tool_use_error>", true)
	run("Bash", `"command":"installed"`, "Exit code 127\nbash: installed: command not found", true)
	run("Bash", `"command":"installed"`, "done", false)
	run("Read", `"file_path":"/home/s/new.go"`, "File does not exist.", true)
	run("Write", `"file_path":"/home/s/new.go"`, "File created", false)
	c.Respond("last", Usage(0, 200, 200*(calls+1), 50), BashCall("unanswered", "secret-unanswered"))

	items := Items(Ledger(t, filesOf(c), Defaults)).Items
	got := map[string]int64{}
	for _, item := range items {
		if slices.Contains([]string{"command", "file", "tool", "skill"}, item.Kind.String()) {
			got[item.Kind.String()+" "+item.Name] = item.Count
		}
	}
	want := map[string]int64{
		"command (unknown)": 4, "command git": 1, "tool Read": 1, "tool Skill": 1, "tool (unknown)": 1,
		"command installed": 2, "file new.go": 2,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestClaudeSubagentTypes(t *testing.T) {
	t.Parallel()
	subagent := func(id, extra, prompt string) *Claude {
		c := NewClaude("s")
		c.Extra = `"isSidechain":true,"agentId":"` + id + `",` + extra
		return c.Say(prompt).Respond("m"+id, Usage(0, 100, 0, 1))
	}
	parent := NewClaude("s").Say("hello").Respond("m1", Usage(0, 1000, 0, 1),
		toolCall("a", "Agent", `"subagent_type":"Plan"`), toolCall("b", "Task", `"subagent_type":"Explore"`),
		toolCall("c", "Task", `"subagent_type":"inline","prompt":"look"`))
	parent.Row("user", `"toolUseResult":{"agentId":"result"},`+ResultMessage("a", `"ok"`))
	parent.Row("progress", `"parentToolUseID":"b","data":{"type":"agent_progress","agentId":"relayed","message":{"type":"assistant",`+
		parent.Message("m2", Usage(0, 100, 0, 1))+`}}`)
	parent.Extra = `"isSidechain":true,`
	parent.Say("look").Respond("m3", Usage(0, 100, 0, 1))

	folder := t.TempDir()
	texts := map[string][]string{
		"s.jsonl":              parent.Lines,
		"agent-result.jsonl":   subagent("result", "", "go").Lines,
		"agent-meta.jsonl":     subagent("meta", "", "go").Lines,
		"agent-meta.meta.json": {"\ufeff{", `  "agentType": "north", "customAgentType": "tester"`, "}"},
		"agent-row.jsonl":      subagent("row", `"attributionAgent":"writer",`, "go").Lines,
		"agent-warm.jsonl":     subagent("warm", "", "Warmup").Lines,
		"agent-lost.jsonl":     subagent("lost", "", "go").Lines,
	}
	for name, lines := range texts {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	hasGroups(t, Discover(t, folder), profile.BySubagent, map[string]int64{
		"main": 1, "Plan": 1, "Explore": 1, "inline": 1, "tester": 1, "writer": 1, "(warm-up)": 1, "unknown": 1,
	})
}
