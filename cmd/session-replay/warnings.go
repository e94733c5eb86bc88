package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"session-replay/categories/mask"
	"session-replay/replay/compressor"
	"session-replay/replay/summary"
)

// warnings describes the problems of a replay. They may name a path, which a report never does.
func warnings(s summary.Summary, notes findings, dated bool) []string {
	var faults []string
	for _, f := range notes.Faults {
		var causes []string
		if f.Err != nil {
			causes = append(causes, f.Err.Error())
		}
		if f.Lines == 1 {
			causes = append(causes, fmt.Sprintf("skipped line %d (%s)", f.FirstLine, f.Causes))
		} else if f.Lines > 1 {
			causes = append(causes, fmt.Sprintf("skipped %d lines from line %d on (%s)", f.Lines, f.FirstLine, f.Causes))
		}
		faults = append(faults, maskedPath(f.Path)+": "+strings.Join(causes, "; "))
	}
	all := firstFew(faults)
	if others := notes.OtherFiles; len(others) > 0 {
		all = append(all, fmt.Sprintf("files with no conversation of either agent: %d, such as %s", len(others), maskedPath(others[0])))
	}
	if count := s.Caveats.ResponsesWithoutUsage; count > 0 {
		all = append(all, fmt.Sprintf("responses with no usage of their own: %d; their cost is unknown, and not in the bill", count))
	}
	if notes.Undated > 0 {
		all = append(all, fmt.Sprintf("requests and results left out because they have no time: %d", notes.Undated))
	}
	if count := s.Omitted.RequestsWithoutProject; count > 0 {
		all = append(all, fmt.Sprintf("requests left out because they name no project: %d", count))
	}
	if dated && s.Sessions == 0 && notes.Undated == 0 && s.Caveats.ResponsesWithoutUsage == 0 && notes.Matched > 0 {
		all = append(all, "nothing happened on those days")
	}
	return all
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

// printable escapes what a terminal would act on, apart from line feeds.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\n' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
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
