package bench

import (
	"fmt"
	"strings"
	"time"
)

func codeSearch(g *gen) Sample {
	const unsafe = "fmt.Sprintf(lookupByReference, reference)"
	paths := distinct(100, g.goPath)
	at := g.middle(len(paths))
	g.line("%s", indented(fmt.Sprintf(`{"total_count":100,"incomplete_results":false,"items":%s}`, jsonRows(len(paths), func(i int) string {
		query := fmt.Sprintf(`"SELECT id, %s_id FROM %s WHERE %s = $1", arg`, g.noun(), g.noun(), g.pick("id", "account_id", "state"))
		if i == at {
			query = unsafe
		}
		return fmt.Sprintf(`{"path":%q,"sha":%q,"repository":"parcelry/server","url":"https://code.example.com/parcelry/server/blob/main/%[1]s","line":%[3]d,"fragment":%q}`,
			paths[i], g.hex(40), g.between(15, 400), "rows, err := s.db.QueryContext(ctx, "+query+")")
	}))))
	return Sample{
		Why: "A hundred search results, read for the one that is unsafe.", Tool: "mcp__code__search_code",
		Facts:    []string{paths[at], unsafe},
		Question: "Which file builds its SQL by formatting a string?", Answer: paths[at],
	}
}

func incident(g *gen) Sample {
	const symptom, recovery = "timed out waiting for a connection", "rolled back to the previous revision"
	revision := "cfg-" + g.hex(6)
	change := g.between(130, 170)
	restore := g.between(300, 330)
	for i := range 400 {
		now := g.stamp(2 * time.Second)
		request := fmt.Sprintf("req=%s route=/v2/%s", g.hex(12), g.noun())
		switch {
		case i == change:
			g.line("%s INFO  config   reloaded revision=%s changed=db.pool_size old=40 new=4", now, revision)
		case i == restore:
			g.line("%s INFO  config   %s actor=maintainer-3", now, recovery)
		case i > change+15 && i < restore && i%4 == 0:
			g.line("%s ERROR %-8s %s status=503 err=%q waiting=%d", now, g.area(), request, symptom, g.between(10, 200))
		case g.IntN(25) == 0:
			g.line("%s WARN  %-8s %s deprecated client version=%s", now, g.area(), request, g.version())
		case g.IntN(8) == 0:
			g.line("%s INFO  %-8s job=%s finished items=%d", now, g.area(), g.snake(), g.between(1, 500))
		default:
			g.line("%s INFO  %-8s %s status=200 duration=%dms", now, g.area(), request, g.between(4, 400))
		}
	}
	return Sample{
		Why: "An outage whose cause is a routine line before the errors.", Tool: "Bash", Command: "kubectl logs deploy/gateway --tail=400",
		Facts:    []string{revision, "db.pool_size", "new=4", symptom, recovery},
		Question: "Which setting caused the outage?", Answer: "db.pool_size",
	}
}

func explore(g *gen) Sample {
	const file, entry = "vehicle_capacity.go", "func FitsOnVehicle(v Vehicle, load []Parcel) bool"
	var files []string
	summary := g.drawTree("internal", file, 36, func() string { return g.snake() + ".go" })
	dir := ""
	// The second command has to name the files that the first one drew.
	for _, l := range splitLines(g.out.String()) {
		before, name, ok := strings.Cut(l, "── ")
		switch {
		case ok && len([]rune(before)) == 1:
			dir = name
		case ok:
			files = append(files, "internal/"+dir+"/"+name)
		}
	}
	for _, f := range files {
		if strings.HasSuffix(f, file) {
			g.line("%s:%d:%s {", f, g.between(10, 40), entry)
			continue
		}
		g.line("%s:%d:func %s(%s) %s {", f, g.between(10, 40), capitalized(g.ident()),
			g.pick("ctx context.Context, id string", "r io.Reader", "cfg Config", "items []Item"), g.pick("error", "(*"+capitalized(g.noun())+", error)"))
	}
	return Sample{
		Why: "A first look at a codebase: two formats in one result.", Tool: "Bash", Command: `tree internal && grep -rn -m1 "^func [A-Z]" internal`,
		Facts:    []string{file, entry, "dispatch", summary},
		Question: "Which function decides whether a van can take a load?", Answer: "FitsOnVehicle",
	}
}

func triage(g *gen) Sample {
	const leak, leakDetail = "Tracking page shows another customer's address", "Changing the last digit of the link is enough."
	const charge = "Card is charged twice when checkout is retried"
	titles := distinct(80, g.symptom)
	at := g.middle(len(titles))
	first := g.between(1000, 8000)
	id := func(i int) string { return fmt.Sprintf("PAR-%d", first+i) }
	g.line("%s", indented(fmt.Sprintf(`{"issues":%s,"total":%d}`, jsonRows(len(titles), func(i int) string {
		switch i {
		case at:
			return g.issue(id(i), leak, leakDetail)
		case at + 11:
			return g.issue(id(i), charge, "Both payments reach the statement.")
		}
		return g.issue(id(i), strings.TrimSuffix(titles[i], "."),
			fmt.Sprintf("\n\nSteps:\n1. Open %s.\n2. %s.\n\nPerhaps related: %s", capitalized(g.area()), g.subject(), g.symptom()))
	}), len(titles))))
	return Sample{
		Why: "A backlog in which no label marks the two urgent issues.", Tool: "mcp__tracker__list_issues",
		Facts:    []string{id(at), leak, leakDetail, id(at + 11), charge},
		Question: "Which issue reports a leak of personal data?", Answer: id(at),
	}
}
