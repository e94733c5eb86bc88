package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"session-replay/replay"
)

var now = time.Date(2026, 12, 1, 10, 1, 0, 0, time.UTC)

// sonnet costs $3 a million tokens, $0.30 to read, and $3.75 or $6 to write.
const sonnet = `"model":{"id":"claude-sonnet-4-6"},"context_window":{"used_percentage":50,"current_usage":
	{"input_tokens":10,"cache_creation_input_tokens":990,"cache_read_input_tokens":99000,"output_tokens":50}}`

func statusLine(in io.Reader, now time.Time) string {
	s := readStatus(in)
	return s.line(readTranscript(s.Transcript), now)
}

func TestWhatTheClientSends(t *testing.T) {
	t.Parallel()
	const start = "context 100K (50%) | next "
	later := fmt.Sprint(now.Add(4 * time.Minute).Unix())
	for fields, want := range map[string]string{
		`"cost":{"total_cost_usd":0},"context_window":{"current_usage":null}`: "$0.00",
		`"model":7,"cost":{"total_cost_usd":1.5}`:                             "$1.50",
		`"cost":{"total_cost_usd":-1}`:                                        "",

		`"model":{"id":"house"},"cost":{"total_cost_usd":0},"context_window":{"current_usage":{"input_tokens":900}}`: "cost unknown | context 900 | next unpriced",

		sonnet: start + "$0.03 warm, $0.38 cold",
		sonnet + `,"prompt_cache":{"warm":true,"ttl":"1h","expires_at":` + later + `}`: start + "$0.03 warm, $0.60 cold | cache until 10:05",
		sonnet + `,"prompt_cache":{"warm":true,"expires_at":5}`:                        start + "$0.03 warm, $0.38 cold | cache expired",
		sonnet + `,"prompt_cache":{"warm":false,"recache_tokens_if_cold":60000}`:       start + "$0.03 warm, $0.24 cold | cache expired",
		sonnet + `,"prompt_cache":{"caching_observed":false}`:                          start + "$0.30 | no cache",
		strings.Replace(sonnet, "sonnet", "ode", 1):                                    start + "unpriced",

		`"rate_limits":{"five_hour":{"used_percentage":91.2,"resets_at":` + later + `},"seven_day":{"used_percentage":0,"resets_at":5}}`:   "5h 91% until 10:05",
		`"rate_limits":{"five_hour":{"used_percentage":100,"resets_at":` + fmt.Sprint(now.Unix()) + `},"seven_day":{"used_percentage":0}}`: "week 0%",
	} {
		if got := statusLine(strings.NewReader("{"+fields+"}"), now); got != want {
			t.Errorf("%s:\n got %q\nwant %q", fields, got, want)
		}
	}
}

// round returns a response that reads a file, and the file's 9,000 bytes.
func round(n, prompt int, file string) string {
	const row = `{"type":%q,"sessionId":"s","cwd":"/shop","timestamp":"2026-12-01T10:00:00Z","requestId":"r%d","message":%s}` + "\n"
	response := fmt.Sprintf(`{"id":"m%d","model":"claude-sonnet-4-6","usage":{"cache_creation_input_tokens":%d},
		"content":[{"type":"tool_use","id":"t%[1]d","name":"Bash","input":{"command":"cat '%[3]s'"}}]}`, n, prompt, file)
	result := fmt.Sprintf(`{"content":[{"type":"tool_result","tool_use_id":"t%d","content":"%s"}]}`, n, strings.Repeat(`a line of the file, which is as long as most.\n`, 200))
	return fmt.Sprintf(row, "assistant", n, strings.ReplaceAll(response, "\n", "")) + fmt.Sprintf(row, "user", n, result)
}

func inputFor(tb testing.TB, transcript string) (input, path string) {
	tb.Helper()
	path = filepath.Join(tb.TempDir(), "s.jsonl")
	if err := os.WriteFile(path, []byte(transcript), 0o600); err != nil {
		tb.Fatal(err)
	}
	return fmt.Sprintf(`{"model":{"id":"claude-sonnet-4-6"},"cost":{"total_cost_usd":1},"transcript_path":%q}`, path), path
}

func TestTheTranscriptGivesTheRest(t *testing.T) {
	t.Parallel()
	input, path := inputFor(t, round(1, 97_000, "src/cart.go")+round(2, 100_000, "b.go")+`{"type":"assist`)
	expect := func(want string) {
		t.Helper()
		if got := statusLine(strings.NewReader(input), now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("$1.00 | context 100K | next $0.03 warm, $0.38 cold | cache until 10:05 | largest src/cart.go ~3.0K")
	if err := os.Truncate(path, maxTranscript+1); err != nil {
		t.Fatal(err)
	}
	expect("$1.00")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	expect("$1.00")
}

func TestThePassesOfOneResponseAreNotAddedUp(t *testing.T) {
	t.Parallel()
	const advised = `{"type":"assistant","sessionId":"s","timestamp":"2026-12-01T10:00:00Z","requestId":"r9","message":{"id":"m9",` +
		`"model":"claude-sonnet-4-6","usage":{"input_tokens":199000,"iterations":[{"type":"message","input_tokens":99000},` +
		`{"type":"advisor_message","input_tokens":70000},{"type":"message","input_tokens":100000}]}}}` + "\n"
	short := round(1, 97_000, "a.go")
	long := short + strings.Repeat(`{"type":"system","content":"`+strings.Repeat("x", 9000)+`"}`+"\n", maxTranscript/9000)
	for _, c := range []struct {
		before string
		sent   int
		want   string
	}{
		{short, 199_000, "context 100K (40%) | next $0.03 warm, $0.38 cold"},
		{long, 199_000, "context 100K (40%) | next $0.03 warm, $0.38 cold"},
		{short, 150_000, "context 150K (80%)"}, // The transcript is a response behind.
	} {
		input, _ := inputFor(t, c.before+advised)
		input = strings.TrimSuffix(input, "}") + fmt.Sprintf(`,"prompt_cache":{"recache_tokens_if_cold":%d},`+
			`"context_window":{"used_percentage":80,"current_usage":{"input_tokens":%[1]d}}}`, c.sent)
		got := statusLine(strings.NewReader(input), now)
		if !strings.Contains(got, c.want) || strings.Contains(got, "largest") != (c.before == short) {
			t.Errorf("after %d bytes: got %q, want %q", len(c.before), got, c.want)
		}
	}
}

func TestANameIsShortAndHarmless(t *testing.T) {
	t.Parallel()
	got := itemName(replay.Item{Name: strings.Repeat("folder/", 9) + "\x1b[2J\n\u202eä.go"})
	if want := "...er/folder/folder/?[2J??ä.go"; !strings.HasSuffix(got, want[3:]) || len([]rune(got)) != maxName {
		t.Errorf("got %q", got)
	}
}

func FuzzLine(f *testing.F) {
	f.Add("{"+sonnet+`,"prompt_cache":{"expires_at":1e10}}`, "a.go")
	f.Add(`{"cost":{"total_cost_usd":1e300}}`, "\x1b[0m\n")
	f.Fuzz(func(t *testing.T, input, name string) {
		var s status
		_ = json.Unmarshal([]byte(input), &s) // statusLine would open whatever file the input names.
		line := s.line(replay.Context{Largest: replay.Item{Name: name, Tokens: 1}}, now)
		if len(line) > 400 || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("got %q", line)
		}
	})
}

func BenchmarkLineWith5MB(b *testing.B) {
	var transcript strings.Builder
	for n := 1; transcript.Len() < 5e6; n++ {
		transcript.WriteString(round(n, 1500*n, fmt.Sprint(n, ".go")))
	}
	input, _ := inputFor(b, transcript.String())
	b.SetBytes(int64(transcript.Len()))
	for b.Loop() {
		statusLine(strings.NewReader(input), now)
	}
}
