// Package demo writes made-up transcripts, which enter a replay as real ones do. Claude and Codex
// write the lines of each agent, for tests and for the generator here, which makes whole sessions
// of a fictional shop for --demo. The same seed gives the same bytes. The figures that come of
// them show how a report reads, and say nothing about real use.
package demo

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
)

// Files returns a few sessions of each agent.
func Files(seed uint64) []sessions.Source {
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), counter: tokens.NewCL100K()}
	var files []sessions.Source
	for i, model := range []string{"claude-opus-5-5", "claude-opus-5-5", "claude-sonnet-4-6", "gpt-6.2-sol", "gpt-6.2-sol"} {
		c := g.start(fmt.Sprintf("demo-%d", i+1), "shop", model, time.Date(2026, 12, 1+i, 9, 0, 0, 0, time.UTC))
		c.setTask()
		for nth := range 50 + g.random.IntN(40) {
			c.call(nth, c.nextAction())
		}
		files = append(files, c.File())
	}
	return files
}

// Writer generates sessions of any length, to try a reader at scale. They have
// about as many requests and results to a megabyte as real ones. It is not safe
// for concurrent use.
type Writer struct {
	Seed uint64

	counter tokens.Counter
}

// Write writes the nth session, which shares no id with any other. Every third
// is Codex's.
func (w *Writer) Write(to io.Writer, nth, requests int) error {
	if w.counter == nil {
		w.counter = tokens.NewCL100K()
	}
	g := generator{random: rand.New(rand.NewPCG(w.Seed, uint64(nth))), counter: w.counter, bulky: true}
	model := "claude-opus-5-5"
	if nth%3 == 2 {
		model = "gpt-6.2-sol"
	}
	c := g.start(fmt.Sprintf("bulk-%d-%d", w.Seed, nth), "shop", model, time.Date(2026, 10, 1, 0, nth, 0, 0, time.UTC))
	// A session can be larger than memory, so its lines leave as they come.
	out := bufio.NewWriterSize(to, 64<<10)
	drain := func() {
		for _, line := range c.Lines {
			_, _ = fmt.Fprintln(out, line) // Flush reports an error.
		}
		c.Lines = c.Lines[:0]
	}
	c.setTask()
	for nth := range requests {
		drain()
		c.call(nth, c.nextAction())
	}
	drain()
	return out.Flush()
}

// generator makes up what sessions contain.
type generator struct {
	random  *rand.Rand
	counter tokens.Counter
	// bulky makes results longer and lines padded, as in real transcripts. Writer sets it.
	bulky bool
}

// startupPrompt is the size of every session's first prompt.
const startupPrompt = 16_000

// scales has the billed tokens for each counted token, by model.
var scales = map[string]float64{"claude-opus-4-8": 1.6, "claude-opus-5-5": 1.6, "claude-sonnet-4-6": 1.2, "gpt-6-sol": 1, "gpt-6.2-sol": 1}

// conversation is a session being generated, with its prompt and its cache.
type conversation struct {
	generator
	// Script is that of claude or of codex, and the other is nil.
	*Script
	claude *Claude
	codex  *Codex
	// call writes the nth request, which makes one tool call, and the call's result.
	call func(nth int, a action)

	id    string
	scale float64
	// cached is how much of the prompt the cache holds.
	prompt, cached int
	history        []action
	// contextWindow is the prompt's size at which the client compacts.
	contextWindow int
	// One request in breakOdds follows a break.
	breakOdds int
	// windows are the limits of a Codex subscription, if there is one.
	windows []*window
}

// start begins a session of the agent that a model belongs to.
func (g generator) start(id, project, model string, now time.Time) *conversation {
	c := &conversation{
		generator:     g,
		id:            id,
		scale:         scales[model],
		prompt:        startupPrompt,
		contextWindow: 180_000,
		breakOdds:     30,
	}
	script := Script{path: id + ".jsonl", Now: now, generated: true}
	folder := "/demo/" + project
	if strings.HasPrefix(model, "claude") {
		c.claude = &Claude{Script: script, session: id, Folder: folder, Model: model, stopReason: "tool_use"}
		c.Script = &c.claude.Script
		c.call = c.claudeCall
	} else {
		c.codex = (&Codex{Script: script, thread: id}).start(folder, "").Model(model)
		c.Script = &c.codex.Script
		c.call = c.codexCall
	}
	return c
}

// setTask writes the one prompt of a plain session. Those of Codex do without.
func (c *conversation) setTask() {
	if c.claude != nil {
		c.claude.Say("Find out why checkout totals are wrong, and fix it.")
	}
}

// request moves time on and returns a request's usage. Now and then the user is
// away for long enough to lose the cache.
func (c *conversation) request() (fresh, read, output int) {
	c.Now = c.Now.Add(time.Duration(5+c.random.IntN(40)) * time.Second)
	if c.random.IntN(c.breakOdds) == 0 {
		c.Now = c.Now.Add(2 * time.Hour)
		c.cached = 0
	}
	fresh = c.prompt - c.cached
	read = c.cached
	output = 60 + c.random.IntN(400)
	c.cached = c.prompt
	c.prompt += output
	return fresh, read, output
}

// nextAction picks the next tool call, which is sometimes one that was made before.
func (c *conversation) nextAction() action {
	a := c.action()
	if len(c.history) > 0 && c.random.IntN(15) == 0 {
		a = c.history[c.random.IntN(len(c.history))]
	}
	c.history = append(c.history[max(0, len(c.history)-200):], a)
	return a
}

// addResult adds a result to the prompt and returns it as JSON.
func (c *conversation) addResult(result string) string {
	c.prompt += 12 + int(c.scale*float64(c.counter.Count([]byte(result))))
	return Quote(result)
}

// isFull reports whether the context has to be compacted.
func (c *conversation) isFull() bool { return c.prompt >= c.contextWindow }

// compact replaces the conversation so far with a summary.
func (c *conversation) compact() {
	c.prompt = startupPrompt + 4000
	c.cached = min(c.cached, startupPrompt)
}

// pad adds to the last line of a bulky session a member that is never sent to the model.
// Such data makes up most of a real transcript.
func (c *conversation) pad(key string, a action) {
	if !c.bulky {
		return
	}
	last := &c.Lines[len(c.Lines)-1]
	*last = fmt.Sprintf(`%s,%q:{"stdout":%s,"signature":"%s"}}`, strings.TrimSuffix(*last, "}"), key, Quote(a.output), strings.Repeat("c2lnbmVk", 680))
}
