package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"session-replay/replay/demo"
)

// generate writes sessions of equal length, a thousand to a folder.
func generate(ctx context.Context, folder string, seed uint64, sessions, requests int) error {
	errs := make([]error, runtime.GOMAXPROCS(0))
	var writers sync.WaitGroup
	for first := range errs {
		writers.Go(func() {
			w := demo.Writer{Seed: seed}
			for n := first; n < sessions && errs[first] == nil; n += len(errs) {
				errs[first] = errors.Join(ctx.Err(), create(filepath.Join(folder, fmt.Sprint(n/1000), fmt.Sprint(n, ".jsonl")),
					func(file *os.File) error { return w.Write(file, n, requests) }))
			}
		})
	}
	writers.Wait()
	return errors.Join(errs...)
}

// create makes a new file, and the folders above it.
func create(path string, write func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
