package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"session-replay/replay/bench"
	"session-replay/replay/compressor"
)

const benchHelp = `Usage: session-replay bench [flags]
       session-replay bench --live DIR [--cases FILE]

Measures compression on a seeded corpus: tokens, facts kept, file reads changed
and time, per sample and per kind. With --live it runs read-only commands in
your own repository instead, and compresses their output.

Examples:
  session-replay bench --kind tests
  session-replay bench --compressor 'mine=python3 adapter.py'
  session-replay bench --live .
  session-replay bench --ask 'ollama run llama3.1' --timeout 2m
`

type benchFlags struct {
	seed                                uint64
	kinds, names, compressors           []string
	limit                               int
	dump, live, cases, ask, timeout     string
	lossless, json, quiet, timeoutGiven bool
}

func (f *benchFlags) define(flags *pflag.FlagSet) {
	flags.Uint64Var(&f.seed, "seed", bench.DefaultSeed, "generate the corpus from the seed `N`")
	flags.StringSliceVar(&f.kinds, "kind", nil, "only samples of these `KINDS` or groups, such as git or scenario")
	flags.StringSliceVar(&f.names, "case", nil, "only samples whose name holds one of these `TEXTS`")
	flags.IntVar(&f.limit, "limit", 0, "only the first `N` samples")
	flags.StringVar(&f.dump, "dump", "", "also write each sample to a file in `DIR`")
	flags.StringArrayVar(&f.compressors, "compressor", nil, "measure another compressor too, `NAME=COMMAND`; repeatable")
	flags.StringVar(&f.ask, "ask", "", "put each sample's question to `COMMAND`, which reads a prompt and prints an answer")
	flags.StringVar(&f.live, "live", "", "run commands in the repository `DIR`")
	flags.StringVar(&f.cases, "cases", "", "add the live cases of `FILE`")
	flags.StringVar(&f.timeout, "timeout", "30s", "`TIME` for each answer; with --live, for each command, and 5s by default")
	flags.BoolVar(&f.lossless, "lossless", false, "only rewrites that drop no information")
	flags.BoolVar(&f.json, "json", false, "print the results as JSON")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "no warnings")
}

// benchResults is what either kind of run gives.
type benchResults interface {
	WriteText(io.Writer) error
	WriteJSON(io.Writer) error
}

func benchCommand(ctx context.Context, args []string, env environment) error {
	var f benchFlags
	flags := newFlags(env, benchHelp)
	f.define(flags)
	if err := parse(flags, args); err != nil {
		return err
	}
	measure := f.onCorpus
	switch {
	case flags.NArg() > 0:
		return wrongCall(errors.New("bench takes no path; --live DIR measures in a repository"))
	case f.live == "" && f.cases != "":
		return wrongCall(errors.New("--cases adds to a live run: give --live DIR too"))
	case f.live != "":
		if err := refuse(flags, "--live", "seed", "kind", "case", "limit", "dump", "compressor", "ask"); err != nil {
			return err
		}
		measure = f.inRepository
		f.timeoutGiven = flags.Changed("timeout")
	}
	var results benchResults
	err := catchingInterrupts(ctx, func(ctx context.Context) (err error) {
		results, err = measure(ctx, env)
		return err
	})
	switch {
	case err != nil:
		return err
	case f.json:
		return results.WriteJSON(env.stdout)
	}
	return results.WriteText(env.stdout)
}

func (f *benchFlags) onCorpus(ctx context.Context, env environment) (benchResults, error) {
	corpus, err := bench.Generate(f.seed).Select(f.kinds, f.names, f.limit)
	if err != nil {
		return nil, wrongCall(err)
	}
	timeout, err := parseTimeout(f.timeout)
	if err != nil {
		return nil, err
	}
	processes, err := compressor.Parse(f.compressors, timeout)
	if err != nil {
		return nil, wrongCall(err)
	}
	contenders := []bench.Contender{bench.Router(f.lossless)}
	for _, process := range processes {
		if process.Name == contenders[0].Name {
			return nil, wrongCall(fmt.Errorf("%q is the name of our own compressor", process.Name))
		}
		contenders = append(contenders, bench.Contender{Name: process.Name, Compressor: process})
	}
	var model *bench.Model
	if f.ask != "" {
		model = &bench.Model{Command: f.ask, Timeout: timeout}
	}
	if f.dump != "" {
		if err := dump(ctx, corpus, f.dump); err != nil {
			return nil, err
		}
	}
	results, err := bench.Measure(ctx, corpus, contenders, model)
	for _, process := range processes {
		if failure := process.LastFailure(); failure != nil && err == nil && !f.quiet {
			env.warn(fmt.Sprintf("%s failed; the last time, %v", process.Name, failure))
		}
	}
	return results, err
}

func dump(ctx context.Context, corpus bench.Corpus, folder string) error {
	files, err := corpus.Files()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return cannotWrite(folder, err)
	}
	names := slices.Sorted(maps.Keys(files))
	if err := checkDump(folder, names); err != nil {
		return err
	}
	for _, name := range names {
		if err := writeFile(ctx, filepath.Join(folder, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// checkDump refuses to replace what no output may replace. The files of an earlier dump are
// ours, though its index and some of its samples are JSON.
func checkDump(folder string, names []string) error {
	index, _ := readWith(filepath.Join(folder, "index.json"), readStart) // Without an index there was no dump.
	has := topLevelKeys(index)
	holdsDump := has["seed"] && has["digest"] && has["samples"]
	for _, name := range names {
		path := filepath.Join(folder, name)
		if _, isLink := linkTarget(path); holdsDump && !isLink {
			continue
		}
		if err := (outputFile{flag: "dump", path: path}).check(nil); err != nil {
			return err
		}
	}
	return nil
}

func (f *benchFlags) inRepository(ctx context.Context, _ environment) (benchResults, error) {
	if info, err := os.Stat(f.live); err != nil || !info.IsDir() {
		return nil, wrongCall(fmt.Errorf("--live %s is not a folder", f.live))
	}
	opts := bench.LiveOptions{Lossless: f.lossless}
	var added []bench.Case
	var err error
	if f.timeoutGiven {
		if opts.Timeout, err = parseTimeout(f.timeout); err != nil {
			return nil, err
		}
	}
	if f.cases != "" {
		if added, err = readWith(f.cases, bench.ReadCases); err != nil {
			return nil, wrongCall(fmt.Errorf("--cases %w", err))
		}
	}
	return bench.RunLive(ctx, f.live, append(bench.Cases(os.DirFS(f.live)), added...), opts)
}
