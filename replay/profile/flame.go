package profile

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/summary"
)

// Role is what a node of a flame graph stands for.
type Role string

// The roles, from the root down. A FoldedNode stands for the small items of its parent.
const (
	RootNode    Role = "root"
	ProjectNode Role = "project"
	KindNode    Role = "kind"
	FolderNode  Role = "folder"
	ItemNode    Role = "item"
	FoldedNode  Role = "folded"
)

// Node is a part of the bill. Its figures are the sums of its children's.
type Node struct {
	Role Role
	// Label is a project's path, a kind's name, or the last part of a folder's or an item's name.
	// Name is the whole name of a folder or an item, or that of a FoldedNode's folder.
	Label, Name string
	// Project is the project that it lies in. Kind is set from a kind's node down.
	Project string
	Kind    categories.ItemKind
	// SmallProjects is above zero on the ProjectNode that stands for that many, and has no path.
	SmallProjects int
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
}

// TreeLimits says how many items a tree shows singly. Where there are more, it also shows only
// that many projects.
type TreeLimits struct{ Items, Projects int }

// Tree arranges the items by project, kind and folder, as a flame graph shows them. The items
// beyond the limits are folded into one node in the deepest of their folders that the tree has,
// so every node's figures are complete.
func (p *Profile) Tree(limits TreeLimits) *Node {
	small := smallProjects(p.ByProject, limits)
	var shown, folded []stack
	shownFolders := map[itemKey]bool{}
	// The items are ranked, so a project's shown items come before its folded ones.
	for i := range p.ByProject {
		item := &p.ByProject[i]
		isShown := len(shown) < limits.Items && !small[item.Project]
		project := frame{role: ProjectNode, label: item.Project}
		if small[item.Project] {
			project = frame{role: ProjectNode, smallProjects: len(small)}
		}
		frames := []frame{project, {role: KindNode, label: item.Kind.String()}}
		folders, rest := item.SplitPath()
		path := itemKey{kind: item.Kind, project: item.Project}
		for _, folder := range folders {
			path.name += folder
			if !isShown && !shownFolders[path] {
				break
			}
			shownFolders[path] = true
			frames = append(frames, frame{role: FolderNode, label: folder})
		}
		if isShown {
			shown = append(shown, stack{item, append(frames, frame{role: ItemNode, label: rest, index: i})})
		} else {
			folded = append(folded, stack{item, append(frames, frame{role: FoldedNode})})
		}
	}
	root := &Node{Role: RootNode}
	root.grow(slices.Concat(shown, folded))
	return root
}

// maxFolders bounds the height of a stack. Deeper folders stay part of the file's name.
const maxFolders = 12

// SplitPath returns an item's folders, each with its closing slash, and the rest of its name.
func (i Item) SplitPath() (folders []string, rest string) {
	if !i.Kind.IsPerProject() {
		return nil, i.Name
	}
	parts := strings.SplitAfterN(i.Name, "/", maxFolders+1)
	last := len(parts) - 1
	return parts[:last], cmp.Or(parts[last], ".")
}

// smallProjects returns the projects that get no node of their own.
func smallProjects(items []Item, limits TreeLimits) map[string]bool {
	if len(items) <= limits.Items {
		return nil
	}
	costs := map[string]summary.Dollars{}
	for _, item := range items {
		costs[item.Project] += item.Cost
	}
	ranked := rankByCost(costs, func(project string) string { return project })
	small := map[string]bool{}
	for _, project := range ranked[min(len(ranked), limits.Projects):] {
		small[project] = true
	}
	return small
}

// frame tells a node from the other children of its parent.
type frame struct {
	role          Role
	label         string
	smallProjects int
	// index is that of an ItemNode's item, since two items can have one label.
	index int
}

// stack is an item, and the frames that still lie between a node and the item's leaf.
type stack struct {
	item   *Item
	frames []frame
}

// stackList collects the stacks that go through one child, less the frame of that child.
type stackList []stack

func (l *stackList) add(s stack) { *l = append(*l, stack{s.item, s.frames[1:]}) }

// grow gives a node its children and its figures, from the stacks that go through it.
func (n *Node) grow(stacks []stack) {
	if n.Role == ItemNode || n.Role == FoldedNode {
		for _, s := range stacks {
			n.include(&Node{Items: 1, Count: s.item.Count, Tokens: s.item.Tokens, Cost: s.item.Cost, HasUnpriced: s.item.CostUnknown})
		}
		return
	}
	for _, g := range groupBy[stackList](slices.Values(stacks), func(s stack) frame { return s.frames[0] }) {
		child := n.newChild(g.key, g.sum[0].item)
		child.grow(g.sum)
		n.include(child)
		n.Children = append(n.Children, child)
	}
	// A folder and its only subfolder are one node.
	if n.Role == FolderNode && len(n.Children) == 1 && n.Children[0].Role == FolderNode {
		only := n.Children[0]
		n.Label += only.Label
		n.Name = only.Name
		n.Children = only.Children
	}
	slices.SortStableFunc(n.Children, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tokens, a.Tokens))
	})
}

// newChild returns the node of a frame, without its figures. First is the first of its items.
func (n *Node) newChild(f frame, first *Item) *Node {
	child := &Node{Role: f.role, Label: f.label, Project: n.Project, Kind: first.Kind}
	switch f.role {
	case ProjectNode:
		return &Node{Role: f.role, Label: f.label, Project: f.label, SmallProjects: f.smallProjects}
	case KindNode:
		return child
	case ItemNode:
		child.WholeReads = first.WholeReads
		child.Unused = first.Unused
	}
	child.Name = n.Name + f.label
	return child
}

func (n *Node) include(part *Node) {
	n.Items += part.Items
	n.Count += part.Count
	n.Tokens += part.Tokens
	n.Cost += part.Cost
	n.HasUnpriced = n.HasUnpriced || part.HasUnpriced
}
