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
	"session-replay/replay/report"
)

// todayRun is `daily --since today` with a full store.
const todayRun = "today"

// timeScale measures the time and memory that large sets of generated sessions take.
func (j *job) timeScale(ctx context.Context, w workspace, t *timings) error {
	folder := w.path(claudeHome.name, claudeHome.transcripts)
	env := w.environment(w.path(), claudeHome)
	first := w.ours(firstRun, env)
	first.prepare = w.emptyStore
	commands := []timedCommand{
		first, w.ours(warmRun, env), w.ours(todayRun, env, "daily", "--since", "today"), w.ours(noStoreRun, env, "--no-store"),
	}
	for _, shape := range []struct{ sessions, requests int }{{900, 100}, {9000, 100}, {1, 100_000}, {100_000, 1}} {
		j.say("Generating and replaying %d sessions of %d requests.", shape.sessions, shape.requests)
		if err := generate(ctx, folder, 1, shape.sessions, shape.requests); err != nil {
			return err
		}
		set := timedSet{Name: report.Count(shape.sessions) + " × " + report.Count(shape.requests), Bytes: size(folder)}
		if err := errors.Join(t.add(ctx, w, set, commands...), os.RemoveAll(folder)); err != nil {
			return err
		}
	}
	return nil
}

func (t timings) scaleTable() string {
	table := newTable("Files × requests", "Size", "`--no-store`", "First report", "Second report", "`daily --since today`", "Store")
	for _, set := range t.Sets {
		cells := []string{set.Name, fmt.Sprintf("%.1f GB", float64(set.Bytes)/1e9)}
		for _, run := range []string{noStoreRun, firstRun, warmRun, todayRun} {
			cells = append(cells, fmt.Sprintf("%.1f s, %.0f MB", set.Runs[run].CPU, set.Runs[run].Memory))
		}
		table.add(append(cells, set.storeShare())...)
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
