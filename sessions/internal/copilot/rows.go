package copilot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"session-replay/sessions"
	"session-replay/sessions/internal/database"
	"session-replay/sessions/internal/jsonl"
)

// usageTable is the only one that is read. The others hold the text of conversations.
const usageTable = "assistant_usage_events"

// locate returns the path of the database that belongs to a file of events, and the name of the
// session's folder. Both are empty if the file does not lie where the client keeps it.
func locate(path string) (databasePath, session string) {
	if jsonl.FoldedName(path) != "events.jsonl" {
		return "", ""
	}
	absolute, err := filepath.Abs(path)
	folder := filepath.Dir(absolute)
	all := filepath.Dir(folder)
	if err != nil || filepath.Base(all) != sessionsFolder {
		return "", ""
	}
	return filepath.Join(filepath.Dir(all), usageFile), filepath.Base(folder)
}

// queryUsage is database.EachRow for a query of usageTable. Old clients have no such table, or
// no database, which is no error.
func queryUsage(path, query string, args, columns []any, visit func()) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || !info.Mode().IsRegular() {
		return database.ErrCannotOpen
	}
	db, tables, err := database.Open(path)
	if err != nil {
		return database.SafeError(err)
	}
	defer func() { _ = db.Close() }() // It was only read.
	if !tables[usageTable] {
		return nil
	}
	return database.SafeError(database.EachRow(context.Background(), db, query, args, columns, visit))
}

// newStamper stamps each session by its own rows, so that a new row has no other read again.
func newStamper() func(path string) string {
	byDatabase := map[string]map[string]string{}
	return func(path string) string {
		databasePath, session := locate(path)
		if databasePath == "" {
			return ""
		}
		if byDatabase[databasePath] == nil {
			stamps := map[string]string{}
			var id, stamp string
			query := "SELECT ifnull(session_id, ''), count(*) || ' ' || max(id) FROM " + usageTable + " GROUP BY session_id"
			// A fault is reported by each session that needs its rows.
			_ = queryUsage(databasePath, query, nil, []any{&id, &stamp}, func() { stamps[id] = stamp })
			byDatabase[databasePath] = stamps
		}
		return byDatabase[databasePath][session]
	}
}

// usageRow is one request in the database. Only its thread and its time say which response it is.
type usageRow struct {
	id            int64
	at            time.Time
	model, effort string
	thread        string
	counts
}

// usageRows has the session's rows that have not been used yet, by thread and in order.
type usageRows struct {
	byThread map[string][]usageRow
	// compactions has their calls, which are needed only where the file has lost the event.
	compactions      []usageRow
	isLoaded, hasAny bool
	// digest is a hash of all that were loaded, or zero.
	digest uint64
}

var rowsQuery = fmt.Sprintf(`SELECT id, substr(coalesce(agent_id, parent_tool_call_id, ''), 1, %[1]d), substr(ifnull(created_at, ''), 1, 40),
	substr(ifnull(model, ''), 1, %[1]d), substr(ifnull(reasoning_effort, ''), 1, %[1]d),
	ifnull(input_tokens, 0), ifnull(cache_read_tokens, 0), ifnull(cache_write_tokens, 0), ifnull(output_tokens, 0),
	ifnull(reasoning_tokens, 0), CAST(ifnull(total_nano_aiu, 0) AS INTEGER), initiator IS 'compaction'
	FROM %[2]s WHERE session_id = ? ORDER BY id`, jsonl.MaxName, usageTable)

var errImpossibleRow = errors.New("a row has an impossible token count or time")

// loadRows is first called for a response that has no usage in the file, or at a rewind.
func (r *reader) loadRows() {
	if r.rows.isLoaded {
		return
	}
	r.rows = usageRows{byThread: map[string][]usageRow{}, isLoaded: true}
	path, _ := locate(r.Path)
	if path == "" {
		return
	}
	var row usageRow
	var created string
	var compacts bool
	var rowErr error
	columns := []any{&row.id, &row.thread, &created, &row.model, &row.effort, &row.input, &row.read, &row.written, &row.output, &row.reasoning,
		&row.nanoCredits, &compacts}
	err := queryUsage(path, rowsQuery, []any{r.session}, columns, func() {
		at, hasTime := jsonl.Value(`"` + created + `"`).ParseTime()
		tokens := []int64{row.input, row.read, row.written, row.output, row.reasoning}
		if !hasTime || slices.Min(tokens) < 0 || slices.Max(tokens) > sessions.MaxTokens {
			rowErr = errImpossibleRow
			return
		}
		row.at = at
		r.rows.hasAny = true
		r.rows.digest += sessions.HashNumbers(append(tokens, row.id)...).Short()
		if compacts {
			r.rows.compactions = append(r.rows.compactions, row)
		} else {
			r.rows.byThread[row.thread] = append(r.rows.byThread[row.thread], row)
		}
	})
	if err = errors.Join(err, rowErr); err != nil {
		r.Err = fmt.Errorf("its usage is in %s: %w", usageFile, err)
	}
}

// isBefore reports whether the row was certainly written before a time. A whole second may be rounded down.
func (row usageRow) isBefore(at time.Time) bool {
	if row.at.Nanosecond() == 0 {
		return row.at.Add(time.Second).Before(at)
	}
	return row.at.Before(at)
}

// rowOfResponse takes the row of the current line's response: the thread's last one before it,
// or else one just after. Any earlier rows are calls that left no message.
func (r *reader) rowOfResponse(t *thread) (row usageRow, found bool) {
	const longestDelay = time.Second
	if r.hasRecords || r.isCopy() {
		return row, false
	}
	r.loadRows()
	rows := r.rows.byThread[t.name]
	for len(rows) > 1 && rows[1].isBefore(r.time) {
		r.sendLostRow(rows[0])
		r.totals.addRow(rows[0])
		rows = rows[1:]
	}
	if len(rows) == 0 || rows[0].at.After(r.time.Add(longestDelay)) {
		return row, false
	}
	r.rows.byThread[t.name] = rows[1:]
	return rows[0], true
}

// takeUntilNow takes the rows from before the current line off a list, and returns them.
func (r *reader) takeUntilNow(rows *[]usageRow) []usageRow {
	count := slices.IndexFunc(*rows, func(row usageRow) bool { return !row.at.Before(r.time) })
	if count < 0 {
		count = len(*rows)
	}
	taken := (*rows)[:count]
	*rows = (*rows)[count:]
	return taken
}

// sendRowsSince reports the rows that no message has taken, from a time until the current line.
func (r *reader) sendRowsSince(since time.Time) {
	for _, name := range slices.Sorted(maps.Keys(r.rows.byThread)) {
		rows := r.rows.byThread[name]
		for _, row := range r.takeUntilNow(&rows) {
			if row.at.After(since) {
				r.sendLostRow(row)
				r.totals.addRow(row)
			}
		}
		r.rows.byThread[name] = rows
		if len(rows) == 0 {
			delete(r.rows.byThread, name)
		}
	}
}

// sendRowsOfRun reports the calls of a run that has ended which left no message. During a
// run that cannot be told, since a row is written before its message.
func (r *reader) sendRowsOfRun() {
	if !r.hasRecords {
		r.sendRowsSince(time.Time{})
	}
}

// readRewind reports the requests that a rewind has deleted from the file, which are those since
// the line before. Without the database, all that is known is that there were some.
func (r *reader) readRewind(since time.Time) {
	if r.isCopy() {
		return
	}
	r.loadRows()
	if !r.rows.hasAny {
		r.sendUnrecorded(r.thread(), r.eventID(), 0)
		return
	}
	r.sendRowsOfRun()
	r.sendRowsSince(since)
	for _, row := range r.takeUntilNow(&r.rows.compactions) {
		if row.at.After(since) {
			r.sendLostRow(row)
		}
	}
}

// sendLostRow reports a request that the file lacks.
func (r *reader) sendLostRow(row usageRow) {
	t := r.threadNamed(row.thread)
	id := sessions.HashNumbers(row.id, row.at.UnixMilli()).Within(sessions.IDOf(r.session))
	e := r.newEvent(t, r.requestOf(row, t, id, sessions.Recovered))
	e.Time = row.at
	r.Out.Send(e)
}

func (r *reader) requestOf(row usageRow, t *thread, id sessions.ID, role sessions.Role) sessions.Request {
	request := r.newRequest(t, id, row.model, role, row.counts)
	if row.effort != "" {
		request.Effort = sessions.EffortNamed(row.effort)
	}
	return request
}
