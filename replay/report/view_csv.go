package report

import (
	"slices"
	"strconv"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// describe gives every figure of a row, for a spreadsheet. A new column goes last, so that the
// others keep their places.
func (g groups) describe(out *record, r profile.Row) {
	bySession, byTurn, byBlock := g.has(profile.BySession), g.has(profile.ByTurn), g.has(profile.ByBlock)
	for _, key := range g.view.Keys() {
		out.add(key.String(), textCell(g.groupUnder(key, r)))
	}
	if (bySession || byTurn || g.has(profile.ByFile)) && !g.has(profile.ByProject) {
		out.add("project", textCell(r.Project))
	}
	if bySession {
		out.add("first_day", textCell(r.FirstDay))
		out.add("last_day", textCell(r.LastDay))
	}
	isUnpriced := (r.Spend != nil || r.Tally != nil) && r.IsUnpriced()
	if g.hasRequests() {
		out.addRequests(g.m, orZero(r.Spend))
		out.add(g.m.key("bill"), g.m.costCell(orZero(r.Spend).Bill.Total, isUnpriced))
	}
	if g.view.Total.Tally != nil {
		out.addResults(g.m, orZero(r.Tally), isUnpriced)
	}
	if byTurn {
		out.add(only(!bySession, "session"), textCell(r.Session))
		out.add("at", textCell(r.At))
		out.add("transcript", textCell(r.File))
		out.add("line", countCell(r.Line))
	}
	out.add(only(bySession && !g.has(profile.ByAgent), "agent"), textCell(r.Agent))
	out.add(only(g.view.ListsModels(), "models"), textCell(string(r.Models)))
	if byBlock {
		block := orZero(r.Block)
		var guessed cell
		if r.Block != nil {
			guessed = textCell(strconv.FormatBool(block.Guessed))
		}
		out.add(only(!bySession && !g.has(profile.ByAgent), "agent"), textCell(r.Agent))
		out.add("account", textCell(block.Account))
		out.add("resets_at", textCell(block.ResetsAt))
		out.add("guessed", guessed)
		out.add("refused_at", textCell(block.RefusedAt))
	}
	if g.has(profile.ByEffort) && g.hasRequests() && g.m.inDollars() {
		thinking := orZero(r.Thinking)
		out.add("thinking_recorded", countCell(thinking.Recorded))
		out.add("thinking_estimated", countCell(thinking.Estimated))
		out.add("unsplit_output", countCell(thinking.Unsplit))
	}
	out.addUnknown(orZero(g.view.Total.Spend).ResponsesWithoutUsage, orZero(r.Spend).ResponsesWithoutUsage)
}

// addUnknown appends the count of a row's responses of unknown cost, if any row has some.
func (r *record) addUnknown(total, row int64) {
	r.add(only(total > 0, "responses_without_usage"), countCell(row))
}

// addRequests appends the counts of some requests, and their usage unless that would give away their cost.
func (r *record) addRequests(m money, s summary.Spend) {
	r.add("requests", countCell(s.Requests))
	r.add("unpriced_requests", countCell(s.UnpricedRequests))
	if m.inDollars() {
		uncached := "input"
		if slices.Contains(r.keys, uncached) { // A view by input has taken that name.
			uncached = "input_tokens"
		}
		r.add(uncached, countCell(s.Usage.Input))
		r.add("cache_write_5m", countCell(s.Usage.CacheWrite5m))
		r.add("cache_write_1h", countCell(s.Usage.CacheWrite1h))
		r.add("cache_read", countCell(s.Usage.CacheRead))
		r.add("output", countCell(s.Usage.Output))
	}
}

// addResults appends the figures of some tool results. Their cost is also unknown if their requests' is.
func (r *record) addResults(m money, t summary.Tally, requestsAreUnpriced bool) {
	isUnknown := requestsAreUnpriced || t.IsUnpriced()
	r.add("results", countCell(t.Results))
	r.add("tokens", countCell(t.Tokens))
	r.add("tokens_after", countCell(t.TokensAfter))
	r.add("repeat_tokens", countCell(t.RepeatTokens))
	r.add("live_repeat_tokens", countCell(t.LiveRepeatTokens))
	r.add(m.key("cost"), m.costCell(t.Cost, isUnknown))
	r.add(m.key("saved"), m.costCell(t.Saved, isUnknown))
}
