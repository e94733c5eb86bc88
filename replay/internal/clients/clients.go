// Package clients knows what each agent's client can be told, and what it then really
// does. The levers model that behaviour, and the plan prints the settings. It reads and
// writes no configuration.
//
// The behaviour was observed on Claude Code 2.1.358 and Codex 0.177.3. The tests in
// cmd/internal/rig try every setting on those.
package clients

import (
	"cmp"
	"math"
	"slices"

	"session-replay/cost"
	"session-replay/sessions/agents"
)

// Client is one row of the table.
type Client struct {
	// Compaction is what one usually costs.
	Compaction Rework
	// SmallModelsWindow is where it compacts unasked on older models, if that is well
	// before it does on the newest.
	SmallModelsWindow int
	// DefaultOutputCap is in tokens of BytesPerToken bytes.
	DefaultOutputCap int
	// SetsLifetime is set if the cache's lifetime can be chosen, and TakesHook if a hook
	// can safely replace a shell result.
	SetsLifetime, TakesHook bool
	// ModelCaveat says what takes precedence over the model in its settings.
	ModelCaveat string
	// ProjectsFile holds the settings of one project, which beat the user's.
	ProjectsFile string
	// CloudsRenameModels is set if a third party takes other ids than the transcript shows.
	CloudsRenameModels bool

	// file holds the user's settings, in folder unless a variable names another.
	folder, file string
	// premiumModels get the priority tier unless the settings name one.
	premiumModels []string
	// startupBytes is the size of the first request on each model, where the newer ones have longer
	// instructions. The model with the empty id stands for all older ones.
	startupBytes map[string]int64
	// It ignores or changes a value beyond these limits.
	minWindow, maxWindow, minOutputCap int
	// previewBytes is what stands for output over the cap. If it is zero, the head and
	// the tail of the output are kept.
	previewBytes int
	syntax       syntax
	keys         keys
}

// Rework is what one compaction costs, in billed tokens.
type Rework struct {
	// SummaryOutput is the response of the call that writes the summary.
	SummaryOutput float64
	// Afterwards is what the next prompt holds beyond the start-up prompt: the summary,
	// and the files that are attached again.
	Afterwards float64
	// StartupRead is the share of the start-up prompt that the next request reads from the cache.
	StartupRead float64
	// ReadAgain is the results that the agent fetches again, with ExtraRequests requests.
	ReadAgain, ExtraRequests float64
}

// BytesPerToken is how both clients count tokens for a cap on output.
const BytesPerToken = 4

// The figures of a compaction are the means of two sets of public sessions, with 65
// compactions in all. Codex did not log the summary's output, so that one is a guess.
var table = map[agents.ID]*Client{
	agents.ClaudeCode: {
		folder:             "~/.claude",
		file:               "settings.json",
		ProjectsFile:       ".claude/settings.local.json",
		CloudsRenameModels: true,
		Compaction:         Rework{SummaryOutput: 5700, Afterwards: 11_800, StartupRead: 0.68, ReadAgain: 9750, ExtraRequests: 3.8},
		minWindow:          67_000,
		maxWindow:          967_000,
		SmallModelsWindow:  167_000,
		minOutputCap:       1000,
		DefaultOutputCap:   7500,
		SetsLifetime:       true,
		TakesHook:          true,
		ModelCaveat:        "In Claude Code, a project's settings, ANTHROPIC_MODEL and --model override model.",
		previewBytes:       2200,
		syntax:             jsonSyntax,
		keys: keys{
			model:            "model",
			window:           "autoCompactWindow",
			windowMargin:     33_000,
			lifetime:         "promptCacheTtl",
			subagentLifetime: "subagentPromptCacheTtl",
			outputCap:        "bashOutputMaxChars",
			outputCapUnit:    BytesPerToken,
			subagentModel:    "env.CLAUDE_CODE_SUBAGENT_MODEL",
			subagentForce:    "CLAUDE_CODE_SUBAGENT_MODEL_FORCE",
			hook:             "hooks.PostToolUse",
			deniedTools:      "permissions.deny",
		},
	},
	agents.Codex: {
		folder:        "~/.codex",
		file:          "config.toml",
		ProjectsFile:  ".codex/config.toml",
		premiumModels: []string{"gpt-6-luna", "gpt-6-sol"},
		startupBytes: map[string]int64{
			"": 36_500, "gpt-5.6-sol": 45_800, "gpt-6-sol": 49_300, "gpt-6.1-sol": 52_100, "gpt-6.2-sol": 57_400,
			"gpt-5.6-terra": 45_800, "gpt-6.1-terra": 51_700, "gpt-5.6-luna": 38_300, "gpt-6-luna": 48_300,
		},
		Compaction:        Rework{SummaryOutput: 2000, Afterwards: 3000, StartupRead: 0.61, ReadAgain: 8800, ExtraRequests: 3.2},
		minWindow:         30_000,
		maxWindow:         244_800,
		SmallModelsWindow: 244_800, // The newest sol and terra go on to 450,000.
		minOutputCap:      1,
		DefaultOutputCap:  10_000,
		ModelCaveat:       "In Codex, a profile, a project's config.toml and --model override model.",
		syntax:            tomlSyntax,
		keys: keys{
			model:         "model",
			tier:          "service_tier",
			window:        "model_auto_compact_token_limit",
			outputCap:     "tool_output_token_limit",
			outputCapUnit: 1,
			subagentModel: "agents.default_subagent_model",
		},
	},
}

// Of returns the client of an agent.
func Of(agent agents.ID) *Client { return table[agent] }

// DefaultsToPremium reports whether the client pays for a faster tier on a model unless it is told not to.
func (c *Client) DefaultsToPremium(m *cost.Model) bool { return slices.Contains(c.premiumModels, m.ID) }

// StartupGrowth returns how many tokens longer the client's instructions are for one model than for another.
func (c *Client) StartupGrowth(from, to *cost.Model) int64 {
	return max(0, c.startupBytes[to.ID]-cmp.Or(c.startupBytes[from.ID], c.startupBytes[""])) / BytesPerToken
}

// TakesWindow reports whether the client can be made to compact at some size.
func (c *Client) TakesWindow(tokens int) bool { return tokens >= c.minWindow && tokens <= c.maxWindow }

// TakesOutputCap reports whether the client accepts a cap, and that is below its own.
func (c *Client) TakesOutputCap(tokens int) bool {
	return tokens >= c.minOutputCap && tokens < c.DefaultOutputCap
}

// Previews reports whether the client swaps output over its cap for a short preview.
func (c *Client) Previews() bool { return c.previewBytes > 0 }

// IsUnderOwnCap reports whether the client lets output of some length through, unless it is
// told otherwise. A transcript gives that length only roughly.
func (c *Client) IsUnderOwnCap(length int32) bool {
	return float64(length) < 0.95*float64(c.DefaultOutputCap*BytesPerToken)
}

const (
	// headerBytes is the client's own words around a head and a tail.
	headerBytes = 200
	// scriptAllowance is how much more than the cap Codex lets through from a script.
	scriptAllowance = 1.2
)

// Capped returns how many bytes the model is sent of a shell's output under a cap.
func (c *Client) Capped(bytes float64, capTokens int, inScript bool) float64 {
	limit := float64(capTokens) * BytesPerToken
	switch {
	case bytes <= limit:
		return bytes
	case c.previewBytes > 0:
		return math.Min(bytes, float64(c.previewBytes))
	case inScript:
		return math.Min(bytes, limit*scriptAllowance)
	}
	return math.Min(bytes, limit+headerBytes)
}
