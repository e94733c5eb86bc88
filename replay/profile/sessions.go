package profile

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

// modelName returns a model's id as a named report may show it.
func modelName(m *ledger.Model) string {
	if m.Price != nil {
		return cmp.Or(mask.Model(m.Price.ID), categories.UnknownName)
	}
	return cmp.Or(mask.Model(m.UnpricedID), categories.UnknownName)
}

func (in ItemsInput) format(at record.Instant, layout string) string {
	if at == 0 {
		return ""
	}
	return at.Time().In(in.Zone).Format(layout)
}

func costByDay(in ItemsInput) []DayCost {
	type dayAndModel struct {
		day   string
		model *ledger.Model
	}
	costs := map[dayAndModel]summary.Dollars{}
	for _, t := range in.Ledger.Threads {
		for r := range t.CountedRequests {
			if r.Billed {
				costs[dayAndModel{in.format(r.At, time.DateOnly), r.Model}] += summary.Dollars(r.Charge().Total())
			}
		}
	}
	days := []DayCost{}
	for key, dollars := range costs {
		days = append(days, DayCost{Day: cmp.Or(key.day, "unknown"), Model: modelName(key.model), Cost: dollars})
	}
	slices.SortFunc(days, func(a, b DayCost) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Model, b.Model), cmp.Compare(a.Cost, b.Cost))
	})
	return days
}

// sessionSums is the counted requests of one session.
type sessionSums struct {
	id          record.SessionID
	cost        summary.Dollars
	hasPrice    bool
	requests    int64
	first, last record.Instant
	models      map[*ledger.Model]summary.Dollars
	threads     []*ledger.Thread
}

func (s *sessionSums) add(t *ledger.Thread, r *ledger.Billing) {
	dollars := summary.Dollars(r.Charge().Total())
	s.cost += dollars
	s.hasPrice = s.hasPrice || r.Billed
	s.models[r.Model] += dollars
	s.requests += r.Count()
	s.last = max(s.last, r.At)
	if r.At != 0 && (s.first == 0 || r.At < s.first) {
		s.first = r.At
	}
	if len(s.threads) == 0 || s.threads[len(s.threads)-1] != t {
		s.threads = append(s.threads, t)
	}
}

func costliestSessions(in ItemsInput, namer *Namer) []Session {
	byID := map[record.SessionID]*sessionSums{}
	for _, t := range in.Ledger.Threads {
		for r := range t.CountedRequests {
			if byID[r.Session] == nil {
				byID[r.Session] = &sessionSums{id: r.Session, models: map[*ledger.Model]summary.Dollars{}}
			}
			byID[r.Session].add(t, r)
		}
	}
	ranked := slices.SortedFunc(maps.Values(byID), func(a, b *sessionSums) int {
		return cmp.Or(cmp.Compare(b.cost, a.cost), cmp.Compare(a.id.Value(), b.id.Value()))
	})
	described := []Session{}
	for _, s := range ranked[:min(len(ranked), MaxSessions)] {
		described = append(described, Session{
			ID:          s.id.Value(),
			Project:     in.Ledger.Projects[s.id],
			Agent:       s.threads[0].Agent,
			Models:      s.modelNames(),
			First:       in.format(s.first, time.RFC3339),
			Last:        in.format(s.last, time.RFC3339),
			Requests:    s.requests,
			Cost:        s.cost,
			CostUnknown: !s.hasPrice,
			Threads:     s.describeThreads(in, namer),
		})
	}
	return described
}

func (s *sessionSums) modelNames() []string {
	models := slices.SortedFunc(maps.Keys(s.models), func(a, b *ledger.Model) int {
		return cmp.Or(cmp.Compare(s.models[b], s.models[a]), cmp.Compare(modelName(a), modelName(b)))
	})
	var names []string
	for _, m := range models {
		names = append(names, modelName(m))
	}
	return slices.Compact(names)
}

func (s *sessionSums) has(r ledger.Request) bool { return r.Counted() && r.Session == s.id }

// describeThreads shows a main thread that was resumed in another file as one.
func (s *sessionSums) describeThreads(in ItemsInput, namer *Namer) []Thread {
	began := map[*ledger.Thread]record.Instant{}
	var threads []*ledger.Thread
	for _, t := range s.threads {
		if i := slices.IndexFunc(t.Requests, s.has); i >= 0 {
			began[t] = t.Requests[i].At
			threads = append(threads, t)
		}
	}
	slices.SortStableFunc(threads, func(a, b *ledger.Thread) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(began[a], began[b]))
	})
	described := []Thread{}
	for _, t := range threads {
		if t.Kind == summary.Subagent || len(described) == 0 {
			described = append(described, Thread{Kind: t.Kind, ID: t.Name, Type: in.Ledger.Names.Name(t.Type)})
		}
		last := &described[len(described)-1]
		largest := largestEntering(namer, t)
		for i := range t.Requests {
			if s.has(t.Requests[i]) {
				last.Requests = append(last.Requests, describeRequest(in, t, i, largest[i]))
			}
		}
	}
	return described
}

func describeRequest(in ItemsInput, t *ledger.Thread, i int, largest *Item) Request {
	r := &t.Requests[i]
	described := Request{
		At:          in.format(r.At, time.RFC3339),
		Prompt:      r.Prompt(),
		Cost:        summary.Dollars(r.Charge().Total()),
		CostUnknown: !r.Billed,
		Pause:       int64(t.Gap(i) / time.Second),
		Compacted:   r.StartsContext && i > 0,
		Miss:        r.Miss,
		MissCost:    t.MissCost(i),
		Largest:     largest,
	}
	if !r.StartsContext {
		described.Growth = max(0, r.Prompt()-t.Requests[i-1].Prompt())
	}
	return described
}

// largestEntering returns, for each request of a thread, the largest item that joined its prompt.
func largestEntering(namer *Namer, t *ledger.Thread) []*Item {
	type placedKey struct {
		position int
		key      ItemKey
	}
	entered := map[placedKey]figures{}
	for s := range newSplitter(namer, t).shares {
		if s.entered > 0 {
			sum := entered[placedKey{s.position, s.key}]
			sum.tokens += s.entered
			sum.cost += s.cost
			sum.resultCost += s.resultCost
			entered[placedKey{s.position, s.key}] = sum
		}
	}
	largest := make([]*Item, len(t.Requests))
	for placed, sum := range entered {
		item := itemOf(placed.key, sum)
		known := largest[placed.position]
		if known == nil || cmp.Or(cmp.Compare(known.Tokens, item.Tokens), cmp.Compare(item.Kind, known.Kind), cmp.Compare(item.Name, known.Name)) < 0 {
			largest[placed.position] = &item
		}
	}
	return largest
}
