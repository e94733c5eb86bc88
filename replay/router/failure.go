package router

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

// reportsFailure reports whether text has a word, in any case, or a cross that
// says something went wrong. It errs towards yes.
func reportsFailure(text []byte) bool {
	for i, c := range text {
		if c == 0xe2 && hasPrefix(text[i:], "✗", "✘", "✕", "✖", "❌") {
			return true
		}
		// A word starts after something other than a letter, or at a capital: TypeError.
		if !isLetter(c) || i > 0 && isLetter(text[i-1]) && (c >= 'a' || text[i-1] < 'a') {
			continue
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
	}
	return false
}
