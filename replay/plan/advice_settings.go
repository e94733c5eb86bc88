package plan

import (
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// settingsOfStep returns the settings that switch a step on.
func (p *planner) settingsOfStep(a Advice) (settings []sessions.Setting) {
	switch a.Lever {
	case summary.NewerModel:
		settings = p.settingsOfModel(a)
	case summary.TrimPrefix:
		settings = p.unused.settings()
	case summary.CompactEarlier:
		settings = append(settings, p.client.Window(a.Window))
	case summary.TTL5m, summary.TTL1h:
		if a.Threads.Main {
			settings = append(settings, p.client.Lifetime(lifetimeOf[a.Lever]))
		}
		if a.Threads.Subagents {
			settings = append(settings, p.client.SubagentLifetime(lifetimeOf[a.Lever]))
		}
	case summary.OutputCap:
		settings = append(settings, p.client.OutputCap(a.OutputCap))
	case summary.Compress:
		settings = append(settings, p.client.Hook(p.program, "hook"))
	}
	return settings
}

// settingsOfOption returns the settings that switch an option on, if it has any.
func (p *planner) settingsOfOption(a Advice) []sessions.Setting {
	switch {
	case a.Lever == summary.SubagentModel:
		return p.withTier(a, p.client.SubagentModel(a.Model)...)
	case a.Lever == summary.CheaperLine:
		return p.settingsOfModel(a)
	case a.Lever == summary.LowerEffort:
		model, _ := p.ledger.Prices.Lookup(a.Model.String())
		return []sessions.Setting{p.client.Effort(model, a.Effort)}
	case a.Lever == summary.StandardTier && p.client.SetsTier():
		return []sessions.Setting{p.client.StandardTier()}
	case a.Lever == summary.Compress:
		return []sessions.Setting{p.client.Hook(p.program, "hook", "--cut")}
	}
	return nil
}

// settingsOfModel returns the settings that choose the default model, and keep the tier and the window as they are.
func (p *planner) settingsOfModel(a Advice) []sessions.Setting {
	settings := p.withTier(a, p.client.Model(a.Model))
	if a.Window > 0 {
		settings = append(settings, p.client.Window(a.Window))
	}
	return settings
}

// withTier returns the settings that name a model, and the one that keeps the tier if the advice needs it.
func (p *planner) withTier(a Advice, model ...sessions.Setting) []sessions.Setting {
	if a.StandardTier {
		return append(model, p.client.StandardTier())
	}
	return model
}
