package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/replay/summary"
)

// typicalCut is about how many tokens a cap takes from a result. A compressor that takes
// fewer makes the agent ask again less often, in proportion.
const typicalCut = 4000

// compressed returns the size of a result that a compressor has cut, with any rework.
func (p *replayer) compressed(size, cut float64) float64 {
	return p.fetchAgain(size, cut, min(1, (size-cut)/typicalCut))
}

func useRouter(p *replayer) hooks {
	return hooks{rewriteResult: func(result *ledger.Result, size float64) float64 {
		if p.lossless {
			return float64(result.TokensAfter)
		}
		withoutLoss := min(size, float64(max(result.HookTokens, result.TokensAfter)))
		return p.compressed(withoutLoss, float64(result.TokensAfter))
	}}
}

func useOutsideCompressor(number summary.CompressorNumber) change {
	return func(p *replayer) hooks {
		return hooks{rewriteResult: func(result *ledger.Result, size float64) float64 {
			return p.compressed(size, float64(result.Comparison.Runs[number].TokensAfter))
		}}
	}
}

// measureCompress also replays each outside compressor, and compares the prompts before and after.
func measureCompress(r *Runner) measurement {
	router := choice{summary.Compress, useRouter}
	alone := r.startSaving(router)
	deduplicated := r.start(router, choice{summary.Dedupe, referToCopies})
	outside := map[summary.CompressorNumber]saving{}
	for i := range r.compressors {
		number := summary.CompressorNumber(i + 1)
		outside[number] = r.startSaving(choice{summary.Compress, useOutsideCompressor(number)})
	}

	m := r.measurementOf(router, alone)
	m.result.Input = &summary.InputComparison{
		Raw:            r.baseline().input(),
		Compress:       alone.before().input(),
		CompressDedupe: deduplicated().input(),
	}
	if len(outside) > 0 {
		m.result.Compressors = map[summary.CompressorNumber]summary.Saving{}
		m.result.Input.Compressors = map[summary.CompressorNumber]summary.Input{}
	}
	for number, s := range outside {
		m.result.Compressors[number] = r.figures(s)
		m.result.Input.Compressors[number] = s.before().input()
	}
	return m
}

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
