package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/sessions/agents"
)

// defineFlags adds the flags of a plain replay. The other commands that replay take some of them.
func (c *replayCall) defineFlags() {
	flags, o := c.flags, &c.options
	flags.Var(&c.by, "by", "group by `KEY`, or by two as in day,model: "+listOf(profile.Keys()))
	c.out.defineFlags(flags)
	flags.StringVar(&c.out.explorePath, "explore", "", "also write the bill's named items to `FILE`, as an interactive page; not for publishing")
	flags.StringVar(&c.out.pprofPath, "pprof", "", "also write those items to `FILE`, for go tool pprof")
	flags.StringArrayVar(&c.models, "model", nil, "price the same requests at model `ID`; repeatable; all for the newest of each family")
	flags.StringArrayVar(&c.pricePaths, "prices", nil, pricesUsage)
	flags.StringVar(&c.since, "since", "", "first `DAY` to count: 2026-12-01, 20261201, 2026-12, today, yesterday, 7d or 5h ago")
	flags.StringVar(&c.until, "until", "", "last `DAY` to count")
	flags.StringVar(&c.timezone, "timezone", "", "`ZONE` of all days, such as Asia/Singapore (default: this machine's)")
	flags.Var(&c.budget, "budget", budgetUsage)
	flags.Var(&c.in.agent, "agent", "only the sessions of one agent: `NAME` is "+agentNames())
	c.in.defineHomeFlags(flags)
	flags.StringArrayVar(&o.Projects, "project", nil, "only sessions started in a folder whose path holds `TEXT`")
	flags.StringArrayVar(&o.Sessions, "session", nil, "only the session whose id starts with `ID`")
	flags.StringArrayVar(&c.in.exclude, "exclude", nil, "leave out files and folders that match `GLOB`")
	flags.IntVar(&o.Limit, "limit", 0, "only the newest `N` sessions; --by session ranks them by cost")
	flags.BoolVar(&o.Lossless, "lossless", false, "compress only in ways that drop no information")
	flags.BoolVar(&o.Names, "names", false, "count the identifiers that the agent went on to use, and those that compression kept")
	flags.StringArrayVar(&c.compressors, "compressor", nil, "replay another compressor, `NAME=COMMAND`, which receives transcript text; repeatable")
	flags.StringVar(&c.timeout, "timeout", "30s", "`TIME` that a compressor has for each answer")
	flags.TextVar(&o.Tokenizer, "tokenizer", o.Tokenizer, "count with the tiktoken encoding `NAME`")
	flags.BoolVar(&o.Unscaled, "unscaled", false, "take one counted token for one billed token")
	flags.BoolVar(&o.BillOnly, "bill-only", false, "usage and prices only: leave tool results untouched")
	flags.AddFlagSet(leverFlags(&c.levers))
	flags.BoolVar(&c.demo, "demo", false, "generated sessions in place of yours")
	flags.BoolVar(&c.noStore, "no-store", false, "neither read nor write the store")
	flags.IntVar(&o.Jobs, "jobs", 0, jobsUsage)
	flags.BoolVar(&c.version, "version", false, "print the version and the date of the prices")
}

const jobsUsage = "use `N` workers (default: one per processor, up to 16)"

// leverFlags returns a flag for each parameter of a lever.
func leverFlags(p *plan.Parameters) *pflag.FlagSet {
	flags := pflag.NewFlagSet("levers", pflag.ContinueOnError)
	flags.SortFlags = false
	usual, windows := plan.Defaults()
	flags.IntVar(&p.Levers.OutputCap, "output-cap", usual.OutputCap, "cap shell output at `TOKENS`")
	flags.IntVar(&p.Levers.StaleAfter, "stale-after", usual.StaleAfter, "a result is stale after `N` requests")
	flags.IntVar(&p.Levers.ClearBatch, "clear-batch", usual.ClearBatch, "clear stale results once they come to `TOKENS`")
	flags.IntSliceVar(&p.Windows, "compact-at", windows, "try compacting at each of these `SIZES`")
	flags.IntVar(&p.Levers.SummaryTokens, "summary-tokens", usual.SummaryTokens, "a compaction's summary has `TOKENS`")
	flags.IntVar(&p.Levers.Pings, "pings", usual.Pings, "keep the cache alive with up to `N` pings a gap")
	return flags
}

func leverFlagNames() (names []string) {
	leverFlags(new(plan.Parameters)).VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

// takeOnly has the command refuse the flags of a plain replay, but for the named ones and
// those that every replay takes. Call it before the command defines flags of its own.
func (c *replayCall) takeOnly(names ...string) {
	taken := slices.Concat(names, sessionFlags(), []string{"prices", "tokenizer", "budget", "caveats", "no-store", "no-color", "jobs", "quiet"})
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if !slices.Contains(taken, flag.Name) {
			c.doNotTake(flag.Name)
		}
	})
}

// doNotTake has the command refuse some flags.
func (c *replayCall) doNotTake(names ...string) {
	for _, name := range names {
		c.flags.Lookup(name).Hidden = true
		c.refused = append(c.refused, name)
	}
}

// reword says in the command's help what a shared flag does there.
func (c *replayCall) reword(name, usage string) { c.flags.Lookup(name).Usage = usage }

// parse reads and checks the arguments, and completes the options from them.
func (c *replayCall) parse(args []string) error {
	if err := parse(c.flags, args); err != nil {
		return err
	}
	if err := refuse(c.flags, c.name, c.refused...); err != nil {
		return err
	}
	if c.version {
		return printVersion(c.env)
	}
	c.in.paths = c.flags.Args()[min(c.operands, c.flags.NArg()):]
	if err := cmp.Or(c.out.resolve(c.flags), c.checkTogether()); err != nil {
		return err
	}
	c.useSettings()
	return c.resolve()
}

// checkTogether refuses flags that contradict each other.
func (c *replayCall) checkTogether() error {
	const mostWindows = 50
	o, windows := &c.options, c.levers.Windows
	isLevers := c.name == "levers"
	if isLevers && c.flags.Changed("by") {
		return refuse(c.flags, c.name, "by")
	}
	if err := mistypedCommand(c.in.paths, c.name != ""); err != nil {
		return err
	}
	if c.name == "" && len(o.Sessions) > 0 && !c.by.isSet {
		c.by = groupingFlag{first: profile.BySession, isSet: true}
	}
	switch {
	case len(windows) == 0 || len(windows) > mostWindows || slices.ContainsFunc(windows, outOfRange):
		return wrongCall("--compact-at takes up to %d sizes, each from 1 to a billion", mostWindows)
	case slices.Contains(c.in.givenPaths(), ""):
		return wrongCall("a path is empty")
	case c.out.csv && len(c.models) > 0 && (c.by.isSet || isLevers) && c.out.summaryPath+c.out.htmlPath == "":
		return wrongCall("CSV holds one table: give --model or the other view, or use --json")
	case c.demo && c.in.explicit():
		return wrongCall("--demo replays its own sessions: give it no path")
	case o.BillOnly && (o.Names || len(c.compressors) > 0 || isLevers || c.by.isSet && c.by.needsResults()):
		return wrongCall("--bill-only leaves tool results untouched, " +
			"and levers, --names, --compressor and --by category, tool, mcp, command or file need them")
	}
	return c.by.check()
}

// resolve turns the flags that name compressors, dates, prices and models into options.
func (c *replayCall) resolve() (err error) {
	o := &c.options
	o.Agent = agents.ID(c.in.agent)
	if c.processes, err = parseCompressors(c.compressors, c.timeout); err != nil {
		return err
	}
	for _, process := range c.processes {
		o.Compressors = append(o.Compressors, process)
	}
	if c.demo {
		// The demo's clock stands still, so that "yesterday" and the current window have sessions.
		c.env.now = demo.TourNow().In(c.env.now.Location())
	}
	if c.zone, err = loadZone(c.timezone, c.env.now); err != nil {
		return err
	}
	if o.Since, o.Until, err = dateRange(c.since, c.until, c.now()); err != nil {
		return err
	}
	if o.Prices, err = loadPrices(c.pricePaths); err != nil {
		return err
	}
	o.WhatIf, err = whatIfModels(o.Prices, c.models)
	return err
}

// checkItemsFor refuses the flags under which the bill cannot be split into the items that a
// command or a flag asks for.
func (c *replayCall) checkItemsFor(asker string) error {
	switch {
	case c.options.BillOnly:
		return wrongCall("--bill-only does not go with %s: it leaves tool results untouched, and the items need their sizes", asker)
	case c.options.Unscaled:
		return wrongCall("--unscaled does not go with %s: the items share out the bill, so they need its billed tokens", asker)
	}
	return nil
}

// groupingFlag is the value of --by: one key, or two with a comma between them.
type groupingFlag struct {
	first  profile.Key
	second *profile.Key
	text   string
	isSet  bool
}

func (g *groupingFlag) String() string { return g.text }

func (g *groupingFlag) Type() string { return "keys" }

func (g *groupingFlag) Set(text string) error {
	*g = groupingFlag{text: text, isSet: true}
	first, second, isPair := strings.Cut(text, ",")
	if strings.Contains(second, ",") {
		return errors.New("give one key or two")
	}
	if err := g.first.UnmarshalText([]byte(strings.TrimSpace(first))); err != nil || !isPair {
		return err
	}
	g.second = new(profile.Key)
	return g.second.UnmarshalText([]byte(strings.TrimSpace(second)))
}

// check refuses a pair of keys that has no meaning.
func (g *groupingFlag) check() error {
	if g.second == nil {
		return nil
	}
	if err := profile.CheckPair(g.first, *g.second); err != nil {
		return usageError{err}
	}
	return nil
}

func (g *groupingFlag) needsResults() bool {
	return g.first.ResultsOnly() || g.second != nil && g.second.ResultsOnly()
}

// listOf writes two or more keys as in a sentence.
func listOf(keys []profile.Key) string {
	var names []string
	for _, key := range keys {
		names = append(names, key.String())
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
