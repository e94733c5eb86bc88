package router

import (
	"bytes"
	"path"
	"strconv"
	"strings"
)

// Of a generated file's diff, the first lines are shown but for their checksums,
// and then, for a while, those that name a package or a version.
const (
	keptOfGenerated = 60
	keptOfPackages  = 400
)

// cutGeneratedDiffs shortens the diffs of lock files and other generated files.
func (p *page) cutGeneratedDiffs() {
	p.scan(func(i int) int {
		if !p.opensFile(i) {
			return 0
		}
		name := p.lines[i+1].text
		if hasPrefix(name, "+++ /dev/null") {
			name = p.lines[i].text
		}
		if !isGenerated(string(name[4:])) {
			return 0
		}
		p.keep(p.lines[i : i+2]...)
		end, kept := p.hunksEnd(i+2), 0
		for at := i + 2; at < end; {
			n, size, changed := 0, 0, 0
			for ; at+n < end && !isWorthShowing(p.lines[at+n].text, kept); n++ {
				if size += len(p.lines[at+n].text); hasPrefix(p.lines[at+n].text, "+", "-") {
					changed++
				}
			}
			if size >= minFold {
				p.mark(nil, "[generated lines cut: %d, of which %d changed]", n, changed)
			} else {
				n = max(n, 1)
				kept += n
				p.keep(p.lines[at : at+n]...)
			}
			at += n
		}
		return end - i
	})
}

// hunksEnd returns the end of the hunks that start at line i. It goes by their
// own counts, as other output can follow that looks like more of them, and stops
// where the agent's client has cut the text.
func (p *page) hunksEnd(i int) int {
	for before, after := 0, 0; i < len(p.lines); i++ {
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
			before, after = before-1, after-1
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
	return i+2 < len(p.lines) && hasPrefix(p.lines[i].text, "--- ") && hasPrefix(p.lines[i+1].text, "+++ ") && hasPrefix(p.lines[i+2].text, "@@")
}

func isGenerated(file string) bool {
	switch name := path.Base(strings.TrimSpace(file)); name {
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "packages.lock.json", "Package.resolved":
		return true
	default:
		return hasSuffix([]byte(name), ".lock", ".lockfile", ".min.js", ".min.css", ".js.map", ".css.map", ".lock.hcl",
			".pb.go", ".pb.h", ".pb.cc", "_pb2.py", "_pb2_grpc.py", ".g.dart", ".gen.go", ".gen.ts", "_generated.go", ".generated.ts") ||
			strings.HasPrefix(name, "zz_generated")
	}
}

func isWorthShowing(text []byte, kept int) bool {
	switch {
	case len(text) > 0 && hasPrefix(text[1:], "<<<<<<<", "=======", ">>>>>>>"):
		return true
	case kept >= keptOfPackages || isChecksum(text):
		return false
	}
	return kept < keptOfGenerated || hasSuffix(text, ":", "=") || bytes.Contains(text, []byte("version")) ||
		bytes.Contains(text, []byte("name = ")) || bytes.Contains(text, []byte(`"node_modules/`))
}

func isChecksum(text []byte) bool {
	for _, sign := range [...]string{"sha512-", "sha256", "sha1-", "checksum", "/go.mod h1:", `"zh:`, `resolved": "`, `resolved "`, `source = "registry+`} {
		if bytes.Contains(text, []byte(sign)) {
			return true
		}
	}
	return len(text) > minBlob
}
