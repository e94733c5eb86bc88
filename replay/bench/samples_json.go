package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// jsonRows joins n JSON values into an array.
func jsonRows(n int, row func(i int) string) string {
	out := make([]string, n)
	for i := range out {
		out[i] = row(i)
	}
	return "[" + strings.Join(out, ",") + "]"
}

func indented(compact string) string {
	var b bytes.Buffer
	if err := json.Indent(&b, []byte(compact), "", "  "); err != nil {
		panic(err) // Only a mistake in a template gets here, whatever the seed.
	}
	return b.String()
}

func (g *gen) symptom() string {
	return fmt.Sprintf("The %s %s %s.", g.noun(), g.pick(
		"is listed twice", "shows the old total", "takes a minute to load", "loses its reference",
		"has the wrong time zone", "cannot be printed", "is missing from the export", "stays in draft",
	), g.pick(occasions...))
}

func apiShipments(g *gen) Sample {
	ids := distinct(36, func() string { return "shp_" + g.hex(10) })
	codes := distinct(len(ids), func() string { return "PX" + g.chars("0123456789", 10) })
	at := g.middle(len(ids))
	cursor := g.hex(16)
	data := jsonRows(len(ids), func(i int) string {
		return fmt.Sprintf(`{"id":%q,"status":%q,"tracking_code":%q,"weight_g":%d,"destination":{"country":%q,"postcode":"%d"},"insured":%t,"created_at":%q}`,
			ids[i], g.pick("created", "in_transit", "delivered"), codes[i], g.between(100, 20000),
			g.pick("DE", "FR", "IT", "ES"), g.between(10000, 49999), g.IntN(4) == 0, g.stamp(time.Hour))
	})
	g.line("%s", indented(fmt.Sprintf(`{"data":%s,"has_more":true,"next_cursor":%q}`, data, cursor)))
	return Sample{
		Why: "Unique rows, and nothing sets the wanted one apart.", Tool: "Bash",
		Command:  "curl -s https://api.example.com/v2/shipments | jq .",
		Facts:    []string{ids[at], codes[at], cursor},
		Question: "What is the tracking code of " + ids[at] + "?", Answer: codes[at],
	}
}

func apiDeployments(g *gen) Sample {
	const reason = "readiness probe timed out after 300s"
	ids := distinct(40, func() string { return "dep_" + g.hex(8) })
	at := g.middle(len(ids))
	commit := g.hex(12)
	g.line("%s", jsonRows(len(ids), func(i int) string {
		state := "live"
		sha := g.hex(12)
		why := "null"
		if i == at {
			state = "rolled_back"
			sha = commit
			why = `"` + reason + `"`
		}
		return fmt.Sprintf(`{"id":%q,"service":%q,"commit":%q,"state":%q,"reason":%s,"actor":%q,"started_at":%q}`,
			ids[i], g.area(), sha, state, why, g.pick(people...), g.stamp(5*time.Hour))
	}))
	return Sample{
		Why: "Minified JSON on one line, with one unusual row.", Tool: "Bash", Command: "curl -s https://deploy.example.com/api/deployments",
		Facts:    []string{ids[at], commit, "rolled_back", reason},
		Question: "Which deployment was rolled back?", Answer: ids[at],
	}
}

// issue is a tracker's row, whose body ends in detail.
func (g *gen) issue(id, heading, detail string) string {
	return fmt.Sprintf(`{"id":%q,"title":%q,"state":"open","labels":[%q,%q],"author":%q,"comments":%d,"updated_at":%q,"url":"https://tracker.example.com/%[1]s","body":%[8]q}`,
		id, heading, g.pick("bug", "bug", "question"), g.area(), g.pick(people...), g.IntN(12), g.stamp(9*time.Hour),
		fmt.Sprintf("Seen in %s on %s. %s", g.version(), g.pick("staging", "production"), detail))
}

func mcpIssues(g *gen) Sample {
	const heading, detail = "Barcodes are unreadable at 203 dpi", "The quiet zone is cropped by 2 mm."
	titles := distinct(28, g.symptom)
	at := g.middle(len(titles))
	first := g.between(1000, 8000)
	id := func(i int) string { return fmt.Sprintf("PAR-%d", first+i) }
	g.line(`{"issues":%s,"total":%d}`, jsonRows(len(titles), func(i int) string {
		if i == at {
			return g.issue(id(i), heading, detail)
		}
		return g.issue(id(i), strings.TrimSuffix(titles[i], "."), g.symptom())
	}), len(titles))
	return Sample{
		Why: "An MCP list, searched by meaning.", Tool: "mcp__tracker__list_issues",
		Facts: []string{id(at), heading, detail}, Question: "Which issue is about barcodes?", Answer: id(at),
	}
}

func mcpQuery(g *gen) Sample {
	ids := distinct(60, func() string { return "INV-" + g.chars("0123456789", 6) })
	at := g.middle(len(ids))
	negative := -g.between(10000, 90000)
	g.line("%s", indented(jsonRows(len(ids), func(i int) string {
		cents := g.between(500, 90000)
		if i == at {
			cents = negative
		}
		return fmt.Sprintf(`{"id":%q,"account_id":%d,"total_cents":%d,"currency":"EUR","paid":%t,"due":%q}`,
			ids[i], g.between(100, 999), cents, g.IntN(3) > 0, g.tick(20*time.Hour).Format(time.DateOnly))
	})))
	return Sample{
		Why: "Database rows, where the outlier is a number.", Tool: "mcp__database__query",
		Facts: []string{ids[at], fmt.Sprint(negative)}, Question: "Which invoice has a negative total?", Answer: ids[at],
	}
}
