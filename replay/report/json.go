package report

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"session-replay/replay"
	"session-replay/replay/internal/layout"
)

// Summary writes the summary in its published format.
func Summary(w io.Writer, s replay.Summary) error { return layout.WriteJSON(w, s) }

type percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
}

// JSON writes the view, with the summary and the latencies in milliseconds. Unlike
// the summary alone, it differs from run to run.
func (r Report) JSON(w io.Writer) error {
	view, err := json.Marshal(r.View)
	if err != nil {
		return err
	}
	return r.withSummary(w, view)
}

// LeversJSON is JSON with the ranking of LeversCSV in place of the view.
func (r Report) LeversJSON(w io.Writer) error {
	_, records := r.leverRecords()
	var rows []string
	for _, record := range records {
		row := `{"key":"` + record.cells[0] + `"`
		for i := 1; i < len(record.cells); i++ {
			if record.cells[i] != "" {
				row += `,"` + record.names[i] + `":` + record.cells[i]
			}
		}
		rows = append(rows, row+"}")
	}
	return r.withSummary(w, []byte(`{"by":"lever","rows":[`+strings.Join(rows, ",")+"]}"))
}

func (r Report) withSummary(w io.Writer, view []byte) error {
	rest := struct {
		Latency map[string]percentiles `json:"latency_ms,omitempty"`
		Summary replay.Summary         `json:"summary"`
	}{map[string]percentiles{}, r.Summary}
	for i, l := range r.Latency {
		name := strconv.Itoa(i)
		if i == 0 {
			name = "router"
		}
		if l.P95 > 0 {
			rest.Latency[name] = percentiles{float64(l.P50) / float64(time.Millisecond), float64(l.P95) / float64(time.Millisecond)}
		}
	}
	more, err := json.Marshal(rest)
	if err != nil {
		return err
	}
	view[len(view)-1] = ',' // the two objects become one
	return layout.WriteJSON(w, json.RawMessage(append(view, more[1:]...)))
}
