package report

import (
	"slices"
	"strings"

	"session-replay/replay/settings"
	"session-replay/sessions/agents"
)

// Extra is what apply has found in one agent's settings, of something that it was asked to install.
type Extra struct {
	Name  settings.Extra
	Agent agents.ID
	Found settings.Presence
}

// Extras has one for each agent.
type Extras []Extra

// section says what each extra is for, or why it is not written.
func (all Extras) section() Section {
	var c Section
	for _, extra := range all {
		if text := extra.describe(); text != "" {
			c.AddNote(text)
		}
	}
	histories := slices.DeleteFunc(slices.Clone(all), func(e Extra) bool { return e.Name != settings.History })
	if len(histories) > 0 && !slices.ContainsFunc(histories, func(e Extra) bool { return e.Found != settings.NotOffered }) {
		c.AddNote("No agent here can be given the hooks that keep your history. Have a schedule run `session-replay store update`.")
	}
	return c
}

func (e Extra) describe() string {
	if e.Name == settings.StatusLine {
		return map[settings.Presence]string{
			settings.Taken: "You have a status line of your own, which stays. For the readings of your limits, " +
				"have its command pass its input on to `session-replay statusline` too.",
			settings.Blocked: "The status line is left out, because your settings turn off hooks and with them any status line.",
		}[e.Found]
	}
	agent := e.Agent.Info().Title
	return strings.TrimSpace(map[settings.Presence]string{
		settings.Absent:    agent + " gets hooks that keep your history: they fill the store in the background when a session starts and ends.",
		settings.Installed: agent + " has the hooks that keep your history already. " + e.trust(),
		settings.InPlugin:  agent + " has our plugin, whose hooks keep your history already. " + e.trust(),
		settings.Blocked:   "The hooks that keep your history are left out for " + agent + ", because its settings turn off hooks.",
	}[e.Found])
}

// trust says what the user has to do before the agent runs the hooks, if anything.
func (e Extra) trust() string {
	command, agent := e.Agent.Settings().SessionHooks.TrustCommand, e.Agent.Info().Title
	if command == "" || e.Name != settings.History {
		return ""
	}
	return agent + " skips hooks until you have trusted them. Start it and trust ours when it asks, or under `" + command + "`."
}
