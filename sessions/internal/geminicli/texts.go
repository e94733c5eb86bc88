package geminicli

import (
	"bytes"
	"regexp"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// clientTexts has the type of each text that the client adds to a user's message, by how it starts.
var clientTexts = []struct{ start, kind string }{
	{"<session_context>", "session_context"},
	{"<hook_context>", "hook_context"},
	{"System: ", "system_reminder"},
}

// workspace matches the first folder that the client tells the model of.
var workspace = regexp.MustCompile(`Workspace Directories:\**\n +- ([^\n]+)\n|I'm currently working in the directory: ([^\n]+)\n`)

// readTexts reads the texts and media of a new message that the model did not write.
func (r *reader) readTexts(m *message, known *knownMessage) {
	isPrompt := false
	for _, p := range m.content {
		source, label := r.classify(m, &p)
		switch {
		case p.isMedia:
			r.sendContent(sessions.Media, nil, label)
		case p.call.isSet && r.rewrite != nil:
			r.sendContent(sessions.Summary, p.call.args, label)
		case !p.text.IsSet() || p.isThought:
		default:
			if source == sessions.Summary && r.hasRequest && r.rewrite == nil {
				r.rewrite = &rewrite{id: known.id}
			}
			if source == sessions.UserText && r.rewrite == nil && !isPrompt {
				isPrompt = true
				r.awaitsResults = false
				r.sendPrompt()
			}
			r.sendContent(source, p.text, label)
		}
	}
}

// sendPrompt starts a turn. A subagent works within its parent's.
func (r *reader) sendPrompt() {
	if r.event.Thread == "" {
		r.send(sessions.Prompt{Line: r.LineNumber()})
	}
}

// classify says who wrote a text. It notes the project, if the text names it.
func (r *reader) classify(m *message, p *part) (sessions.ContentKind, sessions.Label) {
	opening := jsonl.Opening(p.text)
	for _, text := range clientTexts {
		if !bytes.HasPrefix(opening, []byte(text.start)) {
			continue
		}
		if r.project == "" && text.kind == "session_context" {
			if match := workspace.FindSubmatch(p.text.Bytes()); match != nil {
				r.setProject(bytes.Join(match[1:], nil))
			}
		}
		return sessions.Reminder, sessions.Label{Kind: sessions.ClientText, Name: text.kind}
	}
	switch {
	case !m.kind.Is("user"):
		return sessions.Reminder, sessions.Label{}
	case bytes.Contains(p.text, []byte("<state_snapshot>")) && bytes.Contains(p.text, []byte("</state_snapshot>")):
		return sessions.Summary, sessions.Label{}
	}
	return sessions.UserText, sessions.Label{}
}

// sendContent holds back what may turn out to start a new context.
func (r *reader) sendContent(source sessions.ContentKind, text jsonl.Value, label sessions.Label) {
	content, ok := r.Content(source, text)
	content.Label = label
	switch {
	case !ok:
	case r.rewrite != nil:
		r.rewrite.contents = append(r.rewrite.contents, content)
	default:
		r.send(content)
	}
}
