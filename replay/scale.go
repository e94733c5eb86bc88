package replay

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/requests"
	"session-replay/sessions"
)

const (
	// A sample is a request that follows at least this many tokens of results.
	// Below that, framing and reminders drown them.
	minSampleTokens = 500
	// minSamples is how many a model needs to have a scale of its own.
	minSamples = 10
	// A fit outside these bounds says that the usage is not real.
	minScale, maxScale = 0.5, 3.0
)

// model is what a replay knows of one model, under all the ids that name it.
type model struct {
	// price is nil if there is none.
	price *cost.Model
	name  cost.Name
	// scale is billed tokens per counted token, fitted from samples if there are any.
	scale   float64
	samples []float64
}

type models struct {
	prices   *cost.Table
	unscaled bool
	byID     map[string]*model
}

func newModels(prices *cost.Table, unscaled bool) *models {
	return &models{prices, unscaled, map[string]*model{}}
}

func (ms *models) get(id string) *model {
	m := ms.byID[id]
	if m == nil {
		price, ok := ms.prices.Lookup(id)
		if m = (&model{scale: 1}); ok {
			m = ms.priced(price)
		}
		ms.byID[id] = m
	}
	return m
}

func (ms *models) priced(price *cost.Model) *model {
	m := ms.byID[price.ID]
	if m == nil || m.price != price {
		m = &model{price: price, name: cost.PublicName(price), scale: 1}
		if !ms.unscaled {
			m.scale = price.Tokenizer.DefaultScale()
		}
		ms.byID[price.ID] = m
	}
	return m
}

// fit sets each model's scale to the median of how much its prompts grew per
// token of results, after the previous response is taken off.
func (ms *models) fit(traces []*trace, chosen selection) {
	if ms.unscaled {
		return
	}
	for _, t := range traces {
		var previous *request
		tokens := 0
		t.play(func(m move) {
			switch m.kind {
			case enter:
				tokens += int(m.step.result().tokens)
			case send:
				if m.owns && chosen.has(m.step.session) && previous != nil {
					ms.sample(previous, m.step.request(), tokens)
				}
				previous, tokens = m.step.request(), 0
			case leave, restart:
				previous = nil
			}
		})
	}
	for _, m := range ms.byID {
		slices.Sort(m.samples)
		if n := len(m.samples); n >= minSamples {
			if median := (m.samples[(n-1)/2] + m.samples[n/2]) / 2; median >= minScale && median <= maxScale {
				m.scale = rounded(median)
				continue
			}
		}
		m.samples = nil
	}
}

func (ms *models) sample(previous, next *request, tokens int) {
	// Other text may be an eighth of the growth, at four bytes a token.
	added := &next.content.Added
	if tokens < minSampleTokens || added[requests.Media] > 0 || int(added[requests.UserText])+int(added[requests.StartupPrompt]) > tokens/2 ||
		previous.unfinished() || next.compacts || previous.split != nil {
		return
	}
	before, after := previous.firstPass(), next.firstPass()
	if m := ms.get(after.Model); m == ms.get(before.Model) && after.Role == sessions.Answer && before.Usage.Prompt() > 0 {
		growth := after.Usage.Prompt() - before.Usage.Prompt() - before.Usage.Output
		m.samples = append(m.samples, float64(growth)/float64(tokens))
	}
}
