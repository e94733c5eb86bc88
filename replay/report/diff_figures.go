package report

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"session-replay/cost"
	"session-replay/replay/summary"
)

// pair is one figure of two summaries. It is zero where there is nothing to compare: one summary
// lacks the figure, or it is zero in both.
type pair struct{ before, after float64 }

func (p pair) isZero() bool { return p == pair{} }

func (p pair) difference() float64 { return p.after - p.before }

// growth is in percent of what the figure was. From zero that is infinite.
func (p pair) growth() float64 {
	if p.difference() == 0 {
		return 0
	}
	return 100 * p.difference() / p.before
}

// figure is a pair with its names.
type figure struct {
	// key is what programs look for, so it never changes. People see the title, if there is one.
	key, title string
	pair
	// dollars is the amounts of a figure that is in percent of the bill.
	dollars pair
	// afterRework is a lever's saving, in percent of the bill, if both summaries have one.
	afterRework *pair
}

// comparison is two summaries. Its methods return the figures that both have, in measures that do
// not depend on the amount of work, to six decimals. They leave out what a mismatch makes unlike.
type comparison struct {
	before, after summary.Summary
	mismatches    []mismatch
}

func compare(before, after summary.Summary) comparison {
	return comparison{before: before, after: after, mismatches: mismatches(before, after)}
}

// both reports whether something holds for both summaries.
func (c comparison) both(holds func(summary.Summary) bool) bool {
	return holds(c.before) && holds(c.after)
}

func (c comparison) pairOf(value func(summary.Summary) float64) pair {
	return pair{value(c.before), value(c.after)}
}

// ratio divides a part by a whole on each side, unless one of the wholes is zero.
func ratio(part, whole pair) pair {
	if whole.before == 0 || whole.after == 0 {
		return pair{}
	}
	return pair{sixDecimals(part.before / whole.before), sixDecimals(part.after / whole.after)}
}

func (c comparison) bill() pair {
	return c.pairOf(func(s summary.Summary) float64 { return float64(s.Bill.Total) })
}

func (c comparison) pricedRequests() pair {
	return c.pairOf(func(s summary.Summary) float64 { return float64(s.Requests - s.UnpricedRequests) })
}

func (c comparison) inDollars() bool {
	return c.both(func(s summary.Summary) bool { return s.Costs == summary.InDollars })
}

// hasBills reports whether both bills are known in dollars.
func (c comparison) hasBills() bool {
	return c.inDollars() && c.both(func(s summary.Summary) bool { return !moneyOf(s).unpriced })
}

func (c comparison) costPerRequest() pair {
	if !c.inDollars() {
		return pair{}
	}
	return ratio(c.bill(), c.pricedRequests())
}

// causes splits the change in the bill. Work is what the change in requests cost at the earlier
// cost per request, and price is the rest. For that both summaries need priced requests.
func (c comparison) causes() (work, price summary.Dollars, isSplit bool) {
	bill, requests := c.bill(), c.pricedRequests()
	if !c.hasBills() || requests.before <= 0 || requests.after <= 0 {
		return 0, 0, false
	}
	fromRequests := sixDecimals(requests.difference() * bill.before / requests.before)
	return summary.Dollars(fromRequests), summary.Dollars(sixDecimals(bill.difference() - fromRequests)), true
}

// hasResults reports whether the sizes of the tool results can be compared.
func (c comparison) hasResults() bool {
	return c.before.Total != nil && c.after.Total != nil && !slices.ContainsFunc(c.mismatches, func(m mismatch) bool { return m.resultTokens })
}

// tokens are per request.
func (c comparison) tokens() (figures []figure) {
	requests := c.pairOf(func(s summary.Summary) float64 { return float64(s.Requests) })
	add := func(key, title string, tokens func(summary.Summary) int64) {
		all := c.pairOf(func(s summary.Summary) float64 { return float64(tokens(s)) })
		figures = append(figures, figure{key: key, title: title, pair: ratio(all, requests)})
	}
	if c.inDollars() {
		add("Prompt tokens", "Prompt", func(s summary.Summary) int64 { return s.Usage.Prompt() })
		add("Of them not read from the cache", "Prompt not read from the cache", func(s summary.Summary) int64 { return s.Usage.Fresh() })
		add("Output tokens", "Output", func(s summary.Summary) int64 { return s.Usage.Output })
	}
	if c.hasResults() {
		add("New tokens of tool results", "New tool results", func(s summary.Summary) int64 { return s.Total.Tokens })
	}
	return figures
}

// ofBill returns an amount in percent of each bill.
func (c comparison) ofBill(key string, amount func(summary.Summary) summary.Dollars) figure {
	dollars := c.pairOf(func(s summary.Summary) float64 { return float64(amount(s)) })
	return figure{key: key, pair: ratio(pair{100 * dollars.before, 100 * dollars.after}, c.bill()), dollars: dollars}
}

func (c comparison) billParts() (figures []figure) {
	for i, title := range billPartTitles {
		figures = append(figures, c.ofBill(title, func(s summary.Summary) summary.Dollars { return billParts(s.Bill)[i] }))
	}
	return figures
}

func (c comparison) models() (figures []figure) {
	for _, model := range keysOfBoth(c.before.ByModel, c.after.ByModel, byName) {
		figures = append(figures, c.ofBill(model.String(), func(s summary.Summary) summary.Dollars { return s.ByModel[model].Bill.Total }))
	}
	return figures
}

func (c comparison) sources() (figures []figure) {
	if c.before.Attribution == nil || c.after.Attribution == nil || slices.ContainsFunc(c.mismatches, func(m mismatch) bool { return m.estimates }) {
		return nil
	}
	for _, source := range keysOfBoth(c.before.Attribution, c.after.Attribution, cmp.Compare) {
		if !c.differsInSources() || isSizedAsBefore(source) {
			f := c.ofBill(sourceTitles[source], func(s summary.Summary) summary.Dollars { return s.Attribution[source] })
			f.title = sourceTitle(c.after, source)
			figures = append(figures, f)
		}
	}
	return figures
}

// differsInSources reports whether one summary is from an older release, which left more
// of the bill unexplained. A source's share then changes though the work does not.
func (c comparison) differsInSources() bool {
	return c.before.Attribution != nil && c.after.Attribution != nil && c.before.LumpsSources() != c.after.LumpsSources()
}

// isSizedAsBefore reports whether every release gives a source the same size.
func isSizedAsBefore(source summary.Source) bool {
	return source < summary.Unexplained && source != summary.AssistantText && source != summary.ToolArguments
}

func (c comparison) misses() figure {
	if c.before.CacheMisses == nil || c.after.CacheMisses == nil {
		return figure{}
	}
	misses := c.ofBill("Cache misses, within all these", costOfMisses)
	misses.title = "Cache misses (estimated)"
	return misses
}

// categories are in percent of the tokens of tool results.
func (c comparison) categories() (figures []figure) {
	if !c.hasResults() {
		return nil
	}
	all := c.pairOf(func(s summary.Summary) float64 { return float64(s.Total.Tokens) })
	for _, category := range keysOfBoth(c.before.ByCategory, c.after.ByCategory, byName) {
		tokens := c.pairOf(func(s summary.Summary) float64 { return 100 * float64(s.ByCategory[category].Tokens) })
		figures = append(figures, figure{key: category.String(), title: categoryTitles[category], pair: ratio(tokens, all)})
	}
	return figures
}

func (c comparison) levers() (figures []figure) {
	for _, lever := range sortedKeys(c.before.Levers) {
		_, isShared := c.after.Levers[lever]
		isUnlike := slices.ContainsFunc(c.mismatches, func(m mismatch) bool { return m.estimates || slices.Contains(m.levers, lever) })
		if !isShared || isUnlike {
			continue
		}
		f := c.ofBill(lever.String(), func(s summary.Summary) summary.Dollars { return savedBeforeRework(s.Levers[lever]) })
		f.title = leverTitle(lever)
		if c.both(func(s summary.Summary) bool { return s.Levers[lever].Net != nil }) {
			f.afterRework = new(c.ofBill("", func(s summary.Summary) summary.Dollars { return *s.Levers[lever].Net }).pair)
		}
		figures = append(figures, f)
	}
	return figures
}

// savedBeforeRework takes from a sweep the window that is best before rework, as the first
// release did. The lever's own figure is that of the best window after rework.
func savedBeforeRework(r summary.LeverResult) summary.Dollars {
	if len(r.Sweep) == 0 {
		return r.Saved
	}
	sweep := maps.Clone(r.Sweep)
	for window, saving := range sweep {
		saving.Estimate = summary.Estimate{}
		sweep[window] = saving
	}
	return sweep[summary.BestWindow(sweep)].Saved
}

// keysOfBoth returns the keys that are in either map, sorted.
func keysOfBoth[K comparable, V any](a, b map[K]V, compare func(K, K) int) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.SortFunc(keys, compare)
	return slices.Compact(keys)
}

func byName[K namedKey](a, b K) int { return cmp.Compare(a.String(), b.String()) }

// mismatch is a setting in which two summaries differ, with the figures that depend on it.
type mismatch struct {
	// flag is the setting's command-line flag, with its dashes.
	flag   string
	levers []summary.Lever
	// estimates stands for the attribution and all levers.
	estimates bool
	// resultTokens stands for every count of the tokens of tool results.
	resultTokens bool
}

// mismatches returns the settings that keep figures of two summaries from being compared.
func mismatches(before, after summary.Summary) (found []mismatch) {
	if before.Total == nil || after.Total == nil {
		return nil
	}
	if before.Tokenizer != after.Tokenizer {
		return []mismatch{{flag: "--tokenizer", estimates: true, resultTokens: true}}
	}
	if isUnscaled(before) && isScaled(after) || isScaled(before) && isUnscaled(after) {
		return []mismatch{{flag: "--unscaled", estimates: true}}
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
			found = append(found, mismatch{flag: flag, levers: levers})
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
	return found
}

func hasLever(s summary.Summary, name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.Levers)), func(lever summary.Lever) bool { return lever.String() == name })
}

func windowsOf(s summary.Summary) []int {
	return sortedKeys(s.Levers[summary.CompactEarlier].Sweep)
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
