package bench

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// routine repeats a line for each number in a range, to surround a case.
func routine(format string, from, to int) string {
	var b strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func awkward() []Sample {
	return []Sample{{
		Name: "buried-error", Kind: logsKind, Why: "One error in a long routine log, shaped like its neighbours.",
		Tool: "Bash", Command: "./bin/import-tariffs",
		Text: routine("import: batch %03d stored, 500 rows\n", 1, 136) +
			"import: batch 137 refused, row 68211 has no currency\n" +
			routine("import: batch %03d stored, 500 rows\n", 138, 260) + "import: finished\n",
		Facts: []string{"batch 137", "row 68211 has no currency"}, Question: "Which row was not imported?", Answer: "68211",
	}, {
		Name: "passing-error-test", Kind: testsKind, Why: "Passing tests are named for errors, and the failing one is not.",
		Tool: "Bash", Command: "go test -v ./internal/api",
		Text: `=== RUN   TestErrorBodyIsJSON
--- PASS: TestErrorBodyIsJSON (0.00s)
=== RUN   TestFailedPaymentReturnsError
    payment_test.go:31: got the expected error: card declined
--- PASS: TestFailedPaymentReturnsError (0.00s)
=== RUN   TestGreeting
    greeting_test.go:14: got "Hello, ", want "Hello, guest"
--- FAIL: TestGreeting (0.00s)
=== RUN   TestPanicBecomesError
--- PASS: TestPanicBecomesError (0.00s)
=== RUN   TestFatalErrorIsLogged
--- PASS: TestFatalErrorIsLogged (0.01s)
FAIL
FAIL	example.com/parcelry/internal/api	0.021s
FAIL
`,
		Facts: []string{"TestGreeting", "greeting_test.go:14", "Hello, guest"}, Question: "Which test failed?", Answer: "TestGreeting",
	}, {
		Name: "crlf-file", Kind: fileKind, Why: "Line ends, trailing spaces and blank lines that an edit has to match.",
		Tool: "Bash", Command: "cat scanner/printer.ini",
		Text: "[printer]\r\nmodel = LP-420  \r\n\r\n\r\n\r\n[trays]\r\n" + routine("tray%d = 100x150\r\n", 1, 24) +
			"\r\n[serial]\r\n\tbaud = 19200\r\n\tparity = none",
		Facts: []string{"LP-420", "19200"}, Question: "What is the baud rate?", Answer: "19200",
	}, {
		Name: "json-numbers", Kind: jsonKind, Why: "Big integers, exact decimals and a duplicate key, which decoding would change.",
		Tool: "Bash", Command: "curl -s https://ledger.example.com/entries",
		Text: `[
  {"id": 9007199254740991, "amount": 10.00, "state": "settled"},
  {"id": 9007199254740992, "amount": 1e3, "state": "settled"},
  {"id": 9007199254740993, "amount": 0.10, "state": "disputed", "state": "settled"},
  {"id": 9007199254740994, "amount": -0.0, "state": "settled"},
  {"id": 18446744073709551617, "amount": 1234567890.123456789012, "state": "settled"},
  {"id": 9007199254740996, "amount": 7.50, "state": "settled"}
]
`,
		Facts:    []string{"9007199254740993", "disputed", "18446744073709551617", "1234567890.123456789012"},
		Question: "Which entry has two states?", Answer: "9007199254740993",
	}, {
		Name: "colour-and-progress", Kind: logsKind, Why: "Colour codes and redraws, with a warning that a redraw overwrites.",
		Tool: "Bash", Command: "./bin/upload-assets --color=always",
		Text: "\x1b[1mUploading assets\x1b[0m\n" + routine("\r\x1b[2K\x1b[36m%3d%%\x1b[0m sent", 0, 57) +
			"\r\x1b[2K\x1b[33mskipped fonts/label-mono.woff2: over the size limit\x1b[0m" +
			routine("\r\x1b[2K\x1b[36m%3d%%\x1b[0m sent", 58, 100) + "\n\x1b[32m✔\x1b[0m 211 of 212 files uploaded\n",
		Facts:    []string{"fonts/label-mono.woff2", "over the size limit", "211 of 212 files uploaded"},
		Question: "Which file was not uploaded?", Answer: "label-mono.woff2",
	}, {
		Name: "non-ascii-paths", Kind: searchKind, Why: "Paths with spaces, colons, combining marks and other scripts.",
		Tool: "Bash", Command: "grep -rn carrier_name templates",
		Text: "templates/de/Rücksendung groß.html:4:<h1>{{carrier_name}} holt ab</h1>\n" +
			"templates/de/Rücksendung groß.html:19:<p>Danke, {{carrier_name}}</p>\n" +
			"templates/fr/re\u0301ce\u0301pisse\u0301.html:7:<p>Remis à {{carrier_name}}</p>\n" +
			"templates/ja/送り状.html:12:<td>{{carrier_name | raw}}</td>\n" +
			"templates/ja/送り状.html:30:<td>配送: {{carrier_name}}</td>\n" +
			"templates/old/10:30:draft 📦.html:2:<b>{{carrier_name}}</b>\n" +
			"templates/uk/накладна.html:9:<p>Перевізник: {{carrier_name}}</p>\n",
		Facts:    []string{"送り状.html", "{{carrier_name | raw}}", "re\u0301ce\u0301pisse\u0301.html", "10:30:draft 📦.html"},
		Question: "Which template prints the name unescaped?", Answer: "送り状.html",
	}, {
		Name: "false-cut-marker", Kind: logsKind, Why: "The output has its own notices of omission, which are content.",
		Tool: "Bash", Command: "./bin/sync-lockers",
		Text: routine("locker %d in sync\n", 100, 130) + "[... 412 lines omitted ...]\n" +
			"full report: reports/sync-0312.txt\n... (output truncated)\n" + routine("locker %d in sync\n", 543, 570),
		Facts:    []string{"412 lines omitted", "reports/sync-0312.txt"},
		Question: "Where is the full report?", Answer: "reports/sync-0312.txt",
	}, {
		Name: "system-reminder", Kind: logsKind, Why: "A note from the agent's harness follows routine output.",
		Tool: "Bash", Command: "make thumbnails",
		Text: routine("rendered thumbnails/page-%02d.png\n", 1, 60) + `
<system-reminder>
The file config/thumbnails.toml was changed outside this conversation. Its width is now 320.
</system-reminder>
`,
		Facts:    []string{"<system-reminder>", "config/thumbnails.toml", "width is now 320", "</system-reminder>"},
		Question: "Which file was changed from outside?", Answer: "config/thumbnails.toml",
	}, {
		Name: "compound-file-view", Kind: fileKind, Why: "A file that looks like a log, read inside a compound command.",
		Tool: "Bash", Command: "cd testdata && ls && cat replay.golden; echo done",
		Text: "replay.golden\nreplay.input\n" + routine("2025-03-04T10:00:%02dZ INFO scan accepted\n", 0, 24) +
			"2025-03-04T10:00:25Z INFO scan accepted at gate B7\n" + routine("2025-03-04T10:00:%02dZ INFO scan accepted\n", 26, 49) + "done\n",
		Facts: []string{"replay.input", "gate B7"}, Question: "Which gate does the golden file name?", Answer: "B7",
	}, {
		Name: "empty", Kind: floorKind, Why: "No output at all, to which nothing should be added.",
		Tool: "Bash", Command: "go vet ./...",
	}}
}

func (g *gen) base64(size int) string {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(g.IntN(256))
	}
	return base64.StdEncoding.EncodeToString(b)
}

func revParse(g *gen) Sample {
	head := g.hex(40)
	base := g.hex(40)
	g.line("%s\n%s\n%s", projectRoot, head, base)
	return Sample{
		Why: "Three lines, with nothing to remove.", Tool: "Bash", Command: "git rev-parse --show-toplevel HEAD origin/main",
		Facts: []string{projectRoot, head, base}, Question: "What is the first of the two commits?", Answer: head[:7],
	}
}

func editDone(g *gen) Sample {
	path := g.goPath()
	g.line("The file %s/%s has been updated successfully.", projectRoot, path)
	return Sample{
		Why: "A one-line acknowledgement.", Tool: "Edit",
		Facts: []string{path, "updated successfully"}, Question: "Which file was changed?", Answer: path,
	}
}

func checksums(g *gen) Sample {
	var want string
	for _, a := range areas {
		sum := g.hex(64)
		if a == "fleet" {
			want = sum
		}
		g.line("%s  dist/%s.tar.gz", sum, a)
	}
	return Sample{
		Why: "Hashes that are the result, not noise.", Tool: "Bash", Command: "sha256sum dist/*.tar.gz",
		Facts: []string{"fleet.tar.gz", want}, Question: "What is the checksum of the fleet archive?", Answer: want,
	}
}

func randomBase64(g *gen) Sample {
	var out []string
	for range 24 {
		out = append(out, g.base64(48))
		g.line("%s", out[len(out)-1])
	}
	return Sample{
		Why: "Random bytes, which nothing can shorten.", Tool: "Bash", Command: "openssl rand -base64 1152",
		Facts: []string{out[0], out[12], out[23]}, Question: "What is the first line?", Answer: out[0],
	}
}
