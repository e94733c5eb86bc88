package router

// failureWords start words that report something wrong.
var failureWords = [26][]string{
	'a' - 'a': {"abort", "assert"},
	'c' - 'a': {"cannot", "can't", "conflict", "crash", "critical", "cancel"},
	'd' - 'a': {"denied", "deprecat"},
	'e' - 'a': {"error", "err!", "exception"},
	'f' - 'a': {"fail", "fatal"},
	'i' - 'a': {"invalid"},
	'k' - 'a': {"killed"},
	'n' - 'a': {"not found", "not ok", "no such"},
	'o' - 'a': {"oom"},
	'p' - 'a': {"panic"},
	'r' - 'a': {"refused", "rejected"},
	's' - 'a': {"segfault", "severe"},
	't' - 'a': {"traceback", "timeout", "timed out", "timed_out"},
	'u' - 'a': {"unable", "unexpected", "unhealthy"},
	'w' - 'a': {"warn"},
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
		for _, word := range failureWords[(c|0x20)-'a'] {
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
