package report

import (
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// limits keeps the page quick to open, however many items there are.
var limits = TreeLimits{Items: 5000, Projects: 200}

// frame is a node of the flame graph. The first is the root, and a parent precedes its children.
type frame struct {
	Role   Role            `json:"role"`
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

// OfProfile returns the figures of a profile. CauseTitle words the cause of a cache miss.
func OfProfile(p *profile.Profile, causeTitle func(summary.MissCause) string) Figures {
	labels := LabelProjects(p)
	f := Figures{InShares: p.Costs != summary.InDollars, Total: p.Total}
	root := Tree(p, labels, limits)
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
		f.Sessions = append(f.Sessions, describeSession(s, labels[s.Project], causeTitle))
	}
	return f
}

// addFrames adds a node and all below it, and a row for each leaf.
func (f *Figures) addFrames(n *Node, parent int, columns itemColumns) {
	index := len(f.Frames)
	added := frame{Role: n.Role, Parent: parent, Label: n.Label, Name: n.Name, Items: n.Items, Count: n.Count, Tokens: n.Tokens, Cost: n.Cost}
	added.Unpriced = n.HasUnpriced && n.Cost == 0
	if n.Role != Root && n.Role != Project {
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

func (c itemColumns) table() Table {
	t := Table{
		Title: "Items",
		Noun:  "item",
		Texts: []Column{{Heading: "Name"}, {Heading: "Kind", Minor: true}},
		Numbers: []Column{
			{Heading: "Times", Format: Count, Minor: c.cost},
			{Heading: "Size", Format: Count, Minor: c.share, Sorts: !c.share},
		},
	}
	if c.project {
		t.Texts = append(t.Texts, Column{Heading: "Project", Minor: true})
	}
	if c.cost {
		t.Numbers = append(t.Numbers, Column{Heading: "Cost", Format: Money, Sorts: true})
	}
	if c.share {
		t.Numbers = append(t.Numbers, Column{Heading: "Share", Format: Share, Minor: c.cost, Sorts: !c.cost})
	}
	return t
}

func (c itemColumns) row(n *Node, frame int) Row {
	r := Row{Texts: []string{n.Name, n.Kind.String()}, Numbers: []float64{float64(n.Count), float64(n.Tokens)}, Frame: frame}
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
	case n.Role == Folded:
		r.Folds = n.Items
	case n.Unused:
		r.Note = "never called"
	case n.WholeReads > 1:
		r.Note = "read whole " + Plural(n.WholeReads, "time")
	}
	return r
}
