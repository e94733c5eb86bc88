package agents

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"session-replay/sessions"
	"session-replay/sessions/internal/jsonl"
)

const (
	// ExportMagic is how every export starts.
	ExportMagic = "session-replay export\n"
	// ExportEnding is that of the exports which a folder is searched for.
	ExportEnding = ".export"
)

// Export is a file of records. It is found as transcripts are, but it has no events, so
// package replay opens it itself.
type Export struct {
	sessions.SourceInfo
	Open func() (io.ReadCloser, error)
}

// Read implements sessions.Source. It always fails.
func (*Export) Read(_ context.Context, _ sessions.ReadOptions, _ func(sessions.Event), end func(sessions.Transcript)) error {
	end(sessions.Transcript{})
	return errors.New("an export, not a transcript")
}

// IsExportName reports whether a file is named as an export. That includes a compressed one,
// so that it is refused and not passed over.
func IsExportName(path string) bool {
	isAttributes := strings.HasPrefix(filepath.Base(path), "._") // macOS keeps a file's in ._NAME.
	return filepath.Ext(jsonl.PlainName(strings.ToLower(path))) == ExportEnding && !isAttributes
}

// HoldsExport reports whether a regular file starts as an export does.
func HoldsExport(path string) bool { return string(startOf(path)) == ExportMagic }

// isExport tells a file that was named outright by its content, and any other by its name.
func isExport(path string, named bool) bool {
	if !named {
		return IsExportName(path)
	}
	start := startOf(path)
	return string(start) == ExportMagic || IsExportName(path) && !bytes.HasPrefix(start, []byte("{"))
}

// startOf returns as many of a file's first bytes as ExportMagic has, or as can be read.
func startOf(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(ExportMagic)))) // A fault is reported when the file is read.
	return start
}
