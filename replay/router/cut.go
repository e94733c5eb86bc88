package router

import (
	"bytes"
	"slices"
)

// runCut is a rule that cuts the middle out of a run of similar records.
type runCut struct {
	// record returns how many lines the record at i has, or 0 if there is none.
	record func(i int) int
	// least is the fewest records that make a run. Of those, the first head and
	// the last tail stay. Tail is at least 1.
	least, head, tail int
	// keepsOdd keeps the records that stand out from the rest of their run.
	keepsOdd bool
	marker   string
}

func (p *page) cutRuns(rule runCut) {
	if len(p.lines) < rule.least {
		return
	}
	p.scan(func(i int) int {
		// starts gets the first line of each record, and then the end of the last.
		p.starts = p.starts[:0]
		end := i
		for end < len(p.lines) && p.lines[end].free() {
			n := rule.record(end)
			if n == 0 {
				break
			}
			p.starts = append(p.starts, end)
			end += n
		}
		records := len(p.starts)
		if records < rule.least {
			return i - end
		}
		p.starts = append(p.starts, end)
		if rule.keepsOdd {
			p.protectOddLines(p.lines[i:end])
		}
		from := i
		for n := range records {
			record := p.lines[p.starts[n]:p.starts[n+1]]
			stays := n < rule.head || n >= records-rule.tail || slices.ContainsFunc(record, func(l line) bool { return l.placed })
			if stays {
				p.cut(p.lines[from:p.starts[n]], rule.marker)
				p.keep(record...)
				from = p.starts[n+1]
			}
		}
		return end - i
	})
}

// cut adds a marker in place of some lines, or the lines if they are too short to pay for it.
func (p *page) cut(lines []line, marker string) {
	size := 0
	for _, l := range lines {
		size += len(l.text)
	}
	if size < minFold {
		p.keep(lines...)
		return
	}
	p.mark(marker, len(lines))
}

// oneLine makes a record of each line that matches.
func (p *page) oneLine(matches func(line) bool) func(int) int {
	return func(i int) int { return toInt(matches(p.lines[i])) }
}

// sweep cuts lines that are scattered through the text. One marker, in the place
// of the first, counts them all.
func (p *page) sweep(marker string, matches func(i int) bool) {
	cut := p.starts[:0]
	size := 0
	for i, l := range p.lines {
		if l.free() && matches(i) {
			cut = append(cut, i)
			size += len(l.text)
		}
	}
	p.starts = cut
	if size < len(marker)+minFold/2 {
		return
	}
	p.scan(func(i int) int {
		if len(cut) == 0 || cut[0] != i {
			return 0
		}
		if len(cut) == len(p.starts) {
			p.mark(marker, len(cut))
		}
		cut = cut[1:]
		return 1
	})
}

// cutEcho cuts the middle of the snippet with which an edit is confirmed. The
// four lines at each end are the file around the edit; between them is what the
// agent has just written.
func (p *page) cutEcho() {
	if !p.route.has(editEcho) || p.route.has(searchHits) || !hasPrefix(p.lines[0].text, "The file ") {
		return
	}
	isSnippetLine := func(i int) int {
		current, previous := p.lines[i], p.lines[max(i-1, 0)]
		// After a gap in the numbers, another snippet starts with its own surroundings.
		follows := !isNumbered(previous.text) || leadingNumber(current.message()) == leadingNumber(previous.message())+1
		return toInt(isNumbered(current.text) && follows)
	}
	p.cutRuns(runCut{record: isSnippetLine, least: 16, head: 5, tail: 5, marker: "[%d lines of the edited file cut]"})
}

const (
	// minBlob is the size from which encoded data is taken for more than a key or a hash.
	minBlob = 600
	// minBase64Line is a little under the narrowest width that base64 is wrapped at.
	minBase64Line = 56
)

// cutBlobs cuts lines of base64, which no model can read. A key or a certificate
// stays, as it may have to be copied, and so does a list of separately padded values.
func (p *page) cutBlobs() {
	if p.route.has(sourceLines) {
		return
	}
	p.scan(func(i int) int {
		width := len(p.lines[i].text)
		if width < minBase64Line {
			return 0
		}
		n := 0
		for _, l := range p.lines[i:] {
			if !l.free() || len(l.text) != width || !isBase64(l.text) {
				break
			}
			n++
			if hasSuffix(l.text, "=") {
				break
			}
		}
		if n*width < minBlob || i > 0 && hasPrefix(p.lines[i-1].text, "-----BEGIN ") {
			return -n
		}
		p.mark("[lines of base64 cut: %d, with %d characters]", n, n*width)
		return n
	})
}

// isBase64 tells base64 from a path, a hash or a name by its mix of characters.
func isBase64(text []byte) bool {
	upper, lower := 0, 0
	text = bytes.TrimRight(text, "=")
	for _, c := range text {
		switch {
		case c-'A' < 26:
			upper++
		case c-'a' < 26:
			lower++
		case !isDigit(c) && c != '+' && c != '/':
			return false
		}
	}
	return len(text) >= minBase64Line && 4*upper > len(text) && 8*lower > len(text) && upper+lower < len(text)
}
