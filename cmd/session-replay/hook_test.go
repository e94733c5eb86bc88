package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func numbered(format string, n int) (text string) {
	for i := range n {
		text += fmt.Sprintf(format+"\n", i)
	}
	return text
}

var (
	hits  = numbered("internal/checkout/total.go:%d:\treturn <total> & more", 40)
	build = numbered("   Compiling crate%d v1.0.0", 60) + "    Finished dev profile"
)

// input returns a call. More is further members of the response.
func input(command, stdout, more string) string {
	return fmt.Sprintf(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":%s},"tool_response":{"stdout":%s%s}}`,
		hookJSON(command), hookJSON(stdout), more)
}

func hookRun(input string, lossless bool) string {
	var out strings.Builder
	runHook(strings.NewReader(input), &out, lossless)
	return out.String()
}

func decode(t *testing.T, reply string) (a hookAnswer, stdout string) {
	t.Helper()
	if err := json.Unmarshal([]byte(reply), &a); err != nil {
		t.Fatalf("%v in %q", err, reply)
	}
	if err := json.Unmarshal(a.Output.Response["stdout"], &stdout); err != nil {
		t.Fatal(err)
	}
	return a, stdout
}

func TestTheAnswerKeepsOtherKeysAndRecordsTheSizes(t *testing.T) {
	t.Parallel()
	const later = `{"id":12345678901234567890,"note":"<\ud800>"}`
	reply := hookRun("\ufeff"+input("rg -n total", hits, `,"stderr":"e","interrupted":false,"later":`+later), true)
	a, stdout := decode(t, reply)
	if !strings.HasPrefix(stdout, "internal/checkout/total.go (40 lines):\n") || !strings.HasPrefix(reply, `{"sessionReplay":`) {
		t.Errorf("got %s", reply)
	}
	if want := (hookCounts{Lossless: true, BytesBefore: len(hits), BytesAfter: len(stdout)}); a.Counts != want {
		t.Errorf("got %+v, want %+v", a.Counts, want)
	}
	response := a.Output.Response
	if len(response) != 4 || string(response["later"]) != later || string(response["stderr"]) != `"e"` || a.Output.Event != "PostToolUse" {
		t.Errorf("got %s", reply)
	}
}

func TestOnlyTheLossyHookCuts(t *testing.T) {
	t.Parallel()
	_, stdout := decode(t, hookRun(input("cargo build", build, ""), false))
	if !strings.HasPrefix(stdout, "[59 lines of progress cut; end the command with # SESSION_REPLAY_RAW=1 to see all]\n") {
		t.Errorf("got %q", stdout)
	}
	if reply := hookRun(input("cargo build", build, ""), true); strings.Contains(reply, " cut") {
		t.Errorf("got %q", reply)
	}
}

func TestPowerShellIsTreatedAsBash(t *testing.T) {
	t.Parallel()
	for command, stdout := range map[string]string{"rg -n total": hits, "cargo build": build} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			call := input(command, strings.ReplaceAll(stdout, "\n", lineEnd), "")
			want := hookRun(call, false)
			if got := hookRun(strings.Replace(call, "Bash", "PowerShell", 1), false); got != want || got == "" {
				t.Errorf("%s, %q: got %q, want %q", command, lineEnd, got, want)
			}
		}
	}
}

func TestWhatIsLeftAlone(t *testing.T) {
	t.Parallel()
	plain := input("rg -n total", hits, "")
	if hookRun(plain, false) == "" {
		t.Fatal("the plain call is left alone too")
	}
	for name, call := range map[string]string{
		"a file view":         input("cat hits", hits, ""),
		"a view among others": input("rg -n total; echo '== a =='; cat a.go", hits+"== a ==\nx", ""),
		"raw":                 input(" SESSION_REPLAY_RAW=1 rg -n total", hits, ""),
		"raw by a comment":    input("rg -n total # SESSION_REPLAY_RAW=1", hits, ""),
		"half a character":    strings.Replace(plain, "more", `\ud83d`, 1),
		"not UTF-8":           strings.Replace(plain, "more", "\xe9", 1),
		"set aside":           input("rg -n total", hits, `,"persistedOutputPath":"/a"`),
		"interrupted":         input("rg -n total", hits, `,"interrupted":true`),
		"an image":            input("rg -n total", hits, `,"isImage":true`),
		"no command":          input("", hits, ""),
		"short":               input("rg -n total", "a.go:1:total", ""),
		"another tool":        strings.Replace(plain, "Bash", "Grep", 1),
		"another event":       strings.Replace(plain, "PostToolUse", "PostToolUseFailure", 1),
		"Codex":               `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"rg a"},"tool_response":` + string(hookJSON(hits)) + "}",
		"no response":         `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"rg a"}}`,
		"half":                plain[:len(plain)/2],
		"empty":               "",
		"deep":                strings.Repeat("[", 1e6),
		"huge":                plain + strings.Repeat(" ", 2*maxHookInput),
	} {
		in := strings.NewReader(call)
		var out strings.Builder
		runHook(in, &out, false)
		if out.Len() > 0 || in.Len() > 0 {
			t.Errorf("%s: answered %q, and left %d bytes unread", name, &out, in.Len())
		}
	}
}

type panicking struct{ called bool }

func (p *panicking) Write([]byte) (int, error) {
	p.called = true
	panic("broken")
}

func TestFaultsStayInside(t *testing.T) {
	t.Parallel()
	call := input("rg -n total", hits, "")
	var out panicking
	runHook(io.MultiReader(strings.NewReader(call), iotest.ErrReader(io.ErrClosedPipe)), &out, false)
	if out.called {
		t.Error("answered after a failed read")
	}
	runHook(strings.NewReader(call), &out, false)
	if !out.called {
		t.Error("did not reach the panic")
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add([]byte(input("rg -n total", hits, `,"stderr":""`)), true)
	f.Add([]byte(input("cargo build", build, "")), false)
	f.Fuzz(func(t *testing.T, call []byte, lossless bool) {
		reply := answerTo(call, lossless) // runHook would hide a panic.
		if reply == nil {
			return
		}
		a, stdout := decode(t, string(reply))
		if len(stdout) >= a.Counts.BytesBefore || !bytes.Equal(reply, answerTo(call, lossless)) {
			t.Errorf("got %s", reply)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	call := input("cargo build", numbered("   Compiling crate%d v1.0.0", 1000), "")
	b.SetBytes(int64(len(call)))
	for b.Loop() {
		hookRun(call, false)
	}
}
