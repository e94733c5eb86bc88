package cost

import (
	"math"
	"sort"
)

// Context works out what it costs to carry pieces of text, such as tool results,
// through a run of requests that share one history. Pieces are added in prompt
// order and removed newest first. A request takes time logarithmic in their
// number, whether it hits the cache or not. The zero value is an empty context.
//
// Sizes and places are in the tokens that pieces are counted in: a request's
// recorded figures are divided by its scale. That keeps places valid across a
// switch to a model with another tokenizer.
type Context struct {
	// Unbounded charges each piece in full, even where the recorded prompts have
	// no room for it.
	Unbounded bool

	pieces []piece
	// placed is how many of them a request has carried. The rest enter with the next.
	placed  int
	batches []batch
	// prompt is the size of the last request's prompt, or 0 if there was none.
	prompt float64
	// paid is the price per token so far of the newest placed piece, plus its base.
	paid float64
}

type piece struct {
	tokens float64
	// cached is set if the piece may have been in the cache before it entered.
	cached bool
	// share is the part of it for which the prompt had room, and end the sum of
	// that room over all pieces up to it.
	share, end float64
	// step is what it has paid per token beyond the piece before it, and base
	// what that piece had paid when this one entered.
	step, base float64
}

// batch is a run of pieces that lie side by side. Gap is how much of the prompt
// before them is not pieces; it is negative once the oldest no longer fit.
type batch struct {
	first int
	gap   float64
}

// Clear empties the context, and keeps its memory.
func (c *Context) Clear() {
	*c = Context{Unbounded: c.Unbounded, pieces: c.pieces[:0], batches: c.batches[:0]}
}

// Add appends a piece, which the next request is the first to carry. Cached says
// that an earlier request may have left it in the cache, as a fork's parent does.
func (c *Context) Add(tokens int, cached bool) {
	c.pieces = append(c.pieces, piece{tokens: float64(tokens), cached: cached})
}

// Carriage is how one request carried a context's pieces.
type Carriage struct {
	// Share is the part of each entering piece that is charged for.
	Share float64
	// Gone is how many of the oldest pieces no longer fit the prompt, and Read how
	// many lie before the end of the cache read. Either can end inside a piece.
	Gone, Read float64
	// Held is the room that pieces take in the prompt, and HeldRead the part of it
	// that was read, both in billed tokens.
	Held, HeldRead float64
}

// Send charges the pieces for one request. Scale is its billed tokens per counted
// token. With zero rates it only moves the context on.
func (c *Context) Send(u Usage, r Rates, scale float64) Carriage {
	if u.Prompt() == 0 {
		return Carriage{}
	}
	prompt, read := float64(u.Prompt())/scale, float64(u.CacheRead)/scale
	c.place(prompt, read)
	c.fit(prompt)
	c.prompt = prompt

	start := 0.0
	if c.Unbounded {
		start = math.Inf(-1)
	}
	readPrice, freshPrice := r.CacheRead/perMillion*scale, r.FreshRate(u)/perMillion*scale
	if u.Fresh() == 0 {
		freshPrice = readPrice
	}
	gone, goneRoom := c.chargeFrom(start, readPrice)
	cached, cachedRoom := c.chargeFrom(read, freshPrice-readPrice)
	carriage := Carriage{1, gone, cached, (c.endBefore(c.placed) - goneRoom) * scale, (cachedRoom - goneRoom) * scale}
	if c.placed > 0 && !c.Unbounded {
		carriage.Share = c.pieces[c.placed-1].share
	}
	return carriage
}

// place gives the entering pieces their room in what the prompt has grown by.
func (c *Context) place(prompt, read float64) {
	entering := c.pieces[c.placed:]
	if len(entering) == 0 {
		return
	}
	size := 0.0
	for _, p := range entering {
		size += p.tokens
	}
	room := min(size, max(0, prompt-c.prompt))
	// They follow the last prompt. What the request read from the cache is older
	// than they are, unless nothing else leaves them room.
	start := min(max(c.prompt, read), prompt-room)
	switch {
	case entering[0].cached && read-room >= c.prompt:
		start = read - room
	case c.prompt == 0:
		start = prompt - room
	}
	end := c.endBefore(c.placed)
	c.batches = append(c.batches, batch{c.placed, start - end})
	c.narrow(start - end)
	for i := range entering {
		p := &entering[i]
		if size > 0 {
			p.share = room / size
		}
		end += p.tokens * p.share
		p.end, p.base = end, c.paid
	}
	c.placed = len(c.pieces)
}

// fit slides the pieces down into a prompt that has shrunk. What a client drops
// without saying so is mostly the latest thinking, so the newest gaps close first.
func (c *Context) fit(prompt float64) {
	c.narrow(prompt - c.endBefore(c.placed))
}

// narrow limits every batch's gap. Gaps only grow along the prompt, so those
// that reach the limit are the last ones, and they merge.
func (c *Context) narrow(limit float64) {
	n := len(c.batches)
	for n > 0 && c.batches[n-1].gap >= limit {
		n--
	}
	if n < len(c.batches) {
		c.batches = append(c.batches[:n], batch{c.batches[n].first, limit})
	}
}

func (c *Context) endBefore(i int) float64 {
	if i == 0 {
		return 0
	}
	return c.pieces[i-1].end
}

// span returns the place of piece i in the prompt.
func (c *Context) span(i int) (start, end float64) {
	b := sort.Search(len(c.batches), func(b int) bool { return c.batches[b].first > i }) - 1
	return c.endBefore(i) + c.batches[b].gap, c.pieces[i].end + c.batches[b].gap
}

// chargeFrom adds a price per token to all that lies beyond a place. It returns
// how many pieces lie before that place, and the room that they take.
func (c *Context) chargeFrom(place, price float64) (pieces, room float64) {
	i := sort.Search(c.placed, func(i int) bool {
		_, end := c.span(i)
		return end > place
	})
	if i == c.placed {
		return float64(i), c.endBefore(i)
	}
	part := 1.0
	if start, end := c.span(i); start < place {
		part = (end - place) / (end - start)
	}
	c.pieces[i].step += part * price
	c.paid += part * price
	if i+1 < c.placed {
		c.pieces[i+1].step += (1 - part) * price
		c.paid += (1 - part) * price
	}
	return float64(i+1) - part, c.pieces[i].end - part*(c.pieces[i].end-c.endBefore(i))
}

// Remove takes the newest piece out, and returns what each of its tokens cost.
func (c *Context) Remove() float64 {
	last := len(c.pieces) - 1
	p := c.pieces[last]
	if last >= c.placed {
		c.pieces = c.pieces[:last]
		return 0
	}
	start, _ := c.span(last)
	c.pieces, c.placed, c.prompt = c.pieces[:last], last, max(start, 0)
	if n := len(c.batches) - 1; c.batches[n].first == last {
		c.batches = c.batches[:n]
	}
	perToken := max(0, c.paid-p.base)
	c.paid -= p.step
	if c.Unbounded {
		return perToken
	}
	return perToken * p.share
}
