package claudecode

import (
	"bytes"
	"regexp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const taskNotification = "task_notification"

func clientText(name string) sessions.Label {
	return sessions.Label{Kind: sessions.ClientText, Name: name}
}

// labelAttachment says what an attachment's content is.
func labelAttachment(content *sessions.Content, attachment jsonl.Value) {
	kind := attachment.Get("type").Text()
	content.Label = clientText(jsonl.Identifier(kind))
	switch kind {
	case "skill_listing":
		content.Label = sessions.Label{Kind: sessions.SkillText}
	case "nested_memory":
		content.Label = sessions.Label{Kind: sessions.InstructionsFile, Name: jsonl.Path(attachment.Get("path"))}
	case "file", "edited_text_file", "selected_lines_in_ide":
		content.Label = sessions.Label{Kind: sessions.AttachedFile, Name: jsonl.Path(attachment.Get("filename"))}
	case "queued_command":
		content.Label = sessions.Label{}
		if isQueuedNotification(attachment) {
			content.Label = clientText(taskNotification)
		}
	case "instructions":
		for file := range attachment.Get("files").Items {
			addSection(content, sessions.InstructionsFile, jsonl.Path(file.Get("path")), file.Get("content").Size())
		}
		jsonl.StretchSections(content)
	case "invoked_skills":
		for skill := range attachment.Get("skills").Items {
			if name := skillName(skill.Get("name").Text()); name != "" {
				addSection(content, sessions.SkillText, name, skill.Get("content").Size())
			}
		}
		jsonl.StretchSections(content)
	case "mcp_instructions_delta":
		labelServerInstructions(content, attachment)
	case "deferred_tools_delta":
		labelDeferredTools(content, attachment)
	default:
		if strings.HasPrefix(kind, "hook_") {
			content.Label = sessions.Label{Kind: sessions.HookOutput, Name: jsonl.Identifier(attachment.Get("hookName").Text())}
		}
	}
}

func isQueuedNotification(attachment jsonl.Value) bool {
	return attachment.Get("commandMode").Is("task-notification")
}

func addSection(content *sessions.Content, kind sessions.LabelKind, name string, size int) {
	content.Sections = append(content.Sections, sessions.Section{Label: sessions.Label{Kind: kind, Name: name}, Size: size})
}

// notInToolName matches what the client replaces when it puts a server's name into a tool's.
var notInToolName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func serverInToolNames(name jsonl.Value) string {
	return notInToolName.ReplaceAllString(jsonl.Name(name), "_")
}

func labelServerInstructions(content *sessions.Content, attachment jsonl.Value) {
	var servers []string
	for name := range attachment.Get("addedNames").Items {
		servers = append(servers, serverInToolNames(name))
	}
	for block := range attachment.Get("addedBlocks").Items {
		if i := len(content.Sections); i < len(servers) {
			addSection(content, sessions.ServerInstructions, servers[i], block.Size())
		}
	}
	jsonl.StretchSections(content)
}

// labelDeferredTools gives each MCP server its lines in the list of tools that can be loaded.
// The rest has no label, since an older client's attachment has each name twice.
func labelDeferredTools(content *sessions.Content, attachment jsonl.Value) {
	own := sessions.Section{Label: content.Label}
	content.Label = sessions.Label{}
	for line := range attachment.Get("addedLines").Items {
		size := line.Size() + len("\n")
		if bytes.HasPrefix(line, []byte(`"mcp__`)) {
			addSection(content, sessions.ToolSchema, jsonl.Name(line), size)
		} else {
			own.Size += size
		}
	}
	content.Sections = append(content.Sections, own)
}

// clientOpenings has the type of each text that the client puts into a user's message, by
// how that text starts.
var clientOpenings = []struct{ start, name string }{
	{"<task-notification>", taskNotification},
	{"<teammate-message", "teammate_message"},
	{"<local-command-", localCommand},
	{"Caveat: The messages below were generated", localCommand},
	{"<bash-std", shellOutput},
	{"<ide_opened_file>", "opened_file_in_ide"},
	{"<ide_selection>", "selected_lines_in_ide"},
	{"[Request interrupted", interruption},
	{"<system-reminder>", otherReminder},
}

const (
	localCommand  = "local_command"
	shellOutput   = "shell_mode_output"
	interruption  = "interruption"
	otherReminder = "system_reminder"
)

// hookOpening matches the start of a hook's output, where a client logs that as a message.
var hookOpening = regexp.MustCompile(`^(?:<system-reminder>\n)?((?:(?:Pre|Post)ToolUse(?:Failure)?|SessionStart|UserPromptSubmit|` +
	`Stop|Subagent(?:Start|Stop))(?::[\w-]{1,80})?) hook `)

// labelOfText returns the label that the start of a text in a user's message shows, if any.
func labelOfText(text jsonl.Value, isMeta bool) sessions.Label {
	start := jsonl.Opening(text)
	if isMeta {
		if match := hookOpening.FindSubmatch(start); match != nil {
			return sessions.Label{Kind: sessions.HookOutput, Name: string(match[1])}
		}
	}
	for _, opening := range clientOpenings {
		if bytes.HasPrefix(start, []byte(opening.start)) {
			return clientText(opening.name)
		}
	}
	return sessions.Label{}
}

// sendUserText reports a text in a user's message.
func (r *reader) sendUserText(e sessions.Event, t *thread, source sessions.ContentKind, text jsonl.Value) {
	content, ok := r.Content(source, text)
	if !ok {
		return
	}
	if source != sessions.Summary {
		content.Label = labelOfText(text, source == sessions.Reminder)
		switch {
		case t.names.lineIsSkill:
			content.Label = sessions.Label{Kind: sessions.SkillText, Name: t.names.skill}
		case source == sessions.Reminder && content.Label == sessions.Label{}:
			content.Label = clientText(otherReminder)
		}
	}
	r.send(e, content)
}

// sendAttached reports a text that an attachment adds to the prompt.
func (r *reader) sendAttached(e sessions.Event, source sessions.ContentKind, text, attachment jsonl.Value) {
	content, ok := r.Content(source, text)
	if !ok {
		return
	}
	if r.names.labelled.Size == 0 {
		r.names.labelled = content
		labelAttachment(&r.names.labelled, attachment)
		content.Sections = r.names.labelled.Sections
	}
	content.Label = r.names.labelled.Label
	r.send(e, content)
}

// sendSchemas reports the tools of a prompt's snapshot.
func (r *reader) sendSchemas(e sessions.Event, tools, snapshot jsonl.Value) {
	schemas := jsonl.Schemas(tools)
	for text := range snapshot.Get("systemPrompt").Items {
		schemas.SystemPrompt += text.Size()
	}
	r.send(e, schemas)
}
