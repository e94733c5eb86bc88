package levers

import (
	"session-replay/replay/internal/ingest"
	"session-replay/replay/internal/ledger"
)

// useLosslessHook is the compress lever as far as "hook" reaches.
func useLosslessHook(*replayer) hooks {
	return hooks{rewriteResult: func(result *ledger.Result, _ float64) float64 { return float64(result.HookTokens) }}
}

// useCuttingHook is the same for "hook --cut". What goes beyond the lossless rewrites causes rework.
func useCuttingHook(p *replayer) hooks {
	return hooks{rewriteResult: func(result *ledger.Result, _ float64) float64 {
		return p.compressed(float64(result.HookTokens), float64(result.HookCutTokens))
	}}
}

func evidenceOfHook(r *ledger.Result) evidence {
	switch {
	case r.Shortened.ByHook():
		return seemsOn
	case r.HookTokens < r.Tokens:
		return seemsOff
	}
	return noEvidence
}

func evidenceOfCuttingHook(r *ledger.Result) evidence {
	switch {
	case r.Shortened == ingest.HookedCut:
		return seemsOn
	case r.Shortened == ingest.HookedLossless || r.HookCutTokens < r.Tokens:
		return seemsOff
	}
	return noEvidence
}
