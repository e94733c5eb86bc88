package report

import (
	"cmp"
	"fmt"
	"html/template"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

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
	h.Counts = strings.ToUpper(h.Counts[:1]) + h.Counts[1:]
	return h
}

func pageWarnings(s summary.Summary) []string {
	var warnings phrases
	warnings.addIf(s.Synthetic, syntheticWarning)
	warnings.addIf(s.UnpricedRequests > 0, "Not in the bill: "+Plural(s.UnpricedRequests, "request")+" with no known price.")
	return append(warnings, billWarnings(s)...)
}

// answer is a panel in short: one figure, and a sentence that starts with it.
type answer struct{ Question, Figure, Words string }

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
	return []answer{{"By which agents", agentsPanel(s).Rows[0].share(), words}}
}

func spentOnWhat(s summary.Summary) []answer {
	isRest := func(r panelRow) bool { return r.Note == "" }
	rows := slices.DeleteFunc(sourcesPanel(s).Rows, isRest)
	if len(rows) == 0 {
		return nil
	}
	largest := slices.MaxFunc(rows, func(a, b panelRow) int { return cmp.Compare(a.Bar, b.Bar) })
	words := "of the bill went on " + lowerFirst(largest.Name) + ": " + lowerFirst(largest.Note)
	if largest.Note == sourceNotes[summary.Unexplained] {
		words = "of the bill cannot be explained from the agents' logs."
	}
	return []answer{{"On what", largest.share(), words}}
}

func whatToChange(s summary.Summary) []answer {
	if !hasAdvice(s) || s.Plan == nil || len(plan.StepsOf(s.Plan)) == 0 || orZero(s.Plan.Net) <= 0 {
		return nil
	}
	p, m := s.Plan, moneyOf(s)
	changes := "could be saved by " + Plural(len(plan.StepsOf(p)), "change") + " to the agents' set-up"
	if !m.inDollars() {
		return []answer{{"What to change", Share(*p.Net, p.Baseline), "of what the same work would cost today " + changes + "."}}
	}
	words := fmt.Sprintf("%s. That is %s of the %s that the same work would cost today.", changes, Share(*p.Net, p.Baseline), m.text(p.Baseline))
	return []answer{{"What to change", m.text(*p.Net), words}}
}

// panel is a part of the page: words, a table, or both. One without a title is left out.
type panel struct {
	Title     string
	Certainty certainty
	// Lead stands above the table, and Notes below it.
	Lead     string
	Headings []string
	Rows     []panelRow
	Notes    []string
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
	return p
}

// barLength is in percent. It is rounded up, so that only nothing has no bar.
func barLength[N ~float64](amount, longest N) float64 {
	if amount <= 0 {
		return 0
	}
	return math.Ceil(1000*float64(amount/longest)) / 10
}

var inBackticks = regexp.MustCompile("`([^`]*)`")

// prose escapes a text, and sets as code what it has in backticks.
func prose(text string) template.HTML {
	return template.HTML(inBackticks.ReplaceAllString(template.HTMLEscapeString(text), "<code>$1</code>"))
}
