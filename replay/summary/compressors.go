package summary

import "session-replay/categories"

// NameCount is how many names the agent went on to use from some results, and how
// many of those were still there after compression. File views are left out.
type NameCount struct {
	Used int64 `json:"used" figure:"count"`
	Kept int64 `json:"kept" figure:"count"`
}

func (c NameCount) plus(other NameCount) NameCount {
	return NameCount{Used: c.Used + other.Used, Kept: c.Kept + other.Kept}
}

// Names is the router's NameCount, in all and by category.
type Names struct {
	NameCount
	ByCategory map[categories.Category]NameCount `json:"by_category"`
}

// CompressorNumber is an outside compressor's place among those of a replay, from 1.
type CompressorNumber int

// Effect is what an outside compressor did to some results. The tokens and the
// names that it had to start with are the router's.
type Effect struct {
	TokensAfter int64 `json:"tokens_after" figure:"count"`
	// Saved is negative if it made them more expensive.
	Saved     Dollars `json:"saved_usd" figure:"signed"`
	NamesKept int64   `json:"names_kept" figure:"count"`
	// ViewsChanged counts the file views that did not come back byte for byte, and
	// ViewTokensRemoved is their part of the saving.
	ViewsChanged      int64 `json:"views_changed" figure:"count"`
	ViewTokensRemoved int64 `json:"view_tokens_removed" figure:"count,signed"`
	// Failures counts the results that got no answer, and count as unchanged.
	Failures int64 `json:"failures" figure:"count"`
}

func (e Effect) plus(other Effect) Effect {
	e.TokensAfter += other.TokensAfter
	e.Saved += other.Saved
	e.NamesKept += other.NamesKept
	e.ViewsChanged += other.ViewsChanged
	e.ViewTokensRemoved += other.ViewTokensRemoved
	e.Failures += other.Failures
	return e
}

// Comparison is an outside compressor's Effect, in all and by category.
type Comparison struct {
	Effect
	ByCategory map[categories.Category]Effect `json:"by_category"`
}
