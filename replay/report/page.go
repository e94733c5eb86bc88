package report

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"regexp"
	"slices"

	"session-replay/replay/plan"
	"session-replay/replay/summary"
)

// WritePage writes the report that can be shared, for a reader who has never seen the program.
// It shows nothing but a summary. It is one self-contained page, which has no script and makes no request.
func WritePage(w io.Writer, s summary.Summary) error {
	style, err := readAssets("common.css", "shareable.css")
	if err != nil {
		return err
	}
	t, err := template.New("shareable.html").Funcs(template.FuncMap{"prose": prose}).ParseFS(assets, "assets/shareable.html")
	if err != nil {
		return err
	}
	panels := []panel{
		trendPanel(s),
		agentsPanel(s),
		sourcesPanel(s),
		advicePanel(s),
		modelsPanel(s),
		whatIfPanel(s),
		resultsPanel(s),
		billingPanel(s),
		missesPanel(s),
	}
	caveats := phrases(allCaveats(s))
	caveats.addIf(hasUnknownNames(s), DescribeUnknown(s.Unknown))
	return t.Execute(w, page{
		headline: pageHeadline(s),
		Warnings: pageWarnings(s),
		Answers:  slices.Concat(whoSpent(s), spentOnWhat(s), whatToChange(s)),
		Panels:   slices.DeleteFunc(panels, func(p panel) bool { return p.Title == "" }),
		Check:    modelCheckPanel(s),
		Caveats:  caveats,
		Style:    template.CSS(style),
	})
}

// page is what the template shows, in that order.
type page struct {
	headline
	// Warnings say why the headline may be far from what was spent.
	Warnings []string
	Answers  []answer
	Panels   []panel
	// Check and Caveats belong to the method.
	Check   panel
	Caveats []string
	Style   template.CSS
}

// pageHeadline has no amount where nothing had a price.
func pageHeadline(s summary.Summary) headline {
	h := *headlineOf(s)
	if moneyOf(s).unpriced && h.Amount != "" {
		h.Amount = "Cost unknown"
	}
	h.Counts = upperFirst(h.Counts)
	return h
}

func pageWarnings(s summary.Summary) []string {
	var warnings phrases
	warnings.addIf(s.Synthetic, syntheticWarning)
	warnings.addIf(s.UnpricedRequests > 0, "Not in the bill: "+Plural(s.UnpricedRequests, "request")+" with no known price.")
	warnings.addIf(s.Caveats.ResponsesWithoutUsage > 0, warningOfNoUsage(s))
	return append(warnings, billWarnings(s)...)
}

// answer is a panel in short: one figure, and a sentence that starts with it.
type answer struct {
	Question, Figure, Words string
	Certainty               certainty
}

func whoSpent(s summary.Summary) []answer {
	rows, _ := agentRows(s)
	if !hasBill(s) || len(rows) == 0 || rows[0].Bill == nil || rows[0].Key == unknownAgent {
		return nil
	}
	words := "of the bill came from " + agentTitle(rows[0].Key)
	switch others := len(rows) - 1; {
	case others == 1 && orZero(rows[1].Bill) > 0:
		words += ", and the rest from " + agentTitle(rows[1].Key)
	case others > 1:
		words += ", the largest of " + Plural(len(rows), "agent")
	}
	words += "."
	if models := modelRows(s); len(models) > 1 && models[0].Key != otherModels {
		words += " The model that cost most was " + models[0].Key + "."
	}
	return []answer{{"By which agents", agentsPanel(s).Rows[0].share(), words, recorded}}
}

func spentOnWhat(s summary.Summary) []answer {
	isRest := func(r panelRow) bool { return r.Note == "" }
	p := sourcesPanel(s)
	rows := slices.DeleteFunc(p.Rows, isRest)
	if len(rows) == 0 {
		return nil
	}
	largest := slices.MaxFunc(rows, func(a, b panelRow) int { return cmp.Compare(a.Bar, b.Bar) })
	words := "of the bill went on " + lowerFirst(largest.Name) + ": " + lowerFirst(largest.Note)
	if largest.Note == sourceNotes[summary.Unexplained] {
		words = "of the bill cannot be explained from the agents' logs."
	}
	return []answer{{"On what", largest.share(), words, p.Certainty}}
}

func whatToChange(s summary.Summary) []answer {
	if !hasAdvice(s) || s.Plan == nil || len(plan.StepsOf(s.Plan)) == 0 || orZero(s.Plan.Net) <= 0 {
		return nil
	}
	p, m, steps := s.Plan, moneyOf(s), plan.StepsOf(s.Plan)
	today := "the " + m.text(p.Baseline) + " that"
	if !m.inDollars() {
		today = "what"
	}
	words := fmt.Sprintf("%scould be saved by %s, which is %s of %s the same work would cost today. Start with %s.",
		only(!m.inDollars(), "of the bill "), Plural(len(steps), "change"), Share(*p.Net, p.Baseline), today,
		withAgent(steps[0].Agent, stepInstruction(steps[0]).Title))
	return []answer{{"What to change", m.text(*p.Net), words, modelled}}
}

// panel is a part of the page: words, and perhaps a table or a chart. One without a title is left out.
type panel struct {
	Title     string
	Certainty certainty
	// Lead stands above the table, and Notes below it.
	Lead     string
	Headings []string
	Rows     []panelRow
	// Periods are the columns of a chart, the oldest first.
	Periods []panelRow
	Notes   []string
}

// certainty says how the figures of a panel are known.
type certainty string

const (
	recorded  certainty = "recorded"
	estimated certainty = "estimated"
	modelled  certainty = "modelled"
)

type panelRow struct {
	Name, Note string
	Cells      []string
	// Bar is in percent of the longest one.
	Bar     float64
	IsTotal bool
}

// share returns the last cell, which in a division of the bill is the share with or without dollars.
func (r panelRow) share() string { return r.Cells[len(r.Cells)-1] }

// with returns the panel with a table, or no panel if that has no rows.
func (p panel) with(firstHeading string, t table) panel {
	t = t.visible()
	if len(t.rows) == 0 {
		return panel{}
	}
	p.Headings = append([]string{firstHeading}, t.headings[1:]...)
	longest := math.SmallestNonzeroFloat64
	for _, r := range t.rows {
		longest = max(longest, r.bar)
	}
	for _, r := range t.rows {
		added := panelRow{Name: r.cells[0].text, Note: r.note, Bar: barLength(r.bar, longest)}
		for _, c := range r.cells[1:] {
			added.Cells = append(added.Cells, c.text)
		}
		p.Rows = append(p.Rows, added)
	}
	p.Rows[len(p.Rows)-1].IsTotal = t.hasTotal
	return p
}

// barLength is in percent. It is rounded up, so that only nothing has no bar.
func barLength[N ~float64](amount, longest N) float64 {
	if amount <= 0 {
		return 0
	}
	return math.Ceil(1000*float64(amount/longest)) / 10
}

var (
	inBackticks = regexp.MustCompile("`([^`]*)`")
	modelID     = regexp.MustCompile(`\b([a-z]+-)+\d([-.]?\w)*`)
)

// prose escapes a text, sets as code what it has in backticks, and keeps a model's id on one line.
func prose(text string) template.HTML {
	text = template.HTMLEscapeString(text)
	text = modelID.ReplaceAllString(text, `<span class="model">$0</span>`)
	return template.HTML(inBackticks.ReplaceAllString(text, "<code>$1</code>"))
}
