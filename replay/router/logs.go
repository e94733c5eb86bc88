package router

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
)

// cutRoutineLogs cuts long runs of timed INFO and DEBUG lines that, but for times,
// durations and ids, are common in the log and have been shown twice already. The lines
// that lead up to anything else stay.
func (p *page) cutRoutineLogs() {
	const least = 12
	if !p.route.has(logs) || len(p.lines) < 2*least {
		return
	}
	found := false
	for i := 0; i < len(p.lines) && !found; i += least { // no run can lie between two of these
		found = isLowLevel(p.lines[i].text)
	}
	if !found {
		return
	}
	p.shapes.build(len(p.lines), func(i int) []byte {
		if text := p.lines[i].text; isLowLevel(text) {
			return text
		}
		return nil
	}, logField)
	common := max(least, len(p.lines)/50)
	shown := map[uint64]int{}
	isRoutine := make([]bool, len(p.lines))
	routine := 0
	for i, l := range p.lines {
		if p.shapes.count(i) >= common && isLowLevel(l.text) && !reportsFailure(l.text) && !hasErrorStatus(l.text) {
			shown[p.shapes.shapes[i]]++
			isRoutine[i] = shown[p.shapes.shapes[i]] > 2
			routine++
		}
	}
	// The few other lines of a routine log are its news, and stay whole.
	for i := range p.lines {
		if 10*routine >= 9*len(p.lines) && p.shapes.count(i) < common {
			p.lines[i].placed = true
		}
	}
	p.cutRuns(runCut{
		record: func(i int) int { return toInt(isRoutine[i]) },
		least:  least, head: 1, tail: 3,
		marker: "[%d routine log lines cut: like those above but for times and ids]",
	})
}

// isLowLevel reports whether a line has a time and a low level near its start.
func isLowLevel(text []byte) bool {
	head := text[:min(len(text), 96)]
	return hasClock(head) && contains(head, "INFO", "DEBUG", "TRACE", "=info", "=debug", `:"info"`, `:"debug"`)
}

// hasErrorStatus reports whether a line may hold an HTTP status of 400 or more.
func hasErrorStatus(text []byte) bool {
	for i := 1; i < len(text); i++ {
		isStatus := (text[i] == '4' || text[i] == '5') && digitsEnd(text[i:min(len(text), i+4)]) == 3
		if isStatus && hasSuffix(text[:i], " ", "=", ":", `"`) && wordEnd(text[i+3:]) == 0 && !startsWithUnit(text[i+3:]) {
			return true
		}
	}
	return false
}

// startsWithUnit reports whether text starts with a unit of time, after at most one space.
func startsWithUnit(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte(" "))
	return slices.ContainsFunc([]string{"ns", "us", "µs", "μs", "ms", "s"}, func(unit string) bool {
		return hasPrefix(text, unit) && wordEnd(text[len(unit):]) == 0
	})
}

// The classes of a log's fields. That of a duration adds the digits before its point,
// and that of an id its length, so that one of another size or make is no routine.
const (
	classTime      byte = 0
	classDuration  byte = 1
	classID        byte = 64
	classCapitalID byte = 128
)

// logField finds times, durations and ids. Every other number may be an amount, a
// status or a measurement, and is no field.
func logField(text []byte, i int) (end int, class byte) {
	rest := text[i:]
	word := rest[:wordEnd(rest)]
	if n := clockEnd(rest); n > 0 {
		return i + n, classTime
	}
	// In ISO 8601 the day and the hour are one word.
	if len(word) == 5 && word[2] == 'T' && clockEnd(rest[3:]) > 0 {
		return i + 3 + clockEnd(rest[3:]), classTime
	}
	if isUUID(rest) {
		return i + uuidLength, classID
	}
	digits := digitsEnd(rest)
	number := decimalEnd(rest)
	if digits > 0 && startsWithUnit(rest[number:]) {
		return i + number, classDuration + byte(min(digits, 20))
	}
	if number > len(word) || !slices.ContainsFunc(word, isDigit) {
		return 0, 0
	}
	if isOpaque(word) || announcesID(text[max(0, i-32):i]) {
		class = classID
		if bytes.ContainsFunc(word, unicode.IsUpper) {
			class = classCapitalID
		}
		return i + len(word), class + byte(min(len(word), 63))
	}
	return 0, 0
}

const uuidLength = 36

func isUUID(text []byte) bool {
	return len(text) >= uuidLength && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' &&
		len(bytes.Trim(text[:uuidLength], "0123456789abcdefABCDEF-")) == 0
}

// numberedThings are the words that a number identifies when it is joined to them,
// as in ORD-1042 or /users/7.
var numberedThings = strings.Fields("req request job task ord order user session trace span txn item msg")

// announcesID reports whether text ends in a way that makes the next word an id.
func announcesID(text []byte) bool {
	key := bytes.TrimRight(text, `=:" -_#/`)
	separator := string(text[len(key):])
	start := len(key)
	for start > 0 && isLetter(key[start-1]) {
		start--
	}
	name := key[start:]
	if bytes.EqualFold(name, []byte("id")) || hasSuffix(name, "Id") {
		return true
	}
	if separator != "-" && separator != "_" && separator != "/" && separator != "#" && separator != " #" {
		return false
	}
	if separator == "/" {
		name = bytes.TrimSuffix(name, []byte("s"))
	}
	return slices.ContainsFunc(numberedThings, func(thing string) bool { return bytes.EqualFold(name, []byte(thing)) })
}
