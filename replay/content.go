package replay

import (
	"math"

	"session-replay/replay/internal/overlap"
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

// contentLog sizes, while a thread is read, what its requests hold besides results.
type contentLog struct {
	// next collects for the coming request. Last is the latest request's, and
	// opening that of its context's first.
	next          requests.Content
	last, opening *requests.Content
	// inRun is the kind of block that the prompt ends with, if it comes in runs.
	inRun run

	lines   overlap.Context
	schemas map[string]int
	called  map[string]bool
}

type run uint8

const (
	noRun run = iota
	runOfCalls
	runOfResults
)

var sourceOf = [...]requests.Source{
	sessions.Instructions: requests.StartupPrompt, sessions.UserText: requests.UserText, sessions.Reminder: requests.UserText,
	sessions.AssistantText: requests.AssistantText, sessions.Thinking: requests.AssistantText,
	sessions.Media: requests.Media, sessions.Summary: requests.Summaries,
}

func grow(size *int32, by int) { *size = int32(min(int64(*size)+int64(by), math.MaxInt32)) }

// block counts a position in the prompt. A run of calls or of results is one.
func (c *contentLog) block(kind run) {
	if kind == noRun || kind != c.inRun {
		c.next.Positions++
	}
	c.inRun = kind
}

// response returns the request that a response's content belongs to.
func (c *contentLog) response(early bool) *requests.Content {
	if early || c.last == nil {
		return &c.next
	}
	return c.last
}

func (c *contentLog) content(content sessions.Content) {
	c.block(noRun)
	switch source := sourceOf[content.Source]; source {
	case requests.AssistantText:
		grow(&c.response(content.Early).Text, content.Size)
	case requests.Media:
		c.next.Added[source]++
	default:
		grow(&c.next.Added[source], content.Size)
	}
	if content.Source == sessions.UserText {
		c.turn()
	}
}

// turn notes that the user has written. A response that no request has claimed
// by then, as in a fork's copy of its parent, is plain history.
func (c *contentLog) turn() {
	grow(&c.next.Added[requests.AssistantText], int(c.next.Text))
	grow(&c.next.Added[requests.ToolArguments], int(c.next.Arguments))
	c.next.Text, c.next.Arguments, c.next.NewTurn = 0, 0, true
}

func (c *contentLog) call(call sessions.Call) {
	c.block(runOfCalls)
	grow(&c.response(call.Early).Arguments, call.Size)
	if c.called == nil {
		c.called = map[string]bool{}
	}
	c.called[call.Tool] = true
}

func (c *contentLog) result(r *sessions.Result) overlap.Overlap {
	c.block(runOfResults)
	grow(&c.next.Added[requests.Media], r.Media)
	return c.lines.Add(r.Text, r.Gist.Short())
}

// request hands over what has been collected. Into stays in use for the response.
func (c *contentLog) request(into *requests.Content) {
	*into, c.next, c.last, c.inRun = c.next, requests.Content{}, into, noRun
	if c.opening == nil {
		c.opening = into
	}
}

// forget is called when results leave the context, since none can be referred to
// that may have gone.
func (c *contentLog) forget() { c.lines.Clear() }

func (c *contentLog) endContext() {
	if c.opening != nil && len(c.schemas) > 0 {
		c.opening.HasSchemas = true
		for tool, size := range c.schemas {
			if !c.called[tool] {
				grow(&c.opening.UnusedSchemas, size)
			}
		}
	}
	c.opening, c.called = nil, nil
	c.next.Added = requests.Content{}.Added
	c.forget()
}
