package report

import (
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Exploration is what the explorer shows beside a summary.
type Exploration struct {
	Profile   profile.Profile
	Breakdown profile.Breakdown
	Findings  Findings
	// PlanSummary takes the place of the summary's own, which not every command makes.
	PlanSummary *summary.Plan
	// InputsArePeople is set for a team's exports.
	InputsArePeople bool
}

// WriteExplorer writes the bill and the advice as one self-contained, interactive page. It holds names.
func WriteExplorer(w io.Writer, s summary.Summary, e Exploration, o Options) error {
	const basis = splitIsEstimated + " An item pays for its tokens when they are generated, when they enter a prompt, " +
		"and each time that they are sent again. Times is how often it occurred, and its tokens are counted once."
	s.Plan = e.PlanSummary
	bill := billForExplorer(e, shown(o, s, e.Profile))
	bill.StoreOnly = strings.Join(DescribeStoreOnly(o.Shown(s)), " ")
	bill.SameInput = sameInput(s, o.PathsGiven)
	figures := explorerFigures{InShares: o.NoCost, Total: o.Shown(s).Bill.Total, Bill: bill}
	page := newExplorerPage("Where the money went", o.Shown(s), o, figures, basis)
	page.Advice = adviceCards(s, e, o)
	return page.write(w)
}

// WriteProfile writes a profile in pprof's format, with cost and tokens as sample types. It holds names.
func WriteProfile(w io.Writer, s summary.Summary, p profile.Profile, o Options) error {
	p = shown(o, s, p)
	s = o.Shown(s)
	unit := "Cost is in millionths of a dollar, at list prices."
	if p.Costs != summary.InDollars {
		unit = "Cost is in millionths of the bill."
	}
	comments := append(warningsOfFile(s, o), unit+" Its split into items is estimated.", describeSkipped(s))
	return writePprof(w, &p, append(comments, billWarnings(s)...))
}

// warningsOfFile is what the reader of a file with names has to know before its figures.
func warningsOfFile(s summary.Summary, o Options) []string {
	warnings := phrases{notForPublishing}
	warnings.addIf(s.Synthetic, syntheticWarning)
	warnings.addIf(s.UnpricedRequests > 0, "Not in the bill: "+Plural(s.UnpricedRequests, "request")+" with no price. --prices adds one.")
	warnings.addIf(s.Caveats.ResponsesWithoutUsage > 0, warningOfNoUsage(s))
	warnings.addIf(len(o.MissingPaths) > 0, notFound+strings.Join(o.MissingPaths, ", "))
	return warnings
}

// explorerPage is the words around some figures, and the figures. They are a bill or a table alone.
//
// Names reach the page as JSON, which its script shows as text, or through the template, which
// escapes them. The content security policy allows that script, its style sheet, and nothing else.
type explorerPage struct {
	Title string
	headline
	// Warnings stand above all else, and Notes at the end.
	Warnings, Notes []string
	Figures         explorerFigures
	Advice          []adviceCard
}

// newExplorerPage puts a summary's headline and caveats around some figures, and a note on those.
func newExplorerPage(title string, s summary.Summary, o Options, figures explorerFigures, note string) explorerPage {
	notes := append(phrases{note}, allCaveats(s)...)
	notes.addIf(hasUnknownNames(s), DescribeUnknown(s.Unknown))
	return explorerPage{Title: title, headline: *headlineOf(s), Warnings: warningsOfFile(s, o), Notes: notes, Figures: figures}
}

// explorerFigures is what the script draws.
type explorerFigures struct {
	// InShares is set if every amount is in percent of the bill.
	InShares bool            `json:"inShares"`
	Total    summary.Dollars `json:"total"`
	Bill     *explorerBill   `json:"bill,omitzero"`
	Table    explorerTable   `json:"table,omitzero"`
}

// explorerTable can be searched and sorted, and ends with its sums. Its columns of text come first.
type explorerTable struct {
	Title string `json:"title"`
	// Noun is what one row is, such as "item".
	Noun    string           `json:"noun"`
	Texts   []explorerColumn `json:"texts"`
	Numbers []explorerColumn `json:"numbers"`
	Rows    []explorerRow    `json:"rows"`
}

// explorerColumn is a column of an explorerTable.
type explorerColumn struct {
	Heading string `json:"heading"`
	// Format is for numbers.
	Format numberFormat `json:"format,omitzero"`
	// Sorts is set on the one that the rows are sorted by at first.
	Sorts bool `json:"sorts,omitzero"`
}

// numberFormat is how a number is shown.
type numberFormat string

// The formats.
const (
	asCount numberFormat = "count"
	asMoney numberFormat = "money"
	// asRate is from 0 to 1. The rate of several rows is their mean, by each row's Weight.
	asRate numberFormat = "rate"
)

// explorerRow has a value for each column of its table.
type explorerRow struct {
	Texts   []string  `json:"texts"`
	Numbers []float64 `json:"numbers"`
	// Note is shown beside the first text.
	Note string `json:"note,omitzero"`
	// Unpriced is set if its cost is zero because nothing had a price.
	Unpriced bool `json:"unpriced,omitzero"`
	// IsPartial is set if its cost leaves out responses with no usage.
	IsPartial bool `json:"isPartial,omitzero"`
	// Weight is its part in a sum of rates.
	Weight float64 `json:"weight,omitzero"`
	// Unknown has the indexes of the Numbers that are not known. Nor is a sum with one of them.
	Unknown []int `json:"unknown,omitzero"`
}

// addNumber appends a number, which is nil if it is not known.
func (r *explorerRow) addNumber(number *float64) {
	if number == nil {
		r.Unknown = append(r.Unknown, len(r.Numbers))
		number = new(float64)
	}
	r.Numbers = append(r.Numbers, *number)
}

// scripts are joined in this order.
var scripts = []string{
	"basics.js", "bill.js", "view.js", "filters.js", "flame.js", "table.js", "items.js", "rankings.js", "trend.js",
	"session_chart.js", "sessions.js", "main.js",
}

func (page explorerPage) write(w io.Writer) error {
	style, err := readAssets("common.css", "explorer.css")
	if err != nil {
		return err
	}
	script, err := readAssets(scripts...)
	if err != nil {
		return err
	}
	t, err := template.ParseFS(assets, "assets/explorer.html")
	if err != nil {
		return err
	}
	return t.Execute(w, struct {
		explorerPage
		Policy string
		Style  template.CSS
		Script template.JS
	}{page, policy(style, script), template.CSS(style), template.JS(script)})
}

// policy allows one style sheet and one script, and forbids that script to turn text into markup.
func policy(style, script string) string {
	return "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
		"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
