// Package names finds the identifiers, hashes, long numbers and file names in a
// text: the things that an agent copies from a result into its next call.
package record

import (
	"bytes"
	"index/suffixarray"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"
)

// Name is the hash of a name, so that the text need not be kept.
type Name uint64

// All yields each name in text, and its bytes. A name is a match of
//
//	[\w-]{2,80}\.[a-z]{1,5}\b|\w{6,80}
//
// in ASCII that holds a digit, a dot, an underscore, or a capital after a small
// letter.
func All(text []byte) iter.Seq2[Name, []byte] {
	const longest = 80
	return func(yield func(Name, []byte) bool) {
		stemEnd := 0 // where the run of [\w-] that contains i ends
		for i := 0; i < len(text); {
			stemEnd = max(stemEnd, i)
			for stemEnd < len(text) && (isWord(text[stemEnd]) || text[stemEnd] == '-') {
				stemEnd++
			}
			end := i
			if n := stemEnd - i; n >= 2 && n <= longest {
				end = max(i, extensionEnd(text, stemEnd))
			}
			if end == i {
				for end < stemEnd && end-i < longest && text[end] != '-' {
					end++
				}
				if end-i < 6 {
					i++
					continue
				}
			}
			if name := text[i:end]; isDistinctive(name) && !yield(Name(xxh3.Hash(name)), name) {
				return
			}
			i = end
		}
	}
}

// extensionEnd returns the end of the file extension at i, or 0.
func extensionEnd(text []byte, i int) int {
	if i == len(text) || text[i] != '.' {
		return 0
	}
	end := i + 1
	for end < len(text) && end-i <= 5 && isLower(text[end]) {
		end++
	}
	if end == i+1 || end < len(text) && isWord(text[end]) {
		return 0
	}
	return end
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) || c == '_' }

// isDistinctive tells a name from an ordinary word.
func isDistinctive(name []byte) bool {
	for i, c := range name {
		if isDigit(c) || c == '.' || c == '_' || i > 0 && isUpper(c) && isLower(name[i-1]) {
			return true
		}
	}
	return false
}

// Lost returns, sorted, the names of a text that are not literally in its
// compressed form.
func Lost(text, compressed []byte) []Name {
	if bytes.Equal(text, compressed) {
		return nil
	}
	checked := map[Name]bool{}
	for name := range All(compressed) {
		checked[name] = true
	}
	search := searcher{text: compressed}
	var lost []Name
	for name, literal := range All(text) {
		if checked[name] {
			continue
		}
		checked[name] = true
		if !search.contains(literal) { // a name can survive inside a longer one
			lost = append(lost, name)
		}
	}
	slices.Sort(lost)
	return lost
}

// searchesBeforeIndex is the number of searches at which an index starts to pay.
const searchesBeforeIndex = 256

// searcher looks for many strings in one text.
type searcher struct {
	text     []byte
	searches int
	index    *suffixarray.Index
}

func (s *searcher) contains(literal []byte) bool {
	s.searches++
	if s.searches < searchesBeforeIndex {
		return bytes.Contains(s.text, literal)
	}
	if s.index == nil {
		s.index = suffixarray.New(s.text)
	}
	return len(s.index.Lookup(literal, 1)) > 0
}
