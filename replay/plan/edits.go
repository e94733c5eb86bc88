package plan

import (
	"slices"
	"time"

	"session-replay/cost"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/settings"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// reach says which changes a plan may count on.
type reach uint8

const (
	// byUser is what the plan tells the user to do: edit their own files, or the file of the one
	// project that they asked about, and update the client.
	byUser reach = iota
	// byApply is the user's own files alone.
	byApply
	// byAnyone also has managed and shared files, variables, and the switches that block a setting.
	byAnyone
)

// allows reports whether the plan can count on some settings in a project.
func (p *planner) allows(stack *settings.Stack, all ...sessions.Setting) bool {
	if stack == p.inApps || slices.ContainsFunc(all, sessions.Setting.IsLacking) {
		return false
	}
	isHeldBack := p.reach != byAnyone && slices.ContainsFunc(all, func(s sessions.Setting) bool {
		edit, isNeeded := stack.EditFor(s)
		isFree := edit.Owner == settings.User || edit.IsUsual && p.reach == byUser
		return stack.Blocker(s).Key != nil || isNeeded && !isFree
	})
	p.isHeldBack = p.isHeldBack || isHeldBack
	return !isHeldBack
}

// addEdits adds what has to be written in one project for some settings to count. It reports
// whether that is anything.
func (a *Advice) addEdits(stack *settings.Stack, all ...sessions.Setting) (isNeeded bool) {
	for _, s := range all {
		if blocker := stack.Blocker(s); blocker.Key != nil {
			a.Edits = addOnce(a.Edits, settings.Edit{Place: blocker.Place, Setting: sessions.Setting{Key: blocker.Key}})
			isNeeded = true
		}
		if edit, isMissing := stack.EditFor(s); isMissing {
			a.Edits = addOnce(a.Edits, edit)
			isNeeded = true
		}
	}
	return isNeeded
}

func addOnce(edits []settings.Edit, edit settings.Edit) []settings.Edit {
	isSame := func(other settings.Edit) bool {
		return other.Place == edit.Place && slices.Equal(other.Key, edit.Key) && slices.Equal(other.Value, edit.Value)
	}
	if slices.ContainsFunc(edits, isSame) {
		return edits
	}
	return append(edits, edit)
}

// addEditsOf adds those of a move. Last is the setup after all the steps.
func (p *planner) addEditsOf(a *Advice, m move, last setup) {
	for _, at := range p.places {
		if at.with(m.from) == at.with(m.to) {
			continue
		}
		for _, stack := range at.stacks {
			a.addEdits(stack, p.settingsOfMove(m, at, stack, at.with(last))...)
		}
	}
}

// settingsOfMove returns the settings that make a move in one project. Last is the setup that it ends with.
func (p *planner) settingsOfMove(m move, at *place, stack *settings.Stack, last setup) (all []sessions.Setting) {
	models := at.models.all()
	if last.newer {
		models = append(models, p.runner.Lines.Newest(at.models.usual()))
	}
	switch m.lever {
	case summary.NewerModel:
		newest := models[len(models)-1]
		if !at.updatesClient {
			all = p.modelSettings(stack, newest)
		}
		if at.needsTier(newest, p.client) {
			all = append(all, p.client.StandardTier())
		}
		if last.window > 0 && last.window == at.windowToKeep { // Otherwise a later step sets a smaller one.
			all = append(all, stack.Window(last.window, newest))
		}
	case summary.TrimPrefix:
		all = p.unusedSettings(stack)
	case summary.CompactEarlier:
		all = p.windowSettings(stack, m.to.window, models)
	case summary.TTL5m, summary.TTL1h:
		all = append(all, p.lifetimeSetting(m.kind)(lifetimeOf[m.lever]))
	case summary.OutputCap:
		all = append(all, p.client.OutputCap(p.runner.OutputCap))
	case summary.Compress:
		all = append(all, p.client.Hook(p.program, "hook"))
	}
	return all
}

// clientKnows reports whether the client can be trusted to take a model.
func (p *planner) clientKnows(m *cost.Model) bool {
	if !p.client.RejectsUnknownModels {
		return true
	}
	return anyRequest([]*sessionThreads{{threads: p.threads}}, func(r *ledger.Billing) bool { return r.Price == m && !r.ThirdParty })
}

// modelSettings returns the settings that make a model the default.
func (p *planner) modelSettings(stack *settings.Stack, m *cost.Model) []sessions.Setting {
	return append(p.client.Provider(m), stack.Model(m, p.ledger.Prices))
}

// needsTier reports whether the client would move the user off the standard tier on some model.
func (at *place) needsTier(m *cost.Model, client *sessions.Settings) bool {
	return client.DefaultsToPremium(m) && !at.paysPremium && !at.setsTier
}

// windowSettings makes each of some models compact at one size. Each may have a key of its own.
func (p *planner) windowSettings(stack *settings.Stack, tokens int, models []*cost.Model) (all []sessions.Setting) {
	if len(models) == 0 {
		return []sessions.Setting{stack.Window(tokens, nil)}
	}
	for _, m := range models {
		if s := stack.Window(tokens, m); p.byModel == nil || p.byModel.isDirect[m] && !s.IsLacking() {
			all = append(all, s)
		}
	}
	return all
}

func (p *planner) lifetimeSetting(kind summary.ThreadKind) func(time.Duration) sessions.Setting {
	if kind == summary.Subagent {
		return p.client.SubagentLifetime
	}
	return p.client.Lifetime
}

// settingsOfOption returns the settings that switch an option on in one project. It reports
// false if the option is not for that project.
func (p *planner) settingsOfOption(a Advice, at *place, stack *settings.Stack) (all []sessions.Setting, applies bool) {
	model, _ := p.ledger.Prices.Lookup(a.Model.String())
	switch a.Lever {
	case summary.NoMemory:
		all = append(all, p.client.TurnOff(p.client.Trimming.Memory))
	case summary.NoGitInstructions:
		all = append(all, p.client.TurnOff(p.client.Trimming.Git))
	case summary.SubagentModel:
		all = p.client.SubagentModel(a.Model)
	case summary.CheaperLine:
		all = p.modelSettings(stack, model)
		if a.Window > 0 {
			all = append(all, stack.Window(a.Window, model))
		}
		if at.pin != p.places[0].pin {
			return nil, false
		}
	case summary.LowerEffort:
		setting := p.client.Effort(model, a.Effort)
		found := stack.Winner(setting)
		level := sessions.EffortNamed(found.Text())
		isLower := level.IsLevel() && level < a.Effort && !setting.IsRival(found.Key)
		return []sessions.Setting{setting}, !isLower
	case summary.StandardTier:
		if p.client.SetsTier() {
			all = append(all, p.client.StandardTier())
		}
	case summary.Compress:
		setting := p.client.Hook(p.program, "hook", "--cut")
		hook := stack.Hook(p.program)
		if hook != nil {
			setting.InPlaceOf = hook.Entry
		}
		return []sessions.Setting{setting}, hook == nil || hook.Entry != nil && !hook.Cuts
	}
	if a.StandardTier {
		all = append(all, p.client.StandardTier())
	}
	return all, true
}

// placeOption gives an option its edits, and returns a test for the threads that they change.
// An option without settings is the user's to switch on, anywhere.
func (p *planner) placeOption(a *Advice) func(*ledger.Thread) bool {
	reaches := map[*settings.Stack]bool{}
	for _, at := range p.places {
		for _, stack := range at.stacks {
			all, applies := p.settingsOfOption(*a, at, stack)
			reaches[stack] = applies && p.allows(stack, all...) && (a.addEdits(stack, all...) || len(all) == 0)
		}
	}
	return func(t *ledger.Thread) bool { return reaches[p.stackOf[t]] }
}

// HeldBack is the steps that one agent's plan leaves out, because something overrides them that
// is not the user's own file. It is modelled.
type HeldBack struct {
	// Net is how much more the plan would save with them.
	Net summary.Dollars `json:"net_usd"`
	// Edits are in managed or shared files or in the shell, or are the switches that block a step.
	Edits []settings.Edit `json:"-"`
}

// heldBack plans once more, as if everything could be changed. It returns nil if that adds nothing.
func (p *planner) heldBack(chosen setup) *HeldBack {
	if p.inForce == nil || !p.isHeldBack {
		return nil
	}
	free := newPlanner(p.Replays, p.agent, byAnyone, p.inForce)
	best, steps := free.choose()
	saved := func(p *planner, s setup) float64 { return p.baseline.Total() - p.spent(s).Total() }
	held := &HeldBack{Net: summary.Dollars(saved(free, best) - saved(p, chosen))}
	for _, s := range steps {
		for _, edit := range s.Edits {
			if edit.Blocks() || edit.Owner != settings.User && !edit.IsUsual {
				held.Edits = addOnce(held.Edits, edit)
			}
		}
	}
	if len(held.Edits) == 0 || float64(held.Net) < smallestAdvice*p.yardstick {
		return nil
	}
	return held
}
