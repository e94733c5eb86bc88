// Package findings picks out what stands out in a bill, and gives each finding its fix: a setting
// from the plan, or lines for the agent's instructions. It comes after the profile and the plan,
// and package report puts the findings into words.
//
// The lines that are made here can hold names, so they are only ever printed. What apply writes
// comes from package plan, which cannot import this one.
package findings

import (
	"cmp"
	"slices"

	"session-replay/categories"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Finding is a pattern in a bill that its owner can do something about.
type Finding struct {
	Rule Rule `json:"rule"`
	// ItemName is that of the first of the Items.
	profile.ItemName
	// Count and Cost are those of all the Items.
	Count int64           `json:"count" figure:"count"`
	Cost  summary.Dollars `json:"cost_usd"`
	// Items are those that it shows in. Of a habit they have only that habit's part.
	Items []profile.Item `json:"-"`
	// Skill is the one under which a habit mostly showed, if there is one.
	Skill string `json:"skill,omitzero"`
	// Mistake is why the calls of the first item failed, if they did.
	Mistake sessions.Mistake `json:"-"`
	// LongestContext is in requests, among the sessions that the profile describes.
	LongestContext int `json:"-" figure:"count"`
	// Fix is nil if nothing can be pasted that is true and saves more than it costs, or if
	// the user has a habit's lines already.
	*Fix
}

// Fix is something to paste: either Lines or Settings.
type Fix struct {
	Agent agents.ID `json:"agent"`
	// Net is the most that Lines save at the recorded prices, less what they cost to carry. For
	// the Settings of some Advice it is the plan's figure.
	Net summary.Dollars `json:"net_usd"`
	// Lines go into the instructions of InProject or, if that is empty, into the user's.
	Lines     []string           `json:"lines,omitzero"`
	InProject string             `json:"in_project,omitzero"`
	Settings  []sessions.Setting `json:"-"`
	// Advice is set if the plan has this fix, or a general form of it. IsStep is set if that is a step.
	Advice *plan.Advice `json:"-"`
	IsStep bool         `json:"-"`
	// FollowsSteps is set if the plan's figure rests on other steps, which come first.
	FollowsSteps bool `json:"-"`
	// IsShownAbove is set if an earlier finding has the same step.
	IsShownAbove bool `json:"-"`
	// HasNames is set if the Lines name items, which those that apply writes never do.
	HasNames bool `json:"-"`
}

// List has the findings that save most first, and then those without a fix.
type List []Finding

// WithoutCost returns the findings with every amount in percent of a bill.
func (l List) WithoutCost(bill summary.Dollars) List {
	shares := summary.AsShares(l, bill)
	for i, f := range shares {
		shares[i].Items = summary.AsShares(f.Items, bill) // They are in no JSON, so AsShares has passed them by.
	}
	return shares
}

// Input is what findings are made from. With a Profile alone they have no fixes.
type Input struct {
	Profile profile.Profile
	Surveys []plan.Survey
	Plan    plan.Plan
	// Kind, if set, keeps the items of one kind.
	Kind *categories.ItemKind
}

// Find returns all the findings.
func Find(in Input) List {
	found := List{}
	for _, survey := range in.Surveys {
		for _, waste := range survey.Habits {
			if f := in.ofHabit(survey, waste); in.keeps(f.Kind) && waste.Net >= smallestEasyShare*in.Profile.Total {
				found = append(found, f)
			}
		}
	}
	// A file that is read whole again and again needs no second finding.
	readWhole := map[profile.ItemName]bool{}
	for _, f := range found {
		for _, item := range f.Items {
			readWhole[nameOf(item)] = readWhole[nameOf(item)] || f.Rule == WholeReads
		}
	}
	items := slices.DeleteFunc(slices.Clone(in.Profile.Items), func(item profile.Item) bool {
		return !in.keeps(item.Kind) || readWhole[nameOf(item)] || item.Unused && !in.canTurnOff(item)
	})
	var ofItems []Finding
	for _, group := range in.byTrimStep(items) {
		ofItems = append(ofItems, applyRules(in.Profile, group)...)
	}
	for _, f := range ofItems {
		f.Fix = in.fixOf(f)
		// One step of the plan can be the fix of several findings. The first has its lines.
		isSameStep := func(g Finding) bool {
			return g.Fix != nil && g.IsStep && g.Agent == f.Agent && g.Advice.Lever == f.Advice.Lever
		}
		if f.Fix != nil && f.IsStep && slices.ContainsFunc(found, isSameStep) {
			f.IsShownAbove = true
		}
		found = append(found, f)
	}
	slices.SortStableFunc(found, func(a, b Finding) int { return cmp.Compare(b.saving(), a.saving()) })
	return found
}

func (in Input) keeps(kind categories.ItemKind) bool { return in.Kind == nil || kind == *in.Kind }

func (f Finding) saving() summary.Dollars {
	if f.Fix == nil {
		return 0
	}
	return f.Net
}

func nameOf(item profile.Item) profile.ItemName {
	return profile.ItemName{Kind: item.Kind, Name: item.Name, Project: item.Project}
}

// habitRules has the rule of each habit that instructions can change.
var habitRules = map[summary.Lever]Rule{
	summary.Polling:       Waiting,
	summary.BatchEdits:    LoneEdits,
	summary.FailedCalls:   FailedCalls,
	summary.ToolLoading:   ToolLoading,
	summary.NoisyCommands: NoisyCommands,
	summary.WholeReads:    WholeReads,
}

func (in Input) ofHabit(survey plan.Survey, w plan.Waste) Finding {
	f := Finding{Rule: habitRules[w.Lever], ItemName: w.Items[0].ItemName, Count: w.Count, Cost: w.Cost, Skill: w.Skill, Mistake: w.Items[0].Mistake}
	for _, item := range w.Items {
		f.Items = append(f.Items, profile.Item{Kind: item.Kind, Name: item.Name, Project: item.Project, Count: item.Count, Cost: item.Cost})
	}
	f.Fix = &Fix{Agent: w.Agent, Net: w.Net, Lines: plan.Texts(w.Instructions)}
	// The model cannot know how large a file is, or which tools it will need, so names say more.
	if named := namedHabitFix(f, survey, w.Items); named != nil && named.Net >= f.Net/2 {
		f.Fix = named
	}
	if advice, ok := largest(in.Plan.Habits, w.Lever, func(a plan.Advice) bool { return a.Agent == w.Agent }); ok {
		f.Advice = &advice
	}
	if w.IsInForce && !f.HasNames {
		f.Fix = nil
	}
	return f
}

// largest returns the advice on a lever that saves most, among any that passes a test.
func largest(all []plan.Advice, lever summary.Lever, test func(plan.Advice) bool) (best plan.Advice, ok bool) {
	for _, a := range all {
		if a.Lever == lever && test(a) && (!ok || *a.Net > *best.Net) {
			best = a
			ok = true
		}
	}
	return best, ok
}

// fixOf returns the fix of a finding about items, or nil.
func (in Input) fixOf(f Finding) *Fix {
	switch f.Rule {
	case FileReadWhole, FileReadOften, LargeOutput, FrequentCalls:
		return in.shorterResults(f)
	case LongContexts:
		return in.fromPlan(summary.CompactEarlier, nil)
	case MuchOutput:
		return in.fromPlan(summary.LowerEffort, nil)
	case SkillList:
		isSkill := func(u plan.UnusedCost) bool { return u.Kind == plan.UnusedSkill || u.Kind == plan.UnusedPlugin }
		return in.fromPlan(summary.TrimPrefix, func(a plan.Advice) bool { return slices.ContainsFunc(a.UnusedCosts, isSkill) })
	case UnusedServer, UnusedTool:
		step := in.fromPlan(summary.TrimPrefix, func(a plan.Advice) bool { return isAmong(a.Unused, a.Agent, f.Name) })
		if step == nil && f.Rule == UnusedServer {
			return in.withoutServers(f)
		}
		return step
	}
	return nil
}

// fromPlan returns the plan's settings for a lever, or nil. With a test, its advice has to pass that.
func (in Input) fromPlan(lever summary.Lever, test func(plan.Advice) bool) *Fix {
	fits := func(a plan.Advice) bool {
		return len(a.Edits) > 0 && (test == nil || test(a))
	}
	advice, isStep := largest(in.Plan.Steps, lever, fits)
	if !isStep {
		var isOption bool
		if advice, isOption = largest(in.Plan.Options, lever, fits); !isOption {
			return nil
		}
	}
	fix := &Fix{Agent: advice.Agent, Net: *advice.Net, Settings: advice.Settings(), Advice: &advice, IsStep: isStep}
	first := slices.IndexFunc(in.Plan.Steps, func(a plan.Advice) bool { return a.Agent == advice.Agent })
	fix.FollowsSteps = first >= 0 && in.Plan.Steps[first].Lever != lever
	return fix
}
