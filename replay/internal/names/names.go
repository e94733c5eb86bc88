// Package names finds the identifiers, hashes, long numbers and file names in a
// text: the things that an agent copies from a result into its next call.
package names

import (
	"bytes"
	"index/suffixarray"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"
)

// Name stands for a name, so that the text need not be kept.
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
		stemEnd := 0 // of the run of [\w-] that i is in
		for i := 0; i < len(text); {
			for stemEnd = max(stemEnd, i); stemEnd < len(text) && (isWord(text[stemEnd]) || text[stemEnd] == '-'); {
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
	for end < len(text) && end-i <= 5 && text[end]-'a' < 26 {
		end++
	}
	if end == i+1 || end < len(text) && isWord(text[end]) {
		return 0
	}
	return end
}

func isWord(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' <= 9 || c == '_' }

func isDistinctive(name []byte) bool {
	for i, c := range name {
		if c-'0' <= 9 || c == '.' || c == '_' || i > 0 && c-'A' < 26 && name[i-1]-'a' < 26 {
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
	settled := map[Name]bool{}
	for name := range All(compressed) {
		settled[name] = true
	}
	// A name can survive inside a longer one. Many such searches need an index.
	const unindexed = 256
	var index *suffixarray.Index
	var lost []Name
	searches := 0
	for name, literal := range All(text) {
		if settled[name] {
			continue
		}
		settled[name] = true
		if searches++; searches == unindexed {
			index = suffixarray.New(compressed)
		}
		if index == nil && !bytes.Contains(compressed, literal) || index != nil && len(index.Lookup(literal, 1)) == 0 {
			lost = append(lost, name)
		}
	}
	slices.Sort(lost)
	return lost
}
