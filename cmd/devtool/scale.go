package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"session-replay/replay/demo"
	"session-replay/replay/report"
)

// billOnlyPrefix starts the name of a run that repeats another with --bill-only.
const billOnlyPrefix = "bill_only_"

// withBillOnly returns some commands, and then each of them again with --bill-only.
func withBillOnly(commands ...timedCommand) []timedCommand {
	for _, c := range commands {
		c.name = billOnlyPrefix + c.name
		c.args = slices.Concat(c.args, []string{"--bill-only"})
		commands = append(commands, c)
	}
	return commands
}

// timeScale measures the time and memory that large sets of generated sessions take.
func (j *job) timeScale(ctx context.Context, w workspace, t *timings) error {
	folder := w.path("generated")
	for _, shape := range []struct{ sessions, requests int }{{900, 100}, {9000, 100}, {1, 100_000}, {1, 360_000}, {100_000, 1}} {
		j.say("Generating and replaying %d sessions of %d requests.", shape.sessions, shape.requests)
		if err := generate(ctx, folder, 1, shape.sessions, shape.requests); err != nil {
			return err
		}
		set := timedSet{Name: report.Count(shape.sessions) + " × " + report.Count(shape.requests), Bytes: size(folder)}
		err := t.add(ctx, set, withBillOnly(w.ours(oneCore, 1, folder), w.ours(twoCores, 2, folder))...)
		if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
			return err
		}
	}
	return nil
}

func (t timings) scaleTable() string {
	table := newTable("Files × requests", "Size", "Wall time", "CPU time a GB", "Peak memory",
		"Gain from two cores", "`--bill-only`", "Its gain")
	for _, set := range t.Sets {
		gigabytes := float64(set.Bytes) / 1e9
		full, billOnly := set.Runs[twoCores], set.Runs[billOnlyPrefix+twoCores]
		table.add(set.Name, fmt.Sprintf("%.1f GB", gigabytes), fmt.Sprintf("%.1f s", full.Wall), fmt.Sprintf("%.1f s", full.CPU/gigabytes),
			fmt.Sprintf("%.0f MB", full.Memory), set.gain(""), fmt.Sprintf("%.1f s", billOnly.Wall), set.gain(billOnlyPrefix))
	}
	return fmt.Sprintf("%s; %s.\n\n%s", t.Machine, t.describeRounds(), table)
}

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
