package claudecode

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestOnlyAPluginWhoseUseShowsCanGo(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	write := func(path, text string) {
		path = filepath.Join(home, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var entries []string
	for id, p := range map[string]struct{ manifest, file, declared string }{
		"plain@a":    {manifest: `{"name":"plain","mcpServers":{}}`, file: "skills/one/SKILL.md", declared: `"strict":true`},
		"hooked@a":   {manifest: `{}`, file: "hooks/hooks.json"},
		"inline@a":   {manifest: `{"hooks":{}}`},
		"declared@a": {manifest: `{}`, declared: `"lspServers":{}`},
		"broken@a":   {manifest: `{`},
		"needy@a":    {manifest: `{"dependencies":["needed"]}`},
		"needed@a":   {manifest: `{}`},
		"twin@a":     {manifest: `{}`},
		"twin@b":     {manifest: `{}`},
	} {
		write(id+"/.claude-plugin/plugin.json", p.manifest)
		if p.file != "" {
			write(id+"/"+p.file, "")
		}
		entries = append(entries, `"`+id+`":[{"installPath":`+strconv.Quote(filepath.Join(home, id))+`,"entryDeclarations":{`+p.declared+`}}]`)
	}
	write("plugins/installed_plugins.json", `{"plugins":{`+strings.Join(entries, ",")+`}}`)
	if got, want := fmt.Sprint(passivePlugins(home)), "map[plain:plain@a]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
