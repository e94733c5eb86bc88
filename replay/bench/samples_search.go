package bench

import "fmt"

// call is a line of Go that uses fn.
func (g *gen) call(fn string) string {
	return fmt.Sprintf(g.pick(
		"\tif err := %s(ctx, s.%s); err != nil {",
		"\treturn %s(ctx, h.%s)",
		"\t\terr = %s(r.Context(), h.%s)",
		"\tgroup.Go(func() error { return %s(ctx, w.%s) })",
	), fn, g.ident())
}

func grepCallers(g *gen) Sample {
	const def = "func WithRetry(ctx context.Context, op Operation) error {"
	const odd = "WithRetry(context.Background(), s.chargeCard)"
	paths := distinct(24, g.goPath)
	at := g.middle(len(paths))
	for i, p := range paths {
		n := 0
		for range g.between(1, 4) {
			n += g.between(12, 90)
			g.line("%s:%d:%s", p, n, g.call("retry.WithRetry"))
		}
		if i == at {
			g.line("%s:%d:\treturn retry.%s", p, n+17, odd)
		}
	}
	g.line("pkg/retry/retry.go:%d:%s", g.between(20, 60), def)
	return Sample{
		Why: "Many alike hits, of which one matters.", Tool: "Bash", Command: `grep -rn "WithRetry(" internal pkg`,
		Facts:    []string{paths[at], odd, "pkg/retry/retry.go", def},
		Question: "Which file calls WithRetry with a context that cannot be cancelled?", Answer: paths[at],
	}
}

func grepSettings(g *gen) Sample {
	want := fmt.Sprintf("%dms", g.between(110, 890))
	for _, env := range []string{"dev", "prod", "staging"} {
		for _, a := range areas {
			value := fmt.Sprintf("%ds", g.between(2, 30))
			if env == "prod" && a == "dispatch" {
				value = want
			}
			g.line("deploy/%s/%s.yaml:%d:  upstream_timeout: %s", env, a, g.between(8, 40), value)
		}
	}
	return Sample{
		Why: "Hits that differ only in a value, and the value is the point.", Tool: "Bash", Command: "grep -rn upstream_timeout deploy",
		Facts:    []string{"deploy/prod/dispatch.yaml", want},
		Question: "What is the upstream timeout of dispatch in production?", Answer: want,
	}
}

func rgContext(g *gen) Sample {
	paths := distinct(12, g.goPath)
	at := g.middle(len(paths))
	for i, p := range paths {
		n := g.between(20, 300)
		next := fmt.Sprintf(`return fmt.Errorf("%s %s: %%w", err)`, g.pick(verbs...), g.noun())
		if i == at {
			next = "return s.writeAnyway(ctx)"
		}
		if i > 0 {
			g.line("--")
		}
		g.line("%s-%d-\terr := s.store.%s(ctx, id)", p, n-1, capitalized(g.ident()))
		g.line("%s:%d:\tif errors.Is(err, store.ErrLocked) {", p, n)
		g.line("%s-%d-\t\t%s", p, n+1, next)
	}
	return Sample{
		Why: "The answer is in a line of context, not in a match.", Tool: "Bash", Command: "rg -n -C1 ErrLocked internal",
		Facts:    []string{paths[at], "s.writeAnyway(ctx)", "errors.Is(err, store.ErrLocked)"},
		Question: "Which method does one caller use instead of returning ErrLocked?", Answer: "writeAnyway",
	}
}

func rgHeading(g *gen) Sample {
	const note = "the signature is not verified on redelivery"
	paths := distinct(18, g.goPath)
	at := g.middle(len(paths))
	for i, p := range paths {
		if i > 0 {
			g.line("")
		}
		g.line("%s", p)
		n := 0
		for range g.between(1, 3) {
			n += g.between(5, 120)
			g.line("%d:\t// TODO(%s): %s the %s %s", n, g.pick(people...), g.pick(verbs...), g.noun(), g.pick(occasions...))
		}
		if i == at {
			g.line("%d:\t// TODO(maintainer-2): %s", n+9, note)
		}
	}
	return Sample{
		Why: "Hits that are already grouped by file.", Tool: "Bash", Command: "rg -n --heading TODO internal",
		Facts:    []string{paths[at], note},
		Question: "Which file has a TODO about signatures?", Answer: paths[at],
	}
}

func grepCounts(g *gen) Sample {
	paths := distinct(35, g.goPath)
	at := g.middle(len(paths))
	total := 0
	for i, p := range paths {
		n := g.between(1, 9)
		if i == at {
			n += 40
		}
		total += n
		g.line("%s:%d", p, n)
	}
	summary := fmt.Sprintf("%d total occurrences", total)
	g.line("\nFound %s across %d files.", summary, len(paths))
	return Sample{
		Why: "Counts look like line numbers, and are not.", Tool: "Grep",
		Facts:    []string{paths[at], summary},
		Question: "Which file has the most matches?", Answer: paths[at],
	}
}
