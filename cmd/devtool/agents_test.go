package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"session-replay/replay"
	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

func TestEachCopyIsOtherWork(t *testing.T) {
	t.Parallel()
	const export = `{"info":{"id":"ses_a","directory":"/app","time":{"created":1796100000000}},"messages":[
		{"info":{"role":"assistant","time":{"created":1796100000001},"tokens":{"input":7},"id":"msg_a","sessionID":"ses_a"},
		 "parts":[{"type":"text","text":"Done.","id":"prt_a","sessionID":"ses_a","messageID":"msg_a"}]}]}`
	const chat = `{"sessionId":"0ab84937-0000-4000-8000-000000000000","projectHash":"h","startTime":"2026-12-01T10:00:00Z"}
		{"id":"8828dd6a-0000-4000-8000-000000000000","timestamp":"2026-12-01T10:00:01Z","type":"gemini","tokens":{"input":7}}`
	for name, c := range map[string]struct {
		file
		write func(string, []file) error
	}{
		"a database": {file{"ses_a.json", []byte(export)}, writeDatabase},
		"JSON files": {file{"ses_a.json", []byte(export)}, writeFileTree},
		"a chat":     {file{"session-2026-12-01T10-00.jsonl", []byte(chat)}, writeUnder(openCodeFolder)},
	} {
		home, o := t.TempDir(), original{file: c.file}
		for days := range 3 {
			if err := c.write(home, []file{o.copy(days)}); err != nil {
				t.Fatal(err)
			}
		}
		sources, _ := agents.Discover([]string{filepath.Join(home, openCodeFolder)}, nil)
		l, err := replay.Run(t.Context(), sources, replay.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if spend := profile.Spend(l); spend.Requests != 3 || spend.Usage.Input != 21 || l.Files.Skipped.Lines > 0 {
			t.Errorf("three copies in %s have %+v", name, spend)
		}
	}
}

func TestTheStartIsComparedWithTheFirstTwoAgents(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../../sessions/agents/agents.go")
	if lines := laterAgents.FindAll(source, -1); err != nil || len(lines) != 2*(len(agents.All())-2) {
		t.Errorf("it takes out %q: %v", lines, err)
	}
}

func TestWrongTotalsAreShown(t *testing.T) {
	t.Parallel()
	set := timedSet{Tokens: tokenTotals{Expected: 1_000_000, Ours: 1_000_000, Ccusage: 1_000_026}}
	if table := (timings{Sets: []timedSet{set}}).agentsTable(); !strings.Contains(table, "| +0.0026% | exact |") {
		t.Error(table)
	}
}
