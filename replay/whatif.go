package replay

import (
	"math"
	"slices"
	"time"

	"session-replay/cost"
)

// target is a model at which the priced requests are priced again.
type target struct {
	*model
	name               cost.Name
	recorded, rescaled cost.Bill
	saved              float64
}

func newTargets(ms *models, prices []*cost.Model) []*target {
	var targets []*target
	var other cost.Name
	for i, price := range prices {
		if slices.Contains(prices[:i], price) {
			continue
		}
		t := &target{model: ms.priced(price), name: cost.PublicName(price)}
		if t.name == (cost.Name{}) || slices.ContainsFunc(targets, func(u *target) bool { return u.name == t.name }) {
			t.name, other = other, other.Next()
		}
		targets = append(targets, t)
	}
	return targets
}

// ratio is how many of the target's tokens one of a model's comes to.
func (t *target) ratio(from *model) float64 {
	if from.price.Tokenizer == t.price.Tokenizer || from.price.Tokenizer == cost.UnknownTokenizer ||
		t.price.Tokenizer == cost.UnknownTokenizer {
		return 1
	}
	return t.scale / from.scale
}

// reprice returns how the target would bill a pass today, with ratio of its
// tokens for each recorded one. The ratio goes into the rates, so that counts stay whole.
func (t *target) reprice(p pass, ratio float64) (cost.Rates, cost.Usage) {
	p.terms.At = time.Time{}
	p.terms.Prompt = int64(math.Round(float64(p.terms.Prompt) * ratio))
	return t.price.Rates(p.terms).Times(ratio), t.price.Rebill(p.usage, p.vendor)
}

func (t *target) add(p pass) {
	t.recorded.Add(t.reprice(p, 1))
	t.rescaled.Add(t.reprice(p, t.ratio(p.model)))
}

func (t *target) result(withSaving bool) WhatIf {
	w := WhatIf{Bill: billOf(&t.recorded), Rescaled: billOf(&t.rescaled).Total}
	if withSaving {
		w.Saved = new(Dollars(t.saved))
	}
	return w
}
