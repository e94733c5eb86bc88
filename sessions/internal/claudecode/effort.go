package claudecode

import "session-replay/sessions"

// efforts has the key that works on every model. The newest ignore effortLevel in the user's own file.
var efforts = sessions.Efforts{
	Key:      sessions.Key{"modelSettings", sessions.AnyName, "effortLevel"},
	BeatenBy: []sessions.Key{{sessions.Variables, "CLAUDE_CODE_EFFORT_LEVEL"}},
	Rivals:   []sessions.Key{{"modelSettings", sessions.AnyName, "effortLevel"}, {"effortLevel"}},
	Defaults: map[string]sessions.Effort{
		"claude-fable-5":    sessions.HighEffort,
		"claude-fable-5-1":  sessions.HighEffort,
		"claude-fable-5-2":  sessions.MediumEffort,
		"claude-mythos-5":   sessions.HighEffort,
		"claude-opus-4-5":   sessions.HighEffort,
		"claude-opus-4-6":   sessions.HighEffort,
		"claude-opus-4-7":   sessions.XHighEffort,
		"claude-opus-4-8":   sessions.HighEffort,
		"claude-opus-5":     sessions.HighEffort,
		"claude-opus-5-5":   sessions.MediumEffort,
		"claude-opus-5-6":   sessions.MediumEffort,
		"claude-sonnet-4-6": sessions.HighEffort,
		"claude-sonnet-5":   sessions.HighEffort,
		"claude-sonnet-5-5": sessions.MediumEffort,
		"claude-sonnet-5-6": sessions.MediumEffort,
		"claude-haiku-5-5":  sessions.MediumEffort,
	},
	// These are the dollars that a task cost in the study. It has none for max, which thinks no less than xhigh.
	Thinking: map[sessions.Effort]float64{
		sessions.LowEffort:    0.11,
		sessions.MediumEffort: 0.21,
		sessions.HighEffort:   0.29,
		sessions.XHighEffort:  0.74,
		sessions.MaxEffort:    0.74,
	},
}

// study was made on the vendor's own coding tasks.
var study = sessions.Study{
	Source: `Anthropic, "Optimizing for cost and intelligence"`,
	Model:  "Opus 5.5",
	Solved: map[sessions.Effort]float64{
		sessions.LowEffort:    87.4,
		sessions.MediumEffort: 92.8,
		sessions.HighEffort:   95.3,
		sessions.XHighEffort:  96.7,
	},
	Lines: [2]sessions.Score{{Model: "Fable 5.1", Solved: 92.3}, {Model: "Opus 5.5", Solved: 92.8}},
}
