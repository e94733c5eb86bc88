package report

import (
	"cmp"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// A session's chart has at most maxBars bars, and lists its maxMisses most expensive misses.
const maxBars, maxMisses = 600, 3

type session struct {
	ID          string          `json:"id"`
	Project     string          `json:"project"`
	Agent       string          `json:"agent"`
	Models      []string        `json:"models,omitempty"`
	First       string          `json:"first"`
	Last        string          `json:"last"`
	Requests    int64           `json:"requests"`
	Cost        summary.Dollars `json:"cost"`
	Subagents   int             `json:"subagents"`
	Compactions int             `json:"compactions"`
	Misses      int             `json:"misses"`
	MissCost    summary.Dollars `json:"missCost"`
	TopMisses   []miss          `json:"topMisses,omitempty"`
	Bars        []bar           `json:"bars,omitempty"`
}

type miss struct {
	At    string          `json:"at"`
	Cause string          `json:"cause"`
	Pause int64           `json:"pause"`
	Cost  summary.Dollars `json:"cost"`
}

// bar is one request, or in a long session several in a row. It then has the sum of their
// costs, the most expensive of their misses, and all else from the one with the largest prompt.
type bar struct {
	At        string          `json:"at"`
	Requests  int             `json:"requests"`
	Prompt    int64           `json:"prompt"`
	Cost      summary.Dollars `json:"cost"`
	Subagent  string          `json:"subagent,omitzero"`
	Compacted bool            `json:"compacted,omitzero"`
	Miss      *miss           `json:"miss,omitzero"`
	// Added names the largest item that entered the prompt.
	Added       string `json:"added,omitzero"`
	AddedTokens int64  `json:"addedTokens,omitzero"`

	when time.Time
}

func describeSession(s profile.Session, project string, causeTitle func(summary.MissCause) string) session {
	described := session{
		ID:       Printable(s.ID),
		Project:  project,
		Agent:    s.Agent.String(),
		First:    s.First,
		Last:     s.Last,
		Requests: s.Requests,
		Cost:     s.Cost,
	}
	for _, model := range s.Models {
		described.Models = append(described.Models, Printable(model))
	}
	var bars []bar
	for _, t := range s.Threads {
		if t.Kind == summary.Subagent {
			described.Subagents++
		}
		bars = append(bars, barsOf(t, causeTitle)...)
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return a.when.Compare(b.when) })

	var misses []miss
	for _, b := range bars {
		if b.Compacted {
			described.Compactions++
		}
		if b.Miss != nil {
			misses = append(misses, *b.Miss)
			described.MissCost += b.Miss.Cost
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(b.Cost, a.Cost) })
	described.Misses = len(misses)
	described.TopMisses = misses[:min(len(misses), maxMisses)]
	for run := range slices.Chunk(bars, max(1, (len(bars)+maxBars-1)/maxBars)) {
		described.Bars = append(described.Bars, joinBars(run))
	}
	return described
}

// barsOf returns a bar for each request. One without a time stays behind the one before it.
func barsOf(t profile.Thread, causeTitle func(summary.MissCause) string) []bar {
	var bars []bar
	var when time.Time
	for _, r := range t.Requests {
		if at, err := time.Parse(time.RFC3339, r.At); err == nil {
			when = at
		}
		b := bar{At: r.At, Requests: 1, Prompt: r.Prompt, Cost: r.Cost, Compacted: r.Compacted, when: when}
		if t.Kind == summary.Subagent {
			b.Subagent = Printable(cmp.Or(t.Type, t.ID, categories.UnknownName))
		}
		if r.Miss != summary.Hit {
			b.Miss = &miss{At: r.At, Cause: causeTitle(r.Miss), Pause: r.Pause, Cost: r.MissCost}
		}
		if r.Largest != nil {
			b.Added = Printable(r.Largest.Name)
			b.AddedTokens = r.Largest.Tokens
		}
		bars = append(bars, b)
	}
	return bars
}

func joinBars(run []bar) bar {
	joined := slices.MaxFunc(run, func(a, b bar) int { return cmp.Compare(a.Prompt, b.Prompt) })
	joined.Requests = len(run)
	joined.Cost = 0
	for _, b := range run {
		joined.Cost += b.Cost
		joined.Compacted = joined.Compacted || b.Compacted
		if b.Miss != nil && (joined.Miss == nil || b.Miss.Cost > joined.Miss.Cost) {
			joined.Miss = b.Miss
		}
	}
	return joined
}
