package router

import (
	"bytes"
	"fmt"
	"slices"
)

// page is a text as lines. Each rewrite reads lines and builds the next version.
type page struct {
	route       Route
	lines, next []line
	// at is the line that a scan has reached, and copied the first not yet in next.
	at, copied int
	// inHunk is set while the lines loaded are those of a diff.
	inHunk bool
	// inColouredDiff is set from the first hunk in colour on, since codes hide where it ends.
	inColouredDiff bool
	// hasSign is set if the output has folderSign of its own.
	hasSign bool
	// written holds the markers that lines point into.
	written []byte
	repeats repeatIndex
	shapes  shapeIndex
	// passedInGo has the names of the Go tests that passed.
	passedInGo hashCounts
	// starts is scratch space for the places of lines.
	starts  []int
	folders []folderUse
}

type line struct {
	text []byte
	// indent is where a log line's message starts, and label where it does once
	// the name of its task is left out too, or 0. Only the cuts use them.
	indent, label int32
	// source is set on a line of a diff, which no rewrite may change or fold.
	source bool
	// marker is set on a line that a rewrite wrote, and placed on one that has to
	// stay as it is: a marker refers to it, or it stands out from its neighbours.
	marker, placed bool
}

// free reports whether a rewrite may still change or cut the line.
func (l line) free() bool { return !l.source && !l.marker && !l.placed }

// maxLines is how many lines are rewritten together, which bounds the memory
// that a text of very short lines can take.
const maxLines = 1 << 16

// load takes the first lines of text, and returns the rest if there is more.
func (p *page) load(text []byte) (rest []byte, more bool) {
	p.lines = p.lines[:0]
	p.written = p.written[:0]
	rest = text
	more = true
	for more && len(p.lines) < maxLines {
		text, rest, more = bytes.Cut(rest, []byte("\n"))
		switch {
		case hasPrefix(text, "\x1b[") && bytes.Contains(text[:min(len(text), 24)], []byte("m@@")):
			p.inColouredDiff = true
		case hasPrefix(text, "@@"), p.route.has(patches) && isChange(text):
			p.inHunk = true
		case p.inHunk && len(text) > 0 && !hasPrefix(text, " ", "+", "-", `\`, "\r") &&
			!bytes.Contains(text, []byte(truncated)):
			p.inHunk = false
		}
		p.lines = append(p.lines, line{text: text, source: p.inHunk || p.inColouredDiff})
	}
	return rest, more
}

// isChange reports whether a line may be one that a diff adds or removes.
func isChange(text []byte) bool {
	return hasPrefix(text, "+", "-", "< ", "> ") && !hasPrefix(text, "--- PASS: ", "--- FAIL: ")
}

func (p *page) appendTo(dst []byte) []byte {
	for i, l := range p.lines {
		if i > 0 {
			dst = append(dst, '\n')
		}
		dst = append(dst, l.text...)
	}
	return dst
}

// scan builds the next version. Step is given a line's index. It either adds
// what stands for some lines from there on and returns how many, or returns minus
// the number of lines to keep as they are, where 0 also keeps one. Most rules
// change nothing in most texts, so lines are copied only once one does.
func (p *page) scan(step func(i int) int) {
	p.next = p.next[:0]
	p.copied = 0
	for p.at = 0; p.at < len(p.lines); {
		n := step(p.at)
		if n <= 0 {
			p.at += max(-n, 1)
			continue
		}
		p.keep()
		p.at += n
		p.copied = p.at
	}
	if p.copied > 0 {
		p.keep()
		p.lines, p.next = p.next, p.lines
	}
}

// keep adds lines to the next version, after those that were passed over.
func (p *page) keep(lines ...line) {
	p.next = append(p.next, p.lines[p.copied:p.at]...)
	p.next = append(p.next, lines...)
	p.copied = p.at
}

// mark adds a marker line.
func (p *page) mark(format string, args ...any) {
	p.keep(line{text: p.write(format, args...), marker: true})
}

// keepFrom adds lines that a marker refers to, without a prefix of some size.
func (p *page) keepFrom(size int, lines ...line) {
	for _, l := range lines {
		p.keep(line{text: l.text[size:], placed: true})
	}
}

// write returns the text of a new line, which is valid until the next load.
func (p *page) write(format string, args ...any) []byte {
	start := len(p.written)
	p.written = fmt.Appendf(p.written, format, args...)
	return slices.Clip(p.written[start:])
}

// lastLine returns the index of the last line that is not empty.
func (p *page) lastLine() int {
	last := len(p.lines) - 1
	for last > 0 && len(p.lines[last].text) == 0 {
		last--
	}
	return last
}
