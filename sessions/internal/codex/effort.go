package codex

import (
	"math"

	"session-replay/sessions"
)

var efforts = sessions.Efforts{
	Key: sessions.Key{"model_reasoning_effort"},
	Defaults: map[string]sessions.Effort{
		"gpt-6.3-astra": sessions.LowEffort,
		"gpt-6.2-astra": sessions.LowEffort,
		"gpt-6-astra":   sessions.LowEffort,
		"gpt-6.1-sol":   sessions.LowEffort,
		"gpt-6.2-sol":   sessions.LowEffort,
		"gpt-6.1-terra": sessions.LowEffort,
		"gpt-5.6-sol":   sessions.LowEffort,
		"gpt-6-sol":     sessions.MediumEffort,
		"gpt-5.6-terra": sessions.MediumEffort,
		"gpt-6-luna":    sessions.MediumEffort,
		"gpt-5.6-luna":  sessions.MediumEffort,
		"gpt-5.5":       sessions.MediumEffort,
	},
	// In public sessions, xhigh thought at least twice as much in a request as medium. Each level
	// is taken to be half of that way. Nothing is known of max.
	Thinking: map[sessions.Effort]float64{
		sessions.LowEffort:    1 / math.Sqrt2,
		sessions.MediumEffort: 1,
		sessions.HighEffort:   math.Sqrt2,
		sessions.XHighEffort:  2,
		sessions.MaxEffort:    2,
	},
}
