package report

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// fitPlan returns the input with as many options and habits as fit a screen beside the
// steps, and at least one of each.
func fitPlan(in input, style Style) input {
	const mostRows = 4
	for in.maxRows = mostRows; in.maxRows > 1; in.maxRows-- {
		if fitsScreen(sections, in, style) {
			break
		}
	}
	return in
}

func hasPlan(in input) bool    { return in.plan != nil && len(in.plan.Agents) > 0 }
func lacksPlan(in input) bool  { return !hasPlan(in) }
func hasOptions(in input) bool { return hasPlan(in) && len(in.plan.Options) > 0 }
func hasHabits(in input) bool  { return hasPlan(in) && len(in.plan.Habits) > 0 }
func hasSettings(in input) bool {
	return hasPlan(in) && slices.ContainsFunc(agents.All(), func(a agents.ID) bool { return len(in.settingsOf(a)) > 0 })
}

func noPlanSection(input) content {
	var c content
	c.addNote("No request has a price, so there is nothing to plan.")
	return c
}

// titled puts the agent before a title, if the plan is for more than one.
func (in input) titled(agent agents.ID, title string) string {
	if len(in.plan.Agents) == 1 {
		return title
	}
	return agent.Info().Title + ": " + lowerFirst(title)
}

// planMoney writes one of the summary's amounts in the unit of the plan, whose shares are of the baseline.
func (in input) planMoney(amount summary.Dollars) string {
	if !in.inDollars() {
		amount *= 100 / in.summary.Plan.Baseline
	}
	return in.money(amount)
}

// baselineSection says what the savings are taken from.
func baselineSection(in input) content {
	var c content
	c.addNote("Baseline: " + in.money(in.plan.Baseline) + ", " + baselineMeans + in.whyBaselineDiffers(in.planMoney))
	return c
}

// stepsSection lists the steps, and their sum.
func stepsSection(in input) content {
	var c content
	p := in.plan
	if len(p.Steps) == 0 {
		c.addNote(in.whyNoSteps())
		return c
	}
	c.columns = adviceColumns("Steps (modelled, after rework)", "Would save", p.Steps)
	savings := in.savingsThatAddUp(p.Steps, orZero(p.Net), false)
	for i, step := range p.Steps {
		how := stepInstruction(step, in.program)
		title := strconv.Itoa(i+1) + ". " + in.titled(step.Agent, how.Title)
		note := strings.TrimSpace(how.Detail + " Undo: " + how.Undo + ".")
		c.rows = append(c.rows, row{cells: []cell{textCell(title), savings[i], in.rangeCell(step.Estimate)}, note: note})
	}
	c.addRow(textCell(together(orZero(p.Net), p.Baseline)), savings[len(p.Steps)], in.rangeCell(p.Estimate))
	return c
}

// besideSection lists the largest of the options or the habits.
func (in input) besideSection(heading, saving string, all []plan.Advice, word func(plan.Advice) (title, note string)) content {
	var c content
	var shown []plan.Advice
	for i, a := range all {
		if i < in.maxRows || in.standsInForStep(a) {
			shown = append(shown, a)
		}
	}
	if len(all) > len(shown) {
		heading += "; " + strconv.Itoa(len(all)-len(shown)) + " more in --json"
	}
	c.columns = adviceColumns(heading+")", saving, all)
	for _, a := range shown {
		title, note := word(a)
		c.rows = append(c.rows, row{cells: in.estimateCells(in.titled(a.Agent, title), a.Estimate), note: note})
	}
	return c
}

// standsInForStep reports whether some advice is all that the plan says of an agent's model.
func (in input) standsInForStep(a plan.Advice) bool {
	return a.Lever == summary.NewerModel && !slices.ContainsFunc(in.plan.Steps, func(step plan.Advice) bool {
		return step.Lever == a.Lever && step.Agent == a.Agent
	})
}

func optionsSection(in input) content {
	c := in.besideSection("Options (trade quality or speed", "Would save", in.plan.Options, func(a plan.Advice) (string, string) {
		how := optionInstruction(a, in.program)
		if len(how.Settings) > 0 {
			how.Detail += " " + in.howToAdd(a.Agent, how.Settings)
		}
		return how.Title, strings.TrimSpace(how.Detail)
	})
	for i := range c.rows {
		option := in.plan.Options[i]
		lines := option.Agent.Settings().Lines(optionInstruction(option, in.program).Settings)
		c.rows[i].place = Printable(strings.Join(lines, " "))
	}
	return c
}

func habitsSection(in input) content {
	c := in.besideSection("Habits (alone, before the steps", "At most", in.plan.Habits, func(a plan.Advice) (string, string) {
		how := habitInstruction(a)
		if a.Worst == nil {
			return how.Title, how.Detail
		}
		example := "Worst: session " + Printable(a.Worst.Session)
		if at, err := time.Parse(time.RFC3339, a.Worst.At); err == nil {
			example += ", " + at.Format("2006-01-02 15:04")
		}
		return how.Title, example + "."
	})
	c.columns[len(c.columns)-1].hidden = true // A range would seem to contradict a ceiling.
	return c
}

// settingsOf returns the settings of an agent's steps.
func (in input) settingsOf(agent agents.ID) []sessions.Setting {
	var settings []sessions.Setting
	for _, step := range in.plan.Steps {
		if step.Agent == agent {
			settings = append(settings, stepInstruction(step, in.program).Settings...)
		}
	}
	return settings
}

// withSettingsFiles returns a plan that names the file of each agent's settings.
func withSettingsFiles(p *plan.Plan, homes map[agents.ID][]string) *plan.Plan {
	if p == nil {
		return nil
	}
	named := *p
	named.Agents = slices.Clone(p.Agents)
	for i, basis := range named.Agents {
		client := basis.Agent.Settings()
		named.Agents[i].SettingsFile = client.UsersFiles(homes[basis.Agent])
		if basis.ProjectOnly {
			named.Agents[i].SettingsFile = client.ProjectsFile
		}
	}
	return &named
}

// howToAdd says into which file some of an agent's settings go.
func (in input) howToAdd(agent agents.ID, settings []sessions.Setting) string {
	basis := in.plan.Agents[slices.IndexFunc(in.plan.Agents, func(b plan.Basis) bool { return b.Agent == agent })]
	file := Printable(basis.SettingsFile)
	if basis.ProjectOnly {
		file = "the project's " + file
	}
	return agent.Settings().HowToAdd(settings, file)
}

// pasteSection has the lines that switch the steps on.
func pasteSection(in input) content {
	var c content
	for _, agent := range agents.All() {
		client := agent.Settings()
		settings := in.settingsOf(agent)
		if len(settings) == 0 {
			continue
		}
		c.addNote(in.howToAdd(agent, settings))
		for _, line := range client.Lines(settings) {
			c.notes = append(c.notes, note{prefix: "  ", text: Printable(line), unwrapped: true})
		}
	}
	return c
}

// planLimitsSection says what a reader needs in order to follow the plan. The caveats have the rest.
func planLimitsSection(in input) content {
	var c content
	sentences := mainPlanLimits(in.plan)
	if hasSettings(in) {
		sentences = append(sentences, "Check it later with verify.")
	}
	if len(sentences) > 0 {
		c.addAside(strings.Join(sentences, " "))
	}
	return c
}

// planFieldsSection has the whole plan, for programs.
func planFieldsSection(in input) content {
	p := in.plan
	var c content
	c.fields = summary.JSONObject(struct {
		Baseline summary.Dollars `json:"baseline_usd"`
		summary.Estimate
	}{p.Baseline, p.Estimate}, p.Costs)
	c.fields.Add("steps", in.adviceObjects(p.Steps, func(a plan.Advice) instruction { return stepInstruction(a, in.program) }))
	c.fields.Add("options", in.adviceObjects(p.Options, func(a plan.Advice) instruction { return optionInstruction(a, in.program) }))
	c.fields.Add("habits", in.adviceObjects(p.Habits, habitInstruction))
	settings := map[agents.ID]json.RawMessage{}
	for _, agent := range agents.All() {
		settings[agent] = agent.Settings().JSON(in.settingsOf(agent))
	}
	c.fields.Add("settings", settings)
	agents := []summary.Object{}
	for _, basis := range p.Agents {
		agents = append(agents, summary.JSONObject(basis, p.Costs))
	}
	c.fields.Add("agents", agents)
	c.fields.Add("notes", planLimits(p))
	c.fields.Add("unpriced_requests", in.summary.UnpricedRequests)
	c.fields.Add("skipped", in.summary.Skipped)
	if in.summary.Synthetic {
		c.fields.Add("synthetic", true)
	}
	return c
}

func (in input) adviceObjects(all []plan.Advice, word func(plan.Advice) instruction) []summary.Object {
	objects := []summary.Object{}
	for _, a := range all {
		how := word(a)
		object := summary.JSONObject(a, in.plan.Costs)
		object.Add("title", how.Title)
		if how.Detail != "" {
			object.Add("detail", how.Detail)
		}
		if len(how.Settings) > 0 {
			object.Add("settings", a.Agent.Settings().JSON(how.Settings))
		}
		if how.Undo != "" {
			object.Add("undo", how.Undo)
		}
		objects = append(objects, object)
	}
	return objects
}
