package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"session-replay/categories"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// Setup is what the lines to paste depend on, apart from the plan.
type Setup struct {
	// Homes has the folders that a variable names for an agent's settings, if it does.
	Homes map[agents.ID][]string
}

// Plan returns the steps worth taking and the lines to paste, as text or JSON. Text has as many
// options and habits as fit a screen beside the steps, and at least one of each.
func Plan(s summary.Summary, p plan.Plan, setup Setup, o Options) Document {
	const mostRows = 4
	p = withSettingsFiles(shown(o, s, p), setup.Homes)
	s = o.Shown(s)
	a := advisor{plan: p, m: moneyOf(s)}
	brief := o
	brief.AllCaveats = false
	for a.brevity < withoutExtras && !fitsScreen(a.sections(s, brief, 1)) {
		a.brevity++
	}
	rows := mostRows
	for rows > 1 && !fitsScreen(a.sections(s, brief, rows)) {
		rows--
	}
	return Document{
		Sections: a.sections(s, o, rows),
		json:     func() summary.Object { return slices.Concat(a.fields(), closingFields(s, o)) },
	}
}

// withSettingsFiles returns a plan that names the file of each agent's settings.
func withSettingsFiles(p plan.Plan, homes map[agents.ID][]string) plan.Plan {
	p.Agents = slices.Clone(p.Agents)
	for i, basis := range p.Agents {
		client := basis.Agent.Settings()
		p.Agents[i].SettingsFile = client.UsersFiles(homes[basis.Agent])
		if basis.ProjectOnly && len(client.ProjectFiles) > 0 {
			p.Agents[i].SettingsFile = client.ProjectFiles[0].Path
		}
	}
	return p
}

// advisor words a plan.
type advisor struct {
	plan    plan.Plan
	m       money
	brevity brevity
}

// brevity is what a plan's text leaves out in order to fit a screen. Each level includes those
// before it. JSON has it all.
type brevity uint8

const (
	inFull brevity = iota
	// withoutApplysUndo does not say how to undo by hand what apply can take back, and
	// withoutPlainUndo nor what is undone by restoring a setting.
	withoutApplysUndo
	withoutPlainUndo
	// withoutExtras names fewer of the options and habits that have no row, and leaves to the
	// caveats why nothing is trimmed yet.
	withoutExtras
)

func (a advisor) showsUndo(step plan.Advice) bool {
	return a.brevity == inFull || !a.canApply(step) && (a.brevity == withoutApplysUndo || step.UpdatesClient)
}

// sections has at most some rows of options, and of habits.
func (a advisor) sections(s summary.Summary, o Options, rows int) []Section {
	if len(a.plan.Agents) == 0 {
		return framed(s, o, []Section{Paragraphs("No request has a price, so there is nothing to plan.")})
	}
	closing := caveats(s, o, planLimits(&a.plan))
	closing.Continues = !o.AllCaveats
	return []Section{
		opening(s),
		a.baseline(s),
		a.steps(s),
		a.options(rows),
		a.habits(rows),
		a.linesToPaste(),
		a.heldBack(),
		a.faults(),
		a.limits(),
		when(o.AllCaveats, modelCheck(s)),
		closing,
		missingPaths(o.MissingPaths),
	}
}

// titled puts the agent before a title, if the plan is for more than one.
func (a advisor) titled(agent agents.ID, title string) string {
	if len(a.plan.Agents) == 1 {
		return title
	}
	return withAgent(agent, title)
}

// baseline says what the savings are taken from.
func (a advisor) baseline(s summary.Summary) Section {
	// The summary's shares are of the bill, and the plan's of the baseline.
	inPlansUnit := func(amount summary.Dollars) string {
		if !a.m.inDollars() {
			amount *= 100 / s.Plan.Baseline
		}
		return a.m.text(amount)
	}
	text := describeBaseline(a.m, a.plan.Baseline)
	if !a.m.inDollars() {
		text = "Savings are shares of what the same work would cost" + onPresentSetup
	}
	c := Paragraphs(text + whyBaselineDiffers(s, inPlansUnit))
	c.Continues = true
	return c
}

// steps lists the steps, and their sum.
func (a advisor) steps(s summary.Summary) Section {
	p := a.plan
	if len(p.Steps) == 0 {
		if !a.heldBack().isEmpty() {
			return Paragraphs("What would pay is overridden by other settings: see \"Not counted\" below.")
		}
		if slices.ContainsFunc(p.Agents, func(b plan.Basis) bool { return b.HasOtherProviders }) {
			return Paragraphs(whyNoSteps(s, ", of those that could be tried"))
		}
		return Paragraphs(whyNoSteps(s, ": leave them as they are"))
	}
	c := adviceTable("Steps (modelled)", "Would save", p.Steps)
	savings := savingsThatAddUp(a.m, p.Steps, orZero(p.Net), false)
	for i, step := range p.Steps {
		how := stepInstruction(step)
		added := c.addRow(textCell(strconv.Itoa(i+1)+". "+a.titled(step.Agent, how.Title)), savings[i], a.m.rangeCell(step.Estimate))
		how.Detail += unusedWithCosts(step, a.m)
		if how.Undo != "" && a.showsUndo(step) {
			how.Detail += " Undo: " + how.Undo + "."
		}
		added.note = strings.TrimSpace(how.Detail)
	}
	c.hasTotal = true
	c.addRow(together(a.m, orZero(p.Net), p.Baseline), savings[len(p.Steps)], a.m.rangeCell(p.Estimate)).note = describeWeeklyShares(p.WeeklyLimit)
	return c
}

// largest lists the first few of the options or the habits, and any that is all that the plan says
// of an agent's model. Word returns a title, and a row with what stands under it.
func (a advisor) largest(heading, saving string, all []plan.Advice, rows int, word func(plan.Advice) (string, row)) Section {
	c := adviceTable(heading, saving, all)
	var others []plan.Advice
	for i, advice := range all {
		isStep := func(step plan.Advice) bool { return step.Lever == advice.Lever && step.Agent == advice.Agent }
		if i < rows || advice.Lever == summary.NewerModel && !slices.ContainsFunc(a.plan.Steps, isStep) {
			title, r := word(advice)
			r.cells = []cell{textCell(a.titled(advice.Agent, title)), a.m.savingCell(orZero(advice.Net)), a.m.rangeCell(advice.Estimate)}
			c.rows = append(c.rows, r)
		} else if a.canApply(advice) {
			others = append(others, advice)
		}
	}
	if len(others) > 0 {
		c.AddNote("More for `apply --with`: " + a.leversWithSavings(others) + ".")
	}
	if more := len(all) - len(c.rows); more > 0 {
		c.headings[0] = strings.TrimSuffix(heading, ")") + "; " + strconv.Itoa(more) + " more in --json)"
	}
	return when(len(all) > 0, c)
}

// leversWithSavings names each lever once, with what it saves for all the agents.
func (a advisor) leversWithSavings(all []plan.Advice) string {
	sums := map[summary.Lever]summary.Dollars{}
	for _, advice := range all {
		sums[advice.Lever] += orZero(advice.Net)
	}
	levers := sortedKeys(sums)
	slices.SortStableFunc(levers, func(x, y summary.Lever) int { return cmp.Compare(sums[y], sums[x]) })
	if a.brevity >= withoutExtras {
		levers = first(levers, 2) // They fit one line.
	}
	var named []string
	for _, lever := range levers {
		named = append(named, lever.String()+" "+a.m.text(sums[lever]))
	}
	return strings.Join(named, ", ")
}

func (a advisor) options(rows int) Section {
	c := a.largest("Options (trade quality or speed)", "Would save", a.plan.Options, rows, func(option plan.Advice) (string, row) {
		how := optionInstruction(option)
		var lines string
		for _, f := range byFile(option.Edits) {
			if len(f.settings) > 0 && !a.canApply(option) {
				sentence, own := a.howToAdd(option.Agent, f)
				how.Detail += " " + sentence
				for _, line := range own {
					lines += Printable(line) + "\n"
				}
			}
		}
		how.Detail += a.howToApply(option)
		return how.Title, row{note: strings.TrimSpace(how.Detail), place: lines}
	})
	if a.brevity >= withoutExtras {
		c.notes = nil
	}
	return c
}

func (a advisor) habits(rows int) Section {
	c := a.largest("Habits (each priced alone)", "At most", a.plan.Habits, rows, func(habit plan.Advice) (string, row) {
		how := habitInstruction(habit)
		if habit.Worst == nil {
			return how.Title, row{note: how.Detail}
		}
		example := "Worst: session " + habit.Worst.Session
		if habit.Worst.At != "" {
			example += ", " + reformat(habit.Worst.At, minuteLayout)
		}
		if habit.Mostly != nil {
			example = "Mostly " + strings.TrimPrefix(habit.Mostly.Name, categories.ServerPrefix) + ". " + example
		}
		fix := cmp.Or(a.howToApply(habit), only(len(habit.Instructions) > 0, " `top` has the lines to paste."))
		return how.Title, row{note: Printable(example) + "." + fix}
	})
	c.table = c.without(rangeHeading) // A range would seem to contradict "at most".
	return c
}

// limits says what a reader needs in order to follow the plan. The caveats have the rest, and follow
// it without an empty line, so it has a note even if that is empty.
func (a advisor) limits() Section {
	sentences := phrases(mainPlanLimits(&a.plan))
	if a.brevity >= withoutExtras {
		sentences = slices.DeleteFunc(sentences, func(s string) bool { return slices.Contains(historyNeeded(&a.plan), s) })
	}
	if slices.ContainsFunc(a.plan.Steps, a.canApply) {
		sentences = append(sentences, "`session-replay apply` writes or undoes these.")
	}
	sentences.addIf(!a.linesToPaste().isEmpty(), "Check it later with verify.")
	return Paragraphs(strings.Join(sentences, " "))
}

// fields has the whole plan, for programs.
func (a advisor) fields() summary.Object {
	p := a.plan
	fields := summary.JSONObject(struct {
		Baseline summary.Dollars `json:"baseline_usd"`
		summary.Estimate
		WeeklyLimit []profile.WeeklyShare `json:"weekly_limit,omitzero"`
	}{p.Baseline, p.Estimate, p.WeeklyLimit}, p.Costs)
	fields.Add("steps", a.objects(p.Steps, stepInstruction))
	fields.Add("options", a.objects(p.Options, optionInstruction))
	fields.Add("habits", a.objects(p.Habits, habitInstruction))
	usual := map[agents.ID]json.RawMessage{}
	others := []summary.Object{}
	for _, agent := range agents.All() {
		usual[agent] = agent.Settings().Syntax.JSON(byFile(a.editsOf(agent))[0].settings)
		others = append(others, otherFiles(agent, a.editsOf(agent))...)
	}
	fields.Add("settings", usual)
	fields.Add("other_files", others)
	bases := []summary.Object{}
	for _, basis := range p.Agents {
		held := basis.HeldBack
		basis.HeldBack = nil
		object := summary.JSONObject(basis, p.Costs)
		if held != nil {
			object.Add("held_back", slices.Concat(summary.JSONObject(*held, p.Costs), member("files", otherFiles(basis.Agent, held.Edits))))
		}
		bases = append(bases, object)
	}
	fields.Add("agents", bases)
	notes := phrases(planLimits(&p))
	notes.addIf(len(p.WeeklyLimit) > 0, describeWeeklyShares(p.WeeklyLimit))
	fields.Add("notes", notes)
	return fields
}

func (a advisor) objects(all []plan.Advice, word func(plan.Advice) instruction) []summary.Object {
	objects := []summary.Object{}
	for _, advice := range all {
		how := word(advice)
		object := summary.JSONObject(advice, a.plan.Costs)
		object.Add("title", how.Title)
		if how.Detail != "" {
			object.Add("detail", how.Detail)
		}
		if usual := byFile(advice.Edits)[0].settings; len(usual) > 0 {
			object.Add("settings", advice.Agent.Settings().Syntax.JSON(usual))
		}
		if others := otherFiles(advice.Agent, advice.Edits); len(others) > 0 {
			object.Add("other_files", others)
		}
		if how.Undo != "" {
			object.Add("undo", how.Undo)
		}
		objects = append(objects, object)
	}
	return objects
}
