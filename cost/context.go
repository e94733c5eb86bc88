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
// This is the one place that decides which tokens a request read from the cache and
// what it paid for them. Remove adds that up for one piece, and Paid for one request.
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
	// last is how the latest request was charged.
	last charging
}

// charging is what one request paid for the pieces: nothing for the first gone of
// them, readRate up to read, and freshRate beyond. Either can end inside a piece.
type charging struct {
	gone, read                 float64
	readRate, freshRate, scale float64
}

// weight is some tokens, and the part of them that could be removed.
type weight struct{ tokens, removable float64 }

type piece struct {
	weight
	// charged is the weight that is charged for, summed over all pieces up to it.
	charged weight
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
	c.AddRemovable(tokens, 0, cached)
}

// AddRemovable is Add for a piece of which some tokens could be removed. Paid tells
// what those cost.
func (c *Context) AddRemovable(tokens, removable int, cached bool) {
	c.pieces = append(c.pieces, piece{weight: weight{float64(tokens), float64(removable)}, cached: cached})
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
		c.last = charging{}
		return Carriage{}
	}
	prompt := float64(u.Prompt()) / scale
	readEnd := float64(u.CacheRead) / scale
	c.place(prompt, readEnd)
	c.fit(prompt)
	c.prompt = prompt

	start := 0.0
	if c.Unbounded {
		start = math.Inf(-1)
	}
	readRate := r.CacheRead
	freshRate := r.FreshRate(&u)
	if u.Fresh() == 0 {
		freshRate = readRate
	}
	readPrice := readRate / perMillion * scale
	freshPrice := freshRate / perMillion * scale
	gone, goneRoom := c.chargeFrom(start, readPrice)
	read, readRoom := c.chargeFrom(readEnd, freshPrice-readPrice)
	c.last = charging{gone: gone, read: read, readRate: readRate, freshRate: freshRate, scale: scale}

	carriage := Carriage{
		Share:    1,
		Gone:     gone,
		Read:     read,
		Held:     (c.endBefore(c.placed) - goneRoom) * scale,
		HeldRead: (readRoom - goneRoom) * scale,
	}
	if c.placed > 0 {
		carriage.Share = c.chargedShare(&c.pieces[c.placed-1])
	}
	return carriage
}

// Paid returns the dollars that the request just sent paid for all the pieces, and
// the part of that which their removable tokens make.
func (c *Context) Paid() (all, removable float64) {
	gone := c.chargedBefore(c.last.gone)
	read := c.chargedBefore(c.last.read)
	end := c.chargedBefore(float64(c.placed))
	return c.last.price(gone.tokens, read.tokens, end.tokens), c.last.price(gone.removable, read.removable, end.removable)
}

// price takes the tokens that lie before the two boundaries, and before the end.
func (ch charging) price(gone, read, end float64) float64 {
	return ((read-gone)*ch.readRate + (end-read)*ch.freshRate) * ch.scale / perMillion
}

// chargedBefore returns the charged weight of the first pieces, the last of them in part.
func (c *Context) chargedBefore(pieces float64) weight {
	var sum weight
	whole := min(int(pieces), c.placed)
	if whole > 0 {
		sum = c.pieces[whole-1].charged
	}
	if whole < c.placed {
		part := pieces - float64(whole)
		next := c.pieces[whole].charged
		sum.tokens += part * (next.tokens - sum.tokens)
		sum.removable += part * (next.removable - sum.removable)
	}
	return sum
}

// chargedShare returns the part of a placed piece that is charged for.
func (c *Context) chargedShare(p *piece) float64 {
	if c.Unbounded {
		return 1
	}
	return p.share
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
	charged := c.chargedBefore(float64(c.placed))
	for i := range entering {
		p := &entering[i]
		if size > 0 {
			p.share = room / size
		}
		end += p.tokens * p.share
		charged.tokens += p.tokens * c.chargedShare(p)
		charged.removable += p.removable * c.chargedShare(p)
		p.end = end
		p.charged = charged
		p.base = c.paid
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

// firstBeyond returns the first placed piece that ends beyond a place, and the gap of its
// batch. If there is none, it returns their number.
func (c *Context) firstBeyond(place float64) (piece int, gap float64) {
	if c.placed == 0 {
		return 0, 0
	}
	if gap := c.batches[0].gap; c.pieces[0].end+gap > place { // as for the start of most prompts
		return 0, gap
	}
	// The piece is in the last batch that begins before the place, or is the first of the next.
	next := sort.Search(len(c.batches), func(b int) bool { return c.pieces[c.batches[b].first].end+c.batches[b].gap > place })
	before := c.batches[next-1]
	after := batch{first: c.placed}
	if next < len(c.batches) {
		after = c.batches[next]
	}
	inBatch := c.pieces[before.first:after.first]
	if i := sort.Search(len(inBatch), func(i int) bool { return inBatch[i].end+before.gap > place }); i < len(inBatch) {
		return before.first + i, before.gap
	}
	return after.first, after.gap
}

// chargeFrom adds a price per token to all that lies beyond a place. It returns
// how many pieces lie before that place, and the room that they take.
func (c *Context) chargeFrom(place, price float64) (pieces, room float64) {
	i, gap := c.firstBeyond(place)
	if i == c.placed {
		return float64(i), c.endBefore(i)
	}
	part := 1.0
	if start, end := c.endBefore(i)+gap, c.pieces[i].end+gap; start < place {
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
	start := c.endBefore(last) + c.batches[len(c.batches)-1].gap
	c.pieces = c.pieces[:last]
	c.placed = last
	c.prompt = max(start, 0)
	if n := len(c.batches) - 1; c.batches[n].first == last {
		c.batches = c.batches[:n]
	}
	perToken := max(0, c.paid-p.base)
	c.paid -= p.step
	return perToken * c.chargedShare(&p)
}
