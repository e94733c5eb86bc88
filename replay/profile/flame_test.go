package profile_test

import (
	"fmt"
	"math"
	"testing"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

func TestAFoldedTreeOfManyItemsAddsUp(t *testing.T) {
	t.Parallel()
	const count = 100_000
	p := new(profile.Profile)
	for i := range count {
		name := fmt.Sprintf("d%d/e%d/%d.go", i%7, i%101, i)
		cost := 1 / summary.Dollars(i+1)
		item := profile.Item{Project: fmt.Sprint("/p", i%307), Kind: categories.ItemKind(i % 3), Name: name, Cost: cost, Count: 1, Tokens: 10}
		p.ByProject = append(p.ByProject, item)
		p.Total += cost
	}
	var sum profile.Node
	leaves := 0
	var visit func(*profile.Node)
	visit = func(n *profile.Node) {
		for _, child := range n.Children {
			visit(child)
		}
		if len(n.Children) == 0 {
			leaves++
			sum.Items += n.Items
			sum.Count += n.Count
			sum.Tokens += n.Tokens
			sum.Cost += n.Cost
		}
	}
	visit(p.Tree(profile.TreeLimits{Items: 1000, Projects: 50}))
	if sum.Items != count || sum.Count != count || sum.Tokens != 10*count || math.Abs(float64(sum.Cost-p.Total)) > 1e-9 {
		t.Errorf("the leaves add up to %+v, of a bill of %v", sum, p.Total)
	}
	if leaves < 1000 || leaves > 2000 {
		t.Errorf("%d leaves", leaves)
	}
}
