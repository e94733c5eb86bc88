package sessions

// codexRow is the fields of one line of a Codex rollout.
type codexRow struct {
	kind, timestamp, ordinal, metadata value
	// payload is the line itself in the generation that has no envelope.
	payload codexPayload
}

// codexPayload is the union of the fields that the kinds of payload have.
type codexPayload struct {
	kind, id, cwd, model, turnID, threadID               value
	role, content, summary, tools                        value
	name, namespace, callID, arguments, input, action    value
	output, item, info, usage, responseID                value
	settings, truncation, turns, compactedBy, newHistory value

	// From session_meta.
	sessionID, forkedFrom, parent, source, base, ownFrom value
	instructions, timestamp                              value
}

func (r *codexRow) scan(s *scanner) {
	*r = codexRow{}
	enveloped := false
	for key := range s.members {
		switch string(key) {
		case "type":
			r.kind = s.value()
		case "timestamp":
			r.timestamp = s.value()
		case "ordinal":
			r.ordinal = s.value()
		case "metadata":
			r.metadata = s.value()
		case "payload":
			enveloped, r.payload = true, codexPayload{}
			for key := range s.members {
				r.payload.scanField(key, s)
			}
		default:
			if !enveloped {
				r.payload.scanField(key, s)
			}
		}
	}
	switch {
	case enveloped:
	case r.kind != nil:
		r.kind, r.payload.kind = value(`"response_item"`), r.kind
	case r.payload.id != nil:
		r.kind = value(`"session_meta"`)
	}
}

func (p *codexPayload) scanField(key []byte, s *scanner) {
	switch string(key) {
	case "type":
		p.kind = s.value()
	case "id":
		p.id = s.value()
	case "cwd":
		p.cwd = s.value()
	case "model":
		p.model = s.value()
	case "turn_id":
		p.turnID = s.value()
	case "thread_id":
		p.threadID = s.value()
	case "role":
		p.role = s.value()
	case "content":
		p.content = s.value()
	case "summary":
		p.summary = s.value()
	case "tools":
		p.tools = s.value()
	case "name":
		p.name = s.value()
	case "namespace":
		p.namespace = s.value()
	case "call_id":
		p.callID = s.value()
	case "arguments":
		p.arguments = s.value()
	case "input":
		p.input = s.value()
	case "action":
		p.action = s.value()
	case "output":
		p.output = s.value()
	case "item":
		p.item = s.value()
	case "info":
		p.info = s.value()
	case "usage":
		p.usage = s.value()
	case "response_id":
		p.responseID = s.value()
	case "thread_settings":
		p.settings = s.value()
	case "truncation_policy":
		p.truncation = s.value()
	case "num_turns":
		p.turns = s.value()
	case "compaction_response_id":
		p.compactedBy = s.value()
	case "replacement_history":
		p.newHistory = s.value()
	case "session_id":
		p.sessionID = s.value()
	case "forked_from_id":
		p.forkedFrom = s.value()
	case "parent_thread_id":
		p.parent = s.value()
	case "source":
		p.source = s.value()
	case "history_base":
		p.base = s.value()
	case "subagent_history_start_ordinal":
		p.ownFrom = s.value()
	case "instructions", "base_instructions":
		p.instructions = s.value()
	case "timestamp":
		p.timestamp = s.value()
	}
}
