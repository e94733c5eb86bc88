package plan

import (
	"cmp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// A place is the projects in which an agent has the same settings in force. A project with
// files of its own may start from other values than the rest, or keep a change from reaching it.
type place struct {
	said
	current
	// stacks has the settings of each of its projects.
	stacks  []*settings.Stack
	threads [summary.Subagent + 1][]*ledger.Thread
	// largest is the size of the largest recorded prompt, by kind of thread.
	largest [summary.Subagent + 1]int64
	// renews is set if the default can become the newest model of its line. If updatesClient is
	// set too, that takes no setting. windowToKeep is what the new model then has to be told.
	renews, updatesClient bool
	windowToKeep          int
	// compactsAt is where the usual model compacts, as the settings say or else the sessions show.
	compactsAt int
}

// said is what the settings of a project say. A zero says nothing.
type said struct {
	pin settings.Pin
	// has is the setup, and newestFiresAt the window of the newest model of the usual line.
	has                        setup
	newestFiresAt              int
	cuts, setsTier, isStandard bool
	takesModel, takesWindow    bool
	takesCap, takesHook        bool
	takesLifetime              [summary.Subagent + 1]bool
}

// findPlaces sorts the agent's threads into places, the one with the most requests first. Where
// the settings say nothing, a place's newest sessions show its setup.
func (p *planner) findPlaces() {
	threads := p.threads
	var reached []*sessionThreads
	reached, p.projectOnly = p.reachedSessions(newestFirst(threads, (*ledger.Thread).CountedRequests))
	stacks, pins := p.findStacks(threads)

	// Projects without a pin of their own share one default model, whatever else differs.
	byPin := map[settings.Pin][]*ledger.Thread{}
	for _, t := range threads {
		pin := pins[p.stackOf[t]]
		byPin[pin] = append(byPin[pin], t)
	}
	models := map[settings.Pin]presentModels{}
	for pin, own := range byPin {
		models[pin] = p.presentModels(newestFirst(own, (*ledger.Thread).CountedRequests), reached, pin)
	}

	placeOfStack := map[*settings.Stack]*place{}
	for _, stack := range stacks {
		s := p.saidBy(stack, pins[stack], models[pins[stack]])
		i := slices.IndexFunc(p.places, func(other *place) bool { return other.said == s })
		if i < 0 {
			i = len(p.places)
			p.places = append(p.places, &place{said: s})
		}
		p.places[i].stacks = append(p.places[i].stacks, stack)
		placeOfStack[stack] = p.places[i]
	}
	requests := map[*place]int{}
	p.placeOf = map[*ledger.Thread]*place{}
	for _, t := range threads {
		at := placeOfStack[p.stackOf[t]]
		p.placeOf[t] = at
		requests[at] += len(t.Requests)
		at.threads[t.Kind] = append(at.threads[t.Kind], t)
		for i := range t.Requests {
			at.largest[t.Kind] = max(at.largest[t.Kind], t.Requests[i].Prompt())
		}
	}
	for _, at := range p.places {
		at.current = p.currentSetup(slices.Concat(at.threads[:]...), models[at.pin])
		p.settle(at)
		if p.byModel != nil {
			p.settleByModel(at)
		}
	}
	slices.SortStableFunc(p.places, func(a, b *place) int { return cmp.Compare(requests[b], requests[a]) })
	p.current = p.places[0].current
}

// findStacks finds the settings of each thread's project. It returns each once, with its pin.
func (p *planner) findStacks(threads []*ledger.Thread) (stacks []*settings.Stack, pins map[*settings.Stack]settings.Pin) {
	pins = map[*settings.Stack]settings.Pin{}
	byFolder := map[string]*settings.Stack{}
	p.stackOf = map[*ledger.Thread]*settings.Stack{}
	for _, t := range threads {
		if t.InApp && p.inForce != nil {
			if p.inApps == nil {
				p.inApps = settings.Unknown(p.client)
				stacks = append(stacks, p.inApps)
				pins[p.inApps] = settings.Pin{IsUnknown: true}
			}
			p.stackOf[t] = p.inApps
			continue
		}
		var folder string
		if n := len(t.Requests); n > 0 && p.inForce != nil {
			folder = p.ledger.FolderOf(t.Requests[n-1].Session)
		}
		if byFolder[folder] == nil {
			stack := settings.Unknown(p.client)
			if p.inForce != nil {
				stack = p.inForce.In(folder, p.projectOnly)
			}
			byFolder[folder] = stack
			if _, isKnown := pins[stack]; !isKnown {
				stacks = append(stacks, stack)
				pins[stack] = stack.Pin(p.ledger.Prices)
			}
		}
		p.stackOf[t] = byFolder[folder]
	}
	return stacks, pins
}

func (p *planner) saidBy(stack *settings.Stack, pin settings.Pin, models presentModels) said {
	client, outputCap := p.client, p.runner.OutputCap
	s := said{pin: pin}
	if p.agent.Info().Settings == nil {
		return s
	}
	inUse := models.all()
	s.has.window = stack.FiresAt(cmp.Or(append([]*cost.Model{models.usual()}, inUse...)...))
	if usual := models.usual(); usual != nil {
		newest := p.runner.Lines.Newest(usual)
		inUse = append(inUse, newest)
		s.newestFiresAt = stack.FiresAt(newest)
		s.takesModel = p.clientKnows(newest) && p.allows(stack, p.modelSettings(stack, newest)...)
	}
	s.takesWindow = p.allows(stack, p.windowSettings(stack, client.MinWindow, inUse)...)
	for kind := range s.has.lifetimes {
		if client.SetsLifetime {
			setting := p.lifetimeSetting(summary.ThreadKind(kind))
			s.has.lifetimes[kind] = stack.Lifetime(setting(time.Hour))
			s.takesLifetime[kind] = p.allows(stack, setting(time.Hour), setting(5*time.Minute))
		}
	}
	s.has.capped = stack.HasCap(outputCap)
	s.takesCap = p.allows(stack, client.OutputCap(outputCap))
	if client.TakesHook() {
		hook := stack.Hook(p.program)
		s.has.hooked, s.cuts = hook != nil, hook != nil && hook.Cuts
		s.takesHook = p.allows(stack, client.Hook(p.program, "hook"))
	}
	if client.SetsTier() {
		_, needsEdit := stack.EditFor(client.StandardTier())
		s.setsTier, s.isStandard = stack.Winner(client.StandardTier()).Key != nil, !needsEdit
	}
	return s
}

// settle lets what the settings say count before what the sessions have shown, and works out
// what a newer model would take.
func (p *planner) settle(at *place) {
	shown := at.setup
	at.window = cmp.Or(at.has.window, at.window)
	at.compactsAt = at.window
	for kind, lifetime := range at.has.lifetimes {
		if at.lifetimes[kind] > 0 {
			at.lifetimes[kind] = cmp.Or(lifetime, at.lifetimes[kind])
		}
	}
	at.capped = at.capped || at.has.capped
	at.hooked = at.hooked || at.has.hooked
	at.hookCuts = at.hookCuts || at.cuts
	p.settingsDiffer = p.settingsDiffer || at.setup != shown || at.models.leftBehind != nil || at.isStandard && at.paidPremium
	at.paysPremium = at.paysPremium && !at.isStandard
	at.paidPremium = at.paidPremium && !at.isStandard

	usual := at.models.usual()
	if usual == nil || p.runner.Lines.Newest(usual) == usual || at.renamesModels || at.pin.IsUnknown {
		return
	}
	at.windowToKeep = at.windowOfOldModel(shown.window, p.client)
	// Unpinned, an updated client could start on another line. Then the model has to be named.
	at.updatesClient = p.inForce != nil && at.pin.Model == nil && cmp.Or(at.pin.Line, p.client.DefaultLine) == usual.Line.String()
	at.renews = (at.takesModel && !at.updatesClient || at.updatesClient && p.reach != byApply) && (at.windowToKeep == 0 || at.takesWindow)
}

// windowOfOldModel returns where the usual model compacts, if the newest would do so later
// unless it is told not to. The old one may have a small context window, or a setting of its own.
func (at *place) windowOfOldModel(shown int, client *sessions.Settings) int {
	window := at.has.window
	if small := client.SmallModelsWindow; small == 0 {
		window = cmp.Or(window, shown) // Nothing says that the newest would compact as early.
	} else if float64(max(shown, small)) <= levers.WindowSlack*float64(min(shown, small)) {
		window = min(cmp.Or(window, small), small)
	}
	if at.newestFiresAt > 0 && at.newestFiresAt <= window {
		return 0
	}
	return window
}

// with returns the setup that the place has after some changes, as far as they reach it.
func (at *place) with(changes setup) setup {
	s := at.setup
	if changes.newer && at.renews {
		s.newer = true
		s.window = cmp.Or(at.windowToKeep, s.window)
	}
	isSmaller := s.window == 0 || float64(changes.window)*levers.WindowSlack <= float64(s.window)
	if changes.window > 0 && at.takesWindow && isSmaller {
		s.window = changes.window
	}
	for kind, lifetime := range changes.lifetimes {
		if lifetime > 0 && s.lifetimes[kind] > 0 && at.takesLifetime[kind] {
			s.lifetimes[kind] = lifetime
		}
	}
	s.capped = s.capped || changes.capped && at.takesCap
	s.hooked = s.hooked || changes.hooked && at.takesHook
	s.trimmed = changes.trimmed
	return s
}

// differ reports whether two sets of changes leave any place with different setups.
func (p *planner) differ(a, b setup) bool {
	return slices.ContainsFunc(p.places, func(at *place) bool { return at.with(a) != at.with(b) })
}
