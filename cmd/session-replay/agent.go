package main

import (
	"errors"
	"strings"

	"session-replay/sessions/agents"
)

// agentFlag is the value of --agent. It is zero until that is given.
type agentFlag agents.ID

func (a *agentFlag) Type() string { return "agent" }

func (a *agentFlag) String() string {
	if *a == 0 {
		return ""
	}
	return agents.ID(*a).String()
}

// Set accepts an agent's name, or the first word of it.
func (a *agentFlag) Set(text string) error {
	for _, agent := range agents.All() {
		firstWord, _, _ := strings.Cut(agent.String(), "-")
		if strings.EqualFold(text, agent.String()) || strings.EqualFold(text, firstWord) {
			*a = agentFlag(agent)
			return nil
		}
	}
	return errors.New("use " + agentNames())
}

// chosen returns the agents whose transcripts are wanted.
func (a *agentFlag) chosen() []agents.ID {
	if *a == 0 {
		return agents.All()
	}
	return []agents.ID{agents.ID(*a)}
}

func agentNames() string {
	var names []string
	for _, agent := range agents.All() {
		names = append(names, agent.String())
	}
	return strings.Join(names, " or ")
}
