package summary

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"session-replay/cost"
)

func unrelatedSummaries(n int) []Summary {
	random := rand.New(rand.NewPCG(1, 2))
	summaries := make([]Summary, n)
	for i := range summaries {
		summaries[i].Requests = 1 + random.Int64N(1000)
		summaries[i].Usage = cost.Usage{Input: random.Int64N(1e6), Output: random.Int64N(1e6)}
	}
	return summaries
}

func TestASumWithoutFingerprintsIsKnownByItsFigures(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		count int
		want  Overlap
	}{
		"all the others":         {count: 4, want: Overlap{Summary: 1, Others: []int{0, 2, 3}}},
		"any subset of a year":   {count: 13, want: Overlap{Summary: 12, Others: []int{0, 2, 3, 5, 7, 8, 11}}},
		"a run among many":       {count: 300, want: Overlap{Summary: 53, Others: []int{50, 51, 52, 54, 55, 56, 57, 58}}},
		"a few, far from others": {count: 300, want: Overlap{Summary: 0, Others: []int{7, 150, 299}}},
	} {
		summaries := unrelatedSummaries(c.count)
		whole := Summary{Merged: int64(len(c.want.Others))}
		for _, part := range c.want.Others {
			whole.Requests += summaries[part].Requests
			whole.Usage = whole.Usage.Plus(summaries[part].Usage)
		}
		summaries[c.want.Summary] = whole
		if got, _ := findOverlap(summaries); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestUnrelatedAndEmptySummariesDoNotOverlap(t *testing.T) {
	t.Parallel()
	summaries := append(unrelatedSummaries(2000), Summary{}, Summary{}, Summary{})
	if got, found := findOverlap(summaries); found {
		t.Errorf("got %v", got)
	}
}
