package report

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// Mismatch is a setting in which two summaries differ, with the figures that depend on it.
type Mismatch struct {
	// Flag is the setting's command-line flag, with its dashes.
	Flag   string
	Levers []summary.Lever
	// Estimates stands for the attribution and all levers.
	Estimates bool
	// ResultTokens stands for every count of the tokens of tool results.
	ResultTokens bool
}

// Mismatches returns the settings that keep figures of two summaries from being compared.
func Mismatches(before, after summary.Summary) (mismatches []Mismatch) {
	if before.Total == nil || after.Total == nil {
		return nil
	}
	if before.Tokenizer != after.Tokenizer {
		return []Mismatch{{Flag: "--tokenizer", Estimates: true, ResultTokens: true}}
	}
	if isUnscaled(before) && isScaled(after) || isScaled(before) && isUnscaled(after) {
		return []Mismatch{{Flag: "--unscaled", Estimates: true}}
	}
	add := func(flag, leverName string) {
		if !hasLever(before, leverName) || !hasLever(after, leverName) {
			return // To lack a lever is not to differ in its settings.
		}
		var levers []summary.Lever
		for _, lever := range summary.Levers() {
			_, inBefore := before.Levers[lever]
			_, inAfter := after.Levers[lever]
			if inBefore && inAfter && (lever.String() == leverName || lever == summary.Combined) {
				levers = append(levers, lever)
			}
		}
		if len(levers) > 0 {
			mismatches = append(mismatches, Mismatch{Flag: flag, Levers: levers})
		}
	}
	if before.Lossless != after.Lossless {
		add("--lossless", summary.Compress.String())
	}
	if !slices.Equal(windowsOf(before), windowsOf(after)) {
		add("--compact-at", summary.CompactEarlier.String())
	}
	if before.LeverSettings != nil && after.LeverSettings != nil {
		for field, value := range reflect.ValueOf(*before.LeverSettings).Fields() {
			other := reflect.ValueOf(*after.LeverSettings).FieldByIndex(field.Index)
			if !value.IsZero() && !other.IsZero() && !value.Equal(other) { // An older summary may lack a setting.
				key := strings.TrimSuffix(field.Tag.Get("json"), ",omitzero")
				add("--"+strings.ReplaceAll(key, "_", "-"), field.Tag.Get("lever"))
			}
		}
	}
	return mismatches
}

func hasLever(s summary.Summary, name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.Levers)), func(lever summary.Lever) bool { return lever.String() == name })
}

// DiffersInSources reports whether one summary is from an older release, which left more
// of the bill unexplained. A source's share then changes though the work does not.
func DiffersInSources(before, after summary.Summary) bool {
	if before.Attribution == nil || after.Attribution == nil {
		return false
	}
	return before.LumpsSources() != after.LumpsSources()
}

// isSizedAsBefore reports whether every release gives a source the same size.
func isSizedAsBefore(source summary.Source) bool {
	return source < summary.Unexplained && source != summary.AssistantText && source != summary.ToolArguments
}

func windowsOf(s summary.Summary) []int {
	return slices.Sorted(maps.Keys(s.Levers[summary.CompactEarlier].Sweep))
}

// isScaled reports whether a summary shows that it was made without --unscaled.
func isScaled(s summary.Summary) bool {
	for _, use := range s.ByModel {
		if use.ScaleSamples > 0 || use.TokenScale != 1 {
			return true
		}
	}
	return false
}

// isUnscaled reports whether a summary shows that it was made with --unscaled: every
// scale is 1, even that of a model which has another by default.
func isUnscaled(s summary.Summary) bool {
	if isScaled(s) {
		return false
	}
	for name := range s.ByModel {
		if model, known := cost.Builtin().Lookup(name.String()); known && model.Tokenizer.DefaultScale() != 1 {
			return true
		}
	}
	return false
}

func (d *FiguresDiff) leaveOut(mismatch Mismatch) {
	d.Levers = slices.DeleteFunc(d.Levers, func(lever KeyedPair[summary.Lever]) bool {
		return mismatch.Estimates || slices.Contains(mismatch.Levers, lever.Key)
	})
	if mismatch.Estimates {
		d.Sources = nil
	}
	if mismatch.ResultTokens {
		d.ResultTokens = Pair{}
		d.Categories = nil
	}
}

// LostLeverSettings reports whether a sum left out levers because their settings differed.
// Only that takes the combination away.
func LostLeverSettings(s summary.Summary) bool {
	_, hasCombined := s.Levers[summary.Combined]
	if hasCombined || s.LeverSettings == nil {
		return false
	}
	for _, value := range reflect.ValueOf(*s.LeverSettings).Fields() {
		if value.IsZero() {
			return true
		}
	}
	return false
}
