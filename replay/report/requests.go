package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"session-replay/cost"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
)

// Requests is the View by request. Its text has the view's few rows. Its CSV and its JSON have
// all the requests in their place, and are written one row at a time.
func Requests(s summary.Summary, view profile.View, all iter.Seq[*profile.RequestRow], o Options) Document {
	d := View(s, view, nil, o)
	list := requestList{rows: all, m: moneyOf(o.Shown(s)), unit: 1}
	if o.NoCost {
		list.unit = summary.AsShares(summary.Bill{Total: 1}, s.Bill.Total).Total
	}
	view.Rows = []profile.Row{}
	frame := View(s, view, nil, o).json
	d.streamCSV = list.writeCSV
	d.streamJSON = func(w io.Writer) error { return list.writeJSON(w, frame()) }
	return d
}

// requests lists the most expensive requests.
func (g groups) requests() Section {
	c := NewTable("Request", "Session", "Model", only(g.m.inDollars(), tokensHeading), "Cost", g.m.shareHeading())
	c.nameColumns = 3
	c.needsRoom = tokensHeading
	for _, r := range rowsWithTotal(g.view, len(g.view.Rows)) {
		name := r.Key
		if r.Session != "" {
			name = cmp.Or(reformat(r.At, time.DateTime), "unknown")
		} else if name == profile.OtherRequests && r.Requests > 0 {
			name = Count(r.Requests) + " more"
		}
		model := strings.Join(shortModels(r.Models), " ")
		bill, share := g.m.rowCells(r)
		c.addRow(textCell(name), textCell(g.short.session(r.Session)), textCell(model), tokensCell(billedTokens(r.Usage)), bill, share)
	}
	c.addAside("--csv and --json list every request, each with a digest that tells it from all others.")
	return c
}

// requestList writes every request for programs.
type requestList struct {
	rows iter.Seq[*profile.RequestRow]
	m    money
	// unit is what a dollar is written as: 1, or its share of the bill.
	unit summary.Dollars
}

// amount has more decimals than any other output, so that a sum of millions of rows is the bill.
func (l requestList) amount(dollars summary.Dollars) json.Number {
	return json.Number(strconv.FormatFloat(float64(dollars*l.unit), 'f', 10, 64))
}

func kindOfRequest(r *profile.RequestRow) string {
	if r.IsTotal {
		return "total"
	}
	return "request"
}

// describe gives the fields of a row. A new column goes last, so that the others keep their places.
func (l requestList) describe(r *profile.RequestRow, add func(key, field string)) {
	addName := func(key, name string) { add(key, escapeFormula(Printable(name))) }
	addCount := func(key string, n int64) { add(key, strconv.FormatInt(n, 10)) }
	add("request", r.Digest)
	add("at", r.At)
	add("agent", r.Agent)
	addName("model", r.Model)
	addName("session", r.Session)
	addName("project", r.Project)
	addName("input_name", r.Input)
	add("kind", kindOfRequest(r))
	add("finished", strconv.FormatBool(r.Finished))
	addCount("requests", r.Requests)
	addCount("unpriced_requests", r.UnpricedRequests)
	if l.m.inDollars() {
		addCount("input", r.Usage.Input)
		addCount("cache_write_5m", r.Usage.CacheWrite5m)
		addCount("cache_write_1h", r.Usage.CacheWrite1h)
		addCount("cache_read", r.Usage.CacheRead)
		addCount("output", r.Usage.Output)
	}
	var bill json.Number
	if !r.CostUnknown {
		bill = l.amount(r.Bill.Total)
	}
	add(l.m.key("bill"), bill.String())
}

func (l requestList) writeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	var line []string
	l.describe(new(profile.RequestRow), func(key, _ string) { line = append(line, key) })
	if err := out.Write(line); err != nil {
		return err
	}
	for r := range l.rows {
		line = line[:0]
		l.describe(r, func(_, field string) { line = append(line, field) })
		if err := out.Write(line); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// requestJSON has the keys of a view's row, and those that only a request has.
type requestJSON struct {
	Key              string      `json:"key"`
	At               string      `json:"at,omitzero"`
	Agent            string      `json:"agent"`
	Model            string      `json:"model"`
	Session          string      `json:"session"`
	Project          string      `json:"project,omitzero"`
	Input            string      `json:"input_name,omitzero"`
	Kind             string      `json:"kind"`
	Finished         bool        `json:"finished"`
	CostUnknown      bool        `json:"cost_unknown,omitzero"`
	Requests         int64       `json:"requests"`
	UnpricedRequests int64       `json:"unpriced_requests,omitzero"`
	Usage            *cost.Usage `json:"usage,omitzero"`
	Dollars          billJSON    `json:"bill_usd,omitzero"`
	Shares           billJSON    `json:"bill_pct,omitzero"`
}

// billJSON is a summary.Bill with the decimals of one request.
type billJSON struct {
	Input      json.Number `json:"input"`
	CacheWrite json.Number `json:"cache_write"`
	CacheRead  json.Number `json:"cache_read"`
	Output     json.Number `json:"output"`
	Total      json.Number `json:"total"`
}

func (l requestList) object(r *profile.RequestRow) requestJSON {
	object := requestJSON{
		Key: r.Digest, At: r.At, Agent: r.Agent, Model: r.Model, Session: r.Session, Project: r.Project, Input: r.Input,
		Kind: kindOfRequest(r), Finished: r.Finished, CostUnknown: r.CostUnknown,
		Requests: r.Requests, UnpricedRequests: r.UnpricedRequests,
	}
	bill := billJSON{
		Input:      l.amount(r.Bill.Input),
		CacheWrite: l.amount(r.Bill.CacheWrite),
		CacheRead:  l.amount(r.Bill.CacheRead),
		Output:     l.amount(r.Bill.Output),
		Total:      l.amount(r.Bill.Total),
	}
	if l.m.inDollars() {
		object.Usage = &r.Usage
		object.Dollars = bill
	} else {
		object.Shares = bill
	}
	return object
}

// writeJSON writes a view's JSON that has no rows, and puts in a line for each request.
func (l requestList) writeJSON(w io.Writer, frame summary.Object) error {
	text, err := JSON(frame)
	if err != nil {
		return err
	}
	// No string holds a line feed, so this can only be the key.
	const opening = "\n  \"rows\": ["
	end := bytes.Index(text, []byte(opening)) + len(opening)

	out := bufio.NewWriter(w)
	_, _ = out.Write(text[:end]) // A bufio.Writer keeps its first error for the next call.
	separator := "\n    "
	for r := range l.rows {
		line, err := json.Marshal(l.object(r))
		if err != nil {
			return err
		}
		_, _ = out.WriteString(separator)
		if _, err := out.Write(escapeUnprintable(line)); err != nil {
			return err
		}
		separator = ",\n    "
	}
	_, _ = out.WriteString("\n  ")
	_, _ = out.Write(text[end:])
	return out.Flush()
}
