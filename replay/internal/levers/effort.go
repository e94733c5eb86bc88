package levers

import (
	"session-replay/replay/internal/ledger"
	"session-replay/sessions"
)

// lowerEachEffort takes each request one level down from its own. Only its thinking changes:
// less is written, and less is carried.
func lowerEachEffort(*replayer) hooks {
	return hooks{reprice: func(t *ledger.Thread, s ledger.Substitute) ledger.Substitute {
		efforts := &t.Agent.Settings().Efforts
		if lower := efforts.Below(s.Effort); lower != sessions.UnknownEffort {
			s.ThinksLess = efforts.Spared(s.Effort, s.Effort, lower)
		}
		return s
	}}
}
