package codex

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// clientTags has the type of each text that the client writes, by the tag that opens it.
// Only these become names, since a user's message may open with a tag too.
var clientTags = map[string]string{
	"app-context":              "app_context",
	"apps_instructions":        "apps_instructions",
	"collaboration_mode":       "collaboration_mode",
	"environment_context":      "environment_context",
	"model_switch":             "model_switch",
	"multi_agent_mode":         "multi_agent_mode",
	"multi_agent_role":         "multi_agent_role",
	"permissions instructions": "permissions_instructions",
	"personality_spec":         "personality",
	"plugins_instructions":     "plugins_instructions",
	"recommended_plugins":      "recommended_plugins",
	"subagent_notification":    "subagent_notification",
	"tools":                    "deferred_tools",
	"turn_aborted":             "interruption",
	"user_shell_command":       "shell_mode_output",
}

// These match the start of a text.
var (
	tagOpening   = regexp.MustCompile(`^<([\w -]+)>`)
	skillOpening = regexp.MustCompile(`^<skill>\n<name>([^<]*)</name>`)
)

// sendClientBlocks reports each part of a message that the client wrote.
func (r *reader) sendClientBlocks(source sessions.ContentKind, message jsonl.Value) {
	jsonl.ScanBlocks(jsonl.NewScanner(message), func(b jsonl.Block) {
		if !r.names.hasRequest && source == sessions.Instructions && r.isSystemPrompt(b.Text) {
			return
		}
		label := r.labelOfText(b.Text)
		if label.Kind == sessions.SkillText && label.Name != "" {
			r.names.skill = label.Name
		}
		if content, ok := r.Content(source, b.Text); ok {
			content.Label = label
			if label.Kind == sessions.InstructionsFile {
				content.Sections = instructionSections(label, b.Text.Bytes())
			}
			r.send(content)
			if label == (sessions.Label{Kind: sessions.SkillText}) {
				r.sendListedSkills(b.Text.Text())
			}
		}
		if b.IsMedia() {
			r.sendContent(sessions.Media, nil)
		}
	})
}

// sendListedSkills reports the skills in their list. They have no sizes, as a setting takes out the whole list.
func (r *reader) sendListedSkills(list string) {
	_, entries, _ := strings.Cut(list, "\n### Available skills\n")
	for line := range strings.Lines(entries) {
		entry, isEntry := strings.CutPrefix(line, "- ")
		if name, rest, _ := strings.Cut(entry, ": "); isEntry && strings.Contains(rest, "(file: ") {
			r.send(sessions.Feature{Kind: sessions.ListedSkill, Name: jsonl.Identifier(name)})
		}
	}
}

// labelOfText returns the label that the start of a text shows, if any.
func (r *reader) labelOfText(text jsonl.Value) sessions.Label {
	start := jsonl.Opening(text)
	var tag string
	if match := tagOpening.FindSubmatch(start); match != nil {
		tag = string(match[1])
	}
	switch {
	case tag == "user_instructions", bytes.HasPrefix(start, []byte("# AGENTS.md instructions")):
		return sessions.Label{Kind: sessions.InstructionsFile, Name: jsonl.Within(cmp.Or(r.names.folder, r.project), "AGENTS.md")}
	case tag == "skills_instructions":
		return sessions.Label{Kind: sessions.SkillText}
	case clientTags[tag] != "":
		return sessions.Label{Kind: sessions.ClientText, Name: clientTags[tag]}
	}
	if match := skillOpening.FindSubmatch(start); match != nil {
		if name := jsonl.Identifier(string(match[1])); name != "" {
			return sessions.Label{Kind: sessions.SkillText, Name: name}
		}
	}
	return sessions.Label{}
}

// userInstructions is where the instructions for all projects are, unless Codex's home is moved.
const userInstructions = "~/.codex/AGENTS.md"

// instructionSections takes apart what the client has merged: the user's own AGENTS.md, the
// project's, which has the label, and in some versions the list of skills.
func instructionSections(label sessions.Label, text []byte) []sessions.Section {
	userEnd := max(0, bytes.Index(text, []byte("\n--- project-doc ---\n")))
	projectEnd := len(text)
	for _, heading := range [...]string{"\n## Skills\nA skill is a set of", "\n## Skills\nThese skills are discovered"} {
		if start := bytes.LastIndex(text, []byte(heading)); start >= userEnd {
			projectEnd = start
		}
	}
	return []sessions.Section{
		{Label: sessions.Label{Kind: sessions.InstructionsFile, Name: userInstructions}, Size: userEnd},
		{Label: label, Size: projectEnd - userEnd},
		{Label: sessions.Label{Kind: sessions.SkillText}, Size: len(text) - projectEnd},
	}
}

func (r *reader) sendSystemPrompt(text jsonl.Value) {
	content, ok := r.Content(sessions.Instructions, text)
	if !ok {
		return
	}
	content.Label = sessions.Label{Kind: sessions.SystemPrompt}
	r.names.systemPrompt = sessions.Hash(text)
	r.send(content)
}

// isSystemPrompt reports whether a message repeats the session_meta's, as a newer client's first does.
func (r *reader) isSystemPrompt(text jsonl.Value) bool {
	return r.names.systemPrompt != sessions.ID{} && r.names.systemPrompt == sessions.Hash(text)
}

// sendNewHistory reports what a compaction leaves, in which the client may repeat the AGENTS.md.
func (r *reader) sendNewHistory(history jsonl.Value) {
	content, ok := r.Content(sessions.Summary, history)
	if !ok {
		return
	}
	for message := range history.Items {
		jsonl.ScanBlocks(jsonl.NewScanner(message.Get("content")), func(b jsonl.Block) {
			if label := r.labelOfText(b.Text); label.Kind == sessions.InstructionsFile {
				content.Sections = append(content.Sections, instructionSections(label, b.Text.Bytes())...)
			}
		})
	}
	r.send(content)
}

// sendDefinitions reports the text of some tools' definitions. AreListed is set if a Schemas
// event lists the same ones.
func (r *reader) sendDefinitions(tools jsonl.Value, areListed bool) {
	content, ok := r.Content(sessions.Instructions, tools)
	if !ok {
		return
	}
	if areListed && !r.names.hasRequest {
		content.Label = sessions.Label{Kind: sessions.ToolSchema}
	} else {
		content.Sections = definitionSections(tools)
		jsonl.StretchSections(&content)
	}
	r.send(content)
}

// definitionSections returns a section for each tool in a list of tools and namespaces.
func definitionSections(tools jsonl.Value) []sessions.Section {
	var sections []sessions.Section
	add := func(namespace string, tool jsonl.Value) {
		name := jsonl.Name(tool.Get("name"))
		if name == "" {
			return
		}
		if strings.HasPrefix(namespace, "mcp") {
			name = mcpToolName(namespace, name)
		}
		sections = append(sections, sessions.Section{Label: sessions.Label{Kind: sessions.ToolSchema, Name: name}, Size: tool.Size()})
	}
	for tool := range tools.Items {
		members := tool.Get("tools")
		if members == nil {
			add("", tool)
			continue
		}
		namespace := jsonl.Name(tool.Get("name"))
		for member := range members.Items {
			add(namespace, member)
		}
	}
	return sections
}
