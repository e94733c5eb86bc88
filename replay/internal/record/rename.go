package record

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
)

var (
	uuidStart = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-`)
	idDigest  = regexp.MustCompile(`^[0-9a-f]{4}\.[0-9a-f]{16}$`)
)

// IsIDDigest reports whether a text has the form that DigestOfID gives.
func IsIDDigest(text string) bool { return idDigest.MatchString(text) }

// DigestOfID returns what an export has in place of the id of a session or a thread. It is
// the same for everybody, so that exports which overlap count once, and it must never change.
//
// It starts with a UUID's first four digits, so that it nearly always sorts as the id does.
// An empty id stays empty, and a digest stays as it is.
func DigestOfID(id string) string {
	if id == "" || IsIDDigest(id) {
		return id
	}
	hash := xxh3.HashString(id)
	if uuidStart.MatchString(id) {
		return fmt.Sprintf("%s.%016x", id[:4], hash)
	}
	return fmt.Sprintf("%04x.%016x", uint16(hash), hash)
}

// Hash is the same for a session's id and for its digest.
func (s SessionID) Hash() uint64 {
	id := s.Value()
	if !IsIDDigest(id) {
		return xxh3.HashString(id)
	}
	hash, _ := strconv.ParseUint(id[len("0000."):], 16, 64) // It has the form of one.
	return hash
}

// RenameIDs replaces each id of a session or of a lineage, and each name of a thread. Both
// functions have to leave an empty one empty.
func (t *Transcript) RenameIDs(rename, renameThread func(string) string) {
	lineage := &t.Lineage
	for _, id := range [...]*string{&lineage.Thread, &lineage.Session, &lineage.Rollout, &lineage.Base, &lineage.Unmarked} {
		*id = rename(*id)
	}
	for i, known := range t.SubagentTypes {
		t.SubagentTypes[i].Session = SessionNamed(rename(known.Session.Value()))
		t.SubagentTypes[i].Thread = renameThread(known.Thread)
	}
	for i, thread := range t.Threads {
		t.Threads[i].Name = renameThread(thread.Name)
	}
	var old, renamed SessionID
	for e := range t.Entries {
		if e.Session != old {
			old = e.Session
			renamed = SessionNamed(rename(old.Value()))
		}
		e.Session = renamed
		if r := e.Request(); r != nil && r.Subject != "" {
			r.RequestAttrs = new(*r.RequestAttrs) // Other requests share these.
			r.Subject = renameThread(r.Subject)
		}
	}
}

// RenameModels replaces the model of each pass. The request then has attributes of its own.
func (r *Request) RenameModels(rename func(string) string) {
	r.RequestAttrs = new(*r.RequestAttrs)
	r.Model = rename(r.Model)
	if r.passes == nil {
		return
	}
	passes := slices.Clone(*r.passes)
	for i, pass := range passes {
		passes[i].Model = rename(pass.Model)
	}
	r.passes = &passes
}
