package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// leverWords has each lever's name for people, and what to do about it in a sentence or two.
var leverWords = map[summary.Lever]struct {
	title    string
	describe func(wording) string
}{
	summary.Compress: {"Compress results",
		fixed("Compress every result as it enters, which takes a gateway. `session-replay plan` counts what a hook can reach.")},
	summary.Dedupe:      {"Refer to repeated text", fixed("Refer to results and runs of lines that the conversation already holds.")},
	summary.LineNumbers: {"Number fewer lines", fixed("Number only every tenth line of a file view.")},
	summary.OutputCap: {"Cap shell output", func(w wording) string {
		tokens := w.settings.OutputCap
		return "Cap shell output at " + Count(tokens) + " tokens" + w.howToSet(func(c *sessions.Settings) (sessions.Setting, bool) {
			return c.OutputCap(tokens), c.TakesOutputCap(tokens)
		})
	}},
	summary.ClearStale: {"Clear old results", func(w wording) string {
		return "Replace results that are " + Count(w.settings.StaleAfter) + " requests old by a short note, " +
			Count(w.settings.ClearBatch) + " tokens at a time."
	}},
	summary.CompactEarlier: {"Compact earlier", func(w wording) string {
		window := w.result.Window
		return "Compact at " + Count(window) + " tokens" + w.howToSet(func(c *sessions.Settings) (sessions.Setting, bool) {
			s := c.Window(window)
			if c.SetsWindowByModel() {
				s.Value = []byte("what `plan` gives for each model")
			}
			return s, c.TakesWindow(window)
		})
	}},
	summary.TTL5m: {"Cache for 5 minutes", func(w wording) string { return describeLifetime(w, 5*time.Minute, "5 minutes") }},
	summary.TTL1h: {"Cache for an hour", func(w wording) string { return describeLifetime(w, time.Hour, "an hour") }},
	summary.KeepAlive: {"Keep the cache warm", func(w wording) string {
		return "Keep an idle session's cache warm with up to " + Plural(w.settings.Pings, "ping") + "."
	}},
	summary.TrimPrefix: {"Trim the start-up prompt", func(w wording) string {
		return "Turn off unused tools, MCP servers and skills; shorten CLAUDE.md, AGENTS.md or GEMINI.md. " +
			"Each 1,000 tokens of them cost " + w.money(orZero(w.result.PerThousand)) + "."
	}},
	summary.NoMemory:          {"Turn off memory", fixed("The agent no longer keeps notes between sessions, or reads those that it has.")},
	summary.NoGitInstructions: {"Turn off the instructions for git", fixed("The agent is no longer told the state of the repository, or its rules for commits.")},
	summary.Combined:          {"Several levers combined", describeCombined},
	summary.NewerModel:        {"Use the newer model", fixed("Use the newest model of each family, priced in its own tokens. " + qualityUnseen)},
	summary.SubagentModel: {"Use a smaller model in subagents",
		fixed("Run each subagent on the newest model of the next cheaper family. " + qualityUnseen)},
	summary.CheaperLine:  {"Use a cheaper family of models", describeCheaperLine},
	summary.LowerEffort:  {"Lower the effort", describeLowerEffort},
	summary.StandardTier: {"Turn off fast mode", fixed("Pay no premium for the fast or the priority tier. Answers come more slowly.")},
	summary.CompactBeforeBreak: {"Compact before a break", fixed("Run /compact before you leave a session of over " +
		Count(levers.LargeAtBreak) + " tokens, while its cache is still warm." + ceiling)},
	summary.Polling: {"Wait without polling", fixed("Ask the agent, in its instructions, to wait for a long job with one long call." + ceiling)},
	summary.BatchEdits: {"Batch edits",
		fixed("Ask the agent, in its instructions, to send edits that belong together in one response." + ceiling)},
	summary.ModelSwitching: {"Keep one model in a session", fixed("Each model has its own cache, so a switch sends the whole conversation again. " +
		"Look for a `model:` line in slash commands and skills, or an automatic choice of model." + ceiling)},
	summary.FailedCalls: {"Avoid calls that fail", fixed("Tell the agent, in its instructions, how to avoid the errors that it repeats." + ceiling)},
	summary.ToolLoading: {"Load tools at the start",
		fixed("Ask the agent, in its instructions, to load its tools while the conversation is short, since that can lose the cache." + ceiling)},
	summary.NoisyCommands: {"Quiet noisy commands", fixed("Give the agent, in its instructions, the flags that quiet its commands." + ceiling)},
	summary.WholeReads: {"Read large files in part",
		fixed("Ask the agent, in its instructions, to search a large file and read only what it needs." + ceiling)},
}

func leverTitle(key summary.Lever) string { return leverWords[key].title }

func fixed(words string) func(wording) string { return func(wording) string { return words } }

const (
	qualityUnseen = "No replay can see the quality of the answers."
	// ceiling ends the description of a habit.
	ceiling = " The figure is the most that it could save."
)

func describeLifetime(w wording, lifetime time.Duration, inWords string) string {
	how := "Write Claude's cache for " + inWords
	var settings []sessions.Setting
	for _, agent := range w.agents {
		client := agent.Settings()
		if client.SetsLifetime && w.result.Main > 0 {
			settings = append(settings, client.Lifetime(lifetime))
		}
		if client.SetsLifetime && w.result.Subagents > 0 {
			settings = append(settings, client.SubagentLifetime(lifetime))
		}
	}
	switch {
	case len(settings) == 0:
		return how + ". Your agent has no setting for that."
	case w.result.Subagents < 0:
		how += ", but not in subagents"
	case w.result.Main < 0:
		how += ", in subagents only"
	}
	return how + ": set " + keysOf(settings) + " to " + string(settings[0].Value) + "."
}

func describeCombined(w wording) string {
	if w.merged {
		return "Each summary's own best combination, added up."
	}
	var names []string
	for _, key := range slices.Sorted(maps.Keys(w.result.Includes)) {
		name := strings.ToLower(w.title(key))
		switch in := w.result.Includes[key]; {
		case key.IsPrice():
			name += " (only in the last column)"
		case in.Main && !in.Subagents:
			name += " (not in subagents)"
		case in.Subagents && !in.Main:
			name += " (subagents)"
		}
		names = append(names, name)
	}
	return "Those that pay if nothing is read again, replayed together: " + cmp.Or(strings.Join(names, ", "), "none") + "."
}

// rankedLever is a lever of a summary in words.
type rankedLever struct {
	// Name is its key, Title its name for people, and How what to do about it.
	Name, Title, How string
	Lever            summary.Lever
	// IsPrice is set if its figure is what something costs, and no saving that can be had.
	IsPrice bool
	// HasNoSwitch is set if no agent can switch it on, or all that it combines.
	HasNoSwitch bool
	summary.Saving
}

// wording is what a lever may use to describe itself.
type wording struct {
	result   summary.LeverResult
	settings summary.LeverSettings
	// agents are those that were used, or all of them if that is not known.
	agents []agents.ID
	// merged is set if the summary is the sum of several.
	merged bool
	money  func(summary.Dollars) string
	title  func(summary.Lever) string
}

// hasNoSwitch reports whether a lever takes more than any agent's settings, hooks or instructions can do.
func hasNoSwitch(key summary.Lever) bool {
	return slices.Contains([]summary.Lever{summary.Compress, summary.Dedupe, summary.LineNumbers, summary.ClearStale, summary.KeepAlive}, key)
}

// howToSet ends a sentence with a setting for each agent that was used, if its client takes it.
func (w wording) howToSet(setting func(*sessions.Settings) (sessions.Setting, bool)) string {
	var used []string
	for _, agent := range w.agents {
		if s, ok := setting(agent.Settings()); ok {
			used = append(used, s.Key.String()+" to "+string(s.Value)+" ("+agent.Info().Title+")")
		}
	}
	if len(used) == 0 {
		return ". Your agent cannot be set to that."
	}
	return ": set " + strings.Join(used, " or ") + "."
}

// rankLevers returns the levers of a summary and its outside compressors, the largest saving
// after rework first, and then those that are prices. Money writes an amount as the report does.
func rankLevers(s summary.Summary, money func(summary.Dollars) string) []rankedLever {
	w := wording{agents: slices.Sorted(maps.Keys(s.Backtest)), merged: s.Merged > 1, money: money, title: leverTitle}
	if len(w.agents) == 0 {
		w.agents = agents.All()
	}
	if s.LeverSettings != nil {
		w.settings = *s.LeverSettings
	}
	var savings, prices []rankedLever
	for _, key := range summary.Levers() {
		l := leverWords[key]
		result, ok := s.Levers[key]
		if !ok {
			continue
		}
		w.result = result
		a := rankedLever{Name: key.String(), Title: l.title, How: l.describe(w), Lever: key, IsPrice: key.IsPrice(), Saving: result.Saving}
		a.HasNoSwitch = hasNoSwitch(key) || slices.ContainsFunc(sortedKeys(result.Includes), hasNoSwitch) || key == summary.Combined && w.merged
		if key.IsPrice() {
			prices = append(prices, a)
			continue
		}
		savings = append(savings, a.unlessItLoses())
		for number, saving := range result.Compressors {
			a = rankedLever{Name: fmt.Sprintf("compressor %d", number), Title: fmt.Sprintf("Compressor %d", number), Lever: key, Saving: saving}
			a.HasNoSwitch = true
			a.How = "Put it in a hook or a gateway, in place of the built-in compression."
			savings = append(savings, a.unlessItLoses())
		}
	}
	slices.SortFunc(savings, func(a, b rankedLever) int {
		return cmp.Or(cmp.Compare(b.Best(), a.Best()), cmp.Compare(a.Lever, b.Lever), cmp.Compare(a.Name, b.Name))
	})
	return append(savings, prices...)
}

// unlessItLoses takes the instruction away from a lever that saves nothing.
func (a rankedLever) unlessItLoses() rankedLever {
	const rounding = 5e-7 // A summary has six decimals.
	switch {
	case a.Best() < -rounding:
		a.How = "It would cost more; leave it."
	case a.Best() <= rounding:
		a.How = "It would change nothing."
	}
	return a
}
