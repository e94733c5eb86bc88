package router

import (
	"bytes"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// folderSign stands for the folder that a marker has named.
	folderSign = "…/"
	// minFolder is the length of the shortest folder that is worth a sign.
	minFolder = 16
	// maxFolder is the length of the longest folder that is looked for.
	maxFolder = 200
)

// abbreviateFolder names once the folder that saves most, and writes a sign for it in
// the paths of a search, a listing or a log. Failures and locations in logs stay whole.
func (p *page) abbreviateFolder() {
	if len(p.lines) < 3 || p.hasSign || !p.route.has(searchHits|pathList|logs) {
		return
	}
	p.folders = p.folders[:0]
	last := p.lastLine()
	for i, l := range p.lines {
		if i == last && p.route.has(logs) {
			continue
		}
		if start, folder := p.folderIn(l); len(folder) >= minFolder {
			p.folders = append(p.folders, folderUse{line: i, start: start, folder: folder})
		}
	}
	best := bestFolder(p.folders)
	if best == nil {
		return
	}
	first := -1
	for _, use := range p.folders {
		if !bytes.HasPrefix(use.folder, best) {
			continue
		}
		l := &p.lines[use.line]
		l.text = p.write("%s%s%s", l.text[:use.start], folderSign, l.text[use.start+len(best):])
		if first < 0 {
			first = use.line
		}
	}
	p.lines = slices.Insert(p.lines, first, line{text: p.write("[%s stands for %s below]", folderSign, best), marker: true})
}

// folderUse is the folder of a path that starts somewhere in a line.
type folderUse struct {
	line, start int
	folder      []byte
}

// folderIn returns the folder of a line's first path, and where that starts. Among the
// lines of files, only a path that opens the line counts.
func (p *page) folderIn(l line) (start int, folder []byte) {
	isHeading := l.marker && hasSuffix(l.text, "):")
	head := l.text[:min(len(l.text), maxFolder)]
	slash := firstSlash(head)
	if slash < 0 || !l.free() && !isHeading || hasPrefix(head, "diff ", "rename ", "copy ") {
		return 0, nil
	}
	start = slash
	for start > 0 && head[start-1] != ' ' && head[start-1] != '\t' {
		start--
	}
	if len(head)-start < minFolder || start > 0 && p.route.has(sourceLines) {
		return 0, nil
	}
	end := start
	for end < len(head) && head[end] > ' ' && head[end] != '"' && (head[end] != ':' || end == start+1 && isLetter(head[start])) {
		end++
	}
	folder = head[start : start+folderEnd(head[start:end])]
	if len(folder) < minFolder {
		return 0, nil
	}
	if p.route.has(logs) && !isHeading && (hasLocation(l.text) || reportsFailure(l.text)) {
		return 0, nil
	}
	return start, folder
}

// bestFolder returns the folder whose sign would save most, or nil if none pays for its marker.
func bestFolder(uses []folderUse) (best []byte) {
	const marker = 48 // what the marker costs, in bytes and with a margin
	if len(uses) < 3 {
		return nil
	}
	counts := map[uint64]int{}
	bestGain := 0
	for _, use := range uses {
		for n := minFolder; n <= len(use.folder); n++ {
			if c := use.folder[n-1]; c != '/' && c != '\\' {
				continue
			}
			hash := xxh3.Hash(use.folder[:n])
			counts[hash]++
			if gain := counts[hash]*(n-2*len(folderSign)) - n - marker; gain > bestGain {
				best = use.folder[:n]
				bestGain = gain
			}
		}
	}
	return best
}
