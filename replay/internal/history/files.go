package history

import (
	"cmp"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// FileReport says what became of the files, without their copies. It holds paths.
type FileReport struct {
	// Transcripts counts the files that an agent wrote. Others lists the readable rest,
	// apart from the agents' own side files.
	Transcripts int
	Others      []string
	// Faults lists the files that were not read whole, by path, and Skipped adds them up.
	Faults  []agents.Fault
	Skipped summary.Skipped
}

// reportFiles leaves out the faults of files that only hold sessions which are not kept.
func reportFiles(files []*record.Record, drafts []draft, selected selection) FileReport {
	hasEntries := map[*record.Record]bool{}
	hasKept := map[*record.Record]bool{}
	for _, d := range drafts {
		if isFaulty(d.file) && len(d.entries) > 0 {
			hasEntries[d.file] = true
			hasKept[d.file] = hasKept[d.file] || slices.ContainsFunc(d.entries, selected.keeps)
		}
	}

	var report FileReport
	for _, f := range files {
		if f.Agent != 0 {
			report.Transcripts++
		} else if f.Err == nil && !f.IsSideFile {
			report.Others = append(report.Others, f.Path)
		}
		if !isFaulty(f) || hasEntries[f] && !hasKept[f] {
			continue
		}
		report.Faults = append(report.Faults, agents.Fault{
			Path: f.Path, Err: f.Err, Lines: f.SkippedLines, FirstLine: f.FirstSkipped, Causes: f.SkipCauses,
		})
		report.Skipped.Lines += int64(f.SkippedLines)
		if f.Err != nil {
			report.Skipped.Files++
		}
	}
	slices.Sort(report.Others)
	report.Faults = mergeByPath(report.Faults)
	return report
}

// mergeByPath sorts the faults, and makes one of those that the parts of a joined file have.
func mergeByPath(faults []agents.Fault) []agents.Fault {
	slices.SortFunc(faults, func(a, b agents.Fault) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.FirstLine, b.FirstLine))
	})
	var merged []agents.Fault
	for _, f := range faults {
		if len(merged) == 0 || merged[len(merged)-1].Path != f.Path {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.Err = cmp.Or(last.Err, f.Err)
		last.Lines += f.Lines
		last.FirstLine = cmp.Or(last.FirstLine, f.FirstLine)
		last.Causes = last.Causes.Plus(f.Causes)
	}
	return merged
}

// isFaulty passes over the skipped lines of the background, so that their count does not
// depend on how much of it a report needs.
func isFaulty(f *record.Record) bool {
	return f.Err != nil || f.SkippedLines > 0 && f.Depth == record.InFull
}
