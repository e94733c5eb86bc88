package router

import "bytes"

// cutPassingTests cuts long runs of tests that passed. A short run stays, since
// whoever runs a few tests by name wants to see them, and so does the last line,
// which may name the test whose output follows.
func (p *page) cutPassingTests() {
	if !p.route.has(logs) {
		return
	}
	passed := labelledOrNot(isPassingTest)
	p.cutRuns(runCut{least: 12, tail: 1, marker: "[%d lines of passing tests cut]", record: p.oneLine(func(l line) bool {
		// A tick at the margin heads a group or a job, and has its id.
		return passed(l) && (l.indent > 0 || l.text[0] != "✓"[0])
	})})
}

func isPassingTest(m []byte) bool {
	switch m[0] {
	case '=':
		return hasPrefix(m, "=== RUN ", "=== PAUSE ", "=== CONT ")
	case '-':
		return hasPrefix(m, "--- PASS: ")
	case '(':
		return hasPrefix(m, "(pass) ")
	case "✓"[0]:
		return hasPrefix(m, "✓ ", "✔ ", "√ ") && !reportsFailure(m)
	case 'P':
		if hasPrefix(m, "PASS ", "PASSED ") {
			return true
		}
	case 'o':
		if hasPrefix(m, "ok ") && numberEnd(m[3:], ' ') > 0 {
			return true
		}
	}
	if hasSuffix(m, " ... ok") {
		return true
	}
	if hasSuffix(m, "%]") { // pytest's gauge
		m = bytes.TrimRight(m[:max(0, bytes.LastIndexByte(m, '['))], " ")
	}
	return hasSuffix(m, " PASSED") && bytes.Contains(m, []byte("::"))
}
