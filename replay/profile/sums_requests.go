package profile

import (
	"math"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// Account adds up counted requests. The zero value is empty.
type Account struct {
	spend summary.Spend
	bill  cost.Bill
}

// Add takes in a counted request.
func (a *Account) Add(r *ledger.Billing) {
	a.spend.Requests += r.Count()
	a.spend.Usage = a.spend.Usage.Plus(r.Usage)
	if r.Billed {
		a.bill.Add(r.Rates, r.Usage)
	} else {
		a.spend.UnpricedRequests += r.Count()
	}
}

// Spend returns the sum so far.
func (a *Account) Spend() summary.Spend {
	spend := a.spend
	spend.Bill = billOf(&a.bill)
	return spend
}

func billOf(b *cost.Bill) summary.Bill {
	c := b.Charge()
	return summary.Bill{
		Input:      summary.Dollars(c.Input),
		CacheWrite: summary.Dollars(c.CacheWrite),
		CacheRead:  summary.Dollars(c.CacheRead),
		Output:     summary.Dollars(c.Output),
		Total:      summary.Dollars(c.Total()),
	}
}

// requestSums is the counted requests, in all and by model.
type requestSums struct {
	all    Account
	byName map[cost.Name]*Account
	// counts has how many requests had each scale.
	counts map[namedFit]int64
}

type namedFit struct {
	name cost.Name
	*ledger.Fit
}

func sumRequests(l *ledger.Ledger) *requestSums {
	s := &requestSums{byName: map[cost.Name]*Account{}, counts: map[namedFit]int64{}}
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			if s.byName[r.Name] == nil {
				s.byName[r.Name] = new(Account)
			}
			s.all.Add(r)
			s.byName[r.Name].Add(r)
			s.counts[namedFit{r.Name, r.Fit}] += r.Count()
		}
	}
	return s
}

func (s *requestSums) byModel() map[cost.Name]summary.ModelUse {
	// Scales have four decimals, so their mean can be taken in integers.
	weightedScales := map[cost.Name]int64{}
	samples := map[cost.Name]int64{}
	for fit, requests := range s.counts {
		weightedScales[fit.name] += int64(math.Round(fit.Scale*1e4)) * requests
		samples[fit.name] += int64(fit.ScaleSamples)
	}
	byModel := map[cost.Name]summary.ModelUse{}
	for name, account := range s.byName {
		spend := account.Spend()
		byModel[name] = summary.ModelUse{
			Spend:        spend,
			TokenScale:   math.Round(float64(weightedScales[name])/float64(max(spend.Requests, 1))) / 1e4,
			ScaleSamples: samples[name],
		}
	}
	return byModel
}

func whatIfs(l *ledger.Ledger) map[cost.Name]summary.WhatIf {
	byName := map[cost.Name]summary.WhatIf{}
	for _, w := range l.WhatIfs {
		whatIf := summary.WhatIf{Bill: billOf(&w.Recorded), Rescaled: billOf(&w.Rescaled).Total}
		if !l.BillOnly {
			whatIf.Saved = new(summary.Dollars(w.Saved))
		}
		if w.OverWindow != nil {
			whatIf.OverWindow = new(*w.OverWindow)
		}
		byName[w.Name] = whatIf
	}
	return byName
}

func cacheMisses(l *ledger.Ledger) map[summary.ThreadKind]map[summary.MissCause]summary.Misses {
	byKind := map[summary.ThreadKind]map[summary.MissCause]summary.Misses{summary.MainThread: {}, summary.Subagent: {}}
	for _, t := range l.Threads {
		for i := range t.Requests {
			r := &t.Requests[i]
			if !r.Billed || r.Miss == summary.Hit {
				continue
			}
			misses := byKind[t.Kind][r.Miss]
			misses.Count++
			misses.Tokens += t.MissedTokens(i)
			misses.Cost += t.MissCost(i)
			byKind[t.Kind][r.Miss] = misses
		}
	}
	return byKind
}

func caveats(l *ledger.Ledger) summary.Caveats {
	c := summary.Caveats{UnloggedCalls: l.UnloggedCalls, ResponsesWithoutUsage: l.ResponsesWithoutUsage}
	var declined Account
	for _, t := range l.Threads {
		c.MissingOutput += t.MissingOutput
		for r := range t.CountedRequests {
			addRequestCaveats(&c, r)
			if r.Role == sessions.Declined {
				declined.Add(r)
			}
		}
		for r := range t.CountedResults {
			c.Media += int64(r.Media)
			if !t.HasUsage {
				c.ResultsWithoutUsage++
			}
		}
	}
	c.DeclinedRequests = declined.Spend().Requests
	c.Declined = declined.Spend().Bill.Total
	return c
}

func addRequestCaveats(c *summary.Caveats, r *ledger.Billing) {
	c.WebSearches += r.WebSearches
	if r.Role == sessions.Summed {
		c.RunTotals++
	}
	if r.Unfinished {
		c.UnfinishedRequests++
	}
	if !r.Billed {
		c.UnpricedTokens += r.Prompt() + r.Usage.Output
		return
	}
	if _, known := r.Price.Multiplier(r.Tier); !known {
		c.UnknownTierRequests += r.Count()
	}
	surcharge, known := r.Price.Surcharge(r.Region)
	if surcharge != 1 || !known {
		c.RegionalRequests += r.Count()
	}
	if surcharge != 1 {
		c.SurchargedRequests += r.Count()
	}
}

// Priced returns the prices that the counted requests had, each once.
func Priced(l *ledger.Ledger) []*cost.Model {
	var prices []*cost.Model
	seen := map[*cost.Model]bool{}
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			if r.Billed && !seen[r.Price] {
				seen[r.Price] = true
				prices = append(prices, r.Price)
			}
		}
	}
	return prices
}

// Unpriced counts the requests of each model that has no price, by its id as logged.
func Unpriced(l *ledger.Ledger) map[string]int64 {
	unpriced := map[string]int64{}
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			if !r.Billed {
				unpriced[r.UnpricedID] += r.Count()
			}
		}
	}
	return unpriced
}

// Newest returns the time of the last counted request, or the zero time.
func Newest(l *ledger.Ledger) time.Time {
	var newest record.Instant
	for _, t := range l.Threads {
		for r := range t.CountedRequests {
			newest = max(newest, r.At)
		}
	}
	return newest.Time()
}
