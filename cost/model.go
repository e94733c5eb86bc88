package cost

import (
	"cmp"
	"time"
)

// Tokenizer is a family of models that count a text alike.
type Tokenizer uint8

// The tokenizers. Claude's changed with version 4.7.
const (
	UnknownTokenizer Tokenizer = iota
	ClaudeOld
	ClaudeNew
	GPT
	Gemini
)

// DefaultScale returns the billed tokens per cl100k token of tool output, as
// measured on public transcripts. It is 1 for an unknown tokenizer. Gemini's rests on one
// session, with 19,620 tokens of results.
func (t Tokenizer) DefaultScale() float64 {
	switch t {
	case ClaudeOld:
		return 1.2
	case ClaudeNew:
		return 1.64
	case GPT:
		return 1.01
	case Gemini:
		return 1.18
	default:
		return 1
	}
}

// Line is a vendor's series of models of one size. The zero value is no line.
type Line uint8

var lines = [...]struct {
	name string
	rank int
}{
	{"", 0},
	{"fable", 1}, {"mythos", 1}, {"opus", 2}, {"sonnet", 3}, {"haiku", 4},
	{"astra", 1}, {"sol", 2}, {"terra", 3}, {"luna", 4},
}

// String returns the line's name, such as "opus", or nothing.
func (l Line) String() string { return lines[l].name }

// Rank is 1 for a vendor's most capable lines, and one more for each line down. It is
// 0 for no line.
func (l Line) Rank() int { return lines[l].rank }

// LineNamed returns zero for a name that is no line's.
func LineNamed(name string) Line {
	for i, line := range lines {
		if line.name == name {
			return Line(i)
		}
	}
	return 0
}

// Model is one row of a price table.
type Model struct {
	ID        string
	Vendor    Vendor
	Tokenizer Tokenizer
	// AsOf is the date, or month, on which the price was last confirmed.
	AsOf string
	// Periods go from the earliest to the current.
	Periods []Period
	Line    Line
	// Window is the largest prompt that the model takes, in its own tokens, or zero if
	// that is not known.
	Window int64
	// Caveat completes the sentence "The price ...", where there is more to say of it.
	Caveat string

	// A price for one of the aliases is a price for the model. A price for one of the
	// otherNames is for that name alone.
	aliases, otherNames []string
	// wraps is the id of the model that this one's id would name if it had no price of its own.
	wraps  string
	source source
	// override says how LiteLLM's file has changed the model's price, if it has.
	override string
	// newest marks the latest model of a line.
	newest bool
	// tiers, usOnly and regional multiply every rate. Zero means that the multiplier is not known.
	tiers            [OtherTier + 1]float64
	usOnly, regional float64
	// hasRegionalID is set if the id or an alias names a regional endpoint.
	hasRegionalID bool
	// minCacheable is the shortest prefix that is cached, if not the usual one.
	minCacheable int64
	// cacheStep is what CacheStep returns, if not the usual size.
	cacheStep int64
	// cacheLifetime is how long an entry lasts, if not the usual time.
	cacheLifetime time.Duration
}

// source is the kind of file that a model's price comes from.
type source uint8

const (
	fromUser source = iota
	fromBuiltin
	fromLiteLLM
	// fromAgent is no file: the cost of each request is in its transcript.
	fromAgent
)

// takeID gives a model the id that a file has for it. Known is the model that this id named
// before, of which m is a copy, or nil. Under another id than its own, such as a regional one,
// the copy becomes a model for exactly that id, and the known model is left alone.
func (m *Model) takeID(id string, known *Model) {
	if known != nil && known.ID != id {
		m.wraps = cmp.Or(m.wraps, m.ID)
		m.aliases = nil
		m.otherNames = nil
		m.newest = false
	}
	m.ID = id
}

// Period is a model's prices over a span of time.
type Period struct {
	// Before is the UTC midnight at which they ended, or zero for the current.
	Before time.Time
	Rates  Rates
	// LongContexts go from the smallest prompt to the largest. Only LiteLLM's file gives more than one.
	LongContexts []LongContext
}

// LongContext is the rates of a whole request whose prompt exceeds Above tokens.
type LongContext struct {
	Above int64
	Rates Rates
}

// LongAbove returns the largest prompt that has the base rates, or zero if all have.
func (p *Period) LongAbove() int64 {
	if len(p.LongContexts) == 0 {
		return 0
	}
	return p.LongContexts[0].Above
}

func (m *Model) currentPeriod() *Period { return &m.Periods[len(m.Periods)-1] }

// Rates returns the rates of one request. A tier without a known multiplier is
// priced as Standard.
func (m *Model) Rates(t Terms) Rates {
	period := m.currentPeriod()
	if m.IsUnlisted() {
		return period.Rates.Times(t.RecordedRate)
	}
	for i := range m.Periods {
		if p := &m.Periods[i]; !t.At.IsZero() && t.At.Before(p.Before) {
			period = p
			break
		}
	}
	rates := period.Rates
	for _, step := range period.LongContexts {
		if t.Prompt > step.Above {
			rates = step.Rates
		}
	}
	if factor, ok := m.Multiplier(t.Tier); ok {
		rates = rates.Times(factor)
	}
	// Both surcharges are for keeping a request in one region, so only one is paid.
	surcharge, _ := m.Surcharge(t.Region)
	if t.USOnly && m.usOnly > 0 && surcharge == 1 {
		surcharge = m.usOnly
	}
	return rates.Times(surcharge)
}

// Surcharge returns what a kind of endpoint does to every rate, if that is known, and
// otherwise 1. A price that was given for a regional id has the surcharge in it.
func (m *Model) Surcharge(region Region) (factor float64, known bool) {
	const usGovernment = 1.2
	switch {
	case region == Global || m.hasRegionalID:
		return 1, true
	case m.regional == 0:
		return 1, false
	case region == USGovernment:
		return usGovernment, true
	}
	return m.regional, true
}

// Multiplier returns what a tier does to every rate, if that is known.
func (m *Model) Multiplier(tier Tier) (float64, bool) {
	if tier == Standard {
		return 1, true
	}
	return m.tiers[tier], m.tiers[tier] > 0
}

// Rebill returns a usage that another vendor recorded, as m would bill it: every
// fresh token is a write with the shortest lifetime, or plain input where writes
// cost no more than that.
func (m *Model) Rebill(u Usage, from Vendor) Usage {
	if from == m.Vendor || m.Vendor == 0 {
		return u
	}
	rebilled := Usage{CacheRead: u.CacheRead, Output: u.Output}
	if rates := m.Rates(Terms{}); rates.CacheWrite5m == rates.Input {
		rebilled.Input = u.Fresh()
	} else {
		rebilled.CacheWrite5m = u.Fresh()
	}
	return rebilled
}
