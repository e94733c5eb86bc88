package ledger

import (
	"math"
	"slices"
	"time"

	"session-replay/cost"
)

// WhatIf is the billed requests at another model's current rates.
type WhatIf struct {
	// Name is safe to publish, and no other what-if has it.
	Name cost.Name
	// Recorded keeps the recorded token counts. Rescaled has them converted to that
	// model's tokenizer.
	Recorded, Rescaled cost.Bill
	// Saved is what the router would have taken off Rescaled.
	Saved float64
	// OverWindow counts the requests whose prompt, in that model's tokens, is larger than
	// its window. It is nil if the window is not known.
	OverWindow *int64

	target *Model
	// lastIsOver is set once OverWindow has counted the latest request, which may have several passes.
	lastIsOver bool
}

func newWhatIfs(models *modelSet, prices []*cost.Model) []*WhatIf {
	var whatIfs []*WhatIf
	var nextOther cost.Name
	for i, price := range prices {
		if slices.Contains(prices[:i], price) {
			continue
		}
		name := cost.PublicName(price)
		taken := slices.ContainsFunc(whatIfs, func(w *WhatIf) bool { return w.Name == name })
		if name == (cost.Name{}) || taken {
			name = nextOther
			nextOther = nextOther.Next()
		}
		whatIf := &WhatIf{Name: name, target: models.withPrice(price)}
		if price.Window > 0 {
			whatIf.OverWindow = new(int64)
		}
		whatIfs = append(whatIfs, whatIf)
	}
	return whatIfs
}

// tokenRatio is how many of another model's tokens one of a priced request's comes to. That
// model has its default scale, since only other sessions could show a better one.
func (a *Attrs) tokenRatio(to *Model) float64 {
	own, other := a.Price.Tokenizer, to.Price.Tokenizer
	isMeasured := own != cost.UnknownTokenizer || a.ScaleSamples > 0
	if own == other || other == cost.UnknownTokenizer || !isMeasured {
		return 1
	}
	return to.defaultFit.Scale / a.Scale
}

func scaledPrompt(r *Billing, ratio float64) int64 {
	return int64(math.Round(float64(r.Prompt()) * ratio))
}

// reprice returns how the target would bill a request today, with ratio of its tokens
// for each recorded one. The ratio goes into the rates, so that the counts stay whole.
func (w *WhatIf) reprice(r *Billing, ratio float64) (cost.Rates, cost.Usage) {
	terms := r.terms(time.Time{}, scaledPrompt(r, ratio))
	price := w.target.Price
	return price.Rates(terms).Times(ratio), price.Rebill(r.Usage, r.Vendor)
}

// rescale is reprice in the target's own tokens.
func (w *WhatIf) rescale(r *Billing) (cost.Rates, cost.Usage) {
	return w.reprice(r, r.tokenRatio(w.target))
}

// add takes in a billed request.
func (w *WhatIf) add(r *Billing) {
	w.Recorded.Add(w.reprice(r, 1))
	w.Rescaled.Add(w.rescale(r))
	if !r.ExtraPass {
		w.lastIsOver = false
	}
	if w.OverWindow != nil && !w.lastIsOver && tierPrompt(r.Role, scaledPrompt(r, r.tokenRatio(w.target))) > w.target.Price.Window {
		*w.OverWindow++
		w.lastIsOver = true
	}
}

// addSaving takes in what the router would have saved of a thread's results.
func (w *WhatIf) addSaving(t *Thread) {
	bill := func(r *Billing) (cost.Rates, cost.Usage) {
		if !r.Billed {
			return cost.Rates{}, r.Usage
		}
		return w.rescale(r)
	}
	t.resultItemsAt(bill, func(item Item) {
		w.Saved += float64(item.CostOf(int64(item.Result.Tokens - item.Result.TokensAfter)))
	})
}
