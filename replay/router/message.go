package router

import "bytes"

// This file takes a log line apart: its time, its label and its message.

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

// stampEnd returns the length of what a log puts before its message: a time in
// ISO 8601 and the space after it, with any columns before it. It is 0 if there is none.
func stampEnd(text []byte) int {
	start := 0
	for range 3 {
		if b := text[start:]; startsWithStamp(b) {
			if n := bytes.IndexByte(b[19:min(len(b), 40)], ' '); n >= 0 {
				return start + 19 + n + 1
			}
			return min(len(text), start+29)
		}
		tab := bytes.IndexByte(text[start:min(len(text), start+200)], '\t')
		if tab < 0 {
			break
		}
		start += tab + 1
	}
	return 0
}

func startsWithStamp(b []byte) bool {
	return len(b) >= 19 && b[4] == '-' && b[7] == '-' && b[13] == ':' && b[16] == ':' && isDigit(b[0]) && isDigit(b[18])
}

func hasClock(text []byte) bool {
	for i := 2; i < len(text); i++ {
		if text[i] == ':' && clockEnd(text[i-2:]) > 0 {
			return true
		}
	}
	return false
}

// clockEnd returns the length of the time of day that starts text, with its fraction
// of a second, or 0.
func clockEnd(text []byte) int {
	if len(text) < 8 || digitsEnd(text) != 2 || text[2] != ':' || digitsEnd(text[3:]) != 2 || text[5] != ':' || digitsEnd(text[6:]) != 2 {
		return 0
	}
	// A comma may also start the next column, so it counts only before milliseconds.
	if hasPrefix(text[8:], ",") && digitsEnd(text[9:]) == 3 && hasPrefix(text[12:], " ", "]") {
		return 12
	}
	return 6 + decimalEnd(text[6:])
}
