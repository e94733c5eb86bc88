package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
)

// presentModels is the models that an agent's user has now, and which threads a setting of
// the default model reaches.
type presentModels struct {
	// inUse has the present model of each line.
	inUse map[modelUse]*cost.Model
	// usualLine is the one that sessions start on, or zero if none clearly is.
	usualLine cost.Line
	// inherits has the subagents that ran on their main thread's model. The others have one of their own.
	inherits map[*ledger.Thread]bool
	// takesDefault has the main threads that started on the usual line, and the subagents
	// that inherited it from them. Any other thread had its model picked for it.
	takesDefault map[*ledger.Thread]bool
	// leftBehind is the sessions' usual model, if the settings name one that they have not moved to yet.
	leftBehind *cost.Model
}

// modelUse is a line as main threads use it, or as subagents with a model of their own do.
type modelUse struct {
	line    cost.Line
	isOwned bool
}

const (
	// lastFew is how many sessions show a habit, where the newest alone could be an exception.
	lastFew = 5
	// The usual line is judged on the sessions of the last recentDays, or on the newest
	// recentSessions if those are more.
	recentDays, recentSessions = 30, 20
)

// presentModels looks at the chosen sessions. A line is only the usual one if it is that of all the
// sessions that a setting would reach, too, or if the settings name it.
func (p *planner) presentModels(chosen, reached []*sessionThreads, pin settings.Pin) presentModels {
	m := presentModels{
		usualLine:    usualLine(recent(chosen)),
		inherits:     map[*ledger.Thread]bool{},
		takesDefault: map[*ledger.Thread]bool{},
		inUse:        map[modelUse]*cost.Model{},
	}
	if usualLine(recent(reached)) != m.usualLine {
		m.usualLine = 0
	}
	if pin.Line != "" {
		m.usualLine = cost.LineNamed(pin.Line)
	}
	for _, session := range chosen {
		m.followDefault(session, p.hasOwnModel)
	}
	// The other sessions only count for a line that no typical one has used.
	for _, sessions := range [][]*sessionThreads{chosen, typical(chosen)} {
		bySession := map[modelUse][]*cost.Model{}
		for _, session := range sessions {
			for use, model := range m.lastModels(session) {
				bySession[use] = append(bySession[use], model)
			}
		}
		for use, models := range bySession {
			m.inUse[use] = models[0]
			// A user who has reached the newest model stays on it. An older one may have been tried just once.
			if p.runner.Lines.Newest(models[0]) != models[0] {
				m.inUse[use] = mostCommon(models[:min(len(models), lastFew)])
			}
		}
	}
	// Sessions on the newest model show that something else, such as a flag, beats an older pin.
	if shown := m.usual(); pin.Model != nil && shown != nil && shown != pin.Model && p.runner.Lines.Newest(shown) != shown {
		m.inUse[modelUse{line: m.usualLine}] = pin.Model
		m.leftBehind = shown
	}
	return m
}

// hasOwnModel reports whether the settings give a subagent a model, which may also be its main thread's.
func (p *planner) hasOwnModel(subagent *ledger.Thread) bool {
	return p.stackOf[subagent].HasOwnModel(p.ledger.Names.Name(subagent.Type))
}

// all returns the present models, the most capable line first.
func (m presentModels) all() []*cost.Model { return byLine(slices.Collect(maps.Values(m.inUse))) }

func byLine(models []*cost.Model) []*cost.Model {
	slices.SortFunc(models, func(a, b *cost.Model) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID)) })
	return slices.Compact(models)
}

func (m presentModels) useOf(t *ledger.Thread, model *cost.Model) modelUse {
	return modelUse{line: model.Line, isOwned: t.Kind == summary.Subagent && !m.inherits[t]}
}

// now returns the model that a thread would have today in place of a recorded one.
func (m presentModels) now(t *ledger.Thread, recorded *cost.Model) *cost.Model {
	return cmp.Or(m.inUse[m.useOf(t, recorded)], recorded)
}

// shown is now, but for a pin that no session has had yet.
func (m presentModels) shown(t *ledger.Thread, recorded *cost.Model) *cost.Model {
	if m.leftBehind != nil && m.useOf(t, recorded) == (modelUse{line: m.usualLine}) {
		return m.leftBehind
	}
	return m.now(t, recorded)
}

// usual returns the model that sessions start on, or nil.
func (m presentModels) usual() *cost.Model { return m.inUse[modelUse{line: m.usualLine}] }

// isDefault reports whether a thread had a model because that was the default.
func (m presentModels) isDefault(t *ledger.Thread, recorded *cost.Model) bool {
	return m.takesDefault[t] && recorded.Line == m.usualLine
}

// followDefault notes where each thread of a session got its model from.
func (m presentModels) followDefault(session *sessionThreads, hasOwnModel func(*ledger.Thread) bool) {
	ofMain := map[*cost.Model]bool{}
	for r := range session.mainRequests {
		ofMain[r.Price] = true
	}
	startsOnDefault := m.usualLine != 0 && session.startLine() == m.usualLine
	for _, t := range session.threads {
		for r := range t.OwnedRequests {
			m.inherits[t] = t.Kind == summary.Subagent && ofMain[r.Price] && !hasOwnModel(t)
			break
		}
		m.takesDefault[t] = startsOnDefault && (t.Kind == summary.MainThread || m.inherits[t])
	}
}

// lastModels returns the model that a session last used in each line.
func (m presentModels) lastModels(session *sessionThreads) map[modelUse]*cost.Model {
	models := map[modelUse]*cost.Model{}
	lastUse := map[modelUse]record.Instant{}
	for _, t := range session.threads {
		// latest is the last in time of a run of requests to one model. Only that needs a look-up.
		var latest *ledger.Billing
		endRun := func() {
			if latest == nil {
				return
			}
			if use := m.useOf(t, latest.Price); latest.At >= lastUse[use] {
				lastUse[use] = latest.At
				models[use] = latest.Price
			}
		}
		for r := range t.CountedRequests {
			switch {
			case lineOf(r) == 0:
			case latest == nil || r.Price != latest.Price:
				endRun()
				latest = r
			case r.At > latest.At:
				latest = r
			}
		}
		endRun()
	}
	return models
}

func lineOf(r *ledger.Billing) cost.Line {
	if r.Price == nil {
		return 0
	}
	return r.Price.Line
}

// mostCommon returns the value that a list has most often, or the first of several such.
func mostCommon[T comparable](values []T) T {
	times := map[T]int{}
	for _, value := range values {
		times[value]++
	}
	return slices.MaxFunc(values, func(a, b T) int { return cmp.Compare(times[a], times[b]) })
}

// recent returns the newest of the interactive sessions that have a main thread.
func recent(all []*sessionThreads) []*sessionThreads {
	var kept []*sessionThreads
	for _, session := range interactive(all) {
		if len(kept) >= recentSessions && session.last.Time().AddDate(0, 0, recentDays).Before(kept[0].last.Time()) {
			break
		}
		for range session.mainRequests {
			kept = append(kept, session)
			break
		}
	}
	return kept
}

func startLines(sessions []*sessionThreads) []cost.Line {
	var lines []cost.Line
	for _, session := range sessions {
		lines = append(lines, session.startLine())
	}
	return lines
}

// usualLine returns the line that can be made the default without moving the user to
// another, or zero. Two in three of the sessions have to have kept to it, with two in three
// of the requests, so that neither many short runs nor one long one decide. It also has to
// have most of the last few and one of the last two, for the user may just have changed the default.
func usualLine(sessions []*sessionThreads) cost.Line {
	if len(sessions) == 0 {
		return 0
	}
	starts := startLines(sessions)
	line := mostCommon(starts)
	var keptTo, requests, requestsOnLine int
	for i, session := range sessions {
		kept := starts[i] == line
		for r := range session.mainRequests {
			requests++
			if lineOf(r) == line {
				requestsOnLine++
			} else if lineOf(r) != 0 && lineOf(r).Rank() < line.Rank() {
				kept = false // A mode that plans on a more capable line would be lost.
			}
		}
		if kept {
			keptTo++
		}
	}
	twoInThree := func(part, whole int) bool { return 3*part >= 2*whole }
	isStillUsed := mostCommon(starts[:min(len(starts), lastFew)]) == line && slices.Contains(starts[:min(len(starts), 2)], line)
	if !twoInThree(keptTo, len(sessions)) || !twoInThree(requestsOnLine, requests) || !isStillUsed {
		return 0
	}
	return line
}
func (p *planner) basis() Basis {
	basis := Basis{
		Agent:        p.agent,
		Sessions:     int64(p.sample.Sessions()),
		Baseline:     summary.Dollars(p.baseline.Total()),
		Models:       []cost.Name{},
		Compactions:  p.runner.CompactionsMeasured(p.agent),
		Window:       p.places[0].compactsAt,
		TakesHook:    p.client.TakesHook(),
		ProjectOnly:  p.projectOnly,
		HasApps:      p.inApps != nil,
		SettingsRead: p.inForce != nil,
		UnusedSoFar:  p.unusedSoFar,
	}
	if p.byModel != nil {
		for m, isDirect := range p.byModel.isDirect {
			basis.HasOtherProviders = basis.HasOtherProviders || !isDirect && m != nil && p.client.WindowOf(m) != nil
		}
	}
	if p.inForce != nil {
		basis.Faults = p.inForce.Faults()
	}
	for _, u := range p.turnedOff.units {
		basis.TurnedOff = append(basis.TurnedOff, u.name)
	}
	for _, m := range p.modelsInUse() {
		basis.Models = append(basis.Models, cost.PublicName(m))
	}
	return basis
}

// modelsInUse returns the present models of all the places.
func (p *planner) modelsInUse() (models []*cost.Model) {
	for _, at := range p.places {
		models = append(models, at.models.all()...)
	}
	return byLine(models)
}

// fromBillToBaseline prices the work at each stage between the two, so that a report can
// say why they differ.
func (p *planner) fromBillToBaseline() summary.Baseline {
	today := func(model func(*ledger.Thread, *cost.Model) *cost.Model) summary.Dollars {
		reprice := func(t *ledger.Thread, terms ledger.Substitute) ledger.Substitute {
			return ledger.Substitute{Price: model(t, terms.Price), Tier: terms.Tier, Current: true}
		}
		return summary.Dollars(p.runner.Spending(p.threads, levers.Setup{Terms: []levers.Terms{reprice}}).Total())
	}
	stages := summary.Baseline{
		TodaysRates:   today(func(_ *ledger.Thread, recorded *cost.Model) *cost.Model { return recorded }),
		PresentModels: today(func(t *ledger.Thread, recorded *cost.Model) *cost.Model { return p.modelFor(setup{}, t, recorded) }),
		PresentSetup:  summary.Dollars(p.baseline.Total()),
	}
	for _, t := range p.threads {
		for r := range t.CountedRequests {
			stages.Recorded += summary.Dollars(r.Charge().Total())
		}
	}
	return stages
}
