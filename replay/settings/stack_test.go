package settings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"session-replay/cost"
	"session-replay/sessions/agents"
)

// stackOf writes files below a root, and returns the settings in its folder repo/shop. A name
// without a slash is a variable.
func stackOf(t *testing.T, agent agents.ID, files map[string]string) (s *Stack, root string) {
	t.Helper()
	root = t.TempDir()
	write(t, filepath.Join(root, "repo/.git"), "")
	write(t, filepath.Join(root, "repo/shop/README"), "")
	for name, text := range files {
		if strings.Contains(name, "/") {
			write(t, filepath.Join(root, name), strings.ReplaceAll(text, "ROOT", root))
		}
	}
	machine := Machine{Home: filepath.Join(root, "home"), UserHome: filepath.Join(root, "user"), Root: root, Getenv: func(name string) string { return files[name] }}
	return Open(agent.Settings(), machine).In(filepath.Join(root, "repo/shop"), false), root
}

func model(id string) *cost.Model {
	m, _ := cost.Builtin().Lookup(id)
	return m
}

func describe(root string, edit Edit, isNeeded bool) string {
	if !isNeeded {
		return "in force"
	}
	owner := []string{"", "shared ", "managed ", "shell"}[edit.Owner]
	return fmt.Sprintf("%s%s: %s = %s", owner, strings.TrimPrefix(filepath.ToSlash(edit.Path), filepath.ToSlash(root)+"/"), edit.Key, edit.Value)
}

const (
	users   = "home/settings.json"
	shared  = "repo/shop/.claude/settings.json"
	local   = "repo/shop/.claude/settings.local.json"
	managed = "etc/claude-code/managed-settings.json"
)

func TestTheWindowGoesToTheKeyThatWins(t *testing.T) {
	t.Parallel()
	const plain, own = `{"autoCompactWindow": 500000}`, `{"modelSettings": {"claude-opus-5-6": {"autoCompactWindow": 400000}}}`
	const variable = `{"env": {"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "300000"}}`
	for want, files := range map[string]map[string]string{
		"0 " + users + ": autoCompactWindow = 133000":                                    {users: `{"autoCompactWindow": 50000}`},
		"367000 " + users + ": modelSettings.claude-opus-5-6.autoCompactWindow = 133000": {users: own},
		"0 " + users + ": modelSettings.opus.autoCompactWindow = 133000":                 {users: `{"autoCompactWindow": 133000, "modelSettings": {"opus": {"autoCompactWindow": "auto"}}}`},
		"467000 " + local + ": autoCompactWindow = 133000":                               {users: own, shared: own, local: plain},
		"467000 shared " + shared + ": autoCompactWindow = 133000":                       {users: own, shared: plain},
		"467000 managed " + managed + ": autoCompactWindow = 133000":                     {local: own, managed: plain},
		"267000 " + users + `: env.CLAUDE_CODE_AUTO_COMPACT_WINDOW = "133000"`:           {users: variable, managed: plain, "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "1"},
		`167000 shell: env.CLAUDE_CODE_AUTO_COMPACT_WINDOW = "133000"`:                   {users: plain, "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "200000"},
		"240000 " + users + ": autoCompactWindow = 220000":                               {users: plain, "CLAUDE_AUTOCOMPACT_PCT_OVERRIDE": "50"},
		"77000 in force": {users: `{"autoCompactWindow": 110000}`},
	} {
		s, root := stackOf(t, agents.ClaudeCode, files)
		opus := model("claude-opus-5-6")
		edit, isNeeded := s.EditFor(s.Window(100_000, opus))
		if got := fmt.Sprint(s.FiresAt(opus), " ", describe(root, edit, isNeeded)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAPinIsChangedWhereItIs(t *testing.T) {
	t.Parallel()
	const redirect = `"env": {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-8"}`
	for want, files := range map[string]map[string]string{
		users + `: model = "claude-opus-5-6[1m]"`:                        {users: `{"model": "claude-opus-4-8[1m]", ` + redirect + `}`},
		users + `: env.ANTHROPIC_DEFAULT_OPUS_MODEL = "claude-opus-5-6"`: {users: `{"model": "opus", ` + redirect + `}`},
		local + `: env.ANTHROPIC_DEFAULT_OPUS_MODEL = "claude-opus-5-6"`: {local: `{` + redirect + `}`},
		users + `: env.ANTHROPIC_MODEL = "claude-opus-5-6"`:              {users: `{"env": {"ANTHROPIC_MODEL": "claude-opus-4-8"}}`, local: `{"model": "sonnet"}`},
	} {
		s, root := stackOf(t, agents.ClaudeCode, files)
		edit, isNeeded := s.EditFor(s.Model(model("claude-opus-5-6"), cost.Builtin()))
		if got := describe(root, edit, isNeeded); got != want || s.Pin(cost.Builtin()).Model.ID != "claude-opus-4-8" {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for value, want := range map[string]Pin{
		"": {}, "default": {}, "sonnet[1m]": {Line: "sonnet"}, "opusplan": {IsUnknown: true},
		"us.anthropic.claude-opus-4-8-v1:0": {IsUnknown: true},
	} {
		if s, _ := stackOf(t, agents.ClaudeCode, map[string]string{users: `{"model": "` + value + `"}`}); s.Pin(cost.Builtin()) != want {
			t.Errorf("%q: got %+v", value, s.Pin(cost.Builtin()))
		}
	}
}

func TestCodexReadsOnlyATrustedProject(t *testing.T) {
	t.Parallel()
	for level, want := range map[string]string{
		"trusted":   `shared repo/.codex/config.toml: model = "gpt-6.2-sol"`,
		"untrusted": `home/config.toml: model = "gpt-6.2-sol"`,
	} {
		s, root := stackOf(t, agents.Codex, map[string]string{
			"etc/codex/config.toml":   `model = "gpt-5.6-sol"`,
			"repo/.codex/config.toml": `model = "gpt-6-sol"`,
			"home/config.toml":        "[projects.'ROOT/repo']\ntrust_level = '" + level + "'",
		})
		edit, isNeeded := s.EditFor(s.Model(model("gpt-6.2-sol"), cost.Builtin()))
		if got := describe(root, edit, isNeeded); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestListsAreJoinedAndSwitchesBlock(t *testing.T) {
	t.Parallel()
	s, root := stackOf(t, agents.ClaudeCode, map[string]string{
		shared:                    `{"permissions": {"deny": ["A"]}, "autoCompactEnabled": false}`,
		users:                     `{"hooks": {"PostToolUse": [{"hooks": [{"command": "'/my tools/session-replay' hook --cut"}]}]}}`,
		"FORCE_PROMPT_CACHING_5M": "0",
	})
	edit, isNeeded := s.EditFor(set("permissions.deny", `["A","B"]`))
	if got, want := describe(root, edit, isNeeded), users+`: permissions.deny = ["B"]`; got != want {
		t.Errorf("got %s", got)
	}
	if s.Blocker(s.client.Window(1)).Key == nil || s.Blocker(s.client.Lifetime(0)).Key != nil {
		t.Error("want the window blocked, and the lifetime free")
	}
	if hook := s.Hook("/elsewhere"); hook == nil || !hook.Cuts {
		t.Errorf("the hook: %+v", hook)
	}
}
