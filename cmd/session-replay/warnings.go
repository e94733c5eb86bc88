package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"session-replay/replay"
	"session-replay/replay/compressor"
)

const unusable = "broken JSON, a limit passed or an impossible token count"

// warnings words what the report cannot say, because it takes a path.
func warnings(s replay.Summary, notes replay.Notes, dated bool) []string {
	var faults []string
	for _, f := range notes.Faults {
		var causes []string
		if f.Err != nil {
			causes = append(causes, f.Err.Error())
		}
		if f.Lines == 1 {
			causes = append(causes, fmt.Sprintf("skipped line %d (%s)", f.FirstLine, unusable))
		} else if f.Lines > 1 {
			causes = append(causes, fmt.Sprintf("skipped %d lines from line %d on (%s)", f.Lines, f.FirstLine, unusable))
		}
		faults = append(faults, oneLine(f.Path)+": "+strings.Join(causes, "; "))
	}
	all := firstFew(faults)
	if others := notes.OtherFiles; len(others) > 0 {
		all = append(all, fmt.Sprintf("files with no conversation of either agent: %d, such as %s", len(others), oneLine(others[0])))
	}
	if notes.Undated > 0 {
		all = append(all, fmt.Sprintf("requests and results left out because they have no time: %d", notes.Undated))
	}
	if dated && s.Sessions == 0 && notes.Matched > 0 {
		all = append(all, "nothing happened on those days")
	}
	return all
}

func oneLine(path string) string { return strings.ReplaceAll(path, "\n", `\n`) }

// few is how many lines a list in a warning has.
const few = 8

func firstFew(lines []string) []string {
	if len(lines) <= few {
		return lines
	}
	return append(lines[:few:few], fmt.Sprintf("and %d more", len(lines)-few))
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

// compressorNotes say which is which, as the report only numbers them, and why
// one failed.
func compressorNotes(outsiders []*compressor.Process, s replay.Summary) (notes []string) {
	for i, o := range outsiders {
		note := fmt.Sprintf("compressor %d is %s", i+1, o.Name)
		if err := o.LastFailure(); err != nil {
			note += fmt.Sprintf("; results it failed on: %d; the last time, %v", s.Compressors[replay.CompressorNumber(i+1)].Failures, err)
		}
		if o.GaveUp() {
			note += "; it was not tried further"
		}
		notes = append(notes, note)
	}
	return notes
}
