package router

import "bytes"

// runCut is a rule that cuts the middle out of a run of similar records.
type runCut struct {
	// record returns how many lines the record at i has, or 0 if there is none.
	record func(i int) int
	// least is the fewest records that make a run. Of those, the first head and
	// the last tail stay.
	least, head, tail int
	marker            string
}

func (p *page) cutRuns(rule runCut) {
	p.scan(func(i int) int {
		starts, end := p.starts[:0], i
		for end < len(p.lines) && p.lines[end].free() {
			n := rule.record(end)
			if n == 0 {
				break
			}
			starts, end = append(starts, end), end+n
		}
		if p.starts = append(starts, end); len(starts) == 0 {
			return 0
		}
		from, to, size := end, end, 0
		if len(starts) >= rule.least {
			from, to = p.starts[rule.head], p.starts[len(starts)-rule.tail]
		}
		for _, l := range p.lines[from:to] {
			size += len(l.text)
		}
		if size < minFold {
			p.keep(p.lines[i:end]...)
			return end - i
		}
		p.keep(p.lines[i:from]...)
		p.mark(nil, rule.marker, to-from)
		p.keep(p.lines[to:end]...)
		return end - i
	})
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
	cut, size := p.starts[:0], 0
	for i, l := range p.lines {
		if l.free() && matches(i) {
			cut, size = append(cut, i), size+len(l.text)
		}
	}
	if p.starts = cut; size < len(marker)+minFold/2 {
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
		if l.indent = int32(start); p.route.has(logs) && !l.source {
			if rest := unlabelled(l.text[start:]); len(rest) > 0 {
				l.label = int32(len(l.text) - len(rest))
			}
		}
	}
}

// message returns a log line without its stamp and its indentation.
func (l line) message() []byte { return l.text[l.indent:] }

// unlabelled returns a message without the name of the task or container that
// wrote it, or nil if it has none.
func unlabelled(message []byte) []byte {
	for i := 1; i < min(len(message)-3, 48); i++ {
		switch rest := message[i:]; {
		case rest[0] == ']' && message[0] == '[' && rest[1] == ' ', rest[0] == '|' && rest[1] == ' ':
			return bytes.TrimLeft(rest[1:], " ")
		case rest[0] == 0xe2 && hasPrefix(rest, "– "):
			return bytes.TrimLeft(rest[len("–"):], " ")
		case rest[0] == ' ' && message[0] == '#' && isDigit(message[i-1]): // a docker build's step and time
			if n := bytes.IndexByte(rest[1:], ' '); n > 0 && isDigit(rest[1]) && isDigit(rest[n]) {
				rest = rest[1+n:]
			}
			return bytes.TrimLeft(rest, " ")
		}
	}
	return nil
}

// labelledOrNot makes a test of messages see through a label.
func labelledOrNot(matches func(message []byte) bool) func(line) bool {
	return func(l line) bool {
		return len(l.text) > int(l.indent) && (matches(l.message()) || l.label > 0 && matches(l.text[l.label:]))
	}
}
