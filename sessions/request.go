package sessions

import (
	"session-replay/cost"
)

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
	// Shared passes have an equal share of some totals, which are all that is known of their usage.
	Shared
	// Unrecorded passes have no usage, so their cost is unknown. They count as no request.
	// A later account of the same Request may know more.
	Unrecorded
	// Recovered passes are not in the transcript, which may have lost them. Another transcript, or
	// an older record of this one, may have them under other IDs.
	Recovered
)

// IsFromTotals reports whether the usage says nothing of any one prompt.
func (r Role) IsFromTotals() bool { return r == Summed || r == Shared }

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
	// ThirdParty is set if a cloud, a gateway or another vendor served the request. Where the
	// agent HasKnownLimits, it then drew on no subscription. For Codex it is only set if limits are read.
	ThirdParty bool
	// IsLocal is set if the model ran on the user's own machine, as cost.IsLocal tells. No list
	// price then applies, and the request is free unless it has a RecordedUSD.
	IsLocal bool
	// RecordedUSD is what the agent says that the first pass cost, or zero. It is used
	// only if there is no list price. One above cost.MaxRecordedUSD is ignored.
	RecordedUSD float64
	// Stopped is set once the response is known to have ended, so that its
	// output count is the final one.
	Stopped bool
	// Written is how many bytes of the response this line holds, unless it has stopped.
	Written int
	Effort  Effort
	// ThinkingTokens is the part of the answer's output that is thinking, if that is ThinkingCounted.
	Thinking       ThinkingSign
	ThinkingTokens int64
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

	// Branch is the git branch and Skill the skill that the request worked for.
	Branch, Skill string
	// ClientVersion is the release of the client that sent it.
	ClientVersion string
}

// Variant tells requests apart behind a gateway that logs no request id and may
// give all its responses one. If an ID comes with two prompts, each of its
// variants is a request of its own.
type Variant struct {
	// Prompt is a hash of the prompt's usage. Session is a hash of the session that
	// made the request, which in a fork's copy is not the fork.
	Prompt, Session ID
	// HasRandomID is set if the ID was made from one that looks drawn at random, as a cloud's
	// does, and not like a counter, a time or a fixed word.
	HasRandomID bool
}

// RunTotals is the closing row of a run that had no terminal, such as "claude -p". It has
// sums over requests, which this file or others may also report one by one.
type RunTotals struct {
	// ID is the same in every copy.
	ID ID
	// Run is the Run of the requests that the file has printed since the last such row.
	Run ID
	// Models has the usage of each model. It may go on from an earlier row: that of the
	// same process, of the session that was resumed, or of the session that was forked.
	Models []ModelTotals
	// Added is the least that the run has added to such a row.
	Added cost.Usage
	// Continues is set if the row is known to go on from an earlier one.
	Continues bool
	// MainOnly is set if Models leaves out subagents and side calls.
	MainOnly bool
	// HasLifetimes is set if Models tells the cache writes apart by their lifetime.
	HasLifetimes bool
	// Provider, Tier and USOnly are those of the main thread's requests.
	Provider cost.Vendor
	Tier     cost.Tier
	USOnly   bool
}

// ModelTotals is the sum of some requests to one model.
type ModelTotals struct {
	Model       string
	Usage       cost.Usage
	WebSearches int64
}

func (RunTotals) body() {}

// Clues is a set of signs that a request may not find the last one's prompt in the cache.
// As a Body it is about the thread's next request.
type Clues uint16

// The clues. The first four are the reason that the client itself logs for a miss.
const (
	ToolsChanged Clues = 1 << iota
	SystemChanged
	MessagesChanged
	ModelChanged
	// ToolLoaded follows a search that added a tool's definition to the prompt.
	ToolLoaded
	// Restarted follows the end of the client's process, in a session that was then resumed.
	Restarted
	// SettingsChanged follows a change of the effort, the mode, the permissions or the folder.
	SettingsChanged
	// TimesUnreliable is set by a client that gives old lines new times when it resumes.
	TimesUnreliable
)

// Has reports whether the set has any of some clues.
func (c Clues) Has(clues Clues) bool { return c&clues != 0 }

func (Clues) body() {}
