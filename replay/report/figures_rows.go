package report

import (
	"cmp"
	"slices"

	"session-replay/cost"
	"session-replay/replay/profile"
)

// TopRows is the start of a ranking, and the sum of what follows it.
type TopRows struct {
	Rows []profile.Row
	// Rest is the sum of RestCount rows. It has no key.
	Rest      profile.Row
	RestCount int
}

// FiguresTop fits ranked rows into limit lines. If there are more rows than that, the last
// line is left for the rest, and limit has to be at least one.
func FiguresTop(rows []profile.Row, limit int) TopRows {
	if len(rows) <= limit {
		return TopRows{Rows: slices.Clone(rows)}
	}
	rest := rows[limit-1:]
	return TopRows{Rows: slices.Clone(rows[:limit-1]), Rest: profile.SumOf("", rest), RestCount: len(rest)}
}

// ByTokens ranks rows of tool results by their tokens. Equal rows keep their order.
func ByTokens(rows []profile.Row) []profile.Row {
	return slices.SortedStableFunc(slices.Values(rows), func(a, b profile.Row) int { return cmp.Compare(b.Tokens, a.Tokens) })
}

// CacheWrites returns the tokens that were written to the cache, for any lifetime.
func CacheWrites(u cost.Usage) int64 { return u.CacheWrite5m + u.CacheWrite1h }
