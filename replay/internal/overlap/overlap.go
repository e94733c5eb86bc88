// Package overlap works out, while a result's text is at hand, what the levers
// need to know of its lines. Only counts leave it.
package overlap

import (
	"bytes"
	"cmp"

	"github.com/zeebo/xxh3"
)

const (
	// runLines is the shortest run of lines that is worth a reference.
	runLines = 5
	// minRunBytes keeps runs of braces and blank lines from counting.
	minRunBytes = 80
)

// Overlap is how much of a text its context already held.
type Overlap struct {
	// Share is the part of its bytes that lie in Runs runs of known lines.
	Share float32
	Runs  int32
	// Back is how many texts ago the oldest of them entered, and Near the newest.
	// Near is zero for an exact repeat.
	Back, Near int32
}

// Context remembers the runs of lines in one context. The zero value is empty.
type Context struct {
	// slots is a hash table, at most half full, of each run of lines with the text
	// that first had it, counted from 1. It does a look-up and an insertion in one
	// step, for every line of every result.
	slots       []slot
	used, texts int32
}

type slot struct {
	run  uint64
	text int32
}

// first returns the text that first had a run. If none had, that is now the given one.
func (c *Context) first(run uint64, text int32) int32 {
	if 2*int(c.used) >= len(c.slots) {
		old := c.slots
		c.slots, c.used = make([]slot, max(256, 4*len(old))), 0
		for _, s := range old {
			if s.text != 0 {
				c.first(s.run, s.text)
			}
		}
	}
	for i := run; ; i++ {
		s := &c.slots[i&uint64(len(c.slots)-1)]
		if s.text == 0 {
			*s = slot{run, text}
			c.used++
		}
		if s.run == run {
			return s.text
		}
	}
}

// Add takes in a text, and returns what of it earlier ones had, line numbers
// aside. Whole stands for all of it, and finds an exact repeat of any length.
func (c *Context) Add(text []byte, whole uint64) (o Overlap) {
	c.texts++
	if earlier := c.first(whole, c.texts); earlier != c.texts {
		return Overlap{1, 1, c.texts - earlier, 0}
	}

	// The last lines, in rings: each one's hash, its size and where it starts.
	var hashes [runLines]uint64
	var sizes, starts [runLines]int
	n, at, size, covered, coveredTo := 0, 0, 0, 0, -1
	for line := range bytes.Lines(text) {
		content, i := line[numberEnd(line):], n%runLines
		for len(content) > 0 && (content[len(content)-1] == '\n' || content[len(content)-1] == '\r') {
			content = content[:len(content)-1]
		}
		hashes[i], starts[i], size, sizes[i] = xxh3.Hash(content), at, size-sizes[i]+len(content), len(content)
		if n, at = n+1, at+len(line); n < runLines || size < minRunBytes {
			continue
		}
		var run uint64
		for j := range runLines {
			run = run*0x9e3779b97f4a7c15 + hashes[(n+j)%runLines]
		}
		if earlier := c.first(run^run>>32, c.texts); earlier != c.texts {
			start := starts[n%runLines]
			if start > coveredTo {
				o.Runs++
			}
			covered, coveredTo, o.Back = covered+at-max(start, coveredTo), at, max(o.Back, c.texts-earlier)
			o.Near = min(cmp.Or(o.Near, o.Back), c.texts-earlier)
		}
	}
	if covered > 0 {
		o.Share = float32(covered) / float32(len(text))
	}
	return o
}

// numberEnd returns the length of the number that a viewer has put before a line.
func numberEnd(line []byte) int {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	digits := i
	for i < len(line) && line[i]-'0' <= 9 {
		i++
	}
	switch {
	case i == digits || i == len(line):
	case line[i] == '\t':
		return i + 1
	case bytes.HasPrefix(line[i:], []byte("→")):
		return i + len("→")
	}
	return 0
}

// NumberTokens estimates the tokens that a file view would lose if only every
// tenth line had its number. It counts a sample of the lines both ways.
func NumberTokens(text []byte, count func([]byte) int) int {
	const sampled = 16
	stride := bytes.Count(text, []byte("\n"))/sampled + 1
	lines, samples, saved, blank := 0, 0, 0, 0
	for line := range bytes.Lines(text) {
		n := numberEnd(line)
		if n == 0 || bytes.HasSuffix(bytes.TrimRight(line[:n], "\t→"), []byte("0")) {
			continue
		}
		if len(line) == n+1 && line[n] == '\n' { // its line feed would join the one before
			blank += count(line)
		} else if lines++; (lines-1)%stride == 0 {
			line = line[:min(len(line), n+48)] // the rest counts the same either way
			samples, saved = samples+1, saved+count(line)-count(line[n:])
		}
	}
	return blank + max(0, saved*lines/max(samples, 1))
}
