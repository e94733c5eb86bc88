package main

import (
	"errors"
	"strings"

	"session-replay/replay/profile"
)

// groupingFlag is the value of --by: one key, or two with a comma between them.
type groupingFlag struct {
	first  profile.Key
	second *profile.Key
	text   string
}

func (g *groupingFlag) String() string { return g.text }

func (g *groupingFlag) Type() string { return "keys" }

func (g *groupingFlag) Set(text string) error {
	*g = groupingFlag{text: text}
	first, second, isPair := strings.Cut(text, ",")
	if strings.Contains(second, ",") {
		return errors.New("give one key or two")
	}
	if first == "input" {
		return errors.New("only summaries have inputs: use session-replay merge --by input")
	}
	if err := g.first.UnmarshalText([]byte(strings.TrimSpace(first))); err != nil || !isPair {
		return err
	}
	g.second = new(profile.Key)
	return g.second.UnmarshalText([]byte(strings.TrimSpace(second)))
}

func (g *groupingFlag) needsResults() bool {
	return g.first.ResultsOnly() || g.second != nil && g.second.ResultsOnly()
}
