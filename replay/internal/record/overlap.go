package record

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
	// with more must have dropped its start without recording that, so it is cleared.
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

// lineMemory remembers the lines that one thread has been shown, as hashes. It works out what
// the levers need to know of a result's lines. The zero value is empty.
type lineMemory struct {
	// runs has those that are in its context.
	runs *table
	// texts is how many have been added, and so the number of the latest.
	texts int32
	seen  sightings
}

// forgetRuns makes sure that no later text overlaps with an earlier one, which may have
// left the context.
func (t *lineMemory) forgetRuns() {
	t.runs.release()
	t.runs = nil
	t.texts = 0
}

// addRequest notes that the texts so far have been sent.
func (t *lineMemory) addRequest() { t.seen.requests++ }

// compact notes that a compaction has taken the texts so far out of view.
func (t *lineMemory) compact() {
	t.forgetRuns()
	t.seen.compact()
}

// clear empties the thread, so that its memory can be used again.
func (t *lineMemory) clear() {
	t.forgetRuns()
	t.seen.release()
}

// run is runLines consecutive lines: their hash and their place in the text.
type run struct {
	hash       uint64
	start, end int
}

// add puts a text in the context, and returns how much of it the earlier texts had,
// ignoring line numbers. Whole is a hash of the entire text, by which an exact repeat
// of any length is found.
func (t *lineMemory) add(text []byte, whole uint64) (Overlap, Reread) {
	lines := lineRing{text: text, seen: &t.seen}
	o := t.addRuns(&lines, whole)
	for lines.offset < len(text) { // The runs of a repeat are known, but its lines are in view again.
		lines.next()
	}
	return o, t.seen.endText(len(text))
}

func (t *lineMemory) addRuns(lines *lineRing, whole uint64) (o Overlap) {
	if t.runs != nil && t.runs.used >= maxRuns {
		t.forgetRuns()
	}
	t.runs = t.runs.withRoom(1)
	t.texts++
	earlier := t.runs.findOrAdd(whole, t.texts)
	if earlier != t.texts {
		return Overlap{Share: 1, Runs: 1, Back: t.texts - earlier}
	}
	covered := 0    // bytes in known runs
	coveredTo := -1 // where the last known run ends
	var buffer [chunk]run
	for lines.offset < len(lines.text) && t.runs.used < maxRuns {
		runs := lines.appendRuns(buffer[:0])
		t.runs = t.runs.withRoom(len(runs))
		for _, r := range runs {
			t.runs.prefetch(r.hash)
		}
		for _, r := range runs {
			back := t.texts - t.runs.findOrAdd(r.hash, t.texts)
			if back == 0 {
				continue
			}
			if r.start > coveredTo {
				o.Runs++
			}
			covered += r.end - max(r.start, coveredTo)
			coveredTo = r.end
			o.Back = max(o.Back, back)
			o.Near = min(cmp.Or(o.Near, back), back)
		}
	}
	if covered > 0 {
		o.Share = float32(covered) / float32(len(lines.text))
	}
	return o
}

// lineRing holds the last lines of a text: each one's hash, size and start.
type lineRing struct {
	text []byte
	// seen is shown each line that is read.
	seen *sightings
	// offset is where the next line starts, and count is how many have been read.
	offset, count int
	// runBytes is the size of the last runLines lines.
	runBytes      int
	hashes        [ringSize]uint64
	sizes, starts [ringSize]int
}

// ringSize is the first power of two above runLines.
const ringSize = 8

// next reads one line, and shows it to seen. It returns its hash and its size, without
// its number and its end.
func (l *lineRing) next() (hash uint64, size int) {
	line := l.text[l.offset:]
	taken := len(line)
	if end := bytes.IndexByte(line, '\n'); end >= 0 {
		line = line[:end]
		taken = end + 1
	}
	line = line[numberEnd(line):]
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	hash = xxh3.Hash(line)
	if len(line) >= minLineBytes {
		l.seen.see(hash, taken)
	}
	l.offset += taken
	return hash, len(line)
}

// appendRuns goes on through the text until runs is full.
func (l *lineRing) appendRuns(runs []run) []run {
	for l.offset < len(l.text) && len(runs) < cap(runs) {
		i := uint(l.count)
		l.starts[i%ringSize] = l.offset
		l.hashes[i%ringSize], l.sizes[i%ringSize] = l.next()
		l.runBytes += l.sizes[i%ringSize] - l.sizes[(i-runLines)%ringSize]
		l.count++
		if l.count < runLines || l.runBytes < minRunBytes {
			continue
		}
		var hash uint64
		for j := i + 1 - runLines; j <= i; j++ {
			hash = hash*0x9e3779b97f4a7c15 + l.hashes[j%ringSize]
		}
		runs = append(runs, run{hash: hash ^ hash>>32, start: l.starts[(i+1-runLines)%ringSize], end: l.offset})
	}
	return runs
}

// numberEnd returns the length of the line number that a viewer has put before a line,
// with its padding and separator. It returns 0 if there is none.
func numberEnd(line []byte) int {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	firstDigit := i
	for i < len(line) && '0' <= line[i] && line[i] <= '9' {
		i++
	}
	switch {
	case i == firstDigit || i == len(line):
	case line[i] == '\t':
		return i + 1
	case bytes.HasPrefix(line[i:], []byte("→")):
		return i + len("→")
	}
	return 0
}

// isTenthLine reports whether a line number, which ends in its separator, is a multiple of ten.
func isTenthLine(number []byte) bool {
	return bytes.HasSuffix(number, []byte("0\t")) || bytes.HasSuffix(number, []byte("0→"))
}

// lineNumberTokens estimates the tokens that a file view would lose if only every
// tenth line had its number. It counts a sample of the lines both ways.
func lineNumberTokens(text []byte, count func([]byte) int) int {
	const (
		wantedSamples = 16
		// sampleBytes is how much of a line is counted. The rest counts the same either way.
		sampleBytes = 48
	)
	stride := bytes.Count(text, []byte("\n"))/wantedSamples + 1
	var lines, samples, savedInSamples, savedInBlankLines int
	for line := range bytes.Lines(text) {
		n := numberEnd(line)
		if n == 0 || isTenthLine(line[:n]) {
			continue
		}
		if len(line) == n+1 && line[n] == '\n' { // its line feed would join the one before
			savedInBlankLines += count(line)
			continue
		}
		if lines%stride == 0 {
			sample := line[:min(len(line), n+sampleBytes)]
			// No token goes on from a letter to a space, so what follows counts the same too.
			for i := n + 1; i < len(sample); i++ {
				if sample[i] == ' ' && (sample[i-1]|0x20)-'a' < 26 {
					sample = sample[:i]
				}
			}
			savedInSamples += count(sample) - count(sample[n:])
			samples++
		}
		lines++
	}
	return savedInBlankLines + max(0, savedInSamples*lines/max(samples, 1))
}
