package main

import (
	"context"
	"os"
	"time"
)

// mainAt is the command with a stopped clock: session-replay-at TIME ARG...
func mainAt() {
	now, err := time.Parse(time.RFC3339, os.Args[1])
	if err != nil {
		panic(err)
	}
	env := environment{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, homeDir: os.UserHomeDir, now: now, program: installedProgram}
	os.Exit(run(context.Background(), os.Args[2:], env))
}
