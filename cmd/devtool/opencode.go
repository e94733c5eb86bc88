package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	_ "modernc.org/sqlite" // It is the driver "sqlite".
)

// The public sessions of OpenCode are exports. This file puts them back as the client had them.

const openCodeFolder = ".local/share/opencode"

// storedItem is a session, a message or a part. The ids below its own level are empty.
type storedItem struct {
	session, message, part string
	// data is compact JSON, which for a message or a part has no ids.
	data []byte
}

// addedIDs matches what an export adds to the end of a message or a part.
var addedIDs = regexp.MustCompile(`^,"id":"[^"]*","sessionID":"[^"]*"(?:,"messageID":"[^"]*")?}$`)

// itemsOf takes exports apart. It numbers messages and parts anew, since some of their ids are redacted.
func itemsOf(exports []file) (items []storedItem, err error) {
	add := func(item storedItem, data json.RawMessage) {
		var compact bytes.Buffer
		err = errors.Join(err, json.Compact(&compact, data))
		item.data = compact.Bytes()
		if last := bytes.LastIndex(item.data, []byte(`,"id":`)); last >= 0 && addedIDs.Match(item.data[last:]) {
			item.data = append(item.data[:last], '}')
		}
		items = append(items, item)
	}
	for _, f := range exports {
		var export struct {
			Info     json.RawMessage
			Messages []struct {
				Info  json.RawMessage
				Parts []json.RawMessage
			}
		}
		var info struct{ ID string }
		if err := errors.Join(json.Unmarshal(f.text, &export), json.Unmarshal(export.Info, &info)); err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		add(storedItem{session: info.ID}, export.Info)
		for i, m := range export.Messages {
			message := fmt.Sprintf("msg_%s%04d", info.ID, i)
			add(storedItem{session: info.ID, message: message}, m.Info)
			for i, data := range m.Parts {
				add(storedItem{session: info.ID, message: message, part: fmt.Sprintf("prt_%s%03d", message, i)}, data)
			}
		}
	}
	return items, err
}

// openCodeTables has the indexes of 1.x, and the columns that are read.
const openCodeTables = `
	CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, version text, time_created integer);
	CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
	CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer, data text);
	CREATE INDEX IF NOT EXISTS message_by_session ON message (session_id, time_created, id);
	CREATE INDEX IF NOT EXISTS part_by_message ON part (message_id, id);
	CREATE INDEX IF NOT EXISTS part_by_session ON part (session_id)`

// writeDatabase adds the sessions of some exports to the database of a home.
func writeDatabase(home string, exports []file) error {
	items, err := itemsOf(exports)
	if err := errors.Join(err, os.MkdirAll(filepath.Join(home, openCodeFolder), 0o755)); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", filepath.Join(home, openCodeFolder, "opencode.db"))
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1) // The transaction is that connection's.
	exec := func(statement string, args ...any) {
		if err == nil {
			_, err = db.ExecContext(context.Background(), statement, args...)
		}
	}
	exec("BEGIN;" + openCodeTables)
	for _, item := range items {
		switch data := string(item.data); {
		case item.part != "":
			exec("INSERT INTO part VALUES (?, ?, ?, 0, 0, ?)", item.part, item.message, item.session, data)
		case item.message != "":
			exec("INSERT INTO message VALUES (?1, ?2, ?3 ->> '$.time.created', ?3 ->> '$.time.created', ?3)", item.message, item.session, data)
		default:
			exec("INSERT INTO session VALUES (?1, ?2 ->> 'parentID', ?2 ->> 'directory', ?2 ->> 'version', ?2 ->> '$.time.created')", item.session, data)
		}
	}
	exec("COMMIT")
	return errors.Join(err, db.Close())
}

// writeFileTree writes the sessions of some exports as clients before 1.2 did.
func writeFileTree(home string, exports []file) error {
	items, err := itemsOf(exports)
	for _, item := range items {
		name := filepath.Join("session", "project", item.session)
		var ids string
		switch {
		case item.part != "":
			name = filepath.Join("part", item.message, item.part)
			ids = fmt.Sprintf(`"id":%q,"sessionID":%q,"messageID":%q,`, item.part, item.session, item.message)
		case item.message != "":
			name = filepath.Join("message", item.session, item.message)
			ids = fmt.Sprintf(`"id":%q,"sessionID":%q,`, item.message, item.session)
		}
		var text bytes.Buffer
		err = errors.Join(err,
			json.Indent(&text, append([]byte("{"+ids), item.data[1:]...), "", "  "),
			writeNew(filepath.Join(home, openCodeFolder, "storage", name+".json"), text.Bytes()))
	}
	return err
}
