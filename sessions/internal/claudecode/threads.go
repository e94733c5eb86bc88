package claudecode

import (
	"slices"

	"session-replay/sessions"
	"session-replay/sessions/internal/format"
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
		return r.threadNamed(format.Name(fields.agentID))
	}
	if !fields.isSidechain.IsTrue() {
		return r.threadNamed("")
	}
	t := r.inlineThreads[format.ID(fields.parent)]
	if t == nil {
		t = r.lastInlineThread
		if t == nil || isPrompt(fields) {
			t = r.threadNamed("inline-" + format.Name(fields.uuid))
		}
	}
	if fields.uuid.IsSet() {
		r.inlineThreads[format.ID(fields.uuid)] = t
	}
	r.lastInlineThread = t
	return t
}

// isPrompt reports whether a line could be the one that starts a subagent.
func isPrompt(fields *lineFields) bool {
	isResult := func(b format.Block) bool { return b.Type.Is("tool_result") }
	return fields.kind.Is("user") && !fields.isSummary.IsTrue() && !slices.ContainsFunc(fields.blocks, isResult)
}
