package compressor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// patience is how often a command that has never answered is started.
const patience = 10

// Process is a compressor that runs as a command of the system's shell. It is
// started on first use, and again after a crash, a timeout or a wrong answer. Its
// standard error is discarded, since it may quote what it was given.
//
// A Process is not safe for concurrent use, and has to be closed.
type Process struct {
	Command string
	// Timeout limits each answer, the first of which includes starting up.
	Timeout time.Duration

	running *child
	// answered is set once the command has given one good answer.
	answered bool
	failures int
	failure  error
}

type child struct {
	cmd     *exec.Cmd
	stdin   io.WriteCloser
	answers chan answer
	stopped chan struct{}
}

type answer struct {
	message
	err error
}

// Compress returns the command's answer for one text.
func (p *Process) Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error) {
	if p.GaveUp() {
		return nil, p.failure
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out, err := p.exchange(ctx, message{new(string(text)), tool, command})
	if err != nil {
		if exit := p.stop(); errors.Is(err, io.EOF) {
			err = fmt.Errorf("it ended without an answer (%s)", exit)
		}
		p.failures, p.failure = p.failures+1, err
		return nil, err
	}
	p.answered = true
	return out, nil
}

// LastFailure returns why the command last failed, or nil if it never has.
func (p *Process) LastFailure() error { return p.failure }

// GaveUp reports whether the command has failed ten times without one good
// answer, and is no longer tried.
func (p *Process) GaveUp() bool { return !p.answered && p.failures >= patience }

func (p *Process) exchange(ctx context.Context, request message) ([]byte, error) {
	if p.running == nil {
		if err := p.start(); err != nil {
			return nil, err
		}
	}
	c := p.running
	select {
	case a := <-c.answers:
		if a.err == nil || errors.Is(a.err, errNoText) {
			return nil, errors.New("it wrote more lines than it was asked for")
		}
		return nil, a.err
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
	for answers := c.answers; answers != nil || written != nil; {
		select {
		case <-written:
			written = nil
		case a := <-answers:
			if errors.Is(a.err, errNoText) {
				return nil, fmt.Errorf("its answer was %w", a.err)
			} else if a.err != nil {
				return nil, a.err
			}
			out, answers = []byte(*a.Text), nil
		case <-timeout.C:
			return nil, fmt.Errorf("it gave no answer within %v", p.Timeout)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return out, nil
}

func (p *Process) start() error {
	cmd := shellCommand(p.Command)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	c := &child{cmd, stdin, make(chan answer), make(chan struct{})}
	go func() {
		for lines := newReader(stdout); ; {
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
	killTree(c.cmd)
	_ = c.cmd.Wait() // the state says it
	return c.cmd.ProcessState.String()
}

// Close ends the command. It first gets the end of its input, and a moment to
// finish by itself.
func (p *Process) Close() {
	if c := p.running; c != nil {
		_ = c.stdin.Close() // it is killed either way
		select {
		case <-c.answers:
		case <-time.After(time.Second):
		}
	}
	p.stop()
}
