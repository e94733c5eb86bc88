package router

import (
	"bytes"
	"slices"
)

// cutRoutineLogs cuts long runs of timed INFO and DEBUG lines that, times and ids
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
	seen := map[uint64]int{}
	p.cutRuns(runCut{least: least, head: 1, tail: 3, marker: "[%d routine log lines cut: like those above but for times and ids]", record: p.oneLine(func(l line) bool {
		if !isRoutine(l.text) || reportsFailure(l.text) {
			return false
		}
		shape, ok := template(l.text)
		seen[shape]++
		return ok && seen[shape] > 2
	})})
}

// isRoutine reports whether a line has a time and a low level near its start.
func isRoutine(text []byte) bool {
	head := text[:min(len(text), 96)]
	return timeEnd(head) > 0 && slices.ContainsFunc(lowLevels, func(level []byte) bool { return bytes.Contains(head, level) })
}

var lowLevels = bytes.Fields([]byte(`INFO DEBUG TRACE =info =debug :"info" :"debug"`))

// timeEnd returns the end of the first time of day in text, or 0.
func timeEnd(text []byte) int {
	for i := 2; i+6 <= len(text); i++ {
		if text[i] == ':' && text[i+3] == ':' && isDigit(text[i-1]) && isDigit(text[i+1]) && isDigit(text[i+5]) {
			for i += 6; i < len(text) && (isDigit(text[i]) || text[i] == '.' || text[i] == ',' || text[i] == 'Z'); {
				i++
			}
			return i
		}
	}
	return 0
}

// template hashes a line without its time and its ids, and with only the order of
// magnitude of its durations. Every other number counts, as it may be an exit code
// or a measurement. It is not ok if the line may hold an HTTP error status.
func template(text []byte) (hash uint64, ok bool) {
	mix := func(b ...byte) {
		for _, c := range b {
			hash = (hash ^ uint64(c)) * 1099511628211
		}
	}
	end := timeEnd(text)
	mix(text[:end-min(end, 16)]...)
	for i := end; i < len(text); i = end {
		digits := 0
		for end = i; end < len(text) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '.'); end++ {
			digits += toInt(isDigit(text[end]))
		}
		word, before := text[i:end], text[:i]
		switch {
		case len(word) == 0:
			end++
		case digits == 0:
			mix(word...)
		case hasSuffix(word, "ms") || hasPrefix(text[end:], " ms"):
			mix(byte(digits))
		case len(word) >= 7 && digits < len(word)-1, hasSuffix(before, "/", "#", "-", "_", "id=", "id ", `id":`):
		case len(word) == 3 && digits == 3 && (word[0] == '4' || word[0] == '5'):
			return 0, false
		default:
			mix(word...)
		}
	}
	return hash, true
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
