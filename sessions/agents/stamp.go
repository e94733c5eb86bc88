package agents

import (
	"fmt"
	"io/fs"
	"os"
	"time"

	"session-replay/sessions/internal/jsonl"
)

func newStampers() (stampers []func(path string) string) {
	for _, format := range formats {
		if format.NewStamper != nil {
			stampers = append(stampers, format.NewStamper())
		}
	}
	return stampers
}

// stampOf returns the Stamp of a transcript, together with all else that is read with it.
func (w *walker) stampOf(path string, info fs.FileInfo) string {
	stamp := stampOfFile(path, info)
	for _, stamper := range w.stampers {
		if outside := stamper(path); outside != "" {
			stamp = jsonl.JoinStamps(stamp, outside)
		}
	}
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

// The clock of a file system moves in steps, and a second change within one step does not show.
const fineStep, coarseStep = 20 * time.Millisecond, 2 * time.Second

// stampOfFile only returns once any further change would give another stamp. Where that would
// take long, it returns nothing.
func stampOfFile(path string, info fs.FileInfo) string {
	changed := changeTime(path, info)
	switch age := time.Since(changed); {
	case changed.Nanosecond() == 0 && age.Abs() < coarseStep:
		return ""
	case age.Abs() < fineStep:
		time.Sleep(fineStep - age)
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), changed.UnixNano())
}
