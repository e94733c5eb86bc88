package demo

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"session-replay/replay/internal/tokens"
)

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
	out := bufio.NewWriterSize(to, 64<<10)
	c := &conversation{
		generator: generator{random: rand.New(rand.NewPCG(w.Seed, uint64(nth))), counter: w.counter, bulky: true},
		out:       out,
		id:        fmt.Sprintf("bulk-%d-%d", w.Seed, nth),
		model:     "claude-opus-5-5",
		scale:     1.6,
		now:       time.Date(2026, 10, 1, 0, nth, 0, 0, time.UTC),
		turns:     requests,
		prompt:    startupPrompt,
	}
	if nth%3 == 2 {
		c.model = "gpt-6.2-sol"
		c.scale = 1
		codexSession(c)
	} else {
		claudeSession(c)
	}
	return out.Flush()
}

// isFull reports whether the context has to be compacted.
func (c *conversation) isFull() bool { return c.prompt >= cmp.Or(c.contextWindow, 180_000) }

// compact replaces the conversation so far with a summary.
func (c *conversation) compact() {
	c.prompt = startupPrompt + 4000
	c.cached = min(c.cached, startupPrompt)
}

// padding returns a JSON member that is never sent to the model. Such data makes up
// most of a real transcript.
func (c *conversation) padding(key string, a action) string {
	if !c.bulky {
		return ""
	}
	return fmt.Sprintf(`,%q:{"stdout":%s,"signature":"%s"}`, key, Quote(a.output), strings.Repeat("c2lnbmVk", 680))
}
