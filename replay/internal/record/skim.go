package record

import (
	"sync"
	"time"

	"session-replay/sessions"
)

// Depth is how closely a file is read.
type Depth uint8

// The depths.
const (
	// InFull measures each result.
	InFull Depth = iota
	// AsBackground is for a file of which nothing is counted. Its log has every entry, for
	// what that says of other files, but its results have no size.
	AsBackground
)

// Skimmed is a file that has not been parsed.
type Skimmed struct {
	File sessions.Source
	sessions.Outline
}

// ReadOrSkim is the first round. It reads in full the files of the input that may have
// something at a wanted time, and returns the outlines of the others.
func (r *Reader) ReadOrSkim(isWanted func(time.Time) bool) (logs []*Record, others []Skimmed) {
	ctx, in := r.shared.ctx, r.shared.in
	var mu sync.Mutex
	logs = r.readEach(in.Files, InFull, func(g *fileIngester, f sessions.Source) []*Record {
		skimmer, canSkim := f.(sessions.Skimmer)
		if !canSkim {
			return g.read(f, in.Progress)
		}
		outline, isOutside := skimmer.Skim(ctx, isWanted)
		if !isOutside {
			return g.read(f, in.Progress)
		}
		if in.Progress != nil {
			in.Progress(int(f.Info().Size))
		}
		mu.Lock()
		defer mu.Unlock()
		others = append(others, Skimmed{File: f, Outline: outline})
		return nil
	})
	return logs, others
}

// ReadSkimmed is a later round. The progress of its files has been reported already.
func (r *Reader) ReadSkimmed(files []sessions.Source, depth Depth) []*Record {
	if len(files) == 0 {
		return nil
	}
	return r.readEach(files, depth, func(g *fileIngester, f sessions.Source) []*Record {
		return g.read(f, nil)
	})
}
