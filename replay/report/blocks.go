package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// guessMark stands before a time of a block whose reset is not recorded.
const guessMark = "~"

const guessExplained = guessMark + " marks a guess: no reset is recorded, so the block is placed by its first request."

// blockDescriber returns a function that gives the note under a row of a view. It is empty
// unless the row is in a block. Where a block has several rows, the first has the note.
func blockDescriber(in input, view profile.View) func(profile.Row) string {
	namesAccounts := needsAccountNames(view)
	described := map[string]bool{}
	return func(r profile.Row) string {
		if r.ViewsBlock == nil {
			return ""
		}
		var sentences []string
		if namesAccounts {
			sentences = append(sentences, in.accountOf(r)+".")
		}
		if r.Separate {
			sentences = append(sentences, "A separate limit.")
		}
		if r.RefusedAt != "" {
			sentences = append(sentences, "Refused at "+reformat(r.RefusedAt, "15:04")+".")
		}
		if r.Active != nil && view.ThenBy == nil {
			sentences = append(sentences, describeActive(in, *r.Active))
		} else if !r.Guessed {
			sentences = append(sentences, "Reset at "+reformat(r.ResetsAt, "15:04")+".")
		}
		note := strings.Join(sentences, " ")
		if described[r.ResetsAt+note] {
			return ""
		}
		described[r.ResetsAt+note] = true
		return note
	}
}

// needsAccountNames reports whether an agent has several accounts, or two agents' blocks start together.
func needsAccountNames(view profile.View) bool {
	agentAt := map[string]string{}
	for _, r := range view.Rows {
		if r.ViewsBlock == nil {
			continue
		}
		start := groupsOf(view, r)[slices.Index(view.Keys(), profile.ByBlock)]
		if r.Account != "" || cmp.Or(agentAt[start], r.Agent) != r.Agent {
			return true
		}
		agentAt[start] = r.Agent
	}
	return false
}

func (in input) accountOf(r profile.Row) string {
	var agent agents.ID
	_ = agent.UnmarshalText([]byte(r.Agent)) // A block's row has a known agent's name.
	return in.short.account(agent, r.Account)
}

// explainBlocks says what the marks in a view by block mean.
func explainBlocks(c *content, view profile.View) {
	if slices.ContainsFunc(view.Rows, func(r profile.Row) bool { return orZero(r.ViewsBlock).Guessed }) {
		c.addAside(guessExplained)
	}
	if slices.ContainsFunc(view.Rows, func(r profile.Row) bool { return slices.Contains(groupsOf(view, r), profile.NoSubscription) }) {
		c.addAside(profile.NoSubscription + " is use through a cloud, a gateway, another vendor or an API key.")
	}
}

func describeActive(in input, a profile.ActiveBlock) string {
	text := fmt.Sprintf("Active: %s left, until %s.", Minutes(a.MinutesLeft), reformat(a.EndsAt, "15:04"))
	if in.inDollars() && a.Hourly > 0 {
		text += fmt.Sprintf(" %s an hour and %s tokens a minute so far; at that rate it ends at %s.",
			in.money(a.Hourly), Short(a.TokensPerMinute), in.money(a.Projected))
	}
	return text
}

// describeActiveBlocks says what the rows do not: that no block is active or, where a block
// has several rows, which blocks are.
func describeActiveBlocks(view profile.View) (texts []string) {
	for _, r := range view.Rows {
		if r.Active != nil {
			texts = append(texts, fmt.Sprintf("The block until %s is active, with %s left.",
				reformat(r.Active.EndsAt, "15:04"), Minutes(r.Active.MinutesLeft)))
		}
	}
	switch {
	case len(texts) == 0:
		return []string{"None of these blocks is active."}
	case view.ThenBy == nil:
		return nil
	}
	return slices.Compact(texts)
}
