//go:build unix

package main

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// npmInstall is the manual's command, up to the files.
const npmInstall = "npm install --global --offline"

var thisMachine = target{runtime.GOOS, runtime.GOARCH}

// newcomer has a release in ~/dist, transcripts, a few tools and no Go.
type newcomer struct {
	*testing.T
	home string
	// wrapper goes before each command. Where the system allows it, it takes the network away.
	wrapper []string
}

func TestInstallARelease(t *testing.T) {
	u := newcomer{T: t, home: filepath.Join(t.TempDir(), "Ann's home")}
	scratch{&job{root: "../.."}, t}.call(0, "SHA256SUMS", "release", "--out", u.at("dist"), "--version", "1.2.3",
		"--targets", runtime.GOOS+"/"+runtime.GOARCH)
	u.must(os.CopyFS(u.at("."), os.DirFS("../session-replay/testdata/transcripts")))
	u.must(os.Mkdir(u.at("tools"), 0o700))
	for _, tool := range strings.Fields("node npm sh tar gzip cat cmp head sleep script") {
		if path, err := exec.LookPath(tool); err == nil {
			u.must(os.Symlink(path, u.at("tools/"+tool)))
		}
	}
	if noNetwork := []string{"unshare", "--map-root-user", "--net"}; exec.Command(noNetwork[0], append(noNetwork[1:], "true")...).Run() == nil {
		u.wrapper = noNetwork
	}
	u.wants("command -v go || echo no Go", 0, "no Go")

	u.run("the archive", newcomer.unpack)
	if !u.has("node") || !u.has("npm") {
		t.Skip("the npm packages need node and npm")
	}
	u.run("npm", newcomer.install)
	u.run("no registry is asked", newcomer.installBesideARegistry)
	u.run("statuses and pipes", newcomer.usePipes)
	u.run("signals", newcomer.sendSignals)
	u.run("a terminal", newcomer.useATerminal)
	u.run("a broken install", newcomer.breakTheInstall)
}

func (u newcomer) unpack() {
	sums, err := os.ReadFile(u.at("dist/SHA256SUMS"))
	u.must(err)
	archive := "session-replay_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	var want string
	for _, name := range []string{archive, "npm/session-replay" + thisMachine.npmSuffix() + ".tgz", "npm/session-replay.tgz"} {
		data, err := os.ReadFile(u.at("dist/" + name))
		u.must(err)
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
	}
	if string(sums) != want {
		u.Errorf("SHA256SUMS has\n%swant\n%s", sums, want)
	}
	u.wants("tar -xzvf dist/"+archive, 0, "docs/install.md")
	u.wants("./session-replay --version", 0, "session-replay 1.2.3 ")
	u.wants("./session-replay claude codex", 0, "$1.04")
	u.wants("./session-replay --demo --tokenizer o200k_base --by week --timezone Asia/Tokyo", 0, "2026-W49")
}

func tarballs() string {
	return " ./dist/npm/session-replay.tgz ./dist/npm/session-replay" + thisMachine.npmSuffix() + ".tgz"
}

func (u newcomer) install() {
	manual, err := os.ReadFile("../../docs/install.md")
	if err != nil || !strings.Contains(string(manual), npmInstall+" ./dist/npm/session-replay.tgz ./dist/npm/session-replay-") {
		u.Errorf("the manual has another command than this test: %v", err)
	}
	u.wants(npmInstall+tarballs(), 0, "added 2 packages")
	u.wants("session-replay --version", 0, "session-replay 1.2.3 ")
	u.wants("session-replay claude codex", 0, "$1.04")

	// The setting names the native program, so it works without Node.
	u.wants("session-replay apply --only statusline --yes", 0, "Changed 1 file")
	u.wants(`line=$(node -p 'require("./.claude/settings.json").statusLine.command')
		echo '{"cost": {"total_cost_usd": 0.25}}' | PATH= ./tools/sh -c "$line"`, 0, "$0.25")
	u.wants("session-replay apply --undo --yes", 0, "")
}

// registry is a mock that has no package. It prints its port, and notes what it is asked for.
const registry = `require("http").createServer((request, response) => {
	require("fs").appendFileSync("asked", request.url + "\n");
	response.writeHead(404).end();
}).listen(0, "127.0.0.1", function () { console.log(String(this.address().port)) });
process.stdin.resume().on("end", process.exit)`

func (u newcomer) installBesideARegistry() {
	u.wrapper = nil
	server := u.start("exec node -e '" + registry + "'")
	flags := " --registry http://127.0.0.1:" + strings.TrimSpace(server.readUntil("\n")) + tarballs()
	u.wants(npmInstall+" --prefix elsewhere"+flags+" && elsewhere/bin/session-replay claude && ! cat asked", 0, "$0.51")
	// Without --offline npm does ask, so the mock would have noticed.
	u.wants("npm install --global --prefix online"+flags+" && cat asked", 0, "/"+localName+thisMachine.npmSuffix())
}

func (u newcomer) usePipes() {
	u.wants("session-replay gone.jsonl", 1, "gone.jsonl")
	u.wants("session-replay --no-such-flag", 2, "no-such-flag")
	u.wants("session-replay claude --budget 0.50 2>&1 >/dev/null", 3, "over budget")
	u.wants(`session-replay "a 'b' \$c.jsonl"`, 1, "a 'b' $c.jsonl")

	u.must(os.WriteFile(u.at("large"), []byte(strings.Repeat("a line \xff\r\n", 200_000)), 0o600))
	u.wants("cat large | session-replay compress --tool Read | (sleep 1; cmp - large) && echo same", 0, "same")
	// A reader that leaves early ends the program without a word, by SIGPIPE.
	u.wants(`(session-replay compress --tool Read <large 2>said; echo "status $?" >>said) | head -n 1 >/dev/null
		echo "[$(cat said)]"`, 0, "[status 141]")

	hits := strings.Repeat(`internal/checkout/total.go:12:Total\n`, 40)
	call := `{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "rg -n Total"}, "tool_response": {"stdout": "` + hits + `"}}`
	u.must(os.WriteFile(u.at("call"), []byte(call), 0o600))
	u.wants("cat call | session-replay hook", 0, "hookSpecificOutput")
}

func (u newcomer) sendSignals() {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		launcher := u.start("exec session-replay compress --jsonl")
		launcher.types(`{"text": "ready"}` + "\n")
		launcher.readUntil("ready")
		u.must(launcher.Process.Signal(signal))
		if status := launcher.end(); status.Signal() != signal {
			u.Errorf("after %v it has ended with %#x", signal, status)
		}
	}
	// A compressor's parent is the native program.
	if status := u.start("exec session-replay --demo --compressor 'x=kill -KILL $PPID'").end(); status.Signal() != syscall.SIGKILL {
		u.Errorf("the program was killed, and the launcher has ended with %#x", status)
	}
}

func (u newcomer) useATerminal() {
	if runtime.GOOS != "linux" || !u.has("script") {
		u.Skip("it needs the script command of Linux")
	}
	onATerminal := func(line string) started { return u.start(`exec script -qec "exec ` + line + `" /dev/null`) }
	report := onATerminal("session-replay claude")
	report.readUntil("\x1b[")
	report.end()

	apply := onATerminal("session-replay apply --only statusline")
	apply.readUntil("[y/N]")
	apply.types("y\n")
	apply.readUntil("Changed 1 file")
	apply.end()

	// Ctrl-C comes while a compressor is at work, which the program first has to stop.
	busy := onATerminal("session-replay --demo --compressor 'x=echo >working; sleep 60'")
	u.wants("until [ -e working ]; do sleep 0.1; done", 0, "")
	busy.types("\x03")
	if status := busy.end(); status.ExitStatus() != 130 {
		u.Errorf("after Ctrl-C it has ended with %#x", status)
	}
}

func (u newcomer) breakTheInstall() {
	u.must(os.WriteFile(u.at("mips.js"), []byte(`Object.defineProperty(process, "arch", {value: "mips"})`), 0o600))
	u.wants("node --require ./mips.js npm/bin/session-replay", 1, "no program for "+runtime.GOOS+"-mips.\nBuild it from the source")

	native := u.at("npm/lib/node_modules/" + localName + thisMachine.npmSuffix())
	u.must(os.Remove(filepath.Join(native, "session-replay")))
	u.wants("session-replay", 1, "ENOENT.\nInstall the package again")
	u.must(os.WriteFile(filepath.Join(native, "package.json"), []byte(`{"version": "1.0.0"}`), 0o600))
	u.wants("session-replay", 1, "version 1.2.3, but the program is 1.0.0")
	u.must(os.RemoveAll(native))
	u.wants("session-replay", 1, "is missing.\nFrom files, install session-replay.tgz and session-replay"+thisMachine.npmSuffix()+".tgz")
}

func (u newcomer) at(name string) string { return filepath.Join(u.home, name) }

func (u newcomer) has(tool string) bool {
	_, err := os.Stat(u.at("tools/" + tool))
	return err == nil
}

func (u newcomer) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// run does one step, on which the later ones build.
func (u newcomer) run(name string, step func(newcomer)) {
	if !u.Run(name, func(t *testing.T) { step(newcomer{t, u.home, u.wrapper}) }) {
		u.FailNow()
	}
}

func (u newcomer) command(line string) *exec.Cmd {
	words := slices.Concat(u.wrapper, []string{u.at("tools/sh"), "-c", line})
	command := exec.CommandContext(u.Context(), words[0], words[1:]...)
	command.Dir = u.home
	command.Env = []string{
		"HOME=" + u.home, "SESSION_REPLAY_ROOT=" + u.home, "PATH=" + u.at("npm/bin") + ":" + u.at("tools"), "TERM=xterm",
		"npm_config_prefix=" + u.at("npm"), "npm_config_update_notifier=false", "npm_config_audit=false",
	}
	return command
}

func (u newcomer) wants(line string, status int, says string) {
	u.Helper()
	command := u.command(line)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status || !strings.Contains(string(out), says) {
		u.Fatalf("%s: %v, want status %d and %q in:\n%s", line, err, status, says, out)
	}
}

// started is a command whose input stays open.
type started struct {
	*exec.Cmd
	u   newcomer
	in  io.Writer
	out *bufio.Reader
}

func (u newcomer) start(line string) started {
	command := u.command(line)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	u.must(cmp.Or(inErr, outErr, command.Start()))
	u.Cleanup(func() { _ = command.Wait() }) // It has ended, or is killed with the test's context.
	return started{command, u, in, bufio.NewReader(out)}
}

func (s started) types(text string) {
	_, err := io.WriteString(s.in, text)
	s.u.must(err)
}

func (s started) readUntil(text string) (read string) {
	s.u.Helper()
	for !strings.HasSuffix(read, text) {
		next, _, err := s.out.ReadRune()
		if err != nil {
			s.u.Fatalf("%v before %q, after:\n%s", err, text, read)
		}
		read += string(next)
	}
	return read
}

// end first waits for the output to close, which it does not while the native program lives.
func (s started) end() syscall.WaitStatus {
	_, err := io.Copy(io.Discard, s.out)
	s.u.must(err)
	_ = s.Wait() // The status says more.
	return s.ProcessState.Sys().(syscall.WaitStatus)
}
