package settings

import (
	"bytes"
	"slices"
	"strings"
)

// Our lines of instruction stand between these two. Claude Code does not send such comments.
const blockStart, blockEnd = "<!-- session-replay -->", "<!-- /session-replay -->"

// lacking also finds a line that was pasted as top wraps it.
func lacking(text []byte, lines []string) []string {
	text = bytes.Join(bytes.Fields(text), []byte(" "))
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return bytes.Contains(text, []byte(line)) })
}

// addLines returns the splice that puts lines into the marked block of a file of instructions.
// A new block comes last.
func addLines(text []byte, lines []string) splice {
	ending := lineEnding(text)
	added := strings.Join(lines, ending) + ending
	if end := bytes.LastIndex(text, []byte("\n"+blockEnd)); end >= 0 {
		return splice{At: end + 1, New: added}
	}
	block := blockStart + ending + added + blockEnd + ending
	switch {
	case len(text) == 0:
	case bytes.HasSuffix(text, []byte("\n")):
		block = ending + block
	default:
		block = ending + ending + block
	}
	return splice{At: len(text), New: block}
}

// removeLines takes lines out of the marked block, and the block away if that leaves it empty.
// It returns the lines that it has found there.
func removeLines(text []byte, lines []string) (rest []byte, removed []string) {
	all := strings.SplitAfter(string(text), "\n")
	at := func(line string) int {
		return slices.IndexFunc(all, func(other string) bool { return strings.TrimSpace(other) == line })
	}
	for _, line := range lines {
		if i := at(line); i > at(blockStart) && at(blockStart) >= 0 && i < at(blockEnd) {
			all = slices.Delete(all, i, i+1)
			removed = append(removed, line)
		}
	}
	if start, end := at(blockStart), at(blockEnd); start >= 0 && end == start+1 {
		if start > 0 && strings.TrimSpace(all[start-1]) == "" {
			start--
		}
		all = slices.Delete(all, start, end+1)
	}
	return []byte(strings.Join(all, "")), removed
}
