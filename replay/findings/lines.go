package findings

import (
	"regexp"
	"slices"
	"strings"

	"session-replay/categories"
	"session-replay/categories/mask"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// mostNames is how many items one line names.
const mostNames = 5

// A name is data that a model will read among its instructions. These admit nothing that could end
// its quotes, make a sentence, or start an import or a link.
var (
	plainName    = regexp.MustCompile(`^(?:[A-Za-z]:/)?[\w./~][\w./+-]{0,99}$`)
	plainCommand = regexp.MustCompile(`^\w[\w.+-]{0,47}(?: \w[\w-]{0,31})?$`)
)

// canName reports whether an item's name may stand in a line.
func canName(item profile.ItemName) bool {
	if mask.IsMasked(item.Name) || mask.EndsInPseudonym(item.Name) {
		return false
	}
	if item.Kind == categories.CommandItem {
		return plainCommand.MatchString(item.Name)
	}
	return plainName.MatchString(item.Name)
}

// namedFix returns one line about the first few items, or nil if that would not earn its place.
// The items have the largest saving first. Word is given their names as a list.
func namedFix(survey plan.Survey, items []plan.WastedItem, word func(names string) string) *Fix {
	fix := &Fix{Agent: survey.Agent, HasNames: true}
	var names []string
	var saving summary.Dollars
	for _, item := range items {
		if len(names) == 0 {
			fix.InProject = item.Project
		}
		if len(names) == mostNames || item.Project != fix.InProject || !canName(item.ItemName) {
			continue
		}
		more := append(slices.Clone(names), "`"+item.Name+"`")
		line := word(strings.Join(more, ", "))
		// The first name has to pay for the whole line only together with the others.
		if net := saving + item.Saving - survey.Carrying(line, fix.InProject); len(names) == 0 || net > fix.Net {
			names = more
			saving += item.Saving
			fix.Lines = []string{line}
			fix.Net = net
		}
	}
	if fix.Net <= 0 {
		return nil
	}
	return fix
}

func searchFirst(names string) string {
	return "Do not read these files whole, but search them and read the lines that you need: " + names + "."
}

// namedHabitFix returns a line with names against a habit, if there is one to give.
func namedHabitFix(f Finding, survey plan.Survey, items []plan.WastedItem) *Fix {
	switch {
	case f.Rule == WholeReads:
		return namedFix(survey, items, searchFirst)
	case f.Rule == FailedCalls && f.Mistake == sessions.TooLarge:
		isOther := func(item plan.WastedItem) bool { return item.Mistake != f.Mistake || item.Kind != categories.FileItem }
		return namedFix(survey, slices.DeleteFunc(slices.Clone(items), isOther), searchFirst)
	case f.Rule == ToolLoading:
		return namedFix(survey, withToolNames(items), func(names string) string {
			return "If a task may need these tools, load them with " + survey.Agent.Info().Instructions.ToolSearch + " in your first response: " + names + "."
		})
	}
	return nil
}

// withToolNames returns some schemas under the names that the model knows.
func withToolNames(items []plan.WastedItem) []plan.WastedItem {
	items = slices.Clone(items)
	for i := range items {
		items[i].Name = toolName(items[i].Name)
	}
	return items
}

// shorterResults returns the line that saves most on the long results of a finding's items, or nil.
func (in Input) shorterResults(f Finding) (best *Fix) {
	isNamed := map[profile.ItemName]bool{}
	for _, item := range f.Items {
		isNamed[nameOf(item)] = true
	}
	for _, survey := range in.Surveys {
		startsAgent := func(item profile.ItemName) bool {
			return item.Kind == categories.ToolItem && survey.Agent.Info().Tools[item.Name] == sessions.AgentTool
		}
		items := slices.DeleteFunc(slices.Clone(survey.LongResults), func(item plan.WastedItem) bool {
			return !isNamed[item.ItemName] || item.Kind != f.Kind || startsAgent(item.ItemName) != startsAgent(f.ItemName)
		})
		fix := namedFix(survey, items, func(names string) string {
			switch {
			case f.Kind == categories.FileItem:
				return "In these files, search for what you need and read about 100 lines around it: " + names + "."
			case f.Kind == categories.CommandItem:
				return "Keep the output of these commands under 100 lines. Narrow the command, or save the output and search it: " + names + "."
			case startsAgent(f.ItemName):
				return "Tell each subagent to answer in under 600 words."
			}
			return "Ask these tools for no more than 100 lines at a time: " + names + "."
		})
		if fix != nil && (best == nil || fix.Net > best.Net) {
			best = fix
		}
	}
	if best == nil || best.Net < smallestEasyShare*in.Profile.Total {
		return nil
	}
	return best
}
