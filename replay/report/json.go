package report

import (
	"encoding/json"
	"io"
	"strconv"
	"time"

	"session-replay/replay"
)

func indented(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder
}

// Summary writes the summary in its published format.
func Summary(w io.Writer, s replay.Summary) error { return indented(w).Encode(s) }

type percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
}

// JSON writes all that Text shows: the summary, and latencies in milliseconds.
// Unlike the summary alone, it differs from run to run.
func JSON(w io.Writer, s replay.Summary, latency []replay.Latency) error {
	view := struct {
		replay.Summary
		Latency map[string]percentiles `json:"latency_ms,omitempty"`
	}{s, map[string]percentiles{}}
	for i, l := range latency {
		name := strconv.Itoa(i)
		if i == 0 {
			name = "router"
		}
		if l.P95 > 0 {
			view.Latency[name] = percentiles{float64(l.P50) / float64(time.Millisecond), float64(l.P95) / float64(time.Millisecond)}
		}
	}
	return indented(w).Encode(view)
}
