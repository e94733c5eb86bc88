package router

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// fieldFinder looks at the word that starts at text[i]. If the word is a field, which may
// vary between lines that say the same, it returns the field's end and a class that
// such lines must still share. Otherwise the end is 0.
type fieldFinder func(text []byte, i int) (end int, class byte)

// shapeIndex groups lines that are equal, byte for byte, except in their fields. A field
// is ignored only if it really varies from line to line: one that is mostly the same is
// a state or a setting, and a line with another value there says something else.
type shapeIndex struct {
	// shapes has the hash of each line, and counts the number of lines with each hash.
	shapes []uint64
	counts hashCounts

	fields []field
	// seen holds the values of all fields, and distinct counts them for each column.
	seen, distinct hashCounts
	masked         []byte
}

// field is one field of a line. Its column stands for the same field in all lines of that shape.
type field struct {
	line          int
	column, value uint64
}

// build finds the shapes of n lines. Text returns the part of a line that counts.
func (x *shapeIndex) build(n int, text func(i int) []byte, find fieldFinder) {
	x.shapes = x.shapes[:0]
	x.fields = x.fields[:0]
	x.counts.reset(n)
	for i := range n {
		x.add(text(i), find)
	}
	x.seen.reset(len(x.fields))
	x.distinct.reset(len(x.fields))
	for _, f := range x.fields {
		if x.seen.add(combine(f.column, f.value)) == 1 {
			x.distinct.add(f.column)
		}
	}
	steady := x.fields[:0]
	for _, f := range x.fields {
		if 2*x.distinct.get(f.column) <= x.count(f.line) {
			steady = append(steady, f)
		}
	}
	for _, f := range steady {
		x.shapes[f.line] = combine(x.shapes[f.line], f.value)
	}
	x.counts.reset(n)
	for _, shape := range x.shapes {
		x.counts.add(shape)
	}
}

func (x *shapeIndex) add(text []byte, find fieldFinder) {
	first := len(x.fields)
	x.masked = x.masked[:0]
	copied := 0
	for i := 0; i < len(text); {
		end := i + wordEnd(text[i:])
		if end == i {
			i++
			continue
		}
		if fieldEnd, class := find(text, i); fieldEnd > 0 {
			end = fieldEnd
			x.masked = append(x.masked, text[copied:i]...)
			copied = end
			x.masked = append(x.masked, '\n', class) // no line has a newline of its own
			x.fields = append(x.fields, field{line: len(x.shapes), value: xxh3.Hash(text[i:end])})
		}
		i = end
	}
	x.masked = append(x.masked, text[copied:]...)
	shape := xxh3.Hash(x.masked)
	x.shapes = append(x.shapes, shape)
	x.counts.add(shape)
	for n := range x.fields[first:] {
		x.fields[first+n].column = combine(shape, uint64(n))
	}
}

// count returns how many lines have the shape of line i.
func (x *shapeIndex) count(i int) int { return x.counts.get(x.shapes[i]) }

func combine(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxh3.Hash(both[:])
}

// protectOddLines keeps the lines that stand out from a run of steps, tests or frames.
// Those are the ones with a character that is rare in the run, and, where nearly all
// lines differ only in a running number, the ones that differ in more.
func (p *page) protectOddLines(run []line) {
	const rare = 2
	p.shapes.build(len(run), func(i int) []byte { return run[i].text }, wordWithDigit)
	alike := 0
	linesWith := map[rune]int{}
	lastLineWith := map[rune]int{}
	for i, l := range run {
		alike += toInt(p.shapes.count(i) > rare)
		if !hasTelling(l.text) {
			continue
		}
		for _, c := range string(l.text) {
			if isTelling(c) && lastLineWith[c] != i+1 {
				lastLineWith[c] = i + 1
				linesWith[c]++
			}
		}
	}
	hasRare := false
	for _, n := range linesWith {
		hasRare = hasRare || n <= rare
	}
	isRare := func(c rune) bool { return isTelling(c) && linesWith[c] <= rare }
	for i, l := range run {
		if 4*alike >= 3*len(run) && p.shapes.count(i) <= rare || hasRare && bytes.ContainsFunc(l.text, isRare) {
			run[i].placed = true
		}
	}
}

// isTelling reports whether a character is one that names and versions seldom have.
func isTelling(c rune) bool {
	return c >= utf8.RuneSelf || c == '$' || c == '%' || c == '!' || c == '?'
}

func hasTelling(text []byte) bool {
	for _, c := range text {
		if isTelling(rune(c)) {
			return true
		}
	}
	return false
}

// wordWithDigit takes each number for a field, and each hash. Letters before a
// number are its class, so that step7 and test7 stay apart.
func wordWithDigit(text []byte, i int) (end int, class byte) {
	word := text[i : i+wordEnd(text[i:])]
	if !slices.ContainsFunc(word, isDigit) {
		return 0, 0
	}
	if isOpaque(word) || len(word) >= 12 && len(bytes.Trim(word, "0123456789abcdef")) == 0 {
		return i + len(word), 0
	}
	for _, c := range word {
		if isLetter(c) {
			class = class*31 + c
		}
	}
	return i + len(word), class
}

// isOpaque reports whether a word is a hash or a random id: long, and changing between
// letters and digits too often to be an amount with a unit or a code with a prefix.
func isOpaque(word []byte) bool {
	if len(word) < 7 {
		return false
	}
	changes := 0
	isHex := true
	for i, c := range word {
		changes += toInt(i > 0 && isDigit(c) != isDigit(word[i-1]))
		isHex = isHex && (isDigit(c) || c >= 'a' && c <= 'f')
	}
	if len(word) >= 16 {
		return isHex && changes >= 1 || changes >= 4
	}
	return isHex && changes >= 3 || len(word) >= 12 && changes >= 4
}
