package main

import (
	"errors"
	"fmt"
	"strings"

	"session-replay/replay/bench"
	"session-replay/replay/summary"
)

// figures is all that is published.
type figures struct {
	bench          bench.Results
	real, lossless summary.Summary
	// unseen is of the sessions that no rule of the router was written for.
	unseen summary.Summary
	speed  speed
	dates  dateSpeed
	scale  scale
}

func (j *job) figures() (f figures, err error) {
	var errs [7]error
	f.bench, errs[0] = load[bench.Results](j, benchFile)
	f.real, errs[1] = j.summary(realFile)
	f.lossless, errs[2] = j.summary(losslessFile)
	f.speed, errs[3] = load[speed](j, speedFile)
	f.unseen, errs[4] = j.summary(unseenFile)
	f.dates, errs[5] = load[dateSpeed](j, datesFile)
	f.scale, errs[6] = load[scale](j, scaleFile)
	if errs[3] == nil && !f.speed.isComplete() {
		errs[3] = errors.New(speedFile + " lacks a run")
	}
	if err := errors.Join(errs[:]...); err != nil {
		return f, err
	}
	for _, run := range f.bench.Runs {
		if len(run.Totals) != len(f.bench.Runs[0].Totals) || run.Digest != f.bench.Digest {
			return f, fmt.Errorf("%s: %s was measured on another corpus", benchFile, run.Compressor)
		}
	}
	if _, ok := runOf(f.bench, "router"); !ok {
		return f, errors.New(benchFile + " has no results for the router")
	}
	return f, nil
}

// render returns each page and chart as the committed results would have it.
func (j *job) render() (map[string]string, error) {
	f, err := j.figures()
	if err != nil {
		return nil, err
	}
	pages := map[string]string{"docs/charts/savings.svg": f.savingsChart(), "docs/charts/bill.svg": f.billChart()}
	for name, blocks := range map[string]map[string]string{
		"README.md":     {"headline": f.headline(), "speed": f.speed.headline()},
		"docs/speed.md": {"comparison": f.speed.comparisonTable(), "scale": f.scale.table(), "dates": f.dates.table()},
		"docs/measurements.md": {
			"corpus": f.corpusTable(), "session": f.sessionTable(), "real": f.realTable(), "unseen": f.unseenTable(),
			"levers": f.leverTable(), "backtest": f.backtestTable(),
		},
	} {
		pages[name], err = j.text(name)
		if err != nil {
			return nil, err
		}
		for block, text := range blocks {
			opening := "<!-- results: " + block + " -->\n"
			closing := "<!-- end -->"
			before, rest, opens := strings.Cut(pages[name], opening)
			_, after, closes := strings.Cut(rest, closing)
			if !opens || !closes {
				return nil, fmt.Errorf("%s has lost the place of its table %q", name, block)
			}
			pages[name] = before + opening + text + closing + after
		}
	}
	return pages, nil
}
