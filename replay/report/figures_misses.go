package report

import (
	"cmp"
	"slices"

	"session-replay/replay/summary"
)

// CauseMisses is the cache misses that have one cause.
type CauseMisses struct {
	Cause           summary.MissCause
	Main, Subagents summary.Misses
	// Count and Cost are those of both kinds of thread.
	Count int64
	Cost  summary.Dollars
}

// CacheMisses is a summary's misses by cause.
type CacheMisses struct {
	// ByCause has the causes that occurred, the most expensive first.
	ByCause []CauseMisses
	// Costliest is the first cause that cost most. It is zero if none cost anything.
	Costliest CauseMisses
	Cost      summary.Dollars
}

// Misses adds up the cache misses of main threads and subagents.
func Misses(s summary.Summary) CacheMisses {
	var all CacheMisses
	for _, cause := range summary.MissCauses() {
		m := CauseMisses{
			Cause:     cause,
			Main:      s.CacheMisses[summary.MainThread][cause],
			Subagents: s.CacheMisses[summary.Subagent][cause],
		}
		m.Count = m.Main.Count + m.Subagents.Count
		m.Cost = m.Main.Cost + m.Subagents.Cost
		if m.Count <= 0 {
			continue
		}
		all.ByCause = append(all.ByCause, m)
		all.Cost += m.Cost
	}
	slices.SortStableFunc(all.ByCause, func(a, b CauseMisses) int { return cmp.Compare(b.Cost, a.Cost) })
	if len(all.ByCause) > 0 && all.ByCause[0].Cost > 0 {
		all.Costliest = all.ByCause[0]
	}
	return all
}
