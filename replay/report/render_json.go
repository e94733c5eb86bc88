package report

import (
	"io"

	"session-replay/replay/summary"
)

// writeJSON writes one object with the fields of every section. At most one section
// of a JSON report has a table, which becomes "rows".
func writeJSON(w io.Writer, contents []content) error {
	var object summary.Object
	for _, c := range contents {
		object = append(object, c.fields...)
		if len(c.columns) > 0 {
			object.Add("rows", jsonRows(c.forPrograms()))
		}
	}
	return WriteJSON(w, object)
}

func jsonRows(t table) []summary.Object {
	objects := make([]summary.Object, len(t.rows))
	for i, r := range t.rows {
		for j, c := range r.cells {
			addJSONCell(&objects[i], t.columns[j].key, c)
		}
	}
	return objects
}

func addJSONCell(object *summary.Object, key string, c cell) {
	switch c.kind {
	case textValue:
		object.Add(key, c.text)
	case integerValue:
		object.Add(key, c.integer)
	case fixedValue:
		object.Add(key, summary.Dollars(c.number))
	case floatValue:
		object.Add(key, c.number)
	}
}
