package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
)

const mergeHelp = `Usage: session-replay merge [flags] PATH...
       session-replay merge --diff BEFORE AFTER

Adds up summaries that --summary-json wrote, from many machines or months, and
reports on them. A PATH is a file, a folder or a glob. Identical summaries count
once, and others that share requests are refused.

Examples:
  session-replay merge --demo --by input
  session-replay merge team/ --by input
  session-replay merge team/ --html team.html
  session-replay merge 2026-*.json --summary-json 2026.json
  session-replay merge --diff november.json december.json
`

// mergeFlags is the flags of merge.
type mergeFlags struct {
	output
	diff, byInput, demo bool
	budget              budgetFlag
}

// mergeGrouping is the value of merge's --by, which also takes "input".
type mergeGrouping struct {
	*groupingFlag
	byInput *bool
}

const mergeKeys = "input, agent, model or category"

func (g mergeGrouping) Set(text string) error {
	*g.byInput = strings.TrimSpace(text) == "input"
	if *g.byInput {
		*g.groupingFlag = groupingFlag{text: text}
		return nil
	}
	if g.groupingFlag.Set(text) != nil {
		return errors.New("use one of " + mergeKeys)
	}
	return nil
}

func (f *mergeFlags) define(flags *pflag.FlagSet) {
	flags.BoolVar(&f.diff, "diff", false, "compare two summaries or folders: the change in the bill, and what moved")
	flags.BoolVar(&f.levers, "levers", false, "rank every lever")
	flags.BoolVar(&f.demo, "demo", false, "summaries of generated sessions in place of yours")
	f.output.define(flags, slices.DeleteFunc(profile.Keys(), func(key profile.Key) bool { return !key.InSummary() }))
	by := flags.Lookup("by")
	by.Value = mergeGrouping{groupingFlag: &f.by, byInput: &f.byInput}
	by.Usage = "group by `KEY`: " + mergeKeys
	flags.StringVar(&f.explorePath, "explore", "", "also write the table of inputs to `FILE`, as an interactive page; not for publishing")
	flags.Var(&f.budget, "budget", "exit with status 3 if the bill is over `USD`, and with 1 if that cannot be checked")
}

func mergeCommand(ctx context.Context, args []string, env environment) error {
	var f mergeFlags
	flags := newFlags(env, mergeHelp)
	f.define(flags)
	if err := parse(flags, args); err != nil {
		return err
	}
	paths := flags.Args()
	if f.diff && len(paths) != 2 {
		paths = expandGlobs(paths)
	}
	switch {
	case f.demo && len(paths) > 0:
		return wrongCall(errors.New("--demo merges its own summaries: give it no path"))
	case !f.demo && f.diff && len(paths) != 2:
		return wrongCall(errors.New("--diff compares two summaries: before, and after"))
	case !f.demo && len(paths) == 0:
		return wrongCall(errors.New("merge needs summaries; --summary-json FILE writes one"))
	case !f.by.first.InSummary() || f.by.second != nil:
		return wrongCall(fmt.Errorf("a summary has no dates, names or pairs of keys: --by %v needs the transcripts", &f.by))
	case f.diff:
		if err := refuse(flags, "--diff", "levers", "by", "html", "summary-json", "explore", "budget"); err != nil {
			return err
		}
	}
	if err := cmp.Or(f.resolve(flags), f.check(paths)); err != nil {
		return err
	}
	if f.diff {
		return f.compare(ctx, env, paths)
	}
	set, sum, err := f.addUp(ctx, env, paths)
	if err != nil {
		return err
	}
	if err := f.report(ctx, env, set.inputs, sum); err != nil {
		return err
	}
	return f.checkBudget(set, sum)
}

// addUp reads and merges the summaries that some paths stand for, or those of the demo.
func (f *mergeFlags) addUp(ctx context.Context, env environment, paths []string) (set *summarySet, sum summary.Summary, err error) {
	if f.demo {
		set, err = demoSummaries(ctx)
	} else {
		set, err = findSummaries(paths)
	}
	if err != nil {
		return nil, sum, err
	}
	err = set.read()
	for _, message := range firstFew(set.leftOut) {
		env.warn(message) // --quiet does not hide that a file which was asked for is left out.
	}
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
	if err := f.check(read); err != nil {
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
	f.warn(env, slices.Concat(firstFew(set.warnings), firstFew(repeats), uncheckedWarnings(inputs, sum), notes))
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
	wayOut := "Leave one out, or export both again in one --timezone, with a --since and an --until that do not overlap"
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

func (f *mergeFlags) report(ctx context.Context, env environment, inputs []report.Input, sum summary.Summary) error {
	view, hasView := profile.ViewOfSummary(sum, f.by.first)
	byAgent := f.by.first == profile.ByAgent
	if !hasView && f.grouped && !f.byInput && !byAgent {
		return fmt.Errorf("--by %v needs tool results, and not every summary has them (--bill-only)", f.by.first)
	}
	if !hasView {
		view, _ = profile.ViewOfSummary(sum, profile.ByModel)
	}
	team := func(r report.Report) report.Team { return report.Team{Report: r, Inputs: inputs, HideCost: f.noCost} }
	f.explore = func(r report.Report, w io.Writer) error { return team(r).Explorer(w) }
	if f.byInput || byAgent {
		f.variant = &replayVariant{chooseReport: func(_ *output, r report.Report) func(io.Writer) error {
			t := team(r)
			if f.byInput {
				return f.inFormat(t.InputsText, t.InputsCSV, t.InputsJSON)
			}
			return f.inFormat(t.AgentsText, t.AgentsCSV, t.AgentsJSON)
		}}
	}
	return f.write(ctx, env, report.Report{Summary: sum, View: view})
}

func (f *mergeFlags) inFormat(text, csv, json func(io.Writer) error) func(io.Writer) error {
	switch {
	case f.json:
		return json
	case f.csv:
		return csv
	}
	return text
}

// checkBudget returns an error unless the sum is known to be within the budget, or there is none.
func (f *mergeFlags) checkBudget(set *summarySet, sum summary.Summary) error {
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
	err := f.budget.check(bill, append(gaps, gapsInBill(sum, f.noCost)...), f.noCost)
	if errors.Is(err, errOverBudget) && sum.Caveats.OverlapUnchecked > 0 {
		return fmt.Errorf("%w; overlap could not be checked, so the sum may be too high", err)
	}
	return err
}

// sides returns the sums of two files, folders or globs, or two periods of the demo.
func (f *mergeFlags) sides(ctx context.Context, env environment, paths []string) (before, after summary.Summary, err error) {
	if f.demo {
		return demoPeriods(ctx)
	}
	beforeSet, before, err := f.addUp(ctx, env, paths[:1])
	if err != nil {
		return before, after, err
	}
	afterSet, after, err := f.addUp(ctx, env, paths[1:])
	if err != nil {
		return before, after, err
	}
	return before, after, checkTokenizers(slices.Concat(beforeSet.inputs, afterSet.inputs))
}

// compare writes the comparison of the two sides.
func (f *mergeFlags) compare(ctx context.Context, env environment, paths []string) error {
	before, after, err := f.sides(ctx, env, paths)
	if err != nil {
		return err
	}
	if f.noCost {
		before = before.WithoutCost()
		after = after.WithoutCost()
	}
	diff := report.OldDiff{Before: before, After: after, Style: f.style(env)}
	if f.json || f.csv {
		f.warn(env, diff.Notes())
	}
	return f.inFormat(diff.Text, diff.CSV, diff.JSON)(env.stdout)
}
