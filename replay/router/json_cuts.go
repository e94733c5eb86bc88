package router

import (
	"bytes"
	"fmt"
)

// linkCutter drops the members by which GitHub's API links each object to the same
// endpoints below its own url. Any other link stays, and so do those of any other API,
// where a link may say what state an object is in.
type linkCutter struct {
	// own is the object's url, with its opening quote.
	own member
	cut int
}

func (c *linkCutter) cuts(w *jsonWriter, m member) bool {
	key := w.out[m.key:m.value]
	value := w.out[m.value:m.end]
	if string(key) == `"url":` && hasPrefix(value, `"https://api.github.com/`) {
		c.own = member{value: m.value, end: m.end - 1}
	}
	if c.own.end == 0 || !hasSuffix(key, `_url":`) {
		return false
	}
	rest, isBelow := bytes.CutPrefix(value, w.out[c.own.value:c.own.end])
	if !isBelow || !hasPrefix(rest, "/") || len(bytes.Trim(rest, `abcdefghijklmnopqrstuvwxyz_/"{}?,+.`)) > 0 {
		return false
	}
	c.cut++
	w.cuts.acted = true
	return true
}

// mark adds a member that counts the cut ones.
func (c *linkCutter) mark(w *jsonWriter) {
	if c.cut > 0 {
		m := member{key: len(w.out) + 1}
		w.out = fmt.Appendf(w.out, `,"links below url cut%s":`, w.cuts.note)
		m.value = len(w.out)
		w.out = fmt.Append(w.out, c.cut)
		m.end = len(w.out)
		w.members = append(w.members, m)
	}
}

// cutBlob writes a marker in place of a string that is all base64.
func (w *jsonWriter) cutBlob(text []byte) bool {
	if len(text) < minBlob {
		return false
	}
	encoded := text
	if _, rest, ok := bytes.Cut(text[:100], []byte(";base64,")); ok && hasPrefix(text, "data:") {
		encoded = text[100-len(rest):]
	}
	first, _, _ := bytes.Cut(encoded, []byte(`\n`))
	if !isBase64(first) || !isBase64(bytes.ReplaceAll(encoded, []byte(`\n`), nil)) {
		return false
	}
	w.out = fmt.Appendf(w.out, `"[%d characters of base64 cut%s]"`, len(text), w.cuts.note)
	w.cuts.acted = true
	return true
}
