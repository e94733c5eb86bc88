// Package replaytest has small transcripts from package demo's builders, replays them and checks
// the outcome. Only tests import it. They import both with a dot, so that a transcript reads as a script.
package replaytest

import (
	"fmt"
	"strings"

	"session-replay/replay/demo"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// Words returns a text of exactly n cl100k tokens that no rewrite shortens.
func Words(n int, word string) string { return strings.Repeat(" "+word, n) }

// TextFile returns a file that is held in memory.
func TextFile(path, text string) sessions.Source {
	return agents.InMemory(path, []byte(text))
}

// Transcript is a Script, or an agent's builder.
type Transcript interface{ File() sessions.Source }

// Sized returns a text that is taken for n tokens, at 3.8 bytes each.
func Sized(n int) string { return strings.Repeat("x", n*38/10) }

// UUID returns a version 7 UUID of a moment.
func UUID(moment int) string { return fmt.Sprintf("01a20000-%04x-7000-8000-000000000000", moment) }

// CarriedResult is a session on Sonnet 4.6 ($3.75 a write, $0.30 a read) in which a
// result of 1,000 tokens follows a prompt of 10,000 and is sent three times. The
// third of its four requests is given.
func CarriedResult(third string) *demo.Claude {
	return demo.NewClaude("s").
		Respond("m1", demo.Usage(0, 10_000, 0, 50), demo.ReadCall("a")).Result("a", Words(1000, "red")).
		Respond("m2", demo.Usage(0, 1500, 10_000, 50)).
		Respond("m3", third).
		Respond("m4", demo.Usage(0, 100, 11_600, 50), demo.ReadCall("b")).Result("b", Words(500, "blue"))
}

// Compacted is a session with one compaction, whose metadata is given.
func Compacted(kept string) *demo.Claude {
	return demo.NewClaude("s").
		Respond("m1", demo.Usage(0, 1000, 0, 1), demo.ReadCall("a")).Result("a", Words(100, "red")).
		Respond("m2", demo.Usage(0, 200, 1000, 1), demo.BashCall("b", "ls")).Result("b", Words(10, "blue")).
		Row("system", `"subtype":"away_summary"`).
		Row("system", `"subtype":"compact_boundary","compactMetadata":{`+kept+`}`).
		Row("user", `"isCompactSummary":true,"message":{"content":"so far"}`).
		Respond("m3", demo.Usage(0, 300, 500, 1), demo.ReadCall("c")).Result("c", Words(100, "red"))
}

// Sonnet 4.6 costs these dollars a token.
const (
	Write5mRate = 3.75e-6
	Write1hRate = 6e-6
	ReadRate    = 0.3e-6
	OutputRate  = 15e-6
)

// Growing is a session with a start-up prompt of 10,000 tokens. Each result
// enters with a request of its own, which grows by step, and one more follows.
func Growing(tool func(id string) string, step int, results ...string) *demo.Claude {
	c := demo.NewClaude("s").Say(".").Respond("m", demo.Usage(0, 10_000, 0, 0), tool("0"))
	for i, text := range results {
		c.Result(fmt.Sprint(i), text).Respond(fmt.Sprint("m", i), demo.Usage(0, step, 10_000+i*step, 0), tool(fmt.Sprint(i+1)))
	}
	return c.Respond("last", demo.Usage(0, 100, 10_000+len(results)*step, 0))
}

// Shell returns a block that runs make.
func Shell(id string) string { return demo.BashCall(id, "make") }

// Running returns the call of a command.
func Running(command string) func(string) string {
	return func(id string) string { return demo.BashCall(id, command) }
}
