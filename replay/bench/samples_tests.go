package bench

import (
	"fmt"
	"strings"
)

func (g *gen) testName() string { return g.snake() + "_" + g.pick(testCases...) }

// banner centres text in 80 columns, as pytest does.
func (g *gen) banner(fill, text string) {
	n := 78 - len(text)
	g.line("%s %s %s", strings.Repeat(fill, n/2), text, strings.Repeat(fill, n-n/2))
}

func pytest(g *gen) Sample {
	ids := distinct(70, func() string { return "tests/test_" + g.area() + ".py::test_" + g.testName() })
	at := g.middle(len(ids))
	cents := g.between(1000, 9000)
	file, name, _ := strings.Cut(ids[at], "::")
	where := fmt.Sprintf("%s:%d", file, g.between(30, 200))
	assertion := fmt.Sprintf("assert %d == %d", cents-1, cents)
	g.banner("=", "test session starts")
	g.line("platform linux -- Python 3.12.4, pytest-8.3.2, pluggy-1.5.0 -- %s/.venv/bin/python", projectRoot)
	g.line("cachedir: .pytest_cache\nrootdir: %s\nconfigfile: pyproject.toml\ncollecting ... collected 70 items\n", projectRoot)
	for i, id := range ids {
		result := "PASSED"
		if i == at {
			result = "FAILED"
		}
		g.line("%-72s [%3d%%]", id+" "+result, (i+1)*100/len(ids))
	}
	g.line("")
	g.banner("=", "FAILURES")
	g.banner("_", name)
	g.line(`
account = Account(id=%d, currency='EUR')

    def %s(account):
        bill = settle(account, weight_g=1250, insured=True)
>       assert bill.total_cents == %d
E       %s
E        +  where %d = Bill(lines=3).total_cents

%s: AssertionError`, g.between(10, 99), name, cents, assertion, cents-1, where)
	g.banner("=", "short test summary info")
	g.line("FAILED %s - %s", ids[at], assertion)
	g.banner("=", fmt.Sprintf("1 failed, 69 passed in %d.%02ds", g.between(2, 9), g.IntN(100)))
	return Sample{
		Why: "A verbose run with one failure.", Tool: "Bash", Command: "pytest -v",
		Facts: []string{name, where, assertion, "1 failed, 69 passed"}, Question: "Which test failed?", Answer: name,
	}
}

func vitest(g *gen) Sample {
	const name = "shows the price with two decimals"
	files := distinct(32, func() string { return "src/" + g.area() + "/" + g.ident() + ".test.ts" })
	at := g.middle(len(files))
	euros := g.between(10, 99)
	row := g.between(20, 90)
	passed := 0
	got := fmt.Sprintf("'%d.5 EUR'", euros)
	want := fmt.Sprintf("'%d.50 EUR'", euros)
	g.line("\n RUN  v2.1.4 %s/web\n", projectRoot)
	for i, f := range files {
		n := g.between(2, 18)
		passed += n
		if i == at {
			g.line(" ❯ %s (%d tests | 1 failed) 41ms\n   × %s 9ms\n     → expected %s to be %s // Object.is equality", f, n+1, name, got, want)
		} else {
			g.line(" ✓ %s (%d tests) %dms", f, n, g.between(3, 280))
		}
	}
	where := fmt.Sprintf("%s:%d", files[at], row)
	summary := fmt.Sprintf("1 failed | %d passed", passed)
	g.line(`
⎯⎯⎯⎯⎯⎯⎯ Failed Tests 1 ⎯⎯⎯⎯⎯⎯⎯

 FAIL  %s > %s
AssertionError: expected %s to be %s // Object.is equality

Expected: "%[5]d.50 EUR"
Received: "%[5]d.5 EUR"

 ❯ %s:17
     %d|   const label = formatPrice(%[5]d50, 'EUR')
     %[8]d|   expect(label).toBe(%[4]s)
       |                 ^

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/1]⎯

 Test Files  1 failed | 31 passed (32)
      Tests  %[9]s (%d)
   Start at  %s
   Duration  4.82s`, files[at], name, got, want, euros, where, row-1, row, summary, passed+1, g.now.Format("15:04:05"))
	return Sample{
		Why: "Results marked with symbols, not words.", Tool: "Bash", Command: "npx vitest run",
		Facts: []string{name, where, got, want, summary}, Question: "Which test failed?", Answer: name,
	}
}

func cargoTest(g *gen) Sample {
	names := distinct(55, func() string { return g.area() + "::tests::" + g.testName() })
	at := g.middle(len(names))
	metres := g.between(10000, 80000)
	module, _, _ := strings.Cut(names[at], "::")
	where := fmt.Sprintf("src/%s.rs:%d", module, g.between(80, 400))
	left := fmt.Sprintf("Some(%d)", metres)
	right := fmt.Sprintf("Some(%d)", metres+g.between(1, 900))
	for _, crate := range distinct(9, g.noun) {
		g.line("   Compiling parcelry-%[1]s v%[2]s (%[3]s/crates/%[1]s)", crate, g.version(), projectRoot)
	}
	g.line("    Finished ´test´ profile [unoptimized + debuginfo] target(s) in %d.31s", g.between(5, 50))
	g.line("     Running unittests src/lib.rs (target/debug/deps/planner-%s)\n\nrunning 55 tests", g.hex(16))
	for i, name := range names {
		result := "ok"
		if i == at {
			result = "FAILED"
		}
		g.line("test %s ... %s", name, result)
	}
	g.line(`
failures:

---- %[1]s stdout ----
thread '%[1]s' panicked at %s:9:
assertion ´left == right´ failed
  left: %s
 right: %s
note: run with ´RUST_BACKTRACE=1´ environment variable to display a backtrace


failures:
    %[1]s

test result: FAILED. 54 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.18s

error: test failed, to rerun pass ´--lib´`, names[at], where, left, right)
	return Sample{
		Why: "The assertion's values are on lines that name no failure.", Tool: "Bash", Command: "cargo test",
		Facts:    []string{names[at], where, left, right, "54 passed; 1 failed"},
		Question: "What was the left value of the failed assertion?", Answer: left,
	}
}

func goTest(g *gen) Sample {
	names := distinct(48, func() string { return "Test" + capitalized(g.ident()) + capitalized(g.pick(testCases...)) })
	at := g.middle(len(names))
	where := fmt.Sprintf("%s_test.go:%d", g.noun(), g.between(30, 300))
	message := fmt.Sprintf("got %d stops, want %d", g.between(2, 9), g.between(10, 19))
	for i, name := range names {
		g.line("=== RUN   %s", name)
		if i == at {
			g.line("    %s: %s\n--- FAIL: %s (0.01s)", where, message, name)
		} else {
			g.line("--- PASS: %s (0.0%ds)", name, g.IntN(4))
		}
	}
	g.line("FAIL\nFAIL\texample.com/parcelry/internal/dispatch\t0.%ds\nFAIL", g.between(700, 999))
	return Sample{
		Why: "The failure is in the middle, and no summary repeats it.", Tool: "Bash", Command: "go test -v ./internal/dispatch",
		Facts:    []string{names[at], where, message, "example.com/parcelry/internal/dispatch"},
		Question: "Which test failed?", Answer: names[at],
	}
}

func goPackages(g *gen) Sample {
	packages := distinct(30, func() string { return "internal/" + g.area() + "/" + g.noun() })
	at := g.middle(len(packages))
	missing := "undefined: " + g.ident()
	where := fmt.Sprintf("%s/service.go:%d", packages[at], g.between(20, 200))
	g.line("# example.com/parcelry/%s\n%s:12: %s", packages[at], where, missing)
	for i, p := range packages {
		switch {
		case i == at:
			g.line("FAIL\texample.com/parcelry/%s [build failed]", p)
		case g.IntN(6) == 0:
			g.line("?   \texample.com/parcelry/%s\t[no test files]", p)
		default:
			g.line("ok  \texample.com/parcelry/%s\t%s", p, g.pick("(cached)", fmt.Sprintf("0.%03ds", g.between(4, 999))))
		}
	}
	g.line("FAIL")
	return Sample{
		Why: "A compiler's complaint, without the word error.", Tool: "Bash", Command: "go test ./...",
		Facts: []string{where, missing, "build failed"}, Question: "At which file and line does the build break?", Answer: where,
	}
}
