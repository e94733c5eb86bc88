package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// thread is the main conversation, whose name is empty, or that of one subagent.
type thread struct {
	name    string
	context context
	// compacted is set from a compaction's boundary until the next response.
	compacted bool
	// version is that of the client which wrote the latest line.
	version string
	// open and printed describe the latest response, whose usage a later line may replace.
	open    openResponse
	printed sessions.Request
	names   threadNames
}

func (r *reader) threadNamed(name string) *thread {
	t := r.threads[name]
	if t == nil {
		t = &thread{name: name}
		r.threads[name] = t
	}
	return t
}

// threadOf finds a line's thread. The oldest clients interleave their subagents
// in the main file, where only the chain of parents tells them apart.
func (r *reader) threadOf(fields *lineFields) *thread {
	if fields.agentID.IsSet() && string(fields.isSidechain) != "false" {
		return r.threadNamed(jsonl.Name(fields.agentID))
	}
	if !fields.isSidechain.IsTrue() {
		return r.threadNamed("")
	}
	t := r.inlineThreads[jsonl.ID(fields.parent)]
	if t == nil {
		t = r.lastInlineThread
		if t == nil || isPrompt(fields) {
			t = r.threadNamed("inline-" + jsonl.Name(fields.uuid))
		}
	}
	if fields.uuid.IsSet() {
		r.inlineThreads[jsonl.ID(fields.uuid)] = t
	}
	r.lastInlineThread = t
	return t
}

// isPrompt reports whether a line could be the one that starts a subagent.
func isPrompt(fields *lineFields) bool {
	isResult := func(b jsonl.Block) bool { return b.Type.Is("tool_result") }
	return fields.kind.Is("user") && !fields.isSummary.IsTrue() && !slices.ContainsFunc(fields.blocks, isResult)
}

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
	if jsonl.Identifier(strings.Replace(name, " ", "", 3)) == "" {
		return ""
	}
	return name
}

// noteSubagentCall keeps the type that a call asks for, until a line ties it to a thread.
func (r *reader) noteSubagentCall(b jsonl.Block) {
	kind := typeName(b.Input.Get("subagent_type"))
	r.names.typeOfCall[jsonl.ID(b.ID)] = kind
	r.names.typeOfPrompt[jsonl.ID(b.Input.Get("prompt"))] = kind
}

// findTypeInResult reports the subagent that a call's result names.
func (r *reader) findTypeInResult(fields *lineFields, e sessions.Event) {
	for _, b := range fields.blocks {
		asked, isSubagentCall := r.names.typeOfCall[jsonl.ID(b.CallID)]
		if !isSubagentCall {
			continue
		}
		thread := jsonl.Name(fields.toolResult.Get("agentId"))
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

const metaExtension = ".meta.json"

// typeInMetaFile reads the file that a recent client keeps beside a subagent's transcript.
func (r *reader) typeInMetaFile(t *thread) string {
	if r.ReadSmallFile == nil || !strings.Contains(r.Path, "agent-"+t.name+".") {
		return ""
	}
	meta := r.ReadSmallFile(jsonl.Stem(r.Path) + metaExtension)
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
	kind := cmp.Or(typeByIDPrefix[prefix], r.names.typeOfCall[jsonl.ID(call)])
	if kind != "" || len(fields.blocks) == 0 || !fields.blocks[0].Text.IsSet() {
		return kind
	}
	if fields.blocks[0].Text.Is("Warmup") {
		return warmUp
	}
	return r.names.typeOfPrompt[jsonl.ID(fields.blocks[0].Text)]
}
