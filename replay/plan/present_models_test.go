package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const (
	oldOpus, newOpus = "claude-opus-4-8", "claude-opus-5-6"
	oldSonnet        = "claude-sonnet-5"
	oldHaiku         = "claude-haiku-4-5"
	oldFable         = "claude-fable-5"
)

// onModels returns a session a day, each with one request that writes a million tokens.
// That costs $25 on oldOpus and $20 on newOpus.
func onModels(models ...string) []Transcript {
	return days(len(models), func(c *Claude, day int) {
		c.Model = models[day]
		c.Respond(fmt.Sprint(day), Usage(0, 0, 1, 1_000_000))
	})
}

func times(count int, model string, then ...string) []string {
	return append(slices.Repeat([]string{model}, count), then...)
}

// pastedModel returns the model that a plan's settings name, or nothing.
func pastedModel(plan *plan.Plan) string {
	for _, step := range plan.Steps {
		if step.Lever == summary.NewerModel {
			return step.Model.String()
		}
	}
	return ""
}

func TestAStepKeepsTheLineThatSessionsUsuallyStartOn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		models []string
		want   string
	}{
		"a last session on a larger line":     {times(6, oldOpus, oldFable), newOpus},
		"a last session on a smaller line":    {times(6, oldOpus, oldHaiku), newOpus},
		"only the other line is old":          {times(6, newestSonnet, oldOpus), ""},
		"three sessions in five":              {times(2, oldFable, times(3, oldOpus)...), ""},
		"two lines in turn":                   {[]string{oldOpus, oldFable, oldOpus, oldFable, oldOpus}, ""},
		"the default may just have changed":   {times(12, oldOpus, oldFable, oldFable), ""},
		"it has changed but for one session":  {times(20, oldOpus, times(7, oldFable, oldOpus, oldFable)...), ""},
		"it changed more than a month ago":    {times(60, oldFable, times(31, oldOpus)...), newOpus},
		"mostly another vendor's":             {times(6, "glm-5", oldOpus), ""},
		"the newest model is already in use":  {times(6, oldOpus, newOpus), ""},
		"a cloud has its own ids":             {times(6, "us.anthropic."+oldOpus+"-v1:0"), ""},
		"a gateway has its own ids":           {times(6, "anthropic/claude-4.8-opus"), ""},
		"one session is all that can be seen": {times(1, oldOpus), newOpus},
	} {
		Equal(t, name, pastedModel(planOf(t, Defaults, onModels(c.models...)...)), c.want)
	}
}

func TestManyShortRunsDoNotChooseTheLine(t *testing.T) {
	t.Parallel()
	plan := planOf(t, Defaults, days(12, func(c *Claude, day int) {
		c.Model = oldHaiku
		if day < 2 {
			c.Model = newOpus
			grow(c, fmt.Sprint(day, "-"), 10_000, 60_000)
		}
		c.Respond(fmt.Sprint(day), Usage(0, 0, 1, 1_000_000))
	})...)
	Equal(t, "to paste", pastedModel(plan), "")
}

func TestPlanningOnALargerLineIsNotTakenAway(t *testing.T) {
	t.Parallel()
	plan := planOf(t, Defaults, days(6, func(c *Claude, day int) {
		for i, model := range times(9, oldSonnet, newOpus) {
			c.Model = model
			c.Respond(fmt.Sprint(day, "-", i), Usage(0, 0, 100_000, 1))
		}
	})...)
	Equal(t, "to paste", pastedModel(plan), "")
}

// inFile is a transcript at another path.
type inFile struct {
	*Claude
	path string
}

func (f inFile) File() sessions.Source {
	file := f.Claude.File()
	file.Info().Path = f.path
	return file
}

func TestThePromiseCoversOnlyWhatTheSettingReaches(t *testing.T) {
	t.Parallel()
	subagent := func(session, model string) Transcript {
		c := NewClaude(session)
		c.Model = model
		c.Extra = `"isSidechain":true,"agentId":"` + model + `",`
		return inFile{c.Respond(session+model, Usage(0, 0, 1, 1_000_000)), session + "/subagents/agent-" + model + ".jsonl"}
	}
	transcripts := append(onModels(times(6, oldOpus, oldFable)...),
		subagent("day0", oldOpus), subagent("day1", "claude-opus-5"), subagent("day6", oldOpus))
	plan := planOf(t, Defaults, transcripts...)
	CostsAbout(t, "six main threads, and the subagent that inherits", *plan.Net, 7*(25-20))
	Equal(t, "replaces", fmt.Sprint(plan.Steps[0].Replaces), "map[claude-opus-4-8:claude-opus-5-6]")
	Equal(t, "the rest is said in words", keysOf(plan.Habits), "newer_model")
	CostsAbout(t, "Fable, and two subagents with a model of their own", *plan.Habits[0].Net, 50-40+2*(25-20))
}

func TestOneSessionOnAnOldModelDoesNotRaiseTheBaseline(t *testing.T) {
	t.Parallel()
	plan := planOf(t, Unscaled, onModels(times(6, oldOpus, "claude-opus-4-1")...)...)
	CostsAbout(t, "baseline", plan.Baseline, 7*25)
}

func TestOtherProjectsKeepTheirLine(t *testing.T) {
	t.Parallel()
	transcripts := onModels(times(6, oldFable, oldOpus)...) // Each session has a project of its own.
	onOtherLine := planOf(t, replay.Options{Projects: []string{"day6"}}, transcripts...)
	Equal(t, "to paste", pastedModel(onOtherLine), newOpus)
	Equal(t, "in the project's file", onOtherLine.Agents[0].ProjectOnly, true)
	Equal(t, "all projects", planOf(t, replay.Options{Projects: []string{"day"}}, transcripts...).Agents[0].ProjectOnly, false)
	Equal(t, "its dates alone", pastedModel(planOf(t, replay.Options{Since: Epoch.AddDate(0, 0, 6)}, transcripts...)), "")
}

func TestTheBaselineHasThePresentTier(t *testing.T) {
	t.Parallel()
	fastUntil := func(last int) *plan.Plan {
		return planOf(t, Defaults, days(7, func(c *Claude, day int) {
			c.Model = oldOpus
			usage := Usage(0, 0, 1, 1_000_000)
			if day <= last {
				usage += `,"speed":"fast"`
			}
			c.Respond(fmt.Sprint(day), usage)
		})...)
	}
	CostsAbout(t, "given up", fastUntil(1).Baseline, 7*25)
	CostsAbout(t, "still in use", fastUntil(6).Baseline, 7*(50+1e-6))
}

// GPT-5.5 drops its reasoning at a new turn, and gpt-6.2-sol sends it again.
func TestANewerCodexModelCarriesItsReasoning(t *testing.T) {
	t.Parallel()
	newTurn := func(c *Codex) *Codex {
		return c.Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"."}]`)
	}
	c := newTurn(NewCodex("t", "").Turn("a")).Count(10_000, 0, 8000).Count(18_000, 10_000, 0)
	newTurn(c.Turn("b")).Count(11_000, 10_000, 0).Count(11_000, 11_000, 0)
	const input, read, output = 2e-6, 0.1e-6, 10e-6
	plan := planOf(t, Defaults, c)
	CostsAbout(t, "what is left", plan.Baseline-*plan.Net, 18_000*input+(10_000+18_000+18_000)*read+8000*output)
}

func TestANewerCodexModelGetsLongerInstructions(t *testing.T) {
	t.Parallel()
	c := NewCodex("t", `,"base_instructions":{"text":"Be brief."}`).Model("gpt-5.6-luna").Count(100_000, 0, 0).Count(100_000, 100_000, 0)
	plan := planOf(t, Defaults, c)
	CostsAbout(t, "what is left", plan.Baseline-*plan.Net, 102_500*(0.1e-6+0.01e-6))
}

func TestScriptsAndTrialsDoNotShowTheSetUp(t *testing.T) {
	t.Parallel()
	endingWith := func(sessions int, model, entrypoint string, requests int) *plan.Plan {
		return planOf(t, Defaults, days(5+sessions, func(c *Claude, day int) {
			c.Model = oldOpus
			count := 10
			if day >= 5 {
				c.Lines = nil
				c.Model = model
				c.Extra = `"entrypoint":"` + entrypoint + `",`
				count = requests
			}
			for i := range count {
				c.Respond(fmt.Sprint(day, "-", i), Usage(0, 0, 10_000, 1000))
			}
		})...)
	}
	Equal(t, "many scripts", pastedModel(endingWith(20, oldHaiku, "sdk-cli", 10)), newOpus)
	Equal(t, "a short trial", pastedModel(endingWith(1, newOpus, "cli", 2)), newOpus)
	Equal(t, "a whole session", pastedModel(endingWith(1, newOpus, "cli", 10)), "")

	var transcripts []Transcript
	for i := range 20 {
		c := NewCodex(fmt.Sprint(i), `,"source":"exec"`).Model("gpt-5.4-mini")
		if i < 5 {
			c = NewCodex(fmt.Sprint(i), `,"source":"cli"`)
		}
		transcripts = append(transcripts, c.Count(1000+i, 0, 5000))
	}
	Equal(t, "codex exec", pastedModel(planOf(t, Defaults, transcripts...)), "gpt-6.2-sol")
}

// Codex's terminal UI runs gpt-6-luna at the priority tier, unless the settings name one.
func TestANewerModelKeepsTheTier(t *testing.T) {
	t.Parallel()
	namesTier := func(model, tier string) bool {
		c := NewCodex("t", "").Model(model)
		c.Row("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"`+tier+`"}`).Count(1000, 0, 5000)
		return planOf(t, Defaults, c).Steps[0].StandardTier
	}
	Equal(t, "luna", namesTier("gpt-5.6-luna", "default"), true)
	Equal(t, "luna in fast mode", namesTier("gpt-5.6-luna", "priority"), false)
	Equal(t, "sol", namesTier("gpt-5.6-sol", "default"), false)
}

func TestAStepHasToSaveOnePercent(t *testing.T) {
	t.Parallel()
	// The step saves $5 of $25, beside a subagent that costs $40 for each million tokens.
	besideSubagent := func(millions int) string {
		subagent := NewClaude("day0")
		subagent.Model = "claude-fable-5-2"
		subagent.Extra = `"isSidechain":true,"agentId":"a",`
		subagent.Respond("a", Usage(0, 0, 1, millions*1_000_000))
		return pastedModel(planOf(t, Defaults, append(onModels(oldOpus), inFile{subagent, "agent-a.jsonl"})...))
	}
	Equal(t, "of $465", besideSubagent(11), newOpus)
	Equal(t, "of $505", besideSubagent(12), "")
}

// In Codex, a model that a call names beats the subagents' default.
func TestCodexsSubagentModelReachesOnlyThoseThatInherit(t *testing.T) {
	t.Parallel()
	subagent := func(id, model string) Transcript {
		return NewCodex(id, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"main"}}}`).Model(model).Count(1, 0, 1_000_000)
	}
	plan := planOf(t, Defaults, NewCodex("main", "").Model("gpt-6.2-sol").Count(1000, 0, 0),
		subagent("inherits", "gpt-6.2-sol"), subagent("named", "gpt-6.3-astra"))
	Equal(t, "the model", plan.Options[0].Model.String(), "gpt-6.1-terra")
	CostsAbout(t, "the saving", *plan.Options[0].Net, 10-5)
}
