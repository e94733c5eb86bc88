package profile_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// at returns the moment before a time of day, so that a script's next line has that time.
func at(clock string) time.Time {
	t, _ := time.Parse(time.DateTime, "2026-12-01 "+clock+":00")
	return t.Add(-time.Second)
}

// day writes a session from lines such as "09:40", a request of $0.30, and "11:00 TEXT", a refusal.
func day(session string, lines ...string) *Claude {
	c := NewClaude(session)
	for i, line := range lines {
		clock, text, isRefusal := strings.Cut(line, " ")
		c.Now = at(clock)
		if isRefusal {
			refuseClaude(c, text)
		} else {
			c.Respond(fmt.Sprint(session, i), Usage(100_000, 0, 0, 0))
		}
	}
	return c
}

func refuseClaude(c *Claude, text string) {
	c.Row("assistant", `"error":"rate_limit","message":{"model":"<synthetic>","content":[{"type":"text","text":`+Quote(text)+`}]}`)
}

func blocksOf(t *testing.T, files ...sessions.Source) string {
	t.Helper()
	clock := func(at string) string { return at[len("2026-12-01T"):len("2026-12-01T00:00")] }
	var rows []string
	for _, r := range View(Ledger(t, files, Defaults), profile.ViewInput{By: profile.ByBlock}).Rows {
		text := r.Key
		if r.Block != nil {
			text = r.Account + clock(r.Key) + "-" + clock(r.ResetsAt)
			if r.Guessed {
				text += " guessed"
			}
			if r.RefusedAt != "" {
				text += " refused"
			}
		}
		rows = append(rows, fmt.Sprint(text, " ", r.Requests))
	}
	return strings.Join(rows, ", ")
}

func TestWhereBlocksLie(t *testing.T) {
	t.Parallel()
	const session, unnamed = "You've hit your session limit · resets ", "You've hit your limit · resets "
	for want, lines := range map[string][]string{
		"07:10-12:10 refused 2, 12:10-17:10 guessed 2": {"09:40", "10:00", "11:00 " + session + "12:10pm (UTC)", "12:10", "17:05"},
		"07:10-12:10 refused 1, 13:00-18:00 guessed 1": {"09:40", "11:00 " + unnamed + "12:10pm", "13:30"},
		"05:00-08:30 guessed 1, 08:30-13:30 refused 1": {"05:20", "09:00", "11:00 " + session + "1:30pm (UTC)"},
		"12:10-17:10 guessed 1":                        {"11:00 " + session + "12:10pm (UTC)", "12:30"},
		"09:00-14:00 guessed refused 1":                {"09:40", "11:00 You've hit your weekly limit · resets 12:10pm (UTC)"},
		"09:00-14:00 guessed refused 2":                {"09:40", "11:00 " + session + "9pm (UTC)", "11:30"},
		"08:00-13:00 refused 2, 09:30-14:30 refused 1": {"09:00", "10:00", "10:01 " + session + "1pm (UTC)", "11:00", "12:00 " + session + "2:30pm (UTC)"},
	} {
		Equal(t, fmt.Sprint(lines), blocksOf(t, day("s", lines...).File()), want)
	}
}

func TestOnlyAFiveHourRefusalSaysWhatABlockHolds(t *testing.T) {
	t.Parallel()
	limits := limitsOf(t, day("s", "01:00", "01:10 You've hit your limit · resets Dec 4, 7am (UTC)",
		"09:00", "09:10", "09:20 You've hit your limit · resets 1pm (UTC)",
		"15:00 You've hit your limit · resets 7pm (UTC)", "15:10"))
	Equal(t, "refusals", len(limits.Refusals), 3)
	Equal(t, "compared", limits.RefusedBlocks[0].Count, 1)
	Costs(t, "their cost", limits.RefusedBlocks[0].Low, 0.60)
}

func TestAThirdPartyIsInNoBlock(t *testing.T) {
	t.Parallel()
	const outside = profile.NoSubscription + " 1"
	for _, c := range []struct{ model, id, want string }{
		{"claude-sonnet-4-6", "msg_01AbCdEfGhIjKlMnOp", "10:00-15:00 guessed 1"},
		{"claude-3-5-haiku-20241022", "msg_01AbCdEfGhIjKlMnOp", "10:00-15:00 guessed 1"},
		{"claude-ode-9-beta[1m]", "msg_01", "10:00-15:00 guessed 1"},
		{"claude-sonnet-4-6", "msg_bdrk_01AbCd", outside},
		{"claude-sonnet-4-6", "msg_vrtx_01AbCd", outside},
		{"claude-sonnet-4-6", "0b1e5c3a-77aa-4c11-9d0e-5f2b6c7d8e9f", outside},
		{"us.anthropic.claude-sonnet-4-6", "msg_01", outside},
		{"claude-sonnet-4-5@20250929", "msg_01", outside},
		{"claude-opus-4-6-thinking", "msg_01", outside},
		{"kimi-k3", "msg_01", outside},
	} {
		s := NewClaude("s")
		s.Model = c.model
		s.Row("assistant", s.Message(c.id, Usage(1000, 0, 0, 0)))
		Equal(t, c.model+" "+c.id, blocksOf(t, s.File()), c.want)
	}
	azure := NewCodex("a", `,"model_provider":"azure"`).Count(1000, 0, 0)
	Equal(t, "Codex on Azure", blocksOf(t, azure.File()), outside)
	Equal(t, "its count", limitsOf(t, azure).ThirdParty, 1)
	proxied := use(NewCodex("a", `,"model_provider":"proxy"`), fiveHours(3, 4*time.Hour))
	Equal(t, "a proxy that passes the limits on", blocksOf(t, proxied.File()), "09:00-14:00 1")
}

func inAccount(folder string, t Transcript) sessions.Source {
	file := t.File()
	file.Info().Account = folder
	return file
}

func TestAccountsShareNoWindow(t *testing.T) {
	t.Parallel()
	files := []sessions.Source{
		inAccount("a:", day("a", "09:10")),
		inAccount("b:", day("b", "09:20", "09:30")),
		inAccount("c:", use(use(NewCodex("c", ""), fiveHours(10, 4*time.Hour)), fiveHours(20, 4*time.Hour))),
		inAccount("d:", use(NewCodex("d", ""), fiveHours(70, 4*time.Hour))),
	}
	Equal(t, "blocks", blocksOf(t, files...), "a:09:00-14:00 guessed 1, b:09:00-14:00 guessed 2, c:09:00-14:00 2, d:09:00-14:00 1")
	var current int
	for _, w := range limitsAt(t, Epoch.Add(time.Hour), files...).Windows {
		if w.MinutesLeft > 0 {
			current++
		}
		if w.Account == "c:" {
			Equal(t, "window", describe(w), "10 to 20, elsewhere 10, c 10 $0.20")
		}
	}
	Equal(t, "current windows", current, 4)
}

func TestASessionThatMovesToAnotherAccountLeavesItsUseBehind(t *testing.T) {
	t.Parallel()
	refused := []string{"09:10", "09:20", "09:30 You've hit your session limit · resets 1pm (UTC)"}
	got := blocksOf(t, inAccount("old:", day("s", refused...)), inAccount("new:", day("s", append(refused, "10:40")...)))
	Equal(t, "blocks", got, "old:08:00-13:00 refused 2, new:10:00-15:00 guessed 1")
}

// busyDays writes sessions of both agents and two accounts, with resets that are off the hour.
func busyDays(random *rand.Rand) (files []sessions.Source) {
	minutes := func(most int) time.Duration { return time.Duration(random.IntN(most)) * time.Minute }
	for i := range 24 {
		name := fmt.Sprint("s", i)
		claude, codex := NewClaude(name), NewCodex("t"+name, "")
		claude.Now = Epoch.Add(minutes(120 * 60))
		codex.Now = claude.Now
		for j := range 1 + random.IntN(3) {
			call := fmt.Sprint(name, "-", j)
			claude.Wait(minutes(200)).Respond(call, Usage(1000, 0, 0, 0), ReadCall(call)).Result(call, "text")
			if random.IntN(3) == 0 {
				refuseClaude(claude, "You've hit your limit · resets "+claude.Now.Add(minutes(300)).Format("3:04pm (UTC)"))
			}
			codex.Now = codex.Now.Add(minutes(200))
			if i%4 == 0 {
				codex.Count(1000, 0, 0)
			} else {
				use(codex, fiveHours(10, codex.Now.Truncate(5*time.Hour).Add(5*time.Hour).Sub(Epoch)))
			}
		}
		account := []string{"", "work"}[random.IntN(2)]
		files = append(files, inAccount(account, claude), inAccount(account, codex))
	}
	return files
}

func TestBlocksAgreeWithLimitsAndAddUp(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		files := busyDays(rand.New(rand.NewPCG(seed, 1)))
		l := Ledger(t, files, replay.Options{BillOnly: true})
		view := View(l, profile.ViewInput{By: profile.ByBlock})
		var windows, blocks []string
		for _, w := range profile.FindLimits(l, profile.LimitsOptions{}).Windows {
			windows = append(windows, fmt.Sprintf("%s %s %s %s %v %s %.6f", w.Agent, w.Account, w.StartsAt, w.ResetsAt, w.Guessed, w.RefusedAt, w.Bill))
		}
		for _, r := range view.Rows {
			if r.Block != nil && (!r.Guessed || r.Agent == agents.ClaudeCode.String()) {
				blocks = append(blocks, fmt.Sprintf("%s %s %s %s %v %s %.6f", r.Agent, r.Account, r.Key, r.ResetsAt, r.Guessed, r.RefusedAt, r.Bill.Total))
			}
		}
		slices.Sort(windows)
		slices.Sort(blocks)
		Equal(t, "there are many", len(blocks) > 20, true)
		Equal(t, fmt.Sprint("seed ", seed), strings.Join(blocks, "\n"), strings.Join(windows, "\n"))
		Equal(t, "the rows add up", math.Abs(float64(profile.SumOf("", view.Rows).Bill.Total-view.Total.Bill.Total)) < 1e-9, true)
	}
}

func TestDatesDoNotMoveABlock(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 2))
		files := busyDays(random)
		opts := replay.Options{BillOnly: true}
		identify := func(r profile.Row) string { return fmt.Sprint(r.Key, r.Agent, r.Block) }
		var all []string
		for _, r := range View(Ledger(t, files, opts), profile.ViewInput{By: profile.ByBlock}).Rows {
			all = append(all, identify(r))
		}
		for range 10 {
			opts.Since = Epoch.Add(time.Duration(random.IntN(120)) * time.Hour)
			opts.Until = opts.Since.Add(2 * time.Hour)
			for _, r := range View(Ledger(t, files, opts), profile.ViewInput{By: profile.ByBlock}).Rows {
				if !slices.Contains(all, identify(r)) {
					t.Errorf("seed %d, from %v: %s is no block of the whole", seed, opts.Since, identify(r))
				}
			}
		}
	}
}

func TestAResetWithoutAZoneIsInTheMachines(t *testing.T) {
	t.Parallel()
	file := day("s", "09:40", "11:00 You've hit your session limit · resets 3pm").File()
	now := Epoch.In(time.FixedZone("machine", 2*60*60))
	for _, hours := range []int{-8, 0, 1, 9} {
		zone := time.FixedZone("report", hours*60*60)
		want := at("13:00").Add(time.Second).In(zone).Format(time.RFC3339)
		l := Ledger(t, []sessions.Source{file}, replay.Options{})
		view := View(l, profile.ViewInput{By: profile.ByBlock, Now: now, Zone: zone})
		Equal(t, "in blocks", view.Rows[0].ResetsAt, want)
		Equal(t, "in limits", profile.FindLimits(l, profile.LimitsOptions{Now: now, Zone: zone}).Windows[0].ResetsAt, want)
	}
}

func TestAThirdPartysRefusalIsNotTheSubscriptions(t *testing.T) {
	t.Parallel()
	const refused = "11:00 Usage limit reached · resets 1pm (UTC)"
	const guessed, recorded = "10:00-15:00 guessed 1, ", "08:00-13:00 refused 2, "
	thenGLM := func(clock string, lines ...string) *Claude {
		c := day("g", lines...)
		c.Model = "glm-5.3"
		c.Now = at(clock)
		return c.Respond("glm", Usage(1000, 0, 0, 0))
	}
	refusedLast := thenGLM("10:20")
	refusedLast.Now = at("11:00")
	refuseClaude(refusedLast, refused[len("11:00 "):])
	for name, c := range map[string]struct {
		session *Claude
		want    string
	}{
		"after its request":            {refusedLast, guessed},
		"before its first request":     {thenGLM("11:30", refused), guessed},
		"before the session went over": {thenGLM("11:30", "10:30", refused), recorded},
	} {
		Equal(t, name, blocksOf(t, day("s", "10:10").File(), c.session.File()), c.want+profile.NoSubscription+" 1")
	}
	Equal(t, "refusals in limits", len(limitsOf(t, refusedLast).Refusals), 0)
}
