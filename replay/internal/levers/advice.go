package levers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"session-replay/replay/internal/clients"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Advice is a lever of a summary in words.
type Advice struct {
	// Name is its key, Title its name for people, and How what to do about it.
	Name, Title, How string
	Lever            summary.Lever
	// IsPrice is set if its figure is what something costs, and no saving that can be had.
	IsPrice bool
	summary.Saving
}

// wording is what a lever may use to describe itself.
type wording struct {
	result   summary.LeverResult
	settings summary.LeverSettings
	// agents are those that were used, or all of them if that is not known.
	agents []agents.ID
	// merged is set if the summary is the sum of several.
	merged bool
	money  func(summary.Dollars) string
}

const noSetting = "No agent has a setting for it today."

// howToSet ends a sentence with a setting for each agent that was used, if its client takes it.
func (w wording) howToSet(setting func(*clients.Client) (clients.Setting, bool)) string {
	var used []string
	for _, agent := range w.agents {
		if s, ok := setting(clients.Of(agent)); ok {
			used = append(used, s.Key+" to "+string(s.Value)+" ("+agent.Traits().Title+")")
		}
	}
	if len(used) == 0 {
		return ". Your agent cannot be set to that."
	}
	return ": set " + strings.Join(used, " or ") + "."
}

// allLevers is the table and the combination.
func allLevers() []lever { return slices.Concat(table, []lever{combined}) }

func leverOf(key summary.Lever) lever {
	all := allLevers()
	return all[slices.IndexFunc(all, func(l lever) bool { return l.key == key })]
}

// Title returns a lever's name for people.
func Title(key summary.Lever) string { return leverOf(key).title }

// Rank returns the levers of a summary and its outside compressors, the largest saving
// after rework first, and then those that are prices. Money writes an amount as the report does.
func Rank(s summary.Summary, money func(summary.Dollars) string) []Advice {
	w := wording{agents: slices.Sorted(maps.Keys(s.Backtest)), merged: s.Merged > 1, money: money}
	if len(w.agents) == 0 {
		w.agents = agents.All()
	}
	if s.LeverSettings != nil {
		w.settings = *s.LeverSettings
	}
	var savings, prices []Advice
	for _, l := range allLevers() {
		result, ok := s.Levers[l.key]
		if !ok {
			continue
		}
		w.result = result
		a := Advice{Name: l.key.String(), Title: l.title, How: l.describe(w), Lever: l.key, IsPrice: l.isPrice, Saving: result.Saving}
		if l.isPrice {
			prices = append(prices, a)
			continue
		}
		savings = append(savings, a.unlessItLoses())
		for number, saving := range result.Compressors {
			a = Advice{Name: fmt.Sprintf("compressor %d", number), Title: fmt.Sprintf("Compressor %d", number), Lever: l.key, Saving: saving}
			a.How = "Put it in a hook or a gateway, in place of the built-in compression."
			savings = append(savings, a.unlessItLoses())
		}
	}
	slices.SortFunc(savings, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.Best(), a.Best()), cmp.Compare(a.Lever, b.Lever), cmp.Compare(a.Name, b.Name))
	})
	return append(savings, prices...)
}

// unlessItLoses takes the instruction away from a lever that saves nothing.
func (a Advice) unlessItLoses() Advice {
	const rounding = 5e-7 // A summary has six decimals.
	switch {
	case a.Best() < -rounding:
		a.How = "It would cost more; leave it."
	case a.Best() <= rounding:
		a.How = "It would change nothing."
	}
	return a
}
