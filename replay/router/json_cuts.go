package router

import (
	"bytes"
	"fmt"
)

// linkCutter drops the members by which a REST API links an object to its other
// endpoints. The first stays, to show how they are formed, and so does each
// link to a page or a download.
type linkCutter struct{ seen, cut int }

func (c *linkCutter) cuts(w *jsonWriter, m member) bool {
	key, value := w.out[m.key:m.value], w.out[m.value:m.end]
	if !hasSuffix(key, `_url":`) || !hasPrefix(value, `"https://api.`) || bytes.Contains(key, []byte("download")) {
		return false
	}
	if c.seen++; c.seen > 1 {
		c.cut++
	}
	return c.seen > 1
}

// mark adds a member that counts the cut ones.
func (c *linkCutter) mark(w *jsonWriter) {
	if c.cut > 0 {
		m := member{key: len(w.out) + 1}
		w.out = append(w.out, `,"API links cut":`...)
		m.value = len(w.out)
		w.out = fmt.Append(w.out, c.cut)
		m.end = len(w.out)
		w.members = append(w.members, m)
	}
}

// note counts them where the object breaks off.
func (c *linkCutter) note(w *jsonWriter) {
	if c.cut > 0 {
		w.out = fmt.Appendf(w.out, "[%d API links cut]", c.cut)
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
	w.out = fmt.Appendf(w.out, `"[%d characters of base64 cut]"`, len(text))
	return true
}
