package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"session-replay/cost/jsonfile"
)

// Case is a command to run in a repository, as a program and its arguments.
type Case struct {
	Name    string
	Command []string
	// Alternative, if there is one, is meant to do the same job.
	Alternative []string

	// missing says what the repository lacks for a built-in case.
	missing string
	// readOnly is set for a built-in case, which can be run again.
	readOnly bool
}

// ReadCases reads a JSON list of objects, each with a "command" and optionally a
// "name" and an "alternative". Commands are split at spaces and quotes as a shell
// would split them, and nothing in them is expanded.
func ReadCases(r io.Reader) (cases []Case, err error) {
	text, err := jsonfile.Read(r)
	if err != nil {
		return nil, err
	}
	const form = `expected [{"name": "todo", "command": "grep -rn TODO .", "alternative": "rg -n TODO"}]`
	rows, unknownKeys, err := jsonfile.DecodeKnown[[]struct{ Name, Command, Alternative string }](text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; %s", err, form)
	case unknownKeys:
		return nil, errors.New("an unknown key; " + form)
	case len(rows) == 0:
		return nil, errors.New("no cases; " + form)
	}
	for i, row := range rows {
		command, commandErr := split(row.Command)
		alternative, alternativeErr := split(row.Alternative)
		if err := cmp.Or(commandErr, alternativeErr); err != nil {
			return nil, fmt.Errorf("case %d: %w", i+1, err)
		}
		if len(command) == 0 {
			return nil, fmt.Errorf(`case %d has no "command"`, i+1)
		}
		cases = append(cases, Case{Name: cmp.Or(row.Name, row.Command), Command: command, Alternative: alternative})
	}
	return cases, nil
}

// split returns a command's words, and refuses what only a shell could run.
func split(line string) ([]string, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return nil, errors.New("a quote is not closed")
	}
	for _, operator := range []string{"|", "||", "&&", ";", "&", ">", ">>", "<", "2>&1", "2>/dev/null", ">/dev/null"} {
		if operator == ";" && slices.Contains(words, "-exec") {
			continue
		}
		if slices.Contains(words, operator) && slices.Contains(strings.Fields(line), operator) {
			return nil, fmt.Errorf("%s takes a shell, and none is run: write sh -c '...' if you mean one", operator)
		}
	}
	return words, nil
}

// ignoredFolders are the folders that an agent keeps out of its searches.
var ignoredFolders = []string{".git", "node_modules", "vendor", "target", ".venv"}

// Cases returns read-only commands for a repository, as an agent would write them.
// The files that they name are of its commonest language.
func Cases(repository fs.FS) []Case {
	small, large := chooseFiles(repository)
	pattern := "*" + path.Ext(large)
	word := commonestName(repository, large)
	grep := []string{"grep", "-rI"}
	find := []string{"find", "."}
	for _, folder := range ignoredFolders {
		grep = append(grep, "--exclude-dir="+folder)
		find = append(find, "-name", folder, "-prune", "-o")
	}
	with := func(start []string, rest ...string) []string { return slices.Concat(start, rest) }
	onFiles := []Case{
		{Name: "find sources", Command: with(find, "-name", pattern, "-print")},
		{Name: "grep a name", Command: with(grep, "-nF", "-e", word, ".")},
		{Name: "grep file names", Command: with(grep, "-lF", "-e", word, ".")},
		{Name: "grep a common word", Command: with(grep, "-n", "--include="+pattern, "return", ".")},
		{Name: "rg with context", Command: []string{"rg", "-nF", "-C2", "-e", word, "."}},
		{Name: "cat a small file", Command: []string{"cat", "./" + small}},
		{Name: "cat a large file", Command: []string{"cat", "./" + large}},
		{Name: "sed a line range", Command: []string{"sed", "-n", "10,60p", "./" + large}},
		{Name: "wc lines", Command: []string{"wc", "-l", "./" + large}},
		{Name: "stat a file", Command: []string{"stat", "./" + large}},
	}
	if large == "" {
		for i := range onFiles {
			onFiles[i].missing = "no text file was found"
		}
	}
	cases := slices.Concat([]Case{
		{Name: "ls the top", Command: []string{"ls", "-la"}},
		{Name: "find two levels", Command: []string{"find", ".", "-maxdepth", "2", "-not", "-path", "./.git/*"}},
		{Name: "grep TODO", Command: with(grep, "-n", "TODO", ".")},
	}, onFiles, []Case{
		{Name: "git status", Command: []string{"git", "status"}},
		{Name: "git log in short", Command: []string{"git", "log", "--oneline", "-20"}},
		{Name: "git log with files", Command: []string{"git", "log", "--stat", "-20"}},
	})
	for i := range cases {
		cases[i].readOnly = true
	}
	return cases
}

// notCode is the extensions that are chosen last, and in this order.
var notCode = []string{".md", ".txt", ".yaml", ".yml", ".xml", ".json", ".jsonl", ".csv", ".svg", ".snap", ".lock", ""}

// chooseFiles returns a small and a large text file with the commonest extension.
// It gives up looking after a moment, and takes what it has.
func chooseFiles(repository fs.FS) (small, large string) {
	const (
		maxSize  = 512 << 10
		maxFiles = 20_000
		maxTime  = 2 * time.Second
	)
	type file struct {
		name string
		size int64
	}
	byExtension := map[string][]file{}
	seen := 0
	start := time.Now()
	_ = fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not chosen
		seen++
		if seen > maxFiles || time.Since(start) > maxTime {
			return fs.SkipAll
		}
		if err != nil || entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains(ignoredFolders, entry.Name())) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() > 0 && info.Size() <= maxSize {
			byExtension[path.Ext(name)] = append(byExtension[path.Ext(name)], file{name, info.Size()})
		}
		return nil
	})
	isText := func(f file) bool {
		text, err := fs.ReadFile(repository, f.name)
		return err == nil && bytes.IndexByte(text, 0) < 0
	}
	codeFirst := func(a, b string) int {
		return cmp.Or(
			cmp.Compare(slices.Index(notCode, a), slices.Index(notCode, b)),
			cmp.Compare(len(byExtension[b]), len(byExtension[a])),
			cmp.Compare(a, b),
		)
	}
	for _, extension := range slices.SortedFunc(maps.Keys(byExtension), codeFirst) {
		files := byExtension[extension]
		slices.SortStableFunc(files, func(a, b file) int { return cmp.Compare(a.size, b.size) })
		if first, last := files[len(files)/10], files[len(files)-1]; isText(first) && isText(last) {
			return first.name, last.name
		}
	}
	return "", ""
}

// commonestName returns a long identifier that a file has often.
func commonestName(repository fs.FS, file string) string {
	text, _ := fs.ReadFile(repository, file) // without one, any word will do
	best := "main"
	counts := map[string]int{}
	for _, name := range regexp.MustCompile(`[A-Za-z_]\w{7,40}`).FindAllString(string(text), -1) {
		counts[name]++
		if counts[name] > counts[best] {
			best = name
		}
	}
	return best
}
