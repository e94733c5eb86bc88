package router

import "bytes"

const (
	// minBlob is the size from which encoded data is taken for more than a key or a hash.
	minBlob = 600
	// minBase64Line is a little under the narrowest width that base64 is wrapped at.
	minBase64Line = 56
)

// cutBlobs cuts lines that no model can read: base64, and search hits in
// minified files, of which the place stays.
func (p *page) cutBlobs() {
	p.scan(func(i int) int {
		l := p.lines[i]
		if len(l.text) < minBase64Line || !l.free() {
			return 0
		}
		if p.route.has(sourceLines) {
			end := pathEnd(l.text)
			if len(l.text) < 2*minBlob || !hasSuffix(l.text[:end], ".js", ".mjs", ".cjs", ".css", ".map", ".svg") ||
				12*bytes.Count(l.text, []byte(" ")) > len(l.text) {
				return 0
			}
			if n := numberEnd(l.text[end+1:], ':'); n > 0 {
				end += 1 + n
			}
			p.mark(l.text[:end], ": [1 minified line of %d bytes cut]", len(l.text)-end-1)
			return 1
		}
		n, size := 0, 0
		for ; i+n < len(p.lines) && p.lines[i+n].free() && len(p.lines[i+n].text) == len(l.text) && isBase64(p.lines[i+n].text); n++ {
			size += len(l.text)
		}
		if size < minBlob {
			return 0
		}
		p.mark(nil, "[lines of base64 cut: %d, with %d characters]", n, size)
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
