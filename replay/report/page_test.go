package report

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"session-replay/categories"
	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func summaryOfSources(t *testing.T, sources []sessions.Source) summary.Summary {
	t.Helper()
	l, err := replay.Run(t.Context(), sources, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return profile.Summarize(l, plan.Savings(l, plan.Parameters{}), nil)
}

// oneRequest is the summary of a million tokens of output by some model.
func oneRequest(t *testing.T, model string) summary.Summary {
	t.Helper()
	line := `{"type":"assistant","message":{"id":"` + model + `","model":"` + model + `","usage":{"input_tokens":0,"output_tokens":1000000}}}` + "\n"
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(line)), nil }
	return summaryOfSources(t, []sessions.Source{agents.NewFile("a.jsonl", int64(len(line)), open)})
}

func firstRelease(t *testing.T, name string) summary.Summary {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	s, _, err := summary.Read(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func panelTexts(p panel) (texts []string) {
	for _, r := range p.Rows {
		texts = append(texts, r.Name+"|"+strings.Join(r.Cells, "|"))
	}
	return texts
}

func TestThePageAnswersThreeQuestions(t *testing.T) {
	t.Parallel()
	step := summary.Step{Estimate: summary.Estimate{Net: new(summary.Dollars(10))}, Window: 150_000}
	s := summary.Summary{
		Requests:     4,
		Bill:         summary.Bill{Total: 40},
		SpendByAgent: map[agents.ID]summary.AgentSpend{agents.ClaudeCode: {Total: 10}, agents.Codex: {Total: 30}},
		Attribution:  map[summary.Source]summary.Dollars{summary.UserText: 24, summary.Unexplained: 16},
		Plan: &summary.Plan{Baseline: 50, Estimate: step.Estimate, Steps: map[agents.ID]map[summary.Lever]summary.Step{
			agents.Codex: {summary.CompactEarlier: step},
		}},
	}
	expect(t, panelTexts(agentsPanel(s)), []string{"Codex|$30.00|75.0%", "Claude Code|$10.00|25.0%"})
	expect(t, whoSpent(s), []answer{{"By which agents", "75.0%", "of the bill came from Codex, and the rest from Claude Code.", recorded}})
	expect(t, spentOnWhat(s)[0].Figure, "60.0%")
	const first = "Start with Codex: compact at 150,000 tokens."
	expect(t, whatToChange(s), []answer{{"What to change", "$10.00",
		"could be saved by 1 change, which is 20.0% of the $50.00 that the same work would cost today. " + first, modelled}})
	expect(t, whatToChange(s.WithoutCost()), []answer{{"What to change", "25.0%",
		"of the bill could be saved by 1 change, which is 20.0% of what the same work would cost today. " + first, modelled}})

	s.Attribution = map[summary.Source]summary.Dollars{summary.UserText: 4, summary.Unexplained: 36}
	expect(t, spentOnWhat(s), []answer{{"On what", "90.0%", "of the bill cannot be explained from the agents' logs.", estimated}})
}

// withTrend gives a summary as many periods as there can be, with the longest amounts.
func withTrend(s summary.Summary) summary.Summary {
	s.Trend = &summary.Trend{Days: 7, Periods: slices.Repeat([]summary.Period{{Cost: 8800, Unpriced: 1}}, summary.MaxPeriods)}
	return s
}

func TestThePageShowsTheTrend(t *testing.T) {
	t.Parallel()
	p := trendPanel(summary.Summary{Trend: &summary.Trend{Days: 7, Periods: []summary.Period{{}, {Cost: 40}, {Cost: 10}}, Rest: 3}})
	expect(t, p.Periods, []panelRow{{Name: "$0"}, {Name: "$40", Bar: 100}, {Name: "$10", Bar: 25}})
	expect(t, p.Notes, []string{"Each column is 7 days, and the latest is on the right.", "Not drawn: $3.00 from before these periods, or with no time."})
}

func TestThePageShowsNoPriceAsUnknown(t *testing.T) {
	t.Parallel()
	s := oneRequest(t, "private-model")
	expect(t, pageHeadline(s).Amount, "Cost unknown")
	expect(t, panelTexts(modelsPanel(s)), []string{"other|1|unpriced"})
	sum, _, err := summary.Merge(s, oneRequest(t, "claude-sonnet-4-6"))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, panelTexts(modelsPanel(sum)), []string{"claude-sonnet-4-6|1|$15.00|100.0%", "other|1|unpriced|-"})
	expect(t, pageWarnings(sum)[0], "Not in the bill: 1 request with no known price.")
}

func TestBothPagesExplainAPartlyUnknownCost(t *testing.T) {
	t.Parallel()
	s := oneRequest(t, "claude-sonnet-4-6")
	s.Caveats.ResponsesWithoutUsage = 2
	const want = "Not in the bill: 2 responses whose usage the agent did not record. The mark +? shows which amounts are too low for that reason."
	expect(t, pageWarnings(s), []string{want})
	expect(t, warningsOfFile(s, Options{}), []string{notForPublishing, want})
}

func TestProseIsEscaped(t *testing.T) {
	t.Parallel()
	expect(t, string(prose("Run `a <b>` on gpt-6.2-sol.")), `Run <code>a &lt;b&gt;</code> on <span class="model">gpt-6.2-sol</span>.`)
}

func TestThePageExplainsEveryTerm(t *testing.T) {
	t.Parallel()
	expect(t, sortedKeys(sourceNotes), summary.Sources())
	for category := range categories.Category(255) {
		if category.String() != categories.Other.String() && categoryTitles[category] == "" {
			t.Errorf("%s has no title", category)
		}
	}
}

// These expressions list the elements that break a rule.
const (
	withText = `[...document.querySelectorAll("body *")].filter(e => e.checkVisibility({visibilityProperty: true}) && [...e.childNodes].some(n => n.data?.trim()))`
	// cutOff is text that leaves its own box, or the sheet's margins.
	cutOff = withText + `.filter(e => {
		const text = new Range(), sheet = document.querySelector("main").getBoundingClientRect();
		text.selectNodeContents(e);
		const box = text.getBoundingClientRect();
		return box.left < sheet.left - 1 || box.right > sheet.right + 1 || e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1;
	}).map(e => e.innerText)`
	// tooFaint is text with less than the contrast of 4.5 to 1 that WCAG asks for.
	tooFaint = withText + `.filter(e => {
		const behind = e => getComputedStyle(e).backgroundColor.startsWith("rgba") ? behind(e.parentElement) : getComputedStyle(e).backgroundColor;
		const linear = c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4;
		const light = colour => colour.match(/\d+/g).reduce((sum, c, i) => sum + linear(c / 255) * [0.2126, 0.7152, 0.0722][i], 0.05);
		const ratio = light(getComputedStyle(e).color) / light(behind(e));
		return !(Math.max(ratio, 1 / ratio) >= 4.5);
	}).map(e => e.innerText)`
)

func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	const (
		opening = "By which agents | On what | What to change | With which models | "
		details = "Which tool results | How it was billed | When the cache was missed | "
		method  = "How these figures were made"
	)
	tour := summaryOfSources(t, demo.Tour())
	tour.Synthetic = true
	for _, c := range []struct {
		name     string
		summary  summary.Summary
		headings string
	}{
		{"demo", withTrend(tour), "Over time | " + opening + details},
		{"first-release", firstRelease(t, "summary-1.json"), opening + "On another model | " + details},
		{"unpriced", oneRequest(t, "private-model"), "By which agents | What to change | With which models | "},
		{"counts-only", firstRelease(t, "summary-1-merged-no-cost.json"), "By which agents | What to change | With which models | Which tool results | "},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newTab(t)
			b.do(chromedp.Navigate(b.savePage(func(w io.Writer) error { return WritePage(w, c.summary) })))
			b.expectTexts("h2", c.headings+method)
			b.expect("document.scripts.length", "0")
			b.onEachScreen("page-"+c.name, func(_ int64, scheme string) {
				b.expect("getComputedStyle(document.body).backgroundColor", map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(23, 28, 35)"}[scheme])
				b.expect(cutOff, "")
				b.expect(tooFaint, "")
				b.expect(`[...document.querySelectorAll(".answers")].every(e => e.getBoundingClientRect().bottom < innerHeight)`, "true")
				b.expect(`document.querySelector("table i").offsetWidth > 50`, "true")
			})
			pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF())
			if sheets := len(regexp.MustCompile(`/Type /Page\b`).FindAll(pdf, -1)); sheets < 1 || sheets > 4 {
				t.Errorf("it prints on %d sheets: %v", sheets, err)
			}
		})
	}
}
