package codex

import (
	"session-replay/sessions/internal/jsonl"
)

// lineFields is the fields of one line of a Codex rollout.
type lineFields struct {
	kind, timestamp, ordinal, metadata jsonl.Value
	// payload is the line itself in the generation that has no envelope.
	payload payload
}

// payload is the union of the fields that the kinds of payload have.
type payload struct {
	kind, id, cwd, model, turnID, threadID               jsonl.Value
	role, content, summary, tools                        jsonl.Value
	name, namespace, callID, arguments, input, action    jsonl.Value
	output, item, info, usage, responseID                jsonl.Value
	settings, truncation, turns, compactedBy, newHistory jsonl.Value
	failure, effort                                      jsonl.Value

	// These tell of a subscription's limits.
	rateLimits, errorInfo, message, provider jsonl.Value

	// decodedArguments is nil until they are asked for.
	decodedArguments jsonl.Value

	// These belong to session_meta.
	sessionID, forkedFrom, parent, source, base, ownFrom jsonl.Value
	instructions, timestamp, git, version                jsonl.Value
}

func (f *lineFields) scan(s *jsonl.Scanner) {
	*f = lineFields{}
	enveloped := false
	for key := range s.Members {
		switch string(key) {
		case "type":
			f.kind = s.Value()
		case "timestamp":
			f.timestamp = s.Value()
		case "ordinal":
			f.ordinal = s.Value()
		case "metadata":
			f.metadata = s.Value()
		case "payload":
			enveloped = true
			f.payload = payload{}
			for key := range s.Members {
				f.payload.scanField(key, s)
			}
		default:
			if !enveloped {
				f.payload.scanField(key, s)
			}
		}
	}
	if enveloped {
		return
	}
	// The line is given the type that its envelope would have had.
	switch {
	case f.kind != nil:
		f.payload.kind = f.kind
		f.kind = jsonl.Value(`"response_item"`)
	case f.payload.id != nil:
		f.kind = jsonl.Value(`"session_meta"`)
	}
}

func (p *payload) scanField(key []byte, s *jsonl.Scanner) {
	switch string(key) {
	case "type":
		p.kind = s.Value()
	case "id":
		p.id = s.Value()
	case "cwd":
		p.cwd = s.Value()
	case "model":
		p.model = s.Value()
	case "effort":
		p.effort = s.Value()
	case "turn_id":
		p.turnID = s.Value()
	case "thread_id":
		p.threadID = s.Value()
	case "role":
		p.role = s.Value()
	case "content":
		p.content = s.Value()
	case "summary":
		p.summary = s.Value()
	case "tools":
		p.tools = s.Value()
	case "name":
		p.name = s.Value()
	case "namespace":
		p.namespace = s.Value()
	case "call_id":
		p.callID = s.Value()
	case "arguments":
		p.arguments = s.Value()
	case "input":
		p.input = s.Value()
	case "action":
		p.action = s.Value()
	case "output":
		p.output = s.Value()
	case "item":
		p.item = s.Value()
	case "info":
		p.info = s.Value()
	case "usage":
		p.usage = s.Value()
	case "response_id":
		p.responseID = s.Value()
	case "thread_settings":
		p.settings = s.Value()
	case "truncation_policy":
		p.truncation = s.Value()
	case "num_turns":
		p.turns = s.Value()
	case "compaction_response_id":
		p.compactedBy = s.Value()
	case "replacement_history":
		p.newHistory = s.Value()
	case "session_id":
		p.sessionID = s.Value()
	case "forked_from_id":
		p.forkedFrom = s.Value()
	case "parent_thread_id":
		p.parent = s.Value()
	case "source":
		p.source = s.Value()
	case "error":
		p.failure = s.Value()
	case "rate_limits":
		p.rateLimits = s.Value()
	case "cli_version":
		p.version = s.Value()
	case "codex_error_info":
		p.errorInfo = s.Value()
	case "message":
		p.message = s.Value()
	case "model_provider":
		p.provider = s.Value()
	case "git":
		p.git = s.Value()
	case "history_base":
		p.base = s.Value()
	case "subagent_history_start_ordinal":
		p.ownFrom = s.Value()
	case "instructions", "base_instructions":
		p.instructions = s.Value()
	case "timestamp":
		p.timestamp = s.Value()
	}
}
