package report

import (
	"regexp"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

// These two mark a sentence for wrapLines. Printable takes both out of a user's names.
const (
	// hardSpace is a space at which no line ends.
	hardSpace = "\u00a0"
	// neverCut is in a word that stays whole even if it is longer than a line.
	neverCut = "\u2060"
)

// unbroken keeps a name in a sentence on one line.
func unbroken(name string) string { return strings.ReplaceAll(name, " ", hardSpace) }

// toPaste keeps a path or a command in a sentence whole and on one line, since the reader has to use it.
func toPaste(path string) string { return neverCut + unbroken(path) }

var (
	withoutMarks = strings.NewReplacer(hardSpace, " ", neverCut, "")
	// quotedCommand matches what a sentence has in backquotes.
	quotedCommand = regexp.MustCompile("`[^`]+`")
)

// wrapLines divides some sentences into lines. It breaks no word and no quoted command, and
// shortens a word that is longer than a line.
func wrapLines(sentences string, width int) (lines []string) {
	for word := range strings.SplitSeq(quotedCommand.ReplaceAllStringFunc(sentences, toPaste), " ") {
		shown := withoutMarks.Replace(word)
		if !strings.Contains(word, neverCut) {
			shown = Cut(shown, width)
		}
		switch last := len(lines) - 1; {
		case shown == "":
		case last >= 0 && text.StringWidth(lines[last]+" "+shown) <= width:
			lines[last] += " " + shown
		default:
			lines = append(lines, shown)
		}
	}
	return lines
}
