package replay_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/profile"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestOpenCodesExpectedTotals(t *testing.T) {
	t.Parallel()
	for _, f := range agentsFolders(t, "opencode", 19) {
		f.checkedSummary(t, replay.Options{})
	}
}

// openCode is a client of 2.x, which keeps its database open.
type openCode struct {
	*machine
	db       *sql.DB
	messages int
}

func newOpenCode(t *testing.T) *openCode {
	c := &openCode{machine: newMachine(t)}
	var err error
	c.db, err = sql.Open("sqlite", c.path("opencode.db"))
	c.check(err)
	c.db.SetMaxOpenConns(1)
	t.Cleanup(func() { c.check(c.db.Close()) })
	c.exec(`PRAGMA journal_mode = wal;
		CREATE TABLE session_v2 (id, parent_id, directory, version, time_created);
		CREATE TABLE session_message (id, session_id, type, seq, time_updated, data);
		CREATE TABLE session_part (message_id, session_id, ordinal, time_updated, data);
		CREATE TABLE credential (value);
		INSERT INTO credential VALUES ('planted-key')`)
	return c
}

func (c *openCode) exec(statement string, args ...any) {
	c.Helper()
	_, err := c.db.ExecContext(c.Context(), statement, args...)
	c.check(err)
}

// begin adds a session with one request.
func (c *openCode) begin(id string) {
	c.exec("INSERT INTO session_v2 VALUES (?, NULL, '/work/app', '2.2.5', 1790000000000)", id)
	c.add(id, "user", `{"text": "planted-prompt"}`)
	c.respond(id)
}

func (c *openCode) add(session, kind, data string) {
	c.messages++
	c.exec("INSERT INTO session_message VALUES (?, ?, ?, ?, 1, ?)", fmt.Sprint("msg_", c.messages), session, kind, c.messages, data)
}

func (c *openCode) respond(session string) {
	c.add(session, "assistant", fmt.Sprintf(`{"time": {"created": %d}, "model": {"id": "claude-sonnet-4-6", "providerID": "anthropic"},
		"tokens": {"input": 3, "output": 50, "cache": {"write": 1000}}, "content": [{"type": "text", "text": "planted-answer"},
		{"type": "tool", "name": "shell", "state": {"status": "completed", "input": {"command": "git log --grep planted-word"},
		"content": [{"type": "text", "text": "planted-result"}]}},
		{"type": "tool", "name": "read", "state": {"status": "completed", "input": {"path": "/work/app/named.go"}, "content": []}},
		{"type": "tool", "name": "named_search", "state": {"status": "completed", "input": {"q": "planted-query"}, "content": []}}]}`,
		1790000000000+1000*c.messages))
}

// countedSource counts how often any of several sources is read.
type countedSource struct {
	sessions.Source
	reads *atomic.Int64
}

func (s countedSource) Read(ctx context.Context, o sessions.ReadOptions, emit func(sessions.Event), end func(sessions.Transcript)) error {
	s.reads.Add(1)
	return s.Source.Read(ctx, o, emit, end)
}

// reads runs with the store, checks that the summary is as without one, and returns how many sessions were read.
func (c *openCode) reads() int64 {
	c.Helper()
	var reads atomic.Int64
	files, opts := c.withStore(c.store, replay.Options{})
	for i, file := range files {
		files[i] = countedSource{file, &reads}
	}
	Equal(c.T, "the summary", Encode(c, Run(c, files, opts)), Encode(c, Run(c, Discover(c, c.own), replay.Options{})))
	return reads.Load()
}

func TestOnlyChangedSessionsOfADatabaseAreReadAgain(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	for _, id := range []string{"ses_a", "ses_b", "ses_c"} {
		c.begin(id)
	}
	Equal(t, "cold", c.reads(), 3)
	Equal(t, "warm", c.reads(), 0)
	c.respond("ses_b")
	Equal(t, "after a new message", c.reads(), 1)
	c.exec(`UPDATE session_message SET data = replace(data, 'git log', 'git tag'), time_updated = 2 WHERE session_id = 'ses_c'`)
	Equal(t, "after a change of the same length", c.reads(), 1)
	c.exec(`INSERT INTO session_part VALUES ('msg_2', 'ses_a', 0, 1, '{"type": "text", "text": "No calls."}')`)
	Equal(t, "after a new part", c.reads(), 1)
	Equal(t, "results, without those whose place the part has taken", c.summary().Total.Results, 9)
}

func TestSessionsDeletedFromADatabaseStayInTheStore(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	c.begin("ses_a")
	c.begin("ses_b")
	c.respond("ses_b")
	bill := c.summary().Bill
	for i, deletion := range []string{
		"DELETE FROM session_message WHERE seq = 5", // as an undo does
		"DELETE FROM session_v2 WHERE id = 'ses_a'",
		"DELETE FROM session_v2",
	} {
		c.exec(deletion)
		s := c.summary()
		Equal(t, deletion, s.Bill, bill)
		Equal(t, "requests from the store alone", s.StoreOnly.Requests, int64(i+1))
	}
}

func TestADatabaseIsReadWhileItIsWritten(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	c.begin("ses_a")
	c.exec("BEGIN IMMEDIATE")
	c.respond("ses_a")
	content := func() []byte {
		main, mainErr := os.ReadFile(c.path("opencode.db"))
		log, logErr := os.ReadFile(c.path("opencode.db-wal"))
		c.check(mainErr)
		c.check(logErr)
		return append(main, log...)
	}
	before := content()
	Equal(t, "committed requests", c.summary().Requests, 1)
	Equal(t, "the files are unchanged", bytes.Equal(content(), before), true)
	c.exec("COMMIT")

	// The writer does not wait at all, so this fails if a reader is in its way.
	c.exec("PRAGMA busy_timeout = 0")
	write := func(e sessions.Event) {
		if _, isRequest := e.Body.(sessions.Request); isRequest {
			c.respond("ses_a")
			var isBusy, pages, moved int
			c.check(c.db.QueryRowContext(t.Context(), "PRAGMA wal_checkpoint(truncate)").Scan(&isBusy, &pages, &moved))
			Equal(t, "the checkpoint is held up", isBusy, 0)
		}
	}
	c.check(Discover(t, c.own)[0].Read(t.Context(), sessions.ReadOptions{}, write, func(sessions.Transcript) {}))
	Equal(t, "requests", c.summary().Requests, 4)
}

func TestFaultyDatabasesAreNamedAndCounted(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		statement, fault string
		requests         int64
	}{
		"locked":        {"PRAGMA journal_mode = delete; BEGIN EXCLUSIVE", "locked", 1},
		"other tables":  {"DROP TABLE session_v2", "not those of a known version", 1},
		"other columns": {"ALTER TABLE session_message DROP COLUMN data", "not those of a known version", 1},
		"a view":        {"DROP TABLE session_message; CREATE VIEW session_message AS SELECT value FROM credential", "not those of a known version", 1},
		"a later one":   {"CREATE TABLE session_v3 (id)", "not those of a known version", 2},
		"damaged":       {"PRAGMA writable_schema = on; UPDATE sqlite_schema SET sql = 'CREATE planted' WHERE name = 'credential'", "damaged", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			good, bad := newOpenCode(t), newOpenCode(t)
			good.begin("ses_good")
			bad.messages = 100
			bad.begin("ses_bad")
			bad.exec(test.statement)
			l := Ledger(t, slices.Concat(Discover(t, good.own), Discover(t, bad.own)), replay.Options{})
			s := profile.Summarize(l, profile.Savings{}, nil)
			Equal(t, "requests", s.Requests, test.requests)
			Equal(t, "skipped files", s.Skipped.Files, 1)
			fault := l.Files.Faults[0]
			Equal(t, "path", fault.Path, bad.path("opencode.db"))
			if text := fault.Err.Error(); !strings.Contains(text, test.fault) || strings.Contains(text, "planted") {
				t.Errorf("the fault is %q", text)
			}
		})
	}
}

func TestBadRowsAreCounted(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	c.begin("ses_a")
	for _, data := range []string{
		`{"tokens": {"inp`, ``, `{"time": {"created": 1790000050000}, "tokens": {"input": -1}}`,
		`{"a":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `}`, `{"content": [` + strings.Repeat("{},", 1<<18) + `{}]}`,
	} {
		c.add("ses_a", "assistant", data)
	}
	c.respond("ses_a")
	l := c.run(replay.Options{})
	Equal(t, "requests", profile.Summarize(l, profile.Savings{}, nil).Requests, 2)
	Equal(t, "causes", l.Files.Faults[0].Causes.String(),
		"cut short: 2; nested too deep: 1; a message of too many parts: 1; an impossible token count: 1")
}

func TestADatabaseIsKnownByItsContent(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	c.begin("ses_a")
	c.begin("ses_b")
	backup := filepath.Join(c.home, "last #1, 100%25.bak")
	c.exec("VACUUM INTO ?", backup)
	Equal(t, "requests", Run(t, Discover(t, backup), replay.Options{}).Requests, 2)
	Equal(t, "requests of both", Run(t, slices.Concat(Discover(t, backup), Discover(t, c.own)), replay.Options{}).Requests, 2)
	sources, err := agents.Discover([]string{backup}, []string{"ses_a"})
	c.check(err)
	Equal(t, "sessions that are not excluded", len(sources), 1)
}

func TestNothingOfOpenCodesTextIsKept(t *testing.T) {
	t.Parallel()
	c := newOpenCode(t)
	c.begin("ses_a")
	l := c.run(replay.Options{})
	s := profile.Summarize(l, profile.Savings{}, nil)
	for _, category := range []categories.Category{categories.ShellGit, categories.Read, categories.MCP} {
		Equal(t, category.String(), s.ByCategory[category].Results, 1)
	}
	stored, err := os.ReadFile(c.stored("*")[0])
	c.check(err)
	exported := Ledger(t, Exported(t, Discover(t, c.own), replay.Options{}, replay.ExportOptions{}), replay.Options{})
	for what, test := range map[string]struct {
		text     string
		hasNames bool
	}{
		"the ledger": {Dump(l), true}, "the store": {string(stored), true},
		"the summary": {Encode(t, s), false}, "an export": {Dump(Items(exported)), false},
	} {
		Equal(t, what+" has text", strings.Contains(test.text, "planted"), false)
		Equal(t, what+" has names", strings.Contains(test.text, "named.go") || strings.Contains(test.text, "named/") || strings.Contains(test.text, "__named"), test.hasNames)
	}
}
