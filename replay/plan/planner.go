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
	"session-replay/sessions/agents"
)

// setup is the settings of one agent that a plan can choose. As a place has it, that is their
// values. As the plan chooses it, it is the changes, and the zero value leaves each place as it is.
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
// The search starts from the settings in force, or else from those that the newest sessions show,
// as if all had had them. What the user has changed already is therefore in no step's saving.
type planner struct {
	*Replays
	agent  agents.ID
	client *sessions.Settings
	sample *levers.Sample
	reach  reach
	// inForce is nil if the settings cannot be seen.
	inForce *settings.InForce
	threads []*ledger.Thread
	places  []*place
	placeOf map[*ledger.Thread]*place
	stackOf map[*ledger.Thread]*settings.Stack
	// inApps stands for the settings of the applications that have the agent built in, which no
	// change reaches. It is nil if they have no thread.
	inApps *settings.Stack
	// byModel is nil if one setting says where all models compact.
	byModel *modelWindows
	// current is that of the first place, from which the options take their values.
	current current
	// projectOnly is set if the plan is for some of the user's projects, and not for the others.
	projectOnly bool
	// settingsDiffer is set if the settings say something that no session has shown yet.
	settingsDiffer bool
	// isHeldBack is set once a setting has been found to be out of reach.
	isHeldBack bool
	offersHook bool
	seen       usageSeen
	// unused is what has never been used: toTurnOff, and what the settings have turnedOff already.
	// If nothing is for want of history, unusedSoFar is set.
	unused, toTurnOff, turnedOff trim
	unusedSoFar                  *History
	// replays has those that have been started. No setting lets one kind of thread affect
	// the other, so each kind is replayed on its own.
	replays map[replayKey]func() levers.Outcome
	// baseline is what the work costs with the current setup.
	baseline levers.Outcome
	// yardstick is what a saving is compared with, to see whether it is worth making.
	yardstick float64
}

type replayKey struct {
	setup
	at   *place
	kind summary.ThreadKind
}

// step is one change of a setup, and what it saves.
type step struct {
	Advice
	saved    levers.Outcome
	isOption bool
}

func newPlanner(r *Replays, agent agents.ID, reach reach, inForce *settings.InForce) *planner {
	p := &planner{Replays: r, agent: agent, client: agent.Settings(), sample: r.runner.Samples()[agent], reach: reach, inForce: inForce}
	p.offersHook = p.client.TakesHook() && !r.noHook
	p.replays = map[replayKey]func() levers.Outcome{}
	for _, kind := range []summary.ThreadKind{summary.MainThread, summary.Subagent} {
		for _, t := range r.runner.Ledger.Threads {
			if t.Agent == agent && t.Kind == kind {
				p.threads = append(p.threads, t)
			}
		}
	}
	if p.client.SetsWindowByModel() {
		p.byModel = newModelWindows(p.threads)
	}
	p.findPlaces()
	p.findUnused()
	p.baseline = p.spent(setup{})
	p.yardstick = p.baseline.Total()
	if p.settingsDiffer {
		// Right after an apply the baseline is lower. A step that was too small must not pass for that reason.
		p.yardstick = max(p.yardstick, newPlanner(r, agent, reach, nil).yardstick)
	}
	return p
}

func (p *planner) placeOfThread(t *ledger.Thread) *place {
	if len(p.places) == 1 {
		return p.places[0] // That spares each request of a replay a look-up.
	}
	return p.placeOf[t]
}

// modelFor returns the model that takes a recorded one's requests in a setup.
func (p *planner) modelFor(s setup, t *ledger.Thread, recorded *cost.Model) *cost.Model {
	at := p.placeOfThread(t)
	if s.newer && at.renews && at.models.isDefault(t, recorded) {
		return p.runner.Lines.Newest(recorded)
	}
	return at.models.now(t, recorded)
}

// changesOf returns what a replay has to change for a place's setup. Its Terms serve for any place.
func (p *planner) changesOf(s setup) levers.Setup {
	changes := levers.Setup{Lifetimes: s.lifetimes, Window: s.window, Capped: s.capped}
	changes.Terms = []levers.Terms{func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
		at := p.placeOfThread(t)
		model := p.modelFor(s, t, terms.Price)
		growth := p.client.StartupGrowth(at.models.shown(t, terms.Price), model)
		terms = ledger.Substitute{Price: model, Tier: terms.Tier, Current: true, StartupGrowth: growth, Effort: terms.Effort}
		if at.paidPremium {
			return terms
		}
		return levers.AtStandardTier(t, terms)
	}}
	if p.byModel != nil {
		changes.WindowOf = p.windowOf(s)
	}
	if s.trimmed {
		p.unused.trimming(&changes)
	} else {
		p.turnedOff.trimming(&changes)
	}
	if s.hooked {
		changes.Hook = levers.LosslessHook
	}
	return changes
}

// tokenizerGrowth is more than any change of model adds to a prompt's size.
const tokenizerGrowth = 2

// keyOf returns the same for changes that make no difference to one kind of thread in a place.
func (at *place) keyOf(changes setup, kind summary.ThreadKind) replayKey {
	s := at.with(changes)
	s.lifetimes = levers.Lifetimes{s.lifetimes[kind], s.lifetimes[kind]}
	if int64(s.window) > tokenizerGrowth*at.largest[kind] {
		s.window = 0
	}
	return replayKey{s, at, kind}
}

// startReplays begins those that have not been started. The changes may differ only in their variants.
func (p *planner) startReplays(at *place, all ...setup) {
	for kind, threads := range at.threads {
		var variants []levers.Variant
		var outcomes func() map[levers.Variant]levers.Outcome
		for _, s := range all {
			if key := at.keyOf(s, summary.ThreadKind(kind)); p.replays[key] == nil {
				variant := levers.Variant{Lifetimes: key.lifetimes, Window: key.window, Capped: key.capped}
				variants = append(variants, variant)
				p.replays[key] = func() levers.Outcome { return outcomes()[variant] }
			}
		}
		if len(variants) > 0 {
			changes := p.changesOf(at.with(all[0]))
			outcomes = levers.InBackground(func() map[levers.Variant]levers.Outcome {
				return p.runner.SpendingOfEach(threads, changes, variants)
			})
		}
	}
}

// spent returns what the agent's work would cost after some changes.
func (p *planner) spent(changes setup) (sum levers.Outcome) {
	for _, at := range p.places {
		p.startReplays(at, changes)
		for kind := range at.threads {
			sum = sum.Plus(p.replays[at.keyOf(changes, summary.ThreadKind(kind))]())
		}
	}
	return sum
}

// pays reports whether a saving is large enough, and sure enough, to be recommended.
func (p *planner) pays(saved levers.Outcome) bool {
	return saved.Total() >= smallestStep*p.yardstick && p.isSure(saved)
}

// isSure reports whether a saving, and the whole of its range, is above zero.
func (p *planner) isSure(saved levers.Outcome) bool {
	estimate := p.sample.Estimate(saved, p.baseline)
	return saved.Total() > 0 && (!estimate.HasRange() || *estimate.Low > 0)
}

// choose returns the best setup whose every step pays, and those steps. A change may pay only after
// a later one: with more compactions, the start-up prompt is written more often. So the search goes
// on until a plan that is made after this one would find nothing.
func (p *planner) choose() (setup, []step) {
	if p.agent.Info().Settings == nil {
		return setup{}, nil
	}
	var chosen setup
	for {
		next := p.improve(chosen)
		isUnsure := func(m move) bool { return !p.isSure(p.savingOf(m)) }
		if next == chosen || slices.ContainsFunc(p.moves(setup{}, next), isUnsure) {
			return chosen, p.steps(chosen)
		}
		chosen = next
	}
}

// improve returns a setup with the further changes that pay.
func (p *planner) improve(from setup) setup {
	chosen := p.ifItPays(from, func(s *setup) { s.newer = true })
	if p.hasUnused() {
		chosen = p.ifItPays(chosen, func(s *setup) { s.trimmed = true })
	}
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
	if p.offersHook {
		chosen = p.ifItPays(chosen, func(s *setup) { s.hooked = true })
	}
	return chosen
}

// ifItPays makes one more change, if that reaches any place and pays.
func (p *planner) ifItPays(from setup, change func(*setup)) setup {
	to := from
	change(&to)
	if p.differ(from, to) && p.allPay(from, to) {
		return to
	}
	return from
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
				if change(&changed); p.differ(s, changed) {
					all = append(all, changed)
				}
			}
		}
	}
	for kind := range from.lifetimes {
		alsoWith(func(s *setup) { s.lifetimes[kind] = 5 * time.Minute }, func(s *setup) { s.lifetimes[kind] = time.Hour })
	}
	if p.sample.GivesRange() {
		var windows []func(*setup)
		for _, window := range p.runner.Windows {
			if p.client.TakesWindow(window) {
				windows = append(windows, func(s *setup) { s.window = window })
			}
		}
		alsoWith(windows...)
		if p.client.TakesOutputCap(p.runner.OutputCap) {
			alsoWith(func(s *setup) { s.capped = true })
		}
	}
	for _, at := range p.places {
		p.startReplays(at, all...)
	}
	return all
}

// lifetimeOf has the cache lifetime that each of two levers sets.
var lifetimeOf = map[summary.Lever]time.Duration{summary.TTL5m: 5 * time.Minute, summary.TTL1h: time.Hour}

func otherLifetime(lifetime time.Duration) time.Duration {
	if lifetime == time.Hour {
		return 5 * time.Minute
	}
	return time.Hour
}
