package plan_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // So do its checks.
	"session-replay/replay/plan"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// startup is what a made-up Claude Code offers. Each tool and each skill takes 1,000 tokens.
type startup struct {
	tools, skills []string
	// attachments are further ones, as the members of their objects.
	attachments []string
}

var usualStartup = startup{
	tools:  []string{"Agent", "AskUserQuestion", "Bash", "Edit", "Read", "ScheduleWakeup", "Skill", "ToolSearch", "Workflow", "Write", "mcp__wiki__find"},
	skills: []string{"charts", "loop", "workflow-authoring"},
}

const allUnused = "Agent ScheduleWakeup Workflow charts loop mcp__wiki"

// open starts a session of one project, some days after the first.
func (s startup) open(name string, day float64) *Claude {
	c := NewClaude(name)
	c.Model, c.Folder, c.Now = newestSonnet, "/shop", Epoch.Add(time.Duration(day*24*float64(time.Hour)))
	c.Extra = `"version":"2.1.358",`
	c.Say(".")
	var tools, names, entries []string
	for _, name := range s.tools {
		tools = append(tools, `{"name":"`+name+`","schema":"`+Sized(1000)+`"}`)
	}
	for _, name := range s.skills {
		entry := "- " + name + ": "
		names = append(names, Quote(name))
		entries = append(entries, entry+Sized(1000)[len(entry)+1:])
	}
	list := `"type":"skill_listing","isInitial":true,"names":[` + strings.Join(names, ",") + `],"content":` + Quote(strings.Join(entries, "\n"))
	snapshot := `"type":"prompt_snapshot","tools":[` + strings.Join(tools, ",") + `]`
	for _, attachment := range slices.Concat(s.attachments, []string{list, snapshot}) {
		c.Row("attachment", `"attachment":{`+attachment+`},"rendered":[`+renderedOf(attachment)+`]`)
	}
	return c
}

// renderedOf stands for the text that the client sends of an attachment.
func renderedOf(attachment string) string {
	if strings.Contains(attachment, "prompt_snapshot") {
		return ""
	}
	return `{"content":` + Quote(attachment) + `}`
}

// work adds a request that writes the prompt, and one that reads it.
func work(c *Claude, blocks ...string) *Claude {
	return c.Respond(c.NextID(), Usage(0, 30_000, 0, 0), blocks...).Respond(c.NextID(), Usage(0, 0, 30_000, 0))
}

// sessions returns some that are spread evenly over some days.
func (s startup) sessions(count int, days float64) (all []Transcript) {
	for i := range count {
		all = append(all, work(s.open(fmt.Sprint("s", i), days*float64(i)/float64(count-1))))
	}
	return all
}

func trimOf(p *plan.Plan) plan.Advice {
	for _, step := range p.Steps {
		if step.Lever == summary.TrimPrefix {
			return step
		}
	}
	return plan.Advice{}
}

func unusedOf(p *plan.Plan) string { return strings.Join(trimOf(p).Unused, " ") }

func settingsOf(a plan.Advice) string {
	return strings.Join(a.Agent.Settings().Syntax.Lines(a.Settings()), "\n")
}

// ratesOf returns what a token costs to write and to read, in the sessions that work makes.
func ratesOf(t *testing.T) (write, read float64) {
	t.Helper()
	rates := Ledger(t, []sessions.Source{work(startup{}.open("s", 0)).File()}, Unscaled).Threads[0].Requests[0].Rates
	return rates.CacheWrite5m / 1e6, rates.CacheRead / 1e6
}

func TestWhatIsNeverUsedIsAStep(t *testing.T) {
	t.Parallel()
	step := trimOf(planOf(t, Unscaled, usualStartup.sessions(20, 14)...))
	Equal(t, "unused", strings.Join(step.Unused, " "), allUnused)
	Equal(t, "settings", settingsOf(step), `"disableWorkflows": true,
"permissions": {"deny": ["Agent","ScheduleWakeup"]},
"skillOverrides": {"charts": "user-invocable-only", "loop": "user-invocable-only"},
"deniedMcpServers": [{"serverName":"wiki"}]`)
	write, read := ratesOf(t)
	Costs(t, "four tools and three skills", *step.Net, 20*7000*(write+read))
	largest := step.UnusedCosts[0]
	Equal(t, "the largest", fmt.Sprint(largest.Kind, " ", largest.Name, " ", largest.Tokens), "tool Workflow 2000")
	Costs(t, "with its skill", largest.Net, 20*2000*(write+read))
}

func TestTrimmingTakesEnoughHistory(t *testing.T) {
	t.Parallel()
	for want, history := range map[string][]Transcript{
		"{19 30}": usualStartup.sessions(19, 30),
		"{40 13}": usualStartup.sessions(40, 12.9),
		"{0 0}":   days(30, func(c *Claude, _ int) { work(c) }),
	} {
		p := planOf(t, Defaults, history...)
		Equal(t, "unused", unusedOf(p), "")
		Equal(t, "so far", fmt.Sprint(*p.Agents[0].UnusedSoFar), want)
	}

	newer := usualStartup
	newer.skills = []string{"charts", "fresh"}
	p := planOf(t, Defaults, append(usualStartup.sessions(20, 14), work(newer.open("new", 15)))...)
	Equal(t, "neither the new skill nor the one that has gone", unusedOf(p), "Agent ScheduleWakeup Workflow charts mcp__wiki")

	newer = usualStartup
	newer.attachments = []string{`"type":"agent_listing_delta","addedTypes":["Plan","fresh"],"builtInTypes":["Plan"]`}
	p = planOf(t, Defaults, append(usualStartup.sessions(20, 14), work(newer.open("new", 15)))...)
	Equal(t, "a new type of subagent keeps the tool", unusedOf(p), strings.TrimPrefix(allUnused, "Agent "))
}

func TestAnyUseKeepsAThing(t *testing.T) {
	t.Parallel()
	calling := func(tool, input string) func(*Claude) {
		return func(c *Claude) { work(c, ToolCall("call", tool, input)) }
	}
	typing := func(command string) func(*Claude) {
		return func(c *Claude) { work(c).Say("<command-name>/" + command + "</command-name>") }
	}
	for name, test := range map[string]struct {
		use  func(*Claude)
		kept string
	}{
		"a tool":                    {calling("Workflow", `{}`), "Workflow"},
		"the skill of a tool":       {calling("Skill", `{"skill":"workflow-authoring"}`), "Workflow"},
		"a skill":                   {calling("Skill", `{"skill":"charts"}`), "charts"},
		"a server":                  {calling("mcp__wiki__find", `{}`), "mcp__wiki"},
		"a server's resource":       {calling("ReadMcpResourceTool", `{}`), "mcp__wiki"},
		"a server's prompt":         {typing("mcp__wiki__sum"), "mcp__wiki"},
		"a slash command":           {typing("charts"), "charts"},
		"a skill that needs a tool": {typing("loop"), "ScheduleWakeup loop"},
		"a subagent's call":         {func(c *Claude) { calling("mcp__wiki__find", `{}`)(c.AsSubagent("a")) }, "Agent mcp__wiki"},
	} {
		// The filters leave this session out twice over.
		other := NewClaude("other")
		other.Folder, other.Now = "/elsewhere", Epoch.AddDate(0, -1, 0)
		test.use(other.Say("."))
		p := planOf(t, replay.Options{Projects: []string{"shop"}, Since: Epoch}, append(usualStartup.sessions(20, 14), other)...)
		kept := slices.DeleteFunc(strings.Fields(allUnused), func(name string) bool { return slices.Contains(trimOf(p).Unused, name) })
		Equal(t, name, strings.Join(kept, " "), test.kept)
	}
}

func TestAServerIsNamedAsItsSettingsKnowIt(t *testing.T) {
	t.Parallel()
	s := startup{
		tools:       []string{"mcp__my_wiki__find", "mcp__no_notes__find", "mcp__ide__open"},
		attachments: []string{`"type":"mcp_instructions_delta","addedNames":["my wiki"],"addedBlocks":["Ask me."]`},
	}
	Equal(t, "settings", settingsOf(trimOf(planOf(t, Defaults, s.sessions(20, 14)...))), `"deniedMcpServers": [{"serverName":"my wiki"}],
"permissions": {"deny": ["mcp__no_notes"]}`)
}

func TestADenyListCostsSomethingInAutoMode(t *testing.T) {
	t.Parallel()
	saved := func(attachments ...string) summary.Dollars {
		return *trimOf(planOf(t, Unscaled, startup{tools: []string{"Agent"}, attachments: attachments}.sessions(20, 14)...)).Net
	}
	write, read := ratesOf(t)
	Costs(t, "the first rule", saved(`"type":"auto_mode"`), 20*(1000-850/3.8)*(write+read))
	Costs(t, "a further rule", saved(`"type":"auto_mode"`, `"type":"auto_mode_rules"`), 20*1000*(write+read))
}

func TestSkillsThatWereCutShortTakeUpTheRoom(t *testing.T) {
	t.Parallel()
	list := `"type":"skill_listing","isInitial":true,"names":["a","b","p:c"],"content":` + Quote("- a: "+Sized(1000)[6:]+"\n- b: "+Sized(1000)[6:]+"\n- p:c")
	step := trimOf(planOf(t, Unscaled, startup{attachments: []string{list}}.sessions(20, 14)...))
	write, read := ratesOf(t)
	Equal(t, "no plugin's skill", strings.Join(step.Unused, " "), "a b")
	Costs(t, "less the longest description", *step.Net, 20*(2000-1536/3.8)*(write+read))
}

func TestSessionsShareTheToolsButNotTheSkills(t *testing.T) {
	t.Parallel()
	var history []Transcript
	for day := range 20 {
		c := startup{tools: []string{"Agent", "Bash"}, skills: []string{"charts"}}.open(fmt.Sprint("s", day), float64(day))
		history = append(history, c.Respond(c.NextID(), Usage(0, 5000, 2000, 0)))
	}
	write, read := ratesOf(t)
	Costs(t, "a tool read and a skill written", *trimOf(planOf(t, Unscaled, history...)).Net, 20*1000*(write+read))
}

func TestMemoryAndGitAreOptions(t *testing.T) {
	t.Parallel()
	snapshot := `"type":"prompt_snapshot","systemPrompt":[` + Quote("# Memory\n"+Sized(2000)[9:]) + `],` +
		`"tools":[{"name":"Bash","description":` + Quote("Runs.\n# Git\n"+Sized(1000)[7:]) + `},{"name":"Read"}]`
	p := planOf(t, Unscaled, startup{attachments: []string{snapshot}}.sessions(2, 1)...)
	write, read := ratesOf(t)
	Equal(t, "options", keysOf(p.Options), "no_memory no_git_instructions")
	Equal(t, "memory", settingsOf(p.Options[0]), `"autoMemoryEnabled": false`)
	Costs(t, "memory", *p.Options[0].Net, 2*2000*(write+read))
	Equal(t, "git", settingsOf(p.Options[1]), `"includeGitInstructions": false`)
	Costs(t, "git", *p.Options[1].Net, 2*1000*(write+read))
}

func TestCodexDropsSubagentsAndSkills(t *testing.T) {
	t.Parallel()
	session := func(day int, skill, command string) Transcript {
		c := &Codex{Script: Script{Now: Epoch.AddDate(0, 0, day)}}
		id := fmt.Sprint("s", day)
		c.Row("session_meta", `"id":"`+id+`","cwd":"/shop"`).Model("gpt-6.3-astra")
		c.Row("response_item", `"type":"additional_tools","tools":[{"name":"exec"},{"name":"spawn_agent","description":"`+Sized(1000)+`"}]`)
		list := "<skills_instructions>\n### Available skills\n- " + skill + ": " + Sized(500) + " (file: r0/a/SKILL.md)\n"
		c.Row("response_item", `"type":"message","role":"developer","content":[{"text":`+Quote(list)+`}]`)
		return c.Turn(id).Call(id, command).Record(id, 10_000, 0, 0)
	}
	planAfter := func(last Transcript) *plan.Plan {
		history := []Transcript{last}
		for day := range 20 {
			history = append(history, session(day, "charts", "ls"))
		}
		return planOf(t, Defaults, history...)
	}
	Equal(t, "neither is used", settingsOf(trimOf(planAfter(session(20, "charts", "ls")))), "agents.enabled = false\nskills.include_instructions = false")
	Equal(t, "a skill is read", unusedOf(planAfter(session(20, "charts", "cat $ROOT/SKILL.md"))), "subagents")
	Equal(t, "a skill is new", unusedOf(planAfter(session(20, "fresh", "ls"))), "subagents")
}

func TestAnExportGivesTheSameTrimWithoutSettings(t *testing.T) {
	t.Parallel()
	typed := work(usualStartup.open("typed", 3)).Say("<command-name>/loop</command-name>")
	files := []sessions.Source{typed.File()}
	for _, transcript := range usualStartup.sessions(20, 14) {
		files = append(files, transcript.File())
	}
	own, _ := plan.New(Ledger(t, files, Defaults), plan.Parameters{}).Plan(nil)
	exported, _ := plan.New(Ledger(t, Exported(t, files, Defaults, replay.ExportOptions{}), Defaults), plan.Parameters{}).Plan(nil)
	Costs(t, "saving", *trimOf(exported).Net, float64(*trimOf(own).Net))
	Equal(t, "settings", settingsOf(trimOf(exported)), "")
	Equal(t, "a skill's name", strings.Contains(unusedOf(exported), "charts"), false)
}

func TestVerifyKnowsWhichPartOfATrimWasShared(t *testing.T) {
	t.Parallel()
	var files []sessions.Source
	for day := range 12 {
		s, tools, rest := startup{tools: []string{"Agent", "Bash", "Read", "Workflow"}, skills: []string{"charts"}}, 4000, 11_000
		if day >= 6 {
			s, tools, rest = startup{tools: []string{"Bash", "Read"}}, 2000, 10_000
		}
		c := s.open(fmt.Sprint("s", day), float64(day))
		if day == 11 { // A long message hides the size of the start-up prompt.
			c.Say(Sized(20_000))
			rest += 20_000
		}
		files = append(files, c.Respond(c.NextID(), Usage(0, rest, tools, 0)).File())
	}
	write, read := ratesOf(t)
	changed := Epoch.Add(6*24*time.Hour - time.Hour)
	replays := plan.New(Ledger(t, files, Unscaled), plan.Parameters{})
	applied := plan.Applied{At: changed, Promises: []plan.Promise{tenth(summary.TrimPrefix, summary.Step{})}}
	for _, v := range []*plan.Verification{replays.Verify(changed, nil), replays.VerifyApplied(applied, nil)} {
		if got, want := float64(*v.Net), 6*(2000*read+1000*write); math.Abs(got-want) > want/100 {
			t.Errorf("two tools read and a skill written saved $%.5f, want $%.5f", got, want)
		}
	}
}

// withHome returns the parameters for a Claude Code whose home has some files. HOME stands for it in them.
func withHome(t *testing.T, files map[string]string) plan.Parameters {
	t.Helper()
	home := t.TempDir()
	for path, text := range files {
		path = filepath.Join(home, path)
		text = strings.ReplaceAll(text, "HOME", filepath.ToSlash(home))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	machine := settings.Machine{Home: home, Root: home, Getenv: func(string) string { return "" }}
	return plan.Parameters{InForce: map[agents.ID]*settings.InForce{agents.ClaudeCode: settings.Open(agents.ClaudeCode.Settings(), machine)}}
}

func TestAPluginGoesOnlyIfNoPartOfItIsUsed(t *testing.T) {
	t.Parallel()
	s := startup{skills: []string{"kit:one", "kit:two"}}
	home := withHome(t, map[string]string{
		"plugins/installed_plugins.json": `{"plugins":{"kit@shop":[{"installPath":"HOME/kit"}]}}`,
		"kit/.claude-plugin/plugin.json": `{}`,
	})
	step := trimOf(planWith(t, Unscaled, home, s.sessions(20, 14)...))
	Equal(t, "settings", settingsOf(step), `"enabledPlugins": {"kit@shop": false}`)
	write, read := ratesOf(t)
	Costs(t, "both skills", *step.Net, 20*2000*(write+read))
	Equal(t, "without the home", unusedOf(planOf(t, Defaults, s.sessions(20, 14)...)), "")

	call := func(tool, input string) *Claude { return work(s.open("use", 3), ToolCall("call", tool, input)) }
	subagent := NewClaude("use").AsSubagent("a")
	subagent.Extra += `"attributionAgent":"kit:helper",`
	for name, use := range map[string]*Claude{
		"a skill": call("Skill", `{"skill":"kit:two"}`), "a server": call("mcp__plugin_kit_wiki__find", `{}`), "a subagent": work(subagent.Say(".")),
	} {
		Equal(t, name, unusedOf(planWith(t, Defaults, home, append(s.sessions(20, 14), use)...)), "")
	}
}

func TestWhatIsTurnedOffStaysOutOfTheBaseline(t *testing.T) {
	t.Parallel()
	history := append(startup{tools: []string{"Bash", "Workflow"}}.sessions(5, 4), work(startup{tools: []string{"Bash"}}.open("new", 5)))
	p := planWith(t, Unscaled, withHome(t, map[string]string{"settings.json": `{"disableWorkflows": true}`}), history...)
	write, read := ratesOf(t)
	Costs(t, "the baseline", p.Baseline, (6*30_000-5*1000)*(write+read))
}

// Left out, it would be what a second apply changes.
func TestTrimmingThatPaysOnlyAfterCompactingIsAStep(t *testing.T) {
	t.Parallel()
	var all []Transcript
	for day := range 20 {
		c := startup{skills: []string{"a", "b", "c", "d"}}.open(fmt.Sprint("s", day), float64(day))
		c.Respond(c.NextID(), Usage(0, 30_000, 0, 100))
		for size := 30_000; size < 800_000; size += 5000 {
			c.Respond(c.NextID(), Usage(0, 5000, size, 100))
		}
		all = append(all, c)
	}
	compacting := withHome(t, map[string]string{"settings.json": `{"autoCompactWindow": 133000}`})
	Equal(t, "once it compacts", keysOf(planWith(t, Unscaled, compacting, all...).Steps), "trim_prefix")
	p := planOf(t, Unscaled, all...)
	Equal(t, "steps", keysOf(p.Steps), "trim_prefix compact_earlier")
	Equal(t, "too small alone", *p.Steps[0].Net < p.Baseline/100, true)
}
