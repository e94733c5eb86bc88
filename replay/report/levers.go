package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/internal/levers"
)

// Levers writes every lever, ranked by dollars, with what they rest on.
func Levers(w io.Writer, s replay.Summary) error {
	var d document
	d.headline(s)
	if s.Bill.Total > 0 && s.Levers != nil {
		d.attribution(s)
		d.misses(s)
		ranked := rankedLevers(s)
		d.section("Levers (modelled, on a bill of " + dollars(s.Bill.Total) + "; savings overlap: do not add them)")
		d.leverTable(s, ranked, true)
		d.leverNotes(s, ranked)
		d.sweep(s)
		d.input(s)
		d.WriteString("\n")
		d.trust(s)
	} else {
		d.say("No request has a price, so there is nothing to rank.")
	}
	d.caveats(s)
	_, err := io.WriteString(w, d.String())
	return err
}

// bestLevers ends the default report.
func (d *document) bestLevers(s replay.Summary) {
	best := slices.DeleteFunc(rankedLevers(s), func(l replay.Lever) bool { return l == levers.Combined || s.Levers[l].Saved <= 0 })
	d.section("What would have saved most (modelled; `session-replay levers` has all)")
	d.trust(s)
	if best = best[:min(len(best), 3)]; len(best) == 0 {
		d.say("No lever would have saved anything.")
		return
	}
	d.leverTable(s, best, false)
	d.leverNotes(s, best)
}

func rankedLevers(s replay.Summary) []replay.Lever {
	return slices.SortedFunc(maps.Keys(s.Levers), func(a, b replay.Lever) int {
		return cmp.Or(cmp.Compare(s.Levers[b].Saved, s.Levers[a].Saved), cmp.Compare(a, b))
	})
}

func breakEven(s replay.Saving) string {
	switch {
	case s.BreakEvenShare > 0:
		return fmt.Sprintf("%.0f%% re-fetched", 100*s.BreakEvenShare)
	case s.BreakEvenTurns > 0:
		return fmt.Sprintf("%.3g more turns", min(s.BreakEvenTurns, 999))
	}
	return "-"
}

func (d *document) leverTable(s replay.Summary, shown []replay.Lever, byKind bool) {
	cells := func(all ...string) []string {
		if byKind {
			return all
		}
		return slices.Delete(all, 3, 5)
	}
	g := newGrid(cells("Lever", "Saving", "Share", "Main", "Subagents", "Gone at")...)
	add := func(name string, v replay.Saving) {
		g.add(cells(name, dollars(v.Saved), share(v.Saved, s.Bill.Total), dollars(v.Main), dollars(v.Subagents), breakEven(v))...)
	}
	for _, lever := range shown {
		r := s.Levers[lever]
		add(lever.String(), r.Saving)
		for _, n := range slices.Sorted(maps.Keys(r.Compressors)) {
			add(fmt.Sprintf("  with No. %d", n), r.Compressors[n])
		}
	}
	d.table(g)
	d.say("Gone at: the saving is gone if the agent fetches that share of the cut results again, " +
		"or needs that many more turns for each context compacted or trimmed.")
}

func (d *document) leverNotes(s replay.Summary, shown []replay.Lever) {
	for _, lever := range shown {
		d.bullet(lever.String() + ": " + describe(lever, s.Levers[lever], *s.LeverSettings))
	}
}

// describe says what a lever does, and what applies it.
func describe(lever replay.Lever, r replay.LeverResult, set replay.LeverSettings) string {
	const none = " Neither agent has a setting for it today."
	n := func(i int) string { return count(int64(i)) }
	switch lever {
	case levers.Compress:
		return "compress each result as it enters. Put `session-replay compress` in a hook or a gateway."
	case levers.Dedupe:
		return "refer to results and runs of lines that the context already holds." + none
	case levers.LineNumbers:
		return "number only every tenth line of a file view." + none
	case levers.OutputCap:
		return "cap shell output at " + n(set.OutputCap) + " tokens. Set BASH_MAX_OUTPUT_LENGTH (in characters) for Claude Code, tool_output_token_limit for Codex."
	case levers.ClearStale:
		return "replace results that are " + n(set.StaleAfter) + " requests old by stubs, " + n(set.ClearBatch) + " tokens at a time." + none
	case levers.CompactEarlier:
		return "compact at " + n(r.Window) + " tokens. Set autoCompactWindow for Claude Code, model_auto_compact_token_limit for Codex."
	case levers.TTL5m:
		return "write Claude's cache for 5 minutes. Set promptCacheTtl and subagentPromptCacheTtl."
	case levers.TTL1h:
		return "write Claude's cache for an hour. Set promptCacheTtl and subagentPromptCacheTtl."
	case levers.KeepAlive:
		return "keep an idle main thread's cache warm with up to " + n(set.Pings) + " pings." + none
	case levers.TrimPrefix:
		return "drop the schemas of tools never called or, where those are not recorded, 1,000 tokens of start-up prompt. Each 1,000 cost " +
			dollars(*r.PerThousand) + ". Turn off unused tools, MCP servers and skills; shorten CLAUDE.md and AGENTS.md."
	}
	var names []string
	for _, included := range slices.Sorted(maps.Keys(r.Includes)) {
		names = append(names, included.String())
	}
	return "those that pay, replayed together: " + cmp.Or(strings.Join(names, ", "), "none") + "."
}

func (d *document) sweep(s replay.Summary) {
	d.section("Compacting earlier, with a summary of " + count(int64(s.LeverSettings.SummaryTokens)) + " tokens")
	g := newGrid("At", "Compactions", "Saving", "Share", "Gone at")
	sweep := s.Levers[levers.CompactEarlier].Sweep
	for _, window := range slices.Sorted(maps.Keys(sweep)) {
		v := sweep[window]
		g.add(count(int64(window)), count(v.Affected), dollars(v.Saved), share(v.Saved, s.Bill.Total), breakEven(v))
	}
	d.table(g)
}

func (d *document) input(s replay.Summary) {
	d.section("Effective input (each token weighted by its rate against uncached input)")
	g := newGrid("", "Prompt tokens", "Effective", "Change", "Hit rate")
	in := s.Levers[levers.Compress].Input
	add := func(name string, v replay.Input) {
		g.add(name, count(v.Prompt), count(v.Effective), change(v.Effective, in.Raw.Effective), share(v.Read, v.Prompt))
	}
	add("As recorded", in.Raw)
	add("compress", in.Compress)
	add("compress and dedupe", in.CompressDedupe)
	d.table(g)
}

// trust says what the advice assumes, and how well the cache is understood.
func (d *document) trust(s replay.Summary) {
	sentences := "A replay assumes that the agent would have acted the same."
	for _, agent := range slices.Sorted(maps.Keys(s.Backtest)) {
		b := s.Backtest[agent]
		sentences += fmt.Sprintf(" Backtest on %s: %s of cache reads matched, bill %s.", agent, share(b.ReadsMatched, b.Requests), change(b.Emulated, b.Recorded))
	}
	d.say(sentences)
}
