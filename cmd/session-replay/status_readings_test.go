package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"session-replay/replay/demo"
)

// morning is the start of the windows in these tests.
var morning = time.Date(2026, 12, 1, 8, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return morning.Add(time.Duration(n) * time.Minute) }

// at returns what a call prints at some time.
func (u user) at(now time.Time, input string, args ...string) string {
	u.Helper()
	cmd := u.command("session-replay-at", slices.Concat([]string{now.Format(time.RFC3339)}, args)...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		u.Errorf("%q: %v", args, err)
	}
	return string(out)
}

// liveSession is a session of Claude Code with our status line.
type liveSession struct {
	user
	*demo.Claude
	id, path string
}

func (u user) open(configFolder, id string) *liveSession {
	path := filepath.Join(u.home, configFolder, "projects", "p", id+".jsonl")
	u.check(os.MkdirAll(filepath.Dir(path), 0o700))
	return &liveSession{u, demo.NewClaude(id), id, path}
}

// spend adds a response that costs some multiple of $0.30.
func (s *liveSession) spend(at time.Time, units int) *liveSession {
	s.Now = at
	s.Respond(s.NextID(), demo.Usage(100_000*units, 0, 0, 0))
	s.check(os.WriteFile(s.path, []byte(s.Text()), 0o600))
	return s
}

func (s *liveSession) status(limits string) string {
	return fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cost":{"total_cost_usd":1,"total_api_duration_ms":%d},`+
		`"context_window":{"current_usage":{}},"rate_limits":{%s}}`, s.id, s.path, len(s.Lines), limits)
}

func limitsOf(fiveHours, week string) string {
	return fmt.Sprintf(`"five_hour":{"used_percentage":%s,"resets_at":%d},"seven_day":{"used_percentage":%s,"resets_at":%d}`,
		fiveHours, morning.Add(5*time.Hour).Unix(), week, morning.AddDate(0, 0, 7).Unix())
}

// show runs the status line half a minute after some time.
func (s *liveSession) show(at time.Time, fiveHours, week int) string {
	return s.at(at.Add(30*time.Second), s.status(limitsOf(fmt.Sprint(fiveHours), fmt.Sprint(week))), "statusline")
}

type seenLimits struct {
	Windows []struct {
		Account  string
		Minutes  int
		To       *float64 `json:"to_percent"`
		Sessions []struct {
			Session string
			Percent float64
		}
	}
	Impossible int `json:"impossible_readings"`
}

func (u user) limits(now time.Time, args ...string) (l seenLimits) {
	u.Helper()
	u.check(json.Unmarshal([]byte(u.at(now, "", append([]string{"limits", "--json"}, args...)...)), &l))
	return l
}

// wantWindows compares the windows with percentages, each as "minutes percent session=percent...".
func (u user) wantWindows(l seenLimits, want ...string) {
	u.Helper()
	var got []string
	for _, w := range l.Windows {
		if w.To == nil {
			continue
		}
		text := fmt.Sprint(w.Minutes, " ", *w.To)
		for _, s := range w.Sessions {
			text += fmt.Sprint(" ", s.Session, "=", s.Percent)
		}
		got = append(got, text)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		u.Errorf("got the windows %q, want %q", got, want)
	}
}

func (u user) wantReadings(want int) {
	u.Helper()
	var s struct{ Readings int }
	u.check(json.Unmarshal([]byte(u.report("store", "--json")), &s))
	if s.Readings != want {
		u.Errorf("the store has %d readings, want %d", s.Readings, want)
	}
}

func TestEachRiseIsSharedAmongTheSessions(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a, b, script, key := u.open(".claude", "a"), u.open(".claude", "b"), u.open(".claude", "script"), u.open(".claude", "key")
	a.spend(minute(0), 0).show(minute(0), 0, 0)
	a.spend(minute(2), 10).show(minute(2), 10, 2)
	script.spend(minute(3), 5) // It has no status line.
	key.spend(minute(4), 50).at(minute(4), key.status(""), "statusline")
	b.spend(minute(5), 15).show(minute(5), 30, 6)
	for idle := 6; idle < 10; idle++ {
		a.show(minute(idle), 10, 2)
	}
	u.wantReadings(6)
	want := []string{"300 30 b=15 a=10 script=5", "10080 6 b=3 a=2 script=1"}
	u.wantWindows(u.limits(minute(10)), want...)
	u.wantWindows(u.limits(minute(10), u.projects()), want...)
	u.wantWindows(u.limits(minute(10), "--session", "b"), "300 30 b=15", "10080 6 b=3")
	if text := u.at(minute(10), "", "limits"); strings.Contains(text, "status line") {
		t.Errorf("it asks for the status line that it has:\n%s", text)
	}

	elsewhere := t.TempDir()
	u.check(os.CopyFS(filepath.Join(elsewhere, "projects"), os.DirFS(u.projects())))
	u.wantWindows(u.limits(minute(10), elsewhere))
	u.wantWindows(u.limits(minute(10), "--no-store"))
	for _, args := range [][]string{{"--summary-json", "-"}, {"top"}, {"daily"}, {"--demo"}} {
		if u.report(args...) != u.report(append(args, "--no-store")...) {
			t.Errorf("the readings change %q", args)
		}
	}
	export := filepath.Join(elsewhere, "a.export")
	u.report("export", export, "--with-names")
	u.wantWindows(u.limits(minute(10), export))

	u.check(os.RemoveAll(filepath.Dir(u.projects())))
	u.wantWindows(u.limits(minute(10)), want...)
}

func TestEachConfigFolderHasItsOwnReadings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for i, folder := range []string{".claude", "work"} {
		s := u.open(folder, fmt.Sprint("s", i))
		s.spend(minute(0), 0).show(minute(0), 0, 0)
		s.spend(minute(2), 1).show(minute(2), 10+i, 1+i)
	}
	private, work := []string{"300 10 s0=10", "10080 1 s0=1"}, []string{"300 11 s1=11", "10080 2 s1=2"}
	u.wantWindows(u.limits(minute(5)), private...)
	u.wantWindows(u.limits(minute(5), "--claude-dir", filepath.Join(u.home, "work")), work...)
	u.wantWindows(u.limits(minute(5), u.projects(), filepath.Join(u.home, "work")), slices.Concat(private, work)...)
}

func TestARefusalGoesToTheWindowOfTheReadings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.open(".claude", "s")
	s.spend(minute(0), 0).show(minute(0), 0, 0)
	s.spend(minute(2), 1).show(minute(2), 99, 9)
	s.Row("assistant", fmt.Sprintf(`"error":"rate_limit","isApiErrorMessage":true,"message":{"model":"<synthetic>","content":`+
		`[{"type":"text","text":"Claude AI usage limit reached|%d"}]}`, morning.Add(5*time.Hour).Unix()))
	s.spend(minute(400), 1) // Without a reading, this is in a guessed block.
	day := []string{"--at", "2026-12-01"}
	l := u.limits(minute(401), day...)
	u.wantWindows(l, "300 99 s=99", "10080 9 s=9")
	if refused := strings.Count(u.at(minute(401), "", "limits", "--json", day[0], day[1]), `"refused_at"`); len(l.Windows) != 3 || refused != 1 {
		t.Errorf("got %d windows, of which %d were refused; want 3 and 1", len(l.Windows), refused)
	}
}

func TestAnImpossibleReadingIsSkippedAndCounted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.open(".claude", "s")
	s.spend(minute(0), 0).show(minute(0), 0, 0)
	impossible := []string{
		limitsOf("1796112000", "0"), limitsOf(`"13:00"`, "0"), limitsOf("-3", "0"), limitsOf("400", "0"),
		`"five_hour":{"used_percentage":50,"resets_at":1796130000000}`,
		fmt.Sprintf(`"five_hour":{"used_percentage":50,"resets_at":%d}`, morning.AddDate(0, 1, 0).Unix()),
	}
	for _, limits := range impossible {
		if line := s.at(minute(1), s.status(limits), "statusline"); strings.Contains(line, "5h") && !strings.Contains(line, "5h 50%") {
			t.Errorf("%s gives %q", limits, line)
		}
	}
	s.spend(minute(2), 1).show(minute(2), 4, 1)
	l := u.limits(minute(5))
	u.wantWindows(l, "300 4 s=4", "10080 1 s=1")
	if l.Impossible != len(impossible) {
		t.Errorf("%d are counted, want %d", l.Impossible, len(impossible))
	}
}

func TestStatusLinesAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sessions := []*liveSession{u.open(".claude", "a"), u.open(".claude", "b")}
	var runs sync.WaitGroup
	for i := range 12 {
		runs.Go(func() { sessions[i%2].show(minute(i), i, 1) })
	}
	runs.Wait()
	u.wantReadings(24)
	u.storedFiles() // It checks who can read them.
}

func TestTheStatusLineDoesWithoutTheStore(t *testing.T) {
	t.Parallel()
	for name, obstacle := range map[string]string{"a file in its place": "", "a newer one": "format-2"} {
		u := newUser(t)
		u.check(os.MkdirAll(filepath.Dir(filepath.Join(u.store(), obstacle)), 0o700))
		u.check(os.WriteFile(filepath.Join(u.store(), obstacle), nil, 0o600))
		if line := u.open(".claude", "s").show(morning, 1, 2); line != "$1.00 | 5h 1% | week 2%\n" || len(u.storedFiles()) != 1 {
			t.Errorf("%s: got %q and the files %q", name, line, u.storedFiles())
		}
	}
	u := newUser(t)
	s := u.open(".claude", "s").spend(morning, 1)
	s.at(morning, s.status(""), "statusline") // An API key has no limits.
	s.at(morning, s.status(limitsOf("1", "2")), "statusline", "--no-store")
	s.at(morning.AddDate(0, 1, 0), s.status(limitsOf("1", "2")), "statusline") // Both have reset.
	if exists(u.store()) {
		t.Error("a store was made")
	}
}

func TestReadingsAreForgotten(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for i, id := range []string{"early", "stored", "unread", "lost", "last"} {
		s := u.open(".claude", id)
		s.spend(minute(i), 1).show(minute(i), i, i)
		switch id {
		case "stored":
			u.report("store", "update")
		case "lost", "last":
			u.check(os.Remove(s.path))
		}
	}
	u.wantReadings(10)
	for i, how := range [][]string{{"--session", "earl"}, {"--project", "stored"}, {"--project", "unread"}, {"--session", "los"}, {"--until", "2026-12-01"}} {
		u.wants(u.report(slices.Concat([]string{"store", "forget", "--yes"}, how)...), "2 readings")
		u.wantReadings(8 - 2*i)
	}
	u.open(".claude", "again").show(morning, 1, 1)
	u.report("store", "forget", "--all", "--yes")
	if left := slices.Collect(maps.Keys(u.storedFiles())); len(left) > 1 { // One says that the store was announced.
		t.Errorf("%q are left", left)
	}
}

// testdata/store-readings-1 is never changed. Its last line is torn.
func TestReadingsOfFormat1Open(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.check(os.CopyFS(u.store(), os.DirFS("testdata/store-readings-1")))
	s := u.open(".claude", "s").spend(minute(0), 0).spend(minute(2), 1)
	u.wantWindows(u.limits(minute(9)), "300 12.5 s=12.5", "10080 2 s=2")
	s.spend(minute(4), 1).show(minute(4), 25, 4)
	l := u.limits(minute(9))
	u.wantWindows(l, "300 25 s=25", "10080 4 s=4")
	if l.Impossible != 1 {
		t.Errorf("%d lines are skipped, want the torn one", l.Impossible)
	}
}

// subscribe adds some weeks with 20 sessions each, in which a percent of the weekly limit buys $1.50.
// A session costs $3 on an Opus, and $1.80 on Sonnet 4.6 from the third week on.
func (u user) subscribe(weeks int, opus string) {
	for week := range weeks {
		start, used := morning.AddDate(0, 0, 7*week), 0.0
		for i := range 20 {
			s, dollars := u.open(".claude", fmt.Sprint("s", week, "-", i)), 1.8
			s.Folder = "/shop"
			if week < 2 {
				s.Model, dollars = opus, 3
			}
			at := start.Add(time.Duration(i) * 5 * time.Minute)
			s.spend(at, 2).spend(at.Add(time.Second), 2).spend(at.Add(2*time.Second), 2)
			used += dollars / 1.5
			limits := fmt.Sprintf(`"seven_day":{"used_percentage":%f,"resets_at":%d}`, used, start.AddDate(0, 0, 7).Unix())
			s.at(at.Add(time.Minute), s.status(limits), "statusline")
		}
	}
}

func TestASavingIsAShareOfTheWeeklyLimit(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.subscribe(4, "claude-opus-4-6")
	now := morning.AddDate(0, 0, 28)
	type saving struct {
		Net    float64 `json:"net_usd"`
		Weekly []struct {
			Percent, Weeks float64
			Low            float64 `json:"low_percent"`
			High           float64 `json:"high_percent"`
		} `json:"weekly_limit"`
	}
	figures := func(args ...string) (s saving) {
		u.check(json.Unmarshal([]byte(u.at(now, "", append(args, "--json")...)), &s))
		return s
	}
	want := func(s saving, percent, weeks float64) {
		t.Helper()
		if len(s.Weekly) != 1 || percent <= 0 {
			t.Fatalf("got %+v", s)
		}
		if w := s.Weekly[0]; math.Abs(w.Percent-percent) > 0.02 || math.Abs(w.Weeks-weeks) > 0.01 || w.Low >= percent || w.High <= percent {
			t.Errorf("got %+v, want %v%% over %v weeks", w, percent, weeks)
		}
	}

	// Each week's 20 sessions cost $24 less.
	verify := []string{"verify", "--changed", morning.AddDate(0, 0, 14).Format(time.RFC3339)}
	want(figures(verify...), 24/1.5, 2)
	want(figures(append(verify, "--no-cost")...), 24/1.5, 2)
	want(figures(append(verify, "--until", "2026-12-16")...), 24/1.5, 40.0/168) // Two days are not taken for a week's rate.
	u.wants(strings.ReplaceAll(u.at(now, "", verify...), "\n", " "), "about 16% (", "For Claude Code that is about 16%", "in an average week, assuming")

	u = newUser(t)
	u.subscribe(2, "claude-opus-4-8")
	u.open(".claude", "before").spend(morning.AddDate(0, -2, 0), 100) // No reading tells of its $30.
	planned := figures("plan")
	want(planned, planned.Net*120/150/2/1.5, 2)
	u.wants(u.at(now, "", "plan"), "of the weekly limit")
	if text := u.at(now, "", "plan", "--json", "--no-cost"); strings.Contains(text, "_usd") {
		t.Errorf("--no-cost leaves dollars:\n%s", text)
	}
	if without := figures("plan", "--no-store"); without.Net != planned.Net || without.Weekly != nil {
		t.Errorf("without readings: got %+v", without)
	}
	if u.at(now, "") != u.at(now, "", "--no-store") {
		t.Error("the readings change the default report")
	}
}

func BenchmarkKeepingAReading(b *testing.B) {
	home := b.TempDir()
	env := environment{getenv: func(string) string { return "" }, homeDir: func() (string, error) { return home, nil }, now: morning}
	s := readStatus(strings.NewReader(`{"session_id":"s","rate_limits":{` + limitsOf("0", "1") + `}}`))
	for b.Loop() {
		*s.Limits.FiveHours.UsedPercent += 0.001
		s.keepReadings(env)
	}
}

func TestBlocksEndAtTheResetsOfTheReadings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.open(".claude", "s").spend(minute(130), 1).show(minute(130), 3, 1)
	for _, args := range [][]string{{"blocks", "--csv"}, {"--by", "model,block", "--csv"}} {
		u.wants(u.report(args...), "08:00")
		u.wants(u.report(append(args, "--no-store")...), "10:00")
	}
}

func TestCodexsImpossibleReadingsAreCountedToo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rollout := `{"timestamp":"2026-12-01T08:00:00Z","type":"session_meta","payload":{"id":"c","cwd":"/shop"}}` + "\n"
	for i, percent := range []string{"0", "1796112000", `"soon"`, "7"} {
		rollout += fmt.Sprintf(`{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},`+
			`"last_token_usage":{"input_tokens":1000}},"rate_limits":{"primary":{"used_percent":%s,"window_minutes":300,"resets_at":%d}}}}`+"\n",
			minute(i).Format(time.RFC3339), 1000*(i+1), percent, minute(300).Unix())
	}
	path := filepath.Join(u.home, "rollout.jsonl")
	u.check(os.WriteFile(path, []byte(rollout), 0o600))
	l := u.limits(minute(5), path)
	u.wantWindows(l, "300 7 c=7")
	if l.Impossible != 2 {
		t.Errorf("%d are counted, want 2", l.Impossible)
	}
}
