// Package database reads an agent's SQLite database, while the agent may be writing to it.
// It never changes or copies one, and no error holds anything of the content.
package database

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// The errors of a database. SQLite's own messages can quote its content.
var (
	ErrLocked     = errors.New("the database is locked by another program: try again later")
	errDamaged    = errors.New("the database is damaged")
	ErrCannotOpen = errors.New("the database cannot be opened: it must be readable, and one with a -wal file needs a folder that can be written")
	ErrUnknown    = errors.New("a database whose tables are not those of a known version")
)

// Open opens a database for reading alone, and lists its tables.
func Open(path string) (*sql.DB, map[string]bool, error) {
	path, err := filepath.EvalSymlinks(path) // The side files lie beside the real one.
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, nil, err
	}
	db, tables, err := openWith(path, "")
	if errors.Is(SafeError(err), ErrCannotOpen) {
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
	err = EachRow(context.Background(), db, "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0", nil,
		[]any{&table}, func() { tables[table] = true })
	if err != nil {
		_ = db.Close() // It was only read.
		return nil, nil, err
	}
	return db, tables, nil
}

// EachRow calls visit once each row of a query is in the columns.
func EachRow(ctx context.Context, db *sql.DB, query string, args, columns []any, visit func()) error {
	statement, err := db.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { _ = statement.Close() }() // It has only read.
	return EachRowOf(ctx, statement, args, columns, visit)
}

// EachRowOf is EachRow for a query that has been compiled.
func EachRowOf(ctx context.Context, statement *sql.Stmt, args, columns []any, visit func()) error {
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err reports any fault.
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// SafeError returns what went wrong with a database, in words that hold nothing of it.
func SafeError(err error) error {
	known := []error{nil, context.Canceled, context.DeadlineExceeded, ErrLocked, ErrUnknown}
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
		return ErrLocked
	case sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_PERM:
		return ErrCannotOpen
	case sqlite3.SQLITE_ERROR: // A column is missing.
		return ErrUnknown
	}
	return errDamaged
}
