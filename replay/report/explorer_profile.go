package report

import (
	"cmp"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// limits keeps the page quick to open, however many items there are.
var limits = profile.TreeLimits{Items: 5000, Projects: 200}

// frame is a node of the flame graph. The first is the root, and a parent precedes its children.
type frame struct {
	Role   profile.Role    `json:"role"`
	Parent int             `json:"parent"`
	Label  string          `json:"label"`
	Name   string          `json:"name,omitzero"`
	Kind   string          `json:"kind,omitzero"`
	Items  int64           `json:"items"`
	Count  int64           `json:"count"`
	Tokens int64           `json:"tokens"`
	Cost   summary.Dollars `json:"cost"`
	// Unpriced is set if a Cost of zero stands for one that is unknown.
	Unpriced bool `json:"unpriced,omitzero"`
}

type dayCost struct {
	Day   string          `json:"day"`
	Model string          `json:"model"`
	Cost  summary.Dollars `json:"cost"`
}

// figuresOfProfile returns the figures of a profile.
func figuresOfProfile(p *profile.Profile) explorerFigures {
	labels := labelProjects(p)
	f := explorerFigures{InShares: p.Costs != summary.InDollars, Total: p.Total}
	root := flameTree(p, labels, limits)
	columns := itemColumns{project: len(root.Children) > 1, share: p.Total > 0, cost: p.Total > 0 && !f.InShares}
	f.Table = columns.table()
	if len(root.Children) == 1 {
		root = root.Children[0]
	}
	if root.Items > 0 {
		f.addFrames(root, -1, columns)
	}
	for _, day := range p.Days {
		if day.Cost > 0 {
			f.Days = append(f.Days, dayCost{Day: day.Day, Model: Printable(day.Model), Cost: day.Cost})
		}
	}
	for _, s := range p.Sessions {
		f.Sessions = append(f.Sessions, describeSession(s, labels[s.Project]))
	}
	return f
}

// addFrames adds a node and all below it, and a row for each leaf.
func (f *explorerFigures) addFrames(n *profile.Node, parent int, columns itemColumns) {
	index := len(f.Frames)
	added := frame{Role: n.Role, Parent: parent, Label: n.Label, Name: n.Name, Items: n.Items, Count: n.Count, Tokens: n.Tokens, Cost: n.Cost}
	added.Unpriced = n.HasUnpriced && n.Cost == 0
	if n.Role != profile.RootNode && n.Role != profile.ProjectNode {
		added.Kind = n.Kind.String()
	}
	f.Frames = append(f.Frames, added)
	if len(n.Children) == 0 {
		f.Table.Rows = append(f.Table.Rows, columns.row(n, index))
	}
	for _, child := range n.Children {
		f.addFrames(child, index, columns)
	}
}

// itemColumns says which of its optional columns the table of items has.
type itemColumns struct{ project, cost, share bool }

func (c itemColumns) table() explorerTable {
	t := explorerTable{
		Title: "Items",
		Noun:  "item",
		Texts: []explorerColumn{{Heading: "Name"}, {Heading: "Kind", Minor: true}},
		Numbers: []explorerColumn{
			{Heading: "Times", Format: asCount, Minor: c.cost},
			{Heading: "Size", Format: asCount, Minor: c.share, Sorts: !c.share},
		},
	}
	if c.project {
		t.Texts = append(t.Texts, explorerColumn{Heading: "Project", Minor: true})
	}
	if c.cost {
		t.Numbers = append(t.Numbers, explorerColumn{Heading: "Cost", Format: asMoney, Sorts: true})
	}
	if c.share {
		t.Numbers = append(t.Numbers, explorerColumn{Heading: "Share", Format: asShare, Minor: c.cost, Sorts: !c.cost})
	}
	return t
}

func (c itemColumns) row(n *profile.Node, frame int) explorerRow {
	r := explorerRow{Texts: []string{n.Name, n.Kind.String()}, Numbers: []float64{float64(n.Count), float64(n.Tokens)}, Frame: frame}
	if c.project {
		r.Texts = append(r.Texts, n.Project)
	}
	if c.cost {
		r.Numbers = append(r.Numbers, float64(n.Cost))
	}
	if c.share {
		r.Numbers = append(r.Numbers, float64(n.Cost))
	}
	switch {
	case n.Role == profile.FoldedNode:
		r.Folds = n.Items
	case n.Unused:
		r.Note = "never called"
	case n.WholeReads > 1:
		r.Note = "read whole " + Plural(n.WholeReads, "time")
	}
	return r
}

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
	// IsPartial is set if Cost leaves out responses of unknown cost.
	IsPartial bool `json:"isPartial,omitzero"`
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

func describeSession(s profile.Session, project string) session {
	described := session{
		ID:        Printable(s.ID),
		Project:   project,
		Agent:     s.Agent.String(),
		First:     s.First,
		Last:      s.Last,
		Requests:  s.Requests,
		Cost:      s.Cost,
		IsPartial: s.ResponsesWithoutUsage > 0,
	}
	for _, model := range s.Models {
		described.Models = append(described.Models, Printable(model))
	}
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
