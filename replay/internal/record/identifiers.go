package record

import (
	"bytes"
	"index/suffixarray"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"session-replay/sessions"
)

// laterRequests is how many requests after a result may use one of its identifiers.
const laterRequests = 2

// identifierTracker follows the identifiers of one thread. One counts as used if a
// result brings it into the context for the first time, and a tool call of the next
// two requests then contains it. A nil tracker does nothing.
//
// It only observes: the compressors have answered before it sees a later turn.
type identifierTracker struct {
	// known maps each identifier in the context to the result that brought it, until
	// a call uses it. The others map to nil.
	known    map[identifier]*comparing
	requests int
}

// learn notes the identifiers that a text is the first to have. From is the result
// that the text is of, or nil if their use is not to be counted.
func (t *identifierTracker) learn(text []byte, from *comparing) {
	if t == nil {
		return
	}
	if t.known == nil {
		t.known = map[identifier]*comparing{}
	}
	for name := range identifiersIn(text) {
		if _, ok := t.known[name]; !ok {
			t.known[name] = from
		}
	}
}

func (t *identifierTracker) addResult(result *comparing, text []byte, isFileView bool) {
	result.requestsBefore = t.requests
	if isFileView {
		result = nil
	}
	t.learn(text, result)
}

func (t *identifierTracker) addCall(call *sessions.Call) {
	if t == nil {
		return
	}
	requests := t.requests
	if call.Early {
		requests++
	}
	t.learn(call.Text, nil)
	for name := range identifiersIn(call.Text) {
		from := t.known[name]
		if from == nil {
			continue
		}
		t.known[name] = nil
		if later := requests - from.requestsBefore; later >= 1 && later <= laterRequests {
			from.countUse(name)
		}
	}
}

func (c *comparing) countUse(name identifier) {
	c.IdentifiersUsed++
	for i, lost := range c.lost {
		if _, isLost := slices.BinarySearch(lost, name); !isLost {
			c.IdentifiersKept[i]++
		}
	}
}

func (t *identifierTracker) addRequest() {
	if t != nil {
		t.requests++
	}
}

func (t *identifierTracker) endContext() {
	if t != nil {
		t.known = nil
	}
}

// identifier is the hash of a name, a hash, a long number or a file name in a text: one of the
// things that an agent copies from a result into its next call.
type identifier uint64

// identifiersIn yields each name in text, and its bytes. A name is a match of
//
//	[\w-]{2,80}\.[a-z]{1,5}\b|\w{6,80}
//
// in ASCII that holds a digit, a dot, an underscore, or a capital after a small
// letter.
func identifiersIn(text []byte) iter.Seq2[identifier, []byte] {
	const longest = 80
	return func(yield func(identifier, []byte) bool) {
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
			if name := text[i:end]; isDistinctive(name) && !yield(identifier(xxh3.Hash(name)), name) {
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

// lostIdentifiers returns, sorted, the names of a text that are not literally in its
// compressed form.
func lostIdentifiers(text, compressed []byte) []identifier {
	if bytes.Equal(text, compressed) {
		return nil
	}
	checked := map[identifier]bool{}
	for name := range identifiersIn(compressed) {
		checked[name] = true
	}
	search := searcher{text: compressed}
	var lost []identifier
	for name, literal := range identifiersIn(text) {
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
