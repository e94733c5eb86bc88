package replaytest

import (
	"bytes"
	"io"
	"testing"

	"session-replay/replay"
	"session-replay/sessions"
	"session-replay/sessions/agents"
)

// ExportFile returns an export that is held in memory, and is an input of its own.
func ExportFile(path string, data []byte) *agents.Export {
	return &agents.Export{
		SourceInfo: sessions.SourceInfo{Path: path, Input: path, Size: int64(len(data))},
		Open:       func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil },
	}
}

// Export returns the bytes of an export, and stops the test on an error.
func Export(tb testing.TB, files []sessions.Source, opts replay.Options, how replay.ExportOptions) []byte {
	tb.Helper()
	exported, err := replay.Export(tb.Context(), files, opts, how)
	if err != nil {
		tb.Fatal(err)
	}
	return exported.Bytes
}

// Exported returns an export of some files as the only source of a replay.
func Exported(tb testing.TB, files []sessions.Source, opts replay.Options, how replay.ExportOptions) []sessions.Source {
	tb.Helper()
	return []sessions.Source{ExportFile("a.export", Export(tb, files, opts, how))}
}
