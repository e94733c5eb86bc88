package report

import (
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"
)

// Label is a name in a table, with a suffix that is never cut. A suffix starts with a space.
type Label struct {
	Name, Suffix string
	// IsPath lets the name lose the start of its folders.
	IsPath bool
}

// Columns returns how many columns of a terminal a line takes.
func Columns(line string) int { return text.StringWidth(line) }

// FitLabels returns the lines of each label, in a column of some width. A path that is too
// long loses its first folders, if what is left tells it from the other labels. Any other
// name stays whole, on as many lines as it needs.
func FitLabels(labels []Label, width int) [][]string {
	names := make([]string, len(labels))
	uses := map[string]int{}
	for i, label := range labels {
		names[i] = label.shortName(width)
		uses[names[i]+label.Suffix]++
	}
	lines := make([][]string, len(labels))
	for i, label := range labels {
		name := names[i]
		if uses[name+label.Suffix] > 1 {
			name = label.Name
		}
		lines[i] = breakLine(name, width)
		last := &lines[i][len(lines[i])-1]
		if label.Suffix == "" || Columns(*last+label.Suffix) <= width {
			*last += label.Suffix
		} else {
			lines[i] = append(lines[i], breakLine(" "+label.Suffix, width)...)
		}
	}
	return lines
}

// shortName leaves room for the suffix, if dropping folders can make that room.
func (l Label) shortName(width int) string {
	if !l.IsPath {
		return l.Name
	}
	name := dropFolders(l.Name, width-Columns(l.Suffix))
	if Columns(name+l.Suffix) <= width {
		return name
	}
	return dropFolders(l.Name, width)
}

// dropFolders shortens a path from its start, until it fits or has no folder left.
func dropFolders(path string, width int) string {
	const mark = ".../"
	shown := path
	for rest := path; Columns(shown) > width; {
		var hasFolder bool
		_, rest, hasFolder = strings.Cut(rest, "/")
		if !hasFolder {
			break
		}
		if len(mark+rest) < len(path) {
			shown = mark + rest
		}
	}
	return shown
}

// breakLine divides a text into lines, after a space or a slash where it can. All but the first are indented.
func breakLine(s string, width int) []string {
	var lines []string
	indent := ""
	for {
		end := endOfLine(s, width-len(indent))
		lines = append(lines, indent+strings.TrimRight(s[:end], " "))
		if end == len(s) {
			return lines
		}
		s = s[end:]
		indent = "  "
	}
}

// endOfLine returns how many bytes of a text go on its first line. That is at least one character.
func endOfLine(s string, width int) int {
	used, lastBreak := 0, 0
	for i, r := range s {
		used += text.RuneWidth(r)
		switch {
		case used <= width || i == 0:
		case r == ' ':
			return i + 1
		case lastBreak > 0:
			return lastBreak
		default:
			return i
		}
		if i > 0 && (r == ' ' || r == '/') {
			lastBreak = i + 1
		}
	}
	return len(s)
}

// ShortPaths returns for each of some distinct paths its last folders, as few as tell it from the others.
// They include a letter, since a folder such as "2" would look like a count.
func ShortPaths(paths []string) map[string]string {
	uses := map[string]int{}
	for _, path := range paths {
		for _, end := range endsOf(path) {
			uses[end]++
		}
	}
	short := map[string]string{}
	for _, path := range paths {
		short[path] = path
		for _, end := range endsOf(path) {
			if uses[end] == 1 && strings.ContainsFunc(end, unicode.IsLetter) {
				short[path] = end
				break
			}
		}
	}
	return short
}

// endsOf returns a path's last name, then its last two, and so on up to all of it.
func endsOf(path string) []string {
	var ends []string
	for i := len(path) - 2; i >= 0; i-- {
		if path[i] == '/' || path[i] == '\\' {
			ends = append(ends, path[i+1:])
		}
	}
	return append(ends, path)
}

// ShortIDs returns for each of some distinct ids a start that none of the others has. It
// tries the lengths at which the groups of a UUID end, and leaves a short id whole.
func ShortIDs(ids []string) map[string]string {
	uses := map[string]int{}
	for _, id := range ids {
		for _, start := range startsOf(id) {
			uses[start]++
		}
	}
	const longestKeptWhole = 20
	short := map[string]string{}
	for _, id := range ids {
		short[id] = id
		for _, start := range startsOf(id) {
			if uses[start] == 1 && Columns(id) > longestKeptWhole {
				short[id] = start
				break
			}
		}
	}
	return short
}

func startsOf(id string) []string {
	runes := []rune(id)
	var starts []string
	for _, length := range []int{8, 13, 18, 23} {
		if length <= len(runes) {
			starts = append(starts, string(runes[:length]))
		}
	}
	return starts
}
