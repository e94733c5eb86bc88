package sessions

import (
	"cmp"
	"encoding/json"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"session-replay/cost"
)

// Settings is what an agent's client can be told, and what it then really does. The levers
// model that behaviour, and the plan prints the settings. Nothing here reads or writes a
// configuration.
type Settings struct {
	// Compaction is what one usually costs.
	Compaction Rework
	// RetoldShare is set if the summary's call is not sent the cached prompt, but the conversation
	// as a new text with long results cut short. It is the share of the conversation that is left.
	RetoldShare float64
	// WindowOf is set if the client is told where to compact model by model. Keys.Window then only
	// names that setting. It returns nil for a model whose limits are not known.
	WindowOf func(*cost.Model) *ModelWindow
	// SmallModelsWindow is where it compacts unasked on older models, if that is well
	// before it does on the newest.
	SmallModelsWindow int
	// DefaultOutputCap is in tokens of BytesPerToken bytes.
	DefaultOutputCap int
	// SetsLifetime is set if the cache's lifetime can be chosen.
	SetsLifetime bool
	// HookTools lists the shell tools whose results a hook can safely replace.
	HookTools []string
	// Trimming says what its start-up prompt can do without.
	Trimming Trimming
	Efforts  Efforts
	// Study is zero if none is known for its models.
	Study Study
	// ModelCaveat says what takes precedence over the model in its settings.
	ModelCaveat string
	// CloudsRenameModels is set if a third party takes other ids than the transcript shows.
	CloudsRenameModels bool
	// Providers has the value of Keys.Provider for each vendor's own service.
	Providers map[cost.Vendor]string
	// ModelHasProvider is set if that comes before the model's id instead, with a slash.
	ModelHasProvider bool
	// RejectsUnknownModels is set if the client only takes a model from a list of its own. The plan
	// then sets none that the sessions have not used.
	RejectsUnknownModels bool

	SessionHooks SessionHooks

	Files
	Overrides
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

// Rework is what one compaction costs, in billed tokens. The agents' figures are means of public
// sessions. Codex's SummaryOutput is a guess, since those sessions do not log the call.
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
	// Provider goes beside Model, which the client ignores without it.
	Provider string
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
	StatusLine    string
}

// setting returns one of Keys with a value.
func (c *Settings) setting(key string, value json.RawMessage) Setting {
	s := Setting{Key: KeyOf(key), Value: value, BlockedBy: blockersOf(c.BlockedBy[key])}
	for _, stronger := range c.BeatenBy[key] {
		s.BeatenBy = append(s.BeatenBy, KeyOf(stronger))
	}
	return s
}

func blockersOf(written []string) (blockers []Blocker) {
	for _, blocker := range written {
		dotted, whenOff := strings.CutPrefix(blocker, "!")
		blockers = append(blockers, Blocker{KeyOf(dotted), whenOff})
	}
	return blockers
}

// Model chooses the model of main threads. It gives the whole id, since the name of a line
// stands for whatever the client's version and variables make of it.
func (c *Settings) Model(name cost.Name) Setting {
	return c.setting(c.Keys.Model, ValueOf(name.String()))
}

// ModelPrefix returns what the client's settings put before the id of a vendor's model.
func (c *Settings) ModelPrefix(vendor cost.Vendor) string {
	if !c.ModelHasProvider {
		return ""
	}
	return c.Providers[vendor] + "/"
}

// Provider returns what has to be set beside the model, if anything.
func (c *Settings) Provider(m *cost.Model) []Setting {
	if c.Keys.Provider == "" {
		return nil
	}
	return []Setting{c.setting(c.Keys.Provider, ValueOf(c.Providers[m.Vendor]))}
}

// SubagentModel chooses that of subagents.
func (c *Settings) SubagentModel(name cost.Name) []Setting {
	settings := []Setting{c.setting(c.Keys.SubagentModel, ValueOf(name.String()))}
	if c.ForcesSubagentModel() {
		settings = append(settings, c.setting(c.Keys.SubagentForce, ValueOf("1")))
	}
	return settings
}

// ForcesSubagentModel reports whether that setting also reaches a subagent with a model of its own.
func (c *Settings) ForcesSubagentModel() bool { return c.Keys.SubagentForce != "" }

// SetsTier reports whether a setting chooses the tier.
func (c *Settings) SetsTier() bool { return c.Keys.Tier != "" }

// StandardTier keeps every model off the faster tiers.
func (c *Settings) StandardTier() Setting { return c.setting(c.Keys.Tier, ValueOf("default")) }

// Window makes the client compact when a prompt reaches some size.
func (c *Settings) Window(tokens int) Setting {
	s := c.setting(c.Keys.Window, ValueOf(tokens+c.Keys.WindowMargin))
	s.LowestAsGood = c.MinWindow + c.Keys.WindowMargin
	return s
}

// WindowMargin is how many tokens before the value of that setting the client compacts.
func (c *Settings) WindowMargin() int { return c.Keys.WindowMargin }

// lifetimeValues has the cache's lifetimes as a setting spells them.
var lifetimeValues = map[time.Duration]string{5 * time.Minute: "5m", time.Hour: "1h"}

// Lifetime sets that of main threads' cache entries, to five minutes or an hour.
func (c *Settings) Lifetime(lifetime time.Duration) Setting {
	return c.setting(c.Keys.Lifetime, ValueOf(lifetimeValues[lifetime]))
}

// SubagentLifetime does the same for subagents.
func (c *Settings) SubagentLifetime(lifetime time.Duration) Setting {
	return c.setting(c.Keys.SubagentLifetime, ValueOf(lifetimeValues[lifetime]))
}

// OutputCap limits a shell's output.
func (c *Settings) OutputCap(tokens int) Setting {
	s := c.setting(c.Keys.OutputCap, ValueOf(tokens*c.Keys.OutputCapUnit))
	s.LowestAsGood = c.MinOutputCap * c.Keys.OutputCapUnit
	return s
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitzero"`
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
	return c.setting(c.Keys.Hook, ValueOf([]hookGroup{{Matcher: strings.Join(c.HookTools, "|"), Hooks: []hookCommand{command}}}))
}

type statusLine struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Refresh is in seconds. Without it, the line stands still while the user is idle.
	Refresh int `json:"refreshInterval"`
}

// StatusLine has this program draw the status line.
func (c *Settings) StatusLine(program string) Setting {
	return c.setting(c.Keys.StatusLine, ValueOf(statusLine{Type: "command", Command: shellquote.Join(program, "statusline"), Refresh: 60}))
}

// IsOurStatusLine reports whether the value of that setting runs this program.
func IsOurStatusLine(value json.RawMessage, program string) bool {
	var line statusLine
	_ = json.Unmarshal(value, &line) // What does not fit is not ours.
	return ourProgram(line.Command, program, "statusline") != ""
}

// ourProgram returns the program by which a command line calls one of our commands, or nothing if
// it does not. The program is known by its present path, or by its usual name.
func ourProgram(line, program string, command ...string) string {
	words, _ := shellquote.Split(line)
	i := slices.Index(words, command[0])
	if i < 1 || !slices.Equal(words[i:min(i+len(command), len(words))], command) {
		return ""
	}
	if called := words[i-1]; called == program || strings.Contains(path.Base(called), "session-replay") {
		return called
	}
	return ""
}

// HookIn reports whether an entry of the list of hooks runs ours, whether with --cut, and whether
// it runs nothing else.
func HookIn(entry json.RawMessage, program string) (runs, cuts, isAlone bool) {
	var group hookGroup
	_ = json.Unmarshal(entry, &group) // What does not fit is not ours.
	for _, hook := range group.Hooks {
		if ourProgram(hook.Command, program, "hook") != "" {
			return true, slices.Contains(strings.Fields(hook.Command), "--cut"), len(group.Hooks) == 1
		}
	}
	return false, false, false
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
