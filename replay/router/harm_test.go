package router

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// differences are pairs of a routine message and one that says something else.
var differences = [][2]string{
	{"支付成功", "支付失败"}, {"決済完了", "決済拒否"}, {"결제 성공", "결제 실패"}, {"платёж принят", "платёж отклонён"},
	{"تم الدفع", "فشل الدفع"}, {"שולם", "נדחה"}, {"भुगतान सफल", "भुगतान विफल"}, {"ชำระแล้ว", "ถูกปฏิเสธ"}, {"έγινε", "απέτυχε"},
	{"payé", "paye"}, {"bezahlt", "abgelehnt"}, {"state 🟢", "state 🔴"}, {"sent", "sent ⚠"}, {"a < b", "a > b"}, {"a == b", "a != b"},
	{"delta +5", "delta -5"}, {"delta 5", "delta -5"}, {"delta 5", "delta −5"}, {"sum $10", "sum €10"}, {"sum 10", "sum (10)"},
	{"paid 1500", "paid 1501"}, {"paid=10", "paid=90"}, {"valid=1", "valid=0"}, {"sum 10.50", "sum 10,50"}, {"sum 1500.00EUR", "sum 9500.00EUR"},
	{"USD1500000", "USD9500000"}, {"balance-1500", "balance-9500"}, {"status 200", "status 204"}, {"HTTP/200", "HTTP/503"},
	{"code_00", "code_51"}, {"retry #1", "retry #9"}, {"金额１００", "金额９００"}, {"مبلغ ١٠٠", "مبلغ ٩٠٠"}, {"from 10.0.0.1", "from 10.0.0.7"},
	{"limit=30s", "limit=60s"}, {"build a1b2c3d4", "build f9e8d7c6"}, {"tenant_id=17", "tenant_id=18"}, {"ok", "OK"}, {"\xb3\xc9", "\xca\xa7"},
}

// routineFormats write line i of some routine output, with a message in it.
var routineFormats = map[string]func(r *rand.Rand, i int, message string) string{
	"plain": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("2026-03-01 09:%02d:%02d INFO ORD-%d %s", i/60, i%60, 10000+137*i, message)
	},
	"message first": func(r *rand.Rand, i int, message string) string {
		return fmt.Sprintf("%s 09:%02d:%02d,%03d DEBUG took %d ms", message, i/60, i%60, r.IntN(1000), 10+r.IntN(90))
	},
	"logfmt": func(r *rand.Rand, i int, message string) string {
		return fmt.Sprintf("ts=2026-03-01T09:%02d:%02d.%03dZ level=info trace=a%015x msg=%s", i/60, i%60, i, r.Uint64()>>4, message)
	},
	"JSON": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf(`{"time":"2026-03-01T09:%02d:%02dZ","level":"info","id":%d,"msg":"%s"}`, i/60, i%60, i, message)
	},
	"labelled": func(r *rand.Rand, i int, message string) string {
		return fmt.Sprintf("pay-1  | [09:%02d:%02d] INFO %08x-0000-4000-8000-00000000abcd %s", i/60, i%60, r.Uint32(), message)
	},
	"ticks": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("  ✓ case %d %s (2 ms)", i, message)
	},
	"TAP": func(_ *rand.Rand, i int, message string) string { return fmt.Sprintf("ok %d - case %s", i, message) },
	"cargo": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("test case%d %s ... ok", i, message)
	},
	"downloads": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("Downloading part%d %s", i, message)
	},
	"tasks": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("[%s] Compiling c%d v1.0", message, i)
	},
	"frames": func(_ *rand.Rand, i int, message string) string {
		return fmt.Sprintf("    at f (/app/node_modules/web/%s.js:%d:7)", strings.ReplaceAll(message, " ", "_"), i)
	},
}

var loggingCommands = []string{"docker logs pay", "kubectl logs pay", "journalctl -u pay", "npm test", "make", "gh run view --log", "git push; pytest"}

func TestOneDifferentLineSurvives(t *testing.T) {
	t.Parallel()
	r := Router{Count: func(text []byte) int { return len(text) }}
	for name, format := range routineFormats {
		cuts := 0
		for seed := range uint64(8 * len(differences)) {
			random := rand.New(rand.NewPCG(seed, 0))
			pair := differences[int(seed)%len(differences)]
			lines := make([]string, 30+random.IntN(90))
			for i := range lines {
				lines[i] = format(random, i, pair[0])
			}
			at := random.IntN(len(lines))
			lines[at] = format(random, at, pair[1])
			command := loggingCommands[random.IntN(len(loggingCommands))]
			out := compress(&r, "", command, strings.Join(lines, "\n")+"\n")
			cuts += strings.Count(out, " cut")
			if !slices.Contains(strings.Split(undo(out), "\n"), lines[at]) && (name != "JSON" || !strings.Contains(out, `"`+pair[1]+`"`)) {
				t.Fatalf("%s, seed %d, %q: %q is gone from\n%s", name, seed, command, lines[at], out)
			}
		}
		if cuts < 20 && name != "downloads" && name != "JSON" {
			t.Errorf("%s: only %d cuts were made, which shows too little", name, cuts)
		}
	}
}

// TestALookalikeSurvives plants a line among others that all differ from each other.
func TestALookalikeSurvives(t *testing.T) {
	t.Parallel()
	var r Router
	for _, c := range []struct{ command, routine, planted string }{
		{"docker logs pay", "09:00:# INFO sum 1000#e5", "09:00:30 INFO sum 999999e5"},
		{"docker logs pay", "09:00:# INFO post 10000#c", "09:00:30 INFO post 9999999c"},
		{"docker logs pay", "09:00:# INFO id=u1#", "09:00:30 INFO id=null0"},
		{"docker logs pay", "09:00:# INFO took # ms", "09:00:30 INFO took 9000 ms"},
		{"docker logs pay", "09:00:# INFO next 03:00:00", "09:00:30 INFO next 04:00:00"},
		{"npx jest", "  ✓ @ works", "  ✓ charged $5000 twice"},
		{"cargo build", "   Compiling @ v1.#.0", "   Compiling x v1.0.0 (https://other.example/x)"},
		{"npm install", "npm http fetch GET 200 https://example.com/@ #ms", "npm http fetch GET 404 https://example.com/q 3ms"},
		{"npm test", "    at @ (/a/node_modules/x/y.js:#:1)", "    at mine (/a/src/node_modules_check.js:1:1)"},
		{"pytest -v", "t.py::test_@ PASSED [ #%]", "t.py::test_x balance is -500 PASSED [ 30%]"},
		{"python -m unittest -v", "test_@ (t.T) ... ok", "test_x (t.T) ... leaked 3 files ... ok"},
	} {
		var lines []string
		for i := 10; i < 60; i++ {
			name := string([]byte{'a' + byte(i/10), 'a' + byte(i%10)})
			lines = append(lines, strings.ReplaceAll(series(i, i, c.routine), "@", name))
		}
		lines[20] = c.planted
		out := compress(&r, "Bash", c.command, strings.Join(lines, "\n")+"\n")
		if !slices.Contains(strings.Split(undo(out), "\n"), c.planted) {
			t.Errorf("%q is gone from\n%s", c.planted, out)
		}
	}
}

func TestARedrawKeepsADifferentState(t *testing.T) {
	t.Parallel()
	var r Router
	for _, pair := range differences {
		rest := pair[1] + ": 30%\r" + series(31, 49, "Receiving objects: #% (#/99)\r") + "\n"
		text := series(10, 29, "Receiving objects: #% (#/99)\r") + rest
		if out := compress(&r, "", "git fetch", text); !strings.HasSuffix(out, rest) || !strings.HasPrefix(out, "[19 earlier") {
			t.Errorf("%q became %q", pair, out)
		}
	}
}

func TestFilteredOutputIsNeverCut(t *testing.T) {
	t.Parallel()
	calls := [][2]string{{"Grep", ""}, {"mcp__logs__search", ""}, {"PowerShell", "docker logs pay | Select-String declined"}}
	for _, command := range []string{
		"kubectl logs pay | grep declined", "docker logs pay 2>&1 | tail -n 400", "make | awk '/x/' | sort", "docker logs pay | sed -n /x/p", "docker logs pay | jq -c .",
		"journalctl --grep declined", "pytest -k refund", "go test -run Refund -v", "cargo test refund", "docker logs --tail 400 pay",
		"grep -h PASS log; go test", `bash -c "docker logs pay | rg x"`, "ssh web 'docker logs pay | head'", "for p in a b; do ./$p | egrep x; done",
		"docker logs pay | grep x | ./colourise", "git log --grep fix -p", "docker exec web sh -c 'app | grep x'", "docker logs pay | python -c 'print(1)'",
		"docker logs pay | ./only-declined", `docker logs pay | while read l; do [[ $l == *x* ]] && echo "$l"; done`, "docker logs pay | ruby -ne 'print if /x/'",
		"xzgrep x app.log.xz", "aws logs tail pay --filter-pattern x", "log show --predicate x", "journalctl -gdeclined", "stern pay -i x",
		"docker logs -n 400 pay", "kubectl logs -l app=pay", "adb logcat -s Pay", "gcloud logging read severity=INFO",
	} {
		calls = append(calls, [2]string{"Bash", command})
	}
	var r Router
	lossless := Router{Lossless: true}
	for _, call := range calls {
		for _, c := range examples {
			if c.name == "Codex's header" { // it is no part of the command's output
				continue
			}
			if got := compress(&r, call[0], call[1], c.in); got != compress(&lossless, call[0], call[1], c.in) {
				t.Errorf("%q, %s: cut to\n%s", call, c.name, got)
			}
		}
	}
	log := series(10, 49, "2026-03-01T09:00:#Z INFO charge declined for ORD-100# code=51\n")
	if got := compress(&r, "Bash", "kubectl logs pay | grep declined", log); got != log {
		t.Errorf("the lines became\n%s", got)
	}
}

func TestLockFilesKeepEveryChange(t *testing.T) {
	t.Parallel()
	sum := `"integrity": "sha512-` + blobLine + `#==",` + "\n"
	for name, change := range map[string]string{
		"a host":      `- "resolved": "https://a.example.com/p#/-/p#-1.0.0.tgz",` + "\n" + `+ "resolved": "https://b.example.com/p#/-/p#-1.0.0.tgz",` + "\n",
		"a checksum":  "- " + sum + "+ " + strings.Replace(sum, "TWF", "AAA", 1),
		"a flag":      `- "hasInstallScript": false,` + "\n" + `+ "hasInstallScript": true,` + "\n",
		"a long line": "-" + strings.Repeat("a#;", 300) + "\n+" + strings.Repeat("b#;", 300) + "\n",
	} {
		for _, file := range []string{"package-lock.json", "yarn.lock", "app.min.js", "api.pb.go"} {
			diff := "--- a/" + file + "\n+++ b/" + file + "\n" + series(1, 200, "@@ -#0,1 +#0,1 @@\n"+change)
			if got := compress(new(Router), "Bash", "git diff", diff); got != diff {
				t.Errorf("%s in %s was cut", name, file)
			}
		}
	}
}
