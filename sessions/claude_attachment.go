package sessions

// attachmentSources lists the attachments that are known to reach the model.
var attachmentSources = map[string]Source{
	"skill_listing": Instructions, "agent_listing_delta": Instructions, "deferred_tools_delta": Instructions,
	"mcp_instructions_delta": Instructions, "instructions": Instructions, "nested_memory": Instructions,
	"task_reminder": Reminder, "todo_reminder": Reminder, "edited_text_file": Reminder, "diagnostics": Reminder,
	"hook_additional_context": Reminder, "queued_command": UserText, "file": UserText, "directory": UserText,
	"selected_lines_in_ide": UserText,
}

func (c *claudeReader) attachment(row *claudeRow, e Event) bool {
	kind := row.attachment.get("type").text()
	source, sent := attachmentSources[kind]
	if !sent {
		source = Reminder
	}
	for part := range row.rendered.items {
		c.content(e, source, part.get("content"))
	}
	switch {
	case sent && row.rendered == nil: // an older client, whose record is about as long as what it sent
		c.content(e, source, row.attachment)
	case kind == "prompt_snapshot" && c.detail != UsageOnly:
		if tools := row.attachment.get("tools"); tools.isArray() {
			c.send(e, schemasOf(tools))
		}
	}
	if kind != "model_call" {
		return true
	}

	// The sidecar logs a call in two rows: what was sent, then what came back.
	if sent := row.attachment.get("sent"); sent.isObject() {
		c.sideCall.model, c.sideCall.subject = sent.get("model").text(), ""
		for run := range sent.get("from", "runs").items {
			if agent := run.get("agentId").text(); agent != e.Thread {
				c.sideCall.subject = agent
			}
		}
	}
	came := row.attachment.get("came")
	var usage claudeUsage
	if usage.scan(&scanner{b: came.get("usage")}); !usage.present {
		return true
	}
	request, ok := usage.request(c.sideCall.model)
	if !ok || len(request.Passes) == 0 {
		return ok
	}
	request.ID, request.Stopped = firstID(came, came.get("requestId")), true
	request.Compacts = row.attachment.get("source").is("compact")
	request.Detached, request.Subject = request.Compacts, c.sideCall.subject
	c.send(e, request)
	return true
}
