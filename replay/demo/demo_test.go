package demo_test

import (
	"bytes"
	"testing"

	"session-replay/replay"
	"session-replay/replay/demo"
	"session-replay/replay/internal/replaytest"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

func TestWrittenSessionsAreDistinctAndRepeatable(t *testing.T) {
	t.Parallel()
	var files []sessions.Source
	first, second, size := demo.Writer{Seed: 1}, demo.Writer{Seed: 1}, 0
	for nth := range 3 {
		var text, again bytes.Buffer
		if first.Write(&text, nth, 200) != nil || second.Write(&again, nth, 200) != nil || !bytes.Equal(text.Bytes(), again.Bytes()) {
			t.Fatal("the same seed gave other bytes")
		}
		size += text.Len()
		files = append(files, agents.InMemory("", text.Bytes()))
	}
	s := replaytest.Run(t, files, replay.Options{})
	if s.Sessions != 3 || s.Requests != 600 || *s.DistinctResults < 540 || s.Skipped.Lines > 0 || s.Caveats.UnloggedCalls == 0 {
		t.Errorf("%+v", s)
	}
	if each := size / 600; each < 10_000 || each > 13_000 {
		t.Errorf("a request takes %d bytes", each)
	}
}
