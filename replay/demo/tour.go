package demo

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"session-replay/replay/internal/tokens"
	"session-replay/sessions"
)

// TourChanged returns the time from which the shop of Tour has a newer model and a shorter CLAUDE.md.
func TourChanged() time.Time { return time.Date(2026, time.December, 8, 0, 0, 0, 0, time.UTC) }

// TourNow returns a time just after the last request of Tour, when a limit's window is still open.
func TourNow() time.Time { return time.Date(2026, time.December, 11, 17, 30, 0, 0, time.UTC) }

// TourProjects returns the names of the folders that the sessions of Tour were started in.
func TourProjects() []string { return []string{"api", "blog", "shop"} }

// LastOfTour returns the newest of Claude Code's sessions in Tour, and its model.
func LastOfTour() (file sessions.Source, model string) {
	last := claudeSchedule[len(claudeSchedule)-1]
	files := Tour()
	i := slices.IndexFunc(files, func(f sessions.Source) bool { return f.Info().Path == last.id+".jsonl" })
	return files[i], last.model
}

// tourSession is one row of the tour's schedule.
type tourSession struct {
	id, project, branch, model string
	// day is a day of December 2026, and hour is in UTC.
	day, hour, requests int
	// rules is the number of lines in its CLAUDE.md.
	rules     int
	isRefused bool
}

var (
	claudeSchedule = []tourSession{
		{id: "demo-1", project: "shop", branch: "fix-totals", model: "claude-opus-4-8", day: 1, hour: 9, requests: 120, rules: 300},
		{id: "demo-2", project: "shop", branch: "fix-totals", model: "claude-opus-4-8", day: 2, hour: 9, requests: 60, rules: 300},
		{id: "demo-3", project: "blog", branch: "main", model: "claude-sonnet-4-6", day: 2, hour: 10, requests: 30, rules: 20},
		{id: "demo-4", project: "shop", branch: "refunds", model: "claude-opus-4-8", day: 4, hour: 8, requests: 130, rules: 300, isRefused: true},
		{id: "demo-5", project: "shop", branch: "refunds", model: "claude-opus-5-5", day: 8, hour: 9, requests: 110, rules: 60},
		{id: "demo-6", project: "shop", branch: "vouchers", model: "claude-opus-5-5", day: 9, hour: 13, requests: 70, rules: 60},
		{id: "demo-7", project: "blog", branch: "main", model: "claude-sonnet-4-6", day: 11, hour: 9, requests: 30, rules: 20},
		{id: "demo-8", project: "shop", branch: "vouchers", model: "claude-opus-5-5", day: 11, hour: 10, requests: 120, rules: 60},
	}
	codexSchedule = []tourSession{
		{id: "codex-1", project: "api", model: "gpt-6-sol", day: 3, hour: 9, requests: 50},
		{id: "codex-2", project: "api", model: "gpt-6-sol", day: 7, hour: 9, requests: 40},
		{id: "codex-3", project: "api", model: "gpt-6-sol", day: 10, hour: 9, requests: 50},
		{id: "codex-4", project: "api", model: "gpt-6-sol", day: 11, hour: 13, requests: 60},
		{id: "codex-5", project: "api", model: "gpt-6-sol", day: 11, hour: 16, requests: 30},
	}
)

// Tour returns two weeks of sessions in which every report has something to find: a large
// file that is read again and again, an MCP server that is never called, long contexts,
// breaks that outlast the cache, subscription limits, and a change of settings on TourChanged.
func Tour() []sessions.Source {
	g := generator{random: rand.New(rand.NewPCG(1, 0)), counter: tokens.NewCL100K()}
	t := tour{generator: g, largeFile: g.databaseSchema(), toolSchemas: g.toolSchemas()}
	for _, s := range claudeSchedule {
		t.addClaude(s)
	}
	windows := []*window{
		{name: "primary", length: 5 * time.Hour, allowance: 500_000},
		{name: "secondary", length: 7 * 24 * time.Hour, allowance: 1_500_000},
	}
	for _, s := range codexSchedule {
		t.addCodex(s, windows)
	}
	return t.files
}

// tour holds what its sessions share, and the files so far.
type tour struct {
	generator
	largeFile   action
	toolSchemas string
	files       []sessions.Source
}

// requestsInTurn is how many requests follow each of the user's messages.
const requestsInTurn = 25

func (t *tour) begin(s tourSession) *conversation {
	c := t.start(s.id, s.project, s.model, time.Date(2026, time.December, s.day, s.hour, 0, 0, 0, time.UTC))
	c.contextWindow = 900_000
	c.breakOdds = 70
	return c
}

func (t *tour) addClaude(s tourSession) {
	c := t.begin(s)
	c.claude.Extra = fmt.Sprintf(`"version":"2.1.0","gitBranch":%q,`, s.branch)
	c.claudeStartup(t.instructions(s.rules), t.toolSchemas)
	for nth := range s.requests {
		if nth%requestsInTurn == 0 {
			c.claude.Say("Go on with the next failing test.")
		}
		switch {
		case s.project == "shop" && nth%20 == 3:
			c.claudeCall(nth, t.largeFile)
		case nth%30 == 7:
			c.claudeCall(nth, t.issueSearch())
		case nth == 40:
			c.claudeCall(nth, action{tool: "Agent", input: `{"subagent_type":"Explore"}`, output: t.instructions(15)})
			t.addSubagent(s, c)
		default:
			c.claudeCall(nth, c.nextAction())
		}
	}
	if s.isRefused {
		c.claudeRefusal()
	}
	t.files = append(t.files, c.File())
}

// addSubagent runs a short subagent while its parent waits.
func (t *tour) addSubagent(s tourSession, parent *conversation) {
	c := t.begin(s)
	id := "explore-" + s.id
	c.claude.Extra = parent.claude.Extra
	c.claude.AsSubagent(id).Extra += `"attributionAgent":"Explore",`
	c.claude.path = s.id + "/subagents/agent-" + id + ".jsonl"
	c.Now = parent.Now
	c.breakOdds = 1 << 30
	c.claude.Say("Find where totals are rounded.")
	for nth := range 10 {
		c.claudeCall(nth, c.nextAction())
	}
	parent.Now = c.Now
	t.files = append(t.files, c.File())
}

func (t *tour) addCodex(s tourSession, windows []*window) {
	c := t.begin(s)
	c.windows = windows
	for nth := range s.requests {
		if nth%requestsInTurn == 0 {
			c.codexPrompt("Go on with the next failing test.")
		}
		c.codexCall(nth, c.nextAction())
	}
	t.files = append(t.files, c.File())
}

// databaseSchema is the view of a file that is many times as large as the others.
func (g generator) databaseSchema() action {
	const path = "db/schema.sql"
	return action{command: "cat " + path, file: path, output: g.lines(120, func(i int) string {
		return fmt.Sprintf("CREATE TABLE %s_%d (\n  id bigint PRIMARY KEY,\n  %s_id bigint NOT NULL\n);",
			strings.ToLower(g.pick(nouns)), i, strings.ToLower(g.pick(nouns)))
	})}
}

func (g generator) issueSearch() action {
	return action{tool: "mcp__tracker__search", input: `{"query":"totals"}`, output: g.lines(40, func(i int) string {
		return fmt.Sprintf("SHOP-%d (open): %s gives the wrong %s", 200+i, g.name(), strings.ToLower(g.pick(nouns)))
	})}
}

// instructions returns so many rules. They start the same each time.
func (generator) instructions(rules int) string {
	var b strings.Builder
	for i := range rules {
		fmt.Fprintf(&b, "- Call %s%s before you change anything in internal/%s.\n", verbs[i%len(verbs)], nouns[i%len(nouns)], folders[i%len(folders)])
	}
	return b.String()
}

// toolSchemas lists, in JSON, the one tool of the server tracker and the many of the server warehouse.
func (g generator) toolSchemas() string {
	const schema = `{"name":"mcp__%s__%s","description":%s,"input_schema":{"type":"object"}}`
	tools := []string{fmt.Sprintf(schema, "tracker", "search", Quote(g.instructions(8)))}
	for _, noun := range nouns {
		tools = append(tools, fmt.Sprintf(schema, "warehouse", "find_"+strings.ToLower(noun), Quote(g.instructions(25))))
	}
	return "[" + strings.Join(tools, ",") + "]"
}
