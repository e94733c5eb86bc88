package claudecode

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// activeFiles make a plugin do something that no transcript shows, such as run a silent hook.
	activeFiles = strings.Fields("hooks .lsp.json bin monitors output-styles themes workflows settings.json")
	// passiveKeys are those of a manifest, and of a marketplace's entry, that add no such thing.
	passiveKeys = strings.Fields(`$schema name displayName version description author homepage repository license keywords
		category tags skills commands agents mcpServers strict relativeSource`)
)

type jsonObject map[string]json.RawMessage

func (o jsonObject) isPassive() bool {
	for key := range o {
		if !slices.Contains(passiveKeys, key) {
			return false
		}
	}
	return true
}

// readJSON reports whether a file is there and fits a value.
func readJSON[T any](value *T, path ...string) bool {
	file := filepath.Join(path...)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, err := os.ReadFile(file)
	return err == nil && json.Unmarshal(text, value) == nil
}

// passivePlugins returns the id of each installed plugin that brings nothing but skills, subagents
// and servers, by its name. It leaves out one that another depends on, or that shares its name.
func passivePlugins(home string) map[string]string {
	var installed struct {
		Plugins map[string][]struct {
			InstallPath       string
			EntryDeclarations jsonObject
		}
	}
	if !readJSON(&installed, home, "plugins", "installed_plugins.json") {
		return nil
	}
	ids := map[string]string{}
	stays := map[string]bool{}
	var dependencies []byte
	for id, copies := range installed.Plugins {
		name, _, _ := strings.Cut(id, "@")
		stays[name] = ids[name] != "" || len(copies) == 0
		ids[name] = id
		for _, c := range copies {
			var manifest jsonObject
			isKnown := readJSON(&manifest, c.InstallPath, ".claude-plugin", "plugin.json")
			dependencies = slices.Concat(dependencies, manifest["dependencies"], c.EntryDeclarations["dependencies"])
			if !isKnown || !manifest.isPassive() || !c.EntryDeclarations.isPassive() || hasActiveFile(c.InstallPath) {
				stays[name] = true
			}
		}
	}
	for name := range ids {
		if stays[name] || bytes.Contains(dependencies, []byte(`"`+name)) {
			delete(ids, name)
		}
	}
	return ids
}

func hasActiveFile(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err != nil || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return slices.Contains(activeFiles, e.Name()) })
}
