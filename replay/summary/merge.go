package summary

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"session-replay/cost"
)

// Merge adds up summaries, in any order and grouping. If some are found to share requests,
// the error is an Overlap.
// Estimates keep the scales that they were made with. What not all of them have is
// left out, and the notes say so. The inputs are not changed, and may share memory
// with the result.
func Merge(summaries ...Summary) (sum Summary, notes []string, err error) {
	if len(summaries) == 0 {
		return Summary{}, nil, errors.New("there is nothing to merge")
	}
	if overlap, found := findOverlap(summaries); found {
		return Summary{}, nil, overlap
	}
	var m merger
	sum = summaries[0]
	for _, s := range summaries[1:] {
		if s.Tokenizer != sum.Tokenizer {
			return Summary{}, nil, fmt.Errorf("tokens of %v and of %v cannot be added: make all with one --tokenizer", sum.Tokenizer, s.Tokenizer)
		}
		sum = m.add(sum, s)
		if nodeOf(&sum).checkRange() != nil {
			return Summary{}, nil, errors.New("the sum is absurdly large")
		}
	}
	if len(summaries) > 1 {
		sum.deriveRatios(summaries)
	}
	if len(summaries) > 1 && sum.Costs == InDollars {
		sum.Fingerprints = sumOfFingerprints(summaries)
	}
	sum.Caveats.OverlapUnchecked = countUnchecked(summaries)
	m.explainMissing(summaries)
	return sum, sortedOnce(m.notes), nil
}

func sortedOnce[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// merger collects sentences for the user, and the keys that not every summary has.
type merger struct {
	notes, missing []string
	// differing has the keys of the levers that were left out for their settings.
	differing []string
}

func (m *merger) note(sentence string) {
	m.notes = append(m.notes, sentence)
}

func (m *merger) add(a, b Summary) Summary {
	a.Fingerprints = nil // Merge joins those of all the summaries at once.
	b.Fingerprints = nil
	a.Trend = nil // Their periods end at different times.
	b.Trend = nil
	if a.Costs != InDollars || b.Costs != InDollars {
		m.note("costs and usage are left out: shares of different bills (--no-cost) cannot be added")
		a = countsOnly(a)
		b = countsOnly(b)
	}
	m.alignReleases(&a, &b)
	sum, missing := SumFigures(a, b)
	m.missing = append(m.missing, missing...)
	sum.Merged = max(a.Merged, 1) + max(b.Merged, 1)
	sum.Coverage.ActiveDays = max(a.Coverage.ActiveDays, b.Coverage.ActiveDays)
	sum.Lossless = a.Lossless && b.Lossless
	if a.Lossless != b.Lossless {
		m.note("only some were made with --lossless, so the savings are a mix")
	}
	if a.Synthetic != b.Synthetic {
		m.note("some are of generated sessions (--demo), so the sum is labelled as synthetic")
	}
	if len(sum.Compressors) > 0 {
		m.note("compressors have no names here: those with the same number are taken to be the same")
	}
	for name := range sum.WhatIf {
		if strings.HasPrefix(name.String(), "other") {
			m.note("what-ifs are left out for models outside the built-in table, which may not be the same")
			delete(sum.WhatIf, name)
		}
	}
	if sum.Plan != nil {
		sum.Plan.forgetValuesThatDiffer(b.Plan)
	}
	if sum.LeverSettings != nil {
		m.mergeSettings(&sum, *b.LeverSettings)
	}
	return sum
}

func countsOnly(s Summary) Summary {
	s = AsShares(s, 0)
	s.Costs = LeftOut
	s.WhatIf = map[cost.Name]WhatIf{}
	s.Attribution = nil
	s.Thinking = nil
	s.Levers = nil
	s.LeverSettings = nil
	s.Plan = nil
	return s
}

// mergeSettings leaves out the levers that were replayed with other settings than the
// sum's, and sets those settings to zero. A setting of zero is one that a summary lacks.
func (m *merger) mergeSettings(sum *Summary, other LeverSettings) {
	for field, value := range reflect.ValueOf(sum.LeverSettings).Elem().Fields() {
		theirs := reflect.ValueOf(other).FieldByIndex(field.Index)
		var lever Lever
		_ = lever.UnmarshalText([]byte(field.Tag.Get("lever"))) // A test checks the tags.
		_, bothHaveLever := sum.Levers[lever]
		switch {
		case value.Equal(theirs):
		case !bothHaveLever:
			value.SetZero()
		case value.IsZero():
			value.Set(theirs)
		case !theirs.IsZero():
			value.SetZero()
			delete(sum.Levers, lever)
			delete(sum.Levers, Combined)
			flag := "--" + strings.ReplaceAll(strings.TrimSuffix(field.Tag.Get("json"), ",omitzero"), "_", "-")
			m.differing = append(m.differing, "levers."+lever.String(), "levers."+Combined.String())
			m.note("the summaries differ in " + flag + ", so the levers that depend on it are left out")
		}
	}
}

// meanScale weighs the token scales of one model by their requests.
func meanScale(uses []ModelUse) float64 {
	var weighted float64
	var requests int64
	for _, use := range uses {
		weighted += math.Round(use.TokenScale*1e4) * float64(use.Requests)
		requests += use.Requests
	}
	return math.Round(weighted/float64(max(requests, 1))) / 1e4
}

// deriveRatios sets the figures of a sum that cannot be added.
func (s *Summary) deriveRatios(parts []Summary) {
	for name, use := range s.ByModel {
		var uses []ModelUse
		for _, part := range parts {
			uses = append(uses, part.ByModel[name])
		}
		use.TokenScale = meanScale(uses)
		s.ByModel[name] = use
	}
	// A sweep with no window in common has no figure.
	maps.DeleteFunc(s.Levers, func(_ Lever, r LeverResult) bool { return r.Sweep != nil && len(r.Sweep) == 0 })
	s.Levers = withRatios(s.Levers)
}
