package ledger

import "session-replay/cost"

// Model is what a replay knows of one model, under all the ids that name it.
type Model struct {
	// Price is nil if there is none. UnpricedID is then the id as it was logged.
	Price      *cost.Model
	UnpricedID string
	// Name is safe to publish. Several models can share the name "other".
	Name cost.Name
	// defaultFit is its scale in a session that has too few samples.
	defaultFit *Fit
}

// modelSet finds the Model of an id or a price.
type modelSet struct {
	prices   *cost.Table
	unscaled bool
	byID     map[string]loggedModel
	byPrice  map[*cost.Model]*Model
	// fits has the scales that sessions have of their own.
	fits map[modelInSession]*Fit
}

// loggedModel is what one spelling of a model's id says.
type loggedModel struct {
	*Model
	region cost.Region
	routed bool
}

func newModelSet(prices *cost.Table, unscaled bool) *modelSet {
	return &modelSet{prices: prices, unscaled: unscaled, byID: map[string]loggedModel{}, byPrice: map[*cost.Model]*Model{}}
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
	m := Model{Price: price, Name: cost.PublicName(price), defaultFit: &Fit{Scale: 1}}
	if !s.unscaled {
		m.defaultFit.Scale = price.Tokenizer.DefaultScale()
	}
	return m
}
