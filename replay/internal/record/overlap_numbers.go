package record

import "bytes"

// numberEnd returns the length of the line number that a viewer has put before a line,
// with its padding and separator. It returns 0 if there is none.
func numberEnd(line []byte) int {
	i := 0
	for i < len(line) && line[i] == ' ' {
		i++
	}
	firstDigit := i
	for i < len(line) && '0' <= line[i] && line[i] <= '9' {
		i++
	}
	switch {
	case i == firstDigit || i == len(line):
	case line[i] == '\t':
		return i + 1
	case bytes.HasPrefix(line[i:], []byte("→")):
		return i + len("→")
	}
	return 0
}

// isTenthLine reports whether a line number, which ends in its separator, is a multiple of ten.
func isTenthLine(number []byte) bool {
	return bytes.HasSuffix(number, []byte("0\t")) || bytes.HasSuffix(number, []byte("0→"))
}

// NumberTokens estimates the tokens that a file view would lose if only every
// tenth line had its number. It counts a sample of the lines both ways.
func NumberTokens(text []byte, count func([]byte) int) int {
	const (
		wantedSamples = 16
		// sampleBytes is how much of a line is counted. The rest counts the same either way.
		sampleBytes = 48
	)
	stride := bytes.Count(text, []byte("\n"))/wantedSamples + 1
	var lines, samples, savedInSamples, savedInBlankLines int
	for line := range bytes.Lines(text) {
		n := numberEnd(line)
		if n == 0 || isTenthLine(line[:n]) {
			continue
		}
		if len(line) == n+1 && line[n] == '\n' { // its line feed would join the one before
			savedInBlankLines += count(line)
			continue
		}
		if lines%stride == 0 {
			sample := line[:min(len(line), n+sampleBytes)]
			savedInSamples += count(sample) - count(sample[n:])
			samples++
		}
		lines++
	}
	return savedInBlankLines + max(0, savedInSamples*lines/max(samples, 1))
}
