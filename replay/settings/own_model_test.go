package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"session-replay/cost"
	"session-replay/sessions/agents"
)

func agentNamed(name string) agents.ID {
	return agents.All()[slices.IndexFunc(agents.All(), func(a agents.ID) bool { return a.Info().Name == name })]
}

const openCodes = "home/opencode.json"

// whereTheModelGoes says how a newer Sonnet would be made the default.
func whereTheModelGoes(t *testing.T, agent string, files map[string]string) string {
	t.Helper()
	s, root := stackOf(t, agentNamed(agent), files)
	setting := s.Model(model("claude-sonnet-5-6"), cost.Builtin())
	if s.Pin(cost.Builtin()).IsUnknown {
		return "unknown"
	}
	if blocker := s.Blocker(setting); blocker.Key != nil {
		return "blocked by " + filepath.Base(blocker.Path) + ": " + blocker.Key.String()
	}
	edit, _ := s.EditFor(setting)
	path, _ := filepath.Rel(root, edit.Path)
	return filepath.ToSlash(path) + ": " + edit.Key.String()
}

func TestOpenCodesModelGoesToTheKeyThatWins(t *testing.T) {
	t.Parallel()
	const old = `{"model": "anthropic/claude-sonnet-4-6"}`
	const defined = "\uFEFF---\r\ndescription: x\r\nmodel: \"anthropic/claude-sonnet-4-6\"\r\n---\r\nBe brief.\r\n"
	for _, c := range []struct {
		want  string
		files map[string]string
	}{
		{openCodes + ": model", map[string]string{openCodes: old, "home/agent/build.md": "---\nmode: primary\n---\nmodel: in the text\n"}},
		{openCodes + ": model", map[string]string{"home/config.json": old, "home/agent/other.md": defined}},
		{"user/.opencode/opencode.json: model", map[string]string{openCodes: old, "user/.opencode/opencode.json": old}},
		{openCodes + ": agent.build.model", map[string]string{openCodes: `{"agent": {"build": ` + old + `}}`, openCodes + "c": old}},
		{openCodes + ": mode.build.model", map[string]string{openCodes: `{"mode": {"build": ` + old + `}}`}},
		{openCodes + ": agent.coder.model", map[string]string{openCodes: `{"default_agent": "coder", "agent": {"coder": ` + old + `}}`}},
		{"blocked by build.md: model", map[string]string{openCodes: old, "home/agent/build.md": defined}},
		{"blocked by build.md: model", map[string]string{openCodes: old, "repo/.opencode/agents/build.md": defined}},
		{openCodes + ": model", map[string]string{openCodes: `{"provider": {"anthropic": {"whitelist": ["claude-sonnet-5-6"], "blacklist": ["x"]}}}`}},
		{"blocked by opencode.json: provider.anthropic.whitelist", map[string]string{openCodes: `{"provider": {"anthropic": {"whitelist": ["*"]}}}`}},
		{"blocked by opencode.json: provider.anthropic.blacklist", map[string]string{openCodes: `{"provider": {"anthropic": {"blacklist": ["claude-sonnet-5-6"]}}}`}},
	} {
		if got := whereTheModelGoes(t, "opencode", c.files); got != c.want {
			t.Errorf("%v: got %s, want %s", c.files, got, c.want)
		}
	}
}

func TestPisModelKeepsToItsProviderAndItsList(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"enabledModels": ["claude-*"]}`:                                       users + ": defaultModel",
		`{"enabledModels": ["anthropic/claude-sonnet-5-6"]}`:                    users + ": defaultModel",
		`{"enabledModels": ["openai/*", "claude-sonnet-4-6"]}`:                  "blocked by settings.json: enabledModels",
		`{"defaultProvider": "my-proxy", "defaultModel": "claude-sonnet-4-6"}`:  "unknown",
		`{"defaultProvider": "anthropic", "defaultModel": "claude-sonnet-4-6"}`: users + ": defaultModel",
	} {
		if got := whereTheModelGoes(t, "pi", map[string]string{users: text}); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestASubagentsOwnModel(t *testing.T) {
	t.Parallel()
	named := func(model string) string { return "---\nname: scout\nmodel: " + model + "\n---\n" }
	for _, c := range []struct {
		agent, file, text string
		want              bool
	}{
		{"opencode", openCodes, `{"agent": {"scout": {"model": "openai/gpt-5.5"}}}`, true},
		{"opencode", openCodes, `{"agent": {"other": {"model": "openai/gpt-5.5"}}}`, false},
		{"pi", "home/agents/a.md", named("claude-sonnet-4-6"), true},
		{"pi", "repo/shop/.pi/agents/a.md", named("claude-sonnet-4-6"), true},
		{"claude-code", "repo/.claude/agents/team/a.md", named("claude-opus-4-8"), true},
		{"claude-code", "home/agents/a.md", named("inherit"), false},
		{"claude-code", "home/agents/a.md", named("opus"), false},
	} {
		if s, _ := stackOf(t, agentNamed(c.agent), map[string]string{c.file: c.text}); s.HasOwnModel("scout") != c.want {
			t.Errorf("%+v: got %v", c, !c.want)
		}
	}
}

func TestDefinitionsMayBeLinked(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it makes symbolic links")
	}
	home, dotfiles := t.TempDir(), t.TempDir()
	must(t, os.Symlink(write(t, filepath.Join(t.TempDir(), "a"), "---\nmodel: x\n---\n"), filepath.Join(dotfiles, "scout.md")))
	must(t, os.Symlink(dotfiles, filepath.Join(dotfiles, "loop")))
	must(t, os.Symlink(dotfiles, filepath.Join(home, "agents")))
	for _, agent := range []string{"opencode", "pi", "claude-code"} {
		machine := Machine{Home: home, Root: home, Getenv: func(string) string { return "" }}
		if !Open(agentNamed(agent).Settings(), machine).In("", false).HasOwnModel("scout") {
			t.Error(agent, "has not read the definition")
		}
	}
}

func FuzzDefinedModels(f *testing.F) {
	f.Add("---\nname: scout\nmodel: x\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := stackOf(t, agentNamed("pi"), map[string]string{"home/agents/a.md": text})
		for _, found := range s.definitions[0] {
			if found.Key == nil || len(found.Value) <= len(`""`) {
				t.Errorf("got %+v", found)
			}
		}
	})
}

func TestAnObjectThatIsThereChangesKeyByKey(t *testing.T) {
	t.Parallel()
	limit := func(members string) string {
		return `{"provider": {"anthropic": {"models": {"claude-sonnet-5-6": {"limit": {` + members + `}}}}}}`
	}
	for before, want := range map[string]string{
		`"context": 400000, /* mine */ "output": 8000`:       `"input": 120000, "context": 400000, /* mine */ "output": 8000`,
		`"context": 400000, "input": 170000, "output": 8000`: `"context": 400000, "input": 120000, "output": 8000`,
	} {
		s, _ := stackOf(t, agentNamed("opencode"), map[string]string{openCodes: limit(before)})
		edit, _ := s.EditFor(s.Window(100_000, model("claude-sonnet-5-6")))
		var drafts Drafts
		must(t, drafts.Add(s.client, edit))
		if got := string(drafts[0].after); got != limit(want) || len(drafts[0].note.Changes) != 1 {
			t.Errorf("got %s, with the changes %v", got, drafts[0].note.Changes)
		}
	}
}
