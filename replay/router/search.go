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
			text := p.lines[j].text
			if rest := afterPath(text, path, numbered); rest != nil && !p.isDiagnostic(rest) {
				n = j + 1 - i
				hits++
			} else if !numbered || string(text) != "--" || j > i+n {
				break
			}
		}
		if (hits-1)*len(path) < minGroupGain {
			return 0
		}
		p.mark("%s (%d lines):", path, n)
		for _, l := range p.lines[i : i+n] {
			if rest := afterPath(l.text, path, numbered); rest != nil {
				l.text = rest
			}
			p.keepFrom(0, l)
		}
		return n
	})
}

// contextPath returns the path of two lines of context that follow each other in a file, or nil.
func contextPath(text, next []byte) []byte {
	head := text[:min(len(text), maxPath)]
	for i := 1; i < len(head) && head[i] > ' ' && (head[i] != ':' || i == 1); i++ {
		if head[i] != '-' || numberEnd(head[i+1:], '-') == 0 || !bytes.Contains(head[max(0, i-8):i], []byte(".")) {
			continue
		}
		path := head[:i]
		if rest := afterPath(next, path, true); rest != nil && leadingNumber(rest) == leadingNumber(head[i+1:])+1 {
			return path
		}
	}
	return nil
}

// isDiagnostic reports whether what follows a path is, more likely than a hit, what a
// compiler or a test in the same call said. That has to keep its location.
func (p *page) isDiagnostic(rest []byte) bool {
	if !p.route.has(logs) {
		return false
	}
	rest = bytes.TrimPrefix(rest, []byte(":"))
	n := numberEnd(rest, ':')
	return n > 0 && numberEnd(rest[n+1:], ':') > 0 || reportsFailure(rest)
}

const (
	// minGroupGain is how many bytes a heading must save to pay for its count.
	minGroupGain = 20
	// maxPath is how far into a line the end of a path is looked for.
	maxPath = 512
)

// fileOf returns the file that a line is from, and whether it has line numbers.
// A line of context, path-12-text, can be read in many ways, so the path is taken
// from the hit that follows it, or else from the next line of context.
func (p *page) fileOf(i int) (path []byte, numbered bool) {
	const maxContext = 40
	first := p.lines[i].text
	for j := i; j < min(len(p.lines), i+maxContext) && commonPrefix(first, p.lines[j].text) >= 3; j++ {
		text := p.lines[j].text
		end := pathEnd(text)
		if end == 0 {
			continue
		}
		path = text[:end]
		if numberEnd(text[end+1:], ':') > 0 && afterPath(first, path, true) != nil {
			return path, true
		}
	}
	if i+1 < len(p.lines) {
		if path := contextPath(first, p.lines[i+1].text); path != nil {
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
	n := bytes.IndexByte(text[start:min(len(text), maxPath)], ':')
	if n <= 0 || text[0] == ' ' || text[0] == '\t' || numberEnd(text, '-') > 0 && numberEnd(text[start+n+1:], ':') == 0 {
		return 0
	}
	has := func(c byte) bool { return bytes.IndexByte(text[:start+n], c) >= 0 }
	if !has('.') && !has('/') && !has('\\') || has('\t') || has('"') {
		return 0
	}
	return start + n
}

// afterPath returns a line of one file without the path, or nil if it is not of
// that file. A line without a number keeps the colon, which shows that it had none.
func afterPath(text, path []byte, numbered bool) []byte {
	if len(text) <= len(path) || !bytes.HasPrefix(text, path) {
		return nil
	}
	separator := text[len(path)]
	rest := text[len(path)+1:]
	switch {
	case numbered && (separator == ':' || separator == '-') && numberEnd(rest, separator) > 0:
		return rest
	case !numbered && separator == ':':
		return text[len(path):]
	}
	return nil
}
