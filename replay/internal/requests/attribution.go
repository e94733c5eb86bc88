package requests

import "sort"

// Parts is tokens or dollars by source.
type Parts [sources]float64

func (p *Parts) add(other Parts, factor float64) {
	for source := range p {
		p[source] += other[source] * factor
	}
}

// Sum returns the total of the parts.
func (p *Parts) Sum() (sum float64) {
	for _, part := range p {
		sum += part
	}
	return sum
}

// layout is what a prompt holds besides results, in order and in counted tokens.
// Each entry is the running sum after one request.
type layout []layer

type layer struct {
	end   float64
	parts Parts
}

func (l layout) top() layer {
	if len(l) == 0 {
		return layer{}
	}
	return l[len(l)-1]
}

// before returns what lies before a place, and the layer that the place is in.
func (l layout) before(place float64) (Parts, int) {
	i := sort.Search(len(l), func(i int) bool { return l[i].end >= place })
	if i == len(l) {
		return l.top().parts, i
	}
	below := l[:i].top()
	parts := below.parts
	if place > below.end {
		share := (place - below.end) / (l[i].end - below.end)
		parts.add(l[i].parts, share)
		parts.add(below.parts, -share)
	}
	return parts, i
}

// attribute adds what the latest prompt paid for everything but
// results, whose own model has priced them.
//
// What a prompt has grown by, less its results, is given to what the transcript
// shows was added: the last response, by its recorded size, and messages, by their
// length. Where that is more than the growth it is scaled down, and where it is
// less the rest is unexplained. A prompt that shrinks loses its newest part.
func (b *Builder) attribute(r *Request, s *Sent) {
	l, size := b.layout, max(0, float64(r.Prompt())-s.Carriage.Held)/r.Scale
	if r.Starts {
		l = l[:0].grown(min(size, r.Startup/r.Scale), Parts{StartupPrompt: r.Startup}, r.Scale)
	}
	if size > l.top().end {
		l = l.grown(size, b.expected(r, s), r.Scale)
	} else {
		parts, at := l.before(size)
		l = append(l[:min(at, len(l))], layer{size, parts})
	}
	read, _ := l.before(max(0, float64(r.Usage.CacheRead)-s.Carriage.HeldRead) / r.Scale)
	fresh := r.Rates.FreshRate(r.Usage) * r.Scale / 1e6
	b.Parts.add(l.top().parts, fresh)
	b.Parts.add(read, r.Rates.CacheRead*r.Scale/1e6-fresh)
	b.layout = l
}

// grown returns the layout with a layer up to end, made of what was expected to
// join the prompt, in billed tokens.
func (l layout) grown(end float64, expected Parts, scale float64) layout {
	next := l.top()
	growth, known := end-next.end, expected.Sum()/scale
	if known > 0 {
		next.parts.add(expected, min(1, growth/known)/scale)
	}
	next.parts[Unexplained] += max(0, growth-known)
	next.end = end
	return append(l, next)
}

// expected returns what the transcript shows has joined the latest prompt.
func (b *Builder) expected(r *Request, s *Sent) Parts {
	parts := r.added(s)
	if r.Starts {
		parts[StartupPrompt] = 0 // it has a layer of its own
		return parts
	}
	last := &b.thread.Requests[len(b.thread.Requests)-2]
	output, arguments := float64(last.Usage.Output), last.Tokens(b.last.Arguments)
	if !last.Finished {
		output = max(output, arguments+last.Tokens(b.last.Text))
	}
	parts[ToolArguments] += min(arguments, output)
	parts[AssistantText] += max(0, output-arguments)
	return parts
}
