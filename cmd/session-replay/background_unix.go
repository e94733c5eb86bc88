//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// startAlone starts a program that outlasts this one, its process group and its terminal. It has
// none of our pipes, so nobody waits for it.
func startAlone(program string, args ...string) error {
	command := exec.Command(program, args...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return command.Start()
}
