package report

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Role is what a node stands for.
type Role string

// The roles, from the root down. Folded stands for the small items of its parent.
const (
	Root    Role = "root"
	Project Role = "project"
	Kind    Role = "kind"
	Folder  Role = "folder"
	Item    Role = "item"
	Folded  Role = "folded"
)

// Node is a part of the bill. Its figures are the sums of its children's.
type Node struct {
	Role Role
	// Label is short, and Name is the whole path of a project, a folder or a file. Both are printable.
	Label, Name string
	// Project is the label of the project that it lies in. Kind is set from a kind's node down.
	Project string
	Kind    categories.ItemKind
	// Items is how many of the profile's items it stands for.
	Items, Count, Tokens int64
	Cost                 summary.Dollars
	// HasUnpriced is set if the cost of one of its items is unknown.
	HasUnpriced bool
	// WholeReads and Unused are those of a single item.
	WholeReads int64
	Unused     bool
	// Children has the most expensive first.
	Children []*Node

	groups map[string]*Node
	folded *Node
}

// TreeLimits says how many items a tree shows singly. Where there are more, it also shows only
// that many projects.
type TreeLimits struct{ Items, Projects int }

// Tree returns a profile as a tree. The items beyond the limits are folded into one node in
// the deepest of their folders that the tree has, so every node's figures are complete.
func Tree(p *profile.Profile, labels Labels, limits TreeLimits) *Node {
	root := &Node{Role: Root, Label: "All projects"}
	small := smallProjects(p.ByProject, limits)
	shown := 0
	var rest []profile.Item
	for _, item := range p.ByProject {
		if shown == limits.Items || small[item.Project] {
			rest = append(rest, item)
			continue
		}
		root.project(item.Project, labels[item.Project]).kind(item.Kind).addItem(item)
		shown++
	}
	others := Plural(len(small), "smaller project")
	for _, item := range rest {
		if small[item.Project] {
			root.project(others, others).kind(item.Kind).fold(item)
		} else {
			root.project(item.Project, labels[item.Project]).kind(item.Kind).fold(item)
		}
	}
	root.finish()
	return root
}

// smallProjects returns the projects that get no node of their own.
func smallProjects(items []profile.Item, limits TreeLimits) map[string]bool {
	if len(items) <= limits.Items {
		return nil
	}
	costs := map[string]summary.Dollars{}
	for _, item := range items {
		costs[item.Project] += item.Cost
	}
	ranked := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(cmp.Compare(costs[b], costs[a]), cmp.Compare(a, b))
	})
	small := map[string]bool{}
	for _, project := range ranked[min(len(ranked), limits.Projects):] {
		small[project] = true
	}
	return small
}

// group returns the child that has a key, and adds it if there is none.
func (n *Node) group(key string, newChild func() *Node) *Node {
	if n.groups == nil {
		n.groups = map[string]*Node{}
	}
	if n.groups[key] == nil {
		n.groups[key] = newChild()
		n.Children = append(n.Children, n.groups[key])
	}
	return n.groups[key]
}

func (n *Node) project(path, label string) *Node {
	return n.group(path, func() *Node {
		return &Node{Role: Project, Label: label, Name: Printable(path), Project: label}
	})
}

func (n *Node) kind(kind categories.ItemKind) *Node {
	return n.group(kind.String(), func() *Node {
		return &Node{Role: Kind, Label: kind.String(), Project: n.Project, Kind: kind}
	})
}

// below returns a new node for a folder or an item in n, which is a kind or a folder.
func (n *Node) below(role Role, label string) *Node {
	label = Printable(label)
	return &Node{Role: role, Label: label, Name: n.Name + label, Project: n.Project, Kind: n.Kind}
}

func (n *Node) addItem(item profile.Item) {
	folders, rest := splitPath(item)
	for _, folder := range folders {
		n = n.group(folder, func() *Node { return n.below(Folder, folder) })
	}
	leaf := n.below(Item, rest)
	leaf.WholeReads = item.WholeReads
	leaf.Unused = item.Unused
	leaf.count(item)
	n.Children = append(n.Children, leaf)
}

func (n *Node) fold(item profile.Item) {
	folders, _ := splitPath(item)
	for _, folder := range folders {
		if n.groups[folder] == nil {
			break
		}
		n = n.groups[folder]
	}
	if n.folded == nil {
		n.folded = n.below(Folded, "")
		n.Children = append(n.Children, n.folded)
	}
	n.folded.count(item)
}

func (n *Node) count(item profile.Item) {
	n.Items++
	n.Count += item.Count
	n.Tokens += item.Tokens
	n.Cost += item.Cost
	n.HasUnpriced = n.HasUnpriced || item.CostUnknown
}

// finish adds up and sorts the children, and joins a folder with its only subfolder.
func (n *Node) finish() {
	if n.Role == Folded {
		n.Label = Plural(n.Items, "smaller item")
		if n.Name == "" {
			n.Name = n.Label
		} else {
			n.Name = n.Label + " in " + n.Name
		}
	}
	for n.Role == Folder && len(n.Children) == 1 && n.Children[0].Role == Folder {
		only := n.Children[0]
		n.Label += only.Label
		n.Name = only.Name
		n.Children = only.Children
	}
	for _, child := range n.Children {
		child.finish()
		n.Items += child.Items
		n.Count += child.Count
		n.Tokens += child.Tokens
		n.Cost += child.Cost
		n.HasUnpriced = n.HasUnpriced || child.HasUnpriced
	}
	slices.SortStableFunc(n.Children, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens, a.Tokens))
	})
}
