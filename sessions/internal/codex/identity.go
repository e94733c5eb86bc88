package codex

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// rolloutName finds the thread in a file's name and, after a revert, the rollout.
var rolloutName = regexp.MustCompile(`([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_([^.]+))?\.jsonl`)

// namesInPath returns the thread and the rollout that a file's name gives, if it does.
func namesInPath(path string) []string {
	m := rolloutName.FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return nil
	}
	return m[1:]
}

// identity is whose rollout a file is, and where its own history starts.
type identity struct {
	// isScripted is set for `codex exec`.
	isScripted bool
	path       string
	// known is set once the first line has been read.
	known bool
	// hasRealID is set when the thread's id is the real one, not a stand-in.
	hasRealID bool

	thread, session, rollout string
	isSubagent               bool
	// scope makes ids unique that are only unique within one file's history.
	scope sessions.ID

	// base is the rollout that holds the history before the ordinal baseEnd.
	base    string
	baseEnd int64

	copied copyFinder
}

// readFirstLine finds out whose file this is, since a later session_meta may be a parent's.
// A file that has lost that line goes by its name.
func (id *identity) readFirstLine(fields *lineFields, now time.Time, line []byte) {
	p := &fields.payload
	id.known = true
	var threadInName string
	if names := namesInPath(id.path); names != nil {
		threadInName = names[0]
		id.rollout = names[1]
	}
	if fields.kind.Is("session_meta") {
		id.thread = jsonl.Name(p.id)
	}
	id.hasRealID = id.thread != "" || threadInName != ""
	id.thread = cmp.Or(id.thread, threadInName, sessions.StandInName(line))
	id.rollout = cmp.Or(id.rollout, id.thread)
	id.session = id.thread
	id.scope = sessions.IDOf(id.thread)
	if !fields.kind.Is("session_meta") {
		return
	}

	id.isScripted = p.source.Is("exec")
	spawnedBy := cmp.Or(jsonl.Name(p.parent), jsonl.Name(p.source.Get("subagent", "thread_spawn", "parent_thread_id")))
	parent := spawnedBy
	if root := jsonl.Name(p.sessionID); root != "" && root != id.thread {
		parent = root
	}
	if parent != "" {
		id.session = parent
		id.isSubagent = true
	}
	id.base = jsonl.Name(p.base.Get("thread_id"))
	if id.base != "" {
		// Nothing is copied into such a file. After a revert it shares its thread
		// with another, and its running totals restart.
		id.baseEnd, _ = p.base.Get("end_ordinal_exclusive").Count(maxNumber)
		id.scope = sessions.HashNumbers(id.baseEnd, p.timestamp.Time(now).UnixMilli()).Within(id.scope)
		return
	}
	forkedFrom := jsonl.Name(p.forkedFrom)
	id.copied = copyFinder{thread: id.thread, parent: cmp.Or(forkedFrom, spawnedBy, parent), declared: forkedFrom != ""}
	id.copied.statedEnd, _ = p.ownFrom.Count(maxNumber)
	id.copied.start(now)
}

func (id *identity) lineage() sessions.Lineage {
	l := sessions.Lineage{Thread: id.thread, Session: id.session, Rollout: id.rollout, Base: id.base, BaseEnd: id.baseEnd}
	if !id.copied.isCertain() {
		l.Unmarked = id.copied.parent
		l.CopiedUntil = id.copied.copiedUntil()
	}
	return l
}

// repositoryID returns an ID that is the same for every spelling of a git remote's
// address, or zero if there is no address. The scheme, the credentials, the port,
// the case and a final ".git" make no difference.
func repositoryID(address string) sessions.ID {
	address = strings.ToLower(strings.TrimSpace(address))
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = address
	}
	host, path, _ := strings.Cut(rest, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		// A port follows the colon in a URL. In "git@host:owner/name" the path does.
		if !hasScheme {
			path = host[colon+1:] + "/" + path
		}
		host = host[:colon]
	}
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if host == "" && path == "" {
		return sessions.ID{}
	}
	return sessions.IDOf(host + "/" + path)
}
