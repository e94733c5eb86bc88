package ledger

import (
	"cmp"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Model is what a replay knows of one model, under all the ids that name it.
type Model struct {
	// Price is nil if there is none. UnpricedID is then the id as it was logged.
	Price      *cost.Model
	UnpricedID string
	// Name is safe to publish. Several models can share the name "other".
	Name cost.Name
	// dropsReasoning is what Price.DropsReasoning returns.
	dropsReasoning bool
	// defaultFit is its scale in a session that has too few samples.
	defaultFit *Fit
}

// modelSet finds the Model of an id or a price.
type modelSet struct {
	prices   *cost.Table
	unscaled bool
	byID     map[string]loggedModel
	byPrice  map[*cost.Model]*Model
	// unlisted has the models that are local, or priced by their agent.
	unlisted map[unlistedKey]*Model
	// fits has the scales that sessions have of their own.
	fits map[modelInSession]*Fit
}

type unlistedKey struct {
	id      string
	isLocal bool
}

// loggedModel is what one spelling of a model's id says.
type loggedModel struct {
	*Model
	region cost.Region
	routed bool
}

func newModelSet(prices *cost.Table, unscaled bool) *modelSet {
	return &modelSet{
		prices:   prices,
		unscaled: unscaled,
		byID:     map[string]loggedModel{},
		byPrice:  map[*cost.Model]*Model{},
		unlisted: map[unlistedKey]*Model{},
	}
}

// ofPass returns the model of one of a request's passes. A list price goes before the agent's
// own figure, unless the model is local.
func (s *modelSet) ofPass(r *record.Request, pass sessions.Pass) loggedModel {
	listed := s.withID(pass.Model)
	if !r.IsLocal && (listed.Price != nil || recordedRate(r, pass) == 0) {
		return listed
	}
	key := unlistedKey{pass.Model, r.IsLocal}
	if s.unlisted[key] == nil {
		s.unlisted[key] = s.withPrice(cost.Unlisted(key.id, key.isLocal))
	}
	return loggedModel{Model: s.unlisted[key]}
}

// recordedRate is cost.RecordedRate for the pass that a request's recorded cost is for, and otherwise zero.
func recordedRate(r *record.Request, pass sessions.Pass) float64 {
	if r.RecordedUSD == 0 || pass != r.FirstPass() {
		return 0
	}
	return cost.RecordedRate(r.RecordedUSD, pass.Usage)
}

func (s *modelSet) withID(id string) loggedModel {
	logged, known := s.byID[id]
	if known {
		return logged
	}
	if price, ok := s.prices.Lookup(id); ok {
		logged.Model = s.withPrice(price)
		logged.region = cost.RegionOf(id)
		logged.routed = cost.IsRouted(id)
	} else if _, isFree := cost.CutFree(id); isFree {
		logged.Model = s.withPrice(cost.Unlisted(id, false))
	} else {
		logged.Model = &Model{UnpricedID: id, defaultFit: &Fit{Scale: 1}}
	}
	s.byID[id] = logged
	return logged
}

func (s *modelSet) withPrice(price *cost.Model) *Model {
	if s.byPrice[price] == nil {
		s.byPrice[price] = new(s.describe(price))
	}
	return s.byPrice[price]
}

// describe returns what is known of a model, and leaves the set as it is.
func (s *modelSet) describe(price *cost.Model) Model {
	if m := s.byPrice[price]; m != nil {
		return *m
	}
	m := Model{Price: price, Name: cost.PublicName(price), dropsReasoning: price.DropsReasoning(), defaultFit: &Fit{Scale: 1}}
	if !s.unscaled {
		m.defaultFit.Scale = price.Tokenizer.DefaultScale()
	}
	return m
}

const (
	// A sample is a request that follows at least this many tokens of results.
	// Below that, framing and reminders drown them.
	minSampleTokens = 500
	// minSamples is how many a session needs to have a scale of its own for a model.
	minSamples = 10
	// A fit outside these bounds says that the usage is not real.
	minScale, maxScale = 0.5, 3.0
)

// Fit is how one model counts the text of one session.
type Fit struct {
	// Scale is billed tokens per counted token. It was fitted from ScaleSamples
	// requests, or is a default where that is zero.
	Scale        float64
	ScaleSamples int
}

type modelInSession struct {
	model   *Model
	session record.SessionID
}

// fitScales sets each session's scale for a model to the median of how much its prompts
// grew per token of results, after the previous response is taken off. The samples are
// all the requests that the session owns, so no filter and no other session changes them.
func (s *modelSet) fitScales(threads []*history.Thread) {
	samples := map[modelInSession][]float64{}
	for _, t := range threads {
		var previous *record.Request
		resultTokens := 0
		t.Changes(func(c history.Change) {
			switch c.Kind {
			case history.Enter:
				resultTokens += int(c.Result().Tokens)
			case history.Send:
				if c.Scope.Owned() && previous != nil {
					if model, scale := s.sample(previous, c.Request(), resultTokens); model != nil {
						key := modelInSession{model, c.Session()}
						samples[key] = append(samples[key], scale)
					}
				}
				previous = c.Request()
				resultTokens = 0
			case history.Leave, history.EndContext:
				previous = nil
			}
		})
	}
	s.fits = map[modelInSession]*Fit{}
	for key, scales := range samples {
		s.fits[key] = fitOf(scales)
	}
}

// sample returns the scale that two requests in a row show, or a nil model if they show none.
func (s *modelSet) sample(previous, next *record.Request, resultTokens int) (*Model, float64) {
	added := &next.Content.Added
	// Other text may be an eighth of the growth, at four bytes a token.
	otherBytes := int(added[summary.UserText]) + int(added[summary.StartupPrompt])
	if resultTokens < minSampleTokens || added[summary.Media] > 0 || otherBytes > resultTokens/2 {
		return nil, 0
	}
	if previous.Unfinished() || !previous.IsSingleAnswer() || next.Compacts {
		return nil, 0
	}
	before, after := previous.FirstPass(), next.FirstPass()
	model := s.ofPass(next, after).Model
	if model != s.ofPass(previous, before).Model || after.Role != sessions.Answer || before.Usage.Prompt() == 0 {
		return nil, 0
	}
	growth := after.Usage.Prompt() - before.Usage.Prompt() - before.Usage.Output
	return model, float64(growth) / float64(resultTokens)
}

// fitOf sorts the samples and returns their median, or nil if that cannot be trusted.
func fitOf(samples []float64) *Fit {
	n := len(samples)
	if n < minSamples {
		return nil
	}
	slices.Sort(samples)
	median := (samples[(n-1)/2] + samples[n/2]) / 2
	if median < minScale || median > maxScale {
		return nil
	}
	return &Fit{Scale: summary.Ratio(median), ScaleSamples: n}
}

// fitFor returns the scale of a model in the current context. That is the scale of the first
// session to pay for the context, also in the requests that it inherits: if the scale changed
// on the way, the prompt would seem to grow or shrink.
func (p *threadPricer) fitFor(model *Model) *Fit {
	if p.contextFits[model] == nil {
		p.contextFits[model] = cmp.Or(p.ledger.models.fits[modelInSession{model, p.payer}], model.defaultFit)
	}
	return p.contextFits[model]
}
