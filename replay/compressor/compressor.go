// Package compressor runs other people's compressors, for a replay and for bench, and lets ours be
// run in the same way. Such a compressor is a long-running command: it reads one JSON object a line,
// {"text", "tool", "command"}, and answers each with a line {"text"}.
//
// No error holds anything that either side wrote, and no command outlives its use.
package compressor

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"session-replay/cost/jsonfile"
)

// Compressor is somebody else's compressor. It is called once for each distinct
// text, tool and command, and never twice at once. Tool is the agent's own name
// for the tool; command is the shell command, or empty. After an error the result
// counts as unchanged.
type Compressor interface {
	Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error)
	// Close is called once all is read. After an error every result counts as unchanged.
	Close() error
}

// Latency is how long one compressor took over a distinct result.
type Latency struct{ P50, P95 time.Duration }

// Parse returns a Process for each NAME=COMMAND. It starts none of them.
func Parse(specs []string, timeout time.Duration) (processes []*Process, err error) {
	for _, spec := range specs {
		name, command, _ := strings.Cut(spec, "=")
		if name == "" || strings.ContainsAny(name, " \t") || strings.TrimSpace(command) == "" {
			return nil, fmt.Errorf("--compressor %q is not NAME=COMMAND", spec)
		}
		if slices.ContainsFunc(processes, func(p *Process) bool { return p.Name == name }) {
			return nil, fmt.Errorf("two compressors are called %q", name)
		}
		processes = append(processes, &Process{Name: name, Command: command, Timeout: timeout})
	}
	return processes, nil
}

// maxLine is the longest line of the protocol.
const maxLine = 256 << 20

// message is a request or an answer.
type message struct {
	Text    *string `json:"text"`
	Tool    string  `json:"tool"`
	Command string  `json:"command"`
}

var errNoText = errors.New(`not a JSON object with a "text"`)

// reader reads messages, passing over blank lines.
type reader struct{ lines *bufio.Scanner }

func newReader(r io.Reader) reader {
	lines := bufio.NewScanner(jsonfile.UTF8(r))
	lines.Buffer(nil, maxLine)
	return reader{lines}
}

// next returns errNoText for a line that is not a message, and io.EOF at the end.
func (r reader) next() (message, error) {
	for r.lines.Scan() {
		line := bytes.TrimSpace(r.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var m message
		if json.Unmarshal(line, &m) != nil || m.Text == nil {
			return m, errNoText
		}
		return m, nil
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return message{}, fmt.Errorf("a line is over the limit of %d MiB", maxLine>>20)
	case err != nil:
		return message{}, err
	}
	return message{}, io.EOF
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Serve answers each request from in as soon as it has been read. A line that is
// not a request gets the answer {"error"}, and is counted.
func Serve(in io.Reader, out io.Writer, compress func(tool, command string, text []byte) []byte) (rejected int, err error) {
	requests := newReader(in)
	answers := newEncoder(out)
	for {
		request, err := requests.next()
		switch {
		case errors.Is(err, io.EOF):
			return rejected, nil
		case errors.Is(err, errNoText):
			rejected++
			err = answers.Encode(map[string]string{"error": err.Error()})
		case err == nil:
			compressed := compress(request.Tool, request.Command, []byte(*request.Text))
			err = answers.Encode(map[string]string{"text": string(compressed)})
		}
		if err != nil {
			return rejected, err
		}
	}
}
