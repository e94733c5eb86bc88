package router

import "bytes"

// groupHits names a file once above its search hits, in place of on each.
func (p *page) groupHits() {
	if !p.route.has(searchHits) {
		return
	}
	p.scan(func(i int) int {
		path, numbered := p.fileOf(i)
		if path == nil {
			return 0
		}
		n, hits := 0, 0
		for j := i; j < len(p.lines) && !p.lines[j].marker && !p.lines[j].placed; j++ {
			if text := p.lines[j].text; afterPath(text, path, numbered) != nil && !p.isDiagnostic(text, path) {
				n, hits = j+1-i, hits+1
			} else if !numbered || string(text) != "--" || j > i+n {
				break
			}
		}
		if (hits-1)*len(path) < minGroupGain {
			return 0
		}
		p.mark(path, " (%d lines):", n)
		for _, l := range p.lines[i : i+n] {
			if rest := afterPath(l.text, path, numbered); rest != nil {
				l.text = rest
			}
			p.keep(line{text: l.text, placed: true})
		}
		return n
	})
}

// isDiagnostic reports whether a line is, more likely than a hit, what a compiler
// or a test in the same call said. That has to keep its location.
func (p *page) isDiagnostic(text, path []byte) bool {
	if !p.route.has(logs) {
		return false
	}
	rest := text[len(path)+1:]
	n := numberEnd(rest, ':')
	return n > 0 && numberEnd(rest[n+1:], ':') > 0 || reportsFailure(rest)
}

// minGroupGain is how many bytes a heading must save to pay for its count.
const minGroupGain = 20

// fileOf returns the file that a line is from, and whether it has line numbers.
// A line of context, path-12-text, can be read in many ways, so the path is taken
// from the hit that follows it.
func (p *page) fileOf(i int) (path []byte, numbered bool) {
	const maxContext = 40
	first := p.lines[i].text
	for j := i; j < min(len(p.lines), i+maxContext) && commonPrefix(first, p.lines[j].text) >= 3; j++ {
		text := p.lines[j].text
		end := pathEnd(text)
		if end == 0 {
			continue
		}
		path, numbered = text[:end], numberEnd(text[end+1:], ':') > 0
		if numbered && afterPath(first, path, true) != nil {
			return path, true
		}
	}
	if end := pathEnd(first); end > 0 && afterPath(first, first[:end], false) != nil {
		return first[:end], false
	}
	return nil, false
}

// pathEnd returns the length of the path before a line's first colon, or 0.
func pathEnd(text []byte) int {
	start := 0
	if len(text) > 2 && text[1] == ':' && text[2] == '\\' { // a drive
		start = 2
	}
	n := bytes.IndexByte(text[start:min(len(text), 512)], ':')
	if n <= 0 || text[0] == ' ' || text[0] == '\t' || numberEnd(text, '-') > 0 && numberEnd(text[start+n+1:], ':') == 0 {
		return 0
	}
	if path := text[:start+n]; !bytes.ContainsAny(path, "./\\") || bytes.ContainsAny(path, "\t\"") {
		return 0
	}
	return start + n
}

// numberEnd returns the length of the digits that start text and end at a
// separator, or 0.
func numberEnd(text []byte, separator byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	if n == len(text) || text[n] != separator {
		return 0
	}
	return n
}

// afterPath returns a line of one file without the path, or nil if it is not of
// that file. A line without a number keeps the colon, which shows that it had none.
func afterPath(text, path []byte, numbered bool) []byte {
	if len(text) <= len(path) || !bytes.HasPrefix(text, path) {
		return nil
	}
	separator, rest := text[len(path)], text[len(path)+1:]
	switch {
	case numbered && (separator == ':' || separator == '-') && numberEnd(rest, separator) > 0:
		return rest
	case !numbered && separator == ':':
		return text[len(path):]
	}
	return nil
}
