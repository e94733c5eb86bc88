package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"slices"
	"strings"

	"session-replay/replay/bench"
	"session-replay/replay/summary"
)

// figures is all that is published.
type figures struct {
	bench          bench.Results
	real, lossless summary.Summary
	// unseen is of the sessions that no rule of the router was written for.
	unseen               summary.Summary
	speed, scale, agents timings
}

// figures loads the committed results, and refuses those from which no table can be drawn.
func (j *job) figures() (f figures, err error) {
	var errs [7]error
	f.bench, errs[0] = load[bench.Results](j, benchFile)
	f.real, errs[1] = j.summary(realFile)
	f.lossless, errs[2] = j.summary(losslessFile)
	f.speed, errs[3] = load[timings](j, speedFile)
	f.unseen, errs[4] = j.summary(unseenFile)
	f.scale, errs[5] = load[timings](j, scaleFile)
	f.agents, errs[6] = load[timings](j, agentsFile)
	if errs[3] == nil && !f.speed.isComparison() {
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
		"README.md": {"headline": f.headline(), "speed": f.speed.headline()},
		"docs/measurements.md": {
			"comparison": f.speed.comparisonTable(), "scale": f.scale.scaleTable(), "agents": f.agents.agentsTable(),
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

// redraw writes what render returns.
func (j *job) redraw(context.Context) error {
	pages, err := j.render()
	for name, text := range pages {
		err = errors.Join(err, os.WriteFile(j.path(name), []byte(text), 0o644))
	}
	return err
}

// bar is one row of a chart.
type bar struct {
	name    string
	percent float64
}

// chart draws bars as SVG, in colours that read on a light and on a dark page.
func chart(title string, bars []bar) string {
	const width, left, longest, top, row = 560, 170, 320, 36, 22
	largest := 1.0
	for _, b := range bars {
		largest = max(largest, b.percent)
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="13" fill="#768390">
<title>%s</title>
<text x="0" y="16" font-weight="bold">%[3]s</text>
`, width, top+row*len(bars), html.EscapeString(title))
	for i, b := range bars {
		y := top + row*i
		length := int(max(b.percent, 0) * longest / largest)
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="14" fill="#2f81f7"/><text x="%d" y="%[2]d">%[8]s</text>`+"\n",
			left-8, y+12, html.EscapeString(b.name), left, y, length, left+length+6, fmt.Sprintf("%.1f%%", b.percent))
	}
	return svg.String() + "</svg>\n"
}

func (f figures) savingsChart() string {
	run, _ := runOf(f.bench, "router")
	var bars []bar
	for _, total := range run.Totals {
		if total.Group == "agent" && total.Kind != "" {
			bars = append(bars, bar{string(total.Kind), total.Saved()})
		}
	}
	return chart("Tokens that compression saves on the seeded agent samples, by kind", bars)
}

func (f figures) billChart() string {
	var bars []bar
	for _, source := range slices.Sorted(maps.Keys(f.real.Attribution)) {
		if part := f.real.Attribution[source]; part > 0 {
			bars = append(bars, bar{strings.ReplaceAll(source.String(), "_", " "), float64(100 * part / f.real.Bill.Total)})
		}
	}
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.percent, a.percent) })
	return chart("What the bill of the public transcripts paid for", bars)
}
