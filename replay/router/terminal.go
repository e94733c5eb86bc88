package router

import (
	"bytes"
	"regexp"
	"sync"
)

// Terminal codes and carriage returns can carry meaning: a move of the cursor separates
// columns, red and green tell old from new, and some programs end their rows in CR. So they
// stay, except in the lines that the cuts know as progress or as a passing test.

const escape = 0x1b

// colourCodes matches a run of codes that set colours, also in the caret notation of gh's logs.
var colourCodes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:(?:\x1b|\^\[)\[[0-9;]*m)+`)
})

// cutColours takes the colours out of lines of progress and of passing tests, whose words
// say the same. It reports whether there were any.
func (p *page) cutColours() (found bool) {
	if !p.route.isOnlyLogs() {
		return false
	}
	for i := range p.lines {
		l := &p.lines[i]
		if !l.free() || bytes.IndexByte(l.text, escape) < 0 && !bytes.Contains(l.text, []byte("^[[")) {
			continue
		}
		text := withoutColours(l.text)
		message := bytes.TrimSpace(text[stampEnd(text):])
		if bytes.IndexByte(text, escape) < 0 && (isProgress(message) || isPassingTest(message, p.route.has(checks))) {
			l.text = text
			found = true
		}
	}
	return found
}

// withoutColours returns a line without its colours, or nil if that would join two words or numbers.
func withoutColours(text []byte) (plain []byte) {
	isInWord := func(c byte) bool { return isLetter(c) || isDigit(c) || c >= 0x80 }
	copied := 0
	for _, span := range colourCodes().FindAllIndex(text, -1) {
		start, end := span[0], span[1]
		if start > 0 && end < len(text) && isInWord(text[start-1]) && isInWord(text[end]) {
			return nil
		}
		plain = append(plain, text[copied:start]...)
		copied = end
	}
	return append(plain, text[copied:]...)
}

// cutRedraws cuts the states of progress that a line drew over with carriage returns.
// It stops at the first that it does not know as progress, and keeps the one before that.
func (p *page) cutRedraws() {
	if !p.route.isOnlyLogs() {
		return
	}
	p.scan(func(i int) int {
		text := p.lines[i].text
		if !p.lines[i].free() || bytes.IndexByte(text, '\r') < 0 {
			return 0
		}
		states, lastStart, end := 0, 0, 0
		for state := range bytes.SplitSeq(text, []byte("\r")) {
			if !isProgress(bytes.TrimSpace(state)) {
				break
			}
			states++
			lastStart = end
			end += len(state) + 1
		}
		if lastStart < minFold {
			return 0
		}
		p.mark("[%d earlier states of the next line cut]", states-1)
		p.keepFrom(lastStart, p.lines[i])
		return 1
	})
}
