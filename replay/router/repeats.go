package router

import (
	"bytes"
	"hash/maphash"
	"math/bits"
	"slices"
)

const (
	// minFold is how many bytes a fold must remove to pay for its marker.
	minFold = 72
	// maxPeriod is the longest block whose immediate repeats are looked for.
	maxPeriod = 64
	// minAnchor is the shortest line by which a reader can find an earlier block.
	minAnchor = 8
)

// repeatIndex finds, for each line, the first and the latest equal one before it.
type repeatIndex struct {
	// seen holds the place of the latest of each line, counted from 1.
	seen          hashCounts
	first, latest []int
}

// lineSeed is random, so that no text can be made whose lines share a hash.
var lineSeed = maphash.MakeSeed()

func (x *repeatIndex) build(lines []line) {
	x.seen.reset(len(lines))
	x.first = x.first[:0]
	x.latest = x.latest[:0]
	for i, l := range lines {
		first, latest := i, i
		slot := x.seen.slot(maphash.Bytes(lineSeed, l.text))
		if earlier := slot.count - 1; earlier >= 0 && bytes.Equal(lines[earlier].text, l.text) {
			first = x.first[earlier]
			latest = earlier
		}
		slot.count = i + 1
		x.first = append(x.first, first)
		x.latest = append(x.latest, latest)
	}
}

func isMarker(l line) bool { return l.marker }

// foldRepeats replaces lines that the text has already had. A block that repeats
// at once becomes a count. Any other keeps its first line, by which the earlier
// block can be found: the first such line is never itself folded. That needs the
// page to be the start of its text.
func (p *page) foldRepeats(isStart bool) {
	if len(p.lines) < 3 || p.route.has(sourceLines) && !p.route.has(searchHits|logs) {
		return
	}
	x := &p.repeats
	x.build(p.lines)
	// match returns how many lines from i on, up to a limit, equal those from an
	// earlier one on. It is either used, or stops within minFold bytes or one period.
	match := func(i, earlier, limit int, sparesFailures bool) (lines, size int) {
		for ; lines < limit && p.lines[i+lines].free() && x.first[i+lines] == x.first[earlier+lines]; lines++ {
			if sparesFailures && reportsFailure(p.lines[i+lines].text) {
				break
			}
			size += len(bytes.TrimSpace(p.lines[i+lines].text)) + 1
		}
		return lines, size
	}
	lastLine := len(p.lines) - 1 // stays, as it shows how the text ends
	p.scan(func(i int) int {
		first := x.first[i]
		period := i - x.latest[i]
		if first == i || !p.lines[i].free() {
			return 0
		}
		if period <= maxPeriod && i-period >= p.copied && !slices.ContainsFunc(p.lines[i-period:i], isMarker) {
			if n, size := match(i, i-period, lastLine-i, false); n >= period && size*(n-n%period)/n >= minFold {
				if period == 1 {
					p.mark("[previous line: %d times in all]", 1+n)
				} else {
					p.mark("[previous %d lines: %d times in all]", period, 1+n/period)
				}
				return n - n%period
			}
		}
		if !isStart || len(bytes.TrimSpace(p.lines[i].text)) < minAnchor {
			return 0
		}
		n, size := match(i+1, first+1, min(i-first-1, lastLine-1-i), true)
		if n < 3 || size < 2*minFold {
			return 0
		}
		p.keepFrom(0, p.lines[i])
		p.mark("[then the same %d lines as after this line's first appearance]", n)
		return n + 1
	})
}

// hashCounts counts how often each hash occurs. Unlike a map it is quick to empty, and it
// does not hash its keys again.
type hashCounts struct{ slots []hashCount }

type hashCount struct {
	hash  uint64
	count int
}

// reset empties the table, and makes room for n distinct hashes.
func (c *hashCounts) reset(n int) {
	size := 1 << bits.Len(uint(n+n/2))
	c.slots = slices.Grow(c.slots[:0], size)[:size]
	clear(c.slots)
}

// slot returns the place of a hash. It stays free for another until its count is set.
func (c *hashCounts) slot(hash uint64) *hashCount {
	for i := hash; ; i++ {
		if s := &c.slots[i&uint64(len(c.slots)-1)]; s.count == 0 || s.hash == hash {
			s.hash = hash
			return s
		}
	}
}

// add counts a hash, and returns its new count.
func (c *hashCounts) add(hash uint64) int {
	s := c.slot(hash)
	s.count++
	return s.count
}

func (c *hashCounts) get(hash uint64) int { return c.slot(hash).count }
