package profile_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
)

// limitsAt returns the windows of some files, as they are at a time.
func limitsAt(t *testing.T, now time.Time, files ...sessions.Source) *profile.Limits {
	t.Helper()
	return profile.FindLimits(Ledger(t, files, replay.Options{}), profile.LimitsOptions{Now: now})
}

func limitsOf(t *testing.T, transcripts ...Transcript) *profile.Limits {
	t.Helper()
	var files []sessions.Source
	for _, transcript := range transcripts {
		files = append(files, transcript.File())
	}
	return limitsAt(t, Epoch.Add(time.Hour), files...)
}

// use logs a request of $0.10, and the limits that came with it.
func use(c *Codex, limits string) *Codex {
	c.Total[0] += 20_000
	return c.Row("event_msg", fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%s},"rate_limits":{%s}`,
		CodexUsage(c.Total), CodexUsage([3]int{20_000, 0, 0}), limits))
}

func fiveHours(percent float64, resetsIn time.Duration) string {
	return fmt.Sprintf(`"primary":{"used_percent":%v,"window_minutes":300,"resets_at":%d}`, percent, Epoch.Add(resetsIn).Unix())
}

func refuse(c *Codex) *Codex {
	return c.Row("event_msg", `"type":"error","codex_error_info":"usage_limit_exceeded"`)
}

func describe(w profile.Window) string {
	text := fmt.Sprintf("%v to %v, elsewhere %v", w.From, w.To, w.Elsewhere)
	for _, s := range w.Sessions {
		text += fmt.Sprintf(", %s %v $%.2f", s.Session, *s.Percent, s.Bill)
	}
	return text
}

func TestCopiesAndForksCountOnce(t *testing.T) {
	t.Parallel()
	parent := use(use(NewCodex("parent", ""), fiveHours(10, 4*time.Hour)), fiveHours(30, 4*time.Hour))
	refuse(parent)
	shorter := *parent
	fork := NewCodex("fork", `,"forked_from_id":"parent"`)
	fork.Lines = fork.Lines[:1] // The copy follows the first line at once.
	fork.Inherit(parent)
	fork.Now = Epoch.Add(5 * time.Minute)
	use(fork, fiveHours(35, 4*time.Hour))
	parent.Model("gpt-5.5")

	limits := limitsOf(t, parent, &shorter, fork)
	Equal(t, "windows", len(limits.Windows), 1)
	Equal(t, "window", describe(limits.Windows[0]), "10 to 35, elsewhere 10, parent 20 $0.20, fork 5 $0.10")
	Equal(t, "refusals", len(limits.Refusals), 1)
	Equal(t, "refused session", limits.Refusals[0].Session, "parent")

	alone := limitsOf(t, fork)
	Equal(t, "without the parent", describe(alone.Windows[0]), "35 to 35, elsewhere 35, fork 0 $0.10")
	Equal(t, "its refusals", len(alone.Refusals), 0)
}

func TestARequestBelongsToTheWindowThatCameWithIt(t *testing.T) {
	t.Parallel()
	early := use(use(NewCodex("a", ""), fiveHours(50, time.Hour+time.Minute)), fiveHours(60, time.Hour+time.Minute))
	use(use(early, fiveHours(0, 5*time.Hour)), fiveHours(2, 5*time.Hour)) // The limit was reset early.
	spark := use(NewCodex("b", ""), `"limit_id":"codex_small",`+fiveHours(7, 5*time.Hour))
	onKey := NewCodex("c", "").Count(50_000, 0, 0)

	var got []string
	for _, w := range limitsOf(t, early, spark, onKey).Windows {
		got = append(got, fmt.Sprintf("%s; left %d, separate %v", describe(w), w.MinutesLeft, w.Separate))
	}
	want := []string{
		"0 to 2, elsewhere 0, a 2 $0.20; left 240, separate false",
		"7 to 7, elsewhere 7, b 0 $0.10; left 240, separate true",
		"50 to 60, elsewhere 50, a 10 $0.20; left 0, separate false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARiseIsSharedByCostAndNotByTokens(t *testing.T) {
	t.Parallel()
	// Each request has 100,000 tokens. Read from the cache they cost a tenth.
	request := func(thread, model string, cached int, percent float64) *Codex {
		c := NewCodex(thread, "").Model(model)
		c.Now = Epoch.Add(time.Minute)
		usage := CodexUsage([3]int{100_000, cached, 0})
		return c.Row("event_msg", fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":%s,"last_token_usage":%[1]s},"rate_limits":{%s}`,
			usage, fiveHours(percent, 4*time.Hour)))
	}
	shares := func(transcripts ...Transcript) string {
		start := NewCodex("start", "").Row("event_msg", `"type":"token_count","rate_limits":{`+fiveHours(0, 4*time.Hour)+`}`)
		var shares []string
		for _, s := range limitsOf(t, append(transcripts, start)...).Windows[0].Sessions {
			shares = append(shares, fmt.Sprint(s.Session, " ", *s.Percent))
		}
		return strings.Join(shares, ", ")
	}
	Equal(t, "priced", shares(request("fresh", "gpt-5.5", 0, 22), request("cached", "gpt-5.5", 100_000, 22)), "fresh 20, cached 2")
	Equal(t, "beside a model without a price",
		shares(request("fresh", "gpt-5.5", 0, 33), request("cached", "gpt-5.5", 100_000, 33), request("unpriced", "gpt-next", 0, 33)),
		"fresh 20, unpriced 11, cached 2")
}

func TestAnotherModelsLimitDoesNotTakeARequest(t *testing.T) {
	t.Parallel()
	const small = `"limit_id":"codex_small","limit_name":"GPT-5.4-Mini",`
	main := use(NewCodex("main", ""), fiveHours(10, 4*time.Hour))
	use(use(main, small+fiveHours(7, 3*time.Hour)), `"limit_id":"codex_idle",`+fiveHours(0, 5*time.Hour))
	use(main, fiveHours(40, 4*time.Hour))
	onlyOther := NewCodex("other", "")
	onlyOther.Now = Epoch.Add(3 * time.Second)
	use(onlyOther, small+fiveHours(7, 3*time.Hour))
	mini := use(NewCodex("mini", "").Model("gpt-5.4-mini"), small+fiveHours(7, 3*time.Hour))

	windows := limitsOf(t, main, onlyOther, mini).Windows
	Equal(t, "windows", len(windows), 2)
	Equal(t, "the main one", describe(windows[0]), "10 to 40, elsewhere 10, main 22.5 $0.40, other 7.5 $0.10")
	Equal(t, "sessions of the separate one", len(windows[1].Sessions), 1)
	Equal(t, "its session", windows[1].Sessions[0].Session, "mini")
}

func TestARefusalHasTheResetOfTheWindowThatIsFull(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		short, week   float64
		message, want string
	}{
		{99, 40, "", "five-hour 2026-12-01T14:00:00Z"},
		{100, 100, "", "weekly 2026-12-03T10:00:00Z"},
		{97, 95, "Try again in 2 days.", "weekly 2026-12-03T10:00:00Z"},
		{80, 85, "Try again at 7:30 PM.", "five-hour 2026-12-01T14:00:00Z"}, // The client ran in India.
		{20, 40, "Try again at 11:07 AM.", " 2026-12-01T11:07:00Z"},
	} {
		week := fmt.Sprintf(`,"secondary":{"used_percent":%v,"window_minutes":10080,"resets_at":%d}`, c.week, Epoch.Add(48*time.Hour).Unix())
		s := use(NewCodex("a", ""), fiveHours(c.short, 4*time.Hour)+week)
		s.Row("event_msg", `"type":"error","codex_error_info":"usage_limit_exceeded","message":`+Quote(c.message))
		refusal := limitsOf(t, s).Refusals[0]
		Equal(t, fmt.Sprint(c), refusal.Limit+" "+refusal.ResetsAt, c.want)
	}
}

func TestEarlyAndIncompleteReadings(t *testing.T) {
	t.Parallel()
	c := use(NewCodex("a", ""), `"primary":{"used_percent":1.5,"window_minutes":299,"resets_in_seconds":9000}`)
	use(c, `"primary":{"used_percent":4,"window_minutes":299,"resets_in_seconds":8998},"secondary":{"used_percent":9}`)
	use(c, `"primary":{"used_percent":"much","window_minutes":299,"resets_in_seconds":8998}`)
	limits := limitsOf(t, c)
	Equal(t, "windows", len(limits.Windows), 1)
	Equal(t, "window", describe(limits.Windows[0]), "1.5 to 4, elsewhere 1.5, a 2.5 $0.30")
	Equal(t, "unplaced", limits.Unplaced, 1)
}

// A session that goes on from one block into the next pays in both for what it carries.
func TestABlocksItemsAreTheProfileOfItsHours(t *testing.T) {
	t.Parallel()
	long := NewClaude("long")
	long.Lines = claudeSession()
	for _, files := range [][]sessions.Source{{long.File()}, Files(1)} {
		compared := 0
		for _, w := range limitsAt(t, time.Time{}, files...).Windows {
			if !w.Recent || w.Percentages != nil {
				continue
			}
			start, _ := time.Parse(time.RFC3339, w.StartsAt)
			opts := replay.Options{Agent: w.Agent, Since: start, Until: start.Add(5 * time.Hour)}
			whole := Items(Ledger(t, files, opts))
			Equal(t, "bill", math.Abs(float64(whole.Total-w.Bill)) < 1e-6, true)
			for i, item := range w.Items {
				want := whole.Items[i]
				if item.Name != want.Name || math.Abs(float64(item.Cost-want.Cost)) > 1e-6 {
					t.Errorf("%s: got %+v, want %+v", w.StartsAt, item, want)
				}
				compared++
			}
		}
		Equal(t, "several items were compared", compared > 3, true)
	}
}

// claudeSession reads a file in one block, and carries it in another.
func claudeSession() []string {
	const row = `{"type":%q,"sessionId":"long","cwd":"/srv","timestamp":"2026-12-01T%s:00Z","message":{%s}}`
	const response = `"id":%q,"model":"claude-sonnet-4-6","stop_reason":"end_turn","usage":{"input_tokens":%d},"content":[%s]`
	const call = `{"type":"tool_use","id":"c","name":"Read","input":{"file_path":"/srv/a.txt"}}`
	return []string{
		fmt.Sprintf(row, "assistant", "09:00", fmt.Sprintf(response, "1", 1000, call)),
		fmt.Sprintf(row, "user", "09:01", `"content":[{"type":"tool_result","tool_use_id":"c","content":`+Quote(Words(5000, "pear"))+`}]`),
		fmt.Sprintf(row, "assistant", "09:02", fmt.Sprintf(response, "2", 7000, "")),
		fmt.Sprintf(row, "assistant", "15:00", fmt.Sprintf(response, "3", 7000, "")),
		fmt.Sprintf(row, "assistant", "15:01", fmt.Sprintf(response, "4", 7000, "")),
	}
}
