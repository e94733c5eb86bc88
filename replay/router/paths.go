package router

import "bytes"

// groupPaths names a folder once above the paths in it.
func (p *page) groupPaths() {
	if !p.route.has(pathList) {
		return
	}
	p.scan(func(i int) int {
		n, size := p.bestRun(i, func(l line) int {
			if !l.free() || !isPath(l.text) {
				return 0
			}
			return len(bytes.TrimSuffix(l.text, []byte("\r"))) - 1
		}, folderEnd)
		if (n-1)*size < minGroupGain+4 {
			return 0
		}
		p.mark(p.lines[i].text[:size], " (%d paths):", n)
		for _, l := range p.lines[i : i+n] {
			p.keep(line{text: l.text[size:], placed: true})
		}
		return n
	})
}

func isPath(text []byte) bool {
	text = bytes.TrimSuffix(text, []byte("\r"))
	if len(text) < 4 || len(text) > 1024 {
		return false
	}
	slashes := 0
	for i, c := range text {
		switch {
		case c == '/' || c == '\\':
			slashes++
		case c <= ' ' || c == '"' || c == ':' && i != 1:
			return false
		}
	}
	return slashes > 0
}

// bestRun finds lines from i on with a prefix in common, and returns how many
// and its length. It takes a shorter prefix for one more line only while that
// saves more than starting again would. Reach says how much of a line may be
// prefix, and trim where a prefix may end.
func (p *page) bestRun(i int, reach func(line) int, trim func([]byte) int) (n, size int) {
	const marker = 24 // what a new run costs, in bytes
	first := p.lines[i].text
	if i+1 == len(p.lines) || commonPrefix(first, p.lines[i+1].text) < 3 {
		return 0, 0
	}
	size = reach(p.lines[i])
	if size == 0 {
		return 0, 0
	}
	for n = 1; i+n < len(p.lines); n++ {
		l := p.lines[i+n]
		shared := commonPrefix(first[:size], l.text)
		if shared >= 3 {
			shared = trim(first[:min(shared, reach(l))])
		}
		if shared < 3 || (n-1)*(size-shared) > marker+shared {
			break
		}
		size = shared
	}
	return n, size
}

// firstSlash returns the place of the first slash or backslash, or -1.
func firstSlash(text []byte) int {
	slash := bytes.IndexByte(text, '/')
	if slash >= 0 {
		text = text[:slash]
	}
	if backslash := bytes.IndexByte(text, '\\'); backslash >= 0 {
		return backslash
	}
	return slash
}

// folderEnd returns the length of a path up to its last slash or backslash, or 0.
func folderEnd(path []byte) int {
	n := len(path)
	for n > 0 && path[n-1] != '/' && path[n-1] != '\\' {
		n--
	}
	return n
}
