package compressor

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

// Command returns a command that ends, with all that it has started, when ctx does.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	isolate(cmd)
	cmd.Cancel = func() error {
		kill(cmd)
		return nil
	}
	cmd.WaitDelay = 200 * time.Millisecond // its children may keep its pipes open
	return cmd
}

// Output is what a command printed, and how it ended.
type Output struct {
	Text []byte
	// Exit is the exit status, or -1 if the command was killed.
	Exit int
	// Capped is set if the command printed more than the limit, and was killed for that.
	Capped bool
	Took   time.Duration
}

// capture keeps the start of a command's output, and kills the command at the limit.
type capture struct {
	Output
	cmd   *exec.Cmd
	limit int
}

func (c *capture) Write(p []byte) (int, error) {
	n := min(len(p), c.limit-len(c.Text))
	c.Text = append(c.Text, p[:n]...)
	if n < len(p) {
		c.Capped = true
		kill(c.cmd)
		return n, io.ErrShortWrite
	}
	return n, nil
}

// Run returns up to limit bytes of a command's standard output, and of its standard
// error as well if asked. The error says why it could not be started.
func Run(cmd *exec.Cmd, limit int, withErrors bool) (Output, error) {
	c := &capture{cmd: cmd, limit: limit}
	cmd.Stdout = c
	if withErrors {
		cmd.Stderr = c
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Output{}, err
	}
	if err := cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		kill(cmd)
	}
	c.Took = time.Since(start)
	c.Exit = cmd.ProcessState.ExitCode()
	return c.Output, nil
}
