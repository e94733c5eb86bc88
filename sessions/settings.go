package sessions

import (
	"cmp"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"session-replay/cost"
)

// Settings is what an agent's client can be told, and what it then really does. The levers
// model that behaviour, and the plan prints the settings. Nothing here reads or writes a
// configuration.
type Settings struct {
	// Compaction is what one usually costs.
	Compaction Rework
	// SmallModelsWindow is where it compacts unasked on older models, if that is well
	// before it does on the newest.
	SmallModelsWindow int
	// DefaultOutputCap is in tokens of BytesPerToken bytes.
	DefaultOutputCap int
	// SetsLifetime is set if the cache's lifetime can be chosen.
	SetsLifetime bool
	// HookTools lists the shell tools whose results a hook can safely replace.
	HookTools []string
	// Denial says which tools the client can do without.
	Denial Denial
	// ModelCaveat says what takes precedence over the model in its settings.
	ModelCaveat string
	// ProjectsFile holds the settings of one project, which beat the user's.
	ProjectsFile string
	// CloudsRenameModels is set if a third party takes other ids than the transcript shows.
	CloudsRenameModels bool

	// File holds the user's settings, in Folder unless a variable names another.
	Folder, File string
	// PremiumModels get the priority tier unless the settings name one.
	PremiumModels []string
	// StartupBytes is the size of the first request on each model, where the newer ones have longer
	// instructions. The model with the empty id stands for all older ones.
	StartupBytes map[string]int64
	// It ignores or changes a value beyond these limits.
	MinWindow, MaxWindow, MinOutputCap int
	// PreviewBytes is what stands for output over the cap. If it is zero, the head and
	// the tail of the output are kept.
	PreviewBytes int
	Syntax       Syntax
	Keys         Keys
}

// Denial says which of a client's tools may be turned off if no session calls them. That holds
// for an MCP server and for a tool without a ToolKind, with these exceptions.
type Denial struct {
	// Essential tools have no kind, and yet the client does not work as usual without them.
	// Optional tools have one, and yet it does.
	Essential, Optional []string
	// SkillTool loads skills, and the list of skills leaves the prompt with it. If SkillToolGoesWith
	// names another tool, it is only turned off together with that.
	SkillTool, SkillToolGoesWith string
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

// DefaultsToPremium reports whether the client pays for a faster tier on a model unless it is told not to.
func (c *Settings) DefaultsToPremium(m *cost.Model) bool {
	return slices.Contains(c.PremiumModels, m.ID)
}

// StartupGrowth returns how many tokens longer the client's instructions are for one model than for another.
func (c *Settings) StartupGrowth(from, to *cost.Model) int64 {
	return max(0, c.StartupBytes[to.ID]-cmp.Or(c.StartupBytes[from.ID], c.StartupBytes[""])) / BytesPerToken
}

// TakesHook reports whether a hook can safely replace a shell result.
func (c *Settings) TakesHook() bool { return len(c.HookTools) > 0 }

// TakesWindow reports whether the client can be made to compact at some size.
func (c *Settings) TakesWindow(tokens int) bool {
	return tokens >= c.MinWindow && tokens <= c.MaxWindow
}

// TakesOutputCap reports whether the client accepts a cap, and that is below its own.
func (c *Settings) TakesOutputCap(tokens int) bool {
	return tokens >= c.MinOutputCap && tokens < c.DefaultOutputCap
}

// Previews reports whether the client swaps output over its cap for a short preview.
func (c *Settings) Previews() bool { return c.PreviewBytes > 0 }

// IsUnderOwnCap reports whether the client lets output of some length through, unless it is
// told otherwise. A transcript gives that length only roughly.
func (c *Settings) IsUnderOwnCap(length int32) bool {
	return float64(length) < 0.95*float64(c.DefaultOutputCap*BytesPerToken)
}

const (
	// headerBytes is the client's own words around a head and a tail.
	headerBytes = 200
	// scriptAllowance is how much more than the cap Codex lets through from a script.
	scriptAllowance = 1.2
)

// Capped returns how many bytes the model is sent of a shell's output under a cap.
func (c *Settings) Capped(bytes float64, capTokens int, inScript bool) float64 {
	limit := float64(capTokens) * BytesPerToken
	switch {
	case bytes <= limit:
		return bytes
	case c.PreviewBytes > 0:
		return math.Min(bytes, float64(c.PreviewBytes))
	case inScript:
		return math.Min(bytes, limit*scriptAllowance)
	}
	return math.Min(bytes, limit+headerBytes)
}

// Keys names a client's settings. A dot goes one level down. An empty key means that
// the client has no such setting.
type Keys struct {
	Model, Tier, Window string
	// WindowMargin is how far below the value of Window a compaction fires.
	WindowMargin               int
	Lifetime, SubagentLifetime string
	OutputCap                  string
	// OutputCapUnit is the value of OutputCap for one token.
	OutputCapUnit                    int
	SubagentModel, Hook, DeniedTools string
	// SubagentForce goes beside SubagentModel. Without it, a subagent whose definition or
	// call names a model keeps that one, as the built-in Explore and Plan do.
	SubagentForce string
}

// Syntax is that of a file of settings.
type Syntax uint8

// The syntaxes.
const (
	JSONSyntax Syntax = iota
	TOMLSyntax
)

// Setting is one key to add.
type Setting struct {
	// Key has a dot between the levels.
	Key string
	// Value is in JSON, which for a number or a plain string is also TOML.
	Value json.RawMessage
}

// HasEntries reports whether the value is a list or an object, whose entries join those that are there.
func (s Setting) HasEntries() bool { return s.Value[0] == '[' || s.Value[0] == '{' }

func number(key string, n int) Setting { return Setting{key, json.RawMessage(strconv.Itoa(n))} }

func encoded[T string | []string | map[string]string | []hookGroup](key string, value T) Setting {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // None of these types can fail.
	return Setting{key, json.RawMessage(strings.TrimSpace(text.String()))}
}

// Model chooses the model of main threads. It gives the whole id, since the name of a line
// stands for whatever the client's version and variables make of it.
func (c *Settings) Model(name cost.Name) Setting { return encoded(c.Keys.Model, name.String()) }

// SubagentModel chooses that of subagents.
func (c *Settings) SubagentModel(name cost.Name) Setting {
	if !c.ForcesSubagentModel() {
		return encoded(c.Keys.SubagentModel, name.String())
	}
	parent, key, _ := strings.Cut(c.Keys.SubagentModel, ".")
	return encoded(parent, map[string]string{key: name.String(), c.Keys.SubagentForce: "1"})
}

// ForcesSubagentModel reports whether that setting also reaches a subagent with a model of its own.
func (c *Settings) ForcesSubagentModel() bool { return c.Keys.SubagentForce != "" }

// SetsTier reports whether a setting chooses the tier.
func (c *Settings) SetsTier() bool { return c.Keys.Tier != "" }

// StandardTier keeps every model off the faster tiers.
func (c *Settings) StandardTier() Setting { return encoded(c.Keys.Tier, "default") }

// Window makes the client compact when a prompt reaches some size.
func (c *Settings) Window(tokens int) Setting {
	return number(c.Keys.Window, tokens+c.Keys.WindowMargin)
}

// WindowMargin is how many tokens before the value of that setting the client compacts.
func (c *Settings) WindowMargin() int { return c.Keys.WindowMargin }

// Lifetime sets that of main threads' cache entries, to "5m" or "1h".
func (c *Settings) Lifetime(value string) Setting { return encoded(c.Keys.Lifetime, value) }

// SubagentLifetime does the same for subagents.
func (c *Settings) SubagentLifetime(value string) Setting {
	return encoded(c.Keys.SubagentLifetime, value)
}

// OutputCap limits a shell's output.
func (c *Settings) OutputCap(tokens int) Setting {
	return number(c.Keys.OutputCap, tokens*c.Keys.OutputCapUnit)
}

// CanDenyTools reports whether a setting takes a tool's schema out of the prompt.
func (c *Settings) CanDenyTools() bool { return c.Keys.DeniedTools != "" }

// DenyListBytes is what a list of denied tools adds to the prompt in auto mode.
const DenyListBytes = 850

// DenyTools takes tools, or whole MCP servers, out of the prompt.
func (c *Settings) DenyTools(names []string) Setting { return encoded(c.Keys.DeniedTools, names) }

type hookGroup struct {
	Matcher string        `json:"matcher"`
	Hooks   []hookCommand `json:"hooks"`
}

type hookCommand struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// hookTimeout is in seconds. After it the client goes on with the original output.
const hookTimeout = 5

// Hook runs a command on the output of each shell call.
func (c *Settings) Hook(words ...string) Setting {
	command := hookCommand{Type: "command", Command: shellquote.Join(words...), Timeout: hookTimeout}
	return encoded(c.Keys.Hook, []hookGroup{{Matcher: strings.Join(c.HookTools, "|"), Hooks: []hookCommand{command}}})
}

// UsersFiles names the file of the user's settings. Folders are those that a variable names
// in place of the usual one.
func (c *Settings) UsersFiles(folders []string) string {
	if len(folders) == 0 {
		folders = []string{c.Folder}
	}
	var files []string
	for _, folder := range folders {
		files = append(files, path.Join(folder, c.File))
	}
	return strings.Join(files, " and in ")
}

// HowToAdd says how the lines of some settings go into one of the client's files.
func (c *Settings) HowToAdd(settings []Setting, file string) string {
	how := "In " + file + ", add or replace"
	if c.Syntax == TOMLSyntax {
		how += " above the first table"
	}
	for _, s := range settings {
		table, key, isShared := strings.Cut(s.Key, ".")
		switch {
		case isShared && c.Syntax == TOMLSyntax:
			how += " (or as " + key + " under [" + table + "], if you have that)"
		case isShared || s.HasEntries():
			how += " (for " + table + ", add to what you have)"
		}
	}
	return how + ":"
}

// Lines returns settings as they are written in the client's file, one to a line.
func (c *Settings) Lines(settings []Setting) []string {
	var lines []string
	if c.Syntax == TOMLSyntax {
		for _, s := range settings {
			lines = append(lines, s.Key+" = "+string(s.Value))
		}
		return lines
	}
	for i, s := range settings {
		key, value := nested(s)
		line := strconv.Quote(key) + ": " + string(value)
		if i < len(settings)-1 {
			line += ","
		}
		lines = append(lines, line)
	}
	return lines
}

// nested returns a setting's top key, and all below it as that key's value.
func nested(s Setting) (string, json.RawMessage) {
	top, rest, isNested := strings.Cut(s.Key, ".")
	if !isNested {
		return top, s.Value
	}
	key, value := nested(Setting{rest, s.Value})
	return top, json.RawMessage("{" + strconv.Quote(key) + ": " + string(value) + "}")
}

// JSON returns settings for a program: an object of keys if the client's file is JSON,
// and otherwise the text of the lines.
func (c *Settings) JSON(settings []Setting) json.RawMessage {
	if c.Syntax == TOMLSyntax {
		var text strings.Builder
		for _, line := range c.Lines(settings) {
			text.WriteString(line + "\n")
		}
		return encoded("", text.String()).Value
	}
	return json.RawMessage("{" + strings.Join(c.Lines(settings), "") + "}")
}
