package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"session-replay/replay"
	"session-replay/replay/bench"
	"session-replay/replay/compressor"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// ends is the yardstick for what a saving can cost: it keeps 2,000 characters at
// each end of any text.
type ends struct{}

func (ends) Compress(_ context.Context, _, _ string, text []byte) ([]byte, error) {
	const kept = 2000
	runes := []rune(string(text))
	if len(runes) <= 2*kept {
		return text, nil
	}
	return []byte(string(runes[:kept]) + "\n[...]\n" + string(runes[len(runes)-kept:])), nil
}

func (ends) Close() error { return nil }

// ours are the contenders that the gates hold.
func ours() []bench.Contender { return []bench.Contender{bench.Router(false), bench.Router(true)} }

// latencies is one compressor's latencies, by sample and by kind.
type latencies struct {
	Machine string                   `json:"machine"`
	Digest  string                   `json:"digest"`
	Latency map[string]bench.Latency `json:"latency_ms"`
}

// measure rewrites the results. Those of a compressor that is not run this time
// stay, as long as they are of the same corpus.
func (j *job) measure(ctx context.Context) error {
	contenders := append(ours(), bench.Contender{Name: "ends", Compressor: ends{}})
	processes, err := compressor.Parse(j.compressors, j.timeout)
	if err != nil {
		return err
	}
	for _, o := range processes {
		if slices.ContainsFunc(contenders, func(c bench.Contender) bool { return c.Name == o.Name }) {
			return fmt.Errorf("the name %q is taken", o.Name)
		}
		contenders = append(contenders, bench.Contender{Name: o.Name, Compressor: o})
	}
	results, err := bench.Measure(ctx, bench.Generate(bench.DefaultSeed), contenders, nil)
	if err != nil {
		return err
	}
	times := map[string]latencies{}
	for _, run := range results.Runs {
		if run.All().Failures == run.All().Samples {
			return fmt.Errorf("%s failed on every sample, and nothing was written", run.Compressor)
		}
		if n := run.All().Failures; n > 0 {
			j.say("%s failed on %d samples, which count as unchanged.", run.Compressor, n)
		}
		times[run.Compressor] = takeLatencies(run)
	}

	earlier, err := load[bench.Results](j, benchFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	earlierTimes, _ := load[map[string]latencies](j, timingsFile) // nothing depends on them
	for _, run := range earlier.Runs {
		if _, measured := times[run.Compressor]; measured {
			continue
		}
		if run.Digest != results.Digest {
			j.say("The figures of %s were of another corpus, and are dropped.", run.Compressor)
			continue
		}
		results.Runs = append(results.Runs, run)
		times[run.Compressor] = earlierTimes[run.Compressor]
	}
	summaries := map[string]summary.Summary{}
	for _, name := range j.realFiles() {
		summaries[name], err = j.replay(ctx, name)
		if err != nil {
			return err
		}
	}
	err = errors.Join(save(j, benchFile, results), save(j, timingsFile, times))
	for name, summary := range summaries {
		err = errors.Join(err, save(j, name, summary))
	}
	if err != nil {
		return err
	}
	return j.redraw(ctx)
}

// takeLatencies moves the latencies out of a run, which then is the same on any machine.
func takeLatencies(run bench.Run) latencies {
	t := latencies{machine(), run.Digest, map[string]bench.Latency{}}
	for _, scores := range [][]bench.Score{run.Totals, run.Samples} {
		for i, s := range scores {
			scores[i].Latency = nil
			if s.Latency != nil {
				t.Latency[s.Title()] = *s.Latency
			}
		}
	}
	return t
}

// realRuns are the replays of the public transcripts, by the file of each summary.
var realRuns = map[string]replay.Options{
	realFile:     {Compressors: []compressor.Compressor{asExternal{bench.Router(false)}, ends{}}},
	losslessFile: {Compressors: []compressor.Compressor{asExternal{bench.Router(true)}}, Lossless: true},
	unseenFile:   {Compressors: []compressor.Compressor{asExternal{bench.Router(false)}, ends{}}},
}

// folderOf returns the folder of the transcripts behind a summary's file, or "" if none was given.
func (j *job) folderOf(name string) string {
	if name == unseenFile {
		return j.unseen
	}
	return j.transcripts
}

// realFiles returns the files of the summaries whose transcripts were given.
func (j *job) realFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(realRuns)), func(name string) bool { return j.folderOf(name) == "" })
}

// asExternal replays the router as anybody else's compressor, whose file views are checked.
type asExternal struct{ bench.Contender }

func (o asExternal) Compress(ctx context.Context, tool, command string, text []byte) ([]byte, error) {
	out, err := o.Contender.Compress(ctx, tool, command, text)
	return slices.Clone(out), err
}

// replay returns the summary that belongs in one of realRuns' files.
func (j *job) replay(ctx context.Context, name string) (summary.Summary, error) {
	files, err := agents.Discover([]string{j.folderOf(name)}, nil)
	if err != nil {
		return summary.Summary{}, err
	}
	l, err := replay.Run(ctx, files, realRuns[name])
	if err != nil {
		return summary.Summary{}, err
	}
	s := profile.Summarize(l, plan.Savings(l, plan.Parameters{}), nil)
	if s.Requests == 0 {
		return s, fmt.Errorf("no transcripts in %s", j.folderOf(name))
	}
	return s, nil
}
