package summary

import (
	"maps"
	"strings"
	"testing"
)

func TestAnOlderSummaryLumpsTheSumsSources(t *testing.T) {
	t.Parallel()
	older := Summary{Attribution: map[Source]Dollars{Output: 1, Unexplained: 3}}
	newer := Summary{Attribution: map[Source]Dollars{Output: 1, Unexplained: 1, Framing: 2, LoadedSchemas: 4}}
	sum, notes, err := Merge(newer, older, newer)
	if want := (map[Source]Dollars{Output: 3, Unexplained: 17}); err != nil || !maps.Equal(sum.Attribution, want) || len(notes) != 1 {
		t.Errorf("got %v with %q and %v, want %v with a note", sum.Attribution, notes, err, want)
	}
	if newer.Attribution[Framing] != 2 {
		t.Error("an input was changed")
	}
}

func TestMissingOutputIsAddedOnlyIfAllOfItIsSized(t *testing.T) {
	t.Parallel()
	sized := Summary{Caveats: Caveats{UnfinishedRequests: 1, MissingOutput: 2}}
	sum, notes, _ := Merge(Summary{}, sized, sized)
	if missing := sum.Caveats.MissingOutput; missing != 4 || len(notes) > 0 {
		t.Errorf("got %v with %q, want $4", missing, notes)
	}
	sum, notes, _ = Merge(sized, Summary{Caveats: Caveats{UnfinishedRequests: 1}})
	if sum.Caveats.MissingOutput != 0 || len(notes) != 1 {
		t.Errorf("got %v with %q, want a note and no figure", sum.Caveats.MissingOutput, notes)
	}
}

func TestASumIsLosslessOnlyIfEveryPartIs(t *testing.T) {
	t.Parallel()
	lossless, other := Summary{Lossless: true}, Summary{}
	for _, mixed := range [][]Summary{{lossless, other}, {other, lossless}, {lossless, other, lossless}} {
		sum, notes, err := Merge(mixed...)
		if err != nil || sum.Lossless || len(notes) != 1 || !strings.Contains(notes[0], "--lossless") {
			t.Errorf("a mixed sum is lossless: %t, with %q and %v", sum.Lossless, notes, err)
		}
	}
	if sum, notes, err := Merge(lossless, lossless); err != nil || !sum.Lossless || len(notes) > 0 {
		t.Errorf("a sum of lossless summaries is lossless: %t, with %q and %v", sum.Lossless, notes, err)
	}
}
