package router

// Output is a compressed text. It is valid until the router's next call.
type Output struct {
	// Text is the input itself if nothing was gained.
	Text []byte

	count func([]byte) int
	// before and after are the tokens counted so far. Both texts also have the
	// parts in common, and the input alone has rest.
	before, after int
	common        [2][]byte
	rest          []byte
}

// Tokens returns the sizes of the input and of Text. It finishes the counting,
// of which Compress does only what it takes to know that Text is shorter.
func (o Output) Tokens() (before, after int) {
	common := o.count(o.common[0]) + o.count(o.common[1])
	return common + o.before + o.count(o.rest), common + o.after
}

func unchanged(input []byte, count func([]byte) int) Output {
	return Output{Text: input, count: count, common: [2][]byte{input}}
}

// choose returns the rewritten text if it has fewer tokens than the input.
func choose(input, rewritten []byte, count func([]byte) int) Output {
	head := commonPrefix(input, rewritten)
	if head == len(input) && head == len(rewritten) {
		return unchanged(input, count)
	}
	head = max(head-1, 0)
	for head > 0 && !isSeam(input, head) {
		head--
	}
	tail := commonSuffix(input[head:], rewritten[head:])
	tail = len(input) - nextSeam(input, len(input)-tail+1)
	o := Output{
		Text:   rewritten,
		count:  count,
		after:  count(rewritten[head : len(rewritten)-tail]),
		common: [2][]byte{input[:head], input[len(input)-tail:]},
		rest:   input[head : len(input)-tail],
	}
	// The input is counted only until it has shown more tokens than the rewritten text.
	for step := len(rewritten) - head - tail; o.before <= o.after; step = max(step/4, 64) {
		if len(o.rest) == 0 {
			o.Text = input
			o.after = o.before
			break
		}
		n := nextSeam(o.rest, max(step, 1))
		o.before += count(o.rest[:n])
		o.rest = o.rest[n:]
	}
	return o
}

// isSeam reports whether text can be counted in two parts that meet at i. Every
// tiktoken encoding ends a token between a letter and a space.
func isSeam(text []byte, i int) bool { return text[i] == ' ' && isLetter(text[i-1]) }

// nextSeam returns the first seam from i on, or the end of the text.
func nextSeam(text []byte, i int) int {
	for ; i < len(text); i++ {
		if isSeam(text, i) {
			return i
		}
	}
	return len(text)
}
