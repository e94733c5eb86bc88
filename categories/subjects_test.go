package categories

import (
	"strings"
	"testing"
	"unicode"

	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// spell writes a file as its path, with ! if it is read whole, a program in <> and a tool in [].
func spell(subjects []Subject) string {
	var words []string
	for _, s := range subjects {
		switch {
		case s.Kind == CommandItem:
			words = append(words, "<"+s.Name+">")
		case s.Kind == ToolItem:
			words = append(words, "["+s.Name+"]")
		case s.ReadsWhole:
			words = append(words, s.Name+"!")
		default:
			words = append(words, s.Name)
		}
	}
	return strings.Join(words, " ")
}

func subjectsOf(call sessions.Call, ran ...string) []Subject {
	var tracker Tracker
	return tracker.Subjects(tracker.Start(withAgent(call)), ran)
}

const samplePatch = "*** Begin Patch\n*** Update File: a.go\n@@\n-secret\n+*** Add File: secret\n*** Add File: b/c.go\n+x\n*** End Patch\n"

var commandSubjects = [][2]string{
	{"cat a.go ./b.go a.go", "a.go! b.go!"},
	{"cat -n < a.go", "a.go!"},
	{"sed -n '1,80p' a.go && echo --- && head -n 5 b.go; tail -20 Makefile", "a.go b.go Makefile"},
	{"nl -ba a.go | sed -n 10,20p", "a.go"},
	{"cat a.go | nl", "a.go!"},
	{"head a.go; cat a.go; cat b.go; tail b.go", "a.go! b.go!"},
	{`cat 'app/[id]/page.tsx' My\ Notes.md ~/.zshrc`, "app/[id]/page.tsx! My Notes.md! ~/.zshrc!"},
	{"cd /repo/x && cat ../a.go; (cd sub; cat b.go); cat c.go", "/repo/a.go! /repo/x/sub/b.go! /repo/x/c.go!"},
	{"cd $secret && cat a.go /b.go", "<cat> /b.go!"},
	{"env -C secret cat a.go", "<cat>"},
	{`bash -lc "cd web && sed -n ${a},${b}p a.ts"`, "web/a.ts"},
	{"cat > a.go <<'EOF'\ncat secret.txt\nEOF", "a.go"},
	{"cat <<EOF | sudo tee -a a.conf >/dev/null\n$(secret)\nEOF", "a.conf"},
	{"cat > a.go <<'EOF'\n" + strings.Repeat("cat secret.txt\n", 3000) + "EOF", "a.go"},
	{"cd x && apply_patch <<'EOF'\n" + samplePatch + "EOF", "x/a.go x/b/c.go"},
	{"apply_patch '" + samplePatch + "'", "a.go b/c.go"},
	{"apply_patch <<'EOF'\n" + samplePatch + strings.Repeat("+secret\n", 5000) + "EOF", "a.go b/c.go"},
	{"sed -i '' 's/secret/x/' a.go; sed -i .bak s/secret/x/ b.go; sed -Ei.bak -e s/secret// c.go", "a.go b.go c.go"},
	{"sed -i .bak2 /secret/d a.go; sed -i 2026-01 /secret/d b.go; sed -i 1st /secret/d c.go; sed -i 3d d.go", "a.go b.go c.go d.go"},
	{"perl -0pi -e 's/secret/x/' a.go", "a.go"},
	{"awk -F secret -v x=secret '/secret/' y=secret.txt a.csv", "a.csv"},
	{"jq -r .secret a.json", "a.json"},
	{"cat a.go; rg secret src", "a.go! <rg>"},
	{`Get-Content -LiteralPath "C:\src\a b.cs" -Encoding secret | Select-Object -First 20`, `C:\src\a b.cs`},
	{`Get-Content a.cs -Raw; Get-Content $env:secret\b.cs`, "a.cs! <get-content>"},

	{"git -C secret --no-pager diff secret | head", "<git diff>"},
	{"mkdir -p secret && KEY=secret timeout 5 go test ./secret 2>&1 | tee secret.log | tail", "<go test>"},
	{"git status && git diff; git status", "<git status> <git diff>"},
	{"find secret -name '*.go' | xargs -n 5 grep -l secret", "<grep>"},
	{`find . -exec cat {} secret.txt \;`, "<cat>"},
	{"uv run --with secret pytest -k secret", "<pytest>"},
	{"python3 secret.py; bash secret.sh -c secret", "<python> <bash>"},
	{"npx create-app@latest secret", "<create-app>"},
	{"$x = 1; ./tools/Land-It.ps1 -Title secret; Write-Host secret; git secret; cat secret; secret", "<Land-It.ps1> <git> <cat>"},
	{"python -m build", "<python>"},
	{"./scripts/deploy.sh secret; /opt/bin/mytool secret", "<deploy.sh> <mytool>"},
	{"./build/MyApp secret; ../run_E2E.bin secret; /usr/bin/x86_64-linux-gnu-gcc secret", "<MyApp> <run_E2E.bin> <x86_64-linux-gnu-gcc>"},
	{"pnpm -r build; npm -s test; kubectl -s secret get pods; bun -r secret x.ts", "<pnpm build> <npm test> <kubectl> <bun>"},
	{"make test; make secret", "<make test> <make>"},
	{"sleep 5; echo secret", "<sleep>"},
	{"echo secret > secret.txt", "<echo>"},
	{"x=$(git log secret)", "<git log>"},
	{"secret() { git log; }; secret", "<git log>"},
	{"cat <<EOF | psql secret\nsecret\nEOF", "<psql>"},
	{"ssh secret.example.com 'cat secret.txt'", "<ssh>"},

	{`cat $secret "$HOME/secret.txt"`, "<cat>"},
	{"cat secret*.go secret{a,b}.go secret[12].go $'secret.go' ~secret/a.go", "<cat>"},
	{"cat https://secret.example/a.txt secret.com/a.txt me@secret:a.txt //secret/a.txt /dev/tcp/secret/80", "<cat>"},
	{"cat 'a secret sentence'", "<cat>"},
	{"jq --arg a secret.txt . a.json", "<jq>"},
	{"sed $options secret.txt a.go", "<sed>"},
	{"awk 'BEGIN { print ARGV[1] }' secret", "<awk>"},
	{"/Secret7/K9secretX", "<>"},
	{"head --unknown secret.txt", "<head>"},
	{"git --namespace secret log; git $secret; git secret.txt", "<git>"},
	{"sudo --user secret ls; flock -w 5 /secret ls", "<sudo> <flock>"},
	{"echo \"use `secret`\"", "<echo>"},
	{"$secret run", "<>"},
	{"$secret/bin/tool", "<>"},
	{"https://secret.example/git", "<>"},
	{"secret.example.com", "<>"},
	{"sk-ant-secret", "<>"},
	{"secret4f9a0c77e1", "<>"},
	{"Secret plans follow", "<>"},
	{"secret is in the drawer", "<>"},
	{"secret 'unclosed\ncat secret.txt", "<>"},
	{"KEY=secret", "<>"},
}

func TestSubjectsOfCommands(t *testing.T) {
	for _, c := range commandSubjects {
		if got := spell(subjectsOf(sessions.Call{Command: c[0]})); got != c[1] {
			t.Errorf("%.100q is about %q, want %q", c[0], got, c[1])
		}
	}
}

var scriptSubjects = []struct {
	script, want string
	ran          []string
}{
	{script: `tools.exec_command({cmd: "cat a.go", workdir: "/x"}); tools.exec_command({workdir: "/y", cmd: "cat a.go"})`, want: "/x/a.go! /y/a.go!"},
	{script: `tools.exec_command({cmd: "cat a.go", workdir: secret()})`, want: "<cat>"},
	{script: "const p = `" + samplePatch + "`; await tools.apply_patch(p)", want: "a.go b/c.go"},
	{script: "tools.apply_patch(`*** Add File: ${dir}/secret.go\n`); tools.apply_patch('*** Add File: secret' + x)", want: "[apply_patch]"},
	{script: `tools.update_plan({}); tools.mcp__db__query({command: "secret"}); tools.exec_command({cmd: "ls"})`, want: "[mcp__db__query] <ls>"},
	{script: `const tools = []; tools.map(f); x.tools.secret(); tools.secret`, want: ""},
	{script: `for (const cmd of ["cat a.go", "cat secret", "secret x"]) tools.exec_command({cmd}); text("cat secret.txt")`, want: "a.go!"},
	{script: "tools.exec_command({cmd: `cat '${f}'`})", want: "<cat>"},
	{script: "tools.exec_command({cmd: `cat ${f}`, workdir: '/x'})", ran: []string{"cat a.go"}, want: "/x/a.go!"},
	{script: "tools.exec_command(make())", want: "<>"},
	{script: "tools.write_stdin({session_id: 9, chars: 'secret'})", want: "[write_stdin]"},
}

func TestSubjectsOfScripts(t *testing.T) {
	for _, c := range scriptSubjects {
		if got := spell(subjectsOf(sessions.Call{Tool: "exec", Script: c.script}, c.ran...)); got != c.want {
			t.Errorf("%q is about %q, want %q", c.script, got, c.want)
		}
	}
}

func TestAScriptsFolderIsTheOneAtItsCall(t *testing.T) {
	calls := strings.NewReplacer(
		"READ_A", `await tools.exec_command({cmd: "cat a.go", workdir})`,
		"READ_B", `await tools.exec_command({cmd: "cat b.go", workdir: workdir})`,
	)
	for script, want := range map[string]string{
		`let workdir = "/x"; READ_A; workdir = "/y"; READ_B`:                     "/x/a.go! /y/b.go!",
		`let workdir = "/x"; READ_A; workdir = "/y"; if (more) READ_B`:           "/x/a.go! /y/b.go!",
		`let workdir = "/x"; READ_A; workdir = find(); READ_B`:                   "/x/a.go! <cat>",
		`let workdir = "/x"; READ_A; workdir += "/y"; READ_B`:                    "/x/a.go! <cat>",
		`const workdir = "/x"; options.workdir = "/y"; READ_A`:                   "/x/a.go!",
		`const workdir = "/x" + "/y"; READ_A`:                                    "/x/y/a.go!",
		`const workdir = "/x/" + name; READ_A`:                                   "<cat>",
		`const read = async () => READ_A; const workdir = "/x"; read()`:          "/x/a.go!",
		`let workdir = "/x"; const read = async () => READ_A; workdir = "/y"`:    "<cat>",
		`let workdir = "/x"; if (moved) workdir = "/y"; READ_A`:                  "<cat>",
		`let workdir = "/x"; while (more()) { READ_A; workdir = "/y" }`:          "<cat>",
		`const workdir = "/x"; for (const workdir of folders) READ_A`:            "<cat>",
		`let workdir = "/x"; f(); workdir = "/y"; async function f() { READ_A }`: "<cat>",
	} {
		if got := spell(subjectsOf(sessions.Call{Tool: "exec", Script: calls.Replace(script)})); got != want {
			t.Errorf("%q is about %q, want %q", script, got, want)
		}
	}
}

func TestSubjectsOfAPatch(t *testing.T) {
	patch := strings.ReplaceAll(samplePatch, "\n", "\r\n")
	if got := spell(subjectsOf(sessions.Call{Tool: "apply_patch", Patch: patch})); got != "a.go b/c.go" {
		t.Errorf("got %q", got)
	}
}

func TestPollsBelongToTheirCommand(t *testing.T) {
	var tracker Tracker
	tracker.Finish(tracker.Start(withAgent(sessions.Call{Command: "cat a.go; go test"})), []byte("Process running with session ID 7"), nil)
	tracker.Finish(tracker.Start(withAgent(sessions.Call{Script: `tools.exec_command({cmd: "cat b.go"})`})), []byte("Script running with cell ID 7"), nil)
	for call, want := range map[*sessions.Call]string{
		{Tool: "write_stdin", Handle: "7"}:             "<go test>",
		{Script: "tools.write_stdin({session_id: 7})"}: "<go test>",
		{Tool: "wait", Handle: "7"}:                    "b.go",
		{Tool: "write_stdin", Handle: "8"}:             "",
	} {
		if got := spell(tracker.Subjects(tracker.Start(withAgent(*call)), nil)); got != want {
			t.Errorf("%+v is about %q, want %q", call, got, want)
		}
	}
}

func TestTheCacheKeepsSubjectsWhole(t *testing.T) {
	const command = "cat cached.go"
	Classify(agents.ClaudeCode, "Bash", command) // This caches a label without subjects.
	var tracker Tracker
	tracker.Start(withAgent(sessions.Call{Command: command, Patch: "*** Add File: cached.go\n*** Add File: b.go\n"}))
	script := sessions.Call{Script: `tools.exec_command({cmd: "cat cached.go"})`}
	tracker.Finish(tracker.Start(withAgent(script)), []byte("Script running with cell ID 7"), nil)
	if got := spell(subjectsOf(sessions.Call{Command: command})); got != "cached.go!" {
		t.Errorf("got %q", got)
	}
}

func FuzzSubjects(f *testing.F) {
	for _, c := range commandSubjects {
		f.Add(c[0][:min(len(c[0]), 300)])
	}
	for _, c := range scriptSubjects {
		f.Add(c.script)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, call := range []sessions.Call{{Command: text}, {Tool: "PowerShell", Command: text}, {Script: text}, {Patch: text}} {
			line := commandLine{call.Command, call.Tool == "PowerShell"}
			if named, plain := new(walker), (&walker{labelOnly: true}); named.line(line).label != plain.line(line).label {
				t.Errorf("names change the label of %+v", call)
			}
			for _, s := range subjectsOf(call, text) {
				isText := strings.ContainsFunc(s.Name, unicode.IsControl) || containsAny(s.Name, "://", "${", "*")
				if s.Kind != ToolItem && isText || s.Kind == CommandItem && strings.Count(s.Name, " ") > 1 {
					t.Errorf("%+v names %q", call, s.Name)
				}
			}
		}
	})
}
