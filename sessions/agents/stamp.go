package agents

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"session-replay/sessions/internal/jsonl"
)

// stampOf returns the Stamp of a transcript, together with the files beside it that are read with it.
func stampOf(path string, info fs.FileInfo) string {
	stamp := stampOfFile(path, info)
	for _, format := range formats {
		if format.Companion == "" || !isSubagentName(path) {
			continue
		}
		companion := jsonl.Stem(path) + format.Companion
		if info, err := os.Stat(companion); err == nil {
			stamp = jsonl.JoinStamps(stamp, stampOfFile(companion, info))
		}
	}
	return stamp
}

// stampOfFile returns nothing for a file that has only just changed. The clock of a file
// system moves in steps, and a second change within the same step would not show.
func stampOfFile(path string, info fs.FileInfo) string {
	changed := changeTime(path, info)
	step := 20 * time.Millisecond
	if changed.Nanosecond() == 0 {
		step = 2 * time.Second
	}
	if time.Since(changed).Abs() < step {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
}
