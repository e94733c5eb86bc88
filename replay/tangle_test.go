package replay_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"time"

	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/sessions"
)

// tangleHours is how long the sessions of a tangle go on.
const tangleHours = 600

// tangle writes sessions that are related in every way that the history knows, at times
// that are in no order. Each thread has a token scale of its own, and some sessions
// have enough samples of it only if all their threads are read.
type tangle struct {
	*rand.Rand
	claude []*Claude
	codex  []*Codex
	// threads has the id of each of codex.
	threads []string
	serial  int
}

var timestamps = regexp.MustCompile(`"timestamp":"[^"]*"`)

func (g *tangle) id(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

func (g *tangle) moment() time.Time {
	return Epoch.Add(time.Duration(g.IntN(tangleHours*60)) * time.Minute)
}

func (g *tangle) pause() time.Duration {
	return []time.Duration{0, 0, time.Minute, 3 * time.Hour, 4 * time.Hour, 30 * time.Hour}[g.IntN(6)]
}

func (g *tangle) text() string { return Words(500+g.IntN(4), "red") }

// course returns how many turns a thread has, and how much its prompt grows with each.
func (g *tangle) course() (turns, growth int) {
	return []int{1, 1, 2, 2, 3, 3, 7, 13}[g.IntN(8)], 520 + g.IntN(400)
}

// pauseIn spreads a long thread over no more time than a short one.
func (g *tangle) pauseIn(turn int) time.Duration {
	if turn >= 3 {
		return 0
	}
	return g.pause()
}

// restamped returns lines as a client copies them that gives them a time of its own.
func restamped(lines []string, at time.Time) (copied []string) {
	for _, line := range lines {
		copied = append(copied, timestamps.ReplaceAllString(line, `"timestamp":`+Quote(at.Format(time.RFC3339))))
	}
	return copied
}

func (g *tangle) addClaude() {
	session := g.id("s")
	c := NewClaude(session)
	c.Now = g.moment()
	other := c
	if len(g.claude) > 0 {
		other = g.claude[g.IntN(len(g.claude))]
	}
	switch g.IntN(12) {
	case 0:
		c.Lines = other.Fork(session).Lines
	case 1: // A resume that leaves no trace of its origin but the ids.
		c.Lines = restamped(other.Fork(session).Lines, c.Now)
		for i := range c.Lines {
			c.Lines[i] = strings.ReplaceAll(c.Lines[i], "requestSessionId", "note")
		}
	case 2: // A copy of a single line.
		if lines := other.Fork(session).Lines; len(lines) > 0 {
			c.Lines = restamped(lines[g.IntN(len(lines)):][:1], c.Now)
		}
	case 3, 4:
		c = new(*other)
		c.Lines = nil
		c.Now = g.moment()
		c.Extra = `"isSidechain":true,"agentId":` + Quote(g.id([]string{"a", "acompact-"}[g.IntN(2)])) + `,`
	case 5:
		c.Row("assistant", c.Message("same", Usage(100+g.IntN(2), 0, 0, 5), ReadCall("call_0"))).Result("call_0", g.text())
	case 6:
		c.Result(g.id("orphan"), g.text()).Wait(g.pause())
	}
	c.Say("go")
	turns, growth := g.course()
	for turn := range turns {
		call := g.id("call")
		c.Respond(g.id("m"), Usage(3, growth, 5000+growth*turn, 20), ReadCall(call)).Wait(g.pauseIn(turn)).Result(call, g.text())
		if turn < 3 && g.IntN(4) == 0 {
			c.Wait(g.pause()).Row("system", `"subtype":"compact_boundary"`)
		}
	}
	g.claude = append(g.claude, c)
}

func (g *tangle) addCodex() {
	g.serial++
	thread := UUID(g.serial)
	kind := 5
	var other *Codex
	var parent, meta string
	if len(g.codex) > 0 {
		i := g.IntN(len(g.codex))
		other = g.codex[i]
		parent = g.threads[i]
		kind = g.IntN(7)
	}
	switch kind {
	case 0:
		meta = `,"forked_from_id":` + Quote(parent)
	case 1:
		meta = `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":` + Quote(parent) + `}}}`
	case 2, 3:
		meta = fmt.Sprintf(`,"history_base":{"thread_id":%q,"end_ordinal_exclusive":%d}`, parent, len(other.Lines))
		thread = []string{thread, parent}[kind-2]
	}
	c := NewCodex(thread, meta)
	if kind == 0 {
		c.Inherit(other)
	}
	c.Now = g.moment()
	c.Lines = restamped(c.Lines, c.Now)
	folder := []string{"/home/app", "/home/me/.codex/worktrees/ab/app", "/home/lib"}[g.IntN(3)]
	c.Lines[0] = strings.Replace(c.Lines[0], `"/home/codex"`, Quote(folder)+`,"git":{"repository_url":"git@example.com:a/app"}`, 1)
	turns, growth := g.course()
	for turn := range turns {
		call := g.id("call")
		c.Turn("").Call(call, "ls").Count(4000+growth*turn+g.serial, 3000, 10).Output(call, g.text())
		c.Lines[len(c.Lines)-2] = strings.Replace(c.Lines[len(c.Lines)-2], `"info":`, fmt.Sprintf(
			`"rate_limits":{"primary":{"used_percent":%d,"window_minutes":2880,"resets_at":%d}},"info":`,
			g.IntN(100), c.Now.Truncate(48*time.Hour).Add(48*time.Hour).Unix()), 1)
		c.Now = c.Now.Add(g.pauseIn(turn))
	}
	g.codex = append(g.codex, c)
	g.threads = append(g.threads, thread)
}

// addRun adds the output of a run whose totals go on from those of another session.
func (g *tangle) addRun() {
	earlier := NewClaude(g.id("s"))
	earlier.Now = g.moment()
	earlier.Respond(g.id("m"), Usage(777, 0, 0, 7))
	run := NewClaude("run")
	run.Lines = []string{`{"type":"result","subtype":"success","session_id":"run","uuid":"r",` +
		`"timestamp":` + Quote(g.moment().Format(time.RFC3339)) + `,"usage":{"input_tokens":100,"output_tokens":1},` +
		`"modelUsage":{"claude-sonnet-4-6":{"inputTokens":877,"outputTokens":8}}}`}
	g.claude = append(g.claude, earlier, run)
}

// saved returns a transcript's lines as some tool or accident has left them.
func (g *tangle) saved(lines []string) string {
	text := strings.Join(lines, "\n") + "\n"
	switch g.IntN(40) {
	case 0:
		return timestamps.ReplaceAllString(text, `"note":0`)
	case 1:
		return strings.ReplaceAll(text, `"timestamp"`, `"time\u0073tamp"`)
	case 2:
		return strings.ReplaceAll(text, `id":`, `i\u0064":`)
	case 3:
		return strings.NewReplacer(`d":`, `d" : `, `p":`, "p\"\t:", "\n", "\r\n").Replace(text)
	case 4:
		return text[:g.IntN(len(text))]
	case 5:
		return strings.ReplaceAll(text, `Z"`, `+09:00"`)
	case 6, 7:
		return strings.ReplaceAll(text, `"cwd":"/home/`, []string{`"cwd":"C:/App","note":"`, `"cwd":"c:/app","note":"`}[g.IntN(2)])
	}
	return text
}

func tangledOverTime(seed uint64) (files []sessions.Source) {
	g := tangle{Rand: rand.New(rand.NewPCG(seed, 1))}
	for range 16 {
		g.addClaude()
	}
	for range 8 {
		g.addCodex()
	}
	if g.IntN(6) == 0 {
		g.addRun()
	}
	var texts []string
	for _, c := range g.claude {
		texts = append(texts, g.saved(c.Lines))
	}
	for _, c := range g.codex {
		texts = append(texts, g.saved(c.Lines))
	}
	for range 3 { // Two files are joined, and one of them may also stay as it is.
		i := g.IntN(len(texts))
		texts[g.IntN(len(texts))] += "\n" + texts[i]
		if g.IntN(2) == 0 {
			texts = slices.Delete(texts, i, i+1)
		}
	}
	for i, text := range texts {
		files = append(files, TextFile(fmt.Sprint(i, ".jsonl"), text))
	}
	return files
}
