package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// wantOver checks the status of limits --over 80 at some time, and what it says.
func (u user) wantOver(now time.Time, status int, message string, args ...string) {
	u.Helper()
	cmd := u.command("session-replay-at", slices.Concat([]string{now.Format(time.RFC3339), "limits", "--over", "80"}, args)...)
	out, _ := cmd.CombinedOutput() // The status tells of an error.
	if got := cmd.ProcessState.ExitCode(); got != status {
		u.Errorf("%q: got status %d, want %d:\n%s", args, got, status, out)
	}
	u.wants(string(out), message)
}

// codexReads writes a session of Codex with one reading of the first week.
func (u user) codexReads(at time.Time, limit string, percent int) {
	u.write(".codex/sessions/"+limit+".jsonl", fmt.Sprintf(`{"timestamp":%[1]q,"type":"session_meta","payload":{"id":%[2]q,"cwd":"/shop"}}
{"timestamp":%[1]q,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":9},"last_token_usage":{"input_tokens":9}},`+
		`"rate_limits":{"limit_id":%[2]q,"primary":{"used_percent":%[3]d,"window_minutes":10080,"resets_at":%[4]d}}}}
`, at.Format(time.RFC3339), limit, percent, morning.AddDate(0, 0, 7).Unix()))
}

func TestOverNeedsAFreshReadingOfEveryOpenWindow(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.codexReads(minute(0), "codex", 79)
	u.open(".claude", "s").spend(minute(100), 1).show(minute(100), 10, 2)
	u.wantOver(minute(101), 1, "Codex's weekly window has no reading from the last 30 minutes; --agent checks")
	u.wantOver(minute(101), 0, "", "--agent", "claude-code")
	u.wantOver(minute(101), 1, "typo was not found", u.projects(), filepath.Join(u.home, "typo"))

	u.codexReads(minute(99), "codex", 79)
	u.codexReads(minute(0), "one_model", 5)
	u.wantOver(minute(101), 0, "separate weekly")
	u.wantOver(minute(101), 1, "Claude Code's 5-hour block has no reading", "--no-store")

	both := []string{u.projects(), filepath.Join(u.home, "work")}
	work := u.open("work", "w")
	work.spend(minute(10), 1).show(minute(10), 10, 2)
	u.wantOver(minute(101), 1, "Claude Code (work)'s", both...)
	work.spend(minute(20), 1).show(minute(20), 90, 9)
	u.wantOver(minute(101), 3, "Claude Code (work)'s 5-hour window is at 90%", both...)
}

func TestOverKnowsOfARefusalUntilItsLimitBeginsAnew(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.open(".claude", "s").spend(minute(-2000), 1)
	s.Row("assistant", `"error":"rate_limit","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":`+
		`[{"type":"text","text":"You've hit your weekly limit · resets Dec 3, 7am (UTC)"}]}`)
	u.write(".claude/projects/p/s.jsonl", s.Text())
	u.wantOver(minute(0), 3, "Claude Code refuses requests until 2026-12-03 07:00")

	s.spend(minute(1), 1).show(minute(1), 1, 1)
	u.wantOver(minute(2), 0, "")
	if text := u.at(minute(2), "", "limits"); strings.Contains(text, "Refused until") {
		t.Errorf("the limit was reset early, and yet:\n%s", text)
	}
}

func TestLimitsOnlyNamesAStepThatBringsReadings(t *testing.T) {
	t.Parallel()
	const install = "To keep them, run `session-replay apply --only statusline`."
	u := newUser(t)
	s := u.open(".claude", "s").spend(minute(0), 1)
	u.open("work", "w").spend(minute(0), 1)
	limits := func(args ...string) string { return u.at(minute(1), "", append([]string{"limits"}, args...)...) }
	u.wants(limits(), install)
	u.wants(limits(u.projects()), install)
	u.wants(limits("--demo"), "The demo has none.")
	if without := limits("--no-store"); without != limits() {
		t.Errorf("without the store:\n%s", without)
	}
	warned, err := u.command("session-replay", "limits", "--no-store").CombinedOutput()
	u.check(err)
	u.wants(string(warned), "the store, which is off")
	u.wants(limits(filepath.Join(u.home, "work")), "If they are in a config folder of yours, set CLAUDE_CONFIG_DIR")

	u.report("apply", "--only", "statusline", "--yes")
	u.wants(limits(), "Ours is installed")
	u.write(".claude/settings.json", `{"statusLine":{"type":"command","command":"date"}}`)
	u.wants(limits(), "have yours pass its input on")
	u.write(".claude/settings.json", `{"disableAllHooks":true}`)
	u.wants(limits(), "Your settings turn off hooks")

	// The readings of an earlier week do not help once the status line is gone.
	u.write(".claude/settings.json", `{}`)
	s.show(minute(0), 1, 1)
	later := morning.AddDate(0, 0, 8)
	s.spend(later, 1)
	u.wants(u.at(later, "", "limits"), install)
}

func TestWorkBeforeTheFirstReadingIsNotCalledSomebodyElses(t *testing.T) {
	t.Parallel()
	const note = "The first 20% may be these sessions' too."
	u := newUser(t)
	s := u.open(".claude", "s").spend(minute(0), 9)
	s.spend(minute(10), 1).show(minute(10), 20, 10)
	u.wants(u.at(minute(11), "", "limits"), note)

	s.spend(minute(12), 1).show(minute(12), 22, 11)
	u.wantWindows(u.limits(minute(13)), "300 22 s=22", "10080 11 s=11")
	if text := u.at(minute(13), "", "limits"); strings.Contains(text, note) {
		t.Errorf("it is shared out, and yet:\n%s", text)
	}
}

func TestASkippedReadingIsACaveat(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.open(".claude", "s").spend(minute(0), 1).show(minute(0), 400, 1)
	u.wants(u.at(minute(1), "", "limits"), "Skipped as impossible: 1 reading.", "1 caveat.")
	u.wants(u.at(minute(1), "", "limits", "--caveats", "--at", "today"), "- Skipped as impossible: 1 reading.")
}
