package store

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"session-replay/categories"
	"session-replay/replay/internal/record"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Contents is all that a store holds.
type Contents struct {
	Records []record.Encoded
	// Scope is that of a run on all of them.
	Scope Scope
	// Bytes is the size of its files.
	Bytes int64
}

// Contents loads the whole store. From then on, every folder that it has records of is an own folder.
func (s *Store) Contents() (c Contents) {
	folders := map[string]bool{}
	s.load(func(e *entry) {
		c.Records = append(c.Records, e.encoded(&sessions.SourceInfo{}))
		folders[s.own.pathOf(e.folder)] = true
	})
	for _, path := range slices.Sorted(maps.Keys(folders)) {
		s.own.add(path)
	}
	c.Scope.Search, _ = agents.NewSearch(s.own.paths(), nil) // Only what is excluded can make it fail.
	files := slices.Clone(s.names)
	for _, name := range s.Readings().names() {
		files = append(files, filepath.Join(readingsName, name))
	}
	for _, name := range files {
		if info, err := os.Stat(s.path(name)); err == nil {
			c.Bytes += info.Size()
		}
	}
	return c
}

// ForgetAll deletes every record, also the damaged ones, the Readings and the Secret.
func (s *Store) ForgetAll() error {
	if s.unusable != nil {
		return s.unusable
	}
	return sessions.WithoutPath(os.RemoveAll(s.path("")))
}

// Forget deletes all that the store has of some sessions. A record that also has others is
// written again without them.
func (s *Store) Forget(ids map[record.SessionID]bool) (err error) {
	if s.unusable != nil {
		return s.unusable
	}
	if s.names, err = list(s.path("")); err != nil { // The user may have taken long to say yes.
		return sessions.WithoutPath(err)
	}
	s.removeLeftovers(0)
	s.load(func(e *entry) { err = cmp.Or(err, s.forgetIn(e, ids)) })
	return sessions.WithoutPath(err)
}

func (s *Store) forgetIn(e *entry, ids map[record.SessionID]bool) error {
	r, err := record.Decode(e.bytes)
	if err != nil {
		return err
	}
	isChanged := false
	for i := range r.Transcripts {
		isChanged = dropSessions(&r.Transcripts[i], ids) || isChanged
	}
	// A file with no conversation goes in any case, since its path may name such a session.
	r.Transcripts = slices.DeleteFunc(r.Transcripts, hasNoEntries)
	switch {
	case len(r.Transcripts) == 0:
		return s.remove(e.name)
	case !isChanged:
		return nil
	}
	rest := *e
	rest.stamp = "" // It is no longer all of its source.
	rest.release = s.release
	if rest.bytes, err = record.Encode(r); err != nil {
		return err
	}
	if err := s.put(&rest); err != nil {
		return err
	}
	return s.remove(e.name)
}

func hasNoEntries(t record.Transcript) bool {
	for range t.Entries {
		return false
	}
	return true
}

// dropSessions takes some sessions out of a transcript, and reports whether it had any of them.
func dropSessions(t *record.Transcript, ids map[record.SessionID]bool) (hadAny bool) {
	isDropped := func(session record.SessionID) bool {
		hadAny = hadAny || ids[session]
		return ids[session]
	}
	for i := range t.Threads {
		thread := &t.Threads[i]
		thread.Entries = slices.DeleteFunc(thread.Entries, func(e record.Entry) bool { return isDropped(e.Session) })
	}
	t.Threads = slices.DeleteFunc(t.Threads, func(thread record.Thread) bool { return len(thread.Entries) == 0 })
	t.SubagentTypes = slices.DeleteFunc(t.SubagentTypes, func(known record.SubagentType) bool { return isDropped(known.Session) })
	if hadAny {
		blankUnusedNames(t)
	}
	return hadAny
}

// blankUnusedNames empties the names that no entry has. The others keep their numbers.
func blankUnusedNames(t *record.Transcript) {
	labels, subjects := map[record.NameID]bool{}, map[record.SubjectID]bool{}
	for _, known := range t.SubagentTypes {
		labels[known.Type] = true
	}
	for e := range t.Entries {
		switch body := e.Body.(type) {
		case *record.Result:
			subjects[body.Subject] = true
		case *record.Request:
			for _, label := range [...]record.NameID{body.Branch, body.Skill, body.ClientVersion} {
				labels[label] = true
			}
			if parts := body.Content.Parts; parts != nil {
				for _, part := range slices.Concat(parts.Added, parts.Calls, parts.Schemas) {
					subjects[part.Subject] = true
				}
				for _, feature := range parts.Features {
					subjects[feature.Subject] = true
				}
			}
		}
	}
	for i := range t.Names.Labels {
		if !labels[record.NameID(i+1)] {
			t.Names.Labels[i] = ""
		}
	}
	for i := range t.Names.Subjects {
		if !subjects[record.SubjectID(i+1)] {
			t.Names.Subjects[i] = record.Subject{Items: []record.Item{{Kind: categories.ToolItem}}}
		}
	}
}
