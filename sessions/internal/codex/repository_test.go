package codex

import (
	"testing"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

func repositoryOf(git string) sessions.ID {
	r := newReader(&jsonl.Config{LineNumber: func() int { return 1 }, Out: &jsonl.Sequencer{Emit: func(sessions.Event) {}}})
	r.ReadLine([]byte(`{"type":"session_meta","payload":{"id":"t","git":` + git + `}}`))
	var transcript sessions.Transcript
	r.Finish(&transcript)
	return transcript.Repository
}

func TestEverySpellingOfARemoteIsOneRepository(t *testing.T) {
	t.Parallel()
	want := repositoryOf(`{"repository_url":"https://example.com/shop/cart"}`)
	for address, same := range map[string]bool{
		"https://example.com/shop/cart.git":          true,
		"https://me:secret@Example.com/Shop/cart/":   true,
		"git@example.com:shop/cart.git":              true,
		"example.com:/shop/cart":                     true,
		"ssh://git@example.com:2222/shop/cart.git":   true,
		"https://example.com/shop/cart2":             false,
		"git@example.com:other/cart.git":             false,
		"https://example.org/shop/cart":              false,
		"https://example.org/x@example.com/shop/car": false,
	} {
		if got := repositoryOf(`{"repository_url":"` + address + `"}`); (got == want) != same {
			t.Errorf("%s: the same repository is %v, want %v", address, got == want, same)
		}
	}
	for _, git := range []string{`null`, `{}`, `{"repository_url":""}`} {
		if got := repositoryOf(git); got != (sessions.ID{}) {
			t.Errorf("%s names a repository", git)
		}
	}
}
