package report

import (
	"slices"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// ItemsOfKind returns the items of one kind, or all of them if kind is nil.
func ItemsOfKind(items []profile.Item, kind *categories.ItemKind) []profile.Item {
	chosen := make([]profile.Item, 0, len(items))
	for _, item := range items {
		if kind == nil || item.Kind == *kind {
			chosen = append(chosen, item)
		}
	}
	return chosen
}

// CostOfItems adds up some items.
func CostOfItems(items []profile.Item) summary.Dollars {
	var sum summary.Dollars
	for _, item := range items {
		sum += item.Cost
	}
	return sum
}

// AreUnpriced reports whether some items have no cost but one that is unknown.
func AreUnpriced(items []profile.Item) bool {
	return CostOfItems(items) == 0 && slices.ContainsFunc(items, func(item profile.Item) bool { return item.CostUnknown })
}

// ItemTable is the start of a ranking of items.
type ItemTable struct {
	Items []profile.Item
	// RestCount is how many items are not listed.
	RestCount int
	// Amounts has an entry for each item, then one for the rest if there is any, and last their total.
	Amounts []RoundedAmount
	// Unknown says of each of the Amounts whether it stands for a cost that is unknown.
	Unknown []bool
}

// TabulateItems lists at most limit of some ranked items, which cost total in all. One item
// that is left over is listed too, since the rest would take its line.
func TabulateItems(items []profile.Item, limit int, total, bill summary.Dollars) ItemTable {
	t := ItemTable{Items: items}
	if len(items) > limit+1 {
		t.Items = items[:limit]
		t.RestCount = len(items) - limit
	}
	var costs []float64
	for _, item := range t.Items {
		costs = append(costs, float64(item.Cost))
	}
	t.Amounts = roundColumn(costs, total, bill, t.RestCount > 0)
	for _, item := range t.Items {
		t.Unknown = append(t.Unknown, item.CostUnknown)
	}
	if t.RestCount > 0 {
		t.Unknown = append(t.Unknown, AreUnpriced(items[limit:]))
	}
	t.Unknown = append(t.Unknown, AreUnpriced(items))
	return t
}

// Projects returns the projects that some items belong to, in order and once each.
func Projects(items []profile.Item) []string {
	var projects []string
	for _, item := range items {
		if item.Project != "" {
			projects = append(projects, item.Project)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}
