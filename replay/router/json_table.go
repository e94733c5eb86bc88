package router

import (
	"bytes"
	"slices"
)

const (
	columnsKey = `{"columns":[`
	// minRows is the shortest run of objects that a table shortens.
	minRows = 3
)

// readsLikeTable reports whether a text has the keys of a table of its own. It is
// then left as it is, since a reader could not tell the two apart.
func readsLikeTable(text []byte) bool {
	return contains(text, `"columns"`) && contains(text, `"rows"`, `"lines"`)
}

// member is where an object's key and its value start in the output, and where
// the value ends.
type member struct{ key, value, end int }

// objectRun is the objects last written, which all have the same keys. Their
// members are on the stack from base on.
type objectRun struct {
	base, rows, columns int
	start, end          int
	separator           byte
}

// extend takes in the element that was just written from start on, whose members
// are on the stack from first on. An object that reports a failure stays whole.
func (w *jsonWriter) extend(run *objectRun, start, first int, separator byte, isObject bool) {
	row := w.members[first:]
	isRow := isObject && len(row) > 0 && !w.failed(row)
	follows := run.rows == 1 || run.rows > 1 && separator == run.separator
	if isRow && follows && w.sameKeys(w.members[run.base:run.base+run.columns], row) {
		run.rows++
		run.end = len(w.out)
		run.separator = separator
		return
	}
	shift := w.tabulate(run)
	*run = objectRun{base: run.base}
	w.members = w.members[:run.base]
	if isRow {
		for _, m := range row {
			w.members = append(w.members, member{key: m.key + shift, value: m.value + shift, end: m.end + shift})
		}
		run.rows = 1
		run.columns = len(row)
		run.start = start + shift
		run.end = len(w.out)
	}
}

// failed reports whether one of an object's short texts, such as a status,
// reports a failure.
func (w *jsonWriter) failed(row []member) bool {
	for _, m := range row {
		if value := w.out[m.value:m.end]; len(value) <= 24 && value[0] == '"' && reportsFailure(value) {
			return true
		}
	}
	return false
}

func (w *jsonWriter) sameKeys(a, b []member) bool {
	return slices.EqualFunc(a, b, func(a, b member) bool { return bytes.Equal(w.out[a.key:a.value], w.out[b.key:b.value]) })
}

// tabulate replaces a run by one object of columns and rows, or of columns and
// lines if each object had a line. It returns how far that moved what follows.
func (w *jsonWriter) tabulate(run *objectRun) int {
	if run.rows < minRows {
		return 0
	}
	members := w.members[run.base:][:run.rows*run.columns]
	t := append(w.table[:0], columnsKey...)
	for _, m := range members[:run.columns] {
		t = append(append(t, w.out[m.key:m.value-1]...), ',')
	}
	t = t[:len(t)-1]
	if run.separator == '\n' {
		t = append(t, `],"lines":[[`...)
	} else {
		t = append(t, `],"rows":[[`...)
	}
	for i, m := range members {
		if i > 0 && i%run.columns == 0 {
			t = append(t[:len(t)-1], "],["...)
		}
		t = append(append(t, w.out[m.value:m.end]...), ',')
	}
	t = append(t[:len(t)-1], "]]}"...)
	shift := len(t) - (run.end - run.start)
	w.table = t
	if shift >= 0 {
		return 0
	}
	w.table = append(t, w.out[run.end:]...)
	w.out = append(w.out[:run.start], w.table...)
	return shift
}
