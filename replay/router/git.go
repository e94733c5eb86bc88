package router

import (
	"bytes"
	"path"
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
	p.sweep("[%d diff --git and index lines cut]", func(i int) bool {
		return starts(i, "diff --git ") && starts(i+1, "index ") && starts(i+2, "--- ") ||
			starts(i, "index ") && starts(i+1, "--- ") && starts(i+2, "+++ ")
	})
	p.sweep("[%d lines of git's usage hints cut]", func(i int) bool {
		hint, ok := bytes.CutPrefix(p.lines[i].text, []byte(`  (use "git `))
		return ok && hasPrefix(hint, `add <file>..." to update`, `add <file>..." to include`, "add/rm <file>...\" to update", "restore ", "checkout -- ", "push\"", "pull\" to update")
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

// keptOfGenerated is how many lines of a generated file's diff are shown.
const keptOfGenerated = 60

// cutGeneratedDiffs cuts, from the diff of a lock file or another generated file,
// the checksums and all that follows its first lines.
func (p *page) cutGeneratedDiffs() {
	generated, kept := false, 0
	p.scan(func(i int) int {
		l := p.lines[i]
		if p.opensFile(i) {
			name := p.lines[i+1].text
			if hasPrefix(name, "+++ /dev/null") {
				name = l.text
			}
			generated, kept = isGenerated(string(name[4:])), 0
			p.keep(p.lines[i : i+2]...)
			return 2
		}
		if generated = generated && l.source; !generated {
			return 0
		}
		n, size, added, removed := 0, 0, 0, 0
		for ; i+n < len(p.lines)-1 && p.lines[i+n].source && !p.opensFile(i+n); n++ {
			text := p.lines[i+n].text
			// Past a cut that the agent's client made, the lines may be another file's.
			if bytes.Contains(text, []byte(truncated)) {
				generated = false
				break
			}
			if kept < keptOfGenerated && !isChecksum(text) {
				break
			}
			if size += len(text); hasPrefix(text, "+") {
				added++
			} else if hasPrefix(text, "-") {
				removed++
			}
		}
		if size < minFold {
			n = max(n, 1)
			kept += n
			p.keep(p.lines[i : i+n]...)
			return n
		}
		p.mark(nil, "[%d generated lines cut: +%d -%d]", n, added, removed)
		return n
	})
}

// opensFile reports whether a file's header starts at line i.
func (p *page) opensFile(i int) bool {
	return i+2 < len(p.lines) && hasPrefix(p.lines[i].text, "--- ") && hasPrefix(p.lines[i+1].text, "+++ ") && hasPrefix(p.lines[i+2].text, "@@")
}

func isGenerated(file string) bool {
	switch name := path.Base(strings.TrimSpace(file)); name {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "packages.lock.json", "Package.resolved":
		return true
	default:
		return hasSuffix([]byte(name), ".lock", ".lockfile", ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", ".g.dart")
	}
}

func isChecksum(text []byte) bool {
	for _, sign := range [...]string{"sha512-", "sha256", "sha1-", "checksum", " h1:", `resolved": "`, `resolved "`, `source = "registry+`} {
		if bytes.Contains(text, []byte(sign)) {
			return true
		}
	}
	return len(text) > minBlob
}
