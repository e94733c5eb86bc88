// Package needed has ingest read only what a date filter needs.
//
// Each file is skimmed first. It is then read in full, read as background, or left out:
//
//   - In full, if it has a time within the dates or the skim is in doubt, or if it is
//     of the same session as such a file, or holds history that the session inherits.
//   - As background, which measures no result, if it shares an id with a
//     file that is read, or if the run asks something of it: see Input.
//
// Package history relates two files only through an id or a session that both have.
// So the files that are read are settled just as they are among all files, and those that
// are left out have nothing that the filter keeps. Where that does not hold, dependsOnAll
// says so, and no file is left out.
package needed

import (
	"context"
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
	c.logs, c.unread = reader.ReadOrSkim(dates.contains)
	if in.Windows {
		c.read(record.InFull, dates.widened(longestWindow(c.logs)).meets)
	}
	c.follow(record.InFull, measuredWith)

	if in.AllAsBackground || in.Windows {
		c.read(record.AsBackground, everyFile)
	}
	if in.Blocks {
		c.readBackToGap(dates, in.Agent)
	}
	c.readOldest()
	c.follow(record.AsBackground, linksOf)
	if in.Projects && projectsDependOnAll(c.logs) || dependsOnAll(c.logs) {
		c.read(record.AsBackground, everyFile)
	}
	return reader.Finish()
}

// chooser holds the files that have been read, and those that have only been skimmed.
type chooser struct {
	reader *record.Reader
	logs   []*record.Record
	unread []record.Skimmed
}

// read reads the unread files that isNeeded accepts, and returns their logs.
func (c *chooser) read(depth record.Depth, isNeeded func(*sessions.Outline) bool) []*record.Record {
	var files []sessions.Source
	left := c.unread[:0]
	for _, f := range c.unread {
		if isNeeded(&f.Outline) {
			files = append(files, f.File)
		} else {
			left = append(left, f)
		}
	}
	c.unread = left
	logs := c.reader.ReadSkimmed(files, depth)
	c.logs = append(c.logs, logs...)
	return logs
}

func everyFile(*sessions.Outline) bool { return true }
