package bench

import (
	"fmt"
	"slices"
)

// allowedDrop is how many points a saving may fall before a gate fails.
const allowedDrop = 1

// Regressions says how a run is worse than an earlier one: a saving that has
// fallen by more than a point, in all or for any kind or group; a fact that used
// to survive and is lost; or any file read that is changed.
func Regressions(earlier, now Run) (found []string) {
	fail := func(s Score, what string) { found = append(found, now.Compressor+", "+s.Title()+": "+what) }
	if earlier.Digest != now.Digest {
		return []string{fmt.Sprintf("%s: the corpus has changed from %s to %s", now.Compressor, earlier.Digest, now.Digest)}
	}
	was := map[string]Score{}
	for _, s := range slices.Concat(earlier.Totals, earlier.Samples) {
		was[s.Title()] = s
	}
	for _, s := range now.Totals {
		if before := was[s.Title()].Saved(); before-s.Saved() > allowedDrop {
			fail(s, fmt.Sprintf("the saving has dropped from %.2f%% to %.2f%%", before, s.Saved()))
		}
	}
	for _, s := range now.Samples {
		for _, fact := range s.Lost {
			if !slices.Contains(was[s.Title()].Lost, fact) {
				fail(s, fmt.Sprintf("the fact %q is lost", fact))
			}
		}
		if s.Violations > 0 {
			fail(s, "a file read is changed")
		}
	}
	return found
}
