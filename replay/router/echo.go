package router

// cutEcho cuts the middle of the snippet with which an edit is confirmed. The
// four lines at each end are the file around the edit; between them is what the
// agent has just written.
func (p *page) cutEcho() {
	if !p.route.has(editEcho) || p.route.has(searchHits) || !hasPrefix(p.lines[0].text, "The file ") {
		return
	}
	p.cutRuns(runCut{least: 16, head: 5, tail: 5, marker: "[%d lines of the edited file cut]", record: p.oneLine(func(l line) bool {
		return isNumbered(l.text)
	})})
}
