package router

import "bytes"

// cutLibraryFrames cuts the middle of each run of stack frames that are in a
// runtime or a dependency. The project's own frames stay, and so do both ends of
// a run: where the library was entered, and where it failed.
func (p *page) cutLibraryFrames() {
	if p.route.has(logs | data) {
		p.cutRuns(runCut{record: p.libraryFrame, least: 4, head: 1, tail: 1, marker: "[%d lines of library frames cut]"})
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
		if hasPrefix(m[3:], "java.", "javax.", "jakarta.", "jdk.", "sun.", "org.springframework.", "org.apache.catalina.", "org.apache.coyote.", "org.apache.tomcat.", "org.apache.maven.",
			"org.junit.",
			"org.hibernate.", "org.gradle.", "org.eclipse.", "io.netty.", "reactor.", "kotlin", "System.", "Microsoft.") || inLibrary(m) {
			return 1
		}
	case hasPrefix(m, `File "`): // Python, with the source below it
		if !inLibrary(m) {
			return 0
		}
		n := 1
		for n < 4 && i+n < len(p.lines) && p.lines[i+n].free() && p.lines[i+n].indent > p.lines[i].indent {
			n++
		}
		return n
	case numberEnd(m, ':') > 0 && hasPrefix(next, "at "), // Rust
		hasSuffix(m, ")") && hasPrefix(next, "/") && bytes.Contains(next, []byte(".go:")): // Go
		if inLibrary(next) {
			return 2
		}
	}
	return 0
}

func inLibrary(location []byte) bool {
	for _, folder := range [...]string{
		"node_modules", "node:internal", "site-packages", "dist-packages", "/lib/python3", "/lib/python2", "<frozen ",
		"/rustc/", ".cargo/registry", `.cargo\registry`, "/go/src/runtime/", "/go/src/testing/", "/go/src/net/", "/libexec/src/", "/pkg/mod/",
	} {
		if bytes.Contains(location, []byte(folder)) {
			return true
		}
	}
	return false
}
