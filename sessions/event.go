// Package event is the model that every agent's transcripts are read into.
//
// Package sessions publishes these types as aliases, so each exported field and
// method here is public and has to keep working. A helper that only the readers
// need is a function, not a method.

package sessions

import (
	"time"

	"session-replay/cost"
)

// MaxTokens is the largest count that one request may report, a hundred times a
// large context. A line with a count above it, or below zero, is skipped.
const MaxTokens = 100_000_000

// Detail is how much of a transcript is decoded.
type Detail uint8

// The levels of detail.
const (
	// ResultText gives the text of results, and the sizes of all else.
	ResultText Detail = iota
	// UsageOnly leaves out every Call, Result and Content, and the work they take.
	UsageOnly
	// AllText also gives the text of each Call and Content.
	AllText
)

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

// Body is one of Request, Call, Result, Content, Schemas, Turn, Compaction, Eviction,
// Rollback, Clues, UnloggedCall, ResponseWithoutUsage and RunTotals.
type Body interface{ body() }

// Role says what one pass of a model over a prompt was for.
type Role uint8

// The roles of a Pass.
const (
	// Answer passes produce the response, from the thread's own history.
	Answer Role = iota
	// Aside passes, such as an advisor's, have a prompt of their own.
	Aside
	// Declined passes produced output before another model took over.
	Declined
	// Summed stands for any number of passes, of which only the sum is known. No reader
	// reports it: it is for what RunTotals hold beyond the requests that are reported.
	Summed
)

// Pass is one run of one model over one prompt.
type Pass struct {
	Model string
	Usage cost.Usage
	Role  Role
}

// Request is a billed API call. A call that is logged over several lines is
// reported for each, with one ID: the first gives its place in the thread, and
// the one that has Stopped, or else the one with the largest usage, its figures.
type Request struct {
	ID ID
	// Variant is set where ID may not be unique.
	Variant Variant
	// Estimate is the Variant.Prompt of an earlier line of the same response, whose usage
	// was a gateway's estimate. This line replaces it.
	Estimate ID
	// Run is set if the request was printed by a run without a terminal. The RunTotals
	// with the same Run include it.
	Run ID
	// Totals is a hash of a Codex thread's running totals after this request.
	Totals ID
	// Passes has one entry, unless the server ran several for one response.
	Passes []Pass
	// Provider is the vendor whose API the request was written for. It stands in for the
	// vendor of a model that is not known.
	Provider cost.Vendor
	Tier     cost.Tier
	// USOnly is set when inference was pinned to the United States.
	USOnly bool
	// ThirdParty is set if a cloud, a gateway or another vendor served the request, so that
	// it drew on no subscription. For Codex it is only set if limits are read.
	ThirdParty bool
	// Stopped is set once the response is known to have ended, so that its
	// output count is the final one.
	Stopped bool
	// Written is how many bytes of the response this line holds, unless it has stopped.
	Written int
	// WebSearches counts searches that the server ran.
	WebSearches int64
	// Compacts is set on the call that writes a compaction's summary.
	Compacts bool
	// Detached is set when that call is logged outside the thread that it
	// summarises, which is then named by Subject.
	Detached bool
	Subject  string
	// Clues are those that the response's own line gives.
	Clues Clues

	// Branch is the git branch and Skill the skill that the request worked for. They are
	// only set if names are read.
	Branch, Skill string
	// ClientVersion is the release of the client that sent it. It is only set if names are read.
	ClientVersion string
}

// Variant tells requests apart behind a gateway that logs no request id and may
// give all its responses one. If an ID comes with two prompts, each of its
// variants is a request of its own.
type Variant struct {
	// Prompt is a hash of the prompt's usage. Session is a hash of the session that
	// made the request, which in a fork's copy is not the fork.
	Prompt, Session ID
}

// Call is a tool call. It precedes its results, unless the file lacks it.
type Call struct {
	ID   ID
	Tool string
	// Command is what a shell tool was asked to run. A list of arguments is
	// quoted into one line.
	Command string
	// Script is the JavaScript of a Codex code-mode call.
	Script string
	// Handle names the running process, cell or task that the call continues.
	Handle string
	// SendsInput is set if the call also writes to that process.
	SendsInput bool
	// Size is the length of the arguments in bytes. Text is their strings, one a
	// line, at the detail AllText.
	Size int
	Text []byte
	// Early is set if the request that made the call is reported after it.
	Early bool

	// The rest is only set if names are read.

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
	// Digest is a hash of Text. Gist is a hash of Text without the random id and
	// the timing in Codex's wrapper, so that it is equal for equal outputs.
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
	// Label is set if names are read, and the transcript says what the content is.
	Label Label
	// Sections are the parts of it that have another label. Those that Size has no room for are cut.
	Sections []Section
}

// Schemas lists the tools that the thread's prompts define, where that is recorded.
type Schemas struct {
	// Sizes maps a tool's name, as a Call gives it, to its definition's bytes.
	Sizes map[string]int
	// SystemPrompt is the bytes of the system prompt, if names are read and it is recorded with the tools.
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
func (Rollback) body()             {}
func (UnloggedCall) body()         {}
func (ResponseWithoutUsage) body() {}
func (Prompt) body()               {}
func (Subagent) body()             {}

// Lineage is how a Codex rollout relates to others.
type Lineage struct {
	// Thread is the file's own thread, which other files' events may give as
	// their Session. Session is what this file's events give.
	Thread, Session string
	// Rollout is the name that a later file's Base knows this one by. It differs
	// from Thread in the file that a revert starts.
	Rollout string
	// Base is set when the history before ordinal BaseEnd is in another file.
	Base    string
	BaseEnd int64
	// Unmarked names the thread that this one was forked from, when the ids in the
	// file do not show where the copied history ends. The Origin of its events is
	// then a guess, and only the parent can tell which are Inherited.
	Unmarked string
	// CopiedUntil is, for such a fork, the time by which the client had written
	// the copy. It is zero if the times in the file are no evidence of that.
	CopiedUntil time.Time
}
