package router

import "bytes"

// failureWords start words that report something wrong.
var failureWords = ['z' + 1][]string{
	'a': {"abort", "assert"},
	'c': {"cannot", "can't", "conflict", "crash", "critical", "cancel"},
	'd': {"denied", "deprecat"},
	'e': {"error", "err!", "exception"},
	'f': {"fail", "fatal"},
	'i': {"invalid"},
	'k': {"killed"},
	'n': {"not found", "not ok", "no such"},
	'o': {"oom"},
	'p': {"panic"},
	'r': {"refused", "rejected"},
	's': {"segfault", "severe"},
	't': {"traceback", "timeout", "timed out", "timed_out"},
	'u': {"unable", "unexpected", "unhealthy"},
	'w': {"warn"},
}

// failureSeconds has, for each first letter, a bit for each second letter of those words.
var failureSeconds = func() (seconds [256]uint32) {
	for first, words := range failureWords {
		for _, word := range words {
			seconds[first] |= 1 << (word[1] % 32)
			seconds[first&^0x20] |= 1 << (word[1] % 32)
		}
	}
	seconds["✗"[0]] = 1<<32 - 1
	return seconds
}()

// reportsFailure reports whether text has a word, in any case, or a cross that
// says something went wrong. It errs towards yes.
func reportsFailure(text []byte) bool {
	for i := 1; i < len(text); i++ {
		// Few places get past their first two bytes.
		if failureSeconds[text[i-1]]>>(text[i]%32)&1 != 0 && failureStartsAt(text, i-1) {
			return true
		}
	}
	return false
}

func failureStartsAt(text []byte, i int) bool {
	c := text[i]
	if !isLetter(c) {
		return hasPrefix(text[i:], "✗", "✘", "✕", "✖", "❌")
	}
	// A word starts after something other than a letter, or at a capital: TypeError.
	if i > 0 && isLetter(text[i-1]) && (c >= 'a' || text[i-1] < 'a') {
		return false
	}
	for _, word := range failureWords[c|0x20] {
		n := 1
		for n < len(word) && i+n < len(text) && text[i+n]|0x20 == word[n]|0x20 {
			n++
		}
		if n == len(word) {
			return true
		}
	}
	return false
}

// hasLocation reports whether text names a line of a file, as in main.go:12.
func hasLocation(text []byte) bool {
	for {
		i := bytes.IndexByte(text, ':')
		if i < 0 || i+1 == len(text) {
			return false
		}
		if isDigit(text[i+1]) && i > 1 && isLetter(text[i-1]) && bytes.IndexByte(text[max(0, i-7):i], '.') >= 0 {
			return true
		}
		text = text[i+1:]
	}
}
