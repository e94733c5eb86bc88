//go:build unix

package main

import "syscall"

// withoutTerminal gives a process a session of its own, so that it cannot open /dev/tty.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
