package history

import (
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
)

// fingerprint returns what a fork's copy of an entry has in common with the original,
// or zero if there is nothing.
func fingerprint(e entry) uint64 {
	switch body := e.Body.(type) {
	case *record.Request:
		if body.Totals == 0 {
			return e.ID.Short()
		}
		return body.Totals
	case *record.Result:
		return body.Call
	}
	return 0
}

// fingerprintsOf returns the fingerprints of all that the files of a thread hold.
func fingerprintsOf(files []draft) map[uint64]bool {
	fingerprints := map[uint64]bool{}
	for _, d := range files {
		for _, e := range d.entries {
			if f := fingerprint(e); f != 0 {
				fingerprints[f] = true
			}
		}
	}
	return fingerprints
}

// endCopiedHistories finds where each fork's own history starts, if its file leaves
// that in doubt. A parent is indexed once, however many forks it has.
func endCopiedHistories(drafts []draft, byName map[string][]draft) {
	forksOf := map[string][]draft{}
	for _, d := range drafts {
		if parent := d.file.Lineage.Unmarked; parent != "" {
			forksOf[parent] = append(forksOf[parent], d)
		}
	}
	for parent, forks := range forksOf {
		inParent := fingerprintsOf(byName[parent])
		for _, d := range forks {
			if len(byName[parent]) > 0 {
				d.startOwnHistoryAt(d.endOfCopyOf(inParent))
			} else {
				d.startOwnHistoryAt(d.endOfCopyWithoutParent())
			}
		}
	}
}

// endOfCopyOf returns the length of the opening run of requests and results that the
// parent has too. The run goes on over a gap in the burst that created the file, since
// a migration takes the turns that were rolled back out of the parent.
func (d draft) endOfCopyOf(inParent map[uint64]bool) int {
	end := 0
	for i, e := range d.entries {
		if inParent[fingerprint(e)] || e.lacksUsage() && d.inOpeningBurst(e) {
			end = i + 1
		} else if e.isRequest() && !d.inOpeningBurst(e) {
			break
		}
	}
	return end
}

// endOfCopyWithoutParent goes by the times if they show a copy, and else by where the
// reader took the fork's own history to start.
func (d draft) endOfCopyWithoutParent() int {
	if d.file.Lineage.CopiedUntil.IsZero() {
		return max(0, slices.IndexFunc(d.entries, func(e entry) bool { return e.origin != sessions.Inherited }))
	}
	end := 0
	for i, e := range d.entries {
		if d.inOpeningBurst(e) {
			end = i + 1
		} else if e.isRequest() {
			break
		}
	}
	return end
}

// inOpeningBurst reports whether an entry was written as the file was created.
func (d draft) inOpeningBurst(e entry) bool {
	burstEnd := record.InstantOf(d.file.Lineage.CopiedUntil)
	return burstEnd != 0 && e.At <= burstEnd
}

func (d draft) startOwnHistoryAt(firstOwn int) {
	for i := range d.entries {
		if i < firstOwn {
			d.entries[i].origin = sessions.Inherited
		} else {
			d.entries[i].origin = sessions.Native
		}
	}
}
