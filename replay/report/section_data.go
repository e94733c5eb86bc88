package report

import (
	"strconv"
	"time"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// viewRowsSection has every figure of the view's rows, for a spreadsheet.
func viewRowsSection(in input) content {
	view := in.view
	noSessions := !hasKey(view, profile.BySession)
	noTurns := !hasKey(view, profile.ByTurn)
	noBlocks := !hasKey(view, profile.ByBlock)
	noProjects := noSessions && noTurns && !hasKey(view, profile.ByFile) || hasKey(view, profile.ByProject)
	noRequests := view.Total.Spend == nil
	noUsage := noRequests || view.Costs != summary.InDollars
	noResults := view.Total.Tally == nil

	var c content
	for _, key := range view.Keys() {
		c.columns = append(c.columns, column{key: key.String()})
	}
	c.columns = append(c.columns, []column{
		{key: "project", hidden: noProjects},
		{key: "first_day", hidden: noSessions},
		{key: "last_day", hidden: noSessions},
		{key: "requests", hidden: noRequests},
		{key: "unpriced_requests", hidden: noRequests},
		{key: "input", hidden: noUsage},
		{key: "cache_write_5m", hidden: noUsage},
		{key: "cache_write_1h", hidden: noUsage},
		{key: "cache_read", hidden: noUsage},
		{key: "output", hidden: noUsage},
		{key: moneyKey("bill", view.Costs), hidden: noRequests},
		{key: "results", hidden: noResults},
		{key: "tokens", hidden: noResults},
		{key: "tokens_after", hidden: noResults},
		{key: "repeat_tokens", hidden: noResults},
		{key: "live_repeat_tokens", hidden: noResults},
		{key: moneyKey("cost", view.Costs), hidden: noResults},
		{key: moneyKey("saved", view.Costs), hidden: noResults},
		{key: "session", hidden: noTurns || !noSessions},
		{key: "at", hidden: noTurns},
		{key: "transcript", hidden: noTurns},
		{key: "line", hidden: noTurns},
		{key: "agent", hidden: noSessions || hasKey(view, profile.ByAgent)},
		{key: "models", hidden: !profile.ListsModels(view)},
		{key: "agent", hidden: noBlocks || !noSessions || hasKey(view, profile.ByAgent)},
		{key: "account", hidden: noBlocks},
		{key: "resets_at", hidden: noBlocks},
		{key: "guessed", hidden: noBlocks},
		{key: "refused_at", hidden: noBlocks},
	}...)
	for _, r := range view.Rows {
		spend := orZero(r.Spend)
		tally := orZero(r.Tally)
		resultsUnpriced := r.IsUnpriced() || tally.IsUnpriced()
		block := orZero(r.ViewsBlock)
		var guessed cell
		if r.ViewsBlock != nil {
			guessed = textCell(strconv.FormatBool(block.Guessed))
		}
		var cells []cell
		for _, group := range groupsOf(view, r) {
			cells = append(cells, textCell(group))
		}
		c.addRow(append(cells,
			textCell(r.Project),
			textCell(r.FirstDay),
			textCell(r.LastDay),
			countCell(spend.Requests),
			countCell(spend.UnpricedRequests),
			tokensCell(spend.Usage.Input),
			tokensCell(spend.Usage.CacheWrite5m),
			tokensCell(spend.Usage.CacheWrite1h),
			tokensCell(spend.Usage.CacheRead),
			tokensCell(spend.Usage.Output),
			in.costCell(spend.Bill.Total, r.IsUnpriced()),
			countCell(tally.Results),
			tokensCell(tally.Tokens),
			tokensCell(tally.TokensAfter),
			tokensCell(tally.RepeatTokens),
			tokensCell(tally.LiveRepeatTokens),
			in.costCell(tally.Cost, resultsUnpriced),
			in.costCell(tally.Saved, resultsUnpriced),
			textCell(r.Session),
			textCell(r.At),
			textCell(r.File),
			countCell(r.Line),
			textCell(r.Agent),
			textCell(string(r.Models)),
			textCell(r.Agent),
			textCell(block.Account),
			textCell(block.ResetsAt),
			guessed,
			textCell(block.RefusedAt),
		)...)
	}
	return c
}

// viewFieldsSection has the view as it writes itself in JSON.
func viewFieldsSection(in input) content { return content{fields: profile.JSONObject(in.view)} }

// summarySection has the whole summary, for programs.
func summarySection(in input) content {
	return content{fields: summary.Object{{Key: "summary", Value: in.summary}}}
}

// percentiles is a compressor's latency in milliseconds.
type percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
}

func hasLatency(in input) bool { return len(latencyByCompressor(in)) > 0 }

// latencySection has the latency of each compressor that was timed, for programs.
func latencySection(in input) content {
	return content{fields: summary.Object{{Key: "latency_ms", Value: latencyByCompressor(in)}}}
}

func latencyByCompressor(in input) map[string]percentiles {
	byName := map[string]percentiles{}
	for number, latency := range in.latency {
		name := strconv.Itoa(number)
		if number == 0 {
			name = "router"
		}
		if latency.P95 > 0 {
			byName[name] = percentiles{P50: milliseconds(latency.P50), P95: milliseconds(latency.P95)}
		}
	}
	return byName
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
