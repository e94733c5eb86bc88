package replay_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"session-replay/categories"
	"session-replay/replay"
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
	const found = "kept_name\nlost_name from_user from_view same_turn too_late unused_name plainword"
	c := newClaude("s").row("user", `"message":{"content":"see from_user"}`).
		respond("m0", usage(0, 100, 0, 1), read("v")).result("v", "x\nfrom_view view_only").
		respond("m1", usage(0, 100, 100, 1), bash("a", "rg x")).result("a", found).
		respond("m1", usage(0, 100, 100, 1), bash("b", "ls same_turn")).
		respond("m2", usage(0, 100, 200, 1), bash("c", "ls\nkept_name kept_name from_user from_view view_only plainword")).
		respond("m3", usage(0, 100, 300, 1), bash("d", "ls lost_name")).
		respond("m4", usage(0, 100, 400, 1), bash("e", "ls too_late"))
	// Codex logs a request after its calls.
	x := newCodex("t", "").call("a", "rg x").output("a", "kept_name\nlost_name too_late").count(100, 0, 1).
		call("b", "ls\nkept_name").count(200, 0, 1).call("c", "ls lost_name").count(300, 0, 1).call("d", "ls too_late").count(400, 0, 1)
	for agent, transcript := range map[string]filer{"Claude Code": c, "Codex": x} {
		s := replayed(t, replay.Options{Compressors: []replay.Compressor{new(firstLine)}}, transcript)
		equal(t, agent+": the router", s.Names.NameCount, replay.NameCount{Used: 2, Kept: 2})
		equal(t, agent+": by category", s.Names.ByCategory[categories.ShellSearch], s.Names.NameCount)
		equal(t, agent+": the first line alone", s.Compressors[1].NamesKept, 1)
	}
}

func TestTheRouterIsHeldToTheNamesToo(t *testing.T) {
	var log strings.Builder
	for i := range 20 {
		fmt.Fprintf(&log, "test cart::case_%d ... ok\n", i)
	}
	c := newClaude("s").respond("m1", usage(0, 100, 0, 1), bash("a", "cargo test")).result("a", log.String()).
		respond("m2", usage(0, 100, 100, 1), bash("b", "cargo test case_3 case_19"))
	equal(t, "by default", replayed(t, replay.Options{Names: true}, c).Names.NameCount, replay.NameCount{Used: 2, Kept: 1})
	equal(t, "lossless", replayed(t, replay.Options{Names: true, Lossless: true}, c).Names.Kept, 2)
	equal(t, "not asked for", replayed(t, plain, c).Names, nil)
}

func TestOutsideCompressor(t *testing.T) {
	text := words(10, "red") + "\n" + words(89, "red")
	c := newClaude("s").respond("m1", usage(0, 1000, 0, 1), bash("a", "ls"), bash("b", "ls"), read("c"), bash("d", "make")).
		result("a", text).result("b", text).result("c", text).result("d", text+" poison").
		respond("m2", usage(0, 1000, 1000, 1))
	compressor := new(firstLine)
	s, notes, err := replay.Run(t.Context(), []sessions.File{c.file()}, replay.Options{Unscaled: true, Compressors: []replay.Compressor{compressor}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "asked", strings.Join(compressor.asked, ", "), "Bash: ls, Read: , Bash: make")
	effect := s.Compressors[1].Effect
	costs(t, "saving", effect.Saved, 3*90*3.75e-6)
	effect.Saved = 0
	equal(t, "effect", effect, replay.Effect{TokensAfter: 3*10 + 101, ViewsChanged: 1, ViewTokensRemoved: 90, Failures: 1})
	equal(t, "latencies", len(notes.Latency), 2)

	s = replayed(t, replay.Options{Compressors: []replay.Compressor{&firstLine{verdict: errors.New("out of step")}}}, c)
	equal(t, "withdrawn", s.Compressors[1].Effect, replay.Effect{TokensAfter: s.Total.Tokens, Failures: 4})
}
