package main

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startAlone starts a program that outlasts this one and its console. It leaves the caller's job
// too, which would end it, unless that job forbids it.
func startAlone(program string, args ...string) error {
	start := func(flags uint32) error {
		command := exec.Command(program, args...)
		command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags | windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
		return command.Start()
	}
	if start(windows.CREATE_BREAKAWAY_FROM_JOB) == nil {
		return nil
	}
	return start(0)
}
