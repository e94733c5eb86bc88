// Package categories says what a tool call is: its family from a closed list, what its output
// may hold, and the files, programs and tools that it is about. Since the list is closed, a
// category can be published: it never holds a name from a transcript. A record is made with
// a [Tracker], which follows the calls of one transcript, and the router asks [Classify].
//
// Shell commands and Codex's scripts are parsed, never run. One walk of a command's tree
// (shell.go) looks each simple command up in one table of programs (programs.go). It puts
// together a [Label], which errs towards "may be a file", and the subjects, which err towards
// no name. What a result shows of whether a subject exists is its [Evidence].
//
// PowerShell, a command over 32 KiB and one that Bash would reject are split into words by a
// simpler reader, with the same rules. Of a command over 1 MiB only the two ends are read, and
// of such a script only the start. Where a script computes its commands, they come from
// Codex's log of what ran or, without one, from the script's lists of strings.
package categories

import (
	"errors"
	"slices"
)

// Category is a family of tool calls.
type Category uint8

// The closed list.
const (
	Other Category = iota
	Read
	Grep
	Glob
	Edit
	Write
	WebFetch
	WebSearch
	Agent
	Todo
	MCP
	ShellGit
	ShellGH
	ShellSearch
	ShellListing
	ShellFileView
	ShellTest
	ShellLint
	ShellBuild
	ShellInstall
	ShellHTTP
	ShellContainers
	ShellRun
	ShellMixed
	ShellOther
)

var names = [...]string{
	"other", "Read", "Grep", "Glob", "Edit", "Write", "WebFetch", "WebSearch", "Agent", "Todo", "mcp",
	"shell:git", "shell:gh", "shell:search", "shell:listing", "shell:file_view", "shell:test", "shell:lint",
	"shell:build", "shell:install", "shell:http", "shell:containers", "shell:run", "shell:mixed", "shell:other",
}

// String returns the category's name in reports and summaries.
func (c Category) String() string {
	if int(c) >= len(names) {
		c = Other
	}
	return names[c]
}

// IsShell reports whether the category is a family of shell commands.
func (c Category) IsShell() bool { return ShellGit <= c && c <= ShellOther }

// MarshalText returns the category's name.
func (c Category) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText accepts only the names on the list.
func (c *Category) UnmarshalText(text []byte) error {
	i := slices.Index(names[:], string(text))
	if i < 0 {
		return errors.New("unknown category")
	}
	*c = Category(i)
	return nil
}
