package ledger

// ResultItemsByRun yields the items of a thread's results, each cut into a part for every
// run of requests that carried it. SameRun says whether two billed requests in a row are
// of one run. An item's Request is one of its run. The parts of a result add up to its
// item in Items. It takes time in proportion to what it yields.
func (t *Thread) ResultItemsByRun(sameRun func(last, next *Billing) bool, yield func(Item)) {
	s := runSplitter{thread: t, yield: yield, last: -1}
	entered := 0
	for i := range t.Requests {
		r := &t.Requests[i]
		s.settleFrom(int(r.Kept))
		s.results = s.results[:r.Kept]
		if r.Billed && s.last >= 0 && !sameRun(&t.Requests[s.last].Billing, &r.Billing) {
			s.settleFrom(0)
		}
		for range r.Entering {
			s.results = append(s.results, runningResult{result: &t.Results[entered], share: r.Share, base: s.paid})
			entered++
		}
		if r.Billed {
			s.last = i
			s.charge(r)
		}
	}
	s.settleFrom(0)
}

// runSplitter adds up the prices that the requests have recorded, as cost.Context does,
// but can settle them before a result leaves.
type runSplitter struct {
	thread  *Thread
	yield   func(Item)
	results []runningResult
	// paid is the price per token so far of the newest result, plus its base.
	paid float64
	// last is the index of the latest billed request.
	last int
}

type runningResult struct {
	result *Result
	share  float64
	// step is what it has paid per token beyond the result before it, and base what that
	// result had paid when this one entered.
	step, base float64
}

func (s *runSplitter) charge(r *Request) {
	readPrice := r.Rates.CacheRead * r.Scale / 1e6
	s.chargeFrom(r.Gone, readPrice)
	if r.Usage.Fresh() > 0 {
		s.chargeFrom(r.Read, r.MissPremium(r.Scale))
	}
}

// chargeFrom charges a price for each token of the results from a place on, which can be inside one.
func (s *runSplitter) chargeFrom(place, price float64) {
	i := int(place)
	before := place - float64(i)
	for _, part := range [...]float64{1 - before, before} {
		if i < len(s.results) {
			s.results[i].step += part * price
			s.paid += part * price
		}
		i++
	}
}

// settleFrom yields what the results from an index on have cost since they were last settled.
func (s *runSplitter) settleFrom(index int) {
	const negligible = 1e-15 // What is left of prices that cancel out.
	for i := len(s.results) - 1; i >= index; i-- {
		r := &s.results[i]
		if price := (s.paid - r.base) * r.share; price > negligible {
			s.yield(s.thread.resultItem(r.result, s.last, price))
		}
		s.paid -= r.step
		r.step = 0
		r.base = 0
	}
	if index == 0 {
		s.paid = 0
	}
}
