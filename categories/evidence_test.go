package categories

import (
	"encoding/json"
	"strings"
	"testing"

	"session-replay/sessions"
)

// evidenceFor returns the evidence for each subject of a call whose name has a word in it.
func evidenceFor(t *testing.T, word string, call sessions.Call, result string) Evidence {
	t.Helper()
	var tracker Tracker
	for _, f := range tracker.Findings(tracker.Start(withAgent(call)), &Outcome{Text: []byte(result)}) {
		if strings.Contains(f.Name, word) {
			return f.Evidence
		}
	}
	t.Fatalf("%+v has no subject with %s", call, word)
	return NoEvidence
}

var notFound = [][2]string{
	{"mysql -p\nsecret", "Enter password: \n/bin/bash: line 2: secret: command not found"},
	{"secret; true", "zsh:2: command not found: secret"},
	{"secret; true", "(eval):1: command not found: secret"},
	{"secret", "/bin/sh: 1: secret: not found"},
	{"secret", "fish: Unknown command: secret"},
	{"secret", "secret: command not found"},
	{"secret", "Command 'secret' not found, did you mean:"},
	{"secret", "bash: Zeile 1: secret: Befehl nicht gefunden"},
	{"secret", "bash: ligne 1: secret : commande introuvable"},
	{"secret", "/usr/bin/bash: 行 1: secret：未找到命令"},
	{"secret", "\x1b[31;1msecret: \x1b[31;1mThe term 'secret' is not recognized as a name of a cmdlet"},
	{"secret", `secret : Die Benennung "secret" wurde nicht als Name eines Cmdlet erkannt.`},
	{"secret", "    + CategoryInfo          : ObjectNotFound: (secret:String) [], CommandNotFoundException"},
	{"secret", "'secret' is not recognized as an internal or external command,\r\n"},
	{"secret", "'secret' n'est pas reconnu en tant que commande interne"},
	{"env A=1 secret", "env: ‘secret’: No such file or directory"},
	{"timeout 5 secret", "timeout: failed to run command ‘secret’: No such file or directory"},
	{"sudo secret", "sudo: secret: command not found"},
	{"uv run secret", "error: Failed to spawn: `secret`"},
	{"npx secret", "npm error 404  'secret@*' is not in this registry."},
	{"./bin/secret.sh", "zsh: no such file or directory: ./bin/secret.sh"},
	{"git secret", "git: 'secret' is not a git command. See 'git --help'."},
	{"git secret", "git: 'secret' ist kein Git-Befehl."},
	{"npm secret", `Unknown command: "secret"`},
	{"yarn secret", `error Command "secret" not found.`},
	{"yarn secret", `Usage Error: Couldn't find a script named "secret".`},
	{"pnpm secret", ` ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL  Command "secret" not found`},
	{"bun secret", `error: Script not found "secret"`},
	{"cargo secret", "error: no such command: `secret`"},
	{"go secret", "go secret: unknown command"},
	{"docker secret", "docker: unknown command: docker secret"},
	{"kubectl secret", `error: unknown command "secret" for "kubectl"`},
	{"apt secret", "E: Invalid operation secret"},
	{"cat a.go secret.txt", "package a\ncat: secret.txt: No such file or directory"},
	{"cat d/secret", "cat: d/secret: Datei oder Verzeichnis nicht gefunden"},
	{"sed -n 1p secret.txt", "sed: can't read secret.txt: No such file or directory"},
	{"head secret.txt", "head: impossible d'ouvrir 'secret.txt' en lecture"},
	{"bat secret.txt", "[bat error]: 'secret.txt': No such file or directory (os error 2)"},
	{"cat < secret.txt", "bash: line 1: secret.txt: No such file or directory"},
	{"cd secret && cat a.go", "bash: line 1: cd: secret: No such file or directory"},
	{"cd secret && cat a.go", "(eval):cd:1: no such file or directory: secret"},
	{"gc secret.txt", `Get-Content : Cannot find path 'C:\a\secret.txt' because it does not exist.`},

	{"mysql -u root -p\nsecret", "Command timed out after 2m 0s\nEnter password:"},
	{"ssh box\nsecret", "Exit code 143"},
	{"cd nope && secret", "Exit code 1\ncd: nope: No such file or directory"},
	{"cd nope 2>/dev/null && secret; ls", "a"},
	{"false && secret", "Exit code 1"},
	{"make && secret; ls", "a"},
	{"make && secret || true", "a"},
	{"ls || secret", "a"},
	{"ls || git secret", "a"},
	{"secret 2>/dev/null; ls || secret", "a"},
	{"if false; then secret; fi", ""},
	{"exit 0; secret", ""},
	{"{ mysql -p\nsecret\nmake; } 2>&1 | tail -3", "a\nb\nc"},
	{"(secret; ls) 2>&1 | tail -2", "a\nb"},
	{"secret 2>&1 | head -0", ""},
	{"make; secret; make", "a\n... [90 lines truncated] ...\nb"},

	{"secret", "Exit code 127"},
	{"secret 2>/dev/null; true", "fine"},
	{"secret &>log", ""},
	{"secret >log 2>&1", ""},
	{"secret 2>&1 | grep x", ""},
	{"secret |& wc -l", "1"},
	{"{ secret; } 2>&-", ""},
	{"exec 2>log; secret", ""},
	{"git secret 2>/dev/null", ""},
	{"cat secret 2>/dev/null || echo none", "none"},
	{"cat secret.txt 2>/dev/null", ""},
	{"cat secret.txt 2>/dev/null", "Exit code 1"},
	{"sleep 60; secret", "Process running with session ID 7"},
	{"secret", "The user doesn't want to proceed with this tool use."},
}

func TestWordsThatWereNotFound(t *testing.T) {
	for _, c := range notFound {
		if evidenceFor(t, "secret", sessions.Call{Command: c[0]}, c[1]).AllowsName() {
			t.Errorf("%q is named after %q", c[0], c[1])
		}
		command, _ := json.Marshal(c[0]) // A string always has an encoding.
		output, _ := json.Marshal(c[1])
		script := sessions.Call{Tool: "exec", Script: "text(await tools.exec_command({cmd: " + string(command) + "}))"}
		if strings.Contains(c[1], "secret") && evidenceFor(t, "secret", script, `{"output":`+string(output)+`}`).AllowsName() {
			t.Errorf("%q is named after %s in a script", c[0], output)
		}
	}
}

func TestAScriptMayHideErrors(t *testing.T) {
	script := sessions.Call{Tool: "exec", Script: `await tools.exec_command({cmd: "secret"})`}
	for _, result := range []string{"Script completed\nOutput:\n", `{"exit_code":0}{"exit_code":127}`} {
		if evidenceFor(t, "secret", script, result).AllowsName() {
			t.Errorf("it is named after %q", result)
		}
	}
}

func TestWordsThatWereFound(t *testing.T) {
	for _, c := range [][2]string{
		{"mine", ""},
		{"mine", "Command timed out after 2m 0s"},
		{"cd app && mine", "Exit code 1\n2 tests failed"},
		{"cd app && mine 2>&1 | tail -5", "done"},
		{"make && mine", "done"},
		{"ls; mine; ls", "done"},
		{"mine || true", "done"},
		{"mine 2>&1 | tail -5", "done"},
		{"mine", "Exit code 1\nmine: config not found"},
		{"mine", `{"name": "mine", "tags": ["mine"]}`},
		{"mine; other", "bash: other: command not found\nbash: undermine: command not found"},
		{"./mine.sh", "./mine.sh: line 3: other: command not found"},
		{"./mine.sh 2>/dev/null", ""},
		{"pnpm mine", "> shop@1.0.0 mine /srv/shop\nsh: tsc: command not found"},
		{"cat mine.go", "// mine.go: reports that a key does not exist"},
		{"cat mine.go b.go", "Exit code 1\npackage a\ncat: b.go: No such file or directory"},
		{"cat mine.go 2>/dev/null", "package a"},
		{"jq .a.b mine.json", "jq: error (at mine.json:3): Cannot index"},
	} {
		if !evidenceFor(t, "mine", sessions.Call{Command: c[0]}, c[1]).AllowsName() {
			t.Errorf("%q is not named after %q", c[0], c[1])
		}
	}
}

func FuzzFindings(f *testing.F) {
	for _, c := range notFound {
		f.Add(c[0], c[1])
	}
	f.Fuzz(func(t *testing.T, command, result string) {
		var tracker Tracker
		for _, f := range tracker.Findings(tracker.Start(withAgent(sessions.Call{Command: command})), &Outcome{Text: []byte(result)}) {
			if f.Fallback.Kind == CommandItem && f.Fallback.Name != "" && !programNamed(f.Fallback.Name).isWellKnown() {
				t.Errorf("%q falls back on %q", command, f.Fallback.Name)
			}
		}
	})
}
