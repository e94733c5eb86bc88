package categories

import (
	"path"
	"slices"
	"strings"
)

// mayShowFile reports whether a program that is no file viewer has been asked to
// act as one. It errs towards yes, which only costs a saving.
func mayShowFile(label Label, name string, args []string) bool {
	has := func(test func(string) bool) bool { return slices.ContainsFunc(args, test) }
	runsViewer := func(arg string) bool {
		for word := range strings.FieldsSeq(arg) {
			if programs[programName(word)] == loud(ShellFileView) {
				return true
			}
		}
		return false
	}
	switch label.Category() {
	case ShellGit: // or prints source lines without a diff's own prefixes
		return hasAny(args[:min(len(args), 5)], "cat", "cat-file", "blame", "annotate", "range-diff") || name == "jj" && hasAny(args, "file") ||
			hasAny(args, "--graph") && hasAny(args, "-p", "--patch") ||
			has(func(a string) bool {
				return strings.HasPrefix(a, "--word-diff") || strings.HasPrefix(a, "--color-words")
			})
	case ShellGH:
		return has(func(a string) bool { return strings.Contains(a, "/contents/") || strings.Contains(a, "/git/blobs/") })
	case ShellHTTP:
		return has(func(a string) bool {
			return strings.Contains(a, "://raw.") || strings.Contains(a, "/raw/") || strings.HasPrefix(a, "file://")
		})
	case ShellRun:
		return has(func(a string) bool { return a == "-e" || a == "eval" || a == "--eval" })
	case ShellContainers, ShellOther:
		// Encoded data that was asked for is to be copied exactly, as a file is.
		return name == "openssl" || name == "gpg" || hasAny(args, "-y", "--side-by-side") && name == "diff" || has(runsViewer)
	case ShellListing, ShellSearch:
		i := slices.IndexFunc(args, func(a string) bool { return strings.HasPrefix(a, "-exec") })
		return i >= 0 && slices.ContainsFunc(args[i:], runsViewer)
	}
	return false
}

// hasFileOperand reports whether a filter is given a file, which it then prints in
// place of its input or beside it.
func hasFileOperand(name string, args []string) bool {
	files := slices.DeleteFunc(slices.Clone(args), func(a string) bool {
		return a == "" || a[0] == '-' || a[0] == '+' || strings.Trim(a, "0123456789") == ""
	})
	switch name {
	case "base64": // what it encodes is as good as one
		return !hasAny(args, "-d", "-D", "--decode")
	case "cat", "head", "tail", "nl", "tac", "bat":
		return len(files) > 0
	case "sed", "awk", "jq", "yq": // the first is a program
		return len(files) > 1 && path.Ext(files[len(files)-1]) != "" && !strings.ContainsAny(files[len(files)-1], " |{(") && files[len(files)-1][0] != '.'
	}
	return false
}
