package levers

import (
	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
)

var outputCap = lever{
	key:   summary.OutputCap,
	title: "Cap shell output",
	parameters: []parameter{{
		flag:         "output-cap",
		usage:        "cap shell output at `TOKENS`",
		field:        func(s *summary.LeverSettings) *int { return &s.OutputCap },
		defaultValue: 4000,
	}},
	describe: func(w wording) string {
		tokens := w.settings.OutputCap
		return "Cap shell output at " + layout.Count(tokens) + " tokens" + w.howToSet(func(c *clients.Client) (clients.Setting, bool) {
			return c.OutputCap(tokens), c.TakesOutputCap(tokens)
		})
	},
	replay:       capShellOutput,
	causesRework: true,
}

// markerTokens is the size of the note that says that output was cut.
const markerTokens = 10

// capShellOutput keeps the first tokens of a long result. With rework it keeps what the
// client really does, which goes by bytes.
func capShellOutput(p *replayer) hooks {
	p.capsOutput = true
	return hooks{cutResult: func(result *ledger.Result, size float64) float64 {
		switch {
		case !result.Category.IsShell() || result.Chars == 0:
			return size
		case !p.withRework:
			return min(size, float64(p.OutputCap+markerTokens))
		}
		bytes := float64(result.Chars)
		keptShare := p.client.Capped(bytes, p.OutputCap, result.InScript()) / bytes
		return p.fetchAgain(size, min(size, keptShare*float64(result.Tokens)), 1)
	}}
}

// evidenceOfCap says whether a result shows a cap of at most some tokens. A model can ask
// for a short output by itself, so one long result in a session outweighs any short ones.
func evidenceOfCap(r *ledger.Result, client *clients.Client, tokens int) evidence {
	const slack = 1.05
	length := float64(r.Chars)
	switch {
	case !r.Category.IsShell() || r.Failed():
		return noEvidence
	case length > slack*client.Capped(length, tokens, r.InScript()):
		return surelyOff
	case r.Shortened == record.Truncated:
		return seemsOn
	case r.Shortened == record.Previewed && r.Original.Chars > 0 && client.IsUnderOwnCap(r.Original.Chars):
		return seemsOn
	}
	return noEvidence
}
