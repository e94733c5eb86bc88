package report

import (
	"slices"

	"session-replay/categories"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// maxItemRows is how many items a terminal lists, unless one kind was asked for.
const maxItemRows = 25

// splitIsEstimated is what every report of items says of their costs.
const splitIsEstimated = "The bill is recorded; its split into items is estimated."

func hasProfile(in input) bool { return in.profile != nil }

func (in input) items() []profile.Item { return ItemsOfKind(in.profile.Items, in.kind) }

// itemsSection lists the most expensive items, or all of one kind.
func itemsSection(in input) content {
	var c content
	items := in.items()
	switch {
	case len(items) == 0 && in.kind != nil:
		c.addNote("No item is of the kind " + in.kind.String() + ".")
		return c
	case len(items) == 0:
		c.addNote("No items.")
		return c
	case in.kind != nil:
		c.table = itemTable(in, TabulateItems(items, len(items), CostOfItems(items), in.profile.Total))
	default:
		c.table = itemTable(in, TabulateItems(items, maxItemRows, in.profile.Total, in.profile.Total))
	}
	text := splitIsEstimated + " Times is how often an item occurred. Size is its tokens, counted once; they are paid for with every request that carries them."
	if in.kind == nil && len(items) > maxItemRows+1 {
		text += " --kind KIND, --csv and --json list all."
	}
	c.addAside(text)
	return c
}

func itemTable(in input, ranked ItemTable) table {
	t := table{nameColumns: 2}
	t.columns = []column{
		{heading: "Kind"},
		{heading: "Item"},
		{heading: "Times"},
		{heading: "Size"},
		{heading: "Cost", hidden: !in.inDollars()},
		{heading: "Share"},
	}
	var labels []Label
	add := func(label Label, kind, count, tokens cell) {
		amount := ranked.Amounts[len(labels)]
		cost := in.roundedCell(amount)
		share := shareCell(amount.Percent, 100)
		if ranked.Unknown[len(labels)] {
			cost = unpricedCell
		}
		switch {
		case cost == unpricedCell && !in.inDollars():
			share = cost
		case cost == unpricedCell || in.profile.Total == 0:
			share = textCell("-")
		}
		t.addRow(kind, cell{}, count, tokens, cost, share)
		labels = append(labels, label)
	}
	labelOf := itemLabeller(in)
	for _, item := range ranked.Items {
		times := countCell(item.Count)
		if item.Count == 0 {
			times = textCell("-") // It occurred outside the requests that are counted.
		}
		add(labelOf(item), textCell(item.Kind.String()), times, tokensCell(item.Tokens))
	}
	if ranked.RestCount > 0 {
		add(Label{Name: Plural(ranked.RestCount, "more item")}, cell{}, cell{}, cell{})
	}
	add(Label{}, textCell("Total"), cell{}, cell{})
	t.fitLabels(1, labels, in.width)
	return t
}

// roundedCell shows an amount of a column that has to add up, in the form that the summary has its own.
func (in input) roundedCell(amount RoundedAmount) cell {
	switch {
	case isUnpriced(in.summary):
		return in.moneyCell(0)
	case in.inDollars():
		return textCell(FixedDollars(amount.Cost, amount.Decimals))
	}
	return shareCell(amount.Percent, 100)
}

// itemLabeller returns what names an item for people. Where the profile has several
// projects, a path is followed by its own.
func itemLabeller(in input) func(profile.Item) Label {
	projects := ShortPaths(Projects(in.profile.ByProject))
	return func(item profile.Item) Label {
		label := Label{Name: Printable(item.Name), IsPath: item.Kind.IsPerProject()}
		if label.IsPath && item.Project != "" && len(projects) > 1 {
			label.Suffix = " (" + Printable(projects[item.Project]) + ")"
		}
		return label
	}
}

// fitLabels fills an empty column with a label for each row, in the room that the other
// columns leave of a terminal's width. A label of several lines adds rows.
func (t *table) fitLabels(labelColumn int, labels []Label, width int) {
	const gap, leastRoom = 2, 12
	t.width = max(width, Width)
	room := t.width
	for i, c := range t.columns {
		if i == labelColumn || c.hidden {
			continue
		}
		widest := Columns(c.heading)
		for _, r := range t.rows {
			widest = max(widest, Columns(r.cells[i].text))
		}
		room -= widest + gap
	}
	rows := slices.Clone(t.rows)
	t.rows = nil
	for i, lines := range FitLabels(labels, max(room, leastRoom)) {
		cells := rows[i].cells
		for _, line := range lines {
			cells[labelColumn] = textCell(line)
			t.addRow(cells...)
			cells = make([]cell, len(t.columns))
		}
	}
}

// itemRowsSection has every item, for a spreadsheet.
func itemRowsSection(in input) content {
	var c content
	c.columns = []column{
		{key: "kind"},
		{key: "name"},
		{key: "project"},
		{key: "count"},
		{key: "tokens"},
		{key: moneyKey("cost", in.profile.Costs)},
		{key: moneyKey("result", in.profile.Costs)},
	}
	for _, item := range in.items() {
		c.addRow(
			textCell(item.Kind.String()),
			textCell(item.Name),
			textCell(item.Project),
			countCell(item.Count),
			tokensCell(item.Tokens),
			in.costCell(item.Cost, item.CostUnknown),
			in.costCell(item.ResultCost, item.CostUnknown),
		)
	}
	return c
}

// itemFields is the JSON of a profile's items. Total is the whole bill, also where Kind is set.
type itemFields struct {
	Total       summary.Dollars      `json:"total_usd"`
	CostUnknown bool                 `json:"cost_unknown,omitzero"`
	Kind        *categories.ItemKind `json:"kind,omitzero"`
	KindTotal   *summary.Dollars     `json:"kind_usd,omitzero"`
	Items       []profile.Item       `json:"items"`
}

// itemFieldsSection has every item, for programs.
func itemFieldsSection(in input) content {
	fields := itemFields{Total: in.profile.Total, CostUnknown: isUnpriced(in.summary), Kind: in.kind, Items: in.items()}
	if in.kind != nil {
		fields.KindTotal = new(CostOfItems(fields.Items))
	}
	c := content{fields: summary.JSONObject(fields, in.profile.Costs)}
	c.fields.Add("basis", splitIsEstimated)
	c.fields.Add("unpriced_requests", in.summary.UnpricedRequests)
	c.fields.Add("skipped", in.summary.Skipped)
	if in.summary.Synthetic {
		c.fields.Add("synthetic", true)
	}
	return c
}
