package record_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
	"session-replay/replay/compressor"
	. "session-replay/replay/demo"                //nolint:revive // A transcript reads as a script.
	. "session-replay/replay/internal/replaytest" //nolint:revive // A transcript reads as a script.
	"session-replay/replay/plan"
	"session-replay/replay/summary"
	"session-replay/sessions"
)

// firstLine keeps only the first line of a text, and notes what it was asked.
type firstLine struct {
	asked   []string
	verdict error
}

func (c *firstLine) Close() error { return c.verdict }

func (c *firstLine) Compress(_ context.Context, tool, command string, text []byte) ([]byte, error) {
	c.asked = append(c.asked, tool+": "+command)
	if bytes.Contains(text, []byte("poison")) {
		return nil, errors.New("no")
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line, nil
}

func TestLaterUsedNames(t *testing.T) {
	t.Parallel()
	const found = "kept_name\nlost_name from_user from_view same_turn too_late unused_name plainword"
	c := NewClaude("s").Row("user", `"message":{"content":"see from_user"}`).
		Respond("m0", Usage(0, 100, 0, 1), ReadCall("v")).Result("v", "x\nfrom_view view_only").
		Respond("m1", Usage(0, 100, 100, 1), BashCall("a", "rg x")).Result("a", found).
		Respond("m1", Usage(0, 100, 100, 1), BashCall("b", "ls same_turn")).
		Respond("m2", Usage(0, 100, 200, 1), BashCall("c", "ls\nkept_name kept_name from_user from_view view_only plainword")).
		Respond("m3", Usage(0, 100, 300, 1), BashCall("d", "ls lost_name")).
		Respond("m4", Usage(0, 100, 400, 1), BashCall("e", "ls too_late"))
	// Codex logs a request after its calls.
	x := NewCodex("t", "").Call("a", "rg x").Output("a", "kept_name\nlost_name too_late").Count(100, 0, 1).
		Call("b", "ls\nkept_name").Count(200, 0, 1).Call("c", "ls lost_name").Count(300, 0, 1).Call("d", "ls too_late").Count(400, 0, 1)
	for agent, transcript := range map[string]Transcript{"Claude Code": c, "Codex": x} {
		s := Replay(t, replay.Options{Compressors: []compressor.Compressor{new(firstLine)}}, transcript)
		Equal(t, agent+": the router", s.Names.NameCount, summary.NameCount{Used: 2, Kept: 2})
		Equal(t, agent+": by category", s.Names.ByCategory[categories.ShellSearch], s.Names.NameCount)
		Equal(t, agent+": the first line alone", s.Compressors[1].NamesKept, 1)
	}
}

func TestTheRouterIsHeldToTheNamesToo(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	for i := range 20 {
		fmt.Fprintf(&log, "test cart::case_%d ... ok\n", i)
	}
	c := NewClaude("s").Respond("m1", Usage(0, 100, 0, 1), BashCall("a", "cargo test")).Result("a", log.String()).
		Respond("m2", Usage(0, 100, 100, 1), BashCall("b", "cargo test case_3 case_19"))
	Equal(t, "by default", Replay(t, replay.Options{Names: true}, c).Names.NameCount, summary.NameCount{Used: 2, Kept: 1})
	Equal(t, "lossless", Replay(t, replay.Options{Names: true, Lossless: true}, c).Names.Kept, 2)
	Equal(t, "not asked for", Replay(t, Defaults, c).Names, nil)
}

func TestOutsideCompressor(t *testing.T) {
	t.Parallel()
	text := Words(10, "red") + "\n" + Words(89, "red")
	c := NewClaude("s").Respond("m1", Usage(0, 1000, 0, 1), BashCall("a", "ls"), BashCall("b", "ls"), ReadCall("c"), BashCall("d", "make")).
		Result("a", text).Result("b", text).Result("c", text).Result("d", text+" poison").
		Respond("m2", Usage(0, 1000, 1000, 1))
	outside := new(firstLine)
	opts := replay.Options{Unscaled: true, Compressors: []compressor.Compressor{outside}}
	l := Ledger(t, []sessions.Source{c.File()}, opts)
	s := Summarize(l, plan.Parameters{})
	Equal(t, "asked", strings.Join(outside.asked, ", "), "Bash: ls, Read: , Bash: make")
	effect := s.Compressors[1].Effect
	Costs(t, "saving", effect.Saved, 3*90*3.75e-6)
	effect.Saved = 0
	Equal(t, "effect", effect, summary.Effect{TokensAfter: 3*10 + 101, ViewsChanged: 1, ViewTokensRemoved: 90, Failures: 1})
	Equal(t, "latencies", len(l.Latency), 2)

	s = Replay(t, replay.Options{Compressors: []compressor.Compressor{&firstLine{verdict: errors.New("out of step")}}}, c)
	Equal(t, "withdrawn", s.Compressors[1].Effect, summary.Effect{TokensAfter: s.Total.Tokens, Failures: 4})
}
