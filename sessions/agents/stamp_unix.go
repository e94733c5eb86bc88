//go:build unix

package agents

import (
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// changeTime returns when a file last changed. Unlike its modification time, no program can set that back.
func changeTime(path string, info fs.FileInfo) time.Time {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return info.ModTime()
	}
	return time.Unix(stat.Ctim.Unix())
}
