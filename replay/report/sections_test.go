package report

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/compressor"
	"session-replay/replay/demo"
	"session-replay/replay/internal/replaytest"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

const (
	csvReports  = viewCSV | leversCSV | whatIfCSV | diffCSV | topCSV | inputsCSV | agentsCSV
	jsonReports = inputsJSON | agentsJSON | viewJSON | limitsJSON | leversJSON | diffJSON | topJSON | planJSON | verifyJSON
)

func (s section) name() string {
	name := runtime.FuncForPC(reflect.ValueOf(s.content).Pointer()).Name()
	return name[strings.LastIndex(name, ".")+1:]
}

// each returns the reports of a set one by one.
func (set reportSet) each() []reportSet {
	var reports []reportSet
	for report := reportSet(1); report != 0; report <<= 1 {
		if set&report != 0 {
			reports = append(reports, report)
		}
	}
	return reports
}

// declaredSections returns the names of the package's functions from input to content.
func declaredSections(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			f, ok := declaration.(*ast.FuncDecl)
			if ok && isOnly(f.Type.Params, "input") && isOnly(f.Type.Results, "content") {
				names = append(names, f.Name.Name)
			}
		}
	}
	return names
}

func isOnly(fields *ast.FieldList, typeName string) bool {
	return fields.NumFields() == 1 && types.ExprString(fields.List[0].Type) == typeName
}

func TestEverySectionHasARow(t *testing.T) {
	t.Parallel()
	declared := declaredSections(t)
	for _, name := range declared {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name() == name }) {
			t.Errorf("%s has no row in sections", name)
		}
	}
	for _, s := range sections {
		if !slices.Contains(declared, s.name()) || s.in == 0 {
			t.Errorf("the row of %s needs a named function and at least one report", s.name())
		}
	}
}

// sampleInputs returns inputs among which every section has something to show.
func sampleInputs(t *testing.T) []input {
	t.Helper()
	paths, err := filepath.Glob("../testdata/summary-*.json")
	if err != nil {
		t.Fatal(err)
	}
	var inputs []input
	add := func(s summary.Summary, view profile.View) {
		s.Hook = summary.HookSaving{Results: 1, BytesBefore: 2, BytesAfter: 1}
		before := s
		before.Lossless = !s.Lossless
		before.Requests *= 2
		s.Unknown.Levers = 1
		s.Omitted.UndatedRequests = 1
		inputs = append(inputs, input{
			summary:      s,
			before:       before,
			team:         ByInput([]Input{{Name: "a.json", Summary: s}}, false),
			missingPaths: []string{"gone"},
			view:         view,
			latency:      []compressor.Latency{{P50: time.Millisecond, P95: time.Second}},
			prices:       cost.Builtin(),
			maxRows:      5,
			allCaveats:   true,
		})
	}
	for _, path := range paths {
		s := readSummary(t, path)
		for _, by := range []profile.Key{profile.ByCategory, profile.ByModel} {
			if view, ok := profile.ViewOfSummary(s, by); ok {
				add(s, view)
			}
		}
	}
	l := replaytest.Ledger(t, demo.Files(1)[:1], replay.Options{})
	replayed := replaytest.Summarize(l, plan.Parameters{})
	advice, _ := plan.New(l, plan.Parameters{}).Plan(nil)
	for _, by := range []profile.Key{profile.BySession, profile.ByTurn, profile.ByFile} {
		view := replaytest.View(l, profile.ViewInput{By: by})
		add(replayed, view)
		add(replayed, view)
		inputs[len(inputs)-1].profile = replaytest.Items(l)
		inputs[len(inputs)-1].plan = advice
	}
	p := inputs[len(inputs)-1].plan
	saving := summary.Step{Estimate: summary.Estimate{Net: new(summary.Dollars(1))}}
	p.Options = []plan.Advice{{Lever: summary.Compress, Agent: agents.ClaudeCode, Step: saving}}
	p.Habits = []plan.Advice{{Lever: summary.Polling, Agent: agents.Codex, Step: saving, Worst: new(plan.Example)}}
	withLimits := inputs[len(inputs)-1]
	withLimits.window = &profile.Window{Minutes: 300, Items: []profile.WindowItem{{Name: "a.go"}}}
	withLimits.limits = &profile.Limits{Windows: []profile.Window{*withLimits.window}, Refusals: []profile.Refusal{{}}}
	withLimits.verification = sampleVerification("/srv/shop")
	inputs = append(inputs, withLimits)
	view := replaytest.View(l, profile.ViewInput{By: profile.BySession})
	view.Course.Threads[0].Kind = summary.Subagent
	add(replayed, view)
	inputs[len(inputs)-1].profile = replaytest.Items(l)
	return inputs
}

func readSummary(t *testing.T, path string) summary.Summary {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s, _, err := summary.Read(file)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// contentFault says why a report could not show some content properly, or returns "".
func contentFault(c content, report reportSet) string {
	for _, r := range c.rows {
		if len(r.cells) != len(c.columns) {
			return "a row does not have one cell for each column"
		}
	}
	hasTable := len(c.columns) > 0
	hasKeys := len(c.forPrograms().columns) > 0
	switch {
	case report&csvReports != 0 && !hasKeys:
		return "CSV needs columns with keys"
	case report&jsonReports != 0 && !hasKeys && (hasTable || len(c.fields) == 0):
		return "JSON needs fields, or columns with keys"
	case report == page && len(c.rows) > 0 && (c.title == "" || c.certainty == ""):
		return "a table on the page needs a title and a certainty"
	case report == page && c.chart != nil:
		return "the page cannot draw a chart"
	case report != page && len(c.facts) > 0:
		return "only the page shows facts"
	case reflect.ValueOf(c).IsZero():
		return "it is empty"
	}
	return ""
}

func TestEverySectionSuitsItsReports(t *testing.T) {
	t.Parallel()
	inputs := sampleInputs(t)
	for _, s := range sections {
		for _, report := range s.in.each() {
			shown := false
			for _, in := range inputs {
				in.report = report
				if !s.isPresent(in) {
					continue
				}
				shown = true
				if fault := contentFault(s.content(in), report); fault != "" {
					t.Errorf("%s in report %#x: %s", s.name(), report, fault)
					break
				}
			}
			if !shown {
				t.Errorf("%s is never present in report %#x: add a sample input that has it", s.name(), report)
			}
		}
	}
}

func TestCSVAndJSONHaveAtMostOneTable(t *testing.T) {
	t.Parallel()
	for _, in := range sampleInputs(t) {
		for _, report := range (csvReports | jsonReports).each() {
			in.report = report
			tables := slices.DeleteFunc(build(sections, in), func(c content) bool { return len(c.columns) == 0 })
			if len(tables) > 1 {
				t.Fatalf("report %#x has %d tables", report, len(tables))
			}
		}
	}
}

func TestHalfMadeContentIsAFault(t *testing.T) {
	t.Parallel()
	forPeople := table{columns: []column{{heading: "Name"}}, rows: []row{{cells: []cell{textCell("a")}}}}
	for name, c := range map[string]struct {
		content content
		report  reportSet
	}{
		"no content":     {content{}, overview},
		"a missing cell": {content{table: table{columns: forPeople.columns, rows: []row{{}}}}, overview},
		"no CSV key":     {content{table: forPeople}, viewCSV},
		"no JSON key":    {content{table: forPeople}, viewJSON},
		"no certainty":   {content{title: "Title", table: forPeople}, page},
	} {
		if contentFault(c.content, c.report) == "" {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestEverySourceAndCauseHasATitle(t *testing.T) {
	t.Parallel()
	for _, source := range summary.Sources() {
		if sourceTitles[source] == "" {
			t.Errorf("the source %v has no title", source)
		}
	}
	for _, cause := range summary.MissCauses() {
		if causeTitles[cause] == "" {
			t.Errorf("the cause %v has no title", cause)
		}
	}
}
