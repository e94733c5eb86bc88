package claudecode

import (
	"cmp"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
	"session-replay/sessions/internal/jsonl"
)

// The types of the subagents that the client starts for its own purposes.
const warmUp = "(warm-up)"

var typeByIDPrefix = map[string]string{
	"acompact":           "(compaction)",
	"aprompt_suggestion": "(prompt suggestion)",
	"aside_question":     "(side question)",
}

func typeName(v jsonl.Value) string {
	// A user's own type may have spaces in its name.
	name := v.Text()
	if format.Identifier(strings.Replace(name, " ", "", 3)) == "" {
		return ""
	}
	return name
}

// noteSubagentCall keeps the type that a call asks for, until a line ties it to a thread.
func (r *reader) noteSubagentCall(b format.Block) {
	kind := typeName(b.Input.Get("subagent_type"))
	r.names.typeOfCall[format.ID(b.ID)] = kind
	r.names.typeOfPrompt[format.ID(b.Input.Get("prompt"))] = kind
}

// findTypeInResult reports the subagent that a call's result names.
func (r *reader) findTypeInResult(fields *lineFields, e sessions.Event) {
	for _, b := range fields.blocks {
		asked, isSubagentCall := r.names.typeOfCall[format.ID(b.CallID)]
		if !isSubagentCall {
			continue
		}
		thread := format.Name(fields.toolResult.Get("agentId"))
		kind := cmp.Or(typeName(fields.toolResult.Get("agentType")), asked)
		if thread != "" && kind != "" {
			r.send(e, sessions.Subagent{Thread: thread, Type: kind})
		}
		return // The line describes one result.
	}
}

// findOwnType reports the type of a line's own thread, if that can be told by now.
func (r *reader) findOwnType(fields *lineFields, t *thread, e sessions.Event) {
	kind := typeName(fields.agentType)
	if !t.names.isKnown {
		t.names.isKnown = true
		kind = cmp.Or(r.typeInMetaFile(t), kind, r.typeAtStart(fields, t))
	}
	if kind != "" {
		t.names.hasType = true
		r.send(e, sessions.Subagent{Thread: t.name, Type: kind})
	}
}

// typeInMetaFile reads the file that a recent client keeps beside a subagent's transcript.
func (r *reader) typeInMetaFile(t *thread) string {
	if r.ReadCompanion == nil || !strings.Contains(r.Path, "agent-"+t.name+".") {
		return ""
	}
	meta := jsonl.Value(r.ReadCompanion(".meta.json"))
	// A teammate that has a name of its own has that as its agentType.
	return cmp.Or(typeName(meta.Get("customAgentType")), typeName(meta.Get("agentType")))
}

// typeAtStart returns the type that a thread's first line shows.
func (r *reader) typeAtStart(fields *lineFields, t *thread) string {
	prefix, _, _ := strings.Cut(t.name, "-")
	call := r.fields.parentCall
	if fields.isPrinted {
		call = fields.printed.parentCall
	}
	kind := cmp.Or(typeByIDPrefix[prefix], r.names.typeOfCall[format.ID(call)])
	if kind != "" || len(fields.blocks) == 0 || !fields.blocks[0].Text.IsSet() {
		return kind
	}
	if fields.blocks[0].Text.Is("Warmup") {
		return warmUp
	}
	return r.names.typeOfPrompt[format.ID(fields.blocks[0].Text)]
}
