package main

import "testing"

func TestTheHeapMayGrowByATenthAndTwentyMiB(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 510, 4: 510, 20: 110, 400: 15, 1 << 20: 10} {
		if got := growthPercent(liveMiB << 20); got != want {
			t.Errorf("%d MiB: %d%%, want %d%%", liveMiB, got, want)
		}
	}
}
