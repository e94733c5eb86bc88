package categories

import (
	"regexp"
	"slices"
	"strings"
)

// viewer is the grammar of a program whose operands are files that it shows or edits. An
// option that is not listed could take a value, so a command with one names no file.
type viewer struct {
	// flags take no value, and valued options take one. A short option is its letter.
	flags, valued wordList
	// hasScript is set if the first operand is a script, unless one of scriptOptions gives it.
	hasScript     bool
	scriptOptions wordList
	showsAll      bool
}

var (
	plainViewer = &viewer{showsAll: true}
	catViewer   = &viewer{flags: "A b e E n s t T u v --number --show-all", showsAll: true}
	headViewer  = &viewer{flags: "q v f F r z 0 1 2 3 4 5 6 7 8 9 --quiet --follow", valued: "n c --lines --bytes"}
	sedViewer   = &viewer{
		flags:         "n E r s u z --quiet --silent --regexp-extended --in-place",
		hasScript:     true,
		scriptOptions: "e f --expression --file",
	}
	perlViewer = &viewer{flags: "0 7 p n l w", hasScript: true, scriptOptions: "e E"}
	awkViewer  = &viewer{valued: "F v", hasScript: true, scriptOptions: "f"}
	jqViewer   = &viewer{
		flags:     "r c e s S M C j a R P --raw-output --compact-output --slurp --sort-keys --tab",
		valued:    "--indent",
		hasScript: true,
	}
	batViewer     = &viewer{flags: "p n P --plain --number", valued: "l --style --paging --color", showsAll: true}
	contentViewer = &viewer{
		flags:    "--raw --force --path --literalpath",
		valued:   "--encoding --erroraction --totalcount --head --first --tail --last",
		showsAll: true,
	}
)

// viewedFiles returns the operands of a viewer or an editor that stand for files, and
// whether all of their text is shown. It returns none for any other program.
func (c command) viewedFiles() (files []string, showsAll bool) {
	switch v := c.views; {
	case v == nil, v == perlViewer && !c.editsInPlace():
		return nil, false
	case v == awkViewer && anyContains(c.args, "ARGV"): // The script takes its operands as data.
		return nil, false
	case v == awkViewer:
		return slices.DeleteFunc(v.files(c.args), func(file string) bool { return strings.Contains(file, "=") }), false
	case v == contentViewer:
		args := asLongOptions(c.args)
		return v.files(args), !hasAny(args, "--totalcount", "--head", "--first", "--tail", "--last")
	case c.is(edits):
		return v.files(withoutBackupEnding(c.args)), false
	}
	return c.views.files(c.args), c.views.showsAll
}

// asLongOptions rewrites PowerShell's -Name as --name.
func asLongOptions(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") {
			args[i] = "-" + strings.ToLower(arg)
		}
	}
	return args
}

// backupEnding matches what may be the ending of a backup's name, and not a script such as 3d.
// An ending that was taken for the script would turn the real script into a file's name.
var backupEnding = regexp.MustCompile(`^([A-Za-z._~][\w.~-]*|[0-9][0-9._-]*|[0-9][0-9._-]*[A-Za-z][\w.~-]+)?$`)

// withoutBackupEnding drops the option -i with its ending, which on macOS is the next word.
func withoutBackupEnding(args []string) []string {
	i := slices.IndexFunc(args, isInPlaceOption)
	if i < 0 || strings.HasPrefix(args[i], "--") {
		return args
	}
	flags, ending, _ := strings.Cut(args[i], "i")
	rest := args[i+1:]
	if ending == "" && len(rest) > 0 && backupEnding.MatchString(rest[0]) {
		rest = rest[1:]
	}
	if flags == "-" {
		return slices.Concat(args[:i], rest)
	}
	return slices.Concat(args[:i], []string{flags}, rest)
}

// files returns the operands that stand for files.
func (v *viewer) files(args []string) []string {
	var files []string
	needsScript := v.hasScript
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			files = append(files, args...)
			args = nil
		case arg == expansion: // it could be an option, whose value comes next
			files = append(files, arg)
			args = nil
		case len(arg) > 1 && arg[0] == '-':
			option, wantsValue, isKnown := v.option(arg)
			if !isKnown {
				return nil
			}
			needsScript = needsScript && !v.scriptOptions.has(option)
			if wantsValue && len(args) > 0 {
				args = args[1:]
			}
		case arg != "-" && !strings.HasPrefix(arg, "+"):
			files = append(files, arg)
		}
	}
	if needsScript && len(files) > 0 {
		return files[1:]
	}
	return files
}

// option returns the last option in a word, and whether the next word is its value.
func (v *viewer) option(word string) (option string, wantsValue, isKnown bool) {
	if strings.HasPrefix(word, "--") {
		name, _, hasValue := strings.Cut(word, "=")
		takesValue := v.valued.has(name) || v.scriptOptions.has(name)
		return name, takesValue && !hasValue, takesValue || v.flags.has(name)
	}
	for i := 1; i < len(word); i++ {
		option = word[i : i+1]
		if v.valued.has(option) || v.scriptOptions.has(option) {
			return option, i == len(word)-1, true
		}
		if !v.flags.has(option) {
			return option, false, false
		}
	}
	return option, false, true
}
