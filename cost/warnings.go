package cost

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Warnings describes what looks like a slip in the price files of a table, and which
// prices LiteLLM's file has changed. Used lists the models that a run needed, if any.
// The sentences quote the files' ids and keys.
func (t *Table) Warnings(used []*Model) []string {
	return slices.Concat(t.overrideWarning(used), t.slips, t.unusedWarnings(used))
}

// overrideWarning names the first few models whose price LiteLLM's file has changed.
func (t *Table) overrideWarning(used []*Model) []string {
	var ofUsed, ofOthers []string
	for _, m := range t.models {
		if m.override == "" {
			continue
		}
		if slices.Contains(used, m) {
			ofUsed = append(ofUsed, m.override)
		} else if m.wraps == "" {
			ofOthers = append(ofOthers, m.override)
		}
	}
	all := slices.Concat(ofUsed, ofOthers)
	if len(all) == 0 {
		return nil
	}
	shown := min(len(all), max(3, len(ofUsed)))
	text := "LiteLLM's file overrides built-in or earlier prices, and has no dates, so it may be the older:\n  " +
		strings.Join(all[:shown], "\n  ")
	if shown < len(all) {
		text += fmt.Sprintf("\n  and %d more, which no request here used", len(all)-shown)
	}
	return []string{text}
}

// describeOverride says how m's current prices differ from those that its id had with
// the known model. It returns nothing if they do not.
func describeOverride(m, known *Model) string {
	prompts := []int64{0}
	for _, long := range slices.Concat(m.currentPeriod().LongContexts, known.currentPeriod().LongContexts) {
		prompts = append(prompts, long.Above+1)
	}
	for _, prompt := range prompts {
		terms := Terms{Prompt: prompt, Region: RegionOf(m.ID)}
		before, after := known.Rates(terms).named(), m.Rates(terms).named()
		for i, rate := range after {
			if math.Abs(rate.value-before[i].value) <= 1e-6*rate.value {
				continue
			}
			text := fmt.Sprintf("%.60s: %s $%.6g in place of $%.6g", m.ID, rate.key, rate.value, before[i].value)
			if prompt > 0 {
				text += fmt.Sprintf(" over %d tokens", prompt-1)
			}
			return text
		}
	}
	return ""
}

// unusedWarnings names each id of a user's file that priced nothing, while a model
// that it resembles kept its built-in price.
func (t *Table) unusedWarnings(used []*Model) (warnings []string) {
	for _, m := range t.models {
		if m.source != fromUser || builtinRows()[m.ID] > 0 || slices.Contains(used, m) {
			continue
		}
		i := slices.IndexFunc(used, func(other *Model) bool {
			return other.source == fromBuiltin && (m.wraps == other.ID || isMisspelling(m.ID, other.ID))
		})
		if i >= 0 {
			warnings = append(warnings, fmt.Sprintf("no request has exactly the id %.60q; to price all of %s, write that id", m.ID, used[i].ID))
		}
	}
	return warnings
}

func isMisspelling(word, of string) bool {
	const mostEdits = 2
	return len(word) <= len(of)+mostEdits && levenshtein.ComputeDistance(word, of) <= min(mostEdits, len(of)/3)
}
