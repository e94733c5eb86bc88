package findings

import (
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// toolName returns the name of a schema's item as a client knows it.
func toolName(item string) string {
	if server, isServer := strings.CutPrefix(item, categories.ServerPrefix); isServer {
		return sessions.ServerToolPrefix + server
	}
	return item
}

// switchOf returns the name under which a plan turns off a schema's item. It is empty if the
// agent needs the item, or has no setting for it.
func switchOf(agent agents.ID, item string) string {
	trimming := &agent.Settings().Trimming
	if server, isServer := strings.CutPrefix(item, categories.ServerPrefix); isServer {
		if trimming.Servers == "" || slices.Contains(trimming.OwnServers, server) {
			return ""
		}
		return toolName(item)
	}
	for _, s := range trimming.Switches {
		if slices.Contains(s.Tools, item) {
			return s.Name
		}
	}
	return ""
}

// isAmong reports whether a schema's item goes with one of the things that an agent's plan names.
func isAmong(names []string, agent agents.ID, item string) bool {
	return slices.Contains(names, switchOf(agent, item))
}

// canTurnOff reports whether a schema that was never called may go, and has not gone already.
// Without some of them, such as the tool that loads skills, the prompt grows or the work stops.
func (in Input) canTurnOff(item profile.Item) bool {
	hasSwitch := func(agent agents.ID) bool { return switchOf(agent, item.Name) != "" }
	isGone := func(b plan.Basis) bool { return isAmong(b.TurnedOff, b.Agent, item.Name) }
	return slices.ContainsFunc(agents.All(), hasSwitch) && !slices.ContainsFunc(in.Plan.Agents, isGone)
}

// byTrimStep returns the items that each step of the plan turns off, and last all the others.
// A finding is made within one group, so that its fix is true of all its items.
func (in Input) byTrimStep(items []profile.Item) [][]profile.Item {
	steps := in.Plan.Steps
	groups := make([][]profile.Item, len(steps)+1)
	for _, item := range items {
		i := slices.IndexFunc(steps, func(a plan.Advice) bool { return item.Unused && isAmong(a.Unused, a.Agent, item.Name) })
		if i < 0 {
			i = len(steps)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// withoutServers denies the tools of the first few servers, or returns nil. It is for those that
// the plan leaves alone, since the history is short or other work uses them.
func (in Input) withoutServers(f Finding) *Fix {
	i := slices.IndexFunc(in.Surveys, func(s plan.Survey) bool { return s.Agent.Settings().Keys.DeniedTools != "" })
	if i < 0 {
		return nil
	}
	fix := &Fix{Agent: in.Surveys[i].Agent}
	for _, item := range f.Items {
		if name := toolName(item.Name); len(fix.Settings) < mostNames && canName(profile.ItemName{Name: name}) {
			fix.Settings = append(fix.Settings, fix.Agent.Settings().DenyTools(name))
			fix.Net += item.Cost
		}
	}
	if len(fix.Settings) == 0 {
		return nil
	}
	return fix
}
