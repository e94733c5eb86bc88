package router

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"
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
		end := bytes.IndexByte(rest, '\n')
		more = end >= 0
		if more {
			text, rest = rest[:end], rest[end+1:]
		} else {
			text, rest = rest, nil
		}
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

// mark adds a marker line. Format has a %d for each number.
func (p *page) mark(before []byte, format string, numbers ...int) {
	start := len(p.written)
	p.written = append(p.written, before...)
	for _, n := range numbers {
		var text string
		text, format, _ = strings.Cut(format, "%d")
		p.written = strconv.AppendInt(append(p.written, text...), int64(n), 10)
	}
	p.written = append(p.written, format...)
	p.keep(line{text: p.writtenFrom(start), marker: true})
}

// writtenFrom returns what has been written from start on, as the text of a line.
func (p *page) writtenFrom(start int) []byte { return slices.Clip(p.written[start:]) }

// lastLine returns the index of the last line that is not empty.
func (p *page) lastLine() int {
	last := len(p.lines) - 1
	for last > 0 && len(p.lines[last].text) == 0 {
		last--
	}
	return last
}

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(b) >= len(prefix) && b[0] == prefix[0] && string(b[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

func hasSuffix(b []byte, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if n := len(b) - len(suffix); n >= 0 && b[len(b)-1] == suffix[len(suffix)-1] && string(b[n:]) == suffix {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func commonPrefix(a, b []byte) int {
	n := 0
	limit := min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if differs := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differs != 0 {
			return n + bits.TrailingZeros64(differs)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
