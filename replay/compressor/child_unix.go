//go:build unix

package compressor

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell returns a line for the system's shell as a Command.
func Shell(ctx context.Context, line string) *exec.Cmd { return Command(ctx, "/bin/sh", "-c", line) }

// isolate gives the command a process group, so that a pipeline can be ended whole.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// kill ends a started command and all that it has started.
func kill(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended already
}
