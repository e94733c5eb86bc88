package router

import (
	"bytes"
	"slices"
)

// cutRoutineLogs cuts long runs of INFO and DEBUG lines that, numbers and ids
// aside, say what the log has said twice already. The lines that lead up to
// anything else stay.
func (p *page) cutRoutineLogs() {
	const least = 12
	if !p.route.has(logs) || len(p.lines) < 2*least {
		return
	}
	found := false
	for i := 0; i < len(p.lines) && !found; i += least { // no run can lie between two of these
		found = isRoutine(p.lines[i].text)
	}
	if !found {
		return
	}
	var seen map[uint64]int
	p.cutRuns(runCut{least: least, head: 1, tail: 3, marker: "[%d routine log lines cut: like those above but for their numbers]", record: p.oneLine(func(l line) bool {
		if !isRoutine(l.text) || reportsFailure(l.text) {
			return false
		}
		if seen == nil {
			seen = map[uint64]int{}
		}
		shape := template(l.text)
		seen[shape]++
		return seen[shape] > 2
	})})
}

// isRoutine reports whether a line has a low level near its start.
func isRoutine(text []byte) bool {
	return slices.ContainsFunc(lowLevels, func(level []byte) bool { return bytes.Contains(text[:min(len(text), 96)], level) })
}

var lowLevels = bytes.Fields([]byte(`INFO DEBUG TRACE =info =debug :"info" :"debug"`))

// template hashes a line without its words that have a digit. A number from 400
// to 599 counts, as it may be an HTTP status.
func template(text []byte) uint64 {
	const prime = 1099511628211
	var hash uint64
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !isLetter(byte(r)) && !isDigit(byte(r)) && r != '.' && r != '-' }) {
		isStatus := len(word) == 3 && (word[0] == '4' || word[0] == '5') && isDigit(word[1]) && isDigit(word[2])
		if isStatus || !bytes.ContainsAny(word, "0123456789") {
			for _, c := range word {
				hash = (hash ^ uint64(c)) * prime
			}
		}
	}
	return hash
}
