package router

// cutEcho cuts the middle of the snippet with which an edit is confirmed. The
// four lines at each end are the file around the edit; between them is what the
// agent has just written.
func (p *page) cutEcho() {
	if !p.route.has(editEcho) || p.route.has(searchHits) || !hasPrefix(p.lines[0].text, "The file ") {
		return
	}
	p.cutRuns(runCut{least: 16, head: 5, tail: 5, marker: "[%d lines of the edited file cut]", record: func(i int) int {
		// After a gap in the numbers, another snippet starts with its own surroundings.
		return toInt(isNumbered(p.lines[i].text) && (!isNumbered(p.lines[i-1].text) || lineNumber(p.lines[i]) == lineNumber(p.lines[i-1])+1))
	}})
}

func lineNumber(l line) (n int) {
	for _, c := range l.message() {
		if !isDigit(c) {
			break
		}
		n = 10*n + int(c-'0')
	}
	return n
}
