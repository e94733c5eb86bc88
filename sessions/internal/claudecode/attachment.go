package claudecode

import (
	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// attachmentSources lists the attachments that are known to reach the model.
var attachmentSources = map[string]sessions.ContentKind{
	"skill_listing":           sessions.Instructions,
	"agent_listing_delta":     sessions.Instructions,
	"deferred_tools_delta":    sessions.Instructions,
	"mcp_instructions_delta":  sessions.Instructions,
	"instructions":            sessions.Instructions,
	"nested_memory":           sessions.Instructions,
	"task_reminder":           sessions.Reminder,
	"todo_reminder":           sessions.Reminder,
	"edited_text_file":        sessions.Reminder,
	"diagnostics":             sessions.Reminder,
	"hook_additional_context": sessions.Reminder,
	"queued_command":          sessions.UserText,
	"file":                    sessions.UserText,
	"directory":               sessions.UserText,
	"selected_lines_in_ide":   sessions.UserText,
}

func (r *reader) readAttachment(fields *lineFields, e sessions.Event) jsonl.Outcome {
	kind := fields.attachment.Get("type").Text()
	source, reachesModel := attachmentSources[kind]
	if !reachesModel {
		source = sessions.Reminder
	}
	for part := range fields.rendered.Items {
		r.sendAttached(e, source, part.Get("content"), fields.attachment)
	}
	if r.Detail != sessions.UsageOnly {
		r.sendFeatures(fields, kind, e)
	}
	switch {
	case reachesModel && fields.rendered == nil:
		// An older client does not log what it sent, but its attachment is about as long.
		r.sendAttached(e, source, fields.attachment, fields.attachment)
	case kind == "prompt_snapshot" && r.Detail != sessions.UsageOnly:
		if tools := fields.attachment.Get("tools"); tools.IsArray() {
			r.sendSchemas(e, tools, fields.attachment)
		}
	case kind == "hook_success" && r.Detail != sessions.UsageOnly:
		r.readHookAnswer(fields.attachment, e)
	case kind == "model_call":
		return r.readSidecarCall(fields.attachment, e)
	}
	return jsonl.Used
}

// readSidecarCall reads either of the two lines in which the sidecar logs a call:
// what was sent, and then what came back.
func (r *reader) readSidecarCall(attachment jsonl.Value, e sessions.Event) jsonl.Outcome {
	if sent := attachment.Get("sent"); sent.IsObject() {
		r.sidecarCall.model = jsonl.Name(sent.Get("model"))
		r.sidecarCall.subject = ""
		for run := range sent.Get("from", "runs").Items {
			if agent := jsonl.Name(run.Get("agentId")); agent != e.Thread {
				r.sidecarCall.subject = agent
			}
		}
	}
	response := attachment.Get("came")
	var usage usageFields
	usage.scan(jsonl.NewScanner(response.Get("usage")))
	if !usage.present {
		return jsonl.Used
	}
	request, valid := usage.request(r.sidecarCall.model)
	if !valid {
		return jsonl.Unusable
	}
	if len(request.Passes) == 0 {
		return jsonl.Used
	}
	request.ID = firstID(response, response.Get("requestId"))
	request.Stopped = true
	request.Compacts = attachment.Get("source").Is("compact")
	request.Detached = request.Compacts
	request.Subject = r.sidecarCall.subject
	request.Branch = r.names.branch
	r.send(e, request)
	return jsonl.Used
}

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
			schema.Label = sessions.Label{Kind: sessions.ToolSchema, Name: tool}
			r.send(e, schema)
		}
	}
}
