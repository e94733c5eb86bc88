package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Scope says which part of the store a run is about, and whether the run adds to it.
type Scope struct {
	// Search is the one that found the run's sources. IsDefault is set if the user named no path.
	Search    *agents.Search
	IsDefault bool
	// Fills is set if the run keeps what it reads. It then reads the own sources in full,
	// even if it needs only their usage.
	Fills bool
}

// CanServe reports whether stored records have what an input asks for. They are measured in
// the default way.
func CanServe(in record.Input) bool {
	return in.UsageOnly || in.Measuring() == new(record.Input).Measuring()
}

var errPartial = errors.New("it could not be read to its end")

// reading is one call of Read.
type reading struct {
	*Store
	in record.Input
	locator
	// live has the run's own sources by their keys, and byInfo the same by their descriptions.
	live   map[string]*liveSource
	byInfo map[*sessions.SourceInfo]*liveSource
	// older has the entries that belong in the run, and are not of a source as it is now.
	older []olderEntry
	// needless is what can be deleted.
	needless []replacement
}

// liveSource is a source in the own folders.
type liveSource struct {
	place
	info *sessions.SourceInfo
	// record is its record, once it has been loaded or made. Stored is the name of that in the
	// store, or empty.
	record record.Encoded
	stored string
	// isLoaded is set if the source did not have to be read.
	isLoaded bool
}

type olderEntry struct {
	*entry
	path string
}

// Read returns what record.Read does, without reading the sources that have not changed. It
// adds the records of those that the search would have found if they had not been deleted or
// lost requests. Those were measured as the store measures, whatever the input asks for.
//
// What cannot be read of the store is among the records, as a fault. See also WriteErr.
func (s *Store) Read(ctx context.Context, in record.Input, scope Scope) (record.Output, error) {
	r := s.newReading(in, scope)
	faults := s.load(r.take)
	if s.unusable != nil {
		out, err := record.Read(ctx, in)
		out.Files = append(out.Files, record.Encoded{Source: &sessions.SourceInfo{Path: s.Folder}, Err: s.unusable})
		return out, err
	}
	out, err := r.readChanged(ctx)
	if err != nil {
		return out, err
	}
	gone := r.settleOlder()
	if !scope.IsDefault {
		out.Files = slices.DeleteFunc(out.Files, func(f record.Encoded) bool { return r.isDeletedPath(f, gone) })
	}
	out.Files = slices.Concat(out.Files, gone, r.settleFaults(faults))
	if r.Fills {
		s.succeeded(s.replace(r.needless))
		s.removeLeftovers(time.Hour)
	}
	return out, nil
}

func (s *Store) newReading(in record.Input, scope Scope) *reading {
	r := &reading{Store: s, in: in, live: map[string]*liveSource{}, byInfo: map[*sessions.SourceInfo]*liveSource{}}
	r.locator = locator{ownFolders: &s.own, Scope: scope, folders: map[string]storedFolder{}}
	r.Fills = scope.Fills && CanServe(r.in)
	for _, source := range in.Files {
		if p, isOwn := s.own.placeOf(source.Info().Path); isOwn {
			live := &liveSource{place: p, info: source.Info()}
			r.live[p.key()] = live
			r.byInfo[live.info] = live
		}
	}
	return r
}

// take sorts one entry: it is a source's record, or an older one, or not for this run.
func (r *reading) take(e *entry) {
	live := r.live[keyOf(e.name)]
	var path string
	if live != nil {
		path = live.info.Path
	} else if located, belongs := r.locate(e.place); belongs {
		path = located
	} else {
		return
	}
	e.bytes = r.asNeeded(e.bytes)
	if live == nil || live.isLoaded || !live.isUnchangedSince(e) || e.release != r.release || !CanServe(r.in) {
		r.older = append(r.older, olderEntry{e, path})
		return
	}
	live.record = e.encoded(live.info)
	live.stored = e.name
	live.isLoaded = true
	if r.in.Progress != nil {
		r.in.Progress(int(live.info.Size))
	}
}

func (l *liveSource) isUnchangedSince(e *entry) bool {
	return e.place == l.place && e.stamp == l.info.Stamp && e.stamp != "" && !e.isPartial
}

func (e *entry) encoded(source *sessions.SourceInfo) record.Encoded {
	return record.Encoded{Bytes: e.bytes, Digest: e.digest, Thread: e.thread, Source: source}
}

// asNeeded lets go of a record's details if the run has no use for them.
func (r *reading) asNeeded(data []byte) []byte {
	if r.in.UsageOnly {
		if usage, err := record.UsageOf(data); err == nil { // Package history reports the fault.
			return usage
		}
	}
	return data
}

// readChanged reads the sources whose records were not loaded, and returns those of all sources.
func (r *reading) readChanged(ctx context.Context) (record.Output, error) {
	asAsked := r.in
	asAsked.Files = nil
	asAsked.Made = r.keep
	inFull := record.Input{Made: r.keep, Progress: r.in.Progress, Workers: r.in.Workers}
	var loaded []record.Encoded
	for _, source := range r.in.Files {
		switch live := r.byInfo[source.Info()]; {
		case live != nil && live.isLoaded:
			loaded = append(loaded, live.record)
		case live != nil && r.Fills && r.in.UsageOnly:
			inFull.Files = append(inFull.Files, source)
		default:
			asAsked.Files = append(asAsked.Files, source)
		}
	}
	out, err := record.Read(ctx, asAsked)
	out.Files = append(out.Files, loaded...)
	if err != nil || len(inFull.Files) == 0 {
		return out, err
	}
	full, err := record.Read(ctx, inFull)
	out.Files = append(out.Files, full.Files...)
	return out, err
}

// keep stores a record as soon as it is made, so that an interrupted run is not in vain.
func (r *reading) keep(made *record.Encoded) {
	live := r.byInfo[made.Source]
	if live == nil {
		return
	}
	hasNothing := made.Err != nil && made.Thread == 0
	if r.Fills && !hasNothing && made.Bytes != nil {
		e := entry{
			place: live.place, stamp: live.info.Stamp, release: r.release,
			isPartial: made.Err != nil, thread: made.Thread, digest: made.Digest, bytes: made.Bytes,
		}
		if r.succeeded(r.put(&e)) {
			live.stored = e.name
		}
	}
	made.Bytes = r.asNeeded(made.Bytes)
	live.record = *made
}

// settleOlder returns the older records that no source has taken the place of.
func (r *reading) settleOlder() (gone []record.Encoded) {
	byThread := map[uint64][]*liveSource{}
	for _, live := range r.live {
		byThread[live.record.Thread] = append(byThread[live.record.Thread], live)
	}
	for _, e := range r.older {
		samePlace := r.live[keyOf(e.name)]
		if e.thread == 0 { // It has no conversation.
			if r.Fills && (samePlace == nil || samePlace.stored != e.name) {
				r.succeeded(r.remove(e.name))
			}
			continue
		}
		// A transcript that was renamed, moved or compressed still has the same thread.
		heirs := byThread[e.thread]
		if samePlace != nil {
			heirs = append([]*liveSource{samePlace}, heirs...)
		}
		if i := slices.IndexFunc(heirs, e.isReplacedBy); i >= 0 {
			r.needless = append(r.needless, replacement{old: e.name, by: heirs[i].stored})
			continue
		}
		if samePlace != nil && r.Fills {
			_ = createEmpty(r.path(e.name + earlierEnding)) // It is there from the second time on.
		}
		kept := e.encoded(&sessions.SourceInfo{Path: e.path})
		kept.IsGone = true
		if e.isPartial {
			kept.Err = errPartial
		}
		gone = append(gone, kept)
	}
	return gone
}

// isReplacedBy reports whether a source has all that an entry says was billed. One that has
// not changed does, even if this release reads it differently.
func (e *entry) isReplacedBy(live *liveSource) bool {
	return live.record.Err == nil && live.isUnchangedSince(e) || record.Covers(live.record.Bytes, e.bytes)
}

// isDeletedPath reports whether a record is only the fault of a path that the user has named
// and that no longer exists, although the store knows what was there.
func (r *reading) isDeletedPath(f record.Encoded, gone []record.Encoded) bool {
	if !errors.Is(f.Err, fs.ErrNotExist) {
		return false
	}
	search := r.Search.Instead(f.Source.Path)
	return slices.ContainsFunc(gone, func(kept record.Encoded) bool {
		_, isListed := search.Locate(agents.Absolute(kept.Source.Path))
		return isListed
	})
}

// settleFaults returns a fault for each unreadable file that no source can rebuild, and sets
// the damaged ones aside. Their names do not say which runs they belong in, so they count in all.
func (r *reading) settleFaults(files []unreadable) (faults []record.Encoded) {
	if len(files) == 0 {
		return nil
	}
	existing := r.existingKeys()
	for _, f := range files {
		if existing[keyOf(f.name)] && !r.has(f.name+earlierEnding) {
			r.replaceUnreadable(f)
			continue
		}
		if errors.Is(f.err, record.ErrDamaged) {
			if r.Fills && os.Rename(r.path(f.name+f.ending), r.path(f.name+damagedEnding)) == nil {
				f.ending = damagedEnding
			}
			f.err = fmt.Errorf("%w and its transcript is gone, so its requests are missing. "+
				"Restore it from a backup, or delete it", f.err)
		}
		faults = append(faults, record.Encoded{Source: &sessions.SourceInfo{Path: r.path(f.name + f.ending)}, Err: f.err})
	}
	return faults
}

// replaceUnreadable has a file deleted if its source has just been stored again.
func (r *reading) replaceUnreadable(f unreadable) {
	live := r.live[keyOf(f.name)]
	switch {
	case live == nil || !r.Fills:
	case live.stored == f.name:
		_ = os.Remove(r.path(f.name + damagedEnding)) // Mostly the new file has simply replaced the old.
	default:
		r.needless = append(r.needless, replacement{old: f.name, by: live.stored})
	}
}

// existingKeys returns those of all sources in the own folders, also outside the run's search.
func (r *reading) existingKeys() map[string]bool {
	keys := map[string]bool{}
	for _, source := range r.Sources() {
		if p, isOwn := r.own.placeOf(source.Info().Path); isOwn {
			keys[p.key()] = true
		}
	}
	return keys
}
