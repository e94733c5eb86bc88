package summary

import (
	"maps"
	"math"

	"session-replay/cost"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// MinSessionsForRange is how many sessions it takes to have a range.
const MinSessionsForRange = 5

// Estimate is a modelled saving after rework, with its 90% range. A negative one is a loss.
type Estimate struct {
	// Net is nil in a summary of the first release, and in a sum that includes one.
	Net *Dollars `json:"net_usd,omitzero" figure:"signed"`
	// Low and High are nil where there were too few sessions to resample.
	Low  *Dollars `json:"low_usd,omitzero" figure:"signed"`
	High *Dollars `json:"high_usd,omitzero" figure:"signed"`
}

// HasRange reports whether the saving and both ends of its range are known.
func (e Estimate) HasRange() bool { return e.Net != nil && e.Low != nil && e.High != nil }

// add adds the estimate of other sessions, and returns the keys of what only one of them has.
// Their errors are independent, so the distances to the ends of the ranges add as squares.
func (e *Estimate) add(b Estimate) (missing []string) {
	a := *e
	*e = Estimate{}
	switch {
	case (a.Net == nil) != (b.Net == nil):
		return []string{"net_usd"}
	case a.Net == nil:
		return nil
	}
	net := (*a.Net + *b.Net).rounded()
	e.Net = &net
	if a.HasRange() != b.HasRange() {
		return []string{"low_usd", "high_usd"}
	}
	if a.HasRange() {
		below := Dollars(math.Hypot(float64(*a.Net-*a.Low), float64(*b.Net-*b.Low)))
		above := Dollars(math.Hypot(float64(*a.High-*a.Net), float64(*b.High-*b.Net)))
		e.Low = new((net - below).rounded())
		e.High = new((net + above).rounded())
	}
	return nil
}

// Plan is the settings that are worth changing. Its Estimate is the sum of its steps.
// After a merge it is the sum of each input's own plan.
type Plan struct {
	// Baseline is the recorded work on the user's present set-up, at today's rates.
	Baseline Dollars `json:"baseline_usd"`
	Estimate
	Steps map[agents.ID]map[Lever]Step `json:"steps"`
	// Baselines is nil in an older summary, and in a sum that includes one.
	Baselines map[agents.ID]Baseline `json:"baselines,omitzero"`
}

// Baseline is the way from an agent's bill to its part of the plan's baseline. Each figure
// prices the same work, with one more thing as it is today.
type Baseline struct {
	Recorded      Dollars `json:"recorded_usd"`
	TodaysRates   Dollars `json:"todays_rates_usd"`
	PresentModels Dollars `json:"present_models_usd"`
	PresentSetup  Dollars `json:"present_setup_usd"`
}

// Step is a lever with its values chosen. Its Estimate is what it adds to the steps of
// its agent that come before it. A value is zero in a sum of steps that differ in it.
type Step struct {
	Estimate
	// Window is the size of prompt at which a compaction really fires. A newer model has
	// one if it would otherwise compact later than the sessions did.
	Window int `json:"window,omitzero" figure:"setting"`
	// OutputCap is in the tokens that the client counts, of four bytes each.
	OutputCap int `json:"output_cap,omitzero" figure:"setting"`
	// Threads is where a cache lifetime is to be set.
	Threads Threads `json:"threads,omitzero"`
	// Replaces gives, for each model that is to go, the one that takes its place. Model is
	// the one of those to name in the settings, if any.
	Replaces map[cost.Name]cost.Name `json:"replaces,omitzero"`
	Model    cost.Name               `json:"model,omitzero"`
	// StandardTier is set if the tier has to be named too, since the new model has a more
	// expensive one by default.
	StandardTier bool `json:"standard_tier,omitzero"`
	// UpdatesClient is set if no model is pinned, so that the newer one comes with a newer client.
	UpdatesClient bool `json:"updates_client,omitzero"`
	// Effort is to take the place of OldEffort, on Model.
	Effort    sessions.Effort `json:"effort,omitzero"`
	OldEffort sessions.Effort `json:"old_effort,omitzero"`
}

// forgetValuesThatDiffer takes out of a sum of plans the values that one of its parts does not share.
func (p *Plan) forgetValuesThatDiffer(other *Plan) {
	for agent, steps := range p.Steps {
		steps = maps.Clone(steps)
		for lever, step := range steps {
			if theirs, ok := other.Steps[agent][lever]; ok {
				step.Window = ifEqual(step.Window, theirs.Window)
				step.OutputCap = ifEqual(step.OutputCap, theirs.OutputCap)
				step.Model = ifEqual(step.Model, theirs.Model)
				steps[lever] = step
			}
		}
		p.Steps[agent] = steps
	}
}

func ifEqual[T comparable](a, b T) T {
	if a != b {
		var zero T
		return zero
	}
	return a
}
