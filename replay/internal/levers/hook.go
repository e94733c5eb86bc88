package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
)

// useLosslessHook is the compress lever as far as "hook" reaches.
func useLosslessHook(p *replayer) hooks {
	return p.hookLeaving(func(result *ledger.Result) float64 { return float64(result.HookTokens) })
}

// useCuttingHook is the same for "hook --cut". What goes beyond the lossless rewrites causes rework.
func useCuttingHook(p *replayer) hooks {
	return p.hookLeaving(func(result *ledger.Result) float64 {
		return p.compressed(float64(result.HookTokens), float64(result.HookCutTokens))
	})
}

// hookLeaving gives each result the size that the hook leaves. The client caps output before
// it runs the hook, which leaves alone what has been capped.
func (p *replayer) hookLeaving(sizeOf func(*ledger.Result) float64) hooks {
	return hooks{rewriteResult: func(result *ledger.Result, size float64) float64 {
		length := float64(result.Chars)
		if p.capsOutput && p.client.Capped(length, p.OutputCap, result.InScript()) < length {
			return size
		}
		return sizeOf(result)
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
	case r.Shortened == record.HookedCut:
		return seemsOn
	case r.Shortened == record.HookedLossless || r.HookCutTokens < r.Tokens:
		return seemsOff
	}
	return noEvidence
}
