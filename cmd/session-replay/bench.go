package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"session-replay/replay/bench"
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

// benchCall is one call of bench.
type benchCall struct {
	env                                 environment
	seed                                uint64
	kinds, names, compressors           []string
	limit                               int
	dump, live, cases, ask, timeout     string
	lossless, json, quiet, timeoutGiven bool
}

func (c *benchCall) defineFlags(flags *pflag.FlagSet) {
	flags.Uint64Var(&c.seed, "seed", bench.DefaultSeed, "generate the corpus from the seed `N`")
	flags.StringSliceVar(&c.kinds, "kind", nil, "only samples of these `KINDS` or groups, such as git or scenario")
	flags.StringSliceVar(&c.names, "case", nil, "only samples whose name holds one of these `TEXTS`")
	flags.IntVar(&c.limit, "limit", 0, "only the first `N` samples")
	flags.StringVar(&c.dump, "dump", "", "also write each sample to a file in `DIR`")
	flags.StringArrayVar(&c.compressors, "compressor", nil, "measure another compressor too, `NAME=COMMAND`; repeatable")
	flags.StringVar(&c.ask, "ask", "", "put each sample's question to `COMMAND`, which reads a prompt and prints an answer")
	flags.StringVar(&c.live, "live", "", "run commands in the repository `DIR`")
	flags.StringVar(&c.cases, "cases", "", "add the live cases of `FILE`")
	flags.StringVar(&c.timeout, "timeout", "30s", "`TIME` for each answer; with --live, for each command, and 5s by default")
	flags.BoolVar(&c.lossless, "lossless", false, "only rewrites that drop no information")
	flags.BoolVar(&c.json, "json", false, "print the results as JSON")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "no warnings")
}

// benchResults is what either kind of run gives.
type benchResults interface {
	WriteText(io.Writer) error
	WriteJSON(io.Writer) error
}

func benchCommand(ctx context.Context, args []string, env environment) error {
	c := benchCall{env: env}
	flags := newFlags(env, benchHelp)
	c.defineFlags(flags)
	if err := parse(flags, args); err != nil {
		return err
	}
	measure := c.onCorpus
	switch {
	case flags.NArg() > 0:
		return wrongCall("bench takes no path; --live DIR measures in a repository")
	case c.live == "" && c.cases != "":
		return wrongCall("--cases adds to a live run: give --live DIR too")
	case c.live != "":
		if err := refuse(flags, "--live", "seed", "kind", "case", "limit", "dump", "compressor", "ask"); err != nil {
			return err
		}
		measure = c.inRepository
		c.timeoutGiven = flags.Changed("timeout")
	}
	results, err := catchingInterrupts(ctx, measure)
	switch {
	case err != nil:
		return err
	case c.json:
		return results.WriteJSON(env.stdout)
	}
	return results.WriteText(env.stdout)
}

func (c *benchCall) onCorpus(ctx context.Context) (benchResults, error) {
	corpus, err := bench.Generate(c.seed).Select(c.kinds, c.names, c.limit)
	if err != nil {
		return nil, usageError{err}
	}
	processes, err := parseCompressors(c.compressors, c.timeout)
	if err != nil {
		return nil, err
	}
	contenders := []bench.Contender{bench.Router(c.lossless)}
	for _, process := range processes {
		if process.Name == contenders[0].Name {
			return nil, wrongCall("%q is the name of our own compressor", process.Name)
		}
		contenders = append(contenders, bench.Contender{Name: process.Name, Compressor: process})
	}
	var model *bench.Model
	if c.ask != "" {
		timeout, _ := parseTimeout(c.timeout) // It has been checked with the compressors.
		model = &bench.Model{Command: c.ask, Timeout: timeout}
	}
	if c.dump != "" {
		if err := dump(ctx, corpus, c.dump); err != nil {
			return nil, err
		}
	}
	results, err := bench.Measure(ctx, corpus, contenders, model)
	for _, process := range processes {
		if failure := process.LastFailure(); failure != nil && err == nil && !c.quiet {
			c.env.warn(fmt.Sprintf("%s failed; the last time, %v", process.Name, failure))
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

func (c *benchCall) inRepository(ctx context.Context) (benchResults, error) {
	if info, err := os.Stat(c.live); err != nil || !info.IsDir() {
		return nil, wrongCall("--live %s is not a folder", c.live)
	}
	opts := bench.LiveOptions{Lossless: c.lossless}
	var added []bench.Case
	var err error
	if c.timeoutGiven {
		if opts.Timeout, err = parseTimeout(c.timeout); err != nil {
			return nil, err
		}
	}
	if c.cases != "" {
		if added, err = readWith(c.cases, bench.ReadCases); err != nil {
			return nil, wrongCall("--cases %w", err)
		}
	}
	return bench.RunLive(ctx, c.live, append(bench.Cases(os.DirFS(c.live)), added...), opts)
}
