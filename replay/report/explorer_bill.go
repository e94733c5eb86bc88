package report

import (
	"cmp"
	"math"
	"slices"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// explorerBill is every item, and what each session paid for it on each day. The page adds up
// whatever is in view from these, so its figures cannot disagree.
type explorerBill struct {
	// Unit is how many of a slice's units of cost make a dollar, or one percent of the bill.
	Unit     float64           `json:"unit"`
	Projects []explorerProject `json:"projects"`
	Kinds    []explorerKind    `json:"kinds"`
	Items    explorerItems     `json:"items"`
	Sessions []session         `json:"sessions"`
	Slices   []explorerSlice   `json:"slices"`
	// StoreOnly says how much comes from sessions whose transcripts are gone, if any does.
	StoreOnly string `json:"storeOnly,omitzero"`
	// SameInput ends a command that is to read the same sessions.
	SameInput string `json:"sameInput"`
}

type explorerProject struct {
	Label string `json:"label"`
	Path  string `json:"path"`
}

type explorerKind struct {
	Name string `json:"name"`
	// IsPath is set if its items lie in folders.
	IsPath bool `json:"isPath"`
}

// explorerItems has a column for each field, because there can be very many items. Projects and
// Kinds hold indexes, and the maps are by an item's index.
type explorerItems struct {
	Names      []string      `json:"names"`
	Projects   []int         `json:"projects"`
	Kinds      []int         `json:"kinds"`
	WholeReads map[int]int64 `json:"wholeReads"`
	Unused     map[int]bool  `json:"unused"`
}

type explorerSlice struct {
	Session     int    `json:"session"`
	Day         string `json:"day"`
	Model       string `json:"model"`
	Person      string `json:"person,omitzero"`
	HasUnpriced bool   `json:"hasUnpriced,omitzero"`
	// LacksUsage is set if it has responses of unknown cost.
	LacksUsage bool `json:"lacksUsage,omitzero"`
	// Parts has four whole numbers for each item: its index, its count, its tokens and its cost.
	Parts []int64 `json:"parts"`
}

// costUnits is how many units of cost make a dollar, or under --no-cost the whole bill.
const costUnits = 1e8

// billForExplorer takes an exploration in dollars, and its profile as that may be shown.
func billForExplorer(e Exploration, p profile.Profile) *explorerBill {
	b := &explorerBill{Unit: costUnits, Projects: []explorerProject{}, Kinds: []explorerKind{}, Sessions: []session{}}
	perDollar := costUnits
	if p.Costs != summary.InDollars {
		b.Unit = costUnits / 100
		perDollar = costUnits / cmp.Or(float64(e.Profile.Total), 1)
	}
	labels := labelProjects(p.ByProject, e.Breakdown.Sessions)
	projects := map[string]int{}
	for i, path := range sortedKeys(labels) {
		projects[path] = i
		b.Projects = append(b.Projects, explorerProject{Label: labels[path], Path: Printable(path)})
	}
	b.addItems(p.ByProject, projects)
	var ids []string
	for _, s := range e.Breakdown.Sessions {
		ids = append(ids, s.ID)
	}
	short := shortIDs(ids)
	for i, s := range e.Breakdown.Sessions {
		described := describeSession(s, short[s.ID], projects[s.Project])
		if i < len(p.Sessions) { // Both lists are in the same order.
			described.Chart = chartOf(p.Sessions[i])
		}
		b.Sessions = append(b.Sessions, described)
	}
	b.addSlices(e, perDollar)
	return b
}

func (b *explorerBill) addItems(items []profile.Item, projects map[string]int) {
	b.Items = explorerItems{Names: []string{}, WholeReads: map[int]int64{}, Unused: map[int]bool{}}
	var kinds []categories.ItemKind
	for i, item := range items {
		if !slices.Contains(kinds, item.Kind) {
			kinds = append(kinds, item.Kind)
			b.Kinds = append(b.Kinds, explorerKind{Name: item.Kind.String(), IsPath: item.Kind.IsPerProject()})
		}
		b.Items.Names = append(b.Items.Names, itemTitle(item.Kind, item.Name))
		b.Items.Projects = append(b.Items.Projects, projects[item.Project])
		b.Items.Kinds = append(b.Items.Kinds, slices.Index(kinds, item.Kind))
		if item.WholeReads > 1 {
			b.Items.WholeReads[i] = item.WholeReads
		}
		if item.Unused {
			b.Items.Unused[i] = true
		}
	}
}

func (b *explorerBill) addSlices(e Exploration, perDollar float64) {
	b.Slices = []explorerSlice{}
	var cost runningSum
	tokens := make([]runningSum, len(e.Profile.ByProject))
	for _, s := range e.Breakdown.Slices {
		slice := explorerSlice{
			Session: s.Session, Day: s.Day, Model: Printable(s.Model), HasUnpriced: s.CostUnknown, LacksUsage: s.LacksUsage, Parts: []int64{},
		}
		if e.InputsArePeople {
			slice.Person = Printable(s.Input)
		}
		for _, part := range s.Parts {
			slice.Parts = append(slice.Parts, int64(part.Item), part.Count, tokens[part.Item].round(part.Tokens), cost.round(float64(part.Cost)*perDollar))
		}
		b.Slices = append(b.Slices, slice)
	}
}

// runningSum rounds a series of numbers so that they still add up.
type runningSum struct {
	exact   float64
	rounded int64
}

func (s *runningSum) round(next float64) int64 {
	s.exact += next
	step := int64(math.Round(s.exact)) - s.rounded
	s.rounded += step
	return step
}
