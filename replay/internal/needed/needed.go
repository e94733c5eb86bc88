// Package needed has package record read only what a date filter needs.
//
// Each file is skimmed first. It is then read in full, read as background, or left out:
//
//   - In full, if it has a time within the dates or the skim is in doubt, or if it is
//     of the same session as such a file, or holds history that the session inherits.
//   - As background, of which nothing is counted, if it shares an id with a file that is
//     read, or if the run asks something of it: see Input. That is a record of usage alone,
//     unless the files within the dates depend on its calls or results.
//
// Package history relates two files only through an id or a session that both have.
// So the files that are read are settled just as they are among all files, and those that
// are left out have nothing that the filter keeps. Where that does not hold, dependsOnAll
// says so, and no file is left out.
package needed

import (
	"context"
	"slices"
	"sync"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Input is the files, the dates, and what the run has to know of other dates.
type Input struct {
	Ingest record.Input
	// Since and Until are as in history.Filter. If both are zero, every file is read in full.
	Since, Until time.Time
	// Blocks asks for the requests that decide where the five-hour blocks within the dates start.
	Blocks bool
	// Windows asks for the whole of each subscription window that reaches into the dates.
	Windows bool
	// Projects asks for each session's project to have the name that it has among all sessions.
	Projects bool
	// AllAsBackground leaves no file out.
	AllAsBackground bool
	// Agent, if set, is the only one whose requests start blocks.
	Agent agents.ID
}

// Read returns the logs of the files that are needed. Each agent's first request is among them.
func Read(ctx context.Context, in Input) (record.Output, error) {
	dates := period{since: in.Since, until: in.Until}
	if dates.since.IsZero() && dates.until.IsZero() {
		return record.Read(ctx, in.Ingest)
	}
	reader, err := record.NewReader(ctx, in.Ingest)
	if err != nil {
		return record.Output{}, err
	}
	c := chooser{reader: reader}
	c.readOrSkim(ctx, in.Ingest, dates)
	if in.Windows {
		c.read(counted, dates.widened(longestWindow(c.logs)).meets)
	}
	c.follow(counted, measuredWith)

	// Who owns a result depends on the results of other files.
	c.follow(fullBackground, linksOf)
	if dependsOnAll(c.logs) || hasSchemas(c.logs) {
		c.read(fullBackground, everyFile)
	}

	if in.AllAsBackground || in.Windows {
		c.read(usageBackground, everyFile)
	}
	if in.Blocks {
		c.readBackToGap(dates, in.Agent)
	}
	c.readOldest()
	c.follow(usageBackground, linksOf)
	if len(c.unread) > 0 && (in.Projects && projectsDependOnAll(c.logs) || dependsOnAll(c.logs)) {
		c.read(usageBackground, everyFile)
	}
	return reader.Finish(c.files)
}

// depth is how closely a file is read, and what for.
type depth uint8

const (
	counted depth = iota
	fullBackground
	usageBackground
)

// chooser holds the files that have been read, and those that have only been skimmed.
type chooser struct {
	reader *record.Reader
	files  []record.Encoded
	// logs has the transcripts of those files, for as long as some are unread.
	logs   []*record.Transcript
	unread []skimmed
}

// skimmed is a file that has not been parsed.
type skimmed struct {
	sessions.Source
	sessions.Outline
}

// readOrSkim reads the files that may have something within the dates, and skims the others.
func (c *chooser) readOrSkim(ctx context.Context, in record.Input, dates period) {
	var mu sync.Mutex
	isOutside := func(source sessions.Source) bool {
		skimmer, canSkim := source.(sessions.Skimmer)
		if !canSkim {
			return false
		}
		outline, isSure := skimmer.Skim(ctx, dates.contains)
		if !isSure {
			return false
		}
		if in.Progress != nil {
			in.Progress(int(source.Info().Size))
		}
		mu.Lock()
		defer mu.Unlock()
		c.unread = append(c.unread, skimmed{source, outline})
		return true
	}
	c.add(c.reader.Read(record.Round{Files: in.Files, Skip: isOutside, Progress: in.Progress}), counted)
}

// read reads the unread files that isNeeded accepts, and returns their logs.
func (c *chooser) read(as depth, isNeeded func(*sessions.Outline) bool) []*record.Transcript {
	round := record.Round{UsageOnly: as == usageBackground}
	c.unread = slices.DeleteFunc(c.unread, func(f skimmed) bool {
		isTaken := isNeeded(&f.Outline)
		if isTaken {
			round.Files = append(round.Files, f.Source)
		}
		return isTaken
	})
	return c.add(c.reader.Read(round), as)
}

// add takes in the records of a round, and returns their logs if there is anything left to choose.
func (c *chooser) add(files []record.Encoded, as depth) []*record.Transcript {
	var logs []*record.Transcript
	for _, f := range files {
		f.IsBackground = as != counted
		c.files = append(c.files, f)
		if len(c.unread) == 0 {
			continue
		}
		if r, err := record.Decode(f.Bytes); err == nil { // Package history reports the fault.
			for i := range r.Transcripts {
				logs = append(logs, &r.Transcripts[i])
			}
		}
	}
	c.logs = append(c.logs, logs...)
	return logs
}

func everyFile(*sessions.Outline) bool { return true }
