package router

import "bytes"

// cutPageCode cuts a web page's style sheets, scripts and drawings, where they
// have lines to themselves. A script that holds JSON is data, and stays.
func (p *page) cutPageCode() {
	if !p.route.has(data) || p.route.has(sourceLines) {
		return
	}
	inPage, searchedTo := false, 0
	p.scan(func(i int) int {
		m := p.lines[i].message()
		if inPage = inPage || hasPrefix(m, "<!DOCTYPE html", "<!doctype html", "<html"); !inPage || i < searchedTo {
			return 0
		}
		for _, tag := range [...]string{"style", "script", "svg"} {
			opening, _, _ := bytes.Cut(m, []byte(">"))
			if !hasPrefix(m, "<") || !hasPrefix(m[1:], tag+">", tag+" ") || bytes.Contains(opening, []byte("json")) {
				continue
			}
			closing, size := []byte("</"+tag+">"), 0
			for searchedTo = i; searchedTo < len(p.lines); searchedTo++ {
				text := p.lines[searchedTo].text
				if size += len(text); tag == "script" && bytes.Contains(text, []byte(`":`)) {
					return 0
				}
				if _, after, closed := bytes.Cut(text, closing); closed {
					if len(bytes.TrimSpace(after)) > 0 || size < 2*minFold {
						return 0
					}
					p.mark(nil, "[lines of <"+tag+"> cut: %d, with %d bytes]", searchedTo+1-i, size)
					return searchedTo + 1 - i
				}
			}
		}
		return 0
	})
}
