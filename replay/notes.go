package replay

import (
	"time"

	"session-replay/cost"
	"session-replay/replay/compressor"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// Notes is what a user may want to know of a replay and must not publish: it
// holds paths and model ids.
type Notes struct {
	// View is by model where BillOnly leaves no categories.
	View profile.View
	// Profile is nil unless Options.Profile asks for it.
	Profile *profile.Profile
	// Limits is nil unless Options.Subscription asks for it.
	Limits *profile.Limits
	// Plan is nil unless Options.Plan asks for it.
	Plan *plan.Plan
	// Verification is nil unless Options.Changed asks for it.
	Verification *plan.Verification
	// Newest is the time of the last request.
	Newest time.Time
	// Oldest has the time of each agent's first request, whatever the filters keep.
	Oldest map[agents.ID]time.Time
	// Transcripts counts the files that an agent wrote. OtherFiles lists the
	// readable rest. Transcripts and Matched leave out the files that the dates made needless.
	Transcripts int
	OtherFiles  []string
	// Matched counts the sessions that Options.Projects and Options.Sessions left.
	Matched int
	// Undated counts the requests and results that a date filter had to leave out.
	Undated int
	// Faults lists the files that were not read whole, by path.
	Faults []agents.Fault
	// Unpriced counts requests by model id, for the models that have no price.
	Unpriced map[string]int64
	// Priced lists the models that the other requests were priced as.
	Priced []*cost.Model
	// Latency has an entry for the router and then for each compressor, unless no
	// result was touched.
	Latency []compressor.Latency
}

func notesOf(l *ledger.Ledger, latency []compressor.Latency) Notes {
	return Notes{
		Newest:      profile.Newest(l),
		Oldest:      profile.Oldest(l),
		Transcripts: l.Files.Transcripts,
		OtherFiles:  l.Files.Others,
		Matched:     l.Matched,
		Undated:     l.Undated,
		Faults:      l.Files.Faults,
		Unpriced:    profile.Unpriced(l),
		Priced:      profile.Priced(l),
		Latency:     latency,
	}
}
