package levers

import (
	"cmp"
	"time"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// cacheFor returns the lever that writes one kind of thread's cache for some time.
func cacheFor(lifetime time.Duration) func(summary.ThreadKind) change {
	return func(kind summary.ThreadKind) change {
		return func(p *replayer) hooks {
			// In a combination, the lifetime that was chosen first stays.
			p.lifetimes[kind] = cmp.Or(p.lifetimes[kind], lifetime)
			return hooks{}
		}
	}
}

// pingWhileIdle sends a main thread's last prompt again, for one token of output,
// each time that nine tenths of its lifetime have passed.
func pingWhileIdle(p *replayer) hooks {
	return hooks{keepWarm: func(last *ledger.Request, prompt float64, gap time.Duration, billed bool) time.Duration {
		interval := p.lifetime(last) / 10 * 9
		if p.thread.Kind != summary.MainThread || last.Price == nil || gap < interval {
			return 0
		}
		pings := min(int64(gap/interval), int64(p.Pings))
		if billed {
			rates := last.RatesFor(int64(prompt))
			p.charge(&last.Billing, float64(pings)*(prompt*rates.CacheRead+rates.Output)/1e6)
		}
		return time.Duration(pings) * interval
	}}
}

// measureTrim also prices a thousand tokens of every start-up prompt.
func measureTrim(r *Runner) measurement {
	unused := trimBy(unusedSchemas)
	withoutUnused := r.startSaving(unused)
	withoutThousand := r.start(trimBy(aThousandTokens))
	m := r.measurementOf(unused, withoutUnused)
	m.result.PerThousand = new(summary.Dollars(withoutThousand().Total()))
	return m
}

func aThousandTokens(*ledger.Request) Trim { return Trim{Tokens: 1000} }

// unusedSchemas returns the size of the schemas of the tools that a context never
// calls. Where schemas are not recorded, it is a thousand tokens.
func unusedSchemas(first *ledger.Request) Trim {
	if !first.HasSchemas {
		return aThousandTokens(first)
	}
	return Trim{Tokens: first.TokensOf(first.UnusedSchemas)}
}

// Trim is the tokens that are taken off a start-up prompt. Later is those of them that lie
// after its first LaterFrom tokens, so that a cache read which ends there has none of them.
type Trim struct{ Tokens, Later, LaterFrom float64 }

// before returns how many of the tokens lay before a place in the prompt.
func (t Trim) before(place float64) float64 {
	if t.Later == 0 { // Most replays trim nothing, and they ask twice for each request.
		return t.Tokens
	}
	return t.Tokens - max(0, t.Later-max(0, place-t.LaterFrom))
}

// trimBy takes some tokens off the start-up prompt of each context, after any earlier trim.
func trimBy(trimOf func(first *ledger.Request) Trim) choice {
	return choice{summary.TrimPrefix, func(p *replayer) hooks {
		return hooks{startContext: func(first *ledger.Request) {
			trim := trimOf(first)
			if trim.Tokens > 0 && p.trimmed.Tokens <= 0 {
				p.affected++
			}
			p.trimmed.Tokens = min(p.trimmed.Tokens+trim.Tokens, first.Startup)
			p.trimmed.Later = min(p.trimmed.Later+trim.Later, p.trimmed.Tokens)
			p.trimmed.LaterFrom = max(p.trimmed.LaterFrom, trim.LaterFrom)
		}}
	}}
}
