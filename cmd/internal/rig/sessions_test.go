//go:build rig

package rig_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"
)

// habit is how a made-up user works, in each of six sessions.
type habit struct {
	model string
	// requests is how many each thread makes. Its prompt grows by growth with each.
	requests, growth int
	// pause is the time between them. The cache does not outlive it unless hourCache is set.
	pause                time.Duration
	hourCache, subagents bool
	// compactsAt is where the client has compacted unasked, or zero.
	compactsAt int
	// output is the result of each request's shell call.
	output string
	// tools are in the prompt and never called.
	tools []string
}

const (
	days          = 6
	startupTokens = 20_000
)

// turn is one request, and the call that it makes.
type turn struct {
	id, at       string
	prompt, read int
	compacted    bool
}

func (h habit) turns(thread string, day int) []turn {
	var all []turn
	at := time.Date(2026, 12, 1+day, 8, 0, 0, 0, time.UTC)
	next := turn{prompt: startupTokens}
	for i := range cmp.Or(h.requests, 10) {
		at = at.Add(cmp.Or(h.pause, time.Second))
		next.id = fmt.Sprint(thread, "-", i)
		next.at = at.Format(time.RFC3339)
		if h.pause > 5*time.Minute && !h.hourCache {
			next.read = 0
		}
		all = append(all, next)
		next = turn{prompt: next.prompt + cmp.Or(h.growth, 500+len(h.output)/2), read: next.prompt}
		if h.compactsAt > 0 && next.prompt > h.compactsAt {
			next = turn{prompt: startupTokens, compacted: true}
		}
	}
	return all
}

// claudeSessions writes the transcripts, and returns their folder.
func claudeSessions(t *testing.T, h habit) string {
	t.Helper()
	folder := t.TempDir()
	for day := range days {
		session := fmt.Sprint("day", day)
		write(t, folder, session+".jsonl", claudeThread(t, h, day, session, ""))
		if h.subagents {
			write(t, folder, session+"/subagents/agent-a.jsonl", claudeThread(t, h, day, session, "a"))
		}
	}
	return folder
}

func claudeThread(t *testing.T, h habit, day int, session, subagent string) string {
	t.Helper()
	var text strings.Builder
	turns := h.turns(session+subagent, day)
	at := turns[0].at
	add := func(kind string, row object) {
		addTo(row, object{"type": kind, "uuid": fmt.Sprint(session, subagent, "-", text.Len()), "sessionId": session, "cwd": "/shop", "timestamp": at})
		if subagent != "" {
			addTo(row, object{"isSidechain": true, "agentId": subagent})
		}
		text.WriteString(encode(t, row))
	}
	add("user", object{"message": object{"content": "Go."}})
	var schemas []object
	for _, name := range h.tools {
		schemas = append(schemas, object{"name": name, "schema": strings.Repeat("x", 8000)})
	}
	if schemas != nil {
		add("attachment", object{"attachment": object{"type": "prompt_snapshot", "tools": schemas}})
	}
	for _, r := range turns {
		at = r.at
		if r.compacted {
			add("system", object{"subtype": "compact_boundary", "compactMetadata": object{"trigger": "auto"}})
		}
		usage := object{"input_tokens": 0, "cache_creation_input_tokens": r.prompt - r.read, "cache_read_input_tokens": r.read, "output_tokens": 50}
		if h.hourCache {
			usage["cache_creation"] = object{"ephemeral_1h_input_tokens": r.prompt - r.read}
		}
		call := object{"type": "tool_use", "id": r.id, "name": "Bash", "input": object{"command": "make"}}
		add("assistant", object{"requestId": r.id, "message": object{
			"id": r.id, "model": h.model, "stop_reason": "tool_use", "content": []object{call}, "usage": usage,
		}})
		add("user", object{"message": object{"content": []object{{"type": "tool_result", "tool_use_id": r.id, "content": h.output}}}})
	}
	return text.String()
}

// codexSessions writes the rollouts, and returns their folder.
func codexSessions(t *testing.T, h habit) string {
	t.Helper()
	folder := t.TempDir()
	for day := range days {
		thread := fmt.Sprint("day", day)
		write(t, folder, "rollout-"+thread+".jsonl", codexThread(t, h, day, thread, "cli"))
		if h.subagents {
			source := object{"subagent": object{"thread_spawn": object{"parent_thread_id": thread}}}
			write(t, folder, "rollout-"+thread+"a.jsonl", codexThread(t, h, day, thread+"a", source))
		}
	}
	return folder
}

func codexThread[Source string | object](t *testing.T, h habit, day int, thread string, source Source) string {
	t.Helper()
	var text strings.Builder
	turns := h.turns(thread, day)
	at := turns[0].at
	add := func(kind string, payload object) {
		text.WriteString(encode(t, struct {
			Timestamp string `json:"timestamp"`
			Type      string `json:"type"`
			Payload   object `json:"payload"`
		}{at, kind, payload}))
	}
	add("session_meta", object{"id": thread, "cwd": "/shop", "source": source})
	add("turn_context", object{"model": h.model})
	for _, r := range turns {
		at = r.at
		if r.compacted {
			add("compacted", object{"message": ""})
		}
		add("response_item", object{"type": "function_call", "name": "exec_command", "call_id": r.id, "arguments": `{"cmd":"./app"}`})
		add("token_usage_record", object{"thread_id": thread, "response_id": r.id, "usage": object{
			"input_tokens": r.prompt, "cached_input_tokens": r.read, "output_tokens": 50,
		}})
		add("response_item", object{"type": "function_call_output", "call_id": r.id, "output": h.output})
	}
	return text.String()
}

// prose returns some bytes of lines that no rewrite shortens.
func prose(size int) string {
	words := strings.Fields("the order was sent to a shop that had none left in stock so we asked for more")
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		text.WriteString(words[i*i/7%len(words)])
		if i%13 == 0 {
			text.WriteString("\n")
		} else {
			text.WriteString(" ")
		}
	}
	return text.String()[:size-1] + "."
}

// printsLog is a Makefile. The hook shortens a build's output, and not that of an unknown program.
const printsLog = "all:\n\t@cat log\n"

// repeatedLine is the start of noisyLog, a hundred times. It folds without loss.
const repeatedLine = "waiting for the database to accept connections\n"

// noisyLog has repeats, and then a hundred passing tests, which only a cut removes.
func noisyLog() string {
	text := strings.Repeat(repeatedLine, 100)
	for i := range 100 {
		text += fmt.Sprintf("--- PASS: %s (0.00s)\n", testName(i))
	}
	return text + "PASS"
}

func testName(i int) string {
	words := strings.Fields("Order Cart Price Stock Refund Coupon Basket Invoice Parcel Review")
	return "Test" + words[i%10] + "With" + words[i/10]
}
