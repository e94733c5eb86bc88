package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

var trimPrefix = lever{
	key:     summary.TrimPrefix,
	title:   "Trim the start-up prompt",
	isPrice: true,
	describe: func(w wording) string {
		var perThousand summary.Dollars
		if w.result.PerThousand != nil {
			perThousand = *w.result.PerThousand
		}
		return "Turn off unused tools, MCP servers and skills; shorten CLAUDE.md and AGENTS.md. " +
			"Each 1,000 tokens of them cost " + w.money(perThousand) + "."
	},
	measure: measureTrim,
}

// measureTrim also prices a thousand tokens of every start-up prompt.
func measureTrim(r *runner) measurement {
	unused := trimBy(unusedSchemas)
	withoutUnused := r.startSaving(unused)
	withoutThousand := r.start(trimBy(aThousandTokens))
	m := r.measurementOf(unused, withoutUnused)
	m.result.PerThousand = new(summary.Dollars(withoutThousand().total()))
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
