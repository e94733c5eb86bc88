package report

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"session-replay/replay/internal/clients"
	"session-replay/replay/internal/jsonobject"
	"session-replay/replay/internal/layout"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/quantity"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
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
	return hasPlan(in) && slices.ContainsFunc(sessions.Agents(), func(a sessions.Agent) bool { return len(in.settingsOf(a)) > 0 })
}

func noPlanSection(input) content {
	var c content
	c.addNote("No request has a price, so there is nothing to plan.")
	return c
}

// titled puts the agent before a title, if the plan is for more than one.
func (in input) titled(agent sessions.Agent, title string) string {
	if len(in.plan.Agents) == 1 {
		return title
	}
	return agent.Traits().Title + ": " + lowerFirst(title)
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
	plan := in.plan
	if len(plan.Steps) == 0 {
		c.addNote(in.whyNoSteps())
		return c
	}
	c.columns = adviceColumns("Steps (modelled, after rework)", "Would save", plan.Steps)
	savings := in.savingsThatAddUp(plan.Steps, orZero(plan.Net), false)
	for i, step := range plan.Steps {
		how := levers.StepInstruction(step, in.program)
		title := strconv.Itoa(i+1) + ". " + in.titled(step.Agent, how.Title)
		note := strings.TrimSpace(how.Detail + " Undo: " + how.Undo + ".")
		c.rows = append(c.rows, row{cells: []cell{textCell(title), savings[i], in.rangeCell(step.Estimate)}, note: note})
	}
	c.addRow(textCell(together(orZero(plan.Net), plan.Baseline)), savings[len(plan.Steps)], in.rangeCell(plan.Estimate))
	return c
}

// besideSection lists the largest of the options or the habits.
func (in input) besideSection(heading, saving string, all []profile.Advice, word func(profile.Advice) (title, note string)) content {
	var c content
	var shown []profile.Advice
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
func (in input) standsInForStep(a profile.Advice) bool {
	return a.Lever == summary.NewerModel && !slices.ContainsFunc(in.plan.Steps, func(step profile.Advice) bool {
		return step.Lever == a.Lever && step.Agent == a.Agent
	})
}

func optionsSection(in input) content {
	c := in.besideSection("Options (trade quality or speed", "Would save", in.plan.Options, func(a profile.Advice) (string, string) {
		how := levers.OptionInstruction(a, in.program)
		if len(how.Settings) > 0 {
			how.Detail += " " + in.howToAdd(a.Agent, how.Settings)
		}
		return how.Title, strings.TrimSpace(how.Detail)
	})
	for i := range c.rows {
		option := in.plan.Options[i]
		lines := clients.Of(option.Agent).Lines(levers.OptionInstruction(option, in.program).Settings)
		c.rows[i].place = layout.Printable(strings.Join(lines, " "))
	}
	return c
}

func habitsSection(in input) content {
	c := in.besideSection("Habits (alone, before the steps", "At most", in.plan.Habits, func(a profile.Advice) (string, string) {
		how := levers.HabitInstruction(a)
		if a.Worst == nil {
			return how.Title, how.Detail
		}
		example := "Worst: session " + layout.Printable(a.Worst.Session)
		if at, err := time.Parse(time.RFC3339, a.Worst.At); err == nil {
			example += ", " + at.Format("2006-01-02 15:04")
		}
		return how.Title, example + "."
	})
	c.columns[len(c.columns)-1].hidden = true // A range would seem to contradict a ceiling.
	return c
}

// settingsOf returns the settings of an agent's steps.
func (in input) settingsOf(agent sessions.Agent) []clients.Setting {
	var settings []clients.Setting
	for _, step := range in.plan.Steps {
		if step.Agent == agent {
			settings = append(settings, levers.StepInstruction(step, in.program).Settings...)
		}
	}
	return settings
}

// withSettingsFiles returns a plan that names the file of each agent's settings.
func withSettingsFiles(plan *profile.Plan, homes map[sessions.Agent][]string) *profile.Plan {
	if plan == nil {
		return nil
	}
	named := *plan
	named.Agents = slices.Clone(plan.Agents)
	for i, basis := range named.Agents {
		client := clients.Of(basis.Agent)
		named.Agents[i].SettingsFile = client.UsersFiles(homes[basis.Agent])
		if basis.ProjectOnly {
			named.Agents[i].SettingsFile = client.ProjectsFile
		}
	}
	return &named
}

// howToAdd says into which file some of an agent's settings go.
func (in input) howToAdd(agent sessions.Agent, settings []clients.Setting) string {
	basis := in.plan.Agents[slices.IndexFunc(in.plan.Agents, func(b profile.Basis) bool { return b.Agent == agent })]
	file := layout.Printable(basis.SettingsFile)
	if basis.ProjectOnly {
		file = "the project's " + file
	}
	return clients.Of(agent).HowToAdd(settings, file)
}

// pasteSection has the lines that switch the steps on.
func pasteSection(in input) content {
	var c content
	for _, agent := range sessions.Agents() {
		client := clients.Of(agent)
		settings := in.settingsOf(agent)
		if len(settings) == 0 {
			continue
		}
		c.addNote(in.howToAdd(agent, settings))
		for _, line := range client.Lines(settings) {
			c.notes = append(c.notes, note{prefix: "  ", text: layout.Printable(line), unwrapped: true})
		}
	}
	return c
}

// planLimitsSection says what a reader needs in order to follow the plan. The caveats have the rest.
func planLimitsSection(in input) content {
	var c content
	sentences := levers.MainLimits(in.plan)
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
	plan := in.plan
	var c content
	c.fields = quantity.JSONObject(struct {
		Baseline summary.Dollars `json:"baseline_usd"`
		summary.Estimate
	}{plan.Baseline, plan.Estimate}, plan.Costs)
	c.fields.Add("steps", in.adviceObjects(plan.Steps, func(a profile.Advice) levers.Instruction { return levers.StepInstruction(a, in.program) }))
	c.fields.Add("options", in.adviceObjects(plan.Options, func(a profile.Advice) levers.Instruction { return levers.OptionInstruction(a, in.program) }))
	c.fields.Add("habits", in.adviceObjects(plan.Habits, levers.HabitInstruction))
	settings := map[sessions.Agent]json.RawMessage{}
	for _, agent := range sessions.Agents() {
		settings[agent] = clients.Of(agent).JSON(in.settingsOf(agent))
	}
	c.fields.Add("settings", settings)
	agents := []jsonobject.Object{}
	for _, basis := range plan.Agents {
		agents = append(agents, quantity.JSONObject(basis, plan.Costs))
	}
	c.fields.Add("agents", agents)
	c.fields.Add("notes", levers.Limits(plan))
	c.fields.Add("unpriced_requests", in.summary.UnpricedRequests)
	c.fields.Add("skipped", in.summary.Skipped)
	if in.summary.Synthetic {
		c.fields.Add("synthetic", true)
	}
	return c
}

func (in input) adviceObjects(all []profile.Advice, word func(profile.Advice) levers.Instruction) []jsonobject.Object {
	objects := []jsonobject.Object{}
	for _, a := range all {
		how := word(a)
		object := quantity.JSONObject(a, in.plan.Costs)
		object.Add("title", how.Title)
		if how.Detail != "" {
			object.Add("detail", how.Detail)
		}
		if len(how.Settings) > 0 {
			object.Add("settings", clients.Of(a.Agent).JSON(how.Settings))
		}
		if how.Undo != "" {
			object.Add("undo", how.Undo)
		}
		objects = append(objects, object)
	}
	return objects
}
