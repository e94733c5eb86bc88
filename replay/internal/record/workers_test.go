package record_test

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"session-replay/replay"
	"session-replay/replay/internal/replaytest"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

type countedFile struct {
	io.Reader
	open *atomic.Int32
}

func (f countedFile) Close() error {
	f.open.Add(-1)
	return nil
}

func TestOpenFilesGoWithWorkersAndNotWithFiles(t *testing.T) {
	t.Parallel()
	const jobs = 4
	var open atomic.Int32
	files := make([]sessions.Source, 1000)
	for i := range files {
		files[i] = agents.NewFile("", 0, func() (io.ReadCloser, error) {
			if n := open.Add(1); n > jobs {
				t.Errorf("%d files are open", n)
			}
			line := fmt.Sprintf(`{"type":"assistant","message":{"id":"%d","model":"x","usage":{"input_tokens":1}}}`, i)
			return countedFile{strings.NewReader(line), &open}, nil
		})
	}
	summary := replaytest.Run(t, files, replay.Options{Jobs: jobs})
	if summary.Requests != 1000 || open.Load() != 0 {
		t.Errorf("%d requests, %d files left open", summary.Requests, open.Load())
	}
}
