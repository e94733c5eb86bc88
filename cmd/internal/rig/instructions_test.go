//go:build rig

package rig_test

import (
	"strings"
	"testing"
)

// longJob outlasts every wait that the clients make by default in Codex.
const longJob = "sleep 42; echo finished"

func wantIn(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q: %.300q", what, part, text)
		}
	}
}

// The line against polling names these tools, arguments and limits.
func TestClaudeWaitsAsItIsTold(t *testing.T) {
	t.Parallel()
	w := claude.run(t, claude.settings, script{Steps: []step{
		{Tool: "Bash", Input: object{"command": "sleep 1; echo at once", "timeout": 600_000}},
		{Tool: "Bash", Input: object{"command": "sleep 1", "run_in_background": true}},
		claude.shell("sleep 3"),
		claude.shell("true"),
	}})
	wantIn(t, "the long call", w.results[0], "at once")
	requests := w.of(t, "main")
	wantIn(t, "the tools", string(requests[0].Body), "max 600000", `"ToolSearch"`)
	wantIn(t, "the last request", string(requests[len(requests)-1].Body), "task-notification")
}

func TestCodexWaitsAsItIsTold(t *testing.T) {
	t.Parallel()
	const job = `const r = await tools.exec_command({cmd: "` + longJob + `", yield_time_ms: 250});
text((await tools.write_stdin({session_id: r.session_id, chars: "", yield_time_ms: 300000})).output)`
	t.Run("in one script", func(t *testing.T) {
		t.Parallel()
		w := codex.run(t, codex.settings, script{Steps: []step{{Tool: "exec", Input: `// @exec: {"yield_time_ms": 300000}` + "\n" + job}}})
		wantIn(t, "the script", w.results[0], "finished")
		wantIn(t, "the tools", string(w.of(t, "main")[0].Body), "wait_agent", "timeout_ms", "max 3600000")
	})
	t.Run("for a script", func(t *testing.T) {
		t.Parallel()
		w := codex.run(t, codex.settings, script{Steps: []step{
			{Tool: "exec", Input: `// @exec: {"yield_time_ms": 1000}` + "\n" + job},
			{Tool: "wait", Input: object{"cell_id": "3", "yield_time_ms": 300_000}},
		}})
		wantIn(t, "the script", w.results[0], "Script running")
		wantIn(t, "the wait", w.results[1], "finished")
	})
}

func TestWhichOfClaudesSubagentsGetInstructions(t *testing.T) {
	t.Parallel()
	for kind, want := range map[string]bool{"general-purpose": true, "Explore": false, "Plan": false} {
		s := script{Steps: []step{claudeSubagent(kind)}, Files: map[string]string{"~/.claude/CLAUDE.md": "Mind the gap."}}
		if got := strings.Contains(string(claude.run(t, claude.settings, s).of(t, "subagent")[0].Body), "Mind the gap."); got != want {
			t.Errorf("%s gets the instructions: %t", kind, got)
		}
	}
}
