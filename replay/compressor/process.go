package compressor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// A command is given up after so many failures in a row.
const (
	// maxTimeouts is the lowest, as each takes so long.
	maxTimeouts = 5
	// maxFailuresAfterAnswer is for a command that worked and has stopped working.
	maxFailuresAfterAnswer = 10
	// maxFailures is for one that has never answered, and may only take some kinds of result.
	maxFailures = 200
)

var (
	errTimeout     = errors.New("it gave no answer")
	errExtraAnswer = errors.New("it gave more answers than it was asked for, so none can be matched to its result")
)

// Process is a compressor that runs as a command of the system's shell. It is
// started on first use, and again after a crash, a timeout or a wrong answer. Its
// standard error is discarded, since it may quote what it was given.
//
// A Process is not safe for concurrent use, and has to be closed.
type Process struct {
	// Name is what the user calls it.
	Name    string
	Command string
	// Timeout limits each answer, the first of which includes starting up.
	Timeout time.Duration

	running *instance
	// answered is set once the command has given one good answer.
	answered bool
	// failures and timeouts are counted since the last good answer.
	failures, timeouts int
	failure            error
}

// instance is one run of the command.
type instance struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers chan answer
	stopped chan struct{}
}

type answer struct {
	message
	err error
}

// Compress returns the command's answer for one text. A command that it starts is
// killed as soon as ctx is done.
func (p *Process) Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error) {
	if p.GaveUp() {
		return nil, p.failure
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out, err := p.exchange(ctx, message{Text: new(string(text)), Tool: tool, Command: command})
	if err != nil {
		exit := p.stop()
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("it ended without an answer (%s)", exit)
		} else if errors.Is(err, errNoText) {
			err = fmt.Errorf("its answer was %w", err)
		}
		p.failure = err
		p.failures++
		if errors.Is(err, errTimeout) {
			p.timeouts++
		}
		return nil, err
	}
	p.answered = true
	p.failures = 0
	p.timeouts = 0
	return out, nil
}

// LastFailure returns why the command last failed, or nil if it never has.
func (p *Process) LastFailure() error { return p.failure }

// GaveUp reports whether the command is no longer tried: it has given an extra
// answer, or has failed too often in a row.
func (p *Process) GaveUp() bool {
	limit := maxFailures
	if p.answered {
		limit = maxFailuresAfterAnswer
	}
	return errors.Is(p.failure, errExtraAnswer) || p.timeouts >= maxTimeouts || p.failures >= limit
}

// exchange sends one request and waits for its answer.
func (p *Process) exchange(ctx context.Context, request message) ([]byte, error) {
	if p.running == nil {
		if err := p.start(ctx); err != nil {
			return nil, err
		}
	}
	c := p.running
	select {
	case a := <-c.answers:
		return nil, cmp.Or(a.err, errExtraAnswer)
	default:
	}
	// A command that does not read would block the write for ever. A write that
	// fails shows as a missing answer.
	written := make(chan struct{})
	go func(done chan<- struct{}) {
		_ = newEncoder(c.stdin).Encode(request)
		close(done)
	}(written)
	timeout := time.NewTimer(p.Timeout)
	defer timeout.Stop()
	var out []byte
	// Each channel is set to nil once it has delivered.
	answers := c.answers
	for answers != nil || written != nil {
		select {
		case <-written:
			written = nil
		case a := <-answers:
			if a.err != nil {
				return nil, a.err
			}
			out = []byte(*a.Text)
			answers = nil
		case <-timeout.C:
			return nil, fmt.Errorf("%w within %v", errTimeout, p.Timeout)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return out, nil
}

func (p *Process) start(ctx context.Context) error {
	cmd := Shell(ctx, p.Command)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c := &instance{cmd: cmd, stdin: stdin, answers: make(chan answer), stopped: make(chan struct{})}
	go func() {
		lines := newReader(stdout)
		for {
			m, err := lines.next()
			select {
			case c.answers <- answer{m, err}:
			case <-c.stopped:
				return
			}
		}
	}()
	p.running = c
	return nil
}

// stop ends the command and all that it started, and says how it ended.
func (p *Process) stop() string {
	c := p.running
	if c == nil {
		return ""
	}
	p.running = nil
	close(c.stopped)
	kill(c.cmd)
	_ = c.cmd.Wait() // ProcessState says how it ended
	return c.cmd.ProcessState.String()
}

// Close ends the command. It first gets the end of its input, and a moment to
// finish by itself. Answers carry no id, so one too many shifts all that follow:
// the error says that one was left over, now or earlier.
func (p *Process) Close() error {
	if c := p.running; c != nil {
		_ = c.stdin.Close() // it is killed either way
		select {
		case a := <-c.answers:
			if a.err == nil {
				p.failure = errExtraAnswer
			}
		case <-time.After(time.Second):
		}
	}
	p.stop()
	if errors.Is(p.failure, errExtraAnswer) {
		return p.failure
	}
	return nil
}
