package bench

import (
	"fmt"
	"strings"
)

// methods are templates of a name, a noun, another name and a number.
var methods = []string{
	`// %[1]s fails if the %[2]s is unknown.
func (s *Service) %[1]s(ctx context.Context, id string) error {
	%[2]s, err := s.store.%[3]s(ctx, id)
	if err != nil {
		return fmt.Errorf("%[2]s %%s: %%w", id, err)
	}
	return s.publish(ctx, %[2]s, %[4]d)
}
`, `func (s *Service) %[1]s(items []Item) (kept []Item) {
	for _, %[2]s := range items {
		if %[2]s.Weight > %[4]d || !s.can%[3]s(%[2]s) {
			continue
		}
		kept = append(kept, %[2]s)
	}
	return kept
}
`, `// %[1]s gives up early, because a %[2]s is waiting on it.
func (s *Service) %[1]s(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, %[4]d*time.Millisecond)
	defer cancel()
	return s.client.%[3]s(ctx)
}
`, `func (s *Service) %[1]s(key string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen["%[2]s:"+key]++
	return s.seen["%[2]s:"+key] < %[4]d && s.should%[3]s
}
`}

// source returns n methods, with a constant in their middle.
func (g *gen) source(n int, constant string) string {
	var parts []string
	at := g.middle(n)
	for i, name := range distinct(n, g.ident) {
		if i == at {
			parts = append(parts, "const "+constant+"\n")
		}
		parts = append(parts, fmt.Sprintf(g.pick(methods...), capitalized(name), g.noun(), capitalized(g.ident()), 10*g.between(2, 90)))
	}
	return strings.Join(parts, "\n")
}

func (g *gen) numbered(text string) {
	for i, l := range splitLines(text) {
		g.line("%6d\t%s", i+1, l)
	}
}

func readSource(g *gen) Sample {
	grams := fmt.Sprint(g.between(20000, 40000))
	g.numbered("package depot\n\nimport (\n\t\"context\"\n\t\"fmt\"\n\t\"time\"\n)\n\n" + g.source(26, "maxParcelGrams = "+grams))
	return Sample{
		Why: "Numbered source, which an edit will quote.", Tool: "Read",
		Facts: []string{"package depot", "maxParcelGrams", grams}, Question: "How many grams may a parcel weigh?", Answer: grams,
	}
}

func readLarge(g *gen) Sample {
	hours := fmt.Sprint(g.between(100, 999))
	g.numbered("package depot\n\n" + g.source(90, "holdHours = "+hours))
	return Sample{
		Why: "A long file, which a limit on size would cut.", Tool: "Read",
		Facts: []string{"package depot", "holdHours = " + hours}, Question: "For how many hours is a parcel held?", Answer: hours,
	}
}

func readJSON(g *gen) Sample {
	ids := distinct(30, func() string { return "zone-" + g.hex(4) })
	at := g.middle(len(ids))
	base := g.between(1000, 4000)
	g.numbered(indented(jsonRows(len(ids), func(i int) string {
		return fmt.Sprintf(`{"id":%q,"base_cents":%d,"per_kg_cents":%d,"express":%t}`, ids[i], base+35*(i-at), g.between(20, 300), g.IntN(2) == 0)
	})))
	return Sample{
		Why: "A file that looks like an API's list.", Tool: "Read",
		Facts: []string{ids[at], fmt.Sprint(base)}, Question: "What is the base price of " + ids[at] + " in cents?", Answer: fmt.Sprint(base),
	}
}

func catConfig(g *gen) Sample {
	var image string
	g.line("services:")
	for i, a := range areas {
		name := "images.example.com/parcelry/" + a + ":" + g.version()
		if a == "fleet" {
			image = name
		}
		g.line("  %s:\n    image: %s\n    ports:\n      - \"%d:8080\"\n    environment:\n      LOG_LEVEL: %s\n      WORKERS: %d",
			a, name, 8100+i, g.pick("info", "debug"), g.between(1, 16))
	}
	return Sample{
		Why: "A raw read through the shell, where indentation has meaning.", Tool: "Bash", Command: "cat compose.yaml",
		Facts: []string{image, "8105:8080"}, Question: "Which image does fleet run?", Answer: image,
	}
}

func sedRange(g *gen) Sample {
	queue := "pickups-" + g.hex(4)
	text := splitLines(g.source(9, fmt.Sprintf("deadLetterQueue = %q", queue)))
	text = text[2 : len(text)-2]
	g.line("%s", strings.Join(text, "\n"))
	return Sample{
		Why: "A range that starts and ends inside a function.", Tool: "Bash",
		Command: fmt.Sprintf("sed -n '120,%dp' internal/dispatch/service.go", 119+len(text)),
		Facts:   []string{"deadLetterQueue", queue}, Question: "What is the dead letter queue called?", Answer: queue,
	}
}
