package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"session-replay/replay/demo"
	"session-replay/replay/summary"
)

// response appends a line of a response, which has not stopped unless it has output above 1.
func response(c *demo.Claude, id string, prompt, output int) *demo.Claude {
	message := c.Message(id, demo.Usage(prompt, 0, 0, output))
	if output <= 1 {
		message = strings.Replace(message, `"end_turn"`, "null", 1)
	}
	return c.Row("assistant", message)
}

// awkwardRequests writes transcripts whose requests are hard to tell apart or to recognise, a
// folder for each time that somebody looked. It returns the folders' paths by their names.
func awkwardRequests(t *testing.T) map[string]string {
	t.Helper()
	root := t.TempDir()
	folders := map[string]string{}
	save := func(folder, name, text string) {
		folders[folder] = filepath.Join(root, folder)
		if err := os.MkdirAll(folders[folder], 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folders[folder], name+".jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	direct := demo.NewClaude("direct")
	direct.Extra = `"requestId":"req",`
	response(response(direct.Say("go"), "d1", 1000, 50), "d2", 2000, 1)
	save("early", "direct", direct.Text())
	direct.Respond("d2", demo.Usage(4100, 0, 0, 70)+`,"iterations":[`+
		`{"type":"message",`+demo.Usage(2000, 0, 0, 30)+`},`+
		`{"type":"advisor_message","model":"claude-opus-4-6",`+demo.Usage(900, 0, 0, 400)+`},`+
		`{"type":"message",`+demo.Usage(2100, 0, 0, 40)+`}]`)
	direct.Model = "own-model"
	response(direct, "d3", 3000, 50)
	save("late", "direct", direct.Text())

	// A cloud logs no request id, and this fork does not say whose requests it has copied.
	cloud := response(demo.NewClaude("cloud").Say("go"), "msg_bdrk_01Xk4Tq9Lw2Rz7Vb5Nc8Hd3J", 9000, 1)
	save("early", "cloud", cloud.Text())
	response(cloud, "msg_bdrk_01Xk4Tq9Lw2Rz7Vb5Nc8Hd3J", 5000, 60)
	save("late", "cloud", cloud.Text())
	save("forks", "cloud", strings.ReplaceAll(cloud.Text(), `"sessionId":"cloud"`, `"sessionId":"copy"`))

	// These gateways open each response with the same id and the same estimate.
	for name, prompt := range map[string]int{"ann": 700, "bob": 750} {
		gateway := response(demo.NewClaude(name).Say("go"), "msg_00000000000000000001", 800, 1)
		save("early "+name, name, gateway.Text())
		response(gateway, "msg_00000000000000000001", prompt, 20)
		response(response(gateway.Say("on"), "msg_00000000000000000001", 800, 1), "msg_00000000000000000001", 1500, 20)
		save(name, name, gateway.Text())
		save("forks", name, gateway.Fork("fork-"+name).Text())
	}

	const totals = `{"type":"result","subtype":"success","session_id":"ci","uuid":"r","modelUsage":{` +
		`"claude-sonnet-4-6":{"inputTokens":7000,"outputTokens":90},"claude-haiku-4-5":{"inputTokens":300,"outputTokens":7}}}` + "\n"
	save("early", "run", totals)
	save("late", "run", totals)
	save("late", "ci", response(demo.NewClaude("ci").Say("go"), "c1", 6000, 80).Text())

	codex := demo.NewCodex("thread", "").Turn("").Count(4000, 0, 10)
	save("early", "rollout", codex.Text())
	save("late", "rollout", codex.Count(6000, 4000, 10).Text())
	return folders
}

// requestsIn returns the rows of --by request --csv by their digests, which have to differ.
func requestsIn(t *testing.T, args ...string) map[string]map[string]string {
	t.Helper()
	out, _ := sessionreplayCall(t, slices.Concat(args, []string{"--by", "request", "--csv"})...)
	lines, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || len(lines) < 2 {
		t.Fatalf("%q: %v in %s", args, err, out)
	}
	rows := map[string]map[string]string{}
	for _, line := range lines[1:] {
		if rows[line[0]] != nil {
			t.Errorf("%q: two rows have the digest %s", args, line[0])
		}
		rows[line[0]] = map[string]string{}
		for i, key := range lines[0] {
			rows[line[0]][key] = line[i]
		}
	}
	return rows
}

// spendIn returns the totals of a replay.
func spendIn(t *testing.T, args ...string) summary.Spend {
	t.Helper()
	out, _ := sessionreplayCall(t, slices.Concat(args, []string{"--bill-only", "--summary-json", "-"})...)
	var spend summary.Spend
	if err := json.Unmarshal([]byte(out), &spend); err != nil {
		t.Fatal(err)
	}
	return spend
}

// columnSums returns what the columns of some requests have to add up to.
func columnSums(s summary.Spend) map[string]float64 {
	return map[string]float64{
		"requests": float64(s.Requests), "unpriced_requests": float64(s.UnpricedRequests), "bill_usd": float64(s.Bill.Total),
		"input": float64(s.Usage.Input), "output": float64(s.Usage.Output), "cache_read": float64(s.Usage.CacheRead),
		"cache_write_5m": float64(s.Usage.CacheWrite5m), "cache_write_1h": float64(s.Usage.CacheWrite1h),
	}
}

func TestTheRowsOfRequestsAddUpToTheBill(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"--demo"}, {"--demo", "--since", "2026-12-08"}, slices.Collect(maps.Values(awkwardRequests(t)))} {
		rows := requestsIn(t, args...)
		out, _ := sessionreplayCall(t, slices.Concat(args, []string{"--by", "request", "--json"})...)
		var view struct{ Rows []summary.Spend }
		if err := json.Unmarshal([]byte(out), &view); err != nil || len(view.Rows) != len(rows) {
			t.Fatalf("%q: %v, with %d rows in JSON and %d in CSV", args, err, len(view.Rows), len(rows))
		}
		var inJSON summary.Spend
		for _, row := range view.Rows {
			inJSON = inJSON.Plus(row)
		}
		for column, want := range columnSums(spendIn(t, args...)) {
			var inCSV float64
			for _, row := range rows {
				number, _ := strconv.ParseFloat(row[column], 64) // An unknown cost is empty.
				inCSV += number
			}
			if math.Abs(inCSV-want) > 1e-6 || math.Abs(columnSums(inJSON)[column]-want) > 1e-6 {
				t.Errorf("%q: %s adds up to %v in CSV and %v in JSON, want %v", args, column, inCSV, columnSums(inJSON)[column], want)
			}
		}
	}
}

func TestADigestIsTheSameWhateverElseIsRead(t *testing.T) {
	t.Parallel()
	folders := awkwardRequests(t)
	all := requestsIn(t, slices.Collect(maps.Values(folders))...)
	seen := map[string]bool{}
	for name, folder := range folders {
		for digest, row := range requestsIn(t, folder) {
			seen[digest] = true
			whole := all[digest]
			isComplete := row["finished"] == "true" && row["kind"] == "request"
			if whole == nil || isComplete && whole["input"] != row["input"] {
				t.Errorf("%s has %v, and all together have %v", name, row, whole)
			}
		}
	}
	// 5 direct passes, 1 in the cloud, 4 behind gateways, 1 with 2 totals in CI, and 2 of Codex.
	if len(all) != 15 || len(seen) != 15 {
		t.Errorf("%d digests together and %d apart, want 15", len(all), len(seen))
	}
}

func TestARequestsRowIsTheSameUnderAnyFlags(t *testing.T) {
	t.Parallel()
	all := requestsIn(t, "--demo")
	for _, flag := range []string{"--bill-only", "--since=2026-12-08", "--agent=codex", "--project=shop", "--limit=1", "--jobs=1", "--timezone=Asia/Tokyo"} {
		for digest, row := range requestsIn(t, "--demo", flag) {
			if !maps.Equal(row, all[digest]) {
				t.Fatalf("%s: %v, want %v", flag, row, all[digest])
			}
		}
	}
}

// Warehouses hold these digests, so a release that changed one would have its request counted twice.
func TestDigestsNeverChange(t *testing.T) {
	t.Parallel()
	folders := awkwardRequests(t)
	var got []string
	for digest, row := range requestsIn(t, folders["late"], folders["ann"]) {
		got = append(got, fmt.Sprint(row["session"], " ", row["input"], " ", digest))
	}
	slices.Sort(got)
	want := []string{
		"ann 1500 79787940ca919e93e523e477c0abcb6b",
		"ann 700 50f3906829da4bb087fbd4ed2247a437",
		"ci 1000 0bb908640e5d3c75ed2ba859ef74739a",
		"ci 300 8c06aff6cf38ad06bb1629cca2fc2f3a",
		"ci 6000 08af6dc184d13fc5cdfa203e8b27d6e4",
		"cloud 5000 352c858306aeb9a85a1ac0588d6de398",
		"direct 1000 e83bb25c6d9e6b4952f1c0879978e392",
		"direct 2000 6491c6d6b3aefa7c9300b48b23e547eb",
		"direct 2100 82a20047f2a1577ee5c4a4460d51faba",
		"direct 3000 d41b1b69a95413966475c88752d89b84",
		"direct 900 ac8a4fbc051c7b864b074b0e2cbeee73",
		"thread 2000 d24c7ee81a70e7bdacf321bee11c7534",
		"thread 4000 e6f5eb89a77d01e2625ecf8aa5557a34",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the digests are now\n%s", strings.Join(got, "\n"))
	}
}
