package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const marker = "zq7marker"

var stringValue = regexp.MustCompile(`"(\w+)":"((?:[^"\\]|\\.)*)"`)

// planted returns a transcript with the marker in every string. With intact set,
// the strings that give it its structure are spared, so that it is still read.
func planted(text string, intact bool) string {
	return stringValue.ReplaceAllStringFunc(text, func(member string) string {
		key := stringValue.FindStringSubmatch(member)[1]
		switch {
		case intact && (key == "type" || key == "timestamp" || key == "name"):
			return member
		case key == "arguments":
			return strings.Replace(member, `\"}`, " "+marker+`\"}`, 1)
		}
		return member[:len(member)-1] + " " + marker + `"`
	})
}

func TestAMissingPathIsMasked(t *testing.T) {
	stdout, stderr := sessionreplayCall(t, "testdata/transcripts", "gone/ann:"+marker+"@"+marker+"/logs")
	if !strings.Contains(stdout, "Not found: gone/***@(host-") || strings.Contains(stdout+stderr, marker) {
		t.Errorf("got %s%s", stdout, stderr)
	}
}

func TestMaskedAccountsStayApart(t *testing.T) {
	root := t.TempDir()
	for _, user := range []string{"ann", "robert"} {
		f := claudeFixture(user, "/srv/shop", "main")
		f.claudeAnswer("claude-sonnet-4-6", `{"type":"text","text":"ok"}`)
		f.save(t, root+"/"+user+"@"+marker+".com/projects/shop/s.jsonl")
	}
	stdout, _ := sessionreplayCall(t, "blocks", "--csv", root)
	if strings.Count(stdout, "***@(host-") != 2 || strings.Contains(stdout, marker) {
		t.Errorf("want a block for each account, and no host:\n%s", stdout)
	}
}

func TestMaskedModelsCanBePriced(t *testing.T) {
	root := t.TempDir()
	f := claudeFixture("s", "/srv/shop", "main")
	for _, model := range []string{"https://ann:one@east.example/small", "https://bob:two@east.example/small", "https://ann:one@west.example/small"} {
		f.claudeAnswer(model, `{"type":"text","text":"ok"}`)
	}
	f.save(t, root+"/s.jsonl")
	_, stderr := sessionreplayCall(t, root)
	ids := regexp.MustCompile(`\{"id": ("[^"]+")`).FindAllStringSubmatch(stderr, -1)
	if len(ids) != 2 || !strings.Contains(stderr, "(requests: 2)") {
		t.Fatalf("want one row for each host:\n%s", stderr)
	}
	// Each request has 50 tokens of output, which come to $1 on one host and $10 on the other.
	var rows []string
	for _, id := range ids {
		output := "200000"
		if strings.Contains(stderr, strings.Trim(id[1], `"`)+" (requests: 2)") {
			output = "20000"
		}
		rows = append(rows, `{"id":`+id[1]+`,"rates":{"input":0,"output":`+output+`}}`)
	}
	prices := filepath.Join(t.TempDir(), "prices.json")
	if err := os.WriteFile(prices, []byte(`{"models":[`+strings.Join(rows, ",")+`]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if stdout, _ := sessionreplayCall(t, "top", "--json", "--prices", prices, root); !strings.Contains(stdout, `"total_usd": 12.0`) {
		t.Errorf("want a bill of $12:\n%s", stdout)
	}
}

func TestNothingOfATranscriptReachesAnOutput(t *testing.T) {
	root := t.TempDir()
	folder, summary := filepath.Join(root, marker), filepath.Join(root, "summary.json")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"claude/shop.jsonl", "codex/rollout.jsonl"} {
		text, err := os.ReadFile("testdata/transcripts/" + path)
		if err != nil {
			t.Fatal(err)
		}
		// The copy in the middle has it in the names of its tools too.
		renamed := strings.NewReplacer("Bash", "mcp__"+marker+"__x", "shell_command", marker, `"t1"`, `"t2"`, `"c1"`, `"c2"`).Replace(string(text))
		all := planted(string(text), true) + planted(renamed, true) + planted(string(text), false) + `{"torn":"` + marker
		if err := os.WriteFile(filepath.Join(folder, marker+filepath.Base(path)), []byte(all), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	for _, flags := range [][]string{
		{"--summary-json", summary, "--model", "all"}, {"--summary-json", "-"}, {"--bill-only"}, {"levers"}, {"--json", "--names"}, {"--compressor", "echo=head -1 1>&2"},
		{"--html", "-"}, {"--by", "model", "--csv"}, {"--by", "agent"}, {"--by", "day", "--json"}, {"--limit", "1"},
	} {
		stdout, stderr := sessionreplayCall(t, append(flags, folder)...)
		file, err := os.ReadFile(summary)
		if err != nil || !strings.Contains(string(file), `"results": 4`) || !strings.Contains(string(file), `"mcp"`) {
			t.Fatalf("the transcripts were not read: %s, %v", file, err)
		}
		// A warning names the file that it is about, and nothing from inside it.
		stderr = regexp.MustCompile(`(?m)^session-replay: \S+\.jsonl:`).ReplaceAllString(stderr, "")
		_, quiet := sessionreplayCall(t, append(flags, folder, "--quiet")...)
		for name, output := range map[string]string{"standard output": stdout, "standard error": stderr + quiet, "the summary": string(file)} {
			if strings.Contains(output, marker) {
				t.Errorf("%q: the marker is in %s:\n%s", flags, name, output)
			}
		}
	}
}
