// Package router shortens a tool's output before a model reads it. The call
// decides which kinds of content to expect, and each kind has its rewrites. The
// commands "compress" and "hook" use it on live output, and a replay on the results
// in a transcript, to measure what it would have saved.
//
// Whatever the input:
//
//   - Output that may be a file comes back byte for byte, and so does a system reminder.
//     Only calls that are known to print something else are rewritten.
//   - The same route and text give the same output.
//   - The output never has more tokens than the input.
//   - A cut takes whole lines or records, and leaves a marker that counts them.
//   - Nothing is cut from what the caller filtered or searched for.
//   - Failures, their locations and a run's last line are never cut.
//   - Time and memory are linear in the input.
//
// A call that may include a file is kept whole, except for what follows a heading that
// the command echoes, as in `cat a.go; echo "== tests =="; go test`.
//
// A call is filtered if it has a search, a filter such as grep, jq or tail, a pipe into
// anything but the likes of cat and tee, an option such as --grep, or tests picked by name.
//
// Log lines are routine only if nothing differs but a time, a duration or an opaque id: a
// UUID, a hash, a random word, the value of a key such as trace_id, or a number joined to a
// word such as "order". An id that most lines share, or that has another length than the
// others, is content.
//
// A cut keeps the odd lines of its run. A line is odd if it has a character outside ASCII,
// or one of $%!?, that is rare in the run, or if nearly all of the run differs only in a
// running number and it differs in more.
package router

import (
	"bytes"
	"sync"

	"session-replay/replay/internal/tokens"
)

// minSize is the size below which an output is not worth a marker.
const minSize = 100

// Router compresses one output after another, reusing its buffers. The zero
// value is ready to use. It is not safe for concurrent use.
type Router struct {
	// Lossless keeps to rewrites that can be undone byte for byte. The one exception is
	// a text that is all JSON, which keeps its tokens and loses the space between them.
	Lossless bool
	// Count returns the tokens in a text. If it is nil, cl100k_base is used. It is
	// given parts of texts, cut between a letter and a space.
	Count func(text []byte) int

	route Route
	out   []byte
	json  jsonWriter
	page  page
	// unescaped holds a string of the output between rewrites.
	unescaped []byte
	cuts      cutState
	// held keeps one rewrite while Hook makes another.
	held []byte
}

// Compress returns text with fewer tokens, or as it is.
func (r *Router) Compress(route Route, text []byte) Output {
	if r.Count == nil {
		counter := sync.OnceValue(tokens.NewCL100K) // much output never needs it
		r.Count = func(text []byte) int { return counter().Count(text) }
	}
	if len(text) >= minSize {
		route = route.refined(text)
		if route.kinds != fileView {
			return choose(text, r.rewrite(route, text, cutState{lossless: r.Lossless}), r.Count)
		}
	}
	return unchanged(text, r.Count)
}

func (r *Router) rewrite(route Route, text []byte, cuts cutState) []byte {
	r.route = route
	r.out = r.out[:0]
	r.cuts = cuts
	r.json.cuts = &r.cuts
	if hasMarker(text) {
		r.out = append(r.out, text...)
		return r.out
	}
	r.page.hasSign = bytes.Contains(text, []byte(folderSign))
	header, body := splitHeader(text)
	// A client puts its reminders last, so all from the first one on stays.
	end := len(body)
	if i := bytes.Index(body, []byte(reminderTag)); i >= 0 {
		end = i
	}
	if route.has(fileView) {
		r.out = append(r.out, header...)
		viewStart, viewEnd := route.viewSpan(body)
		viewStart = min(viewStart, end)
		viewEnd = min(viewEnd, end)
		r.plain(body[:viewStart], true)
		r.out = append(r.out, body[viewStart:viewEnd]...)
		r.plain(body[viewEnd:end], false)
	} else {
		r.header(header)
		r.wrapped(body[:end], hasPrefix(header, "Script "))
	}
	r.out = append(r.out, body[end:]...)
	return r.out
}

const reminderTag = "<system-reminder>"

// hasMarker reports whether a text has anything that reads like a rewrite's own marker.
// It is then left as it is, since a reader could not tell the two apart.
func hasMarker(text []byte) bool {
	return follows(text, "):", " lines", " paths") ||
		follows(text, "]", " times in all", " first appearance", `" omitted`) ||
		contains(text, folderSign+" stands for ")
}

// follows reports whether end comes after one of the words anywhere in a text. Searching for
// the end is quicker than for the words, whose first bytes are common.
func follows(text []byte, end string, words ...string) bool {
	for part := range bytes.SplitAfterSeq(text, []byte(end)) {
		if before, found := bytes.CutSuffix(part, []byte(end)); found && hasSuffix(before, words...) {
			return true
		}
	}
	return false
}

// plain appends a part of the output that is in no wrapper. IsStart is set if no other
// part comes before it.
func (r *Router) plain(text []byte, isStart bool) {
	if len(text) == 0 {
		return
	}
	lossless := r.cuts.lossless || r.route.has(filtered)
	if !r.route.has(sourceLines) {
		r.json.lossy = !lossless
		text = r.json.rewrite(text)
	}
	if r.route.has(prose) {
		r.out = append(r.out, text...)
		return
	}
	r.page.route = r.route
	r.page.inHunk = false
	r.page.inColouredDiff = false
	for first := true; ; first = false {
		var more bool
		text, more = r.page.load(text)
		if !lossless {
			r.page.makeCuts(&r.cuts)
		}
		r.page.fold(first && isStart, first && !more)
		r.out = r.page.appendTo(r.out)
		if !more {
			return
		}
		r.out = append(r.out, '\n')
	}
}

// makeCuts applies the rules that drop something. They come before the folds, as they look
// at lines in their original form.
func (p *page) makeCuts(cuts *cutState) {
	p.cutRedraws()
	if p.cutColours() {
		cuts.acted = true
	}
	p.findMessages()
	p.cutEcho()
	p.cutBlobs()
	p.cutGitBoilerplate()
	p.cutChecksums()
	p.cutProgress()
	p.cutPassingTests()
	p.cutLibraryFrames()
	p.cutRoutineLogs()
	p.noteCuts(cuts)
}

// fold applies the rules that say once what lines have in common. Each can be undone by
// its marker. IsStart is set if the page starts the output, and isWhole if its part has no other.
func (p *page) fold(isStart, isWhole bool) {
	p.foldRepeats(isStart)
	p.groupHits()
	p.groupPaths()
	p.factorPrefixes()
	if isWhole {
		p.abbreviateFolder()
	}
}
