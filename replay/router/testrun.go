package router

import "bytes"

// cutPassingTests cuts runs of tests that passed. A few stay, since whoever runs
// tests by name wants to see them, and so does the last line of each run, which
// may name the test whose output follows.
func (p *page) cutPassingTests() {
	const few, many = 12, 30
	if !p.route.has(logs) || len(p.lines) < few {
		return
	}
	// A test that Go has started may have hung. Only its own verdict says.
	var passedInGo map[string]bool
	for _, l := range p.lines {
		if rest, ok := bytes.CutPrefix(l.message(), []byte("--- PASS: ")); ok {
			if passedInGo == nil {
				passedInGo = map[string]bool{}
			}
			name, _, _ := bytes.Cut(rest, []byte(" "))
			passedInGo[string(name)] = true
		}
	}
	passed := labelledOrNot(func(m []byte) bool {
		if hasPrefix(m, "=== RUN ", "=== PAUSE ", "=== CONT ") {
			return passedInGo[string(m[bytes.LastIndexByte(m, ' ')+1:])]
		}
		return isPassingTest(m, p.route.has(checks))
	})
	// A tick at the margin heads a group or a job, and has its id.
	isCut := func(l line) bool { return passed(l) && (l.indent > 0 || l.text[0] != "✓"[0]) }
	total := 0
	for i := 0; i < len(p.lines) && total < many; i++ {
		total += toInt(isCut(p.lines[i]))
	}
	rule := runCut{least: few, tail: 1, marker: "[%d lines of passing tests cut]", record: p.oneLine(isCut)}
	if total == many {
		rule.least = 4
	}
	if total >= few {
		p.cutRuns(rule)
	}
}

// isPassingTest takes a tick for a test only where ticks are expected to be.
func isPassingTest(m []byte, ticks bool) bool {
	switch {
	case hasPrefix(m, "--- PASS: ", "(pass) "), hasSuffix(m, " ... ok", "[no test files]"):
		return true
	case hasPrefix(m, "PASS ", "PASSED "), hasPrefix(m, "ok ") && numberEnd(m[3:], ' ') > 0,
		ticks && hasPrefix(m, "✓ ", "✔ ", "√ ") && !reportsFailure(m):
		return !bytes.Contains(m, []byte("skip")) && !bytes.Contains(m, []byte("# SKIP")) && !bytes.Contains(m, []byte("# TODO"))
	case hasPrefix(m, "[gw"): // pytest on several workers
		return bytes.Contains(m, []byte("%] PASSED "))
	case hasSuffix(m, "%]"): // pytest's gauge
		m = bytes.TrimRight(m[:max(0, bytes.LastIndexByte(m, '['))], " ")
		if file := bytes.TrimRight(m, "."); len(file) < len(m) && (len(file) == 0 || hasSuffix(file, ".py ")) {
			return true
		}
	}
	return hasSuffix(m, " PASSED") && bytes.Contains(m, []byte("::"))
}
