package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/plan"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

const mergeHelp = `Usage: session-replay merge [flags] PATH...
       session-replay merge --diff BEFORE AFTER

Adds up summaries that --summary-json wrote, from many machines or months, and
reports on them. A PATH is a file, a folder or a glob. Identical summaries count
once, and others that share requests are refused. For dates, or for sessions
that may overlap, use export instead.

Examples:
  session-replay merge --demo --by input
  session-replay merge team/ --by input
  session-replay merge team/ --html team.html
  session-replay merge 2026-*.json --summary-json 2026.json
  session-replay merge --diff november.json december.json
`

// mergeCall is one call of merge.
type mergeCall struct {
	env                environment
	out                output
	by                 mergeGrouping
	budget             budgetFlag
	diff, levers, demo bool
}

// mergeGrouping is the value of merge's --by, which also takes "input".
type mergeGrouping struct {
	groupingFlag
	isByInput bool
}

const mergeKeys = "input, agent, model or category"

func (g *mergeGrouping) Set(text string) error {
	*g = mergeGrouping{isByInput: strings.TrimSpace(text) == "input"}
	if !g.isByInput && g.groupingFlag.Set(text) != nil {
		return errors.New("use one of " + mergeKeys)
	}
	return nil
}

func (c *mergeCall) defineFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.diff, "diff", false, "compare two summaries or folders: the change in the bill, and what moved")
	flags.BoolVar(&c.levers, "levers", false, "rank every lever")
	flags.BoolVar(&c.demo, "demo", false, "summaries of generated sessions in place of yours")
	flags.Var(&c.by, "by", "group by `KEY`: "+mergeKeys)
	c.out.defineFlags(flags)
	flags.StringVar(&c.out.explorePath, "explore", "", "also write the table of inputs to `FILE`, as an interactive page; not for publishing")
	flags.Var(&c.budget, "budget", budgetUsage)
}

func mergeCommand(ctx context.Context, args []string, env environment) error {
	c := mergeCall{env: env}
	flags := newFlags(env, mergeHelp)
	c.defineFlags(flags)
	if err := parse(flags, args); err != nil {
		return err
	}
	paths := flags.Args()
	if c.diff && len(paths) != 2 {
		paths = expandGlobs(paths)
	}
	switch {
	case c.demo && len(paths) > 0:
		return wrongCall("--demo merges its own summaries: give it no path")
	case !c.demo && c.diff && len(paths) != 2:
		return wrongCall("--diff compares two summaries: before, and after")
	case !c.demo && len(paths) == 0:
		return wrongCall("merge needs summaries; --summary-json FILE writes one")
	case !c.by.first.InSummary() || c.by.second != nil:
		return wrongCall("a summary has no dates, names or pairs of keys: --by %v needs the transcripts", &c.by)
	case c.diff:
		if err := refuse(flags, "--diff", "levers", "by", "html", "summary-json", "explore", "budget"); err != nil {
			return err
		}
	}
	var besideLevers error
	if c.levers {
		besideLevers = refuse(flags, "levers", "by")
	}
	if err := cmp.Or(c.out.resolve(flags), besideLevers, c.out.check(paths)); err != nil {
		return err
	}
	if c.diff {
		return c.compare(ctx, paths)
	}
	set, sum, err := c.addUp(ctx, paths)
	if err != nil {
		return err
	}
	document, err := c.report(set.inputs, sum)
	if err != nil {
		return err
	}
	if err := c.out.write(ctx, env, contents{report: document, summary: sum, inputs: set.inputs}); err != nil {
		return err
	}
	return c.checkBudget(set, sum)
}

// addUp reads and merges the summaries that some paths stand for, or those of the demo.
func (c *mergeCall) addUp(ctx context.Context, paths []string) (set *summarySet, sum summary.Summary, err error) {
	if c.demo {
		set, err = demoSummaries(ctx)
	} else {
		set, err = findSummaries(paths)
	}
	if err != nil {
		return nil, sum, err
	}
	err = set.read()
	c.env.warn(firstFew(set.leftOut)...) // --quiet does not hide that a file which was asked for is left out.
	if err := cmp.Or(err, checkTokenizers(set.inputs)); err != nil {
		return nil, sum, err
	}
	if len(set.inputs) == 0 {
		return nil, sum, fmt.Errorf("no summary in %s; --summary-json FILE writes one", oneLine(strings.Join(firstFew(paths), ", ")))
	}
	var read []string
	for _, input := range set.inputs {
		read = append(read, input.Name)
	}
	if err := c.out.check(read); err != nil {
		return nil, sum, err
	}

	inputs, repeats := withoutRepeats(set.inputs)
	set.inputs = inputs
	var summaries []summary.Summary
	for _, input := range inputs {
		summaries = append(summaries, input.Summary)
	}
	sum, notes, err := summary.Merge(summaries...)
	if overlap, found := errors.AsType[summary.Overlap](err); found {
		return nil, sum, explainOverlap(overlap, inputs)
	}
	sum.Omitted.UnreadSummaries += int64(len(set.unread))
	c.out.warn(c.env, slices.Concat(firstFew(set.warnings), firstFew(repeats), uncheckedWarnings(inputs, sum), notes)...)
	return set, sum, err
}

// explainOverlap names the summaries that overlap, and the way out.
func explainOverlap(overlap summary.Overlap, inputs []report.Input) error {
	first := inputs[overlap.Summary]
	var others []string
	for _, other := range overlap.Others {
		others = append(others, oneLine(inputs[other].Name))
	}
	if len(others) > 1 {
		return fmt.Errorf("%s is the sum of %s, so they overlap and would count twice.\nMerge either the sum or its parts",
			oneLine(first.Name), strings.Join(firstFew(others), ", "))
	}
	wayOut := "Leave one out, or make both again in one --timezone, with a --since and an --until that do not overlap"
	if first.Summary.Merged > 1 || inputs[overlap.Others[0]].Summary.Merged > 1 {
		wayOut = "Merge either a sum or its parts: leave one out, or merge the summaries that the sum was made from"
	}
	return fmt.Errorf("%s and %s overlap: they share requests, which would count twice.\n%s", oneLine(first.Name), others[0], wayOut)
}

// uncheckedWarnings names the inputs that the report can only count.
func uncheckedWarnings(inputs []report.Input, sum summary.Summary) []string {
	var names []string
	for _, input := range inputs {
		if input.Summary.LacksFingerprints() {
			names = append(names, oneLine(input.Name))
		}
	}
	if len(names) == 0 || sum.Caveats.OverlapUnchecked == 0 {
		return nil
	}
	return []string{"overlap could not be checked for " + strings.Join(firstFew(names), ", ") +
		": fingerprints are missing from an older release's summary, under --no-cost, and from a very large sum"}
}

// report returns the report that the flags ask for.
func (c *mergeCall) report(inputs []report.Input, sum summary.Summary) (report.Document, error) {
	switch {
	case c.levers:
		return report.Levers(sum, c.out.shown), nil
	case c.by.isByInput:
		return report.Inputs(sum, inputs, c.out.shown), nil
	case c.by.first == profile.ByAgent:
		return report.Agents(sum, c.out.shown), nil
	}
	view, hasView := profile.ViewOfSummary(sum, c.by.first)
	if !hasView && c.by.isSet {
		return report.Document{}, fmt.Errorf("--by %v needs tool results, and not every summary has them (--bill-only)", c.by.first)
	}
	if !hasView {
		view, _ = profile.ViewOfSummary(sum, profile.ByModel)
	}
	return c.out.viewOrOverview(sum, view, nil, c.by.groupingFlag), nil
}

// checkBudget returns an error unless the sum is known to be within the budget, or there is none.
func (c *mergeCall) checkBudget(set *summarySet, sum summary.Summary) error {
	var bill summary.Dollars
	var gaps []string
	for _, input := range set.inputs {
		if input.Summary.Costs == summary.InDollars {
			bill += input.Summary.Bill.Total
		} else {
			gaps = append(gaps, oneLine(input.Name)+", which was made with --no-cost")
		}
	}
	for _, path := range set.unread {
		gaps = append(gaps, oneLine(path)+", which cannot be read")
		sum.Omitted.UnreadSummaries--
	}
	gaps = withGap(gaps, sum.UnpricedRequests, "requests with no price")
	// An overlap can only raise the sum, so a budget that holds is safe without the check for one.
	err := c.budget.check(sum, bill, gaps, c.out.shown)
	if errors.Is(err, errOverBudget) && sum.Caveats.OverlapUnchecked > 0 {
		return fmt.Errorf("%w; overlap could not be checked, so the sum may be too high", err)
	}
	return err
}

// sides returns the sums of two files, folders or globs, or two periods of the demo.
func (c *mergeCall) sides(ctx context.Context, paths []string) (before, after summary.Summary, err error) {
	if c.demo {
		return demoPeriods(ctx)
	}
	beforeSet, before, err := c.addUp(ctx, paths[:1])
	if err != nil {
		return before, after, err
	}
	afterSet, after, err := c.addUp(ctx, paths[1:])
	if err != nil {
		return before, after, err
	}
	return before, after, checkTokenizers(slices.Concat(beforeSet.inputs, afterSet.inputs))
}

// compare writes the comparison of the two sides.
func (c *mergeCall) compare(ctx context.Context, paths []string) error {
	before, after, err := c.sides(ctx, paths)
	if err != nil {
		return err
	}
	if c.out.json || c.out.csv {
		c.out.warn(c.env, report.DiffNotes(before, after, c.out.shown)...)
	}
	return c.out.print(c.env, report.Diff(before, after, c.out.shown))
}

// demoSummaries stands for a team, with a summary for each project of the demo.
func demoSummaries(ctx context.Context) (*summarySet, error) {
	set := new(summarySet)
	files := demo.Tour()
	for _, project := range demo.TourProjects() {
		summary, err := syntheticSummary(ctx, files, replay.Options{Projects: []string{project}})
		if err != nil {
			return nil, err
		}
		set.inputs = append(set.inputs, report.Input{Name: project + ".json", Summary: summary})
	}
	return set, nil
}

// demoPeriods returns summaries of the demo before its change of settings, and from then on.
func demoPeriods(ctx context.Context) (before, after summary.Summary, err error) {
	files := demo.Tour()
	before, err = syntheticSummary(ctx, files, replay.Options{Until: demo.TourChanged()})
	if err != nil {
		return before, after, err
	}
	after, err = syntheticSummary(ctx, files, replay.Options{Since: demo.TourChanged()})
	return before, after, err
}

func syntheticSummary(ctx context.Context, files []sessions.Source, opts replay.Options) (summary.Summary, error) {
	l, err := replay.Run(ctx, files, opts)
	if err != nil {
		return summary.Summary{}, err
	}
	s := profile.Summarize(l, plan.Savings(l, plan.Parameters{}), nil)
	s.Synthetic = true
	return s, nil
}
