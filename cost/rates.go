// Package cost holds dated list prices, adds up a bill, and works out what it
// costs to carry a token through a conversation. It knows nothing of transcripts:
// the ledger prices requests with it, and the levers price them again.
//
// Every figure is in US dollars at list price. A model without a price is never
// free: Table.Lookup says that it is missing, and the caller has to say so too.
package cost

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const perMillion = 1e6

// Usage is a count of tokens by how they are billed. The fields do not overlap.
// OpenAI's cache writes are CacheWrite5m.
type Usage struct {
	Input        int64 `json:"input"`
	CacheWrite5m int64 `json:"cache_write_5m"`
	CacheWrite1h int64 `json:"cache_write_1h"`
	CacheRead    int64 `json:"cache_read"`
	Output       int64 `json:"output"`
}

// Fresh returns the part of the prompt that was not read from the cache.
func (u Usage) Fresh() int64 { return u.Input + u.CacheWrite5m + u.CacheWrite1h }

// Prompt returns the size of the whole prompt.
func (u Usage) Prompt() int64 { return u.Input + u.CacheWrite5m + u.CacheWrite1h + u.CacheRead }

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:        u.Input + v.Input,
		CacheWrite5m: u.CacheWrite5m + v.CacheWrite5m,
		CacheWrite1h: u.CacheWrite1h + v.CacheWrite1h,
		CacheRead:    u.CacheRead + v.CacheRead,
		Output:       u.Output + v.Output,
	}
}

// Rates are dollars per million tokens, field for field with Usage.
type Rates struct {
	Input, CacheWrite5m, CacheWrite1h, CacheRead, Output float64
}

// Times returns the rates multiplied by a factor.
func (r Rates) Times(factor float64) Rates {
	return Rates{
		Input:        r.Input * factor,
		CacheWrite5m: r.CacheWrite5m * factor,
		CacheWrite1h: r.CacheWrite1h * factor,
		CacheRead:    r.CacheRead * factor,
		Output:       r.Output * factor,
	}
}

// Charge is dollars by what they paid for.
type Charge struct {
	Input, CacheWrite, CacheRead, Output float64
}

// Total returns the sum of the parts.
func (c Charge) Total() float64 { return c.Input + c.CacheWrite + c.CacheRead + c.Output }

// Charge prices a usage.
func (r Rates) Charge(u Usage) Charge {
	price := func(tokens int64, rate float64) float64 { return float64(tokens) * rate / perMillion }
	return Charge{
		Input:      price(u.Input, r.Input),
		CacheWrite: price(u.CacheWrite5m, r.CacheWrite5m) + price(u.CacheWrite1h, r.CacheWrite1h),
		CacheRead:  price(u.CacheRead, r.CacheRead),
		Output:     price(u.Output, r.Output),
	}
}

// FreshRate returns what a request paid for each million tokens that it did not
// read from the cache: its own mix of input and writes.
// It takes pointers because a replay would otherwise spend much of its time on the copies.
func (r *Rates) FreshRate(u *Usage) float64 {
	fresh := u.Input + u.CacheWrite5m + u.CacheWrite1h
	if fresh == 0 {
		return r.CacheWrite5m
	}
	paid := float64(u.Input)*r.Input + float64(u.CacheWrite5m)*r.CacheWrite5m + float64(u.CacheWrite1h)*r.CacheWrite1h
	return paid / float64(fresh)
}

// Bill adds up requests. It sums tokens as integers and prices them last, so the
// result does not depend on their order. The zero value is an empty bill.
type Bill struct {
	byRates map[Rates]*Usage
	// last is the entry for lastRates, which the next request mostly has too.
	last      *Usage
	lastRates Rates
}

// Add puts one request on the bill.
func (b *Bill) Add(r Rates, u Usage) {
	if b.byRates == nil {
		b.byRates = map[Rates]*Usage{}
	}
	if b.last == nil || r != b.lastRates {
		if b.byRates[r] == nil {
			b.byRates[r] = new(Usage)
		}
		b.last, b.lastRates = b.byRates[r], r
	}
	*b.last = b.last.Plus(u)
}

// Charge returns what the requests cost.
func (b *Bill) Charge() (sum Charge) {
	for _, r := range slices.SortedFunc(maps.Keys(b.byRates), compareRates) {
		c := r.Charge(*b.byRates[r])
		sum.Input += c.Input
		sum.CacheWrite += c.CacheWrite
		sum.CacheRead += c.CacheRead
		sum.Output += c.Output
	}
	return sum
}

// compareRates gives rates a fixed order, so that a sum over them always rounds alike.
func compareRates(x, y Rates) int {
	return cmp.Or(
		cmp.Compare(x.Input, y.Input),
		cmp.Compare(x.CacheWrite5m, y.CacheWrite5m),
		cmp.Compare(x.CacheWrite1h, y.CacheWrite1h),
		cmp.Compare(x.CacheRead, y.CacheRead),
		cmp.Compare(x.Output, y.Output),
	)
}

// Tier is a service tier.
type Tier uint8

// The tiers. OpenAI's priority tier is Fast.
const (
	Standard Tier = iota
	Fast
	Ultrafast
	Flex
	Batch
	// OtherTier has no known price.
	OtherTier
)

// Terms is what, besides the model, decides a request's rates.
type Terms struct {
	// At is when the request was made. The zero time means current rates.
	At time.Time
	// Prompt is the size of the whole prompt, for long-context rates.
	Prompt int64
	Tier   Tier
	// USOnly is set when inference was pinned to the United States.
	USOnly bool
	Region Region
	// RecordedRate is the rate of input of an Unlisted model. Other models ignore it.
	RecordedRate float64
}
