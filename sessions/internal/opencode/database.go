package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

// The errors of a database. SQLite's own messages can quote its content.
var (
	errLocked     = errors.New("the database is locked by another program: try again later")
	errDamaged    = errors.New("the database is damaged")
	errCannotOpen = errors.New("the database cannot be opened: it must be readable, and one with a -wal file needs a folder that can be written")
	errUnknown    = errors.New("a database whose tables are not those of OpenCode 1.x or 2.x")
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
	db, tables, err := openDatabase(path)
	if err != nil {
		return nil, safeError(err)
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
		err = cmp.Or(err, safeError(listErr))
	}
	for table := range tables {
		isKnown = isKnown && !laterLayout.MatchString(table)
	}
	if !isKnown {
		return sources, errUnknown
	}
	return sources, err
}

// openDatabase opens a database for reading alone, and lists its tables.
func openDatabase(path string) (*sql.DB, map[string]bool, error) {
	path, err := filepath.EvalSymlinks(path) // The side files lie beside the real one.
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, nil, err
	}
	db, tables, err := openWith(path, "")
	if errors.Is(safeError(err), errCannotOpen) {
		// SQLite cannot make its side files here. With no log there is no writer, and none are needed.
		if log, statErr := os.Stat(path + "-wal"); errors.Is(statErr, os.ErrNotExist) || statErr == nil && log.Size() == 0 {
			return openWith(path, "&immutable=1")
		}
	}
	return db, tables, err
}

var uriEscapes = strings.NewReplacer("%", "%25", "?", "%3f", "#", "%23")

func openWith(path, moreOptions string) (*sql.DB, map[string]bool, error) {
	// With temp_store in memory, sorting puts none of the content in a file.
	const options = "?mode=ro&_pragma=busy_timeout(1000)&_pragma=temp_store(memory)&_pragma=trusted_schema(0)"
	uriPath := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // On Windows it begins with a drive.
	db, err := sql.Open("sqlite", "file://"+uriEscapes.Replace(uriPath)+options+moreOptions)
	if err != nil {
		return nil, nil, err
	}
	db.SetConnMaxIdleTime(time.Second) // Nobody closes a source, so the connections close themselves.
	tables := map[string]bool{}
	var table string
	err = eachRow(context.Background(), db, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0", nil,
		[]any{&table}, func() { tables[table] = true })
	if err != nil {
		_ = db.Close() // It was only read.
		return nil, nil, err
	}
	return db, tables, nil
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow calls visit once each row of a query is in the columns.
func eachRow(ctx context.Context, db querier, query string, args, columns []any, visit func()) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// find lists the sessions of a layout. It adds their ids to seen, which has those of the older layout.
func (l layout) find(db *sql.DB, path string, seen map[string]bool) (sources []sessions.Source, err error) {
	var headers []header
	var h header
	query := fmt.Sprintf(`SELECT substr(ifnull(id, ''), 1, %[1]d), substr(ifnull(parent_id, ''), 1, %[1]d), substr(ifnull(directory, ''), 1, %[2]d),
		substr(ifnull(version, ''), 1, %[1]d), CAST(ifnull(time_created, 0) AS INTEGER) FROM %[3]s`, jsonl.MaxName, jsonl.MaxPath, l.sessions)
	err = eachRow(context.Background(), db, query, nil, []any{&h.id, &h.parent, &h.folder, &h.version, &h.created},
		func() { headers = append(headers, h) })
	for _, h := range headers {
		h.hasOriginal = seen[h.id]
		seen[h.id] = true
		src := &source{header: h, load: func(ctx context.Context, s *session) error { return safeError(l.load(ctx, db, s)) }}
		src.Path = filepath.Join(path, l.sessions, cmp.Or(jsonl.Identifier(strings.Trim(h.id, ".")), sessions.StandInName([]byte(h.id))))
		// Any other fault is that of this session's rows, and is reported when they are read.
		if stampErr := safeError(l.stamp(db, src)); errors.Is(stampErr, errLocked) || errors.Is(stampErr, errUnknown) {
			return sources, stampErr
		}
		sources = append(sources, src)
	}
	return sources, err
}

// stamp gives a source its Size and its Stamp, from its own rows alone. That fetches none of their data.
func (l layout) stamp(db *sql.DB, src *source) error {
	stamp := fmt.Sprintln(src.header)
	for table := range strings.FieldsSeq(l.messages + " " + l.parts) {
		var rows, bytes, times int64
		query := "SELECT count(*), ifnull(sum(octet_length(data)), 0), ifnull(sum(time_updated & 0xffffffff), 0) FROM " + table + " WHERE session_id = ?"
		if err := db.QueryRowContext(context.Background(), query, src.header.id).Scan(&rows, &bytes, &times); err != nil {
			return err
		}
		src.Size += bytes
		stamp += fmt.Sprintln(rows, bytes, times)
	}
	src.Stamp = sessions.IDOf(stamp).Hex()
	return nil
}

// rowData receives a row's JSON. It is nil if that is too long to be read.
type rowData []byte

// Scan implements sql.Scanner. It saves a copy: the driver never uses a value's memory again.
func (d *rowData) Scan(value any) error {
	*d, _ = value.([]byte)
	return nil
}

// load reads a session in one transaction, so that it is whole even while the client writes.
func (l layout) load(ctx context.Context, db *sql.DB, s *session) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It has changed nothing.
	dataColumn := fmt.Sprintf("iif(octet_length(data) > %d, NULL, CAST(ifnull(data, '') AS BLOB))", jsonl.MaxLine)
	var id, kind string
	var data rowData
	byID := map[string]*message{}
	query := fmt.Sprintf("SELECT id, %s, %s FROM %s WHERE session_id = ? ORDER BY %s", l.kind, dataColumn, l.messages, l.messageOrder)
	err = eachRow(ctx, tx, query, []any{s.id}, []any{&id, &kind, &data}, func() { byID[id] = s.addMessage(id, kind, data) })
	if l.parts == "" {
		return err
	}
	// SQLite would copy the parts to sort them.
	partRows := map[*message][]*part{}
	var order string
	query = fmt.Sprintf("SELECT message_id, %s, %s FROM %s WHERE session_id = ?", l.partOrder, dataColumn, l.parts)
	partsErr := eachRow(ctx, tx, query, []any{s.id}, []any{&id, &order, &data}, func() {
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

// safeError returns what went wrong with a database, in words that hold nothing of it.
func safeError(err error) error {
	known := []error{nil, context.Canceled, context.DeadlineExceeded, errLocked, errUnknown}
	for _, same := range known {
		if errors.Is(err, same) {
			return same
		}
	}
	sqliteErr, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return errDamaged
	}
	switch sqliteErr.Code() & 0xff { // The higher bits only add detail.
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL:
		return errLocked
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return errCannotOpen
	case sqlite3.SQLITE_ERROR: // A column is missing.
		return errUnknown
	}
	return errDamaged
}
