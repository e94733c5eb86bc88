package plan

import (
	"cmp"
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/summary"
	"session-replay/sessions"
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
	lifetimes      levers.Lifetimes
	capped, hooked bool
	// trimmed turns off what is never used.
	trimmed bool
}

// smallestStep is the share of an agent's baseline below which a change is not worth making.
const smallestStep = 0.01

// planner chooses the steps of one agent. Every setup is replayed whole, with rework, so a
// step's saving is a difference of two replays, and the steps add up.
//
// The search starts from the setup of the newest sessions, as if all had had it. What the
// user has changed already is therefore in no step's saving.
type planner struct {
	*Replays
	agent   agents.ID
	client  *sessions.Settings
	sample  *levers.Sample
	threads [summary.Subagent + 1][]*ledger.Thread
	// largest is the size of the largest recorded prompt, by kind of thread.
	largest    [summary.Subagent + 1]int64
	current    current
	offersHook bool
	seen       usageSeen
	// unused is what has never been used. If nothing is for want of history, unusedSoFar is set.
	unused      trim
	unusedSoFar *History
	// replays has those that have been started. No setting lets one kind of thread affect
	// the other, so each kind is replayed on its own.
	replays map[replayKey]func() levers.Outcome
	// baseline is what the work costs with the current setup.
	baseline levers.Outcome
}

type replayKey struct {
	setup
	kind summary.ThreadKind
}

// step is one change of a setup, and what it saves.
type step struct {
	lever summary.Lever
	summary.Step
	saved levers.Outcome
}

func newPlanner(r *Replays, agent agents.ID) *planner {
	p := &planner{Replays: r, agent: agent, client: agent.Settings(), sample: r.runner.Samples()[agent]}
	p.offersHook = p.client.TakesHook() && !r.noHook
	p.replays = map[replayKey]func() levers.Outcome{}
	for _, t := range r.runner.Ledger.Threads {
		if t.Agent != agent {
			continue
		}
		p.threads[t.Kind] = append(p.threads[t.Kind], t)
		for i := range t.Requests {
			p.largest[t.Kind] = max(p.largest[t.Kind], t.Requests[i].Prompt())
		}
	}
	p.current = p.currentSetup()
	p.findUnused()
	p.baseline = p.spent(p.current.setup)
	return p
}

func (p *planner) allThreads() []*ledger.Thread { return slices.Concat(p.threads[:]...) }

// modelFor returns the model that takes a recorded one's requests in a setup.
func (p *planner) modelFor(s setup, t *ledger.Thread, recorded *cost.Model) *cost.Model {
	if s.newer && p.current.models.isDefault(t, recorded) {
		return p.runner.Lines.Newest(recorded)
	}
	return p.current.models.now(t, recorded)
}

// changesOf returns what a replay has to change for a setup.
func (p *planner) changesOf(s setup) levers.Setup {
	changes := levers.Setup{Lifetimes: s.lifetimes, Window: s.window, Capped: s.capped}
	changes.Terms = []levers.Terms{func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		model := p.modelFor(s, t, terms.Price)
		growth := p.client.StartupGrowth(p.current.models.now(t, terms.Price), model)
		return ledger.Substitute{Price: model, Tier: terms.Tier, Current: true, StartupGrowth: growth, Effort: terms.Effort}
	}}
	if !p.current.paidPremium {
		changes.Terms = append(changes.Terms, levers.AtStandardTier)
	}
	if s.trimmed {
		p.unused.trimming(&changes)
	}
	if s.hooked {
		changes.Hook = levers.LosslessHook
	}
	return changes
}

// tokenizerGrowth is more than any change of model adds to a prompt's size.
const tokenizerGrowth = 2

// keyOf returns the same for setups that make no difference to one kind of thread.
func (p *planner) keyOf(s setup, kind summary.ThreadKind) replayKey {
	s.lifetimes = levers.Lifetimes{s.lifetimes[kind], s.lifetimes[kind]}
	if int64(s.window) > tokenizerGrowth*p.largest[kind] {
		s.window = 0
	}
	return replayKey{s, kind}
}

// startReplays begins those that have not been started. The setups may differ only in their variants.
func (p *planner) startReplays(setups ...setup) {
	for kind, threads := range p.threads {
		var variants []levers.Variant
		var outcomes func() map[levers.Variant]levers.Outcome
		for _, s := range setups {
			if key := p.keyOf(s, summary.ThreadKind(kind)); p.replays[key] == nil {
				variant := levers.Variant{Lifetimes: key.lifetimes, Window: key.window, Capped: key.capped}
				variants = append(variants, variant)
				p.replays[key] = func() levers.Outcome { return outcomes()[variant] }
			}
		}
		if len(variants) > 0 {
			changes := p.changesOf(setups[0])
			outcomes = levers.InBackground(func() map[levers.Variant]levers.Outcome {
				return p.runner.SpendingOfEach(threads, changes, variants)
			})
		}
	}
}

// spent returns what the agent's work would cost with a setup.
func (p *planner) spent(s setup) levers.Outcome {
	p.startReplays(s)
	main := p.replays[p.keyOf(s, summary.MainThread)]
	subagents := p.replays[p.keyOf(s, summary.Subagent)]
	return main().Plus(subagents())
}

// pays reports whether a saving is large enough, and sure enough, to be recommended.
func (p *planner) pays(saved levers.Outcome) bool {
	if saved.Total() <= 0 || saved.Total() < smallestStep*p.baseline.Total() {
		return false
	}
	estimate := p.sample.Estimate(saved, p.baseline)
	return !estimate.HasRange() || *estimate.Low > 0
}

// choose returns the best setup whose every step pays, and those steps.
func (p *planner) choose() (setup, []step) {
	start := p.current.setup
	if p.agent.Info().Settings == nil {
		return start, nil
	}
	chosen := p.withoutUnused(p.withNewerModel(start))
	candidates := p.candidates(chosen)
	totals := map[setup]float64{}
	for _, s := range candidates {
		totals[s] = p.spent(s).Total()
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
	if now*levers.WindowSlack < small || now > small*levers.WindowSlack {
		return 0
	}
	return p.client.SmallModelsWindow
}

// withNewerModel makes the newest model of the usual line the default, if that pays.
func (p *planner) withNewerModel(start setup) setup {
	usual := p.current.models.usual()
	if usual == nil || p.runner.Lines.Newest(usual) == usual || p.current.renamesModels {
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
	if p.sample.GivesRange() {
		var windows []func(*setup)
		for _, window := range p.windows() {
			windows = append(windows, func(s *setup) { s.window = window })
		}
		alsoWith(windows...)
		if !from.capped && p.client.TakesOutputCap(p.runner.OutputCap) {
			alsoWith(func(s *setup) { s.capped = true })
		}
	}
	p.startReplays(all...)
	return all
}

// windows returns those that the client accepts, and that are clearly smaller than the current one.
func (p *planner) windows() []int {
	return slices.DeleteFunc(slices.Clone(p.runner.Windows), func(window int) bool {
		has := p.current.window > 0 && float64(window)*levers.WindowSlack > float64(p.current.window)
		return has || !p.client.TakesWindow(window)
	})
}

// lifetimeOf has the cache lifetime that each of two levers sets.
var lifetimeOf = map[summary.Lever]time.Duration{summary.TTL5m: 5 * time.Minute, summary.TTL1h: time.Hour}

func otherLifetime(lifetime time.Duration) time.Duration {
	if lifetime == time.Hour {
		return 5 * time.Minute
	}
	return time.Hour
}
