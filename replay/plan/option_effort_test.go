package plan_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// thinker is a user whose every response has some tokens of thinking, and 100 more.
type thinker struct {
	model, effort string
	thinking      int
}

// claude writes a session of three turns, of which the last finds no cache.
func (k thinker) claude(c *Claude, day int) {
	c.Model = k.model
	if k.effort != "" {
		c.Extra += `"effort":"` + k.effort + `",`
	}
	prompt, read := 10_000, 0
	for i := range 12 {
		if i == 8 {
			read = 0
		}
		if i%4 == 0 && i > 0 {
			c.Say(".")
		}
		usage := Usage(0, prompt-read, read, k.thinking+100) + fmt.Sprintf(`,"output_tokens_details":{"thinking_tokens":%d}`, k.thinking)
		c.Respond(fmt.Sprint(day, "-", i), usage)
		prompt, read = prompt+k.thinking+600, prompt
	}
}

// codex writes two sessions of three turns. DropsReasoning is set if a turn starts without the last one's.
func (k thinker) codex(dropsReasoning bool) (all []Transcript) {
	for day := range 2 {
		c := NewCodex(fmt.Sprint("day", day), "")
		c.Now = Epoch.Add(time.Duration(day) * 24 * time.Hour)
		c.Row("turn_context", fmt.Sprintf(`"model":%q,"effort":%q`, k.model, k.effort))
		prompt, read := 10_000, 0
		for i := range 12 {
			if i%4 == 0 {
				c.Turn(fmt.Sprint(i)).Row("response_item", `"type":"message","role":"user","content":[{"type":"input_text","text":"."}]`)
			}
			if i%4 == 0 && i > 0 && dropsReasoning {
				prompt, read = prompt-4*k.thinking, 9000
			}
			c.Row("token_usage_record", fmt.Sprintf(`"response_id":"%d-%d","usage":{"input_tokens":%d,"cached_input_tokens":%d,`+
				`"output_tokens":%d,"reasoning_output_tokens":%d}`, day, i, prompt, read, k.thinking+100, k.thinking))
			prompt, read = prompt+k.thinking+600, prompt
		}
		all = append(all, c)
	}
	return all
}

func billOf(t *testing.T, transcripts []Transcript) float64 {
	t.Helper()
	return float64(Replay(t, Unscaled, transcripts...).Bill.Total)
}

func optionOf(t *testing.T, p *plan.Plan, lever summary.Lever) plan.Advice {
	t.Helper()
	i := slices.IndexFunc(p.Options, func(a plan.Advice) bool { return a.Lever == lever })
	if i < 0 {
		t.Fatalf("the options are %q", keysOf(p.Options))
	}
	return p.Options[i]
}

func TestLowerEffortSavesWhatTheSameWorkWithLessThinkingDoes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before, after []Transcript
		line          string
	}{
		"Claude Code": {
			days(2, thinker{"claude-opus-5-6", "high", 2900}.claude), days(2, thinker{"claude-opus-5-6", "medium", 2100}.claude),
			`"modelSettings": {"claude-opus-5-6": {"effortLevel": "medium"}}`,
		},
		"an effort that is not recorded": {
			days(2, thinker{"claude-opus-5-6", "", 2100}.claude), days(2, thinker{"claude-opus-5-6", "low", 1100}.claude),
			`"modelSettings": {"claude-opus-5-6": {"effortLevel": "low"}}`,
		},
		"Codex": {
			thinker{"gpt-6.2-sol", "high", 1000}.codex(false), thinker{"gpt-6.2-sol", "medium", 707}.codex(false),
			`model_reasoning_effort = "medium"`,
		},
		"a model that drops its reasoning": {
			thinker{"gpt-5.5", "high", 1000}.codex(true), thinker{"gpt-5.5", "medium", 707}.codex(true), "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := billOf(t, c.before) - billOf(t, c.after)
			CostsAbout(t, "the lever", *Replay(t, Unscaled, c.before...).Levers[summary.LowerEffort].Net, want)
			if c.line != "" {
				p := planOf(t, Unscaled, c.before...)
				Equal(t, "steps", keysOf(p.Steps), "")
				option := optionOf(t, p, summary.LowerEffort)
				CostsAbout(t, "the option", *option.Net, want)
				Equal(t, "its line", linesOf(option), c.line)
			}
		})
	}
}

func TestLowerEffortIsForTheModelAfterTheSteps(t *testing.T) {
	t.Parallel()
	// The effort of one model does not pass to the next, which starts at medium.
	claude := planOf(t, Unscaled, days(2, thinker{"claude-opus-4-8", "xhigh", 7400}.claude)...)
	Equal(t, "steps", keysOf(claude.Steps), "newer_model")
	option := optionOf(t, claude, summary.LowerEffort)
	Equal(t, "Claude Code's line", linesOf(option), `"modelSettings": {"claude-opus-5-6": {"effortLevel": "low"}}`)
	want := billOf(t, days(2, thinker{"claude-opus-5-6", "", 2100}.claude)) - billOf(t, days(2, thinker{"claude-opus-5-6", "", 1100}.claude))
	CostsAbout(t, "from medium down", *option.Net, want)

	chosen := planOf(t, Unscaled, thinker{"gpt-5.5", "xhigh", 1000}.codex(true)...)
	Equal(t, "a chosen effort stays in Codex", linesOf(optionOf(t, chosen, summary.LowerEffort)), `model_reasoning_effort = "high"`)
	unset := planOf(t, Unscaled, thinker{"gpt-5.5", "", 1000}.codex(true)...)
	Equal(t, "the new model's default is the lowest", keysOf(unset.Steps)+";"+keysOf(unset.Options), "newer_model;")
}

func TestNoLowerEffortIsOfferedWithoutThinkingToLose(t *testing.T) {
	t.Parallel()
	for _, k := range []thinker{{"claude-opus-5-6", "low", 2000}, {"claude-opus-5-6", "high", 0}, {"claude-opus-5-6", "turbo", 2000}} {
		Equal(t, fmt.Sprint(k), keysOf(planOf(t, Unscaled, days(2, k.claude)...).Options), "")
	}
}

func TestASubagentWithItsOwnEffortIsNotPriced(t *testing.T) {
	t.Parallel()
	main := thinker{"claude-opus-5-6", "high", 2900}
	saving := func(subagent string) float64 {
		transcripts := days(1, func(c *Claude, day int) {
			main.claude(c, day)
			c.Extra = ""
			thinker{main.model, subagent, main.thinking}.claude(c.AsSubagent("a").Say("."), day+1)
		})
		return float64(*optionOf(t, planOf(t, Unscaled, transcripts...), summary.LowerEffort).Net)
	}
	CostsAbout(t, "half of the work", summary.Dollars(saving("xhigh")), saving("high")/2)
}

func TestCheaperLineIsTheSameWorkOneLineDown(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		before, after []Transcript
		lines         string
	}{
		"Fable": {
			days(2, thinker{"claude-fable-5-2", "", 0}.claude), days(2, thinker{"claude-opus-5-6", "", 0}.claude),
			`"model": "claude-opus-5-6"`,
		},
		"astra": {
			thinker{"gpt-6.3-astra", "", 0}.codex(false), thinker{"gpt-6.2-sol", "", 0}.codex(false),
			`model = "gpt-6.2-sol" model_auto_compact_token_limit = 244800`,
		},
	} {
		want := billOf(t, c.before) - billOf(t, c.after)
		CostsAbout(t, name+"'s lever", *Replay(t, Unscaled, c.before...).Levers[summary.CheaperLine].Net, want)
		option := optionOf(t, planOf(t, Unscaled, c.before...), summary.CheaperLine)
		CostsAbout(t, name+"'s option", *option.Net, want)
		Equal(t, name+"'s lines", linesOf(option), c.lines)
		Equal(t, "options one line down", keysOf(planOf(t, Unscaled, c.after...).Options), "")
	}
}
