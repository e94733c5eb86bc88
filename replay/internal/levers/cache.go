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

func aThousandTokens(*ledger.Request) float64 { return 1000 }

// unusedSchemas returns the size of the schemas of the tools that a context never
// calls. Where schemas are not recorded, it is a thousand tokens.
func unusedSchemas(first *ledger.Request) float64 {
	if !first.HasSchemas {
		return aThousandTokens(first)
	}
	return first.TokensOf(first.UnusedSchemas)
}

// trimBy takes some tokens off the start-up prompt of each context.
func trimBy(tokens func(first *ledger.Request) float64) choice {
	return choice{summary.TrimPrefix, func(p *replayer) hooks {
		return hooks{startContext: func(first *ledger.Request) {
			p.trimmed = min(tokens(first), first.Startup)
			if p.trimmed > 0 {
				p.affected++
			}
		}}
	}}
}
