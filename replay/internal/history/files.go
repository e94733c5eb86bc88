package history

import (
	"cmp"
	"encoding/binary"
	"path"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions/agents"
)

// file is one transcript of a record, with what the run knows of its source.
type file struct {
	record.Transcript
	// agent is zero if none wrote it.
	agent agents.ID
	// The rest is as in record.Encoded. Only a source's last transcript has its err.
	path, account, input string
	inApp                bool
	err                  error
	isGone               bool
	export               record.ExportKind
}

// decodeAll returns the records' transcripts, apart from other agents' if one is given, and the
// table that their numbers now belong to. A record that cannot be decoded is a file with a fault.
// It empties the list as it goes, so that the bytes can be collected.
func decodeAll(records []record.Encoded, only agents.ID) ([]*file, *record.Names) {
	// This is the order of pricing. The memory of priced threads then comes free in one piece,
	// which the ledger can use, and not in scattered pages.
	slices.SortFunc(records, func(a, b record.Encoded) int { return cmp.Compare(a.Digest, b.Digest) })
	var files []*file
	var names record.NameWriter
	parts := partsInterner{}
	for n, encoded := range records {
		records[n] = record.Encoded{}
		r, err := record.Decode(encoded.Bytes)
		if err != nil {
			r = &record.Record{Transcripts: make([]record.Transcript, 1)}
		}
		for i, t := range r.Transcripts {
			f := &file{Transcript: t, agent: agents.Named(t.AgentName), path: encoded.Source.Path, account: encoded.Source.Account, input: encoded.Source.Input, inApp: encoded.Source.InApp, isGone: encoded.IsGone}
			f.export = encoded.Export
			if i == len(r.Transcripts)-1 {
				f.err = cmp.Or(encoded.Err, err)
			}
			if only == 0 || f.agent == 0 || f.agent == only {
				f.moveNamesTo(&names)
				parts.share(f)
				files = append(files, f)
			}
		}
	}
	return files, new(names.Names)
}

// moveNamesTo adds the file's names to the run's table, and gives its entries their numbers there.
func (f *file) moveNamesTo(names *record.NameWriter) {
	labels, subjects, turns := []record.NameID{0}, []record.SubjectID{0}, []record.TurnID{0}
	for _, label := range f.Names.Labels {
		labels = append(labels, names.AddLabel(label))
	}
	for _, subject := range f.Names.Subjects {
		subjects = append(subjects, names.AddSubject(subject.Tool, subject.Items...))
	}
	for _, turn := range f.Names.Turns {
		turn.File = record.PathOf(f.path)
		turns = append(turns, names.AddTurn(turn))
	}
	f.Names = record.Names{}

	for i, known := range f.SubagentTypes {
		f.SubagentTypes[i].Type = labels[known.Type]
	}
	renumber := func(parts []record.Part) {
		for i, part := range parts {
			parts[i].Subject = subjects[part.Subject]
		}
	}
	var lastSchemas *record.Part // Contexts in a row share their list, which must be renumbered once.
	for e := range f.Entries {
		switch r := e.Body.(type) {
		case *record.Result:
			r.Subject = subjects[r.Subject]
		case *record.Request:
			r.Labels = record.Labels{
				Branch: labels[r.Branch], Skill: labels[r.Skill], ClientVersion: labels[r.ClientVersion], Turn: turns[r.Turn], Effort: r.Effort,
			}
			if p := r.Content.Parts; p != nil {
				renumber(p.Added)
				renumber(p.Calls)
				for i, feature := range p.Features {
					p.Features[i].Subject = subjects[feature.Subject]
				}
				if len(p.Schemas) > 0 && &p.Schemas[0] != lastSchemas {
					lastSchemas = &p.Schemas[0]
					renumber(p.Schemas)
				}
			}
		}
	}
}

// partsInterner remembers recent Parts by their content. The ledger keeps those of every
// request, and a request that makes the same call as another mostly has the same ones.
type partsInterner map[string]*record.Parts

// share gives the file's requests one copy of equal Parts. Their subjects must be the run's.
func (known partsInterner) share(f *file) {
	const limit = 4096
	var key []byte
	for e := range f.Entries {
		r := e.Request()
		if r == nil || r.Content.Parts == nil || len(r.Content.Parts.Schemas)+len(r.Content.Parts.Features) > 0 {
			continue
		}
		key = appendParts(key[:0], r.Content.Parts)
		if equal := known[string(key)]; equal != nil {
			r.Content.Parts = equal
			continue
		}
		if len(known) == limit {
			clear(known)
		}
		known[string(key)] = r.Content.Parts
	}
}

// appendParts appends bytes that no other Parts without schemas or features have.
func appendParts(to []byte, p *record.Parts) []byte {
	for _, parts := range [...][]record.Part{p.Added, p.Calls} {
		to = binary.AppendUvarint(to, uint64(len(parts)))
		for _, part := range parts {
			to = binary.AppendUvarint(to, uint64(part.Subject))
			to = binary.AppendVarint(to, int64(part.Bytes))
			to = append(to, byte(part.Source))
		}
	}
	return to
}

// withoutCopies returns one of each set of equal files, sorted by their content.
func withoutCopies(files []*file) []*file {
	// Of equal files, one that says more than an export goes first, then one that is still there,
	// then a whole one, then one that a revert has named.
	sorted := slices.SortedStableFunc(slices.Values(files), func(a, b *file) int {
		return cmp.Or(
			cmp.Compare(a.Digest, b.Digest),
			cmp.Compare(a.export, b.export),
			falseFirst(a.isGone, b.isGone),
			falseFirst(a.err != nil, b.err != nil),
			falseFirst(a.Lineage.Rollout == a.Lineage.Thread, b.Lineage.Rollout == b.Lineage.Thread),
			cmp.Compare(a.account, b.account),
			// Unlike a path, an input is the same however a folder was spelled. Its last element
			// also stays when another input of that name is read.
			cmp.Compare(path.Base(a.input), path.Base(b.input)),
			cmp.Compare(a.input, b.input),
			cmp.Compare(a.path, b.path),
		)
	})
	return slices.CompactFunc(sorted, func(a, b *file) bool { return a.Digest == b.Digest && a.Digest != 0 })
}

// FileReport says what became of the files, without their copies. It holds paths.
type FileReport struct {
	// Transcripts counts the files that an agent wrote. Others lists the readable rest,
	// apart from the agents' own side files.
	Transcripts int
	Others      []string
	// HasExports is set if any of the transcripts come from an export.
	HasExports bool
	// Faults lists the files that were not read whole, by path, and Skipped adds them up.
	Faults  []agents.Fault
	Skipped summary.Skipped
}

// reportFiles leaves out the faults of files that only hold sessions which are not kept. Nobody
// can mend a file that is gone, so its faults only count on its own dates.
func reportFiles(files []*file, threads []*Thread, selected selection) FileReport {
	hasEntries := map[*file]bool{}
	hasKept := map[*file]bool{}
	for _, t := range threads {
		if isFaulty(t.file) && len(t.entries) > 0 {
			hasEntries[t.file] = true
			isOnOtherDates := t.file.isGone && t.IsBackground
			hasKept[t.file] = hasKept[t.file] || !isOnOtherDates && slices.ContainsFunc(t.entries, selected.keeps)
		}
	}

	var report FileReport
	for _, f := range files {
		report.HasExports = report.HasExports || f.isExported()
		if f.agent != 0 {
			report.Transcripts++
		} else if f.err == nil && !f.IsSideFile && !f.isGone {
			report.Others = append(report.Others, f.path)
		}
		if !isFaulty(f) || hasEntries[f] && !hasKept[f] {
			continue
		}
		report.Faults = append(report.Faults, agents.Fault{
			Path: f.path, Err: f.err, Lines: f.SkippedLines, FirstLine: f.FirstSkipped, Causes: f.SkipCauses,
			IsGone: f.isGone, IsExported: f.isExported(),
		})
		report.Skipped.Lines += int64(f.SkippedLines)
		if f.err != nil {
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
		last.IsGone = last.IsGone && f.IsGone
		last.Lines += f.Lines
		last.FirstLine = cmp.Or(last.FirstLine, f.FirstLine)
		last.Causes = last.Causes.Plus(f.Causes)
	}
	return merged
}

func isFaulty(f *file) bool { return f.err != nil || f.SkippedLines > 0 }
