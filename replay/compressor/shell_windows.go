package compressor

import (
	"os/exec"
	"strconv"
	"syscall"
)

// shellCommand hands the line to cmd.exe as it is, since cmd.exe does not follow
// the usual rules of quoting.
func shellCommand(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

// killTree ignores errors, as the command may have ended already.
func killTree(cmd *exec.Cmd) {
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	_ = cmd.Process.Kill()
}
