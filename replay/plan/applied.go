package plan

import (
	"time"

	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Applied is what one apply changed, and what that was to save. It is kept in apply's note,
// so later releases have to read it.
type Applied struct {
	// At is when the files were written.
	At time.Time `json:"at"`
	// Promises are by agent, and there in the order in which their savings were added.
	Promises []Promise `json:"promises"`
}

// Promise is one change that was applied. Its Step has the values that were set, and what it
// was to add to its agent's promises before it. Those dollars come off Baseline.
type Promise struct {
	Lever summary.Lever `json:"lever"`
	Agent agents.ID     `json:"agent"`
	summary.Step
	// Baseline is what the agent's work cost that the plan was made on.
	Baseline summary.Dollars `json:"baseline_usd"`
	// Projects has those whose own settings were changed, unless it was the user's.
	Projects []string `json:"projects,omitzero"`
	// IsOption is set for an option, such as the hook that cuts. IsHabit is set for lines of
	// instruction, whose saving is a ceiling and overlaps with the others.
	IsOption bool `json:"option,omitzero"`
	IsHabit  bool `json:"habit,omitzero"`
	// NetAfterUpdate takes the place of its Net once the user has updated the client. That is the one
	// promise that apply leaves to the user, and its Step has UpdatesClient.
	NetAfterUpdate *summary.Dollars `json:"net_after_update_usd,omitzero"`
}

func (p Promise) isFor(a Advice) bool { return p.Agent == a.Agent && p.Lever == a.Lever }
