package plan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/tokens"
	"session-replay/replay/plan"
	"session-replay/replay/router"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// tenth promises a tenth of Claude Code's baseline.
func tenth(lever summary.Lever, values summary.Step) plan.Promise {
	values.Net = new(summary.Dollars(70))
	return plan.Promise{Lever: lever, Agent: agents.ClaudeCode, Step: values, Baseline: 700}
}

func toModel(t *testing.T, lever summary.Lever, from, to string) plan.Promise {
	t.Helper()
	return tenth(lever, summary.Step{Model: ModelName(t, to), Replaces: map[cost.Name]cost.Name{ModelName(t, from): ModelName(t, to)}})
}

func verifyApply(t *testing.T, files []sessions.Source, promises ...plan.Promise) *plan.Verification {
	t.Helper()
	return plan.New(Ledger(t, files, Defaults), plan.Parameters{}).VerifyApplied(plan.Applied{At: simChange, Promises: promises}, nil)
}

func TestAnAppliedSettingIsPricedWhereItIsSeenAndOnlyThere(t *testing.T) {
	t.Parallel()
	idle := simWith(func(s *simSettings) { s.isIdle = true })
	unlimited := simWith(func(s *simSettings) { s.window = math.MaxInt })
	for name, c := range map[string]struct {
		from    simSettings
		change  func(*simSettings)
		promise plan.Promise
	}{
		"model":    {simUsual, func(s *simSettings) { s.model = simSonnet }, toModel(t, summary.CheaperLine, simOpus.id, simSonnet.id)},
		"lifetime": {idle, func(s *simSettings) { s.lifetime = time.Hour }, tenth(summary.TTL1h, summary.Step{Threads: summary.Threads{Main: true}})},
		"window":   {idle, func(s *simSettings) { s.window = 100_000 }, tenth(summary.CompactEarlier, summary.Step{Window: 100_000})},
		"cap":      {unlimited, func(s *simSettings) { s.outputCap = 8000 }, tenth(summary.OutputCap, summary.Step{OutputCap: 2000})},
		"hook":     {unlimited, func(s *simSettings) { s.hooked = true }, tenth(summary.Compress, summary.Step{})},
		"start-up prompt, with a new client": {
			unlimited, func(s *simSettings) { s.startup, s.version = 12_000, "2.1.301" }, tenth(summary.TrimPrefix, summary.Step{}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			to := c.from
			c.change(&to)
			before, _ := simDays(-3, 0, c.from)
			after, spent := simDays(0, 2, to)
			unchanged, wouldHaveSpent := simDays(0, 2, c.from)
			v := verifyApply(t, slices.Concat(before, after), c.promise)
			wantChanges(t, v, c.promise.Lever)
			wantSaving(t, *v.Net, wouldHaveSpent-spent, 0.25)
			wantSaving(t, *v.Changes[0].Promised, wouldHaveSpent/10, 0.1)
			Equal(t, "the sum of the promises", *v.Promised, *v.Changes[0].Promised)

			v = verifyApply(t, slices.Concat(before, unchanged), c.promise)
			wantChanges(t, v)
			Equal(t, "changes that the sessions contradict", v.Progress().Unseen, 1)
			Equal(t, "saved without it", *v.Net, 0)
			wantSaving(t, *v.Promised, wouldHaveSpent/10, 0.1)
		})
	}
}

// onDay is a session of one request in the main thread and one in a subagent, each with a
// million tokens of output. Each day has a project of its own.
func onDay(day int, main, subagent string) []sessions.Source {
	c := NewClaude(fmt.Sprint("day", day))
	c.Now = simChange.AddDate(0, 0, day)
	c.Model = main
	c.Respond(fmt.Sprint(day), Usage(0, 0, 1, 1_000_000)).AsSubagent("a").Model = subagent
	return []sessions.Source{c.Respond(fmt.Sprint(day, "a"), Usage(0, 0, 1, 1_000_000)).File()}
}

func TestAnApplyIsVerifiedAcrossProjectsWithARange(t *testing.T) {
	t.Parallel()
	files := onDay(-1, oldOpus, oldOpus)
	for day := range 6 {
		model := []string{newOpus, oldOpus}[day%2] // In half of the projects, another setting wins.
		files = append(files, onDay(day, model, model)...)
	}
	v := verifyApply(t, files, toModel(t, summary.NewerModel, oldOpus, newOpus))
	wantSaving(t, *v.Net, 6*(25-20), 1e-6)
	wantSaving(t, *v.Promised, 12*25/10, 1e-6)
	Equal(t, "seen", v.Changes[0].After, plan.Setting{Model: ModelName(t, newOpus), Sessions: 3, Showing: 6})
	Equal(t, "the range is around it", *v.Low < *v.Net && *v.Net < *v.High, true)

	forOne := toModel(t, summary.NewerModel, oldOpus, newOpus)
	forOne.Projects = []string{"/home/day0"}
	wantSaving(t, *verifyApply(t, files, forOne).Promised, 2*25/10, 1e-6)
}

func TestTwoChangesOfModelAndTheSubagentsAreUndoneInTurn(t *testing.T) {
	t.Parallel()
	const oldFable, newFable = "claude-fable-5", "claude-fable-5-2"
	output := func(id string) float64 { return Models(t, id)[0].Rates(cost.Terms{}).Output }
	v := verifyApply(t, slices.Concat(onDay(-1, oldFable, oldFable), onDay(1, newOpus, newestSonnet)),
		toModel(t, summary.NewerModel, oldFable, newFable), toModel(t, summary.CheaperLine, newFable, newOpus),
		tenth(summary.SubagentModel, summary.Step{Model: ModelName(t, newestSonnet)}))
	wantChanges(t, v, summary.NewerModel, summary.CheaperLine, summary.SubagentModel)
	wantSaving(t, *v.Changes[1].Net, 2*(output(newFable)-output(newOpus)), 1e-6)
	wantSaving(t, *v.Changes[2].Net, output(newOpus)-output(newestSonnet), 1e-6)
	wantSaving(t, v.Baseline, 2*output(oldFable), 1e-6)
}

func TestASessionThatWasRunningAtTheApplyIsLeftOut(t *testing.T) {
	t.Parallel()
	running := NewClaude("running")
	running.Model, running.Now = oldOpus, simChange.Add(-time.Minute)
	running.Respond("a", Usage(0, 0, 1, 1000)).Wait(time.Hour).Respond("b", Usage(0, 0, 1, 1_000_000))
	promise := toModel(t, summary.NewerModel, oldOpus, newOpus)
	alone := verifyApply(t, []sessions.Source{running.File()}, promise)
	Equal(t, "alone", alone.Progress(), plan.Progress{})
	Equal(t, "it is counted", alone.SessionsRunning, 1)

	v := verifyApply(t, append(onDay(1, newOpus, newOpus), running.File()), promise)
	Equal(t, "sessions that show the model", v.Changes[0].After.Showing, 1)
	wantSaving(t, v.Baseline, 2*25, 1e-6)
}

func TestVerifyFindsTheSubagentsModel(t *testing.T) {
	t.Parallel()
	v := changing(t, newOpus, newOpus, newOpus, newestSonnet)
	wantChanges(t, v, summary.SubagentModel)
	wantSaving(t, *v.Net, 4*(20-Models(t, newestSonnet)[0].Rates(cost.Terms{}).Output), 1e-6)
	wantChanges(t, changing(t, oldOpus, newOpus, oldOpus, oldOpus), summary.NewerModel)

	ofType := func(day int, model, name string) []sessions.Source {
		c := NewClaude(fmt.Sprint("day", day))
		c.Model, c.Folder, c.Now = newOpus, "/shop", simChange.AddDate(0, 0, day)
		c.Respond(fmt.Sprint(day), Usage(1000, 0, 0, 1)).AsSubagent("a").Model = model
		c.Extra += `"attributionAgent":"` + name + `",`
		return []sessions.Source{c.Respond(fmt.Sprint(day, "a"), Usage(1000, 0, 0, 1)).File()}
	}
	wantChanges(t, verifyAt(t, simChange, ofType(-1, newOpus, "Plan"), ofType(1, newestSonnet, "Plan")), summary.SubagentModel)
	wantChanges(t, verifyAt(t, simChange, ofType(-1, newOpus, "Plan"), ofType(1, newestSonnet, "Explore")))
}

// Both modes fold the repeated line, and only a cut takes out the tests that pass.
func TestVerifyFindsTheHooksMode(t *testing.T) {
	t.Parallel()
	var passing strings.Builder
	for i := range 400 {
		fmt.Fprintf(&passing, "--- PASS: Test%s%s (0.00s)\n", simWords[i%20], simWords[i/20])
	}
	const line = "waiting for the database to accept connections\n"
	whole := strings.Repeat(line, 400) + passing.String() + "PASS"
	session := func(day int, cuts bool) *simThread {
		s := newSimThread(fmt.Sprint("day", day), "", simChange.AddDate(0, 0, day), simUsual)
		s.context = s.startup
		hook := router.Router{Lossless: !cuts}
		text := string(hook.Hook(router.For("Bash", "go test"), []byte(whole)))
		id := s.call("Bash", `"command":"go test"`, text)
		s.context += tokens.NewCL100K().Count([]byte(text)) - len(strings.Fields(text)) - strings.Count(text, "\n")
		answer := fmt.Sprintf(`{"sessionReplay":{"lossless":%v,"bytesBefore":%d,"bytesAfter":%d}}`, !cuts, len(whole), len(text))
		s.Row("attachment", `"attachment":{"type":"hook_success","toolUseID":"`+id+`","stdout":`+Quote(answer)+`}`)
		for i := range 50 {
			s.call("Read", `"file_path":"new.txt"`, simWords[i%20])
		}
		return s
	}
	cutting := session(1, true)
	v := verifyAt(t, simChange, []sessions.Source{session(-1, false).file("shop"), cutting.file("shop")})
	wantChanges(t, v, summary.Compress)
	Equal(t, "the modes", fmt.Sprint(v.Changes[0].Before.Hook, v.Changes[0].Before.Cuts, v.Changes[0].After.Cuts), "true false true")
	wantSaving(t, *v.Net, session(1, false).dollars-cutting.dollars, 0.25)
}

// habitual returns sessions of 20 requests, whose thinking and waits vary around some amounts.
func habitual(from, to int, effort string, thinking, waits int) (files []sessions.Source) {
	for day := from; day < to; day++ {
		random := rand.New(rand.NewPCG(uint64(day+100), 1))
		c := NewClaude(fmt.Sprint("day", day))
		c.Model, c.Folder, c.Now, c.Extra = newOpus, "/shop", simChange.AddDate(0, 0, day), `"effort":"`+effort+`",`
		thought, waiting := thinking*(80+random.IntN(41))/100, waits+random.IntN(2)
		for i := range 20 {
			id, command := fmt.Sprint(day, "-", i), "make"
			if i < waiting {
				command = "sleep 30"
			}
			usage := Usage(0, 100, 10_000+100*i, thought+50) + fmt.Sprintf(`,"output_tokens_details":{"thinking_tokens":%d}`, thought)
			c.Respond(id, usage, BashCall(id, command)).Result(id, "done")
		}
		files = append(files, c.File())
	}
	return files
}

func TestEffortAndInstructionsAreComparedByWhatTheyAimAt(t *testing.T) {
	t.Parallel()
	effort := tenth(summary.LowerEffort, summary.Step{Model: ModelName(t, newOpus), Effort: sessions.MediumEffort, OldEffort: sessions.HighEffort})
	waiting := tenth(summary.Polling, summary.Step{})
	waiting.IsHabit = true
	before := habitual(-8, 0, "high", 1000, 10)
	for name, c := range map[string]struct {
		after   []sessions.Source
		isClear bool
	}{
		"halved":           {habitual(0, 8, "medium", 500, 5), true},
		"the same":         {habitual(0, 8, "medium", 1000, 10), false},
		"too few sessions": {habitual(0, 4, "medium", 500, 5), false},
	} {
		files := slices.Concat(before, c.after)
		applied := verifyApply(t, files, effort, waiting)
		Equal(t, name+": they are in no sum", *applied.Net+*applied.Promised, 0)
		for _, v := range []*plan.Verification{applied, verifyAt(t, simChange, files)} {
			if len(v.Measured) != 2 || v.Measured[0].Lever != summary.LowerEffort || v.Measured[1].Lever != summary.Polling {
				t.Fatalf("%s: measured %+v", name, v.Measured)
			}
			for i, wantBefore := range []float64{1000, 52.5} {
				m := v.Measured[i].Measure
				Equal(t, name+": before is about as planted", math.Abs(m.Before/wantBefore-1) < 0.1, true)
				Equal(t, name+": it is clear", m.IsClear, c.isClear)
				Equal(t, name+": the range holds a half", c.isClear && *m.Low < -0.48 && *m.High > -0.48, c.isClear)
			}
		}
	}

	ignored := verifyApply(t, slices.Concat(before, habitual(0, 8, "high", 500, 5)), effort)
	Equal(t, "an effort that was not taken", len(ignored.Measured), 0)
	Equal(t, "what there is instead", ignored.Unseen[0].Instead[0], plan.Setting{Effort: sessions.HighEffort, Sessions: 8, Showing: 8})
}

func TestWhereNoChangeIsFoundBothSidesAreShown(t *testing.T) {
	t.Parallel()
	v := verifyAt(t, simChange, habitual(-2, 2, "high", 1000, 0), habitual(2, 3, "low", 1000, 0))
	i := slices.IndexFunc(v.Seen[0].Settings, func(s plan.Seen) bool { return s.Lever == summary.LowerEffort })
	effort := v.Seen[0].Settings[i]
	Equal(t, "before", effort.Before[0], plan.Setting{Effort: sessions.HighEffort, Sessions: 2, Showing: 2})
	Equal(t, "since", [2]plan.Setting(effort.After), [2]plan.Setting{
		{Effort: sessions.HighEffort, Sessions: 2, Showing: 3}, {Effort: sessions.LowEffort, Sessions: 1, Showing: 3},
	})
}
