package categories

import (
	"fmt"
	"strings"
	"testing"

	"session-replay/sessions"
)

func waitOf(call sessions.Call) Wait { return new(Watch).Wait(new(Tracker).Start(withAgent(call)), 1) }

func TestWaitsThatTakeSeveralCalls(t *testing.T) {
	t.Parallel()
	for commands, want := range map[string]string{
		"tail log,sleep 9,tail log,make":                "-ww-",
		"cat a.go,cat a.go":                             "--",
		"docker ps,docker ps":                           "-w",
		"deploy status,sleep 9,deploy status,deploy":    "-ww-",
		"sleep 9; deploy status,sleep 9; deploy status": "-w",
		"make,make,sleep 9,make test":                   "--w-",
	} {
		var watch Watch
		got := ""
		for command := range strings.SplitSeq(commands, ",") {
			p := new(Tracker).Start(&sessions.Call{AgentName: "claude-code", Tool: "Bash", Command: command})
			got += map[bool]string{true: "-", false: "w"}[watch.Wait(p, sessions.IDOf(command).Short()) == NoWait]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", commands, got, want)
		}
	}
}

func TestWaysToWait(t *testing.T) {
	t.Parallel()
	for want, commands := range map[Wait][]string{
		Sleeps: {
			"sleep 30", "cd a && sleep 5; echo done", "sleep 5 && tail -3 log", "Start-Sleep -Seconds 9",
			"until curl -s localhost; do sleep 2; done", "while kill -0 7; do sleep 1; done",
		},
		AsksCI: {
			"gh pr checks 7 --watch | tail -5", "for i in 1 2; do gh run watch 1; sleep 9; done", "gh run view 1 --json status",
			"gh -R a/b run list", "git status -sb; gh pr view 7 --json state,statusCheckRollup", "timeout 60 gh run watch 1",
			"gh api repos/a/b/actions/runs/1/jobs --jq .", "glab ci status",
		},
		NoWait: {
			"make; sleep 5", "cat log", "git status", "echo sleep 5", "gh pr view 7", "sleep 5 > $(mktemp)", "make | sleep 5",
			"gh run view 1 --log-failed", "gh pr view 7 --json comments,statusCheckRollup", "gh pr checks; cat a.go",
			"gh api repos/a/b/actions/jobs/1/logs", "gh api -X DELETE repos/a/b/actions/runs/1", "sleep 1; curl -X POST localhost",
		},
	} {
		for _, command := range commands {
			script := fmt.Sprintf("tools.exec_command({cmd: %q})", command)
			for _, call := range []sessions.Call{{Tool: "Bash", Command: command}, {Script: script}} {
				if got := waitOf(call); got != want {
					t.Errorf("%s%s: wait %d, want %d", call.Command, call.Script, got, want)
				}
			}
		}
	}
	for want, calls := range map[Wait][]sessions.Call{
		Sleeps: {{Tool: "sleep"}, {Script: "await new Promise(r => setTimeout(r, 9000))"}},
		Polls: {
			{Tool: "write_stdin"}, {Tool: "wait_agent"}, {Tool: "TaskOutput"}, {Tool: "Read", Polls: true},
			{Script: `tools.write_stdin({session_id: 1, chars: ""})`},
		},
		AsksCI: {{Tool: "PowerShell", Command: "Write-Host a\ngh run view 1 | Select-Object -Last 3"}},
		NoWait: {{Tool: "write_stdin", SendsInput: true}, {Script: "text(1)"}, {Script: "setTimeout(f); tools.exec_command({cmd})"}},
	} {
		for _, call := range calls {
			if got := waitOf(call); got != want {
				t.Errorf("%+v: wait %d, want %d", call, got, want)
			}
		}
	}
}

func TestNoiseNeedsTheCommandWithoutItsFlagAndTheLines(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		noise              Noise
		noisy, quiet, line string
	}{
		{CargoNoise, "cd a && cargo test", "cargo -q test", "test a::b ... ok"},
		{GoTestNoise, "env A=1 go test -v ./...", "go test ./...", "--- PASS: TestA (0.00s)"},
		{PytestNoise, "uv run pytest -v", "pytest -q", "a.py::test_b PASSED [ 16%]"},
		{RunWatchNoise, "gh run watch 1", "gh run watch 1 --compact", "  ✓ Set up job"},
		{MavenNoise, "./mvnw verify", "mvn -ntp verify", "[INFO] Downloading from central: a"},
		{PipNoise, "pip install a", "pip install -q a", "Collecting a"},
		{NpmNoise, "npm ci", "npm ci --loglevel=error", "npm warn deprecated a@1"},
		{CommitNoise, "git commit -m a", "git commit -qm a", " create mode 100644 a"},
		{DockerNoise, "docker build .", "docker build -q .", "#5 DONE 0.1s"},
		{CurlNoise, "curl a", "curl -fsSL a", "100   512  100   512    0     0   2048      0 --:--:-- --:--:-- --:--:--  2048"},
		{WgetNoise, "wget a", "wget -nv a", "    50K .......... .......... 9% 1M 1s"},
	} {
		half := c.line + "\n" + strings.Repeat("x", len(c.line)) + "\n"
		check := func(command, output string, want Noise, wantPercent uint8) {
			var tracker Tracker
			p := tracker.Start(&sessions.Call{AgentName: "claude-code", Tool: "Bash", Command: command})
			if got, percent := tracker.Noise(p, []byte(output), nil); got != want || percent != wantPercent {
				t.Errorf("%s: noise %d of %d%%, want %d of %d%%", command, got, percent, want, wantPercent)
			}
		}
		check(c.noisy, half, c.noise, 50)
		check(c.quiet, half, NoNoise, 0)
		check(c.noisy+" | tail -9", half, NoNoise, 0)
		check(c.noisy, "error: it is broken\n", NoNoise, 0)
		check("cat log", half, NoNoise, 0)
	}
}

func TestAFailureIsAMistakeOnlyIfItCouldBeAvoided(t *testing.T) {
	t.Parallel()
	const exit1 = "Process exited with code 1\nOutput:\n"
	for _, c := range []struct {
		agent, tool, command, text string
		failed                     bool
		want                       sessions.Mistake
	}{
		{"claude-code", "Read", "", "File content (9 tokens) exceeds maximum allowed tokens", true, sessions.TooLarge},
		{"claude-code", "Read", "", "1 a note that exceeds maximum allowed size", false, sessions.NoMistake},
		{"claude-code", "Edit", "", "<tool_use_error>File has not been read yet.", true, sessions.NotRead},
		{"claude-code", "Edit", "", "<tool_use_error>String to replace not found in file.", true, sessions.NoMatch},
		{"claude-code", "Bash", "tree", "Exit code 127\nzsh: command not found: tree", true, sessions.BadCommand},
		{"claude-code", "Bash", "rm a", "Permission to use Bash has been denied.", true, sessions.Blocked},
		{"claude-code", "Bash", "go test", "Exit code 1\n--- FAIL: TestA: unknown flag", true, sessions.NoMistake},
		{"claude-code", "Edit", "", "The user doesn't want this: String to replace not found", true, sessions.NoMistake},
		{"codex", "exec_command", "cargo test a b", exit1 + "error: unexpected argument 'b' found", false, sessions.BadCommand},
		{"codex", "exec_command", "cat a", exit1 + "cat: a: No such file or directory", false, sessions.Missing},
		{"codex", "exec_command", "cat log", "Process exited with code 0\nOutput:\ncommand not found", false, sessions.NoMistake},
		{"codex", "apply_patch", "", "apply_patch verification failed: Failed to find expected lines", true, sessions.NoMatch},
	} {
		var tracker Tracker
		p := tracker.Start(&sessions.Call{AgentName: c.agent, Tool: c.tool, Command: c.command})
		if got := tracker.Failure(p, &Outcome{Text: []byte(c.text), Failed: c.failed}).Mistake; got != c.want {
			t.Errorf("%q is mistake %d, want %d", c.text, got, c.want)
		}
	}
}
