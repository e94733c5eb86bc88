package cost

import (
	"cmp"
	"maps"
	"regexp"
	"time"
)

// CacheRules is how a model's prompt cache behaves.
type CacheRules struct {
	// Automatic is set where the vendor finds the longest known prefix by itself,
	// and not only near a breakpoint.
	Automatic bool
	// MinPrefix is the shortest prefix that is cached at all, in tokens.
	MinPrefix int64
	// Lifetime is how long an entry lasts unless a request asks for longer.
	Lifetime time.Duration
}

// CacheRules returns the rules of the model's cache.
func (m *Model) CacheRules() CacheRules {
	vendor := m.Vendor.Rules()
	lifetime := vendor.lifetime
	if rates := m.currentPeriod().Rates; rates.CacheWrite5m > rates.Input {
		lifetime = cmp.Or(vendor.paidLifetime, lifetime)
	}
	if m.cacheLifetime > 0 {
		lifetime = m.cacheLifetime
	}
	return CacheRules{Automatic: vendor.automatic, MinPrefix: cmp.Or(m.minCacheable, defaultMinPrefix), Lifetime: lifetime}
}

const (
	// defaultMinPrefix is MinPrefix for a model whose row does not give it.
	defaultMinPrefix = 1024
	// lookback is how many positions a breakpoint searches, itself included.
	lookback = 20
	// automaticLookback is how many earlier prompts automatic caching considers.
	automaticLookback = 80
	// defaultStep is CacheStep for a model whose row does not give it.
	defaultStep = 128
)

// CacheStep returns the size of the blocks in which an automatic cache is read. What follows the
// last whole block of a known prefix is billed as fresh, and is no miss. The model may be nil.
func (m *Model) CacheStep() int64 {
	if m == nil || m.cacheStep == 0 {
		return defaultStep
	}
	return m.cacheStep
}

// Prefix is the start of a prompt, known by a hash and its size. Nil is empty.
type Prefix struct {
	parent   *Prefix
	hash     uint64
	tokens   int64
	position int
}

// Extend returns the prefix followed by some blocks. Content is a hash of the blocks.
// Positions is their number, where a run of tool calls or of results counts as one.
// Tokens is the size of the whole new prefix.
func (p *Prefix) Extend(content uint64, positions int, tokens int64) *Prefix {
	next := &Prefix{parent: p, hash: content, tokens: tokens, position: positions}
	if p != nil {
		next.hash += (p.hash ^ p.hash>>31) * 0x9e3779b97f4a7c15
		next.position += p.position
	}
	return next
}

// Cache emulates a vendor's prompt caches, one for each model. A request takes
// constant time. The zero value is empty.
type Cache struct {
	entries map[cacheKey]cacheEntry
	// sizeAfterSweep is how many entries were left when the expired ones were last removed.
	sizeAfterSweep int
}

type cacheKey struct {
	model *Model
	// fast is part of the key where changing the speed loses the cache.
	fast   bool
	prefix uint64
}

type cacheEntry struct {
	lastUsed time.Time
	lifetime time.Duration
}

// Send returns how many tokens a request reads from the cache, and then stores an
// entry at each of its breakpoints, of which the last is the end of the prompt.
// Requests have to come in order of time.
func (c *Cache) Send(m *Model, tier Tier, at time.Time, lifetime time.Duration, breakpoints ...*Prefix) (read int64) {
	if c.entries == nil {
		c.entries = map[cacheKey]cacheEntry{}
	}
	if len(c.entries) > 2*c.sizeAfterSweep+1000 {
		maps.DeleteFunc(c.entries, func(_ cacheKey, e cacheEntry) bool { return at.Sub(e.lastUsed) > e.lifetime })
		c.sizeAfterSweep = len(c.entries)
	}
	rules := m.CacheRules()
	key := func(p *Prefix) cacheKey {
		return cacheKey{model: m, fast: tier == Fast && !rules.Automatic, prefix: p.hash}
	}
	for _, end := range breakpoints {
		for p, tried := end, 0; p != nil && tried < automaticLookback; p, tried = p.parent, tried+1 {
			if !rules.Automatic && end.position-p.position >= lookback {
				break
			}
			if entry, ok := c.entries[key(p)]; ok && at.Sub(entry.lastUsed) <= entry.lifetime {
				c.entries[key(p)] = cacheEntry{at, entry.lifetime} // a hit renews it
				read = max(read, p.tokens)
				break
			}
		}
	}
	for _, end := range breakpoints {
		if end.tokens >= rules.MinPrefix {
			c.entries[key(end)] = cacheEntry{at, lifetime}
		}
	}
	if rules.Automatic {
		read -= read % m.CacheStep()
	}
	return read
}

// beforeKeptReasoning matches OpenAI's models up to GPT-5.5.
var beforeKeptReasoning = regexp.MustCompile(`^(gpt-5(\.[1-5])?($|-)|o\d|codex-mini)`)

// DropsReasoning reports whether a new turn takes the last one's reasoning out of the prompt.
func (m *Model) DropsReasoning() bool { return beforeKeptReasoning.MatchString(m.ID) }
