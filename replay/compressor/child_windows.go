//go:build windows

package compressor

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns a line for the system's shell as a Command. It goes to cmd.exe as
// it is, since cmd.exe does not follow the usual rules of quoting.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

func isolate(*exec.Cmd) {}

// kill ends a started command and all that it has started. It may have ended already.
func kill(cmd *exec.Cmd) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	_ = cmd.Process.Kill()
}
