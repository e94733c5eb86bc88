package router

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// sample is a made-up output, with what has to survive of it.
type sample struct {
	tool, command, text string
	// facts have to be in the output literally, and sources as the end of a line.
	facts, sources []string
}

type maker struct {
	*rand.Rand
	sample
	b strings.Builder
}

func (m *maker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *maker) name() string {
	return m.pick("cart", "order", "ledger", "parcel") + m.pick("_total", "Store", "_v2", "Queue")
}

func (m *maker) path() string {
	return m.pick("internal/shop/", "internal/shop/admin/", "web/src/components/") + m.name() + m.pick(".go", ".ts")
}

// code returns a line of a file, and likes those that a careless rule would alter.
func (m *maker) code() string {
	return m.pick("\t", "    ", "") + m.pick(
		"return "+m.name()+"(id)", "}", "x := 1  ", "dos()\r", `{ "a": 1, "b": [ 1, 2 ] }`, "--- PASS: TestA (0.00s)",
		"Compiling shop v0.1.0", "a.go:12:b", "s := \"\x1b[31m\"", "the same long line of a table, again and again and again and again and again")
}

func (m *maker) add(format string, args ...any) string {
	line := fmt.Sprintf(format, args...)
	m.b.WriteString(line + "\n")
	return line
}

func (m *maker) fact(format string, args ...any) { m.facts = append(m.facts, m.add(format, args...)) }

func (m *maker) some(most int, add func(i int)) {
	for i := range m.IntN(most + 1) {
		add(i)
	}
}

var kinds = map[string]func(*maker){
	"rg -n -C1 total": func(m *maker) {
		m.some(6, func(int) {
			path := m.path()
			m.some(9, func(i int) {
				separator, code := m.pick(":", ":", "-"), m.code()
				m.add("%s%s%d%s%s", path, separator, 10+i, separator, code)
				m.sources = append(m.sources, fmt.Sprint(10+i, separator, code))
			})
			m.add("--")
		})
	},
	"grep -r total .": func(m *maker) {
		path := m.path()
		m.some(20, func(i int) {
			code := fmt.Sprint(i, " ", m.code())
			m.add("%s: %s", path, code)
			m.sources = append(m.sources, ": "+code)
		})
	},
	"find . -type f": func(m *maker) { m.some(40, func(int) { m.add("./%s", m.path()) }) },
	"git diff": func(m *maker) {
		m.some(3, func(int) {
			path := m.pick(m.path(), "go.sum")
			m.add("diff --git a/%s b/%[1]s\nindex 1a2b3c4..5d6e7f8 100644\n--- a/%[1]s", path)
			m.fact("+++ b/%s", path)
			m.add("@@ -1,0 +1,30 @@")
			for range 30 {
				if path == "go.sum" {
					m.add("+example.com/%s v1.0.0/go.mod h1:%x=", m.name(), m.Uint64())
				} else {
					m.sources = append(m.sources, m.add("%s%s", m.pick("+", "+", "-", " "), m.code()))
				}
			}
		})
	},
	"go test -v ./...": func(m *maker) {
		m.some(4, func(int) {
			m.some(25, func(i int) { m.add("=== RUN   TestThing%d\n--- PASS: TestThing%[1]d (0.00s)", i) })
			m.fact("=== RUN   Test%s", m.name())
			m.fact("    %s:%d: got 3, want 4", m.path(), m.IntN(99))
			m.fact("--- FAIL: Test%s (0.01s)", m.name())
		})
		m.fact("FAIL\texample.com/shop\t0.4s")
	},
	"cargo build": func(m *maker) {
		m.some(60, func(i int) {
			m.add("\x1b[1;32m   Compiling\x1b[0m %s v1.%d.0", m.name(), i)
			if m.IntN(15) == 0 {
				m.fact("error[E0308]: mismatched types\n  --> src/%s.rs:%d:5", m.name(), i)
			}
		})
		m.fact("error: could not compile `shop`")
	},
	"gh run view --log": func(m *maker) {
		m.some(80, func(i int) {
			stamp := fmt.Sprintf("build\tRun the suite\t2026-12-01T10:%02d:%02d.1234567Z ", i/60, i%60)
			if m.IntN(20) == 0 {
				m.fact("%s##[error]%s failed", stamp, m.name())
			} else {
				m.add("%sINFO served %s in %d ms", stamp, m.pick("/cart", "/pay"), i)
			}
		})
		m.fact("build\tRun the suite\t2026-12-01T10:59:00.1234567Z 12 passed")
	},
	"docker logs web": func(m *maker) {
		m.some(5, func(int) {
			m.fact("TypeError: %s is not a function", m.name())
			m.some(9, func(i int) { m.add("    at step%d (/app/node_modules/web/lib/router.js:%[1]d:7)", i) })
			m.fact("    at handle (/app/%s:%d:3)", m.path(), m.IntN(99))
			m.some(30, func(int) {
				m.add("%s", m.pick("waiting for the database to accept connections", "retrying in a moment, as configured", ""))
			})
		})
	},
}

// samples returns the same outputs on every run.
func samples() (all []sample) {
	for command, write := range kinds {
		for seed := range uint64(120) {
			m := &maker{Rand: rand.New(rand.NewPCG(seed, uint64(len(command)))), sample: sample{tool: "Bash", command: command}}
			write(m)
			m.text = m.b.String()
			all = append(all, m.sample)
		}
	}
	return all
}
