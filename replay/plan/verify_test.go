package plan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func verifyAt(t *testing.T, when time.Time, files ...[]sessions.Source) *plan.Verification {
	t.Helper()
	return plan.New(Ledger(t, slices.Concat(files...), Defaults), plan.Parameters{}).Verify(when, nil)
}

func wantChanges(t *testing.T, v *plan.Verification, want ...summary.Lever) {
	t.Helper()
	var found []summary.Lever
	for _, c := range v.Changes {
		found = append(found, c.Lever)
	}
	if !slices.Equal(found, want) {
		t.Fatalf("found %v, want %v: %+v", found, want, v.Changes)
	}
}

func wantSaving(t *testing.T, got summary.Dollars, truth, tolerance float64) {
	t.Helper()
	t.Logf("found $%.3f, true $%.3f, off by %+.1f%%", got, truth, 100*(float64(got)/truth-1))
	if math.Abs(truth) < 0.05 || math.Abs(float64(got)-truth) > tolerance*math.Abs(truth) {
		t.Errorf("the saving is $%.3f, want $%.3f", got, truth)
	}
}

func simWith(change func(*simSettings)) simSettings {
	s := simUsual
	change(&s)
	return s
}

func TestVerifyFindsPlantedChanges(t *testing.T) {
	idle := simWith(func(s *simSettings) { s.isIdle = true })
	// These never compact, since another tokenizer would also move the compactions.
	unlimited := simWith(func(s *simSettings) { s.window = math.MaxInt })
	for _, c := range []struct {
		name           string
		from           simSettings
		change         func(*simSettings)
		lever, reverse summary.Lever
	}{
		{"line", simUsual, func(s *simSettings) { s.model = simSonnet }, summary.NewerModel, summary.NewerModel},
		{"tokenizer", unlimited, func(s *simSettings) { s.model = simNewOpus }, summary.NewerModel, summary.NewerModel},
		{"lifetime", idle, func(s *simSettings) { s.lifetime = time.Hour }, summary.TTL1h, summary.TTL5m},
		{"subagents' lifetime", simUsual, func(s *simSettings) { s.subLifetime = time.Hour }, summary.TTL1h, summary.TTL5m},
		{"window", idle, func(s *simSettings) { s.window = 100_000 }, summary.CompactEarlier, summary.CompactEarlier},
		{"first window", unlimited, func(s *simSettings) { s.window = 117_000 }, summary.CompactEarlier, summary.CompactEarlier},
		{"cap", unlimited, func(s *simSettings) { s.outputCap = 8000 }, summary.OutputCap, summary.OutputCap},
		{"slight cap", unlimited, func(s *simSettings) { s.outputCap = 22_000 }, summary.OutputCap, summary.OutputCap},
		{"hook", unlimited, func(s *simSettings) { s.hooked = true }, summary.Compress, summary.Compress},
		{"start-up prompt", unlimited, func(s *simSettings) { s.startup = 14_000 }, summary.TrimPrefix, summary.TrimPrefix},
	} {
		to := c.from
		c.change(&to)
		plant := func(from, to simSettings, lever summary.Lever) func(*testing.T) {
			return func(t *testing.T) {
				before, _ := simDays(-3, 0, from)
				after, spent := simDays(0, 3, to)
				_, wouldHaveSpent := simDays(0, 3, from)
				v := verifyAt(t, simChange, before, after)
				wantChanges(t, v, lever)
				wantSaving(t, *v.Changes[0].Net, wouldHaveSpent-spent, 0.25)
			}
		}
		t.Run(c.name, plant(c.from, to, c.lever))
		t.Run(c.name+" reversed", plant(to, c.from, c.reverse))
	}
}

func TestVerifyCountsNoDollarTwice(t *testing.T) {
	from := simWith(func(s *simSettings) { s.isIdle = true })
	to := from
	to.model = simSonnet
	to.window = 100_000
	to.lifetime = time.Hour
	to.outputCap = 8000
	to.hooked = true
	to.startup = 14_000
	before, _ := simDays(-3, 0, from)
	after, spent := simDays(0, 3, to)
	_, wouldHaveSpent := simDays(0, 3, from)
	v := verifyAt(t, simChange, before, after)
	wantChanges(t, v, summary.NewerModel, summary.CompactEarlier, summary.TTL1h, summary.OutputCap, summary.Compress, summary.TrimPrefix)
	wantSaving(t, *v.Net, wouldHaveSpent-spent, 0.1)
	wantSaving(t, v.Baseline, wouldHaveSpent, 0.1)

	var sum summary.Dollars
	for _, c := range v.Changes {
		sum += *c.Net
	}
	wantSaving(t, sum, float64(*v.Net), 1e-9)
	if rework := v.Changes[1].Rework; rework.Compactions == 0 || rework.Requests < 2*rework.Compactions || rework.Requests > 3*rework.Compactions {
		t.Errorf("the rework is %+v, want about three requests for each compaction", rework)
	}
	if rework := v.Changes[3].Rework; rework.Requests == 0 || rework.Tokens == 0 {
		t.Errorf("the rework is %+v, want the reads of saved output", rework)
	}
}

func TestVerifyClaimsNothingWhereNothingChanged(t *testing.T) {
	var files []sessions.Source
	for day := -6; day < 6; day++ {
		noisy := simUsual
		noisy.isIdle = day%2 == 0
		if day >= 0 { // A new client has a larger prompt, and the user starts to compact by hand.
			noisy.version = "2.1.301"
			noisy.startup = 26_000
			noisy.compactsByHand = true
		}
		if day == -2 || day == 3 {
			noisy.model = simSonnet
			noisy.lifetime = time.Hour
		}
		session, _ := simSession(day, noisy)
		files = append(files, session...)
	}
	for day := -4; day < 6; day += 2 {
		v := verifyAt(t, simChange.AddDate(0, 0, day), files)
		wantChanges(t, v)
		if v.Compared != 1 || *v.Net != 0 {
			t.Errorf("day %d: compared %d projects and found $%f", day, v.Compared, *v.Net)
		}
	}
}

func TestVerifyNeedsFourSessionsInFive(t *testing.T) {
	sonnet := simWith(func(s *simSettings) { s.model = simSonnet })
	before, _ := simDays(-1, 0, simUsual)
	unchanged, _ := simDays(0, 1, simUsual)
	three, _ := simDays(1, 4, sonnet)
	fourth, _ := simDays(4, 5, sonnet)
	wantChanges(t, verifyAt(t, simChange, before, unchanged, three))
	wantChanges(t, verifyAt(t, simChange, before, unchanged, three, fourth), summary.NewerModel)
}

// The switch itself loses the cache, which is part of what the change cost.
func TestVerifySplitsASessionAtTheChange(t *testing.T) {
	session := func(changed simSettings) *simThread {
		s := newSimThread("long", "", simChange.Add(-3*time.Minute), simUsual)
		s.changeAt = 50
		s.changed = changed
		s.work(rand.New(rand.NewPCG(1, 1)), 70)
		return s
	}
	switched := session(simWith(func(s *simSettings) { s.model = simSonnet }))
	v := verifyAt(t, simChange, []sessions.Source{switched.file("shop")})
	wantChanges(t, v, summary.NewerModel)
	wantSaving(t, *v.Net, session(simUsual).dollars-switched.dollars, 0.01)
}

func TestVerifyKeepsProjectsApart(t *testing.T) {
	session := func(project string, day int, model simModel) []sessions.Source {
		settings := simWith(func(s *simSettings) { s.model = model })
		s := newSimThread(fmt.Sprint(project, day), "", simChange.AddDate(0, 0, day), settings)
		s.work(rand.New(rand.NewPCG(1, 1)), 5)
		return []sessions.Source{s.file(project)}
	}
	v := verifyAt(t, simChange, session("shop", -1, simOpus), session("blog", 1, simSonnet))
	if len(v.Changes) > 0 || v.Compared != 0 || v.OneSided != 2 {
		t.Errorf("got %+v, want two projects that cannot be compared", v)
	}
}

// cappedRollout has ten commands with 36,000 bytes of output. Codex cuts them to the smaller
// of its cap and what the model asks for, both in tokens of four bytes.
func cappedRollout(day, outputCap, asked int) (files []sessions.Source, dollars float64) {
	random := rand.New(rand.NewPCG(uint64(day+100), 1))
	c := NewCodex(fmt.Sprint("day", day), "")
	c.Now = simChange.AddDate(0, 0, day)
	context, cached := 10_000, 0
	for i := range 10 {
		output := prose(random, 700)[:36_000]
		if kept := 4 * min(outputCap, asked); kept < len(output) {
			output = fmt.Sprintf("%s…%d tokens truncated…%s", output[:kept/2], (len(output)-kept)/4, output[len(output)-kept/2:])
		}
		arguments := fmt.Sprintf(`{"cmd":"./report","max_output_tokens":%d}`, asked)
		c.Row("response_item", fmt.Sprintf(`"type":"function_call","name":"exec_command","call_id":"%d-%d","arguments":%s`, day, i, Quote(arguments)))
		c.Count(context+day, cached, 0).Output(fmt.Sprint(day, "-", i), output)
		dollars += (float64(context-cached)*5 + float64(cached)*0.5) / 1e6
		cached = context
		context += len(strings.Fields(output)) + strings.Count(output, "\n")
	}
	return []sessions.Source{c.File()}, dollars
}

func TestVerifyTellsACapFromWhatTheModelAskedFor(t *testing.T) {
	before, _ := cappedRollout(-1, 10_000, 12_000)
	asksForLess, _ := cappedRollout(1, 10_000, 4000)
	wantChanges(t, verifyAt(t, simChange, before, asksForLess))

	capped, spent := cappedRollout(1, 4000, 7000)
	_, wouldHaveSpent := cappedRollout(1, 10_000, 7000)
	v := verifyAt(t, simChange, before, capped)
	wantChanges(t, v, summary.OutputCap)
	wantSaving(t, *v.Net, wouldHaveSpent-spent, 0.1)
}

func TestVerifyFindsACapOnOutputThatIsAlwaysTheSame(t *testing.T) {
	output := prose(rand.New(rand.NewPCG(1, 1)), 400)
	session := func(day, outputCap int) ([]sessions.Source, float64) {
		s := newSimThread(fmt.Sprint("day", day), "", simChange.AddDate(0, 0, day), simWith(func(s *simSettings) { s.outputCap = outputCap }))
		s.context = s.startup
		s.Say("Run it.")
		for range 10 {
			s.runCommand(output, false)
		}
		return []sessions.Source{s.file("shop")}, s.dollars
	}
	before, _ := session(-1, 30_000)
	after, spent := session(1, 16_000)
	_, wouldHaveSpent := session(1, 30_000)
	v := verifyAt(t, simChange, before, after)
	wantChanges(t, v, summary.OutputCap)
	wantSaving(t, *v.Net, wouldHaveSpent-spent, 0.25)
	Equal(t, "the length of a preview is only a bound", v.Changes[0].After.AtMost, true)

	cappedAlready, _ := session(-1, 16_000)
	wantChanges(t, verifyAt(t, simChange, cappedAlready, after))
}

func TestVerifyIsNotMisledByOneOddSession(t *testing.T) {
	startingWith := func(day, startup int) []sessions.Source {
		s := newSimThread(fmt.Sprint("day", day), "", simChange.AddDate(0, 0, day), simWith(func(s *simSettings) { s.startup = startup }))
		s.work(rand.New(rand.NewPCG(1, 1)), 5)
		return []sessions.Source{s.file("shop")}
	}
	wantChanges(t, verifyAt(t, simChange, startingWith(-2, 8000), startingWith(-1, 16_000), startingWith(1, 19_000), startingWith(2, 19_000)))

	// One large result can bring a compaction on well before the window.
	early, _ := simSession(-1, simWith(func(s *simSettings) { s.window = 100_000 }))
	late, _ := simSession(1, simWith(func(s *simSettings) { s.window = 125_000 }))
	wantChanges(t, verifyAt(t, simChange, early, late))
}

// The hook cut nine tenths of an output, and the agent ran the command again to see it all.
func TestVerifyChargesTheHookForARerun(t *testing.T) {
	session := func(day int, hooked bool) *simThread {
		s := newSimThread(fmt.Sprint("day", day), "", simChange.AddDate(0, 0, day), simUsual)
		s.context = s.startup
		random := rand.New(rand.NewPCG(1, 1))
		line := prose(random, 1)
		output := strings.Repeat(line, 1000)
		if hooked {
			id := s.call("Bash", `"command":"docker logs web"`, output[:len(output)/10])
			answer := fmt.Sprintf(`{"sessionReplay":{"bytesBefore":%d,"bytesAfter":%d}}`, len(output), len(output)/10)
			s.Row("attachment", `"attachment":{"type":"hook_success","toolUseID":"`+id+`","stdout":`+Quote(answer)+`}`)
			s.call("Bash", `"command":"SESSION_REPLAY_RAW=1 docker logs web"`, output)
		} else {
			s.call("Bash", `"command":"docker logs web"`, output)
		}
		for range 50 {
			s.call("Read", `"file_path":"new.txt"`, prose(random, 1))
		}
		return s
	}
	hooked := session(1, true)
	v := verifyAt(t, simChange, []sessions.Source{session(-1, false).file("shop"), hooked.file("shop")})
	wantChanges(t, v, summary.Compress)
	wantSaving(t, *v.Net, session(1, false).dollars-hooked.dollars, 0.05)
}

// changing is four days of sessions on each side of simChange. Each has a main thread and a
// subagent, with one request of a million output tokens.
func changing(t *testing.T, before, after, subagentBefore, subagentAfter string) *plan.Verification {
	t.Helper()
	var files []sessions.Source
	for day := -4; day < 4; day++ {
		models := []string{after, subagentAfter}
		if day < 0 {
			models = []string{before, subagentBefore}
		}
		for i, model := range models {
			c := NewClaude(fmt.Sprint("day", day))
			c.Model = model
			c.Now = simChange.AddDate(0, 0, day)
			if i == 1 {
				c.Extra = `"isSidechain":true,"agentId":"a",`
			}
			c.Respond(fmt.Sprint(day, "-", i), Usage(0, 0, 1, 1_000_000))
			c.Lines[0] = strings.Replace(c.Lines[0], "/home/day"+fmt.Sprint(day), "/home/shop", 1)
			files = append(files, inFile{c, fmt.Sprint(day, "-", i, ".jsonl")}.File())
		}
	}
	return verifyAt(t, simChange, files)
}

func TestVerifyMovesOnlyTheSubagentsThatInherit(t *testing.T) {
	t.Parallel()
	wantSaving(t, *changing(t, oldOpus, newOpus, oldOpus, newOpus).Net, 8*(25-20), 1e-6)
	wantSaving(t, *changing(t, oldOpus, newOpus, newOpus, newOpus).Net, 4*(25-20), 1e-6)
}

func TestVerifyDoesNotPriceAChangeOfVendor(t *testing.T) {
	t.Parallel()
	v := changing(t, oldOpus, "glm-5", oldOpus, "glm-5")
	wantChanges(t, v)
	Equal(t, "changes without a price", len(v.Unpriced), 1)
}
