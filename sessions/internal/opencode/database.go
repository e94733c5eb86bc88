package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/database"
	"session-replay/sessions/internal/jsonl"
)

// layout names the tables of one version. No others are ever read: some hold credentials.
type layout struct {
	sessions, messages, parts string
	// kind is the SQL for a message's type. messageOrder sorts the messages, and
	// partOrder gives a text by which a message's parts are sorted.
	kind, messageOrder, partOrder string
}

// An upgrade copies the sessions and keeps the old tables, so a database can have both.
var layouts = []layout{
	{sessions: "session", messages: "message", parts: "part", kind: "''", messageOrder: "time_created, id", partOrder: "id"},
	{sessions: "session_v2", messages: "session_message", parts: "session_part", kind: "type", messageOrder: "seq", partOrder: "printf('%09d', ordinal)"},
}

var laterLayout = regexp.MustCompile(`^session_v(?:[3-9]|\d\d+)$`)

// findInDatabase returns a source for each session. Its path goes on from the database's with
// the table and the id. An error may come with the sources that could be listed.
func findInDatabase(path string) (sources []sessions.Source, err error) {
	db, tables, err := database.Open(path)
	if err != nil {
		return nil, database.SafeError(err)
	}
	isKnown := false
	seen := map[string]bool{}
	for _, l := range layouts {
		if !tables[l.sessions] || !tables[l.messages] {
			continue
		}
		isKnown = true
		if !tables[l.parts] {
			l.parts = ""
		}
		found, listErr := l.find(db, path, seen)
		sources = append(sources, found...)
		err = cmp.Or(err, database.SafeError(listErr))
	}
	for table := range tables {
		isKnown = isKnown && !laterLayout.MatchString(table)
	}
	if !isKnown {
		return sources, database.ErrUnknown
	}
	return sources, err
}

// find lists the sessions of a layout. It adds their ids to seen, which has those of the older layout.
func (l layout) find(db *sql.DB, path string, seen map[string]bool) (sources []sessions.Source, err error) {
	var headers []header
	var h header
	query := fmt.Sprintf(`SELECT substr(ifnull(id, ''), 1, %[1]d), substr(ifnull(parent_id, ''), 1, %[1]d), substr(ifnull(directory, ''), 1, %[2]d),
		substr(ifnull(version, ''), 1, %[1]d), CAST(ifnull(time_created, 0) AS INTEGER) FROM %[3]s`, jsonl.MaxName, jsonl.MaxPath, l.sessions)
	err = database.EachRow(context.Background(), db, query, nil, []any{&h.id, &h.parent, &h.folder, &h.version, &h.created},
		func() { headers = append(headers, h) })
	q, prepareErr := l.prepare(db)
	if prepareErr != nil {
		return nil, prepareErr
	}
	for _, h := range headers {
		h.hasOriginal = seen[h.id]
		seen[h.id] = true
		src := &source{header: h, load: func(ctx context.Context, s *session) error { return database.SafeError(q.load(ctx, s)) }}
		src.Path = filepath.Join(path, l.sessions, cmp.Or(jsonl.Identifier(strings.Trim(h.id, ".")), sessions.StandInName([]byte(h.id))))
		// Any other fault is that of this session's rows, and is reported when they are read.
		if stampErr := database.SafeError(q.stamp(src)); errors.Is(stampErr, database.ErrLocked) || errors.Is(stampErr, database.ErrUnknown) {
			return sources, stampErr
		}
		sources = append(sources, src)
	}
	return sources, err
}

// queries are those that are made for each session of a layout, given its id. They are compiled once.
type queries struct {
	db *sql.DB
	// sizes has a row for each table. parts is nil if the layout has no table of them.
	sizes, messages, parts *sql.Stmt
}

func (l layout) prepare(db *sql.DB) (q *queries, err error) {
	compile := func(query string) *sql.Stmt {
		statement, compileErr := db.PrepareContext(context.Background(), query)
		err = cmp.Or(err, compileErr)
		return statement
	}
	var sizes []string
	for table := range strings.FieldsSeq(l.messages + " " + l.parts) {
		sizes = append(sizes, "SELECT count(*), ifnull(sum(octet_length(data)), 0), ifnull(sum(time_updated & 0xffffffff), 0) FROM "+
			table+" WHERE session_id = ?1")
	}
	data := fmt.Sprintf("iif(octet_length(data) > %d, NULL, CAST(ifnull(data, '') AS BLOB))", jsonl.MaxLine)
	q = &queries{db: db, sizes: compile(strings.Join(sizes, " UNION ALL "))}
	q.messages = compile(fmt.Sprintf("SELECT id, %s, %s FROM %s WHERE session_id = ? ORDER BY %s", l.kind, data, l.messages, l.messageOrder))
	if l.parts != "" { // SQLite would copy the parts to sort them.
		q.parts = compile(fmt.Sprintf("SELECT message_id, %s, %s FROM %s WHERE session_id = ?", l.partOrder, data, l.parts))
	}
	return q, err
}

// stamp gives a source its Size and its Stamp, from its own rows alone. That fetches none of their data.
func (q *queries) stamp(src *source) error {
	stamp := fmt.Sprintln(src.header)
	var count, bytes, times int64
	err := database.EachRowOf(context.Background(), q.sizes, []any{src.header.id}, []any{&count, &bytes, &times}, func() {
		src.Size += bytes
		stamp += fmt.Sprintln(count, bytes, times)
	})
	if err == nil {
		src.Stamp = sessions.IDOf(stamp).Hex()
	}
	return err
}

// rowData receives a row's JSON. It is nil if that is too long to be read.
type rowData []byte

// Scan implements sql.Scanner. It saves a copy: the driver never uses a value's memory again.
func (d *rowData) Scan(value any) error {
	*d, _ = value.([]byte)
	return nil
}

// load reads a session in one transaction, so that it is whole even while the client writes.
func (q *queries) load(ctx context.Context, s *session) error {
	tx, err := q.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It has changed nothing.
	var id, kind string
	var data rowData
	byID := map[string]*message{}
	err = database.EachRowOf(ctx, tx.StmtContext(ctx, q.messages), []any{s.id}, []any{&id, &kind, &data},
		func() { byID[id] = s.addMessage(id, kind, data) })
	if q.parts == nil {
		return err
	}
	partRows := map[*message][]*part{}
	var order string
	partsErr := database.EachRowOf(ctx, tx.StmtContext(ctx, q.parts), []any{s.id}, []any{&id, &order, &data}, func() {
		if m, p := byID[id], s.newPart(data); m != nil && p != nil {
			p.order = order
			partRows[m] = append(partRows[m], p)
		}
	})
	for m, parts := range partRows {
		slices.SortFunc(parts, func(a, b *part) int { return cmp.Compare(a.order, b.order) })
		m.parts = parts // In 2.x they take the place of the content in the message's own row.
	}
	return cmp.Or(err, partsErr)
}
