package claudecode

import "session-replay/sessions"

// wrappedAttachments are sent with a fixed paragraph that an older client does not log.
var wrappedAttachments = map[string]bool{"task_reminder": true, "todo_reminder": true, "edited_text_file": true}

// sendUnsized reports what a line adds to the prompt without holding its text.
func (r *reader) sendUnsized(fields *lineFields, e sessions.Event) {
	if fields.attachment != nil && fields.rendered == nil && wrappedAttachments[string(fields.attachment.Get("type").Bytes())] {
		r.send(e, sessions.Content{Source: sessions.Wrapper})
	}
	for _, b := range fields.blocks {
		for _, tool := range loadedTools(b.Content) {
			schema := sessions.Content{Source: sessions.LoadedSchema}
			if r.Names {
				schema.Label = sessions.Label{Kind: sessions.ToolSchema, Name: tool}
			}
			r.send(e, schema)
		}
	}
}
