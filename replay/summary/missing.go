package summary

import (
	"regexp"
	"slices"
	"strings"
)

// reason is why some inputs of a merge lack some figures.
type reason struct {
	// keys matches the paths of those figures.
	keys *regexp.Regexp
	// fits, if set, has to hold for one of the inputs.
	fits     func(Summary) bool
	sentence string
}

// reasons returns them in the order in which they are tried.
func reasons() []reason {
	return []reason{
		{
			keys: regexp.MustCompile(`^(distinct_results|total|by_category|by_agent|attribution|cache_misses|backtest|levers|` +
				`lever_settings|plan|thinking|names|compressors|what_if\..*\.saved_usd)$`),
			fits:     func(s Summary) bool { return s.Total == nil },
			sentence: "tool results, levers and the plan are left out, because a summary was made with --bill-only",
		},
		{
			keys:     regexp.MustCompile(`^(names|compressors)\b|\.compressors\b`),
			sentence: "the figures of --names and --compressor are left out where not every summary has them",
		},
		{
			keys:     regexp.MustCompile(`\.sweep\.\d+$`),
			sentence: "compacting earlier is shown only at the sizes that every summary tried",
		},
		{
			keys:     regexp.MustCompile(`^spend_by_agent$`),
			sentence: "part of the bill has no known agent, because a summary from an older release lacks it: make that again",
		},
		{
			keys: regexp.MustCompile(`^(net_usd|plan|thinking|levers\..*|attribution\..*|spend_by_agent\..*|caveats\..*|.*\.requests_over_window)$`),
			fits: func(s Summary) bool { return s.Levers != nil && s.Plan == nil },
			sentence: "a summary is from an older release, so the sum has no plan, no savings that allow for rereads " +
				"and none of the other newer figures: make it again to get them",
		},
		{
			keys:     regexp.MustCompile(`^(spend_by_agent\..*|caveats\..*|attribution\..*|plan\.baselines|thinking|.*\.requests_over_window)$`),
			sentence: "a summary is from an older release, so the sum lacks some newer figures: make it again to get them",
		},
		{
			keys:     regexp.MustCompile(`^what_if\.`),
			sentence: "a what-if is left out unless every summary has it: make all with the same --model",
		},
		{
			keys:     regexp.MustCompile(`^net_usd$`),
			sentence: "a saving does not allow for rereads unless that of every summary does",
		},
		{
			keys:     regexp.MustCompile(`^(low|high)_usd$`),
			sentence: "a saving has no range where one of its parts has too few sessions for one",
		},
		{
			keys:     regexp.MustCompile(`^levers\.\w+$`),
			sentence: "a lever is left out unless every summary has it",
		},
	}
}

// explainMissing notes one sentence for each reason, however many figures it accounts for.
func (m *merger) explainMissing(inputs []Summary) {
	keys := slices.DeleteFunc(sortedOnce(m.missing), func(key string) bool { return slices.Contains(m.differing, key) })
	if len(keys) == 0 {
		return
	}
	for _, r := range reasons() {
		if slices.ContainsFunc(keys, r.keys.MatchString) && (r.fits == nil || slices.ContainsFunc(inputs, r.fits)) {
			m.note(r.sentence)
			keys = slices.DeleteFunc(keys, r.keys.MatchString)
		}
	}
	if len(keys) > 0 {
		m.note("left out, as not every summary has them: " + strings.Join(keys, ", "))
	}
}
