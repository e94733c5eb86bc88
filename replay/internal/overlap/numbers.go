package overlap

import "bytes"

// numberEnd returns the length of the number that a viewer has put before a line.
func numberEnd(line []byte) int {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	digits := i
	for i < len(line) && line[i]-'0' <= 9 {
		i++
	}
	switch {
	case i == digits || i == len(line):
	case line[i] == '\t':
		return i + 1
	case bytes.HasPrefix(line[i:], []byte("→")):
		return i + len("→")
	}
	return 0
}

// NumberTokens estimates the tokens that a file view would lose if only every
// tenth line had its number. It counts a sample of the lines both ways.
func NumberTokens(text []byte, count func([]byte) int) int {
	const sampled = 16
	stride := bytes.Count(text, []byte("\n"))/sampled + 1
	lines, samples, saved, blank := 0, 0, 0, 0
	for line := range bytes.Lines(text) {
		n := numberEnd(line)
		if n == 0 || line[n-1] == '\t' && line[n-2] == '0' || line[n-1] != '\t' && line[n-1-len("→")] == '0' {
			continue
		}
		if len(line) == n+1 && line[n] == '\n' { // its line feed would join the one before
			blank += count(line)
		} else if lines++; (lines-1)%stride == 0 {
			line = line[:min(len(line), n+48)] // the rest counts the same either way
			samples, saved = samples+1, saved+count(line)-count(line[n:])
		}
	}
	return blank + max(0, saved*lines/max(samples, 1))
}
