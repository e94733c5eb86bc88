package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"session-replay/replay"
	"session-replay/replay/compressor"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// replayCall is one call of a command that replays transcripts. The command takes it through
// four steps: parse, run, summarize and write. Between them it does what is its own.
type replayCall struct {
	// name is the command's, and empty for a plain replay.
	name  string
	env   environment
	flags *pflag.FlagSet
	// refused lists the flags of a plain replay that the command does not take.
	refused []string
	// operands is how many of the command's own arguments come before the paths.
	operands int

	in      inputs
	out     output
	by      groupingFlag
	budget  budgetFlag
	options replay.Options
	levers  plan.Parameters

	// These flags are kept as they were typed, until parse resolves them.
	since, until, timezone, timeout string
	pricePaths, models, compressors []string
	demo, noStore, version          bool

	zone      *time.Location
	processes []*compressor.Process
	// looked lists where run has looked for transcripts.
	looked []string
}

// newReplayCall returns a call that has every flag of a plain replay.
func newReplayCall(env environment, name, help string) *replayCall {
	c := &replayCall{name: name, env: env, flags: newFlags(env, help)}
	c.defineFlags()
	return c
}

// now returns the time in the zone of the report.
func (c *replayCall) now() time.Time { return c.env.now.In(c.zone) }

// run finds the transcripts and replays them. Before that work it refuses an output that
// could not be written.
func (c *replayCall) run(ctx context.Context) (r replay.Result, err error) {
	if err := c.checkItemFiles(); err != nil {
		return r, err
	}
	sources, err := c.findSources()
	if err != nil {
		return r, err
	}
	read := slices.Clone(c.pricePaths)
	for _, source := range sources {
		read = append(read, source.Info().Path)
	}
	if err := c.out.check(read); err != nil {
		return r, err
	}
	return reading(ctx, c, sources, func(ctx context.Context) (replay.Result, error) {
		l, err := replay.Run(ctx, sources, c.options)
		return replay.Result{Ledger: l}, err
	})
}

// findSources returns the transcripts and exports to read, and completes the options for them.
func (c *replayCall) findSources() (sources []sessions.Source, err error) {
	if c.demo {
		sources = demo.Tour()
	} else {
		var searched []string
		c.looked, searched = c.in.roots(c.env)
		c.useStore(c.looked)
		if sources, err = agents.Discover(searched, c.in.exclude); err != nil {
			return nil, usageError{err}
		}
	}
	if kept := c.options.Store; kept != nil && !kept.IsEmpty() && c.options.StoreScope.Fills {
		paceForStore(sources)
	}
	c.options.Describe = func(all []*sessions.SourceInfo) {
		c.in.setAccounts(c.env, all)
		setInputs(c.looked, all)
	}
	return sources, nil
}

// reading runs work that reads some sources, under a progress bar. An interrupt leaves no
// compressor and no bar behind.
func reading[T any](ctx context.Context, c *replayCall, sources []sessions.Source, work func(context.Context) (T, error)) (T, error) {
	return catchingInterrupts(ctx, func(ctx context.Context) (T, error) {
		if !c.out.quiet && c.env.isTerminal(c.env.stderr) {
			var end func()
			c.options.Progress, end = showProgress(ctx, c.env.stderr, sources)
			defer end()
		}
		return work(ctx)
	})
}

// checkItemFiles refuses --explore and --pprof where they cannot work.
func (c *replayCall) checkItemFiles() error {
	for _, flag := range []string{"explore", "pprof"} {
		if err := c.checkItemsFor("--" + flag); err != nil && c.flags.Changed(flag) {
			return err
		}
	}
	if c.out.pprofPath == "-" && c.env.isTerminal(c.env.stdout) {
		return wrongCall("--pprof writes binary data: give it a file or a pipe")
	}
	return nil
}

// savings returns the steps of the plan. The levers take longer, so they are only added if
// the command's report shows them, or another output does.
func (c *replayCall) savings(r replay.Result, reportShowsLevers bool) profile.Savings {
	switch {
	case r.Ledger.BillOnly:
		return profile.Savings{}
	case reportShowsLevers || c.out.needsLevers():
		return plan.Savings(r.Ledger, c.levers)
	}
	return plan.New(r.Ledger, c.levers).Steps()
}

// summarize returns the summary of a replay, and warns of what it lacks. It fails if there
// was nothing to replay. After it, the options of the report are complete.
func (c *replayCall) summarize(r replay.Result, savings profile.Savings) (summary.Summary, error) {
	l := r.Ledger
	s := profile.Summarize(l, savings, c.zone)
	s.Synthetic = c.demo
	s.Omitted.EmptyFiles = int64(len(c.emptyFiles(r)))
	s.Coverage.Filters.Exclude = len(c.in.exclude) > 0 && !c.demo
	c.out.shown.Latency = l.Latency
	c.out.shown.MissingPaths = c.in.missingPaths(l.Files.Faults)
	c.out.shown.PathsGiven = c.in.explicit()

	// If nothing was read, the warnings may say why.
	if !c.out.quiet || l.Files.Transcripts == 0 {
		c.env.warn(c.warnings(r, s)...)
	}
	if l.Files.Transcripts == 0 && s.Omitted.RequestsWithoutText > 0 {
		return s, errors.New("these sessions are only in the store, which has no text for --tokenizer, --lossless, --names or --compressor")
	}
	return s, c.checkFound(l.Files.Transcripts, l.Matched)
}

// checkFound fails if no transcript was read, or if no session matched the filters.
func (c *replayCall) checkFound(transcripts, matched int) error {
	switch projects := c.options.Projects; {
	case transcripts == 0:
		return c.in.nothingFound(c.looked)
	case matched == 0 && len(c.options.Sessions) > 0:
		return errors.New("no session here has such an id; --by session lists them")
	case matched == 0 && len(projects) > 0:
		return fmt.Errorf("no session was started in a folder whose path holds %q", strings.Join(projects, `" or "`))
	}
	return nil
}

// view returns the replay in the groups of --by.
func (c *replayCall) view(r replay.Result, s summary.Summary) profile.View {
	return profile.NewView(r.Ledger, s, profile.ViewInput{By: c.by.first, ThenBy: c.by.second, Zone: c.zone, Now: c.env.now})
}

// sessionItems returns the items for the report of a chosen session, and nil for any other.
func (c *replayCall) sessionItems(r replay.Result) *profile.Profile {
	if len(c.options.Sessions) == 0 || c.by.first != profile.BySession || c.by.second != nil || c.checkItemsFor("") != nil {
		return nil
	}
	return c.items(r)
}

func (c *replayCall) items(r replay.Result) *profile.Profile {
	return profile.Itemize(r.Ledger, c.zone)
}

// write writes the files and the report, and then checks the budget.
func (c *replayCall) write(ctx context.Context, r replay.Result, all contents) error {
	if all.items == nil && c.out.explorePath+c.out.pprofPath != "" {
		all.items = c.items(r)
	}
	if c.out.explorePath != "" {
		all.exploration = c.exploration(r, all.items)
	}
	if err := c.out.write(ctx, c.env, all); err != nil && !isClosedPipe(err) {
		return err
	}
	return c.checkBudget(r, all.summary)
}

// runAndSummarize is for a command whose summary has no savings.
func (c *replayCall) runAndSummarize(ctx context.Context) (replay.Result, summary.Summary, error) {
	r, err := c.run(ctx)
	if err != nil {
		return r, summary.Summary{}, err
	}
	s, err := c.summarize(r, profile.Savings{})
	return r, s, err
}

// parseAndRun is for a command that has nothing to check between the two.
func (c *replayCall) parseAndRun(ctx context.Context, args []string) (replay.Result, error) {
	if err := c.parse(args); err != nil {
		return replay.Result{}, err
	}
	return c.run(ctx)
}
