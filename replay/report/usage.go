package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Usage is a View of requests whose text has the models, the tokens and the cost of each row.
func Usage(s summary.Summary, view profile.View, p *profile.Profile, o Options) Document {
	return viewReport(s, view, p, o, func(_ summary.Summary, g groups, _ oneSession) []Section {
		if !g.hasRequests() {
			return nil
		}
		return []Section{g.usage()}
	})
}

func (g groups) usage() Section {
	var c Section
	if g.isBy(profile.BySession) {
		c = g.sessionUsage()
	} else {
		c = g.groupUsage()
	}
	if g.view.By == profile.ByBlock {
		for _, text := range describeActiveBlocks(g.view) {
			c.AddNote(text)
		}
	}
	g.explainBlocks(&c)
	g.explainEfforts(&c)
	if g.m.inDollars() {
		c.addAside("These are billed tokens. Input is the part of the prompts that was not cached.")
	}
	return c
}

// usageHeadings follow some others, and are those of usageCells.
func (g groups) usageHeadings(others ...string) []string {
	for _, tokens := range []string{"Input", "Output", "Cache write", "Cache read"} {
		others = append(others, only(g.m.inDollars(), tokens))
	}
	return append(others, "Cost")
}

func (g groups) usageCells(r profile.Row, others ...cell) []cell {
	u := r.Usage
	bill := withUnknown(g.m.costCell(r.Bill.Total, r.IsUnpriced()), r)
	return append(others, tokensCell(u.Input), tokensCell(u.Output), tokensCell(cacheWrites(u)), tokensCell(u.CacheRead), bill)
}

// groupUsage gives each model of a row a line, where the view has one key.
func (g groups) groupUsage() Section {
	listsModels := g.view.ThenBy == nil
	c := g.newTable(g.usageHeadings(only(listsModels, "Models"))...)
	if listsModels {
		c.nameColumns++
	}
	describeBlock := g.blockDescriber()
	for _, r := range rowsWithTotal(g.view, g.lines()) {
		models := []string{""}
		if listsModels && r.Models != "" {
			models = shortModels(r.Models)
		}
		last := c.addRow(g.cells(r, g.usageCells(r, textCell(models[0]))...)...)
		for _, model := range models[1:] {
			last = c.addRow(cell{}, textCell(model))
		}
		last.note = describeBlock(r)
	}
	return c
}

// sessionUsage lists the costliest sessions, each with its last day, its agent and its models under it.
func (g groups) sessionUsage() Section {
	c := NewTable(g.usageHeadings("Session", "Project")...)
	c.nameColumns = 2
	c.hasTotal = true
	for _, r := range rowsWithTotal(g.view, maxSessionRows) {
		added := c.addRow(g.usageCells(r, textCell(g.short.session(r.Key)), textCell(g.short.project(r.Project)))...)
		added.note = strings.TrimSpace(r.LastDay + " " + r.Agent + " " + strings.Join(shortModels(r.Models), ", "))
	}
	if len(g.view.Rows) > maxSessionRows {
		c.addAside("--csv and --json list every session.")
	}
	return c
}

// shortModels leaves out the word that all of one vendor's ids start with.
func shortModels(models profile.ModelList) (short []string) {
	for _, id := range models.Names() {
		short = append(short, strings.TrimPrefix(id, "claude-"))
	}
	return short
}

// guessMark stands before a time of a block whose reset is not recorded.
const guessMark = "~"

const guessExplained = guessMark + " marks a guess: no reset is recorded, so the block is placed by its first request."

// blockTime writes the start or the end of a block, and marks it if it is a guess.
func blockTime(at string, isGuess bool) string {
	if isGuess {
		return guessMark + reformat(at, minuteLayout)
	}
	return reformat(at, minuteLayout)
}

// blockDescriber returns a function that gives the note under a row. It is empty unless the row is
// in a block. Where a block has several rows, the first has the note.
func (g groups) blockDescriber() func(profile.Row) string {
	namesAccounts := g.needsAccountNames()
	described := map[string]bool{}
	return func(r profile.Row) string {
		if r.Block == nil {
			return ""
		}
		var sentences phrases
		if namesAccounts {
			var agent agents.ID
			_ = agent.UnmarshalText([]byte(r.Agent)) // A block's row has a known agent's name.
			sentences = append(sentences, g.short.account(agent, r.Account)+".")
		}
		sentences.addIf(r.Separate, "A separate limit.")
		sentences.addIf(r.RefusedAt != "", "Refused at "+reformat(r.RefusedAt, clockLayout)+".")
		if r.Active != nil && g.view.ThenBy == nil {
			sentences = append(sentences, describeActive(g.m, *r.Active))
		} else if !r.Guessed {
			sentences = append(sentences, "Reset at "+reformat(r.ResetsAt, clockLayout)+".")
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
func (g groups) needsAccountNames() bool {
	agentAt := map[string]string{}
	for _, r := range g.view.Rows {
		if r.Block == nil {
			continue
		}
		start := g.groupUnder(profile.ByBlock, r)
		if r.Account != "" || cmp.Or(agentAt[start], r.Agent) != r.Agent {
			return true
		}
		agentAt[start] = r.Agent
	}
	return false
}

// explainBlocks says what the marks in a view by block mean.
func (g groups) explainBlocks(c *Section) {
	if slices.ContainsFunc(g.view.Rows, func(r profile.Row) bool { return orZero(r.Block).Guessed }) {
		c.addAside(guessExplained)
	}
	has := func(group string) bool {
		return slices.ContainsFunc(g.view.Rows, func(r profile.Row) bool { return g.groupUnder(profile.ByBlock, r) == group })
	}
	if has(profile.NoSubscription) {
		c.addAside(profile.NoSubscription + " is use through a cloud, a gateway, another vendor or an API key.")
	}
	if has(profile.UnknownLimits) {
		c.addAside(profile.UnknownLimits + " is use of agents that record nothing of a subscription's limits.")
	}
}

func describeActive(m money, a profile.ActiveBlock) string {
	text := fmt.Sprintf("Active: %s left, until %s.", formatMinutes(a.MinutesLeft), reformat(a.EndsAt, clockLayout))
	if m.inDollars() && a.Hourly > 0 {
		text += fmt.Sprintf(" %s an hour and %s tokens a minute so far; at that rate it ends at %s.",
			m.text(a.Hourly), Short(a.TokensPerMinute), m.text(a.Projected))
	}
	return text
}

// describeActiveBlocks says what the rows do not: that no block is active or, where a block
// has several rows, which blocks are.
func describeActiveBlocks(view profile.View) (texts []string) {
	for _, r := range view.Rows {
		if r.Active != nil {
			texts = append(texts, fmt.Sprintf("The block until %s is active, with %s left.",
				reformat(r.Active.EndsAt, clockLayout), formatMinutes(r.Active.MinutesLeft)))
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
