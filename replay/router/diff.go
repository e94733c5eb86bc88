package router

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// cutGitBoilerplate cuts what git prints around its facts. A diff keeps the
// header of a plain unified diff, which still applies.
func (p *page) cutGitBoilerplate() {
	if !p.route.has(patches) {
		return
	}
	starts := func(i int, prefix string) bool {
		return i >= 0 && i < len(p.lines) && hasPrefix(p.lines[i].text, prefix)
	}
	// The index line of a link stays, since only its mode says that it is one.
	isPlainIndex := func(i int) bool {
		return starts(i, "index ") && starts(i+1, "--- ") && starts(i+2, "+++ ") && !hasSuffix(p.lines[i].text, " 120000")
	}
	p.sweep("[%d diff --git and index lines cut]", func(i int) bool {
		if text := p.lines[i].text; len(text) == 0 || text[0] != 'i' && text[0] != 'd' {
			return false
		}
		return isPlainIndex(i) || starts(i, "diff --git ") && isPlainIndex(i+1)
	})
	p.sweep("[%d lines of git's usage hints cut]", func(i int) bool {
		hint, ok := bytes.CutPrefix(p.lines[i].text, []byte(`  (use "git `))
		return ok && hasPrefix(hint, `add <file>..." to update`, `add <file>..." to include`,
			`add/rm <file>..." to update`, "restore ", "checkout -- ", `push"`, `pull" to update`)
	})
	var author []byte
	p.sweep("[%d Author lines cut, each the same as the last one shown]", func(i int) bool {
		if !starts(i, "Author: ") || !starts(i+1, "Date: ") {
			return false
		}
		same := bytes.Equal(author, p.lines[i].text)
		author = p.lines[i].text
		return same
	})
}

// cutChecksums cuts checksums from the diffs of lock files. Names, versions and
// addresses stay, and so does a change that consists of checksums alone.
func (p *page) cutChecksums() {
	p.scan(func(i int) int {
		if !p.opensFile(i) {
			return 0
		}
		name := p.lines[i+1].text
		if hasPrefix(name, "+++ /dev/null") {
			name = p.lines[i].text
		}
		if !isLockFile(string(name[4:])) {
			return 0
		}
		end := p.hunksEnd(i + 2)
		p.keep(p.lines[i : i+2]...)
		for rest := p.lines[i+2 : end]; len(rest) > 0; {
			// A block is the lines that one change removes, those that it adds, or its context.
			n := 1
			for n < len(rest) && rest[n].text[0] == rest[0].text[0] {
				n++
			}
			p.cutChecksumsOfBlock(rest[:n])
			rest = rest[n:]
		}
		return end - i
	})
}

func (p *page) cutChecksumsOfBlock(block []line) {
	isChanged := hasPrefix(block[0].text, "+", "-")
	if isChanged && !slices.ContainsFunc(block, func(l line) bool { return !isChecksum(l.text) }) {
		p.keep(block...)
		return
	}
	const marker = "[checksum lines cut: %d]"
	from := 0
	for i, l := range block {
		if isChecksum(l.text) || i > 0 && repeatsModule(l.text, block[i-1].text) {
			continue
		}
		p.cut(block[from:i], marker)
		p.keep(l)
		from = i + 1
	}
	p.cut(block[from:], marker)
}

// hunksEnd returns the end of the hunks that start at line i. It goes by their
// own counts, as other output can follow that looks like more of them, and stops
// where the agent's client has cut the text.
func (p *page) hunksEnd(i int) int {
	before, after := 0, 0 // the lines that the hunk has left, on each side
	for ; i < len(p.lines); i++ {
		switch text := p.lines[i].text; {
		case bytes.Contains(text, []byte(truncated)):
			return i
		case hasPrefix(text, `\`):
		case before <= 0 && after <= 0:
			fields := bytes.Fields(text[:min(len(text), 64)])
			if len(fields) < 3 || string(fields[0]) != "@@" {
				return i
			}
			before, after = spanLength(fields[1]), spanLength(fields[2])
		case hasPrefix(text, "-"):
			before--
		case hasPrefix(text, "+"):
			after--
		case hasPrefix(text, " "):
			before--
			after--
		default:
			return i
		}
	}
	return i
}

// spanLength reads the 7 of -12,7.
func spanLength(span []byte) int {
	_, length, found := bytes.Cut(span, []byte(","))
	if !found {
		return 1
	}
	n, _ := strconv.Atoi(string(length))
	return n
}

// opensFile reports whether a file's header starts at line i.
func (p *page) opensFile(i int) bool {
	return i+2 < len(p.lines) && hasPrefix(p.lines[i].text, "--- ") &&
		hasPrefix(p.lines[i+1].text, "+++ ") && hasPrefix(p.lines[i+2].text, "@@")
}

func isLockFile(file string) bool {
	name := path.Base(strings.TrimSpace(file))
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "packages.lock.json":
		return true
	}
	return hasSuffix([]byte(name), ".lock", ".lockfile", ".lock.hcl")
}

// checksumLine matches a line of a diff that has a checksum, its key and nothing else.
var checksumLine = regexp.MustCompile(`^[-+ ]\s*(?:resolution: \{)?"?(?:(?:integrity|checksum|contentHash|hash)"?[ :=]+"?)?` +
	`(?:sha\d+[-:]|zh:|h1:|\w+/)?[A-Za-z0-9+/]{27,}=*["},\r]*$`)

func isChecksum(text []byte) bool {
	return contains(text, "integrity", "checksum", "ash", `"zh:`, `"sha256:`) && checksumLine.Match(text)
}

// repeatsModule reports whether a line of go.sum is the second checksum of the module
// and version on the line before it.
func repeatsModule(text, previous []byte) bool {
	module, sum, found := bytes.Cut(text, []byte("/go.mod h1:"))
	return found && hasSuffix(sum, "=") && bytes.HasPrefix(previous, module) && hasPrefix(previous[len(module):], " h1:")
}
