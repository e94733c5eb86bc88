package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"session-replay/categories/mask"
	"session-replay/cost"
	"session-replay/replay"
	"session-replay/replay/compressor"
	"session-replay/replay/profile"
	"session-replay/replay/report"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// warnings describes the problems of a replay. They may name a path, which a report never does.
func (c *replayCall) warnings(r replay.Result, s summary.Summary) []string {
	l := r.Ledger
	return slices.Concat(
		c.storeNotes(),
		zoneWarnings(c.timezone, c.env),
		faultWarnings(l.Files.Faults),
		leftOutWarnings(r, s),
		unpricedWarnings(profile.Unpriced(l)),
		priceFileWarnings(l.Prices, slices.Concat(profile.Priced(l), c.options.WhatIf)),
		priceAgeWarnings(l.Prices, profile.Newest(l)),
		c.retentionWarnings(r),
		c.csvNotes(s),
		compressorNotes(c.processes, s),
	)
}

// csvNotes says what a text report would, and CSV has no room for.
func (c *replayCall) csvNotes(s summary.Summary) []string {
	if !c.out.csv {
		return nil
	}
	shown := c.out.shown.Shown(s)
	notes := report.DescribeStoreOnly(shown)
	if s.Omitted.RequestsWithoutText > 0 {
		notes = append(notes, "left out: "+strings.Join(report.DescribeOmitted(shown), "; "))
	}
	return notes
}

// faultWarnings names the files that were not read whole, apart from those that are gone.
func faultWarnings(faults []agents.Fault) (warnings []string) {
	for _, f := range faults {
		if f.IsGone {
			continue
		}
		var causes []string
		if f.Err != nil {
			causes = append(causes, f.Err.Error())
		}
		if f.Lines > 0 && f.IsExported {
			causes = append(causes, fmt.Sprintf("lines of its transcripts that were skipped: %d (%s)", f.Lines, f.Causes))
		} else if f.Lines == 1 {
			causes = append(causes, fmt.Sprintf("skipped line %d (%s)", f.FirstLine, f.Causes))
		} else if f.Lines > 1 {
			causes = append(causes, fmt.Sprintf("skipped %d lines from line %d on (%s)", f.Lines, f.FirstLine, f.Causes))
		}
		warnings = append(warnings, maskedPath(f.Path)+": "+strings.Join(causes, "; "))
	}
	return firstFew(warnings)
}

// leftOutWarnings counts what was read and is not in the bill.
func leftOutWarnings(r replay.Result, s summary.Summary) (all []string) {
	l := r.Ledger
	all = otherFileWarnings(l.Files.Others)
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		all = append(all, fmt.Sprintf("responses with no usage of their own: %d; their cost is unknown, and not in the bill", count))
	}
	if l.Undated > 0 {
		all = append(all, fmt.Sprintf("requests and results left out because they have no time: %d", l.Undated))
	}
	if count := s.Omitted.RequestsWithoutProject; count > 0 {
		warning := fmt.Sprintf("requests left out because they name no project: %d", count)
		if l.Files.HasExports {
			warning += ".\nAn export only names projects if it was written --with-names"
		}
		all = append(all, warning)
	}
	if l.Filters.Date && s.Sessions == 0 && l.Undated == 0 && s.Caveats.ResponsesWithoutUsage == 0 && l.Matched > 0 {
		all = append(all, "nothing happened on those days")
	}
	return all
}

func otherFileWarnings(others []string) []string {
	if len(others) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("files with no conversation of any agent: %d, such as %s", len(others), maskedPath(others[0]))}
}

// maskedPath returns the path of a transcript, in which the folder of its project may show a host.
func maskedPath(path string) string { return oneLine(mask.File(path)) }

func oneLine(path string) string { return strings.ReplaceAll(path, "\n", `\n`) }

// maxListed is the most lines that a list in a warning has.
const maxListed = 8

func firstFew(lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(lines[:maxListed:maxListed], fmt.Sprintf("and %d more", len(lines)-maxListed))
}

// unpricedWarnings names the models that have no price, and says how to add one.
func unpricedWarnings(byID map[string]int64) (warnings []string) {
	var rows []string
	requests := map[string]int64{} // Two ids may differ only in what is masked.
	for id, count := range byID {
		requests[mask.Model(id)] += count
	}
	for _, id := range slices.Sorted(maps.Keys(requests)) {
		shown := cmp.Or(id, "a model with no readable id")
		if id != "" {
			rows = append(rows, `    {"id": "`+shown+`",`+"\n"+`     "rates": {"input": 3, "output": 15, "cache_read": 0.3,`+"\n"+
				`               "cache_write_5m": 3.75, "cache_write_1h": 6}}`)
		}
		warnings = append(warnings, fmt.Sprintf("no price for %s (requests: %d)", shown, requests[id]))
	}
	warnings = firstFew(warnings)
	if len(rows) > 0 {
		warnings = append(warnings, "a --prices file adds prices. Put the real dollars per million\ntokens in place of these examples:\n"+
			`  {"models": [`+"\n"+strings.Join(rows[:min(len(rows), maxListed)], ",\n")+"\n  ]}")
	}
	return warnings
}

// priceFileWarnings says what is doubtful in the --prices files, for the models that were used.
func priceFileWarnings(table *cost.Table, used []*cost.Model) (warnings []string) {
	for _, warning := range table.Warnings(used) {
		warnings = append(warnings, "--prices: "+mask.Name(warning))
	}
	if table.LeftOut > 0 {
		warnings = append(warnings,
			fmt.Sprintf("--prices: entries left out, as they are no chat model with a price per token: %d", table.LeftOut))
	}
	return warnings
}

// maxPriceAge is how long a table is trusted.
const maxPriceAge = 90 * 24 * time.Hour

func priceAgeWarnings(table *cost.Table, newestRequest time.Time) []string {
	if newestRequest.Sub(table.Date) <= maxPriceAge {
		return nil
	}
	advice := "a newer release, or --prices with LiteLLM's file, has newer ones"
	if table != cost.Builtin() {
		advice = "they apply where your --prices file has none"
	}
	return []string{"the built-in prices are of " + table.Date.Format(time.DateOnly) + ", over 90 days before the newest request; " + advice}
}

// retentionWarnings says so if the period that was asked for reaches back to days whose
// transcripts an agent may have deleted.
func (c *replayCall) retentionWarnings(r replay.Result) (warnings []string) {
	firsts, now := profile.Oldest(r.Ledger), c.env.now
	for _, agent := range agents.All() {
		traits := agent.Info()
		oldest, wasRead := firsts[agent]
		if !wasRead || traits.RetentionDays == 0 || c.demo || r.Ledger.Files.HasExports {
			continue
		}
		oldest = oldest.In(c.zone)
		firstDay := dayStart(oldest.Year(), oldest.Month(), oldest.Day(), c.zone)
		asked := c.earliestAskedFor(oldest)
		if asked.IsZero() || !asked.Before(firstDay) || !asked.Before(now.AddDate(0, 0, -traits.RetentionDays)) {
			continue
		}
		warning := fmt.Sprintf("%s's history only goes back to %s; by default it\ndeletes transcripts after %d days",
			traits.Title, oldest.Format(time.DateOnly), traits.RetentionDays)
		if c.options.Store == nil {
			warning += ". A run on its own folder keeps their\nfigures, unless the store is off"
		} else {
			warning += ". From now on, apply --with history keeps\ntheir figures without a report"
		}
		warnings = append(warnings, warning)
	}
	return warnings
}

// earliestAskedFor returns the earliest time that the report is expected to cover, or zero.
// A view of the agents' own folders by month is expected to cover the whole of its first month.
func (c *replayCall) earliestAskedFor(oldest time.Time) time.Time {
	o := &c.options
	switch {
	case !o.Since.IsZero():
		return o.Since
	case !o.Until.IsZero() && o.Until.Before(oldest):
		return o.Until.Add(-time.Microsecond)
	case c.by.first == profile.ByMonth && !c.in.explicit():
		return dayStart(oldest.Year(), oldest.Month(), 1, c.zone)
	}
	return time.Time{}
}

// compressorNotes gives the name of each compressor, which the report only numbers,
// and says why it failed if it did.
func compressorNotes(processes []*compressor.Process, s summary.Summary) (notes []string) {
	for i, process := range processes {
		note := fmt.Sprintf("compressor %d is %s", i+1, process.Name)
		if err := process.LastFailure(); err != nil {
			failures := s.Compressors[summary.CompressorNumber(i+1)].Failures
			note += fmt.Sprintf("; results it failed on: %d; the last time, %v", failures, err)
		}
		if process.GaveUp() {
			note += "; it was not tried further"
		}
		notes = append(notes, note)
	}
	return notes
}
