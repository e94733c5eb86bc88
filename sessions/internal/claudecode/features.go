package claudecode

import (
	"bytes"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// The types of the passages that a setting takes out of the prompt.
const (
	memoryInstructions = "memory_instructions"
	memoryIndex        = "memory_index"
	gitInstructions    = "git_instructions"
	gitStatus          = "git_status"
)

// sendFeatures reports what an attachment shows of the things that can be turned off.
func (r *reader) sendFeatures(fields *lineFields, kind string, e sessions.Event) {
	var features []sessions.Feature
	switch attachment := fields.attachment; kind {
	case "skill_listing":
		features = listedSkills(attachment)
	case "agent_listing_delta":
		features = listedSubagents(attachment)
	case "mcp_instructions_delta":
		features = connectedServers(attachment)
	case "prompt_snapshot":
		features = passagesOfSnapshot(attachment)
	case "session_context":
		features = addPassage(nil, gitStatus, sizeOfGitStatus(fields))
	case "instructions":
		for file := range attachment.Get("files").Items {
			if file.Get("type").Is("AutoMem") {
				features = addPassage(features, memoryIndex, file.Get("content").Size())
			}
		}
	}
	for _, feature := range features {
		r.send(e, feature)
	}
}

// sizeOfGitStatus includes the words around it, if it is all of the session's context.
func sizeOfGitStatus(fields *lineFields) (size int) {
	context := fields.attachment.Get("context")
	status := context.Get("gitStatus")
	if len(context) == len(`{"gitStatus":}`)+len(status) {
		for part := range fields.rendered.Items {
			size += part.Get("content").Size()
		}
	}
	return max(size, status.Size())
}

func addPassage(features []sessions.Feature, name string, size int) []sessions.Feature {
	if size == 0 {
		return features
	}
	return append(features, sessions.Feature{Kind: sessions.Passage, Name: name, Size: size})
}

func passagesOfSnapshot(snapshot jsonl.Value) (features []sessions.Feature) {
	for text := range snapshot.Get("systemPrompt").Items {
		if bytes.HasPrefix(text, []byte(`"# Memory\n`)) || bytes.HasPrefix(text, []byte(`"# auto memory\n`)) {
			features = addPassage(features, memoryInstructions, text.Size())
		}
	}
	for tool := range snapshot.Get("tools").Items {
		if !tool.Get("name").Is("Bash") {
			continue
		}
		// They end the tool's description.
		description := tool.Get("description").Bytes()
		for _, heading := range [...]string{"\n# Git\n", "\n# Committing changes with git\n"} {
			if _, rest, found := bytes.Cut(description, []byte(heading)); found {
				return addPassage(features, gitInstructions, len(heading)+len(rest))
			}
		}
	}
	return features
}

func connectedServers(attachment jsonl.Value) (features []sessions.Feature) {
	for name := range attachment.Get("addedNames").Items {
		server := sessions.Feature{Kind: sessions.ConnectedServer, Name: serverInToolNames(name)}
		if !name.Is(server.Name) {
			server.Setting = jsonl.Name(name)
		}
		features = append(features, server)
	}
	return features
}

func listedSubagents(attachment jsonl.Value) (features []sessions.Feature) {
	isBuiltIn := map[string]bool{}
	for name := range attachment.Get("builtInTypes").Items {
		isBuiltIn[name.Text()] = true
	}
	for name := range attachment.Get("addedTypes").Items {
		if !isBuiltIn[name.Text()] {
			features = append(features, sessions.Feature{Kind: sessions.ListedSubagent, Name: jsonl.Identifier(name.Text())})
		}
	}
	return features
}

// The client fits its list of skills into a budget, by leaving out descriptions. These are in bytes.
const (
	fullestSmallList   = 7000
	longestDescription = 1536
)

// listedSkills takes the first list of skills apart. A description may have lines that look like
// entries, so it takes the names that the client logs beside the list, and older clients give none.
func listedSkills(attachment jsonl.Value) (features []sessions.Feature) {
	if !attachment.Get("isInitial").IsTrue() {
		return nil
	}
	list := "\n" + attachment.Get("content").Text()
	var names []string
	for name := range attachment.Get("names").Items {
		names = append(names, name.Text())
	}
	var starts []int
	from := 0
	for _, name := range names {
		start := startOfEntry(list, from, name)
		if start < 0 {
			return nil
		}
		starts = append(starts, start)
		from = start + 1
	}
	starts = append(starts, len(list))
	for i, name := range names {
		entry := sessions.Feature{Kind: sessions.ListedSkill, Name: jsonl.Identifier(name), Size: starts[i+1] - starts[i]}
		if entry.Size == len("\n- ")+len(name) && len(list) > fullestSmallList {
			entry.Withheld = longestDescription
		}
		features = addEntry(features, entry)
	}
	return features
}

// startOfEntry returns where a skill's line starts in a list, from some place on, or -1.
func startOfEntry(list string, from int, name string) int {
	opening := "\n- " + name
	for {
		i := strings.Index(list[from:], opening)
		if i < 0 {
			return -1
		}
		from += i + len(opening)
		if rest := strings.TrimPrefix(list[from:], ":"); rest == "" || rest[0] == '\n' || rest[0] == ' ' {
			return from - len(opening)
		}
	}
}

// addEntry counts a plugin's skill for the plugin, since no setting reaches it alone.
func addEntry(features []sessions.Feature, entry sessions.Feature) []sessions.Feature {
	const mostEntries = 2000
	if plugin, _, isPlugins := strings.Cut(entry.Name, ":"); isPlugins {
		entry.Kind = sessions.ListedPlugin
		entry.Name = plugin
	}
	i := slices.IndexFunc(features, func(f sessions.Feature) bool { return f.Kind == entry.Kind && f.Name == entry.Name })
	switch {
	case i >= 0:
		features[i].Size += entry.Size
		features[i].Withheld += entry.Withheld
	case len(features) < mostEntries:
		features = append(features, entry)
	}
	return features
}
