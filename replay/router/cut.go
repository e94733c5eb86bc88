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
	// the last tail stay.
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
		from := p.starts[rule.head]
		p.keep(p.lines[i:from]...)
		for n := rule.head; n < records-rule.tail; n++ {
			record := p.lines[p.starts[n]:p.starts[n+1]]
			if slices.ContainsFunc(record, func(l line) bool { return l.placed }) {
				p.cut(p.lines[from:p.starts[n]], rule.marker)
				p.keep(record...)
				from = p.starts[n+1]
			}
		}
		to := p.starts[records-rule.tail]
		p.cut(p.lines[from:to], rule.marker)
		p.keep(p.lines[to:end]...)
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
	p.mark(nil, marker, len(lines))
}

// oneLine makes a record of each line that matches.
func (p *page) oneLine(matches func(line) bool) func(int) int {
	return func(i int) int {
		if matches(p.lines[i]) {
			return 1
		}
		return 0
	}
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
			p.mark(nil, marker, len(cut))
		}
		cut = cut[1:]
		return 1
	})
}

// findMessages sets where the message of each line starts.
func (p *page) findMessages() {
	for i := range p.lines {
		l := &p.lines[i]
		start := stampEnd(l.text)
		for start < len(l.text) && (l.text[start] == ' ' || l.text[start] == '\t') {
			start++
		}
		l.indent = int32(start)
		if p.route.has(logs) && !l.source {
			if rest := unlabelled(l.text[start:]); len(rest) > 0 {
				l.label = int32(len(l.text) - len(rest))
			}
		}
	}
}

// message returns a log line without its stamp, its indentation and the CR of a CRLF.
func (l line) message() []byte { return bytes.TrimSuffix(l.text[l.indent:], []byte("\r")) }

// unlabelled returns a message without the name of the task or container that
// wrote it, or nil if it has none.
func unlabelled(message []byte) []byte {
	head := message[:min(len(message), 48)]
	after := func(separator string) []byte {
		if i := bytes.IndexByte(head, separator[0]); i > 0 && hasPrefix(message[i:], separator) {
			return bytes.TrimLeft(message[i+len(separator):], " ")
		}
		return nil
	}
	switch {
	case len(head) < 8:
		return nil
	case head[0] == '[':
		return after("] ")
	case head[0] == '#' && isDigit(head[1]): // a docker build's step, and maybe a time
		rest := after(" ")
		if n := bytes.IndexByte(rest, ' '); n > 0 && isDigit(rest[0]) && isDigit(rest[n-1]) {
			return bytes.TrimLeft(rest[n:], " ")
		}
		return rest
	}
	if rest := after("| "); rest != nil {
		return rest
	}
	return after("– ")
}

// labelledOrNot makes a test of messages see through a label.
func labelledOrNot(matches func(message []byte) bool) func(line) bool {
	return func(l line) bool {
		switch {
		case len(l.message()) == 0:
			return false
		case matches(l.message()):
			return !reportsFailure(l.text[:l.indent])
		}
		return l.label > 0 && matches(l.message()[l.label-l.indent:]) && !reportsFailure(l.text[:l.label])
	}
}
