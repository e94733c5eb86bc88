package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"session-replay/replay"
	"session-replay/replay/bench"
)

// checkGates measures our compressors against their committed results, and the
// docs against what those results would draw.
func (j *job) checkGates(ctx context.Context) error {
	committed, err := load[bench.Results](j, benchFile)
	if err != nil {
		return err
	}
	now, err := bench.Measure(ctx, bench.Generate(committed.Seed), ours(), nil)
	if err != nil {
		return err
	}
	var failures []string
	for _, run := range now.Runs {
		earlier, _ := runOf(committed, run.Compressor)
		failures = append(failures, bench.Regressions(earlier, run)...)
	}
	if j.transcripts != "" {
		found, err := j.checkTranscripts(ctx)
		if failures = append(failures, found...); err != nil {
			return err
		}
	}
	pages, err := j.render()
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		if text, _ := j.text(name); text != pages[name] {
			failures = append(failures, name+" differs from the committed results; --render-only redraws it")
		}
	}
	if len(failures) > 0 {
		return errors.Join(errors.New(strings.Join(failures, "\n")), err)
	}
	if err == nil {
		_, err = fmt.Fprintln(j.out, "All gates hold, on the corpus", now.Digest)
	}
	return err
}

func runOf(results bench.Results, compressor string) (bench.Run, bool) {
	i := slices.IndexFunc(results.Runs, func(r bench.Run) bool { return r.Compressor == compressor })
	if i < 0 || len(results.Runs[i].Totals) == 0 {
		return bench.Run{Digest: "none"}, false
	}
	return results.Runs[i], true
}

// checkTranscripts holds the router to its committed figures on real sessions.
func (j *job) checkTranscripts(ctx context.Context) (failures []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(realRuns)) {
		committed, err := j.summary(name)
		if err != nil {
			return nil, err
		}
		now, err := j.replay(ctx, replay.Options{Lossless: committed.Lossless, Names: true})
		switch {
		case err != nil:
			return nil, err
		case now.Usage != committed.Usage || now.Total.Tokens != committed.Total.Tokens:
			failures = append(failures, name+" is not of these transcripts as they are read today")
		case 100*(now.Total.TokensAfter-committed.Total.TokensAfter) > now.Total.Tokens:
			failures = append(failures, name+": the saving has dropped by more than a point")
		case now.Names.Used-now.Names.Kept > committed.Names.Used-committed.Names.Kept:
			failures = append(failures, name+": more of the later-used names are lost")
		}
	}
	return failures, nil
}

func (j *job) summary(name string) (replay.Summary, error) {
	s, err := load[replay.Summary](j, name)
	if err == nil && (s.Total == nil || s.Names == nil) {
		err = fmt.Errorf("%s has no results or no names", name)
	}
	return s, err
}
