package replay_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/categories"
	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/ledger"
	"session-replay/replay/internal/record"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

type itemName struct {
	kind          categories.ItemKind
	name, project string
}

// itemTotals adds up the items of some profiles. Each has rounded its tokens.
type itemTotals struct {
	items    map[itemName]profile.Item
	profiles int
}

func totalsOf(lists ...[]profile.Item) itemTotals {
	totals := itemTotals{items: map[itemName]profile.Item{}, profiles: len(lists)}
	for _, item := range slices.Concat(lists...) {
		name := itemName{item.Kind, item.Name, item.Project}
		sum := totals.items[name]
		sum.Count += item.Count
		sum.Tokens += item.Tokens
		sum.Cost += item.Cost
		sum.ResultCost += item.ResultCost
		totals.items[name] = sum
	}
	return totals
}

func sameItems(t *testing.T, what string, got, want itemTotals) {
	t.Helper()
	rounding := float64(got.profiles+want.profiles)/2 - 0.5
	for _, names := range []itemTotals{got, want} {
		for name := range names.items {
			a, b := got.items[name], want.items[name]
			costs := math.Abs(float64(a.Cost-b.Cost)) + math.Abs(float64(a.ResultCost-b.ResultCost))
			if costs > 1e-9 || a.Count != b.Count || math.Abs(float64(a.Tokens-b.Tokens)) > rounding {
				t.Fatalf("%s: %v is %+v, want %+v", what, name, a, b)
			}
		}
	}
}

// profileOf returns the items of each project, and a row for each session.
func profileOf(t *testing.T, files []sessions.Source, opts replay.Options) ([]profile.Item, []profile.Row) {
	t.Helper()
	opts.Jobs = 1
	l := Ledger(t, files, opts)
	return Items(l).ByProject, View(l, profile.ViewInput{By: profile.BySession}).Rows
}

// strangers are long sessions on the models of a tangle, with a far higher token scale.
func strangers() []sessions.Source {
	claude, codex := NewClaude("stranger"), NewCodex(UUID(1_000_000), "")
	for i := range 200 {
		id := fmt.Sprint("strange", i)
		claude.Respond(id, Usage(0, 1400, 1400*i, 1), ReadCall(id)).Result(id, Words(500, "blue"))
		codex.Call(id, "ls").Count(1400*(i+1), 0, 1).Output(id, Words(500, "blue"))
	}
	return []sessions.Source{claude.File(), codex.File()}
}

// daysOf returns the dates that just hold a session. It reports false if it has none.
func daysOf(row profile.Row) (opts replay.Options, ok bool) {
	first, firstErr := time.Parse(time.DateOnly, row.FirstDay)
	last, lastErr := time.Parse(time.DateOnly, row.LastDay)
	return replay.Options{Since: first, Until: last.AddDate(0, 0, 1)}, firstErr == nil && lastErr == nil
}

func TestASessionsItemsAreTheSameWhateverElseIsSelected(t *testing.T) {
	t.Parallel()
	others := strangers()
	onlyOthers, _ := profileOf(t, others, Defaults)
	var fitted, dated int
	for seed := range uint64(6) {
		files := tangledOverTime(seed)
		whole, rows := profileOf(t, files, Defaults)
		own := map[string][]profile.Item{}
		for _, row := range rows {
			own[row.Key], _ = profileOf(t, files, replay.Options{Sessions: []string{row.Key}})
		}
		sumOf := func(rows []profile.Row) itemTotals {
			var lists [][]profile.Item
			for _, row := range rows {
				lists = append(lists, own[row.Key])
			}
			return totalsOf(lists...)
		}
		sameItems(t, fmt.Sprint("seed ", seed, ", all"), totalsOf(whole), sumOf(rows))

		amongOthers, _ := profileOf(t, slices.Concat(files, others), Defaults)
		sameItems(t, fmt.Sprint("seed ", seed, ", with strangers"), totalsOf(amongOthers), totalsOf(whole, onlyOthers))

		for _, filter := range []replay.Options{
			{Projects: []string{"home/app"}}, {Projects: []string{"home/s1"}}, {Projects: []string{"c:/app"}},
			{Limit: 1}, {Limit: 5}, {Agent: agents.Codex}, {Agent: agents.ClaudeCode},
		} {
			items, kept := profileOf(t, files, filter)
			sameItems(t, fmt.Sprint("seed ", seed, ", ", filter.Projects, filter.Limit, filter.Agent), totalsOf(items), sumOf(kept))
		}

		for _, row := range rows {
			dates, ok := daysOf(row)
			if !ok {
				continue
			}
			dates.Sessions = []string{row.Key}
			items, kept := profileOf(t, files, dates)
			// The dates leave out what has no time, and then the session is not whole.
			if len(kept) == 1 && kept[0].Requests == row.Requests && kept[0].Results == row.Results {
				sameItems(t, fmt.Sprint("seed ", seed, ", the days of ", row.Key), totalsOf(items), totalsOf(own[row.Key]))
				dated++
			}
		}
		for _, use := range Run(t, files, replay.Options{}).ByModel {
			fitted += int(min(1, use.ScaleSamples))
		}
	}
	if fitted < 6 || dated < 50 {
		t.Errorf("only %d scales were fitted and %d sessions kept whole by dates, so little was compared", fitted, dated)
	}
}

// The files are read once, and only the later stages run for each session.
func TestRealSessionsAddUpToTheWhole(t *testing.T) {
	t.Parallel()
	logs, err := record.Read(t.Context(), record.Input{Files: Discover(t, SharedFolder(t, "unseen")), Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	itemsUnder := func(filter history.Filter) []profile.Item {
		settled := history.Settle(history.Input{Files: logs.Files, Filter: filter})
		priced := ledger.Price(ledger.Input{History: settled, Prices: cost.Builtin()})
		priced.Names = settled.Names
		return Items(priced).ByProject
	}
	var parts [][]profile.Item
	for id := range history.Settle(history.Input{Files: logs.Files}).Projects {
		parts = append(parts, itemsUnder(history.Filter{Sessions: []string{id.Value()}}))
	}
	Equal(t, "there are many sessions", len(parts) > 40, true)
	sameItems(t, "all sessions", totalsOf(parts...), totalsOf(itemsUnder(history.Filter{})))
}

func TestNoFilterChangesTheSpellingOfAWindowsPath(t *testing.T) {
	t.Parallel()
	var files []sessions.Source
	for session, name := range map[string]string{"a": "Main.go", "b": "main.go"} {
		c := NewClaude(session).Respond(session, Usage(100, 0, 0, 50), strings.Replace(ReadCall(session), "a.go", name, 1))
		files = append(files, TextFile(session+".jsonl", strings.Replace(c.Lines[0], "/home/"+session, "C:/app", 1)+"\n"))
	}
	whole, _ := profileOf(t, files, Defaults)
	a, _ := profileOf(t, files, replay.Options{Sessions: []string{"a"}})
	b, _ := profileOf(t, files, replay.Options{Sessions: []string{"b"}})
	Equal(t, "it is an item", slices.ContainsFunc(whole, func(item profile.Item) bool { return item.Kind == categories.FileItem }), true)
	sameItems(t, "both sessions", totalsOf(a, b), totalsOf(whole))
}
