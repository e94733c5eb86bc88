package categories

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxPathBytes = 512

var (
	fileEnding   = regexp.MustCompile(`^\.[A-Za-z][A-Za-z0-9]{0,9}$`)
	replacement  = regexp.MustCompile(`^[0-9,$]*[sy]/.*/.*/[gIip0-9]*$`)
	hostThenPath = regexp.MustCompile(`^(www\.[^/]+|[^/]+\.(com|org|net|io|dev|ai)|[0-9]+(\.[0-9]+){3})/`)
)

func hasDrive(name string) bool {
	return len(name) > 2 && (isUpper(name[0]) || isLower(name[0])) && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

func isAbsolute(name string) bool {
	return hasDrive(name) || strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~")
}

// isPath reports whether a word can be the path of a local file or folder, and is not an
// address, a pattern or a piece of code.
func isPath(word string) bool {
	if word == "" || len(word) > maxPathBytes || !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
		return false
	}
	if word[0] == '\\' { // Quotes may have taken one of the two backslashes before a host.
		return false
	}
	if hasDrive(word) {
		word = word[2:]
	}
	word = strings.ReplaceAll(word, `\`, "/")
	switch {
	case strings.ContainsAny(word, "*?{}|<>;:\"`^"), word[0] == '-':
		return false
	case strings.HasPrefix(word, "//"), strings.HasPrefix(word, "/dev/"):
		return false
	case word[0] == '~':
		return word == "~" || word[1] == '/'
	}
	top, _, isInFolder := strings.Cut(word, "/")
	return !isInFolder || !strings.Contains(top, ".") || !hostThenPath.MatchString(word)
}

// fileMention returns the file that a word names, if it can name one.
func fileMention(word, folder string, readsWhole bool) (mention, bool) {
	if !isPath(word) || strings.HasSuffix(word, "/") || strings.Trim(word, ".0123456789") == "" {
		return mention{}, false
	}
	hasEnding := fileEnding.MatchString(path.Ext(word))
	if !hasEnding && (strings.ContainsAny(word, " =$@") || replacement.MatchString(word)) {
		return mention{}, false
	}
	name := strings.Clone(joinPath(folder, word))
	file := mention{Subject: Subject{Kind: FileItem, Name: name, ReadsWhole: readsWhole}, rank: primaryRank, isEvident: hasEnding}
	return file, !strings.Contains(name, expansion)
}

// joinPath returns where a path leads from a folder. That is an expansion if the folder is.
func joinPath(folder, name string) string {
	switch {
	case isAbsolute(name):
		return name
	case folder == expansion || len(folder) > maxPathBytes:
		return expansion
	case hasDrive(folder):
		return path.Join(strings.ReplaceAll(folder, `\`, "/"), strings.ReplaceAll(name, `\`, "/"))
	}
	return path.Join(folder, name)
}

// patchProgram is the program that applies a patch in a shell.
const patchProgram = "apply_patch"

// patchMentions returns the files that a patch adds, changes or deletes.
func patchMentions(patch, folder string) mentions {
	var files mentions
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(line, "*** ")
		if !isHeader {
			continue
		}
		action, name, _ := strings.Cut(header, " File: ")
		if action != "Add" && action != "Update" && action != "Delete" {
			continue
		}
		if file, ok := fileMention(strings.TrimSpace(name), folder, false); ok {
			files.add(file)
		}
	}
	return files
}
