package report

import (
	"cmp"
	"slices"

	"session-replay/categories"
	"session-replay/replay/findings"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// The most items that a terminal lists, unless one kind was asked for, and the most findings after them.
const maxItemRows, maxFindings = 25, 10

// splitIsEstimated is what every report of items says of their costs.
const splitIsEstimated = "The bill is recorded; its split into items is estimated."

// Selection says which items to list. Kind, if set, keeps those of one kind. Rows, if set, is
// how many to list, in any format.
type Selection struct {
	Kind *categories.ItemKind
	Rows int
}

// Findings is what stands out, with the plan that the settings among its fixes come from.
type Findings struct {
	List  findings.List
	Plan  plan.Plan
	Setup Setup
}

// Top returns the whole bill as named items and what stands out in it, as text, CSV or JSON.
func Top(s summary.Summary, p profile.Profile, f Findings, chosen Selection, o Options) Document {
	p = shown(o, s, p)
	found := shown(o, s, f.List)
	s = o.Shown(s)
	items := itemsIn(moneyOf(s), p, chosen.Kind)
	items.rows = chosen.Rows
	items.advisor = advisor{plan: withSettingsFiles(plan.Plan{Agents: f.Plan.Agents, Steps: f.Plan.Steps}, f.Setup.Homes)}
	return Document{
		Sections: framed(s, o, []Section{items.top(), items.findings(found, maxFindings)}),
		csv:      func() table { return records(items.asked(), items.describe) },
		json: func() summary.Object {
			return slices.Concat(items.fields(), member("findings", items.findingObjects(found)), closingFields(s, o))
		},
	}
}

// itemList is the items of a profile, or those of one kind.
type itemList struct {
	m       money
	profile profile.Profile
	kind    *categories.ItemKind
	// ranked has the most expensive first, and total is what they cost together.
	ranked []profile.Item
	total  summary.Dollars
	// rows is how many items were asked for, or zero.
	rows int
	// advisor says where the settings of a fix go.
	advisor advisor
	// projects has the short names of the profile's projects, if there are several.
	projects map[string]string
	// inSentences has the forms of names that fit a sentence in a terminal. Without it they are whole.
	inSentences map[label]string
}

func itemsIn(m money, p profile.Profile, kind *categories.ItemKind) itemList {
	l := itemList{m: m, profile: p, kind: kind, ranked: []profile.Item{}, total: p.Total}
	for _, item := range p.Items {
		if kind == nil || item.Kind == *kind {
			l.ranked = append(l.ranked, item)
		}
	}
	if kind != nil {
		l.total = sumItems(l.ranked).cost
	}
	var projects []string
	for _, item := range p.ByProject {
		if item.Project != "" {
			projects = append(projects, item.Project)
		}
	}
	if short := shortPaths(projects); len(short) > 1 {
		l.projects = short
	}
	return l
}

// asked returns the ranked items, or as many as were asked for.
func (l itemList) asked() []profile.Item { return first(l.ranked, cmp.Or(l.rows, len(l.ranked))) }

func sumItems(items []profile.Item) (sum costSum) {
	for _, item := range items {
		sum.add(item.Cost, item.CostUnknown)
	}
	return sum
}

// labelOf names an item. Where there are several projects, a path is followed by its own.
func (l itemList) labelOf(item profile.Item) label {
	if !item.Kind.IsPerProject() {
		return itemLabel(item.Kind, item.Name, "")
	}
	return itemLabel(item.Kind, item.Name, l.projects[item.Project])
}

// top lists the most expensive items, or all of one kind.
func (l itemList) top() Section {
	limit := maxItemRows
	switch {
	case len(l.ranked) == 0 && l.kind != nil:
		return Paragraphs("No item is of the kind " + l.kind.String() + ".")
	case len(l.ranked) == 0:
		return Paragraphs("No items.")
	case l.rows > 0:
		limit = l.rows
	case l.kind != nil:
		limit = len(l.ranked)
	}
	c := l.ranking(limit)
	text := splitIsEstimated + " Tokens are counted once here, but are paid for again with every later request."
	if len(l.ranked) > limit+1 && l.rows == 0 {
		text += " --rows N lists more, and --csv all."
	}
	c.addAside(text)
	return c
}

// ranking lists some items, then the rest and the total. One item that is left over is listed too,
// since the rest would take its line.
func (l itemList) ranking(limit int) Section {
	listed, rest := splitTop(l.ranked, limit+1)
	if l.rows > 0 {
		listed = l.asked()
		rest = l.ranked[len(listed):]
	}
	var costs []summary.Dollars
	for _, item := range listed {
		costs = append(costs, item.Cost)
	}
	amounts := l.m.ranking(costs, l.total, l.profile.Total, len(rest) > 0)

	c := NewTable("Kind", "Item", "Times", "Tokens", only(l.m.inDollars(), "Cost"), "Share")
	c.nameColumns = 2
	c.hasTotal = true
	c.needsRoom = only(l.m.inDollars(), "Share")
	add := func(items []profile.Item, kind string, name, times, size cell) {
		amount := amounts[len(c.rows)]
		cost, share := amount.cost, amount.share
		if sum := sumItems(items); sum.cost == 0 && sum.unknown > 0 {
			cost = unpricedCell
		}
		switch {
		case cost == unpricedCell && !l.m.inDollars():
			share = cost
		case cost == unpricedCell || l.profile.Total == 0:
			share = dashCell
		}
		if isTotal := len(c.rows) == len(amounts)-1; isTotal {
			cost = l.m.asTotal(cost)
		}
		c.addRow(textCell(kind), name, times, size, cost, share)
	}
	for i, item := range listed {
		times := countCell(item.Count)
		if item.Count == 0 {
			times = dashCell // It occurred outside the requests that are counted.
		}
		add(listed[i:i+1], item.Kind.String(), labelCell(l.labelOf(item)), times, tokensCell(item.Tokens))
	}
	if len(rest) > 0 {
		add(rest, "", textCell(Plural(len(rest), "more item")), cell{}, cell{})
	}
	add(l.ranked, "Total", cell{}, cell{}, cell{})
	return c
}

func (l itemList) describe(r *record, item profile.Item) {
	r.add("kind", textCell(item.Kind.String()))
	r.add("name", textCell(item.Name))
	r.add("project", textCell(item.Project))
	r.add("count", countCell(item.Count))
	r.add("tokens", countCell(item.Tokens))
	r.add(l.m.key("cost"), l.m.costCell(item.Cost, item.CostUnknown))
	r.add(l.m.key("result"), l.m.costCell(item.ResultCost, item.CostUnknown))
}

// itemFields is the JSON of a profile's items. Total is the whole bill, also where Kind is set.
type itemFields struct {
	Total       summary.Dollars      `json:"total_usd"`
	CostUnknown bool                 `json:"cost_unknown,omitzero"`
	Kind        *categories.ItemKind `json:"kind,omitzero"`
	KindTotal   *summary.Dollars     `json:"kind_usd,omitzero"`
	Items       []profile.Item       `json:"items"`
}

func (l itemList) fields() summary.Object {
	fields := itemFields{Total: l.profile.Total, CostUnknown: l.m.unpriced || l.m.whole.ResponsesWithoutUsage > 0, Kind: l.kind, Items: l.asked()}
	if l.kind != nil {
		fields.KindTotal = &l.total
	}
	return slices.Concat(summary.JSONObject(fields, l.profile.Costs), member("basis", splitIsEstimated))
}
