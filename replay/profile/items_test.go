package profile_test

import (
	"slices"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/ledger"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

func TestItemsAddUpUnderEveryFilter(t *testing.T) {
	t.Parallel()
	for name, filter := range Filters() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := FilteredLedger(t, Tangled(), filter)
			s := Summarize(l, plan.Parameters{})
			p := LeavesUnchanged(t, func(l *ledger.Ledger) *profile.Profile { return profile.Itemize(l, nil) }, l)
			for _, items := range [][]profile.Item{p.Items, p.ByProject} {
				var cost, resultCost summary.Dollars
				for _, item := range items {
					cost += item.Cost
					resultCost += item.ResultCost
				}
				Costs(t, "the items", cost, float64(s.Bill.Total))
				Costs(t, "their results", resultCost, float64(s.Total.Cost))
			}
		})
	}
}

// The prices of the test transcripts' model, in dollars for each token.
const write, read, output = 3.75e-6, 0.3e-6, 15e-6

func itemsOf(t *testing.T, transcripts ...Transcript) *profile.Profile {
	t.Helper()
	var files []sessions.Source
	for _, transcript := range transcripts {
		files = append(files, transcript.File())
	}
	return profile.Itemize(Ledger(t, files, Unscaled), nil)
}

func named(items []profile.Item, name string) []profile.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item profile.Item) bool { return item.Name != name })
}

func only(t *testing.T, items []profile.Item, name string) profile.Item {
	t.Helper()
	found := named(items, name)
	if len(found) != 1 {
		t.Fatalf("%d items are named %q, of %+v", len(found), name, items)
	}
	return found[0]
}

// carrying is a session with one result of 1,000 tokens, which is written once and read once.
func carrying(session, command string) *Claude {
	return NewClaude(session).Say("go").
		Respond(session+"1", Usage(0, 10_000, 0, 0), BashCall(session+"a", command)).Result(session+"a", Words(1000, "red")).
		Respond(session+"2", Usage(0, 1000, 10_000, 0)).
		Respond(session+"3", Usage(0, 0, 11_000, 0))
}

func TestTheFilesOfOneCallShareItsResultEqually(t *testing.T) {
	t.Parallel()
	p := itemsOf(t, carrying("s", "cat a.go b.go"))
	for _, name := range []string{"a.go", "b.go"} {
		file := only(t, p.Items, name)
		Equal(t, name+": kind", file.Kind, categories.FileItem)
		Equal(t, name+": calls and whole reads", [2]int64{file.Count, file.WholeReads}, [2]int64{1, 1})
		Costs(t, name, file.Cost, 500*(write+read))
		Costs(t, name+": its results", file.ResultCost, 500*(write+read))
	}
}

func TestACallPaysForItsOutputItsArgumentsAndItsResult(t *testing.T) {
	t.Parallel()
	call := `{"type":"tool_use","id":"a","name":"mcp__db__query","input":"` + Sized(200) + `"}`
	p := itemsOf(t, NewClaude("s").Say("go").
		Respond("1", Usage(0, 10_000, 0, 500), call).Result("a", Words(1000, "red")).
		Respond("2", Usage(0, 1500, 10_000, 0)).
		Respond("3", Usage(0, 0, 11_500, 0)))
	query := only(t, p.Items, "db/query")
	CostsAbout(t, "the call", query.Cost, 200*output+1200*(write+read))
	Costs(t, "its result", query.ResultCost, 1000*(write+read))
	CostsAbout(t, "the rest of the output", only(t, p.Items, categories.NewAnswers).Cost, 300*output)
	CostsAbout(t, "carrying that", only(t, p.Items, categories.EarlierAnswers).Cost, 300*(write+read))

	second := p.Sessions[0].Threads[0].Requests[1]
	Equal(t, "the second prompt's growth", second.Growth, 1500)
	Equal(t, "its largest item", second.Largest.Name, "db/query")
	CostsAbout(t, "carrying that", second.Largest.Cost, 1200*(write+read))
}

func TestCommandsAreJoinedAcrossProjectsAndFilesAreNot(t *testing.T) {
	t.Parallel()
	p := itemsOf(t, carrying("a", "make"), carrying("b", "make"), carrying("c", "cat x.go"), carrying("d", "cat x.go"))
	command := only(t, p.Items, "make")
	Equal(t, "its project", command.Project, "")
	Equal(t, "its calls", command.Count, 2)
	Costs(t, "its cost", command.Cost, 2000*(write+read))
	Equal(t, "the command by project", len(named(p.ByProject, "make")), 2)
	Equal(t, "the files", len(named(p.Items, "x.go")), 2)

	const session = 11_000*write + 21_000*read
	Costs(t, "the total", p.Total, 4*session)
}

func TestSessionsAreRankedByCost(t *testing.T) {
	t.Parallel()
	p := itemsOf(t, NewClaude("cheap").Respond("1", Usage(0, 1000, 0, 0)), carrying("dear", "make"))
	first := p.Sessions[0]
	Equal(t, "the first", first.ID, "dear")
	Equal(t, "its requests", first.Requests, 3)
	Equal(t, "it ends after it begins", first.Last > first.First, true)
	Costs(t, "the second", p.Sessions[1].Cost, 1000*write)
}

func TestAnItemWithoutAPriceHasAnUnknownCost(t *testing.T) {
	t.Parallel()
	c := NewClaude("s")
	c.Model = "no-such-model"
	c.Respond("1", Usage(100, 0, 0, 0), BashCall("a", "make")).Result("a", Words(50, "red")).Respond("2", Usage(200, 0, 0, 0))
	p := itemsOf(t, c)
	Equal(t, "the item", only(t, p.Items, "make").CostUnknown, true)
	Equal(t, "the session", p.Sessions[0].CostUnknown, true)
}

func TestAForkPaysForTheResultThatItInherits(t *testing.T) {
	t.Parallel()
	parent := carrying("parent", "make")
	fork := parent.Fork("fork").Respond("f", Usage(0, 0, 11_000, 0))
	l := Ledger(t, []sessions.Source{parent.File(), fork.File()}, replay.Options{Unscaled: true, Sessions: []string{"fork"}})
	command := only(t, profile.Itemize(l, nil).Items, "make")
	Costs(t, "one read", command.Cost, 1000*read)
	Equal(t, "the fork's calls", command.Count, 0)
}

func TestASchemaIsUnusedInTheProjectsThatNeverCalledIt(t *testing.T) {
	t.Parallel()
	session := func(id string, calls ...string) *Claude {
		tools := `{"name":"Bash","schema":"` + Sized(500) + `"},{"name":"Monitor","schema":"` + Sized(500) + `"}`
		return NewClaude(id).Say("go").Row("attachment", `"attachment":{"type":"prompt_snapshot","tools":[`+tools+`]}`).
			Respond(id, Usage(0, 10_000, 0, 10), calls...)
	}
	p := itemsOf(t, session("calls", BashCall("a", "make")), session("talks"))
	Equal(t, "called in one project", only(t, p.Items, "Bash").Unused, false)
	Equal(t, "called in none", only(t, p.Items, "Monitor").Unused, true)
	byProject := named(p.ByProject, "Bash")
	Equal(t, "projects", len(byProject), 2)
	for _, schema := range byProject {
		Equal(t, "unused in "+schema.Project, schema.Unused, schema.Project == "/home/talks")
	}
}
