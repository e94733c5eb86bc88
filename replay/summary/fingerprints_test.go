package summary

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const (
	hour = int64(time.Hour / time.Microsecond)
	day  = 24 * hour
)

// transcripts makes up count of them, within 30 days. Each has length requests, about a minute apart.
func transcripts(random *rand.Rand, count, length int) [][]Sighting {
	all := make([][]Sighting, count)
	for i := range all {
		at := day + random.Int64N(30*day)
		for range length {
			at += 1 + random.Int64N(hour/30)
			all[i] = append(all[i], Sighting{Hash: random.Uint64(), Rank: random.Uint64(), At: at})
		}
	}
	return all
}

// sampled returns a summary of the requests from since up to until.
func sampled(all [][]Sighting, since, until int64) Summary {
	var sampler Sampler
	var s Summary
	for _, requests := range all {
		kept := slices.DeleteFunc(slices.Clone(requests), func(r Sighting) bool { return r.At < since || r.At >= until })
		s.Requests += int64(len(kept))
		sampler.AddTranscript(kept)
	}
	s.Fingerprints = sampler.Fingerprints()
	return s
}

func sampledWhole(all [][]Sighting) Summary { return sampled(all, 0, 1000*day) }

func overlap(summaries ...Summary) bool {
	_, found := findOverlap(summaries)
	return found
}

func TestASmallSummaryIsFoundInOneAThousandTimesLarger(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	large := transcripts(random, 100, 1000)
	whole := sampledWhole(large)
	t.Logf("%d requests have %d fingerprints", whole.Requests, len(whole.Fingerprints.Requests))
	if count := len(whole.Fingerprints.Requests); count > 2000 {
		t.Errorf("%d fingerprints are not short", count)
	}
	for trial := range 500 {
		shared := large[random.IntN(len(large))]
		own := transcripts(random, 1, 98)
		start := shared[random.IntN(len(shared))].At - random.Int64N(4*hour)
		midnight := (shared[random.IntN(len(shared))].At/day*96 - random.Int64N(96)) * hour / 4
		if midnight+day <= shared[0].At {
			midnight += day
		}
		for name, small := range map[string]Summary{
			"2%, at a transcript's start": sampledWhole(append(own, shared[:2])),
			"2%, at a transcript's end":   sampledWhole(append(own, shared[998:])),
			"a day of any time zone":      sampled([][]Sighting{shared}, midnight, midnight+day),
			"any four hours":              sampled([][]Sighting{shared}, start, start+4*hour),
		} {
			if !overlap(whole, small) {
				t.Errorf("trial %d missed %s", trial, name)
			}
		}
	}
}

func TestOneSharedRequestIsFoundWhereOneSummaryEndsAndTheOtherBegins(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	all := transcripts(random, 10, 1000)
	for trial := range 300 {
		shared := random.IntN(len(all))
		first := random.IntN(900)
		since, until := all[shared][first].At, all[shared][first+trial%30].At+1
		if !overlap(sampled(all, 0, until), sampled(all[shared:], since, 1000*day)) {
			t.Errorf("trial %d missed %d requests", trial, 1+trial%30)
		}
		if overlap(sampled(all, 0, since), sampled(all, since, 1000*day)) {
			t.Errorf("trial %d: neighbours overlap", trial)
		}
	}
}

// No filter shares requests that are scattered, so only the sample can find them.
func TestTwoPercentOfScatteredRequests(t *testing.T) {
	t.Parallel()
	const trials, size = 200, 2000
	for times, leastFound := range map[int]int{1: trials, 10: trials / 2} {
		random := rand.New(rand.NewPCG(3, uint64(times)))
		large := transcripts(random, times, size)
		whole := sampledWhole(large)
		found := 0
		for range trials {
			small := transcripts(random, 1, size)
			for range size / 50 {
				copied := large[random.IntN(times)][random.IntN(size)]
				r := &small[0][random.IntN(size)]
				r.Hash, r.Rank = copied.Hash, copied.Rank
			}
			if overlap(whole, sampledWhole(small)) {
				found++
			}
		}
		t.Logf("in a summary %d times as large: found %d of %d", times, found, trials)
		if found < leastFound {
			t.Errorf("in a summary %d times as large: found %d, want %d", times, found, leastFound)
		}
	}
}

func TestAThousandSummariesRaiseNoAlarmAndEachIsFoundInTheirSum(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(4, 4))
	team := make([]Summary, 1000)
	for i := range team {
		// The first ones have a single request.
		team[i] = sampledWhole(transcripts(random, 1+i/100, 1+i/10))
	}
	if overlap(team...) {
		t.Error("a false alarm")
	}
	halves := []Summary{{Fingerprints: sumOfFingerprints(team[:500])}, {Fingerprints: sumOfFingerprints(team[500:])}}
	sum := Summary{Requests: 1, Fingerprints: sumOfFingerprints(halves)}
	if overlap(halves...) || !sum.LacksFingerprints() {
		t.Error("the halves overlap, or their sum does not say that it has dropped fingerprints")
	}
	for _, part := range []Summary{team[0], team[1], team[2], team[999], halves[0]} {
		if !overlap(sum, part) {
			t.Error("a part was not found in the sum")
		}
	}

	// Indented, and with every number a float, it is still short enough to read and the same.
	text, _ := json.Marshal(sum.Fingerprints)
	var asFloats map[string][]float64
	_ = json.Unmarshal(text, &asFloats)
	rewritten, _ := json.MarshalIndent(asFloats, "    ", "    ")
	if again, _ := json.Marshal(map[string][]float64{"requests": asFloats["requests"]}); !bytes.HasPrefix(text, again[:len(again)-1]) {
		t.Error("fingerprints do not survive as floats")
	}
	if len(rewritten) > 3<<20 {
		t.Errorf("the sum's fingerprints take %d bytes", len(rewritten))
	}
}
