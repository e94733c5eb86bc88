package cost

import (
	"cmp"
	"maps"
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

// CacheRules returns the model's. OpenAI promises 30 minutes where it charges for
// writes, and otherwise speaks of five to ten.
func (m *Model) CacheRules() CacheRules {
	rules := CacheRules{m.Vendor == OpenAI, cmp.Or(m.minCacheable, 1024), 5 * time.Minute}
	if rates := m.Periods[len(m.Periods)-1].Rates; rules.Automatic && rates.CacheWrite5m > rates.Input {
		rules.Lifetime = 30 * time.Minute
	} else if rules.Automatic {
		rules.Lifetime = 10 * time.Minute
	}
	return rules
}

const (
	// lookback is how many positions a breakpoint searches, itself included.
	lookback = 20
	// automaticLookback is how many earlier prompts automatic caching considers.
	automaticLookback = 80
	// automaticStep is the unit in which it reports a hit.
	automaticStep = 128
)

// Prefix is the start of a prompt, known by a hash and its size. Nil is empty.
type Prefix struct {
	parent   *Prefix
	hash     uint64
	tokens   int64
	position int
}

// Extend returns the prefix followed by some blocks. Content stands for them,
// positions is how many they are (a run of tool calls, or of results, being one),
// and tokens is the size of the whole.
func (p *Prefix) Extend(content uint64, positions int, tokens int64) *Prefix {
	next := &Prefix{p, content, tokens, positions}
	if p != nil {
		next.hash, next.position = (p.hash^p.hash>>31)*0x9e3779b97f4a7c15+content, p.position+positions
	}
	return next
}

// Cache emulates a vendor's prompt caches, one for each model. A request takes
// constant time. The zero value is empty.
type Cache struct {
	entries map[cacheKey]cacheEntry
	// swept is how many were left when the expired ones were last taken out.
	swept int
}

type cacheKey struct {
	model *Model
	// fast is part of the key where changing the speed loses the cache.
	fast   bool
	prefix uint64
}

type cacheEntry struct {
	used     time.Time
	lifetime time.Duration
}

// Send returns how many tokens a request reads from the cache, and then stores an
// entry at each of its breakpoints, of which the last is the end of the prompt.
// Requests have to come in order of time.
func (c *Cache) Send(m *Model, tier Tier, at time.Time, lifetime time.Duration, breakpoints ...*Prefix) (read int64) {
	if c.entries == nil {
		c.entries = map[cacheKey]cacheEntry{}
	}
	if len(c.entries) > 2*c.swept+1000 {
		maps.DeleteFunc(c.entries, func(_ cacheKey, e cacheEntry) bool { return at.Sub(e.used) > e.lifetime })
		c.swept = len(c.entries)
	}
	rules := m.CacheRules()
	key := func(p *Prefix) cacheKey { return cacheKey{m, tier == Fast && !rules.Automatic, p.hash} }
	for _, end := range breakpoints {
		for p, tried := end, 0; p != nil && tried < automaticLookback; p, tried = p.parent, tried+1 {
			if !rules.Automatic && end.position-p.position >= lookback {
				break
			}
			if entry, ok := c.entries[key(p)]; ok && at.Sub(entry.used) <= entry.lifetime {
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
		read -= read % automaticStep
	}
	return read
}
