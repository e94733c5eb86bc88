package pi

import (
	"bytes"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const (
	// userShell names the output of the commands that the user has run.
	userShell = "user_shell"
	// addendum names what the user has appended to the system prompt.
	addendum = "addendum"
)

func (r *reader) readMessage(to *thread, m *fields) {
	switch string(m.role.Bytes()) {
	case "assistant":
		r.readResponse(to, m)
	case "toolResult":
		r.readResult(to, m)
	case "user":
		if to == &r.main {
			r.send(to, sessions.Prompt{Line: r.LineNumber()})
		}
		r.sendBlocks(to, sessions.UserText, sessions.Label{}, m.content)
	case "system":
		r.readSystemMessage(to, m)
	case "bashExecution":
		if !m.isExcluded.IsTrue() {
			label := sessions.Label{Kind: sessions.ClientText, Name: userShell}
			r.sendText(to, sessions.Reminder, label, m.command)
			r.sendText(to, sessions.Reminder, label, m.output)
		}
	case "custom", "hookMessage":
		r.readCustomMessage(to, m)
	}
}

// readCustomMessage reads what an extension has added to the conversation.
func (r *reader) readCustomMessage(to *thread, m *fields) {
	r.sendBlocks(to, sessions.Reminder, sessions.Label{Kind: sessions.HookOutput, Name: jsonl.Identifier(m.customType.Text())}, m.content)
}

func (r *reader) sendBlocks(to *thread, source sessions.ContentKind, label sessions.Label, content jsonl.Value) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	jsonl.ScanBlocks(jsonl.NewScanner(content), func(b jsonl.Block) {
		if b.IsMedia() {
			r.send(to, sessions.Content{Source: sessions.Media})
		} else {
			r.sendText(to, source, label, b.Text)
		}
	})
}

func (r *reader) sendText(to *thread, source sessions.ContentKind, label sessions.Label, text jsonl.Value) {
	content, ok := r.Content(source, text)
	if !ok {
		return
	}
	content.Label = label
	switch source {
	case sessions.Instructions:
		content.Sections = instructionFiles(text.Bytes())
	case sessions.UserText:
		content.Sections = skillIn(text)
		fallthrough
	default:
		to.node.userText += content.Size
	}
	r.send(to, content)
}

// readSystemMessage reads the system prompt and the tools, or a later change to them.
func (r *reader) readSystemMessage(to *thread, m *fields) {
	if r.Detail == sessions.UsageOnly {
		return
	}
	isChange := r.hasRequest && to == &r.main
	system := sessions.Label{Kind: sessions.SystemPrompt}
	r.sendBlocks(to, sessions.Instructions, system, m.content)
	s := jsonl.NewScanner(m.sections)
	for key := range s.Members {
		label := system
		switch string(key) {
		case "skills":
			label = sessions.Label{Kind: sessions.SkillText}
		case addendum:
			label = sessions.Label{Kind: sessions.ClientText, Name: addendum}
		}
		if text := s.Value(); text.IsString() {
			r.sendText(to, sessions.Instructions, label, text)
		}
	}
	if isChange && (m.sections.IsSet() || m.content.IsSet()) {
		r.send(to, sessions.SystemChanged)
	}
	if isChange && (m.toolsAdded.IsSet() || m.toolsRemoved.IsSet()) {
		r.send(to, sessions.ToolsChanged)
	}
	if !isChange && m.toolsAdded.IsArray() {
		r.send(to, jsonl.Schemas(m.toolsAdded))
		return
	}
	for tool := range m.toolsAdded.Items {
		label := sessions.Label{Kind: sessions.ToolSchema, Name: jsonl.Name(tool.Get("name"))}
		r.send(to, sessions.Content{Source: sessions.Instructions, Size: tool.Size(), Label: label})
	}
}

// instructionFiles returns the AGENTS.md and CLAUDE.md files in a part of the system prompt.
func instructionFiles(text []byte) (files []sessions.Section) {
	for {
		_, rest, _ := bytes.Cut(text, []byte(`<project_instructions path="`))
		path, rest, _ := bytes.Cut(rest, []byte("\">\n"))
		body, rest, isWhole := bytes.Cut(rest, []byte("\n</project_instructions>"))
		if !isWhole || len(path) > jsonl.MaxPath || bytes.ContainsRune(path, '\n') {
			return files
		}
		files = append(files, sessions.Section{Label: sessions.Label{Kind: sessions.InstructionsFile, Name: string(path)}, Size: len(body)})
		text = rest
	}
}

// skillIn returns the skill that a user's message starts with, if a command has loaded one.
func skillIn(text jsonl.Value) []sessions.Section {
	rest, isSkill := bytes.CutPrefix(jsonl.Opening(text), []byte(`<skill name="`))
	skill, _, hasLocation := bytes.Cut(rest, []byte(`" location="`))
	if !isSkill || !hasLocation || jsonl.Identifier(string(skill)) == "" {
		return nil
	}
	body, _, _ := bytes.Cut(text.Bytes(), []byte("\n</skill>"))
	return []sessions.Section{{Label: sessions.Label{Kind: sessions.SkillText, Name: string(skill)}, Size: len(body)}}
}
