// Package demo generates sessions of both agents for a fictional shop, as real
// transcripts in memory. The same seed gives the same bytes. The figures that
// come of them show how a report reads, and say nothing about real use.
//
// Claude and Codex write a transcript line by line, for tests that need one exactly so.
package demo

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

const startupPrompt = 16_000

// Files returns a few sessions of each agent.
func Files(seed uint64) []sessions.Source {
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), counter: tokens.NewCL100K()}
	var files []sessions.Source
	for i, s := range []struct {
		write func(*conversation)
		model string
		scale float64
	}{
		{claudeSession, "claude-opus-5-5", 1.6},
		{claudeSession, "claude-opus-5-5", 1.6},
		{claudeSession, "claude-sonnet-4-6", 1.2},
		{codexSession, "gpt-6.2-sol", 1},
		{codexSession, "gpt-6.2-sol", 1},
	} {
		c := &conversation{
			generator: g,
			id:        fmt.Sprintf("demo-%d", i+1),
			model:     s.model,
			scale:     s.scale,
			now:       time.Date(2026, 12, 1+i, 9, 0, 0, 0, time.UTC),
			turns:     50 + g.random.IntN(40),
			prompt:    startupPrompt,
		}
		var out bytes.Buffer
		c.out = &out
		s.write(c)
		files = append(files, inMemory(c.id+".jsonl", out.Bytes()))
	}
	return files
}

func inMemory(path string, text []byte) sessions.Source {
	return agents.InMemory(path, text)
}

type generator struct {
	random  *rand.Rand
	counter tokens.Counter
	// bulky makes results longer and lines padded, as in real transcripts. Writer sets it.
	bulky bool
}

// conversation is a session being written, with its prompt and its cache.
type conversation struct {
	generator
	// out is a buffer, which either cannot fail or reports its error when it is flushed.
	out       io.Writer
	id, model string
	// scale is the billed tokens for each counted token.
	scale float64
	now   time.Time
	turns int
	// cached is how much of the prompt the cache holds.
	prompt, cached int
	history        []action

	// The rest may be left empty. The project is then the shop.
	project, subagent string
	// members are JSON members for each of Claude Code's lines, with a comma after each.
	members string
	// contextWindow is the prompt's size at which the client compacts.
	contextWindow int
	// One request in breakOdds follows a break.
	breakOdds int
	// windows are the limits of a Codex subscription.
	windows []*window
}

func (c *conversation) folder() string { return "/demo/" + cmp.Or(c.project, "shop") }

// request moves time on and returns a request's usage. Now and then the user is
// away for long enough to lose the cache.
func (c *conversation) request() (fresh, read, output int) {
	c.now = c.now.Add(time.Duration(5+c.random.IntN(40)) * time.Second)
	if c.random.IntN(cmp.Or(c.breakOdds, 30)) == 0 {
		c.now = c.now.Add(2 * time.Hour)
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

func (c *conversation) timestamp() string { return c.now.Format(time.RFC3339) }
