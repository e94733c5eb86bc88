package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"session-replay/categories/mask"
	"session-replay/replay/internal/export"
	"session-replay/replay/internal/history"
	"session-replay/replay/internal/record"
	"session-replay/replay/summary"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// readExports returns the records of the exports among some sources, and the other sources.
// An export that cannot be read whole is an error, since any sum would lack a part.
func readExports(ctx context.Context, sources []sessions.Source, opts Options) (records []record.Encoded, others []sessions.Source, err error) {
	for _, source := range sources {
		file, isExport := source.(*agents.Export)
		if !isExport {
			others = append(others, source)
			continue
		}
		read, err := readExport(file)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		for i := range read {
			if err := fitToRun(&read[i], opts); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", shownPath(file.Path), err)
			}
		}
		if opts.Progress != nil {
			opts.Progress(int(file.Size))
		}
		records = append(records, read...)
	}
	return records, others, nil
}

// describe has the caller complete the records' sources. An export says itself which account
// a record has. Each input with exports is another person, whose accounts are nobody else's.
func describe(records []record.Encoded, opts Options) {
	var sources []*sessions.SourceInfo
	exportedAccounts := map[*sessions.SourceInfo]string{}
	for _, r := range records {
		sources = append(sources, r.Source)
		if r.Export != record.NoExport {
			exportedAccounts[r.Source] = r.Source.Account
		}
	}
	if opts.Describe != nil {
		opts.Describe(sources)
	}
	people := map[string]bool{}
	for source := range exportedAccounts {
		people[source.Input] = true
	}
	for source, account := range exportedAccounts {
		source.Account = account
		if len(people) > 1 {
			source.Account = strings.TrimSuffix(source.Input+", "+account, ", ")
		}
	}
}

// fitToRun cuts an export's record down to what a run needs. It fails if the run measures results
// in another way than the export did, since their text is not there to be measured again.
func fitToRun(r *record.Encoded, opts Options) error {
	made, err := record.MeasuringOf(r.Bytes)
	switch {
	case err != nil:
	case opts.BillOnly:
		r.Bytes, err = record.UsageOf(r.Bytes)
	case opts.Names:
		err = errors.New("an export has no text, which --names and --compressor need")
	case made.UsageOnly:
		err = errors.New("the export has no tool results: add --bill-only")
	case made.Tokenizer != opts.Tokenizer.String():
		err = fmt.Errorf("the export was counted with another tokenizer: give --tokenizer %.40q, or --bill-only", made.Tokenizer)
	case made.Lossless != opts.Lossless:
		err = errors.New("an export has no text, which --lossless needs")
	}
	return err
}

func readExport(file *agents.Export) (records []record.Encoded, err error) {
	content, err := file.Open()
	if err == nil {
		defer func() { _ = content.Close() }() // It was only read.
		records, err = export.Read(content, file.SourceInfo)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shownPath(file.Path), sessions.WithoutPath(err))
	}
	return records, nil
}

func shownPath(path string) string { return strings.ReplaceAll(mask.File(path), "\n", `\n`) }

// ExportOptions say how to make an export.
type ExportOptions struct {
	// WithNames keeps the user's names. Hosts, credentials and accounts' numbers are still masked.
	WithNames bool
	// Key is the secret from which pseudonyms are made. Exports with one key agree in theirs.
	Key [export.KeySize]byte
	// Replaces, if set, is an export that the new one is to take the place of.
	Replaces *agents.Export
}

// Exported is an export, and what it holds.
type Exported struct {
	// Bytes is nil if no session was chosen.
	Bytes []byte
	// Sessions and Requests count those in it, and OtherDates the requests among them that
	// lie outside the dates which were asked for.
	Sessions, Requests, OtherDates int
	// Facts is what is known of all the sources.
	Facts history.Facts
}

// Export returns an export of the whole of each session in which the options count anything.
// It fails if a source could not be read at all, or if the export that it is to replace has
// anything that it lacks.
func Export(ctx context.Context, sources []sessions.Source, opts Options, how ExportOptions) (Exported, error) {
	opts = opts.withDefaults()
	var old []record.Encoded
	if how.Replaces != nil {
		var err error
		if old, err = readExport(how.Replaces); err != nil {
			return Exported{}, fmt.Errorf("not replacing %w", err)
		}
	}
	records, err := read(ctx, sources, opts)
	if err != nil {
		return Exported{}, err
	}
	if leaveOutGone(&records, opts) != (summary.StoreOnly{}) {
		return Exported{}, errors.New("some of these sessions are only in the store, which has no text to count with another tokenizer")
	}
	chosen := history.Choose(history.Input{Files: records.Files, Agent: opts.Agent, Filter: opts.filter()})
	if len(chosen.Unread) > 0 {
		first := chosen.Unread[0]
		advice := "Mend that path, or leave it out with --exclude"
		if opts.Store != nil && opts.Store.Holds(first.Path) {
			advice = "--no-store exports the transcripts alone"
		}
		return Exported{}, fmt.Errorf("%s: %w\nNothing was exported, since a part would be missing. %s", shownPath(first.Path), first.Err, advice)
	}
	exported := Exported{Sessions: chosen.Sessions, Requests: chosen.Requests, OtherDates: chosen.OtherDates, Facts: chosen.Facts}
	if chosen.Sessions == 0 {
		return exported, nil
	}
	measuring := record.Measuring{Tokenizer: opts.Tokenizer.String(), Lossless: opts.Lossless}
	if exported.Bytes, err = export.Write(chosen, measuring, how.Key, how.WithNames); err != nil || how.Replaces == nil {
		return exported, err
	}
	return exported, checkNothingIsLost(exported.Bytes, old, how.Replaces.Path)
}

// checkNothingIsLost fails if the records of an old export would add anything to a new one.
func checkNothingIsLost(data []byte, old []record.Encoded, path string) error {
	records, err := export.Read(bytes.NewReader(data), sessions.SourceInfo{Size: int64(len(data))})
	if err != nil {
		return err
	}
	alone := history.Settle(history.Input{Files: records}).Extent()
	both := history.Settle(history.Input{Files: slices.Concat(records, old)}).Extent()
	if both.Sessions <= alone.Sessions && both.Requests <= alone.Requests && both.Tokens <= alone.Tokens {
		return nil
	}
	return fmt.Errorf("not replacing %s: it holds usage that the new export would lack (sessions: %d, requests: %d).\n"+
		"Export to another file; exports that overlap count once",
		shownPath(path), max(0, both.Sessions-alone.Sessions), max(0, both.Requests-alone.Requests))
}
