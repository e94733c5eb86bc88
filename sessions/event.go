// Package sessions is the model that every coding agent's transcripts are read into, and the
// start of the flow: an Agent keeps Sources, and reading a Source gives Events. Nothing
// after this package knows whether those came from lines, files or a database.
//
// A source reports what it holds, in the order in which the model was sent it. It leaves to
// later stages whatever takes several sources to decide: which copy of a request owns it,
// and what a fork inherits. Package agents lists the agents, and finds their sources.
package sessions

import "time"

// MaxTokens is the largest count that one request may report, a hundred times a
// large context. A line with a count above it, or below zero, is skipped.
const MaxTokens = 100_000_000

// Event is one thing that happened in one thread of a transcript.
type Event struct {
	// Session names the main transcript that the event belongs to. A Codex
	// subagent may name only its parent: see Lineage.Thread.
	Session string
	// Thread is empty on the main thread and names the subagent otherwise.
	// Each thread has a history of its own.
	Thread string
	// Time is the line's time or, if it has none, the last one before it.
	Time time.Time
	// Ordinal is the line's place in a paginated Codex history.
	Ordinal int64
	Origin  Origin
	Body    Body
}

// Origin is where an event came from, as far as its file says.
type Origin uint8

// Origins, from the strongest claim to own an event to none at all.
const (
	// Native events name no other source.
	Native Origin = iota
	// Relayed events are a subagent's, repeated in its parent's file.
	Relayed
	// Copied events name another session as their source.
	Copied
	// Inherited events precede a Codex fork's own history: they are context only.
	Inherited
)

// Body is what happened: a Request, a Call, a Result, or another of the types that have its method.
type Body interface{ body() }

// Call is a tool call. It precedes its results, unless the file lacks it.
type Call struct {
	ID ID
	// AgentName is the Name of the agent that made the call, among whose Tools its Tool is looked up.
	AgentName, Tool string
	// Command is what a shell tool was asked to run. A list of arguments is
	// quoted into one line.
	Command string
	// Script is the JavaScript of a Codex code-mode call.
	Script string
	// Handle names the running process, cell or task that the call continues.
	Handle string
	// SendsInput is set if the call also writes to that process.
	SendsInput bool
	// Polls is set if it reads the file to which a task in the background prints.
	Polls bool
	// Size is the length of the arguments in bytes. Text is their strings, one a
	// line, at the detail AllText.
	Size int
	Text []byte
	// Early is set if the request that made the call is reported after it.
	Early bool

	// Folder is where the call runs, if that is known.
	Folder string
	// File is the file that a file tool reads, edits or writes, as the call gives it.
	// ReadsWhole is set if the call asks for all of that file's text.
	File       string
	ReadsWhole bool
	// OutputLimit is the most bytes of output that the call itself asks for, or zero. Of a
	// script's several limits it is the smallest.
	OutputLimit int
	// Patch is the text of a patch that the call applies.
	Patch string
	// Skill is the skill that the call loads.
	Skill string
}

// Result is a tool result as the model saw it. It follows the request that
// asked for it, so the thread's next request is the first to carry it.
type Result struct {
	// ID is the same in every copy of the result.
	ID ID
	// Call is the ID of the call that it answers. A call can have several results.
	Call ID
	// Issuer is the ID of the request that made the call, and IssuerVariant its
	// Variant. They are set where that request has a Variant, since call ids
	// may then not be unique either.
	Issuer        ID
	IssuerVariant Variant
	// Text is the text parts, joined, as valid UTF-8. It belongs to the reader
	// and is overwritten once the callback returns.
	Text []byte
	// Digest is the Hash of Text. Gist is that of Text without any random id or timing that
	// the client wraps it in, so that it is equal for equal outputs. A source sets both.
	Digest, Gist ID
	// Media counts the images and documents, which are no part of Text.
	Media int
	// Failed is set if the client reports an error. Codex does so only for a patch or a script.
	Failed bool
	// Ran lists the commands that Codex logged as run since the last result.
	Ran []string
	// Length is the size of Text in the unit of the client's cap on output: UTF-16
	// characters for Claude Code, bytes for Codex.
	Length int
	// Cap is how the client shortened the output, if it did. FullLength is then about
	// what Length would have been, or zero if that is not recorded.
	Cap        Cap
	FullLength int
}

// ContentKind is a kind of prompt content other than tool calls and results.
type ContentKind uint8

// The sources of Content.
const (
	// Instructions are the system prompt, tool schemas and developer messages.
	Instructions ContentKind = iota
	UserText
	// Reminder is text that the client adds on its own.
	Reminder
	AssistantText
	Thinking
	// Media is one image or document, of unknown size.
	Media
	// Summary is what a compaction leaves in place of the history.
	Summary
	// LoadedSchema is one tool's definition that a search has loaded, of unknown size.
	LoadedSchema
	// SearchResults is what one search or fetch by the server has found, of unknown size.
	SearchResults
	// Wrapper is the client's fixed text around one reminder, of unknown size.
	Wrapper
)

// Content is text or media that joins the thread's history.
type Content struct {
	Source ContentKind
	// Size is the length of the text in bytes. Text is set at the detail AllText.
	Size int
	Text []byte
	// Early is set on a response's content if its request is reported after it.
	Early bool
	// Label is set if the transcript says what the content is.
	Label Label
	// Sections are the parts of it that have another label. Those that Size has no room for are cut.
	Sections []Section
}

// Schemas lists the tools that the thread's prompts define, where that is recorded.
type Schemas struct {
	// Sizes maps a tool's name, as a Call gives it, to its definition's bytes.
	Sizes map[string]int
	// SystemPrompt is the bytes of the system prompt, if it is recorded with the tools.
	SystemPrompt int
}

// Turn marks the start of a Codex turn, the unit of a Rollback.
type Turn struct{}

// Compaction ends a context. The results in Kept go on into the next one.
type Compaction struct {
	ID ID
	// Kept may share memory with that of an earlier compaction, so it must not be changed.
	Kept []ID
	// KeepsRun is set if Kept is all the context's results from its first to its last.
	KeepsRun bool
	// Automatic is set if the client says that it compacted unasked, and Manual if it says
	// that the user asked.
	Automatic, Manual bool
}

// Eviction takes results out of a context that otherwise goes on.
type Eviction struct{ Results []ID }

// Restoration brings back results that have left the thread's context, as a return to an
// abandoned branch does. They join its end, in order.
type Restoration struct{ Results []ID }

// Rollback takes the last turns out of the context. They stay billed.
type Rollback struct{ Turns int }

// UnloggedCall is a billed call, other than a compaction, that left no usage.
type UnloggedCall struct{ ID ID }

// ResponseWithoutUsage is a response that has no usage of its own, so that its cost is
// unknown. ID is the same in every copy, and a Request with that ID takes its place.
type ResponseWithoutUsage struct{ ID ID }

func (Request) body()              {}
func (Call) body()                 {}
func (Result) body()               {}
func (Content) body()              {}
func (Schemas) body()              {}
func (Turn) body()                 {}
func (Compaction) body()           {}
func (Eviction) body()             {}
func (Restoration) body()          {}
func (Rollback) body()             {}
func (UnloggedCall) body()         {}
func (ResponseWithoutUsage) body() {}
func (Prompt) body()               {}
func (Subagent) body()             {}

// Cap is how a client shortened a long output.
type Cap uint8

// The kinds of cap.
const (
	Uncapped Cap = iota
	// Previewed output was saved to a file. The model saw its start, and the file's path.
	Previewed
	// Truncated output lost its middle or its end.
	Truncated
)

// HookRecord is what "session-replay hook" recorded when it shortened a result. It follows
// that result, whose text is the shortened one.
type HookRecord struct {
	// Call is the ID of the call that the result answers.
	Call ID
	// Lossless is set if the hook was not allowed to cut.
	Lossless                bool
	BytesBefore, BytesAfter int
}

func (HookRecord) body() {}
