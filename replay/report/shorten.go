package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jedib0t/go-pretty/v6/text"
)

// cutMark stands for what a name has lost, and separators end a folder on any system.
const cutMark, separators = "...", `/\`

// Cut fits a name to some columns. A path loses its middle, and keeps the file's name if there is
// room for that. Words lose their end.
func Cut(name string, width int) string {
	if text.LongestLineLen(name) <= width {
		return name
	}
	room := width - len(cutMark)
	file := fileOf(name)
	folders := strings.TrimSuffix(name, file)
	switch {
	case folders == "" && (strings.Contains(name, " ") || !strings.Contains(name, ".")):
		return startOf(name, room) + cutMark
	case text.StringWidth(file) > room:
		return startOf(file, room/2) + cutMark + endOf(file, room-room/2)
	case text.StringWidth(file) == room:
		return cutMark + file
	}
	// The first folder is kept if it fits, and then as many of the last as fit.
	end := name[len(folders)-1:]
	start := folders[:min(1+strings.IndexAny(folders[1:], separators)+1, len(folders))]
	if text.StringWidth(start+end) > room {
		start = ""
	}
	longest := endOf(name, room-text.StringWidth(start))
	return start + cutMark + longest[strings.IndexAny(longest, separators):]
}

// fileOf returns the last name of a path, with any separator that follows it.
func fileOf(path string) string {
	return path[strings.LastIndexAny(strings.TrimRight(path, separators), separators)+1:]
}

// startOf returns as much of a text's start as fits some columns, and endOf as much of its end.
func startOf(s string, width int) string {
	for i, r := range s {
		if width -= text.RuneWidth(r); width < 0 {
			return s[:i]
		}
	}
	return s
}

func endOf(s string, width int) string {
	runes := []rune(s)
	for i, r := range slices.Backward(runes) {
		if width -= text.RuneWidth(r); width < 0 {
			return string(runes[i+1:])
		}
	}
	return s
}

// label is a name, and the project that has to stand beside it, if any.
type label struct{ name, project string }

func (l label) String() string { return l.name + only(l.project != "", " ("+l.project+")") }

// cut leaves a long project two fifths of the room. It then takes from the folders, then from
// the project again, and last from the file's name.
func (l label) cut(width int) string {
	const shortestProject = 8
	if l.project != "" {
		width -= len(" ()")
		leastName := min(text.StringWidth(l.name), text.StringWidth(cutMark+"/"+fileOf(l.name)))
		room := min(max(width-text.StringWidth(l.name), width*2/5), width-leastName)
		l.project = Cut(l.project, max(room, shortestProject))
	}
	l.name = Cut(l.name, width-text.StringWidth(l.project))
	return l.String()
}

// cutApart fits some labels to a width, so that no two become alike. Those that would are
// shown from where they differ, or else are numbered. A label may be given several times.
func cutApart(labels []label, width int) map[label]string {
	short := map[label]string{}
	var distinct []label
	for _, l := range labels {
		if _, isKnown := short[l]; !isKnown {
			short[l] = l.cut(width)
			distinct = append(distinct, l)
		}
	}
	for _, alike := range alikeIn(distinct, short) {
		shared := sharedStart(alike)
		for _, l := range alike {
			if shared > 0 {
				short[l] = cutMark + label{l.name[shared:], l.project}.cut(width-len(cutMark))
			}
		}
	}
	numbered := 0
	for _, alike := range alikeIn(distinct, short) {
		for _, l := range alike {
			numbered++
			number := " #" + strconv.Itoa(numbered)
			short[l] = l.cut(width-len(number)) + number
		}
	}
	return short
}

// alikeIn returns each group of labels that have one short form, in order.
func alikeIn(labels []label, short map[label]string) (groups [][]label) {
	byForm := map[string][]label{}
	for _, l := range labels {
		byForm[short[l]] = append(byForm[short[l]], l)
	}
	for _, l := range labels {
		if group := byForm[short[l]]; len(group) > 1 && group[0] == l {
			groups = append(groups, group)
		}
	}
	return groups
}

// sharedStart returns how many bytes some names can all lose from their start, and still show
// where they differ. That is up to a separator, if one is near.
func sharedStart(labels []label) int {
	const near = 8
	shared := labels[0].name
	for _, l := range labels {
		for !strings.HasPrefix(l.name, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	if i := max(strings.LastIndexAny(shared, separators), 0); len(shared)-i <= near || shared == labels[0].name {
		return i
	}
	return len(shared)
}
