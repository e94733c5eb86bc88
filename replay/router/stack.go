package router

import (
	"bytes"
	"regexp"
)

// cutLibraryFrames cuts the middle of each run of stack frames that are in a
// runtime or a dependency. The project's own frames stay, and so do both ends of
// a run: where the library was entered, and where it failed.
func (p *page) cutLibraryFrames() {
	if p.route.has(logs | data) {
		const marker = "[%d lines of library frames cut]"
		p.cutRuns(runCut{record: p.libraryFrame, least: 4, head: 1, tail: 1, keepsOdd: true, marker: marker})
	}
}

// libraryFrame returns the number of lines of the frame at i, if it is a library's.
func (p *page) libraryFrame(i int) int {
	m := p.lines[i].message()
	if len(m) < 8 || m[0] != 'a' && m[0] != 'F' && m[0] != "❯"[0] && !isDigit(m[0]) && m[len(m)-1] != ')' {
		return 0
	}
	var next []byte
	if i+1 < len(p.lines) && p.lines[i+1].free() {
		next = p.lines[i+1].message()
	}
	switch {
	case hasPrefix(m, "at ", "❯ "): // JavaScript, Java and .NET
		if (hasPrefix(m[3:], libraryPackages...) || inLibrary(m)) && callFrame.Match(m) {
			return 1
		}
	case hasPrefix(m, `File "`): // Python, with a line of source below it and marks below that
		if !inLibrary(m) || !pythonFrame.Match(m) {
			return 0
		}
		isBelow := func(n int) bool {
			return i+n < len(p.lines) && p.lines[i+n].free() && p.lines[i+n].indent == p.lines[i].indent+2
		}
		if !isBelow(1) {
			return 1
		}
		if i+2 < len(p.lines) && p.lines[i+2].free() && isUnderline(p.lines[i+2].message()) {
			return 3
		}
		return 2
	case numberEnd(m, ':') > 0 && hasPrefix(next, "at "), // Rust
		hasSuffix(m, ")") && hasPrefix(next, "/") && bytes.Contains(next, []byte(".go:")): // Go
		if inLibrary(next) && frameLocation.Match(next) {
			return 2
		}
	}
	return 0
}

// These match the whole of a frame's line, so that one with anything more on it stays.
var (
	callFrame = regexp.MustCompile(`^(?:at|❯) (?:async |new )?(?:[!-~]+ (?:\[as [\w.]+\] )?)?` +
		`(?:\(?[!-~]+:\d+\)?|[!-~]+\([ -~]*\)(?: ~?\[[!-~]+\])?)$`)
	pythonFrame   = regexp.MustCompile(`^File "[^"]+", line \d+, in [\w<>.]+$`)
	frameLocation = regexp.MustCompile(`^(?:at )?[!-~]+:\d+(?: \+0x[0-9a-f]+)?$`)
)

// libraryPackages start the names in the runtimes and frameworks of Java and .NET.
var libraryPackages = []string{
	"java.", "javax.", "jakarta.", "jdk.", "sun.", "kotlin.", "kotlinx.", "io.netty.", "reactor.", "System.", "Microsoft.",
	"org.springframework.", "org.apache.catalina.", "org.apache.coyote.", "org.apache.tomcat.", "org.apache.maven.",
	"org.junit.", "org.hibernate.", "org.gradle.", "org.eclipse.",
}

// isUnderline reports whether a line only points at a part of the one above it.
func isUnderline(message []byte) bool { return len(message) > 0 && len(bytes.Trim(message, "^~")) == 0 }

func inLibrary(location []byte) bool {
	return contains(location,
		"node_modules/", `node_modules\`, "node:internal", "site-packages/", `site-packages\`, "dist-packages/",
		"/lib/python3", "/lib/python2", "<frozen ",
		"/rustc/", ".cargo/registry", `.cargo\registry`, "/go/src/runtime/", "/go/src/testing/", "/go/src/net/",
		"/libexec/src/", "/pkg/mod/",
	)
}
