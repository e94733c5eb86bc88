package levers

import (
	"math"
	"time"

	"session-replay/replay/internal/requests"
)

// ping sends a main thread's last prompt again, for one token of output, each
// time that nine tenths of its lifetime have passed. It returns how long after
// that request the last ping was.
func (p *replayer) ping(last *requests.Request, prompt float64, gap time.Duration, counts bool) time.Duration {
	interval := p.lifetime(last) / 10 * 9
	if !p.on[KeepAlive] || p.t.Kind != requests.Main || last.Model == nil || gap < interval {
		return 0
	}
	pings := min(gap/interval, time.Duration(p.Pings))
	if counts {
		rates := last.RatesFor(int64(prompt))
		p.spent.ByKind[requests.Main] += float64(pings) * (prompt*rates.CacheRead + rates.Output) / 1e6
	}
	return pings * interval
}

// pingAfterTheEnd pays for the pings that nobody came back after.
func (p *replayer) pingAfterTheEnd(prompt float64) {
	last := &p.t.Requests[len(p.t.Requests)-1]
	p.ping(last, prompt, math.MaxInt64, last.Counts)
}
