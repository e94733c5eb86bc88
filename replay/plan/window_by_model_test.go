package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// piSession is one of pi on some day. Each size is a prompt, of which all but 1,000 tokens are
// read from the cache. A negative one is the input of a compaction's call.
func piSession(day int, model string, sizes ...int) sessions.Source {
	provider, model, _ := strings.Cut(model, "/")
	at := func(i int) string {
		return Epoch.AddDate(0, 0, day).Add(time.Duration(i) * time.Second).Format(time.RFC3339)
	}
	lines := []string{fmt.Sprintf(`{"type":"session","id":"s%d","timestamp":%q,"cwd":"/work"}`, day, at(0))}
	for i, size := range sizes {
		line := fmt.Sprintf(`{"type":"message","timestamp":%q,"message":{"role":"assistant","provider":%q,"model":%q,`+
			`"usage":{"cacheWrite":1000,"cacheRead":%d,"output":100}}}`, at(i), provider, model, size-1000)
		if size < 0 {
			line = fmt.Sprintf(`{"type":"compaction","timestamp":%q,"summary":"so far","usage":{"input":%d,"output":0}}`, at(i), -size)
		}
		lines = append(lines, line)
	}
	return TextFile(fmt.Sprint("s", day, ".jsonl"), strings.Join(lines, "\n")+"\n")
}

// longPi returns five sessions from some day on, whose prompts stay at 250,000 tokens.
func longPi(from int, model string) (all []sessions.Source) {
	for day := range 5 {
		all = append(all, piSession(from+day, model, append([]int{10_000}, slices.Repeat([]int{250_000}, 60)...)...))
	}
	return all
}

// settingsIn returns an agent's, from some files of its home.
func settingsIn(t *testing.T, name string, files map[string]string) (agents.ID, *settings.InForce) {
	t.Helper()
	home := t.TempDir()
	for file, text := range files {
		if err := os.WriteFile(filepath.Join(home, file), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	agent := agents.All()[slices.IndexFunc(agents.All(), func(a agents.ID) bool { return a.Info().Name == name })]
	return agent, settings.Open(agent.Settings(), settings.Machine{Home: home, Root: home, Getenv: func(string) string { return "" }})
}

func piPlan(t *testing.T, files map[string]string, sources ...sessions.Source) *plan.Plan {
	t.Helper()
	pi, inForce := settingsIn(t, "pi", files)
	p, _ := plan.New(Ledger(t, sources, Defaults), plan.Parameters{InForce: map[agents.ID]*settings.InForce{pi: inForce}}).Plan(nil)
	return p
}

const piSonnet = "anthropic/" + newestSonnet

func reserving(model string, tokens int) string {
	return fmt.Sprintf(`"compaction": {"modelOverrides": {%q: {"reserveTokens": %d}}}`, model, tokens)
}

func TestAModelsWindowStartsFromItsOwnSettings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, text, want string }{
		"none":              {"settings.json", `{}`, reserving(piSonnet, 900_000)},
		"in force":          {"settings.json", "{" + reserving(piSonnet, 900_000) + "}", ""},
		"for all models":    {"settings.json", `{"compaction": {"reserveTokens": 920000}}`, ""},
		"no compaction":     {"settings.json", `{"compaction": {"enabled": false}}`, ""},
		"much is kept":      {"settings.json", `{"compaction": {"keepRecentTokens": 90000}}`, ""},
		"a model redefined": {"models.json", `{"providers": {"anthropic": {"models": [{"id": "x"}]}}}`, ""},
		"unreadable models": {"models.json", `{`, ""},
		"a smaller window": {
			"models.json", `{"providers": {"anthropic": {"modelOverrides": {"claude-sonnet-5-6": {"contextWindow": 400000}}}}} /* mine */`,
			reserving(piSonnet, 300_000),
		},
	} {
		p := piPlan(t, map[string]string{c.file: c.text}, longPi(0, piSonnet)...)
		var lines string
		for _, step := range p.Steps {
			lines += linesOf(step)
		}
		Equal(t, name, lines, c.want)
		Equal(t, name+": a fault", len(p.Agents[0].Faults) > 0, c.text == "{")
	}
}

func TestAModelsWindowSavesOnlyWhereItsLineReaches(t *testing.T) {
	t.Parallel()
	// The start-up prompt, what pi keeps, and what is read again stand for the 250,000 tokens.
	const left, read, write, output = 10_000 + 24_400 + 9750, 0.1e-6, 2.5e-6, 10e-6
	alone := piPlan(t, nil, longPi(10, piSonnet)...).Steps[0]
	spared := 59*(250_000-left)*read + 249_000*read + 1000*write
	rework := (0.67*240_000+left)*write + 1200*output
	if net, most := float64(*alone.Net), 5*(spared-rework); net > most || net < 0.9*most {
		t.Errorf("it saves $%f, want $%f less a few requests", net, most)
	}
	for _, other := range []string{"github-copilot/claude-sonnet-5.6", "github-copilot/gpt-6.2-sol", "openai/gpt-4.1-nano"} {
		p := piPlan(t, nil, slices.Concat(longPi(10, piSonnet), longPi(20, piSonnet), longPi(0, other)[:1])...)
		if len(p.Steps) != 1 {
			t.Fatalf("%s: want one step: %+v", other, p)
		}
		step := p.Steps[0]
		Equal(t, other, linesOf(step), linesOf(alone))
		Costs(t, other, *step.Net, 2*float64(*alone.Net))
	}
	moved := piPlan(t, nil, append(longPi(0, piSonnet), longPi(10, "github-copilot/claude-sonnet-5.6")[0])...)
	Equal(t, "after a move to another provider", keysOf(moved.Steps), "")
	Equal(t, "the plan says why", moved.Agents[0].HasOtherProviders, true)

	second := piPlan(t, map[string]string{"settings.json": "{" + reserving(piSonnet, 900_000) + "}"},
		append(longPi(10, piSonnet), longPi(0, "anthropic/claude-opus-5-6")...)...)
	Equal(t, "a second model", linesOf(second.Steps[0]), reserving("anthropic/claude-opus-5-6", 900_000))
}

func TestANewerModelIsToldTheOldOnesWindow(t *testing.T) {
	t.Parallel()
	const old = "anthropic/claude-sonnet-4-6"
	p := piPlan(t, map[string]string{"settings.json": `{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-6", ` + reserving(old, 900_000) + "}"},
		append(longPi(1, old), piSession(0, piSonnet, 10_000))...)
	Equal(t, "steps", keysOf(p.Steps), "newer_model")
	Equal(t, "lines", linesOf(p.Steps[0]), `"defaultModel": "claude-sonnet-5-6", `+reserving(piSonnet, 900_000))
}

func TestOpenCodesLimitsAreWrittenTogether(t *testing.T) {
	t.Parallel()
	limit := func(limits string) string {
		return `{"provider": {"anthropic": {"models": {"claude-sonnet-5-6": {"limit": ` + limits + `}}}}}`
	}
	model, _ := Ledger(t, nil, Defaults).Prices.Lookup(newestSonnet)
	for text, want := range map[string]string{
		`{}`:                                  `opencode.json {"input": 120000, "context": 1000000, "output": 128000}`,
		`{"compaction": {"reserved": 10000}}`: `opencode.json {"input": 110000, "context": 1000000, "output": 128000}`,
		`{"compaction": {"buffer": "20%"}}`:   "",
		limit(`{"context": 400000, "output": 8000}`):                   `opencode.jsonc {"input": 120000, "context": 400000, "output": 8000}`,
		limit(`{"context": 110000, "output": 8000}`):                   "",
		limit(`{"context": 1000000, "input": 120000, "output": 8000}`): "",
	} {
		_, inForce := settingsIn(t, "opencode", map[string]string{"opencode.jsonc": text})
		stack, got := inForce.In("", false), ""
		if setting := stack.Window(100_000, model); !setting.IsLacking() {
			edit, _ := stack.EditFor(setting)
			got = filepath.Base(edit.Path) + " " + string(edit.Value)
		}
		Equal(t, text, got, want)
	}
}

func TestVerifyCountsASummarysOwnCall(t *testing.T) {
	t.Parallel()
	pi, _ := settingsIn(t, "pi", nil)
	applied := plan.Applied{At: Epoch.AddDate(0, 0, 9), Promises: []plan.Promise{{Lever: summary.CompactEarlier, Agent: pi}}}
	applied.Promises[0].Window = 100_000
	saved := func(model string, call int) summary.Dollars {
		later := piSession(10, model, slices.Concat([]int{10_000, 99_000, -call}, slices.Repeat([]int{30_000}, 50))...)
		return *plan.New(Ledger(t, append(longPi(0, piSonnet), later), Defaults), plan.Parameters{}).VerifyApplied(applied, nil).Net
	}
	Costs(t, "50,000 tokens more", saved(piSonnet, 10_000)-saved(piSonnet, 60_000), 50_000*2e-6)
	Costs(t, "another provider's compaction", saved("github-copilot/claude-sonnet-5.6", 10_000), 0)
}
