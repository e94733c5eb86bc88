package levers

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// setup is the settings of one agent that a plan can choose. The zero value has the
// user's present models and tier, and leaves all else as it was recorded.
type setup struct {
	// newer makes the newest model of the usual line the default.
	newer bool
	// window is where the client compacts.
	window int
	// lifetimes are the cache's, by kind of thread.
	lifetimes      [summary.Subagent + 1]time.Duration
	capped, hooked bool
}

// smallestStep is the share of an agent's baseline below which a change is not worth making.
const smallestStep = 0.01

// planner chooses the steps of one agent. Every setup is replayed whole, with rework, so a
// step's saving is a difference of two replays, and the steps add up.
//
// The search starts from the setup of the newest sessions, as if all had had it. What the
// user has changed already is therefore in no step's saving.
type planner struct {
	*runner
	agent   agents.ID
	client  *clients.Client
	sample  *sample
	threads [summary.Subagent + 1][]*ledger.Thread
	// largest is the size of the largest recorded prompt, by kind of thread.
	largest [summary.Subagent + 1]int64
	current current
	// byProject is as in Input.
	offersHook, byProject bool
	// replays has those that have been started. No setting lets one kind of thread affect
	// the other, so each kind is replayed on its own.
	replays map[replayKey]func() outcome
	// baseline is what the work costs with the current setup.
	baseline outcome
}

type replayKey struct {
	setup
	kind summary.ThreadKind
}

// step is one change of a setup, and what it saves.
type step struct {
	lever summary.Lever
	summary.Step
	saved outcome
}

func newPlanner(r *runner, agent agents.ID, in Input) *planner {
	p := &planner{runner: r, agent: agent, client: clients.Of(agent), sample: r.sessions.byAgent[agent]}
	p.offersHook = p.client.TakesHook && !in.NoHook
	p.byProject = in.ByProject
	p.replays = map[replayKey]func() outcome{}
	for _, t := range r.ledger.Threads {
		if t.Agent != agent {
			continue
		}
		p.threads[t.Kind] = append(p.threads[t.Kind], t)
		for i := range t.Requests {
			p.largest[t.Kind] = max(p.largest[t.Kind], t.Requests[i].Prompt())
		}
	}
	p.current = p.currentSetup()
	p.baseline = p.spent(p.current.setup)
	return p
}

func (p *planner) allThreads() []*ledger.Thread { return slices.Concat(p.threads[:]...) }

// modelFor returns the model that takes a recorded one's requests in a setup.
func (p *planner) modelFor(s setup, t *ledger.Thread, recorded *cost.Model) *cost.Model {
	if s.newer && p.current.models.isDefault(t, recorded) {
		return p.lines.newest(recorded)
	}
	return p.current.models.now(t, recorded)
}

// choices returns the levers that make up a setup.
func (p *planner) choices(s setup) []choice {
	choices := []choice{{summary.NewerModel, func(replay *replayer) hooks {
		replay.lifetimes = s.lifetimes
		return hooks{reprice: func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			model := p.modelFor(s, t, terms.Price)
			growth := p.client.StartupGrowth(p.current.models.now(t, terms.Price), model)
			return ledger.Substitute{Price: model, Tier: terms.Tier, Current: true, StartupGrowth: growth}
		}}
	}}}
	if !p.current.paidPremium {
		choices = append(choices, choice{summary.StandardTier, useStandardTier})
	}
	if s.window > 0 {
		choices = append(choices, compactAt(s.window))
	}
	if s.capped {
		choices = append(choices, choice{summary.OutputCap, capShellOutput})
	}
	if s.hooked {
		choices = append(choices, choice{summary.Compress, useLosslessHook})
	}
	return choices
}

// tokenizerGrowth is more than any change of model adds to a prompt's size.
const tokenizerGrowth = 2

// startReplay begins the replay of one kind of thread, unless an equal one has been started.
func (p *planner) startReplay(s setup, kind summary.ThreadKind) func() outcome {
	s.lifetimes = [...]time.Duration{s.lifetimes[kind], s.lifetimes[kind]}
	if int64(s.window) > tokenizerGrowth*p.largest[kind] {
		s.window = 0
	}
	key := replayKey{s, kind}
	if p.replays[key] == nil {
		t := trial{threads: p.threads[kind], choices: p.choices(s), withRework: true}
		p.replays[key] = inBackground(func() outcome { return p.spending(t) })
	}
	return p.replays[key]
}

// spent returns what the agent's work would cost with a setup.
func (p *planner) spent(s setup) outcome {
	main := p.startReplay(s, summary.MainThread)
	subagents := p.startReplay(s, summary.Subagent)
	return main().plus(subagents())
}

// pays reports whether a saving is large enough, and sure enough, to be recommended.
func (p *planner) pays(saved outcome) bool {
	if saved.total() <= 0 || saved.total() < smallestStep*p.baseline.total() {
		return false
	}
	estimate := p.sample.estimate(saved, p.baseline)
	return !estimate.HasRange() || *estimate.Low > 0
}

// choose returns the best setup whose every step pays, and those steps.
func (p *planner) choose() (setup, []step) {
	start := p.current.setup
	chosen := p.withNewerModel(start)
	candidates := p.candidates(chosen)
	totals := map[setup]float64{}
	for _, s := range candidates {
		totals[s] = p.spent(s).total()
	}
	slices.SortStableFunc(candidates, func(a, b setup) int { return cmp.Compare(totals[a], totals[b]) })
	for _, s := range candidates {
		if p.allPay(chosen, s) {
			chosen = s
			break
		}
	}
	hooked := chosen
	hooked.hooked = true
	if p.offersHook && p.allPay(chosen, hooked) {
		chosen = hooked
	}
	return chosen, p.steps(start, chosen)
}

// windowToKeep returns where the sessions have compacted because of their model's small
// context window, or zero. A newer model would compact later unless it is told not to.
func (p *planner) windowToKeep() int {
	now, small := float64(p.current.window), float64(p.client.SmallModelsWindow)
	if now*windowSlack < small || now > small*windowSlack {
		return 0
	}
	return p.client.SmallModelsWindow
}

// withNewerModel makes the newest model of the usual line the default, if that pays.
func (p *planner) withNewerModel(start setup) setup {
	usual := p.current.models.usual()
	if usual == nil || p.lines.newest(usual) == usual || p.current.renamesModels {
		return start
	}
	newer := start
	newer.newer = true
	newer.window = cmp.Or(p.windowToKeep(), start.window)
	if !p.allPay(start, newer) {
		return start
	}
	return newer
}

// candidates returns a setup with every window, lifetime and cap that the client would
// accept, and starts their replays. With too few sessions for a range it leaves out those
// that cause rework.
func (p *planner) candidates(from setup) []setup {
	all := []setup{from}
	alsoWith := func(changes ...func(*setup)) {
		for _, s := range slices.Clone(all) {
			for _, change := range changes {
				changed := s
				change(&changed)
				all = append(all, changed)
			}
		}
	}
	for kind, lifetime := range from.lifetimes {
		if lifetime > 0 {
			alsoWith(func(s *setup) { s.lifetimes[kind] = otherLifetime(lifetime) })
		}
	}
	if p.sample.givesRange() {
		var windows []func(*setup)
		for _, window := range p.windows() {
			windows = append(windows, func(s *setup) { s.window = window })
		}
		alsoWith(windows...)
		if !from.capped && p.client.TakesOutputCap(p.settings.OutputCap) {
			alsoWith(func(s *setup) { s.capped = true })
		}
	}
	for _, s := range all {
		p.startReplay(s, summary.MainThread)
		p.startReplay(s, summary.Subagent)
	}
	return all
}

// windows returns those that the client accepts, and that are clearly smaller than the current one.
func (p *planner) windows() []int {
	return slices.DeleteFunc(slices.Clone(p.settings.windows), func(window int) bool {
		has := p.current.window > 0 && float64(window)*windowSlack > float64(p.current.window)
		return has || !p.client.TakesWindow(window)
	})
}

// move is one setting changed, with the setups before and after it.
type move struct {
	lever    summary.Lever
	in       summary.Threads
	from, to setup
}

// stepOrder is the order in which the steps of an agent are taken.
var stepOrder = []summary.Lever{
	summary.NewerModel, summary.CompactEarlier, summary.TTL5m, summary.TTL1h, summary.OutputCap, summary.Compress,
}

// moves returns the way from one setup to another, in the order of stepOrder.
func (p *planner) moves(from, to setup) []move {
	var all []move
	add := func(lever summary.Lever, in summary.Threads, change func(*setup)) {
		next := from
		change(&next)
		if next != from {
			all = append(all, move{lever: lever, in: in, from: from, to: next})
		}
		from = next
	}
	add(summary.NewerModel, summary.Threads{}, func(s *setup) {
		if s.newer != to.newer {
			s.window = cmp.Or(p.windowToKeep(), s.window)
		}
		s.newer = to.newer
	})
	add(summary.CompactEarlier, summary.Threads{}, func(s *setup) { s.window = to.window })
	for _, lever := range []summary.Lever{summary.TTL5m, summary.TTL1h} {
		for kind, lifetime := range to.lifetimes {
			if lifetime == lifetimeOf[lever] {
				in := summary.Threads{Main: kind == int(summary.MainThread), Subagents: kind == int(summary.Subagent)}
				add(lever, in, func(s *setup) { s.lifetimes[kind] = lifetime })
			}
		}
	}
	add(summary.OutputCap, summary.Threads{}, func(s *setup) { s.capped = to.capped })
	add(summary.Compress, summary.Threads{}, func(s *setup) { s.hooked = to.hooked })
	return all
}

func (p *planner) savingOf(m move) outcome { return p.spent(m.to).savingOn(p.spent(m.from)) }

func (p *planner) allPay(from, to setup) bool {
	return !slices.ContainsFunc(p.moves(from, to), func(m move) bool { return !p.pays(p.savingOf(m)) })
}

// steps describes the moves from one setup to another. One lifetime for both kinds of
// thread is one step.
func (p *planner) steps(from, to setup) []step {
	var steps []step
	for _, m := range p.moves(from, to) {
		if len(steps) == 0 || steps[len(steps)-1].lever != m.lever {
			steps = append(steps, step{lever: m.lever, Step: p.valuesOf(m)})
		}
		s := &steps[len(steps)-1]
		s.saved = s.saved.plus(p.savingOf(m))
		s.Threads.Main = s.Threads.Main || m.in.Main
		s.Threads.Subagents = s.Threads.Subagents || m.in.Subagents
		s.Estimate = p.sample.estimate(s.saved, p.baseline)
	}
	if to.newer && to.window == p.windowToKeep() {
		steps[0].Window = to.window // Otherwise a later step sets a smaller one.
	}
	return steps
}

func (p *planner) valuesOf(m move) summary.Step {
	switch m.lever {
	case summary.CompactEarlier:
		return summary.Step{Window: m.to.window}
	case summary.OutputCap:
		return summary.Step{OutputCap: p.settings.OutputCap}
	case summary.NewerModel:
		usual := p.current.models.usual()
		values := p.switchTo(p.lines.newest(usual))
		values.Replaces = map[cost.Name]cost.Name{cost.PublicName(usual): values.Model}
		return values
	}
	return summary.Step{}
}

// switchTo returns the values of a setting that names a model. It keeps the standard tier
// where the client would move the user off it.
func (p *planner) switchTo(m *cost.Model) summary.Step {
	return summary.Step{Model: cost.PublicName(m), StandardTier: p.client.DefaultsToPremium(m) && !p.current.paysPremium}
}

func (p *planner) basis() plan.Basis {
	basis := plan.Basis{
		Agent:       p.agent,
		Sessions:    int64(p.sample.sessions),
		Baseline:    summary.Dollars(p.baseline.total()),
		Models:      []cost.Name{},
		Compactions: p.compactions[p.agent].measuredOn,
		Window:      p.current.window,
		TakesHook:   p.client.TakesHook,
		ProjectOnly: p.current.projectOnly,
	}
	for _, m := range p.modelsInUse() {
		basis.Models = append(basis.Models, cost.PublicName(m))
	}
	return basis
}

// modelsInUse returns the present models, the most capable line first.
func (p *planner) modelsInUse() []*cost.Model {
	return slices.Compact(slices.SortedFunc(maps.Values(p.current.models.inUse), func(a, b *cost.Model) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	}))
}

// fromBillToBaseline prices the work at each stage between the two, so that a report can
// say why they differ.
func (p *planner) fromBillToBaseline() summary.Baseline {
	today := func(model func(*ledger.Thread, *cost.Model) *cost.Model) summary.Dollars {
		reprice := func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			return ledger.Substitute{Price: model(t, terms.Price), Tier: terms.Tier, Current: true}
		}
		only := choice{summary.NewerModel, func(*replayer) hooks { return hooks{reprice: reprice} }}
		return summary.Dollars(p.spending(trial{threads: p.allThreads(), choices: []choice{only}}).total())
	}
	stages := summary.Baseline{
		TodaysRates:   today(func(_ *ledger.Thread, recorded *cost.Model) *cost.Model { return recorded }),
		PresentModels: today(p.current.models.now),
		PresentSetup:  summary.Dollars(p.baseline.total()),
	}
	for _, t := range p.allThreads() {
		for r := range t.CountedRequests {
			stages.Recorded += summary.Dollars(r.Charge().Total())
		}
	}
	return stages
}
