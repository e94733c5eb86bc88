package plan

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/levers"
	"session-replay/replay/internal/record"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Waste is what one habit of an agent's costs, and which items it shows in.
type Waste struct {
	Lever summary.Lever
	Agent agents.ID
	// Count is how often it showed, and Cost what those requests or results cost.
	Count int64
	Cost  summary.Dollars
	// Items has the largest Saving first.
	Items []WastedItem
	// Skill is the one under which most of the Cost arose, if there is one.
	Skill string
	// Instructions are the lines that earn their place. Net is the most that they save, less
	// what they cost to carry.
	Instructions []Instruction
	Net          summary.Dollars
	// IsInForce is set if the user's own file has the lines already.
	IsInForce bool
}

// WastedItem is one item's part of a Waste.
type WastedItem struct {
	profile.ItemName
	// Mistake is why its calls failed, if they did.
	Mistake sessions.Mistake
	Count   int64
	// Saving is the most that could be spared of Cost.
	Cost, Saving summary.Dollars
}

// Survey is the waste of one agent.
type Survey struct {
	Agent  agents.ID
	Habits []Waste
	// LongResults has, as each Saving, what an item's results cost beyond about 100 lines each.
	LongResults []WastedItem
	// PerByte is what a byte of instructions costs, by project. Under no name it has all of them.
	PerByte map[string]summary.Dollars
}

// Carrying returns what a line would cost in one project's instructions or, with no project, in the user's.
func (s Survey) Carrying(line, project string) summary.Dollars {
	return s.PerByte[project] * summary.Dollars(bytesOf(line))
}

// bytesOf returns the size of some lines as entries of a list.
func bytesOf(lines ...string) (size int) {
	for _, line := range lines {
		size += len("- ") + len(line) + len("\n")
	}
	return size
}

// instructable has the habits that are the agent's own, so that instructions can change them.
var instructable = []summary.Lever{
	summary.Polling, summary.BatchEdits, summary.FailedCalls, summary.ToolLoading, summary.NoisyCommands, summary.WholeReads,
}

// Surveys returns the waste of each agent that has a bill, at the recorded prices.
func (r *Replays) Surveys() (all []Survey) {
	for _, agent := range slices.Sorted(maps.Keys(r.runner.Samples())) {
		threads := slices.DeleteFunc(slices.Clone(r.runner.Ledger.Threads), func(t *ledger.Thread) bool { return t.Agent != agent })
		s, _ := r.survey(agent, r.runner.Survey(threads, nil))
		all = append(all, s)
	}
	return all
}

// survey names an agent's waste. It also returns what the instructions against each habit save.
func (r *Replays) survey(agent agents.ID, found *levers.Survey) (Survey, map[summary.Lever]levers.Outcome) {
	s := Survey{Agent: agent, PerByte: map[string]summary.Dollars{}}
	for _, c := range found.PerByte {
		s.PerByte[""] += summary.Dollars(c.Dollars)
		if project := r.ledger.Projects[c.Session]; project != "" {
			s.PerByte[project] += summary.Dollars(c.Dollars)
		}
	}
	byLever := map[summary.Lever][]levers.WasteSum{}
	for _, sum := range found.Sums {
		byLever[sum.Lever] = append(byLever[sum.Lever], sum)
	}
	itemsOf := profile.ItemNamer(r.ledger)
	s.LongResults = wastedItems(byLever[levers.LongResults.Lever], itemsOf)
	saved := map[summary.Lever]levers.Outcome{}
	for _, lever := range instructable {
		causes, lines := s.linesThatPay(byLever[lever])
		sums := slices.DeleteFunc(byLever[lever], func(sum levers.WasteSum) bool { return !slices.Contains(causes, sum.Cause) })
		if len(lines) == 0 {
			continue
		}
		saved[lever] = found.Saving(causes, bytesOf(Texts(lines)...))
		w := Waste{Lever: lever, Agent: agent, Items: wastedItems(sums, itemsOf), Instructions: lines}
		w.Net = summary.Dollars(saved[lever].Total())
		if inForce := r.settingsOf[agent]; inForce != nil {
			w.IsInForce = len(inForce.Lacking(Texts(lines))) == 0
		}
		bySkill := map[record.NameID]summary.Dollars{}
		for _, sum := range sums {
			w.Count += sum.Count
			w.Cost += summary.Dollars(sum.Cost)
			bySkill[sum.Skill] += summary.Dollars(sum.Cost)
		}
		for skill, cost := range bySkill {
			if cost > w.Cost*0.51 {
				w.Skill = r.ledger.Names.Name(skill)
			}
		}
		s.Habits = append(s.Habits, w)
	}
	return s, saved
}

// linesThatPay returns the two causes whose lines save most, among those that save more than they cost.
func (s Survey) linesThatPay(sums []levers.WasteSum) (causes []levers.Cause, lines []Instruction) {
	const mostLines = 2
	net := map[levers.Cause]summary.Dollars{}
	for _, sum := range sums {
		if _, isKnown := net[sum.Cause]; !isKnown {
			causes = append(causes, sum.Cause)
			net[sum.Cause] = -s.Carrying(Instruction{s.Agent, sum.Cause}.String(), "")
		}
		net[sum.Cause] += summary.Dollars(sum.Saving)
	}
	causes = slices.DeleteFunc(causes, func(c levers.Cause) bool { return net[c] <= 0 || Instruction{s.Agent, c}.String() == "" })
	slices.SortStableFunc(causes, func(a, b levers.Cause) int { return cmp.Compare(net[b], net[a]) })
	causes = causes[:min(len(causes), mostLines)]
	for _, cause := range causes {
		lines = append(lines, Instruction{s.Agent, cause})
	}
	return causes, lines
}

// wastedItems shares each sum among the items of its subject.
func wastedItems(sums []levers.WasteSum, itemsOf profile.Namer) []WastedItem {
	type key struct {
		profile.ItemName
		mistake sessions.Mistake
	}
	items := map[key]WastedItem{}
	for _, sum := range sums {
		names := itemsOf(sum.Subject, sum.Thread, sum.Session)
		if sum.Noise != categories.NoNoise {
			names = []profile.ItemName{{Kind: categories.CommandItem, Name: sum.Noise.Command()}}
		}
		for _, name := range names {
			item := items[key{name, sum.Mistake}]
			item.ItemName = name
			item.Mistake = sum.Mistake
			item.Count += sum.Count
			item.Cost += summary.Dollars(sum.Cost / float64(len(names)))
			item.Saving += summary.Dollars(sum.Saving / float64(len(names)))
			items[key{name, sum.Mistake}] = item
		}
	}
	return slices.SortedFunc(maps.Values(items), func(a, b WastedItem) int {
		return cmp.Or(cmp.Compare(b.Saving, a.Saving), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Project, b.Project),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Mistake, b.Mistake))
	})
}

// mostly returns the item in which the habit shows most, if that has a name.
func (w Waste) mostly() *profile.ItemName {
	if w.Items[0].Name == categories.UnknownName {
		return nil
	}
	return new(w.Items[0].ItemName)
}
