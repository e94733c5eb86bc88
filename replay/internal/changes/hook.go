package changes

import (
	"slices"

	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// hookChange looks for our hook. A session has it if it has a record of the hook, and lacks
// it if it has none although the hook would have shortened a result.
func (p *Project) hookChange() []Change {
	cuts := slices.ContainsFunc(slices.Concat(p.before, p.after), func(s *session) bool {
		return s.hasResult(func(r *ledger.Result) bool { return r.Shortened == record.HookedCut })
	})
	isHooked := func(s *session) (hooked, shows bool) {
		if s.hasResult(func(r *ledger.Result) bool { return r.Shortened.ByHook() }) {
			return true, true
		}
		return false, s.hasResult(func(r *ledger.Result) bool { return r.HookTokens < r.Tokens || cuts && r.HookCutTokens < r.Tokens })
	}
	from, before := commonest(p.before, isHooked)
	to, after := commonest(p.after, isHooked)
	if !before.holds() || !after.holds() || from == to {
		return nil
	}
	setting := func(hooked bool) plan.Setting { return plan.Setting{Hook: hooked, Cuts: hooked && cuts} }
	return []Change{newChange(summary.Compress, before.of(setting(from)), after.of(setting(to)))}
}

func (s *session) hasResult(matches func(*ledger.Result) bool) bool {
	return slices.ContainsFunc(s.results, matches)
}
