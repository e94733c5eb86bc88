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

// session has no cost of its own, since the page adds that up from what is in view.
type session struct {
	ID       string   `json:"id"`
	Label    string   `json:"label"`
	Project  int      `json:"project"`
	Agent    string   `json:"agent"`
	Models   []string `json:"models,omitempty"`
	First    string   `json:"first"`
	Last     string   `json:"last"`
	Requests int64    `json:"requests"`
	// Chart is only there for the most expensive sessions.
	Chart *sessionChart `json:"chart,omitzero"`
}

// sessionChart is a session request by request.
type sessionChart struct {
	Subagents   int             `json:"subagents"`
	Compactions int             `json:"compactions"`
	Misses      int             `json:"misses"`
	MissCost    summary.Dollars `json:"missCost"`
	TopMisses   []miss          `json:"topMisses,omitempty"`
	Bars        []bar           `json:"bars"`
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

func describeSession(s profile.Session, label string, project int) session {
	described := session{
		ID:       Printable(s.ID),
		Label:    Printable(label),
		Project:  project,
		Agent:    s.Agent.Info().Title,
		First:    s.First,
		Last:     s.Last,
		Requests: s.Requests,
	}
	for _, model := range s.Models {
		described.Models = append(described.Models, Printable(model))
	}
	return described
}

// chartOf returns nil for a session that has no request with a prompt.
func chartOf(s profile.Session) *sessionChart {
	if len(s.Threads) == 0 {
		return nil
	}
	described := new(sessionChart)
	var bars []bar
	for _, t := range s.Threads {
		if t.Kind == summary.Subagent {
			described.Subagents++
		}
		bars = append(bars, barsOf(t)...)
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
	described.TopMisses = first(misses, maxMisses)
	for run := range slices.Chunk(bars, max(1, (len(bars)+maxBars-1)/maxBars)) {
		described.Bars = append(described.Bars, joinBars(run))
	}
	return described
}

// barsOf returns a bar for each request. One without a time stays behind the one before it.
func barsOf(t profile.Thread) []bar {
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
			b.Miss = &miss{At: r.At, Cause: causeTitles[r.Miss], Pause: r.Pause, Cost: r.MissCost}
		}
		if r.Largest != nil {
			b.Added = itemTitle(r.Largest.Kind, r.Largest.Name)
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
