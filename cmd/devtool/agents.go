package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"session-replay/replay/report"
)

// The names of the runs that only agentsFile has.
const (
	ccusageRun = "ccusage"
	// allAgentsRun and twoAgentsRun start the program as it is, and as built with the first two agents alone.
	allAgentsRun, twoAgentsRun = "all_agents", "two_agents"
)

// agentSet is the sessions of one agent, in one of the forms that it keeps them in.
type agentSet struct {
	// title is the row's, and command is ccusage's word for the agent.
	title, command string
	// table is an expected.tsv, and folders matches those of its rows that make up the set.
	table, folders string
	// write puts a copy of a folder's files where the agent keeps them in a home.
	write func(home string, files []file) error
}

func (j *job) agentSets() []agentSet {
	corpus := filepath.Join(j.transcripts, "expected.tsv")
	public := filepath.Join(j.others, "real", "expected.tsv")
	recorded := filepath.Join(j.others, "captures", "expected.tsv")
	return []agentSet{
		{"Claude Code", "claude", corpus, "claude/*", writeUnder(".claude/projects")},
		{"Codex", "codex", corpus, "codex/*", writeUnder(".codex/sessions")},
		{"OpenCode's database", "opencode", public, "opencode/*", writeDatabase},
		{"OpenCode's JSON files", "opencode", public, "opencode/*", writeFileTree},
		{"pi", "pi", public, "pi/*", writeUnder(".pi/agent")},
		{"Gemini CLI", "gemini", public, "gemini-cli/*", writeUnder(".gemini")},
		{"Copilot CLI", "copilot", recorded, "copilot-cli-*", writeUnder(".copilot")},
	}
}

// timeAgents times each agent's sessions beside ccusage, and then the program's start.
func (j *job) timeAgents(ctx context.Context, w workspace, t *timings) (err error) {
	if t.Ccusage, err = j.ccusageVersion(ctx, w); err != nil {
		return err
	}
	for _, set := range j.agentSets() {
		j.say("Timing %s.", set.title)
		if err := errors.Join(j.timeAgent(ctx, w, t, set), os.RemoveAll(w.path("home"))); err != nil {
			return fmt.Errorf("%s: %w", set.title, err)
		}
	}
	t.Start, err = j.timeStart(ctx, w)
	return err
}

func (j *job) timeAgent(ctx context.Context, w workspace, t *timings, set agentSet) error {
	home := w.path("home")
	copies, expected, err := set.fill(home)
	if err != nil {
		return err
	}
	env := []string{"HOME=" + home, "SESSION_REPLAY_STORE=" + w.path("store")}
	theirs := timedCommand{name: ccusageRun, env: env, args: []string{j.ccusage, set.command, "daily", "--json", "--offline"}}
	var ourAnswer struct{ Usage map[string]int64 }
	var theirAnswer struct{ Totals struct{ TotalTokens int64 } }
	err = errors.Join(
		decodeOutput(ctx, w.ours("", env, "--no-store", "--bill-only", "--summary-json", "-"), &ourAnswer),
		decodeOutput(ctx, theirs, &theirAnswer))
	if err != nil {
		return err
	}
	tokens := tokenTotals{Expected: expected, Ccusage: theirAnswer.Totals.TotalTokens}
	for _, count := range ourAnswer.Usage {
		tokens.Ours += count
	}
	first := w.ours(firstRun, env)
	first.prepare = w.emptyStore
	return t.add(ctx, w, timedSet{Name: set.title, Bytes: size(home), Copies: copies, Tokens: tokens},
		theirs, w.ours(billOnlyRun, env, "--no-store", "--bill-only"), first)
}

// tokenTotals are the billed tokens of a set: what they should be, and what each program has counted.
type tokenTotals struct {
	Expected int64 `json:"expected"`
	Ours     int64 `json:"ours"`
	Ccusage  int64 `json:"ccusage"`
}

func decodeOutput[T any](ctx context.Context, c timedCommand, value *T) error {
	out, err := c.command(ctx).Output()
	if err != nil {
		return fmt.Errorf("%q: %w", c.args, err)
	}
	return json.Unmarshal(out, value)
}

// enoughBytes is about the size of the public Codex sessions, with which the others are compared.
const enoughBytes = 50e6

// fill writes as many copies of the set as come nearest to enoughBytes. It returns their number and their billed tokens.
func (s agentSet) fill(home string) (copies int, tokens int64, err error) {
	byFolder, err := expectedTokens(s.table, s.folders)
	if err != nil {
		return 0, 0, err
	}
	var originals []original
	var bytes int
	for folder, count := range byFolder {
		files, err := readSessions(filepath.Join(filepath.Dir(s.table), folder))
		if err != nil {
			return 0, 0, err
		}
		for _, f := range files {
			originals = append(originals, original{file: f})
			bytes += len(f.text)
		}
		tokens += count
	}
	if bytes == 0 {
		return 0, 0, fmt.Errorf("%s lists no sessions in %s", s.table, s.folders)
	}
	copies = max(1, (enoughBytes+bytes/2)/bytes)
	for n := range copies {
		files := make([]file, len(originals))
		for i := range originals {
			files[i] = originals[i].copy(n)
		}
		if err := s.write(home, files); err != nil {
			return 0, 0, err
		}
	}
	return copies, int64(copies) * tokens, nil
}

// expectedTokens returns the billed tokens of each folder in an expected.tsv that matches a pattern.
func expectedTokens(table, pattern string) (map[string]int64, error) {
	text, err := os.ReadFile(table)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	const firstCount, afterCounts = 2, 7 // They follow the folder and its requests.
	tokens := map[string]int64{}
	for _, row := range rows {
		if isWanted, _ := path.Match(pattern, row[0]); !isWanted || len(row) < afterCounts {
			continue
		}
		for _, cell := range row[firstCount:afterCounts] {
			count, parseErr := strconv.ParseInt(cell, 10, 64)
			err = errors.Join(err, parseErr)
			tokens[row[0]] += count
		}
	}
	return tokens, err
}

// laterAgents matches the lines that import and list all agents but the first two.
var laterAgents = regexp.MustCompile(`(?m)^\t(?:"session-replay/sessions/internal/|&)(?:opencode|pi|geminicli|copilot)\b.*\n`)

// timeStart times a report on one short session, with the later agents built in and without them.
func (j *job) timeStart(ctx context.Context, w workspace) (map[string]cost, error) {
	const list = "sessions/agents/agents.go"
	source, err := j.text(list)
	if err != nil {
		return nil, err
	}
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": {list: w.path("agents.go")}}) // Strings cannot fail.
	err = errors.Join(
		os.WriteFile(w.path("agents.go"), []byte(laterAgents.ReplaceAllString(source, "")), 0o644),
		os.WriteFile(w.path("overlay.json"), overlay, 0o644),
		generate(ctx, w.path(".claude", "projects"), 1, 1, 1))
	if err != nil {
		return nil, err
	}
	if _, err := j.tool(ctx, nil, "go", "build", "-overlay", w.path("overlay.json"), "-o", w.path(twoAgentsRun), "./cmd/session-replay"); err != nil {
		return nil, err
	}
	all := w.ours(allAgentsRun, w.environment(""), "daily", "--no-store")
	two := w.ours(twoAgentsRun, w.environment(""), "daily", "--no-store")
	two.args[0] = w.path(twoAgentsRun)
	start := timings{Rounds: startRounds}
	if err := start.add(ctx, w, timedSet{}, all, two); err != nil {
		return nil, err
	}
	return start.Sets[0].Runs, nil
}

// startRounds is enough to tell a tenth of a millisecond on a quiet machine.
const startRounds = 201

func (t timings) agentsTable() string {
	table := newTable("Sessions", "Size", "Copies", "ccusage", "`--no-store --bill-only`", "The first report", "ccusage's totals", "Our totals")
	for _, set := range t.Sets {
		megabytes := float64(set.Bytes) / 1e6
		speed := func(run string) string {
			return fmt.Sprintf("%.2f s, %.0f MB/s", set.Runs[run].CPU, megabytes/set.Runs[run].CPU)
		}
		verdict := func(counted int64) string {
			if counted == set.Tokens.Expected {
				return "exact"
			}
			return fmt.Sprintf("%+.2g%%", 100*float64(counted-set.Tokens.Expected)/float64(set.Tokens.Expected))
		}
		table.add(set.Name, fmt.Sprintf("%.0f MB", megabytes), report.Count(set.Copies),
			speed(ccusageRun), speed(billOnlyRun), speed(firstRun), verdict(set.Tokens.Ccusage), verdict(set.Tokens.Ours))
	}
	return fmt.Sprintf("%s; %s; %s.\n\n%s\n"+
		"`daily` on one short session takes %.1f ms, and %.1f ms when built for Claude Code and Codex alone (medians of %d runs).\n",
		t.Machine, t.Ccusage, t.describeRounds(), table, 1e3*t.Start[allAgentsRun].CPU, 1e3*t.Start[twoAgentsRun].CPU, startRounds)
}
