package replay_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"session-replay/cost"
	"session-replay/replay"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

var withAndWithoutNames = []replay.ExportOptions{{}, {WithNames: true}}

// forkedRuns has a run of claude -p whose totals go on from those of another session.
func forkedRuns() []sessions.Source {
	first := closingRow("origin", "r1", Usage(10, 1000, 0, 100), cost.Usage{Input: 10, CacheWrite5m: 1000, Output: 100})
	second := closingRow("branch", "r2", Usage(5, 200, 1000, 50), cost.Usage{Input: 15, CacheWrite5m: 1200, CacheRead: 1000, Output: 150})
	return []sessions.Source{TextFile("first.jsonl", first+"\n"), TextFile("second.jsonl", second+"\n")}
}

// tiedCopies has pairs of sessions with the same lines, which only their ids tell apart.
func tiedCopies() (files []sessions.Source) {
	for i := range 8 {
		for j, name := range []string{"a", "b"} {
			c := NewClaude(fmt.Sprint(name, i)).Respond(fmt.Sprint("shared", i), Usage(0, 5000, 0, 10))
			if j == 1 {
				c.Respond(fmt.Sprint("own", i), Usage(0, 100, 5000, 10))
			}
			files = append(files, c.File())
		}
	}
	return files
}

func exportCases() map[string][]sessions.Source {
	cases := map[string][]sessions.Source{"tangled": Tangled(), "forked runs": forkedRuns(), "ties": tiedCopies()}
	for seed := range uint64(4) {
		cases[fmt.Sprint("seed ", seed)] = tangledOverTime(seed)
	}
	return cases
}

func sameText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, ",", ",\n")) }
		t.Errorf("%s differs:\n%.1500s", what, diff.Diff("want", lines(want), "got", lines(got)))
	}
}

// namedFigures returns what the reports with names are made from.
func namedFigures(t *testing.T, files []sessions.Source) string {
	t.Helper()
	l := Ledger(t, files, Defaults)
	items, err := Items(l).MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(items) + string(Marshal(t, View(l, profile.ViewInput{By: profile.ByTurn})))
}

func standsForItsTranscripts(t *testing.T, files []sessions.Source) {
	t.Helper()
	want, wantNamed := Encode(t, Run(t, files, Defaults)), namedFigures(t, files)
	for _, how := range withAndWithoutNames {
		export := Exported(t, files, Defaults, how)
		both := slices.Concat(export, files)
		sameText(t, "the export's summary", Encode(t, Run(t, export, Defaults)), want)
		sameText(t, "the summary of both", Encode(t, Run(t, both, Defaults)), want)
		sameText(t, "the names of both", namedFigures(t, both), wantNamed)
		again := Exported(t, export, Defaults, replay.ExportOptions{Key: [32]byte{1}})
		sameText(t, "the summary of its own export", Encode(t, Run(t, again, Defaults)), want)
	}
}

func TestAnExportStandsForItsTranscripts(t *testing.T) {
	t.Parallel()
	cases := exportCases()
	cases["tour"] = Tour()
	for name, files := range cases {
		t.Run(name, func(t *testing.T) { standsForItsTranscripts(t, files) })
	}
}

func TestAnExportStandsForRealTranscripts(t *testing.T) {
	t.Parallel()
	standsForItsTranscripts(t, Discover(t, SharedFolder(t, "captures")))
}

func spendOf(t *testing.T, files []sessions.Source, opts replay.Options) summary.Spend {
	t.Helper()
	opts.BillOnly = true
	return profile.Spend(Ledger(t, files, opts))
}

func sameSpend(t *testing.T, what string, got, want summary.Spend) {
	t.Helper()
	if got.Requests != want.Requests || got.Usage != want.Usage || math.Abs(float64(got.Bill.Total-want.Bill.Total)) > 1e-9 {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestEachSessionKeepsItsBillAndTheyAddUp(t *testing.T) {
	t.Parallel()
	for name, files := range exportCases() {
		var all []sessions.Source
		for id := range Ledger(t, files, Defaults).Projects {
			one := replay.Options{Sessions: []string{id.Value()}}
			// Everybody has another key.
			export := Exported(t, files, one, replay.ExportOptions{Key: [32]byte{byte(len(all))}})
			want := spendOf(t, files, one)
			sameSpend(t, name+", "+id.Value(), spendOf(t, export, Defaults), want)
			sameSpend(t, name+", by the id "+id.Value(), spendOf(t, export, one), want)
			all = append(all, export...)
		}
		want := spendOf(t, files, Defaults)
		sameSpend(t, name+", the sessions together", spendOf(t, all, Defaults), want)
		sameSpend(t, name+", beside their transcripts", spendOf(t, slices.Concat(all, files), Defaults), want)
	}
}

func TestTiesKeepTheirOwners(t *testing.T) {
	t.Parallel()
	export := Exported(t, tiedCopies(), Defaults, replay.ExportOptions{})
	for i := range 8 {
		Equal(t, "requests of the first", spendOf(t, export, replay.Options{Sessions: []string{fmt.Sprint("a", i)}}).Requests, 1)
	}
}

func TestExportsOfAGrowingSessionCountOnce(t *testing.T) {
	t.Parallel()
	claude, codex := NewClaude("s"), NewCodex(UUID(1), "")
	var exports []sessions.Source
	for i := range 4 {
		id := fmt.Sprint("m", i)
		claude.Say("more").Respond(id, Usage(1, 500, 500*i, 20), ReadCall(id)).Result(id, Words(100, "red"))
		codex.Turn("").Call(id, "ls").Count(1000*(i+1), 500*i, 10).Output(id, Words(50, "blue"))
		how := replay.ExportOptions{Key: [32]byte{byte(i)}, WithNames: i == 1}
		exports = append(exports, Exported(t, []sessions.Source{claude.File(), codex.File()}, Defaults, how)...)
	}
	want, got := Run(t, []sessions.Source{claude.File(), codex.File()}, Defaults), Run(t, exports, Defaults)
	sameText(t, "the summary", Encode(t, got), Encode(t, want))
}

func TestDatesChooseWholeSessions(t *testing.T) {
	t.Parallel()
	long := NewClaude("long").Respond("l1", Usage(100, 0, 0, 1)).Wait(48*time.Hour).Respond("l2", Usage(200, 0, 0, 1))
	early := NewClaude("early").Respond("e1", Usage(400, 0, 0, 1), BashCall("c", "make"))
	files := []sessions.Source{long.File(), early.File()}
	exported, err := replay.Export(t.Context(), files, replay.Options{Since: Epoch.Add(24 * time.Hour)}, replay.ExportOptions{WithNames: true})
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, "counts", [3]int{exported.Sessions, exported.Requests, exported.OtherDates}, [3]int{1, 2, 1})
	Equal(t, "input", spendOf(t, []sessions.Source{ExportFile("a", exported.Bytes)}, Defaults).Usage.Input, 300)
	Equal(t, "a name of the other session", bytes.Contains(exported.Bytes, []byte("make")), false)
}

func TestAnExportIsOnlyReplacedByOneThatHasItAll(t *testing.T) {
	t.Parallel()
	session := func(name string, outputs ...int) sessions.Source {
		c := NewClaude(name)
		for i, output := range outputs {
			c.Respond(fmt.Sprint(name, i), Usage(100, 0, 0, output))
		}
		return c.File()
	}
	old := ExportFile("old.export", Export(t, []sessions.Source{session("a", 10, 10), session("b", 10)}, Defaults, replay.ExportOptions{}))
	for want, files := range map[string][]sessions.Source{
		"":                           {session("a", 10, 20, 5), session("b", 10), session("c", 1)},
		"(sessions: 1, requests: 1)": {session("a", 10, 10), session("c", 10, 10)},
		"(sessions: 0, requests: 1)": {session("a", 10), session("b", 10, 10)},
		"(sessions: 0, requests: 0)": {session("a", 10, 3), session("b", 10)},
	} {
		_, err := replay.Export(t.Context(), files, Defaults, replay.ExportOptions{Replaces: old, Key: [32]byte{1}})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestModelsKeepTheirPrices(t *testing.T) {
	t.Parallel()
	for _, model := range []string{
		"claude-sonnet-4-5-20250929", "eu.anthropic.claude-sonnet-4-5-20250929-v1:0", "us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0",
		"arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0",
		"llm.acme.com/claude-opus-4-6", "acme/gpt-5.5", "claude-sonnet-4-6[acme]", "https://ann:acme@gateway.acme.com/small", "acme model",
	} {
		line := strings.Replace(NewClaude("s").Respond("m", Usage(1000, 500, 0, 100)).Lines[0], `"claude-sonnet-4-6"`, Quote(model), 1)
		files := []sessions.Source{TextFile("s.jsonl", line+"\n")}
		for _, how := range withAndWithoutNames {
			data := Export(t, files, Defaults, how)
			sameText(t, model, Encode(t, Run(t, []sessions.Source{ExportFile("a", data)}, Defaults)), Encode(t, Run(t, files, Defaults)))
			for _, secret := range []string{"acme.com", "ann:", "123456789012"} {
				Equal(t, model+" shows "+secret, bytes.Contains(data, []byte(secret)), false)
			}
			Equal(t, model+" shows a name", !how.WithNames && bytes.Contains(data, []byte("acme")), false)
		}
	}
}

func TestPseudonymsRestOnTheKey(t *testing.T) {
	t.Parallel()
	files := []sessions.Source{CarriedResult(Usage(0, 100, 11_500, 50)).File()}
	fileWith := func(key byte) string {
		items := Items(Ledger(t, Exported(t, files, Defaults, replay.ExportOptions{Key: [32]byte{key}}), Defaults)).Items
		item := items[slices.IndexFunc(items, func(item profile.Item) bool { return item.Kind.IsPerProject() })]
		return item.Project + " " + item.Name
	}
	first := fileWith(1)
	Equal(t, "with the same key", fileWith(1), first)
	for word := range strings.FieldsSeq(fileWith(2)) {
		Equal(t, word+" with another key", strings.Contains(first, word), false)
	}
}

// The time and the memory for each export should be about the same at every size.
func BenchmarkMonthlyExports(b *testing.B) {
	var exports []sessions.Source
	for month := range 200 {
		data := Export(b, Files(uint64(month)), Defaults, replay.ExportOptions{Key: [32]byte{byte(month % 20)}})
		exports = append(exports, ExportFile(fmt.Sprint(month, ".export"), data))
	}
	for _, count := range []int{50, 100, 200} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			var requests int64
			for b.Loop() {
				requests = profile.Summarize(Ledger(b, exports[:count], Defaults), profile.Savings{}, nil).Requests
			}
			b.ReportMetric(float64(requests), "requests")
		})
	}
}

func TestAnExportThatIsAddedToKeepsItsPseudonyms(t *testing.T) {
	t.Parallel()
	session := func(id string) []sessions.Source {
		c := NewClaude(id)
		c.Model = "our-own-model"
		c.Say("go").Respond(id+"1", Usage(10, 100, 0, 5), ReadCall(id)).Result(id, "text").Respond(id+"2", Usage(10, 100, 100, 5))
		return []sessions.Source{c.File()}
	}
	how := replay.ExportOptions{Key: [32]byte{1}}
	atOnce := Exported(t, slices.Concat(session("a"), session("b")), Defaults, how)
	inSteps := Exported(t, slices.Concat(Exported(t, session("a"), Defaults, how), session("b")), Defaults, how)
	sameText(t, "the names", namedFigures(t, inSteps), namedFigures(t, atOnce))
	Equal(t, "models without a price", len(profile.Unpriced(Ledger(t, inSteps, Defaults))), 1)
}

func TestAWholePseudonymChoosesItsProject(t *testing.T) {
	t.Parallel()
	export := Exported(t, Tour(), Defaults, replay.ExportOptions{})
	all := Ledger(t, export, Defaults)
	opts := Defaults
	opts.Projects = []string{slices.Min(slices.Collect(maps.Values(all.Projects)))}
	s := Run(t, export, opts)
	if s.Sessions == 0 || s.Sessions >= int64(len(all.Projects)) || s.Omitted.RequestsWithoutProject != 0 {
		t.Errorf("%q chose %d of %d sessions, and left out %+v", opts.Projects, s.Sessions, len(all.Projects), s.Omitted)
	}
}
