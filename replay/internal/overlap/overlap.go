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
	// maxRuns is several times what a context of a million tokens holds. A context
	// with more has lost its start without saying so, and starts afresh.
	maxRuns = 1<<19 - 2*chunk
	// chunk is how many runs are looked up together, so that their waits for memory overlap.
	chunk = 128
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
	runs  *table
	texts int32
}

// Clear empties the context.
func (c *Context) Clear() {
	c.runs.release()
	*c = Context{}
}

// run is some lines by their hash and their place in the text.
type run struct {
	hash       uint64
	start, end int
}

// Add takes in a text, and returns what of it earlier ones had, line numbers
// aside. Whole stands for all of it, and finds an exact repeat of any length.
func (c *Context) Add(text []byte, whole uint64) (o Overlap) {
	if c.runs != nil && c.runs.used >= maxRuns {
		c.Clear()
	}
	c.runs, c.texts = c.runs.withRoom(1), c.texts+1
	if earlier := c.runs.first(whole, c.texts); earlier != c.texts {
		return Overlap{1, 1, c.texts - earlier, 0}
	}
	lines, covered, coveredTo := lineRing{text: text}, 0, -1
	var space [chunk]run
	for lines.at < len(text) && c.runs.used < maxRuns {
		runs := lines.appendRuns(space[:0])
		c.runs = c.runs.withRoom(len(runs))
		for _, r := range runs {
			back := c.texts - c.runs.first(r.hash, c.texts)
			if back == 0 {
				continue
			}
			if r.start > coveredTo {
				o.Runs++
			}
			covered, coveredTo, o.Back = covered+r.end-max(r.start, coveredTo), r.end, max(o.Back, back)
			o.Near = min(cmp.Or(o.Near, back), back)
		}
	}
	if covered > 0 {
		o.Share = float32(covered) / float32(len(text))
	}
	return o
}

// lineRing holds the last lines of a text: each one's hash, size and start.
type lineRing struct {
	text          []byte
	at, n, size   int
	hashes        [ring]uint64
	sizes, starts [ring]int
}

const ring = 8

// appendRuns goes on through the text until runs is full.
func (l *lineRing) appendRuns(runs []run) []run {
	for l.at < len(l.text) && len(runs) < cap(runs) {
		line := l.text[l.at:]
		next := len(l.text)
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line, next = line[:end], l.at+end+1
		}
		line = line[numberEnd(line):]
		for len(line) > 0 && line[len(line)-1] == '\r' {
			line = line[:len(line)-1]
		}
		i := uint(l.n)
		l.hashes[i%ring], l.sizes[i%ring], l.starts[i%ring] = xxh3.Hash(line), len(line), l.at
		l.size += len(line) - l.sizes[(i-runLines)%ring]
		if l.n, l.at = l.n+1, next; l.n < runLines || l.size < minRunBytes {
			continue
		}
		var hash uint64
		for j := i + 1 - runLines; j <= i; j++ {
			hash = hash*0x9e3779b97f4a7c15 + l.hashes[j%ring]
		}
		runs = append(runs, run{hash ^ hash>>32, l.starts[(i+1-runLines)%ring], next})
	}
	return runs
}
