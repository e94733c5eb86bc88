//go:build rig

package rig_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"session-replay/replay/demo"
)

// habit is how a made-up user works, in each of six sessions.
type habit struct {
	model string
	// requests is how many each thread makes. Its prompt grows by growth with each.
	requests, growth int
	// pause is the time between them. The cache does not outlive it unless hourCache is set.
	pause                time.Duration
	hourCache, subagents bool
	// compactsAt is where the client has compacted unasked, or zero.
	compactsAt int
	// output is the result of each request's shell call.
	output string
	// effort is recorded if it is set, and thinking is what each response has beyond 50 tokens.
	effort   string
	thinking int
}

const (
	days          = 6
	startupTokens = 20_000
	// withinTurn is so short that all the lines of a turn have the same time.
	withinTurn = time.Microsecond
)

// turn is one request, and the call that it makes.
type turn struct {
	id           string
	at           time.Time
	prompt, read int
	compacted    bool
}

func (h habit) turns(thread string, day int) []turn {
	var all []turn
	at := time.Date(2026, 12, 1+day, 8, 0, 0, 0, time.UTC)
	next := turn{prompt: startupTokens}
	for i := range cmp.Or(h.requests, 10) {
		at = at.Add(cmp.Or(h.pause, time.Second))
		next.id = fmt.Sprint(thread, "-", i)
		next.at = at
		if h.pause > 5*time.Minute && !h.hourCache {
			next.read = 0
		}
		all = append(all, next)
		next = turn{prompt: next.prompt + cmp.Or(h.growth, 500+len(h.output)/2), read: next.prompt}
		if h.compactsAt > 0 && next.prompt > h.compactsAt {
			next = turn{prompt: startupTokens, compacted: true}
		}
	}
	return all
}

// claudeSessions writes the transcripts, and returns their folder.
func claudeSessions(t *testing.T, h habit) string {
	t.Helper()
	folder := t.TempDir()
	for day := range days {
		session := fmt.Sprint("day", day)
		write(t, folder, session+".jsonl", claudeThread(h, day, session, ""))
		if h.subagents {
			write(t, folder, session+"/subagents/agent-a.jsonl", claudeThread(h, day, session, "a"))
		}
	}
	return folder
}

func claudeThread(h habit, day int, session, subagent string) string {
	turns := h.turns(session+subagent, day)
	c := demo.NewClaude(session)
	c.Folder, c.Model, c.Now, c.Step = "/shop", h.model, turns[0].at, withinTurn
	if subagent != "" {
		c.AsSubagent(subagent)
	}
	if h.effort != "" {
		c.Extra += fmt.Sprintf(`"effort":%q,`, h.effort)
	}
	c.Say("Go.")
	for _, r := range turns {
		c.Now = r.at
		if r.compacted {
			c.Row("system", `"subtype":"compact_boundary","compactMetadata":{"trigger":"auto"}`)
		}
		usage := demo.Usage(0, r.prompt-r.read, r.read, 50+h.thinking) + fmt.Sprintf(`,"output_tokens_details":{"thinking_tokens":%d}`, h.thinking)
		if h.hourCache {
			usage += fmt.Sprintf(`,"cache_creation":{"ephemeral_1h_input_tokens":%d}`, r.prompt-r.read)
		}
		c.Respond(r.id, usage, demo.BashCall(r.id, "make")).Result(r.id, h.output)
	}
	return c.Text()
}

// codexSessions writes the rollouts, and returns their folder.
func codexSessions(t *testing.T, h habit) string {
	t.Helper()
	folder := t.TempDir()
	for day := range days {
		thread := fmt.Sprint("day", day)
		write(t, folder, "rollout-"+thread+".jsonl", codexThread(h, day, thread, `"cli"`))
		if h.subagents {
			source := fmt.Sprintf(`{"subagent":{"thread_spawn":{"parent_thread_id":%q}}}`, thread)
			write(t, folder, "rollout-"+thread+"a.jsonl", codexThread(h, day, thread+"a", source))
		}
	}
	return folder
}

// codexThread writes a rollout whose source is given as JSON.
func codexThread(h habit, day int, thread, source string) string {
	turns := h.turns(thread, day)
	c := &demo.Codex{Script: demo.Script{Now: turns[0].at, Step: withinTurn}}
	c.Row("session_meta", fmt.Sprintf(`"id":%q,"cwd":"/shop","source":%s`, thread, source))
	c.Row("turn_context", fmt.Sprintf(`"model":%q,"effort":%q`, h.model, h.effort))
	for _, r := range turns {
		c.Now = r.at
		if r.compacted {
			c.Row("compacted", `"message":""`)
		}
		c.Call(r.id, "./app")
		c.Row("token_usage_record", fmt.Sprintf(`"thread_id":%q,"response_id":%q,"usage":%s`, thread, r.id, demo.CodexUsage([3]int{r.prompt, r.read, 50 + h.thinking})))
		c.Output(r.id, h.output)
	}
	return c.Text()
}

// prose returns some bytes of lines that no rewrite shortens.
func prose(size int) string {
	words := strings.Fields("the order was sent to a shop that had none left in stock so we asked for more")
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		text.WriteString(words[i*i/7%len(words)])
		if i%13 == 0 {
			text.WriteString("\n")
		} else {
			text.WriteString(" ")
		}
	}
	return text.String()[:size-1] + "."
}

// printsLog is a Makefile. The hook shortens a build's output, and not that of an unknown program.
const printsLog = "all:\n\t@cat log\n"

// repeatedLine is the start of noisyLog, a hundred times. It folds without loss.
const repeatedLine = "waiting for the database to accept connections\n"

// noisyLog has repeats, and then a hundred passing tests, which only a cut removes.
func noisyLog() string {
	text := strings.Repeat(repeatedLine, 100)
	for i := range 100 {
		text += fmt.Sprintf("--- PASS: %s (0.00s)\n", testName(i))
	}
	return text + "PASS"
}

func testName(i int) string {
	words := strings.Fields("Order Cart Price Stock Refund Coupon Basket Invoice Parcel Review")
	return "Test" + words[i%10] + "With" + words[i/10]
}
