package router_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"session-replay/replay/router"
)

// hookBlocks are pieces of output, which between them reach each way of cutting.
var hookBlocks = []string{
	"   Compiling crate# v1.0.0\n",
	"\x1b[32m   Compiling\x1b[0m crate# v1.0.0\r\n",
	"Receiving objects: #% (#/99)\r",
	"--- PASS: TestNumber# (0.00s)\n",
	"internal/checkout/total.go:#:return total\n",
	"the same line as the one before\n",
	"2026-12-01T10:00:00Z INFO served request id=a#\n",
	"error: number # has failed\n",
	`{"url": "https://api.github.com/repos/a/#", "tags_url": "https://api.github.com/repos/a/#/tags", "keys_url": "https://api.github.com/repos/a/#/keys"}` + "\n",
	`{"image": "` + strings.Repeat("aGVsbG8gV29ybGQ5", 60) + `"}` + "\n",
}

func TestHookTokensCountsWhatTheHookLeaves(t *testing.T) {
	t.Parallel()
	routers := [...]router.Router{{Lossless: true}, {}}
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		for _, block := range rapid.SliceOfN(rapid.SampledFrom(hookBlocks), 1, 4).Draw(t, "blocks") {
			for i := range rapid.IntRange(1, 40).Draw(t, "lines") {
				text = append(text, strings.ReplaceAll(block, "#", fmt.Sprint(i))...)
			}
		}
		route := router.For("Bash", rapid.SampledFrom([]string{"make", "go test", "rg -n a", "gh api x", "docker logs x", "cat a"}).Draw(t, "command"))
		lossless := new(router.Router{Lossless: true}).Hook(route, text)
		cut := new(router.Router).Hook(route, text)
		if len(cut) > len(lossless) || len(lossless) > len(text) || bytes.Contains(lossless, []byte(" cut")) {
			t.Fatalf("without cuts %q, with them %q", lossless, cut)
		}
		if bytes.Count(cut, []byte(" cut")) != bytes.Count(cut, []byte("SESSION_REPLAY_RAW=1")) {
			t.Fatalf("a cut lacks its note in %q", cut)
		}
		for i := range routers {
			r := &routers[i]
			before, after := r.Compress(route, text).Tokens()
			got := r.HookTokens(route, text, before, after)
			if want := (router.HookSizes{Lossless: r.Count(lossless), Cut: r.Count(cut)}); got != want {
				t.Fatalf("router %d: got %+v, want %+v", i, got, want)
			}
		}
	})
}

func TestTheHookLoadsNoVocabulary(t *testing.T) {
	t.Parallel()
	var r router.Router
	text := []byte(strings.Repeat(hookBlocks[3], 9))
	if got := r.Hook(router.For("Bash", "make"), text); len(got) == len(text) || r.Count != nil {
		t.Errorf("got %q, or a counter was made", got)
	}
}
