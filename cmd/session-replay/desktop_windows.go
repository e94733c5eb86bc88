package main

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutTerminal keeps a process off our console.
func withoutTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
