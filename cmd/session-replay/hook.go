package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/signal"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"session-replay/cost/jsonfile"
	"session-replay/replay/router"
)

const hookHelp = `Usage: session-replay hook [--cut]

Shortens the output of shell commands before Claude Code's model reads it, and
loses nothing unless you give --cut. It leaves alone whatever may be a file, and
always exits with 0.

Add this to the hooks in ~/.claude/settings.json, with the program's full path:

  "PostToolUse": [{"matcher": "Bash|PowerShell", "hooks": [{"type": "command",
    "command": "/full/path/to/session-replay hook", "timeout": 5}]}]
`

// hookCommand never fails, since the client shows an error to the user or to the model.
func hookCommand(_ context.Context, args []string, env environment) error {
	flags := newFlags(env, hookHelp)
	cut := flags.Bool("cut", false, "also cut progress, passing tests and the like")
	lossless := flags.Bool("lossless", false, "cut nothing, which is the default; it overrides --cut")
	if startHook(flags, args, env) {
		runHook(env.stdin, env.stdout, *lossless || !*cut)
	}
	return nil
}

// startHook reads the arguments, and reports whether to go on. After a wrong call the hook
// does nothing, since it cannot know what was meant.
func startHook(flags *pflag.FlagSet, args []string, env environment) bool {
	signal.Ignore(syscall.SIGPIPE) // A closed standard output would end the process.
	err := parse(flags, args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return false
	case env.readsTerminal():
		flags.Usage()
		return false
	case err != nil || flags.NArg() > 0:
		_, _ = io.Copy(io.Discard, env.stdin) // The client is not to meet a closed pipe.
		return false
	}
	return true
}

// maxHookInput is far above what the client sends, which is at most 128,000 characters of output.
const maxHookInput = 4 << 20

// hookEvent is what the client sends after a tool has run.
type hookEvent struct {
	Event string `json:"hook_event_name"`
	Tool  string `json:"tool_name"`
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	// Response is kept as it came, so that keys which we do not know go back unchanged.
	Response map[string]json.RawMessage `json:"tool_response"`
}

// hookAnswer replaces the tool's output. The client keeps all of it in the transcript, and
// sends the model only the new output. The transcript's reader expects Counts first.
type hookAnswer struct {
	Counts hookCounts `json:"sessionReplay"`
	Output hookOutput `json:"hookSpecificOutput"`
}

type hookCounts struct {
	Lossless    bool `json:"lossless"`
	BytesBefore int  `json:"bytesBefore"`
	BytesAfter  int  `json:"bytesAfter"`
}

type hookOutput struct {
	Event    string                     `json:"hookEventName"`
	Response map[string]json.RawMessage `json:"updatedToolOutput"`
}

// runHook reads the client's call, and writes an answer if the output can be shortened.
// It has one way to fail, even on a panic: it gives no answer, and the client keeps
// the original output.
func runHook(in io.Reader, out io.Writer, lossless bool) {
	defer func() { _ = recover() }()
	input, err := io.ReadAll(io.LimitReader(jsonfile.UTF8(in), maxHookInput+1))
	if err != nil || len(input) > maxHookInput {
		_, _ = io.Copy(io.Discard, in) // The client is not to meet a closed pipe.
		return
	}
	if reply := answerTo(input, lossless); reply != nil {
		_, _ = out.Write(reply)
	}
}

// answerTo returns nil to leave the output alone.
func answerTo(input []byte, lossless bool) []byte {
	var c hookEvent
	err := json.Unmarshal(input, &c)
	if err != nil || c.Event != "PostToolUse" || !router.HookTakes(c.Tool, c.Input.Command) || !c.isPlainOutput() {
		return nil
	}
	var stdout string
	// Decoding puts RuneError in place of what is not Unicode, which could not be given back.
	if json.Unmarshal(c.Response["stdout"], &stdout) != nil || strings.ContainsRune(stdout, utf8.RuneError) {
		return nil
	}
	before := []byte(stdout)
	r := router.Router{Lossless: lossless}
	after := r.Hook(router.For(c.Tool, c.Input.Command), before)
	if len(after) == len(before) {
		return nil
	}
	c.Response["stdout"] = hookJSON(string(after))
	return hookJSON(hookAnswer{
		Counts: hookCounts{
			Lossless:    lossless,
			BytesBefore: len(before),
			BytesAfter:  len(after),
		},
		Output: hookOutput{Event: c.Event, Response: c.Response},
	})
}

// isPlainOutput reports whether the command ran to its end, and the model is to see its text whole.
func (c *hookEvent) isPlainOutput() bool {
	for _, key := range [...]string{"interrupted", "isImage", "persistedOutputPath", "persistedOutputSize"} {
		switch string(c.Response[key]) {
		case "", "false", "null":
		default:
			return false
		}
	}
	return true
}

// hookJSON encodes a value, and leaves <, > and & as they are.
func hookJSON[T string | hookAnswer](value T) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return nil
	}
	return buffer.Bytes()
}
