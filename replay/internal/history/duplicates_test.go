package history

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDuplicatesAgreeWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 200 {
		keys := make([]uint64, size)
		counts := map[uint64]int{}
		for i := range keys {
			keys[i] = random.Uint64N(64) | random.Uint64N(4)<<40 // Different keys share a bit.
			counts[keys[i]]++
		}
		found := duplicatesIn(slices.Values(keys), size)
		if found.distinct != len(counts) {
			t.Fatalf("%v: got %d different keys, want %d", keys, found.distinct, len(counts))
		}
		for key, count := range counts {
			if found.has(key) != (count > 1) {
				t.Fatalf("%v: wrong about %d, which occurs %d times", keys, key, count)
			}
		}
	}
}
