package history

import (
	"cmp"
	"maps"
	"slices"

	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Choice is the transcripts of some whole sessions. Settled on their own, they have the bill
// that those sessions have among all the others.
type Choice struct {
	Transcripts []ChosenTranscript
	// Names has those of all records, chosen or not.
	Names *record.Names
	// Sessions and Requests count those that are chosen, and OtherDates the requests among
	// them that lie outside the filter's dates.
	Sessions, Requests, OtherDates int
	// Unread lists the sources of which nothing could be read.
	Unread []agents.Fault
	Facts
}

// ChosenTranscript is a transcript, less what belongs to other sessions and was not sent in a
// chosen one. Its entries are its own, but they share their Parts and RequestAttrs.
type ChosenTranscript struct {
	record.Transcript
	Path, Account string
	// FolderProject is the project that the transcript's folder belongs to.
	FolderProject string
	// IsPartial is set if it could not be read to its end.
	IsPartial bool
	// HasPseudonyms is set if it comes from an export without names.
	HasPseudonyms bool
}

// chooser cuts a second copy of the threads, in which only the lineages are linked, down to
// what a settled history keeps.
type chooser struct {
	// chosen is nil if every session is.
	chosen map[record.SessionID]bool
	owners map[entryKey]*entry
	// requests has the second copy's, by their serial.
	requests map[uint32]*record.Request
	// changed has the serials of the requests that took figures from a copy which is left out.
	changed map[uint32]bool
}

// Choose returns the sessions in which the filter counts anything.
func Choose(in Input) Choice {
	h := Settle(in)
	choice := Choice{Facts: h.Facts}
	c := newChooser(h, in.Filter)
	c.count(h, &choice)
	projects := projectsOfPlaces(h.Threads)

	files, names := decodeAll(slices.Clone(in.Files), in.Agent)
	files, threads := linkThreads(withIDs(withoutCopies(files), in.Filter.Sessions))
	choice.Names = names
	c.mergeOtherCopies(threads, h.Threads)
	leftOut := c.lineagesLeftOut(threads)
	cut := map[*file][]record.Thread{}
	altered := map[*file]bool{}
	for i, t := range threads {
		entries, isAltered := c.entriesOf(t, h.Threads[i], leftOut)
		altered[t.file] = altered[t.file] || isAltered
		if len(entries) > 0 || c.chosen == nil {
			cut[t.file] = append(cut[t.file], record.Thread{Name: t.Name, Entries: entries})
		}
	}
	for _, f := range files {
		if f.agent == 0 && f.err != nil && !f.isGone {
			choice.Unread = append(choice.Unread, agents.Fault{Path: f.path, Err: f.err})
		}
		if f.agent == 0 || len(cut[f]) == 0 && c.chosen != nil {
			continue
		}
		t := f.Transcript
		t.Threads = cut[f]
		t.SubagentTypes = slices.DeleteFunc(t.SubagentTypes, func(s record.SubagentType) bool {
			return t.Lineage.Thread == "" && !c.has(s.Session)
		})
		if altered[f] {
			t.Digest = alteredDigest(&t)
		}
		choice.Transcripts = append(choice.Transcripts, ChosenTranscript{
			Transcript:    t,
			Path:          f.path,
			Account:       f.account,
			FolderProject: projects[workplace{f.Project, f.Repository}],
			IsPartial:     f.err != nil,
			HasPseudonyms: f.export == record.ExportWithoutNames,
		})
	}
	return choice
}

func newChooser(h History, filter Filter) *chooser {
	c := &chooser{owners: map[entryKey]*entry{}, requests: map[uint32]*record.Request{}, changed: map[uint32]bool{}}
	if !filter.Since.IsZero() || !filter.Until.IsZero() || len(filter.Projects)+len(filter.Sessions) > 0 || filter.Limit > 0 {
		c.chosen = map[record.SessionID]bool{}
	}
	for _, t := range h.Threads {
		for i := range t.entries {
			e := &t.entries[i]
			if e.scope.Owned() {
				c.owners[t.keyOf(e)] = e
			}
			if e.scope == Counted && c.chosen != nil {
				c.chosen[e.Session] = true
			}
		}
	}
	return c
}

func (c *chooser) has(session record.SessionID) bool { return c.chosen == nil || c.chosen[session] }

func (c *chooser) count(h History, choice *Choice) {
	active := map[record.SessionID]bool{}
	for _, t := range h.Threads {
		for _, e := range t.entries {
			if !e.scope.Owned() || !e.isActivity() || !c.has(e.Session) {
				continue
			}
			active[e.Session] = true
			if e.hasUsage() && !e.Request().Supplements {
				choice.Requests++
				if e.scope != Counted {
					choice.OtherDates++
				}
			}
		}
	}
	choice.Sessions = len(active)
}

// projectsOfPlaces returns the project of each thread's workplace. Where a session was started
// there, it is that session's.
func projectsOfPlaces(threads []*Thread) map[workplace]string {
	places := map[workplace]bool{}
	for _, t := range threads {
		places[workplace{t.Project, t.file.Repository}] = true
	}
	projects := projectsOf(slices.Collect(maps.Keys(places)))
	for _, facts := range describeSessions(threads, period{}) {
		projects[facts.workplace] = facts.project
	}
	return projects
}

// mergeOtherCopies gives each chosen request what its copies in other sessions add to it.
func (c *chooser) mergeOtherCopies(threads, settled []*Thread) {
	for _, t := range threads {
		for _, e := range t.entries {
			if e.isRequest() {
				c.requests[e.serial] = e.Request()
			}
		}
	}
	for i, t := range threads {
		for _, e := range t.entries {
			owner := c.owners[settled[i].keyOf(&e)]
			if owner == nil || !e.isRequest() || e.origin == sessions.Inherited || c.has(e.Session) || !c.has(owner.Session) {
				continue
			}
			if own := c.requests[owner.serial]; own != nil {
				before := *own
				own.MergeDuplicate(e.Request())
				c.changed[owner.serial] = c.changed[owner.serial] || *own != before
			}
		}
	}
}

// lineagesLeftOut returns the names of the files that others may go on from, and that are not chosen.
func (c *chooser) lineagesLeftOut(threads []*Thread) map[string]bool {
	leftOut := map[string]bool{}
	for _, t := range threads {
		if lineage := t.file.Lineage; lineage.Thread != "" && c.lengthOf(t) == 0 && c.chosen != nil {
			leftOut[lineage.Thread] = true
			leftOut[lineage.Rollout] = true
		}
	}
	delete(leftOut, "")
	return leftOut
}

// lengthOf returns how many of a thread's entries there are up to the last of a chosen session.
func (c *chooser) lengthOf(t *Thread) int {
	length := len(t.entries)
	for length > 0 && !c.has(t.entries[length-1].Session) {
		length--
	}
	return length
}

// entriesOf returns what is kept of a thread, and whether that differs from what its file has.
// What a chosen session only carries for another is marked as inherited.
func (c *chooser) entriesOf(t, settled *Thread, leftOut map[string]bool) (entries []record.Entry, isAltered bool) {
	kept := t.entries[:c.lengthOf(t)]
	isForeign := func(e entry) bool {
		if owner := c.owners[settled.keyOf(&e)]; owner != nil && e.origin != sessions.Inherited {
			return !c.has(owner.Session)
		}
		return !c.has(e.Session)
	}
	lineage := &t.file.Lineage
	fixesOrigins := leftOut[lineage.Base] || leftOut[lineage.Unmarked] || slices.ContainsFunc(kept, isForeign)

	for _, borrowed := range settled.borrowed {
		if c.has(borrowed.by) && !c.has(borrowed.from.session) {
			entries = append(entries, borrowed.entry())
		}
	}
	isAltered = len(entries) > 0 || len(kept) < len(t.entries)
	for _, e := range kept {
		exported := *e.Entry
		switch {
		case !fixesOrigins:
		case isForeign(e), e.Marker() != nil && e.Marker().Limit != nil && t.endsCopy(e):
			exported.Origin = sessions.Inherited
		default:
			exported.Origin = e.origin
		}
		isAltered = isAltered || exported.Origin != e.Origin || c.changed[e.serial]
		if owner := c.owners[settled.keyOf(&e)]; owner != nil && mayWinAsDigest(exported, owner) {
			exported.Origin++
		}
		if r := e.Request(); r != nil && !c.has(e.Session) {
			r.Labels = record.Labels{ClientVersion: r.ClientVersion, Effort: r.Effort}
		}
		entries = append(entries, exported)
	}
	if fixesOrigins {
		lineage.Unmarked = "" // Its parent would settle the origins once more.
	}
	return entries, isAltered
}

// mayWinAsDigest reports whether a copy has only lost by its session's id, and so needs the next
// weaker origin where ids are digests. After Native that changes nothing else, so it is always
// taken: a reader may know some of the ids.
func mayWinAsDigest(e record.Entry, owner *entry) bool {
	isTie := e.Session != owner.Session && e.At == owner.At && e.Origin == owner.origin
	return isTie && (e.Origin == sessions.Native || record.DigestOfID(e.Session.Value()) < record.DigestOfID(owner.Session.Value()))
}

// alteredDigest returns a digest that is not that of the whole transcript, or of another cut
// of it. The first half stays, and so does the transcript's place among the others.
func alteredDigest(t *record.Transcript) uint64 {
	var figures []int64
	for e := range t.Entries {
		figures = append(figures, int64(e.Origin))
		if r := e.Request(); r != nil {
			figures = append(figures, size(r.FirstPass().Usage))
		}
	}
	return t.Digest ^ (sessions.HashNumbers(figures...).Short()>>32 | 1)
}

// Extent is how much a history has that was billed.
type Extent struct{ Sessions, Requests, Tokens int64 }

// Extent adds up all that the history owns, whatever the filter counts.
func (h History) Extent() Extent {
	extent := Extent{Sessions: int64(len(h.Projects))}
	for _, t := range h.Threads {
		for _, e := range t.entries {
			r := e.Request()
			if !e.hasUsage() || !e.scope.Owned() {
				continue
			}
			if !r.Supplements {
				extent.Requests++
			}
			for pass := range r.Passes {
				extent.Tokens += size(pass.Usage)
			}
		}
	}
	return extent
}

// withIDs gives exported files the ids in place of their digests, wherever a transcript has
// the id or the user has asked for it. An export and its transcripts are then the same sessions.
func withIDs(files []*file, asked []string) []*file {
	if !slices.ContainsFunc(files, (*file).isExported) {
		return files
	}
	ids := map[string]string{}
	learn := func(id string) string {
		if !record.IsIDDigest(id) {
			ids[record.DigestOfID(id)] = id
		}
		return id
	}
	for _, id := range asked {
		learn(id)
	}
	for _, f := range files {
		if !f.isExported() {
			f.RenameIDs(learn, learn)
		}
	}
	restore := func(digest string) string { return cmp.Or(ids[digest], digest) }
	for _, f := range files {
		if f.isExported() && len(ids) > 0 {
			f.RenameIDs(restore, restore)
		}
	}
	return files
}

func (f *file) isExported() bool { return f.export != record.NoExport }
