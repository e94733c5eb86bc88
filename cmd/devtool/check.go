package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"session-replay/replay/bench"
	"session-replay/replay/summary"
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
		failures = append(failures, checkSamples(earlier, run)...)
	}
	found, err := j.checkTranscripts(ctx)
	if err != nil {
		return err
	}
	failures = append(failures, found...)
	pages, err := j.render()
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		if text, _ := j.text(name); text != pages[name] {
			failures = append(failures, name+" differs from the committed results; devtool render redraws it")
		}
	}
	if len(failures) > 0 {
		return errors.Join(errors.New(strings.Join(failures, "\n")), err)
	}
	if err == nil {
		j.say("All gates hold, on the corpus %s", now.Digest)
	}
	return err
}

// runOf returns a compressor's run. Where there is none, its digest is that of no corpus.
func runOf(results bench.Results, compressor string) (bench.Run, bool) {
	i := slices.IndexFunc(results.Runs, func(r bench.Run) bool { return r.Compressor == compressor })
	if i < 0 || len(results.Runs[i].Totals) == 0 {
		return bench.Run{Digest: "none"}, false
	}
	return results.Runs[i], true
}

// checkSamples holds a run to its committed one. Its bills have to be today's.
func checkSamples(committed, now bench.Run) []string {
	failures := bench.Regressions(committed, now)
	if len(failures) > 0 {
		return failures
	}
	was := committed.All()
	is := now.All()
	a := committed.Bills
	b := now.Bills
	switch {
	case is.FactsKept < is.Facts:
		return []string{now.Compressor + ": not every fact is kept"}
	case was.Samples != is.Samples || was.Tokens != is.Tokens || was.Facts != is.Facts || was.FactsKept != is.Facts,
		differ(a.CachedOriginal, b.CachedOriginal, a.UncachedOriginal, b.UncachedOriginal),
		was.TokensAfter == is.TokensAfter &&
			differ(a.CachedCompressed, b.CachedCompressed, a.UncachedCompressed, b.UncachedCompressed):
		return []string{benchFile + stale}
	}
	return nil
}

const stale = " has figures that a run does not give today; measure again"

// differ compares amounts in pairs, to a hundredth of a cent.
func differ(pairs ...summary.Dollars) bool {
	for pair := range slices.Chunk(pairs, 2) {
		if math.Abs(float64(pair[0]-pair[1])) > 1e-4 {
			return true
		}
	}
	return false
}

// checkTranscripts holds the router to its committed figures on real sessions. What
// depends on the router may lag behind it, but not while its output is the same.
func (j *job) checkTranscripts(ctx context.Context) (failures []string, err error) {
	for _, name := range j.realFiles() {
		committed, err := j.summary(name)
		if err != nil {
			return nil, err
		}
		now, err := j.replay(ctx, name)
		was := figures{real: committed, lossless: committed}
		is := figures{real: now, lossless: now}
		switch {
		case err != nil:
			return nil, err
		case now.Usage != committed.Usage || now.Total.Tokens != committed.Total.Tokens:
			failures = append(failures, name+" is not of these transcripts as they are read today")
		case now.Compressors[1].ViewsChanged > 0:
			failures = append(failures, name+": a file view is changed")
		case 100*(now.Total.TokensAfter-committed.Total.TokensAfter) > now.Total.Tokens:
			failures = append(failures, name+": the saving has dropped by more than a point")
		case now.Names.Used-now.Names.Kept > committed.Names.Used-committed.Names.Kept:
			failures = append(failures, name+": more of the later-used names are lost")
		case differ(now.Bill.Total, committed.Bill.Total),
			was.billChart()+was.backtestTable() != is.billChart()+is.backtestTable(),
			now.Total.TokensAfter == committed.Total.TokensAfter &&
				(differ(now.Total.Saved, committed.Total.Saved) || was.realTable()+was.leverTable() != is.realTable()+is.leverTable()):
			failures = append(failures, name+stale)
		}
	}
	return failures, nil
}

// summary loads one of realRuns.
func (j *job) summary(name string) (summary.Summary, error) {
	s, err := load[summary.Summary](j, name)
	if err == nil && (s.Total == nil || s.Names == nil || len(s.Compressors) != len(realRuns[name].Compressors)) {
		err = fmt.Errorf("%s lacks results, names or compressors", name)
	}
	return s, err
}

// printTrend has a row for each commit that changed the results, the oldest first.
func (j *job) printTrend(ctx context.Context) error {
	log, err := j.tool(ctx, nil, "git", "log", "--reverse", "--diff-filter=AM", "--format=%h %cs", "--", benchFile)
	if err != nil {
		return err
	}
	if len(log) == 0 {
		return errors.New("no commit has " + benchFile)
	}
	rows := []string{"Commit\tDate\tCorpus\tSaved\tChange\tFacts\tFile reads changed"}
	var last bench.Run
	for line := range strings.Lines(log) {
		commit, date, _ := strings.Cut(strings.TrimSpace(line), " ")
		text, err := j.tool(ctx, nil, "git", "show", commit+":./"+benchFile)
		if err != nil {
			return err
		}
		var results bench.Results
		_ = json.Unmarshal([]byte(text), &results) // what cannot be read has no run
		run, ok := runOf(results, "router")
		if !ok {
			rows = append(rows, commit+"\t"+date+"\tunreadable\t\t\t\t")
			continue
		}
		all := run.All()
		change := "new corpus"
		if run.Digest == last.Digest {
			change = fmt.Sprintf("%+.2f", all.Saved()-last.All().Saved())
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.2f%%\t%s\t%d/%d\t%d",
			commit, date, run.Digest, all.Saved(), change, all.FactsKept, all.Facts, all.Violations))
		last = run
	}
	out := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0)
	_, err = fmt.Fprintln(out, strings.Join(rows, "\n"))
	return errors.Join(err, out.Flush())
}
