package summary

import (
	"cmp"
	"slices"
	"time"
)

// Fingerprint is a hash. It is no figure: it is neither added nor scaled.
type Fingerprint int64

// fingerprintBits is as many as survive a JSON tool that keeps its numbers as floats. Among a thousand
// summaries with a thousand fingerprints each, the chance of any false alarm is 1 in 18,000.
const fingerprintBits = 53

// Fingerprints let Merge recognise requests that two summaries share. The lists are sorted
// by value, so their order tells nothing.
type Fingerprints struct {
	// Requests are those that a Sampler chose. A sum has those of all its parts, up to mostFingerprints.
	Requests []Fingerprint `json:"requests"`
	// Parts has one fingerprint of each summary in a sum. It is never cut, so a sum of any
	// size is recognised beside any of its parts.
	Parts []Fingerprint `json:"parts,omitzero"`
	// A run's total names no requests, so it is recognised by a hash of its session's id. Totals has
	// the sessions that are known by totals alone, and Sessions those with single requests. Only
	// a match of one list with the other is an overlap, since dates may split a session.
	Totals   []Fingerprint `json:"totals,omitzero"`
	Sessions []Fingerprint `json:"sessions,omitzero"`
}

const (
	// sampleSize is such that an overlap of 2% is missed once in 30,000 times, between
	// summaries of equal size. If one is ten times larger, 2% of the smaller is missed one time in three.
	sampleSize = 512
	// slotLength divides a day, and is shorter than the five hours of a subscription's block.
	slotLength = 4 * time.Hour
	// mostFingerprints keeps a sum within the size that Read accepts.
	mostFingerprints = 100_000
)

// Sighting is one counted request, as a Sampler needs it.
type Sighting struct {
	// Hash and Rank are independent hashes of the request's identity. Only Hash is published.
	// If it also decided the choice, the samples of large summaries would crowd into the
	// lowest values, and collide there.
	Hash, Rank uint64
	// At is in microseconds since some midnight in UTC, or zero if it is not known.
	At int64
}

func (s Sighting) fingerprint() Fingerprint { return fingerprintOf(s.Hash) }

func fingerprintOf(hash uint64) Fingerprint {
	return Fingerprint(hash >> (64 - fingerprintBits))
}

func (s Sighting) slot() int64 { return s.At / slotLength.Microseconds() }

// Sampler chooses the requests whose fingerprints a summary keeps, such that two runs which
// know nothing of each other choose at least one of the requests that they share.
//
// Filters keep whole transcripts or stretches of time, so what two runs share of a transcript
// is one stretch of it. Time is cut into fixed slots, and three kinds of request are chosen:
//
//   - Each transcript's first and last request in each slot. Both runs choose one of these if
//     the stretch reaches the edge of a slot or an end of the transcript.
//   - In the run's first slot, each request that ranks lower than all before it in its transcript,
//     and in the last slot, than all after it. Both choose the lowest of a stretch within one
//     slot, if one run ends there and the other begins.
//   - The sampleSize lowest ranks of all, for an overlap of any other shape.
//
// The zero value is ready to use. The order of the transcripts does not matter.
type Sampler struct {
	ends             []Fingerprint
	opening, closing edge
	// lowest holds the sampleSize lowest ranks so far, among others. If ceiling is set, no
	// rank above it can be one of them.
	lowest  []Sighting
	ceiling uint64

	totals, sessions []Fingerprint
}

// edge is what has been chosen in the earliest or the latest slot so far.
type edge struct {
	slot   int64
	chosen []Fingerprint
}

// AddTranscript takes the counted requests that one session has in one transcript. It reorders them.
func (s *Sampler) AddTranscript(requests []Sighting) {
	slices.SortStableFunc(requests, func(a, b Sighting) int { return cmp.Compare(a.At, b.At) })
	for _, r := range requests {
		s.offer(r)
	}
	for len(requests) > 0 {
		length := 1
		for length < len(requests) && requests[length].slot() == requests[0].slot() {
			length++
		}
		s.addSlot(requests[:length])
		requests = requests[length:]
	}
}

// AddSession takes the hash of a counted session of which single requests are known.
func (s *Sampler) AddSession(hash uint64) { s.sessions = append(s.sessions, fingerprintOf(hash)) }

// AddTotal takes the hash of a counted session of which only totals are known.
func (s *Sampler) AddTotal(hash uint64) { s.totals = append(s.totals, fingerprintOf(hash)) }

func (s *Sampler) addSlot(requests []Sighting) {
	first, last := requests[0], requests[len(requests)-1]
	s.ends = append(s.ends, first.fingerprint(), last.fingerprint())
	if first.At == 0 {
		return
	}
	slot := first.slot()
	if s.opening.chosen == nil || slot <= s.opening.slot {
		s.opening.add(slot, requests)
	}
	if s.closing.chosen == nil || slot >= s.closing.slot {
		slices.Reverse(requests)
		s.closing.add(slot, requests)
	}
}

// add chooses each request that ranks lower than all before it, and forgets any other slot.
func (e *edge) add(slot int64, requests []Sighting) {
	if slot != e.slot {
		*e = edge{slot: slot}
	}
	lowest := requests[0].Rank
	for _, r := range requests {
		if r.Rank <= lowest {
			lowest = r.Rank
			e.chosen = append(e.chosen, r.fingerprint())
		}
	}
}

func (s *Sampler) offer(r Sighting) {
	if s.ceiling != 0 && r.Rank > s.ceiling {
		return
	}
	s.lowest = append(s.lowest, r)
	if len(s.lowest) == 2*sampleSize {
		s.keepLowest()
	}
}

func (s *Sampler) keepLowest() {
	if len(s.lowest) > sampleSize {
		slices.SortFunc(s.lowest, func(a, b Sighting) int { return cmp.Compare(a.Rank, b.Rank) })
		s.lowest = s.lowest[:sampleSize]
		s.ceiling = s.lowest[sampleSize-1].Rank
	}
}

// Fingerprints returns those of the chosen requests, or nil if there was no request.
func (s *Sampler) Fingerprints() *Fingerprints {
	s.keepLowest()
	chosen := slices.Concat(s.ends, s.opening.chosen, s.closing.chosen)
	for _, r := range s.lowest {
		chosen = append(chosen, r.fingerprint())
	}
	return Fingerprints{Requests: chosen, Totals: s.totals, Sessions: s.sessions}.stored()
}

// stored sorts the lists, and cuts them to mostFingerprints in all. It returns nil without requests.
func (f Fingerprints) stored() *Fingerprints {
	if len(f.Requests) == 0 {
		return nil
	}
	room := mostFingerprints
	for _, list := range []*[]Fingerprint{&f.Requests, &f.Totals, &f.Sessions} {
		sorted := sortedOnce(*list)
		*list = sorted[:min(len(sorted), room)]
		room -= len(*list)
	}
	f.Parts = sortedOnce(f.Parts)
	return &f
}

// fingerprints returns empty lists for a summary that has none.
func (s Summary) fingerprints() Fingerprints { return *cmp.Or(s.Fingerprints, &Fingerprints{}) }

// sumOfFingerprints returns the fingerprints of the summaries' sum.
func sumOfFingerprints(summaries []Summary) *Fingerprints {
	var sum Fingerprints
	for _, s := range summaries {
		f := s.fingerprints()
		if len(f.Requests) == 0 {
			continue
		}
		sum.Requests = append(sum.Requests, f.Requests...)
		sum.Totals = append(sum.Totals, f.Totals...)
		sum.Sessions = append(sum.Sessions, f.Sessions...)
		sum.Parts = append(sum.Parts, f.Parts...)
		if len(f.Parts) == 0 {
			sum.Parts = append(sum.Parts, slices.Min(f.Requests))
		}
	}
	return sum.stored()
}

// LacksFingerprints reports whether the summary has requests, and not all the fingerprints that
// it takes to check them for overlap. It is then from an older release, or was made with
// --no-cost, or is so large that some were dropped.
func (s Summary) LacksFingerprints() bool {
	f := s.fingerprints()
	return s.Requests > 0 && (len(f.Requests) == 0 || len(f.Requests)+len(f.Totals)+len(f.Sessions) >= mostFingerprints)
}

// countUnchecked returns how many of the summaries that a sum goes back to could not be checked for overlap.
func countUnchecked(inputs []Summary) int64 {
	var withRequests, count int64
	for _, s := range inputs {
		if s.Requests > 0 {
			withRequests++
		}
	}
	for _, s := range inputs {
		isOlderSum := s.Merged > 1 && s.Costs == InDollars && s.Fingerprints == nil
		if s.LacksFingerprints() && (withRequests > 1 || isOlderSum) {
			count += max(s.Merged, 1)
		} else {
			count += s.Caveats.OverlapUnchecked
		}
	}
	return count
}
