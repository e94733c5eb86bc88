package settings

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"session-replay/sessions"
)

// A client can have agents of its own, such as subagents, each of which may name a model. The
// setting of the default model does not reach those that do.

var (
	frontMatter = regexp.MustCompile(`(?s)^\x{FEFF}?---\s*\n(.*?\n)---`)
	field       = regexp.MustCompile(`(?m)^(name|model):[ \t]*["']?([^\s"'#]+)`)
)

// definedModels returns the model that each definition in a folder names, by the agent's name.
func (f *InForce) definedModels(folder string, owner Owner) map[string]Found {
	if known, isRead := f.definitions[folder]; isRead || f.client.AgentFiles == "" {
		return known
	}
	models := map[string]Found{}
	// A folder that cannot be read defines nothing.
	paths, _ := doublestar.Glob(os.DirFS(folder), f.client.AgentFiles, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, path := range paths {
		// A definition that gives no name has that of its path, without the first folder.
		_, name, _ := strings.Cut(strings.TrimSuffix(path, ".md"), "/")
		fields := map[string]string{"name": name}
		path = filepath.Join(folder, path)
		text, _, _ := readText(path)
		for _, match := range field.FindAllSubmatch(frontMatter.Find(text), -1) {
			fields[string(match[1])] = string(match[2])
		}
		model := fields["model"]
		if _, isAlias := f.client.LineAliases[model]; model != "" && model != "inherit" && !isAlias {
			models[fields["name"]] = Found{Place{path, owner}, sessions.Key{"model"}, sessions.ValueOf(model)}
		}
	}
	f.definitions[folder] = models
	return models
}

// projectsDefinitions returns those of definedModels for a project's folders that have any.
func (f *InForce) projectsDefinitions(folders []string) (all []map[string]Found) {
	for _, folder := range folders {
		if models := f.definedModels(filepath.Join(folder, f.client.ProjectFolder), Project); len(models) > 0 {
			all = append(all, models)
		}
	}
	return all
}

// definedModel returns the model that an agent's definition names.
func (s *Stack) definedModel(agent string) Found {
	for _, models := range s.definitions {
		if found, isDefined := models[agent]; isDefined {
			return found
		}
	}
	return Found{}
}

// ownModel returns where one of the client's agents is given a model. Its Key is nil if nowhere.
func (s *Stack) ownModel(agent string) Found {
	if defined := s.definedModel(agent); defined.Key != nil {
		return defined
	}
	var keys []sessions.Key
	for _, table := range s.client.AgentTables {
		keys = append(keys, sessions.Key{table, agent, "model"})
	}
	return s.Find(keys...)
}

// HasOwnModel reports whether a type of subagent is given a model of its own.
func (s *Stack) HasOwnModel(subagent string) bool { return s.ownModel(subagent).Key != nil }

// mainAgent returns the name of the agent that sessions start with, if the client has such names.
func (s *Stack) mainAgent() string {
	return cmp.Or(s.Find(sessions.KeyOf(s.client.MainAgentKey)).Text(), s.client.MainAgent)
}
