package report

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/findings"
	"session-replay/replay/internal/replaytest"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// explored is what the commands give the explorer, top and plan.
type explored struct {
	Exploration
	summary summary.Summary
}

func explore(t *testing.T, sources []sessions.Source) explored {
	t.Helper()
	l := replaytest.Ledger(t, sources, replay.Options{})
	items := profile.Itemize(l, time.UTC)
	replays := plan.New(l, plan.Parameters{})
	advice, savings := replays.Plan(time.UTC)
	found := findings.Find(findings.Input{Profile: *items, Surveys: replays.Surveys(), Plan: *advice})
	return explored{
		Exploration{Profile: *items, Breakdown: profile.BreakDown(l, items, time.UTC), Findings: Findings{List: found, Plan: *advice}, PlanSummary: savings.Plan},
		profile.Summarize(l, savings, time.UTC),
	}
}

func (e explored) writer(o Options) func(io.Writer) error {
	return func(w io.Writer) error { return WriteExplorer(w, e.summary, e.Exploration, o) }
}

func decodeReport(t *testing.T, d Document, into any) {
	t.Helper()
	var text bytes.Buffer
	if err := d.WriteJSON(&text); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), into); err != nil {
		t.Fatal(err)
	}
}

// expectRowsOfTop compares every row of the table of items with what top --json has under some filters.
func (b browser) expectRowsOfTop(t *testing.T, sources []sessions.Source, filters replay.Options) {
	t.Helper()
	l := replaytest.Ledger(t, sources, filters)
	var top struct{ Items []profile.Item }
	decodeReport(t, Top(profile.Summarize(l, profile.Savings{}, nil), *profile.Itemize(l, nil), Findings{}, Selection{}, Options{}), &top)
	rows, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]profile.Item](`(() => {
		for (let more; more = document.querySelector("#table tfoot button");) {
			more.click();
		}
		const number = cell => Number(cell.textContent.replace(/[<$,]|unpriced/g, ""));
		return [...document.querySelectorAll("#table tbody tr")].map(({cells}) => ({
			name: cells[0].querySelector("button").textContent, kind: cells[0].querySelector("small").textContent,
			count: number(cells[1]), tokens: number(cells[2]), cost_usd: number(cells[3]),
		}));
	})()`))
	if err != nil || len(rows) != len(top.Items) || len(rows) == 0 {
		t.Errorf("%d rows, and top has %d: %v", len(rows), len(top.Items), err)
	}
	shown := map[profile.ItemName]profile.Item{}
	for _, row := range rows {
		shown[profile.ItemName{Kind: row.Kind, Name: row.Name}] = row
	}
	// An item's tokens are rounded once, so those of one day can differ by one.
	slack := 0.0
	if !filters.Since.IsZero() {
		slack = 1
	}
	for _, want := range top.Items {
		got := shown[profile.ItemName{Kind: want.Kind, Name: itemTitle(want.Kind, want.Name)}]
		if got.Count != want.Count || math.Abs(float64(got.Tokens-want.Tokens)) > slack || math.Abs(float64(got.Cost-want.Cost)) > 0.005001 {
			t.Errorf("the page has %+v, and top %+v", got, want)
		}
	}
}

// checkProjectAgainstTop zooms in on a project, and then chooses a day on which one of its sessions went on.
func checkProjectAgainstTop(t *testing.T, sources []sessions.Source, project string) {
	t.Helper()
	e := explore(t, sources)
	var day string
	for _, s := range e.Breakdown.Sessions {
		if strings.HasSuffix(s.Project, project) && (day == "" || s.First[:10] != s.Last[:10]) {
			day = s.Last[:10]
		}
	}
	since, err := time.Parse(time.DateOnly, day)
	if err != nil {
		t.Fatal(err)
	}
	b := newTab(t)
	b.visit(b.savePage(e.writer(Options{})))
	b.choose("#projects", project)
	b.expectRowsOfTop(t, sources, replay.Options{Projects: []string{project}})
	b.choose("#days", day)
	b.expectRowsOfTop(t, sources, replay.Options{Projects: []string{project}, Since: since, Until: since.Add(24*time.Hour - time.Nanosecond)})
}

func TestTheExplorersRowsAreThoseOfTop(t *testing.T) {
	t.Parallel()
	checkProjectAgainstTop(t, demo.Tour(), "shop")
}

func TestTheExplorersRowsAreThoseOfTopOnRealSessions(t *testing.T) {
	t.Parallel()
	checkProjectAgainstTop(t, replaytest.Discover(t, replaytest.SharedFolder(t, "corpus")), "devenv/git-sync")
}

func TestTheExplorerHasThePlanAndTheFindings(t *testing.T) {
	t.Parallel()
	e := explore(t, demo.Tour())
	var advice struct {
		Steps, Options, Habits []struct{ Title string }
		Settings               map[string]json.RawMessage
	}
	decodeReport(t, Plan(e.summary, e.Findings.Plan, Setup{}, Options{}), &advice)
	var top struct{ Findings []struct{ Lines []string } }
	decodeReport(t, Top(e.summary, e.Profile, e.Findings, Selection{}, Options{}), &top)
	if len(advice.Steps) == 0 || len(top.Findings) == 0 {
		t.Fatal("the demo has no advice")
	}

	b := newTab(t)
	b.visit(b.savePage(e.writer(Options{})))
	quote := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted)
	}
	for _, step := range append(advice.Steps, append(advice.Options, advice.Habits...)...) {
		b.expect(`document.querySelector("#plan").textContent.includes(`+quote(step.Title[1:])+`)`, "true")
	}
	b.expect(`JSON.stringify(JSON.parse("{" + document.querySelector("#plan pre").textContent + "}")) ===
		JSON.stringify(`+string(advice.Settings["claude-code"])+`)`, "true")
	b.expect(`document.querySelectorAll("#findings .entry").length`, Count(len(top.Findings)))
	for _, finding := range top.Findings {
		for _, line := range finding.Lines {
			b.expect(`[...document.querySelectorAll("#findings pre")].some(e => e.textContent.split("\n").includes(`+quote("- "+line)+`))`, "true")
		}
	}
	b.expect(`document.querySelector("#advice").textContent.match(/[^\n -~]/)`, "null")
	b.choose("nav", "What to change")
	b.expect("document.activeElement.id", "plan")
}

func TestAnExplorerInSharesHoldsNoDollars(t *testing.T) {
	t.Parallel()
	var page bytes.Buffer
	if err := explore(t, demo.Tour()).writer(Options{NoCost: true})(&page); err != nil {
		t.Fatal(err)
	}
	figures, _, _ := strings.Cut(page.String(), "<script>")
	if found := regexp.MustCompile(`.{0,60}(\$\d|"prompt":[1-9]).{0,20}`).FindString(figures); found != "" || !strings.Contains(figures, `id="findings"`) {
		t.Errorf("the page has no findings, or %q", found)
	}
}

func TestFindingsInSharesGiveNoDollarsAsPercent(t *testing.T) {
	t.Parallel()
	e := explore(t, demo.Tour())
	bill := e.summary.Bill.Total
	shares := shown(Options{NoCost: true}, e.summary, e.Findings.List)
	if len(shares) == 0 {
		t.Fatal("the demo has no findings")
	}
	for i, f := range e.Findings.List {
		for j, item := range f.Items {
			replaytest.Costs(t, item.Name, shares[i].Items[j].Cost, float64(100*item.Cost/bill))
			replaytest.Costs(t, item.Name+"'s results", shares[i].Items[j].ResultCost, float64(100*item.ResultCost/bill))
		}
	}
}
