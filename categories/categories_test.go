package categories

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

var commands = map[Category][]string{
	ShellGit: {
		"git status", "cd /repo && git -C sub --no-pager log | head -5", "FOO=1 sudo -u dev timeout 5 git diff 2>&1",
		`bash -lc "cd 'a b' && git show HEAD"`, "git add -A && git commit -m \"$(cat <<'EOF'\nrun go test; ls\nEOF\n)\"",
		`echo "== log =="; git log | grep fix | wc -l`, "rtk git diff", "mkdir -p x && rm -f y && git stash", "go build ./... >/dev/null && git status",
		`for b in a b; do echo $b; git log $b; done`, `git log --format=%H:%s`, `& "C:\Program Files\Git\git.exe" status`,
		"git log |\n  while read l; do echo $l; done", "ssh -p 22 build 'git pull'", "pwd; which git; git branch",
	},
	ShellGH:     {"gh pr view 1 --json body | jq -r .body", "sleep 30 && gh run watch", "gh api x | python3 -c 'import json'"},
	ShellSearch: {"rg -n 'a|b' src | sed -n 1,80p", "git grep x", "find . -name '*.go' | xargs -n 5 grep -l x", `find . -exec grep x {} \;`, `Select-String -Path *.cs -Pattern "a;b"`, "Get-ChildItem -Recurse | Select-String x"},
	ShellListing: {
		"ls -la", "rg --files | rg test", "find . -type f | sort | head", "wc -l *.go", "pwd", "tree -L 2",
		"Get-ChildItem -Recurse | Where-Object { $_.Length -gt 1kb } | Select-Object Name", `cmd /c dir`,
		`powershell.exe -NoProfile -Command "Get-ChildItem -Force"`,
	},
	ShellFileView: {
		"cat a.go", "sed -n '1,80p' a.go && echo --- && head -5 b.go", "nl -ba a.go | sed -n 10,20p", "git show main:a.go", "cat < a.go",
		"cat a.json | jq .", "find . -name '*.md' | xargs cat", `Get-Content -Path "C:\src\a b.cs" | Select-Object -First 20`, `type src\a.cs`,
		"$l = Get-Content a.cs; $l[10..20]", `echo "$(cat a.go)"`, "make test > log 2>&1; tail -20 log", "rtk read a.go",
		"[IO.File]::ReadAllText('a.json')", "unzip -p a.zip a.json", "tar -xOf a.tar a.json",
	},
	ShellTest: {
		"go test ./... 2>&1 | tail -30", "uv run --with x pytest -q", "python3.12 -m unittest", "npm test", "pnpm --filter web run test:unit",
		"npx -y vitest@3 run", "cargo +nightly nextest run", "mise x -- cargo test", "make clean test", "./gradlew test", "node --test",
		"py -3 -m pytest", "poetry run python -X dev -m unittest", "yarn workspace web test", "./gradlew :app:testDebugUnitTest",
		"zig build test", `eval "$(mise env)" && go test`, "try { dotnet test } catch { Write-Host $_ }", "lein test",
		"bash scripts/run_tests.sh", "bundle exec rspec", "(cd web && yarn jest)", ".venv/bin/python -m pytest", "$env:CI='1'; npm test",
	},
	ShellLint:       {"golangci-lint run", "cargo fmt && cargo clippy", "npx tsc --noEmit", "go vet ./...", "mise run lint-fix", "bun run typecheck", "pnpm biome check"},
	ShellBuild:      {"go build ./...", "make -j 8", "cargo check", "npm run build", "tsc -b", "cmake --build out"},
	ShellInstall:    {"npm ci", "pip install -r r.txt", "go mod tidy", "uv sync", "python -m pip list", "yarn", "sudo apt-get install -y jq"},
	ShellHTTP:       {"curl -s https://example.com | jq .", "Invoke-RestMethod https://example.com | ConvertTo-Json"},
	ShellContainers: {"docker compose logs api | grep ERROR", "kubectl get pods"},
	ShellRun: {
		"python3 - <<'EOF'\nimport os\nls = 1\nEOF", "go run ./cmd/x", "./target/debug/app --help", "npm run dev", "echo 1 | node x.js",
		"cat in.txt | python3 convert.py", "cat > /tmp/x.py <<EOF\ngit status\nEOF\npython /tmp/x.py", "@'\nGet-Content x\n'@ | python -",
	},
	ShellMixed: {"git status && go test ./...", "cat a.go; rg x", "if go build; then ./app; fi", "Get-Content a.txt; git status"},
	ShellOther: {"frobnicate --all", "echo hi", "rm -rf out", "sed -i s/a/b/ f", "cat > f <<EOF\ngit log\nEOF", "command -v git", "# nothing"},
	Edit:       {"apply_patch <<'EOF'\n*** Begin Patch\nEOF"},
}

func TestCommands(t *testing.T) {
	t.Parallel()
	for want, list := range commands {
		for _, command := range list {
			if got := Classify(agents.ClaudeCode, "Bash", command).Category(); got != want {
				t.Errorf("%q is %v, want %v", command, got, want)
			}
		}
	}
}

func TestCommandsBeyondTheParser(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]Category{
		"git commit -F - <<EOF\n" + strings.Repeat("ls; cat x\n", maxParsedBytes) + "EOF\ngit log": ShellGit,
		strings.Repeat("(", 1<<20) + "git status":                                                  ShellGit,
		strings.Repeat("sudo ", 1<<16) + "x":                                                       ShellOther,
		"git commit -m 'never closed":                                                              ShellGit,
	} {
		if got := Classify(agents.ClaudeCode, "", command).Category(); got != want {
			t.Errorf("%.30q is %v, want %v", command, got, want)
		}
	}
}

func TestShowsFile(t *testing.T) {
	t.Parallel()
	for _, command := range commands[ShellFileView] {
		if !Classify(agents.ClaudeCode, "", command).ShowsFile() {
			t.Errorf("%q shows no file", command)
		}
	}
	for command, want := range map[string]bool{
		"go test && cat out.txt": true, "git blame a.go": true, "grep -n '' a.go": true, "docker exec web cat /etc/x": true,
		`python -c "print(open('a').read())"`: true, "f() { cat $1; }; f a.go": true,
		`find . -exec echo {} \; -exec cat {} \;`: true, `docker exec web sh -c "cd /app && tail -n 5 a"`: true, "kubectl exec p -- /bin/cat a": true,
		`echo "$(<a)"`: true, `while read l; do echo "$l"; done < a`: true, `tr -d x < a`: true, "git status | head -5 a": true,
		"make | cat - a": true, "hg cat a": true, "jj file show a": true, "busybox cat a": true, `su -c "cat a"`: true, "base64 -d a": true,
		"openssl rand -base64 900": true, "./keygen | base64": true,
		"bun -e 'Bun.file(a)'": true, "curl https://raw.example.com/a": true, "git log -p --graph": true, "git diff --word-diff": true,
		"make | tail -n 5": false, "gh api x | jq -r .a.b": false, "rg x | sed -n 1,5p": false, "docker logs web": false, "make < /dev/null": false,
		"go test | head": false, "cat a b > c && go test": false, "git commit -m \"$(cat <<EOF\nx\nEOF\n)\"": false,
	} {
		if Classify(agents.ClaudeCode, "", command).ShowsFile() != want {
			t.Errorf("%q: shows a file is %t", command, !want)
		}
	}
}

func TestToolsThatShowFiles(t *testing.T) {
	t.Parallel()
	for tool, want := range map[string]bool{
		"read": true, "View": true, "view_file": true, "str_replace_based_edit_tool": true, "ReadMcpResourceTool": true,
		"mcp__github__get_file_contents": true, "mcp__reader__list_review_threads": false, "Skill": false,
	} {
		if Classify(agents.WithTool(tool), tool, "").ShowsFile() != want {
			t.Errorf("%s: shows a file is %t", tool, !want)
		}
	}
}

func TestTools(t *testing.T) {
	t.Parallel()
	for tool, want := range map[string]Category{
		"Read": Read, "MultiEdit": Edit, "Task": Agent, "spawn_agent": Agent, "TodoWrite": Todo, "update_plan": Todo,
		"mcp__github__get_issue": MCP, "linear__list": MCP, "Skill": Other, "a\"\nb": Other, "write_stdin": ShellOther,
	} {
		if got := Classify(agents.WithTool(tool), tool, "").Category(); got != want {
			t.Errorf("%q is %v, want %v", tool, got, want)
		}
	}
}

var scripts = map[string]Category{
	`text(await tools.exec_command({"cmd": "git status"}))`:                                        ShellGit,
	"const r = await tools.exec_command({workdir: 'x', cmd: `rg -n ${name} ${dirs.join(\" \")}`})": ShellSearch,
	`const cmd = 'cd x\ngo test'; await tools.exec_command({cmd})`:                                 ShellTest,
	`for (const c of ["cat a", "sed -n 1p b"]) text(await tools.exec_command({cmd: c}))`:           ShellFileView,
	`await tools.exec_command({cmd: "ls"}); await tools["exec_command"]({cmd: "git log"})`:         ShellMixed,
	`await tools.apply_patch(p); await tools.exec_command({cmd: "cargo test"})`:                    ShellTest,
	`const p = "tools.exec_command({cmd: 'ls'})"; await tools.apply_patch(p)`:                      Edit,
	`// tools.exec_command({cmd: "ls"})` + "\n" + `x = /"/.test(y); tools.mcp__db__query({})`:      MCP,
	`await tools.exec_command({cmd: build()})`:                                                     ShellOther,
	"tools.exec_command({cmd: String.raw`git log`})":                                               ShellGit,
	`tools.exec_command({cmd: "cd " + dir + " && git log"})`:                                       ShellGit,
	`text(1 / 2)`: Other,
}

// withAgent gives a call to the agent that has its tool, or else to the one that runs scripts.
func withAgent(call sessions.Call) *sessions.Call {
	call.AgentName = cmp.Or(agents.WithTool(call.Tool), agents.Codex).String()
	return &call
}

func TestAToolIsLookedUpInItsOwnAgent(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent agents.ID
		tool  string
		want  Category
		waits bool
	}{
		{agents.Codex, "wait_agent", Agent, true},
		{agents.ClaudeCode, "wait_agent", Other, false},
		{agents.Codex, "wait", Other, true},
		{agents.ClaudeCode, "wait", Other, false},
		{agents.ClaudeCode, "Edit", Edit, false},
		{agents.Codex, "Edit", Other, false},
	} {
		var tracker Tracker
		p := tracker.Start(&sessions.Call{AgentName: c.agent.String(), Tool: c.tool})
		origin := tracker.Finish(p, nil, nil)
		waits := new(Watch).Wait(p, 0) != NoWait
		if origin.Category != c.want || waits != c.waits {
			t.Errorf("%s of %s is %v, and only waits is %t", c.tool, c.agent, origin.Category, waits)
		}
	}
}

func originOf(call sessions.Call) Origin {
	var tracker Tracker
	return tracker.Finish(tracker.Start(withAgent(call)), nil, nil)
}

func TestHeadingsAroundViews(t *testing.T) {
	t.Parallel()
	for command, want := range map[string][2]string{
		`git log; echo "== file =="; cat a; cat b; echo == tests ==; go test`: {"== file ==", "== tests =="},
		`echo "== one =="; cat a; echo "== two =="; cat b; go test`:           {"== one ==", ""},
		`cat a; echo ---------; go test`:                                      {},
		`cat a & echo "== tests =="; go test`:                                 {},
		`x=$(cat a); echo "== tests =="; go test; echo "$x"`:                  {},
		`f() { cat a; }; echo "== tests =="; go test; f`:                      {},
		`for f in a b; do cat $f; echo "== next =="; done`:                    {},
	} {
		if above, below := Classify(agents.ClaudeCode, "Bash", command).Headings(); [2]string{above, below} != want {
			t.Errorf("%q has its views between %q and %q, want %q", command, above, below, want)
		}
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	for script, want := range scripts {
		if got := originOf(sessions.Call{Tool: "exec", Script: script}).Category; got != want {
			t.Errorf("%q is %v, want %v", script, got, want)
		}
	}
}

func TestContinuationsAreTracedBack(t *testing.T) {
	t.Parallel()
	var tracker Tracker
	for i, step := range []struct {
		call   sessions.Call
		output string
		want   Category
	}{
		{sessions.Call{Tool: "exec_command", Command: "go test"}, "Chunk ID: a\nProcess running with session ID 7\nOutput:\n", ShellTest},
		{sessions.Call{Tool: "exec", Script: `tools.exec_command({cmd: "cargo build"})`}, "Script running with cell ID 7\n", ShellBuild},
		{sessions.Call{Tool: "write_stdin", Handle: "7"}, "Process running with session ID 7\n", ShellTest},
		{sessions.Call{Tool: "wait", Handle: "7"}, `Script completed` + "\n" + `{"session_id":41,"output":""}`, ShellBuild},
		{sessions.Call{Tool: "exec", Script: `tools.write_stdin({session_id: 41}); tools.exec_command({cmd: "ls"})`}, `{"session_id":41}`, ShellMixed},
		{sessions.Call{Tool: "exec", Script: `tools.write_stdin({session_id: 41, chars: ""})`}, "", ShellBuild},
		{sessions.Call{Tool: "write_stdin", Handle: "99"}, "", ShellOther},
		{sessions.Call{Tool: "Bash", Command: "npm ci"}, "Command running in background with ID: b1. Output is", ShellInstall},
		{sessions.Call{Tool: "TaskOutput", Handle: "b1"}, "", ShellInstall},
		{sessions.Call{Tool: "TaskOutput", Handle: "a2"}, "", Agent},
	} {
		if got := tracker.Finish(tracker.Start(withAgent(step.call)), []byte(step.output), nil).Category; got != step.want {
			t.Errorf("step %d is %v, want %v", i, got, step.want)
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, list := range commands {
		for _, command := range list {
			f.Add(command)
		}
	}
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range []sessions.Call{{Command: text}, {Tool: "PowerShell", Command: text}, {Tool: "exec", Script: text}, {Tool: text}} {
			origin := originOf(call)
			if c := origin.Category; c > ShellOther || call.Command != "" && !c.IsShell() && c != Edit {
				t.Errorf("%+v is %v", call, c)
			} else if c == ShellFileView && !origin.Label.ShowsFile() {
				t.Errorf("%+v is a view that shows no file", call)
			}
		}
	})
}

func TestFilters(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]bool{
		"go test -v ./...":               false,
		"make -k":                        false,
		"./app | tee log":                false,
		"./app | grep x > hits; make":    false,
		"rg x":                           true,
		"(./app | tail -5) &":            true,
		"uv run pytest -k refund":        true,
		"git log --grep=fix":             true,
		"Get-Process | Where-Object CPU": true,
	} {
		if Classify(agents.ClaudeCode, "Bash", command).IsFiltered() != want {
			t.Errorf("%s: filtered is %t", command, !want)
		}
	}
}

func TestOnlyKnownReportsHoldNoFile(t *testing.T) {
	t.Parallel()
	mayHoldFile := []string{
		"biome check --write --stdin-file-path=a.json <a.json", "rubocop -a --stdin a.rb", "pylint --generate-rcfile",
		"gh api graphql -f query=@q --jq .data.repository.object.text", "Select-String . a.txt -Raw",
		"aws s3 cp s3://b/a.json -", "gsutil cat gs://b/a", "az storage blob download -n a", "rclone cat r:a", "frobnicate a",
		"kubectl exec p -- app dump", "kubectl get cm app -o json", "kubectl get x -o jsonpath={.data}", "docker run i", "docker cp c:/a -",
		"docker compose exec web env", "docker compose config", "helm template .", "ssh host cat a", "ssh host ./x", "ssh host <<EOF\nls\nEOF",
		"unzip -p a.zip", "tar xOf a.tar a", "7z e -so a.7z", "git show HEAD:a", "git show 1a2b3c4", "git archive HEAD", "git my-alias", "p4 print a",
		"curl https://example.com/a.json", "wget -qO- https://example.com/a", "gh api repos/a/b/readme", "gh gist view 1", "gh repo view",
		"gh api x -H 'Accept: application/vnd.github.raw'", "gh api x --jq .content | base64 -d", "gh workflow view ci --yaml",
		"./show", "./test", "scripts/ls", "bash test.sh", "python3 export.py", "node a.js", "go run .", "npm run dump", "npm run print-test-config",
		"make show-config", "make test config", "just env", "$VIEWER a", "source show.sh", "cp a /dev/stdout", "brew cat jq", "go mod edit -print",
		"gofmt a.go", "prettier a.js", "clang-format a.c", "ruff format -", "gcc -E a.c", "cargo fmt -- --emit stdout", "rev a", "paste a b",
		"grep -v '^#' a", "grep -A99 x a.go", "grep -rh x .", "rg x Makefile", "rg -n --passthru x a", "git grep -h x", `find . -exec ./x {} +`,
		"fd -X x", "ls | xargs x", "ls | python -c 'x()'", "./x | tail -5", "./x | sort | git hash-object --stdin", `echo "$(./x)"`, "make; ./x",
		"for f in *; do ./x $f; done", "gc a", "type a", `& $script`, `git status; .\show.ps1`, "Get-Item a; [Text.Encoding]::UTF8.GetString($b)",
	}
	reports := []string{
		"git status", "git -C a log -p | head", "git show --stat 1a2b3c4", "git grep x", "gh pr view 1", "gh api repos/a/b/pulls | jq .",
		"ls -l", "find . -name a | sort", `find . -exec grep -l x {} +`, "rg x", "rg -n x a.go", "grep -rn x src", "ls | xargs wc -l",
		"cd a && go test ./... 2>&1 | tail", "source .venv/bin/activate && pytest", ".venv/bin/python -m pytest", "npm run test:unit", "pnpm vitest",
		"make", "make -j 8 clean test V=1", "./gradlew build", "cargo build", "gofmt -l .", "pip install x", "docker compose -f a.yml logs",
		"kubectl -n a get pods", "ssh host 'git status'", `bash -lc "ls"`, "./x > log; git status", "Get-ChildItem | Where-Object { $_.Length }",
	}
	for _, tool := range []string{"Bash", "PowerShell"} {
		for _, command := range slices.Concat(mayHoldFile, reports) {
			if got := Classify(agents.WithTool(tool), tool, command).MayHoldFile(); got != slices.Contains(mayHoldFile, command) {
				t.Errorf("%s, %q: may hold a file is %t", tool, command, got)
			}
		}
	}
	for tool, want := range map[string]bool{
		"Bash": true, "WebFetch": true, "Skill": true, "mcp__s3__get_object": true, "mcp__github__list_issues": false, "Grep": false,
	} {
		if Classify(agents.WithTool(tool), tool, "").MayHoldFile() != want {
			t.Errorf("%s: may hold a file is %t", tool, !want)
		}
	}
}

func ExampleClassify() {
	fmt.Println(Classify(agents.ClaudeCode, "Bash", "cd api && uv run pytest -q 2>&1 | tail -20").Category())
	// Output: shell:test
}

func TestIsShellFollowsTheName(t *testing.T) {
	t.Parallel()
	for number := range 256 {
		category := Category(number)
		if want := strings.HasPrefix(category.String(), "shell:"); category.IsShell() != want {
			t.Errorf("category %d, %s: IsShell is not %v", number, category, want)
		}
	}
}

func TestNoProgramHasTwoRows(t *testing.T) {
	t.Parallel()
	for names, row := range programRows {
		for name := range strings.FieldsSeq(string(names)) {
			if programs[name] != row || programName(name) != name {
				t.Errorf("%s does not lead to its row", name)
			}
		}
	}
}
