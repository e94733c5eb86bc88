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
		p.mark("%s (%d paths):", p.lines[i].text[:size], n)
		p.keepFrom(size, p.lines[i:i+n]...)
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

// factorPrefixes says once what a run of log lines starts with: a job's name and
// the time, or a task's label. A line that reports a failure or a location
// stays whole, and so does the last, which is often a summary.
func (p *page) factorPrefixes() {
	if !p.route.isOnlyLogs() {
		return
	}
	p.lines[p.lastLine()].placed = true
	p.scan(func(i int) int {
		if i+4 >= len(p.lines) || commonPrefix(p.lines[i].text, p.lines[i+4].text) < minAnchor {
			return 0
		}
		n, size := p.bestRun(i, func(l line) int {
			if !l.free() || hasLocation(l.text) || reportsFailure(l.text) {
				return 0
			}
			return min(max(len(l.text)-1, 0), 200)
		}, func(prefix []byte) int {
			prefix = prefix[:labelEnd(prefix, !p.route.has(filtered))]
			if len(bytes.TrimSpace(prefix)) < minAnchor {
				return 0
			}
			return len(prefix)
		})
		if n < 5 {
			return 0
		}
		prefix := p.lines[i].text[:size]
		if (n-1)*len(bytes.TrimSpace(prefix)) < 2*minFold {
			return 0
		}
		p.mark(`[next %d lines: leading "%s" omitted]`, n, prefix)
		p.keepFrom(size, p.lines[i:i+n]...)
		return n
	})
}

// labelEnd returns the last place in a prefix at which a label or a stamp could
// end. That is never between two words, so a sentence stays whole. It is
// inside a time only if splitsTimes is set.
func labelEnd(prefix []byte, splitsTimes bool) int {
	for n := len(prefix); n > 1; n-- {
		c := prefix[n-1]
		if c == '\t' || c == ':' && (splitsTimes || !isDigit(prefix[n-2])) || c == '/' ||
			c == ' ' && hasSuffix(prefix[:n-1], ":", "|", "]", "–") {
			return n
		}
	}
	return 0
}
