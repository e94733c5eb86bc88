package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"session-replay/replay/summary"
)

// writeCSV writes a line of keys, and then the rows. A CSV report has one section.
func writeCSV(w io.Writer, contents []content) error {
	var lines [][]string
	for _, c := range contents {
		t := c.forPrograms()
		var keys []string
		for _, column := range t.columns {
			keys = append(keys, column.key)
		}
		lines = append(lines, keys)
		for _, r := range t.rows {
			var fields []string
			for _, cell := range r.cells {
				fields = append(fields, csvField(cell))
			}
			lines = append(lines, fields)
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}

func csvField(c cell) string {
	switch c.kind {
	case textValue:
		return escapeFormula(c.text)
	case integerValue:
		return strconv.FormatInt(c.integer, 10)
	case fixedValue, floatValue:
		text, _ := summary.Dollars(c.number).MarshalJSON() // it never fails
		return string(text)
	}
	return ""
}

// escapeFormula keeps a spreadsheet from taking a name for a formula.
func escapeFormula(text string) string {
	start := strings.TrimLeft(text, " ")
	if start != "" && strings.ContainsAny(start[:1], "=+-@") {
		return "'" + text
	}
	return text
}
