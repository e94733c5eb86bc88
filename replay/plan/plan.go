package plan

import (
	"slices"

	"session-replay/cost"
	"session-replay/replay/profile"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Plan is the changes that are worth making. It is modelled. Its Estimate is the sum of its Steps.
type Plan struct {
	Costs summary.Costs `json:"costs,omitzero"`
	// Baseline is the recorded work on the user's present set-up, at today's rates.
	Baseline summary.Dollars `json:"baseline_usd"`
	summary.Estimate
	// WeeklyLimit has that sum for each account whose readings can tell. See SetWeeklyLimit.
	WeeklyLimit []profile.WeeklyShare `json:"weekly_limit,omitzero"`
	// Steps can be switched on today, and move no session to another line of models. Each one's saving is
	// what it adds to the steps of its agent that come before it.
	Steps []Advice `json:"steps"`
	// Options trade quality or speed for money. Each is priced alone, after the steps.
	Options []Advice `json:"options"`
	// Habits are priced alone, at the baseline. Their figures are ceilings.
	Habits []Advice `json:"habits"`
	// Agents has what each agent's part of the plan rests on.
	Agents []Basis `json:"agents"`
}

// Advice is a step, an option or a habit.
type Advice struct {
	Lever summary.Lever `json:"lever"`
	Agent agents.ID     `json:"agent"`
	summary.Step
	// Unused names what a step turns off, as the client knows it. UnusedCosts has the same, the largest first.
	Unused      []string     `json:"unused,omitzero"`
	UnusedCosts []UnusedCost `json:"unused_costs,omitzero"`
	// Worst is a habit's most expensive session. The habit of picking newer models has none.
	Worst *Example `json:"worst,omitzero"`
	// Mostly is the item in which a habit of the agent's shows most.
	Mostly *profile.ItemName `json:"mostly,omitzero"`
	// Edits switch it on.
	Edits []settings.Edit `json:"-"`
	// Instructions are lines for the agent's file of instructions.
	Instructions []Instruction `json:"instructions,omitzero"`
}

// Settings returns those of its edits, whichever file they are for.
func (a Advice) Settings() (all []sessions.Setting) {
	for _, edit := range a.Edits {
		all = append(all, edit.Setting)
	}
	return all
}

// IsByHand reports whether it takes something that apply does not do: an update of the client,
// or an edit of a file that is not the user's alone.
func (a Advice) IsByHand() bool {
	return a.UpdatesClient || slices.ContainsFunc(a.Edits, func(e settings.Edit) bool { return e.Owner != settings.User })
}

// Example is what a habit cost in one session. At is the time of its most expensive
// occurrence there, in RFC 3339, or empty if that is unknown.
type Example struct {
	Session string          `json:"session"`
	At      string          `json:"at"`
	Cost    summary.Dollars `json:"cost_usd"`
}

// Basis is what one agent's advice rests on.
type Basis struct {
	Agent    agents.ID       `json:"agent"`
	Sessions int64           `json:"sessions" figure:"count"`
	Baseline summary.Dollars `json:"baseline_usd"`
	// Models has the present model of each line.
	Models []cost.Name `json:"models"`
	// Compactions is how many of the user's own the rework was measured on. If it is zero,
	// the usual figures were taken.
	Compactions int64 `json:"rework_measured_on" figure:"count"`
	// Window is where the newest sessions compact unasked, if they show it.
	Window int `json:"compacts_at,omitzero" figure:"setting"`
	// TakesHook is set if the agent has a safe way to run the hook.
	TakesHook bool `json:"takes_hook"`
	// UnusedSoFar is set if it takes more history to tell what is never used. It is how much there is.
	UnusedSoFar *History `json:"unused_so_far,omitzero"`
	// TurnedOff names what the sessions carried unused, and the settings have turned off since.
	TurnedOff []string `json:"-"`
	// ProjectOnly is set if the settings belong in the chosen projects' own files, because they
	// were not tried on the user's other projects.
	ProjectOnly bool `json:"project_only,omitzero"`
	// SettingsRead is set if the settings in force were seen. Faults has those of their files that
	// the client does not take, and HeldBack what they keep from the plan, or nil.
	SettingsRead bool             `json:"settings_read"`
	Faults       []settings.Fault `json:"-"`
	HeldBack     *HeldBack        `json:"held_back,omitzero"`
	// HasApps is set if some sessions ran in applications that have settings of their own.
	HasApps bool `json:"has_apps,omitzero"`
	// HasOtherProviders is set if the steps are for each vendor's own provider, and a model in use has another.
	HasOtherProviders bool `json:"has_other_providers,omitzero"`
	// SettingsFile is where they go. The report fills it in.
	SettingsFile string `json:"settings_file"`
}

// BasisOf returns that of one of the plan's agents.
func (p Plan) BasisOf(agent agents.ID) Basis {
	return p.Agents[slices.IndexFunc(p.Agents, func(b Basis) bool { return b.Agent == agent })]
}

// WithoutCost returns the plan with every amount in percent of its baseline.
func (p Plan) WithoutCost() Plan {
	if p.Costs == summary.InDollars {
		p = summary.AsShares(p, p.Baseline)
		p.Costs = summary.InShares
	}
	return p
}

// MarshalJSON names keys as Costs says.
func (p Plan) MarshalJSON() ([]byte, error) { return summary.JSONObject(p, p.Costs).MarshalJSON() }
