package plan

import (
	"cmp"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// trim is what some units take out of each start-up prompt. It can be shared by replays.
type trim struct {
	units []unit
	// prompts is by the Parts of a context's first request, which a replay's copy of that shares.
	prompts map[*record.Parts]trimmedPrompt
}

// trimmedPrompt is one start-up prompt, in bytes.
type trimmedPrompt struct {
	// recorded is all its recorded parts, and shared those that sessions share.
	recorded, shared float64
	// fromShared and fromRest are taken out of the two parts.
	fromShared, fromRest float64
	// ofUnits is what each unit has in it.
	ofUnits []float64
}

// unitState is what the settings of a project make of a unit.
type unitState uint8

const (
	canGo unitState = iota
	isGone
	hasToStay
)

func (p *planner) stateOf(u unit, stack *settings.Stack) unitState {
	switch {
	case !p.allows(stack, u.settings...):
		return hasToStay
	case len(u.settings) > 0 && !new(Advice).addEdits(stack, u.settings...):
		return isGone
	}
	return canGo
}

// newTrim takes each of some units out of the prompts of the projects in which it has one of some states.
func (p *planner) newTrim(all []unit, states ...unitState) trim {
	t := trim{prompts: map[*record.Parts]trimmedPrompt{}}
	// numbers has, for each project, the unit of each thing that goes there.
	numbers := map[*settings.Stack]map[thing]int{}
	for _, u := range all {
		goes := false
		for _, at := range p.places {
			for _, stack := range at.stacks {
				if !slices.Contains(states, p.stateOf(u, stack)) {
					continue
				}
				goes = true
				if numbers[stack] == nil {
					numbers[stack] = map[thing]int{}
				}
				for _, own := range u.things {
					numbers[stack][own] = len(t.units)
				}
			}
		}
		if goes {
			t.units = append(t.units, u)
		}
	}
	if len(t.units) == 0 {
		return t
	}
	for _, thread := range p.threads {
		own := numbers[p.stackOf[thread]]
		for i := range thread.Requests {
			if r := &thread.Requests[i]; r.StartsContext && r.Parts != nil && own != nil {
				t.prompts[r.Parts] = p.trimPrompt(r, t.units, own)
			}
		}
	}
	return t
}

// trimPrompt takes units out of a context's first prompt. Places has the unit of each of their things.
func (p *planner) trimPrompt(first *ledger.Request, units []unit, places map[thing]int) trimmedPrompt {
	prompt := trimmedPrompt{ofUnits: make([]float64, len(units))}
	prompt.recorded, prompt.shared = recordedBytes(first.Parts, p.ledger.Names)
	var fromList, withheld float64
	var isAuto, hasDenyRules bool
	trimming := &p.client.Trimming
	for _, piece := range piecesOf(first, p.ledger.Names) {
		isAuto = isAuto || piece.thing == thing{textThing, trimming.AutoMode}
		hasDenyRules = hasDenyRules || piece.thing == thing{textThing, trimming.DenyRules}
		place, goes := places[piece.thing]
		switch {
		case !goes:
			withheld += piece.withheld
			continue
		case piece.isShared:
			prompt.fromShared += piece.bytes
		case piece.kind == skillThing || piece.kind == pluginThing:
			fromList += piece.bytes
		default:
			prompt.fromRest += piece.bytes
		}
		prompt.ofUnits[place] += piece.bytes
	}
	// The skills that stay take up the room for the descriptions that the list had to leave out.
	prompt.fromRest += max(0, fromList-withheld)
	for i, u := range units {
		if withheld > 0 && fromList > 0 && (u.kind == UnusedSkill || u.kind == UnusedPlugin) {
			prompt.ofUnits[i] *= max(0, 1-withheld/fromList)
		}
	}
	if isAuto && !hasDenyRules && slices.ContainsFunc(units, func(u unit) bool { return u.isDenied }) {
		prompt.fromRest -= float64(trimming.DenyRulesBytes)
	}
	return prompt
}

// recordedBytes returns the size of all the recorded parts of a start-up prompt, and of the tools
// and the system prompt alone.
func recordedBytes(parts *record.Parts, names *record.Names) (all, shared float64) {
	for _, part := range parts.Schemas {
		shared += float64(part.Bytes)
	}
	for _, part := range parts.Added {
		var own thing
		if part.Subject != 0 {
			own = thingOf(names.Subject(part.Subject).Items[0])
		}
		switch {
		case part.Source != summary.StartupPrompt, own == thing{toolThing, categories.UnknownName}: // That is the schemas again.
		case own == thing{textThing, categories.SystemPrompt}:
			shared += float64(part.Bytes)
		default:
			all += float64(part.Bytes)
		}
	}
	return all + shared, shared
}

// tokensPerByte takes all the recorded parts to be smaller alike, if they would not fit into the start-up prompt.
func (t trimmedPrompt) tokensPerByte(first *ledger.Request) float64 {
	return min(first.TokensOf(1), first.Startup/max(1, t.recorded))
}

// of returns what is taken out of a context's first prompt.
func (t trim) of(first *ledger.Request) levers.Trim {
	prompt := t.prompts[first.Parts]
	scale := prompt.tokensPerByte(first)
	return levers.Trim{Tokens: (prompt.fromShared + prompt.fromRest) * scale, Later: prompt.fromRest * scale, LaterFrom: prompt.shared * scale}
}

// trimming is the change that also takes this out of each start-up prompt.
func (t trim) trimming(s *levers.Setup) {
	if len(t.units) > 0 {
		s.Trims = append(s.Trims, t.of)
	}
}

// hasUnused reports whether there is anything left to turn off.
func (p *planner) hasUnused() bool { return len(p.toTurnOff.units) > 0 }

// unusedSettings returns those that turn the unused off in one project, or none if one of them cannot be named.
func (p *planner) unusedSettings(stack *settings.Stack) (all []sessions.Setting) {
	for _, u := range p.toTurnOff.units {
		if len(u.settings) == 0 {
			return nil
		}
		if p.stateOf(u, stack) == canGo {
			all = append(all, u.settings...)
		}
	}
	return all
}

// UnusedCost is one of the things that a step turns off. Net is its part of the step's saving,
// and Tokens its usual size in a start-up prompt.
type UnusedCost struct {
	Kind   UnusedKind      `json:"kind"`
	Name   string          `json:"name"`
	Tokens int64           `json:"tokens" figure:"count"`
	Net    summary.Dollars `json:"net_usd"`
}

// costsOf shares a saving among the units, by what it cost to carry each. The largest comes first.
func (p *planner) costsOf(t trim, saved summary.Dollars) []UnusedCost {
	carried := make([]float64, len(t.units))
	sizes := make([][]float64, len(t.units))
	var total float64
	for _, thread := range p.threads {
		for first, price := range startupPrices(thread) {
			prompt := t.prompts[first.Parts]
			for i, bytes := range prompt.ofUnits {
				if tokens := bytes * prompt.tokensPerByte(first); tokens > 0 {
					carried[i] += tokens * price
					total += tokens * price
					sizes[i] = append(sizes[i], tokens)
				}
			}
		}
	}
	var costs []UnusedCost
	for i, u := range t.units {
		cost := UnusedCost{Kind: u.kind, Name: u.name}
		if carried[i] > 0 {
			cost.Tokens = int64(median(sizes[i]) + 0.5)
			cost.Net = saved * summary.Dollars(carried[i]/total)
		}
		costs = append(costs, cost)
	}
	slices.SortStableFunc(costs, func(a, b UnusedCost) int { return cmp.Compare(b.Net, a.Net) })
	return costs
}

// startupPrices yields the first request of each context, and about what the context paid for a
// million tokens of its start-up prompt.
func startupPrices(t *ledger.Thread) func(yield func(*ledger.Request, float64) bool) {
	return func(yield func(*ledger.Request, float64) bool) {
		var price float64
		for i := len(t.Requests) - 1; i >= 0; i-- {
			r := &t.Requests[i]
			read := min(1, float64(r.Usage.CacheRead)/max(1, r.Startup))
			price += read*r.Rates.CacheRead + (1-read)*r.Rates.FreshRate(&r.Usage)
			if r.StartsContext {
				if !yield(r, price) {
					return
				}
				price = 0
			}
		}
	}
}

// nameUnused gives the step that trims the start-up prompt its names and their costs.
func (p *planner) nameUnused(a *Advice) {
	if a.Lever != summary.TrimPrefix {
		return
	}
	a.UnusedCosts = p.costsOf(p.toTurnOff, netOf(*a))
	for _, cost := range a.UnusedCosts {
		a.Unused = append(a.Unused, cost.Name)
	}
	slices.Sort(a.Unused)
}

// instructionOptions tries the client without each of the instructions that its newest sessions have.
func (p *planner) instructionOptions(try func(Advice, func(*levers.Setup))) {
	options := [...]struct {
		lever summary.Lever
		sessions.Switch
	}{{summary.NoMemory, p.client.Trimming.Memory}, {summary.NoGitInstructions, p.client.Trimming.Git}}
	for _, option := range options {
		// The first text is the instructions themselves.
		if u := p.unitOf(option.Switch); option.Key != "" && p.seen.historyOf(u.things[0]).Sessions > 0 {
			try(Advice{Lever: option.lever}, p.newTrim([]unit{u}, canGo).trimming)
		}
	}
}
