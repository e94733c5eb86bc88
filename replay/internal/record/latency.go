package record

import (
	"slices"
	"time"

	"session-replay/replay/compressor"
)

// nanoseconds is a duration in half the memory, since one is kept for each distinct result.
type nanoseconds float32

// latencies returns the router's and then each compressor's, without the calls that failed.
func (s *sharedState) latencies() []compressor.Latency {
	times := make([][]nanoseconds, 1+len(s.in.Compressors))
	times[0] = s.sizes.times
	for key, run := range s.runs.known {
		if !run.Failed {
			times[key.compressor] = append(times[key.compressor], nanoseconds(run.took))
		}
	}
	if len(times[0]) == 0 {
		return nil
	}
	var all []compressor.Latency
	for _, own := range times {
		all = append(all, latencyOf(own))
	}
	return all
}

// latencyOf sorts the times.
func latencyOf(times []nanoseconds) compressor.Latency {
	if len(times) == 0 {
		return compressor.Latency{}
	}
	slices.Sort(times)
	percentile := func(p int) time.Duration { return time.Duration(times[(len(times)*p+99)/100-1]) }
	return compressor.Latency{P50: percentile(50), P95: percentile(95)}
}
