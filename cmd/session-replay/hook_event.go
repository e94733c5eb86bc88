// Package hook is the router as Claude Code's PostToolUse hook, for shell output.
//
// It has one way to fail: it gives no answer, and the client keeps the original output.

package main

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"unicode/utf8"

	"session-replay/replay/router"
)

// hookMaxInput is far above what the client sends, which is at most 128,000 characters of output.
const hookMaxInput = 4 << 20

// call is what the client sends after a tool has run.
type call struct {
	Event string `json:"hook_event_name"`
	Tool  string `json:"tool_name"`
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	// Response is kept as it came, so that keys which we do not know go back unchanged.
	Response map[string]json.RawMessage `json:"tool_response"`
}

// answer replaces the tool's output. The client keeps all of it in the transcript, and
// sends the model only the new output. The transcript's reader expects Counts first.
type answer struct {
	Counts counts      `json:"sessionReplay"`
	Output replacement `json:"hookSpecificOutput"`
}

type counts struct {
	Lossless    bool `json:"lossless"`
	BytesBefore int  `json:"bytesBefore"`
	BytesAfter  int  `json:"bytesAfter"`
}

type replacement struct {
	Event    string                     `json:"hookEventName"`
	Response map[string]json.RawMessage `json:"updatedToolOutput"`
}

// Run reads the client's call, and writes an answer if the output can be shortened.
// It reports no error and lets no panic out.
func Run(in io.Reader, out io.Writer, lossless bool) {
	defer func() { _ = recover() }()
	input, err := io.ReadAll(io.LimitReader(in, hookMaxInput+1))
	if err != nil || len(input) > hookMaxInput {
		_, _ = io.Copy(io.Discard, in) // The client is not to meet a closed pipe.
		return
	}
	if reply := answerTo(input, lossless); reply != nil {
		_, _ = out.Write(reply)
	}
}

// answerTo returns nil to leave the output alone.
func answerTo(input []byte, lossless bool) []byte {
	var c call
	err := json.Unmarshal(bytes.TrimPrefix(input, []byte("\ufeff")), &c)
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
	c.Response["stdout"] = encode(string(after))
	return encode(answer{
		Counts: counts{
			Lossless:    lossless,
			BytesBefore: len(before),
			BytesAfter:  len(after),
		},
		Output: replacement{Event: c.Event, Response: c.Response},
	})
}

// isPlainOutput reports whether the command ran to its end, and the model is to see its text whole.
func (c *call) isPlainOutput() bool {
	for _, key := range [...]string{"interrupted", "isImage", "persistedOutputPath", "persistedOutputSize"} {
		switch string(c.Response[key]) {
		case "", "false", "null":
		default:
			return false
		}
	}
	return true
}

func encode[T string | answer](value T) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return nil
	}
	return buffer.Bytes()
}
