package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"session-replay/replay/demo"
)

// madeUpThread writes the transcript of one thread. It keeps track of the prompt
// and of the cache, so that the usage it records fits the text it holds.
type madeUpThread struct {
	// Script is that of claude or of codex, of which the other is nil.
	*demo.Script
	claude *demo.Claude
	codex  *demo.Codex
	// longCache makes Claude Code write its cache for an hour.
	longCache bool
	// prompt is the size of the next request, of which cached tokens are in the cache.
	prompt, cached int
}

const madeUpStep = 7 * time.Second

// newClaudeThread starts a thread in a folder, with a start-up prompt of some tokens.
func newClaudeThread(session, folder, model string, prompt int, start time.Time) *madeUpThread {
	c := demo.NewClaude(session)
	c.Folder, c.Model, c.Now, c.Step = folder, model, start, madeUpStep
	return &madeUpThread{Script: &c.Script, claude: c, prompt: prompt}
}

// numberedLines repeats a format, whose only argument is the number of the line.
func numberedLines(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

var (
	madeUpSource  = numberedLines(160, "%6[1]d\tfunc priceOfItem%[1]d(cart Cart) int { return cart.total * %[1]d }")
	madeUpTestRun = numberedLines(300, "=== RUN   TestCart%[1]d\n--- PASS: TestCart%[1]d (0.00s)") + "PASS\nok  \tshop/cart\t0.31s\n"
	madeUpMatches = numberedLines(90, "internal/checkout/basket_rules.go:%[1]d:\treturn discountRule%[1]d(total)")
	madeUpListing = numberedLines(70, "./content/posts/archive/entry_number_%d.md")
	madeUpProse   = numberedLines(40, "Paragraph %d explains how a total is rounded.")
	madeUpJSON    = "[\n" + numberedLines(50, "  {\n    \"number\": %[1]d,\n    \"state\": \"open\",\n    \"title\": \"Bug %[1]d\"\n  },") +
		"  {\n    \"number\": 0,\n    \"state\": \"closed\",\n    \"title\": \"First\"\n  }\n]\n"
)

// grow adds a text to the prompt, at three bytes a token.
func (m *madeUpThread) grow(text string) { m.prompt += len(text) / 3 }

// pause lets enough time pass for the cache to expire.
func (m *madeUpThread) pause(gap time.Duration) {
	m.Now = m.Now.Add(gap)
	m.cached = 0
}

func (m *madeUpThread) claudePrompt(text string) {
	m.claude.Say(text)
	m.grow(text)
}

// claudeResponse records a request. The stop reason is JSON, and moreUsage is added to its usage.
func (m *madeUpThread) claudeResponse(block, stopReason, moreUsage string) {
	const uncached = 12
	output := 150 + 11*len(m.Lines)
	written := m.prompt - m.cached - uncached
	if m.longCache {
		moreUsage += fmt.Sprintf(`,"cache_creation":{"ephemeral_1h_input_tokens":%d}`, written)
	}
	usage := demo.Usage(uncached, written, m.cached, output)
	m.claude.Row("assistant", fmt.Sprintf(`"requestId":%[1]q,"message":{"id":%[1]q,"model":%q,"stop_reason":%s,"content":[%s],"usage":{%s}}`,
		m.claude.NextID(), m.claude.Model, stopReason, block, usage+moreUsage))
	m.cached = m.prompt - uncached
	m.prompt += output
}

func (m *madeUpThread) claudeAnswer(moreUsage string) {
	m.claudeResponse(`{"type":"text","text":"That is done."}`, `"end_turn"`, moreUsage)
}

// claudeCall records a request that calls a tool, and the tool's result, whose content is JSON.
func (m *madeUpThread) claudeCall(tool, input, content string) {
	id := m.claude.NextID()
	m.claudeResponse(demo.ToolCall(id, tool, input), `"tool_use"`, "")
	m.claude.Row("user", demo.ResultMessage(id, content))
	m.grow(content)
}

func (m *madeUpThread) claudeShell(command, output string) {
	m.claudeCall("Bash", `{"command":`+demo.Quote(command)+`}`, demo.Quote(output))
}

func (m *madeUpThread) codexShell(command, output string) {
	id := fmt.Sprint("gamma-", len(m.Lines))
	m.codex.Call(id, command)
	m.codexUsage()
	m.codex.Output(id, output)
	m.grow(output)
}

func (m *madeUpThread) codexUsage() {
	output := 90 + 5*len(m.Lines)
	const format = `{"input_tokens":%d,"cached_input_tokens":%d,"output_tokens":%d,"reasoning_output_tokens":%d}`
	usage := func(n [3]int) string { return fmt.Sprintf(format, n[0], n[1], n[2], n[2]/3) }
	total := &m.codex.Total
	*total = [3]int{total[0] + m.prompt, total[1] + m.cached, total[2] + output}
	m.codex.Row("event_msg", `"type":"token_count","info":{"total_token_usage":`+usage(*total)+
		`,"last_token_usage":`+usage([3]int{m.prompt, m.cached, output})+`}`)
	m.cached = m.prompt / 128 * 128
	m.prompt += output
}

// longClaudeSession runs past midnight, and misses the cache for every cause that a main thread has.
func longClaudeSession() *madeUpThread {
	m := newClaudeThread("alpha", "/home/dev/shop", "claude-opus-4-8", 21_000, time.Date(2026, 11, 30, 23, 30, 0, 0, time.UTC))
	m.claudePrompt(madeUpProse)
	for round := range 12 {
		m.claudeCall("Read", `{"file_path":"cart.go"}`, demo.Quote(strings.ReplaceAll(madeUpSource, "Item", fmt.Sprint("Part", round%9))))
		m.claudeShell("go test -v ./...", strings.ReplaceAll(madeUpTestRun, "Cart", fmt.Sprint("Round", round)))
		m.claudeShell("git status --short", fmt.Sprintf(" M cart%d.go\n", round))
		if round == 3 || round == 7 {
			m.pause(11 * time.Minute)
		}
	}
	m.claudeShell("rg -n discountRule", madeUpMatches)
	m.claudeCall("Edit", `{"file_path":"basket_rules.go","old_string":"discountRule45","new_string":"priceOfPart07"}`, `"Edited."`)
	m.cached = 9000 // the prefix changed
	m.claudeShell("gh api repos/shop/issues", madeUpJSON)
	m.claude.Row("system", `"subtype":"compact_boundary"`)
	m.prompt = 29_000
	m.cached = 15_000
	m.claudeShell("cat notes.md", madeUpProse)
	m.claude.Model = "claude-sonnet-4-6"
	m.cached = 0
	m.claudeCall("mcp__tracker__list", `{}`, demo.Quote(madeUpJSON))
	m.claudeAnswer("")
	return m
}

// claudeSubagent starts cold, and pays for an hour of cache that it does not need.
func claudeSubagent() *madeUpThread {
	m := newClaudeThread("alpha", "/home/dev/shop", "claude-haiku-4-5", 14_000, time.Date(2026, 11, 30, 23, 40, 0, 0, time.UTC))
	m.claude.AsSubagent("scout")
	m.longCache = true
	m.claudePrompt("Find the rules for discounts.")
	m.claudeCall("Grep", `{"pattern":"discountRule"}`, demo.Quote(madeUpMatches))
	m.claudeCall("Glob", `{"pattern":"**/*.md"}`, demo.Quote(madeUpListing))
	m.cached = 4000 // the prefix changed
	m.claudeAnswer("")
	return m
}

// sessionWithCaveats has each thing that makes the bill uncertain, and a line that cannot be read.
func sessionWithCaveats() *madeUpThread {
	m := newClaudeThread("beta", "/home/dev/blog", "claude-sonnet-4-6", 17_000, time.Date(2026, 12, 8, 9, 0, 0, 0, time.UTC))
	m.claudePrompt("Why is the picture blurred?")
	m.claudeCall("Read", `{"file_path":"a.png"}`, `[{"type":"image"},{"type":"image"},{"type":"image"}]`)
	m.claudeCall("WebFetch", `{"url":"https://example.com"}`, demo.Quote(madeUpProse))
	m.claudeAnswer(`,"server_tool_use":{"web_search_requests":5}`)
	m.claudeAnswer(`,"service_tier":"priority"`)
	m.claudeAnswer(`,"service_tier":"priority"`)
	m.claudeAnswer(`,"iterations":[{"type":"message","model":"claude-fable-5","input_tokens":7000,"output_tokens":40},` +
		`{"type":"fallback_message","model":"claude-sonnet-4-6"}]`)
	m.claudeResponse(`{"type":"text","text":`+demo.Quote(madeUpSource)+`}`, "null", "") // far more text than its output count
	m.Lines = append(m.Lines, `{"type":"assistant","message":`)
	m.claude.Model = "eu.anthropic.claude-sonnet-4-6"
	m.claudeAnswer("")
	m.claude.Model = "house-model-7"
	m.cached = 0
	m.claudeShell("ls", "index.md\n")
	m.claudeAnswer("")
	return m
}

func sessionWithoutUsage() *madeUpThread {
	m := newClaudeThread("delta", "/home/dev/blog", "", 0, time.Date(2026, 12, 8, 12, 0, 0, 0, time.UTC))
	m.claude.Row("assistant", `"message":{"id":"d","content":[{"type":"tool_use","id":"d","name":"Bash","input":{"command":"make"}}]}`)
	m.claude.Row("user", `"message":{"content":[{"type":"tool_result","tool_use_id":"d","content":"Nothing to be done."}]}`)
	return m
}

func codexSession() *madeUpThread {
	c := &demo.Codex{Script: demo.Script{Now: time.Date(2026, 12, 2, 14, 0, 0, 0, time.UTC), Step: madeUpStep}}
	m := &madeUpThread{Script: &c.Script, codex: c, prompt: 11_000}
	m.codex.Row("session_meta", `"id":"gamma","cwd":"/home/dev/blog"`)
	m.codex.Row("turn_context", `"model":"gpt-5.5"`)
	m.codexShell("find . -name '*.md'", madeUpListing)
	m.codexShell("sed -n 1,40p notes.md", madeUpProse)
	m.codexShell("go test -v ./...", madeUpTestRun)
	m.pause(26 * time.Hour)
	m.codexShell("cat content/posts/archive/entry_number_33.md", madeUpProse)
	m.codexShell("rg -n discountRule", madeUpMatches)
	m.codexUsage()
	return m
}

// writeMadeUpSessions fills a folder with transcripts that give every part of every report a figure.
func writeMadeUpSessions(t *testing.T, folder string) {
	t.Helper()
	for name, thread := range map[string]*madeUpThread{
		"shop/alpha.jsonl":                       longClaudeSession(),
		"shop/alpha/subagents/agent-scout.jsonl": claudeSubagent(),
		"blog/beta.jsonl":                        sessionWithCaveats(),
		"blog/delta.jsonl":                       sessionWithoutUsage(),
		"blog/rollout-gamma.jsonl":               codexSession(),
	} {
		saveTranscript(t, filepath.Join(folder, name), thread.Text())
	}
}

func saveTranscript(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
